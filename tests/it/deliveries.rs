//! One suite as a prompt, in turns and with tools: its flags, and the releases and items that they give.

mod inspect;
pub mod tampering;

use scenc::{Delivery, Drawing, Item, Release, Split, Suite};
use serde_json::{Value, json};

use crate::support::{Sandbox, assert_holds, hashes_in, text};

const CONTRACT: &str = r#"contract cloakroom {
  symbol Guest
  enum Outcome { HUNG, HAS_ONE, FULL }
  record Peg { guest: Guest, number: int(1..3) }
  state { pegs: table<Peg, guest> unordered = [] }
  trace outcomes: Outcome

  tool list_pegs() -> table<Peg, guest> unordered = pegs
  tool assign(guest: Guest, number: int(1..3)) { set pegs[guest] = { guest, number } }

  op arrive(guest: Guest) -> Outcome {
    let now = list_pegs()
    if now has guest { return HAS_ONE }
    let free = [n for n in range(1, 4) where not any p in now: p.number == n]
    if len(free) == 0 { return FULL }
    assign(guest, min(free))
    return HUNG
  }
  event close() { set pegs = [] }
  fn used() -> int = len(list_pegs())

  generate {
    pool Guest = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"]
    6: arrive(any)
    1: close()
    1: ask used()
    1: end
  }
}

scenario twice {
  family basic
  arrive("Ann")
  arrive("Bo")
  arrive("Ann")
}
scenario counted {
  family basic
  arrive("Cy")
  close()
  arrive("Di")
  ask used()
}
scenario known {
  family basic
  initial { pegs: [{ guest: "Ed", number: 2 }] }
  arrive("Ed")
}
"#;

const EN: &str = "
rules:
  arriving: A guest who has a peg gets HAS_ONE. Else the guest gets the lowest free peg and HUNG, or FULL if none is free.
  closing: Closing frees every peg.
operations: {arrive: '{{ guest }} arrives', close: the cloakroom closes}
questions: {used: 'how many pegs are in use?'}
tools: {list_pegs: Lists the pegs that are in use., assign: Gives a guest a peg.}
";

const ZH: &str = "
rules:
  arriving: 已有挂钩的客人得到 HAS_ONE。否则分配编号最小的空挂钩并得到 HUNG；没有空挂钩则得到 FULL。
  closing: 关门时清空所有挂钩。
operations: {arrive: '{{ guest }} 到了', close: 衣帽间关门}
questions: {used: 有几个挂钩在使用？}
tools: {list_pegs: 列出在用的挂钩。, assign: 给客人一个挂钩。}
";

/// With the suite in `suite/`, and these lines added to its settings.
pub fn cloakroom(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let usual = "edition: 2\nname: cloakroom\nversion: 1.0.0\nlicence: MIT\nlanguages: [en, zh]\n";
    sandbox.write("suite/suite.yaml", format!("{usual}{settings}"));
    sandbox.write("suite/main.scn", CONTRACT);
    sandbox.write("suite/templates/en.yaml", EN);
    sandbox.write("suite/templates/zh.yaml", ZH);
    sandbox
}

/// Runs the rebuild command on the release's card, and wants the same files.
#[track_caller]
pub fn assert_card_rebuilds(sandbox: &Sandbox, release: &str) {
    let card = sandbox.read(&format!("{release}/README.md"));
    let command = card.lines().find(|line| line.ends_with("--out DIR")).unwrap();
    sandbox.ok(&command.replace("scenc ", "").replace("SUITE", "suite").replace("DIR", "again"));
    assert_eq!(hashes_in(&sandbox.path("again")), hashes_in(&sandbox.path(release)), "{command}");
}

fn without(mut object: Value, keys: &[&str]) -> Value {
    object.as_object_mut().unwrap().retain(|key, _| !keys.contains(&key.as_str()));
    object
}

#[test]
fn every_delivery_has_the_same_scenarios() {
    let sandbox = cloakroom("");
    for command in [
        "build suite",
        "vary suite --transform rename --count 2",
        "generate suite --count 25 --steps 3..6 --no-balance",
    ] {
        let [prompt, turns, tools] = ["prompt", "turns", "tools"].map(|delivery| {
            sandbox.ok(&format!("{command} --deliver {delivery} --out {delivery}"));
            sandbox.ok(&format!("verify {delivery}"));
            let rows =
                sandbox.rows(delivery).into_iter().map(|row| without(row, &["preamble", "prompt", "turns"]));
            let cases = sandbox.jsonl(&format!("{delivery}/cases.jsonl"));
            rows.chain(cases.into_iter().map(|case| without(case, &["turns", "idle"]))).collect::<Vec<_>>()
        });
        assert!(prompt.len() >= 9 && prompt == turns && prompt == tools, "{command}");
    }
}

