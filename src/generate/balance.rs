//! Chooses the answers of a question that are to come equally often.

use super::drawer::Drawer;
use super::few::{are_few, every_value};
use super::pilot::Pilot;
use super::steer;
use crate::check::RoutineId;
use crate::diagnostic::Result;
use crate::random::Seed;
use crate::value::Value;

/// Where the type does not list the answers, one with a smaller share than `RARE` is not balanced, unless
/// there are at most `VERY_FEW` answers in all.
const RARE: f64 = 0.01;
const VERY_FEW: usize = 4;

#[derive(Default)]
pub struct AnswerClasses {
    pub answers: Vec<Value>,
    /// Whether there may be other answers, which are left as rare as they come.
    pub is_open: bool,
    /// The answers that the type allows, but that no search found.
    pub unreached: Vec<Value>,
}

impl AnswerClasses {
    /// `None` where the answers are many, or too few scenarios were seen to tell. The searches spend `patience` at most.
    pub fn find(
        drawer: &Drawer,
        question: Option<RoutineId>,
        pilot: &Pilot,
        patience: u64,
    ) -> Result<Option<AnswerClasses>> {
        let Some(allowed) = every_value(drawer.contract.answer_type(question)) else {
            return Ok(AnswerClasses::as_seen(pilot));
        };
        let (mut answers, unseen): (Vec<_>, Vec<_>) =
            allowed.into_iter().partition(|answer| pilot.answers.contains_key(answer));
        let mut unreached = Vec::new();
        let limit = patience / unseen.len().max(1) as u64;
        for answer in unseen {
            let mut random = Seed::new(0, "reach").stream(0);
            match steer::toward(drawer, question, &answer, &mut random, limit, &mut 0)? {
                Some(_) => answers.push(answer),
                None => unreached.push(answer),
            }
        }
        Ok(Some(AnswerClasses { answers, is_open: false, unreached }))
    }

    fn as_seen(pilot: &Pilot) -> Option<AnswerClasses> {
        let seen = pilot.answers.len();
        if !are_few(seen, pilot.total) {
            return None;
        }
        // An answer that is most of the trial, as 0 often is, would make all the others seem rare.
        let commonest = pilot.answers.values().copied().max().unwrap_or(0);
        let total = pilot.total.min(2 * (pilot.total - commonest));
        let is_balanced =
            |answer: &Value| seen <= VERY_FEW || pilot.answers[answer] as f64 / total as f64 >= RARE;
        let answers = pilot.answers.keys().filter(|answer| is_balanced(answer)).cloned().collect();
        Some(AnswerClasses { answers, is_open: true, unreached: Vec::new() })
    }
}
