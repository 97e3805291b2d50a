//! A plan with its branches multiplied out, which can be read from left to right.

use super::{Condition, Part, push_text, trim};

const MOST_WAYS: usize = 64;

/// One way through a plan: only texts, inner clauses, and holes for whole operands.
#[derive(Clone, Default)]
pub struct Flat {
    pub parts: Vec<Part>,
    /// What must be so of the operands for this way to be taken.
    pub conditions: Vec<(Condition, bool)>,
}

/// Gives nothing for a plan that has a loop, or takes an operand apart.
pub fn flatten(parts: &[Part]) -> Option<Vec<Flat>> {
    let mut ways = extend(vec![Flat::default()], parts)?;
    ways.iter_mut().for_each(|way| trim(&mut way.parts));
    Some(ways)
}

fn extend(mut ways: Vec<Flat>, parts: &[Part]) -> Option<Vec<Flat>> {
    for part in parts {
        match part {
            Part::Text(text) => ways.iter_mut().try_for_each(|way| push_text(&mut way.parts, text))?,
            Part::Each(_) | Part::RoundNumber => return None,
            Part::Hole(hole) if !hole.place.members.is_empty() => return None,
            Part::Hole(_) | Part::Inner(_) => ways.iter_mut().for_each(|way| way.parts.push(part.clone())),
            Part::If { condition, then, otherwise } => {
                let branch = |holds: bool, parts: &[Part]| {
                    let mut ways = ways.clone();
                    ways.iter_mut().for_each(|way| way.conditions.push((condition.clone(), holds)));
                    extend(ways, parts)
                };
                ways = Some([branch(true, then)?, branch(false, otherwise)?].concat())
                    .filter(|all| all.len() <= MOST_WAYS)?;
            }
        }
    }
    Some(ways)
}
