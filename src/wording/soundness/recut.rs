//! Changes to two parts at once: the same characters cut in another place, or an amount moved from one to the other.

use std::collections::BTreeMap;

use super::hints::{Hints, character_kinds};
use super::sites::{OperandSite, SiteChanges};
use crate::value::{Name, Type, Value};

/// With more leaves than this, each is paired only with the next.
const FEW_LEAVES: usize = 8;
const MOST_PAIRS: usize = 2_000;
const MOST_UNUSED_NAMES: usize = 4;
const LONGEST_LEAF: usize = 1_000;

pub struct Recut<'r> {
    sites: &'r [OperandSite<'r>],
    /// The clause's text, in lower case.
    text: String,
    hints: &'r Hints<'r>,
    /// The kinds of character that the real names have.
    character_kinds: u128,
    /// By the name of a type, once [`Recut::strays`] has looked for them.
    unused_names_by_type: BTreeMap<Name, Vec<Value>>,
    changes: Vec<SiteChanges>,
}

/// The characters of a leaf as a template may print them. Null may print as nothing.
fn spelling(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some(String::new()),
        Value::Int(number) => Some(number.to_string()),
        Value::Text(text) if text.len() <= LONGEST_LEAF => Some(text.to_string()),
        _ => None,
    }
}

impl<'r> Recut<'r> {
    pub fn new(sites: &'r [OperandSite<'r>], text: &str, hints: &'r Hints<'r>) -> Self {
        let names = sites.iter().filter_map(|site| site.value.as_text());
        let character_kinds = names.fold(0, |kinds, name| kinds | character_kinds(name));
        Recut {
            sites,
            text: text.to_lowercase(),
            hints,
            character_kinds,
            unused_names_by_type: BTreeMap::new(),
            changes: Vec::new(),
        }
    }

    pub fn changes(mut self) -> Vec<SiteChanges> {
        let sites = self.sites;
        let leaves: Vec<usize> =
            (0..sites.len()).filter(|&at| spelling(&sites[at].value).is_some()).collect();
        let reach = if leaves.len() <= FEW_LEAVES { FEW_LEAVES } else { 1 };
        let later = |at: usize| leaves[at + 1..].iter().take(reach).map(move |&other| (at, other));
        let pairs: Vec<(usize, usize)> = (0..leaves.len())
            .flat_map(later)
            .map(|(at, other)| (leaves[at], other))
            .take(MOST_PAIRS)
            .collect();
        for &(one, other) in &pairs {
            self.cut_elsewhere(one, other);
            self.cut_elsewhere(other, one);
            self.reword_pair(one, other);
        }
        let lists: Vec<usize> =
            (0..sites.len()).filter(|&at| matches!(sites[at].value, Value::List(_))).collect();
        for (at, &list) in lists.iter().enumerate().take(MOST_PAIRS) {
            self.split_and_merge(list);
            self.reword_list(list);
            for &other in lists[at + 1..].iter().take(2) {
                self.move_member(list, other);
                self.move_member(other, list);
            }
        }
        pairs.iter().for_each(|&(one, other)| self.trade(one, other));
        self.changes
    }

    fn push(&mut self, changes: impl IntoIterator<Item = (usize, Value)>) {
        self.changes.push(changes.into_iter().collect());
    }

    /// The value that a reader might take these characters for.
    fn value_of(&self, ty: &Type, characters: &str) -> Option<Value> {
        match ty.required() {
            _ if characters.is_empty() && ty.is_optional() => Some(Value::Null),
            Type::Enum(declared) => {
                declared.members.iter().find(|member| *member == characters).cloned().map(Value::Text)
            }
            Type::Symbol(_) if characters.is_empty() => None,
            Type::Text | Type::Symbol(_) => {
                (character_kinds(characters) & !self.character_kinds == 0).then(|| Value::text(characters))
            }
            number if number.bounds().is_some() && characters.is_empty() => Some(Value::Int(0)),
            number => number.bounds().and(characters.parse().ok()).map(Value::Int),
        }
    }

    /// Each way to cut the characters in two at a separator. With none, only the cuts near `seam` and at the ends.
    fn cuts<'t>(whole: &'t str, separator: &str, seam: usize) -> Vec<(&'t str, &'t str)> {
        let is_near =
            |at: usize| !separator.is_empty() || at.abs_diff(seam) <= 4 || at == 0 || at == whole.len();
        let places = whole.match_indices(separator).map(|(at, _)| at).filter(|&at| is_near(at));
        places.take(16).map(|at| (&whole[..at], &whole[at + separator.len()..])).collect()
    }

    fn cut_elsewhere(&mut self, one: usize, other: usize) {
        let [first, second] = [one, other].map(|at| &self.sites[at]);
        let [before, after] = [first, second].map(|site| spelling(&site.value).unwrap_or_default());
        for separator in &self.hints.separators {
            // Another cut at a separator needs a value that holds some of it.
            if !separator.is_empty()
                && !separator.chars().any(|one| before.contains(one) || after.contains(one))
            {
                continue;
            }
            let whole = format!("{before}{separator}{after}");
            if !self.text.contains(&whole.to_lowercase()) {
                continue;
            }
            for (left, right) in
                Self::cuts(&whole, separator, before.len()).into_iter().filter(|(left, _)| *left != before)
            {
                if let (Some(left), Some(right)) =
                    (self.value_of(first.ty, left), self.value_of(second.ty, right))
                {
                    self.push([(one, left), (other, right)]);
                }
            }
        }
    }

    fn split_and_merge(&mut self, site: usize) {
        let OperandSite { ty, value, .. } = &self.sites[site];
        let Type::List(list) = ty.required() else { return };
        let items = value.items();
        let with = |range: std::ops::Range<usize>, new: &[Value]| {
            Value::list([&items[..range.start], new, &items[range.end..]].concat())
        };
        for (at, item) in items.iter().enumerate().take(2 * FEW_LEAVES * FEW_LEAVES) {
            let Some(whole) = spelling(item) else { continue };
            for separator in &self.hints.separators {
                let cuts = Self::cuts(&whole, separator, 0).into_iter();
                let values = cuts.filter(|(left, right)| !left.is_empty() && !right.is_empty()).filter_map(
                    |(left, right)| {
                        Some([self.value_of(&list.item, left)?, self.value_of(&list.item, right)?])
                    },
                );
                let split: Vec<Value> = values.take(2).map(|halves| with(at..at + 1, &halves)).collect();
                split.into_iter().for_each(|split| self.push([(site, split)]));
                let joined =
                    items.get(at + 1).and_then(spelling).map(|next| format!("{whole}{separator}{next}"));
                let shown = joined.filter(|joined| self.text.contains(&joined.to_lowercase()));
                if let Some(merged) = shown.and_then(|joined| self.value_of(&list.item, &joined)) {
                    self.push([(site, with(at..at + 2, &[merged]))]);
                }
            }
        }
    }

    /// Names that the step does not have, though the book's words for them are in its text.
    fn unused_names(&mut self, ty: &Type) -> Vec<Value> {
        let Some(type_name) = ty.required().name() else { return Vec::new() };
        let find = || {
            let mut names = self.hints.names_in(ty, &self.text);
            names.retain(|name| self.sites.iter().all(|site| site.value != *name));
            names.truncate(MOST_UNUSED_NAMES);
            names
        };
        self.unused_names_by_type.entry(type_name.clone()).or_insert_with(find).clone()
    }

    /// The words for two names may also be those for two others.
    fn reword_pair(&mut self, one: usize, other: usize) {
        let firsts = self.unused_names(self.sites[one].ty);
        let seconds = self.unused_names(self.sites[other].ty);
        for (first, second) in
            firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second)))
        {
            self.push([(one, first.clone()), (other, second.clone())]);
        }
    }

    /// The word for one name may be a list of two others, as "salt and pepper" is.
    fn reword_list(&mut self, site: usize) {
        let OperandSite { ty, value, .. } = &self.sites[site];
        let Type::List(list) = ty.required() else { return };
        let items = value.items();
        let unused_names = self.unused_names(&list.item);
        for at in 0..items.len().min(FEW_LEAVES * FEW_LEAVES) {
            let with = |count: usize, new: &[Value]| {
                Some((site, Value::list([&items[..at], new, items.get(at + count..)?].concat())))
            };
            for unused in &unused_names {
                let merged = with(2, std::slice::from_ref(unused));
                let splits = unused_names.iter().filter_map(|next| with(1, &[unused.clone(), next.clone()]));
                merged.into_iter().chain(splits).for_each(|change| self.push([change]));
            }
        }
    }

    /// Moves a member from the end of one list to the start of another, or back.
    fn move_member(&mut self, one: usize, other: usize) {
        let [first, second] = [one, other].map(|at| &self.sites[at]);
        let item_type = |site: &OperandSite| site.ty.required().parts().first().map(ToString::to_string);
        if item_type(first) != item_type(second) {
            return;
        }
        let all = [first.value.items(), second.value.items()].concat();
        let seam = first.value.items().len();
        for cut in [seam.wrapping_sub(1), seam + 1].into_iter().filter(|cut| *cut <= all.len()) {
            self.push([(one, Value::list(all[..cut].to_vec())), (other, Value::list(all[cut..].to_vec()))]);
        }
    }

    /// Changes two values so that their sum, difference or product stays the same, or swaps them.
    fn trade(&mut self, one: usize, other: usize) {
        let [first, second] = [one, other].map(|at| &self.sites[at]);
        let is_alike =
            first.ty.kind() == second.ty.kind() && first.ty.required().name() == second.ty.required().name();
        if is_alike && first.value != second.value && !first.value.is_null() && !second.value.is_null() {
            self.push([(one, second.value.clone()), (other, first.value.clone())]);
        }
        let (&Value::Int(left), &Value::Int(right)) = (&first.value, &second.value) else { return };
        let mut pairs =
            vec![(left + 1, right - 1), (left - 1, right + 1), (left + 1, right + 1), (left - 1, right - 1)];
        pairs.extend((right % 2 == 0).then_some((left * 2, right / 2)));
        pairs.extend((left % 2 == 0).then_some((left / 2, right * 2)));
        // As where minutes are printed as `hours * 60 + minutes`.
        for factor in self.hints.factors() {
            pairs.extend([
                (left + 1, right - factor),
                (left - 1, right + factor),
                (left - factor, right + 1),
                (left + factor, right - 1),
            ]);
        }
        for (left, right) in pairs {
            self.push([(one, Value::Int(left)), (other, Value::Int(right))]);
        }
    }
}
