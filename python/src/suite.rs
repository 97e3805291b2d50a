//! A suite, and what is made from it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use scenc::binding;

use crate::dataset::{Dataset, drawing_from};
use crate::json::Converter;
use crate::rules::Rules;
use crate::worker::{EnginePart, run};

#[pyclass(frozen, module = "scenc._native")]
pub struct Suite(EnginePart<scenc::Suite>);

impl Suite {
    fn with<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&scenc::Suite) -> Result<T, scenc::Error> + Send + 'static,
    ) -> PyResult<T> {
        let suite = self.0.share();
        run(py, move || work(&suite))
    }
}

#[pymethods]
impl Suite {
    #[staticmethod]
    fn load(py: Python, name: PathBuf) -> PyResult<Suite> {
        run(py, || Ok(Suite(EnginePart::new(scenc::Suite::load(name)?))))
    }

    #[staticmethod]
    fn from_sources(py: Python, files: BTreeMap<String, String>) -> PyResult<Suite> {
        run(py, || Ok(Suite(EnginePart::new(scenc::Suite::from_sources(files)?))))
    }

    fn sources(&self) -> BTreeMap<String, String> {
        binding::sources(&self.0.share())
    }

    fn about<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let about = self.with(py, |suite| Ok(binding::about_suite(suite).to_string()))?;
        Converter::new(py).value(&about)
    }

    fn rules(&self, py: Python) -> PyResult<Rules> {
        self.with(py, |suite| Ok(Rules::new(suite.rules())))
    }

    fn dataset(
        &self,
        py: Python,
        drawing: String,
        language: Option<String>,
        split: String,
    ) -> PyResult<Dataset> {
        let suite = self.0.share();
        run(py, move || Dataset::new(suite, &drawing_from(&drawing)?, language, &split))
    }

    fn build(&self, py: Python, drawing: String, out: PathBuf) -> PyResult<Vec<String>> {
        self.with(py, move |suite| binding::build(suite, &drawing_from(&drawing)?, &out))
    }

    fn generate(&self, py: Python, drawing: String, count: u64, out: PathBuf) -> PyResult<Vec<String>> {
        self.with(py, move |suite| binding::generate(suite, drawing_from(&drawing)?, count, &out))
    }
}
