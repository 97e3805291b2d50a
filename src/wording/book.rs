//! Reads phrasebooks. A suite's book is laid over the built-in one, key by key.

use std::collections::BTreeMap;

use super::builtin::{BuiltIn, LANGUAGES, built_in, languages};
use super::engine::Text;
use super::slot::Slot;
use crate::check::{Contract, RoutineKind, Test};
use crate::diagnostic::{Error, Source};
use crate::input::yaml::{self, Kind, Node};
use crate::syntax::is_slug;
use crate::value::{Name, Type};

const KEYS: [&str; 15] = [
    "extends",
    "rules",
    "layout",
    "initial",
    "steps",
    "tests",
    "operations",
    "questions",
    "remarks",
    "values",
    "units",
    "quantities",
    "joiners",
    "replies",
    "notation",
];
pub const JOINERS: [&str; 10] = [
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
];

#[derive(Default)]
pub struct Book {
    pub rules: Vec<(Name, Text)>,
    pub phrasings: BTreeMap<Slot, Vec<RawPhrasing>>,
    /// The layout, the initial state, the quantities and the joiners, by key.
    pub parts: BTreeMap<String, Text>,
    pub values: BTreeMap<String, String>,
    /// Singular and plural, by a unit's declared singular.
    pub units: BTreeMap<String, [String; 2]>,
    /// The suite's own book, as it is written.
    pub own: Option<Node>,
    /// The language of the built-in book behind it, or else its own.
    pub base: String,
    /// These sections of the suite's own book are read elsewhere.
    pub replies: Option<Node>,
    pub notation: Option<Node>,
}

#[derive(Clone)]
pub struct RawPhrasing {
    pub name: Option<Name>,
    pub when: Option<Text>,
    pub on_request: bool,
    pub is_own: bool,
    pub text: Text,
}

impl Book {
    pub fn read(
        contract: &Contract,
        language: &str,
        own: Option<&std::sync::Arc<Source>>,
        errors: &mut Error,
    ) -> Book {
        let root = own.and_then(|source| errors.keep(yaml::parse(source)));
        let own = root.as_ref().map(|root| root.fields(&KEYS, errors)).unwrap_or_default();
        let extended = own
            .iter()
            .find(|(key, _)| *key == "extends")
            .and_then(|(_, node)| node.one_of("built-in book", languages(contract.edition), errors));
        let base = extended.map_or(language, |at| LANGUAGES[at]);
        let mut book = Book { own: root.clone(), base: base.into(), ..Book::default() };
        for (name, text) in
            [("common", Some(BuiltIn::of(contract.edition).common)), (base, built_in(contract.edition, base))]
        {
            let root = text.and_then(|text| {
                errors.keep(yaml::parse(&Source::new(format!("<built-in {name}.yaml>"), text)))
            });
            root.iter().for_each(|root| book.lay_over(contract, &root.fields(&KEYS, errors), false, errors));
        }
        book.lay_over(contract, &own, true, errors);
        book
    }

    fn lay_over(&mut self, contract: &Contract, fields: &[(&str, &Node)], is_own: bool, errors: &mut Error) {
        for &(section, node) in fields {
            match section {
                "extends" => {}
                "replies" => self.replies = Some(node.clone()),
                "notation" => self.notation = Some(node.clone()),
                "layout" | "initial" => {
                    self.parts.extend(Text::from_node(node, errors).map(|text| (section.into(), text)))
                }
                "quantities" | "joiners" => {
                    let known: &[&str] =
                        if section == "joiners" { &JOINERS } else { &["written", "spelled"] };
                    for (key, value) in node.fields(known, errors) {
                        self.parts.extend(Text::from_node(value, errors).map(|text| (key.into(), text)));
                    }
                }
                "rules" => node
                    .entries(errors)
                    .into_iter()
                    .for_each(|(name, key, value)| self.rule(name, key, value, errors)),
                "values" => {
                    for (value, _, word) in node.entries(errors) {
                        self.values.extend(plain_word(word, errors).map(|word| (value.into(), word.into())));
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
        if let Some(text) = Text::from_node(value, errors) {
            self.set_rule(name, text);
        }
    }

    /// A new rule goes before `answer`, which closes the preamble.
    pub fn set_rule(&mut self, name: &str, text: Text) {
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
            if is_own && key.one_of("unit", &declared, errors).is_none() {
                continue;
            }
            let forms =
                if let Kind::List(forms) = &value.kind { &forms[..] } else { std::slice::from_ref(value) };
            match forms.iter().filter_map(|form| plain_word(form, errors)).collect::<Vec<_>>()[..] {
                [one] => drop(self.units.insert(unit.into(), [one.into(), one.into()])),
                [one, many] => drop(self.units.insert(unit.into(), [one.into(), many.into()])),
                _ => {
                    value.refuse("expected one or two words", "write `word` or `[singular, plural]`", errors)
                }
            }
        }
    }
}

fn plain_word<'n>(node: &'n Node, errors: &mut Error) -> Option<&'n str> {
    let word = node.text(errors)?;
    if word.contains("{{") || word.contains("{%") {
        node.refuse(
            "a word is no template, so this would be printed as it stands",
            "write the word itself",
            errors,
        );
        return None;
    }
    Some(word)
}

fn slot(contract: &Contract, section: &str, name: &str, key: &Node, errors: &mut Error) -> Option<Slot> {
    let routines = |keep: &dyn Fn(usize) -> bool| -> Vec<Slot> {
        (0..contract.declared_routines).filter(|&at| keep(at)).map(Slot::Routine).collect()
    };
    let (what, slots) = match section {
        "steps" => ("step", Slot::steps().collect()),
        "tests" => ("test", Test::ALL.map(Slot::Test).into()),
        "operations" => {
            ("operation or action", routines(&|at| contract.routines[at].kind != RoutineKind::Function))
        }
        "questions" => ("function to ask", routines(&|at| contract.routines[at].can_be_asked())),
        _ => return Some(Slot::Remark(name.into())),
    };
    let keys: Vec<&str> = slots.iter().map(|slot| slot.key(contract).1).collect();
    key.one_of(what, &keys, errors).map(|at| slots[at].clone())
}

fn phrasings(node: &Node, inherited: &[RawPhrasing], is_own: bool, errors: &mut Error) -> Vec<RawPhrasing> {
    let items = if let Kind::List(items) = &node.kind { &items[..] } else { std::slice::from_ref(node) };
    let mut phrasings = Vec::new();
    for item in items {
        let fields = match &item.kind {
            Kind::Map(pairs) if pairs.iter().all(|(key, _)| matches!(key.kind, Kind::Text(_))) => {
                item.fields(&["name", "when", "text", "on_request", "inherit"], errors)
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
            (Some(flag), None) => phrasings
                .extend(inherited.iter().take(if flag.flag(errors) { usize::MAX } else { 0 }).cloned()),
            (None, Some(text)) => {
                let name = field("name").and_then(|name| name.text(errors)).map(Name::new);
                let when = field("when").and_then(|when| Text::from_node(when, errors));
                let on_request = field("on_request").is_some_and(|flag| flag.flag(errors));
                phrasings.extend(Text::from_node(text, errors).map(|text| RawPhrasing {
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
