//! Which state fields a function reads, and which hidden defaults can reach an answer.

use std::collections::{BTreeMap, BTreeSet};

use super::walk::{blocks_of, callees, each_expr, exprs_of, operands, unwrapped};
use crate::check::{Change, Contract, Expr, FieldId, Role, Root, Routine, RoutineId, RoutineKind, Stmt};

/// Some state field that the routine reads, itself or through a call. It is `None` for a routine that reads
/// no state.
pub fn field_read_by(contract: &Contract, routine: RoutineId) -> Option<FieldId> {
    fields_read(contract, routine, |_| true).first().copied()
}

/// The state fields that the routine reads, itself or through calls. It looks only inside routines that `enters` passes.
pub fn fields_read(
    contract: &Contract,
    routine: RoutineId,
    enters: impl Fn(&Routine) -> bool,
) -> Vec<FieldId> {
    let mut seen = BTreeSet::from([routine]);
    let mut pending = vec![routine];
    let mut fields = Vec::new();
    while let Some(routine) = pending.pop().map(|at| &contract.routines[at]) {
        if !enters(routine) {
            continue;
        }
        each_expr(&routine.body, &mut |expr| match expr {
            Expr::State(field) if !fields.contains(field) => fields.push(*field),
            _ => {
                for callee in callees(contract, expr) {
                    if seen.insert(callee) {
                        pending.push(callee);
                    }
                }
            }
        });
    }
    fields
}

/// A tool with no parameters that gives this state field whole, and does nothing else.
pub fn tool_showing(contract: &Contract, field: FieldId) -> Option<RoutineId> {
    let shows_it = |tool: &Routine| match tool.body.as_slice() {
        [Stmt::Return(value)] => matches!(unwrapped(value), Expr::State(shown) if *shown == field),
        _ => false,
    };
    contract.tools().find(|(_, tool)| tool.params.fields.is_empty() && shows_it(tool)).map(|(at, _)| at)
}

/// Something that a value can flow into or come from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FlowPoint {
    /// A routine's result, and what it writes to fields that are not hidden.
    Routine(RoutineId),
    /// What the routines write to a hidden field.
    Written(FieldId),
    /// A hidden field's default, or one member of it.
    Default(FieldId, Option<usize>),
}

/// The hidden fields whose default can change an answer, where these functions are asked.
/// Each comes with the member that is read, or `None` if it is read whole.
pub fn deciding_defaults(contract: &Contract, asked: &[RoutineId]) -> Vec<(FieldId, Option<usize>)> {
    let mut flows = Flows { contract, sources: BTreeMap::new() };
    for (at, routine) in contract.declared() {
        flows.block(at, &routine.body, BTreeSet::new());
    }
    let operations = contract.routines_of(RoutineKind::Operation).map(|(at, _)| at);
    let mut pending: Vec<FlowPoint> =
        operations.chain(asked.iter().copied()).map(FlowPoint::Routine).collect();
    let mut reached = BTreeSet::new();
    while let Some(sink) = pending.pop() {
        if reached.insert(sink) {
            pending.extend(flows.sources.get(&sink).into_iter().flatten());
        }
    }
    let default =
        |sink| if let FlowPoint::Default(field, member) = sink { Some((field, member)) } else { None };
    reached.into_iter().filter_map(default).collect()
}

/// For each point, the points whose values flow into it.
struct Flows<'a> {
    contract: &'a Contract,
    sources: BTreeMap<FlowPoint, Vec<FlowPoint>>,
}

impl Flows<'_> {
    /// Notes the flows of a block. `overwritten` holds the fields that the routine has surely set by here,
    /// whose defaults can therefore no longer be read.
    fn block(&mut self, routine: RoutineId, block: &[Stmt], mut overwritten: BTreeSet<FieldId>) {
        for statement in block {
            let hidden_write = match statement {
                // No row holds a step whose `require` fails, so what it reads decides nothing.
                Stmt::Require(..) => continue,
                Stmt::Write { place, change, .. } => match place.root {
                    Root::State(field) if self.is_hidden(field) => {
                        Some((field, *change == Change::Set && place.accesses.is_empty()))
                    }
                    _ => None,
                },
                _ => None,
            };
            let sink =
                hidden_write.map_or(FlowPoint::Routine(routine), |(field, _)| FlowPoint::Written(field));
            exprs_of(statement).into_iter().for_each(|expr| self.expr(routine, sink, expr, &overwritten));
            if let Some((field, true)) = hidden_write {
                overwritten.insert(field);
            }
            blocks_of(statement)
                .into_iter()
                .for_each(|inner| self.block(routine, inner, overwritten.clone()));
        }
    }

    fn expr(&mut self, routine: RoutineId, sink: FlowPoint, expr: &Expr, overwritten: &BTreeSet<FieldId>) {
        let (read, member) = match expr {
            Expr::Member(record, member) => (&**record, Some(*member)),
            _ => (expr, None),
        };
        if let Expr::State(field) = *read {
            if self.is_hidden(field) {
                self.add(sink, FlowPoint::Written(field));
                if !overwritten.contains(&field) {
                    self.add(sink, FlowPoint::Default(field, member));
                }
            }
            return;
        }
        for callee in callees(self.contract, expr) {
            let writes = self.contract.routines[callee].writes;
            self.add(if writes { FlowPoint::Routine(routine) } else { sink }, FlowPoint::Routine(callee));
        }
        operands(expr).into_iter().for_each(|inner| self.expr(routine, sink, inner, overwritten));
    }

    fn add(&mut self, sink: FlowPoint, source: FlowPoint) {
        self.sources.entry(sink).or_default().push(source);
    }

    fn is_hidden(&self, field: FieldId) -> bool {
        self.contract.state[field].role == Role::Hidden
    }
}
