//! Items as dicts.

use std::collections::VecDeque;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyDict;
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
    let mut set = |key, text: &str, is_json: bool| match is_json && !as_text {
        true => dict.set_item(key, converter.value(text)?),
        false => dict.set_item(key, text),
    };
    set(intern!(py, "id"), &item.id, false)?;
    set(intern!(py, "pair_id"), &item.pair_id, false)?;
    set(intern!(py, "family"), &item.family, false)?;
    set(intern!(py, "instruction_language"), &item.instruction_language, false)?;
    set(intern!(py, "contract_language"), &item.contract_language, false)?;
    set(intern!(py, "preamble"), &item.preamble, false)?;
    set(intern!(py, "initial_state"), &item.initial_state, true)?;
    set(intern!(py, "instruction"), &item.instruction, false)?;
    set(intern!(py, "prompt"), &item.prompt, false)?;
    set(intern!(py, "expected_state"), &item.expected_state, true)?;
    if let (Some(base_id), Some(transform)) = (&item.base_id, &item.transform) {
        set(intern!(py, "base_id"), base_id, false)?;
        set(intern!(py, "transform"), transform, false)?;
    }
    set(intern!(py, "steps"), &item.steps, true)?;
    Ok(dict)
}
