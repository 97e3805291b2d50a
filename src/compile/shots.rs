//! Draws the worked examples that stand before a prompt. Rows of one kind all get the same ones.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::drawing::draw_settings;
use super::item::prompt;
use super::{Compiled, Drawing, Poser, Suite};
use crate::check::{RoutineId, Scenario};
use crate::diagnostic::{Diagnostic, Result, count};
use crate::generate::{Drawn, Generator, PATIENCE};
use crate::release::{Content, RowText, Shot, ShotText, prompt_hash};
use crate::value::Name;
use crate::wording::{Seeds, Worder, Wording};

/// Shots have candidates of their own, from this number on, so that no row is drawn from the same one.
const FIRST_CANDIDATE: u64 = 1 << 61;
/// The search ends after this many draws in a row that gave no shot.
const FRUITLESS_DRAWS: u64 = 3_000;
/// The bounds on the steps of a shot for written scenarios.
const FEWEST_STEPS: usize = 2;
const MOST_STEPS: usize = 12;
/// Such a shot may have this many steps even if the scenarios are shorter, since short problems can be too few.
const STEPS_ALWAYS_ALLOWED: usize = 6;
const SHOTS_ARE_GENERATED: &str =
    "shots are generated, so add moves for such scenarios to the contract's `generate` block";

/// What decides a scenario's preamble.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    asked: Option<RoutineId>,
    theme: Option<Name>,
    /// Whether its steps need a rule that the preamble leaves out where it can.
    needs_more_rules: bool,
}

/// What identifies a scenario. A shot that shared any of these with a row would give away its answer.
pub struct Marks {
    /// Its fingerprint.
    pub problem: u64,
    /// The hash of its prompt in each language, without any options.
    pub prompts: Vec<u64>,
}

/// The marks of several scenarios.
#[derive(Default)]
pub struct Taken {
    pub problems: BTreeSet<u64>,
    pub prompts: BTreeSet<u64>,
}

#[derive(Default)]
pub struct Shots {
    pub all: Vec<Shot>,
    pub taken: Taken,
    /// Positions in `all`.
    by_kind: BTreeMap<Kind, Vec<usize>>,
    /// The kinds that the generator was seen to give.
    met: BTreeSet<Kind>,
}

/// Where shots come from.
pub struct Search<'s> {
    pub suite: &'s Suite,
    pub poser: &'s Poser<'s>,
    /// The positions of the languages that they are worded in: all, or one.
    pub languages: Range<usize>,
    /// Gives the candidate of this number, unless it was dropped, and the work that it took.
    pub draw: &'s dyn Fn(u64) -> Result<(Option<Drawn>, u64)>,
    /// Whether a scenario may not be a shot.
    pub is_taken: &'s dyn Fn(&Scenario, &Marks) -> bool,
}

impl Marks {
    /// `languages` are those that it was worded in.
    pub fn of(suite: &Suite, compiled: &Compiled, languages: Range<usize>) -> Result<Marks> {
        let mut prompts = Vec::new();
        for (language, instruction) in languages.zip(&compiled.instructions) {
            prompts.push(prompt_hash(&prompt(suite, &compiled.case.scenario, language, instruction)));
        }
        Ok(Marks { problem: compiled.fingerprint(&suite.contract), prompts })
    }
}

impl Taken {
    pub fn add(&mut self, marks: Marks) {
        self.problems.insert(marks.problem);
        self.prompts.extend(marks.prompts);
    }

    pub fn holds(&self, marks: &Marks) -> bool {
        self.problems.contains(&marks.problem)
            || marks.prompts.iter().any(|prompt| self.prompts.contains(prompt))
    }
}

