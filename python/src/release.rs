//! A release on the disk.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use scenc::{Item, binding};

use crate::item::Batch;
use crate::json::Converter;
use crate::rules::{Rules, reading_from};
use crate::worker::{EnginePart, run};

#[pyclass(frozen, module = "scenc._native")]
pub struct Release(EnginePart<scenc::Release>);

type Stream = Box<dyn Iterator<Item = Result<Item, scenc::Error>> + Send>;

#[pyclass(frozen, module = "scenc._native")]
pub struct Items(EnginePart<Mutex<Stream>>);

#[pymethods]
impl Release {
    #[staticmethod]
    fn open(py: Python, folder: PathBuf) -> PyResult<Release> {
        run(py, || Ok(Release(EnginePart::new(scenc::Release::open(folder)?))))
    }

    fn about<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Converter::new(py).value(&binding::about_release(&self.0.share()).to_string())
    }

    fn rules(&self, py: Python) -> PyResult<Rules> {
        let release = self.0.share();
        run(py, move || release.rules().map(Rules::new))
    }

    fn items(&self, py: Python) -> PyResult<Items> {
        let release = self.0.share();
        run(py, move || Ok(Items(EnginePart::new(Mutex::new(Box::new(release.items()?))))))
    }

    fn verify(&self, py: Python) -> PyResult<()> {
        let release = self.0.share();
        run(py, move || release.verify())
    }

    fn score(
        &self,
        py: Python,
        responses: Vec<PathBuf>,
        read: &str,
        language: Option<String>,
    ) -> PyResult<(String, Vec<String>)> {
        let reading = reading_from(read)?;
        let release = self.0.share();
        run(py, move || binding::score_as_json(&release, &responses, reading, language.as_deref()))
    }
}

#[pymethods]
impl Items {
    fn take(&self, py: Python, count: usize, as_text: bool) -> PyResult<Batch> {
        let stream = self.0.share();
        let take =
            move || stream.lock().unwrap_or_else(PoisonError::into_inner).by_ref().take(count).collect();
        Ok(Batch::new(run(py, take)?, as_text))
    }
}
