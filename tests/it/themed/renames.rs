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
