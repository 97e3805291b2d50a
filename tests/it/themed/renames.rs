//! A rename keeps to the pool.

use std::collections::{BTreeMap, BTreeSet};

use super::{BOOK, party};
use crate::support::{Sandbox, text};

/// The old and new names of one type, for each variant.
fn renames(sandbox: &Sandbox, of: &str) -> Vec<BTreeMap<String, String>> {
    sandbox.ok("vary suite --transform rename --count 6 --out varied");
    sandbox.ok("verify varied");
    let names = |case: &serde_json::Value| {
        let names = case["mapping"][of].as_object().unwrap().iter();
        names.map(|(old, new)| (old.clone(), text(new).to_string())).collect()
    };
    sandbox.jsonl("varied/cases.jsonl")[1..].iter().map(names).collect()
}

fn new_names(renames: &[BTreeMap<String, String>]) -> BTreeSet<&str> {
    renames.iter().flat_map(|names| names.values().map(String::as_str)).collect()
}

/// With no theme and no options, as it could have been written for the first release.
fn plain_party(edition: u8) -> Sandbox {
    let sandbox = party(edition);
    let source = sandbox.read("suite/main.scn");
    let is_kept = |line: &&str| !["theme", "options"].iter().any(|word| line.trim().starts_with(word));
    sandbox.write("suite/main.scn", Vec::from_iter(source.lines().filter(is_kept)).join("\n"));
    sandbox
}

#[test]
fn a_theme_with_no_name_to_spare_has_its_names_exchanged() {
    for edition in [1, 2] {
        let sandbox = party(edition);
        let gifts = renames(&sandbox, "Gift");
        assert_eq!(gifts.len(), 6);
        assert_eq!(new_names(&gifts), BTreeSet::from(["Emma", "Moby Dick", "Ulysses"]));
        for (names, case) in gifts.iter().zip(&sandbox.jsonl("varied/cases.jsonl")[1..]) {
            assert!(names.len() == 3 && names.iter().all(|(old, new)| old != new), "{names:?}");
            assert_eq!(case["theme"], "books");
            assert_eq!(
                case["options"],
                serde_json::json!(["Ulysses", "Moby Dick", "Emma"].map(|old| &names[old]))
            );
        }
    }
}

#[test]
fn names_are_spelled_as_in_the_pool_from_edition_2_on() {
    let pool = BTreeSet::from(["red ball", "kite", "drum", "top"]);
    assert_eq!(new_names(&renames(&plain_party(2), "Gift")), pool);
    let released = BTreeSet::from(["Red ball", "Kite", "Drum", "Top"]);
    assert!(new_names(&renames(&plain_party(1), "Gift")).is_subset(&released));
}

#[test]
fn a_pool_that_is_too_small_gives_way_only_if_its_names_have_no_words() {
    let small = || {
        let sandbox = plain_party(2);
        sandbox.replace("suite/main.scn", r#"["Ann", "Bo", "Cy", "Dee"]"#, r#"["Cy"]"#);
        sandbox.replace("suite/main.scn", "sample(Person, 3)", "Person");
        sandbox
    };
    assert!(new_names(&renames(&small(), "Person")).len() > 2);
    let worded = small();
    worded.write("suite/templates/en.yaml", format!("{BOOK}values: {{Cy: Cyrus}}"));
    assert_eq!(new_names(&renames(&worded, "Person")), BTreeSet::from(["Cy"]));
}

#[test]
fn names_that_differ_only_in_case_stay_that_way() {
    let sandbox = plain_party(2);
    sandbox.replace("suite/main.scn", r#""Bo": "Ulysses""#, r#""Bo": "EMMA""#);
    for names in renames(&sandbox, "Gift") {
        assert_ne!(names["Emma"], names["EMMA"]);
        assert_eq!(names["Emma"].to_uppercase(), names["EMMA"]);
    }
}

const STORY: &str = r#"
contract story {
  symbol Person
  symbol Thing
  state { given holds: map<Person, Thing> = {} }
  op hand(from: Person, to: Person) { let thing = holds[from]; set holds[from] = holds[to]; set holds[to] = thing }
  fn held_by(who: Person) -> Thing = holds[who]
  generate {
    pool Person = ["Anna", "Boris", "Lin"]
    pool Thing = ["hat", "apple", "red ball"]
  }
}
scenario s {
  family basic
  initial { holds: { "Anna": "hat", "Boris": "apple", "Lin": "red ball" } }
  hand("Anna", "Boris")
  remark aside
  hand("Lin", "Anna")
  ask held_by("Lin")
}"#;

/// The German verb "hat" is spelled as a name, "Ball" is also a dance, and the Japanese for Lin starts the word for an apple.
const STORY_BOOKS: [(&str, &str); 3] = [
    (
        "de",
        "values: {hat: {nom: Hut, acc: den Hut}, apple: {nom: Apfel, acc: den Apfel}, red ball: {nom: Ball, acc: den roten Ball}}
operations: {hand: '{{ from }} hat {{ state.holds[from].acc }} und tauscht mit {{ to }}'}
questions: {held_by: 'Was hat {{ who }}, wenn der Ball vorbei ist?'}
remarks: {aside: Es regnet.}",
    ),
    (
        "ja",
        "values: {Anna: アンナ, Boris: ボリス, Lin: リン, hat: 帽子, apple: リンゴ, red ball: 赤いボール}
operations: {hand: '{{ state.holds[from] }}を持つ{{ from }}が{{ to }}と交換する'}
questions: {held_by: '{{ who }}は何を持っていますか？'}
remarks: {aside: 雨が降っている。}",
    ),
    (
        "ru",
        "values: {Anna: {nom: Анна, ins: Анной}, Boris: {nom: Борис, ins: Борисом}, Lin: {nom: Лина, ins: Линой},
  hat: шляпа, apple: яблоко, red ball: красный мяч}
operations: {hand: '{{ from }} меняется с {{ to.ins }}'}
questions: {held_by: 'Что держит {{ who }}?'}
remarks: {aside: Идёт дождь.}",
    ),
];

#[test]
fn a_story_keeps_its_sound_variants_and_loses_those_with_a_stale_form() {
    let sandbox = Sandbox::with_suite(STORY);
    sandbox.replace("suite/suite.yaml", "en, zh, mixed", "de, ja, ru");
    sandbox.replace("suite/suite.yaml", "edition: 1", "edition: 2");
    for (language, book) in STORY_BOOKS {
        sandbox.write(
            &format!("suite/templates/{language}.yaml"),
            format!("style: {{quotes: where-needed}}\n{book}"),
        );
    }
    // Three names can all change in two ways.
    let said = sandbox.ok("vary suite --transform rename:Person rename:Thing --count 2 --out varied").stderr;
    assert_eq!(sandbox.jsonl("varied/cases.jsonl").len(), 5, "{said}");

    sandbox.replace("suite/templates/ru.yaml", "Идёт дождь.", "Никто не спорит с Борисом.");
    let said = sandbox.ok("vary suite --transform rename:Person --out stale").stderr;
    assert_eq!(sandbox.jsonl("stale/cases.jsonl").len(), 1, "{said}");
    assert!(said.contains("leave an old name"), "{said}");
}
