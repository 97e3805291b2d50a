//! A variant's wording and its own mistakes follow its mapping, or it is left out.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{SUITE_YAML, Sandbox, assert_holds, text};

const KENNEL: &str = r#"contract kennel {
  symbol Dog
  enum Room { A, B, C } interchangeable
  instant Time
  state { inside: set<Dog> unordered = ["rex", "rexy"]; room: Room = A; now: Time = 2; sign: text = ""; bowls: int = 0 }
  op walk(dog: Dog) { remove inside dog }
  op go(from: Room, to: Room) { if room == from { set room = to } }
  op wait(until: Time) { set now = until }
  op paint(words: text) { set sign = words }
  op fill(count: int, until: Time) { set bowls = count; set now = until }
  fn is_in(dog: Dog) -> bool = inside has dog
}
scenario s { family f; walk("rex"); go(A, B); wait(10); STEP }"#;

const BOOK: &str = r#"operations:
  walk: walk {{ dog }}
  go: go from room {{ from | bare }} to room {{ to | bare }}
  wait: wait until {{ until }}
  paint: paint {{ words }}
  fill: fill {{ count }} at {{ until }}
questions:
  is_in: Is {{ dog }} inside?
"#;

const RENAME: &str = "transform: rename, mapping: {Dog: {rex: fido}}";
const EXCHANGE: &str = "transform: rename, mapping: {Dog: {rex: rexy, rexy: rex}}";
const SWAP: &str = "transform: swap, mapping: {Room: {A: B, B: A}}";
const SHIFT: &str = "transform: shift, mapping: {Time: 8}";

/// Where some fixed text is put.
#[derive(Clone, Copy, Debug)]
enum Place {
    Remark,
    Say,
    Phrasing,
    Question,
    Initial,
    Rule,
    Layout,
}

use Place::*;

const EVERYWHERE: [Place; 7] = [Remark, Say, Phrasing, Question, Initial, Rule, Layout];
const SHARED: [Place; 5] = [Phrasing, Question, Initial, Rule, Layout];

fn declare(sandbox: &Sandbox, languages: &str, variant: &str) {
    let settings = SUITE_YAML.replace("en, zh, mixed", languages);
    sandbox.write("suite/suite.yaml", format!("{settings}variants: [{{base: s, {variant}}}]"));
}

fn kennel(step: &str, book: &str, variant: &str) -> Sandbox {
    let sandbox = Sandbox::with_suite(&KENNEL.replace("STEP", step));
    sandbox.write("suite/templates/en.yaml", book);
    declare(&sandbox, "en", variant);
    sandbox
}

fn kennel_saying(place: Place, words: &str, variant: &str) -> Sandbox {
    let then = |rest: &str| json!(format!("{words} {rest}"));
    let (step, book) = match place {
        Remark => ("remark aside".into(), format!("{BOOK}remarks:\n  aside: {}", json!(words))),
        Say => (format!("walk(\"rexy\") say {{ en: {} }}", then("Walk {{ dog }}")), BOOK.into()),
        Phrasing => (String::new(), BOOK.replace("walk {{ dog }}", &then("Walk {{ dog }}").to_string())),
        Question => (
            "ask is_in(\"rex\")".into(),
            BOOK.replace("Is {{ dog }} inside?", &then("Is {{ dog }} in?").to_string()),
        ),
        Initial => {
            let state =
                "Dogs {{ inside }}, room {{ room }}, time {{ now }}, sign {{ sign }}, bowls {{ bowls }}.";
            (String::new(), format!("{BOOK}initial: {}", then(state)))
        }
        Rule => (String::new(), format!("{BOOK}rules:\n  aside: {}", json!(words))),
        Layout => (
            String::new(),
            format!("{BOOK}layout: {}", then("{{ preamble }}\n{{ initial_state }}\n{{ instruction }}")),
        ),
    };
    kennel(&step, &book, variant)
}

#[track_caller]
fn assert_stale(places: &[Place], variant: &str, texts: &[(&str, &str)]) {
    for &place in places {
        for (words, name) in texts {
            let output = kennel_saying(place, words, variant).run("check suite");
            let is_refused = output.status == Some(1) && output.stderr.contains(&format!("`{name}` in `en`"));
            assert!(is_refused, "{place:?}: {words}\n{}", output.stderr);
        }
    }
}

