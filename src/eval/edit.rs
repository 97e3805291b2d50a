//! The one way in which a value changes, and how the changes of a step are taken back.

use std::sync::Arc;

use smallvec::SmallVec;

use super::fault::show_key;
use super::invariant::{ChangedRow, Touched};
use super::{Fault, Machine, Outcome};
use crate::check::{Change, FieldId};
use crate::value::{ListKind, Name, Value};

/// Moving this many members aside costs about as much as one operation.
const MOVED_FOR_ONE_OPERATION: usize = 64;

/// The number of changes that room is reserved for. Few steps make more.
const USUAL_ROOM: usize = 16;

/// The positions that lead from a value to one of its parts.
pub type WayToPart = SmallVec<[usize; 4]>;

#[derive(Clone)]
pub enum Edit {
    Replace(Value),
    /// Inserts a member at a position. The name is its key in a map, and is unused in a list.
    Insert(usize, Name, Value),
    Remove(usize),
}

/// What takes one change to the state back.
#[derive(Clone)]
pub struct Undo {
    field: FieldId,
    way: WayToPart,
    edit: Edit,
}

impl Edit {
    /// Adds a member at the end of a collection. `key` matters only to a map.
    pub fn append(collection: &Value, key: &Value, member: Value) -> Edit {
        Edit::Insert(collection.member_count(), key.as_text().cloned().unwrap_or_default(), member)
    }

    /// What `add` or `remove` does to this collection, if anything.
    pub fn of_member(
        collection: &Value,
        kind: ListKind,
        change: Change,
        value: Value,
    ) -> Outcome<Option<Edit>> {
        if change == Change::Remove {
            return Ok(collection.position(kind, &value).map(Edit::Remove));
        }
        let key = kind.key(&value);
        if kind == ListKind::List || collection.position(kind, key).is_none() {
            return Ok(Some(Edit::append(collection, &Value::Null, value)));
        }
        if kind == ListKind::Set {
            return Ok(None);
        }
        Err(Fault::refused(
            format!("the table already has a row at {}", show_key(key)),
            "`add` takes a new key; remove the row first, or in a contract write `set rows[key] = row`",
        ))
    }

    /// Makes the edit at the end of `way`, and gives the edit that takes it back. Copying shared members and
    /// moving others adds to `cost`.
    pub fn apply(self, value: &mut Value, way: &[usize], cost: &mut usize) -> Outcome<Edit> {
        if !way.is_empty() || !matches!(self, Edit::Replace(_)) {
            *cost += shared_length(value);
        }
        let count = value.member_count();
        match (self, value, way) {
            (edit, Value::List(items) | Value::Record(items), [at, rest @ ..]) if *at < count => {
                Arc::make_mut(items).update(*at, |member| edit.apply(member, rest, cost))
            }
            (edit, Value::Map(entries), [at, rest @ ..]) if *at < count => {
                Arc::make_mut(entries).0.update(*at, |member| edit.apply(member, rest, cost))
            }
            (Edit::Replace(new), value, []) => Ok(Edit::Replace(std::mem::replace(value, new))),
            (Edit::Insert(at, _, member), Value::List(items), []) => {
                Arc::make_mut(items).insert(at, member);
                Ok(Edit::Remove(at))
            }
            (Edit::Insert(at, name, member), Value::Map(entries), []) => {
                Arc::make_mut(entries).0.insert(at, (name, member));
                Ok(Edit::Remove(at))
            }
            (Edit::Remove(at), collection, []) if at < count => {
                *cost += at.min(count - at) / MOVED_FOR_ONE_OPERATION;
                let (name, member) = match collection {
                    Value::List(items) => (Name::default(), Arc::make_mut(items).remove(at)),
                    Value::Map(entries) => Arc::make_mut(entries).0.remove(at),
                    _ => return Err(Fault::ill_typed()),
                };
                Ok(Edit::Insert(at, name, member))
            }
            _ => Err(Fault::ill_typed()),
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

impl Machine<'_> {
    /// Changes a part of a field, and gives what that costs.
    pub(super) fn change(&mut self, field: FieldId, way: &[usize], edit: Edit) -> Outcome<u64> {
        let row = match (way, &edit) {
            ([at, ..], _) | ([], Edit::Insert(at, ..)) => ChangedRow::Written(*at),
            ([], Edit::Remove(at)) => ChangedRow::Removed(*at),
            ([], Edit::Replace(_)) => ChangedRow::All,
        };
        if !self.contract.invariants.is_empty() {
            self.touched.push(Touched { field, row });
        }
        let mut cost = 0;
        let edit = match (edit, way) {
            (edit, _) if self.watches.are_kept() => {
                let spot = self.spot_before(field, way, &edit);
                let undo = edit.apply(&mut self.state[field], way, &mut cost)?;
                self.note_write(spot);
                undo
            }
            // Replacing a whole field is the commonest change, so it skips the call of `apply`.
            (Edit::Replace(new), []) => Edit::Replace(std::mem::replace(&mut self.state[field], new)),
            (edit, _) => edit.apply(&mut self.state[field], way, &mut cost)?,
        };
        if let Some(journal) = &mut self.journal {
            journal.push(Undo { field, way: way.iter().copied().collect(), edit });
        }
        Ok(cost as u64)
    }

    /// Starts to record each step's changes, so that [`Machine::undo_step`] can take them back.
    pub fn allow_undoing(&mut self) {
        self.journal.get_or_insert_with(|| Vec::with_capacity(USUAL_ROOM));
        self.stack.reserve(2 * USUAL_ROOM);
        self.touched.reserve(USUAL_ROOM);
    }

    /// Takes back the last step, or as much of it as ran before a fault. The fuel stays burnt.
    pub fn undo_step(&mut self) {
        let journal = self.journal.as_mut().expect("undoing was allowed before the step");
        self.stack.clear();
        while let Some(Undo { field, way, edit }) = journal.pop() {
            edit.apply(&mut self.state[field], &way, &mut 0).expect("an edit can be taken back");
        }
        self.trace.truncate(self.results_before_step);
        self.asked = None;
        self.watches.undo_step();
    }
}
