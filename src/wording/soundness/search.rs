//! Looks around real operands for others that read the same.

use super::hints::{Hints, rewritten};
use super::recut::Recut;
use super::sites::{MOST_PARTS, OperandSite, SiteChanges, collect_sites, replace};
use crate::check::Operand;
use crate::limits::TESTED_BYTES;
use crate::value::{Type, Value, conform};

/// Every part gets this many changes. Beyond them, each kind of further change gets a share of tries.
const SURE_CHANGES: usize = 2;
/// Handing one part to a template takes about as long as writing this many bytes.
const BYTES_A_PART: usize = 8;
const FURTHER_TRIES: usize = 1_200;
/// Of the parts that a text leaves out, so many are changed in pairs, each to so many values.
const PAIRED_PARTS: usize = 8;
const PAIRED_VALUES: usize = 48;

pub enum RivalVerdict {
    Differs,
    ReadsAlike,
    /// It would read alike, and a guard or an invariant rules it out.
    RuledOut,
}

#[derive(Default)]
pub struct SearchResult {
    pub rival: Option<Vec<Operand>>,
    pub ruled_out: Option<Vec<Operand>>,
    /// Some part was never changed, since the value is too large.
    pub is_partial: bool,
}

struct RivalSearch<'s> {
    real: &'s [(&'s Type, Operand)],
    sites: &'s [OperandSite<'s>],
    judge: &'s mut dyn FnMut(&[Operand]) -> RivalVerdict,
    tries_left: usize,
    finding: SearchResult,
    /// The sites that the text does not show.
    unshown: Vec<usize>,
}

/// Tries operands near `real`, which reads as `text`, until `judge` finds some that read alike or the tries run out.
pub fn search(
    real: &[(&Type, Operand)],
    text: &str,
    hints: &Hints,
    judge: &mut dyn FnMut(&[Operand]) -> RivalVerdict,
) -> SearchResult {
    let mut sites = Vec::new();
    for (at, (ty, operand)) in real.iter().enumerate() {
        collect_sites(&mut sites, [at].into_iter().collect(), ty, &operand.value);
    }
    let weight: u64 = real.iter().map(|(_, operand)| operand.value.weight(u64::MAX)).sum();
    let tries_left = TESTED_BYTES / (text.len() + BYTES_A_PART * weight as usize + 1);
    let finding = SearchResult {
        is_partial: sites.len() >= MOST_PARTS || tries_left < sites.len(),
        ..SearchResult::default()
    };
    let mut search = RivalSearch { real, sites: &sites, judge, tries_left, finding, unshown: Vec::new() };
    search.run(text, hints);
    search.finding
}

