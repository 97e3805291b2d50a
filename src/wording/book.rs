//! Reads phrasebooks. A suite's book is laid over the built-in one, key by key.

use std::collections::BTreeMap;

use super::builtin::{BuiltIn, LANGUAGES, built_in, languages};
use super::nodes::parse_built_in;
use super::slot::Slot;
use super::template_text::TemplateText;
use super::theme::Theme;
use crate::check::{Contract, RoutineId, RoutineKind, Test};
use crate::diagnostic::Error;
use crate::input::yaml::{Kind, Node};
use crate::syntax::is_slug;
use crate::value::{Name, Type};

pub const KEYS: [&str; 23] = [
    "extends",
    "rules",
    "layout",
    "initial",
    "steps",
    "tests",
    "operations",
    "questions",
    "remarks",
    "tools",
    "conversation",
    "values",
    "units",
    "quantities",
    "joiners",
    "replies",
    "notation",
    "style",
    "words",
    "features",
    "other_names",
    "macros",
    "themes",
];

pub const PHRASING_KEYS: [&str; 5] = ["name", "when", "text", "on_request", "inherit"];

pub const STYLE_KEYS: [&str; 6] =
    ["quotes", "capitals", "spaces", "sentence_ends", "decimal_mark", "plurals"];

pub const JOINERS: [&str; 14] = [
    "line",
    "full_stop",
    "between_steps",
    "between_rules",
    "group",
    "between_grouped",
    "nested",
    "nothing",
    "list",
    "list_last",
    "after_initial",
    "before_question",
    "question_end",
    "in_quantity",
];

/// The built-in book and the suite's own, merged and not yet compiled.
#[derive(Default)]
pub struct Book {
    pub rules: Vec<(Name, TemplateText)>,
    pub phrasings: BTreeMap<Slot, Vec<RawPhrasing>>,
    /// The single templates, by key: the layout, the initial state, the quantities and the joiners.
    pub parts: BTreeMap<String, TemplateText>,
    /// The book says `rules: none`.
    pub has_no_rules: bool,
    /// The entries of `values`, `words` and `units` are kept as YAML nodes: the key, and then the value.
    pub values: BTreeMap<String, [Node; 2]>,
    pub words: BTreeMap<String, [Node; 2]>,
    /// By a unit's declared singular.
    pub units: BTreeMap<String, [Node; 2]>,
    pub style: BTreeMap<String, Node>,
    pub features: Option<Node>,
    pub other_names: Option<Node>,
    pub macros: Option<TemplateText>,
    /// The language of the built-in book behind it, or else its own.
    pub base: String,
    /// These four sections of the suite's own book are kept as YAML, for their own modules to read.
    pub replies: Option<Node>,
    pub notation: Option<Node>,
    pub tools: Option<Node>,
    pub conversation: Option<Node>,
}

/// A phrasing as the book writes it.
#[derive(Clone)]
pub struct RawPhrasing {
    pub name: Option<Name>,
    pub when: Option<TemplateText>,
    pub on_request: bool,
    pub is_own: bool,
    pub text: TemplateText,
}

impl Book {
    pub fn read(
        contract: &Contract,
        language: &str,
        root: Option<&Node>,
        theme: Option<&Theme>,
        errors: &mut Error,
    ) -> Book {
        let own = root.map(|root| root.fields(&KEYS, errors)).unwrap_or_default();
        let extended = own
            .iter()
            .find(|(key, _)| *key == "extends")
            .and_then(|(_, node)| node.one_of("built-in book", languages(contract.edition), errors));
        let base = extended.map_or(language, |at| LANGUAGES[at]);
        let mut book = Book { base: base.into(), ..Book::default() };
        for (name, text) in
            [("common", Some(BuiltIn::of(contract.edition).common)), (base, built_in(contract.edition, base))]
        {
            let root = text.and_then(|text| parse_built_in(name, text, errors));
            root.iter().for_each(|root| book.lay_over(contract, &root.fields(&KEYS, errors), false, errors));
        }
        book.lay_over(contract, &own, true, errors);
        if let Some(theme) = theme {
            book.lay_over(contract, &theme.sections(), true, errors);
        }
        book
    }

    pub fn has_phrasing_for(&self, slot: &Slot) -> bool {
        self.phrasings.get(slot).is_some_and(|phrasings| !phrasings.is_empty())
    }

    fn lay_over(&mut self, contract: &Contract, fields: &[(&str, &Node)], is_own: bool, errors: &mut Error) {
        for &(section, node) in fields {
            match section {
                "extends" | "themes" => {}
                "features" => self.features = Some(node.clone()),
                "other_names" => self.other_names = Some(node.clone()),
                "macros" => self.macros = TemplateText::from_node(node, errors),
                "style" => {
                    let fields = node.fields(&STYLE_KEYS, errors).into_iter();
                    self.style.extend(fields.map(|(key, value)| (key.into(), value.clone())));
                }
                "rules" if matches!(&node.kind, Kind::Text(text) if &**text == "none") => {
                    self.rules.clear();
                    self.has_no_rules = true;
                }
                "replies" => self.replies = Some(node.clone()),
                "notation" => self.notation = Some(node.clone()),
                "tools" => self.tools = Some(node.clone()),
                "conversation" => self.conversation = Some(node.clone()),
                "layout" | "initial" => self
                    .parts
                    .extend(TemplateText::from_node(node, errors).map(|text| (section.into(), text))),
                "quantities" | "joiners" => {
                    let known: &[&str] =
                        if section == "joiners" { &JOINERS } else { &["written", "spelled"] };
                    for (key, value) in node.fields(known, errors) {
                        self.parts
                            .extend(TemplateText::from_node(value, errors).map(|text| (key.into(), text)));
                    }
                }
                "rules" => node
                    .entries(errors)
                    .into_iter()
                    .for_each(|(name, key, value)| self.rule(name, key, value, errors)),
                "values" | "words" => {
                    let known = if section == "values" { &mut self.values } else { &mut self.words };
                    for (name, key, word) in node.entries(errors) {
                        known.insert(name.into(), [key.clone(), word.clone()]);
                    }
                }
                "units" => self.units(contract, node, is_own, errors),
                _ => {
                    for (name, key, value) in node.entries(errors) {
                        if let Some(slot) = slot(contract, section, name, key, errors) {
                            let inherited = self.phrasings.remove(&slot).unwrap_or_default();
                            self.phrasings.insert(slot, phrasings(value, &inherited, is_own, errors));
                        }
                    }
                }
            }
        }
    }

