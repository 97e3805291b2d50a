//! Statements that write to the state or to a local.

use std::sync::Arc;

use smallvec::SmallVec;

use super::builtin::{arithmetic, kept_range};
use super::edit::{Edit, WayToPart};
use super::fault::show_key;
use super::search::{locate, search_cost};
use super::{Fault, Interpreter, Outcome, View};
use crate::check::{Access, Arithmetic, Builtin, Change, Expr, Place, Root};
use crate::value::{LONG, ListKind, Name, Type, Value};

/// Where a place leads.
struct Destination {
    way: WayToPart,
    /// The last key is not there, so the way ends at its table or map.
    is_new: bool,
}

impl Interpreter<'_, '_> {
    #[inline]
    pub(super) fn write(&mut self, place: &Place, change: Change, operand: &Expr) -> Outcome<()> {
        if matches!(change, Change::Add | Change::Remove)
            && let Some((way, edit, cost)) = self.plain_edit(place, change, operand)
        {
            self.machine.burn(cost)?;
            return edit.map_or(Ok(()), |edit| self.commit(place.root, way.as_slice(), edit));
        }
        self.write_in_general(place, change, operand)
    }

    /// The quick path for `add` or `remove` of a short text, where nothing must be evaluated or checked.
    /// Gives the position of the collection in its root if it is not the root itself, the edit if there is
    /// one, and the cost.
    #[inline(always)]
    fn plain_edit(
        &mut self,
        place: &Place,
        change: Change,
        operand: &Expr,
    ) -> Option<(Option<usize>, Option<Edit>, u64)> {
        let root = self.at_end_of(place.root, &[]);
        let (way, mut cost) = match &place.accesses[..] {
            [] => (None, 0),
            [Access::Index(kind, key)] => {
                let (position, cost) = locate(root, *kind, self.peek(key)?);
                (Some(position?), cost)
            }
            _ => return None,
        };
        let collection = way.map_or(Some(root), |at| root.member(at))?;
        let member = self.peek(operand).filter(|member| member.as_text().is_some_and(Name::is_short))?;
        let kind = place.ty.list_kind();
        cost += 1 + search_cost(collection, member);
        let edit = match (change, kind, collection.position(kind, member)) {
            (Change::Remove, _, position) => position.map(Edit::Remove),
            (_, ListKind::Set, Some(_)) => None,
            (_, ListKind::Set, None) if self.machine.has_room() => {
                Some(Edit::Insert(collection.member_count(), Name::default(), member.clone()))
            }
            _ => return None,
        };
        self.machine.stored += u64::from(change == Change::Add);
        Some((way, edit, cost))
    }

    #[inline(never)]
    fn write_in_general(&mut self, place: &Place, change: Change, operand: &Expr) -> Outcome<()> {
        let mut keys: SmallVec<[Value; 4]> = SmallVec::new();
        for access in &place.accesses {
            keys.push(match access {
                Access::Index(_, key) => self.eval(key)?,
                Access::Member(_) => Value::Null,
            });
        }
        let value = match (&place.ty, change) {
            (Type::List(_), Change::Set | Change::Update(_) | Change::ReadThenUpdate(_)) => {
                return self.write_list(place, &keys, change, operand);
            }
            (_, Change::ReadThenUpdate(operator)) => {
                let old = self.held_at(place, &keys)?;
                let new = arithmetic(operator, &old, &self.eval(operand)?)?;
                return self.write_value(place, &keys, Change::Set, new);
            }
            _ => self.eval(operand)?,
        };
        self.write_value(place, &keys, change, value)
    }

    fn write_value(
        &mut self,
        place: &Place,
        keys: &[Value],
        change: Change,
        mut value: Value,
    ) -> Outcome<()> {
        // Finding the place first lets a refused write leave the state as it was.
        let Destination { way, is_new } = self.find(place, keys, change == Change::Set)?;
        let kind = place.ty.list_kind();
        let old = self.at_end_of(place.root, &way);
        match change {
            Change::Update(operator) => value = arithmetic(operator, old, &value)?,
            Change::Add if kind != ListKind::List => self.machine.burn(search_cost(old, kind.key(&value)))?,
            Change::Remove => {
                let position = old.position(kind, &value);
                self.machine.burn(search_cost(old, &value))?;
                return position.map_or(Ok(()), |at| self.commit(place.root, &way, Edit::Remove(at)));
            }
            Change::Add | Change::Set | Change::ReadThenUpdate(_) => {}
        }
        let last_key = keys.last().unwrap_or(&Value::Null);
        if let (Some(Access::Index(kind @ ListKind::Table(_), _)), Change::Set) =
            (place.accesses.last(), change)
            && kind.key(&value) != last_key
        {
            return Err(Fault::refused(
                format!("the row stored at {} has another key", show_key(last_key)),
                "a row keeps its key",
            ));
        }
        let stored_type = match (change, &place.ty) {
            (Change::Add, Type::List(list)) => &list.item,
            (_, ty) => ty,
        };
        self.machine.store(place.limits, stored_type, &value)?;
        let edit = match change {
            Change::Add => Edit::of_member(self.at_end_of(place.root, &way), kind, change, value)?,
            _ if is_new => Some(Edit::append(self.at_end_of(place.root, &way), last_key, value)),
            _ => Some(Edit::Replace(value)),
        };
        edit.map_or(Ok(()), |edit| self.commit(place.root, &way, edit))
    }

