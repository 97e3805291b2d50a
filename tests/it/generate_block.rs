//! The language of the `generate` block.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::support::{Sandbox, assert_holds, text};

const WORDING: &str = "rules:\n  adding: Bumping adds to n, and the end doubles it.\n\
    operations:\n  bump: add {{ by }} to n\n  end: reach the end\n\
    questions:\n  twice: What is twice n?\n  is_over: Is n over {{ limit }}?\n";

/// An English suite of this edition.
fn suite(edition: u8, source: &str, wording: &str) -> Sandbox {
    let sandbox = Sandbox::with_suite(source);
    sandbox.replace("suite/suite.yaml", "edition: 1", &format!("edition: {edition}"));
    sandbox.replace("suite/suite.yaml", "[en, zh, mixed]", "[en]");
    if !wording.is_empty() {
        sandbox.write("suite/templates/en.yaml", wording);
    }
    sandbox
}

fn counter(edition: u8, block: &str) -> Sandbox {
    let source = format!(
        "contract counter {{
           state {{ n: int = 1 }}
           op bump(by: int(1..50)) {{ set n += by }}
           op end() {{ set n = n * 2 }}
           fn twice() -> int = 2 * n
           fn is_over(limit: int(0..150)) -> bool = n > limit
           generate {{\n{block}\n}}
         }}"
    );
    suite(edition, &source, WORDING)
}

fn asks(row: &Value) -> bool {
    row["expected_state"].get("answer").is_some()
}

#[test]
fn a_release_mixes_scenarios_that_ask_with_ones_that_do_not() {
    for edition in [1, 2] {
        let sandbox = counter(edition, "3: bump(any); 1: end(); 1: ask twice(); 3: end");
        sandbox.ok("generate suite --count 200 --steps 4 --relevant 2 --out drawn");
        let rows = sandbox.rows("drawn");
        let asking = rows.iter().filter(|row| asks(row)).count();
        assert!((25..=75).contains(&asking), "{asking} of 200 ask");
        assert!(rows.iter().all(|row| text(&row["prompt"]).contains("What is twice n?") == asks(row)));
        assert!(rows.iter().any(|row| text(&row["prompt"]).contains("each the end")));
        let answers = ["- The final state: `n: int`", "- Where `twice` is asked: `answer: int`"];
        assert_holds(&sandbox.read("drawn/README.md"), &answers);
        sandbox.ok("verify drawn");
        sandbox.respond("drawn", "right.jsonl", |row| row["expected_state"].to_string());
        assert_holds(&sandbox.ok("score drawn right.jsonl").stdout, &["200/200"]);
        for target in ["inspect", "lm-eval"] {
            sandbox.ok(&format!("export drawn --to {target} --out {target}"));
        }
    }
}

#[test]
fn end_is_refused_where_it_cannot_work() {
    counter(2, "1: for k in range(1, 3): end").refused("check suite", &["`end` takes no `for` or `let`"]);
    let source = "contract c { state { given n: int = 0 }; fn twice() -> int = 2 * n; generate { 1: end } }";
    suite(2, source, "").refused("check suite", &["would ask for nothing", "main.scn:1:"]);
}

