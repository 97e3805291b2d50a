//! `scenc._native`, the engine as the Python package calls it. `scenc/_native.pyi` describes it.

mod dataset;
mod diagnosis;
mod episode;
mod errors;
mod item;
mod json;
mod release;
mod rules;
mod suite;
mod worker;

use std::ffi::OsString;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyfunction]
fn command_line(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| scenc::binding::command_line(["scenc".into()].into_iter().chain(arguments)))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("Error", module.py().get_type::<errors::Error>())?;
    module.add_class::<dataset::Dataset>()?;
    module.add_class::<episode::Episode>()?;
    module.add_class::<item::Batch>()?;
    module.add_class::<release::Items>()?;
    module.add_class::<release::Release>()?;
    module.add_class::<rules::Rules>()?;
    module.add_class::<suite::Suite>()?;
    module.add_function(wrap_pyfunction!(command_line, module)?)
}
