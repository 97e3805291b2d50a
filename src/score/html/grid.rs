//! The scenarios that the page lists, with the outcome of each response.
//!
//! Two limits bound the page, whatever the size of the release. Under both, failures come before passes.

use std::collections::BTreeMap;

use serde::Serialize;

use super::details::{DetailStore, Details};
use super::texts::Texts;
use crate::release::Release;
use crate::score::extract::FormatFault;
use crate::score::scored::Scored;
use crate::score::verdict::Verdict;
use crate::value::Name;

/// Past this many bytes, a scenario is listed only for the sake of a failure in full.
const LISTING_BYTES: usize = 4 << 20;
/// Past this many bytes, a response has only its outcome.
const DETAIL_BYTES: usize = 16 << 20;
/// How much of [`DETAIL_BYTES`] passing responses may take, if failures leave that much.
const PASSING_DETAIL_BYTES: usize = 6 << 20;
/// What a scenario and an outcome take in the page beside their names.
const SCENARIO_BYTES: usize = 26;
const OUTCOME_BYTES: usize = 50;

/// A cell is one run's response to one row. A scenario has the first run's languages, then the next run's.
pub struct Grid<'a> {
    release: &'a Release,
    /// The scenario whose responses are coming in.
    open: Option<GridScenario<CellOutcome>>,
    scenarios: Vec<GridScenario<usize>>,
    families: Numbered<Name>,
    outcomes: Numbered<CellOutcome>,
    failures: DetailStore,
    /// The details of passes, which wait here until it is known how much room the failures leave.
    passes: DetailStore,
    listed_bytes: usize,
    /// The part of `listed_bytes` that scenarios with no failure take.
    flawless_bytes: usize,
    has_every_failure: bool,
    /// For each run, the rows that it fails and all others pass.
    fails_alone: Vec<u64>,
}

/// While its responses come in, each cell is an outcome. Once it is listed, each is a position among the outcomes.
struct GridScenario<Cell> {
    id: Name,
    family: Name,
    steps: usize,
    base: Option<Name>,
    cells: Vec<Cell>,
    is_flawless: bool,
}

/// What the filters need to know of a response.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct CellOutcome {
    verdict: Verdict,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    mistakes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<FormatFault>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    extracted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    right_at_the_end: bool,
}

/// The grid as the page holds it.
#[derive(Serialize)]
pub struct Listing {
    scenarios: Vec<ListedScenario>,
    families: Vec<Name>,
    outcomes: Vec<CellOutcome>,
    texts: Texts,
    has_every_failure: bool,
    pub fails_alone: Option<Vec<u64>>,
}

/// A scenario's id, family, steps, outcomes, base and texts. Keys would double its size.
#[derive(Serialize)]
struct ListedScenario(Name, usize, usize, Vec<usize>, Option<Name>, Option<Details>);

/// Values that are stored once, in the order in which they first came.
struct Numbered<T>(BTreeMap<T, usize>);

impl<T: Ord> Numbered<T> {
    fn position(&mut self, value: T) -> usize {
        let next = self.0.len();
        *self.0.entry(value).or_insert(next)
    }

    fn into_list(self) -> Vec<T> {
        let mut entries: Vec<(T, usize)> = self.0.into_iter().collect();
        entries.sort_by_key(|(_, position)| *position);
        entries.into_iter().map(|(value, _)| value).collect()
    }
}

impl GridScenario<usize> {
    fn bytes(&self) -> usize {
        let cells: usize = self.cells.iter().map(|cell| cell.max(&1).ilog10() as usize + 2).sum();
        SCENARIO_BYTES + self.id.len() + self.base.as_ref().map_or(0, |base| base.len()) + cells
    }
}

impl<'a> Grid<'a> {
    pub fn new(release: &'a Release) -> Self {
        Grid {
            release,
            open: None,
            scenarios: Vec::new(),
            families: Numbered(BTreeMap::new()),
            outcomes: Numbered(BTreeMap::new()),
            failures: DetailStore::default(),
            passes: DetailStore::default(),
            listed_bytes: 0,
            flawless_bytes: 0,
            has_every_failure: true,
            fails_alone: Vec::new(),
        }
    }

