//! Builds the tree from the parser's events, counting nodes as it goes.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::{Kind, Node};
use crate::diagnostic::Source;
use crate::limits::{NESTING, YAML_EXPANDED_BYTES, YAML_NODES};

/// With `shape`, from an earlier pass, scalars are read as text. With `stop_at`, it fails at that node.
pub fn read(
    source: &Arc<Source>,
    shape: Option<&Node>,
    stop_at: Option<usize>,
) -> Result<Node, serde_yaml::Error> {
    let progress = Progress { source, nodes: Cell::new(0), bytes: Cell::new(0), stop_at };
    Reader { progress: &progress, shape, depth: 0 }
        .deserialize(serde_yaml::Deserializer::from_str(&source.text))
}

struct Progress<'a> {
    source: &'a Arc<Source>,
    nodes: Cell<usize>,
    bytes: Cell<usize>,
    stop_at: Option<usize>,
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    progress: &'a Progress<'a>,
    shape: Option<&'a Node>,
    depth: usize,
}

impl<'a> Reader<'a> {
    /// Counts a node. Aliases are read again at each use, so this bounds them too.
    fn enter<E: de::Error>(self, bytes: usize) -> Result<usize, E> {
        let progress = self.progress;
        let ordinal = progress.nodes.replace(progress.nodes.get() + 1);
        progress.bytes.set(progress.bytes.get() + bytes);
        if self.depth > NESTING {
            return Err(E::custom(format!("nesting passes the limit of {NESTING}")));
        }
        if progress.stop_at == Some(ordinal)
            || ordinal >= YAML_NODES
            || progress.bytes.get() > YAML_EXPANDED_BYTES
        {
            let limits = format!("{YAML_NODES} nodes or {} MiB", YAML_EXPANDED_BYTES >> 20);
            return Err(E::custom(format!("with its aliases expanded it passes the limit of {limits}")));
        }
        Ok(ordinal)
    }

    fn node(self, ordinal: usize, kind: Kind) -> Node {
        Node { kind, source: self.progress.source.clone(), ordinal }
    }

    /// Keys and values count alike.
    fn child(self, index: usize) -> Reader<'a> {
        let shape = self.shape.and_then(|shape| match &shape.kind {
            Kind::List(items) => items.get(index),
            Kind::Map(pairs) => {
                pairs.get(index / 2).map(|(key, value)| if index.is_multiple_of(2) { key } else { value })
            }
            Kind::Text(_) => None,
        });
        Reader { shape, depth: self.depth + 1, ..self }
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        match self.shape {
            Some(empty @ Node { kind: Kind::Text(_), ordinal: 0, .. }) if self.depth == 0 => {
                Ok(empty.clone())
            }
            Some(Node { kind: Kind::Text(_), .. }) => parser.deserialize_str(self),
            _ => parser.deserialize_any(self),
        }
    }
}

macro_rules! visit_as_empty_text {
    ($($method:ident($($ty:ty)?)),*) => {
        $(fn $method<E: de::Error>(self $(, _: $ty)?) -> Result<Node, E> {
            self.visit_str("")
        })*
    };
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a list or keys and values, with no `!` tag")
    }

    // Only the first pass meets these, and it needs no more than that they are scalars.
    visit_as_empty_text!(
        visit_unit(),
        visit_none(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128),
        visit_f64(f64)
    );

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        Ok(self.node(self.enter(text.len())?, Kind::Text(text.into())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (ordinal, mut items) = (self.enter(0)?, Vec::new());
        while let Some(item) = access.next_element_seed(self.child(items.len()))? {
            items.push(item);
        }
        Ok(self.node(ordinal, Kind::List(items.into())))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (ordinal, mut pairs) = (self.enter(0)?, Vec::new());
        while let Some(key) = access.next_key_seed(self.child(2 * pairs.len()))? {
            pairs.push((key, access.next_value_seed(self.child(2 * pairs.len() + 1))?));
        }
        Ok(self.node(ordinal, Kind::Map(pairs.into())))
    }
}
