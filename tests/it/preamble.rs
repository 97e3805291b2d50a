//! What the preamble prints and states: constants, hidden defaults, units, keys and order.

use crate::support::{SUITE_YAML, Sandbox, assert_holds, text};

/// A suite in `suite/`, with a book for some of its languages.
pub fn suite(edition: u8, languages: &str, source: &str, books: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with_suite(source);
    let settings = SUITE_YAML.replace("edition: 1", &format!("edition: {edition}"));
    sandbox.write("suite/suite.yaml", settings.replace("en, zh, mixed", languages));
    for (language, book) in books {
        sandbox.write(&format!("suite/templates/{language}.yaml"), book);
    }
    sandbox
}

/// One column of every row, from a build that gives no warning.
#[track_caller]
fn column(sandbox: &Sandbox, name: &str) -> Vec<String> {
    sandbox.ok("build suite --out release --deny-warnings");
    sandbox.rows("release").iter().map(|row| text(&row[name]).to_string()).collect()
}

#[track_caller]
fn preambles(sandbox: &Sandbox) -> Vec<String> {
    column(sandbox, "preamble")
}

const SHOP: &str = r#"contract shop {
  enum Size { small, large }
  quantity Time { minute/minutes = 1, hour/hours = 60 }
  record Offer { item: text, cost: int }
  state {
    hidden price: int = 4
    hidden answer: int = 6
    hidden limit: int = 7
    hidden offer: Offer = { item: "tea", cost: 3 }
    spent: int = 0
  }
  fn limit() -> int = 5
  fn given() -> int = 8
  fn fee(size: Size) -> int = if size == small { 2 } else { limit() * 2 }
  fn wait() -> Time = 90
  fn longer(time: Time) -> Time = time + time
  fn usual() -> Size = large
  fn sizes() -> list<Size> = [large, small]
  fn best() -> Offer = { item: "jam", cost: 9 }
  fn cost_of(one: Offer) -> int = one.cost
  fn share(among: int) -> int = 12 / among
  fn left() -> int = limit() - so_far()
  fn so_far() -> int = spent
  fn dear() -> int = price * 2
  fn spend() -> int { set spent += 1; return 1 }
  op buy(n: int(1..5)) { set spent += n }
}
scenario one { family f; buy(3) }"#;

fn shop(rule: &str) -> Sandbox {
    let book = format!("rules:\n  buying: >-\n    <{rule}>\noperations:\n  buy: buy {{{{ n }}}}\n");
    suite(1, "en", SHOP, &[("en", &book)])
}

