//! Puts a worded scenario in the form of reply that is wanted: it gains a target, and perhaps options.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Compiled, Suite};
use crate::check::{RoutineId, Scenario};
use crate::diagnostic::{Diagnostic, Error, Result, shorten};
use crate::eval::pool_values;
use crate::random::Seed;
use crate::release::RowText;
use crate::reply::{
    Fit, Lexicon, Lexicons, Options, Reply, TextForm, Wanted, folded, place_in_turn, target_of,
};
use crate::value::visible::quoted;
use crate::value::{Name, Type, Value, json};
use crate::wording::Language;

const OTHER_FORMS: &str = "use `--reply choice` or `--reply json`, or ask a function that gives a name, a number, \
    a boolean, an enum or a list of those";

/// Adds to worded scenarios what the suite's form of reply needs.
pub struct Poser<'a> {
    suite: &'a Suite,
    /// In the order of the suite's languages. There are none for JSON.
    lexicons: Vec<Lexicon>,
    seed: Seed,
}

/// What the form of reply adds to a scenario. For JSON, that is nothing.
#[derive(Default)]
pub struct Posed {
    pub options: Option<Options>,
    rows: Vec<PosedRow>,
}

struct PosedRow {
    /// Under `choice`, the instruction with its options.
    instruction: Option<String>,
    target: String,
}

/// Counts the written scenarios that have had each number of options, so that their letters come evenly.
#[derive(Default)]
struct Turns(BTreeMap<usize, u64>);

impl Posed {
    /// The text of the `at`th language that was posed.
    pub fn text<'p, 'i>(&'i self, at: usize, text: RowText<'p, 'i>) -> RowText<'p, 'i> {
        let Some(row) = self.rows.get(at) else { return text };
        let is_drawn = self.options.as_ref().is_some_and(|options| options.is_drawn);
        RowText {
            instruction: row.instruction.as_deref().unwrap_or(text.instruction),
            before_drawn_options: is_drawn.then_some(text.instruction),
            target: Some(&row.target),
            ..text
        }
    }
}

