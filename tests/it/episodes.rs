//! Episodes that are played in memory, through the public Rust items.

mod calls;
mod verdicts;

use scenc::{Episode, ReadMode, Release};
use serde_json::{Value, json};

use crate::support::{Sandbox, text};

/// With the suite `bank` in `suite/`.
pub fn bank() -> Sandbox {
    let sandbox = Sandbox::with_suite(include_str!("episodes/bank.scn"));
    let settings = "edition: 2\nname: bank\nversion: 1.0.0\nlicence: MIT\nlanguages: [en]\ndeliver: tools\n";
    sandbox.write("suite/suite.yaml", settings);
    sandbox.write("suite/templates/en.yaml", include_str!("episodes/en.yaml"));
    sandbox
}

/// That of the first row, in a release that is built with these flags.
fn episode_of(sandbox: &Sandbox, flags: &str, reading: ReadMode) -> Episode {
    sandbox.ok(&format!("build suite --out release {flags}"));
    let release = Release::open(sandbox.path("release")).unwrap();
    let item = release.items().unwrap().next().unwrap().unwrap();
    release.rules().unwrap().episode(&item, reading).unwrap()
}

fn story() -> Episode {
    episode_of(&bank(), "", ReadMode::Strict)
}

fn tool_call(name: &str, arguments: impl ToString) -> Value {
    json!({"id": "1", "type": "function", "function": {"name": name, "arguments": arguments.to_string()}})
}

/// Makes one call, and gives its result.
fn call(episode: &mut Episode, name: &str, arguments: impl ToString) -> Value {
    let next = episode
        .step(&json!({"role": "assistant", "content": null, "tool_calls": [tool_call(name, arguments)]}));
    assert_eq!((next.len(), &next[0]["role"]), (1, &json!("tool")));
    serde_json::from_str(text(&next[0]["content"])).unwrap()
}

fn say(episode: &mut Episode, reply: &str) {
    episode.step(&json!({"role": "assistant", "content": reply}));
}

/// Plays these turns of `story` rightly, counting from 1.
fn play(episode: &mut Episode, turns: std::ops::RangeInclusive<usize>) {
    let replies = [
        r#"{"result": "OPENED"}"#,
        "{}",
        r#"{"result": "PAID"}"#,
        r#"{"result": "TOO_POOR"}"#,
        "{}",
        r#"{"result": 15}"#,
    ];
    for turn in turns {
        let calls = match turn {
            1 => vec![("put", json!({"owner": "bo", "balance": 10})), ("write_to", json!({"owner": "bo"}))],
            3 => vec![("transfer", json!({"payer": "ann", "payee": "bo", "amount": 5}))],
            5 => vec![("delete", json!({"owner": "ann"}))],
            _ => Vec::new(),
        };
        for (name, arguments) in calls {
            assert_eq!(call(episode, name, arguments), Value::Null);
        }
        say(episode, replies[turn - 1]);
    }
}
