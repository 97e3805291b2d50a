//! The exception that every fault of the engine becomes.

use pyo3::prelude::*;

pyo3::create_exception!(
    scenc,
    Error,
    pyo3::exceptions::PyException,
    "A fault in a suite, a release or an argument."
);

pub fn raised(error: scenc::Error) -> PyErr {
    Error::new_err(error.to_string())
}
