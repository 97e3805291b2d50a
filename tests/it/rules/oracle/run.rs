//! Runs a program as `docs/expressions.md` says, in the plainest way. Values are JSON. There is no
//! index, every write checks the whole variable, and every step checks every invariant in full.

use serde_json::{Map, Value, json};

use super::program::{Binder, Expr, Place, Program, SMALL, Stmt, Ty};

/// A step that takes more work than this is left out, so that none meets the compiler's limits.
const WORK: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Fault,
    Invariant,
    TooLong,
}

type Outcome<T> = Result<T, Stop>;

#[derive(Clone)]
struct Variable {
    name: String,
    value: Value,
    ty: Ty,
    holds_ranges: bool,
}

#[derive(Clone)]
pub struct Run<'a> {
    program: &'a Program,
    edition: u8,
    /// The state, then the locals. A local's name is never that of one which it could hide.
    variables: Vec<Variable>,
    results: Vec<Value>,
    work_left: usize,
}

fn int(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn demand(holds: bool) -> Outcome<()> {
    if holds { Ok(()) } else { Err(Stop::Fault) }
}

/// What `has`, `remove` and uniqueness look at: a row's id, or else the member.
fn identity(member: &Value) -> &Value {
    member.get("id").unwrap_or(member)
}

fn position(list: &Value, key: &Value) -> Option<usize> {
    items(list).iter().position(|member| identity(member) == key)
}

fn look_up(of: &Value, key: &Value) -> Option<Value> {
    match (of, key) {
        (Value::Object(entries), _) => entries.get(key.as_str()?).cloned(),
        (_, Value::String(_)) => position(of, key).map(|at| of[at].clone()),
        _ => items(of).get(usize::try_from(int(key)).ok()?).cloned(),
    }
}

fn is_in_range(ty: Ty, value: &Value) -> bool {
    match ty {
        Ty::Small => (0..=SMALL).contains(&int(value)),
        Ty::Table => items(value).iter().all(|row| is_in_range(Ty::Row, row)),
        Ty::Counts => value.as_object().unwrap().values().all(|count| is_in_range(Ty::Small, count)),
        _ => ty.fields().iter().all(|(name, ty)| is_in_range(*ty, &value[name])),
    }
}

fn is_unique(ty: Ty, value: &Value) -> bool {
    !matches!(ty, Ty::Set | Ty::Table)
        || items(value).iter().enumerate().all(|(at, member)| position(value, identity(member)) == Some(at))
}

fn held(ty: Ty, value: Value) -> Outcome<Value> {
    demand(is_in_range(ty, &value) && is_unique(ty, &value)).map(|()| value)
}

fn combine(left: &Value, sign: &str, right: &Value) -> Outcome<Value> {
    match (sign, left) {
        ("==", _) => return Ok(json!(left == right)),
        ("!=", _) => return Ok(json!(left != right)),
        ("has", _) => return Ok(json!(position(left, right).is_some())),
        ("+", Value::Array(front)) => return Ok([front, items(right)].concat().into()),
        _ => {}
    }
    let (left, right) = (i128::from(int(left)), i128::from(int(right)));
    let rounded_down = || {
        let is_rounded_up = left % right != 0 && (left < 0) != (right < 0);
        left / right - i128::from(is_rounded_up)
    };
    let number = match sign {
        "<" => return Ok(json!(left < right)),
        ">=" => return Ok(json!(left >= right)),
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        _ if right == 0 => return Err(Stop::Fault),
        "/" => rounded_down(),
        "%" => left - right * rounded_down(),
        _ => panic!("unknown operator {sign}"),
    };
    demand(number.abs() < 1 << 53).map(|()| json!(number as i64))
}

impl<'a> Run<'a> {
    pub fn start(program: &'a Program, edition: u8) -> Outcome<Self> {
        let mut run = Run { program, edition, variables: Vec::new(), results: Vec::new(), work_left: WORK };
        for field in &program.state {
            let value = run.eval(&field.default)?;
            run.bind(field.name, field.ty, value);
        }
        run.check_invariants().map(|()| run)
    }

    /// The run after one more step, which is a call of an operation.
    pub fn after(&self, step: &Expr) -> Outcome<Self> {
        let mut next = Run { work_left: WORK, ..self.clone() };
        let result = next.eval(step)?;
        next.results.push(result);
        next.check_invariants().map(|()| next)
    }

    pub fn answer(&self) -> Value {
        let fields = self.program.state.iter().zip(&self.variables).filter(|(field, _)| !field.is_hidden());
        let mut answer: Map<String, Value> =
            fields.map(|(field, variable)| (field.name.into(), variable.value.clone())).collect();
        answer.insert("results".into(), self.results.clone().into());
        answer.into()
    }

    fn check_invariants(&mut self) -> Outcome<()> {
        self.work_left = usize::MAX;
        for test in &self.program.invariants {
            if !self.truth(test)? {
                return Err(Stop::Invariant);
            }
        }
        Ok(())
    }

    fn bind(&mut self, name: &str, ty: Ty, value: Value) {
        self.variables.push(Variable { name: name.into(), value, ty, holds_ranges: true });
    }

    fn variable(&mut self, name: &str) -> &mut Variable {
        self.variables.iter_mut().rfind(|variable| variable.name == name).unwrap()
    }

    fn scoped<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.variables.len();
        let outcome = run(self);
        self.variables.truncate(outer);
        outcome
    }

    fn with_member<T>(&mut self, binder: &Binder, member: &Value, run: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|this| {
            // It is never written, so its type does not matter.
            this.bind(&binder.name, Ty::Int, member.clone());
            run(this)
        })
    }

    fn members(&mut self, binder: &Binder) -> Outcome<Vec<Value>> {
        let mut kept = Vec::new();
        for member in items(&self.eval(&binder.over)?) {
            let passes = |this: &mut Self| binder.filter.as_ref().map_or(Ok(true), |test| this.truth(test));
            if self.with_member(binder, member, passes)? {
                kept.push(member.clone());
            }
        }
        Ok(kept)
    }

    fn truth(&mut self, test: &Expr) -> Outcome<bool> {
        Ok(self.eval(test)?.as_bool().unwrap())
    }

    /// Runs fields or arguments in the edition's order, and holds each to its type.
    fn parts(&mut self, written: &[(&str, Expr)], declared: &[(&str, Ty)]) -> Outcome<Map<String, Value>> {
        let place = |name: &str| declared.iter().position(|(other, _)| *other == name).unwrap();
        let mut order: Vec<_> = written.iter().collect();
        if self.edition == 1 {
            order.sort_by_key(|(name, _)| place(name));
        }
        let part = |(name, expr): &(&str, Expr)| {
            Ok((name.to_string(), held(declared[place(name)].1, self.eval(expr)?)?))
        };
        order.into_iter().map(part).collect()
    }

    fn eval(&mut self, expr: &Expr) -> Outcome<Value> {
        let value = match expr {
            Expr::Int(number) => json!(number),
            Expr::Text(text) => json!(text),
            Expr::Name(name) => self.variable(name).value.clone(),
            Expr::List(members) => members.iter().map(|member| self.eval(member)).collect::<Outcome<_>>()?,
            Expr::EmptyMap => json!({}),
            Expr::Record(ty, fields) => self.parts(fields, ty.fields())?.into(),
            Expr::Call(name, args) => self.call(name, args)?,
            Expr::Builtin(name, args) => self.builtin(name, args)?,
            Expr::Member(record, field) => match &**record {
                // Copying the row would make pairwise invariants slow.
                Expr::Name(name) => self.variable(name).value[field].clone(),
                _ => self.eval(record)?[field].clone(),
            },
            Expr::Index(of, key) => look_up(&self.eval(of)?, &self.eval(key)?).ok_or(Stop::Fault)?,
            Expr::Binary(left, "and", right) => json!(self.truth(left)? && self.truth(right)?),
            Expr::Binary(left, "or", right) => json!(self.truth(left)? || self.truth(right)?),
            Expr::Binary(left, "??", default) => {
                let Expr::Index(of, key) = &**left else { panic!("only a lookup can be missing") };
                look_up(&self.eval(of)?, &self.eval(key)?).map_or_else(|| self.eval(default), Ok)?
            }
            Expr::Binary(left, sign, right) => combine(&self.eval(left)?, sign, &self.eval(right)?)?,
            Expr::If(parts) => {
                let chosen = if self.truth(&parts[0])? { 1 } else { 2 };
                self.eval(&parts[chosen])?
            }
            Expr::Quantified(word, binder, body) => {
                let is_any = *word == "any";
                for member in self.members(binder)? {
                    if self.with_member(binder, &member, |this| this.truth(body))? == is_any {
                        return Ok(json!(is_any));
                    }
                }
                json!(!is_any)
            }
            Expr::Collect(binder, body) => {
                let members = self.members(binder)?;
                let mapped =
                    members.iter().map(|member| self.with_member(binder, member, |this| this.eval(body)));
                mapped.collect::<Outcome<_>>()?
            }
        };
        let work = 1 + value.as_array().map_or(0, Vec::len);
        self.work_left = self.work_left.checked_sub(work).ok_or(Stop::TooLong)?;
        Ok(value)
    }

    fn builtin(&mut self, name: &str, args: &[Expr]) -> Outcome<Value> {
        let args = args.iter().map(|arg| self.eval(arg)).collect::<Outcome<Vec<_>>>()?;
        let list = items(&args[0]);
        let count = || int(&args[1]).clamp(0, list.len() as i64) as usize;
        Ok(match name {
            "len" => json!(list.len()),
            "sum" => list.iter().try_fold(json!(0), |total, item| combine(&total, "+", item))?,
            "last" => list.last().ok_or(Stop::Fault)?.clone(),
            "reverse" => list.iter().rev().cloned().collect(),
            "take" => list[..count()].into(),
            "drop" => list[count()..].into(),
            _ => panic!("unknown function {name}"),
        })
    }

    fn call(&mut self, name: &str, args: &[(&str, Expr)]) -> Outcome<Value> {
        let routine = self.program.routines.iter().find(|routine| routine.name == name).unwrap();
        let args = self.parts(args, &routine.params)?;
        self.scoped(|this| {
            routine.params.iter().for_each(|(name, ty)| this.bind(name, *ty, args[*name].clone()));
            held(routine.result, this.block(&routine.body)?.unwrap())
        })
    }

    /// Gives a value if the block returned.
    fn block(&mut self, body: &[Stmt]) -> Outcome<Option<Value>> {
        self.scoped(|this| {
            body.iter().find_map(|statement| this.statement(statement).transpose()).transpose()
        })
    }

    fn statement(&mut self, statement: &Stmt) -> Outcome<Option<Value>> {
        match statement {
            Stmt::Return(value) => return self.eval(value).map(Some),
            Stmt::If(test, then, otherwise) => {
                let chosen = if self.truth(test)? { then } else { otherwise };
                return self.block(chosen);
            }
            Stmt::For(binder, body) => {
                for member in self.members(binder)? {
                    if let Some(result) = self.with_member(binder, &member, |this| this.block(body))? {
                        return Ok(Some(result));
                    }
                }
            }
            Stmt::Require(test) => demand(self.truth(test)?)?,
            Stmt::Let { name, ty, is_declared, value } => {
                let value = self.eval(value)?;
                self.bind(name, *ty, if *is_declared { held(*ty, value)? } else { value });
                self.variable(name).holds_ranges = *is_declared;
            }
            Stmt::Set(place, sign, operand) => self.set(place, sign, operand)?,
            Stmt::Add(name, member) => {
                let member = self.eval(member)?;
                let Variable { value, ty, .. } = self.variable(name);
                if *ty != Ty::Set || position(value, &member).is_none() {
                    value.as_array_mut().unwrap().push(member);
                }
                self.check_variable(name)?;
            }
            Stmt::Remove(name, key) => {
                let key = self.eval(key)?;
                match &mut self.variable(name).value {
                    Value::Object(entries) => drop(entries.shift_remove(key.as_str().unwrap())),
                    list => drop(position(list, &key).map(|at| list.as_array_mut().unwrap().remove(at))),
                }
            }
        }
        Ok(None)
    }

    fn set(&mut self, place: &Place, sign: &str, operand: &Expr) -> Outcome<()> {
        let key = place.key.as_ref().map(|key| self.eval(key)).transpose()?;
        let read = |this: &mut Self| {
            let root = this.variable(&place.root).value.clone();
            let found =
                key.as_ref().map_or(Some(root.clone()), |key| look_up(&root, key)).ok_or(Stop::Fault)?;
            Ok(place.field.map_or(found.clone(), |field| found[field].clone()))
        };
        let value = match (sign.trim_end_matches('='), self.edition) {
            ("", _) => self.eval(operand)?,
            (sign, 1) => {
                let operand = self.eval(operand)?;
                combine(&read(self)?, sign, &operand)?
            }
            (sign, _) => combine(&read(self)?, sign, &self.eval(operand)?)?,
        };
        let root = &mut self.variable(&place.root).value;
        let slot = match (&key, &*root) {
            (None, _) => root,
            (Some(Value::String(name)), Value::Object(_)) => &mut root[name],
            (Some(id @ Value::String(_)), _) => {
                if place.field.is_none() {
                    demand(value["id"] == *id)?;
                    if position(root, id).is_none() {
                        root.as_array_mut().unwrap().push(value.clone());
                    }
                }
                let at = position(root, id).ok_or(Stop::Fault)?;
                &mut root[at]
            }
            (Some(at), _) => {
                usize::try_from(int(at)).ok().and_then(|at| root.get_mut(at)).ok_or(Stop::Fault)?
            }
        };
        match place.field {
            Some(field) => slot[field] = value,
            None => *slot = value,
        }
        self.check_variable(&place.root)
    }

    fn check_variable(&mut self, name: &str) -> Outcome<()> {
        let Variable { value, ty, holds_ranges, .. } = self.variable(name);
        demand(is_unique(*ty, value) && (!*holds_ranges || is_in_range(*ty, value)))
    }
}
