//! Tells whether a test of a pair is symmetric, so that half the pairs need no test.
//!
//! It accepts only tests of leaves. Those cannot fault, so trying the pairs in another order hides nothing.

use super::{Condition, Leaf, LoopSource, Term};
use crate::value::ListKind;

/// Exchanges the variables of two loops, given by their slots.
#[derive(Clone, Copy)]
pub struct Mirror(pub usize, pub usize);

impl Mirror {
    /// Whether `one` becomes `other` when the two variables are exchanged.
    pub fn maps_to(self, one: &Condition, other: &Condition) -> bool {
        match (one, other) {
            (Condition::Chain { deciding, parts }, Condition::Chain { deciding: also, parts: others }) => {
                let covers = |parts: &[Condition], others: &[Condition]| {
                    parts.iter().all(|part| others.iter().any(|other| self.maps_to(part, other)))
                };
                deciding == also && covers(parts, others) && covers(others, parts)
            }
            (Condition::Not(one), Condition::Not(other)) => self.maps_to(one, other),
            (
                Condition::Equal { left, right, wanted },
                Condition::Equal { left: a, right: b, wanted: also },
            ) => wanted == also && self.maps_either_way([left, right], [a, b]),
            (Condition::Order(test, left, right), Condition::Order(also, a, b)) => {
                test == also && self.maps_term_to(left, a) && self.maps_term_to(right, b)
            }
            (Condition::Overlap { wanted, .. }, Condition::Overlap { wanted: also, .. }) => {
                let lists = overlapping_lists(one).zip(overlapping_lists(other));
                wanted == also && lists.is_some_and(|(ones, others)| self.maps_either_way(ones, others))
            }
            _ => false,
        }
    }

    /// If the test is `a == b or not any x in list(a): list(b) has x`, gives the term for that list.
    pub fn kept_apart(self, test: &Condition) -> Option<Box<Term>> {
        let Condition::Chain { deciding: true, parts } = test else { return None };
        let passes_itself = |part: &Condition| match part {
            Condition::Equal { left, right, wanted: true } => self.maps_term_to(left, right),
            _ => false,
        };
        let list = parts.iter().find_map(|part| match (part, overlapping_lists(part)?) {
            (Condition::Overlap { wanted: false, .. }, [list @ Term::Leaf(leaf), other])
                if self.maps_term_to(list, other) =>
            {
                Some(leaf)
            }
            _ => None,
        })?;
        parts.iter().any(passes_itself).then(|| Box::new(Term::Leaf(list.clone())))
    }

    fn maps_either_way(self, [left, right]: [&Term; 2], [a, b]: [&Term; 2]) -> bool {
        (self.maps_term_to(left, a) && self.maps_term_to(right, b))
            || (self.maps_term_to(left, b) && self.maps_term_to(right, a))
    }

    fn maps_term_to(self, one: &Term, other: &Term) -> bool {
        let (Term::Leaf(one), Term::Leaf(other)) = (one, other) else { return false };
        match *one {
            Leaf::Slot(slot) => *other == Leaf::Slot(self.image(slot)),
            Leaf::FieldOfSlot(slot, field) => *other == Leaf::FieldOfSlot(self.image(slot), field),
            _ => one == other,
        }
    }

    /// The slot that this one is exchanged with. Each loop has two slots, for a key and its value.
    fn image(self, slot: usize) -> usize {
        match [self.0, self.1].map(|first| slot.checked_sub(first).filter(|offset| *offset < 2)) {
            [Some(offset), _] => self.1 + offset,
            [_, Some(offset)] => self.0 + offset,
            _ => slot,
        }
    }
}

/// The two lists of an `Overlap`, if they can change places. A table cannot, since it is searched by the keys
/// of its rows.
fn overlapping_lists(condition: &Condition) -> Option<[&Term; 2]> {
    match condition {
        Condition::Overlap {
            of: LoopSource::Keys(of, ListKind::List),
            within,
            kind: ListKind::List | ListKind::Set,
            ..
        } => Some([of, within]),
        _ => None,
    }
}
