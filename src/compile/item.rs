//! Puts a worded scenario together as what a model is given: the texts of its rows, a prompt, or an [`Item`].

use super::sending::sent;
use super::{Compiled, Posed, Poser, Suite};
use crate::check::Scenario;
use crate::delivery::state_in_prompt;
use crate::diagnostic::Result;
use crate::eval;
use crate::release::{CONTRACT_LANGUAGE, Case, Content, Item, RowText, Shot, content_hash};
use crate::reply::Options;
use crate::value::json;
use crate::wording::{Seeds, Worder};

/// The text of the scenario's row in each language of the suite.
pub fn row_texts<'a, 's, 'i>(
    suite: &'a Suite,
    scenario: &'s Scenario,
    instructions: &'i [String],
    posed: &'i Posed,
) -> impl Iterator<Item = RowText<'a, 'i>> + use<'a, 's, 'i> {
    let languages = suite.wording.languages.iter().zip(instructions).enumerate();
    languages.map(|(at, (language, instruction))| {
        posed.text(at, RowText::new(language.preamble(scenario), instruction))
    })
}

/// The whole prompt, in the language at this position.
pub fn prompt(suite: &Suite, scenario: &Scenario, language: usize, instruction: &str) -> String {
    let initial = json::to_string(&suite.contract.shown, &scenario.shown(&suite.contract));
    prompt_showing(suite, &initial, scenario, language, instruction)
}

fn prompt_showing(
    suite: &Suite,
    initial: &str,
    scenario: &Scenario,
    language: usize,
    instruction: &str,
) -> String {
    let language = &suite.wording.languages[language];
    let state = state_in_prompt(suite.contract.edition, initial);
    language.layout.prompt([language.preamble(scenario), &state, instruction])
}

/// The item of a scenario that has run already, with its phrasings chosen by `seeds`, and checked as a row's are.
/// It has no shots.
///
/// Under `choice` it shows `options`, or else those that the scenario fixes or that are drawn for it.
pub fn item_with_seeds(
    suite: &Suite,
    poser: &Poser,
    (scenario, options): (&Scenario, Option<&Options>),
    seeds: Vec<u64>,
    language: usize,
) -> Result<(Item, Posed)> {
    let contract = &suite.contract;
    let answer = eval::replay(contract, scenario)?.answer();
    let case = Case { scenario: scenario.clone(), origin: None };
    let mut compiled =
        Compiled::new(case, answer, &mut Worder::new(contract, &suite.wording), Seeds::Given(seeds))?;
    compiled.instructions = vec![compiled.instructions.swap_remove(language)];
    compiled.turns = compiled.turns.into_iter().skip(language).take(1).collect();
    let story = &compiled.instructions[0];
    let posed = match options {
        Some(options) => {
            poser.with_options(options.clone(), scenario, &compiled.answer, [(language, story)].into_iter())
        }
        None => poser.pose_drawn(&compiled, language..language + 1, content_hash(contract, scenario)),
    }?;
    let item = item_of(suite, compiled, Content::of(contract, scenario), language, (poser, &posed), &[])?;
    Ok((item, posed))
}

/// The row of a case that is no variant, and that was worded in this one language.
pub fn item_of(
    suite: &Suite,
    compiled: Compiled,
    content: Content,
    language: usize,
    (poser, posed): (&Poser, &Posed),
    shots: &[&Shot],
) -> Result<Item> {
    let preamble = suite.wording.languages[language].preamble(&compiled.case.scenario);
    let text = posed.text(0, RowText::new(preamble, &compiled.instructions[0]));
    let sent = sent(suite, &compiled, (0, language), text, shots);
    let Compiled { case: Case { scenario, .. }, answer_json, mut instructions, .. } = compiled;
    let story = instructions.pop().unwrap_or_default();
    let text = posed.text(0, RowText::new("", &story));
    let target = text.target.map(String::from);
    let instruction = if posed.options.is_some() { text.instruction.into() } else { story };
    let reply_key = poser.wanted(language, &scenario, posed).key(&suite.contract, &scenario);
    let prompt = prompt_showing(suite, &content.initial, &scenario, language, &instruction);
    let language = &suite.wording.languages[language];
    let item = Item {
        id: format!("{}-{}", scenario.name, language.name),
        pair_id: scenario.name.to_string(),
        family: scenario.family.to_string(),
        instruction_language: language.name.clone(),
        contract_language: CONTRACT_LANGUAGE.into(),
        preamble: preamble.into(),
        initial_state: content.initial,
        instruction,
        prompt,
        expected_state: answer_json,
        target,
        steps: content.steps,
        reply_key,
        ..Item::default()
    };
    Ok(item.sending(sent, suite.protocol, language.tools()))
}
