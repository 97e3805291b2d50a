//! `score --html`: what the page holds, and where it may be written. `tests/browser` tries what it shows.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_holds, hashes_in, text};

const HOSTILE: &str = "</script><!--<script><img src=x onerror=alert(1)> & {{ data }} 短信\r\n\0\u{2028}";

const LONG_NAME: usize = 250;
/// Positions in the list that the page holds for a scenario.
const ID: usize = 0;
const OUTCOMES: usize = 3;
const DETAILS: usize = 5;

struct Page {
    html: String,
    data: Value,
}

impl Page {
    fn of(sandbox: &Sandbox, arguments: &str) -> Page {
        assert_holds(
            &sandbox.ok(&format!("score release {arguments} --html report.html")).stderr,
            &["wrote report.html"],
        );
        let html = sandbox.read("report.html");
        let start = html.split_once(r#"<script id="data" type="application/json">"#).unwrap().1;
        let data = serde_json::from_str(start.split_once("</script>").unwrap().0).unwrap();
        Page { html, data }
    }

    /// Puts a stored text together, as the page's script does.
    fn text(&self, position: &Value) -> String {
        match &self.data["texts"][position.as_u64().unwrap() as usize] {
            Value::String(text) => text.clone(),
            Value::Array(positions) => positions.iter().map(|position| self.text(position)).collect(),
            gap => format!("({} left out)", gap["omitted"]),
        }
    }

    fn scenarios(&self) -> &[Value] {
        self.data["scenarios"].as_array().unwrap()
    }

    fn outcome(&self, scenario: &Value, cell: usize) -> &Value {
        &self.data["outcomes"][scenario[OUTCOMES][cell].as_u64().unwrap() as usize]
    }

    fn verdicts(&self, scenario: &Value) -> Vec<&str> {
        let cells = 0..scenario[OUTCOMES].as_array().unwrap().len();
        cells.map(|cell| text(&self.outcome(scenario, cell)["verdict"])).collect()
    }

    /// The replies whose texts the page has.
    fn replies(&self) -> impl Iterator<Item = &Value> {
        self.scenarios().iter().filter_map(|scenario| scenario[DETAILS]["replies"].as_array()).flatten()
    }

    fn failures_in_full(&self) -> usize {
        self.replies().filter(|reply| !reply["problem"].is_null()).count()
    }
}

fn right(row: &Value) -> String {
    row["expected_state"].to_string()
}

fn generated(scenarios: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .ok(&format!("generate patch-contracts --count {scenarios} --seed 1 --format jsonl --out release"));
    sandbox
}

#[test]
fn each_failure_has_its_prompt_response_and_difference() {
    let sandbox = Sandbox::with_release("patch-contracts");
    sandbox.respond("release", "idle.jsonl", |row| row["initial_state"].to_string());
    let (page, rows) = (Page::of(&sandbox, "idle.jsonl"), sandbox.rows("release"));
    let report = sandbox.ok("score release idle.jsonl --json --html other.html").json();
    assert_eq!((page.failures_in_full(), sandbox.read("other.html")), (rows.len(), page.html.clone()));
    for (at, row) in rows.iter().enumerate() {
        let scenario = &page.scenarios()[at / 3];
        let details = &scenario[DETAILS];
        let reply = &details["replies"][at % 3];
        let judged = &report["failures"][at];
        let parts = details["prompts"][at % 3]["parts"].as_array().unwrap();
        assert_eq!(parts.iter().map(|part| page.text(part)).collect::<String>(), text(&row["prompt"]));
        assert_eq!(page.text(&reply["response"]), row["initial_state"].to_string());
        assert_eq!(page.text(&reply["problem"]), text(&judged["problem"]));
        let answer: Value = serde_json::from_str(&page.text(&details["answer"])).unwrap();
        assert_eq!(answer, row["expected_state"]);
        assert_eq!(page.outcome(scenario, at % 3).get("mistakes").unwrap_or(&json!([])), &judged["mistakes"]);
    }
    assert_eq!(page.data["runs"][0]["by_family"], report["by_family"]);
}

#[test]
fn a_failure_names_the_mistake_that_gives_it() {
    let sandbox = Sandbox::with_release("patch-contracts");
    // Where an amount was given in hours, this leaves it in hours.
    sandbox.respond("release", "r.jsonl", |row| {
        let mut answer = row["expected_state"].clone();
        if let Some(minutes) = answer["delay_minutes"].as_u64() {
            answer["delay_minutes"] = json!(minutes / 60);
        }
        answer.to_string()
    });
    let page = Page::of(&sandbox, "r.jsonl");
    let outcomes =
        page.scenarios().iter().flat_map(|scenario| (0..3).map(|cell| page.outcome(scenario, cell)));
    let names = outcomes.filter_map(|outcome| outcome["mistakes"].as_array()).flatten();
    let charted = &page.data["runs"][0]["by_mistake"][0];
    assert_eq!(charted["responses"], names.filter(|name| charted["name"] == **name).count());
}

#[test]
fn runs_stand_side_by_side() {
    let sandbox = Sandbox::with_release("patch-contracts");
    sandbox.respond("release", "good.jsonl", right);
    sandbox.respond("release", "poor.jsonl", |row| match text(&row["instruction_language"]) {
        "en" => format!("```json\n{}\n```", right(row)),
        "zh" => "{}".into(),
        _ => row["initial_state"].to_string(),
    });
    let page = Page::of(&sandbox, "good.jsonl poor.jsonl");
    assert!(page.data["runs"][0]["label"] == "good" && page.data["runs"][1]["passed"] == 0);
    assert_eq!(page.data["languages"], json!(["en", "zh", "mixed"]));
    for scenario in page.scenarios() {
        assert_eq!(page.verdicts(scenario), ["pass", "pass", "pass", "parse", "schema", "value"]);
    }
    assert_eq!(page.outcome(&page.scenarios()[0], 3)["extracted"], true);
    assert_eq!(page.data["fails_alone"], json!([0, 36]));
    assert_eq!(page.replies().count(), 72);
}

#[test]
fn text_stays_text_and_nothing_is_fetched() {
    let sandbox = Sandbox::with_release("patch-contracts");
    let record = |row: Value| json!({"id": row["id"], "response": HOSTILE, "model": "</noscript><img>", "finish_reason": HOSTILE});
    sandbox.write_jsonl("r.jsonl", sandbox.rows("release").into_iter().map(record));
    sandbox.replace("release/manifest.json", "\"version\": \"", "\"version\": \"</title><img>");
    let page = Page::of(&sandbox, "r.jsonl");
    assert_eq!(page.text(&page.replies().next().unwrap()["response"]), HOSTILE);
    for (markup, times) in [("<script", 2), ("</script", 2), ("</noscript", 1), ("</title", 1)] {
        assert_eq!(page.html.matches(markup).count(), times, "{markup}");
    }
    for absent in ["<img", "<!--", "<link", "://", "url(", "@import", "innerHTML", "insertAdjacentHTML"] {
        assert!(!page.html.contains(absent), "{absent}");
    }
    assert_holds(&page.html, &["default-src 'none'", "prefers-color-scheme: dark"]);
}

#[test]
fn a_void_run_has_no_figures_and_a_subset_is_labelled() {
    let sandbox = Sandbox::with_release("reservation-replay");
    let record = |(at, row): (usize, Value)| match at {
        0 => json!({"id": row["id"], "error": "HTTP 500"}),
        _ => json!({"id": row["id"], "response": right(&row)}),
    };
    sandbox.write_jsonl("r.jsonl", sandbox.rows("release").into_iter().enumerate().map(record));
    let void = Page::of(&sandbox, "r.jsonl");
    let rows = sandbox.rows("release").len();
    let named = json!({"label": "r", "model": null, "run": null, "subset": null, "reading": "strict", "void": true,
        "total": rows, "groups_total": rows / 3, "passed": null, "failed_calls": 1});
    assert_eq!(void.data["runs"][0], named);
    assert_eq!(void.verdicts(&void.scenarios()[0]), ["error", "pass", "pass"]);
    assert_holds(&void.html, &["<pre>r: void, reading: strict\n\nvoid: in this suite"]);
    let subset = Page::of(&sandbox, "r.jsonl --lang zh");
    assert!(subset.data["runs"][0]["subset"] == "zh" && subset.data["languages"] == json!(["zh"]));
    assert!(subset.verdicts(&subset.scenarios()[0]) == ["pass"] && subset.html.contains("subset: `zh` only"));
}

#[test]
fn ten_thousand_failures_fit_with_each_preamble_stored_once() {
    let sandbox = generated(3_334);
    sandbox.respond("release", "r.jsonl", |row| format!("{} {}", row["id"], row["initial_state"]));
    let page = Page::of(&sandbox, "r.jsonl");
    assert_eq!(page.failures_in_full(), 10_002);
    assert_eq!(page.html.matches("Apply the numbered steps").count(), 1);
    assert!(page.html.len() < 6 << 20, "{}", page.html.len());
}

#[test]
fn long_responses_are_clipped_and_their_sum_is_bounded() {
    let sandbox = generated(40);
    sandbox.respond("release", "r.jsonl", |row| format!("{0}{1}{0}终", text(&row["id"]), "<".repeat(60_000)));
    let page = Page::of(&sandbox, "r.jsonl");
    let response = page.text(&page.replies().next().unwrap()["response"]);
    let id = text(&sandbox.rows("release")[0]["id"]).to_string();
    let (start, end) = ("<".repeat(25_000 - id.len()), "<".repeat(24_999 - id.len()));
    assert!(response == format!("{id}{start}({} left out){end}{id}终", 10_001 + 2 * id.len()));
    assert!((40..120).contains(&page.failures_in_full()) && page.html.len() < 17 << 20);
    assert!(page.scenarios().len() == 40 && page.verdicts(&page.scenarios()[39]) == ["parse"; 3]);
}

#[test]
fn late_failures_take_the_room_of_early_passes() {
    let sandbox = generated(40);
    let failing: Vec<Value> = sandbox.rows("release")[69..].iter().map(|row| row["id"].clone()).collect();
    sandbox.respond("release", "r.jsonl", |row| {
        let answer = if failing.contains(&row["id"]) { "{}".into() } else { right(row) };
        format!("{0}{1}{0} {answer}", text(&row["id"]), "<".repeat(49_000))
    });
    let page = Page::of(&sandbox, "r.jsonl --read final");
    assert!(page.failures_in_full() == 51 && page.data["has_every_failure"] == true);
    assert!((52..69).contains(&page.replies().count()) && page.html.len() < 17 << 20);
}

#[test]
fn past_the_listings_limit_scenarios_that_fail_come_first() {
    // Long names fill the listing with few rows.
    let name = |at: usize| format!("{}{at}", "n".repeat(LONG_NAME));
    let count = (4 << 20) / LONG_NAME;
    let scenarios: String =
        (0..count).map(|at| format!("scenario {} {{ family f; set n = {at} }}\n", name(at))).collect();
    let sandbox = Sandbox::with_suite(&format!("contract c {{ state {{ n: int = -1 }} }}\n{scenarios}"));
    sandbox.replace("suite/suite.yaml", "en, zh, mixed", "en");
    sandbox.ok("build suite --out release");
    let last = name(count - 1);
    sandbox.respond(
        "release",
        "r.jsonl",
        |row| if row["pair_id"] == last { "{}".into() } else { right(row) },
    );
    let page = Page::of(&sandbox, "r.jsonl");
    assert!((count / 2..count).contains(&page.scenarios().len()) && page.html.len() < 11 << 20);
    assert!(page.scenarios().last().unwrap()[ID] == last && page.failures_in_full() == 1);
    assert_eq!(page.data["runs"][0]["passed"], count - 1);
}

#[test]
fn only_an_untouched_page_is_replaced_in_silence() {
    let sandbox = Sandbox::with_release("patch-contracts");
    sandbox.respond("release", "r.jsonl", right);
    let page = Page::of(&sandbox, "r.jsonl").html;
    let other = Page::of(&sandbox, "r.jsonl --lang zh").html;
    for (earlier, warns) in [
        (other.clone(), false),
        (other.replace('\n', "\r\n"), false),
        (String::new(), false),
        (other.replace("<h1>", "<h1>Our "), true),
        (other + "<p>A note.</p>", true),
        ("<p>My own page.</p>".into(), true),
    ] {
        sandbox.write("report.html", earlier);
        let told = sandbox.ok("score release r.jsonl --html report.html").stderr;
        assert_eq!(told.starts_with("warning: replaced `report.html`"), warns, "{told}");
        assert!(sandbox.read("report.html") == page);
    }
}

#[test]
fn a_refusal_leaves_every_file_as_it_was() {
    let sandbox = Sandbox::with_release("patch-contracts");
    sandbox.respond("release", "r.jsonl", right);
    sandbox.respond("release", "named.html", right);
    sandbox.write("short.jsonl", sandbox.read("r.jsonl").lines().next().unwrap());
    Page::of(&sandbox, "r.jsonl");
    let before = hashes_in(&sandbox.path(""));
    for (arguments, message) in [
        ("short.jsonl --html report.html", "are missing"),
        ("short.jsonl --html new.html", "are missing"),
        ("--html short.jsonl r.jsonl", "something other than a page"),
        ("named.html --html ./named.html", "something other than a page"),
        ("r.jsonl --html release/report.html", "inside the release's folder"),
        ("r.jsonl --html .", "is a folder"),
        ("r.jsonl --html r.jsonl/report.html", "cannot write"),
    ] {
        sandbox.refused(&format!("score release {arguments}"), &[message]);
    }
    assert_eq!(hashes_in(&sandbox.path("")), before);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_leaves_the_old_page() {
    let sandbox = Sandbox::with_release("patch-contracts");
    sandbox.respond("release", "r.jsonl", right);
    sandbox.write("report.html", "old");
    let before = hashes_in(&sandbox.path(""));
    // A limit on the size of files stands in for a full disk.
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" score release r.jsonl --html report.html";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_scenc")]).current_dir(sandbox.path(""));
    assert_holds(
        &crate::support::Output::of(&mut shell).with_status(1).stderr,
        &["cannot write `report.html`"],
    );
    assert_eq!(hashes_in(&sandbox.path("")), before);
}