impl RivalSearch<'_> {
    /// Tries each kind of change in turn. Like the methods that it calls, it gives nothing once the search should stop.
    fn run(&mut self, text: &str, hints: &Hints) -> Option<()> {
        let sites = self.sites;
        self.other_units(hints)?;
        // A list that is cut short loses its last members, so those come first.
        let order = || (0..sites.len()).rev();
        let mut changes: Vec<std::vec::IntoIter<Value>> = Vec::new();
        for site in order() {
            let mut values = hints.changes(sites[site].ty, &sites[site].value).into_iter();
            self.next_change(site, &mut values)?;
            changes.push(values);
        }
        for _ in 1..SURE_CHANGES {
            order().zip(&mut changes).try_for_each(|(site, values)| self.next_change(site, values))?;
        }
        let mut further: Vec<(usize, usize, Value)> = Vec::new();
        for (site, values) in order().zip(changes) {
            // Collections are few beside their members, and would otherwise wait behind them.
            let is_leaf = sites[site].ty.required().parts().is_empty();
            further.extend(
                values.enumerate().map(|(rank, value)| (if is_leaf { rank + 1 } else { 0 }, site, value)),
            );
        }
        further.sort_by_key(|(rank, ..)| *rank);
        self.each(further.into_iter().map(|(_, site, value)| [(site, value)].into_iter().collect()))?;
        self.each(Recut::new(sites, text, hints).changes().into_iter())?;
        self.unshown_parts(hints)
    }

    /// Tries the first of the values that fits.
    fn next_change(&mut self, site: usize, values: &mut std::vec::IntoIter<Value>) -> Option<()> {
        match values.find_map(|value| self.changed(&[(site, value)])) {
            Some(operands) => self.attempt(&operands, Some(site)),
            None => Some(()),
        }
    }

    fn each(&mut self, changes: impl Iterator<Item = SiteChanges>) -> Option<()> {
        for change in changes.take(FURTHER_TRIES) {
            if let Some(operands) = self.changed(&change) {
                self.attempt(&operands, (change.len() == 1).then(|| change[0].0))?;
            }
        }
        Some(())
    }

    fn other_units(&mut self, hints: &Hints) -> Option<()> {
        for (at, (ty, operand)) in self.real.iter().enumerate() {
            let (Type::Quantity(quantity), Value::Int(amount)) = (ty.required(), &operand.value) else {
                continue;
            };
            let written = operand.written.clone().unwrap_or_else(|| quantity.in_base_unit(*amount));
            for other in rewritten(quantity, &written, hints) {
                let mut operands = self.operands();
                operands[at] = other;
                self.attempt(&operands, None)?;
            }
        }
        Some(())
    }

    /// Tries more values for the parts that the text leaves out, since a guard may allow a few far-off values or tie
    /// two parts together.
    fn unshown_parts(&mut self, hints: &Hints) -> Option<()> {
        let sites = self.sites;
        let changes: Vec<(usize, Vec<Value>)> = self
            .unshown
            .iter()
            .map(|&site| (site, hints.wide_changes(sites[site].ty, &sites[site].value)))
            .collect();
        let singles =
            changes.iter().flat_map(|(site, values)| values.iter().map(|value| (*site, value.clone())));
        self.each(singles.map(|single| [single].into_iter().collect()))?;
        let mut pairs: Vec<(usize, SiteChanges)> = Vec::new();
        for (at, (one, firsts)) in changes.iter().enumerate().take(PAIRED_PARTS) {
            for (other, seconds) in changes[at + 1..].iter().take(PAIRED_PARTS) {
                for (rank, first) in firsts.iter().enumerate().take(PAIRED_VALUES) {
                    let with_second = |(other_rank, second): (usize, &Value)| {
                        (
                            rank + other_rank,
                            [(*one, first.clone()), (*other, second.clone())].into_iter().collect(),
                        )
                    };
                    pairs.extend(seconds.iter().enumerate().take(PAIRED_VALUES).map(with_second));
                }
            }
        }
        pairs.sort_by_key(|(rank, _)| *rank);
        self.each(pairs.into_iter().map(|(_, change)| change))
    }

    fn operands(&self) -> Vec<Operand> {
        self.real.iter().map(|(_, operand)| operand.clone()).collect()
    }

    /// The operands with this change, if they still fit their types.
    fn changed(&self, change: &[(usize, Value)]) -> Option<Vec<Operand>> {
        let mut operands = self.operands();
        for (site, value) in change {
            let (at, path) = self.sites[*site].path.split_first()?;
            replace(&mut operands[*at].value, path, value)?;
            operands[*at].written = None;
        }
        let mut touched = change.iter().map(|(site, _)| self.sites[*site].path[0]);
        touched.all(|at| conform(self.real[at].0, &operands[at].value).is_ok()).then_some(operands)
    }

    fn attempt(&mut self, operands: &[Operand], only_site: Option<usize>) -> Option<()> {
        self.tries_left = self.tries_left.checked_sub(1)?;
        match (self.judge)(operands) {
            RivalVerdict::Differs => {}
            RivalVerdict::ReadsAlike => {
                self.finding.rival = Some(operands.to_vec());
                return None;
            }
            RivalVerdict::RuledOut => {
                self.finding.ruled_out.get_or_insert_with(|| operands.to_vec());
                self.unshown.extend(only_site.filter(|site| !self.unshown.contains(site)));
            }
        }
        Some(())
    }
}
