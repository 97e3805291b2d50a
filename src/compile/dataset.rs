//! Fresh items on demand, with no file.

use std::sync::Mutex;

use super::{Compiled, Drawing, Poser, Suite};
use crate::diagnostic::{Result, Warnings};
use crate::generate::{Generator, Split};
use crate::release::{Content, Item};
use crate::wording::Worder;

/// An endless sequence of fresh items in one language. Any number of threads may draw from it at once.
///
/// Item `i` depends only on the suite, on what [`Suite::dataset`] was given, and on `i`. So items are drawn
/// independently, and a small space of problems repeats.
pub struct Dataset<'a> {
    suite: &'a Suite,
    generator: Generator<'a>,
    poser: Poser<'a>,
    language: usize,
    split: Split,
    /// They remember what they have tested, so one is kept for each thread that has drawn.
    idle_worders: Mutex<Vec<Worder<'a>>>,
}

impl Suite {
    /// Fails, with the cause, if its first item cannot be drawn.
    pub fn dataset(&self, drawing: &Drawing, language: &str, split: Split) -> Result<Dataset<'_>> {
        let suite = self.replying(drawing.reply)?;
        let chosen = suite.choose_languages(&[language.into()])?;
        let generator = Generator::new(&suite.contract, suite.settings_for(drawing, &[])?)?;
        let dataset = Dataset {
            suite,
            poser: Poser::for_drawing(suite, &generator.questions(), drawing.seed)?,
            language: chosen.iter().take_while(|is_chosen| !**is_chosen).count(),
            generator,
            split,
            idle_worders: Mutex::default(),
        };
        dataset.item(0).map(|_| dataset)
    }
}

impl Dataset<'_> {
    /// Draws a scenario, derives its answer and words it, with the checks that a row of a release gets.
    pub fn item(&self, index: u64) -> Result<Item> {
        let Suite { contract, wording, .. } = self.suite;
        let drawn = self.generator.in_split(self.split, index)?;
        let content = Content::of(contract, &drawn.scenario);
        // A process that was forked while another thread held the lock would wait for ever.
        let idle = self.idle_worders.try_lock().ok().and_then(|mut idle| idle.pop());
        let mut worder = idle.unwrap_or_else(|| Worder::in_language(contract, wording, self.language));
        let compiled = Compiled::of_drawn(drawn, &content, &mut worder)?;
        if let Ok(mut idle) = self.idle_worders.try_lock() {
            idle.push(worder);
        }
        let posed = self.poser.pose_drawn(&compiled, self.language..self.language + 1, index)?;
        let scenario = &compiled.case.scenario;
        let reply_key = self.poser.wanted(self.language, scenario, &posed).key(contract, scenario);
        Ok(Item { reply_key, ..self.suite.item(compiled, content, self.language, &posed)? })
    }

    /// What planning it has found, such as an answer that cannot be reached.
    pub(crate) fn warnings(&self) -> Warnings {
        self.generator.warnings().without(&self.suite.files.settings.accepted_warnings)
    }
}
