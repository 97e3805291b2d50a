//! Draws the amount of a shift. Dates and clock times stay in range, and look as natural as they did.

use super::stated::operands;
use crate::check::{Contract, Scenario};
use crate::diagnostic::Result;
use crate::eval::{self, Machine};
use crate::random::Random;
use crate::value::notation::MINUTES_IN_A_DAY;
use crate::value::{Bounds, Notation, Type, Value};

const LARGEST_SHIFT: i64 = 1000;
/// Whole weeks keep each day of the week, of which the wording may speak.
const WEEK: i64 = 7;
const MOST_WEEKS: i64 = 150;
const WAKING_HOURS: Bounds = Bounds { min: 6 * 60, max: 22 * 60 };
/// In minutes, the roundest first.
const CLOCK_STRIDES: [i64; 4] = [30, 15, 5, 1];

/// Draws how far to move the instants of this type. Gives 0 if the scenario leaves no room in their range.
pub fn draw_shift(contract: &Contract, base: &Scenario, ty: &Type, random: &mut Random) -> Result<i64> {
    let Some(notation) = ty.notation() else { return Ok(random.between(1, LARGEST_SHIFT)) };
    let Some(reached) = reached(contract, base, ty)? else { return Ok(0) };
    let room = |within: Bounds| Bounds { min: within.min - reached.min, max: within.max - reached.max };
    let whole = room(notation.bounds());
    let shift = match notation {
        Notation::Clock => {
            let is_by_day = WAKING_HOURS.holds(reached.min) && WAKING_HOURS.holds(reached.max);
            let rooms = is_by_day.then(|| room(WAKING_HOURS)).into_iter().chain([whole]);
            let mut choices =
                CLOCK_STRIDES.into_iter().flat_map(|stride| rooms.clone().map(move |room| (stride, room)));
            choices.find_map(|(stride, room)| multiple(stride, room, random))
        }
        _ => {
            let week = if notation == Notation::Date { WEEK } else { WEEK * MINUTES_IN_A_DAY };
            let farthest = MOST_WEEKS * week;
            multiple(week, Bounds { min: whole.min.max(-farthest), max: whole.max.min(farthest) }, random)
        }
    };
    Ok(shift.unwrap_or(0))
}

/// A multiple of `stride` within bounds that hold 0, other than 0.
fn multiple(stride: i64, within: Bounds, random: &mut Random) -> Option<i64> {
    let least = within.min / stride;
    let most = within.max / stride;
    let count = (least < most).then(|| random.between(least, most - 1))?;
    Some(stride * if count < 0 { count } else { count + 1 })
}

/// The earliest and the latest value of this type that the scenario states, or that its run stores.
fn reached(contract: &Contract, base: &Scenario, wanted: &Type) -> Result<Option<Bounds>> {
    let mut reached: Option<Bounds> = None;
    let mut note = |ty: &Type, value: &Value| {
        value.each_leaf(ty, |ty, leaf| {
            if ty.name() == wanted.name()
                && let Value::Int(number) = *leaf
            {
                let so_far = reached.unwrap_or(Bounds { min: number, max: number });
                reached = Some(Bounds { min: so_far.min.min(number), max: so_far.max.max(number) });
            }
        });
    };
    operands(contract, base).iter().for_each(|(ty, value)| note(ty, value));
    let mut note_state = |machine: &Machine| {
        contract.state.iter().zip(&machine.state).for_each(|(field, value)| note(&field.ty, value));
    };
    let run = eval::run_watched(contract, base, |_, machine| {
        note_state(machine);
        Ok(())
    })?;
    note_state(&run);
    note(base.answer_type(contract), &run.answer());
    note(&contract.answer, &run.unasked_answer());
    Ok(reached)
}