#[test]
fn turns_have_their_messages_and_replies() {
    let sandbox = cloakroom("");
    sandbox.ok("build suite --deliver turns --steps-per-turn 2 --out release");
    let row = &sandbox.rows("release")[0];
    let [first, second, closing] = [0, 1, 2].map(|at| text(&row["turns"][at]));
    assert_holds(first, &[r#"{"pegs": []}"#, r#""Ann" arrives"#, r#""Bo" arrives"#]);
    assert!(second.contains(r#""Ann" arrives"#) && !second.contains("Bo") && !closing.contains("arrives"));
    let turns = &sandbox.jsonl("release/cases.jsonl")[0]["turns"];
    assert_eq!(turns[0], json!({"steps": 2, "reply": r#"{"result": ["HUNG", "HUNG"]}"#}));
    assert_eq!(turns[1], json!({"steps": 1, "reply": r#"{"result": ["HAS_ONE"]}"#}));
    assert_eq!(serde_json::from_str::<Value>(text(&turns[2]["reply"])).unwrap(), row["expected_state"]);
    let manifest = sandbox.json("release/manifest.json");
    assert_eq!(
        json!(["format_version", "deliver", "steps_per_turn"].map(|key| &manifest[key])),
        json!([2, "turns", 2])
    );
    assert_holds(text(&manifest["fields"]["prompt"]), &["not what is sent"]);
    assert_holds(&sandbox.read("release/README.md"), &["Do not send `prompt`", r#"{name: "turns", "#]);
    assert!(!sandbox.path("release/tools.json").exists());
    assert_card_rebuilds(&sandbox, "release");
}

#[test]
fn tools_come_with_reference_calls_and_a_count_of_idle_tasks() {
    let sandbox = cloakroom("deliver: tools\ncalls_per_turn: 9\n");
    sandbox.ok("build suite --out release");
    let cases = sandbox.jsonl("release/cases.jsonl");
    let calls = json!([
        {"name": "list_pegs", "arguments": {}, "result": [{"guest": "Ann", "number": 1}]},
        {"name": "assign", "arguments": {"guest": "Bo", "number": 2}, "result": null},
    ]);
    assert_eq!(cases[0]["turns"][1], json!({"steps": 1, "reply": r#"{"result": "HUNG"}"#, "calls": calls}));
    assert_eq!(cases.iter().map(|case| case["idle"] == true).collect::<Vec<_>>(), [false, false, true]);
    assert_eq!(sandbox.json("release/manifest.json")["counts"]["idle"], 1);
    assert!(sandbox.rows("release").iter().all(|row| !row["turns"].to_string().contains("number")));
    assert_eq!(sandbox.json("release/tools.json")["zh"][1]["function"]["description"], "给客人一个挂钩。");
    assert_holds(
        &sandbox.read("release/README.md"),
        &["can pass 1 scenario", "`tools.json`", "up to 9 in a turn"],
    );
    assert_card_rebuilds(&sandbox, "release");

    sandbox.ok("build suite --lang zh --out chinese");
    let all = sandbox.rows("release");
    assert_eq!(sandbox.rows("chinese"), all.into_iter().skip(1).step_by(2).collect::<Vec<_>>());
    sandbox.refused("check suite --calls-per-turn 1", &["make 2 calls in turn 1 of `twice`"]);
}

#[test]
fn a_flat_file_has_the_turns_as_text() {
    let sandbox = cloakroom("");
    sandbox
        .ok("generate suite --count 6 --steps 3 --no-balance --deliver turns --format jsonl --out release");
    let flat = sandbox.jsonl("release/cloakroom.flat.jsonl");
    let turns: Value = serde_json::from_str(text(&flat[1]["turns"])).unwrap();
    assert_eq!(turns, sandbox.rows("release")[1]["turns"]);
    sandbox.ok("verify release");
}

#[test]
fn the_last_turn_has_the_options() {
    let sandbox = Sandbox::new();
    sandbox.ok("build swaps --deliver turns --lang en --out release");
    sandbox.ok("verify release");
    let turns = sandbox.rows("release")[0]["turns"].as_array().unwrap().clone();
    let with_options: Vec<bool> = turns.iter().map(|turn| text(turn).contains("(A)")).collect();
    assert_eq!(with_options.iter().position(|has| *has), Some(turns.len() - 1));
    assert_eq!(sandbox.jsonl("release/cases.jsonl")[0]["turns"][turns.len() - 1]["reply"], Value::Null);
}

#[test]
fn the_settings_of_another_delivery_wait_for_it() {
    let sandbox = cloakroom("reply: choice\nsystem: true\nshots: 1\nsteps_per_turn: 2\n");
    let built = |flags: &str| {
        sandbox.ok(&format!("generate suite --count 2 --steps 4 --no-balance {flags} --out release"));
        assert_card_rebuilds(&sandbox, "release");
        let manifest = sandbox.json("release/manifest.json");
        json!(["reply", "deliver", "steps_per_turn", "system", "shots"].map(|key| &manifest[key]))
    };
    assert_eq!(built(""), json!(["choice", "prompt", 1, true, 1]));
    assert_eq!(built("--deliver turns"), json!(["choice", "turns", 2, false, 0]));
    assert_eq!(built("--deliver tools --steps-per-turn 1"), json!([null, "tools", 1, false, 0]));
    assert_eq!(built("--no-system --shots 0 --reply json"), json!([null, null, null, null, null]));
}

#[test]
fn senseless_settings_are_refused() {
    let sandbox = cloakroom("");
    for (flags, problem) in [
        ("--deliver turns --shots 2", "`--shots` does not go with the delivery `turns`"),
        ("--deliver tools --reply text", "`--reply text` does not go with the delivery `tools`"),
        ("--deliver turns --no-system", "`--no-system` does not go"),
        ("--steps-per-turn 2", "`--steps-per-turn` does not go with the delivery `prompt`"),
        ("--deliver turns --calls-per-turn 2", "`--calls-per-turn` does not go"),
        ("--deliver turns --steps-per-turn 0", "a turn cannot have this number of steps"),
        ("--shots 100000", "from 0 to 256"),
        ("--deliver turns --wording rows.jsonl", "cannot be cut into turns"),
        ("--shots 1 --wording rows.jsonl", "has no words for shots"),
    ] {
        sandbox.refused(&format!("build suite {flags} --out release"), &[problem]);
    }
    sandbox.ok("build suite --deliver turns --out turns");
    sandbox.refused("build suite --wording turns/cloakroom.jsonl --out release", &["is a conversation"]);
    sandbox.refused("build swaps --deliver tools --out release", &["has no tools"]);
    assert!(!sandbox.path("release").exists());
    cloakroom("deliver: tool\nsteps_per_turn: 0\nshots: -1\n")
        .refused("check suite", &["suite.yaml:6", "did you mean `tools`", "suite.yaml:7", "suite.yaml:8"]);
}

#[test]
fn items_carry_their_conversation() {
    let sandbox = cloakroom("");
    let suite = Suite::load(sandbox.path("suite")).unwrap();
    let item = |deliver: Delivery| {
        let mut drawing = Drawing::default();
        drawing.steps = Some(4..=4);
        drawing.balance = Some(false);
        drawing.deliver = Some(deliver);
        drawing.steps_per_turn = (deliver == Delivery::Turns).then_some(4);
        suite.dataset(&drawing, "zh", Split::Train).unwrap().item(3).unwrap()
    };
    let [prompt, turns, tools] = [Delivery::Prompt, Delivery::Turns, Delivery::Tools].map(item);
    for other in [&turns, &tools] {
        assert_eq!(
            (&other.id, &other.instruction, &other.steps),
            (&prompt.id, &prompt.instruction, &prompt.steps)
        );
    }
    assert_eq!((&prompt.turns, &prompt.protocol, &turns.tools), (&None, &None, &None));
    assert_eq!(turns.turns.as_ref().unwrap().len(), 2);

    sandbox.ok("build suite --deliver tools --out release");
    let release = Release::open(sandbox.path("release")).unwrap();
    let items: Vec<Item> = release.items().unwrap().map(Result::unwrap).collect();
    assert_eq!((&items[1].tools, &items[1].protocol), (&tools.tools, &tools.protocol));
    assert_holds(items[0].tools.as_ref().unwrap(), &["Gives a guest a peg."]);
    assert_eq!(json!(items[1].turns), sandbox.rows("release")[1]["turns"]);
}
