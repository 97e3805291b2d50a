//! `--kill-mutants`: searches for scenarios that test the rules which ordinary ones seldom reach.

use super::excluded::{Excluded, Standing};
use super::select::Identity;
use crate::check::Contract;
use crate::diagnostic::{Result, WarningKind, Warnings};
use crate::generate::{Drawn, Generator, PATIENCE};
use crate::mutant::Mutants;

/// The search has candidates of its own, from this number on, so that no shard draws one of them again.
const FIRST_CANDIDATE: u64 = 1 << 62;

/// The numbers of at most `most` candidates that together kill what can be killed. Each survivor gets a warning.
pub fn killers(
    contract: &Contract,
    generator: &Generator,
    excluded: &Excluded,
    is_distinct: bool,
    most: u64,
    warnings: &mut Warnings,
) -> Result<Vec<u64>> {
    let mut searched = Mutants::of(contract);
    let mut found: Vec<(u64, Drawn)> = Vec::new();
    let mut drawing_work = 0;
    let mut work_at_last_kill = 0;
    for number in FIRST_CANDIDATE.. {
        if searched.survivors().next().is_none()
            || drawing_work + searched.work() > work_at_last_kill + PATIENCE
        {
            break;
        }
        let candidate = generator.candidate(number)?;
        drawing_work += candidate.work;
        if let Ok(drawn) = candidate.drawn
            && Identity::of(contract, &drawn, excluded, is_distinct, &mut drawing_work).standing
                != Standing::KeptOut
            && searched.kill(&drawn.scenario, &drawn.answer) > 0
        {
            found.push((number, drawn));
            work_at_last_kill = drawing_work + searched.work();
        }
    }
    // Go backwards: the last finds were the hardest, and often make the earlier ones unnecessary.
    let mut mutants = Mutants::of(contract);
    let needed = found.iter().rev().filter(|(_, drawn)| mutants.kill(&drawn.scenario, &drawn.answer) > 0);
    let killers = needed.map(|(number, _)| *number).take(most.try_into().unwrap_or(usize::MAX)).collect();
    for mutant in mutants.survivors() {
        let is_killable = !searched
            .survivors()
            .any(|other| other.span.range() == mutant.span.range() && other.change == mutant.change);
        let hint = match is_killable {
            true => "a scenario that tests this was found, and there is no room for it; raise `--count`",
            false => {
                "no drawn scenario tests this; add a move that does, or raise `--steps`, unless the change makes no difference"
            }
        };
        warnings.push(WarningKind::UntestedRule, mutant.diagnostic().hint(hint));
    }
    Ok(killers)
}
