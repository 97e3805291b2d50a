//! The reference solution of a conversation, as a line of `cases.jsonl` holds it.

use super::case::add_member;
use crate::check::{Contract, Scenario};
use crate::delivery::{Call, Delivery, Protocol, Solved, TurnKind, is_idle, solve};
use crate::diagnostic::Result;
use crate::reply::Reply;
use crate::value::Json;
use crate::value::json::{write_each, write_string};

/// What a conversation adds to a line of `cases.jsonl`.
#[derive(Default)]
pub struct Solution {
    /// The number of steps, the reply and the calls of each turn, as JSON. A single prompt has none.
    pub turns: Option<String>,
    /// Whether an agent could pass the scenario without acting.
    pub is_idle: bool,
}

/// A [`Solution`] as it was read from a line, not yet checked.
pub struct StoredSolution {
    pub turns: Json,
    pub is_idle: bool,
}

impl Solution {
    pub fn of(
        contract: &Contract,
        scenario: &Scenario,
        protocol: Protocol,
        reply: Reply,
    ) -> Result<Solution> {
        if !protocol.deliver.is_conversation() {
            return Ok(Solution::default());
        }
        Ok(Solution::of_solved(contract, scenario, protocol, reply, &solve(contract, scenario, protocol)?))
    }

    /// For a conversation whose turns have been solved already.
    pub fn of_solved(
        contract: &Contract,
        scenario: &Scenario,
        protocol: Protocol,
        reply: Reply,
        solution: &[Solved],
    ) -> Solution {
        let has_tools = protocol.deliver == Delivery::Tools;
        let mut turns = String::new();
        write_each(&mut turns, ['[', ']'], solution, |out, solved| {
            out.push_str(&format!("{{\"steps\": {}, \"reply\": ", solved.turn.steps.len()));
            // A last reply in words or letters is not stored here. Each row has it, in its language, as `target`.
            match reply.is_json() || solved.turn.kind == TurnKind::Steps {
                true => write_string(out, &solved.reply),
                false => out.push_str("null"),
            }
            if has_tools {
                out.push_str(", \"calls\": ");
                write_each(out, ['[', ']'], &solved.calls, write_call);
            }
            out.push('}');
        });
        Solution {
            turns: Some(turns),
            is_idle: has_tools && is_idle(contract, scenario, protocol.steps_per_turn),
        }
    }

    pub(super) fn add_to(&self, line: &mut String) {
        if let Some(turns) = &self.turns {
            add_member(line, "turns", turns);
        }
        if self.is_idle {
            add_member(line, "idle", "true");
        }
    }
}

fn write_call(out: &mut String, Call { name, arguments, result }: &Call) {
    out.push_str("{\"name\": ");
    write_string(out, name);
    out.extend([", \"arguments\": ", arguments, ", \"result\": ", result, "}"]);
}

impl StoredSolution {
    pub(super) fn take_from(line: &mut Json) -> StoredSolution {
        let turns = line.get_mut("turns").map(Json::take).unwrap_or_default();
        StoredSolution { turns, is_idle: line["idle"] == true }
    }
}
