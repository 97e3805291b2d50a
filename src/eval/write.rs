//! Changes to the state and to locals.

use std::sync::Arc;

use smallvec::SmallVec;

use super::builtin::arithmetic;
use super::expr::{missing, show_key};
use super::invariant::{Row, Touched};
use super::{Fault, Interpreter, Outcome};
use crate::check::{Access, Change, Expr, Place, Root};
use crate::value::{ListKind, Type, Value};

/// For each access of a place, the position that it names, or `None` for a new key.
type Positions = SmallVec<[Option<usize>; 4]>;

impl Interpreter<'_, '_> {
    pub(super) fn write(&mut self, place: &Place, change: Change, operand: &Expr) -> Outcome<()> {
        let mut keys: SmallVec<[Value; 4]> = SmallVec::new();
        for access in &place.accesses {
            keys.push(match access {
                Access::Index(_, key) => self.eval(key)?,
                Access::Member(_) => Value::Null,
            });
        }
        let (change, mut value) = match change {
            Change::ReadThenUpdate(operator) => {
                let old = self.find(place, &keys, false)?.1.ok_or_else(Fault::ill_typed)?;
                (Change::Set, arithmetic(operator, &old, &self.eval(operand)?)?)
            }
            _ => (change, self.eval(operand)?),
        };
        // Finding the place first lets a refused write leave the state as it was.
        let (positions, old) = self.find(place, &keys, change == Change::Set)?;
        match (change, old) {
            (Change::Update(operator), Some(old)) => value = arithmetic(operator, &old, &value)?,
            (Change::Add | Change::Remove, Some(old)) => {
                let is_search = change == Change::Remove || place.ty.list_kind() != ListKind::List;
                self.pay_for_search(
                    &old,
                    if change == Change::Add { place.ty.list_kind().key(&value) } else { &value },
                    is_search,
                )?;
            }
            _ => {}
        }
        if let (Some(Access::Index(kind @ ListKind::Table(_), _)), Some(key), Change::Set) =
            (place.accesses.last(), keys.last(), change)
            && kind.key(&value) != key
        {
            return Err(Fault::refused(
                format!("the row stored at {} has another key", show_key(key)),
                "a row keeps its key",
            ));
        }
        let stored_type = match (change, &place.ty) {
            (Change::Add, Type::List(list)) => &list.item,
            (Change::Remove, _) => &Type::Unknown,
            (_, ty) => ty,
        };
        self.machine.store(place.limits, stored_type, &value)?;
        self.commit(place, &keys, &positions, change, value)
    }

    /// The way to a place, and what it holds. Where `may_be_new`, its last key may be missing.
    #[inline(always)]
    fn find(
        &mut self,
        place: &Place,
        keys: &[Value],
        may_be_new: bool,
    ) -> Outcome<(Positions, Option<Value>)> {
        let mut positions = Positions::new();
        let mut old = Some(self.root(place.root).clone());
        for (access, key) in place.accesses.iter().zip(keys) {
            let parent = old.ok_or_else(|| missing(&keys[positions.len() - 1]))?;
            let position = match access {
                Access::Member(member) => Some(*member),
                Access::Index(kind, _) => {
                    self.pay_for_search(&parent, key, true)?;
                    self.locate(&parent, *kind, key)?
                }
            };
            old = position.and_then(|at| match &parent {
                Value::Map(entries) => Some(entries.0[at].1.clone()),
                other => other.items().get(at).cloned(),
            });
            let is_keyed =
                matches!((access, &parent), (Access::Index(ListKind::Table(_), _), _) | (_, Value::Map(_)));
            if old.is_none() && !(is_keyed && may_be_new) {
                return Err(missing(key));
            }
            positions.push(position);
        }
        Ok((positions, old))
    }

