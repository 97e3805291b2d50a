"""The suites of `linear.py`. In each, a collection grows with the trace."""

from typing import NamedTuple

WORDS = """\
operations:
  put: put {{ k }} in
  hit: touch {{ k }}
  take: take {{ k }} out
"""


class Workload(NamedTuple):
    name: str
    contract: str = ""
    phrasebook: str = WORDS
    relevant: int = 0
    edition: int = 1
    # A step of a written trace, where `{n}` is its number.
    written: str = 'put("k{n}")'
    # A shipped suite, in place of the contract.
    shipped: str = ""
    times_every_command: bool = False


def keyed(state: str, put: str, hit: str, take: str, keys: str, more: str = "") -> str:
    """A contract that adds a new key in three steps of five, and otherwise changes or removes one that it has."""
    return f"""
        symbol K
        record Row {{ id: K, n: int }}
        record Shelf {{ held: set<K>, moves: int }}
        state {{ {state} }}
        op put(k: K) {{ {put} }}
        op hit(k: K) {{ {hit} }}
        op take(k: K) {{ {take} }}
        {more}
        generate {{
          3: put(fresh)
          1: for k in {keys}: hit(k)
          1: for k in {keys}: take(k)
        }}"""


SET = keyed("s: set<K> unordered = []", "add s k", "require s has k; add s k", "remove s k", "s")
MAP = keyed("m: map<K, int> = {}", "set m[k] = 1", "set m[k] += 1", "remove m k", "keys(m)")
TABLE = keyed("t: table<Row, id> unordered = []", "add t { id: k, n: 1 }", "set t[k].n += 1", "remove t k", "keys(t)")
GUARDS = """\
operations:
  put:
    - put {{ k }} in
    - when: k not in state.s and state.s | length > 2
      text: put {{ k }} in with the others
  hit: touch {{ k }}
  take:
    - take {{ k }} out
    - when: k in state.s
      text: take {{ k }} out again
"""

WORKLOADS = [
    Workload("A set", SET, times_every_command=True),
    Workload("A map", MAP, times_every_command=True),
    Workload("A table", TABLE),
    Workload(
        "A set of records",
        keyed(
            "s: set<Row> = []",
            "add s { id: k, n: 1 }",
            "add s { id: k, n: 2 }",
            "remove s { id: k, n: 1 }",
            "[r.id for r in take_last(s, 3)]",
        ),
    ),
    Workload(
        "A set inside a record",
        keyed(
            "shelf: Shelf = { held: [], moves: 0 }",
            "add shelf.held k",
            "if shelf.held has k { set shelf.moves += 1 }",
            "remove shelf.held k",
            "shelf.held",
        ),
    ),
    Workload(
        "A list as a stack and a queue",
        keyed(
            "xs: list<K> = []",
            "set xs = xs + [k]",
            "set xs = drop_last(xs, 1)",
            "set xs = drop(xs, 1)",
            "take_last(xs, 1)",
        ),
    ),
    Workload(
        "Built-in steps",
        """
        symbol K
        state { s: set<K> = [], n: int = 0 }
        generate {
          4: add s fresh
          1: for k in s: remove s k
          1: for k in s: if s has k { set n = any }
        }""",
        phrasebook="{}",
        written='add s "k{n}"',
        times_every_command=True,
    ),
    Workload("Guards that read a set", SET, phrasebook=GUARDS),
    Workload(
        "Invariants",
        keyed(
            "s: set<K> = [], m: map<K, int> = {}",
            "add s k; set m[k] = 1",
            "set m[k] += 1",
            "remove s k; remove m k",
            "s",
            "invariant counted = all k in s: m has k\ninvariant positive = all k in keys(m): m[k] > 0",
        ),
    ),
    Workload(
        "Steps that are taken back",
        keyed("s: set<K> = []", "add s k", "remove s k; require len(s) % 2 == 0", "remove s k", "s"),
    ),
    Workload("A set, `--relevant 3`", SET, relevant=3),
    Workload("A map, `--relevant 3`", MAP, relevant=3),
    Workload("`ledger@1.0.0`, `--relevant 3`", shipped="ledger", written="", relevant=3),
]
