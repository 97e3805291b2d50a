//! Random programs over long collections. Each is written twice: once so that indexes, views, watched invariants and
//! the undoing of steps are used, and once so that they are not. The two must agree.

use serde_json::Value;

use crate::support::{Dice, Sandbox, seeds, text};

/// A quick spelling, and a plain one that means the same. `k` and `j` are keys, and `n` is a small number.
type Spellings = (&'static str, &'static str);

const WRITES: [Spellings; 22] = [
    ("add s k", "if all x in s: x != k { set s = [x for x in s] + [k] }"),
    ("remove s k", "set s = [x for x in s where x != k]"),
    ("if s lacks k { set s += [k] }", "if all x in s: x != k { set s = [x for x in s] + [k] }"),
    ("set s = s + [k, j]", "set s = [x for x in s] + [k, j]"),
    ("set s = drop(s, 1)", "set s = drop([x for x in s], 1)"),
    ("add box.inner j", "if all x in box.inner: x != j { set box.inner = [x for x in box.inner] + [j] }"),
    ("remove box.inner k", "set box.inner = [x for x in box.inner where x != k]"),
    ("set m[k] = n", "let c = m; set c[k] = n; set m = c"),
    ("set m[k] += 1", "let c = m; set c[k] += 1; set m = c"),
    ("remove m j", "let c = m; remove c j; set m = c"),
    ("set t[k] = { id: k, v: n }", "let c = t; set c[k] = { id: k, v: n }; set t = c"),
    ("add t { id: j, v: n }", "set t = [r for r in t] + [{ id: j, v: n }]"),
    ("remove t k", "set t = [r for r in t where r.id != k]"),
    ("if t has j { set t[j].v = n }", "set t = [(if r.id == j { { id: j, v: n } } else { r }) for r in t]"),
    ("add log k", "set log = [x for x in log] + [k]"),
    ("set log = log + [j, k]", "set log = [x for x in log] + [j, k]"),
    ("remove log j", "let c = [x for x in log]; remove c j; set log = c"),
    ("set log[n] = j", "let c = [x for x in log]; set c[n] = j; set log = c"),
    ("set log = drop_last(log, n - 2)", "set log = drop_last([x for x in log], n - 2)"),
    ("set log = take_last(log, 50)", "set log = take_last([x for x in log], 50)"),
    ("add pairs { id: k, v: n }", "let c = pairs; add c { id: k, v: n }; set pairs = c"),
    ("remove pairs { id: j, v: n }", "set pairs = [r for r in pairs where r != { id: j, v: n }]"),
];

const TESTS: [Spellings; 12] = [
    ("s has j", "any x in s: x == j"),
    ("box.inner has k", "any x in box.inner: x == k"),
    ("m has k", "any x in m: x == k"),
    ("keys(t) has j", "any r in t: r.id == j"),
    ("t lacks k", "all r in t: r.id != k"),
    ("log has k", "any x in log: x == k"),
    ("pairs lacks { id: k, v: n }", "all r in pairs: r.id != k or r.v != n"),
    ("(m[j] ?? 0) > n", "any x in m: x == j and m[x] > n"),
    ("take_last(keys(m), 30) has k", "take_last([x for x in m], 30) has k"),
    ("drop(reverse(values(m)), n)[1] > 1", "[v for v in values(m)][len(m) - n - 2] > 1"),
    ("t[last(keys(t))].v > 1", "last([r.v for r in t]) > 1"),
    ("s has first(take_last(keys(t), n + 1))", "s has [r.id for r in t][max(0, len(t) - n - 1)]"),
];

const BINDERS: [Spellings; 5] = [
    ("s", "[x for x in s]"),
    ("keys(m)", "[x for x in m]"),
    ("take_last(keys(t), 3)", "take_last([r.id for r in t], 3)"),
    ("reverse(log)", "reverse([x for x in log])"),
    ("box.inner", "[x for x in box.inner]"),
];

/// Each holds in the first state, and few steps break it.
const INVARIANTS: [&str; 10] = [
    "all x in m: m[x] < 5",
    "all v in values(m): v < cap",
    "all x in box.inner: s has x or m has x or t has x or log has x",
    "not any x in keys(t): t[x].v == 3 and s lacks x",
    "all r in t: r.v < 3 or (m[r.id] ?? 0) != 1",
    "all x in log: x != marks[0] or box.inner has x",
    "(all x in s: is_known(x)) and all r in pairs: r.v != 3 or t has r.id",
    "all x in s: x != log[2] or m has x",
    "all x in s: not is_known(x) or x != marks[1] or m[x] < 9",
    "all r in t: r.id != marks[2] or t has marks[3]",
];

const KEYS: usize = 64;

