//! The checks that need only rows.

use std::collections::BTreeMap;

use foldhash::HashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::faults::Faults;
use crate::delivery::{Layout, state_in_prompt};
use crate::diagnostic::{listed, shorten};
use crate::edition::Edition;
use crate::release::{CONTRACT_LANGUAGE, Counts, IDENTITY, Row, tally};
use crate::reply::{read_letter, target_of};
use crate::value::Json;
use crate::value::json::untyped_to_string;
use crate::value::look_alike::{Twins, appearance};

const SHARED_COLUMNS: [&str; 6] =
    ["family", "initial_state", "expected_state", "base_id", "transform", "target"];

pub struct RowChecks {
    languages: Vec<(String, Layout)>,
    /// `None` for a bare file of rows, which does not say its edition.
    edition: Option<Edition>,
    /// The pairs that still lack a language. In a release, that is at most one.
    open: BTreeMap<String, Group>,
    complete: HashSet<u64>,
    has_lineage: Option<bool>,
    has_targets: Option<bool>,
    counts: Counts,
}

/// The rows of one scenario that have been seen so far.
struct Group {
    first_id: String,
    /// The hash of each of [`SHARED_COLUMNS`] in its first row.
    shared: [u128; 6],
    seen: Vec<bool>,
}

impl RowChecks {
    pub fn new(languages: Vec<(String, Layout)>, edition: Option<Edition>) -> Self {
        RowChecks {
            languages,
            edition,
            open: BTreeMap::new(),
            complete: HashSet::default(),
            has_lineage: None,
            has_targets: None,
            counts: Counts::default(),
        }
    }

    pub fn check(&mut self, line: u64, row: &Row, faults: &mut Faults) {
        let mut fault = |problem: String| faults.row(line, row, problem);
        self.counts.rows += 1;
        tally(&mut self.counts.by_language, &row.instruction_language, 1);
        tally(&mut self.counts.by_family, &row.family, 1);
        let id = format!("{}-{}", row.pair_id, row.instruction_language);
        if row.id != id {
            let note = if_they_look_alike(&row.id, &id);
            fault(format!("its id should be `{}`, from its `pair_id` and language{note}", shorten(&id, 120)));
        }
        if row.contract_language != CONTRACT_LANGUAGE {
            fault(format!("`contract_language` should be `{CONTRACT_LANGUAGE}`"));
        }
        if *self.has_targets.get_or_insert(row.target.is_some()) != row.target.is_some() {
            fault("either every row has a `target`, or none has".into());
        }
        let is_base = row.base_id.as_ref().is_none_or(|base| *base == row.pair_id);
        if *self.has_lineage.get_or_insert(row.base_id.is_some()) != row.base_id.is_some() {
            fault("either every row has `base_id` and `transform`, or none has".into());
        } else if row.base_id.is_some() != row.transform.is_some()
            || is_base != row.transform.as_ref().is_none_or(|name| name == IDENTITY)
        {
            fault(format!(
                "`base_id` and `transform` disagree: a base has its own `pair_id` and `{IDENTITY}`"
            ));
        }
        let Some(language) = self.languages.iter().position(|(name, _)| *name == row.instruction_language)
        else {
            return fault(format!(
                "`{}` is not one of the release's languages",
                shorten(&row.instruction_language, 60)
            ));
        };
        prompt_fault(row, &self.languages[language].1, self.edition).into_iter().for_each(&mut fault);
        self.join_group(row, language, is_base).into_iter().for_each(fault);
    }

