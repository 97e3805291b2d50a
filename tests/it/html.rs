//! `score --html`: what the page holds, and where it may be written.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_holds, hashes_in, text};

const HOSTILE: &str = "</script><!--<script><img src=x onerror=alert(1)> & {{ data }} 短信\r\n\0\u{2028}";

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

    fn failures_in_full(&self) -> usize {
        self.scenarios()
            .iter()
            .filter_map(|scenario| scenario["failures"].as_object())
            .map(|found| found.len())
            .sum()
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
        let (failure, judged) = (&scenario["failures"][(at % 3).to_string()], &report["failures"][at]);
        let prompt = &scenario["prompts"][text(&row["instruction_language"])];
        assert_eq!(page.text(prompt), text(&row["prompt"]));
        assert_eq!(page.text(&failure["response"]), row["initial_state"].to_string());
        assert_eq!(page.text(&failure["problem"]), text(&judged["problem"]));
        let answer: Value = serde_json::from_str(&page.text(&scenario["answer"])).unwrap();
        assert_eq!(answer, row["expected_state"]);
        let mistakes = failure["mistakes"].as_array().into_iter().flatten().map(|name| page.text(name));
        assert_eq!(Value::from_iter(mistakes), judged["mistakes"]);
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
    let failures = page.scenarios().iter().filter_map(|scenario| scenario["failures"].as_object()).flatten();
    let positions = failures.filter_map(|(_, failure)| failure["mistakes"].as_array()).flatten();
    let names: Vec<String> = positions.map(|name| page.text(name)).collect();
    let charted = &page.data["runs"][0]["by_mistake"][0];
    assert_eq!(charted["responses"], names.iter().filter(|name| charted["name"] == **name).count());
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
    assert!(page.scenarios().iter().all(|scenario| scenario["verdicts"] == "000123"));
    assert_eq!(page.scenarios()[0]["failures"]["3"]["extracted"], true);
}

#[test]
fn text_stays_text_and_nothing_is_fetched() {
    let sandbox = Sandbox::with_release("patch-contracts");
    let record = |row: Value| json!({"id": row["id"], "response": HOSTILE, "model": "</noscript><img>", "finish_reason": HOSTILE});
    sandbox.write_jsonl("r.jsonl", sandbox.rows("release").into_iter().map(record));
    sandbox.replace("release/manifest.json", "\"version\": \"", "\"version\": \"</title><img>");
    let page = Page::of(&sandbox, "r.jsonl");
    assert_eq!(page.text(&page.scenarios()[0]["failures"]["0"]["response"]), HOSTILE);
    for (markup, times) in [("<script", 2), ("</script", 2), ("</noscript", 1), ("</title", 1)] {
        assert_eq!(page.html.matches(markup).count(), times, "{markup}");
    }
    for absent in ["<img", "<!--", "<link", "://", "url(", "@import", "innerHTML", "insertAdjacentHTML"] {
        assert!(!page.html.contains(absent), "{absent}");
    }
    assert_holds(&page.html, &["default-src 'none'", "prefers-color-scheme: dark"]);
}

#[test]
fn a_void_run_and_a_subset_are_labelled() {
    let sandbox = Sandbox::with_release("reservation-replay");
    let record = |(at, row): (usize, Value)| match at {
        0 => json!({"id": row["id"], "error": "HTTP 500"}),
        _ => json!({"id": row["id"], "response": right(&row)}),
    };
    sandbox.write_jsonl("r.jsonl", sandbox.rows("release").into_iter().enumerate().map(record));
    let void = Page::of(&sandbox, "r.jsonl");
    assert!(void.data["runs"][0]["void"] == true && void.data["runs"][0]["passed"].is_null());
    assert!(void.scenarios()[0]["verdicts"] == "400" && void.html.contains("void: in this suite"));
    let subset = Page::of(&sandbox, "r.jsonl --lang zh");
    assert!(subset.data["runs"][0]["subset"] == "zh" && subset.data["languages"] == json!(["zh"]));
    assert!(subset.scenarios()[0]["verdicts"] == "0" && subset.html.contains("subset: `zh` only"));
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
    let response = page.text(&page.scenarios()[0]["failures"]["0"]["response"]);
    let id = text(&sandbox.rows("release")[0]["id"]).to_string();
    let (start, end) = ("<".repeat(25_000 - id.len()), "<".repeat(24_999 - id.len()));
    assert!(response == format!("{id}{start}({} left out){end}{id}终", 10_001 + 2 * id.len()));
    assert!((40..120).contains(&page.failures_in_full()) && page.html.len() < 17 << 20);
    assert!(page.scenarios().len() == 40 && page.scenarios()[39]["verdicts"] == "111");
}

#[test]
fn past_the_grids_limit_only_scenarios_that_fail_are_listed() {
    let sandbox = generated(110);
    let rows = sandbox.rows("release");
    let record = |run: usize, at: usize| {
        let response = if (run, at) == (199, 329) { "{}".into() } else { right(&rows[at]) };
        json!({"id": rows[at]["id"], "response": response, "run": run})
    };
    sandbox.write_jsonl("r.jsonl", (0..200 * 330).map(|line| record(line / 330, line % 330)));
    let page = Page::of(&sandbox, "r.jsonl");
    assert_eq!((page.scenarios().len(), page.failures_in_full()), (101, 1));
    assert!(page.scenarios()[100]["id"] == rows[329]["pair_id"] && page.data["runs"][0]["passed"] == 330);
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