#[track_caller]
fn assert_sound(places: &[Place], variant: &str, texts: &[&str]) {
    for &place in places {
        for words in texts {
            let output = kennel_saying(place, words, variant).run("check suite");
            assert_eq!(output.status, Some(0), "{place:?}: {words}\n{}", output.stderr);
        }
    }
}

#[test]
fn an_old_name_is_found_wherever_and_however_it_stands() {
    let texts = [
        ("Note that \"rex\" is outside.", "rex"),
        ("Do not forget rex.", "rex"),
        ("Note that rex barks.", "rex"),
        ("Rex's lead is red.", "Rex"),
        ("BEWARE OF REX.", "REX"),
        ("请注意rex已经出去了。", "rex"),
    ];
    assert_stale(&EVERYWHERE, RENAME, &texts);
    assert_sound(
        &EVERYWHERE,
        RENAME,
        &["Note that \"rexy\" is no tyrannosaurus_rex, nor rex2, nor Rexford."],
    );
}

#[test]
fn the_error_shows_the_text_and_vary_counts_the_variant() {
    let sandbox = kennel_saying(Remark, "Note that \"rex\" is now outside.", RENAME);
    let parts = [
        "the variant `s-rename` still says `rex` in `en`: `Note that \"rex\" is now outside.`",
        "suite.yaml:6",
    ];
    sandbox.refused("build suite --out release", &parts);
    declare(&sandbox, "en", SWAP);
    let output = sandbox.ok("vary suite --transform rename shift --count 2 --out varied");
    assert_holds(&output.stderr, &["skipped 2 variants that would leave an old name or time in the wording"]);
    let transforms: Vec<Value> = sandbox.rows("varied").iter().map(|row| row["transform"].clone()).collect();
    assert_eq!(transforms, ["identity", "shift", "shift"]);
}

#[test]
fn every_language_counts_with_its_own_words_for_values() {
    for (remark, variant, name) in [("别忘了雷克斯。", RENAME, "雷克斯"), ("请注意甲房间很冷。", SWAP, "甲")]
    {
        let sandbox = kennel_saying(Remark, "Take care.", variant);
        declare(&sandbox, "en, zh", variant);
        let book = format!("{BOOK}values: {{rex: 雷克斯, A: 甲, B: 乙, C: 丙}}\nremarks:\n  aside: 小心。");
        sandbox.write("suite/templates/zh.yaml", book);
        sandbox.ok("check suite");
        sandbox.replace("suite/templates/zh.yaml", "小心。", remark);
        sandbox.refused("check suite", &[&format!("still says `{name}` in `zh`")]);
    }
}

#[test]
fn names_that_are_exchanged_do_not_hide_each_other() {
    assert_stale(&EVERYWHERE, EXCHANGE, &[("Note that \"rex\" bites.", "rex"), ("Mind rexy.", "rexy")]);
    assert_stale(&[Remark, Say, Rule], EXCHANGE, &[("Note that rex chased rexy.", "rex")]);
    assert_sound(&EVERYWHERE, EXCHANGE, &["Take care.", "Both \"rex\" and \"rexy\" are dogs."]);
}

#[test]
fn a_new_name_may_not_be_one_that_the_wording_uses() {
    assert_stale(&EVERYWHERE, RENAME, &[("Leave the cat, Fido, alone.", "Fido")]);
    // Only some draws take the pool's first name, so the others serve.
    let sandbox = kennel_saying(Remark, "Leave the cat, Fido, alone.", SWAP);
    let pool = r#"generate { pool Dog = ["fido", "bella", "luna"] }; fn is_in"#;
    sandbox.replace("suite/main.scn", "fn is_in", pool);
    sandbox.ok("vary suite --transform rename --count 6 --out varied");
    let cases = sandbox.jsonl("varied/cases.jsonl");
    assert!(cases.len() > 1 && cases.iter().all(|case| !case["mapping"].to_string().contains("fido")));
}

#[test]
fn a_swap_may_not_leave_one_member_singled_out() {
    let texts = [
        ("Room A is cold.", "A"),
        ("Avoid B.", "B"),
        ("A is cold.", "A"),
        ("Rooms A and C are cold.", "A"),
        ("请注意房间A很冷。", "A"),
    ];
    assert_stale(&EVERYWHERE, SWAP, &texts);
    assert_stale(&[Remark, Say], SWAP, &[("The dog ran from A to B.", "A")]);
    let texts = [
        "A dog is a pet.",
        "Room C is cold.",
        "There are three rooms, \"A\", \"B\" and \"C\".",
        "Room A and room B are alike.",
        "Rooms A to C are alike.",
        "有A、B、C三个房间。",
    ];
    assert_sound(&EVERYWHERE, SWAP, &texts);
    assert_sound(&[Rule], SWAP, &["A is upstairs. B is downstairs. C is outside."]);
}

