//! Fresh items on demand, with no file.

use std::ops::Range;
use std::sync::Mutex;

use super::drawing::draw_settings;
use super::item::item_of;
use super::languages::choose_languages;
use super::shots::{Kind, Marks, Search, Shots};
use super::{Compiled, Drawing, Poser, Suite};
use crate::diagnostic::{Diagnostic, Result, Warnings};
use crate::generate::{Generator, Split};
use crate::release::{Content, Item};
use crate::wording::Worder;

/// An item that turns out to be one of the shots is drawn again, at most this many times.
const REDRAWS: u64 = 1_000;
/// Each redraw adds this to the item's number.
const REDRAW_STRIDE: u64 = 1 << 50;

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
    shots: Shots,
    /// A worder remembers which texts it has checked, so each is kept for the next draw.
    idle_worders: Mutex<Vec<Worder<'a>>>,
}

impl<'a> Dataset<'a> {
    pub(super) fn new(suite: &'a Suite, drawing: &Drawing, language: &str, split: Split) -> Result<Self> {
        let suite = suite.presented(drawing.presentation())?;
        let chosen = choose_languages(suite, &[language.into()])?;
        let generator = Generator::new(&suite.contract, draw_settings(suite, drawing, &[])?)?;
        let mut dataset = Dataset {
            suite,
            poser: Poser::for_drawing(suite, &generator.questions(), drawing.seed)?,
            language: chosen.iter().take_while(|is_chosen| !**is_chosen).count(),
            generator,
            split,
            shots: Shots::default(),
            idle_worders: Mutex::default(),
        };
        if suite.protocol.shots > 0 {
            dataset.shots = dataset.find_shots()?;
        }
        dataset.item(0).map(|_| dataset)
    }

    /// Draws a scenario, derives its answer and words it, with the checks that a row of a release gets.
    pub fn item(&self, index: u64) -> Result<Item> {
        let (compiled, content) = self.draw_apart_from_shots(index)?;
        let posed = self.poser.pose_drawn(&compiled, self.languages(), index)?;
        let shots = self.shots.before(self.suite, &compiled.case.scenario)?;
        item_of(self.suite, compiled, content, self.language, (&self.poser, &posed), &shots)
    }

    fn languages(&self) -> Range<usize> {
        self.language..self.language + 1
    }

    /// Shots are training problems in either split, so no test problem is ever shown with its answer.
    fn find_shots(&self) -> Result<Shots> {
        let search = Search {
            suite: self.suite,
            poser: &self.poser,
            languages: self.languages(),
            draw: &|number| Ok((Some(self.generator.in_split(Split::Train, number)?), 0)),
            is_taken: &|_, _| false,
        };
        let shots = search.find(Kind::all_drawn(self.suite, &self.generator))?;
        shots.check_enough(self.suite)?;
        Ok(shots)
    }

    fn draw_apart_from_shots(&self, index: u64) -> Result<(Compiled, Content)> {
        for redraw in 0..REDRAWS {
            let (compiled, content) = self.draw(index.wrapping_add(redraw * REDRAW_STRIDE))?;
            if self.shots.all.is_empty()
                || !self.shots.taken.holds(&Marks::of(self.suite, &compiled, self.languages())?)
            {
                return Ok((compiled, content));
            }
        }
        let problem = Diagnostic::new("the space is too small: the shots leave no problem for an item");
        Err(problem.hint("ask for fewer shots, or for more steps").into())
    }

    fn draw(&self, index: u64) -> Result<(Compiled, Content)> {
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
        Ok((compiled, content))
    }

    /// The warnings from planning the draws, such as an answer that cannot be reached.
    pub(crate) fn warnings(&self) -> Warnings {
        self.generator.warnings().without(&self.suite.files.settings.accepted_warnings)
    }
}
