//! Small ways to read YAML that several sections of a phrasebook share.

use crate::diagnostic::{Error, Source};
use crate::input::yaml::{self, Kind, Node};

/// A text that is printed as it stands. One that looks like a template is refused.
pub fn plain_word<'n>(node: &'n Node, errors: &mut Error) -> Option<&'n str> {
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

/// The value under one key of a map. It reports no fault, and so is only for built-in books.
pub fn value_of<'n>(map: &'n Node, wanted: &str) -> Option<&'n Node> {
    map.entries(&mut Error::default()).into_iter().find(|(key, ..)| *key == wanted).map(|(.., value)| value)
}

/// The items of a list, or else the node itself, for a key that takes one value or several.
pub fn one_or_several(node: &Node) -> &[Node] {
    if let Kind::List(items) = &node.kind { items } else { std::slice::from_ref(node) }
}

/// Parses an embedded file. Messages call it `<built-in NAME.yaml>`.
pub fn parse_built_in(name: &str, text: &str, errors: &mut Error) -> Option<Node> {
    errors.keep(yaml::parse(&Source::new(format!("<built-in {name}.yaml>"), text)))
}
