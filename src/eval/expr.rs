//! Evaluates expressions.

use smallvec::SmallVec;

use super::builtin::{arithmetic, compare, sum};
use super::spot::{Aspect, path_of};
use super::{Fault, Machine, Outcome, View};
use crate::check::{Arithmetic, Builtin, Drawing, EachMode, Expr, Shape, Test};
use crate::diagnostic::Span;
use crate::limits::STEP_FUEL;
use crate::value::{Bounds, Value};

/// Comparing a text of fewer bytes costs no fuel of its own.
const QUICKLY_COMPARED_BYTES: usize = 24;

/// Gives the random parts of a `generate` block their values.
pub trait DrawHandler {
    /// The value of an `any`, a `fresh` or a pool's name, by the position of its site.
    fn site(&mut self, site: usize, state: &[Value]) -> Outcome<Value>;

    /// A quicker [`DrawHandler::site`], for a site that picks one of some fixed values. For any other site it
    /// gives `None`, and draws nothing.
    fn fixed_choice(&mut self, site: usize) -> Option<&Value>;

    /// Runs `shuffle`, `sample` or `zip`. `list` is the first argument, which has not been copied.
    fn call(&mut self, function: Drawing, list: View, second: Option<Value>) -> Outcome<Value>;
}

/// Evaluates a contract's expressions and statements on a machine.
pub struct Interpreter<'m, 'a> {
    pub(super) machine: &'m mut Machine<'a>,
    /// Where the running routine's slots start on the stack.
    pub(super) base: usize,
    pub(super) draw_handler: Option<&'m mut dyn DrawHandler>,
    /// What a routine has just returned. It is null at any other time.
    pub(super) returned: Value,
    /// Set while it checks a query's result, and while calls of tools are recorded, since a query has its
    /// functions copied in and calls none.
    pub(super) skips_queries: bool,
}

impl<'m, 'a> Interpreter<'m, 'a> {
    #[inline]
    pub(super) fn new(machine: &'m mut Machine<'a>, frame: usize) -> Self {
        if machine.stack.len() != frame {
            machine.stack.resize_with(frame, Value::default);
        }
        let skips_queries = machine.tools.are_recorded();
        Interpreter { machine, base: 0, draw_handler: None, returned: Value::Null, skips_queries }
    }

    /// For the expressions of a `generate` block. Locals last until the machine's next step.
    #[inline]
    pub fn drawing(machine: &'m mut Machine<'a>, draw_handler: Option<&'m mut dyn DrawHandler>) -> Self {
        machine.refuel(STEP_FUEL);
        let frame = machine.contract.generate.frame;
        let mut interpreter = Interpreter::new(machine, frame);
        interpreter.draw_handler = draw_handler;
        interpreter
    }

    #[inline]
    pub fn set_local(&mut self, slot: usize, value: Value) {
        self.machine.stack[self.base + slot] = value;
    }

    /// The value of a constant, a local, a state field or a field of one of those, without copying it.
    #[inline(always)]
    pub(super) fn peek<'e>(&'e self, expr: &'e Expr) -> Option<&'e Value> {
        match expr {
            Expr::Const(value) => Some(value),
            Expr::Local(slot) => self.machine.stack.get(self.base + slot),
            Expr::State(field) if !self.is_watched() => self.machine.state.get(field.index()),
            Expr::Member(record, member) => match &**record {
                Expr::Local(slot) => self.machine.stack.get(self.base + slot)?.items().get(*member),
                Expr::Member(..) | Expr::State(_) => self.peek_member(record, *member),
                _ => None,
            },
            _ => None,
        }
    }

    /// Kept apart, so that `peek` is not recursive and can be inlined.
    #[inline(never)]
    fn peek_member<'e>(&'e self, record: &'e Expr, member: usize) -> Option<&'e Value> {
        self.peek(record)?.items().get(member)
    }

    /// Whether what is read of the state is being recorded.
    #[inline]
    pub(super) fn is_watched(&self) -> bool {
        self.machine.watches.read.is_some()
    }

