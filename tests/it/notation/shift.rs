//! Shifts of dates and clock times.

use super::{LIBRARY, LIBRARY_BOOK, library, suite};
use crate::support::{Sandbox, assert_holds, text};

fn shifts(sandbox: &Sandbox, of: &str) -> Vec<i64> {
    sandbox.ok("vary suite --transform shift --count 12 --out varied");
    sandbox.ok("verify varied");
    sandbox.jsonl("varied/cases.jsonl")[1..]
        .iter()
        .map(|case| case["mapping"][of].as_i64().unwrap())
        .collect()
}

#[test]
fn a_drawn_shift_keeps_the_weekday_and_a_round_time_of_day() {
    let sandbox = library();
    let days = shifts(&sandbox, "Day");
    assert_eq!(days.len(), 12);
    assert!(days.iter().all(|&by| by != 0 && by % 7 == 0), "{days:?}");
    for row in &sandbox.rows("varied")[1..] {
        let times = ["initial_state", "expected_state"].map(|state| text(&row[state]["visit"]));
        assert!(times[0] >= "06:00" && times[1] <= "22:00", "{times:?}");
        assert!(times.iter().all(|time| time.ends_with(":00") || time.ends_with(":30")), "{times:?}");
        assert_eq!(row["expected_state"]["owed"], "2.50");
    }
}

#[test]
fn it_stays_within_the_day_that_the_run_needs() {
    let source =
        LIBRARY.replace("09:00", "00:02").replace("1 hour 30", "23 hours 54").replace("10:30", "23:56");
    let minutes = shifts(&suite(&source, "en", LIBRARY_BOOK), "Time");
    assert!(minutes.len() == 12 && minutes.iter().all(|by| (-2..=3).contains(by)), "{minutes:?}");
}

#[test]
fn a_time_that_a_rule_only_works_out_costs_a_draw_and_not_the_run() {
    let delay = "{ let checked: Time = visit + 14 hours; set visit += by }";
    let source = LIBRARY.replace("{ set visit += by }", delay);
    let sandbox = suite(&source, "en", LIBRARY_BOOK);
    let minutes = shifts(&sandbox, "Time");
    assert!(!minutes.is_empty() && minutes.iter().all(|&by| by < 60), "{minutes:?}");

    let settings = sandbox.read("suite/suite.yaml");
    sandbox
        .write("suite/suite.yaml", settings + "variants: [{base: s, transform: shift, mapping: {Time: 90}}]");
    sandbox.refused("check suite", &["suite.yaml:6:", "moves a date or time out of its range"]);
}

#[test]
fn fixed_text_may_not_name_a_date_or_time_that_moves() {
    let remarks = [
        ("It was lent until 20 February 2028.", Some("20 February 2028")),
        ("The library moves on 5 May 2031.", Some("5 May 2031")),
        ("It was lent until 20 February.", Some("20 February")),
        ("It was lent until 2028-02-20.", Some("2028-02-20")),
        ("It was lent until 20.02.2028.", Some("20.02.2028")),
        ("The library moves on 5/31/2031.", Some("5/31/2031")),
        ("It has the shelf mark 20.14.2028.", None),
        ("The visit was set for 9:00.", Some("9:00")),
        ("It has 20 chapters, and was printed in 2028.", None),
    ];
    for (remark, stale) in remarks {
        let source = LIBRARY.replace("  renew(10)", "  remark aside; renew(10)");
        let sandbox = suite(&source, "en", &format!("{LIBRARY_BOOK}remarks:\n  aside: {remark}\n"));
        let variant = "variants: [{base: s, transform: shift, mapping: {Day: 7, Time: 30}}]";
        sandbox.write("suite/suite.yaml", sandbox.read("suite/suite.yaml") + variant);
        match stale {
            Some(spelled) => drop(sandbox.refused("check suite", &[&format!("still says `{spelled}`")])),
            None => assert_holds(&sandbox.ok("check suite").stderr, &["2 rows"]),
        }
    }
}

#[test]
fn a_shifted_scenario_is_the_same_problem() {
    let later = "scenario later { family basic; initial { due: 2031-07-04, visit: 13:15 }
                 renew(10); delay(1 hour 30 minutes); pay(10.00) }";
    let sandbox = suite(&format!("{LIBRARY}{later}"), "en", LIBRARY_BOOK);
    sandbox.ok("build suite --out release");
    assert_eq!(sandbox.ok("coverage release --json").json()["distinct"], 1);
}
