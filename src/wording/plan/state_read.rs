//! The parts of the state that a plain phrasing reads. A plan takes them as further operands.

use super::ValuePlace;
use crate::check::{Contract, Operand};
use crate::value::{ListKind, Type, Value};

#[derive(Clone, PartialEq)]
pub struct StateRead {
    pub field: usize,
    pub descents: Vec<Descent>,
}

/// One step down into a value.
#[derive(Clone, PartialEq)]
pub enum Descent {
    Member(usize),
    /// The entry of a map whose key is an operand, or an earlier part of the state.
    Key(ValuePlace),
}

impl StateRead {
    /// The type and value of this part of the state. Gives nothing if a map lacks the key.
    pub fn read<'v>(
        &self,
        contract: &'v Contract,
        state: &'v [Value],
        operands: &[Operand],
    ) -> Option<(&'v Type, &'v Value)> {
        let field = (&contract.state[self.field].ty, &state[self.field]);
        self.descents.iter().try_fold(field, |(ty, value), descent| match (descent, ty) {
            (Descent::Member(at), _) => Some((&ty.fields().get(*at)?.ty, value.items().get(*at)?)),
            (Descent::Key(key), Type::Map(map)) => {
                Some((&map.value, value.member(value.position(ListKind::List, key.read(operands, &[]))?)?))
            }
            _ => None,
        })
    }
}
