//! Evaluates expressions.

use std::sync::Arc;

use super::builtin::arithmetic;
use super::{Fault, Machine, Outcome};
use crate::check::{Binder, Drawing, EachMode, Expr, Test};
use crate::diagnostic::shorten;
use crate::limits::STEP_FUEL;
use crate::value::{ListKind, Type, Value, json};

/// Gives the random parts of a `generate` block their values.
pub trait Drawer {
    /// The value of an `any`, a `fresh` or a pool's name, by the position of its site.
    fn site(&mut self, site: usize, state: &[Value]) -> Outcome<Value>;

    fn call(&mut self, function: Drawing, args: &[Value]) -> Outcome<Value>;
}

pub struct Interpreter<'m, 'a> {
    pub(super) machine: &'m mut Machine<'a>,
    /// Where the running routine's slots start on the stack.
    pub(super) base: usize,
    pub(super) drawer: Option<&'m mut dyn Drawer>,
}

impl<'m, 'a> Interpreter<'m, 'a> {
    pub(super) fn new(machine: &'m mut Machine<'a>, frame: usize) -> Self {
        machine.stack.resize(frame, Value::Null);
        Interpreter { machine, base: 0, drawer: None }
    }

    /// For the expressions of a `generate` block. Locals last until the machine's next step.
    pub fn drawing(machine: &'m mut Machine<'a>, drawer: Option<&'m mut dyn Drawer>) -> Self {
        machine.refuel(STEP_FUEL);
        let frame = machine.contract.generate.frame;
        Interpreter { drawer, ..Interpreter::new(machine, frame) }
    }

    pub fn set_local(&mut self, slot: usize, value: Value) {
        self.machine.stack[self.base + slot] = value;
    }

