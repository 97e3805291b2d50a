//! Hashes values with their names taken out, so that a rename leaves the hash as it is.
//!
//! A name that stands at a fixed place, as in a step, is numbered by its first such place. The members of a
//! map or an `unordered` list have no place, so a name that stands only there becomes a vertex of a
//! [`Graph`].

use foldhash::HashMap;

use super::graph::{Graph, mix};
use crate::check::{Contract, Scenario};
use crate::value::{Name, Record, Type, Value};

const USUAL_NAMES: usize = 48;

pub struct ShapeWriter<'a> {
    contract: &'a Contract,
    scenario: &'a Scenario,
    /// For each `instant` type, the one from which the others are measured.
    origins: Vec<(&'a Name, i64)>,
    /// The number of each name that has a fixed place. A key is the hash of a symbol or an interchangeable
    /// member, together with its type's name.
    numbers: HashMap<u64, u64>,
    /// The vertex of each other name, by the same keys.
    vertices: HashMap<u64, usize>,
    graph: Graph,
}

/// The scenario itself, or one member of a collection that has no order.
#[derive(Default)]
pub struct Fragment<'a> {
    is_scenario: bool,
    hash: u64,
    /// The vertices of the names in it that have no number, in order.
    unnumbered: Vec<usize>,
    /// The collections in it that have no order. They wait until every fixed place has been seen.
    collections: Vec<(&'a Type, &'a Value)>,
}

/// What stands for a fragment once it has been written whole.
enum ClosedFragment {
    /// It holds no unnumbered name, so its hash says all.
    Hash(u64),
    Vertex(usize),
}

impl Fragment<'_> {
    pub fn of_scenario() -> Self {
        Fragment { is_scenario: true, ..Fragment::default() }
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

impl<'a> ShapeWriter<'a> {
    pub fn new(contract: &'a Contract, scenario: &'a Scenario) -> Self {
        ShapeWriter {
            contract,
            scenario,
            origins: Vec::new(),
            numbers: HashMap::with_capacity_and_hasher(USUAL_NAMES, Default::default()),
            vertices: HashMap::default(),
            graph: Graph::default(),
        }
    }

    #[inline]
    pub fn write(&mut self, fragment: &mut Fragment<'a>, ty: &'a Type, value: &'a Value) {
        if ty.is_optional() {
            fragment.number(u64::from(value.is_null()));
        }
        match (ty.required(), value) {
            (Type::Instant(declared), Value::Int(instant)) => fragment.number(
                instant.wrapping_sub(self.origin(&declared.name, *instant, fragment.is_scenario)) as u64,
            ),
            (_, Value::Int(number)) => fragment.number(*number as u64),
            (ty, Value::Text(text)) => self.write_text(fragment, ty, text),
            (ty, _) => self.write_other(fragment, ty, value),
        }
    }

    fn write_other(&mut self, fragment: &mut Fragment<'a>, ty: &'a Type, value: &'a Value) {
        match (ty, value) {
            (_, Value::Bool(truth)) => fragment.number(u64::from(*truth)),
            (Type::Action(actions), Value::Action(member, args)) => {
                fragment.name(&actions.members[*member].name);
                self.write_fields(fragment, &actions.members[*member], |at| &args[at]);
            }
            (Type::Record(record), Value::Record(values)) => {
                self.write_fields(fragment, record, |at| &values[at])
            }
            (Type::List(list), Value::List(items)) if !list.unordered => {
                fragment.number(items.len() as u64);
                items.iter().for_each(|item| self.write(fragment, &list.item, item));
            }
            (_, Value::List(_) | Value::Map(_)) => fragment.collections.push((ty, value)),
            _ => {}
        }
    }

    /// Writes fields in the order of their names, so that the order of their declaration plays no part.
    pub fn write_fields(
        &mut self,
        fragment: &mut Fragment<'a>,
        record: &'a Record,
        value: impl Fn(usize) -> &'a Value,
    ) {
        fragment.number(record.names_hash);
        for &at in &record.by_name {
            self.write(fragment, &record.fields[at].ty, value(at));
        }
    }

    /// The instant from which those of this type are measured, so that a shift changes nothing. It is the
    /// first that stands at a fixed place, or else the earliest that is stated.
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

    fn write_text(&mut self, fragment: &mut Fragment<'a>, ty: &'a Type, text: &'a Name) {
        let type_name = match ty {
            Type::Symbol(name) => name,
            Type::Enum(declared) if declared.interchangeable => &declared.name,
            _ => return fragment.name(text),
        };
        let atom = mix(type_name.key(), text.key());
        if let Some(number) = self.numbers.get(&atom) {
            return fragment.number(*number);
        }
        if fragment.is_scenario {
            let next = self.numbers.len() as u64;
            self.numbers.insert(atom, next);
            return fragment.number(next);
        }
        let vertex = self.vertices.entry(atom).or_insert_with(|| self.graph.add_vertex(type_name.key()));
        fragment.unnumbered.push(*vertex);
        fragment.number(u64::MAX);
    }

    pub fn finish(mut self, scenario: Fragment<'a>, work: &mut u64) -> u64 {
        match self.close(scenario) {
            ClosedFragment::Hash(hash) => hash,
            ClosedFragment::Vertex(_) => self.graph.canonical_hash(work),
        }
    }

    fn close(&mut self, mut fragment: Fragment<'a>) -> ClosedFragment {
        // An edge's label says which name or which collection of the part it stands for.
        let names = fragment.unnumbered.iter().enumerate();
        let mut edges: Vec<(u64, usize)> = names.map(|(at, vertex)| (2 * at as u64, *vertex)).collect();
        for (at, (ty, collection)) in std::mem::take(&mut fragment.collections).into_iter().enumerate() {
            let mut sum: u64 = 0;
            for member in self.members(ty, collection) {
                match member {
                    ClosedFragment::Hash(hash) => sum = sum.wrapping_add(mix(hash, 0)),
                    ClosedFragment::Vertex(vertex) => edges.push((2 * at as u64 + 1, vertex)),
                }
            }
            fragment.number(sum);
        }
        let hash = fragment.hash;
        if edges.is_empty() {
            return ClosedFragment::Hash(hash);
        }
        let vertex = self.graph.add_vertex(hash);
        edges.into_iter().for_each(|(label, other)| self.graph.add_edge(vertex, label, other));
        ClosedFragment::Vertex(vertex)
    }

    fn members(&mut self, ty: &'a Type, collection: &'a Value) -> Vec<ClosedFragment> {
        let mut member = |key: Option<(&'a Type, &'a Name)>, ty: &'a Type, value: &'a Value| {
            let mut fragment = Fragment::default();
            if let Some((ty, key)) = key {
                self.write_text(&mut fragment, ty, key);
            }
            self.write(&mut fragment, ty, value);
            self.close(fragment)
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
