//! The outline of a file: its declarations and scenarios, or its keys.

use serde_json::json;

use super::analysis::FileKind;
use super::client::Abilities;
use super::cursor::Cursor;
use super::positions::Locator;
use crate::diagnostic::Span;
use crate::input::yaml::{self, Node};
use crate::syntax::{Landmark, LandmarkKind};
use crate::value::Json;

/// A theme's sections and their keys lie this deep.
const YAML_LEVELS: usize = 4;

/// The protocol's numbers for the kinds of symbol.
#[derive(Clone, Copy)]
enum SymbolKind {
    Module = 2,
    Namespace = 3,
    Class = 5,
    Field = 8,
    Enum = 10,
    Interface = 11,
    Function = 12,
    Boolean = 17,
    Array = 18,
    Object = 19,
    Key = 20,
    EnumMember = 22,
    Struct = 23,
    Event = 24,
}

struct Symbol {
    name: String,
    kind: SymbolKind,
    name_span: Span,
    span: Span,
    children: Vec<Symbol>,
}

pub fn of(cursor: &Cursor, locator: &mut Locator, abilities: Abilities) -> Json {
    let symbols = match cursor.file_kind() {
        FileKind::Scn => cursor.analysis.landmarks_in(cursor.source).filter_map(from_landmark).collect(),
        FileKind::Macros => Vec::new(),
        _ => yaml::parse(cursor.source).map(|root| from_keys(&root, YAML_LEVELS)).unwrap_or_default(),
    };
    if abilities.nests_symbols {
        return nested(&symbols, locator);
    }
    let mut list = Vec::new();
    add_flat(&symbols, "", locator, &mut list);
    Json::Array(list)
}

fn from_landmark(landmark: &Landmark) -> Option<Symbol> {
    let kind = match landmark.kind {
        LandmarkKind::Contract => SymbolKind::Module,
        LandmarkKind::Scenario => SymbolKind::Object,
        LandmarkKind::Generate => SymbolKind::Namespace,
        LandmarkKind::Enum => SymbolKind::Enum,
        LandmarkKind::Member => SymbolKind::EnumMember,
        LandmarkKind::Record => SymbolKind::Struct,
        LandmarkKind::Actions => SymbolKind::Interface,
        LandmarkKind::OtherType => SymbolKind::Class,
        LandmarkKind::Field | LandmarkKind::StateField => SymbolKind::Field,
        LandmarkKind::Routine => SymbolKind::Function,
        LandmarkKind::Invariant => SymbolKind::Boolean,
        LandmarkKind::Mistake => SymbolKind::Event,
        LandmarkKind::Pool => SymbolKind::Array,
        _ => return None,
    };
    Some(Symbol {
        name: landmark.name.text.to_string(),
        kind,
        name_span: landmark.name.span.clone(),
        span: landmark.span.trimmed(),
        children: landmark.children.iter().filter_map(from_landmark).collect(),
    })
}

fn from_keys(node: &Node, levels: usize) -> Vec<Symbol> {
    let symbol = |(key, value): &(Node, Node)| {
        Some(Symbol {
            name: key.as_text().filter(|name| !name.trim().is_empty())?.into(),
            kind: SymbolKind::Key,
            name_span: key.extent.clone(),
            // The value of an alias lies before its key.
            span: if value.extent.range().end < key.extent.range().end {
                key.extent.clone()
            } else {
                key.extent.to(&value.extent).trimmed()
            },
            children: if levels > 1 { from_keys(value, levels - 1) } else { Vec::new() },
        })
    };
    node.pairs().iter().filter_map(symbol).collect()
}

fn nested(symbols: &[Symbol], locator: &mut Locator) -> Json {
    let to_json = |symbol: &Symbol| {
        json!({
            "name": symbol.name,
            "kind": symbol.kind as u8,
            "range": locator.range(&symbol.span),
            "selectionRange": locator.range(&symbol.name_span),
            "children": nested(&symbol.children, locator),
        })
    };
    symbols.iter().map(to_json).collect()
}

fn add_flat(symbols: &[Symbol], container: &str, locator: &mut Locator, list: &mut Vec<Json>) {
    for Symbol { name, kind, span, children, .. } in symbols {
        let location = locator.location(span);
        list.push(
            json!({"name": name, "kind": *kind as u8, "location": location, "containerName": container}),
        );
        add_flat(children, name, locator, list);
    }
}
