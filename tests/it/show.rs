//! `show` on a release, and `--scn`.

use serde_json::Value;

use crate::support::{Sandbox, assert_holds, repo, text};

const UNTOLD: &str = "does not show where this step's words start and end";

const ODD: &str = r#"
contract odd {
  enum Side { left, right } interchangeable
  symbol Tag
  quantity Minutes { minute/minutes = 1, hour/hours = 60 }
  record Spot { side: Side, wait: Minutes? }
  state {
    note: text? = null
    wait: Minutes = 5
    spot: Spot = { side: left, wait: null }
    tags: map<Tag, int(-9..9)> = { "a": 1, "b": 2 }
    sides: map<Side, list<text>> = {}
  }
}
scenario texts {
  family 文本
  initial { tags: { "b": 2, "a": 1 }, sides: { right: ["}", "// no"] } }
  set note = "q\"\\ \n\t\u0000\u007f\u202e\u2028😀 {{ x }}" then null
  set wait = 1 hour 15 minutes then 3/2 hours then 1.25 hours then 7
  set spot = { side: right, wait: 2 hours }
  set tags = { "x y": -3 }
  dont clear sides
  if wait > 1 hour { } else if note == null { clear spot.wait; keep note } else { remove tags "x y" }
  expect { wait: 7 }
  mistake keeps-note { note: "q" }
}
"#;

fn shipped_suites() -> Vec<String> {
    let folders = std::fs::read_dir(repo("scenarios")).unwrap().map(|entry| entry.unwrap().path());
    let suites = folders.filter(|folder| folder.join("suite.yaml").exists());
    suites.map(|folder| folder.file_name().unwrap().to_str().unwrap().into()).collect()
}

fn pair_ids(sandbox: &Sandbox, release: &str) -> Vec<String> {
    let cases = sandbox.jsonl(&format!("{release}/cases.jsonl"));
    cases.iter().map(|case| text(&case["pair_id"]).into()).collect()
}

/// Everything about a release's scenarios but their wording, as text, so that the order of keys counts.
fn contents(sandbox: &Sandbox, release: &str) -> Vec<String> {
    let describe = |(row, steps): (Value, Vec<Value>)| {
        let columns = ["id", "family", "initial_state", "expected_state"].map(|name| row[name].to_string());
        format!("{columns:?} {}", Value::from(steps))
    };
    sandbox.rows_with_steps(release).into_iter().map(describe).collect()
}

/// Makes `copy` a suite with the contract of `release` and the source that `show` prints from `from`.
fn assert_round_trip(sandbox: &Sandbox, suite: &str, release: &str, from: &str) {
    let _ = std::fs::remove_dir_all(sandbox.path("copy"));
    sandbox.ok(&format!("new copy --from {suite}"));
    for entry in std::fs::read_dir(sandbox.path("copy")).unwrap().map(|entry| entry.unwrap().path()) {
        if entry.extension().is_some_and(|extension| extension == "scn") {
            std::fs::remove_file(entry).unwrap();
        }
    }
    let settings = sandbox.read("copy/suite.yaml");
    sandbox.write("copy/suite.yaml", settings.split("\nvariants:").next().unwrap());
    let show = |id: &String| sandbox.ok(&format!("show {from} {id} --scn")).stdout;
    let sources: String = pair_ids(sandbox, release).iter().map(show).collect();
    sandbox.write("copy/all.scn", sandbox.read(&format!("{release}/contract.scn")) + "\n" + &sources);
    sandbox.ok("build copy --out again");
    assert_eq!(contents(sandbox, "again"), contents(sandbox, release));
}

#[test]
fn the_source_of_a_generated_scenario_builds_again() {
    for suite in shipped_suites() {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("generate {suite} --count 12 --out drawn"));
        assert_round_trip(&sandbox, &suite, "drawn", "drawn");
    }
}

#[test]
fn the_source_of_odd_values_and_variants_builds_again() {
    let sandbox = Sandbox::with_suite(ODD);
    sandbox.ok("build suite --out built");
    sandbox.ok("vary suite --transform rename+swap --count 2 --out varied");
    sandbox.ok("generate suite --count 25 --out drawn");
    for (release, from) in [("built", "suite"), ("built", "built"), ("varied", "varied"), ("drawn", "drawn")]
    {
        assert_round_trip(&sandbox, "suite", release, from);
    }
    let source = sandbox.ok("show suite texts --scn").stdout;
    assert!(source.starts_with("scenario texts {\n") && source.ends_with("\n}\n"), "{source}");
    assert_holds(
        &source,
        &["} else if note == null {", "expect { wait: 7 }", "mistake keeps-note { note: \"q\" }"],
    );
}

