//! Words a scenario step by step, in every language at once, and checks each line as it is written.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::Wording;
use super::clause::{Clause, Ends, States};
use super::conversation::Cut;
use super::joiners::Seam;
use super::language::Language;
use super::seeds::{Seeder, Seeds};
use super::sketch::Sketch;
use super::slot::Slot;
use super::soundness::{CheckFindings, Checker, Claim, Claims, WordedLine};
use super::speaker::{ClauseKeys, Speakers, Spoken, StencilWriter, Stencils, too_long};
use crate::check::{Contract, Say, Scenario, Step, StepKind};
use crate::diagnostic::{Diagnostic, Warnings, suggestion};
use crate::limits::PROMPT_BYTES;
use crate::value::{Name, Value, json};

/// One thread's wording of one scenario at a time.
pub struct Worder<'a> {
    pub contract: &'a Contract,
    pub wording: &'a Wording,
    /// Whether the words of one of this scenario's steps can depend on the state before it.
    pub reads_state: bool,
    phrasings_read_state: bool,
    /// The instruction so far, in each language that it writes.
    pub instructions: Vec<String>,
    /// In a conversation, where the initial state and each step end in each instruction.
    cuts: Vec<Vec<Cut>>,
    /// The writers for the theme of this scenario. They are swapped with one of `other_writers` when the theme changes.
    writers: ThemeWriters<'a>,
    other_writers: Vec<ThemeWriters<'a>>,
    /// In each language whose steps may run together, the last line, and whether the proofs cover it.
    last_lines: Vec<Option<(WordedLine, bool)>>,
    findings: CheckFindings,
    checks: Checks,
    seeder: Seeder,
    /// How many numbered steps have been worded, and how many the scenario has.
    numbered: i64,
    length: i64,
    has_begun_steps: bool,
}

/// What writes the steps of one theme in each language, with the texts that it remembers.
struct ThemeWriters<'a> {
    theme: Option<&'a Name>,
    speakers: Speakers<'a>,
    keys: ClauseKeys,
    stencils: Vec<Stencils<'a>>,
}

/// Where a step stands in its scenario.
#[derive(Clone, Copy)]
struct StepContext<'s> {
    number: Option<i64>,
    states: States<'s>,
    ends: Ends,
    /// How it meets the text before it, if there is any.
    seam: Seam,
}

impl<'a> ThemeWriters<'a> {
    fn new(contract: &'a Contract, languages: &'a [Language], theme: Option<&'a Name>) -> Self {
        let languages: Vec<&Language> = languages.iter().map(|language| language.in_theme(theme)).collect();
        ThemeWriters {
            theme,
            keys: ClauseKeys::new(contract, &languages),
            stencils: languages.iter().map(|language| Stencils::new(language)).collect(),
            speakers: Speakers::new(contract, languages),
        }
    }
}

impl StepContext<'_> {
    fn seam_after(&self, text: &str) -> Seam {
        if text.is_empty() { Seam::Start } else { self.seam }
    }
}

enum Checks {
    All(Claims),
    /// The caller admits the claims, so that those of several threads come in order.
    LeavingClaims,
    None,
}

impl<'a> Worder<'a> {
    pub fn new(contract: &'a Contract, wording: &'a Wording) -> Self {
        Worder::with(Checks::All(Claims::default()), contract, wording, &wording.languages)
    }

    /// A worder for only the language at this position.
    pub fn in_language(contract: &'a Contract, wording: &'a Wording, at: usize) -> Self {
        Worder::with(Checks::All(Claims::default()), contract, wording, &wording.languages[at..=at])
    }

    /// A worder for one of several threads. Its caller must admit what [`Worder::take_claims`] gives.
    pub fn for_one_thread(contract: &'a Contract, wording: &'a Wording) -> Self {
        Worder::with(Checks::LeavingClaims, contract, wording, &wording.languages)
    }

    /// A worder that checks nothing, for texts that go into no row.
    pub fn unchecked(contract: &'a Contract, wording: &'a Wording) -> Self {
        Worder::with(Checks::None, contract, wording, &wording.languages)
    }

