//! Source text to syntax tree. A faulty line does not hide the errors after it.

pub mod ast;
mod contract;
mod errors;
mod expr;
mod generate;
mod habits;
mod node;
mod scenario;
mod split;

use std::ops::Range;
use std::sync::Arc;

use pest::Parser;

use crate::diagnostic::{Diagnostic, Error, Source};
pub use errors::punctuation_hint;
pub use habits::{POP, SLICE};
use node::Node;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/scenc.pest"]
struct Grammar;

/// Each retry parses the item again, so the text that one item may be retried over is bounded.
const RETRY_BYTES: usize = 4 << 20;

pub fn parse(source: &Arc<Source>, errors: &mut Error) -> Vec<ast::Item> {
    let mut items = Vec::new();
    for range in split::items(source) {
        if errors.is_full() {
            break;
        }
        items.extend(errors.keep(range).and_then(|range| parse_item(source, range, errors)));
    }
    items
}

fn parse_item(source: &Arc<Source>, range: Range<usize>, errors: &mut Error) -> Option<ast::Item> {
    let mut text = source.text[range.clone()].to_string();
    for attempt in 0..=RETRY_BYTES / text.len().max(1) {
        let failure = match Grammar::parse(Rule::item, &text) {
            Ok(mut pairs) => {
                let root = Node::new(pairs.next()?, source, range.start);
                return errors.keep(build_item(&root, attempt > 0))?;
            }
            Err(failure) => failure,
        };
        let (diagnostic, faulty_line) = errors::explain(source, range.start, &text, &failure);
        errors.push(diagnostic);
        let line = faulty_line.filter(|_| !errors.is_full())?;
        text.replace_range(line.clone(), &" ".repeat(line.len()));
    }
    None
}

/// A contract with lines left out is dropped, since every use of them would be reported too.
fn build_item(root: &Node, incomplete: bool) -> Result<Option<ast::Item>, Diagnostic> {
    let item = root.children().take()?;
    Ok(match item.rule() {
        Rule::scenario => Some(ast::Item::Scenario(scenario::scenario(&item, incomplete)?)),
        _ if incomplete => None,
        _ => Some(ast::Item::Contract(contract::contract(&item)?)),
    })
}

/// Whether `text` can name a scenario, family, rule or mistake.
pub fn is_slug(text: &str) -> bool {
    Grammar::parse(Rule::slug, text).is_ok_and(|pairs| pairs.as_str() == text)
}
