//! Source text to syntax tree. A syntax error does not hide the errors after it.

pub mod ast;
mod contract;
mod errors;
mod expr;
mod format;
mod generate;
mod habits;
mod node;
mod outline;
mod recover;
pub mod scan;
mod scenario;
mod split;

use std::ops::Range;
use std::sync::Arc;

use pest::Parser;
use pest::error::InputLocation;

use crate::diagnostic::{Error, Source, Span};
pub use errors::punctuation_hint;
pub use format::format;
pub use habits::{POP, SLICE};
use node::{Parsed, Syntax};
pub use outline::{Landmark, LandmarkKind, outline};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/scenc.pest"]
struct Grammar;

pub fn parse(source: &Arc<Source>, errors: &mut Error) -> Vec<ast::Item> {
    parse_with(source, errors, |item, gaps| {
        Ok(match item.rule() {
            Rule::scenario => ast::Item::Scenario(scenario::scenario(item, !gaps.is_empty())?),
            _ => ast::Item::Contract(contract::contract(item, gaps)?),
        })
    })
}

/// Calls `build` with each scenario or contract, and with the parts that were left out of it for their errors.
fn parse_with<T>(
    source: &Arc<Source>,
    errors: &mut Error,
    mut build: impl FnMut(&Syntax, &[Span]) -> Parsed<T>,
) -> Vec<T> {
    let mut items = Vec::new();
    for range in split::items(source) {
        if errors.is_full() {
            break;
        }
        items.extend(
            errors.keep(range).and_then(|range| recover::parse_item(source, range, &mut build, errors)),
        );
    }
    items
}

/// Where each scenario or contract stands, found without parsing it.
pub fn item_ranges(source: &Arc<Source>) -> Vec<Range<usize>> {
    split::items(source).into_iter().flatten().collect()
}

/// The keywords that can follow the start of an item. Gives nothing if that start has a syntax error.
pub fn keywords_after(start: &str) -> Option<Vec<String>> {
    // The parser stops at a sign that the language does not have, and says what it expected there.
    let text = format!("{start}$");
    let error = error_in_start(&text)?;
    (offset_of(&error) == start.len()).then(|| errors::Failure::new(&text, error).keywords())
}

/// Where the parser stops in the start of an item. That is its very end if it is only unfinished.
pub fn first_error_in(start: &str) -> Option<usize> {
    error_in_start(start).as_ref().map(offset_of)
}

fn error_in_start(start: &str) -> Option<pest::error::Error<Rule>> {
    // Splitting refuses a text that nests deeply enough to overflow the parser's stack.
    split::items(&Source::new("", start)).first()?.as_ref().ok()?;
    Grammar::parse(Rule::item, start).err()
}

fn offset_of(error: &pest::error::Error<Rule>) -> usize {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    at
}

/// Whether `text` can name a scenario, family, rule or mistake.
pub fn is_slug(text: &str) -> bool {
    matches_whole(Rule::slug, text)
}

/// Whether `text` can name a type, field, routine or local.
pub fn is_name(text: &str) -> bool {
    matches_whole(Rule::name, text)
}

fn matches_whole(rule: Rule, text: &str) -> bool {
    Grammar::parse(rule, text).is_ok_and(|pairs| pairs.as_str() == text)
}
