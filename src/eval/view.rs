//! Lists that are read where they stand, so that `last(keys(m))` copies no other key.

use std::ops::Range;

use super::builtin::kept_range;
use super::{Fault, Interpreter, Outcome};
use crate::check::{Builtin, Expr};
use crate::limits::STORED_WEIGHT;
use crate::value::{ListKind, Value};

/// Some of the members of a list, or of the keys of a map, or what a built-in function makes of them.
pub struct View {
    source: Value,
    projection: Projection,
    positions: Range<usize>,
    is_reversed: bool,
}

/// What is shown of each member of the source.
#[derive(Clone, Copy)]
enum Projection {
    Key(ListKind),
    Value,
    /// The view is a range of numbers, and its source is the first of them.
    Number,
}

impl View {
    /// A view of a whole collection. A text has no members, and passes through a view as it is.
    #[inline]
    pub fn of(source: Value) -> View {
        let positions = 0..source.member_count();
        View { source, projection: Projection::Key(ListKind::List), positions, is_reversed: false }
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn is_of_map(&self) -> bool {
        matches!(self.source, Value::Map(_))
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> Option<Value> {
        if at >= self.len() {
            return None;
        }
        let at = if self.is_reversed { self.positions.end - 1 - at } else { self.positions.start + at };
        match (self.projection, &self.source) {
            (Projection::Key(ListKind::List), Value::List(items)) => items.get(at).cloned(),
            (Projection::Key(kind), source) => source.key_at(kind, at),
            (Projection::Number, Value::Int(first)) => Some(Value::Int(first + at as i64)),
            (_, source) => source.member(at).cloned(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Value> {
        (0..self.len()).map_while(|at| self.get(at))
    }

    /// If the view shows all the keys of a collection, gives that collection and its kind.
    pub(super) fn all_keys(&self) -> Option<(&Value, ListKind)> {
        match self.projection {
            Projection::Key(kind) if self.len() == self.source.member_count() => Some((&self.source, kind)),
            _ => None,
        }
    }

    /// Applies `take`, `drop`, `take_last` or `drop_last`.
    pub(super) fn cut(self, cut: Builtin, count: i64) -> View {
        let kept = kept_range(cut, self.len(), count);
        let Range { start, end } = self.positions;
        let positions = match self.is_reversed {
            true => end - kept.end..end - kept.start,
            false => start + kept.start..start + kept.end,
        };
        View { positions, ..self }
    }
}

impl Builtin {
    /// Whether it gives the front or the back of its first argument.
    pub fn cuts(self) -> bool {
        matches!(self, Builtin::Take | Builtin::Drop | Builtin::TakeLast | Builtin::DropLast)
    }

    /// Whether a view can stand for its result.
    pub(super) fn gives_view(self) -> bool {
        self.cuts() || matches!(self, Builtin::Keys(_) | Builtin::Values | Builtin::Reverse | Builtin::Range)
    }
}

impl Interpreter<'_, '_> {
    #[inline(always)]
    pub fn view(&mut self, expr: &Expr) -> Outcome<View> {
        match expr {
            Expr::Builtin(builtin, args, span) if builtin.gives_view() => {
                self.machine.burn(1)?;
                self.view_of(*builtin, args).map_err(|fault| fault.at_if_fatal(span))
            }
            _ => self.eval(expr).map(View::of),
        }
    }

    fn view_of(&mut self, builtin: Builtin, args: &[Expr]) -> Outcome<View> {
        let [first, rest @ ..] = args else { return Err(Fault::ill_typed()) };
        let view = self.view(first)?;
        let second = rest.first().map(|second| self.eval(second)).transpose()?;
        Ok(match (builtin, &view.source, second) {
            (_, Value::Text(_), second) => {
                let args: Vec<Value> = [view.source].into_iter().chain(second).collect();
                View::of(self.builtin(builtin, &args)?)
            }
            (Builtin::Range, Value::Int(from), Some(Value::Int(to))) if to - from > STORED_WEIGHT as i64 => {
                return Err(Fault::too_large());
            }
            (Builtin::Range, Value::Int(from), Some(Value::Int(to))) => View {
                positions: 0..usize::try_from(to - from).unwrap_or(0),
                projection: Projection::Number,
                ..view
            },
            (Builtin::Keys(kind), ..) => match view.projection {
                Projection::Key(ListKind::List) => View { projection: Projection::Key(kind), ..view },
                _ => View { projection: Projection::Key(kind), ..View::of(self.copy(view)?) },
            },
            (Builtin::Values, ..) => View { projection: Projection::Value, ..view },
            (Builtin::Reverse, ..) => View { is_reversed: !view.is_reversed, ..view },
            (cut, _, Some(Value::Int(count))) => view.cut(cut, count),
            _ => return Err(Fault::ill_typed()),
        })
    }

    /// What the view shows, as a value of its own.
    pub(super) fn copy(&mut self, view: View) -> Outcome<Value> {
        match (&view.source, view.projection) {
            (Value::Text(_), _) => Ok(view.source),
            (Value::List(items), Projection::Key(ListKind::List))
                if items.len() == view.len() && !view.is_reversed =>
            {
                Ok(view.source)
            }
            _ => {
                let mut members = Vec::with_capacity(view.len());
                members.extend(view.iter());
                self.built(Value::list(members))
            }
        }
    }

    /// Runs `len`, `first` or `last`.
    pub(super) fn length_or_end(&mut self, builtin: Builtin, view: View) -> Outcome<Value> {
        let member = match (builtin, &view.source) {
            (Builtin::Len, Value::Text(_)) => return self.builtin(builtin, &[view.source]),
            (Builtin::Len, _) => return Ok(Value::Int(view.len() as i64)),
            (Builtin::First, _) => view.get(0),
            _ => view.get(view.len().saturating_sub(1)),
        };
        member.ok_or_else(Fault::empty_list)
    }
}
