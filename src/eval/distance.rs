//! How far a state is from giving a certain answer. It only guides a search, and decides no result.

use super::{Interpreter, Machine, Outcome, compare};
use crate::check::{EachMode, Expr, RoutineId, Step, StepKind, Stmt, Test};
use crate::limits::STEP_FUEL;
use crate::value::Value;

/// The distance of what cannot be reached. It exceeds the gap between any two integers, and two of it still
/// add up without overflow.
const FAR: u64 = 1 << 56;

impl Machine<'_> {
    /// How far the answer to the question, or with none the whole state, is from the wanted one. It is zero
    /// if they match.
    pub fn distance_to(&mut self, question: Option<&Step>, wanted: &Value) -> u64 {
        let asked = question.map(|step| &step.kind);
        let (Some(StepKind::Ask { routine, args }), [wanted]) = (asked, wanted.items()) else {
            return gap(&self.unasked_answer(), wanted);
        };
        self.refuel(STEP_FUEL);
        let args = args.iter().map(|arg| arg.value.clone()).collect();
        Interpreter::new(self, 0).call_distance(*routine, args, wanted)
    }
}

impl Interpreter<'_, '_> {
    fn call_distance(&mut self, routine: RoutineId, args: Vec<Value>, wanted: &Value) -> u64 {
        let routine = &self.machine.contract.routines[routine];
        let base = self.machine.stack.len();
        self.machine.stack.extend(args);
        self.machine.stack.resize(base + routine.frame, Value::Null);
        let caller = std::mem::replace(&mut self.base, base);
        let distance = self.block_distance(&routine.body, wanted);
        self.base = caller;
        self.machine.stack.truncate(base);
        distance
    }

    /// The least distance over the block's `return`s. Each adds the distances of the conditions that lead to
    /// it.
    fn block_distance(&mut self, body: &[Stmt], wanted: &Value) -> u64 {
        let returns = |body: &[Stmt]| matches!(body.last(), Some(Stmt::Return(_)));
        let mut nearest = FAR;
        let mut to_get_here = 0;
        for statement in body {
            let last_way = match statement {
                Stmt::Return(result) => self.distance(result, wanted),
                Stmt::If { arms, otherwise }
                    if arms.iter().all(|arm| arm.binding.is_none() && returns(&arm.body))
                        && (otherwise.is_empty() || returns(otherwise)) =>
                {
                    for arm in arms {
                        let way = sum(
                            self.truth_distance(&arm.condition, true),
                            self.block_distance(&arm.body, wanted),
                        );
                        nearest = nearest.min(sum(to_get_here, way));
                        to_get_here = sum(to_get_here, self.truth_distance(&arm.condition, false));
                    }
                    if otherwise.is_empty() {
                        continue;
                    }
                    self.block_distance(otherwise, wanted)
                }
                other => match self.statement(other) {
                    Ok(None) => continue,
                    Ok(Some(result)) => gap(&result, wanted),
                    Err(_) => FAR,
                },
            };
            return nearest.min(sum(to_get_here, last_way));
        }
        nearest
    }

    fn truth_distance(&mut self, condition: &Expr, wanted: bool) -> u64 {
        self.distance(condition, &Value::Bool(wanted))
    }

    /// How far an expression is from the wanted value. A branch that the true run would not take may fault,
    /// and then counts as [`FAR`].
    fn distance(&mut self, expr: &Expr, wanted: &Value) -> u64 {
        let depth = self.machine.stack.len();
        let distance = self.try_distance(expr, wanted).unwrap_or(FAR);
        self.machine.stack.truncate(depth);
        distance
    }

    fn try_distance(&mut self, expr: &Expr, wanted: &Value) -> Outcome<u64> {
        self.machine.burn(1)?;
        Ok(match (expr, wanted) {
            (Expr::Const(value), _) => {
                if value == wanted {
                    0
                } else {
                    FAR
                }
            }
            (Expr::Checked(checked), _) => self.distance(&checked.value, wanted),
            (Expr::Not(inner), Value::Bool(truth)) => self.truth_distance(inner, !truth),
            (Expr::And(left, right) | Expr::Or(left, right), Value::Bool(truth)) => {
                let needs_both = matches!(expr, Expr::And(..)) == *truth;
                let left = self.distance(left, wanted);
                let right = self.distance(right, wanted);
                if needs_both { sum(left, right) } else { left.min(right) }
            }
            (Expr::Each(mode @ (EachMode::Any | EachMode::All), binder, body), Value::Bool(truth)) => {
                let needs_all = (*mode == EachMode::All) == *truth;
                let mut so_far = if needs_all { 0 } else { FAR };
                self.each(binder, |run| {
                    let distance = run.distance(body, wanted);
                    so_far = if needs_all { sum(so_far, distance) } else { so_far.min(distance) };
                    Ok(None::<()>)
                })?;
                so_far
            }
            (Expr::Test(test, kind, left, right), Value::Bool(truth)) => {
                let left = self.eval(left)?;
                let right = self.eval(right)?;
                match test {
                    _ if compare(*test, *kind, &left, &right)? == *truth => 0,
                    Test::Has | Test::Lacks => 1,
                    _ => sum(gap(&left, &right), 1),
                }
            }
            (Expr::If(arms, otherwise), _) => {
                let mut nearest = FAR;
                let mut to_get_here = 0;
                for (condition, result) in arms {
                    let way = sum(self.truth_distance(condition, true), self.distance(result, wanted));
                    nearest = nearest.min(sum(to_get_here, way));
                    to_get_here = sum(to_get_here, self.truth_distance(condition, false));
                }
                nearest.min(sum(to_get_here, self.distance(otherwise, wanted)))
            }
            (Expr::Call { routine, args, .. }, _) => {
                let args = args.iter().map(|arg| self.eval(arg)).collect::<Outcome<_>>()?;
                self.call_distance(*routine, args, wanted)
            }
            _ => gap(&self.eval(expr)?, wanted),
        })
    }
}

fn sum(one: u64, other: u64) -> u64 {
    (one + other).min(FAR)
}

fn gap(one: &Value, other: &Value) -> u64 {
    match (one, other) {
        (Value::Int(one), Value::Int(other)) => one.abs_diff(*other),
        (Value::List(one), Value::List(other)) | (Value::Record(one), Value::Record(other)) => {
            let lengths = one.len().abs_diff(other.len()) as u64;
            one.iter().zip(other.iter()).map(|(one, other)| gap(one, other)).fold(lengths, sum)
        }
        _ => u64::from(one != other),
    }
}
