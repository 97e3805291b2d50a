//! Themes in a phrasebook.

use super::{PARTY, STORY, THREE_SWAPS, suite};
use crate::support::{Sandbox, text};

fn themed() -> Sandbox {
    let themes = r#"themes:
  fair: {trade: barters with, close: after the fair}
  school:
    trade: trades with
    questions: {held_by: "What does {{ who }} take home?"}
"#;
    let book = STORY
        .replace("swaps with", "{{ theme.trade }}")
        .replace("What does {{ who }} have?", "'{{ theme.close }}, what has {{ who }}?'");
    suite(PARTY, THREE_SWAPS, "en", &(book + themes))
}

#[test]
fn all_phrasings_of_a_scenario_follow_one_theme_in_every_language() {
    let sandbox = themed();
    assert_eq!(sandbox.unproved(), 0);
    sandbox.replace("suite/suite.yaml", "[en]", "[en, en-GB]");
    sandbox.write(
        "suite/templates/en-GB.yaml",
        sandbox.read("suite/templates/en.yaml").replace("has the", "has got the"),
    );
    sandbox.ok("generate suite --count 40 --steps 3 --out drawn");
    let is_fair = |row: &serde_json::Value| {
        let count = |word: &str| text(&row["prompt"]).matches(word).count();
        match [count("barters"), count("After the fair"), count("trades"), count("take home")] {
            [3, 1, 0, 0] => true,
            [0, 0, 3, 1] => false,
            _ => panic!("two themes in {}", row["prompt"]),
        }
    };
    let themes: Vec<bool> = sandbox.rows("drawn").iter().map(is_fair).collect();
    assert!(themes.chunks(2).all(|pair| pair[0] == pair[1]));
    assert!(themes.contains(&true) && themes.contains(&false));

    sandbox.ok("vary suite --transform rename --count 6 --out varied");
    let rows = sandbox.rows("varied");
    assert!(rows.len() > 6 && rows.iter().all(|row| is_fair(row) == is_fair(&rows[0])));
}

#[test]
fn a_theme_is_checked_though_no_scenario_has_it() {
    let book = "suite/templates/en.yaml";
    for (old, new, message) in [
        ("    trade: trades with\n", "", "the theme `school` has no text `trade`"),
        ("What does {{ who }} take home?", "What is taken home?", "read alike"),
        ("trade: barters with, ", "trade: barters with, layout: x, ", "a theme cannot set `layout`"),
    ] {
        let sandbox = themed();
        sandbox.replace(book, old, new);
        sandbox.refused("check suite", &[message]);
    }
}

#[test]
fn every_book_with_themes_has_the_same() {
    let sandbox = themed();
    sandbox.replace("suite/suite.yaml", "[en]", "[en, en-GB]");
    sandbox.write(
        "suite/templates/en-GB.yaml",
        sandbox.read("suite/templates/en.yaml").replace("school:", "college:"),
    );
    sandbox.refused("check suite", &["`en-GB` lacks the theme `school`", "`en` lacks the theme `college`"]);
}
