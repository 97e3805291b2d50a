//! What follows from the call graph: no recursion, and which routines change the state.

use std::collections::BTreeSet;

use super::scope::{CallSite, Uses};
use super::{Contract, FieldId, RoutineId};
use crate::diagnostic::{Diagnostic, Error};
use crate::limits::CALL_DEPTH;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unvisited,
    Open,
    /// The longest chain of calls from here, and whether anything in reach writes.
    Done {
        depth: usize,
        writes: bool,
    },
}

struct Graph<'a> {
    contract: &'a Contract,
    uses: &'a [Uses],
    dispatch: Option<&'a [RoutineId]>,
    marks: Vec<Mark>,
    errors: &'a mut Error,
}

impl Graph<'_> {
    /// Gives the longest chain of calls from the routine, and whether anything that it reaches writes.
    fn visit(&mut self, routine: RoutineId, level: usize) -> (usize, bool) {
        if let Mark::Done { depth, writes } = self.marks[routine.index()] {
            return (depth, writes);
        }
        self.marks[routine.index()] = Mark::Open;
        let mut depth = 1;
        let mut writes = self.uses[routine.index()].writes;
        for call in &self.uses[routine.index()].calls {
            let callee = self
                .dispatch
                .filter(|_| !call.is_original)
                .map_or(call.routine, |table| table[call.routine.index()]);
            if self.marks[callee.index()] == Mark::Open {
                let message = format!("`{}` ends up calling itself", self.contract.routines[callee].name());
                let hint = "there is no recursion; use `for`, or in a mistake `original(…)`";
                self.errors.push(Diagnostic::at(&call.span, message).hint(hint));
                continue;
            }
            let (below, callee_writes) =
                if level < CALL_DEPTH { self.visit(callee, level + 1) } else { (CALL_DEPTH, false) };
            if below >= CALL_DEPTH {
                let message = format!("calls pass the limit of {CALL_DEPTH} inside one another");
                self.errors.push(Diagnostic::at(&call.span, message).hint("merge some of the functions"));
            } else {
                depth = depth.max(below + 1);
            }
            writes |= callee_writes;
        }
        self.marks[routine.index()] = Mark::Done { depth, writes };
        (depth, writes)
    }
}

/// Refuses recursion, and sets [`writes`](super::Routine::writes) on each routine. `uses` has an entry for each.
pub fn settle(contract: &mut Contract, uses: &[Uses], errors: &mut Error) {
    let writers = |contract: &Contract, dispatch: Option<&[RoutineId]>, errors: &mut Error| -> Vec<bool> {
        let mut graph = Graph { contract, uses, dispatch, marks: vec![Mark::Unvisited; uses.len()], errors };
        contract
            .declared_ids()
            .map(|at| graph.visit(dispatch.map_or(at, |table| table[at.index()]), 1).1)
            .collect()
    };
    let writes = writers(contract, None, errors);
    for mistake in &contract.mistakes {
        let mistaken = writers(contract, Some(&mistake.dispatch), errors);
        for (at, &replacement) in mistake.dispatch.iter().enumerate() {
            let routine = &contract.routines[replacement];
            let is_overridden = replacement.index() != at;
            let starts_writing = mistaken[at] && !writes[at];
            if is_overridden && starts_writing && routine.kind == super::RoutineKind::Function {
                let message = format!("`{}` changes the state, and the original does not", routine.name());
                errors.push(
                    Diagnostic::at(&routine.span, message).hint("override the operation that calls it"),
                );
            }
        }
    }
    contract.routines.iter_mut().zip(writes).for_each(|(routine, writes)| routine.writes = writes);
}

pub fn refuse_writers(contract: &Contract, calls: &[CallSite], place: &str, errors: &mut Error) {
    for call in calls.iter().filter(|call| contract.routines[call.routine].writes) {
        let message = format!("`{}` changes the state", contract.routines[call.routine].name());
        errors.push(Diagnostic::at(&call.span, message).hint(format!("{place} may only read it")));
    }
}

/// Every read of a state field: those written in `own`, then one for each field read through a call.
pub fn reads(own: &Uses, routines: &[Uses]) -> Vec<FieldId> {
    let mut seen = BTreeSet::new();
    let mut through_calls = BTreeSet::new();
    let mut pending: Vec<RoutineId> = own.calls.iter().map(|call| call.routine).collect();
    while let Some(routine) = pending.pop() {
        if seen.insert(routine) {
            through_calls.extend(&routines[routine.index()].reads);
            pending.extend(routines[routine.index()].calls.iter().map(|call| call.routine));
        }
    }
    own.reads.iter().copied().chain(through_calls).collect()
}