#[test]
fn a_rule_prints_constants_and_hidden_defaults() {
    let printed = [
        ("{{ limit() }}", "5"),
        ("{{ fee(small) }} {{ fee('large') }} {{ fee(usual()) + 1 }}", "2 10 11"),
        ("{{ wait() }}, {{ wait().spelled }}, {{ wait().number }}", "90 minutes, ninety minutes, 90"),
        ("{{ longer(wait()) }} {{ longer(5) }}", "180 minutes 10 minutes"),
        ("{{ usual() }} {{ usual() | bare }}", r#""large" large"#),
        ("{% for size in sizes() %}{{ size | bare }}={{ fee(size) }};{% endfor %}", "large=10;small=2;"),
        ("{{ best() }} {{ best().cost }} {{ cost_of(best()) }}", r#"{"item": "jam", "cost": 9} 9 9"#),
        ("{{ price }} {{ hidden.price }} {{ offer.item }}", r#"4 4 "tea""#),
        ("{{ hidden.limit }} {{ constants.limit() }}", "7 5"),
        // The older variables keep their meaning.
        ("{{ answer[0].name }} {{ hidden.answer }} {{ given }} {{ constants.given() }}", "spent 6 [] 8"),
        ("{% for limit in range(2) %}{{ limit }}{% endfor %}", "01"),
    ];
    let rule: Vec<&str> = printed.iter().map(|(template, _)| *template).collect();
    let wanted: Vec<&str> = printed.iter().map(|(_, text)| *text).collect();
    assert_holds(&preambles(&shop(&rule.join(" | ")))[0], &[&format!("<{}>", wanted.join(" | "))]);
}

#[test]
fn a_rule_prints_nothing_that_is_not_constant() {
    let refused = [
        ("{{ left() }}", "which reads the state field `spent`"),
        ("{{ dear() }}", "write `{{ hidden.price }}`"),
        ("{{ spend() }}", "which changes the state"),
        ("{{ limit }}", "`limit` is a function"),
        ("{% if limit %}x{% endif %}", "the hidden field is `hidden.limit`"),
        ("{{ fee() }}", "`fee` takes 1 argument, and is given 0"),
        ("{{ fee('huge') }}", "`fee` cannot take this `size`"),
        ("{{ fee(size=small) }}", "give the arguments in order"),
        ("{{ share(0) }}", "where a rule calls `share`"),
        ("{{ limt() }}", "did you mean `limit`?"),
        ("{{ spent }}", "unknown variable `spent`"),
        ("{% for n in range(1, 600) %}{{ share(n) }}{% endfor %}", "different calls"),
    ];
    for (rule, message) in refused {
        shop(rule).refused("check suite", &[message, "en.yaml:"]);
    }
}

const CLOCKS: &str = "quantity Delay { minute/minutes = 1, hour/hours = 60 }
  quantity Timeout { second/seconds = 1, minute/minutes = 60 }";

fn two_clocks(fields: &str, step: &str) -> String {
    format!("contract c {{\n{CLOCKS}\nstate {{ {fields} }} }}\nscenario a {{ family f; {step} }}")
}

#[test]
fn two_quantities_that_share_a_unit_name_their_fields() {
    let source = two_clocks("delay: Delay = 0, timeout: Timeout = 0", "set delay = 2 minutes");
    let found = preambles(&suite(1, "en, zh, mixed", &source, &[]));
    assert_holds(
        &found[0],
        &[
            "in delay are stored as whole minutes (1 hour = 60 minutes).",
            "in timeout are stored as whole seconds",
        ],
    );
    assert_holds(&found[1], &["delay 中的数值以分钟为单位", "timeout 中的数值以秒为单位"]);
    assert_holds(&found[2], &["delay 里的数值以 minutes 为单位", "timeout 里的数值以 seconds 为单位"]);

    // No unit is shared here, and still any reader can turn minutes into seconds.
    let source = source.replace("second/seconds = 1, minute/minutes = 60", "second/seconds = 1");
    assert_holds(&preambles(&suite(1, "en", &source, &[]))[0], &["in timeout are stored as whole seconds."]);
}

#[test]
fn edition_1_names_no_field_whose_unit_is_clear() {
    let old = "\nAmounts are stored as whole minutes (1 hour = 60 minutes).";
    let plain = two_clocks("delay: Delay = 0, timeout: Timeout = 0", "set delay = 2 minutes");
    let stating = "rules:\n  clocks: The delay is kept in minutes, and the timeout in seconds.";
    let clear = [
        (two_clocks("delay: Delay = 0", "set delay = 2 minutes"), ""),
        (plain.replace("second/seconds = 1, minute/minutes = 60", "gram/grams = 1, kilo/kilos = 1000"), ""),
        (two_clocks("delay_minutes: Delay = 0, timeout_seconds: Timeout = 0", "keep delay_minutes"), ""),
        (plain.clone(), stating),
    ];
    for (source, book) in clear {
        assert_holds(&preambles(&suite(1, "en", &source, &[("en", book)]))[0], &[old]);
    }
    let vague = "rules:\n  clocks: The delay and the timeout may be given in minutes or seconds.";
    assert_holds(&preambles(&suite(1, "en", &plain, &[("en", vague)]))[0], &["Amounts in delay"]);
}

#[test]
fn edition_2_gives_the_unit_of_every_part() {
    let source = "contract c {
      quantity Time { minute/minutes = 1 }
      record Stop { name: text, wait: Time? }
      state { given limit: Time = 5, stops: list<Stop> unordered = [], by_name: map<text, Time> = {} }
      trace waits: Time
      op pause(length: Time) -> Time = length
      fn spare() -> Time = limit
    }
    scenario a { family f; pause(2) }
    scenario b { family f; ask spare() }";
    let book = "operations:\n  pause: pause {{ length }}\nquestions:\n  spare: What is spare?";
    let found = preambles(&suite(2, "en", source, &[("en", book)]));
    assert_holds(
        &found[0],
        &["in limit, stops[*].wait, by_name and waits, and in the length of pause, are stored"],
    );
    assert_holds(&found[1], &["in limit, stops[*].wait, by_name and answer, and in"]);
}

fn leases(role: &str, steps: &str) -> String {
    format!(
        r#"contract c {{
          record Lease {{ owner: text, tenant: text }}
          state {{ {role} rows: table<Lease, tenant> = [{{owner: "ann", tenant: "bob"}}, {{owner: "bob", tenant: "cy"}}] }}
          fn size() -> int = len(rows)
        }}
        scenario a {{ family f; {steps} }}"#
    )
}

