//! The tests that a plain phrasing can make.

use minijinja::Value as Jinja;
use minijinja::machinery::ast::{BinOp, BinOpKind, Expr, UnaryOpKind};

use super::{Compiler, Established};
use crate::check::Test;
use crate::value::{Type, Value};
use crate::wording::plan::{Condition, PlanPart};

/// The outcome of a test: known now, or a condition and whether it is negated.
enum TestOutcome {
    Fixed(bool),
    Depends(Condition, bool),
}

impl Compiler<'_> {
    /// `branch` compiles what follows where the test holds, or where it does not.
    pub(super) fn choice(
        &mut self,
        test: &Expr,
        parts: &mut Vec<PlanPart>,
        branch: impl Fn(&mut Self, bool, &mut Vec<PlanPart>) -> Option<()>,
    ) -> Option<()> {
        let (condition, is_negated) = match self.outcome(test)? {
            TestOutcome::Fixed(holds) => return branch(self, holds, parts),
            TestOutcome::Depends(condition, is_negated) => (condition, is_negated),
        };
        let mut compile = |holds: bool| {
            let outer = self.known.len();
            self.known.extend(match (&condition, holds) {
                (Condition::Truthy(place, _), true) => Some((place.clone(), Established::Truthy)),
                (Condition::Compares(place, Test::Equal, Value::Null), false) => {
                    Some((place.clone(), Established::NotNull))
                }
                _ => None,
            });
            let mut parts = Vec::new();
            branch(self, holds != is_negated, &mut parts)?;
            self.known.truncate(outer);
            Some(parts)
        };
        let then = compile(true)?;
        let otherwise = compile(false)?;
        parts.push(PlanPart::If { condition, then, otherwise });
        Some(())
    }

    fn outcome(&self, test: &Expr) -> Option<TestOutcome> {
        let condition = match test {
            Expr::UnaryOp(not) if matches!(not.op, UnaryOpKind::Not) => {
                return Some(match self.outcome(&not.expr)? {
                    TestOutcome::Fixed(holds) => TestOutcome::Fixed(!holds),
                    TestOutcome::Depends(condition, is_negated) => {
                        TestOutcome::Depends(condition, !is_negated)
                    }
                });
            }
            _ if self.loop_attribute(test) == Some("first") => Some(Condition::First),
            _ if self.loop_attribute(test) == Some("last") => Some(Condition::Last),
            Expr::BinOp(comparison) if self.loop_attribute(&comparison.left).is_some() => {
                return self.round_comparison(comparison);
            }
            Expr::Test(test) if test.name == "none" && test.args.is_empty() => {
                self.place(&test.expr).map(|(place, _)| Condition::Compares(place, Test::Equal, Value::Null))
            }
            Expr::BinOp(comparison) => self.comparison(comparison),
            _ => self.place(test).map(|(place, ty)| {
                let mut falsy = falsy_values(&ty);
                // A date is given as words, and so is true whatever its number.
                falsy.retain(|value| value.is_null() || !self.has_notation(&ty));
                Condition::Truthy(place, falsy)
            }),
        };
        match condition {
            Some(Condition::Compares(place, Test::NotEqual, value)) => {
                Some(TestOutcome::Depends(Condition::Compares(place, Test::Equal, value), true))
            }
            Some(condition) => Some(TestOutcome::Depends(condition, false)),
            None => Some(TestOutcome::Fixed(
                !self.evaluate(&self.engine.testing(self.text, test).ok()?)?.is_empty(),
            )),
        }
    }

    pub(super) fn loop_attribute<'t>(&self, expr: &Expr<'t>) -> Option<&'t str> {
        let Expr::GetAttr(get) = expr else { return None };
        (self.is_in_loop && matches!(&get.expr, Expr::Var(name) if name.id == "loop")).then_some(get.name)
    }

    /// A test for the first round, or for the last two.
    fn round_comparison(&self, comparison: &BinOp) -> Option<TestOutcome> {
        let number = comparison.right.as_const().filter(Jinja::is_integer)?.as_i64()?;
        let test = test_of(comparison.op)?;
        match (self.loop_attribute(&comparison.left)?, test, number) {
            ("index", Test::Equal, 1) => Some(TestOutcome::Depends(Condition::First, false)),
            ("index", Test::NotEqual | Test::Greater, 1) => {
                Some(TestOutcome::Depends(Condition::First, true))
            }
            ("revindex", _, 1 | 2) => Some(TestOutcome::Depends(Condition::RoundsLeft(test, number), false)),
            _ => None,
        }
    }

    /// A place against a constant of its own type.
    fn comparison(&self, comparison: &BinOp) -> Option<Condition> {
        let (place, ty) = self.place(&comparison.left)?;
        let fixed = comparison.right.as_const()?;
        let value = match ty.required() {
            _ if fixed.is_none() => Value::Null,
            Type::Text | Type::Symbol(_) | Type::Enum(_) => Value::text(fixed.as_str()?),
            number if number.bounds().is_some() && fixed.is_integer() => Value::Int(fixed.as_i64()?),
            _ => return None,
        };
        let has_order = ty.bounds().is_some() && !value.is_null();
        let test = test_of(comparison.op)
            .filter(|test| has_order || matches!(test, Test::Equal | Test::NotEqual))?;
        Some(Condition::Compares(place, test, value))
    }
}

fn test_of(operator: BinOpKind) -> Option<Test> {
    Some(match operator {
        BinOpKind::Eq => Test::Equal,
        BinOpKind::Ne => Test::NotEqual,
        BinOpKind::Lt => Test::Less,
        BinOpKind::Lte => Test::AtMost,
        BinOpKind::Gt => Test::Greater,
        BinOpKind::Gte => Test::AtLeast,
        _ => return None,
    })
}

/// The values of this type that a template takes for false. A quantity is given as words, and so is true even at zero.
pub fn falsy_values(ty: &Type) -> Vec<Value> {
    let own = match ty.required() {
        Type::Bool => Some(Value::Bool(false)),
        number @ (Type::Int(_) | Type::Instant(_)) => {
            number.bounds().filter(|range| range.holds(0)).map(|_| Value::Int(0))
        }
        Type::Text | Type::Symbol(_) => Some(Value::text("")),
        Type::Record(record) if record.fields.is_empty() => Some(Value::record(Vec::new())),
        collection => collection.cleared(),
    };
    own.into_iter().chain(ty.is_optional().then_some(Value::Null)).collect()
}
