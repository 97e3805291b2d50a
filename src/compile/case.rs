//! The one path from a scenario that has run to its wording, in memory. Files and Python are layers around it.

use crate::check::{Contract, Scenario};
use crate::delivery::state_in_prompt;
use crate::diagnostic::{Diagnostic, Result};
use crate::generate::Drawn;
use crate::release::{Case, Content, generated_name};

use crate::value::{Value, json};
use crate::wording::{Seeds, Worder, Wording};
use crate::{eval, problem};

/// A scenario with its answer and its wording.
#[derive(Clone)]
pub struct Compiled {
    pub case: Case,
    pub answer: Value,
    pub answer_json: String,
    /// In each language that the worder writes.
    pub instructions: Vec<String>,
    /// In the same languages, the user messages of a conversation. A single prompt has none.
    pub turns: Vec<Vec<String>>,
}

/// What has just been worded.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Start,
    Step,
    End,
}

impl Compiled {
    /// `answer` is what running the case gave, and `seeds` choose the phrasings of its steps.
    pub fn new(case: Case, answer: Value, worder: &mut Worder, seeds: Seeds) -> Result<Compiled> {
        let mut compiled = Compiled::unworded(worder.contract, case, answer);
        compiled.word(worder, seeds)?;
        Ok(compiled)
    }

    pub fn unworded(contract: &Contract, case: Case, answer: Value) -> Compiled {
        let answer_json = json::to_string(case.scenario.answer_type(contract), &answer);
        Compiled { case, answer, answer_json, instructions: Vec::new(), turns: Vec::new() }
    }

    /// Names a drawn scenario by its `content`, and words it.
    pub fn of_drawn(drawn: Drawn, content: &Content, worder: &mut Worder) -> Result<Compiled> {
        let mut compiled = Compiled::named(drawn, content, worder)?;
        compiled.word(worder, Seeds::Own)?;
        Ok(compiled)
    }

    /// A drawn scenario with its name and its theme, and no words yet.
    pub fn named(drawn: Drawn, content: &Content, worder: &Worder) -> Result<Compiled> {
        let Drawn { scenario, answer, .. } = drawn;
        let contract = worder.contract;
        debug_assert!(
            eval::replay(contract, &scenario).is_ok_and(|run| run.answer() == answer),
            "a step that was taken back has left a trace"
        );
        let mut compiled = Compiled::unworded(contract, Case { scenario, origin: None }, answer);
        let scenario = &mut compiled.case.scenario;
        scenario.name =
            generated_name(contract, content.hash, scenario, &compiled.answer, &compiled.answer_json);
        worder.wording.settle_theme(scenario)?;
        Ok(compiled)
    }

    /// Words it in each language of the worder. It stops at the first fault.
    pub fn word(&mut self, worder: &mut Worder, seeds: Seeds) -> Result<()> {
        let scenario = &self.case.scenario;
        word(worder, scenario, seeds, &mut |_, _, outcome| Ok(outcome?))?;
        self.instructions = worder.instructions.clone();
        self.turns = user_messages(worder, scenario);
        Ok(())
    }

    pub fn fingerprint(&self, contract: &Contract) -> u64 {
        problem::fingerprint(contract, &self.case.scenario, &self.answer)
    }
}

/// For each language, those of the scenario that has just been worded.
pub fn user_messages(worder: &Worder, scenario: &Scenario) -> Vec<Vec<String>> {
    let contract = worder.contract;
    if !worder.wording.protocol.deliver.is_conversation() {
        return Vec::new();
    }
    let initial = json::to_string(&contract.shown, &scenario.shown(contract));
    worder.messages(scenario, &state_in_prompt(contract.edition, &initial))
}

/// Words a scenario. `after` is told how each stage went, and decides whether to go on.
///
/// The steps run again only where a phrasing can depend on the state before one.
pub fn word(
    worder: &mut Worder,
    scenario: &Scenario,
    seeds: Seeds,
    after: &mut impl FnMut(Stage, &mut Worder, Result<(), Diagnostic>) -> Result<()>,
) -> Result<()> {
    let placed = |fault: Diagnostic| fault.or_at(scenario.span.as_ref());
    let begun = worder.begin_with_seeds(scenario, seeds).map_err(placed);
    after(Stage::Start, worder, begun)?;
    let contract = worder.contract;
    let reads_state = worder.reads_state;
    let mut word_step = |step: &_, state: &[Value]| {
        let worded = worder.step(step, state, &scenario.initial).map_err(placed);
        after(Stage::Step, worder, worded)
    };
    if reads_state {
        eval::replay_watched(contract, scenario, |step, machine| word_step(step, &machine.state))?;
    } else {
        scenario.steps.iter().try_for_each(|step| word_step(step, &scenario.initial))?;
    }
    let finished = worder.finish(scenario).map_err(placed);
    after(Stage::End, worder, finished)
}

/// For each language, the words of each step on their own. `base` is the scenario whose phrasings it takes.
pub fn sentences(
    contract: &Contract,
    wording: &Wording,
    scenario: &Scenario,
    base: &Scenario,
) -> Result<Vec<Vec<String>>> {
    let mut sentences = vec![Vec::new(); wording.languages.len()];
    let mut worder = Worder::unchecked(contract, wording);
    let seeds = Seeds::Given(worder.seeds_of(base));
    word(&mut worder, scenario, seeds, &mut |stage, worder, outcome| {
        for (own, text) in sentences.iter_mut().zip(&mut worder.instructions) {
            let text = std::mem::take(text);
            own.extend((stage == Stage::Step).then_some(text));
        }
        Ok(outcome?)
    })?;
    Ok(sentences)
}

/// The scenario whose phrasings this case takes: its base among `cases`, or itself.
pub fn base_of<'c>(case: &'c Case, cases: &'c [Compiled]) -> &'c Scenario {
    let mut scenarios = cases.iter().map(|one| &one.case.scenario);
    let base =
        case.origin.as_ref().and_then(|origin| scenarios.find(|scenario| scenario.name == origin.base));
    base.unwrap_or(&case.scenario)
}