fn listed(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

/// `rules` is the rest of the contract.
fn suite(operations: usize, rules: &str, scenarios: &str) -> Sandbox {
    let keys = listed(56, |at| format!("\"k{at}\""));
    let entries = listed(56, |at| format!("\"k{at}\": {}", at % 3));
    let rows = listed(56, |at| format!("{{ id: \"k{at}\", v: {} }}", at % 3));
    let sandbox = Sandbox::with_suite(&format!(
        "{scenarios}\ncontract long {{
        symbol K
        record Row {{ id: K, v: int }}
        record Box {{ inner: set<K> unordered, count: int }}
        state {{
          s: set<K> = [{keys}], log: list<K> = [{keys}], box: Box = {{ inner: [{keys}], count: 0 }}, cap: int = 5
          m: map<K, int> = {{ {entries} }}, t: table<Row, id> = [{rows}], pairs: set<Row> = [{rows}]
          given marks: list<K> = [\"k63\", \"k7\", \"k5\", \"k6\"]
        }}
        {rules}\n}}"
    ));
    sandbox.replace("suite/suite.yaml", "[en, zh, mixed]", "[en]");
    let words = (0..operations).map(|at| format!("  o{at}: o{at} {{{{ k }}}} {{{{ j }}}} {{{{ n }}}}\n"));
    sandbox.write("suite/templates/en.yaml", format!("operations:\n{}", words.collect::<String>()));
    sandbox
}

fn random_program(seed: u64, is_plain: bool) -> Sandbox {
    const OPERATIONS: usize = 16;
    let dice = &mut Dice(seed);
    let spell = |dice: &mut Dice, choices: &[Spellings]| {
        let (quick, plain) = dice.pick(choices);
        if is_plain { plain } else { quick }
    };
    let mut rules = String::new();
    let mut moves = format!("pool K = [{}]\n", listed(KEYS, |at| format!("\"k{at}\"")));
    for at in 0..OPERATIONS {
        let [first, second, third] = [(); 3].map(|()| spell(dice, &WRITES));
        let [condition, required] = [(); 2].map(|()| spell(dice, &TESTS));
        rules += &format!(
            "op o{at}(k: K, j: K, n: int(0..3)) {{
              if true {{ {first} }}
              if {condition} {{ {second} }} else {{ {third}; set box.count += 1 }}
              require n > 1 or ({required})
            }}\n"
        );
        moves +=
            &format!("2: o{at}(any, any, any)\n1: for x in {}: o{at}(x, any, any)\n", spell(dice, &BINDERS));
    }
    suite(OPERATIONS, &format!("{rules}generate {{\n{moves}}}"), "")
}

/// The steps and the answer of each scenario.
fn drawn(sandbox: &Sandbox, flags: &str) -> Vec<(Vec<Value>, Value)> {
    sandbox.ok(&format!("generate suite --count 2 --steps 250 --format jsonl --out drawn {flags}"));
    let rows = sandbox.rows_with_steps("drawn").into_iter();
    rows.map(|(row, steps)| (steps, row["expected_state"].clone())).collect()
}

#[test]
fn quick_and_plain_spellings_draw_the_same_scenarios() {
    for seed in seeds(0..6) {
        let flags = if seed % 2 == 0 { "" } else { "--relevant 2" };
        let [quick, plain] = [false, true].map(|is_plain| drawn(&random_program(seed, is_plain), flags));
        assert!(quick == plain, "the two spellings of program {seed} disagree");
    }
}

#[test]
fn a_watched_invariant_fails_at_the_same_step_as_a_full_check() {
    let writes = WRITES.map(|(quick, _)| quick);
    let writes =
        writes.iter().filter(|write| !["set s = s + [k, j]", "add t { id: j, v: n }"].contains(write));
    let writes: Vec<&str> = writes.copied().chain(["set cap = 4 + n"]).collect();
    let operation = |(at, write): (usize, &&str)| {
        format!("op o{at}(k: K, j: K, n: int(0..3)) {{ if m lacks k {{ set m[k] = 0 }}; {write} }}\n")
    };
    let rules: String = writes.iter().enumerate().map(operation).collect();
    let rules = rules + "fn is_known(x: K) -> bool = m has x or t has x\n";
    let dice = &mut Dice(seeds(0..1).start);
    for invariant in INVARIANTS {
        let mut scenarios = String::new();
        for number in 0..12 {
            scenarios += &format!("scenario s{number} {{\nfamily f\n");
            for _ in 0..400 {
                let [write, k, j, n] = [writes.len(), KEYS, KEYS, 4].map(|bound| dice.below(bound));
                scenarios += &format!("o{write}(\"k{k}\", \"k{j}\", {n})\n");
            }
            scenarios += "}\n";
        }
        // Nothing inside a function is watched.
        let [watched, full] = [invariant, "holds()"].map(|test| {
            let rules = format!("{rules}fn holds() -> bool = {invariant}\ninvariant kept = {test}");
            let stderr = suite(writes.len(), &rules, &scenarios).run("check suite").stderr;
            stderr.lines().filter(|line| line.starts_with("error")).map(String::from).collect::<Vec<_>>()
        });
        assert_eq!(watched, full, "{invariant}");
        assert!(
            full.iter().any(|error| error.contains(", in step")),
            "no step breaks `{invariant}`: {full:?}"
        );
    }
}