const SIZE: &str = "questions:\n  size: How many rows are there?\n";
const REMOVAL: &str = r#"remove rows "bob"; ask size()"#;
const KEY: &str = "An entry of rows is identified by its tenant.";

#[test]
fn a_row_that_addresses_a_table_is_told_its_key() {
    let books =
        [("en", SIZE), ("zh", "questions:\n  size: 有几行？"), ("mixed", "questions:\n  size: 有几个 row？")];
    let found = preambles(&suite(1, "en, zh, mixed", &leases("given", REMOVAL), &books));
    assert_holds(
        &found.concat(),
        &[KEY, "rows 中的条目以其 tenant 为标识。", "rows 里的 entry 以它的 tenant 为 key。"],
    );

    let listing = format!("{SIZE}rules:\n  rows: Each of the rows has an owner and a tenant.");
    let own_answer = format!("{SIZE}rules:\n  answer: Reply with the final state as JSON.");
    let needing = [
        (leases("", REMOVAL), SIZE),
        (leases("given", r#"if rows has "ann" { clear rows }; ask size()"#), SIZE),
        (leases("given", REMOVAL), &listing),
        (leases("", r#"remove rows "bob""#), &own_answer),
    ];
    for (source, book) in needing {
        assert_holds(&preambles(&suite(1, "en", &source, &[("en", book)]))[0], &[KEY]);
    }
}

#[test]
fn generated_rows_are_told_the_key_where_written_ones_are_not() {
    let sandbox = suite(1, "en", &leases("given", "clear rows; ask size()"), &[("en", SIZE)]);
    assert!(!preambles(&sandbox)[0].contains("tenant"));
    sandbox.ok("generate suite --count 40 --steps 3 --out drawn");
    sandbox.ok("verify drawn");
    let rows = sandbox.rows("drawn");
    let removes = |row: &&serde_json::Value| text(&row["instruction"]).contains(". Remove the entry");
    assert!(rows.iter().filter(removes).count() > 0);
    rows.iter().filter(removes).for_each(|row| assert_holds(text(&row["preamble"]), &[KEY]));
}

#[test]
fn edition_1_names_no_key_that_is_clear() {
    let stating = format!("{SIZE}rules:\n  rows: The rows are keyed by tenant, not by owner.");
    let phrasing = format!(
        "{SIZE}steps:\n  remove: remove from {{{{ field }}}} the row whose tenant is {{{{ value }}}}"
    );
    let numbered = leases("given", REMOVAL).replace("owner: text", "owner: int");
    let clear = [
        (leases("", r#"remove rows "bob""#), SIZE),
        (leases("given", r#"dont remove rows "bob"; ask size()"#), SIZE),
        (numbered.replace(r#"owner: "ann""#, "owner: 1").replace(r#"owner: "bob""#, "owner: 2"), SIZE),
        (leases("given", REMOVAL), &stating),
        (leases("given", REMOVAL), &phrasing),
    ];
    for (source, book) in clear {
        assert!(!preambles(&suite(1, "en", &source, &[("en", book)]))[0].contains(KEY), "{source}\n{book}");
        assert_holds(&preambles(&suite(2, "en", &source, &[("en", book)]))[0], &[KEY]);
    }
}

#[test]
fn a_language_of_the_suites_own_need_not_state_the_new_rule_in_edition_1() {
    let sandbox = suite(1, "en, de", &leases("given", REMOVAL), &[("en", SIZE)]);
    let book = sandbox.ok("phrasebook en --edition 1").stdout;
    let (before, rest) = book.split_once("  entry-keys:").unwrap();
    let after = &rest[rest.find("  clearing:").unwrap()..];
    sandbox
        .write("suite/templates/de.yaml", format!("{before}{after}\nquestions:\n  size: Wie viele Zeilen?"));
    assert_holds(
        &sandbox.ok("check suite").stderr,
        &["`de` does not say which column of `rows`", "main.scn:6"],
    );
    sandbox.replace("suite/templates/de.yaml", "  task: ", "  task: Schlüssel ist tenant. ");
    assert!(!sandbox.ok("check suite").stderr.contains("which column"));
}

/// A contract whose one operation has this body, and whose one question gives this expression.
pub fn party(body: &str, question: Option<&str>) -> String {
    let asked = question.map_or(String::new(), |list| format!("fn names() -> list<text> = {list}"));
    format!(
        "contract party {{
          state {{ guests: list<text> = [] }}
          fn drop_one(who: text) {{ remove guests who }}
          op invite(who: text) {{ {body} }}
          {asked}
        }}
        scenario two {{ family f; invite(\"zoe\"); invite(\"abe\"); {} }}",
        if question.is_some() { "ask names()" } else { "" }
    )
}

pub const INVITE: &str = "operations:\n  invite: invite {{ who }}\n";
const NAMES: &str = "operations:\n  invite: invite {{ who }}\nquestions:\n  names: Who is there?";
const KEPT: &str = "Order matters in guests: items stay in the order in which they are given, and each newly added item goes last.";

#[test]
fn edition_2_states_an_order_that_the_operations_keep() {
    let keeping = [
        "add guests who",
        "set guests = guests + [who]",
        "set guests += [who]",
        "if guests has who { drop_one(who) } else { add guests who }",
        "if guests has who { drop_one(who); return }; add guests who",
        "add guests who; set guests = take_last(guests, 3)",
    ];
    for body in keeping {
        assert_holds(&preambles(&suite(2, "en", &party(body, None), &[("en", INVITE)]))[0], &[KEPT]);
    }
    let books = [
        ("zh", "operations:\n  invite: 邀请 {{ who }}"),
        ("mixed", "operations:\n  invite: 请 invite {{ who }}"),
    ];
    let source = party("add guests who", None).replace("list<text>", "set<text>");
    let found = preambles(&suite(2, "zh, mixed", &source, &books));
    assert_holds(
        &found[0],
        &["guests 有顺序要求：各项保持给出时的顺序，新加入的项放在末尾。向 guests 加入已有的项时"],
    );
    assert_holds(&found[1], &["新加的放在末尾"]);
}

#[test]
fn edition_2_warns_of_an_order_that_it_cannot_state() {
    let reordering = [
        "set guests = [who] + guests",
        "add guests who; set guests = sorted(guests)",
        "add guests who; set guests = reverse(guests)",
        "drop_one(who); add guests who",
        "set guests = [one for one in guests where one != who] + [who]",
        r#"add guests who; add guests "host""#,
        "for one in [who, who] { add guests one }",
        "add guests who; let head = first(guests); set guests[0] = last(guests); set guests[len(guests) - 1] = head",
        "if len(guests) > 0 { set guests = drop(guests, 1) + [first(guests)] } else { add guests who }",
        "let copy = guests; add copy who; set guests = copy",
    ];
    for body in reordering {
        let sandbox = suite(2, "en", &party(body, None), &[("en", INVITE)]);
        assert_holds(&sandbox.ok("build suite --out release").stderr, &["the order of `guests` is scored"]);
        assert!(!text(&sandbox.rows("release")[0]["preamble"]).contains("Order matters"), "{body}");
    }
}

#[test]
fn edition_2_states_the_order_of_an_asked_list() {
    let stated = [
        ("guests", "The items of answer stand in the order that they have in guests."),
        ("[one for one in guests where one != \"abe\"]", KEPT),
        ("reverse(guests)", "in the reverse of the order that they have in guests."),
        ("sorted(guests)", "in ascending order of Unicode code points."),
        ("take(reverse(sorted(guests)), 2)", "in descending order"),
    ];
    for (list, statement) in stated {
        let sandbox = suite(2, "en", &party("add guests who", Some(list)), &[("en", NAMES)]);
        assert_holds(&preambles(&sandbox)[0], &[statement]);
    }
    let sandbox = suite(2, "en", &party("add guests who", Some("guests + guests")), &[("en", NAMES)]);
    assert_holds(&sandbox.ok("check suite").stderr, &["the order of the answer to `names` is scored"]);
}

#[test]
fn edition_2_states_the_order_of_a_list_inside_a_row() {
    let source = r#"contract c {
      record Team { name: text, members: set<text> }
      state { teams: table<Team, name> unordered = [] }
      op join(team: text, who: text) {
        if teams lacks team { add teams { name: team, members: [] } }
        add teams[team].members who
      }
    }
    scenario a { family f; join("red", "zoe") }"#;
    let book = "operations:\n  join: \"{{ who }} joins {{ team }}\"";
    let found = preambles(&suite(2, "en", source, &[("en", book)]));
    assert_holds(
        &found[0],
        &["Order matters in teams[*].members:", "An entry of teams is identified by its name."],
    );
}

#[test]
fn edition_2_has_each_languages_own_labels_and_right_words() {
    let source = "contract c {
      quantity Money { cent/cents = 1, dollar/dollars = 100 }
      quantity Odd { bit/bits = 1, unit/units = 2, euro/euros = 4, hour/hours = 6, ounce/ounces = 8, urn/urns = 10 }
      state { cash: Money = 0, odd: Odd = 0 }
    }
    scenario a {
      family f
      set cash = 2 dollars 5 cents
      set odd = 1/2 units @spelled; set odd = 1/2 euros @spelled; set odd = 1/2 hours @spelled
      set odd = 1/2 ounces @spelled; set odd = 1/2 urns @spelled
    }";
    let prompts = column(&suite(2, "en, zh, mixed", source, &[]), "prompt");
    let halves = ["half a unit", "half a euro", "half an hour", "half an ounce", "half an urn"];
    assert_holds(&prompts[0], &halves);
    assert_holds(&prompts[0], &["\n\nInitial state:\n{", "\n\nSteps:\n1."]);
    assert!(prompts[0].is_ascii());
    assert_holds(&prompts[1], &["\n\n初始状态：\n{", "\n\n步骤：\n1.", "2 元 5 分"]);
    assert!(!prompts[1].contains('美') && !prompts[1].contains("Initial"));
    assert_holds(&prompts[2], &["Initial state 如下：\n{", "要执行的步骤：\n1."]);

    let released = column(&suite(1, "en, zh", source, &[]), "prompt").concat();
    assert_holds(&released, &["Initial state / 初始状态:", "half an euro", "2 美元 5 美分"]);
}

#[test]
fn the_starter_is_edition_2_and_builds_without_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.ok("new suite");
    assert_holds(&sandbox.read("suite/suite.yaml"), &["edition: 2"]);
    assert_holds(&column(&sandbox, "prompt")[0], &["\nSteps:\n"]);
    sandbox.ok("verify release");
    // A file of rows has no manifest to give its layouts.
    sandbox.ok("verify release/suite.csv");
}
