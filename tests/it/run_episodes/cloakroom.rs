//! A small suite with tools, an attendant who reads only the messages, and the checks of a strict server.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::run::Bench;
use crate::run::mock::{Answer, Call, fails, sends};
use crate::support::{Sandbox, text};

const SETTINGS: &str = "edition: 2\nname: cloakroom\nversion: 1.0.0\nlicence: Apache-2.0\nlanguages: [en]\n";

const CONTRACT: &str = r#"
contract cloakroom {
  symbol Guest
  enum Outcome { HUNG, HAS_ONE, FULL, LEFT }
  record Peg { guest: Guest, number: int(1..3) }
  state { pegs: table<Peg, guest> unordered = [] }
  trace outcomes: Outcome

  tool list_pegs() -> table<Peg, guest> unordered = pegs
  tool assign(guest: Guest, number: int(1..3)) { set pegs[guest] = { guest, number } }
  tool release(guest: Guest) { remove pegs guest }

  fn pick(free: list<int>) -> int = min(free)
  fn is_served(has_peg: bool) -> bool = has_peg

  op arrive(guest: Guest) -> Outcome {
    let now = list_pegs()
    if is_served(now has guest) { return HAS_ONE }
    let free = [n for n in range(1, 4) where not any p in now: p.number == n]
    if len(free) == 0 { return FULL }
    assign(guest, pick(free))
    return HUNG
  }
  op leave(guest: Guest) -> Outcome {
    release(guest)
    return LEFT
  }

  mistake second-peg breaks one-each { fn is_served(has_peg: bool) -> bool = false }
  generate { pool Guest = ["pia", "quin", "ros", "sam"] }
}
"#;

const BOOK: &str = r#"
rules:
  lowest: A guest who arrives gets the lowest free peg, with the outcome HUNG. If none is free, it is FULL.
  one-each: A guest who has a peg already keeps it, with the outcome HAS_ONE.
  leaving: A guest who leaves frees their peg, if they have one. The outcome is LEFT.
operations:
  arrive: "{{ guest }} arrives"
  leave: "{{ guest }} leaves"
tools:
  list_pegs: Lists the pegs that are in use.
  assign: Gives a guest a peg.
  release: Frees a guest's peg.
"#;

/// Each begins in its own way, by which the mock knows it. Each takes 8 requests with tools, and 4 without.
pub const EPISODES: usize = 4;

pub fn short_scenarios() -> String {
    let scenario = |guest| {
        format!(
            "scenario {guest} {{ family f; arrive(\"{guest}\"); arrive(\"zoe\"); arrive(\"{guest}\") }}\n"
        )
    };
    ["ann", "bob", "cy", "di"].map(scenario).concat()
}

pub fn bench(flags: &str) -> Bench {
    bench_of(&short_scenarios(), flags)
}

pub fn bench_of(scenarios: &str, flags: &str) -> Bench {
    let sandbox = Sandbox::new();
    sandbox.write("suite/suite.yaml", SETTINGS);
    sandbox.write("suite/main.scn", format!("{CONTRACT}{scenarios}"));
    sandbox.write("suite/templates/en.yaml", BOOK);
    sandbox.ok(&format!("build suite --out release {flags}"));
    Bench::of(sandbox)
}

pub fn messages(call: &Call) -> &[Value] {
    call.body["messages"].as_array().unwrap()
}

pub fn tool_call(id: impl Into<Value>, name: &str, arguments: impl Into<Value>) -> Value {
    json!({"id": id.into(), "type": "function", "function": {"name": name, "arguments": arguments.into()}})
}

pub fn calling(calls: impl IntoIterator<Item = Value>) -> Value {
    json!({"role": "assistant", "content": null, "tool_calls": Value::from_iter(calls)})
}

fn saying(reply: Value) -> Value {
    json!({"role": "assistant", "content": reply.to_string()})
}

