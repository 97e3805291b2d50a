//! Finds scenarios that are one problem, within a release and between releases.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::diagnostic::{Diagnostic, count, shorten};

#[derive(Default)]
pub struct Problems {
    releases: Vec<PathBuf>,
    /// By fingerprint, the last release that held the problem.
    holders: HashMap<u64, u32>,
    /// By an earlier release and a later one, which are the same for repeats within one.
    repeats: BTreeMap<(u32, u32), Repeats>,
}

struct Repeats {
    count: u64,
    /// The `pair_id` of the first, in the later release.
    example: String,
}

impl Problems {
    pub fn begin(&mut self, release: &Path) {
        self.releases.push(release.into());
    }

    fn current(&self) -> u32 {
        self.releases.len().saturating_sub(1) as u32
    }

    /// For a scenario that is no variant.
    pub fn note(&mut self, fingerprint: u64, pair_id: &str) {
        let current = self.current();
        if let Some(earlier) = self.holders.insert(fingerprint, current) {
            let first = || Repeats { count: 0, example: shorten(pair_id, 120) };
            self.repeats.entry((earlier, current)).or_insert_with(first).count += 1;
        }
    }

    /// How many scenarios of the present release repeat another of it.
    pub fn repeated(&self) -> u64 {
        self.repeats.get(&(self.current(), self.current())).map_or(0, |repeats| repeats.count)
    }

    /// `claimed` is the number of independent cases on the release's card.
    pub fn repeats_warning(&self, bases: u64, claimed: u64) -> Option<Diagnostic> {
        let Repeats { count: repeated, example } = self.repeats.get(&(self.current(), self.current()))?;
        let problems = bases.saturating_sub(*repeated);
        let claim = if claimed > problems { format!(", and its card says {claimed}") } else { String::new() };
        let message = format!(
            "the {bases} scenarios of `{}` hold only {}{claim}: `{example}` is an earlier one under other names or in other words",
            self.releases.last()?.display(),
            count(problems as usize, "different problem"),
        );
        let hint = "`scenc check` names the repeats of a written suite, and `generate --distinct` draws none";
        Some(Diagnostic::new(message).hint(hint))
    }

    /// One for each two releases that share a problem.
    pub fn shared(&self) -> Vec<Diagnostic> {
        let between = self.repeats.iter().filter(|((earlier, later), _)| earlier != later);
        let describe = |(&(earlier, later), repeats): (&(u32, u32), &Repeats)| {
            let earlier = self.releases[earlier as usize].display();
            let later = self.releases[later as usize].display();
            let problems = count(repeats.count as usize, "problem");
            Diagnostic::new(format!(
                "`{earlier}` and `{later}` share {problems}, up to renames, swaps and shifts, such as `{}` of the second",
                repeats.example
            ))
            .hint(format!("to keep them apart, generate the second with `--exclude {earlier}`, and in edition 1 with `--distinct` too"))
        };
        between.map(describe).collect()
    }
}