    /// Writes to a list. `set xs = xs + [x]` and `set xs = drop_last(xs, 1)` change only one end, so a long
    /// list is changed in place and not copied.
    fn write_list(&mut self, place: &Place, keys: &[Value], change: Change, operand: &Expr) -> Outcome<()> {
        let (list, more) = match (change, operand) {
            (Change::ReadThenUpdate(_), _) => (self.held_at(place, keys)?, self.eval(operand)?),
            (Change::Update(_), _) => {
                let more = self.eval(operand)?;
                (self.held_at(place, keys)?, more)
            }
            (_, Expr::Arithmetic(_, list, more, _)) => (self.eval(list)?, self.eval(more)?),
            (_, Expr::Builtin(cut, args, span)) if cut.cuts() && args.len() == 2 => {
                let list = self.eval(&args[0])?;
                let count = self.eval(&args[1])?;
                return self
                    .write_cut(place, keys, *cut, [list, count])
                    .map_err(|fault| fault.at_if_fatal(span));
            }
            _ => {
                let value = self.eval(operand)?;
                return self.write_value(place, keys, Change::Set, value);
            }
        };
        if let Some(way) = self.way_to_long_list(place, keys, &list)
            && more.member_count() <= LONG
            && self.machine.store(place.limits, &place.ty, &more).is_ok()
            && self.are_new(&list, place.ty.list_kind(), &more)?
        {
            let length = list.member_count();
            drop(list);
            return (length..).zip(more.items()).try_for_each(|(at, member)| {
                self.commit(place.root, &way, Edit::Insert(at, Default::default(), member.clone()))
            });
        }
        let joined = arithmetic(Arithmetic::Add, &list, &more)?;
        self.write_value(place, keys, Change::Set, joined)
    }

    /// Whether no member of `more` repeats a key of the set or table. A plain list takes any member.
    fn are_new(&mut self, list: &Value, kind: ListKind, more: &Value) -> Outcome<bool> {
        for member in more.items().iter().filter(|_| kind != ListKind::List) {
            self.machine.burn(search_cost(list, kind.key(member)))?;
            if list.position(kind, kind.key(member)).is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn write_cut(&mut self, place: &Place, keys: &[Value], cut: Builtin, args: [Value; 2]) -> Outcome<()> {
        let (Some(way), [list, Value::Int(count)]) = (self.way_to_long_list(place, keys, &args[0]), &args)
        else {
            let [list, Value::Int(count)] = args else { return Err(Fault::ill_typed()) };
            let value = self.copy(View::of(list).cut(cut, count))?;
            return self.write_value(place, keys, Change::Set, value);
        };
        let length = list.member_count();
        let kept = kept_range(cut, length, *count);
        drop(args);
        self.machine.burn((length - kept.len()) as u64)?;
        let mut gone = (kept.end..length).rev().chain(std::iter::repeat_n(0, kept.start));
        gone.try_for_each(|at| self.commit(place.root, &way, Edit::Remove(at)))
    }

    /// The way to the place, if `list` is long and is the very list that the place holds, not just an equal
    /// one.
    fn way_to_long_list(&mut self, place: &Place, keys: &[Value], list: &Value) -> Option<WayToPart> {
        if list.member_count() <= LONG {
            return None;
        }
        let found = self.find(place, keys, false).ok()?;
        let held = self.at_end_of(place.root, &found.way);
        matches!((held, list), (Value::List(held), Value::List(list)) if Arc::ptr_eq(held, list))
            .then_some(found.way)
    }

    /// Follows a place to the part that it names. With `may_be_new`, its last key may be missing from a table
    /// or map.
    #[inline(always)]
    fn find(&mut self, place: &Place, keys: &[Value], may_be_new: bool) -> Outcome<Destination> {
        let mut way = WayToPart::new();
        let mut value = self.at_end_of(place.root, &[]);
        let mut is_new = false;
        let mut total_cost = 0;
        for (access, key) in place.accesses.iter().zip(keys) {
            let (position, cost) = match access {
                Access::Member(member) => (Some(*member), 0),
                Access::Index(kind, _) => locate(value, *kind, key),
            };
            total_cost += cost;
            if let Some((at, member)) = position.and_then(|at| Some((at, value.member(at)?))) {
                way.push(at);
                value = member;
                continue;
            }
            let is_keyed =
                matches!((access, value), (Access::Index(ListKind::Table(_), _), _) | (_, Value::Map(_)));
            is_new = is_keyed && may_be_new && way.len() + 1 == keys.len();
            if !is_new {
                return Err(Fault::missing(key));
            }
        }
        self.machine.burn(total_cost)?;
        Ok(Destination { way, is_new })
    }

    fn held_at(&mut self, place: &Place, keys: &[Value]) -> Outcome<Value> {
        let found = self.find(place, keys, false)?;
        Ok(self.at_end_of(place.root, &found.way).clone())
    }

    #[inline(always)]
    fn at_end_of(&self, root: Root, way: &[usize]) -> &Value {
        let root = match root {
            Root::State(field) => &self.machine.state[field],
            Root::Local(slot) => &self.machine.stack[self.base + slot],
        };
        way.iter().fold(root, |whole, &at| whole.member(at).expect("the way was just found"))
    }

    fn commit(&mut self, root: Root, way: &[usize], edit: Edit) -> Outcome<()> {
        let cost = match root {
            Root::State(field) => self.machine.change(field, way, edit)?,
            Root::Local(slot) => {
                let mut cost = 0;
                edit.apply(&mut self.machine.stack[self.base + slot], way, &mut cost)?;
                cost as u64
            }
        };
        self.machine.burn(cost)
    }
}
