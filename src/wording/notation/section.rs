//! Reads `notation`: a suite's own section, over the built-in one of its language.

use std::collections::{BTreeMap, BTreeSet};

use crate::check::Contract;
use crate::diagnostic::Error;
use crate::input::yaml::Node;
use crate::value::Currency;
use crate::wording::builtin::NOTATIONS;
use crate::wording::nodes::parse_built_in;
use crate::wording::prose::family;

pub const KEYS: [&str; 13] = [
    "date",
    "clock",
    "datetime",
    "money",
    "currencies",
    "types",
    "months",
    "days",
    "weekdays",
    "am_pm",
    "decimal_mark",
    "group_mark",
    "sentences",
];
const NAME_COUNTS: [(&str, usize); 4] = [("months", 12), ("days", 31), ("weekdays", 7), ("am_pm", 2)];
const SENTENCES: [&str; 4] = ["day", "minute", "order", "between"];

/// One key's value.
#[derive(Clone)]
pub struct Setting {
    pub text: String,
    pub node: Node,
    pub is_own: bool,
}

#[derive(Default)]
pub struct NotationSection {
    /// By key, or as in `currencies.USD`.
    settings: BTreeMap<String, Setting>,
    pub names: BTreeMap<&'static str, Vec<String>>,
    /// The latest list of names that the suite gave.
    pub own_names: Option<Node>,
    /// Whether the language has defaults of its own.
    pub is_built_in: bool,
}

impl NotationSection {
    pub fn read(
        contract: &Contract,
        language: &str,
        own: Option<&Node>,
        errors: &mut Error,
    ) -> NotationSection {
        let mut section = NotationSection::default();
        for (name, text) in
            NOTATIONS.into_iter().filter(|(name, _)| ["common", family(language)].contains(name))
        {
            section.is_built_in = name != "common";
            if let Some(root) = parse_built_in(&format!("notation/{name}"), text, errors) {
                section.lay_over(contract, &root, false, errors);
            }
        }
        if let Some(own) = own {
            section.lay_over(contract, own, true, errors);
        }
        section
    }

    pub fn get(&self, key: &str) -> Option<&Setting> {
        self.settings.get(key)
    }

    fn lay_over(&mut self, contract: &Contract, root: &Node, is_own: bool, errors: &mut Error) {
        let notated = contract.types.iter().filter(|ty| ty.notation().is_some());
        let types: Vec<&str> = notated.filter_map(|ty| Some(&**ty.name()?)).collect();
        for (key, node) in root.fields(&KEYS, errors) {
            if let Some(&(key, count)) = NAME_COUNTS.iter().find(|(list, _)| *list == key) {
                self.names.extend(names(node, count, errors).map(|names| (key, names)));
                self.own_names = is_own.then(|| node.clone());
            } else if matches!(key, "currencies" | "types" | "sentences") {
                for (name, name_node, value) in node.entries(errors) {
                    let is_known = match key {
                        "types" => name_node.one_of("type with a notation", &types, errors).is_some(),
                        "sentences" => name_node.one_of("sentence", &SENTENCES, errors).is_some(),
                        _ => is_currency(name, name_node, errors),
                    };
                    if is_known {
                        self.set(format!("{key}.{name}"), value, is_own, errors);
                    }
                }
            } else {
                self.set(key.into(), node, is_own, errors);
            }
        }
    }

    fn set(&mut self, key: String, node: &Node, is_own: bool, errors: &mut Error) {
        if let Some(text) = node.text(errors) {
            self.settings.insert(key, Setting { text: text.into(), node: node.clone(), is_own });
        }
    }
}

fn is_currency(code: &str, node: &Node, errors: &mut Error) -> bool {
    if Currency::new(code).is_none() {
        node.refuse(
            format!("`{code}` is not the code of a currency"),
            "write three capital letters, as in `USD`",
            errors,
        );
    }
    Currency::new(code).is_some()
}

fn names(node: &Node, count: usize, errors: &mut Error) -> Option<Vec<String>> {
    let errors_before = errors.len();
    let mut names = Vec::new();
    let mut seen = BTreeSet::new();
    for item in node.list(errors) {
        let Some(name) = item.text(errors) else { continue };
        if name.trim().is_empty() || name.contains(char::is_control) {
            item.refuse("this is not a usable name", "write a word on one line", errors);
        } else if !seen.insert(name.trim().to_lowercase()) {
            item.refuse(format!("`{name}` names two things in this list"), "give each its own name", errors);
        }
        names.push(name.to_string());
    }
    if errors.len() == errors_before && names.len() != count {
        let message = format!("this list needs {count} names, and has {}", names.len());
        node.refuse(
            message,
            "a year starts with January, a week with Monday, and a day with the morning",
            errors,
        );
    }
    (errors.len() == errors_before).then_some(names)
}
