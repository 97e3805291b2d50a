//! Runs routines and their statements.

use super::{Fault, Interpreter, Outcome};
use crate::check::{Arm, Stmt};
use crate::value::Value;

impl Interpreter<'_, '_> {
    pub(super) fn call_with(&mut self, routine: usize, args: impl Iterator<Item = Value>) -> Outcome<Value> {
        let base = self.machine.stack.len();
        self.machine.stack.extend(args);
        self.enter(routine, false, base)
    }

    /// Runs a routine whose arguments stand on the stack from `base`.
    pub(super) fn enter(&mut self, routine: usize, is_original: bool, base: usize) -> Outcome<Value> {
        let routine = self.machine.dispatch.filter(|_| !is_original).map_or(routine, |table| table[routine]);
        let routine = &self.machine.contract.routines[routine];
        self.machine.burn(routine.frame as u64 / 4)?;
        self.machine.stack.resize_with(base + routine.frame, Value::default);
        let caller = std::mem::replace(&mut self.base, base);
        let result = self.block(&routine.body);
        self.base = caller;
        self.machine.stack.truncate(base);
        Ok(result?.unwrap_or_default())
    }

    /// Gives a value if the block returned.
    pub(super) fn block(&mut self, body: &[Stmt]) -> Outcome<Option<Value>> {
        for statement in body {
            let returned = match statement {
                Stmt::Return(value) => Some(self.eval(value)?),
                Stmt::If { arms, otherwise } => {
                    let mut chosen = otherwise;
                    for arm in arms {
                        if self.takes(arm)? {
                            chosen = &arm.body;
                            break;
                        }
                    }
                    self.block(chosen)?
                }
                Stmt::For { binder, body } => self.each(binder, |run| run.block(body))?,
                Stmt::Require(condition, span, lowered)
                    if !self.machine.skips_requirements && !self.decide(lowered, condition)? =>
                {
                    return Err(Fault::unmet(span));
                }
                Stmt::Require(..) => None,
                Stmt::Let(slot, value) => {
                    let value = self.eval(value)?;
                    self.set_local(*slot, value);
                    None
                }
                Stmt::Write { place, change, value, span } => {
                    self.write(place, *change, value).map_err(|fault| fault.at(span)).map(|()| None)?
                }
                Stmt::Do(call) => self.eval(call).map(|_| None)?,
            };
            if returned.is_some() {
                return Ok(returned);
            }
        }
        Ok(None)
    }

    fn takes(&mut self, arm: &Arm) -> Outcome<bool> {
        let Some(slot) = arm.binding else { return self.decide(&arm.lowered, &arm.condition) };
        let value = self.eval(&arm.condition)?;
        let is_present = !value.is_null();
        self.set_local(slot, value);
        Ok(is_present)
    }
}
