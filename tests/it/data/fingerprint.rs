//! The fingerprint against brute force: every scenario of a small space is written out, and put under every transform.

use std::collections::{BTreeMap, BTreeSet};

use super::suite;
use crate::support::Dice;

const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const ROOMS: [&str; 3] = ["X", "Y", "Z"];
const BOOK: &str = "{operations: {touch: 'touch {{ k }}', wait: 'wait for {{ t }}', enter: 'enter {{ r }}'}}";

/// A value as a transform sees it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Name(usize),
    Room(usize),
    Time(i64),
    Row(Vec<(&'static str, Term)>),
    List(Vec<Term>),
    Unordered(Vec<Term>),
    Map(Vec<(Term, Term)>),
}

use Term::*;

impl Term {
    /// With whatever has no order sorted.
    fn transformed(&self, names: &[usize], rooms: &[usize], shift: i64) -> Term {
        let apply = |term: &Term| term.transformed(names, rooms, shift);
        match self {
            Name(at) => Name(names[*at]),
            Room(at) => Room(rooms[*at]),
            Time(time) => Time(time + shift),
            Row(fields) => Row(fields.iter().map(|(name, term)| (*name, apply(term))).collect()),
            List(items) => List(items.iter().map(apply).collect()),
            Unordered(items) => Unordered(sorted(items.iter().map(apply))),
            Map(entries) => Map(sorted(entries.iter().map(|(key, value)| (apply(key), apply(value))))),
        }
    }

    fn times(&self) -> Vec<i64> {
        match self {
            Name(_) | Room(_) => Vec::new(),
            Time(time) => vec![*time],
            Row(fields) => fields.iter().flat_map(|(_, term)| term.times()).collect(),
            List(items) | Unordered(items) => items.iter().flat_map(Term::times).collect(),
            Map(entries) => entries.iter().flat_map(|(_, value)| value.times()).collect(),
        }
    }

    fn source(&self) -> String {
        let joined = |parts: Vec<String>| parts.join(", ");
        match self {
            Name(at) => format!("\"{}\"", NAMES[*at]),
            Room(at) => ROOMS[*at].into(),
            Time(time) => time.to_string(),
            Row(fields) => format!(
                "{{{}}}",
                joined(fields.iter().map(|(name, term)| format!("{name}: {}", term.source())).collect())
            ),
            List(items) | Unordered(items) => {
                format!("[{}]", joined(items.iter().map(Term::source).collect()))
            }
            Map(entries) => format!(
                "{{{}}}",
                joined(
                    entries
                        .iter()
                        .map(|(key, value)| format!("{}: {}", key.source(), value.source()))
                        .collect()
                )
            ),
        }
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort();
    items
}

fn permutations(size: usize) -> Vec<Vec<usize>> {
    let insert_everywhere =
        |shorter: Vec<usize>| (0..size).map(move |at| [&shorter[..at], &[size - 1], &shorter[at..]].concat());
    if size == 0 {
        vec![Vec::new()]
    } else {
        permutations(size - 1).into_iter().flat_map(insert_everywhere).collect()
    }
}

/// The least of all that a transform makes of the scenario.
fn orbit(scenario: &Term, names: &[Vec<usize>], rooms: &[Vec<usize>]) -> Term {
    let shift = -scenario.times().into_iter().min().unwrap_or(0);
    let under =
        |names: &Vec<usize>| rooms.iter().map(|rooms| scenario.transformed(names, rooms, shift)).min();
    names.iter().filter_map(under).min().unwrap()
}

/// Each scenario is an initial value of this type, and the operand of one step.
/// The counts of problems must agree, on the whole and on one scenario of each problem, so none is split and none merged.
#[track_caller]
fn assert_problems(ty: &str, names: usize, scenarios: Vec<(Term, Term)>) -> usize {
    let name_orders = permutations(names);
    let room_orders = permutations(if ty.contains("Room") || ty.contains("Stay") { ROOMS.len() } else { 0 });
    let mut problems = BTreeMap::new();
    let mut sources = BTreeSet::new();
    for (initial, operand) in scenarios {
        let step = match operand {
            Name(_) => "touch",
            Time(_) => "wait",
            _ => "enter",
        };
        let source = format!("initial {{ it: {} }}; {step}({})", initial.source(), operand.source());
        problems.insert(orbit(&List(vec![initial, operand]), &name_orders, &room_orders), source.clone());
        sources.insert(source);
    }
    assert!(problems.len() < sources.len(), "{ty} has no repeats to find");
    let empty = if ty.starts_with("map") { "{}" } else { "[]" };
    let contract = format!(
        "contract c {{ symbol K; instant T; enum Room {{ X, Y, Z }} interchangeable
          record Edge {{ from: K, to: K }}; record Stay {{ who: K, room: Room, at: T }}
          state {{ it: {ty} = {empty} }}
          op touch(k: K) {{}}; op wait(t: T) {{}}; op enter(r: Room) {{}} }}\n"
    );
    for written in [sources.iter().collect::<Vec<_>>(), problems.values().collect()] {
        let scenario = |(at, source): (usize, &&String)| format!("scenario s{at} {{ family f; {source} }}\n");
        let sandbox = suite(
            2,
            &(contract.clone() + &written.iter().enumerate().map(scenario).collect::<String>()),
            BOOK,
        );
        assert_eq!(sandbox.ok("coverage suite --json").json()["distinct"], problems.len(), "{ty}");
    }
    problems.len()
}

