//! A conversation in progress. Messages cross as JSON text, since a model's may hold any number.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use scenc::binding::error;
use scenc::{Item, ReadMode};
use serde_json::{Value, json};

use crate::diagnosis::to_dict;
use crate::worker::{EnginePart, run};

#[pyclass(frozen, module = "scenc._native")]
pub struct Episode(EnginePart<Mutex<scenc::Episode>>);

impl Episode {
    pub fn new(
        rules: &scenc::Rules,
        fields: BTreeMap<String, String>,
        reading: ReadMode,
    ) -> Result<Episode, scenc::Error> {
        Ok(Episode(EnginePart::new(Mutex::new(rules.episode(&item_from(fields)?, reading)?))))
    }

    fn with<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&mut scenc::Episode) -> Result<T, scenc::Error> + Send + 'static,
    ) -> PyResult<T> {
        let episode = self.0.share();
        run(py, move || work(&mut episode.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

#[pymethods]
impl Episode {
    fn step(&self, py: Python, said: Vec<String>) -> PyResult<String> {
        self.with(py, move |episode| {
            let mut following = Vec::new();
            for message in said {
                let message: Value = serde_json::from_str(&message).map_err(|cause| {
                    error(format!("a message is not usable: {cause}"), "give it as the server sent it")
                })?;
                following = episode.step(&message).to_vec();
            }
            Ok(json!(following).to_string())
        })
    }

    fn messages(&self, py: Python) -> PyResult<String> {
        self.with(py, |episode| Ok(json!(episode.messages()).to_string()))
    }

    fn tools(&self, py: Python) -> PyResult<String> {
        self.with(py, |episode| Ok(json!(episode.tools()).to_string()))
    }

    fn transcript(&self, py: Python) -> PyResult<String> {
        self.with(py, |episode| Ok(json!(episode.transcript()).to_string()))
    }

    fn is_over(&self, py: Python) -> PyResult<bool> {
        self.with(py, |episode| Ok(episode.is_over()))
    }

    fn diagnosis<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        to_dict(py, self.with(py, |episode| Ok(episode.diagnosis()))?)
    }
}

fn item_from(mut fields: BTreeMap<String, String>) -> Result<Item, scenc::Error> {
    let mut take = |name: &str| fields.remove(name);
    let turns = serde_json::from_str(&take("turns").unwrap_or_default()).map_err(|cause| {
        error(format!("the item's `turns` is no list of texts: {cause}"), "leave its values as they were")
    })?;
    let mut item = Item::default();
    item.turns = Some(turns);
    item.preamble = take("preamble").unwrap_or_default();
    item.initial_state = take("initial_state").unwrap_or_default();
    item.steps = take("steps").unwrap_or_default();
    item.expected_state = take("expected_state").unwrap_or_default();
    item.reply_key = take("reply_key");
    item.tools = take("tools");
    item.protocol = take("protocol");
    Ok(item)
}
