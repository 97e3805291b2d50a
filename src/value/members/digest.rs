//! A hash of 128 bits that is equal for values that the scorer takes for the same.
//!
//! A collection's hash is a sum with one term for each member, so it is cheap to update when a member
//! changes.

use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use super::Member;
use crate::value::{Field, ListKind, Type, Value};

/// The hash of a value. Compare it only with that of another value of the same type.
pub fn digest(ty: &Type, value: &Value) -> u128 {
    let of_fields = |first: u128, fields: &[Field]| {
        fields
            .iter()
            .zip(value.items())
            .fold(first, |all, (field, value)| pair(all, digest(&field.ty, value)))
    };
    match (ty.required(), value) {
        (_, Value::Null) => u128::MAX,
        (_, Value::Bool(truth)) => u128::from(*truth),
        (_, Value::Int(number)) => u128::from(*number as u64),
        (_, Value::Text(text)) => of_text(text),
        (ty, Value::List(items)) => items.digest(ty),
        (ty, Value::Map(entries)) => entries.0.digest(ty),
        (Type::Action(actions), Value::Action(member, _)) => {
            of_fields(*member as u128, &actions.members[*member].fields)
        }
        (ty, Value::Record(_) | Value::Action(..)) => of_fields(0, ty.fields()),
    }
}

pub fn of_text(text: &str) -> u128 {
    xxh3_128(text.as_bytes())
}

pub fn pair(first: u128, second: u128) -> u128 {
    xxh3_128([first.to_le_bytes(), second.to_le_bytes()].as_flattened())
}

/// The hash of one collection under one type, which is kept up to date as members change.
pub struct Digest {
    ty: Type,
    order_mark: OrderMark,
    pub sum: u128,
}

/// What is hashed with each member so that the sum depends on their order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OrderMark {
    /// The order does not count.
    Nothing,
    /// The member before it. That fixes the order where members are unique, and a removal changes it for only
    /// one other member.
    Predecessor,
    Position,
}

impl Digest {
    pub fn new<T: Member>(ty: &Type, members: &[T]) -> Digest {
        let order_mark = match ty {
            Type::List(list) if !list.unordered && list.kind == ListKind::List => OrderMark::Position,
            Type::List(list) if !list.unordered => OrderMark::Predecessor,
            _ => OrderMark::Nothing,
        };
        let mut digest = Digest { ty: ty.clone(), order_mark, sum: 0 };
        digest.add(members, 0..members.len());
        digest
    }

    pub fn is_for(&self, ty: &Type) -> bool {
        match (&self.ty, ty) {
            (Type::List(own), Type::List(other)) => Arc::ptr_eq(own, other),
            (Type::Map(own), Type::Map(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }

    /// Whether it can be updated cheaply when an insertion or a removal moves the later members.
    pub fn survives_a_shift(&self) -> bool {
        self.order_mark != OrderMark::Position
    }

    pub fn add<T: Member>(&mut self, members: &[T], positions: Range<usize>) {
        self.sum = self.sum.wrapping_add(self.terms(members, positions));
    }

    pub fn subtract<T: Member>(&mut self, members: &[T], positions: Range<usize>) {
        self.sum = self.sum.wrapping_sub(self.terms(members, positions));
    }

    /// The sum of the terms of these members. Positions past the end add nothing.
    fn terms<T: Member>(&self, members: &[T], positions: Range<usize>) -> u128 {
        let term = |at: usize| {
            let order_mark = match self.order_mark {
                OrderMark::Nothing => 0,
                OrderMark::Predecessor if at == 0 => 0,
                OrderMark::Predecessor => pair(0, members[at - 1].digest(&self.ty)),
                OrderMark::Position => at as u128,
            };
            pair(order_mark, members[at].digest(&self.ty))
        };
        (positions.start..positions.end.min(members.len())).map(term).fold(0, u128::wrapping_add)
    }
}
