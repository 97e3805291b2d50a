//! The keys that a phrasebook still lacks, for an editor to offer.

use std::collections::BTreeSet;

use super::book::Book;
use super::slot::Slot;
use super::theme::Theme;
use crate::check::{Contract, Scenario, Step, StepKind, Test};
use crate::diagnostic::Error;
use crate::input::yaml::Node;

pub struct MissingKey {
    pub section: &'static str,
    pub key: String,
    /// What a phrasing under this key has to print.
    pub variables: Vec<String>,
}

/// `root` is the suite's own book for the language, if it has one.
pub fn missing_keys(
    contract: &Contract,
    scenarios: &[Scenario],
    language: &str,
    root: Option<&Node>,
) -> Vec<MissingKey> {
    // The checks of the book itself report these.
    let faults = &mut Error::default();
    let themes = Theme::all_in(root, faults);
    let mut books: Vec<Book> =
        themes.iter().map(|theme| Book::read(contract, language, root, Some(theme), faults)).collect();
    if books.is_empty() {
        books.push(Book::read(contract, language, root, None, faults));
    }

    let mut needed: BTreeSet<Slot> = Slot::always_needed(contract).collect();
    for step in scenarios.iter().flat_map(|scenario| &scenario.steps) {
        add_questions_and_remarks(step, &mut needed);
    }
    for step in contract.generate.moves.iter().flat_map(|one| &one.step) {
        add_questions_and_remarks(step, &mut needed);
    }
    needed.retain(|slot| books.iter().any(|book| !book.has_phrasing_for(slot)));

    let is_described = |name: &str| root.and_then(|root| root.get("tools")?.get(name)).is_some();
    let tools = contract.tools().map(|(_, tool)| tool.name()).filter(|name| !is_described(name));
    let tools =
        tools.map(|name| MissingKey { section: "tools", key: name.to_string(), variables: Vec::new() });
    needed.iter().map(|slot| key_of(contract, slot)).chain(tools).collect()
}

/// The keys of the section `steps`, or of `tests`, each with the variables of its phrasings.
pub fn built_in_step_keys(contract: &Contract, section: &str) -> Vec<(String, Vec<String>)> {
    let slots = Slot::steps().chain(Test::ALL.map(Slot::Test));
    let slots = slots.filter(|slot| slot.key(contract).0 == section);
    slots.map(|slot| (slot.key(contract).1.into(), variables_of(contract, &slot))).collect()
}

fn add_questions_and_remarks<V>(step: &Step<V>, needed: &mut BTreeSet<Slot>) {
    step.walk(&mut |step| match &step.kind {
        _ if step.say().is_some() => {}
        StepKind::Ask { routine, .. } => drop(needed.insert(Slot::Routine(*routine))),
        StepKind::Remark(name) => drop(needed.insert(Slot::Remark(name.clone()))),
        _ => {}
    });
}

fn key_of(contract: &Contract, slot: &Slot) -> MissingKey {
    let (section, key) = slot.key(contract);
    let mut variables = variables_of(contract, slot);
    if slot.names_a_field() {
        // These two are there to be tested, and not printed.
        variables.retain(|name| name != "kind" && name != "notation");
    }
    MissingKey { section, key: key.into(), variables }
}

fn variables_of(contract: &Contract, slot: &Slot) -> Vec<String> {
    slot.variables(contract).into_iter().chain(slot.inner_names(contract)).map(String::from).collect()
}