    fn with(checks: Checks, contract: &'a Contract, wording: &'a Wording, languages: &'a [Language]) -> Self {
        let themed = languages.iter().flat_map(Language::in_each_theme);
        let mut phrasings = themed.flat_map(|language| &language.catalogue.phrasings);
        Worder {
            contract,
            wording,
            reads_state: true,
            phrasings_read_state: !contract.has_operations()
                || phrasings.any(|phrasing| phrasing.depends_on_state()),
            instructions: languages.iter().map(|_| String::new()).collect(),
            cuts: (languages.iter())
                .filter(|language| language.protocol.deliver.is_conversation())
                .map(|_| Vec::new())
                .collect(),
            writers: ThemeWriters::new(contract, languages, wording.themes.first()),
            other_writers: wording
                .themes
                .iter()
                .skip(1)
                .map(|theme| ThemeWriters::new(contract, languages, Some(theme)))
                .collect(),
            last_lines: languages.iter().map(|_| None).collect(),
            findings: CheckFindings::default(),
            checks,
            seeder: Seeder::default(),
            numbered: 0,
            length: 0,
            has_begun_steps: false,
        }
    }

    pub fn take_claims(&mut self) -> Vec<Claim> {
        std::mem::take(&mut self.findings.claims)
    }

    pub fn take_warnings(&mut self) -> Warnings {
        std::mem::take(&mut self.findings.warnings)
    }

    /// Starts a scenario. Its phrasings are those of `base`, which is the scenario itself or the one that it is a
    /// variant of.
    pub fn begin(&mut self, scenario: &Scenario, base: &Scenario) -> Result<(), Diagnostic> {
        self.begin_with_seeds(scenario, Seeds::Given(self.seeds_of(base)))
    }

    pub fn begin_with_seeds(&mut self, scenario: &Scenario, seeds: Seeds) -> Result<(), Diagnostic> {
        self.seeder.begin(self.wording, scenario, seeds);
        self.reads_state =
            self.phrasings_read_state || scenario.steps.iter().any(|step| step.say().is_some());
        self.numbered = 0;
        self.length = scenario.length() as i64;
        self.has_begun_steps = false;
        if let Some(writers) =
            self.other_writers.iter_mut().find(|writers| writers.theme == scenario.theme.as_ref())
        {
            std::mem::swap(&mut self.writers, writers);
        }
        self.instructions.iter_mut().for_each(String::clear);
        self.last_lines.iter_mut().for_each(|line| *line = None);
        self.cuts.iter_mut().for_each(Vec::clear);
        let mut initial = None;
        for at in 0..self.instructions.len() {
            let language = self.writers.speakers.languages[at];
            self.writers.speakers.have_unproved_names[at] =
                language.has_unproved_names(self.contract, scenario)?;
            let Some(form) =
                language.catalogue.find(&Slot::Initial, None).and_then(|choices| choices.forms.first())
            else {
                continue;
            };
            let clause = &*initial.get_or_insert_with(|| Clause::initial(self.contract, &scenario.initial));
            let state_variable = &OnceCell::new();
            let speaker = self.writers.speakers.of(at, (None, Ends::default()), state_variable);
            let mut spoken = Spoken::default();
            speaker.write_form(&mut self.instructions[at], clause, form, None, &mut spoken)?;
            if !matches!(self.checks, Checks::None) {
                Checker { speaker, findings: &mut self.findings }.check_clauses(&spoken)?;
            }
        }
        self.note_cuts(Seam::Start);
        self.admit_claims()
    }

    #[inline]
    fn note_cuts(&mut self, seam: Seam) {
        for (cuts, instruction) in self.cuts.iter_mut().zip(&self.instructions) {
            cuts.push(Cut::after(instruction, cuts.last(), seam));
        }
    }

    /// The user messages of the scenario that it has just worded, in each language. There are none under `prompt`.
    ///
    /// `state` is the initial state's JSON, as a prompt shows it.
    pub fn messages(&self, scenario: &Scenario, state: &str) -> Vec<Vec<String>> {
        let in_language = |(at, language): (usize, &&Language)| match self.cuts.get(at) {
            Some(cuts) => language.messages(self.contract, scenario, &self.instructions[at], cuts, state),
            None => Vec::new(),
        };
        self.writers.speakers.languages.iter().enumerate().map(in_language).collect()
    }

