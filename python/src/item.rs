//! An item as a dict.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::intern;
use scenc::Item;

use crate::json::Converter;

/// With `as_text`, the structured values stay JSON text.
pub fn to_dicts<'py>(py: Python<'py>, items: &[Item], as_text: bool) -> PyResult<Vec<Bound<'py, PyDict>>> {
    let mut converter = Converter::new(py);
    items.iter().map(|item| py.check_signals().and_then(|()| to_dict(&mut converter, item, as_text))).collect()
}

fn to_dict<'py>(converter: &mut Converter<'py>, item: &Item, as_text: bool) -> PyResult<Bound<'py, PyDict>> {
    let py = converter.py;
    let dict = PyDict::new(py);
    let mut set = |key, text: &str, is_json: bool| match is_json && !as_text {
        true => dict.set_item(key, converter.value(text)?),
        false => dict.set_item(key, converter.string(text)),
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
