//! The one path from a scenario that has run to its wording, in memory. Files and Python are layers around it.

use super::Suite;
use crate::check::{Contract, Scenario};
use crate::diagnostic::{Diagnostic, Result};
use crate::generate::Drawn;
use crate::release::{CONTRACT_LANGUAGE, Case, Content, Item, Layout, generated_name, state_in_prompt};
use crate::value::{Value, json};
use crate::wording::{Seeds, Worder};
use crate::{eval, problem};

/// A scenario with its answer and its wording.
#[derive(Clone)]
pub struct Compiled {
    pub case: Case,
    pub answer: Value,
    pub answer_json: String,
    /// In each language that the worder writes.
    pub instructions: Vec<String>,
}

/// What has just been worded.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Start,
    Step,
    End,
}

impl Compiled {
    /// `answer` is what running the case gave, and `seeds` choose the phrasings of its steps.
    pub fn new(case: Case, answer: Value, worder: &mut Worder, seeds: Seeds) -> Result<Compiled> {
        let mut compiled = Compiled::unworded(worder.contract, case, answer);
        compiled.instructions = instructions(worder, &compiled.case.scenario, seeds)?;
        Ok(compiled)
    }

    pub fn unworded(contract: &Contract, case: Case, answer: Value) -> Compiled {
        let answer_json = json::to_string(case.scenario.answer_type(contract), &answer);
        Compiled { case, answer, answer_json, instructions: Vec::new() }
    }

    /// Names a drawn scenario by its `content`, and words it.
    pub fn of_drawn(drawn: Drawn, content: &Content, worder: &mut Worder) -> Result<Compiled> {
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
        compiled.instructions = instructions(worder, scenario, Seeds::Own)?;
        Ok(compiled)
    }

    pub fn fingerprint(&self, contract: &Contract) -> u64 {
        problem::fingerprint(contract, &self.case.scenario, &self.answer)
    }
}

/// The scenario's instruction in each language of the worder. It stops at the first fault.
pub fn instructions(worder: &mut Worder, scenario: &Scenario, seeds: Seeds) -> Result<Vec<String>> {
    word(worder, scenario, seeds, &mut |_, _, outcome| Ok(outcome?))?;
    Ok(worder.instructions.clone())
}

/// Words a scenario. `after` hears how each part went, and decides whether to go on.
///
/// The steps run again only where a phrasing can depend on the state before one.
pub fn word(
    worder: &mut Worder,
    scenario: &Scenario,
    seeds: Seeds,
    after: &mut impl FnMut(Part, &mut Worder, Result<(), Diagnostic>) -> Result<()>,
) -> Result<()> {
    let placed = |fault: Diagnostic| fault.or_at(scenario.span.as_ref());
    let begun = worder.begin_with_seeds(scenario, seeds).map_err(placed);
    after(Part::Start, worder, begun)?;
    let contract = worder.contract;
    let reads_state = worder.reads_state;
    let mut word_step = |step: &_, state: &[Value]| {
        let worded = worder.step(step, state, &scenario.initial).map_err(placed);
        after(Part::Step, worder, worded)
    };
    if reads_state {
        eval::replay_watched(contract, scenario, |step, machine| word_step(step, &machine.state))?;
    } else {
        scenario.steps.iter().try_for_each(|step| word_step(step, &scenario.initial))?;
    }
    let finished = worder.finish(scenario).map_err(placed);
    after(Part::End, worder, finished)
}

impl Suite {
    pub(super) fn prompt(
        &self,
        scenario: &Scenario,
        language: usize,
        instruction: &str,
    ) -> Result<String, Diagnostic> {
        let initial = json::to_string(&self.contract.shown, &scenario.shown(&self.contract));
        self.prompt_showing(&initial, scenario, language, instruction)
    }

    fn prompt_showing(
        &self,
        initial: &str,
        scenario: &Scenario,
        language: usize,
        instruction: &str,
    ) -> Result<String, Diagnostic> {
        let language = &self.wording.languages[language];
        let state = state_in_prompt(self.contract.edition, initial);
        Ok(Layout::parse(&language.layout)?.prompt([language.preamble(scenario), &state, instruction]))
    }

    /// For a scenario that has run already, with its phrasings chosen by `seeds`. The wording is checked as a row's is.
    pub(crate) fn prompt_with_seeds(
        &self,
        scenario: &Scenario,
        seeds: Vec<u64>,
        language: usize,
    ) -> Result<String> {
        let instructions =
            instructions(&mut Worder::new(&self.contract, &self.wording), scenario, Seeds::Given(seeds))?;
        Ok(self.prompt(scenario, language, &instructions[language])?)
    }

    /// The row of a case that is no variant, and that was worded in this one language.
    pub(super) fn item(&self, compiled: Compiled, content: Content, language: usize) -> Result<Item> {
        let Compiled { case: Case { scenario, .. }, answer_json, mut instructions, .. } = compiled;
        let instruction = instructions.pop().unwrap_or_default();
        let prompt = self.prompt_showing(&content.initial, &scenario, language, &instruction)?;
        let language = &self.wording.languages[language];
        Ok(Item {
            id: format!("{}-{}", scenario.name, language.name),
            pair_id: scenario.name.to_string(),
            family: scenario.family.to_string(),
            instruction_language: language.name.clone(),
            contract_language: CONTRACT_LANGUAGE.into(),
            preamble: language.preamble(&scenario).into(),
            initial_state: content.initial,
            instruction,
            prompt,
            expected_state: answer_json,
            base_id: None,
            transform: None,
            steps: content.steps,
        })
    }
}
