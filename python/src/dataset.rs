//! Fresh items by their index.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use scenc::binding::{dataset_warnings, error};
use scenc::{Drawing, Split, Suite};

use crate::item::to_dicts;
use crate::worker::{Held, run};

type Borrowing<'a> = scenc::Dataset<'a>;

self_cell::self_cell!(
    struct WithSuite {
        owner: Arc<Suite>,
        #[not_covariant]
        dependent: Borrowing,
    }
);

#[pyclass(frozen, module = "scenc._native")]
pub struct Dataset(Held<WithSuite>);

impl Dataset {
    pub fn new(
        suite: Arc<Suite>,
        drawing: &Drawing,
        language: Option<String>,
        split: &str,
    ) -> Result<Dataset, scenc::Error> {
        let split = match split {
            "train" => Split::Train,
            "test" => Split::Test,
            other => return Err(error(format!("there is no split `{other}`"), "use `train` or `test`")),
        };
        let language = language.unwrap_or_else(|| suite.languages().take(1).collect());
        let dataset = WithSuite::try_new(suite, |suite| suite.dataset(drawing, &language, split))?;
        Ok(Dataset(Held::new(dataset)))
    }
}

#[pymethods]
impl Dataset {
    fn warnings(&self, py: Python) -> PyResult<Vec<String>> {
        let dataset = self.0.share();
        run(py, move || Ok(dataset.with_dependent(|_, dataset| dataset_warnings(dataset))))
    }

    fn items<'py>(&self, py: Python<'py>, indices: Vec<u64>, as_text: bool) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let dataset = self.0.share();
        let items: Vec<_> = run(py, move || {
            dataset.with_dependent(|_, dataset| indices.into_iter().map(|index| dataset.item(index)).collect())
        })?;
        to_dicts(py, &items, as_text)
    }
}

pub fn drawing_from(json: &str) -> Result<Drawing, scenc::Error> {
    #[derive(Default, serde::Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Arguments {
        seed: u128,
        level: Option<String>,
        steps: Option<(usize, usize)>,
        relevant: Option<usize>,
        expose: Option<Vec<String>>,
        balance: Option<bool>,
    }

    let arguments: Arguments = serde_json::from_str(json)
        .map_err(|cause| error(format!("an argument is not usable: {cause}"), "see `help(scenc.Suite.dataset)`"))?;
    let mut drawing = Drawing::default();
    drawing.seed = arguments.seed;
    drawing.level = arguments.level;
    drawing.steps = arguments.steps.map(|(fewest, most)| fewest..=most);
    drawing.relevant = arguments.relevant;
    drawing.expose = arguments.expose;
    drawing.balance = arguments.balance;
    Ok(drawing)
}