    /// The value of an expression that only names one, without a copy.
    #[inline]
    fn peek<'e>(&'e self, expr: &'e Expr) -> Option<&'e Value> {
        match expr {
            Expr::Const(value) => Some(value),
            Expr::Local(slot) => self.machine.stack.get(self.base + slot),
            Expr::State(field) => self.machine.state.get(*field),
            Expr::Member(record, member) => match &**record {
                Expr::Local(slot) => self.machine.stack.get(self.base + slot)?.items().get(*member),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn truth(&mut self, expr: &Expr) -> Outcome<bool> {
        self.machine.burn(1)?;
        match expr {
            Expr::Not(inner) => Ok(!self.truth(inner)?),
            Expr::And(left, right) => Ok(self.truth(left)? && self.truth(right)?),
            Expr::Or(left, right) => Ok(self.truth(left)? || self.truth(right)?),
            Expr::Test(test, kind, left, right) => {
                if let (Some(left @ (Value::Int(_) | Value::Text(_))), Some(right)) =
                    (self.peek(left), self.peek(right))
                    && left.as_text().is_none_or(|text| !text.is_heap_allocated())
                {
                    return compare(*test, *kind, left, right);
                }
                let (left, right) = (self.eval(left)?, self.eval(right)?);
                self.pay_for_search(&left, &right, matches!(test, Test::Has | Test::Lacks))?;
                match (test, kind) {
                    (Test::Has | Test::Lacks, ListKind::Table(_)) => {
                        Ok(self.locate(&left, *kind, &right)?.is_some() == (*test == Test::Has))
                    }
                    _ => compare(*test, *kind, &left, &right),
                }
            }
            Expr::Each(mode @ (EachMode::Any | EachMode::All), binder, body) => {
                let decisive = *mode == EachMode::Any;
                let found = self.each(binder, |run| Ok((run.truth(body)? == decisive).then_some(())))?;
                Ok(found.is_some() == decisive)
            }
            _ => match self.eval(expr)? {
                Value::Bool(truth) => Ok(truth),
                _ => Err(Fault::ill_typed()),
            },
        }
    }

    /// A comparison costs at most the weight of `key`, once or for each member.
    pub(super) fn pay_for_search(&mut self, within: &Value, key: &Value, each_member: bool) -> Outcome<()> {
        let members = match within {
            Value::Map(entries) if each_member => entries.0.len(),
            Value::List(items) if each_member => items.len(),
            _ => 0,
        };
        let weight = self.machine.weigh(key)?;
        self.machine.burn(weight * members as u64 / 4)
    }

    /// The members of a list, or the keys of a map, as they are now.
    #[inline(always)]
    fn snapshot(&mut self, over: &Expr) -> Outcome<Arc<Vec<Value>>> {
        match self.eval(over)? {
            Value::Map(entries) => {
                self.machine.burn(entries.0.len() as u64)?;
                Ok(Arc::new(entries.0.iter().map(|(key, _)| Value::Text(key.clone())).collect()))
            }
            Value::List(items) => Ok(items),
            _ => Err(Fault::ill_typed()),
        }
    }

    /// Binds the member, and gives whether it passes the filter.
    #[inline(always)]
    fn admits(&mut self, binder: &Binder, member: &Value) -> Outcome<bool> {
        self.machine.burn(1)?;
        self.set_local(binder.slot, member.clone());
        binder.filter.as_ref().map_or(Ok(true), |filter| self.truth(filter))
    }

    /// Visits the members of a snapshot that pass the filter, until `visit` gives something.
    pub fn each<T>(
        &mut self,
        binder: &Binder,
        mut visit: impl FnMut(&mut Self) -> Outcome<Option<T>>,
    ) -> Outcome<Option<T>> {
        let snapshot = self.snapshot(&binder.over)?;
        if binder.filters_first && binder.filter.is_some() {
            let mut admitted = Vec::new();
            for member in snapshot.iter() {
                if self.admits(binder, member)? {
                    admitted.push(member.clone());
                }
            }
            // While the snapshot is held, a write to the collection must copy it.
            drop(snapshot);
            for member in admitted {
                self.set_local(binder.slot, member);
                if let Some(found) = visit(self)? {
                    return Ok(Some(found));
                }
            }
            return Ok(None);
        }
        for member in snapshot.iter() {
            if self.admits(binder, member)?
                && let Some(found) = visit(self)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The members that a binder ranges over.
    pub fn members(&mut self, binder: &Binder) -> Outcome<Value> {
        if binder.filter.is_none()
            && let list @ Value::List(_) = self.eval(&binder.over)?
        {
            return Ok(list);
        }
        self.collect(binder, &Expr::Local(binder.slot))
    }

    fn collect(&mut self, binder: &Binder, body: &Expr) -> Outcome<Value> {
        let mut items = Vec::new();
        self.each(binder, |run| {
            items.push(run.eval(body)?);
            Ok(None::<()>)
        })?;
        self.built(Value::list(items))
    }

    pub(super) fn built(&mut self, value: Value) -> Outcome<Value> {
        self.machine.weigh(&value).map(|_| value)
    }

    #[inline]
    pub fn eval(&mut self, expr: &Expr) -> Outcome<Value> {
        self.machine.burn(1)?;
        match self.peek(expr) {
            Some(value) => Ok(value.clone()),
            None => self.compute(expr),
        }
    }

    fn compute(&mut self, expr: &Expr) -> Outcome<Value> {
        match expr {
            Expr::Const(_) | Expr::Local(_) | Expr::State(_) => Err(Fault::ill_typed()),
            Expr::Draw(site) => {
                self.drawer.as_mut().ok_or_else(Fault::ill_typed)?.site(*site, &self.machine.state)
            }
            Expr::Build(shape, parts) => {
                let parts = self.eval_all(parts)?;
                self.built(shape.build(parts))
            }
            Expr::Member(record, member) => {
                self.eval(record)?.items().get(*member).cloned().ok_or_else(Fault::ill_typed)
            }
            Expr::Index { of, key, kind, required } => {
                let (of, key) = (self.eval(of)?, self.eval(key)?);
                self.pay_for_search(
                    &of,
                    &key,
                    matches!((kind, &of), (ListKind::Table(_), _) | (_, Value::Map(_))),
                )?;
                match (self.locate(&of, *kind, &key)?, &of, required) {
                    (Some(at), Value::Map(entries), _) => Ok(entries.0[at].1.clone()),
                    (Some(at), ..) => Ok(of.items()[at].clone()),
                    (None, _, Some(span)) => Err(missing(&key).at(span)),
                    (None, _, None) => Ok(Value::Null),
                }
            }
            Expr::Call { routine, args, is_original } => {
                let base = self.machine.stack.len();
                for arg in args {
                    let value = self.eval(arg)?;
                    self.machine.stack.push(value);
                }
                self.enter(*routine, *is_original, base)
            }
            Expr::Run { action, first_routine } => match self.eval(action)? {
                Value::Action(member, args) => self.call_with(first_routine + member, args.iter().cloned()),
                _ => Err(Fault::ill_typed()),
            },
            Expr::Builtin(builtin, args, span) => {
                let args = self.eval_all(args)?;
                self.builtin(*builtin, &args).map_err(|fault| fault.at(span))
            }
            Expr::OrElse(first, second) => match self.eval(first)? {
                Value::Null => self.eval(second),
                value => Ok(value),
            },
            Expr::Arithmetic(operator, left, right, span) => {
                let (left, right) = (self.eval(left)?, self.eval(right)?);
                match arithmetic(*operator, &left, &right).map_err(|fault| fault.at(span))? {
                    number @ Value::Int(_) => self.machine.burn(1).map(|()| number),
                    joined => self.built(joined),
                }
            }
            Expr::If(arms, otherwise) => {
                for (test, result) in arms {
                    if self.truth(test)? {
                        return self.eval(result);
                    }
                }
                self.eval(otherwise)
            }
            Expr::Each(EachMode::Collect, binder, body) => self.collect(binder, body),
            Expr::Checked(checked) => {
                let value = self.eval(&checked.value)?;
                self.machine.uphold(checked, &value).map(|()| value)
            }
            Expr::AsWritten(order, inner) => self.as_written(order, inner),
            Expr::Not(_) | Expr::And(..) | Expr::Or(..) | Expr::Test(..) | Expr::Each(..) => {
                self.truth(expr).map(Value::Bool)
            }
        }
    }

    pub(super) fn locate(&mut self, of: &Value, kind: ListKind, key: &Value) -> Outcome<Option<usize>> {
        match (of, kind, key) {
            (Value::Map(entries), ..) => Ok(entries.position(key)),
            (Value::List(rows), ListKind::Table(_), _) => Ok(self.machine.position(kind, rows, key)),
            (Value::List(items), _, Value::Int(at)) => {
                Ok(usize::try_from(*at).ok().filter(|&at| at < items.len()))
            }
            _ => Err(Fault::ill_typed()),
        }
    }

    fn eval_all(&mut self, exprs: &[Expr]) -> Outcome<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.eval(expr)?);
        }
        Ok(values)
    }

    /// Builds a value or makes a call, running its parts in this order.
    fn as_written(&mut self, order: &[usize], expr: &Expr) -> Outcome<Value> {
        let mut eval_parts = |parts: &[Expr]| -> Outcome<Vec<Value>> {
            let mut values = vec![Value::Null; parts.len()];
            for &at in order {
                values[at] = self.eval(&parts[at])?;
            }
            Ok(values)
        };
        match expr {
            Expr::Build(shape, parts) => {
                let parts = eval_parts(parts)?;
                self.built(shape.build(parts))
            }
            Expr::Call { routine, args, is_original } => {
                let args = eval_parts(args)?;
                let base = self.machine.stack.len();
                self.machine.stack.extend(args);
                self.enter(*routine, *is_original, base)
            }
            _ => Err(Fault::ill_typed()),
        }
    }
}

/// An ordering test on null is false.
#[inline]
pub fn compare(test: Test, kind: ListKind, left: &Value, right: &Value) -> Outcome<bool> {
    Ok(match (test, left, right) {
        (Test::Equal, ..) => left == right,
        (Test::NotEqual, ..) => left != right,
        (Test::Has | Test::Lacks, Value::List(items), _) => {
            kind.position(items, right).is_some() == (test == Test::Has)
        }
        (Test::Has | Test::Lacks, Value::Map(entries), _) => {
            entries.position(right).is_some() == (test == Test::Has)
        }
        (Test::Less, Value::Int(left), Value::Int(right)) => left < right,
        (Test::AtMost, Value::Int(left), Value::Int(right)) => left <= right,
        (Test::Greater, Value::Int(left), Value::Int(right)) => left > right,
        (Test::AtLeast, Value::Int(left), Value::Int(right)) => left >= right,
        (Test::Has | Test::Lacks, ..) => return Err(Fault::ill_typed()),
        (_, Value::Null, _) | (_, _, Value::Null) => false,
        _ => return Err(Fault::ill_typed()),
    })
}

pub(super) fn missing(key: &Value) -> Box<Fault> {
    Fault::refused(
        format!("there is nothing at {}", show_key(key)),
        "test it first with `has`, `if let` or `??`",
    )
}

pub(super) fn show_key(key: &Value) -> String {
    match key {
        Value::Bool(_) | Value::Int(_) | Value::Text(_) => {
            format!("`{}`", shorten(&json::to_string(&Type::Unknown, key), 60))
        }
        _ => "this key".into(),
    }
}
