//! Evaluates expressions.

use super::builtin::arithmetic;
use super::watch::{Part, path_of};
use super::{Fault, Machine, Outcome, View};
use crate::check::{Binder, Builtin, Drawing, EachMode, Expr, Test};
use crate::diagnostic::shorten;
use crate::limits::STEP_FUEL;
use crate::value::{ListKind, Type, Value, is_indexed, json};

/// Gives the random parts of a `generate` block their values.
pub trait Drawer {
    /// The value of an `any`, a `fresh` or a pool's name, by the position of its site.
    fn site(&mut self, site: usize, state: &[Value]) -> Outcome<Value>;

    /// `list` is the first argument, read where it stands.
    fn call(&mut self, function: Drawing, list: View, second: Option<Value>) -> Outcome<Value>;
}

/// A search through an index costs about as much as comparing its key with this many members.
const MEMBERS_FOR_A_LOOK_UP: usize = 32;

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
            Expr::State(field) if !self.is_watched() => self.machine.state.get(*field),
            Expr::Member(record, member) => match &**record {
                Expr::Local(slot) => self.machine.stack.get(self.base + slot)?.items().get(*member),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether what is read of the state is being recorded.
    #[inline]
    fn is_watched(&self) -> bool {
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
                    && left.as_text().is_none_or(|text| !text.is_heap_allocated())
                {
                    return compare(*test, *kind, left, right);
                }
                let (left, right) = (self.eval(left)?, self.eval(right)?);
                // Collections of different lengths are not read.
                if left.member_count() == right.member_count() {
                    self.machine.weigh(&right)?;
                }
                compare(*test, *kind, &left, &right)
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

    fn has(&mut self, within: &Expr, kind: ListKind, key: &Expr) -> Outcome<bool> {
        let (within, kind, key) = match within {
            Expr::Builtin(Builtin::Keys(_), ..) => {
                let view = self.view(within)?;
                let (within, kind) = match view.all_keys() {
                    Some((collection, kind)) => (collection.clone(), kind),
                    None => (self.copy(view)?, kind),
                };
                (within, kind, self.eval(key)?)
            }
            _ => self.searched(within, kind, key, Part::Presence).map(|(within, key)| (within, kind, key))?,
        };
        self.pay_for_search(&within, &key, true)?;
        compare(Test::Has, kind, &within, &key)
    }

    /// Evaluates a collection and a key. `part` says what will be read there.
    #[inline]
    fn searched(
        &mut self,
        within: &Expr,
        kind: ListKind,
        key: &Expr,
        part: fn(Value) -> Part,
    ) -> Outcome<(Value, Value)> {
        if self.is_watched()
            && let Some(path) = path_of(within)
        {
            return self.search_watched((path, kind), key, part);
        }
        Ok((self.eval(within)?, self.eval(key)?))
    }

    /// A comparison costs at most the weight of `key`, once or for each member that a search reads.
    pub(super) fn pay_for_search(&mut self, within: &Value, key: &Value, is_search: bool) -> Outcome<()> {
        let members = match within.member_count() {
            _ if !is_search => 0,
            members if is_indexed(members, key) => MEMBERS_FOR_A_LOOK_UP,
            members => members,
        };
        let weight = self.machine.weigh(key)?;
        self.machine.burn(weight * members as u64 / 4)
    }

    /// Binds the member, and gives whether it passes the filter, if that is still to be tested.
    #[inline(always)]
    fn admits(&mut self, binder: &Binder, member: Value, is_tested: bool) -> Outcome<bool> {
        self.machine.burn(1)?;
        self.set_local(binder.slot, member);
        binder.filter.as_ref().filter(|_| is_tested).map_or(Ok(true), |filter| self.truth(filter))
    }

    /// Visits the members of a snapshot that pass the filter, until `visit` gives something.
    pub fn each<T>(
        &mut self,
        binder: &Binder,
        mut visit: impl FnMut(&mut Self) -> Outcome<Option<T>>,
    ) -> Outcome<Option<T>> {
        let mut snapshot = self.view(&binder.over)?;
        if binder.filters_first {
            // The body may write, and would have to copy a collection that the loop still held.
            let admitted = self.admitted(binder, snapshot)?;
            snapshot = View::of(self.copy(admitted)?);
        }
        for member in snapshot.iter() {
            if self.admits(binder, member, !binder.filters_first)?
                && let Some(found) = visit(self)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Those of a binder's members that pass its filter.
    pub fn admitted(&mut self, binder: &Binder, members: View) -> Outcome<View> {
        if binder.filter.is_none() {
            return Ok(members);
        }
        let mut admitted = Vec::new();
        for member in members.iter() {
            if self.admits(binder, member.clone(), true)? {
                admitted.push(member);
            }
        }
        Ok(View::of(Value::list(admitted)))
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
        if self.is_watched()
            && let Some(path) = path_of(expr)
        {
            return Ok(self.read_watched(path, Part::Whole));
        }
        match expr {
            Expr::Const(_) | Expr::Local(_) | Expr::State(_) => Err(Fault::ill_typed()),
            Expr::Draw(site) => {
                self.drawer.as_mut().ok_or_else(Fault::ill_typed)?.site(*site, &self.machine.state)
            }
            Expr::Builtin(Builtin::Drawing(function), args, span) => {
                self.call_drawer(*function, args).map_err(|fault| fault.at(span))
            }
            Expr::Build(shape, parts) => {
                let parts = self.eval_all(parts)?;
                self.built(shape.build(parts))
            }
            Expr::Member(record, member) => {
                self.eval(record)?.items().get(*member).cloned().ok_or_else(Fault::ill_typed)
            }
            Expr::Index { of, key, kind, required } => {
                let (member, key) = self.index(of, *kind, key)?;
                match (member, required) {
                    (None, Some(span)) => Err(missing(&key).at(span)),
                    (member, _) => Ok(member.unwrap_or_default()),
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
            Expr::Builtin(builtin, _, span) if builtin.gives_view() => {
                let view = self.view(expr)?;
                self.copy(view).map_err(|fault| fault.at(span))
            }
            Expr::Builtin(builtin @ (Builtin::Len | Builtin::First | Builtin::Last), args, span) => {
                let view = self.view(args.first().ok_or_else(Fault::ill_typed)?)?;
                self.glance(*builtin, view).map_err(|fault| fault.at(span))
            }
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

    /// `of[key]`, and the key.
    #[inline]
    fn index(&mut self, of: &Expr, kind: ListKind, key: &Expr) -> Outcome<(Option<Value>, Value)> {
        if matches!(of, Expr::Builtin(builtin, ..) if builtin.gives_view()) && kind == ListKind::List {
            let view = self.view(of)?;
            let Value::Int(at) = self.eval(key)? else { return Err(Fault::ill_typed()) };
            return Ok((usize::try_from(at).ok().and_then(|at| view.get(at)), Value::Int(at)));
        }
        // Only a position is a number and no key of a table.
        let part: fn(Value) -> Part = match kind {
            ListKind::Table(_) => Part::Content,
            _ => |key| if matches!(key, Value::Int(_)) { Part::Whole } else { Part::Content(key) },
        };
        let (of, key) = self.searched(of, kind, key, part)?;
        Ok((self.locate(&of, kind, &key)?.and_then(|at| of.member(at).cloned()), key))
    }

    /// The position that `of[key]` names.
    pub(super) fn locate(&mut self, of: &Value, kind: ListKind, key: &Value) -> Outcome<Option<usize>> {
        match (of, kind, key) {
            (Value::Map(_), ..) | (Value::List(_), ListKind::Table(_), _) => {
                self.pay_for_search(of, key, true)?;
                Ok(of.position(kind, key))
            }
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
        (Test::Has | Test::Lacks, Value::List(_) | Value::Map(_), _) => {
            left.position(kind, right).is_some() == (test == Test::Has)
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
