//! Writes values with their names taken out.
//!
//! A name that stands at a fixed place, as in a step, is numbered by its first such place. The members of a map or
//! an `unordered` list have no place, so a name that stands only there becomes a vertex of a [`Graph`].

use foldhash::HashMap;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use super::graph::{Graph, mix};
use crate::value::{Field, Name, Type, Value};

/// A symbol, or a member of an interchangeable enum, with the name of its type.
type Atom<'a> = (&'a str, &'a str);

pub struct Shape<'a> {
    earliest: Vec<(&'a str, i64)>,
    numbers: HashMap<Atom<'a>, u64>,
    vertices: HashMap<Atom<'a>, usize>,
    graph: Graph,
}

/// The scenario itself, or one member of a collection that has no order.
#[derive(Default)]
pub struct Part<'a> {
    is_scenario: bool,
    bytes: Vec<u8>,
    /// The vertices of the names in it that have no number, in order.
    unnumbered: Vec<usize>,
    /// The collections in it that have no order. They wait until every fixed place has been seen.
    collections: Vec<(&'a Type, &'a Value)>,
}

/// A part that has been written.
enum Written {
    /// It holds no unnumbered name, so its hash says all.
    Hash(u64),
    Vertex(usize),
}

impl Part<'_> {
    pub fn of_scenario() -> Self {
        Part { is_scenario: true, bytes: Vec::with_capacity(1024), ..Part::default() }
    }

    pub fn number(&mut self, number: u64) {
        self.bytes.extend_from_slice(&number.to_le_bytes());
    }

    /// It ends in a byte that no text has.
    pub fn word(&mut self, word: &str) {
        self.bytes.extend_from_slice(word.as_bytes());
        self.bytes.push(0xff);
    }
}

impl<'a> Shape<'a> {
    pub fn new(earliest: Vec<(&'a str, i64)>) -> Self {
        Shape { earliest, numbers: HashMap::default(), vertices: HashMap::default(), graph: Graph::default() }
    }

    pub fn write(&mut self, part: &mut Part<'a>, ty: &'a Type, value: &'a Value) {
        part.bytes.push(u8::from(value.is_null()));
        match (ty.required(), value) {
            (_, Value::Null) => {}
            (_, Value::Bool(truth)) => part.bytes.push(u8::from(*truth)),
            (Type::Instant(name), Value::Int(instant)) => {
                let earliest = self.earliest.iter().find(|(known, _)| known == name).map_or(0, |(_, at)| *at);
                part.number(instant.wrapping_sub(earliest) as u64);
            }
            (_, Value::Int(number)) => part.number(*number as u64),
            (ty, Value::Text(text)) => self.write_text(part, ty, text),
            (Type::Action(actions), Value::Action(member, args)) => {
                part.word(&actions.members[*member].name);
                self.write_fields(part, &actions.members[*member].fields, |at| &args[at]);
            }
            (Type::List(list), Value::List(items)) if !list.unordered => {
                part.number(items.len() as u64);
                items.iter().for_each(|item| self.write(part, &list.item, item));
            }
            (ty, Value::List(_) | Value::Map(_)) => part.collections.push((ty, value)),
            (ty, Value::Record(values) | Value::Action(_, values)) => {
                self.write_fields(part, ty.fields(), |at| &values[at])
            }
        }
    }

    /// In the order of their names, so that the order of their declaration plays no part.
    pub fn write_fields(
        &mut self,
        part: &mut Part<'a>,
        fields: &'a [Field],
        value: impl Fn(usize) -> &'a Value,
    ) {
        let mut order: SmallVec<[usize; 8]> = (0..fields.len()).collect();
        order.sort_unstable_by_key(|&at| fields[at].name.as_str());
        for at in order {
            part.word(&fields[at].name);
            self.write(part, &fields[at].ty, value(at));
        }
    }

    fn write_text(&mut self, part: &mut Part<'a>, ty: &'a Type, text: &'a Name) {
        let atom: Atom = match ty {
            Type::Symbol(name) => (name, text),
            Type::Enum(declared) if declared.interchangeable => (&declared.name, text),
            _ => return part.word(text),
        };
        if part.is_scenario {
            let next = self.numbers.len() as u64;
            return part.number(*self.numbers.entry(atom).or_insert(next));
        }
        if let Some(number) = self.numbers.get(&atom) {
            return part.number(*number);
        }
        let colour = xxh3_64(atom.0.as_bytes());
        part.unnumbered.push(*self.vertices.entry(atom).or_insert_with(|| self.graph.add_vertex(colour)));
        part.number(u64::MAX);
    }

    pub fn finish(mut self, scenario: Part<'a>, work: &mut u64) -> u64 {
        match self.close(scenario) {
            Written::Hash(hash) => hash,
            Written::Vertex(_) => self.graph.canonical_hash(work),
        }
    }

    fn close(&mut self, mut part: Part<'a>) -> Written {
        // An edge's label says which name or which collection of the part it stands for.
        let names = part.unnumbered.iter().enumerate();
        let mut edges: Vec<(u64, usize)> = names.map(|(at, vertex)| (2 * at as u64, *vertex)).collect();
        for (at, (ty, collection)) in std::mem::take(&mut part.collections).into_iter().enumerate() {
            let mut sum: u64 = 0;
            for member in self.members(ty, collection) {
                match member {
                    Written::Hash(hash) => sum = sum.wrapping_add(mix(hash, 0)),
                    Written::Vertex(vertex) => edges.push((2 * at as u64 + 1, vertex)),
                }
            }
            part.number(sum);
        }
        let hash = xxh3_64(&part.bytes);
        if edges.is_empty() {
            return Written::Hash(hash);
        }
        let vertex = self.graph.add_vertex(hash);
        edges.into_iter().for_each(|(label, other)| self.graph.add_edge(vertex, label, other));
        Written::Vertex(vertex)
    }

    fn members(&mut self, ty: &'a Type, collection: &'a Value) -> Vec<Written> {
        let mut member = |key: Option<(&'a Type, &'a Name)>, ty: &'a Type, value: &'a Value| {
            let mut part = Part::default();
            if let Some((ty, key)) = key {
                self.write_text(&mut part, ty, key);
            }
            self.write(&mut part, ty, value);
            self.close(part)
        };
        match (ty, collection) {
            (Type::Map(map), Value::Map(entries)) => entries
                .0
                .iter()
                .map(|(key, value)| member(Some((&map.key, key)), &map.value, value))
                .collect(),
            (Type::List(list), _) => {
                collection.items().iter().map(|item| member(None, &list.item, item)).collect()
            }
            _ => Vec::new(),
        }
    }
}
