//! The names in `suite.yaml`.

use super::{Found, Occurrence, Role, name_in};
use crate::check::{Contract, Referent, ReferentKind};
use crate::diagnostic::Span;
use crate::input::yaml::Node;
use crate::lsp::project::BookText;
use crate::syntax::scan::is_in_word;
use crate::value::Type;

const IGNORING: &str = "ignore-";

pub fn add(found: &mut Found, contract: Option<&Contract>, books: &[BookText], root: &Node) {
    let items = |key: &str| root.get(key).map(Node::one_or_several).unwrap_or_default();
    for language in items("languages") {
        found.add_node(language, ReferentKind::Language, Role::Use);
    }
    for BookText { language, source, .. } in books {
        let referent = Referent { kind: ReferentKind::Language, name: language.into() };
        let start = source.as_ref().map(|source| source.span(0..0));
        found.0.extend(start.map(|span| Occurrence { span, referent, role: Role::Wording, ty: None }));
    }
    for variant in items("variants") {
        add_variant(found, contract, variant);
    }
    for (_, level) in root.get("levels").map(Node::pairs).unwrap_or_default() {
        for mistake in level.get("expose").map(Node::one_or_several).unwrap_or_default() {
            found.add_node(mistake, ReferentKind::Mistake, Role::Use);
        }
    }
    // An item is `NAME` or `NAME:PERCENT`. The name may be a mistake's, or `ignore-` and an operation's.
    for item in items("thin") {
        let name = item.as_text().and_then(|text| text.split(':').next()).unwrap_or_default();
        if contract.is_some_and(|contract| contract.mistakes.iter().any(|mistake| mistake.name == name)) {
            name_in(item, name).inspect(|span| found.add(span, ReferentKind::Mistake, Role::Use));
        } else if let Some(operation) = name.strip_prefix(IGNORING)
            && contract.is_some_and(|contract| contract.routine(operation).is_some())
            && let Some(whole) = name_in(item, name)
        {
            let span = whole.source.span(whole.range().start + IGNORING.len()..whole.range().end);
            found.add(&span, ReferentKind::Routine, Role::Use);
        }
    }
}

/// A transform such as `rename:Person+swap:Room` names a type after each colon.
fn add_transformed_types(found: &mut Found, transform: &Span) {
    for (colon, _) in transform.text().match_indices(':') {
        let rest = transform.text()[colon + 1..].trim_start();
        let start = transform.range().end - rest.len();
        let length = rest.len() - rest.trim_start_matches(is_in_word).len();
        found.add(&transform.source.span(start..start + length), ReferentKind::Type, Role::Use);
    }
}

fn add_variant(found: &mut Found, contract: Option<&Contract>, variant: &Node) {
    if let Some(base) = variant.get("base") {
        found.add_node(base, ReferentKind::Scenario, Role::Use);
    }
    if let Some(transform) = variant.get("transform") {
        add_transformed_types(found, &transform.extent);
    }
    if let Some(name) = variant.get("name") {
        found.add_node(name, ReferentKind::Scenario, Role::Declaration(variant.extent.clone()));
    }
    for (ty, mapping) in variant.get("mapping").map(Node::pairs).unwrap_or_default() {
        found.add_node(ty, ReferentKind::Type, Role::Use);
        if let Some(Type::Enum(declared)) =
            contract.and_then(|contract| contract.declared_type(ty.as_text()?))
        {
            for member in mapping.pairs().iter().flat_map(|(old, new)| [old, new]) {
                found.add_node(member, ReferentKind::Member(declared.name.clone()), Role::Use);
            }
        }
    }
}
