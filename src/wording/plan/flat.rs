//! A plan with its branches multiplied out, which can be read from left to right.

use super::{Condition, PlanPart, push_text, trim};

const MOST_WAYS: usize = 64;

/// One way through a plan: only texts, inner clauses, and holes for whole operands.
#[derive(Clone, Default)]
pub struct Flat {
    pub parts: Vec<PlanPart>,
    /// What must be so of the operands for this way to be taken.
    pub conditions: Vec<(Condition, bool)>,
}

/// Gives nothing for a plan that has a loop, or takes an operand apart.
pub fn flatten(parts: &[PlanPart]) -> Option<Vec<Flat>> {
    let mut ways = extend(vec![Flat::default()], parts)?;
    ways.iter_mut().for_each(|way| trim(&mut way.parts));
    Some(ways)
}

fn extend(mut ways: Vec<Flat>, parts: &[PlanPart]) -> Option<Vec<Flat>> {
    for part in parts {
        match part {
            PlanPart::Text(text) => ways.iter_mut().try_for_each(|way| push_text(&mut way.parts, text))?,
            PlanPart::Each(_) | PlanPart::RoundNumber => return None,
            PlanPart::Hole(hole) if !hole.place.members.is_empty() => return None,
            PlanPart::Hole(_) | PlanPart::Inner(_) => {
                ways.iter_mut().for_each(|way| way.parts.push(part.clone()))
            }
            PlanPart::If { condition, then, otherwise } => {
                let branch = |holds: bool, parts: &[PlanPart]| {
                    let mut ways = ways.clone();
                    ways.iter_mut().for_each(|way| way.conditions.push((condition.clone(), holds)));
                    extend(ways, parts)
                };
                ways = [branch(true, then)?, branch(false, otherwise)?].concat();
                if ways.len() > MOST_WAYS {
                    return None;
                }
            }
        }
    }
    Some(ways)
}
