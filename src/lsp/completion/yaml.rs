//! Completion in a phrasebook and in `suite.yaml`.

use super::yaml_spot::Spot;
use super::{Offer, OfferKind, Offers, name_start, slug_start, template};
use crate::check::{Contract, ReferentKind, Routine, RoutineKind, Side};
use crate::delivery::Delivery;
use crate::diagnostic::WarningKind;
use crate::lsp::analysis::FileKind;
use crate::lsp::cursor::Cursor;
use crate::lsp::index::TemplateUse;
use crate::lsp::keys;
use crate::reply::Reply;
use crate::value::Type;
use crate::wording::{
    BRIEFING_KEYS, FIXED_KEYS, JOINERS, LANGUAGES, NOTATION_KEYS, PHRASING_KEYS, REPLY_TEXT_KEYS,
    REPLY_WORD_KEYS, STYLE_KEYS, THEME_KEYS, built_in_step_keys,
};

pub fn offers(cursor: &Cursor) -> Offers {
    let spot = Spot::of(cursor);
    if cursor.file_kind() == FileKind::Settings {
        return Offers { start: slug_start(cursor), offers: in_settings(cursor, &spot) };
    }
    // A theme has the sections of a book.
    let path = if let ["themes", _, path @ ..] = &spot.path[..] { path } else { &spot.path };
    let in_template = match path {
        ["operations" | "questions" | "steps" | "tests", key, "when"] => {
            template::in_guard(cursor, spot.text_start, TemplateUse::Phrasing(key))
        }
        _ => template_use(path).and_then(|used_as| template::in_text(cursor, spot.text_start, used_as)),
    };
    match in_template {
        Some(offers) => Offers { start: name_start(cursor), offers },
        None => Offers { start: slug_start(cursor), offers: in_book(cursor, &spot, path) },
    }
}

fn template_use<'p>(path: &[&'p str]) -> Option<TemplateUse<'p>> {
    Some(match path {
        ["operations" | "questions" | "steps" | "tests", key, ..] => TemplateUse::Phrasing(key),
        ["remarks", ..] => TemplateUse::Phrasing(""),
        ["rules" | "tools" | "replies", ..] => TemplateUse::Rule,
        ["conversation", ..] => TemplateUse::Conversation,
        ["layout"] => TemplateUse::Layout,
        ["initial", ..] => TemplateUse::Initial,
        ["macros", ..] => TemplateUse::Macros,
        _ => return None,
    })
}

/// `path` is the spot's own, without any theme.
fn in_book(cursor: &Cursor, spot: &Spot, path: &[&str]) -> Vec<Offer> {
    let names = |kind| Offer::all(cursor.analysis.index.names_of(&kind), OfferKind::Key);
    let is_first_word = spot.text_start >= slug_start(cursor);
    match path {
        ["extends"] => Offer::all(LANGUAGES, OfferKind::Value),
        _ if spot.follows_key || !is_first_word => Vec::new(),
        [] if spot.path.is_empty() => described(&keys::BOOK),
        [] => Offer::all(THEME_KEYS, OfferKind::Key),
        ["rules"] => names(ReferentKind::Rule),
        ["remarks"] => names(ReferentKind::Remark),
        ["themes"] => names(ReferentKind::Theme),
        ["joiners"] => Offer::all(JOINERS, OfferKind::Key),
        ["notation"] => Offer::all(NOTATION_KEYS, OfferKind::Key),
        ["conversation"] => Offer::all(BRIEFING_KEYS.iter().chain(&FIXED_KEYS), OfferKind::Key),
        ["replies"] => {
            Offer::all(REPLY_WORD_KEYS.iter().chain(&REPLY_TEXT_KEYS).chain(&["questions"]), OfferKind::Key)
        }
        ["style"] => Offer::all(STYLE_KEYS, OfferKind::Key),
        ["operations" | "questions" | "remarks" | "steps" | "tests", _] => {
            Offer::all(PHRASING_KEYS, OfferKind::Key)
        }
        ["tools", _] => Offer::all(["text", "parameters"], OfferKind::Key),
        _ => cursor.analysis.contract().map(|contract| from_contract(contract, path)).unwrap_or_default(),
    }
}

fn from_contract(contract: &Contract, path: &[&str]) -> Vec<Offer> {
    let routines = |is_wanted: fn(&Routine) -> bool| {
        let wanted =
            contract.routines[..contract.declared_routines].iter().filter(|routine| is_wanted(routine));
        wanted.map(|routine| Offer::new(routine.name(), OfferKind::Function, routine.header())).collect()
    };
    match path {
        ["operations"] => routines(|routine| routine.kind != RoutineKind::Function),
        ["questions"] | ["replies", "questions"] => routines(Routine::can_be_asked),
        ["tools"] => routines(|routine| routine.side == Side::Tool),
        ["tools", tool, "parameters"] => {
            let params =
                contract.routine(tool).into_iter().flat_map(|at| &contract.routines[at].params.fields);
            params.map(|param| Offer::new(&param.name, OfferKind::Field, &param.ty)).collect()
        }
        ["steps"] => {
            Offer::all(built_in_step_keys(contract, "steps").into_iter().map(|(key, _)| key), OfferKind::Key)
        }
        [section] => contract.types.iter().flat_map(|ty| words_needed(section, ty)).collect(),
        _ => Vec::new(),
    }
}

fn words_needed(section: &str, ty: &Type) -> Vec<Offer> {
    let names: Vec<&str> = match (section, ty) {
        ("values", Type::Enum(declared)) => declared.members.iter().map(|member| &**member).collect(),
        ("units", Type::Quantity(quantity)) if ty.notation().is_none() => {
            quantity.units.iter().map(|unit| &*unit.singular).collect()
        }
        _ => Vec::new(),
    };
    names.into_iter().map(|name| Offer::new(name, OfferKind::Member, ty)).collect()
}

fn in_settings(cursor: &Cursor, spot: &Spot) -> Vec<Offer> {
    let values = |names: &[&str]| Offer::all(names, OfferKind::Value);
    let declared = |kind| Offer::all(cursor.analysis.index.declared_names(kind), OfferKind::Value);
    match spot.path[..] {
        [] => described(&keys::SETTINGS),
        ["edition"] => values(&["2", "1"]),
        ["languages"] => values(&LANGUAGES),
        ["reply"] => values(&Reply::ALL.map(Reply::word)),
        ["deliver"] => values(&Delivery::ALL.map(Delivery::word)),
        ["system"] => values(&["true", "false"]),
        ["failed_calls"] => values(&["fail", "void"]),
        ["csv_formulas"] => values(&["refuse", "keep", "escape"]),
        ["accept_warnings"] => values(&WarningKind::ALL.map(WarningKind::name)),
        ["variants"] => Offer::all(["base", "transform", "name", "mapping", "seed"], OfferKind::Key),
        ["variants", "base"] => declared(ReferentKind::Scenario),
        ["variants", "transform"] => values(&["rename", "swap", "shift"]),
        ["variants", "mapping"] => declared(ReferentKind::Type),
        ["levels", _] => Offer::all(["steps", "relevant", "expose"], OfferKind::Key),
        ["levels", _, "expose"] => declared(ReferentKind::Mistake),
        _ => Vec::new(),
    }
}

fn described(keys: &[(&str, &str)]) -> Vec<Offer> {
    keys.iter().map(|(key, meaning)| Offer::new(key, OfferKind::Key, meaning)).collect()
}
