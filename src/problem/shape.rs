//! Writes values with their names taken out.
//!
//! A name that stands at a fixed place, as in a step, is numbered by its first such place. The members of a map or
//! an `unordered` list have no place, so a name that stands only there becomes a vertex of a [`Graph`].

use foldhash::HashMap;

use super::graph::{Graph, mix};
use crate::check::{Contract, Scenario};
use crate::value::{Name, Record, Type, Value};

const USUAL_NAMES: usize = 48;

pub struct Shape<'a> {
    contract: &'a Contract,
    scenario: &'a Scenario,
    /// For each `instant` type, the one from which the others are measured.
    origins: Vec<(&'a Name, i64)>,
    /// By the hash of a symbol, or of a member of an interchangeable enum, with the name of its type.
    numbers: HashMap<u64, u64>,
    vertices: HashMap<u64, usize>,
    graph: Graph,
}

/// The scenario itself, or one member of a collection that has no order.
#[derive(Default)]
pub struct Part<'a> {
    is_scenario: bool,
    hash: u64,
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
        Part { is_scenario: true, ..Part::default() }
    }

    #[inline]
    pub fn number(&mut self, number: u64) {
        self.hash = mix(self.hash, number);
    }

    #[inline]
    pub fn name(&mut self, name: &Name) {
        self.number(name.key());
    }
}

impl<'a> Shape<'a> {
    pub fn new(contract: &'a Contract, scenario: &'a Scenario) -> Self {
        Shape {
            contract,
            scenario,
            origins: Vec::new(),
            numbers: HashMap::with_capacity_and_hasher(USUAL_NAMES, Default::default()),
            vertices: HashMap::default(),
            graph: Graph::default(),
        }
    }

    #[inline]
    pub fn write(&mut self, part: &mut Part<'a>, ty: &'a Type, value: &'a Value) {
        if ty.is_optional() {
            part.number(u64::from(value.is_null()));
        }
        match (ty.required(), value) {
            (Type::Instant(declared), Value::Int(instant)) => {
                part.number(
                    instant.wrapping_sub(self.origin(&declared.name, *instant, part.is_scenario)) as u64
                )
            }
            (_, Value::Int(number)) => part.number(*number as u64),
            (ty, Value::Text(text)) => self.write_text(part, ty, text),
            (ty, _) => self.write_other(part, ty, value),
        }
    }

    fn write_other(&mut self, part: &mut Part<'a>, ty: &'a Type, value: &'a Value) {
        match (ty, value) {
            (_, Value::Bool(truth)) => part.number(u64::from(*truth)),
            (Type::Action(actions), Value::Action(member, args)) => {
                part.name(&actions.members[*member].name);
                self.write_fields(part, &actions.members[*member], |at| &args[at]);
            }
            (Type::Record(record), Value::Record(values)) => {
                self.write_fields(part, record, |at| &values[at])
            }
            (Type::List(list), Value::List(items)) if !list.unordered => {
                part.number(items.len() as u64);
                items.iter().for_each(|item| self.write(part, &list.item, item));
            }
            (_, Value::List(_) | Value::Map(_)) => part.collections.push((ty, value)),
            _ => {}
        }
    }

    /// In the order of their names, so that the order of their declaration plays no part.
    pub fn write_fields(
        &mut self,
        part: &mut Part<'a>,
        record: &'a Record,
        value: impl Fn(usize) -> &'a Value,
    ) {
        part.number(record.names_hash);
        for &at in &record.by_name {
            self.write(part, &record.fields[at].ty, value(at));
        }
    }

    /// The first instant of this type that stands at a fixed place; or, with none, the earliest that is stated.
    #[inline]
    fn origin(&mut self, ty: &'a Name, instant: i64, is_at_fixed_place: bool) -> i64 {
        if let Some((_, origin)) = self.origins.iter().find(|(known, _)| *known == ty) {
            return *origin;
        }
        let origin = if is_at_fixed_place { instant } else { self.earliest_stated(ty) };
        self.origins.push((ty, origin));
        origin
    }

    fn earliest_stated(&self, wanted: &Name) -> i64 {
        let mut earliest = i64::MAX;
        self.scenario.each_leaf(self.contract, &mut |ty, leaf| match (ty, leaf) {
            (Type::Instant(declared), Value::Int(instant)) if declared.name == *wanted => {
                earliest = earliest.min(*instant)
            }
            _ => {}
        });
        earliest
    }

    fn write_text(&mut self, part: &mut Part<'a>, ty: &'a Type, text: &'a Name) {
        let type_name = match ty {
            Type::Symbol(name) => name,
            Type::Enum(declared) if declared.interchangeable => &declared.name,
            _ => return part.name(text),
        };
        let atom = mix(type_name.key(), text.key());
        if let Some(number) = self.numbers.get(&atom) {
            return part.number(*number);
        }
        if part.is_scenario {
            let next = self.numbers.len() as u64;
            self.numbers.insert(atom, next);
            return part.number(next);
        }
        let vertex = self.vertices.entry(atom).or_insert_with(|| self.graph.add_vertex(type_name.key()));
        part.unnumbered.push(*vertex);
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
        let hash = part.hash;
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
