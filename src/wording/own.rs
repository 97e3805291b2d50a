//! What a suite's author wrote in a phrasebook, apart from the built-in book behind it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::builtin::languages;
use super::theme::Theme;
use crate::edition::Edition;
use crate::input::yaml::{Kind, Node};

#[derive(Default)]
pub struct OwnBook {
    /// The built-in book behind it, if any.
    pub base: Option<&'static str>,
    pub extends: Option<Node>,
    pub texts: Vec<OwnText>,
    rules: BTreeSet<String>,
    /// Each section and key that has been read, so that a theme's text can replace its book's.
    keys: BTreeSet<(String, String)>,
}

/// One template, joiner or word.
pub struct OwnText {
    /// The top-level key, such as `rules`.
    pub section: String,
    /// The key below that, or nothing for `layout` and `initial`.
    pub key: String,
    pub source: Arc<str>,
    pub node: Node,
}

impl OwnBook {
    /// Faults in the book's shape are passed over, since reading it as a `Book` reports them.
    pub fn new(edition: Edition, language: &str, root: Option<&Node>, theme: Option<&Theme>) -> OwnBook {
        let mut book = OwnBook::default();
        let themed = theme.map(Theme::sections).unwrap_or_default();
        for (section, node) in root.into_iter().flat_map(entries).chain(themed) {
            match (section, &node.kind) {
                ("extends", _) => book.extends = Some(node.clone()),
                ("themes" | "style", _) => {}
                (_, Kind::Map(_)) => entries(node).for_each(|(key, value)| book.replace(section, key, value)),
                ("layout" | "initial" | "macros", _) => book.replace(section, "", node),
                _ => {}
            }
        }
        let base = book.extends.as_ref().and_then(text).unwrap_or(language);
        book.base = languages(edition).iter().copied().find(|built_in| *built_in == base);
        book.rules = book.section("rules").map(|rule| rule.key.clone()).collect();
        book
    }

    /// A theme's text stands in place of its book's.
    fn replace(&mut self, section: &str, key: &str, node: &Node) {
        if self.keys.replace((section.into(), key.into())).is_some() {
            self.texts.retain(|text| text.section != section || text.key != key);
        }
        self.add(section, key, node);
    }

    fn add(&mut self, section: &str, key: &str, node: &Node) {
        match &node.kind {
            Kind::Text(source) => self.texts.push(OwnText {
                section: section.into(),
                key: key.into(),
                source: source.clone(),
                node: node.clone(),
            }),
            Kind::List(items) => items.iter().for_each(|item| self.add(section, key, item)),
            Kind::Map(_) => entries(node)
                .filter(|(name, _)| {
                    *name == "text" || ["values", "words", "units", "tools"].contains(&section)
                })
                .for_each(|(_, text)| self.add(section, key, text)),
        }
    }

    pub fn section<'a>(&'a self, section: &'a str) -> impl Iterator<Item = &'a OwnText> {
        self.texts.iter().filter(move |text| text.section == section)
    }

    /// The author's joiner, or template for quantities, under this key.
    pub fn part(&self, key: &str) -> Option<&OwnText> {
        self.section("joiners").chain(self.section("quantities")).find(|part| part.key == key)
    }

    /// Whether it is in English or Chinese, whose words the warnings know.
    pub fn is_understood(&self) -> bool {
        matches!(self.base, Some("en" | "zh" | "mixed"))
    }

    pub fn has_rule(&self, name: &str) -> bool {
        self.rules.contains(name)
    }

    pub fn rule(&self, name: &str) -> Option<&OwnText> {
        self.section("rules").find(|rule| rule.key == name)
    }
}

impl OwnText {
    /// Whether it holds sentences, and not labels, single words or punctuation.
    pub fn is_wording(&self) -> bool {
        let sections = ["rules", "initial", "steps", "tests", "operations", "questions", "remarks", "tools"];
        sections.contains(&&*self.section)
    }
}

fn text(node: &Node) -> Option<&str> {
    if let Kind::Text(text) = &node.kind { Some(text) } else { None }
}

fn entries(node: &Node) -> impl Iterator<Item = (&str, &Node)> {
    let pairs: &[(Node, Node)] = if let Kind::Map(pairs) = &node.kind { pairs } else { &[] };
    pairs.iter().filter_map(|(key, value)| Some((text(key)?, value)))
}
