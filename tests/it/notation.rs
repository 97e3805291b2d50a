//! Dates, clock times and money: in source, in JSON, in prose, and under a shift.

mod prose;
mod shift;

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, assert_holds, text};

/// It has only the built-in steps, so the built-in books word it in every language.
const DIARY: &str = r#"
contract diary {
  instant Day as date
  instant Time as clock
  instant Stamp as datetime
  quantity Price as money "EUR"
  state {
    arrival: Day = 2027-03-01
    breakfast: Time? = 09:30
    reminder: Stamp = 2027-02-28T18:00
    deposit: Price = 0.05
  }
}
scenario s {
  family basic
  set arrival = 2028-02-29
  set breakfast = 0:05
  set reminder = 1999-12-31T12:00
  set deposit = 1234.5
}
"#;

const LIBRARY: &str = r#"
contract library {
  instant Day as date
  instant Time as clock
  quantity Price as money "USD"
  quantity Minutes { minute/minutes = 1, hour/hours = 60 }
  state {
    due: Day = 2028-02-20
    visit: Time = 09:00
    owed: Price = 0
  }
  fn fee() -> Price = 1.25
  op renew(count: int(1..30)) { set due += count; set owed += fee() * count }
  op delay(by: Minutes) { set visit += by }
  op pay(sum: Price) { require sum <= owed; set owed -= sum }
  op reset(day: Day) { set due = day }
  mistake pays-twice breaks fees { op pay(sum: Price) { set owed -= 2 * sum } }
  generate {
    pool Day = range(2028-02-25, 2028-03-05)
    pool by = [15 minutes, 1 hour]
    3: renew(any)
    2: delay(any)
    2: pay(any)
    1: reset(any)
  }
}
scenario s {
  family basic
  renew(10)
  delay(1 hour 30 minutes)
  pay(10.00)
  expect { due: 2028-03-01, visit: 10:30, owed: 2.50 }
}
"#;

const LIBRARY_BOOK: &str = "
rules:
  fees: A renewal adds {{ fee() }} to owed for each day. A payment is taken from owed.
operations:
  renew: renew the book for {{ count }} more days
  delay: put off the visit by {{ by }}
  pay: pay {{ sum }}
  reset: make the book due on {{ day }}
";

fn suite(source: &str, languages: &str, book: &str) -> Sandbox {
    let sandbox = Sandbox::with_suite(source);
    sandbox.replace("suite/suite.yaml", "en, zh, mixed", languages);
    sandbox.replace("suite/suite.yaml", "edition: 1", "edition: 2");
    if !book.is_empty() {
        sandbox.write("suite/templates/en.yaml", book);
    }
    sandbox
}

fn library() -> Sandbox {
    suite(LIBRARY, "en", LIBRARY_BOOK)
}

#[test]
fn json_and_source_have_one_fixed_form() {
    let sandbox = suite(DIARY, "en", "");
    sandbox.ok("build suite --out release");
    let row = &sandbox.rows("release")[0];
    assert_eq!(
        row["initial_state"],
        json!({"arrival": "2027-03-01", "breakfast": "09:30", "reminder": "2027-02-28T18:00", "deposit": "0.05"})
    );
    assert_eq!(
        row["expected_state"],
        json!({"arrival": "2028-02-29", "breakfast": "00:05", "reminder": "1999-12-31T12:00", "deposit": "1234.50"})
    );
    assert_eq!(sandbox.json("release/manifest.json")["format_version"], 2);
    sandbox.ok("verify release");

    let source = sandbox.ok("show release s --scn").stdout;
    assert_holds(&source, &["= 2028-02-29\n", "= 00:05\n", "= 1999-12-31T12:00\n", "= 1234.50\n"]);
    sandbox.write("suite/main.scn", format!("{}{source}", DIARY.split_once("scenario").unwrap().0));
    sandbox.ok("build suite --out again");
    assert_eq!(&sandbox.rows("again")[0], row);
}

