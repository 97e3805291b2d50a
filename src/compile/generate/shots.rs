//! Finds the shots of a generated release before its first row is written.
//!
//! A look ahead finds the problems that the release will hold, so that shots can avoid them and change no row. It
//! covers every shard, so all have the same shots. Beyond its reach, a scenario that is a shot is passed over.

use foldhash::HashSet;

use super::excluded::{Excluded, Standing};
use super::select::{Offer, Selector};
use super::{GenerateOptions, Shard, candidate};
use crate::compile::shots::{Kind, Search, Shots};
use crate::compile::{Poser, Suite};
use crate::diagnostic::Result;
use crate::generate::Generator;

/// How far the look ahead reaches. Short scenarios are the ones that are few, and so may come again.
const FORESEEN_STEPS: usize = 100_000;

pub struct Foresight<'a> {
    pub suite: &'a Suite,
    pub options: &'a GenerateOptions,
    pub generator: &'a Generator<'a>,
    pub killers: &'a [u64],
    pub excluded: &'a Excluded,
    pub is_distinct: bool,
}

impl Foresight<'_> {
    pub fn shots(&self, poser: &Poser) -> Result<Shots> {
        let Foresight { suite, generator, excluded, .. } = *self;
        if suite.protocol.shots == 0 {
            return Ok(Shots::default());
        }
        let coming = self.problems()?;
        let search = Search {
            suite,
            poser,
            languages: 0..suite.wording.languages.len(),
            draw: &|number| {
                generator.candidate(number).map(|candidate| (candidate.drawn.ok(), candidate.work))
            },
            is_taken: &|scenario, marks| {
                coming.contains(&marks.problem)
                    || excluded.standing(&suite.contract, scenario, marks.problem, None) != Standing::Free
                    || marks.prompts.iter().any(|prompt| excluded.has_prompt(*prompt))
            },
        };
        search.find(Kind::all_drawn(suite, generator))
    }

    fn problems(&self) -> Result<HashSet<u64>> {
        let mut problems = HashSet::default();
        let reach = (FORESEEN_STEPS / self.generator.settings().steps.end()) as u64;
        let shards = self.options.shard.of;
        for index in 0..shards.min(reach) {
            let options = GenerateOptions {
                count: self.options.count.min(reach),
                shard: Shard { index, of: shards },
                ..self.options.clone()
            };
            self.add_problems_of(&options, &mut problems)?;
        }
        Ok(problems)
    }

    fn add_problems_of(&self, shard: &GenerateOptions, problems: &mut HashSet<u64>) -> Result<()> {
        let mut selector = Selector::new(self.generator, self.is_distinct, shard);
        let mut found = 0;
        let mut position = 0;
        while found < shard.share() {
            let candidate = candidate(self.generator, self.killers, shard.shard.candidate(position))?;
            let offer = Offer::of(position, candidate, &self.suite.contract, self.excluded, self.is_distinct);
            position += 1;
            let (selected, stop) = selector.select(vec![offer]);
            found += selected.len() as u64;
            problems.extend(selected.iter().map(|one| one.identity.problem));
            if stop.is_some() {
                break;
            }
        }
        Ok(())
    }
}
