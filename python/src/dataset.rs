//! Fresh items by their index.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use pyo3::prelude::*;
use scenc::binding::{dataset_warnings, error};
use scenc::{Delivery, Drawing, Reply, Split, Suite};

use crate::item::Batch;
use crate::worker::{EnginePart, run, run_briefly};

/// Work that takes less than this need not listen for Ctrl-C.
const BRIEF_MICROS: u64 = 20_000;

type Borrowing<'a> = scenc::Dataset<'a>;

self_cell::self_cell!(
    struct WithSuite {
        owner: Arc<Suite>,
        #[not_covariant]
        dependent: Borrowing,
    }
);

#[pyclass(frozen, module = "scenc._native")]
pub struct Dataset {
    engine: EnginePart<WithSuite>,
    /// How long an item has lately taken at most, or `u64::MAX` before the first.
    micros_for_item: AtomicU64,
}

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
        Ok(Dataset { engine: EnginePart::new(dataset), micros_for_item: u64::MAX.into() })
    }
}

#[pymethods]
impl Dataset {
    fn warnings(&self, py: Python) -> PyResult<Vec<String>> {
        let dataset = self.engine.share();
        run(py, move || Ok(dataset.with_dependent(|_, dataset| dataset_warnings(dataset))))
    }

    #[expect(clippy::disallowed_methods, reason = "the time decides only which thread draws")]
    fn items(&self, py: Python, indices: Vec<u64>, as_text: bool) -> PyResult<Batch> {
        if indices.is_empty() {
            return Ok(Batch::new(Vec::new(), as_text));
        }
        let count = indices.len() as u64;
        let dataset = self.engine.share();
        let draw = move || {
            let start = Instant::now();
            let items = dataset.with_dependent(|_, dataset| {
                indices.into_iter().map(|index| dataset.item(index)).collect::<Result<_, _>>()
            })?;
            Ok((items, 1 + start.elapsed().as_micros() as u64 / count))
        };
        let expected = self.micros_for_item.load(Ordering::Relaxed);
        let is_brief = expected.saturating_mul(count) < BRIEF_MICROS;
        let (items, micros) = if is_brief { run_briefly(py, draw)? } else { run(py, draw)? };
        // One slow item makes the next few hundred count as slow.
        let recent = if expected == u64::MAX { 0 } else { expected - expected.div_ceil(256) };
        self.micros_for_item.store(micros.max(recent), Ordering::Relaxed);
        Ok(Batch::new(items, as_text))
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
        reply: Option<Reply>,
        deliver: Option<Delivery>,
        steps_per_turn: Option<usize>,
        calls_per_turn: Option<usize>,
        system: Option<bool>,
        shots: Option<usize>,
    }

    let arguments: Arguments = serde_json::from_str(json).map_err(|cause| {
        error(format!("an argument is not usable: {cause}"), "see `help(scenc.Suite.dataset)`")
    })?;
    let mut drawing = Drawing::default();
    drawing.seed = arguments.seed;
    drawing.level = arguments.level;
    drawing.steps = arguments.steps.map(|(fewest, most)| fewest..=most);
    drawing.relevant = arguments.relevant;
    drawing.expose = arguments.expose;
    drawing.balance = arguments.balance;
    drawing.reply = arguments.reply;
    drawing.deliver = arguments.deliver;
    drawing.steps_per_turn = arguments.steps_per_turn;
    drawing.calls_per_turn = arguments.calls_per_turn;
    drawing.system = arguments.system;
    drawing.shots = arguments.shots;
    Ok(drawing)
}
