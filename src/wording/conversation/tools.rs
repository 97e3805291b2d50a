//! The section `tools`, and the definitions that a request carries.

use std::collections::BTreeSet;

use minijinja::Value as Jinja;

use super::render_filled;
use crate::analysis::{Part, parts_of};
use crate::check::{Contract, Routine, RoutineId};
use crate::delivery::tool_definition;
use crate::diagnostic::{Diagnostic, Error, listed, shorten, suggestion};
use crate::eval::Machine;
use crate::input::yaml::{Kind, Node};
use crate::value::{Field, Json, Notation, Type};
use crate::wording::book::Book;
use crate::wording::language::{Description, Language};
use crate::wording::preamble::{self, ContractNames, Rule};
use crate::wording::spacing::is_wide;
use crate::wording::template_text::TemplateText;

pub const NOTE_VARIABLES: [&str; 3] = ["type", "part", "currency"];

/// Renders the book's description of each tool, in the contract's order.
pub fn describe(
    contract: &Contract,
    book: &Book,
    names: &ContractNames,
    machine: &mut Machine,
    language: &mut Language,
    errors: &mut Error,
) -> Vec<Description> {
    let tools: Vec<(RoutineId, &Routine)> = contract.tools().collect();
    let known: Vec<&str> = tools.iter().map(|(_, tool)| &**tool.name()).collect();
    let entries = book.tools.as_ref().map(|section| section.entries(errors)).unwrap_or_default();
    let mut descriptions = Vec::new();
    for &(name, key, value) in &entries {
        if contract.routine(name).is_some() && !known.contains(&name) {
            let hint = "word an operation under `operations`, and a function under `questions`; or declare it with `tool`";
            key.refuse(format!("`{name}` is not a tool"), hint, errors);
            continue;
        }
        let Some(position) = key.one_of("tool", &known, errors) else { continue };
        let (at, tool) = tools[position];
        let mut render = |node: &Node, errors: &mut Error| {
            let text = TemplateText::from_node(node, errors)?;
            let rule = errors.keep(Rule::compile(&text, &[], names, language))?;
            let hint = "a model knows a tool only by what is written here";
            errors.keep(render_filled(&rule, "this description says nothing", hint, machine, language))
        };
        let (text, parameters) = parts(tool, value, errors);
        let text = text.and_then(|node| render(node, errors)).unwrap_or_default();
        let parameters =
            parameters.into_iter().filter_map(|(name, node)| Some((name.into(), render(node, errors)?)));
        descriptions.push(Description {
            tool: at,
            name: tool.name().clone(),
            text,
            parameters: parameters.collect(),
        });
    }
    let missing: Vec<&str> =
        known.into_iter().filter(|name| entries.iter().all(|(key, ..)| key != name)).collect();
    if let Some(first) = missing.first() {
        let message = format!("`{}` does not describe these tools: {}", language.name, listed(&missing));
        let hint = format!("under `tools:`, say what each does, in a line such as `{first}: …`");
        let undescribed = tools.iter().filter(|(_, tool)| missing.contains(&tool.name().as_str()));
        let problem = Diagnostic::new(message).hint(hint).also_at(undescribed.map(|(_, tool)| &tool.span));
        errors.push(language.in_book(problem));
    }
    descriptions.sort_by_key(|description| description.tool);
    descriptions
}

/// The description of the tool itself, and those of its parameters by name.
fn parts<'n>(
    tool: &Routine,
    entry: &'n Node,
    errors: &mut Error,
) -> (Option<&'n Node>, Vec<(&'n str, &'n Node)>) {
    if !matches!(entry.kind, Kind::Map(_)) {
        return (Some(entry), Vec::new());
    }
    let errors_before = errors.len();
    let fields = entry.fields(&["text", "parameters"], errors);
    let field = |wanted: &str| fields.iter().find(|(key, _)| *key == wanted).map(|(_, node)| *node);
    if field("text").is_none() && errors.len() == errors_before {
        entry.refuse(
            "the description of a tool needs `text`",
            "add `text: …`, and say what the tool does",
            errors,
        );
    }
    let known: Vec<&str> = tool.params.fields.iter().map(|param| &*param.name).collect();
    let mut parameters = field("parameters").map(|node| node.entries(errors)).unwrap_or_default();
    for (name, key, _) in parameters.extract_if(.., |(name, ..)| !known.contains(name)) {
        let message = format!("`{}` has no parameter `{}`", tool.name(), shorten(name, 60));
        key.refuse(message, suggestion(name, known.iter().copied()), errors);
    }
    (field("text"), parameters.into_iter().map(|(name, _, value)| (name, value)).collect())
}

/// The parts of a parameter whose unit or form its schema cannot tell.
fn noted_parts(parameter: &Field) -> impl Iterator<Item = Part<'_>> {
    let is_noted = |part: &Part| matches!(part.ty, Type::Quantity(_)) || part.ty.notation().is_some();
    parts_of(&parameter.name, &parameter.ty).into_iter().filter(is_noted)
}

pub fn needs_notes(contract: &Contract) -> bool {
    contract.tools().flat_map(|(_, tool)| &tool.params.fields).flat_map(noted_parts).next().is_some()
}

pub fn definitions(
    contract: &Contract,
    note: Option<&Rule>,
    machine: &mut Machine,
    language: &Language,
) -> Result<Vec<Json>, Diagnostic> {
    let mut definitions = Vec::new();
    for description in &language.conversation.descriptions {
        let mut texts = description.parameters.clone();
        for parameter in &contract.routines[description.tool].params.fields {
            // Several actions may have an argument of one name.
            let mut noted = BTreeSet::new();
            for (part, note) in noted_parts(parameter).filter_map(|part| Some((part, note?))) {
                let note = note.render(language, machine, &note_variables(&part, language))?;
                if noted.insert(note.clone()) {
                    add_sentence(texts.entry(parameter.name.to_string()).or_default(), note.trim(), language);
                }
            }
        }
        let describe_parameter =
            |field: &Field| texts.get(&*field.name).filter(|text| !text.is_empty()).cloned();
        definitions.push(tool_definition(contract, description.tool, &description.text, &describe_parameter));
    }
    Ok(definitions)
}

fn note_variables(part: &Part, language: &Language) -> [(&'static str, Jinja); 3] {
    let currency = match part.ty.notation() {
        Some(Notation::Money { currency, .. }) => Some(currency.code().to_string()),
        _ => None,
    };
    [
        ("type", preamble::describe(part.ty, language)),
        ("part", (!part.route.is_empty()).then_some(&*part.name).into()),
        ("currency", currency.into()),
    ]
}

fn add_sentence(text: &mut String, sentence: &str, language: &Language) {
    if !text.is_empty() && !sentence.is_empty() {
        if !language.style().is_sentence(text) {
            text.push_str(&language.joiners.full_stop);
        }
        if !text.ends_with(is_wide) {
            text.push(' ');
        }
    }
    text.push_str(sentence);
}
