//! Judges replies.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use scenc::{Diagnosis, Item, ReadMode, binding};

use crate::diagnosis::to_dict;
use crate::episode::Episode;
use crate::errors::raised;
use crate::worker::{EnginePart, run};

/// The initial state, the steps, the answer and the reply key of an item, and then the reply.
type ToJudge = (String, String, String, Option<String>, PyBackedBytes);

#[pyclass(frozen, module = "scenc._native")]
pub struct Rules(EnginePart<scenc::Rules>);

impl Rules {
    pub fn new(rules: scenc::Rules) -> Rules {
        Rules(EnginePart::new(rules))
    }
}

#[pymethods]
impl Rules {
    #[staticmethod]
    fn from_source(py: Python, source: String, edition: u64) -> PyResult<Rules> {
        run(py, move || binding::rules_from_source(source, edition).map(Rules::new))
    }

    fn source(&self) -> (String, u64) {
        let rules = self.0.share();
        let (text, edition) = binding::source_of_rules(&rules);
        (text.into(), edition)
    }

    fn episode(&self, py: Python, fields: BTreeMap<String, String>, read: &str) -> PyResult<Episode> {
        let reading = reading_from(read)?;
        let rules = self.0.share();
        run(py, move || Episode::new(&rules, fields, reading))
    }

    fn judge<'py>(
        &self,
        py: Python<'py>,
        replies: Vec<ToJudge>,
        read: &str,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let reading = reading_from(read)?;
        let rules = self.0.share();
        let judge = move |(initial_state, steps, expected_state, reply_key, reply): ToJudge| {
            let mut item = Item::default();
            item.initial_state = initial_state;
            item.steps = steps;
            item.expected_state = expected_state;
            item.reply_key = reply_key;
            binding::judge_bytes(&rules, &item, reply.to_vec(), reading)
        };
        let diagnoses: Vec<Diagnosis> = run(py, || replies.into_iter().map(judge).collect())?;
        diagnoses.into_iter().map(|diagnosis| to_dict(py, diagnosis)).collect()
    }
}

pub fn reading_from(word: &str) -> PyResult<ReadMode> {
    match word {
        "strict" => Ok(ReadMode::Strict),
        "final" => Ok(ReadMode::Final),
        _ => Err(raised(binding::error(format!("there is no reading `{word}`"), "use `strict` or `final`"))),
    }
}
