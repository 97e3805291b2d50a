//! Small ways to read YAML that several sections of a phrasebook share.

use crate::diagnostic::{Error, Source};
use crate::input::yaml::{self, Node};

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

/// Parses an embedded file. Messages call it `<built-in NAME.yaml>`.
pub fn parse_built_in(name: &str, text: &str, errors: &mut Error) -> Option<Node> {
    errors.keep(yaml::parse(&Source::new(format!("<built-in {name}.yaml>"), text)))
}