#[test]
fn a_watched_invariant_turns_down_the_same_built_in_steps() {
    let invariant = "(all x in s: box.inner has x or log has x) and not any r in t: r.v == 3 and s has r.id";
    let [watched, full] = [invariant, "holds()"].map(|test| {
        let rules = format!(
            "fn holds() -> bool = {invariant}\ninvariant kept = {test}
            generate {{
              pool K = [{}]
              initial {{ cap: 5 }}
              3: add s any; 1: remove s any; 2: add box.inner any; 2: remove box.inner any
              1: add log any; 2: remove log any; 2: add t {{ id: any, v: 3 }}; 1: remove t any
            }}",
            listed(KEYS, |at| format!("\"k{at}\""))
        );
        let sandbox = suite(0, &rules.replace("; ", "\n"), "");
        sandbox.write("suite/templates/en.yaml", "{}");
        drawn(&sandbox, "--relevant 2")
    });
    assert!(watched == full);
}

#[test]
fn a_guard_reads_long_collections_as_it_reads_copies_of_them() {
    let guards = [
        ("k in state.s", "k in state.s | list"),
        ("k not in state.m", "k not in state.m | list"),
        ("{'id': k, 'v': n} in state.pairs", "{'id': k, 'v': n} in state.pairs | list"),
        ("(state.m[k] | default(9)) == n", "[k, n] in state.m | items | map('list') | list"),
        ("(state.t | last).v == n", "(state.t | list)[-1].v == n"),
        ("state.m[state.m | last] == n", "state.m[(state.m | list)[-1]] == n"),
        ("state.s | length is even and state.s != []", "state.s | list | length is even"),
    ];
    let rules = format!(
        "op o0(k: K, j: K, n: int(0..3)) {{
          add s j; remove s k; remove m k; set m[j] = n; set t[j] = {{ id: j, v: n }}; add pairs {{ id: j, v: n }}
        }}
        generate {{ pool K = [{}] }}",
        listed(2 * KEYS, |at| format!("\"k{at}\""))
    );
    for (quick, plain) in guards {
        let [quick_prompt, plain_prompt] = [quick, plain].map(|guard| {
            let sandbox = suite(1, &rules, "");
            let phrasing = |word: &str, guard: &str| {
                format!("    - when: \"{guard}\"\n      text: {word} {{{{ k }}}} {{{{ j }}}} {{{{ n }}}}\n")
            };
            let phrasings = phrasing("holds", guard) + &phrasing("fails", &format!("not ({guard})"));
            sandbox.write("suite/templates/en.yaml", format!("operations:\n  o0:\n{phrasings}"));
            sandbox.ok("generate suite --count 1 --steps 150 --out drawn");
            text(&sandbox.rows("drawn")[0]["prompt"]).to_lowercase()
        });
        assert_eq!(quick_prompt, plain_prompt, "{quick}");
        assert!(quick_prompt.contains("holds \"") && quick_prompt.contains("fails \""), "{quick}");
    }
}

/// Paid for as scans, these would need hundreds of times the fuel of a step.
#[test]
fn fuel_lasts_for_searches_of_long_collections() {
    let sandbox = Sandbox::with_suite(
        "contract c {
          record Row { id: int, v: int }
          state { hidden s: set<Row> = [], hidden t: table<Row, id> = [], hidden xs: list<int> = [], left: int = 0 }
          op fill() {
            for n in range(0, 50000) {
              add s { id: n, v: 0 }; set t[n] = { id: n, v: 0 }; set xs = xs + [n]
              require s has { id: n / 2, v: 0 } and last(keys(t)) == n and take_last(xs, 1) == [n]
            }
          }
          op empty() {
            for n in range(0, 49999) { remove s { id: n, v: 0 }; remove t n; set xs = drop(xs, 1) }
            set left = len(s) + len(t) + len(xs)
          }
        }
        scenario one { family f; fill(); empty(); expect { left: 3 } }",
    );
    sandbox.replace("suite/suite.yaml", "[en, zh, mixed]", "[en]");
    sandbox.write("suite/templates/en.yaml", "operations: { fill: fill them, empty: empty them }");
    sandbox.ok("check suite");
}

/// Checked in full after each step, the invariant would need several times the fuel of a scenario.
#[test]
fn fuel_lasts_for_an_invariant_over_a_growing_set() {
    let sandbox = Sandbox::with_suite(
        "contract c {
          symbol K
          state { s: set<K> = [], m: map<K, int> = {} }
          op put(k: K) { add s k; set m[k] = 1 }
          invariant counted = all k in s: m has k and m[k] > 0
          generate { 1: put(fresh) }
        }",
    );
    sandbox.replace("suite/suite.yaml", "[en, zh, mixed]", "[en]");
    sandbox.write("suite/templates/en.yaml", "operations: { put: 'put {{ k }}' }");
    sandbox.ok("generate suite --count 1 --steps 25000 --format jsonl --out drawn");
    assert_eq!(sandbox.rows_with_steps("drawn")[0].1.len(), 25_000);
}