    pub fn add(&mut self, scored: &Scored) {
        let Scored { run, case, judgement, .. } = scored;
        if self.open.as_ref().is_some_and(|open| open.id != case.scenario.name) {
            self.close_scenario();
        }
        self.fails_alone.resize(self.fails_alone.len().max(run + 1), 0);
        let scenario = self.open.get_or_insert_with(|| GridScenario {
            id: case.scenario.name.clone(),
            family: case.scenario.family.clone(),
            steps: case.scenario.length(),
            base: case.origin.as_ref().map(|origin| origin.base.clone()),
            cells: Vec::new(),
            is_flawless: true,
        });
        let cell = scenario.cells.len();
        let play = judgement.play.as_deref();
        scenario.cells.push(CellOutcome {
            verdict: judgement.verdict,
            mistakes: judgement.mistakes.clone(),
            format: judgement.format,
            extracted: judgement.right_after_extraction,
            step: judgement.step.filter(|_| play.is_none()),
            turn: play.and_then(|play| play.turn),
            right_at_the_end: play
                .is_some_and(|play| play.turn.is_some() && play.last_answer_is_right == Some(true)),
        });
        // What is listed past the listing's limit is charged to the failures that it is listed for.
        let failure_bytes =
            self.failures.bytes() + (self.listed_bytes - self.flawless_bytes).saturating_sub(LISTING_BYTES);
        if judgement.verdict != Verdict::Pass {
            scenario.is_flawless = false;
            match failure_bytes < DETAIL_BYTES {
                true => self.failures.add(self.release, self.scenarios.len(), cell, scored),
                false => self.has_every_failure = false,
            }
        } else if self.listed_bytes < LISTING_BYTES
            && self.passes.bytes() < PASSING_DETAIL_BYTES.min(DETAIL_BYTES.saturating_sub(failure_bytes))
        {
            self.passes.add(self.release, self.scenarios.len(), cell, scored);
        }
    }

    fn close_scenario(&mut self) {
        let Some(GridScenario { id, family, steps, base, cells, is_flawless }) = self.open.take() else {
            return;
        };
        self.count_lone_failures(&cells);
        // A scenario with a failure competes for room only with others that have one.
        let rivals = if is_flawless { self.listed_bytes } else { self.listed_bytes - self.flawless_bytes };
        if rivals >= LISTING_BYTES && !self.failures.holds(self.scenarios.len()) {
            return;
        }
        // Collecting from `into_iter` would keep the much larger buffer of the outcomes.
        let cells = cells.iter().map(|outcome| self.position_of(outcome.clone())).collect();
        let scenario = GridScenario { id, family, steps, base, cells, is_flawless };
        self.listed_bytes += scenario.bytes();
        self.flawless_bytes += if is_flawless { scenario.bytes() } else { 0 };
        self.scenarios.push(scenario);
    }

    fn position_of(&mut self, outcome: CellOutcome) -> usize {
        if !self.outcomes.0.contains_key(&outcome) {
            self.listed_bytes +=
                OUTCOME_BYTES + outcome.mistakes.iter().map(|name| name.len() + 3).sum::<usize>();
        }
        self.outcomes.position(outcome)
    }

    fn count_lone_failures(&mut self, cells: &[CellOutcome]) {
        let runs = self.fails_alone.len();
        let languages = cells.len() / runs;
        for language in 0..languages {
            let mut failing =
                (0..runs).filter(|run| cells[run * languages + language].verdict != Verdict::Pass);
            if let (Some(run), None) = (failing.next(), failing.next()) {
                self.fails_alone[run] += 1;
            }
        }
    }

    pub fn finish(mut self) -> Listing {
        self.close_scenario();
        let failing_bytes = self.listed_bytes - self.flawless_bytes;
        let detail_room = DETAIL_BYTES.saturating_sub(failing_bytes.saturating_sub(LISTING_BYTES));
        let mut listing_room = LISTING_BYTES.saturating_sub(failing_bytes);
        let mut scenarios = Vec::new();
        for (at, scenario) in self.scenarios.into_iter().enumerate() {
            if scenario.is_flawless {
                listing_room = listing_room.saturating_sub(scenario.bytes());
                if listing_room == 0 {
                    continue;
                }
            }
            self.failures.take_over(&mut self.passes, at, detail_room);
            let GridScenario { id, family, steps, base, cells, .. } = scenario;
            scenarios.push(ListedScenario(
                id,
                self.families.position(family),
                steps,
                cells,
                base,
                self.failures.remove(at),
            ));
        }
        Listing {
            scenarios,
            families: self.families.into_list(),
            outcomes: self.outcomes.into_list(),
            texts: self.failures.texts,
            has_every_failure: self.has_every_failure,
            fails_alone: Some(self.fails_alone),
        }
    }
}