#[test]
fn both_scorers_take_only_that_form() {
    let texts: [(&str, Value, &str); 26] = [
        ("arrival", json!("2028-02-29"), "pass"),
        ("arrival", json!("2000-02-29"), "value"),
        ("arrival", json!("9999-12-31"), "value"),
        ("arrival", json!("2100-02-29"), "schema"),
        ("arrival", json!("2028-2-29"), "schema"),
        ("arrival", json!("2028-13-01"), "schema"),
        ("arrival", json!("0999-12-31"), "schema"),
        ("arrival", json!("10000-01-01"), "schema"),
        ("arrival", json!("2028-02-29\n"), "schema"),
        ("arrival", json!("２０２８-02-29"), "schema"),
        ("arrival", json!(21243), "schema"),
        ("breakfast", json!("23:59"), "value"),
        ("breakfast", json!(null), "value"),
        ("breakfast", json!("0:05"), "schema"),
        ("breakfast", json!("24:05"), "schema"),
        ("breakfast", json!("-00:05"), "schema"),
        ("reminder", json!("1999-12-31 12:00"), "schema"),
        ("reminder", json!("1999-12-31T12:00:00"), "schema"),
        ("reminder", json!("1999-12-30T36:00"), "schema"),
        ("deposit", json!("90071992547409.91"), "value"),
        ("deposit", json!("90071992547409.92"), "schema"),
        ("deposit", json!("1234.5"), "schema"),
        ("deposit", json!("01234.50"), "schema"),
        ("deposit", json!("+1234.50"), "schema"),
        ("deposit", json!("-0.00"), "schema"),
        ("deposit", json!(1234.5), "schema"),
    ];
    let sandbox = suite(DIARY, "en", "");
    sandbox.ok("build suite --out release");
    let right = &sandbox.rows("release")[0]["expected_state"];
    let replies = texts.iter().map(|(field, value, _)| {
        let mut reply = right.clone();
        reply[field] = value.clone();
        reply.to_string()
    });
    let replies: Vec<String> = replies.collect();
    let wanted: Vec<&str> = texts.iter().map(|(.., verdict)| *verdict).collect();

    let release = scenc::Release::open(sandbox.path("release")).unwrap();
    let item = release.items().unwrap().next().unwrap().unwrap();
    let rules = release.rules().unwrap();
    let verdict = |reply: &String| {
        let diagnosis = rules.judge(&item, reply, scenc::ReadMode::Strict).unwrap();
        format!("{:?}", diagnosis.verdict).to_lowercase()
    };
    assert_eq!(replies.iter().map(verdict).collect::<Vec<_>>(), wanted);

    let script = "import sys, strict_scorer; print(*(strict_scorer.Release().verdict('s-en', one) for one in sys.argv[1:]))";
    let mut python = Command::new("python3");
    python.args(["-B", "-c", script]).args(&replies).current_dir(sandbox.path("release"));
    assert_eq!(Output::of(&mut python).with_status(0).stdout.trim(), wanted.join(" "));
}

#[test]
fn a_mistaken_answer_may_leave_the_range_and_is_still_named() {
    let sandbox = library();
    assert_holds(&sandbox.ok("show suite s").stdout, &["pays-twice", "\"-7.50\""]);
    sandbox.ok("build suite --out release");
    let reply = json!({"due": "2028-03-01", "visit": "10:30", "owed": "-7.50"});
    sandbox.respond("release", "run.jsonl", |_| reply.to_string());
    assert_holds(&sandbox.ok("score release run.jsonl").stdout, &["pays-twice"]);
}

#[test]
fn a_stored_value_that_leaves_its_range_stops_the_step() {
    let sandbox = library();
    sandbox.replace("suite/main.scn", "delay(1 hour 30 minutes)", "delay(15 hours)");
    sandbox.refused("check suite", &["24:00 is out of range for `Time`", "in step 2"]);
    sandbox.replace("suite/main.scn", "2028-02-20", "9999-12-25");
    sandbox.refused("check suite", &["10000-01-04 is out of range for `Day`", "in step 1"]);
}

#[test]
fn without_a_date_type_a_date_is_still_a_subtraction() {
    let sandbox = Sandbox::with_suite(
        "contract c { instant as; state { n: int = 0 }; fn f() -> int = 2 * 2027-03-01 }
         scenario s { family f; set n = 1; ask f(); expect { answer: 4050 } }",
    );
    sandbox.replace("suite/suite.yaml", "en, zh, mixed", "en");
    sandbox.write("suite/templates/en.yaml", "questions: {f: 'What is f?'}");
    sandbox.ok("check suite");
}

/// Counts days one by one, and so owes nothing to the compiler's calendar.
fn days_later(date: &str, count: i64) -> String {
    let [mut year, mut month, mut day] = [0..4, 5..7, 8..10].map(|part| date[part].parse::<usize>().unwrap());
    for _ in 0..count {
        let february = if year % 4 == 0 { 29 } else { 28 };
        day = day % [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1] + 1;
        month = if day == 1 { month % 12 + 1 } else { month };
        year += usize::from(day == 1 && month == 1);
    }
    format!("{year}-{month:02}-{day:02}")
}

#[test]
fn generated_answers_agree_with_a_plain_model() {
    let sandbox = library();
    sandbox.ok("generate suite --count 60 --steps 5..25 --out release");
    sandbox.ok("verify release");
    for (row, steps) in sandbox.rows_with_steps("release") {
        let mut due = "2028-02-20".to_string();
        let mut minutes = 9 * 60;
        let mut cents = 0;
        for step in &steps {
            let args = &step["args"];
            match text(&step["op"]) {
                "renew" => {
                    due = days_later(&due, args["count"].as_i64().unwrap());
                    cents += 125 * args["count"].as_i64().unwrap();
                }
                "delay" => minutes += args["by"].as_i64().unwrap(),
                "pay" => cents -= text(&args["sum"]).replace('.', "").parse::<i64>().unwrap(),
                _ => due = text(&args["day"]).into(),
            }
        }
        let visit = format!("{:02}:{:02}", minutes / 60, minutes % 60);
        let owed = format!("{}.{:02}", cents / 100, cents % 100);
        assert_eq!(row["expected_state"], json!({"due": due, "visit": visit, "owed": owed}));
    }
}

#[test]
fn a_mutant_changes_money_by_its_smallest_coin() {
    let sandbox = library();
    sandbox.replace(
        "suite/main.scn",
        "require sum <= owed",
        "require sum <= owed; if sum > 500.00 { return }",
    );
    sandbox.ok("build suite --out release");
    let report = sandbox.ok("coverage release --json").json();
    assert_holds(&report["mutants"]["survivors"].to_string(), &["500.01", "499.99"]);
}