    fn rule(&mut self, name: &str, key: &Node, value: &Node, errors: &mut Error) {
        if !is_slug(name) {
            return key.refuse(
                format!("`{name}` cannot name a rule"),
                "use letters, digits and hyphens",
                errors,
            );
        }
        if let Some(text) = TemplateText::from_node(value, errors) {
            self.set_rule(name, text);
        }
    }

    /// A new rule goes before `answer`, which closes the preamble.
    pub fn set_rule(&mut self, name: &str, text: TemplateText) {
        let position = |wanted: &str| self.rules.iter().position(|(known, _)| known == wanted);
        match position(name) {
            Some(at) => self.rules[at].1 = text,
            None => self.rules.insert(position("answer").unwrap_or(self.rules.len()), (name.into(), text)),
        }
    }

    fn units(&mut self, contract: &Contract, node: &Node, is_own: bool, errors: &mut Error) {
        let declared: Vec<&str> = (contract.types.iter())
            .flat_map(|ty| if let Type::Quantity(quantity) = ty { quantity.units.as_slice() } else { &[] })
            .map(|unit| &*unit.singular)
            .collect();
        for (unit, key, value) in node.entries(errors) {
            if !is_own || key.one_of("unit", &declared, errors).is_some() {
                self.units.insert(unit.into(), [key.clone(), value.clone()]);
            }
        }
    }
}

/// The slot that a key of this section names. A key that names none is reported.
fn slot(contract: &Contract, section: &str, name: &str, key: &Node, errors: &mut Error) -> Option<Slot> {
    let routines = |keep: &dyn Fn(RoutineId) -> bool| -> Vec<Slot> {
        contract.declared_ids().filter(|&at| keep(at)).map(Slot::Routine).collect()
    };
    if section == "operations" && contract.tools().any(|(_, tool)| tool.name() == name) {
        key.refuse(format!("`{name}` is a tool, and no step"), "describe it under `tools:` instead", errors);
        return None;
    }
    let (what, slots) = match section {
        "steps" => ("step", Slot::steps().collect()),
        "tests" => ("test", Test::ALL.map(Slot::Test).into()),
        "operations" => {
            ("operation or action", routines(&|at| contract.routines[at].kind != RoutineKind::Function))
        }
        "questions" => ("function to ask", routines(&|at| contract.routines[at].can_be_asked())),
        "remarks" => return Some(Slot::Remark(name.into())),
        _ => unreachable!("every other section of a book has its own reader"),
    };
    let keys: Vec<&str> = slots.iter().map(|slot| slot.key(contract).1).collect();
    key.one_of(what, &keys, errors).map(|at| slots[at].clone())
}

/// The phrasings under one key. `inherit: true` stands for `inherited`, which the book beneath has there.
fn phrasings(node: &Node, inherited: &[RawPhrasing], is_own: bool, errors: &mut Error) -> Vec<RawPhrasing> {
    let mut phrasings = Vec::new();
    for item in node.one_or_several() {
        let fields = match &item.kind {
            Kind::Map(pairs) if pairs.iter().all(|(key, _)| matches!(key.kind, Kind::Text(_))) => {
                item.fields(&PHRASING_KEYS, errors)
            }
            _ => vec![("text", item)],
        };
        let field = |name: &str| fields.iter().find(|(key, _)| *key == name).map(|(_, node)| *node);
        match (field("inherit"), field("text")) {
            (Some(_), None) if fields.len() > 1 => item.refuse(
                "`inherit` stands alone, and the other keys here would be ignored",
                "remove them, or write the phrasing out with `text`",
                errors,
            ),
            (Some(flag), None) => {
                if flag.flag(errors) {
                    phrasings.extend_from_slice(inherited);
                }
            }
            (None, Some(text)) => {
                let name = field("name").and_then(|name| name.text(errors)).map(Name::new);
                let when = field("when").and_then(|when| TemplateText::from_node(when, errors));
                let on_request = field("on_request").is_some_and(|flag| flag.flag(errors));
                phrasings.extend(TemplateText::from_node(text, errors).map(|text| RawPhrasing {
                    name,
                    when,
                    on_request,
                    is_own,
                    text,
                }));
            }
            _ => item.refuse(
                "a phrasing needs `text`",
                "write `text: …`, or put a text that holds `: ` in quotes",
                errors,
            ),
        }
    }
    phrasings
}