impl Kind {
    pub fn of(suite: &Suite, scenario: &Scenario) -> Kind {
        let asked = scenario.asked();
        let question = scenario.steps.last().filter(|_| asked.is_some());
        let bare = Scenario {
            theme: scenario.theme.clone(),
            steps: question.into_iter().cloned().collect(),
            ..Scenario::default()
        };
        let mut languages = suite.wording.languages.iter();
        let needs_more_rules =
            languages.any(|language| language.preamble(scenario) != language.preamble(&bare));
        Kind { asked, theme: bare.theme, needs_more_rules }
    }

    /// Every kind that the generator might give.
    pub fn all_drawn(suite: &Suite, generator: &Generator) -> BTreeSet<Kind> {
        let Wording { drawn_themes, themes, .. } = &suite.wording;
        let themes = if drawn_themes.is_empty() { themes } else { drawn_themes };
        let mut kinds = BTreeSet::new();
        for theme in themes.iter().map(Some).chain(themes.is_empty().then_some(None)) {
            for asked in generator.questions() {
                let kind = |needs_more_rules| Kind { asked, theme: theme.cloned(), needs_more_rules };
                kinds.extend([false, true].map(kind));
            }
        }
        kinds
    }

    /// Whether the preamble of a row of this kind tells all that the shot needs.
    fn takes(&self, shot: &Kind) -> bool {
        self.asked == shot.asked
            && self.theme == shot.theme
            && (self.needs_more_rules || !shot.needs_more_rules)
    }
}

impl Search<'_> {
    /// Draws shots for each kind. Finding too few is an error only later, when a row needs them.
    pub fn find(&self, kinds: BTreeSet<Kind>) -> Result<Shots> {
        let Suite { contract, wording, protocol, .. } = self.suite;
        let by_kind = kinds.into_iter().map(|kind| (kind, Vec::new())).collect();
        let mut shots = Shots { by_kind, ..Shots::default() };
        let mut worder = match self.languages.len() {
            1 => Worder::in_language(contract, wording, self.languages.start),
            _ => Worder::new(contract, wording),
        };
        let is_short = |found: &Vec<usize>| found.len() < protocol.shots;
        let mut number = FIRST_CANDIDATE;
        let mut draws_in_vain = 0;
        let mut work_in_vain = 0;
        while shots.by_kind.values().any(is_short)
            && draws_in_vain < FRUITLESS_DRAWS
            && work_in_vain < 4 * PATIENCE
        {
            let (drawn, work) = (self.draw)(number)?;
            number += 1;
            draws_in_vain += 1;
            work_in_vain += work;
            let Some(drawn) = drawn else { continue };
            let content = Content::of(contract, &drawn.scenario);
            let mut compiled = Compiled::named(drawn, &content, &worder)?;
            let kind = Kind::of(self.suite, &compiled.case.scenario);
            let takers = shots.by_kind.iter_mut().filter(|(row, found)| row.takes(&kind) && is_short(found));
            let takers: Vec<&mut Vec<usize>> = takers.map(|(_, found)| found).collect();
            shots.met.insert(kind);
            let Some(first) = takers.first() else { continue };
            compiled.word(&mut worder, Seeds::Own)?;
            let marks = Marks::of(self.suite, &compiled, self.languages.clone())?;
            if (self.is_taken)(&compiled.case.scenario, &marks) || shots.taken.holds(&marks) {
                continue;
            }
            shots.taken.add(marks);
            // Numbered within their kind, they get different letters under `choice`.
            shots.all.push(self.pose(compiled, content, first.len() as u64)?);
            takers.into_iter().for_each(|found| found.push(shots.all.len() - 1));
            draws_in_vain = 0;
            work_in_vain = 0;
        }
        Ok(shots)
    }

    fn pose(&self, compiled: Compiled, content: Content, number: u64) -> Result<Shot> {
        let posed = self.poser.pose_drawn(&compiled, self.languages.clone(), FIRST_CANDIDATE + number)?;
        let mut texts = BTreeMap::new();
        for (at, language) in self.suite.wording.languages[self.languages.clone()].iter().enumerate() {
            let text = posed.text(at, RowText::new("", &compiled.instructions[at]));
            let reply = text.target.unwrap_or(&compiled.answer_json).into();
            texts.insert(language.name.clone(), ShotText { instruction: text.instruction.into(), reply });
        }
        Ok(Shot {
            scenario: compiled.case.scenario,
            options: posed.options,
            initial: content.initial,
            answer: compiled.answer_json,
            texts,
        })
    }
}