    pub fn seeds_of(&self, base: &Scenario) -> Vec<u64> {
        Seeds::list(self.contract, self.wording, base)
    }

    /// One of the scenario's own steps in one language, without its number and unchecked.
    pub fn sentence_in(
        &self,
        scenario: &Scenario,
        language: usize,
        (step, seed): (&Step, u64),
        state: &[Value],
    ) -> Result<String, Diagnostic> {
        let mut numbered = scenario.steps.iter().filter(|other| other.is_numbered());
        let is_it = |other: Option<&Step>| other.is_some_and(|other| std::ptr::eq(other, step));
        let ends = Ends { is_first: is_it(numbered.clone().next()), is_last: is_it(numbered.next_back()) };
        let writers = self
            .other_writers
            .iter()
            .find(|writers| writers.theme == scenario.theme.as_ref())
            .unwrap_or(&self.writers);
        let state_variable = &OnceCell::new();
        let states = States { present: state, initial: &scenario.initial };
        let speaker = writers.speakers.of(language, (Some(states), ends), state_variable);
        let mut sketch = Sketch::new(self.contract);
        sketch.draw(step, seed);
        let clause = sketch.to_clause(sketch.top());
        let mut sentence = String::new();
        speaker.write_line(&mut sentence, &clause, None, &mut Spoken::default()).map(|()| sentence)
    }

    /// Words the next step of the scenario, given the state before it.
    pub fn step(&mut self, step: &Step, state: &[Value], initial: &[Value]) -> Result<(), Diagnostic> {
        self.numbered += i64::from(step.is_numbered());
        let number = step.is_numbered().then_some(self.numbered);
        let states = States { present: state, initial };
        let seam = match step.kind {
            StepKind::Ask { .. } => Seam::Question,
            _ if self.has_begun_steps => Seam::Step,
            _ => Seam::Initial,
        };
        self.has_begun_steps = true;
        let context = StepContext { number, states, ends: Ends::of(number, self.length), seam };
        let mut sketch = Sketch::new(self.contract);
        self.seeder.sketch_next(self.contract, &mut sketch, step);
        let ThemeWriters { keys, speakers, .. } = &mut self.writers;
        keys.make_room(speakers.ready.get_mut());
        keys.assign(self.contract, &mut sketch, states);
        let mut unwritten: SmallVec<[usize; 8]> = SmallVec::new();
        for at in 0..self.instructions.len() {
            if !self.write_by_stencil(at, &sketch, &context) {
                unwritten.push(at);
            }
        }
        if !unwritten.is_empty() {
            let clause = sketch.to_clause(sketch.top());
            self.write_and_check(step, &clause, &context, &unwritten)
                .map_err(|problem| problem.or_at(step.span()))?;
        }
        self.note_cuts(seam);
        Ok(())
    }

    /// Tries the short way to write a step. If that gives up, it leaves the instruction as it was and returns false.
    #[inline]
    fn write_by_stencil(&mut self, at: usize, sketch: &Sketch, context: &StepContext) -> bool {
        let ThemeWriters { speakers, stencils, .. } = &mut self.writers;
        let out = &mut self.instructions[at];
        // Joining can take the last space of what was there, which could not be put back.
        if out.ends_with(' ') || speakers.have_unproved_names[at] {
            return false;
        }
        let length_before = out.len();
        let writer = StencilWriter {
            language: speakers.languages[at],
            language_number: at,
            stencils: &stencils[at],
            ready: speakers.ready.get_mut(),
            sketch,
            ends: context.ends,
        };
        let seam = context.seam_after(out);
        if writer.write_line(out, context.number, seam).is_none() {
            out.truncate(length_before);
            return false;
        }
        debug_assert!(self.is_as_spoken(at, sketch, context, length_before));
        true
    }

