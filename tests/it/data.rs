//! Generated data that supports a claim: distinct, balanced and free of shortcuts.

mod balance;
mod baselines;
mod fingerprint;
mod hopeless;
mod repeats;

use std::collections::BTreeMap;

use crate::support::Sandbox;

/// At six steps it has 32 problems: the first signal, and whether each of four passes flips it.
pub const RELAY: &str = "contract relay {
  symbol Name
  state { hidden heard: map<Name, bool> = {} }
  op start(who: Name, signal: bool) { require len(heard) == 0; set heard[who] = signal }
  op pass(from: Name, to: Name, flips: bool) {
    require heard has from and heard lacks to
    set heard[to] = heard[from] != flips
  }
  fn signal_of(who: Name) -> bool = heard[who]
  generate {
    pool Name = [\"ada\", \"bo\", \"cy\", \"dee\", \"eli\", \"flo\", \"gus\", \"hal\", \"ivy\", \"jo\"]
    1: start(fresh, any)
    5: for last in take_last(keys(heard), 1): pass(last, fresh, any)
    1: for last in take_last(keys(heard), 1): ask signal_of(last)
  }
}";
pub const RELAY_BOOK: &str = "
operations:
  start: '{{ who }} starts with {{ signal }}'
  pass: '{{ from }} tells {{ to }}, and flipping is {{ flips }}'
questions:
  signal_of: Which signal does {{ who }} have?";

/// It seldom comes home.
const WALK: &str = "contract walk {
  state { given x: int = 0 }
  op step(n: int(-9..9)) { set x += n }
  fn home() -> bool = x == 0
  generate { 1: step(any); 1: ask home() }
}";
const WALK_BOOK: &str = "{operations: {step: 'move by {{ n }}'}, questions: {home: 'Is x 0 now?'}}";

/// Ann moves most, and is most asked about, so the last place mentioned is mostly right.
const ROOMS: &str = "contract rooms {
  symbol Person
  enum Place { hall, yard, attic, cellar, den } interchangeable
  state { hidden at: map<Person, Place> = {} }
  op go(who: Person, to: Place) { set at[who] = to }
  fn where_is(who: Person) -> Place = at[who]
  generate {
    pool Person = [\"ann\", \"ann\", \"ann\", \"ann\", \"ann\", \"ann\", \"bo\", \"cy\"]
    1: go(any, any)
    1: ask where_is(any)
  }
}";
const ROOMS_BOOK: &str =
    "{operations: {go: '{{ who }} goes to {{ to }}'}, questions: {where_is: 'Where is {{ who }}?'}}";

/// A suite in `suite/`, in English alone.
pub fn suite(edition: u8, source: &str, book: &str) -> Sandbox {
    let sandbox = Sandbox::with_suite(source);
    sandbox.replace("suite/suite.yaml", "[en, zh, mixed]", "[en]");
    sandbox.replace("suite/suite.yaml", "edition: 1", &format!("edition: {edition}"));
    if !book.is_empty() {
        sandbox.write("suite/templates/en.yaml", book);
    }
    sandbox
}

/// How often each answer to a question comes, by its JSON.
fn answers(sandbox: &Sandbox, release: &str) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for row in sandbox.rows(release) {
        *counts.entry(row["expected_state"]["answer"].to_string()).or_default() += 1;
    }
    counts
}

/// The share of scenarios that `coverage` says this baseline passes.
fn baseline(sandbox: &Sandbox, release: &str, name: &str) -> f64 {
    let report = sandbox.ok(&format!("coverage {release} --json")).json();
    let found = report["baselines"].as_array().unwrap().iter().find(|one| one["name"] == name);
    let found = found.unwrap_or_else(|| panic!("no `{name}` in {}", report["baselines"]));
    found["passed"].as_f64().unwrap() / found["total"].as_f64().unwrap()
}
