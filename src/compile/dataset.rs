//! Fresh items on demand, with no file.

use std::sync::Mutex;

use super::{Compiled, Drawing, Suite};
use crate::diagnostic::{Result, Warnings};
use crate::generate::{Generator, Split};
use crate::release::{Content, Item};
use crate::wording::Worder;

/// About so many steps are drawn before any is worded, so that each stage finds its code in the processor's cache.
const STEPS_TOGETHER: usize = 160;

/// An endless sequence of fresh items in one language. Any number of threads may draw from it at once.
///
/// Item `i` depends only on the suite, on what [`Suite::dataset`] was given, and on `i`. So items are drawn
/// independently, and a small space of problems repeats.
pub struct Dataset<'a> {
    suite: &'a Suite,
    generator: Generator<'a>,
    language: usize,
    split: Split,
    /// They remember what they have tested, so one is kept for each thread that has drawn.
    idle_worders: Mutex<Vec<Worder<'a>>>,
}

impl Suite {
    /// Fails, with the cause, if its first item cannot be drawn.
    pub fn dataset(&self, drawing: &Drawing, language: &str, split: Split) -> Result<Dataset<'_>> {
        let chosen = self.choose_languages(&[language.into()])?;
        let dataset = Dataset {
            suite: self,
            language: chosen.iter().take_while(|is_chosen| !**is_chosen).count(),
            generator: Generator::new(&self.contract, self.settings_for(drawing, &[])?)?,
            split,
            idle_worders: Mutex::default(),
        };
        dataset.item(0).map(|_| dataset)
    }
}

impl Dataset<'_> {
    /// Draws a scenario, derives its answer and words it, with the checks that a row of a release gets.
    pub fn item(&self, index: u64) -> Result<Item> {
        self.items(&[index]).map(|mut items| items.remove(0))
    }

    /// As [`Dataset::item`] for each index, and a little quicker.
    pub fn items(&self, indices: &[u64]) -> Result<Vec<Item>> {
        let Suite { contract, wording, .. } = self.suite;
        // A process that was forked while another thread held the lock would wait for ever.
        let idle = self.idle_worders.try_lock().ok().and_then(|mut idle| idle.pop());
        let mut worder = idle.unwrap_or_else(|| Worder::in_language(contract, wording, self.language));
        let mut items = Vec::with_capacity(indices.len());
        for together in indices.chunks(STEPS_TOGETHER.div_ceil(*self.generator.settings().steps.end())) {
            let drawn = together.iter().map(|&index| self.generator.in_split(self.split, index));
            for drawn in drawn.collect::<Result<Vec<_>>>()? {
                let content = Content::of(contract, &drawn.scenario);
                let compiled = Compiled::of_drawn(drawn, &content, &mut worder)?;
                items.push(self.suite.item(compiled, content, self.language)?);
            }
        }
        if let Ok(mut idle) = self.idle_worders.try_lock() {
            idle.push(worder);
        }
        Ok(items)
    }

    /// What planning it has found, such as an answer that cannot be reached.
    pub(crate) fn warnings(&self) -> Warnings {
        self.generator.warnings().without(&self.suite.files.settings.accepted_warnings)
    }
}