fn party(block: &str) -> Sandbox {
    let source = format!(
        "contract party {{
           symbol Person; symbol Gift; enum Game {{ cards, darts, quiz }}
           state {{ holds: map<Person, Gift> = {{}}; games: list<Game> = [] }}
           op swap(a: Person, b: Person) {{ let gift = holds[a]; set holds[a] = holds[b]; set holds[b] = gift }}
           op arrive(who: Person, gift: Gift) {{ set holds[who] = gift }}
           op leave(guest: Person) {{ remove holds guest }}
           op play(game: Game) {{ add games game }}
           generate {{
             pool Person = [\"Ann\", \"Ann\", \"Bo\", \"Cy\", \"Dee\", \"Eli\"]
             pool Gift = [\"ball\", \"book\", \"drum\", \"kite\", \"lamp\", \"vase\"]\n{block}\n}}
         }}"
    );
    let wording = "rules:\n  all: Swapping trades gifts, arriving sets one, leaving removes it, and playing adds to games.\n\
        operations:\n  swap: swap {{ a }} with {{ b }}\n  arrive: let {{ who }} bring {{ gift }}\n  \
        leave: let {{ guest }} go\n  play: play {{ game }}\n";
    suite(1, &source, wording)
}

/// Each scenario's row and steps, and what was said on standard error.
fn drawn(sandbox: &Sandbox, flags: &str) -> (Vec<(Value, Vec<Value>)>, String) {
    let output = sandbox.ok(&format!("generate suite {flags} --out drawn"));
    sandbox.ok("verify drawn");
    (sandbox.rows_with_steps("drawn"), output.stderr)
}

fn families(sandbox: &Sandbox) -> BTreeSet<String> {
    let (scenarios, _) = drawn(sandbox, "--count 60 --steps 4");
    scenarios.iter().map(|(row, _)| text(&row["family"]).into()).collect()
}

#[test]
fn samples_are_distinct_and_shuffles_reach_every_order() {
    let sandbox = party(
        "initial { let n: int(3..5) = any; holds: zip(sample(Person, n), shuffle(Gift)), games: shuffle(Game) }
         3: let pair = sample(holds, 2): swap(pair[0], pair[1])
         1: for game in Game where game != quiz: let same: Game = game: play(same)",
    );
    let (mut sizes, mut orders) = (BTreeSet::new(), BTreeMap::<String, usize>::new());
    let (scenarios, stderr) = drawn(&sandbox, "--count 600 --steps 3");
    for (row, steps) in &scenarios {
        let holds = row["initial_state"]["holds"].as_object().unwrap();
        assert_eq!(holds.values().map(text).collect::<BTreeSet<_>>().len(), holds.len());
        sizes.insert(holds.len());
        *orders.entry(row["initial_state"]["games"].to_string()).or_default() += 1;
        for step in steps {
            assert!(step["args"]["a"].is_null() || step["args"]["a"] != step["args"]["b"], "{step}");
            assert_ne!(step["args"]["game"], "quiz");
        }
    }
    assert_eq!(sizes, BTreeSet::from([3, 4, 5]));
    assert!(orders.len() == 6 && orders.values().all(|times| (65..135).contains(times)), "{orders:?}");
    assert!(!stderr.contains("dropped"), "{stderr}");
}

#[test]
fn a_sample_that_is_too_large_is_an_error_or_a_warning() {
    let generate = "generate suite --count 20 --out drawn";
    party("initial { games: sample(Game, 4) }")
        .refused("check suite", &["a sample of 4 cannot be drawn from 3"]);
    party("initial { let n: int(5..6) = any; holds: zip(sample(Person, n), Gift) }")
        .refused(generate, &["a sample of 6 cannot be drawn from 5", "main.scn:11:"]);
    party("initial { games: sample(Game, -1) }").refused(generate, &["a sample of -1"]);
    party("initial { holds: zip(Person, sample(Gift, 2)) }")
        .refused(generate, &["values for only 2 of 5 keys"]);
    party("initial { holds: zip([\"a\", \"a\"], Gift) }").refused(generate, &["the key `a` twice"]);
    let sandbox = party("1: arrive(any, any); 1: let pair = sample(holds, 2): swap(pair[0], pair[1])");
    assert_holds(&sandbox.ok(generate).stderr, &["warning: dropped", "a sample of 2 cannot be drawn from"]);
}

#[test]
fn misplaced_forms_are_refused_with_a_hint() {
    for (block, said) in [
        ("pool game = shuffle(Game)", "`shuffle` cannot be used here"),
        ("1: play(first(sample(Game)))", "and then a count"),
        ("1: play(first(shufle(Game)))", "did you mean `shuffle`?"),
        ("initial { let m = zip([1], Gift) }", "a list of keys"),
        ("initial { games: [], games: [] }", "the field `games` appears twice"),
        ("initial { let n = 2 }; 1: play(games[n])", "unknown name `n`"),
        ("let n = 3", "inside the `initial`"),
        ("1: play(any) family games", "only a move that ends a scenario"),
        ("family a; family by question", "one `family` with no condition"),
        ("family a where any", "unknown name `any`"),
        ("family \"a b\"", "expected"),
        ("1: end family a; 1: end", "one of several `end` moves"),
    ] {
        party(block).refused("check suite", &[said]);
    }
}

#[test]
fn a_contract_keeps_its_own_names() {
    let source = "contract c {
        enum Side { left, right }
        state { left: Side = right; let: int = 0; by: list<int> = [] }
        fn shuffle(n: int) -> int = n + 100
        generate {
          pool Side = [left]
          initial { let: shuffle(1) }
          1: set left = any; 1: add by any
          family by
        }
    }";
    for (row, _) in drawn(&suite(1, source, ""), "--count 10 --steps 30").0 {
        assert_eq!(row["family"], "by");
        assert_eq!(row["expected_state"]["let"], 101);
        assert_eq!(row["expected_state"]["left"], "left");
    }
}

#[test]
fn a_pool_follows_the_state_and_an_empty_one_stops_its_move() {
    let pools = "pool guest = keys(holds); pool who = [p for p in Person where holds lacks p]\n";
    let sandbox = party(&format!("{pools} 1: arrive(any, any); 2: leave(any)"));
    let (scenarios, stderr) = drawn(&sandbox, "--count 50 --steps 15");
    for (_, steps) in &scenarios {
        let mut present = BTreeSet::new();
        for step in steps {
            match step["args"]["who"].as_str() {
                Some(who) => assert!(present.insert(who), "{step}"),
                None => assert!(present.remove(text(&step["args"]["guest"])), "{step}"),
            }
        }
    }
    assert!(!stderr.contains("dropped"), "{stderr}");

    sandbox.replace("suite/main.scn", "pool Gift = [", "pool Gift = values(holds) + [");
    sandbox.write("suite/one.scn", "scenario one { family f; arrive(\"Zed\", \"cup\") }");
    sandbox.ok("vary suite --transform rename --out varied");
    assert_eq!(sandbox.rows("varied").len(), 2);
}

#[test]
fn a_pool_follows_the_state_through_a_call_only_in_edition_2() {
    for (edition, last) in [(1, 1), (2, 5)] {
        let source = "contract c { state { xs: list<int> = [] }; fn next() -> list<int> = [len(xs) + 1]
            generate { pool xs = next(); initial {}; 1: add xs any } }";
        let (scenarios, _) = drawn(&suite(edition, source, ""), "--count 1 --steps 5");
        assert_eq!(scenarios[0].0["expected_state"]["xs"][4], last);
    }
}

