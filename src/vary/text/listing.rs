//! Lists such as "rooms A and B", which say the same after their names are exchanged.

use std::collections::BTreeSet;

use super::ordinary::{CONJUNCTIONS, is_among};
use super::scan::{InContext, Occurrence, folded, tokens, words};
use crate::value::{Name, Type};

/// A longer stretch between two names is a clause of its own.
const LONGEST_GAP_BYTES: usize = 48;

/// Marks the occurrences that stand in a list which the transform only reorders. `in_base` gives the base's
/// name for one of the variant's.
pub fn mark_lists(
    ty: &Type,
    text: &str,
    occurrences: &mut [Occurrence],
    in_base: impl Fn(&Name) -> Option<Name>,
) {
    let is_range = |one: &Occurrence, next: &Occurrence| is_whole_range(ty, text, one, next);
    for list in occurrences.chunk_by_mut(|one, next| are_joined(text, one, next) || is_range(one, next)) {
        let names: BTreeSet<&Name> = list.iter().map(|one| &one.value).collect();
        let is_closed = names.iter().all(|name| in_base(name).is_some_and(|old| names.contains(&old)));
        if is_closed || matches!(&*list, [first, last] if is_range(first, last)) {
            list.iter_mut().for_each(|one| one.is_listed = true);
        }
    }
}

/// Whether two names are neighbours in a list. Between them must stand a conjunction, and otherwise only
/// words that also stand around them, as in "the red lamp or the green lamp".
fn are_joined(text: &str, one: &Occurrence, next: &Occurrence) -> bool {
    if next.place.start - one.place.end > LONGEST_GAP_BYTES {
        return false;
    }
    let gap = folded(&text[one.place.end..next.place.start]);
    let around = InContext::new(text, &(one.place.start..next.place.end));
    let around = folded(&format!("{} {}", around.before, around.after));
    tokens(&gap).any(|token| is_among(CONJUNCTIONS, &gap[token]))
        && words(&gap).all(|word| is_among(CONJUNCTIONS, word) || words(&around).any(|near| near == word))
}

/// Whether the two are the ends of a range that covers a whole enum, as in "rooms A to D".
fn is_whole_range(ty: &Type, text: &str, one: &Occurrence, next: &Occurrence) -> bool {
    let Type::Enum(declared) = ty else { return false };
    let gap = text[one.place.end..next.place.start].trim_matches([' ', '"']);
    matches!(&declared.members[..], [first, _, .., last] if *first == one.value && *last == next.value)
        && is_among("to through - – … 到 至", gap)
        && InContext::new(text, &one.place).previous() != "from"
}