    /// For debug builds: whether the speaker would have written the same from `start` on.
    fn is_as_spoken(&self, at: usize, sketch: &Sketch, context: &StepContext, start: usize) -> bool {
        let written = &self.instructions[at];
        let last_before = written[..start].char_indices().next_back().map_or(0, |(at, _)| at);
        let mut spoken = written[last_before..start].to_string();
        let state_variable = &OnceCell::new();
        let speaker = self.writers.speakers.of(at, (Some(context.states), context.ends), state_variable);
        spoken.push_str(speaker.language.joiners.before(context.seam_after(&spoken)));
        let clause = sketch.to_clause(sketch.top());
        speaker.write_line(&mut spoken, &clause, context.number, &mut Spoken::default()).is_ok()
            && spoken == written[last_before..]
    }

    /// Writes a step the long way in each of these languages, and tests whatever is not proved.
    fn write_and_check(
        &mut self,
        step: &Step,
        clause: &Clause,
        context: &StepContext,
        languages: &[usize],
    ) -> Result<(), Diagnostic> {
        if step.source.is_some() {
            let mut checked = Ok(());
            step.walk(&mut |inner| {
                checked = checked.clone().and(inner.say().map_or(Ok(()), |say| self.check_languages(say)))
            });
            checked?;
        }
        let state_variable = &OnceCell::new();
        for &at in languages {
            let speaker = self.writers.speakers.of(at, (Some(context.states), context.ends), state_variable);
            let language = speaker.language;
            let out = &mut self.instructions[at];
            let between = language.joiners.before(context.seam_after(out));
            out.push_str(between);
            let start = out.len();
            let mut spoken = Spoken::default();
            speaker.write_line(out, clause, context.number, &mut spoken)?;
            if out.len() > PROMPT_BYTES {
                return Err(too_long());
            }
            if matches!(self.checks, Checks::None) {
                continue;
            }
            // Joining may have taken a space from before the line.
            let text = out.get(start..).or_else(|| out.get(start.saturating_sub(1)..)).unwrap_or_default();
            let speaker = speaker.for_checking(&spoken);
            let mut checker = Checker { speaker, findings: &mut self.findings };
            let is_covered = checker.check_clauses(&spoken)?;
            if !is_covered {
                checker.read_back(clause, &spoken, text)?;
            }
            if language.steps_may_merge(speaker.has_unproved_names) {
                let line = WordedLine::new(&speaker, clause, &spoken, text);
                match self.last_lines[at].take() {
                    Some((last, was_covered)) if !(was_covered && is_covered) => {
                        checker.read_back_pair(&last, between, &line)?
                    }
                    _ => {}
                }
                self.last_lines[at] = Some((line, is_covered));
            } else if !clause.has_own_wording() && !speaker.has_unproved_names {
                checker.settle(&spoken);
            }
        }
        self.admit_claims()
    }

    /// Call it after the last step. The layout is only filled in, so it fails if logic in the layout would have changed
    /// the prompt.
    pub fn finish(&self, scenario: &Scenario) -> Result<(), Diagnostic> {
        self.writers.speakers.languages.iter().zip(&self.instructions).try_for_each(
            |(language, instruction)| {
                language.layout_frame.check_logic(&language.engine, || {
                    let initial = json::to_string(&self.contract.shown, &scenario.shown(self.contract));
                    vec![language.preamble(scenario).into(), initial.into(), instruction.into()]
                })
            },
        )
    }

    fn admit_claims(&mut self) -> Result<(), Diagnostic> {
        let Checks::All(claims) = &mut self.checks else { return Ok(()) };
        self.findings.claims.drain(..).try_for_each(|claim| claims.admit(self.contract, claim))
    }

    /// Fails if a `say` names a language that the suite lacks, or names one twice.
    fn check_languages(&self, say: &Say) -> Result<(), Diagnostic> {
        let names = || self.wording.languages.iter().map(|language| &*language.name);
        for (at, (name, _)) in say.texts.iter().enumerate() {
            if !names().any(|known| known == name.text) {
                let message = format!("`{}` is not a language of this suite", name.text);
                return Err(Diagnostic::at(&name.span, message).hint(suggestion(&name.text, names())));
            }
            if say.texts[..at].iter().any(|(earlier, _)| earlier.text == name.text) {
                return Err(
                    Diagnostic::at(&name.span, format!("`{}` is worded twice", name.text)).hint("keep one")
                );
            }
        }
        Ok(())
    }
}
