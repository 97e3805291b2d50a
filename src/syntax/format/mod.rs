//! Lays source out in the one style that `docs/formatting.md` describes.
//!
//! Only white space and the separators `,` and `;` change. The author decides where a long line breaks.

mod pieces;
mod print;

use std::sync::Arc;

use super::node::Syntax;
use super::{Rule, parse_with};
use crate::diagnostic::{Diagnostic, Error, Result, Source};
use pieces::{Cutter, Gap};

/// Fails with the file's syntax errors, if it has any.
pub fn format(source: &Arc<Source>) -> Result<String> {
    let mut errors = Error::default();
    super::parse(source, &mut errors);
    errors.or_ok(())?;
    let mut cutter = Cutter::new(&source.text);
    let items = parse_with(source, &mut Error::default(), |item, _| Ok(cutter.cut(item)));
    let formatted = print::file(&items, &cutter.gap_before(source.text.len()));
    if formatted != source.text && essence(source) != essence(&Source::new("", formatted.as_str())) {
        let problem = Diagnostic::new("this file cannot be formatted without changing what it says");
        let hint =
            "it was left as it is; unless it is close to a limit of size, please report this with the source";
        return Err(problem.in_file(source.path.as_ref()).hint(hint).into());
    }
    Ok(formatted)
}

/// All that formatting must keep: the tree with its words, and the comments in their order.
#[derive(Default, PartialEq)]
struct Essence {
    /// Each node with its depth, and with its text if it is a token.
    nodes: Vec<(Rule, usize, String)>,
    comments: Vec<String>,
    /// Where the last token ended.
    end: usize,
}

/// `None` if the file has a syntax error.
fn essence(source: &Arc<Source>) -> Option<Essence> {
    let mut errors = Error::default();
    let mut essence = Essence::default();
    parse_with(source, &mut errors, |item, _| {
        essence.add(item, 0);
        Ok(())
    });
    essence.add_comments(&source.text[essence.end..]);
    errors.is_empty().then_some(Essence { end: 0, ..essence })
}

impl Essence {
    fn add(&mut self, node: &Syntax, depth: usize) {
        let mut text = String::new();
        if node.is_token() {
            let span = node.span();
            self.add_comments(&span.source.text[self.end..span.range().start]);
            self.end = span.range().end;
            text = node.text().into();
        }
        self.nodes.push((node.rule(), depth, text));
        for part in node.parts().filter(|part| !matches!(part.rule(), Rule::line_end | Rule::comma)) {
            self.add(&part, depth + 1);
        }
    }

    fn add_comments(&mut self, between_tokens: &str) {
        self.comments.extend(between_tokens.lines().filter_map(Gap::comment_in).map(String::from));
    }
}
