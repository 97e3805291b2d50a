//! The names in a phrasebook: its keys, and the variables of its templates.

use super::{Found, Role, TemplateReader, TemplateUse, sole, sole_enum_with};
use crate::check::{Contract, ReferentKind};
use crate::input::yaml::{Kind, Node};
use crate::value::Type;
use crate::wording::THEME_KEYS;

/// `sections` is the whole book, or one of its themes.
pub fn add(found: &mut Found, contract: &Contract, sections: &Node) {
    let mut book = BookReader { found, contract };
    for (name, section) in sections.pairs() {
        let name = name.as_text().unwrap_or_default();
        match name {
            "initial" => book.templates(section, TemplateUse::Initial),
            "macros" => book.templates(section, TemplateUse::Macros),
            "conversation" => book.templates(section, TemplateUse::Conversation),
            "layout" => book.templates(section, TemplateUse::Layout),
            _ => section.pairs().iter().for_each(|(key, value)| book.entry(name, key, value)),
        }
    }
}

struct BookReader<'a> {
    found: &'a mut Found,
    contract: &'a Contract,
}

impl BookReader<'_> {
    fn entry(&mut self, section: &str, key: &Node, value: &Node) {
        let name = key.as_text().unwrap_or_default();
        let declared = || Role::Declaration(key.extent.to(&value.extent));
        match section {
            "rules" => {
                self.found.add_node(key, ReferentKind::Rule, declared());
                self.templates(value, TemplateUse::Rule);
            }
            "operations" | "questions" => {
                self.found.add_node(key, ReferentKind::Routine, Role::Wording);
                self.phrasings(name, value);
            }
            "remarks" => {
                self.found.add_node(key, ReferentKind::Remark, declared());
                self.phrasings("", value);
            }
            "steps" | "tests" => {
                self.found.add_node(key, ReferentKind::Verb, Role::Wording);
                self.phrasings(name, value);
            }
            "tools" => {
                self.found.add_node(key, ReferentKind::Routine, Role::Wording);
                for (parameter, _) in value.get("parameters").map(Node::pairs).unwrap_or_default() {
                    self.found.add_node(parameter, ReferentKind::Parameter(name.into()), Role::Use);
                }
                self.templates(value, TemplateUse::Rule);
            }
            "values" => {
                if let Some(owner) = sole_enum_with(self.contract, name).and_then(|ty| ty.name()) {
                    self.found.add_node(key, ReferentKind::Member(owner.clone()), Role::Wording);
                }
            }
            "units" => {
                let has_it = |ty: &&Type| matches!(ty, Type::Quantity(one) if one.unit(name).is_some());
                if let Some(owner) = sole(self.contract.types.iter().filter(has_it)).and_then(Type::name) {
                    self.found.add_node(key, ReferentKind::Unit(owner.clone()), Role::Wording);
                }
            }
            "notation" if name == "types" => {
                for (ty, _) in value.pairs() {
                    self.found.add_node(ty, ReferentKind::Type, Role::Use);
                }
            }
            "words" => self.found.add_node(key, ReferentKind::Helper, declared()),
            "replies" if name == "questions" => {
                for (function, _) in value.pairs() {
                    self.found.add_node(function, ReferentKind::Routine, Role::Use);
                }
            }
            "replies" => self.templates(value, TemplateUse::Rule),
            "themes" => {
                self.found.add_node(key, ReferentKind::Theme, declared());
                add(self.found, self.contract, value);
                for (key, text) in value.pairs() {
                    if key.as_text().is_some_and(|key| !THEME_KEYS.contains(&key)) {
                        let declared = Role::Declaration(key.extent.to(&text.extent));
                        self.found.add_node(key, ReferentKind::ThemeText, declared);
                    }
                }
            }
            _ => {}
        }
    }

    /// `key` is empty for a remark, which has no operands.
    fn phrasings(&mut self, key: &str, node: &Node) {
        let used_as = TemplateUse::Phrasing(key);
        for phrasing in node.one_or_several() {
            self.templates(phrasing.get("text").unwrap_or(phrasing), used_as);
            if let Some(name) = phrasing.get("name") {
                self.found.add_node(name, ReferentKind::Phrasing, Role::Declaration(phrasing.extent.clone()));
            }
            if let Some(guard) = phrasing.get("when") {
                let mut reader = TemplateReader::new(self.contract, used_as);
                reader.read_guard(&guard.extent);
                self.found.0.extend(reader.found);
            }
        }
    }

    /// Reads each text at or under this node as a template.
    fn templates(&mut self, node: &Node, used_as: TemplateUse) {
        match &node.kind {
            Kind::Text(_) => {
                let mut reader = TemplateReader::new(self.contract, used_as);
                reader.read_text(&node.extent);
                self.found.0.extend(reader.found);
            }
            Kind::List(items) => items.iter().for_each(|item| self.templates(item, used_as)),
            Kind::Map(pairs) => pairs.iter().for_each(|(_, value)| self.templates(value, used_as)),
        }
    }
}