#[test]
fn a_shift_may_not_leave_a_time_behind() {
    let texts = [("The door shuts at time 10.", "10"), ("It rains at 10.", "10"), ("门在时间10关闭。", "10")];
    assert_stale(&EVERYWHERE, SHIFT, &texts);
    assert_stale(&[Remark, Say], SHIFT, &[("10 is late.", "10"), ("The door shuts at time 15.", "15")]);
    let texts = [
        "Step 2 is short.",
        "There are 2 dogs, 100 fleas and 10.5 kilos.",
        "A walk takes 10 minutes.",
        "有2只狗。",
    ];
    assert_sound(&EVERYWHERE, SHIFT, &texts);
    assert_sound(&SHARED, SHIFT, &["Count from 2 to 10.", "The count starts at 2.", "碗数减到 2 时停止。"]);
}

#[test]
fn data_that_is_spelled_as_an_old_name_is_data() {
    for (step, variant) in [
        (r#"paint("rex")"#, RENAME),
        (r#"paint("beware of\nrex, and of \"rex\"")"#, RENAME),
        (r#"paint("rex") say { en: "paint {{ words | bare }}" }"#, RENAME),
        (r#"paint("room A")"#, SWAP),
        (r#"fill(10, 2) say { en: "fill {{ count }} at {{ until }}" }"#, SHIFT),
        (r#"go(B, A) say { en: "{{ from | bare }} is left for {{ to | bare }}" }"#, SWAP),
    ] {
        kennel(step, BOOK, variant).ok("check suite");
    }
    let say = r#"paint("rex") say { en: "paint {{ words }} over rex" }"#;
    kennel(say, BOOK, RENAME).refused("check suite", &["still says `rex`"]);
}

#[test]
fn a_guard_may_choose_the_words_for_a_value() {
    let guarded = "\n    - {when: 'dog == \"rex\"', text: walk old rex}\n    - {when: 'dog != \"rex\"', text: 'walk {{ dog }}'}";
    for variant in [RENAME, EXCHANGE] {
        kennel("walk(\"rexy\")", &BOOK.replace(" walk {{ dog }}", guarded), variant).ok("check suite");
    }
}

#[test]
fn a_symbol_may_be_spelled_as_an_ordinary_word() {
    let words = "Set a crate in the box, as handled, then walk on.";
    for (places, name) in [
        (&EVERYWHERE[..], "a"),
        (&EVERYWHERE, "set"),
        (&EVERYWHERE, "walk"),
        (&SHARED, "box"),
        (&SHARED, "crate"),
        (&SHARED, "handled"),
    ] {
        for &place in places {
            let sandbox = kennel_saying(place, words, &RENAME.replace("rex", name));
            sandbox.replace("suite/main.scn", "\"rex\"", &format!("\"{name}\""));
            sandbox.ok("check suite");
        }
    }
    for (words, name) in [("Dog a is out.", "a"), ("Mind \"set\".", "set"), ("The box is out.", "box")] {
        let sandbox = kennel_saying(Remark, words, &RENAME.replace("rex", name));
        sandbox.replace("suite/main.scn", "\"rex\"", &format!("\"{name}\""));
        sandbox.refused("check suite", &[&format!("still says `{name}`")]);
    }
}

#[test]
fn no_word_of_the_built_in_books_is_taken_for_a_name() {
    let contract = r#"contract c {
      symbol Tag; instant Time; enum Side { left, first } interchangeable
      quantity Span { minute/minutes = 1, hour/hours = 60 }
      record Row { id: Tag, at: Time }
      state {
        tags: set<Tag> = []; queue: list<Tag> = []; rows: table<Row, id> = []; by: map<Tag, int(0..60)> = {}
        wait: Span? = null; note: text = ""; side: Side = left; due: Time = 60
      }
    }"#;
    let steps = r#"set wait = 1.5 hours @spelled; set note = "x\ny" @lines; set due = 0 then 1 then 2; keep side
      if tags has "zz" { clear queue; remove by "zz" } else { dont add tags "zz" }; correct side = first"#;
    for edition in ["edition: 1", "edition: 2"] {
        let sandbox = Sandbox::with_suite(&format!("{contract}\nscenario s {{ family f; {steps} }}"));
        sandbox.replace("suite/suite.yaml", "edition: 1", edition);
        sandbox.ok("build suite --out release");
        sandbox.ok("generate suite --count 30 --out drawn");
        let rows = [sandbox.rows("release"), sandbox.rows("drawn")].concat();
        let words =
            rows.iter().flat_map(|row| text(&row["prompt"]).split(|one: char| !one.is_ascii_alphanumeric()));
        let mut names: BTreeSet<String> = words.map(str::to_string).collect();
        names.extend(["状态", "步骤", "的", "小时", ",", "。", "in order"].map(String::from));
        assert!(names.len() > 150);
        let scenario = format!("scenario s {{ family f; initial {{ queue: {} }}; {steps} }}", json!(names));
        sandbox.write("suite/main.scn", format!("{contract}\n{scenario}"));
        let settings = sandbox.read("suite/suite.yaml");
        sandbox.write(
            "suite/suite.yaml",
            format!("{settings}variants: [{{base: s, transform: rename+swap+shift}}]"),
        );
        sandbox.ok("check suite");
    }
}

fn with_mistake(steps: &str, mistaken: &str) -> Sandbox {
    let sandbox = Sandbox::with_suite(&format!(
        r#"contract c {{ symbol S; state {{ all: list<S> = []; note: text = "" }} }}
           scenario s {{ family f; {steps}; mistake slip {{ all: {mistaken} }} }}"#
    ));
    sandbox.replace("suite/suite.yaml", "en, zh, mixed", "en");
    sandbox
}

#[test]
fn a_mistake_keeps_its_relation_to_a_renamed_symbol() {
    let sandbox = with_mistake(r#"add all "Beta""#, r#"["beta", "BETA", "Beta", "ghost"]"#);
    sandbox.ok("vary suite --transform rename --count 40 --out varied");
    sandbox.ok("verify varied");
    let variants = &sandbox.jsonl("varied/cases.jsonl")[1..];
    assert!(variants.len() > 20);
    for case in variants {
        let new = text(&case["steps"][0]["value"]);
        let mistaken: Vec<&str> =
            case["mistakes"]["slip"]["all"].as_array().unwrap().iter().map(text).collect();
        assert_eq!(mistaken[..3], [&new.to_lowercase(), &new.to_uppercase(), new]);
        assert!(!["ghost", &new.to_lowercase()].contains(&mistaken[3]), "{case}");
    }
}

#[test]
fn a_written_mapping_is_completed_or_refused() {
    let sandbox = with_mistake(r#"add all "Beta""#, r#"["beta", "ghost"]"#);
    declare(&sandbox, "en", "transform: rename, mapping: {S: {Beta: Gamma}}");
    sandbox.ok("build suite --out release");
    assert_eq!(sandbox.jsonl("release/cases.jsonl")[1]["mistakes"]["slip"]["all"], json!(["gamma", "ghost"]));
    for (new, name) in [("gamma", "beta"), ("Ghost", "ghost")] {
        declare(&sandbox, "en", &format!("transform: rename, mapping: {{S: {{Beta: {new}}}}}"));
        sandbox.refused("check suite", &[&format!("cannot carry over `{name}`")]);
    }
}

#[test]
fn a_name_that_a_mistake_takes_from_the_prompt_stays() {
    let sandbox = with_mistake(r#"add all "beta"; set note = "also add ghost""#, r#"["beta", "ghost"]"#);
    sandbox.ok("vary suite --transform rename --out varied");
    let case = &sandbox.jsonl("varied/cases.jsonl")[1];
    assert_eq!(case["mistakes"]["slip"]["all"], json!([case["steps"][0]["value"], "ghost"]));
}

#[test]
fn a_mistake_that_cuts_or_pads_a_name_cannot_follow_it() {
    for mistaken in [r#"["bet"]"#, r#"["betas"]"#, r#"[" beta"]"#] {
        let sandbox = with_mistake(r#"add all "beta""#, mistaken);
        let output = sandbox.ok("vary suite --transform rename --out varied");
        assert_holds(&output.stderr, &["skipped 1 variant that would leave a scenario's own mistake"]);
        declare(
            &sandbox,
            "en",
            "transform: rename, mapping: {S: {beta: gamma, bet: gam, betas: gammas, ' beta': ' gamma'}}",
        );
        sandbox.ok("check suite");
    }
}
