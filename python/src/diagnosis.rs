//! A diagnosis as the dict that `scenc.Result` is made from.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use scenc::Diagnosis;

pub fn to_dict(py: Python, diagnosis: Diagnosis) -> PyResult<Bound<PyDict>> {
    let dict = PyDict::new(py);
    dict.set_item("verdict", serde_json::json!(diagnosis.verdict).as_str())?;
    dict.set_item("mistakes", diagnosis.mistakes)?;
    dict.set_item("problem", diagnosis.problem)?;
    dict.set_item("path", diagnosis.path)?;
    dict.set_item("step", diagnosis.step)?;
    dict.set_item("turn", diagnosis.turn)?;
    dict.set_item("calls", diagnosis.calls)?;
    dict.set_item("reference_calls", diagnosis.reference_calls)?;
    dict.set_item("partial_reward", diagnosis.partial_reward)?;
    Ok(dict)
}
