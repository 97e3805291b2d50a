//! Finds rows of the state's long tables by key, so that a long trace does not take quadratic time.

use foldhash::HashMap;

use super::Machine;
use crate::value::{ListKind, Name, Value};

/// A shorter table is quicker to search.
const LONG_TABLE: usize = 64;

/// The keys of a table's first rows. Appending a row, or changing one in place, leaves it true.
#[derive(Clone)]
pub struct Index {
    field: usize,
    rows: usize,
    positions: HashMap<Name, usize>,
}

impl Machine<'_> {
    /// As [`ListKind::position`].
    pub(super) fn position(&mut self, kind: ListKind, rows: &[Value], key: &Value) -> Option<usize> {
        let is_this = |at: &usize| {
            std::ptr::eq(self.state[*at].items(), rows) && self.contract.state[*at].ty.list_kind() == kind
        };
        let is_long_table = matches!(kind, ListKind::Table(_)) && rows.len() > LONG_TABLE;
        let field = is_long_table.then(|| (0..self.state.len()).find(is_this)).flatten();
        let (Some(field), Value::Text(name)) = (field, key) else { return kind.position(rows, key) };
        let at = self.indexes.iter().position(|index| index.field == field).unwrap_or_else(|| {
            self.indexes.push(Index { field, rows: 0, positions: HashMap::default() });
            self.indexes.len() - 1
        });
        let index = &mut self.indexes[at];
        for (position, row) in rows.iter().enumerate().skip(index.rows) {
            if let Value::Text(key) = kind.key(row) {
                index.positions.entry(key.clone()).or_insert(position);
            }
        }
        index.rows = rows.len();
        index.positions.get(name).copied()
    }

    /// After any other change to the field.
    pub(super) fn forget_index(&mut self, field: usize) {
        self.indexes.retain(|index| index.field != field);
    }
}
