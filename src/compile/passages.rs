//! Words a scenario a step at a time, so that a variant's text can be held against its base's.

use crate::check::{Contract, Scenario};
use crate::diagnostic::Result;
use crate::eval;
use crate::value::Type;
use crate::vary::{self, Mapping, Mention, NameWords, Prompt, Spellings, Vocabulary, Worded};
use crate::wording::{Language, Worder, Wording, built_in};

pub struct Passages<'a> {
    contract: &'a Contract,
    /// `None` where the phrasebooks have errors. The variants then get only the checks that need no text.
    wording: Option<(&'a Wording, Worder<'a>)>,
    vocabulary: Vocabulary,
}

impl<'a> Passages<'a> {
    pub fn new(contract: &'a Contract, wording: Option<&'a Wording>) -> Self {
        // A suite's language may extend any of these built-in books, whatever its own name is.
        let always = ["en", "zh", "mixed"];
        let used = wording.iter().flat_map(|wording| &wording.languages).map(|language| &*language.name);
        let names = always.into_iter().chain(used.filter(|name| !always.contains(name)));
        let books = names.filter_map(|name| built_in(contract.edition, name));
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
                spellings: language.themed(scenario),
                rules: language.layout.prompt([&language.rules_for(scenario), "", ""])
                    + &language.conversation_texts_for(scenario),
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

impl Passages<'_> {
    fn books_for<'s>(&'s self, scenario: &'s Scenario) -> impl Iterator<Item = &'s Language> {
        let languages = self.wording.iter().flat_map(|(wording, _)| &wording.languages);
        languages.map(|language| language.themed(scenario))
    }
}

impl NameWords for Passages<'_> {
    fn has_word(&self, base: &Scenario, name: &str) -> bool {
        self.books_for(base).any(|book| !book.forms_of(name).is_empty())
    }

    fn is_newer_than_edition_1(&self, base: &Scenario) -> bool {
        self.books_for(base).any(Language::words_names_as_prose)
    }
}

impl Spellings for Language {
    fn of_name(&self, name: &str) -> Vec<String> {
        self.forms_of(name).into_iter().map(String::from).collect()
    }

    fn of_number(&self, ty: &Type, number: i64) -> Vec<String> {
        self.notation(ty).map(|notation| notation.spellings(number)).unwrap_or_default()
    }

    fn read(&self, ty: &Type, text: &str) -> Vec<(i64, usize)> {
        self.notation(ty).map(|notation| notation.read(text)).unwrap_or_default()
    }
}