/// Draws the shots for written or varied scenarios. They are about as long as those, and never long.
pub fn shots_for(suite: &Suite, cases: &[Compiled]) -> Result<Shots> {
    if suite.protocol.shots == 0 {
        return Ok(Shots::default());
    }
    let languages = 0..suite.wording.languages.len();
    let scenarios = || cases.iter().map(|one| &one.case.scenario);
    let mut taken = Taken::default();
    for compiled in cases {
        taken.add(Marks::of(suite, compiled, languages.clone())?);
    }
    let fewest = scenarios().map(Scenario::length).min().unwrap_or(0).clamp(FEWEST_STEPS, MOST_STEPS);
    let most = scenarios().map(Scenario::length).max().unwrap_or(0).clamp(STEPS_ALWAYS_ALLOWED, MOST_STEPS);
    let drawing =
        Drawing { seed: suite.files.settings.seed.into(), steps: Some(fewest..=most), ..Drawing::default() };
    let generator =
        Generator::new(&suite.contract, draw_settings(suite, &drawing, &[])?).map_err(|mut errors| {
            errors.push(Diagnostic::new("no shots can be drawn").hint(SHOTS_ARE_GENERATED));
            errors
        })?;
    let questions: Vec<_> = scenarios().map(Scenario::asked).collect();
    let search = Search {
        suite,
        poser: &Poser::new(suite, &questions, drawing.seed)?,
        languages,
        draw: &|number| generator.candidate(number).map(|candidate| (candidate.drawn.ok(), candidate.work)),
        is_taken: &|_, marks| taken.holds(marks),
    };
    search.find(scenarios().map(|scenario| Kind::of(suite, scenario)).collect())
}

impl Shots {
    /// Those that stand before the scenario's prompts.
    pub fn before(&self, suite: &Suite, scenario: &Scenario) -> Result<Vec<&Shot>, Diagnostic> {
        if suite.protocol.shots == 0 {
            return Ok(Vec::new());
        }
        self.of_kind(suite, &Kind::of(suite, scenario))
            .map_err(|problem| problem.or_at(scenario.span.as_ref()))
    }

    /// Fails if the generator gives a kind of scenario that has too few.
    pub fn check_enough(&self, suite: &Suite) -> Result<(), Diagnostic> {
        self.met.iter().try_for_each(|kind| self.of_kind(suite, kind).map(drop))
    }

    fn of_kind(&self, suite: &Suite, kind: &Kind) -> Result<Vec<&Shot>, Diagnostic> {
        let found = self.by_kind.get(kind).map_or(&[][..], Vec::as_slice);
        let wanted = suite.protocol.shots;
        if found.len() == wanted {
            return Ok(found.iter().map(|&at| &self.all[at]).collect());
        }
        let question = match kind.asked {
            Some(routine) => format!("`{}`", suite.contract.routines[routine].name()),
            None => "the final state".into(),
        };
        let theme = kind.theme.as_ref().map(|theme| format!(" in the theme `{theme}`")).unwrap_or_default();
        let message =
            format!("found only {} of {} that ask for {question}{theme}", found.len(), count(wanted, "shot"));
        let hint = match self.met.iter().any(|shot| kind.takes(shot)) {
            true => {
                "each must be a problem of its own, and the space is too small; ask for fewer shots or scenarios, or for more steps"
            }
            false => SHOTS_ARE_GENERATED,
        };
        Err(Diagnostic::new(message).hint(hint))
    }
}
