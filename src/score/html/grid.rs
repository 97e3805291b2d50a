//! What the page holds of single rows. Two limits bound it, whatever the size of the release.

use std::collections::BTreeMap;

use serde::Serialize;

use super::texts::Texts;
use crate::score::{Scored, Verdict};
use crate::value::json;

/// Past this many verdicts, a scenario is listed only for the sake of a failure in full.
const LISTED_VERDICTS: usize = 60_000;
/// Past this many bytes, a failure has only its verdict.
const FAILURE_BYTES: usize = 16 << 20;
/// What a failure takes in the page beside its texts, with its share of its scenario.
const FRAME_BYTES: usize = 150;

#[derive(Default, Serialize)]
pub struct Grid {
    scenarios: Vec<Scenario>,
    texts: Texts,
    #[serde(skip)]
    open: Option<Scenario>,
    #[serde(skip)]
    verdicts: usize,
    #[serde(skip)]
    frame_bytes: usize,
}

#[derive(Default, Serialize)]
struct Scenario {
    id: String,
    family: String,
    /// A digit for each cell: the first run's languages in order, then the next run's.
    verdicts: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<usize>,
    /// By language.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    prompts: BTreeMap<String, usize>,
    /// By cell.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    failures: BTreeMap<usize, Failure>,
}

/// Each number is a position among the texts.
#[derive(Serialize)]
struct Failure {
    problem: usize,
    response: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    mistakes: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    finish: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    extracted: bool,
}

impl Grid {
    pub fn add(&mut self, &Scored { row, response, judgement, .. }: &Scored) {
        let Some(row) = row() else { return };
        if self.open.as_ref().is_some_and(|open| open.id != row.pair_id) {
            self.close_scenario();
        }
        let scenario = self.open.get_or_insert_with(|| Scenario {
            id: row.pair_id.clone(),
            family: row.family.clone(),
            ..Scenario::default()
        });
        let (cell, texts) = (scenario.verdicts.len(), &mut self.texts);
        scenario.verdicts.push(char::from(b'0' + judgement.verdict as u8));
        if judgement.verdict == Verdict::Pass || texts.bytes + self.frame_bytes >= FAILURE_BYTES {
            return;
        }
        self.frame_bytes += FRAME_BYTES;
        scenario.answer.get_or_insert_with(|| texts.add(&json::untyped_to_string(&row.expected_state)));
        let prompt = scenario.prompts.entry(row.instruction_language.clone());
        prompt.or_insert_with(|| texts.add_around(&row.prompt, &row.preamble));
        let failure = Failure {
            problem: texts.add(&judgement.problem),
            response: texts.add(response.reply.text()),
            mistakes: judgement.mistakes.iter().map(|name| texts.add(name)).collect(),
            finish: response.finish_reason.as_deref().map(|reason| texts.add(reason)),
            extracted: judgement.right_after_extraction,
        };
        scenario.failures.insert(cell, failure);
    }

    pub fn close_scenario(&mut self) {
        let is_listed =
            |scenario: &Scenario| self.verdicts < LISTED_VERDICTS || !scenario.failures.is_empty();
        if let Some(scenario) = self.open.take().filter(is_listed) {
            self.verdicts += scenario.verdicts.len();
            if self.verdicts > LISTED_VERDICTS {
                self.frame_bytes += scenario.verdicts.len();
            }
            self.scenarios.push(scenario);
        }
    }
}