#[test]
fn families_go_by_question_or_as_the_author_says() {
    let moves = "5: bump(any); 1: ask twice(); 1: ask is_over(any); 1: end";
    for (edition, line, expected) in [
        (1, "", vec!["generated"]),
        (2, "", vec!["generated", "is_over", "twice"]),
        (1, "family by question", vec!["generated", "is_over", "twice"]),
        (2, "family 加-1", vec!["加-1"]),
    ] {
        assert_eq!(Vec::from_iter(families(&counter(edition, &format!("{moves}\n{line}")))), expected);
    }
    let block = "5: bump(any); 1: ask twice(); 1: ask is_over(any) family yes-no; 1: end family whole
        family rest; family huge where n > 110; family large where n > 70";
    for (row, _) in drawn(&counter(2, block), "--count 90 --steps 4").0 {
        let expected = match &row["expected_state"]["answer"] {
            Value::Null => "whole",
            Value::Bool(_) => "yes-no",
            twice if twice.as_i64() > Some(220) => "huge",
            twice if twice.as_i64() > Some(140) => "large",
            _ => "rest",
        };
        assert_eq!(row["family"], expected);
    }
    let faulty = counter(2, "family odd where n / (n - n) > 0");
    faulty.refused("generate suite --count 2 --out drawn", &["in the condition of the family `odd`"]);
}

#[test]
fn a_family_that_looks_like_a_date_is_loaded_as_text() {
    let sandbox = counter(2, "family 2024-01-01");
    assert_eq!(Vec::from_iter(families(&sandbox)), ["2024-01-01"]);
    assert_holds(&sandbox.read("drawn/README.md"), &["looks like a date"]);
}

