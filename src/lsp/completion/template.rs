//! Completion in the code of a template.

use super::{Offer, OfferKind, name_start};
use crate::check::{Contract, ReferentKind};
use crate::lsp::cursor::Cursor;
use crate::lsp::index::{Meaning, TemplateReader, TemplateUse, Variable};
use crate::wording::FILTERS;

/// In the text that starts at `start`. Gives nothing unless the cursor is inside `{{` or `{%`.
pub fn in_text(cursor: &Cursor, start: usize, used_as: TemplateUse) -> Option<Vec<Offer>> {
    let contract = cursor.analysis.contract()?;
    let mut reader = TemplateReader::new(contract, used_as);
    let is_in_code = reader.read_text(&cursor.source.span(start..name_start(cursor)));
    is_in_code.then(|| next_after(cursor, contract, &reader))
}

/// In the guard that starts at `start`.
pub fn in_guard(cursor: &Cursor, start: usize, used_as: TemplateUse) -> Option<Vec<Offer>> {
    let contract = cursor.analysis.contract()?;
    let mut reader = TemplateReader::new(contract, used_as);
    reader.read_guard(&cursor.source.span(start..name_start(cursor)));
    Some(next_after(cursor, contract, &reader))
}

fn next_after(cursor: &Cursor, contract: &Contract, reader: &TemplateReader) -> Vec<Offer> {
    let declared = |kind| cursor.analysis.index.declared_names(kind);
    match cursor.source.text[..name_start(cursor)].trim_end().chars().next_back() {
        Some('|') => Offer::all(FILTERS.split_whitespace(), OfferKind::Function),
        Some('.') if matches!(reader.latest, Meaning::Theme) => {
            Offer::all(declared(ReferentKind::ThemeText), OfferKind::Field)
        }
        Some('.') => reader.latest.parts(contract).iter().map(offer).collect(),
        _ => {
            let helpers = Offer::all(declared(ReferentKind::Helper), OfferKind::Function);
            reader.variables.iter().rev().map(offer).chain(helpers).collect()
        }
    }
}

fn offer(variable: &Variable) -> Offer {
    let kind =
        if variable.kind == Some(ReferentKind::Routine) { OfferKind::Function } else { OfferKind::Variable };
    match &variable.meaning {
        Meaning::Value(ty) => Offer::new(&variable.name, kind, ty),
        _ => Offer::new(&variable.name, kind, ""),
    }
}
