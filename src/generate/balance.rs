//! Chooses the answers of a question that are to come equally often.

use super::drawer::Drawer;
use super::pilot::Pilot;
use super::steer;
use crate::diagnostic::Result;
use crate::random::Seed;
use crate::value::{Type, Value};

/// A question with more answers than this is not balanced.
const FEW: usize = 16;
/// Where the type does not list the answers, a rarer one is left as rare as it comes, unless they are very few.
const RARE: f64 = 0.01;
const VERY_FEW: usize = 4;
/// Where the type does not list the answers, the pilot needs this many scenarios for each to know them.
const SCENARIOS_FOR_EACH: u64 = 10;

#[derive(Default)]
pub struct Classes {
    pub answers: Vec<Value>,
    /// Whether there may be other answers, which are left as rare as they come.
    pub is_open: bool,
    /// What the type allows, and no search found.
    pub unreached: Vec<Value>,
}

impl Classes {
    /// `None` where the answers are many, or too few scenarios were seen to tell. The searches spend `patience` at most.
    pub fn find(
        drawer: &Drawer,
        question: Option<usize>,
        pilot: &Pilot,
        patience: u64,
    ) -> Result<Option<Classes>> {
        let Some(allowed) = every_value(drawer.contract.answer_type(question)) else {
            return Ok(Classes::as_seen(pilot));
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
        Ok(Some(Classes { answers, is_open: false, unreached }))
    }

    fn as_seen(pilot: &Pilot) -> Option<Classes> {
        let seen = pilot.answers.len();
        if !are_few(seen, pilot.total) {
            return None;
        }
        let is_balanced = |answer: &Value| seen <= VERY_FEW || pilot.share(answer) >= RARE;
        let answers = pilot.answers.keys().filter(|answer| is_balanced(answer)).cloned().collect();
        Some(Classes { answers, is_open: true, unreached: Vec::new() })
    }
}

/// Whether this many different answers, in this many scenarios, show that a question has only a few.
pub fn are_few(answers: usize, scenarios: u64) -> bool {
    answers <= FEW && scenarios >= SCENARIOS_FOR_EACH * answers as u64
}

/// `None` where the type has more than a few.
pub fn every_value(ty: &Type) -> Option<Vec<Value>> {
    let values = match ty {
        Type::Bool => vec![Value::Bool(false), Value::Bool(true)],
        Type::Enum(declared) => declared.members.iter().cloned().map(Value::Text).collect(),
        Type::Int(bounds) if bounds.max - bounds.min < FEW as i64 => {
            (bounds.min..=bounds.max).map(Value::Int).collect()
        }
        Type::Optional(inner) => [vec![Value::Null], every_value(inner)?].concat(),
        Type::Record(record) => {
            let mut rows = vec![Vec::new()];
            for field in &record.fields {
                let values = every_value(&field.ty).filter(|values| values.len() * rows.len() <= FEW)?;
                let extended = |row: &Vec<Value>, value: &Value| [row, std::slice::from_ref(value)].concat();
                rows = rows
                    .iter()
                    .flat_map(|row| values.iter().map(move |value| extended(row, value)))
                    .collect();
            }
            rows.into_iter().map(Value::record).collect()
        }
        _ => return None,
    };
    (values.len() <= FEW).then_some(values)
}
