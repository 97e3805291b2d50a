//! Finds what a reader cannot see: texts that only look the same, and names with hidden characters.

use std::collections::BTreeSet;

use super::Compiled;
use crate::check::Contract;
use crate::diagnostic::{Diagnostic, Error, Result, Span, WarningKind, Warnings};
use crate::eval::pool_values;
use crate::value::look_alike::{LookAlikes, TwinFinder, Twins, collect_names, collect_texts};
use crate::value::visible::{Escapes, is_all_visible, quoted};
use crate::value::{Name, Type};

/// Texts, each with the place that a message about it points to.
type Placed = Vec<(Name, Option<Span>)>;

/// A prompt prints the names of fields and units without quotes, where an escape would mean nothing.
pub fn check_names(contract: &Contract) -> Result<()> {
    let mut names = Vec::new();
    for ty in types_of(contract) {
        collect_unquoted_names(ty, &mut names);
    }
    let mut errors = Error::default();
    for name in names.iter().filter(|name| !is_all_visible(name)) {
        let message = format!("the name {} holds a character that no reader can see", quoted(name));
        errors.push(Diagnostic::at(&place_of(contract, name), message).hint("remove that character"));
    }
    errors.or_ok(())
}

fn types_of(contract: &Contract) -> impl Iterator<Item = &Type> {
    [&contract.shown, &contract.answer].into_iter().chain(&contract.types)
}

/// It does not look into inner types, since the caller visits every declared type.
fn collect_unquoted_names(ty: &Type, names: &mut Vec<Name>) {
    match ty {
        Type::Record(record) => names.extend(record.names().map(Name::new)),
        Type::Action(actions) => {
            names.extend(actions.members.iter().flat_map(|member| member.names()).map(Name::new));
        }
        Type::Quantity(quantity) => {
            names.extend(quantity.units.iter().flat_map(|unit| [&unit.singular, &unit.plural]).cloned());
        }
        _ => {}
    }
}

/// Where a name first stands in the contract.
fn place_of(contract: &Contract, name: &str) -> Span {
    let start = contract.span.range().start + contract.span.text().find(name).unwrap_or(0);
    contract.span.source.span(start..start + name.len())
}

/// Warns once of each two texts that look alike, within the contract or within one scenario.
pub fn look_alike_warnings(contract: &Contract, cases: &[Compiled]) -> Warnings {
    let mut warnings = Warnings::default();
    let mut reported = BTreeSet::new();
    // `fallback` places a text that has no place of its own.
    let mut warn = |texts: Placed, fallback: &dyn Fn(&Name) -> Option<Span>| {
        if texts.iter().all(|(text, _)| text.is_ascii()) {
            return;
        }
        let mut finder = TwinFinder::default();
        for (text, span) in &texts {
            let Some(twins) = finder.add(text) else { continue };
            let Twins(one, other) = &twins;
            if reported.insert([one.min(other).clone(), one.max(other).clone()]) {
                let hint =
                    "a reader would take them for one; spell them the same, or make them plainly different";
                let place = span.clone().or_else(|| fallback(text));
                let warning = Diagnostic::new(twins.to_string()).hint(hint).or_at(place.as_ref());
                warnings.push(WarningKind::LookAlikeTexts, warning);
            }
        }
    };
    warn(contract_texts(contract), &|name| Some(place_of(contract, name)));
    for compiled in cases {
        warn(scenario_texts(contract, compiled), &|_| compiled.case.scenario.span.clone());
    }
    warnings
}

/// All that `generate` may put in one scenario: the contract's names, its strings and its pools.
fn contract_texts(contract: &Contract) -> Placed {
    let mut names = Vec::new();
    for ty in types_of(contract) {
        collect_names(ty, &mut names);
    }
    let mut texts: Placed = names.into_iter().map(|name| (name, None)).collect();
    texts.extend(strings_in(&contract.span));
    for pool in &contract.generate.pools {
        let mut drawn = Vec::new();
        // A pool that fails has its own error.
        for value in pool_values(contract, pool).unwrap_or_default() {
            collect_texts(&pool.item, &value, &mut drawn);
        }
        texts.extend(drawn.into_iter().map(|text| (text, Some(pool.name.span.clone()))));
    }
    texts
}

/// The string literals of some checked source. The checked contract does not keep their places.
fn strings_in(span: &Span) -> Placed {
    // The language allows a raw tab in a string, and JSON does not.
    let source = span.text().replace('\t', " ");
    let mut strings = Vec::new();
    let mut at = 0;
    while let Some(skipped) = source[at..].find(['"', '/']) {
        at += skipped;
        let rest = &source[at..];
        if rest.starts_with("//") {
            at += rest.find('\n').unwrap_or(rest.len());
        } else if rest.starts_with('"') {
            let mut reader = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            let text = reader.next().and_then(Result::ok).map(Name::from);
            let length = reader.byte_offset().max(1);
            let start = span.range().start + at;
            strings.extend(text.map(|text| (text, Some(span.source.span(start..start + length)))));
            at += length;
        } else {
            at += 1;
        }
    }
    strings
}

fn scenario_texts(contract: &Contract, Compiled { case, answer, .. }: &Compiled) -> Placed {
    let scenario = &case.scenario;
    let mut placed = Placed::new();
    let mut texts = Vec::new();
    for (field, value) in contract.state.iter().zip(&scenario.initial) {
        collect_texts(&field.ty, value, &mut texts);
    }
    placed.extend(texts.drain(..).map(|text| (text, None)));
    for step in &scenario.steps {
        step.each_operand(contract, &mut |ty, operand| collect_texts(ty, &operand.value, &mut texts));
        placed.extend(texts.drain(..).map(|text| (text, step.span().cloned())));
    }
    collect_texts(scenario.answer_type(contract), answer, &mut texts);
    placed.extend(texts.into_iter().map(|text| (text, None)));
    placed
}

pub fn look_alikes_in(contract: &Contract, compiled: &Compiled) -> LookAlikes {
    let texts: Vec<Name> = scenario_texts(contract, compiled).into_iter().map(|(text, _)| text).collect();
    LookAlikes::among(&texts)
}

/// Lines for an author, with escapes for what cannot be seen or told apart.
pub fn legible(look_alikes: &LookAlikes, lines: &str) -> String {
    Escapes::Ignorable.apply(&look_alikes.spell_out(lines)).into_owned()
}