    fn commit(
        &mut self,
        place: &Place,
        keys: &[Value],
        positions: &[Option<usize>],
        change: Change,
        value: Value,
    ) -> Outcome<()> {
        let mut kind = place.ty.list_kind();
        match (place.root, keys, change) {
            (Root::State(field), [], Change::Add) if matches!(kind, ListKind::Table(_)) => {
                // A row whose key is known to be new is appended with no second search.
                let rows = self.machine.state[field].clone();
                if self.machine.position(kind, rows.items(), kind.key(&value)).is_none() {
                    kind = ListKind::List;
                }
            }
            (Root::State(field), [], _) => self.machine.forget_index(field),
            _ => {}
        }
        let mut slot = self.root(place.root);
        let mut outer_row = None;
        let mut copied = 0;
        for (key, position) in keys.iter().zip(positions) {
            copied += shared_length(slot);
            let at = position.map_or_else(|| open_slot(slot, key), Ok)?;
            outer_row.get_or_insert(if matches!(slot, Value::List(_)) { Row::Written(at) } else { Row::All });
            slot = member_mut(slot, at)?;
        }
        let row = match change {
            Change::Add | Change::Remove => {
                copied += shared_length(slot);
                change_collection(slot, kind, change, value)?
            }
            Change::Set | Change::Update(_) | Change::ReadThenUpdate(_) => {
                *slot = value;
                Row::All
            }
        };
        if let Root::State(field) = place.root {
            self.machine.touched.push(Touched { field, row: outer_row.unwrap_or(row) });
        }
        self.machine.burn(copied as u64)
    }

    fn root(&mut self, root: Root) -> &mut Value {
        match root {
            Root::State(field) => &mut self.machine.state[field],
            Root::Local(slot) => &mut self.machine.stack[self.base + slot],
        }
    }
}

/// How many members a write must copy because another value shares them.
fn shared_length(value: &Value) -> usize {
    match value {
        Value::List(items) if Arc::strong_count(items) > 1 => items.len(),
        Value::Map(entries) if Arc::strong_count(entries) > 1 => entries.0.len(),
        _ => 0,
    }
}

fn open_slot(collection: &mut Value, key: &Value) -> Outcome<usize> {
    match (collection, key) {
        (Value::Map(entries), Value::Text(key)) => {
            Arc::make_mut(entries).0.push((key.clone(), Value::Null));
            Ok(entries.0.len() - 1)
        }
        (Value::List(rows), _) => {
            Arc::make_mut(rows).push(Value::Null);
            Ok(rows.len() - 1)
        }
        _ => Err(Fault::ill_typed()),
    }
}

pub(super) fn member_mut(value: &mut Value, at: usize) -> Outcome<&mut Value> {
    let member = match value {
        Value::List(items) | Value::Record(items) => Arc::make_mut(items).get_mut(at),
        Value::Map(entries) => Arc::make_mut(entries).0.get_mut(at).map(|(_, value)| value),
        _ => None,
    };
    member.ok_or_else(Fault::ill_typed)
}

/// `add` or `remove`.
pub fn change_collection(
    collection: &mut Value,
    kind: ListKind,
    change: Change,
    value: Value,
) -> Outcome<Row> {
    match (collection, change) {
        (Value::List(items), Change::Add) => {
            let is_present = kind != ListKind::List && kind.position(items, kind.key(&value)).is_some();
            if is_present && kind == ListKind::Set {
                return Ok(Row::None);
            }
            if is_present {
                let message = format!("the table already has a row at {}", show_key(kind.key(&value)));
                return Err(Fault::refused(
                    message,
                    "`add` takes a new key; remove the row first, or in a contract write `set rows[key] = row`",
                ));
            }
            Arc::make_mut(items).push(value);
            Ok(Row::Written(items.len() - 1))
        }
        (Value::List(items), _) => Ok(kind.position(items, &value).map_or(Row::None, |at| {
            Arc::make_mut(items).remove(at);
            Row::Removed(at)
        })),
        (Value::Map(entries), Change::Remove) => Ok(entries.position(&value).map_or(Row::None, |at| {
            Arc::make_mut(entries).0.remove(at);
            Row::All
        })),
        _ => Err(Fault::ill_typed()),
    }
}
