//! Completion in a `.scn` file.

use super::probe::Probe;
use super::{Offer, OfferKind, Offers, name_start, slug_start, template};
use crate::check::{
    BUILT_IN_FUNCTIONS, BUILT_IN_TYPES, Choices, Contract, DRAWING_FUNCTIONS, Path, ReferentKind, Role,
    RoutineId, RoutineKind, Verb, labelled,
};
use crate::lsp::cursor::Cursor;
use crate::lsp::index::TemplateUse;
use crate::syntax::LandmarkKind;
use crate::syntax::scan::{code_bytes, is_in_word, token_at};
use crate::value::{Name, Type};

const DECLARATIONS: &str =
    "op fn tool event state enum symbol record instant quantity actions trace invariant mistake generate";
const STATEMENTS: &str = "let set if for return require add remove clear run else";

pub fn offers(cursor: &Cursor) -> Offers {
    let start = name_start(cursor);
    let line_start = cursor.source.line_around(start).start;
    let line = &cursor.source.text[line_start..start];
    // With a space after it, the line ends in code unless it ends in a comment or an open text.
    match code_bytes(&format!("{line} ")).last() {
        Some((at, _)) if at == line.len() => {}
        Some((quote, b'"')) => return Offers { start, offers: in_saying(cursor, line_start + quote) },
        _ => return Offers { start, offers: Vec::new() },
    }
    if let Some(offers) = after_keyword(cursor) {
        return Offers { start: slug_start(cursor), offers };
    }
    if let Some(offers) = cursor.analysis.contract().and_then(|contract| after_number(contract, line)) {
        return Offers { start, offers };
    }
    let Some(probe) = Probe::new(cursor, start) else {
        let keywords: &[&str] = if line.trim().is_empty() { &["scenario", "contract"] } else { &[] };
        return Offers { start, offers: Offer::all(keywords, OfferKind::Keyword) };
    };
    let choices = probe.choices();
    let contract = cursor.analysis.contract();
    let mut offers =
        contract.zip(choices.as_ref()).map(|(contract, one)| named(contract, one, line)).unwrap_or_default();
    let starts_line = line.trim().is_empty() || line.trim_end().ends_with([';', '{']);
    match choices {
        Some(Choices::PartsOf(_)) => {}
        Some(Choices::Routines(Some(RoutineKind::Operation))) if !starts_line => {
            offers.extend(step_keywords(contract))
        }
        _ if starts_line => offers.extend(line_keywords(&probe.surroundings(), contract)),
        None => offers.extend(Offer::all(probe.keywords(), OfferKind::Keyword)),
        _ => {}
    }
    Offers { start, offers }
}

/// The variables of a `say`, whose text opens at `quote`.
fn in_saying(cursor: &Cursor, quote: usize) -> Vec<Offer> {
    let before = &cursor.source.text[..quote];
    let Some(say) = open_say(before) else { return Vec::new() };
    // The step does not parse while its text lacks the closing quote, so its name is sought among the words.
    let line = &before[cursor.source.line_around(say).start..say];
    let step_start = code_bytes(line).filter(|(_, byte)| *byte == b';').last().map_or(0, |(at, _)| at);
    let mut words = line[step_start..].split(|character| !is_in_word(character));
    let is_routine =
        |word: &str| cursor.analysis.contract().is_some_and(|contract| contract.routine(word).is_some());
    let step = words.find(|word| is_routine(word) || Verb::from_word(word).is_some()).unwrap_or_default();
    template::in_text(cursor, quote, TemplateUse::Phrasing(step)).unwrap_or_default()
}

/// Where the `say` stands, if the text ends inside the braces of one.
fn open_say(before: &str) -> Option<usize> {
    let (brace, byte) = code_bytes(before).filter(|(_, byte)| matches!(byte, b'{' | b'}')).last()?;
    let head = before[..brace].trim_end();
    let head = head.strip_suffix("verbatim").unwrap_or(head).trim_end().strip_suffix("say")?;
    (byte == b'{').then_some(head.len())
}

