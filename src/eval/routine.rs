//! Runs routines and their statements.

use super::{Fault, FaultKind, Interpreter, Outcome};
use crate::check::{Expr, Stmt};
use crate::diagnostic::shorten;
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
        self.machine.stack.resize(base + routine.frame, Value::Null);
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
                        if self.takes(arm.binding, &arm.condition)? {
                            chosen = &arm.body;
                            break;
                        }
                    }
                    self.block(chosen)?
                }
                Stmt::For { binder, body } => self.each(binder, |run| run.block(body))?,
                Stmt::Require(condition, span)
                    if !self.machine.skips_requirements && !self.truth(condition)? =>
                {
                    let message = format!("`{}` fails", shorten(span.text(), 120));
                    return Err(Fault::new(
                        FaultKind::Required,
                        message,
                        "the contract does not allow this step here",
                    )
                    .at(span));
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

    fn takes(&mut self, binding: Option<usize>, condition: &Expr) -> Outcome<bool> {
        let Some(slot) = binding else { return self.truth(condition) };
        let value = self.eval(condition)?;
        let is_present = !value.is_null();
        self.set_local(slot, value);
        Ok(is_present)
    }
}
