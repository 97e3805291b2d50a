//! One problem counts once, whatever its names and wording.

use std::collections::BTreeSet;

use serde_json::json;

use super::{RELAY, RELAY_BOOK, WALK, WALK_BOOK, suite};
use crate::support::{Sandbox, assert_holds, hashes_in, text};

/// Each relay's signals and flips, which is all that tells one from another.
fn relays(sandbox: &Sandbox, release: &str) -> BTreeSet<String> {
    let flags = |steps: Vec<serde_json::Value>| {
        steps.iter().map(|step| format!("{}{}", step["args"]["signal"], step["args"]["flips"])).collect()
    };
    sandbox.rows_with_steps(release).into_iter().map(|(_, steps)| flags(steps)).collect()
}

#[test]
fn renames_count_once_on_the_card_and_in_verify() {
    let sandbox = suite(1, RELAY, RELAY_BOOK);
    let told = sandbox.ok("generate suite --count 500 --steps 6 --out all").stderr;
    assert_holds(&told, &["warning: the 500 scenarios hold only 32 different problems", "--distinct"]);
    assert_holds(&sandbox.read("all/README.md"), &["**32 independent cases**", "A further 468 scenarios"]);
    assert_holds(&sandbox.ok("verify all").stderr, &["warning:", "only 32 different problems"]);
    assert_eq!(sandbox.ok("coverage all --json").json()["distinct"], 32);

    let mut manifest = sandbox.json("all/manifest.json");
    manifest["counts"]["independent_bases"] = json!(500);
    sandbox.write("all/manifest.json", manifest.to_string());
    sandbox.refused("verify all", &["`independent_bases` is 500, and the rows give 32"]);
    // This is how the first release of scenc wrote it.
    manifest["counts"].as_object_mut().unwrap().remove("bases");
    sandbox.write("all/manifest.json", manifest.to_string());
    assert_holds(&sandbox.ok("verify all").stderr, &["only 32 different problems, and its card says 500"]);
}

#[test]
fn distinct_scenarios_end_where_the_problems_do() {
    for (edition, flags) in [(1, "--steps 6 --distinct"), (2, "--steps 5")] {
        let sandbox = suite(edition, RELAY, RELAY_BOOK);
        assert!(
            !sandbox.ok(&format!("generate suite --count 32 {flags} --out all")).stderr.contains("warning")
        );
        assert_eq!(relays(&sandbox, "all").len(), 32);
    }
    suite(1, RELAY, RELAY_BOOK).refused(
        "generate suite --count 500 --steps 6 --distinct --out all",
        &["found only 32 of 500", "so far, 32 different problems up to renames"],
    );
}

#[test]
fn exclude_keeps_out_renames_or_says_that_it_does_not() {
    let sandbox = suite(1, RELAY, RELAY_BOOK);
    sandbox.ok("generate suite --count 12 --steps 6 --distinct --out test");
    sandbox.ok("generate suite --count 20 --steps 6 --distinct --seed 1 --exclude test --out train");
    assert!(relays(&sandbox, "test").is_disjoint(&relays(&sandbox, "train")));
    assert!(!sandbox.ok("verify --disjoint test train").stderr.contains("warning"));

    let told = sandbox.ok("generate suite --count 300 --steps 6 --seed 1 --exclude test --out leaky").stderr;
    assert_holds(&told, &["only rename, swap or shift one that `--exclude` keeps out"]);
    assert_holds(&sandbox.ok("verify test leaky").stderr, &["warning: `test` and `leaky` share 12 problems"]);
    sandbox.refused(
        "verify --disjoint test train leaky",
        &["`test` and `leaky` share 12", "`train` and `leaky` share 20"],
    );
    sandbox.refused("verify --disjoint test train/test.jsonl", &["a bare file of rows"]);
}

#[test]
fn the_same_seed_draws_past_a_large_excluded_release() {
    // At this length, 800 candidates in a row that give nothing would end the search.
    for (edition, flags) in [(1, ""), (2, "--no-balance")] {
        let sandbox = suite(edition, WALK, WALK_BOOK);
        let command = format!("generate suite --steps 1..500 --format jsonl {flags}");
        sandbox.ok(&format!("{command} --count 830 --out test"));
        sandbox.ok(&format!("{command} --count 5 --exclude test --out train"));
        let ids =
            |release| BTreeSet::from_iter(sandbox.rows(release).iter().map(|row| row["id"].to_string()));
        assert_eq!(ids("train").difference(&ids("test")).count(), 5);
    }
}

