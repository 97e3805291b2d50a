//! Searches for a scenario with a rare answer.
//!
//! One step at a time is drawn again, anywhere in the scenario, and kept unless the answer gets further away.
//! Every step still comes from the contract's moves, and no position is set apart to make the answer come out.

use super::drawer::{Drawer, DrawnRun, Randomness, ScenarioEnding};
use crate::check::RoutineId;
use crate::diagnostic::Result;
use crate::random::{Random, Seed};
use crate::value::{Value, same_answer};

/// A search starts afresh after this many draws for each step have brought it no nearer.
const STALL: usize = 40;
/// It starts afresh after this many such draws at most, however long the scenario is.
const LONGEST_STALL: usize = 2000;

/// Searches for a scenario whose answer is `wanted`. It gives up once `work` has reached `limit`.
pub fn toward<'a>(
    drawer: &Drawer<'a>,
    question: Option<RoutineId>,
    wanted: &Value,
    random: &mut Random,
    limit: u64,
    work: &mut u64,
) -> Result<Option<DrawnRun<'a>>> {
    let seed = Seed::new(0, "steer");
    // The number of a random stream for the initial state, for each step, and for the question.
    let mut tape = vec![0; drawer.settings.steps.end() + 2];
    let stall = (STALL * tape.len()).min(LONGEST_STALL);
    // The distance of the tape as it stands, and how many of its streams that scenario uses.
    let mut current: Option<(u64, usize)> = None;
    let mut stalled = 0;
    while *work < limit {
        let changed = match current.filter(|_| stalled < stall) {
            Some((_, used)) => {
                let at = random.index(used);
                Some((at, std::mem::replace(&mut tape[at], random.any())))
            }
            None => {
                tape.fill_with(|| random.any());
                current = None;
                None
            }
        };
        stalled += 1;
        if let Ok(mut run) =
            drawer.draw(ScenarioEnding::Asking(question), Randomness::Tape(&seed, &tape), work)?
        {
            if same_answer(drawer.contract.answer_type(question), &run.answer, wanted) {
                return Ok(Some(run));
            }
            let work_before = run.machine.work();
            let distance = run.machine.distance_to(run.scenario.split_question().1, wanted);
            *work += run.machine.work() - work_before;
            if current.is_none_or(|(nearest, _)| distance < nearest) {
                stalled = 0;
            }
            if current.is_none_or(|(nearest, _)| distance <= nearest) {
                current = Some((distance, run.scenario.steps.len() + 1));
                continue;
            }
        }
        if let Some((at, stream)) = changed {
            tape[at] = stream;
        }
    }
    Ok(None)
}
