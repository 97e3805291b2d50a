//! Words a scenario a step at a time, so that a variant's text can be held against its base's.

use crate::check::{Contract, Scenario};
use crate::diagnostic::Result;
use crate::eval;
use crate::release::Layout;
use crate::vary::{self, Mapping, Mention, Prompt, Vocabulary, Worded};
use crate::wording::{Worder, Wording, built_in};

pub struct Passages<'a> {
    contract: &'a Contract,
    /// A suite whose phrasebooks are at fault has none, and its variants get the other checks.
    wording: Option<(&'a Wording, Worder<'a>)>,
    vocabulary: Vocabulary,
}

impl<'a> Passages<'a> {
    pub fn new(contract: &'a Contract, wording: Option<&'a Wording>) -> Self {
        // A language of any name may extend any of them.
        let books = ["en", "zh", "mixed"].into_iter().filter_map(|name| built_in(contract.edition, name));
        Passages {
            contract,
            wording: wording.map(|wording| (wording, Worder::unchecked(contract, wording))),
            vocabulary: Vocabulary::new(contract, books),
        }
    }

    /// A prompt for each language; or none if the wording fails, which is reported where the rows are made.
    pub fn of(&mut self, scenario: &Scenario, worded_as: &Scenario) -> Vec<Prompt<'a>> {
        self.word(scenario, worded_as).unwrap_or_default()
    }

    fn word(&mut self, scenario: &Scenario, worded_as: &Scenario) -> Result<Vec<Prompt<'a>>> {
        let Some((wording, worder)) = &mut self.wording else { return Ok(Vec::new()) };
        worder.begin(scenario, worded_as)?;
        let mut prompts = Vec::new();
        for (language, instruction) in wording.languages.iter().zip(&mut worder.instructions) {
            prompts.push(Prompt {
                language: &language.name,
                value_words: language.value_words(),
                rules: Layout::parse(&language.layout)?.prompt([language.preamble(scenario), "", ""]),
                initial: std::mem::take(instruction),
                steps: Vec::new(),
            });
        }
        eval::run_watched(self.contract, scenario, |step, machine| {
            worder.step(step, &machine.state, &scenario.initial)?;
            for (prompt, instruction) in prompts.iter_mut().zip(&mut worder.instructions) {
                prompt.steps.push(std::mem::take(instruction));
            }
            Ok(())
        })?;
        Ok(prompts)
    }

    /// The first place, in any language, where the variant's text has not followed the mapping.
    pub fn stale_mention(
        &mut self,
        base: &Scenario,
        base_prompts: &[Prompt],
        variant: &Scenario,
        mapping: &Mapping,
    ) -> Option<Mention> {
        let variant_prompts = self.of(variant, base);
        base_prompts.iter().zip(&variant_prompts).find_map(|(before, after)| {
            let base = Worded { scenario: base, prompt: before };
            let variant = Worded { scenario: variant, prompt: after };
            vary::stale_mention(self.contract, &self.vocabulary, mapping, base, variant)
        })
    }
}