#[test]
fn wording_hides_no_repeat_among_written_scenarios() {
    let sandbox = suite(
        1,
        "contract c { quantity Minutes { minute/minutes = 1, hour/hours = 60 }; state { delay: Minutes = 0 } }
         scenario first { family a; set delay = 2 hours }
         scenario units { family b; set delay = 120 minutes }
         scenario said { family a; set delay = 2 hours say { en: \"Make the delay {{ value }}.\" } }
         scenario remarked { family a; remark rain; set delay = 2 hours }
         scenario other { family a; set delay = 3 hours }",
        "remarks: {rain: It rains.}",
    );
    let told = sandbox.ok("build suite --out release").stderr;
    for name in ["units", "said", "remarked"] {
        assert_holds(&told, &[&format!("warning: `{name}` is the same problem as `first`")]);
    }
    assert_eq!(sandbox.json("release/manifest.json")["counts"]["independent_bases"], 2);
    sandbox.ok("verify release");
    sandbox.refused("check suite --deny-warnings", &["suite/main.scn:3", "repeated-problem"]);
}

#[test]
fn in_edition_2_an_id_changes_with_its_answer_and_steps_leave_out_the_question() {
    for (edition, steps, ids_in_common) in [(1, 4, 8), (2, 5, 0)] {
        let sandbox = suite(edition, WALK, WALK_BOOK);
        sandbox.ok("generate suite --count 8 --steps 4 --no-balance --out before");
        sandbox.replace("suite/main.scn", "x == 0", "x != 0");
        sandbox.ok("generate suite --count 8 --steps 4 --no-balance --out after");
        sandbox.ok("verify after");
        let ids = |release| {
            BTreeSet::from_iter(sandbox.rows(release).iter().map(|row| text(&row["id"]).to_string()))
        };
        assert_eq!(ids("before").intersection(&ids("after")).count(), ids_in_common);
        assert!(sandbox.rows_with_steps("after").iter().all(|(_, drawn)| drawn.len() == steps));
    }
}

#[test]
fn threads_change_nothing_where_many_candidates_are_dropped() {
    let sandbox = suite(2, RELAY, RELAY_BOOK);
    for jobs in [1, 2, 7] {
        let flags = "--count 100 --steps 4..7 --thin all --kill-mutants";
        sandbox.ok(&format!("generate suite {flags} --jobs {jobs} --out on-{jobs}"));
        assert_eq!(hashes_in(&sandbox.path("on-1")), hashes_in(&sandbox.path(&format!("on-{jobs}"))));
    }
}

#[test]
fn the_cards_command_rebuilds_the_release() {
    let sandbox = suite(1, RELAY, RELAY_BOOK);
    sandbox.ok("generate suite --count 20 --steps 7 --balance --distinct --thin last-value:55 --kill-mutants --out first");
    let card = sandbox.read("first/README.md");
    let command = card.lines().find_map(|line| line.strip_prefix("scenc generate SUITE")).unwrap();
    assert_holds(command, &["--balance --distinct --thin last-value:55 --kill-mutants"]);
    sandbox.ok(&format!("generate suite {}", command.replace("DIR", "again")));
    assert_eq!(hashes_in(&sandbox.path("first")), hashes_in(&sandbox.path("again")));
}

#[test]
fn a_longer_set_with_the_same_seed_does_not_continue_a_shorter_one() {
    for (edition, continued) in [(1, 10), (2, 0)] {
        let sandbox = suite(edition, WALK, WALK_BOOK);
        sandbox.ok("generate suite --count 10 --steps 8 --no-balance --out test");
        let told =
            sandbox.ok("generate suite --count 10 --steps 12 --no-balance --exclude test --out train").stderr;
        let beginnings = |release| {
            BTreeSet::from_iter(
                sandbox.rows_with_steps(release).iter().map(|(_, steps)| json!(steps[..7]).to_string()),
            )
        };
        assert_eq!(beginnings("test").intersection(&beginnings("train")).count(), continued);
        assert_eq!(told.contains("`test` was drawn with the same seed"), continued > 0);
    }
}

#[test]
fn another_version_of_the_contract_hides_no_shared_problem() {
    let source = "contract c { symbol K; state { x: int = 0; seen: set<K> = [] }; op put(k: K, n: int(1..99)) { add seen k; set x += n } }";
    let sandbox = suite(2, source, "operations: {put: 'put {{ k }} with {{ n }}'}");
    sandbox.ok("generate suite --count 10 --out first");
    sandbox.replace("suite/templates/en.yaml", "with", "and");
    for (old, new) in
        [("x: int = 0; seen: set<K> = []", "seen: set<K> = []; x: int = 0"), ("+= n", "+= n + 1")]
    {
        sandbox.replace("suite/main.scn", old, new);
        sandbox.ok("generate suite --count 10 --out same");
        sandbox.refused("verify --disjoint first same", &["share 10 problems"]);
        sandbox.ok("generate suite --count 10 --exclude first --out apart");
        sandbox.ok("verify --disjoint first apart");
        let steps = |release| {
            BTreeSet::from_iter(sandbox.jsonl(release).iter().map(|case| case["steps"].to_string()))
        };
        assert!(steps("first/cases.jsonl").is_disjoint(&steps("apart/cases.jsonl")));
    }
    sandbox.replace("suite/main.scn", "x: int = 0", "x: int = 0; given extra: int = 1");
    assert_holds(
        &sandbox.ok("generate suite --count 10 --exclude first --out wider").stderr,
        &["warning:", "shows `extra`"],
    );
    assert_holds(&sandbox.ok("verify --disjoint first wider").stderr, &["warning:", "cannot be compared"]);
}