    pub fn truth(&mut self, expr: &Expr) -> Outcome<bool> {
        self.machine.burn(1)?;
        match expr {
            Expr::Not(inner) => Ok(!self.truth(inner)?),
            Expr::And(left, right) => Ok(self.truth(left)? && self.truth(right)?),
            Expr::Or(left, right) => Ok(self.truth(left)? || self.truth(right)?),
            Expr::Test(test @ (Test::Has | Test::Lacks), kind, within, key) => {
                Ok(self.has(within, *kind, key)? == (*test == Test::Has))
            }
            Expr::Test(test, kind, left, right) => {
                if let (Some(left @ (Value::Int(_) | Value::Text(_))), Some(right)) =
                    (self.peek(left), self.peek(right))
                    && left
                        .as_text()
                        .is_none_or(|text| text.is_short() || text.len() < QUICKLY_COMPARED_BYTES)
                {
                    return compare(*test, *kind, left, right);
                }
                let left = self.eval(left)?;
                let right = self.eval(right)?;
                // Collections of different lengths are unequal at once, so comparing them costs nothing more.
                if left.member_count() == right.member_count() {
                    self.machine.weigh(&right)?;
                }
                compare(*test, *kind, &left, &right)
            }
            Expr::Each(mode @ (EachMode::Any | EachMode::All), binder, body) => {
                if let Some(truth) = self.quick_truth(&binder.quantified, expr) {
                    return Ok(truth);
                }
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

    /// Burns the fuel for a value that has just been built, and passes it on.
    pub(super) fn built(&mut self, value: Value) -> Outcome<Value> {
        self.machine.weigh(&value).map(|_| value)
    }

    /// A record cannot grow past the size of its type, so it is weighed only once it is stored or read whole.
    #[inline(always)]
    fn build(&mut self, shape: &Shape, parts: Vec<Value>) -> Outcome<Value> {
        match shape {
            Shape::Record => Ok(Value::record(parts)),
            Shape::Action(member) => Ok(Value::action(*member, parts)),
            Shape::List | Shape::Map(_) => self.built(shape.build(parts)),
        }
    }

    #[inline]
    pub fn eval(&mut self, expr: &Expr) -> Outcome<Value> {
        self.machine.burn(1)?;
        match self.peek(expr) {
            Some(value) => Ok(value.clone()),
            None => self.compute(expr),
        }
    }

    /// Evaluates what `peek` cannot. The commonest expressions each have a small function, since a large one
    /// is slow to enter.
    #[inline]
    fn compute(&mut self, expr: &Expr) -> Outcome<Value> {
        match expr {
            Expr::Draw(site) => self.draw(*site),
            Expr::Build(shape, parts) => self.build_from(shape, parts),
            Expr::Index { of, key, kind, required } => self.index(of, *kind, key, required.as_ref()),
            Expr::Call { routine, args, is_original } => self.call(*routine, args, *is_original),
            Expr::Run { action, first_routine } => self.run_action(action, *first_routine),
            Expr::Arithmetic(operator, left, right, span) => self.calculate(*operator, [left, right], span),
            _ => self.compute_other(expr),
        }
    }

    #[inline(never)]
    fn draw(&mut self, site: usize) -> Outcome<Value> {
        self.draw_handler.as_mut().ok_or_else(Fault::ill_typed)?.site(site, &self.machine.state)
    }

    #[inline(never)]
    fn build_from(&mut self, shape: &Shape, parts: &[Expr]) -> Outcome<Value> {
        let parts = self.eval_all(parts)?;
        self.build(shape, parts)
    }

    /// The result of arithmetic on two numbers that need no evaluation, unless it has a fault.
    #[inline]
    fn peek_number(&self, operator: Arithmetic, [left, right]: [&Expr; 2]) -> Option<i64> {
        let (Value::Int(left), Value::Int(right)) = (self.peek(left)?, self.peek(right)?) else {
            return None;
        };
        operator.apply(*left, *right).filter(|&number| Bounds::ANY.holds(number))
    }

    #[inline(never)]
    fn calculate(&mut self, operator: Arithmetic, [left, right]: [&Expr; 2], span: &Span) -> Outcome<Value> {
        if let Some(number) = self.peek_number(operator, [left, right]) {
            return self.machine.burn(3).map(|()| Value::Int(number));
        }
        let left = self.eval(left)?;
        let right = self.eval(right)?;
        match arithmetic(operator, &left, &right).map_err(|fault| fault.at(span))? {
            number @ Value::Int(_) => self.machine.burn(1).map(|()| number),
            joined => self.built(joined),
        }
    }

    #[inline(never)]
    fn compute_other(&mut self, expr: &Expr) -> Outcome<Value> {
        if self.is_watched()
            && let Some(path) = path_of(expr)
        {
            return Ok(self.read_watched(path, Aspect::Whole));
        }
        match expr {
            Expr::Const(_) | Expr::Local(_) | Expr::State(_) => Err(Fault::ill_typed()),
            Expr::Draw(_)
            | Expr::Build(..)
            | Expr::Index { .. }
            | Expr::Call { .. }
            | Expr::Run { .. }
            | Expr::Arithmetic(..) => self.compute(expr),
            Expr::Builtin(Builtin::Drawing(function), args, span) => {
                self.call_draw_handler(*function, args).map_err(|fault| fault.at(span))
            }
            Expr::Member(record, member) => {
                self.eval(record)?.items().get(*member).cloned().ok_or_else(Fault::ill_typed)
            }
            Expr::Builtin(builtin, _, span) if builtin.gives_view() => {
                let view = self.view(expr)?;
                self.copy(view).map_err(|fault| fault.at(span))
            }
            Expr::Builtin(builtin @ (Builtin::Len | Builtin::First | Builtin::Last), args, span) => {
                let list = args.first().ok_or_else(Fault::ill_typed)?;
                if let (Builtin::Len, Some(list @ (Value::List(_) | Value::Map(_)))) =
                    (builtin, self.peek(list))
                {
                    return Ok(Value::Int(list.member_count() as i64));
                }
                let view = self.view(list)?;
                self.length_or_end(*builtin, view).map_err(|fault| fault.at(span))
            }
            Expr::Builtin(builtin, args, span) => {
                let result = match (builtin, &args[..]) {
                    // Invariants often sum a comprehension, so that is done without building a list.
                    (Builtin::Sum, [Expr::Each(EachMode::Collect, binder, body)]) => {
                        let mut terms = SmallVec::<[Value; 8]>::new();
                        self.gather(binder, body, &mut terms)?;
                        sum(&terms)
                    }
                    _ => {
                        let args = self.eval_all(args)?;
                        self.builtin(*builtin, &args)
                    }
                };
                result.map_err(|fault| fault.at(span))
            }
            Expr::OrElse(first, second) => match self.eval(first)? {
                Value::Null => self.eval(second),
                value => Ok(value),
            },
            Expr::If(arms, otherwise) => {
                for (test, result) in arms {
                    if self.truth(test)? {
                        return self.eval(result);
                    }
                }
                self.eval(otherwise)
            }
            Expr::Each(EachMode::Collect, binder, body) => {
                let mut items = Vec::new();
                self.gather(binder, body, &mut items)?;
                self.built(Value::list(items))
            }
            Expr::Checked(checked) => {
                let value = self.eval(&checked.value)?;
                self.machine.check_declared(checked, &value).map(|()| value)
            }
            Expr::AsWritten(order, inner) => self.as_written(order, inner),
            Expr::Not(_) | Expr::And(..) | Expr::Or(..) | Expr::Test(..) | Expr::Each(..) => {
                self.truth(expr).map(Value::Bool)
            }
        }
    }

    #[inline(always)]
    fn eval_all(&mut self, exprs: &[Expr]) -> Outcome<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        self.machine.burn(exprs.len() as u64)?;
        for expr in exprs {
            // A value that is made in its place is much quicker than one that is returned and then moved.
            if let Some(value) = self.peek(expr) {
                value.copy_to(&mut values);
            } else if let (Expr::Draw(site), Some(draw_handler)) = (expr, &mut self.draw_handler)
                && let Some(value) = draw_handler.fixed_choice(*site)
            {
                value.copy_to(&mut values);
            } else if let Expr::Arithmetic(operator, left, right, _) = expr
                && let Some(number) = self.peek_number(*operator, [left, right])
            {
                values.push(Value::Int(number));
            } else {
                values.push(self.compute(expr)?);
            }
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
                self.build(shape, parts)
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