/// The names that phrasebooks and other scenarios supply, where the word before the cursor calls for one.
fn after_keyword(cursor: &Cursor) -> Option<Vec<Offer>> {
    let before = &cursor.source.text[..slug_start(cursor)];
    let head = before.trim_end_matches([' ', '\t']);
    let kind = match token_at(&head[head.trim_end_matches(is_in_word).len()..]) {
        _ if head.ends_with('@') => ReferentKind::Phrasing,
        _ if open_say(before).is_some() => {
            return Some(Offer::all(
                cursor.analysis.texts.books.iter().map(|book| &book.language),
                OfferKind::Key,
            ));
        }
        "remark" => ReferentKind::Remark,
        "family" => ReferentKind::Family,
        "theme" => ReferentKind::Theme,
        "breaks" => ReferentKind::Rule,
        _ => return None,
    };
    let mut names = cursor.analysis.index.names_of(&kind);
    // What is being typed is itself in the index.
    if let Some(typed) =
        cursor.name().filter(|typed| cursor.analysis.index.all_of(&typed.referent).count() == 1)
    {
        names.retain(|name| {
            *name != typed.referent.name || cursor.analysis.index.built_in.contains(&typed.referent)
        });
    }
    Some(Offer::all(names, OfferKind::Value))
}

/// The units, where the line so far ends in a number and a space.
fn after_number(contract: &Contract, line: &str) -> Option<Vec<Offer>> {
    let head = line.strip_suffix(' ')?;
    head[head.trim_end_matches(is_in_word).len()..].parse::<u64>().ok()?;
    let mut offers = Vec::new();
    for ty in contract.types.iter().filter(|ty| ty.notation().is_none()) {
        let Type::Quantity(quantity) = ty else { continue };
        let names = quantity.units.iter().flat_map(|unit| [&unit.singular, &unit.plural]);
        offers.extend(names.map(|name| Offer::new(name, OfferKind::Member, ty)));
    }
    (!offers.is_empty()).then_some(offers)
}

fn line_keywords(surroundings: &[LandmarkKind], contract: Option<&Contract>) -> Vec<Offer> {
    let keywords = |words: &str| Offer::all(words.split(' '), OfferKind::Keyword);
    match surroundings.last() {
        Some(LandmarkKind::Contract) => keywords(DECLARATIONS),
        Some(LandmarkKind::Routine) => keywords(STATEMENTS),
        Some(LandmarkKind::Mistake) => keywords("op fn tool event action"),
        Some(LandmarkKind::Generate) => keywords("pool initial family theme options"),
        Some(LandmarkKind::Theme) => keywords("pool"),
        Some(LandmarkKind::Step) => step_keywords(contract),
        Some(LandmarkKind::Scenario) => step_keywords(contract)
            .into_iter()
            .chain(keywords("family initial expect theme options mistake"))
            .collect(),
        _ => Vec::new(),
    }
}

fn step_keywords(contract: Option<&Contract>) -> Vec<Offer> {
    // A contract with operations has no built-in steps.
    let verbs = Verb::ALL.map(Verb::word).into_iter().chain(["if", "dont"]);
    let verbs = verbs.filter(|_| contract.is_none_or(|contract| !contract.has_operations()));
    Offer::all(verbs.chain(["ask", "remark"]), OfferKind::Keyword)
}