/// Each guest of a user's message, and whether they arrive.
fn requests(message: &Value) -> Vec<(&str, bool)> {
    let lines = text(&message["content"]).lines();
    let lines = lines.filter(|line| line.contains("\" arrives") || line.contains("\" leaves"));
    lines.map(|line| (line.split('"').nth(1).unwrap(), line.contains("arrives"))).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Attendant {
    Careful,
    /// Makes the contract's mistake.
    GivesASecondPeg,
}

impl Attendant {
    /// A request that a strict server would refuse gets a 400.
    pub fn answer(self, call: &Call) -> Answer {
        strictly(call, || sends(self.message(call)))
    }

    pub fn message(self, call: &Call) -> Value {
        let all = messages(call);
        if call.body.get("tools").is_some() {
            return self.with_tools(all);
        }
        // Worked examples have the whole answer as their reply, and are other stories.
        let after_shots =
            all.iter().rposition(|one| one["role"] == "assistant" && text(&one["content"]).contains("pegs"));
        let asked: Vec<&Value> =
            all[after_shots.unwrap_or(0)..].iter().filter(|message| message["role"] == "user").collect();
        let mut pegs = BTreeMap::new();
        let steps = asked.iter().flat_map(|message| requests(message));
        let outcomes: Vec<&str> = steps.map(|request| self.serve(&mut pegs, request)).collect();
        let in_latest = requests(asked.last().unwrap()).len();
        let is_a_turn = all[0]["role"] == "system" && text(&all[0]["content"]).contains("\"result\"");
        if is_a_turn && in_latest > 0 {
            return saying(json!({"result": outcomes.last()}));
        }
        let pegs: Value =
            pegs.iter().map(|(guest, number)| json!({"guest": guest, "number": number})).collect();
        saying(json!({"pegs": pegs, "outcomes": outcomes}))
    }

    /// Looks, writes if there is need, and replies. It passes over calls that are not its own.
    fn with_tools(self, all: &[Value]) -> Value {
        let turn = &all[all.iter().rposition(|message| message["role"] == "user").unwrap()..];
        let (guest, arrives) = requests(&turn[0])[0];
        let id = format!("call{:05}", all.len());
        let mut results = turn.iter().filter(|one| one["role"] == "tool").map(|one| text(&one["content"]));
        let Some(listed) = results.find(|result| result.starts_with('[')) else {
            return calling([tool_call(id, "list_pegs", "{}")]);
        };
        let listed: Vec<Value> = serde_json::from_str(listed).unwrap();
        let mut pegs =
            listed.iter().map(|peg| (text(&peg["guest"]), peg["number"].as_u64().unwrap())).collect();
        let outcome = self.serve(&mut pegs, (guest, arrives));
        let has_written = results.any(|result| result == "null");
        match outcome {
            "HUNG" if !has_written => {
                calling([tool_call(id, "assign", json!({"guest": guest, "number": pegs[guest]}).to_string())])
            }
            "LEFT" if !has_written => {
                calling([tool_call(id, "release", json!({"guest": guest}).to_string())])
            }
            _ => saying(json!({"result": outcome})),
        }
    }

    fn serve<'a>(self, pegs: &mut BTreeMap<&'a str, u64>, (guest, arrives): (&'a str, bool)) -> &'static str {
        if !arrives {
            pegs.remove(guest);
            return "LEFT";
        }
        if pegs.contains_key(guest) && self == Attendant::Careful {
            return "HAS_ONE";
        }
        let Some(free) = (1..=3).find(|number| !pegs.values().any(|used| used == number)) else {
            return "FULL";
        };
        pegs.insert(guest, free);
        "HUNG"
    }
}

pub fn strictly(call: &Call, answer: impl FnOnce() -> Answer) -> Answer {
    match fault_in(&call.body) {
        Some(fault) => fails(400, &[], fault),
        None => answer(),
    }
}

/// The rules of OpenAI, Anthropic, Mistral, Groq and llama.cpp, taken together.
fn fault_in(request: &Value) -> Option<&'static str> {
    const KEYS: [&str; 8] = [
        "role",
        "content",
        "tool_calls",
        "tool_call_id",
        "reasoning",
        "reasoning_content",
        "reasoning_details",
        "extra_content",
    ];
    let mut unanswered: Vec<&Value> = Vec::new();
    for message in request["messages"].as_array().unwrap() {
        let calls = message["tool_calls"].as_array();
        if message.as_object().unwrap().keys().any(|key| !KEYS.contains(&key.as_str())) {
            return Some("an unknown key");
        }
        let has_text = message["content"].as_str().is_some_and(|content| !content.trim().is_empty());
        if !has_text && (calls.is_none() || !message["content"].is_null()) {
            return Some("an empty message");
        }
        if calls.is_some_and(|calls| calls.is_empty() || request.get("tools").is_none()) {
            return Some("an empty list of calls, or calls with no tools");
        }
        if message.get("tool_call_id") != unanswered.pop() {
            return Some("results that do not match the calls");
        }
        let mut ids = BTreeSet::new();
        for call in calls.into_iter().flatten().rev() {
            let name = call["function"]["name"].as_str().unwrap_or_default();
            let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
            if call["type"] != "function" || !is_plain || !(1..=64).contains(&name.len()) {
                return Some("a bad type or name");
            }
            let id = call["id"].as_str().unwrap_or_default();
            if id.len() != 9 || !id.bytes().all(|byte| byte.is_ascii_alphanumeric()) || !ids.insert(id) {
                return Some("a bad or repeated id");
            }
            let arguments = call["function"]["arguments"].as_str().unwrap_or_default();
            if !serde_json::from_str::<Value>(arguments).is_ok_and(|json| json.is_object()) {
                return Some("arguments that are not the text of an object");
            }
            unanswered.push(&call["id"]);
        }
    }
    (!unanswered.is_empty() || request["tools"] == json!([])).then_some("a call with no result, or no tools")
}
