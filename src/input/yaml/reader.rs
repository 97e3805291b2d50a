//! Builds the tree from the parser's events, counting nodes as it goes.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::places::Places;
use super::{Kind, Node};
use crate::diagnostic::Source;
use crate::limits::{NESTING, YAML_EXPANDED_BYTES, YAML_NODES};

/// serde_yaml gives `1.10` as a number unless it is asked for text, and it can be asked only where a scalar is known
/// to come. So a file that has such a scalar is read again, with the first reading as the guide.
pub fn read(source: &Arc<Source>) -> Result<Node, serde_yaml::Error> {
    let (tree, lost_spellings) = read_once(source, None)?;
    if lost_spellings { Ok(read_once(source, Some(&tree))?.0) } else { Ok(tree) }
}

fn read_once(source: &Arc<Source>, shape: Option<&Node>) -> Result<(Node, bool), serde_yaml::Error> {
    let pass = Pass {
        source,
        places: RefCell::new(Places::new(&source.text)),
        nodes: Cell::new(0),
        bytes: Cell::new(0),
        lost_spellings: Cell::new(false),
    };
    let parser = serde_yaml::Deserializer::from_str(&source.text);
    let tree = TreeBuilder { pass: &pass, shape, depth: 0 }.deserialize(parser)?;
    Ok((tree, pass.lost_spellings.get()))
}

struct Pass<'a> {
    source: &'a Arc<Source>,
    places: RefCell<Places<'a>>,
    nodes: Cell<usize>,
    bytes: Cell<usize>,
    /// A scalar has come as a number, a boolean or null.
    lost_spellings: Cell<bool>,
}

#[derive(Clone, Copy)]
struct TreeBuilder<'a, 's> {
    pass: &'a Pass<'s>,
    shape: Option<&'a Node>,
    depth: usize,
}

impl TreeBuilder<'_, '_> {
    /// Counts a node. Aliases are read again at each use, so this bounds them too.
    fn enter<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        let pass = self.pass;
        pass.nodes.set(pass.nodes.get() + 1);
        pass.bytes.set(pass.bytes.get() + bytes);
        if self.depth > NESTING {
            return Err(E::custom(format!("nesting passes the limit of {NESTING}")));
        }
        if pass.nodes.get() > YAML_NODES || pass.bytes.get() > YAML_EXPANDED_BYTES {
            let limits = format!("{YAML_NODES} nodes or {} MiB", YAML_EXPANDED_BYTES >> 20);
            return Err(E::custom(format!("with its aliases expanded it passes the limit of {limits}")));
        }
        Ok(())
    }

    fn node(self, range: Range<usize>, kind: Kind) -> Node {
        Node { kind, extent: self.pass.source.span(range) }
    }

    /// `start` is where the list or mapping that has just been read began.
    fn collection(self, start: usize, kind: Kind) -> Node {
        self.node(start..self.pass.places.borrow().end_of_last_scalar(), kind)
    }

    /// The builder for the child at `index`. In a mapping, keys have the even indexes and values the odd ones.
    fn child(self, index: usize) -> Self {
        let shape = self.shape.and_then(|shape| match &shape.kind {
            Kind::List(items) => items.get(index),
            Kind::Map(pairs) => {
                pairs.get(index / 2).map(|(key, value)| if index.is_multiple_of(2) { key } else { value })
            }
            Kind::Text(_) => None,
        });
        TreeBuilder { shape, depth: self.depth + 1, ..self }
    }
}

impl<'de> DeserializeSeed<'de> for TreeBuilder<'_, '_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        match self.shape {
            Some(empty @ Node { kind: Kind::Text(_), .. }) if self.depth == 0 => Ok(empty.clone()),
            Some(Node { kind: Kind::Text(_), .. }) => parser.deserialize_str(self),
            _ => parser.deserialize_any(self),
        }
    }
}

macro_rules! visit_as_empty_text {
    ($($method:ident($($ty:ty)?)),*) => {
        $(fn $method<E: de::Error>(self $(, _: $ty)?) -> Result<Node, E> {
            self.pass.lost_spellings.set(true);
            self.visit_str("")
        })*
    };
}

impl<'de> Visitor<'de> for TreeBuilder<'_, '_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a list or keys and values, with no `!` tag")
    }

    // Only the first reading gets these, and it only needs to know that they are scalars.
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
        self.enter(text.len())?;
        let range = self.pass.places.borrow_mut().next_scalar(text);
        Ok(self.node(range, Kind::Text(text.into())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        self.enter(0)?;
        let start = self.pass.places.borrow().next_collection(true);
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self.child(items.len()))? {
            items.push(item);
        }
        Ok(self.collection(start, Kind::List(items.into())))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        self.enter(0)?;
        let start = self.pass.places.borrow().next_collection(false);
        let mut pairs = Vec::new();
        while let Some(key) = access.next_key_seed(self.child(2 * pairs.len()))? {
            pairs.push((key, access.next_value_seed(self.child(2 * pairs.len() + 1))?));
        }
        Ok(self.collection(start, Kind::Map(pairs.into())))
    }
}
