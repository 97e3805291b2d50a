//! Plays the reference solution of a case as a model's episode would be played, and holds it against the steps.

use crate::check::Scenario;
use crate::diagnostic::{Error, count, shorten};
use crate::limits::JSON_DEPTH;
use crate::release::{CASES, Release, Row, Solution, StoredSolution};
use crate::reply::{Options, Wanted};
use crate::score::{FollowUp, ModelMessage, ReadMode, Referee, Verdict};
use crate::value::json::untyped_to_string;
use crate::value::{Json, parse_json};

pub fn check(
    release: &Release,
    (scenario, options): (&Scenario, Option<&Options>),
    stored: &StoredSolution,
    row: &Row,
) -> Result<(), String> {
    let Release { contract, manifest, .. } = release;
    let protocol = manifest.protocol;
    let new_referee = || Referee::new(contract.clone(), scenario.clone(), protocol, ReadMode::Strict);
    let referee = protocol.deliver.is_conversation().then(new_referee).transpose().map_err(unsolved)?;
    let derived = match &referee {
        Some(referee) => {
            Solution::of_solved(contract, scenario, protocol, manifest.reply, referee.solution())
        }
        None => Solution::default(),
    };
    match (stored.is_idle, derived.is_idle) {
        (true, false) => return Err("its case is marked `idle`, and is no idle task".into()),
        (false, true) => return Err("it is an idle task, and its case is not marked `idle`".into()),
        _ => {}
    }
    let Some((referee, derived)) = referee.zip(derived.turns) else {
        let is_sound = stored.turns.is_null();
        return is_sound
            .then_some(())
            .ok_or("its case has `turns`, and the release is no conversation".into());
    };
    let derived = parse_json(&derived, 2 * JSON_DEPTH).map_err(|error| error.to_string())?;
    let [stored, derived] = [&stored.turns, &derived].map(list);
    if stored.len() != derived.len() {
        let turns = count(stored.len(), "turn");
        return Err(format!("its case in `{CASES}` has {turns}, and its steps give {}", derived.len()));
    }
    play(referee, release.wanted(scenario, options, &row.instruction_language)?, stored, row)?;
    for (number, (stored, derived)) in (1..).zip(stored.iter().zip(derived)) {
        if let Some(key) = ["steps", "reply", "calls"].into_iter().find(|key| stored[key] != derived[key]) {
            let right = shorten(&untyped_to_string(&derived[key]), 200);
            return Err(format!("in turn {number} of its case, `{key}` is not what the steps give: {right}"));
        }
    }
    Ok(())
}

/// Gives the referee the stored calls and replies, as if a model had sent them.
fn play(mut referee: Referee, wanted: Wanted, turns: &[Json], row: &Row) -> Result<(), String> {
    for (number, turn) in (1..).zip(turns) {
        for call in list(&turn["calls"]) {
            let message = serde_json::json!({"tool_calls": [{"function": call}]});
            let FollowUp::Results(results) = referee.take_message(&ModelMessage::read(&message), wanted)
            else {
                break;
            };
            let result: String = results.into_iter().map(|result| result.text).collect();
            if parse_json(&result, JSON_DEPTH).ok().as_ref() != Some(&call["result"]) {
                return Err(format!(
                    "in turn {number} of its reference solution, a call of `{}` gives {}, and not its `result`",
                    shorten(call["name"].as_str().unwrap_or_default(), 80),
                    shorten(&result, 200)
                ));
            }
        }
        let reply = turn["reply"].as_str().or(row.target.as_deref());
        referee.take_message(&ModelMessage::read(&reply.into()), wanted);
        if referee.is_lost() {
            break;
        }
    }
    match referee.judgement() {
        judgement if judgement.verdict == Verdict::Pass => Ok(()),
        judgement => Err(format!("its reference solution does not pass: {}", judgement.problem)),
    }
}

fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn unsolved(error: Error) -> String {
    format!("it has no reference solution: {}", error.messages().collect::<String>())
}
