//! `has` and `c[key]`, and what a search costs.

use super::spot::{Aspect, path_of};
use super::{Fault, Interpreter, Outcome, compare};
use crate::check::{Builtin, Expr, Test};
use crate::diagnostic::Span;
use crate::limits::STORED_WEIGHT;
use crate::value::{ListKind, Value, is_indexed};

/// A search through an index costs about as much as comparing its key with this many members.
const MEMBERS_FOR_A_LOOK_UP: usize = 32;

/// The fuel for looking for a key. Each member that the search reads costs in proportion to the key's weight.
#[inline(always)]
pub fn search_cost(within: &Value, key: &Value) -> u64 {
    let members = within.member_count();
    let read = if is_indexed(members, key) { MEMBERS_FOR_A_LOOK_UP } else { members };
    let weight = key.weight(STORED_WEIGHT);
    weight + weight * read as u64 / 4
}

/// The position that `of[key]` names, and the cost of finding it.
#[inline]
pub fn locate(of: &Value, kind: ListKind, key: &Value) -> (Option<usize>, u64) {
    match (of, kind, key) {
        (Value::List(items), ListKind::List | ListKind::Set, Value::Int(at)) => {
            (usize::try_from(*at).ok().filter(|&at| at < items.len()), 1)
        }
        _ => (of.position(kind, key), search_cost(of, key)),
    }
}

impl Interpreter<'_, '_> {
    pub(super) fn has(&mut self, within: &Expr, kind: ListKind, key: &Expr) -> Outcome<bool> {
        let search = |within: &Value, kind, key: &Value| {
            (compare(Test::Has, kind, within, key), search_cost(within, key))
        };
        let (found, cost) = if let Expr::Builtin(Builtin::Keys(_), ..) = within {
            let view = self.view(within)?;
            let (within, kind) = match view.all_keys() {
                Some((collection, kind)) => (collection.clone(), kind),
                None => (self.copy(view)?, kind),
            };
            search(&within, kind, &self.eval(key)?)
        } else {
            self.with_both(within, kind, key, Aspect::Presence, |within, key| search(within, kind, key))?
        };
        self.machine.burn(cost)?;
        found
    }

    /// `of[key]`. A missing key is a fault at `required`, and without that gives null.
    #[inline(never)]
    pub(super) fn index(
        &mut self,
        of: &Expr,
        kind: ListKind,
        key: &Expr,
        required: Option<&Span>,
    ) -> Outcome<Value> {
        if let (Some(of), Some(key @ Value::Text(_))) = (self.peek(of), self.peek(key)) {
            let member = of.position(kind, key).and_then(|at| of.member(at));
            if member.is_some() || required.is_none() {
                let member = member.cloned().unwrap_or_default();
                return self.machine.burn(search_cost(of, key)).map(|()| member);
            }
        }
        self.index_in_general(of, kind, key, required)
    }

    #[inline(never)]
    fn index_in_general(
        &mut self,
        of: &Expr,
        kind: ListKind,
        key: &Expr,
        required: Option<&Span>,
    ) -> Outcome<Value> {
        let or_missing = |member: Option<Value>, key: &Value| match (member, required) {
            (None, Some(span)) => Err(Fault::missing(key).at(span)),
            (member, _) => Ok(member.unwrap_or_default()),
        };
        if matches!(of, Expr::Builtin(builtin, ..) if builtin.gives_view()) && kind == ListKind::List {
            let view = self.view(of)?;
            let Value::Int(at) = self.eval(key)? else { return Err(Fault::ill_typed()) };
            return or_missing(usize::try_from(at).ok().and_then(|at| view.get(at)), &Value::Int(at));
        }
        // A number is a position, unless it is the key of a table. What stands there depends on the whole list.
        let aspect: fn(Value) -> Aspect = match kind {
            ListKind::Table(_) => Aspect::Content,
            _ => |key| if matches!(key, Value::Int(_)) { Aspect::Whole } else { Aspect::Content(key) },
        };
        let (member, cost) = self.with_both(of, kind, key, aspect, |of, key| {
            let (position, cost) = locate(of, kind, key);
            (or_missing(position.and_then(|at| of.member(at).cloned()), key), cost)
        })?;
        self.machine.burn(cost)?;
        member
    }

    /// Evaluates a collection and a key, and gives them to `search`. While a watched test runs, `aspect` says
    /// what that search depends on.
    #[inline]
    fn with_both<T>(
        &mut self,
        within: &Expr,
        kind: ListKind,
        key: &Expr,
        aspect: fn(Value) -> Aspect,
        search: impl FnOnce(&Value, &Value) -> T,
    ) -> Outcome<T> {
        if let (Some(within), Some(key)) = (self.peek(within), self.peek(key)) {
            return Ok(search(within, key));
        }
        let (within, key) = match self.is_watched().then(|| path_of(within)).flatten() {
            Some(path) => self.search_watched(path, kind, key, aspect)?,
            None => (self.eval(within)?, self.eval(key)?),
        };
        Ok(search(&within, &key))
    }
}