impl<'a> Poser<'a> {
    /// For scenarios that ask these `questions`. `seed` draws the options.
    pub fn new(
        suite: &'a Suite,
        questions: &[Option<RoutineId>],
        seed: u128,
    ) -> Result<Poser<'a>, Diagnostic> {
        let mut poser = Poser { suite, lexicons: Vec::new(), seed: Seed::new(seed, "options") };
        if suite.reply.is_json() {
            return Ok(poser);
        }
        let contract = &suite.contract;
        let questions = Vec::from_iter(BTreeSet::from_iter(questions.iter().copied()));
        let names = known_names(suite);
        for language in &suite.wording.languages {
            let lexicon = language.lexicon(contract, &questions, &names);
            for &asked in questions.iter().flatten() {
                let name: &str = contract.routines[asked].name();
                for form in
                    lexicon.themes.values().chain([&lexicon.questions]).filter_map(|forms| forms.get(name))
                {
                    language.check_reply_words(contract, asked, form)?;
                    if suite.reply == Reply::Text {
                        language.check_reply_members(contract, asked, form)?;
                    }
                }
            }
            poser.lexicons.push(lexicon);
        }
        Ok(poser)
    }

    /// For scenarios that are yet to be drawn. It fails at once if any of them could have no text form.
    pub fn for_drawing(
        suite: &'a Suite,
        questions: &[Option<RoutineId>],
        seed: u128,
    ) -> Result<Poser<'a>, Diagnostic> {
        let poser = Poser::new(suite, questions, seed)?;
        let has_form = |asked: &RoutineId| {
            let name: &str = suite.contract.routines[*asked].name();
            poser.lexicons.iter().all(|lexicon| lexicon.questions.contains_key(name))
        };
        match questions.iter().find(|asked| !asked.as_ref().is_some_and(has_form)) {
            Some(asked) if suite.reply == Reply::Text => Err(poser.no_text_form(*asked)),
            _ => Ok(poser),
        }
    }

    fn no_text_form(&self, asked: Option<RoutineId>) -> Diagnostic {
        let Some(routine) = asked.map(|at| &self.suite.contract.routines[at]) else {
            return Diagnostic::new(
                "with no question, the answer is the whole state, which has no text form",
            )
            .hint(OTHER_FORMS);
        };
        let ty = routine.result.as_ref().unwrap_or(&Type::Null);
        Diagnostic::at(&routine.span, format!("`{}` gives a `{ty}`, which has no text form", routine.name()))
            .hint(OTHER_FORMS)
    }

    pub fn lexicons(&self) -> Lexicons {
        self.suite.languages().map(String::from).zip(self.lexicons.iter().cloned()).collect()
    }

    /// For one of a list of scenarios, in all languages.
    fn pose_written(&self, compiled: &Compiled, turns: &mut Turns) -> Result<Posed, Diagnostic> {
        let stream = xxhash_rust::xxh3::xxh3_64(compiled.case.scenario.name.as_bytes());
        self.pose(compiled, 0..self.lexicons.len(), stream, |options| {
            let turn = turns.0.entry(options).or_default();
            *turn += 1;
            *turn - 1
        })
    }

    /// For the scenario that was drawn under this `number`, and was worded in these `languages`.
    pub fn pose_drawn(
        &self,
        compiled: &Compiled,
        languages: Range<usize>,
        number: u64,
    ) -> Result<Posed, Diagnostic> {
        self.pose(compiled, languages, number, |_| number)
    }

    /// `turn` is given the number of options, and returns the turn that decides where the right one stands.
    fn pose(
        &self,
        compiled: &Compiled,
        languages: Range<usize>,
        stream: u64,
        turn: impl FnOnce(usize) -> u64,
    ) -> Result<Posed, Diagnostic> {
        let Compiled { case, answer, instructions, .. } = compiled;
        let scenario = &case.scenario;
        let posed = match self.suite.reply {
            Reply::Json => return Ok(Posed::default()),
            Reply::Text => {
                let row = |(at, story): (usize, &String)| {
                    Ok(PosedRow {
                        instruction: None,
                        target: self.target_in_words(at, scenario, story, answer)?,
                    })
                };
                languages
                    .zip(instructions)
                    .map(row)
                    .collect::<Result<_, _>>()
                    .map(|rows| Posed { options: None, rows })
            }
            Reply::Choice => {
                let most = self.suite.files.settings.options;
                let place = |options| place_in_turn(&self.seed, turn(options), options);
                let draw = || {
                    Options::draw(
                        (&self.suite.contract, scenario, answer),
                        most,
                        &mut self.seed.stream(stream),
                        place,
                    )
                };
                let options = Options::fixed(scenario).map_or_else(draw, Ok)?;
                self.with_options(options, scenario, answer, languages.zip(instructions))
            }
        };
        posed.map_err(|problem: Diagnostic| problem.or_at(scenario.span.as_ref()))
    }

    /// Each instruction comes with the position of its language.
    pub fn with_options<'i>(
        &self,
        options: Options,
        scenario: &Scenario,
        answer: &Value,
        instructions: impl Iterator<Item = (usize, &'i String)>,
    ) -> Result<Posed, Diagnostic> {
        let contract = &self.suite.contract;
        scenario.check_options(contract, answer)?;
        let place = options.place_of(scenario.answer_type(contract), answer).unwrap_or_default();
        let mut rows = Vec::new();
        for (at, story) in instructions {
            let texts = (self.options_in_words(at, scenario, story, &options))
                .unwrap_or_else(|| options.as_json_texts(contract, scenario));
            let mut instruction = story.clone();
            let Some(frame) = &self.lexicons[at].options else { continue };
            frame.write(&mut instruction, &texts);
            if frame.split(&instruction, texts.len()).is_none_or(|(_, found)| found != texts) {
                let message = format!("the options of `{}` run together", scenario.name);
                let hint =
                    "under `replies`, set `option` and `between_options` to marks that no option holds";
                return Err(self.suite.wording.languages[at].in_book(Diagnostic::new(message).hint(hint)));
            }
            rows.push(PosedRow { instruction: Some(instruction), target: target_of(place) });
        }
        Ok(Posed { options: Some(options), rows })
    }

    /// What a reply in the language at this position is held against.
    pub fn wanted<'p>(&'p self, at: usize, scenario: &Scenario, posed: &'p Posed) -> Wanted<'p> {
        let form = || self.lexicons.get(at)?.text_form(&self.suite.contract, scenario);
        posed
            .options
            .as_ref()
            .map(Wanted::Choice)
            .or_else(|| form().map(Wanted::Text))
            .unwrap_or(Wanted::Json)
    }

    /// The language as it words this scenario, the form of its answer, and the type of the answer's items.
    fn words(&self, at: usize, scenario: &Scenario) -> Option<(&Language, &TextForm, &Type)> {
        let contract = &self.suite.contract;
        let ty = scenario.option_type(contract)?.required();
        let item = if let Type::List(list) = ty { list.item.required() } else { ty };
        let language = self.suite.wording.languages[at].themed(scenario);
        Some((language, self.lexicons[at].text_form(contract, scenario)?, item))
    }

    fn target_in_words(
        &self,
        at: usize,
        scenario: &Scenario,
        story: &str,
        answer: &Value,
    ) -> Result<String, Diagnostic> {
        let (Some((language, form, item)), [value]) = (self.words(at, scenario), answer.items()) else {
            return Err(self.no_text_form(scenario.asked()));
        };
        let in_scenario = |problem: Diagnostic| Diagnostic {
            message: format!("in `{}-{}`, {}", scenario.name, language.name, problem.message),
            ..problem
        };
        // The answer's words must differ from those of every other name of its type in the scenario.
        let mut rivals = BTreeSet::new();
        let mut note = |ty: &Type, leaf: &Value| {
            if leaf.as_text().is_some() && ty.kind() == item.kind() && ty.name() == item.name() {
                rivals.insert(leaf.clone());
            }
        };
        if matches!(item, Type::Symbol(_)) {
            scenario.each_leaf(&self.suite.contract, &mut note);
        }
        let answer_type = scenario.answer_type(&self.suite.contract);
        answer.each_leaf(answer_type, &mut note);
        for (_, mistaken) in scenario.mistakes.iter().flat_map(|mistake| &mistake.fields) {
            mistaken.each_leaf(&answer_type.fields()[0].ty, &mut note);
        }
        form.check(item, &rivals).map_err(in_scenario)?;
        if let Some((name, word)) = self.word_never_shown((language, form), scenario, story, value) {
            let message = format!(
                "the reply is to say `{word}`, and the prompt only ever calls that {}",
                quoted(&name)
            );
            let hint = "print the name with `| bare`, or set `quotes: where-needed` under `style`";
            return Err(in_scenario(Diagnostic::new(message).hint(hint)));
        }
        let target = language.write_reply(form, item, value);
        if form.fit(&target, value) != Fit::Same {
            let message = format!("the reply `{}` would not be read as the answer", shorten(&target, 80));
            return Err(in_scenario(
                Diagnostic::new(message).hint("set another `separator` under `replies`"),
            ));
        }
        Ok(target)
    }

    /// `None` where words would not tell each option from the others.
    fn options_in_words(
        &self,
        at: usize,
        scenario: &Scenario,
        story: &str,
        options: &Options,
    ) -> Option<Vec<String>> {
        let (language, form, item) = self.words(at, scenario)?;
        let items = options.values(scenario).flat_map(|value| match value {
            Value::List(items) => &items[..],
            single => std::slice::from_ref(single),
        });
        form.check(item, items.collect::<BTreeSet<_>>()).ok()?;
        let text = |value| {
            if self.word_never_shown((language, form), scenario, story, value).is_some() {
                return None;
            }
            Some(language.write_reply(form, item, value)).filter(|text| form.fit(text, value) == Fit::Same)
        };
        options.values(scenario).map(text).collect()
    }

    /// A name in `value` that the prompt shows in quotes and never by its word, which a reader could then only guess.
    fn word_never_shown(
        &self,
        (language, form): (&Language, &TextForm),
        scenario: &Scenario,
        story: &str,
        value: &Value,
    ) -> Option<(Name, String)> {
        let contract = &self.suite.contract;
        let mut found = None;
        value.each_text(&mut |name| {
            let Some(forms) = form.words.get(&**name).filter(|forms| forms.iter().all(|one| one != name))
            else {
                return;
            };
            let is_in_state = || {
                let shows_state = language.layout.shows_initial_state();
                shows_state
                    && json::to_string(&contract.shown, &scenario.shown(contract)).contains(&quoted(name))
            };
            let shows_word = |text: &str| {
                forms.iter().any(|one| text.contains(one) || folded(text).contains(&folded(one)))
            };
            if (story.contains(&quoted(name)) || is_in_state())
                && !shows_word(story)
                && !shows_word(language.preamble(scenario))
            {
                found = forms.first().map(|word| (name.clone(), word.clone()));
            }
        });
        found
    }
}