    fn join_group(&mut self, row: &Row, language: usize, is_base: bool) -> Vec<String> {
        let repeated = || {
            vec![format!("`{}` has this language twice, so the id is repeated", shorten(&row.pair_id, 120))]
        };
        let key = xxh3_64(row.pair_id.as_bytes());
        if self.complete.contains(&key) {
            return repeated();
        }
        let text = |text: Option<&String>| text.map_or(0, |text| xxh3_128(text.as_bytes()));
        let family = text(Some(&row.family));
        let base = text(row.base_id.as_ref());
        let transform = text(row.transform.as_ref());
        // Words differ between languages, and the letter of an option does not.
        let is_letter =
            |target: &&String| read_letter(target).is_some_and(|place| **target == target_of(place));
        let letter = text(row.target.as_ref().filter(is_letter));
        let shared = [
            family,
            state_hash(&row.initial_state),
            state_hash(&row.expected_state),
            base,
            transform,
            letter,
        ];
        let group = self.open.entry(row.pair_id.clone()).or_insert_with(|| {
            self.counts.pairs += 1;
            self.counts.independent_bases += u64::from(is_base);
            Group { first_id: row.id.clone(), shared, seen: vec![false; self.languages.len()] }
        });
        if std::mem::replace(&mut group.seen[language], true) {
            return repeated();
        }
        let differing = (0..shared.len()).filter(|&column| shared[column] != group.shared[column]);
        let problem = |column: usize| {
            format!("`{}` differs from that of `{}`", SHARED_COLUMNS[column], shorten(&group.first_id, 120))
        };
        let problems = differing.map(problem).collect();
        if group.seen.iter().all(|seen| *seen) {
            self.open.remove(&row.pair_id);
            self.complete.insert(key);
        }
        problems
    }

    pub fn finish(self, faults: &mut Faults) -> Counts {
        for (pair_id, group) in &self.open {
            let missing = self.languages.iter().zip(&group.seen).filter(|(_, seen)| !**seen);
            let ids = listed(missing.map(|((language, _), _)| format!("{pair_id}-{language}")));
            faults.file(
                faults.path,
                format!("`{}` lacks a language: there is no {ids}", shorten(pair_id, 120)),
            );
        }
        self.counts
    }
}

fn prompt_fault(row: &Row, layout: &Layout, edition: Option<Edition>) -> Option<String> {
    let raw = untyped_to_string(&row.initial_state);
    let prompt_with = |initial: &str| layout.prompt([&row.preamble, initial, &row.instruction]);
    let initial = state_in_prompt(edition.unwrap_or(Edition::First), &raw);
    let wanted = prompt_with(&initial);
    // Edition 1 was first released with the state unescaped.
    let may_be_raw = edition.is_none_or(|edition| edition == Edition::First);
    if row.prompt == wanted
        || (may_be_raw && row.prompt == prompt_with(&raw))
        || (edition.is_none() && row.prompt == prompt_with(&state_in_prompt(Edition::NEWEST, &raw)))
    {
        return None;
    }
    let sorted = |text: &str| {
        let mut bytes = text.as_bytes().to_vec();
        bytes.sort_unstable();
        bytes
    };
    let cause = if row.prompt.replace("\r\n", "\n") == wanted.replace("\r\n", "\n") {
        "; its line ends were changed to CRLF"
    } else if !row.prompt.contains(&*initial) && sorted(&row.prompt) == sorted(&wanted) {
        "; the keys of `initial_state` may have been reordered"
    } else if edition.is_none() {
        " (a layout of its own needs the release's folder)"
    } else {
        ""
    };
    Some(format!(
        "`prompt` is not what the formula gives from its preamble, initial state and instruction{cause}{}",
        if_they_look_alike(&row.prompt, &wanted)
    ))
}

/// The end of a message about two texts that differ, for a reader who would see no difference.
fn if_they_look_alike(one: &str, other: &str) -> String {
    if appearance(one) != appearance(other) {
        return String::new();
    }
    format!("; the two look alike, and differ: {}", Twins(one.into(), other.into()).code_points())
}

/// Hashes a state so that the order of an object's keys does not count.
pub fn state_hash(state: &Json) -> u128 {
    let mix = |one: u128, other: u128| xxh3_128([one.to_le_bytes(), other.to_le_bytes()].as_flattened());
    match state {
        Json::Object(entries) => entries
            .iter()
            .fold(1, |sum, (key, value)| sum.wrapping_add(mix(xxh3_128(key.as_bytes()), state_hash(value)))),
        Json::Array(items) => items.iter().fold(2, |hash, item| mix(hash, state_hash(item))),
        Json::String(text) => !xxh3_128(text.as_bytes()),
        other => xxh3_128(other.to_string().as_bytes()),
    }
}
