//! Records which parts of the state a step writes and a watched test reads.

use super::edit::{Edit, WayToPart};
use super::{Interpreter, Machine, Outcome};
use crate::check::{Expr, FieldId};
use crate::value::{ListKind, Type, Value};

/// The position of a state field, followed by those of fields in the records inside it.
pub type FieldPath = WayToPart;

/// A part of the state that was read or written.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Spot {
    pub path: FieldPath,
    pub aspect: Aspect,
}

/// What is read or written of the value at a path.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Aspect {
    Whole,
    /// Whether the collection has this key.
    Presence(Value),
    /// What it holds at this key.
    Content(Value),
}

/// A write that is about to be made.
pub struct PendingWrite {
    spots: Vec<Spot>,
    /// The position of a member that changes where it stands, and so may get another key.
    updated: Option<(ListKind, usize)>,
}

/// The path of an expression such as `order.lines`, which names a part of the state and computes nothing.
pub fn path_of(expr: &Expr) -> Option<FieldPath> {
    match expr {
        Expr::State(field) => Some(FieldPath::from_slice(&[field.index()])),
        Expr::Member(record, member) => {
            let mut path = path_of(record)?;
            path.push(*member);
            Some(path)
        }
        _ => None,
    }
}

impl Machine<'_> {
    pub(super) fn at_path(&self, path: &[usize]) -> &Value {
        let field = &self.state[path[0]];
        path[1..].iter().try_fold(field, |record, &at| record.member(at)).unwrap_or(&Value::Null)
    }

    pub(super) fn type_at(&self, path: &[usize]) -> &Type {
        let field = self.contract.state[path[0]].ty.required();
        path[1..].iter().fold(field, |record, &at| record.fields()[at].ty.required())
    }

    /// Works out which spots an edit will write. It must be called before the edit, while the old keys are
    /// there.
    pub(super) fn spot_before(&self, field: FieldId, way: &[usize], edit: &Edit) -> PendingWrite {
        let mut path = FieldPath::from_slice(&[field.index()]);
        let mut way = way.iter().copied().peekable();
        while let Some(at) = way.next_if(|_| matches!(self.at_path(&path), Value::Record(_))) {
            path.push(at);
        }
        let held = self.at_path(&path);
        let kind = self.type_at(&path).list_kind();
        let updated = way.next();
        let key = match (updated, edit) {
            (Some(at), _) | (None, &Edit::Remove(at)) => held.key_at(kind, at),
            (None, Edit::Insert(_, name, _)) if matches!(held, Value::Map(_)) => {
                Some(Value::Text(name.clone()))
            }
            (None, Edit::Insert(.., member)) => Some(kind.key(member).clone()),
            (None, Edit::Replace(_)) => None,
        };
        let aspects = match key {
            None => vec![Aspect::Whole],
            Some(key) if updated.is_some() => vec![Aspect::Content(key)],
            Some(key) => vec![Aspect::Content(key.clone()), Aspect::Presence(key)],
        };
        let spots = aspects.into_iter().map(|aspect| Spot { path: path.clone(), aspect }).collect();
        PendingWrite { spots, updated: updated.map(|at| (kind, at)) }
    }

    /// Records the spots once the edit is made. If it changed a row's key, both keys count as written.
    pub(super) fn note_write(&mut self, PendingWrite { mut spots, updated }: PendingWrite) {
        if let (Some((kind, at)), [Spot { path, aspect: Aspect::Content(old) }]) = (updated, &spots[..])
            && let Some(new) = self.at_path(path).key_at(kind, at).filter(|new| new != old)
        {
            let aspects =
                [Aspect::Presence(old.clone()), Aspect::Presence(new.clone()), Aspect::Content(new)];
            spots.extend(aspects.map(|aspect| Spot { path: path.clone(), aspect }));
        }
        self.watches.written.append(&mut spots);
    }
}

impl Interpreter<'_, '_> {
    /// Gives the value at a path, and records that the running test has read this aspect of it.
    pub(super) fn read_watched(&mut self, path: FieldPath, aspect: Aspect) -> Value {
        let value = self.machine.at_path(&path).clone();
        if let Some(read) = &mut self.machine.watches.read {
            let spot = Spot { path, aspect };
            if read.last() != Some(&spot) {
                read.push(spot);
            }
        }
        value
    }

    /// Gives a collection of the state and a key to look for in it, and records that the running test looks
    /// there.
    pub(super) fn search_watched(
        &mut self,
        path: FieldPath,
        kind: ListKind,
        key: &Expr,
        aspect: fn(Value) -> Aspect,
    ) -> Outcome<(Value, Value)> {
        let key = self.eval(key)?;
        let has_such_keys = self.machine.type_at(&path).list_kind() == kind;
        let aspect = if has_such_keys { aspect(key.clone()) } else { Aspect::Whole };
        Ok((self.read_watched(path, aspect), key))
    }
}