/// What the form of reply adds to each of the suite's own cases.
pub fn posed_cases(suite: &Suite) -> Result<Vec<Posed>> {
    let questions: Vec<_> = suite.cases.iter().map(|one| one.case.scenario.asked()).collect();
    pose_each(&Poser::new(suite, &questions, suite.files.settings.seed.into())?, &suite.cases)
}

/// As [`posed_cases`], for one. A fault in another does not keep it from being shown.
pub fn posed_case(suite: &Suite, wanted: &Compiled) -> Result<Posed> {
    let poser = Poser::new(suite, &[wanted.case.scenario.asked()], suite.files.settings.seed.into())?;
    let mut turns = Turns::default();
    // Its letter depends on how many scenarios came before it.
    for earlier in suite.cases.iter().take_while(|one| !std::ptr::eq(*one, wanted)) {
        drop(poser.pose_written(earlier, &mut turns));
    }
    Ok(poser.pose_written(wanted, &mut turns)?)
}

/// Poses written scenarios in order, and reports the faults of them all.
pub fn pose_each(poser: &Poser, cases: &[Compiled]) -> Result<Vec<Posed>> {
    let mut errors = Error::default();
    let mut turns = Turns::default();
    let mut all = Vec::new();
    for compiled in cases {
        match poser.pose_written(compiled, &mut turns) {
            Ok(posed) => all.push(posed),
            Err(fault) => errors.push_unless_placed(fault),
        }
    }
    errors.or_ok(all)
}

/// The names in the pools and the written scenarios, by their type.
fn known_names(suite: &Suite) -> BTreeMap<String, BTreeSet<Name>> {
    let contract = &suite.contract;
    let mut names = BTreeMap::<String, BTreeSet<Name>>::new();
    let mut note = |ty: &Type, leaf: &Value| {
        if let (Type::Symbol(symbol), Value::Text(name)) = (ty, leaf) {
            names.entry(symbol.to_string()).or_default().insert(name.clone());
        }
    };
    for pool in &contract.generate.pools {
        for value in pool_values(contract, pool).unwrap_or_default() {
            value.each_leaf(&pool.item, &mut note);
        }
    }
    for Compiled { case, answer, .. } in &suite.cases {
        let scenario = &case.scenario;
        scenario.each_leaf(contract, &mut note);
        answer.each_leaf(scenario.answer_type(contract), &mut note);
        if let Some((ty, options)) = scenario.typed_options(contract) {
            options.iter().for_each(|option| option.each_leaf(ty, &mut note));
        }
    }
    names
}
