//! Runs routines and their statements.

use super::{Fault, Interpreter, Outcome};
use crate::check::{Arm, Expr, Routine, RoutineId, Side, Stmt};
use crate::value::Value;

impl Interpreter<'_, '_> {
    #[inline]
    pub(super) fn call_with<'v>(
        &mut self,
        routine: RoutineId,
        args: impl Iterator<Item = &'v Value>,
    ) -> Outcome<Value> {
        let base = self.machine.stack.len();
        args.for_each(|arg| arg.copy_to(&mut self.machine.stack));
        self.enter(routine, false, base)
    }

    #[inline(never)]
    pub(super) fn call(&mut self, routine: RoutineId, args: &[Expr], is_original: bool) -> Outcome<Value> {
        let base = self.machine.stack.len();
        for arg in args {
            let value = self.eval(arg)?;
            self.machine.stack.push(value);
        }
        self.enter(routine, is_original, base)
    }

    #[inline(never)]
    pub(super) fn run_action(&mut self, action: &Expr, first_routine: RoutineId) -> Outcome<Value> {
        match self.eval(action)? {
            Value::Action(member, args) => self.call_with(first_routine.after(member), args.iter()),
            _ => Err(Fault::ill_typed()),
        }
    }

    /// Runs a routine whose arguments stand on the stack from `base`.
    pub(super) fn enter(&mut self, routine: RoutineId, is_original: bool, base: usize) -> Outcome<Value> {
        let at =
            self.machine.dispatch.filter(|_| !is_original).map_or(routine, |table| table[routine.index()]);
        let routine = &self.machine.contract.routines[at];
        match routine.side {
            Side::Tool => self.run_tool(at, base),
            Side::Policy | Side::World => self.run_body(routine, base),
        }
    }

    #[inline(always)]
    pub(super) fn run_body(&mut self, routine: &Routine, base: usize) -> Outcome<Value> {
        self.machine.burn(routine.frame as u64 / 4)?;
        if self.machine.stack.len() != base + routine.frame {
            self.machine.stack.resize_with(base + routine.frame, Value::default);
        }
        let caller = std::mem::replace(&mut self.base, base);
        let has_returned = self.block(&routine.body);
        self.base = caller;
        self.machine.stack.truncate(base);
        has_returned.map(|_| std::mem::take(&mut self.returned))
    }

    /// Gives a value if the statement returned.
    pub(super) fn statement(&mut self, statement: &Stmt) -> Outcome<Option<Value>> {
        let has_returned = self.block(std::slice::from_ref(statement))?;
        Ok(has_returned.then(|| std::mem::take(&mut self.returned)))
    }

    /// Says whether the block returned, and leaves the value in `returned`.
    fn block(&mut self, body: &[Stmt]) -> Outcome<bool> {
        for statement in body {
            match statement {
                Stmt::Return(value) => {
                    self.returned = self.eval(value)?;
                    return Ok(true);
                }
                Stmt::If { arms, otherwise } => {
                    let mut chosen = otherwise;
                    for arm in arms {
                        if self.takes(arm)? {
                            chosen = &arm.body;
                            break;
                        }
                    }
                    if !chosen.is_empty() && self.block(chosen)? {
                        return Ok(true);
                    }
                }
                Stmt::For { binder, body } => {
                    if self.each(binder, |run| Ok(run.block(body)?.then_some(())))?.is_some() {
                        return Ok(true);
                    }
                }
                Stmt::Require(condition, span, lowered) => {
                    if !self.machine.skips_requirements && !self.decide(lowered, condition)? {
                        return Err(Fault::unmet(span));
                    }
                }
                Stmt::Let(slot, value) => {
                    let value = self.eval(value)?;
                    self.set_local(*slot, value);
                }
                Stmt::Write { place, change, value, span } => {
                    self.write(place, *change, value).map_err(|fault| fault.at(span))?
                }
                Stmt::Do(call) => drop(self.eval(call)?),
            }
        }
        Ok(false)
    }

    fn takes(&mut self, arm: &Arm) -> Outcome<bool> {
        let Some(slot) = arm.binding else { return self.decide(&arm.lowered, &arm.condition) };
        let value = self.eval(&arm.condition)?;
        let is_present = !value.is_null();
        self.set_local(slot, value);
        Ok(is_present)
    }
}