fn some_of(dice: &mut Dice, size: usize) -> Vec<usize> {
    let mut left: Vec<usize> = (0..size).collect();
    (0..dice.below(size + 1)).map(|_| left.remove(dice.below(left.len()))).collect()
}

#[test]
fn permutations_of_six_names_have_eleven_cycle_types() {
    let as_map = |order: Vec<usize>| {
        Map(order.into_iter().enumerate().map(|(from, to)| (Name(from), Name(to))).collect())
    };
    let scenarios = permutations(6).into_iter().map(|order| (as_map(order), Time(0)));
    assert_eq!(assert_problems("map<K, K>", 6, scenarios.collect()), 11);
}

#[test]
fn graphs_on_five_names_are_thirty_four() {
    let pairs: Vec<(usize, usize)> = (0..5).flat_map(|one| (0..one).map(move |other| (one, other))).collect();
    let graph = |chosen: usize| {
        let edges = pairs.iter().enumerate().filter(|(at, _)| chosen >> at & 1 == 1);
        Unordered(edges.map(|(_, (one, other))| Unordered(vec![Name(*one), Name(*other)])).collect())
    };
    let scenarios = (0..1 << pairs.len()).map(|chosen| (graph(chosen), Time(0)));
    assert_eq!(assert_problems("list<set<K> unordered> unordered", 5, scenarios.collect()), 34);
}

#[test]
fn directed_graphs_on_three_names_agree() {
    let graph = |chosen: usize| {
        let edge = |at: usize| Row(vec![("from", Name(at / 3)), ("to", Name(at % 3))]);
        Unordered((0..9).filter(|at| chosen >> at & 1 == 1).map(edge).collect())
    };
    let scenarios = (0..512).flat_map(|chosen| [(graph(chosen), Time(0)), (graph(chosen), Name(0))]);
    assert_problems("set<Edge> unordered", 3, scenarios.collect());
}

#[test]
fn sets_agree_with_and_without_an_order() {
    for (ty, collection) in [("set<K>", List as fn(Vec<Term>) -> Term), ("set<K> unordered", Unordered)] {
        let mut dice = Dice(1);
        let scenario =
            |_| (collection(some_of(&mut dice, 4).into_iter().map(Name).collect()), Name(dice.below(4)));
        assert_problems(ty, 4, (0..400).map(scenario).collect());
    }
}

#[test]
fn maps_from_rooms_to_sets_agree() {
    let mut dice = Dice(2);
    let scenario = |_| {
        let rooms = some_of(&mut dice, 3);
        let entry = |room| (Room(room), Unordered(some_of(&mut dice, 3).into_iter().map(Name).collect()));
        let initial = Map(rooms.into_iter().map(entry).collect());
        (initial, if dice.below(2) == 0 { Room(dice.below(3)) } else { Name(dice.below(3)) })
    };
    assert_problems("map<Room, set<K> unordered>", 3, (0..800).map(scenario).collect());
}

#[test]
fn tables_with_rooms_and_times_agree() {
    for (ty, collection) in
        [("table<Stay, who>", List as fn(Vec<Term>) -> Term), ("table<Stay, who> unordered", Unordered)]
    {
        let mut dice = Dice(3);
        let scenario = |_| {
            let start = dice.below(50) as i64;
            let names = some_of(&mut dice, 3);
            let stay = |who| {
                Row(vec![
                    ("who", Name(who)),
                    ("room", Room(dice.below(3))),
                    ("at", Time(start + dice.below(2) as i64)),
                ])
            };
            let initial = collection(names.into_iter().map(stay).collect());
            let operands = [Name(dice.below(3)), Room(dice.below(3)), Time(start + dice.below(2) as i64)];
            (initial, dice.pick(&operands))
        };
        assert_problems(ty, 3, (0..800).map(scenario).collect());
    }
}

#[test]
fn a_large_regular_state_is_one_problem_under_any_names() {
    // A search through every order of these twelve would never end.
    let clique = |stem: &str| {
        let pairs = (0..12).flat_map(|one| {
            (0..12).map(move |other| format!("{{from: \"{stem}{one}\", to: \"{stem}{other}\"}}"))
        });
        format!(
            "scenario {stem} {{ family f; initial {{ it: [{}] }}; keep it }}\n",
            pairs.collect::<Vec<_>>().join(", ")
        )
    };
    let contract =
        "contract c { symbol K; record Edge { from: K, to: K }; state { it: set<Edge> unordered = [] } }\n";
    let sandbox = suite(2, &[contract, &clique("p"), &clique("q")].concat(), "");
    assert_eq!(sandbox.ok("coverage suite --json").json()["distinct"], 1);
}

#[test]
fn a_rule_that_tells_two_members_apart_keeps_them_apart() {
    let sandbox = suite(
        2,
        "contract c { enum Room { X, Y, Z } interchangeable; state { n: int = 0 }; op enter(r: Room) { if r == X { set n = 1 } } }
         scenario x { family f; enter(X) }
         scenario y { family f; enter(Y) }
         scenario z { family f; enter(Z) }",
        "operations: {enter: 'enter {{ r }}'}",
    );
    assert_eq!(sandbox.ok("coverage suite --json").json()["distinct"], 2);
}