#[test]
fn a_suite_s_source_keeps_its_wording() {
    let sandbox = Sandbox::with_suite(
        "contract c { state { n: int = 0 } }
         scenario s { family f; set n = 1 say { en: \"make n {{ value }}\", zh: \"令 n 为 {{ value }}\", mixed: \"make n 为 {{ value }}\" } }",
    );
    sandbox.ok("build suite --out built");
    assert_round_trip(&sandbox, "suite", "built", "suite");
    let prompts = |release| sandbox.rows(release).into_iter().map(|row| row["prompt"].clone());
    assert!(prompts("again").eq(prompts("built")));
}

#[test]
fn a_release_is_shown_as_its_suite_is() {
    for suite in shipped_suites() {
        let sandbox = Sandbox::with_release(&suite);
        for id in pair_ids(&sandbox, "release").iter().step_by(5) {
            let show = |from: &str| {
                let shown = sandbox.ok(&format!("show {from} {id}")).stdout;
                // The place of a fault names another file.
                shown.split("\nthe mistake ").next().unwrap().to_string()
            };
            let (of_release, of_suite) = (show("release"), show(&suite));
            let is_story = !of_suite.contains("\n1. ");
            assert_eq!(of_release.lines().count(), of_suite.lines().count());
            for (found, wanted) in of_release.lines().zip(of_suite.lines()) {
                let is_untold = is_story && found.ends_with("start and end; see the prompt)");
                assert!(found == wanted || is_untold, "{suite} {id}: {found}\n{wanted}");
            }
        }
    }
}

#[test]
fn a_row_s_id_or_the_flag_chooses_languages() {
    let sandbox = Sandbox::with_suite(
        "contract c { state { n: int = 0 } }
         scenario a { family f; set n = 1 }
         scenario a-zh-too { family f; set n = 2 }",
    );
    sandbox.ok("build suite --out release");
    for from in ["suite", "release"] {
        let languages = |arguments: &str| -> Vec<String> {
            let shown = sandbox.ok(&format!("show {from} {arguments}")).stdout;
            assert_holds(&shown, &["scenario a, family f", "effect  n: 0 -> 1"]);
            let names =
                shown.lines().filter_map(|line| line.strip_prefix("--- prompt (")?.strip_suffix(") ---"));
            names.map(String::from).collect()
        };
        assert_eq!(languages("a"), ["en", "zh", "mixed"]);
        assert_eq!(languages("a-zh"), ["zh"]);
        assert_eq!(languages("a-zh --lang mixed --lang en"), ["en", "mixed"]);
        sandbox
            .refused(&format!("show {from} a --lang mixd"), &["no language `mixd`", "did you mean `mixed`?"]);
        sandbox.refused(&format!("show {from} a-zh-to"), &["has no scenario", "did you mean `a-zh-too`?"]);
    }
    sandbox.replace("release/test.jsonl", "\"expected_state\": {\"n\": 1}", "\"expected_state\": {\"n\": 3}");
    sandbox.refused("show release a", &["the release is damaged", "do not give its `expected_state`"]);
}

#[test]
fn words_that_cannot_be_told_apart_are_not_guessed() {
    let sandbox = Sandbox::with_suite(
        "contract c { state { n: int = 0 } }\nscenario s { family f; set n = 1; set n = 2 }",
    );
    sandbox.write("suite/templates/en.yaml", "joiners:\n  line: \"{{ step }}\"\n  between_steps: \" \"\n");
    sandbox.ok("build suite --out release");
    let shown = sandbox.ok("show release s-en").stdout;
    assert_eq!(shown.matches(UNTOLD).count(), 2, "{shown}");
    assert_holds(&shown, &[text(&sandbox.rows("release")[0]["prompt"]), "effect  n: 1 -> 2"]);
    assert!(!sandbox.ok("show release s-zh").stdout.contains(UNTOLD));
}
