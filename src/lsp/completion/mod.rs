//! What could be written at the cursor.

mod probe;
mod scn;
mod template;
mod yaml;
mod yaml_spot;

use std::collections::BTreeSet;
use std::fmt::Display;

use serde_json::json;

use super::analysis::FileKind;
use super::cursor::Cursor;
use super::index::TemplateUse;
use super::positions::Locator;
use crate::syntax::scan::is_in_word;
use crate::value::Json;

/// The protocol's numbers for the kinds of completion.
#[derive(Clone, Copy)]
enum OfferKind {
    Function = 3,
    Field = 5,
    Variable = 6,
    Type = 7,
    Key = 10,
    Value = 12,
    Keyword = 14,
    Member = 20,
}

struct Offer {
    name: String,
    kind: OfferKind,
    detail: String,
}

impl Offer {
    fn new(name: &str, kind: OfferKind, detail: impl Display) -> Offer {
        Offer { name: name.into(), kind, detail: detail.to_string() }
    }

    fn all(names: impl IntoIterator<Item = impl AsRef<str>>, kind: OfferKind) -> Vec<Offer> {
        names.into_iter().map(|name| Offer::new(name.as_ref(), kind, "")).collect()
    }
}

/// The offers, the most likely first, and where the word that they replace starts.
struct Offers {
    start: usize,
    offers: Vec<Offer>,
}

pub fn at(cursor: &Cursor, locator: &mut Locator) -> Json {
    let Offers { start, offers } = match cursor.file_kind() {
        FileKind::Scn => scn::offers(cursor),
        FileKind::Macros => {
            let offers = template::in_text(cursor, 0, TemplateUse::Macros).unwrap_or_default();
            Offers { start: name_start(cursor), offers }
        }
        FileKind::Book | FileKind::Settings => yaml::offers(cursor),
    };
    let range = locator.range(&cursor.source.span(start..cursor.offset()));
    let mut seen = BTreeSet::new();
    let item = |(rank, offer): (usize, &Offer)| {
        let mut item = json!({
            "label": offer.name,
            "kind": offer.kind as u8,
            "sortText": format!("{rank:05}"),
            "textEdit": {"range": range, "newText": offer.name},
        });
        if !offer.detail.is_empty() {
            item["detail"] = offer.detail.as_str().into();
        }
        item
    };
    offers.iter().filter(|offer| seen.insert(&offer.name)).enumerate().map(item).collect()
}

/// Where the name that ends at the cursor starts.
fn name_start(cursor: &Cursor) -> usize {
    cursor.source.text[..cursor.offset()].trim_end_matches(is_in_word).len()
}

/// The same for a name that may hold hyphens.
fn slug_start(cursor: &Cursor) -> usize {
    let before = cursor.source.text[..cursor.offset()].trim_end_matches(|one| is_in_word(one) || one == '-');
    let hyphens = cursor.source.text[before.len()..cursor.offset()].bytes().take_while(|byte| *byte == b'-');
    before.len() + hyphens.count()
}