#[test]
fn edition_2_draws_from_a_whole_range_and_still_collides() {
    let source =
        "contract c { state { wide: int(0..30000) = 0; open: int(5..) = 5; ids: list<int(0..30000)> = [] } }";
    for (edition, top) in [(1, 20..21), (2, 28_000..30_001)] {
        let (scenarios, _) = drawn(&suite(edition, source, ""), "--count 200 --steps 12");
        let largest =
            |field| scenarios.iter().filter_map(|(row, _)| row["initial_state"][field].as_i64()).max();
        assert!(top.contains(&largest("wide").unwrap()));
        assert_eq!(largest("open"), Some(25));
        let repeats = scenarios.iter().filter(|(row, _)| {
            let ids = row["expected_state"]["ids"].as_array().unwrap();
            ids.iter().map(Value::as_i64).collect::<BTreeSet<_>>().len() < ids.len()
        });
        assert!(repeats.count() > 20);
    }
}

#[test]
fn corrections_correct_and_conditions_meet_null() {
    let state = "state { size: int(1..3) = 1; delay: int(0..9)? = 1 }";
    for block in ["", "generate { 1: set size = any; 1: correct size = any; 1: any }"] {
        let sandbox = suite(2, &format!("contract c {{ {state}; {block} }}"), "");
        let (mut corrections, mut on_null_field, mut against_null) = (0, 0, 0);
        for (row, steps) in drawn(&sandbox, "--count 200 --steps 14").0 {
            let mut state = row["initial_state"].clone();
            let mut set = BTreeSet::new();
            for step in &steps {
                let field = step["field"].as_str().unwrap_or_default();
                match text(&step["op"]) {
                    "set" => drop(set.insert(field)),
                    "correct" => {
                        assert!(set.contains(field) && state[field] != step["value"], "{step} in {state}");
                        corrections += 1;
                    }
                    "if" => {
                        on_null_field += usize::from(state[field].is_null());
                        against_null += usize::from(step["value"].is_null());
                    }
                    _ => {}
                }
                follow(step, &mut state);
            }
            assert_eq!(state, row["expected_state"]);
        }
        assert!(corrections > 100 && on_null_field > 10 && against_null > 10);
    }
}

/// Takes a built-in step on a state of optional integers.
fn follow(step: &Value, state: &mut Value) {
    let field = step["field"].as_str().unwrap_or_default();
    match text(&step["op"]) {
        "correct" => state[field] = step["value"].clone(),
        "set" => state[field] = step["values"].as_array().unwrap().last().unwrap().clone(),
        "clear" => state[field] = Value::Null,
        "if" => {
            let order =
                state[field].as_i64().zip(step["value"].as_i64()).map(|(held, other)| held.cmp(&other));
            let holds = match text(&step["test"]) {
                "==" => state[field] == step["value"],
                "!=" => state[field] != step["value"],
                "<" => order.is_some_and(|order| order.is_lt()),
                "<=" => order.is_some_and(|order| order.is_le()),
                ">" => order.is_some_and(|order| order.is_gt()),
                _ => order.is_some_and(|order| order.is_ge()),
            };
            let branch = &step[if holds { "then" } else { "else" }];
            branch.as_array().into_iter().flatten().for_each(|inner| follow(inner, state));
        }
        _ => {}
    }
}

#[test]
fn a_question_from_the_types_mostly_names_what_the_scenario_has() {
    let names: Vec<String> = (0..60).map(|number| format!("\"k{number}\"")).collect();
    let source = format!(
        "contract c {{ symbol Key; state {{ hidden xs: list<Key> = [] }}
           op note(key: Key) {{ add xs key }}
           fn times(key: Key) -> int = len([x for x in xs where x == key]) + len(xs)
           generate {{ pool Key = [{}] }} }}",
        names.join(", ")
    );
    let wording = "rules:\n  all: The score of a key is its notes plus all notes.\n\
        operations:\n  note: note {{ key }}\nquestions:\n  times: What is the score of {{ key }}?\n";
    for (edition, expected) in [(1, 0..35), (2, 70..101)] {
        let (scenarios, _) = drawn(&suite(edition, &source, wording), "--count 100 --steps 8..12");
        let known = scenarios.iter().filter(|(_, steps)| {
            let (question, notes) = steps.split_last().unwrap();
            notes.iter().any(|note| note["args"] == question["args"])
        });
        let known = known.count();
        assert!(expected.contains(&known), "{known} in edition {edition}");
    }
}