/// `line` is the cursor's line, up to the word that is being typed.
fn named(contract: &Contract, choices: &Choices, line: &str) -> Vec<Offer> {
    let types =
        || contract.types.iter().filter_map(|ty| Some(Offer::new(ty.name()?, OfferKind::Type, ty.kind())));
    match choices {
        Choices::Types => types().chain(Offer::all(BUILT_IN_TYPES, OfferKind::Keyword)).collect(),
        Choices::PartsOf(record) => {
            record.fields.iter().map(|field| Offer::new(&field.name, OfferKind::Field, &field.ty)).collect()
        }
        Choices::Places { locals } => variables(contract, locals),
        Choices::Paths => {
            let written = &line[line.trim_end_matches(|one| is_in_word(one) || one == '.').len()..];
            let rest =
                |path: &Path| Some(Offer::new(path.name.strip_prefix(written)?, OfferKind::Field, &path.ty));
            contract.paths.iter().filter_map(rest).collect()
        }
        Choices::Routines(Some(RoutineKind::Function)) => {
            routines(contract, |at| contract.routines[at].can_be_asked())
        }
        Choices::Routines(kind) => {
            routines(contract, |at| kind.is_none_or(|kind| contract.routines[at].kind == kind))
        }
        Choices::Pools => types()
            .chain(labelled(contract).map(|field| Offer::new(&field.name, OfferKind::Field, &field.ty)))
            .collect(),
        Choices::Values { locals, wanted, is_literal, draws } => {
            let mut offers = wanted.as_ref().map(|wanted| literals(contract, wanted)).unwrap_or_default();
            if !is_literal {
                offers.extend(variables(contract, locals));
                offers.extend(routines(contract, |_| true));
                offers.extend(built_in(&BUILT_IN_FUNCTIONS));
                // An enum's name stands for the list of its members.
                let enums = contract.types.iter().filter(|ty| matches!(ty, Type::Enum(_)));
                offers.extend(enums.map(|ty| Offer::new(&ty.to_string(), OfferKind::Type, ty.kind())));
                offers.extend(
                    contract.types.iter().filter(|_| wanted.is_none()).flat_map(|ty| literals(contract, ty)),
                );
            }
            if *draws {
                let pools = contract.generate.pools.iter();
                offers.extend(pools.map(|pool| Offer::new(&pool.name.text, OfferKind::Variable, "pool")));
                offers.extend(built_in(&DRAWING_FUNCTIONS));
                offers.extend(Offer::all(["any", "fresh", "steps_left"], OfferKind::Keyword));
            }
            offers
        }
    }
}

/// The values of this type that are written as a name or a call.
fn literals(contract: &Contract, ty: &Type) -> Vec<Offer> {
    match ty {
        Type::Bool => Offer::all(["true", "false"], OfferKind::Keyword),
        Type::Enum(declared) => {
            declared.members.iter().map(|one| Offer::new(one, OfferKind::Member, ty)).collect()
        }
        Type::Action(actions) => routines(contract, |at| {
            actions.members.iter().any(|one| one.name == *contract.routines[at].name())
        }),
        Type::Optional(inner) => {
            literals(contract, inner).into_iter().chain(Offer::all(["null"], OfferKind::Keyword)).collect()
        }
        _ => Vec::new(),
    }
}

fn variables(contract: &Contract, locals: &[(Name, Type)]) -> Vec<Offer> {
    let locals = locals.iter().rev().map(|(name, ty)| Offer::new(name, OfferKind::Variable, ty));
    let state = contract.state.iter().map(|field| {
        let role = if field.role == Role::Hidden { "hidden " } else { "" };
        Offer::new(&field.name, OfferKind::Field, format!("{role}{}", field.ty))
    });
    locals.chain(state).collect()
}

fn routines(contract: &Contract, is_wanted: impl Fn(RoutineId) -> bool) -> Vec<Offer> {
    let wanted = contract.declared_ids().filter(|&at| is_wanted(at)).map(|at| &contract.routines[at]);
    wanted.map(|routine| Offer::new(routine.name(), OfferKind::Function, routine.header())).collect()
}

fn built_in(functions: &[(&str, &str)]) -> Vec<Offer> {
    functions
        .iter()
        .map(|(name, takes)| Offer::new(name, OfferKind::Function, format!("takes {takes}")))
        .collect()
}
