//! Items as dicts.

use std::collections::VecDeque;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use scenc::Item;

use crate::json::Converter;

/// Makes each dict only when it is asked for. Many at once would keep Python's garbage collector busy.
#[pyclass(module = "scenc._native")]
pub struct Batch {
    items: VecDeque<Item>,
    /// The structured values stay JSON text.
    as_text: bool,
}

impl Batch {
    pub fn new(items: Vec<Item>, as_text: bool) -> Batch {
        Batch { items: items.into(), as_text }
    }
}

#[pymethods]
impl Batch {
    fn __len__(&self) -> usize {
        self.items.len()
    }

    fn __iter__(batch: PyRef<Self>) -> PyRef<Self> {
        batch
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        py.check_signals()?;
        self.items.pop_front().map(|item| to_dict(&mut Converter::new(py), &item, self.as_text)).transpose()
    }
}

fn to_dict<'py>(converter: &mut Converter<'py>, item: &Item, as_text: bool) -> PyResult<Bound<'py, PyDict>> {
    let py = converter.py;
    let dict = PyDict::new(py);
    let state = |converter: &mut Converter<'py>, json: &str| match as_text {
        true => Ok(PyString::new(py, json).into_any()),
        false => converter.value(json),
    };
    dict.set_item(intern!(py, "id"), &item.id)?;
    dict.set_item(intern!(py, "pair_id"), &item.pair_id)?;
    dict.set_item(intern!(py, "family"), converter.string(&item.family))?;
    dict.set_item(intern!(py, "instruction_language"), converter.string(&item.instruction_language))?;
    dict.set_item(intern!(py, "contract_language"), converter.string(&item.contract_language))?;
    dict.set_item(intern!(py, "preamble"), converter.preamble(&item.preamble))?;
    dict.set_item(intern!(py, "initial_state"), state(converter, &item.initial_state)?)?;
    dict.set_item(intern!(py, "instruction"), &item.instruction)?;
    dict.set_item(intern!(py, "prompt"), &item.prompt)?;
    dict.set_item(intern!(py, "expected_state"), state(converter, &item.expected_state)?)?;
    if let Some(target) = &item.target {
        dict.set_item(intern!(py, "target"), target)?;
    }
    if let (Some(base_id), Some(transform)) = (&item.base_id, &item.transform) {
        dict.set_item(intern!(py, "base_id"), base_id)?;
        dict.set_item(intern!(py, "transform"), transform)?;
    }
    match &item.turns {
        Some(turns) if as_text => {
            dict.set_item(intern!(py, "turns"), serde_json::json!(turns).to_string())?
        }
        Some(turns) => dict.set_item(intern!(py, "turns"), turns)?,
        None => {}
    }
    if let Some(messages) = &item.messages {
        dict.set_item(intern!(py, "messages"), state(converter, messages)?)?;
    }
    if let Some(tools) = &item.tools {
        dict.set_item(intern!(py, "tools"), state(converter, tools)?)?;
    }
    if let Some(protocol) = &item.protocol {
        dict.set_item(intern!(py, "protocol"), protocol)?;
    }
    dict.set_item(intern!(py, "steps"), state(converter, &item.steps)?)?;
    if let Some(reply_key) = &item.reply_key {
        dict.set_item(intern!(py, "reply_key"), reply_key)?;
    }
    Ok(dict)
}
