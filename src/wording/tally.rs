//! How each phrasing was checked, as `scenc check` reports it.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use serde_json::json;

use super::Wording;
use super::language::Language;
use super::phrasing::Phrasing;
use crate::check::Contract;
use crate::diagnostic::count;

const LISTED_KEYS: usize = 24;

#[derive(Default)]
pub struct PhrasingTally {
    proved: usize,
    /// Not proved, and reached by a scenario.
    tested: usize,
    /// Neither proved nor reached.
    untested: usize,
    unreached: Vec<ListedPhrasing>,
    /// The suite's own phrasings that are not proved.
    unproved: Vec<ListedPhrasing>,
}

#[derive(Clone)]
struct ListedPhrasing {
    language: String,
    section: &'static str,
    key: String,
    /// Its position among the phrasings of its key, from 1, and how many those are.
    number: usize,
    among: usize,
    is_own: bool,
    is_proved: bool,
}

impl Wording {
    /// Counts how each phrasing was checked, going by the scenarios that have been worded so far.
    pub fn tally(&self, contract: &Contract) -> PhrasingTally {
        let mut tally = PhrasingTally::default();
        for language in &self.languages {
            for checked in checked_in(language) {
                let CheckedPhrasing { phrasing, among, is_proved, is_reached } = checked;
                match (is_proved, is_reached) {
                    (true, _) => tally.proved += 1,
                    (false, true) => tally.tested += 1,
                    (false, false) => tally.untested += 1,
                }
                let (section, key) = phrasing.slot.key(contract);
                let listed = ListedPhrasing {
                    language: language.name.clone(),
                    section,
                    key: key.into(),
                    number: phrasing.number,
                    among,
                    is_own: phrasing.is_own,
                    is_proved,
                };
                tally.unproved.extend((phrasing.is_own && !is_proved).then(|| listed.clone()));
                tally.unreached.extend((!is_reached).then_some(listed));
            }
        }
        tally
    }
}

struct CheckedPhrasing<'l> {
    phrasing: &'l Phrasing,
    among: usize,
    is_proved: bool,
    is_reached: bool,
}

/// The phrasings of a language in all its themes. One that several themes share counts once.
fn checked_in(language: &Language) -> Vec<CheckedPhrasing<'_>> {
    let mut all: Vec<CheckedPhrasing> = Vec::new();
    let mut positions = BTreeMap::new();
    for themed in language.in_each_theme() {
        let mut proved = BTreeMap::new();
        for form in themed.catalogue.forms() {
            *proved.entry((&form.phrasing.slot, form.phrasing.number)).or_insert(true) &= form.is_proved;
        }
        for same_key in themed.catalogue.phrasings.chunk_by(|one, other| one.slot == other.slot) {
            for phrasing in same_key {
                let key = (&phrasing.slot, phrasing.number, &phrasing.template.text.source);
                let at = *positions.entry(key).or_insert_with(|| {
                    all.push(CheckedPhrasing {
                        phrasing,
                        among: same_key.len(),
                        is_proved: true,
                        is_reached: false,
                    });
                    all.len() - 1
                });
                // A theme whose guard rules it out has no form of it.
                all[at].is_proved &=
                    proved.get(&(key.0, key.1)).map_or(themed.theme.is_some(), |is_proved| *is_proved);
                all[at].is_reached |= phrasing.is_reached.load(Ordering::Relaxed);
            }
        }
    }
    all
}

impl PhrasingTally {
    pub fn to_json(&self) -> serde_json::Value {
        let unreached = self.unreached.iter().map(|one| {
            json!({
                "language": one.language, "section": one.section, "key": one.key, "number": one.number,
                "built_in": !one.is_own, "proved": one.is_proved,
            })
        });
        let unreached: Vec<_> = unreached.collect();
        json!({"proved": self.proved, "tested": self.tested, "untested": self.untested, "unreached": unreached})
    }
}

impl std::fmt::Display for PhrasingTally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let PhrasingTally { proved, tested, untested, .. } = self;
        write!(
            f,
            "  {}: {proved} proved, {tested} only tested",
            count(proved + tested + untested, "phrasing")
        )?;
        if *untested > 0 {
            write!(
                f,
                ", {untested} to be tested when a row first uses {}",
                if *untested == 1 { "it" } else { "them" }
            )?;
        }
        write_lists(f, "no scenario reached", &self.unreached)?;
        write_lists(f, "there is no proof for", &self.unproved)
    }
}

/// Writes a line for each language, which lists its phrasings after `what`.
fn write_lists(
    f: &mut std::fmt::Formatter<'_>,
    what: &str,
    phrasings: &[ListedPhrasing],
) -> std::fmt::Result {
    for of_language in phrasings.chunk_by(|one, other| one.language == other.language) {
        let own: Vec<&ListedPhrasing> = of_language.iter().filter(|one| one.is_own).collect();
        let name = |one: &&ListedPhrasing| match one.among {
            1 => format!("`{}`", one.key),
            _ => format!("`{}` no. {}", one.key, one.number),
        };
        let mut names: Vec<String> = own.iter().take(LISTED_KEYS).map(name).collect();
        names.extend((own.len() > LISTED_KEYS).then(|| format!("{} more", own.len() - LISTED_KEYS)));
        names.extend(
            (of_language.len() > own.len())
                .then(|| count(of_language.len() - own.len(), "built-in phrasing")),
        );
        write!(f, "\n  in `{}`, {what} {}", of_language[0].language, names.join(", "))?;
    }
    Ok(())
}
