//! Checks a variant's text. A transform changes values, and never the fixed words around them, so a remark
//! that speaks of "rex" goes on doing so after the dog has another name.
//!
//! The finished texts of base and variant are compared, a passage at a time. A name that is printed as
//! data follows the mapping from one to the other. A name that does not follow it is fixed text.

mod digits;
mod listing;
mod ordinary;
mod prompt;
mod scan;
mod varied;

use std::collections::{BTreeMap, BTreeSet};

pub use ordinary::Vocabulary;
pub use prompt::{Prompt, Spellings};

use super::mapping::Mapping;
use super::stated::operands;
use crate::check::{Contract, Scenario, Step, StepKind};
use crate::value::visible::quoted;
use crate::value::{Name, Type, Value};
use ordinary::Audience;
use scan::{Dictionary, InContext, Occurrence, folded, numbers, words};
use varied::{VariedType, as_name};

/// Fixed text that names something which the variant has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub language: String,
    pub spelled: String,
    /// The words around it.
    pub excerpt: String,
    /// The text had this word before the variant gave it to something.
    pub is_new_name: bool,
}

/// A scenario with its prompt in one language.
#[derive(Clone, Copy)]
pub struct Worded<'a> {
    pub scenario: &'a Scenario,
    pub prompt: &'a Prompt<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PromptPart {
    Rules,
    Initial,
    /// The step at position `at`, with the number that the prompt gives it, if any.
    Step {
        at: usize,
        number: Option<i64>,
    },
}

/// One part of a prompt, with what it holds of one type.
struct Passage<'a> {
    text: &'a str,
    /// The values that it words, of every type.
    data: Vec<(&'a Type, Value)>,
    occurrences: Vec<Occurrence>,
}

/// The words that were written for one step of one scenario.
enum OwnWords {
    Remark,
    /// The words of the step's `say`s, in small letters.
    Said(BTreeSet<String>),
}

/// The first place where the variant's text has not followed the mapping.
pub fn stale_mention(
    contract: &Contract,
    vocabulary: &Vocabulary,
    mapping: &Mapping,
    base: Worded,
    variant: Worded,
) -> Option<Mention> {
    let values = operands(contract, base.scenario);
    mapping.0.iter().find_map(|(type_name, map)| {
        let ty = contract.declared_type(type_name)?;
        let varied = VariedType::new(ty, map, values_of(ty, &values), variant.prompt)?;
        let comparison = TextComparison { contract, vocabulary, varied, base, variant };
        let mut number = 0;
        let steps = base.scenario.steps.iter().enumerate().map(|(at, step)| {
            number += i64::from(step.is_numbered());
            PromptPart::Step { at, number: step.is_numbered().then_some(number) }
        });
        steps
            .chain([PromptPart::Initial, PromptPart::Rules])
            .find_map(|part| comparison.stale_mention_in(part))
    })
}

fn values_of(ty: &Type, data: &[(&Type, Value)]) -> BTreeSet<Name> {
    let mut values = BTreeSet::new();
    for (whole, value) in data {
        value.each_leaf(whole, |of, leaf| values.extend(as_name(leaf).filter(|_| of.name() == ty.name())));
    }
    values
}

/// Compares the texts of a base and its variant, for one type in one language.
struct TextComparison<'a> {
    contract: &'a Contract,
    vocabulary: &'a Vocabulary,
    varied: VariedType<'a>,
    base: Worded<'a>,
    variant: Worded<'a>,
}

impl<'a> TextComparison<'a> {
    fn stale_mention_in(&self, part: PromptPart) -> Option<Mention> {
        let own_words = match part {
            PromptPart::Step { at, .. } => {
                OwnWords::of(&self.base.scenario.steps[at], self.base.prompt.language)
            }
            _ => OwnWords::Said(BTreeSet::new()),
        };
        let after = self.passage(self.variant, part);
        let mentions = self.mentions(&after, &own_words, self.variant);
        if mentions.is_empty() {
            return None;
        }
        let before = self.passage(self.base, part);
        let counts_before = tally(&before, &self.mentions(&before, &own_words, self.base));
        let counts_after = tally(&after, &mentions);
        let operands_before = values_of(self.varied.ty, &before.data);
        let may_print_state = self.contract.edition.knows_all_values_in_each_step();
        let is_stale = |&at: &usize| {
            let Occurrence { place, value, .. } = &after.occurrences[at];
            // Nothing in the variant has this name any more.
            let Some(old) = self.varied.in_base(value) else { return true };
            let in_variant = counts_after[value];
            let in_base = counts_before.get(&old).copied().unwrap_or_default();
            // The base may print an operand where it passes for an ordinary word, so each spelling counts.
            let expected = if operands_before.contains(&old) || (may_print_state && part != PromptPart::Rules)
            {
                in_base.spelled - in_base.listed.min(in_variant.listed)
            } else {
                in_base.meant
            };
            // Words that only the variant has come from a phrasing that a guard chose for its value.
            if in_variant.meant > expected && counts_before.contains_key(value) {
                return true;
            }
            // Shared wording may go through an enum's members, or a state's keys, in an order of its own.
            let may_enumerate = own_words.audience_of(&after.text[place.clone()]) == Audience::EveryScenario
                && (part == PromptPart::Initial || matches!(self.varied.ty, Type::Enum(_)));
            let is_in_same_place =
                before.occurrences.len() == after.occurrences.len() && before.occurrences[at].value == *value;
            is_in_same_place && !may_enumerate
        };
        let stale = &after.occurrences[mentions.iter().copied().find(is_stale)?];
        let found = InContext::new(after.text, &stale.place);
        let before_on_line = found.before.rsplit('\n').next().unwrap_or_default();
        let after_on_line = found.after.split('\n').next().unwrap_or_default();
        Some(Mention {
            language: self.variant.prompt.language.into(),
            spelled: found.word.into(),
            excerpt: [before_on_line, found.word, after_on_line].concat().trim().into(),
            is_new_name: self.varied.is_new(&stale.value),
        })
    }

    fn passage(&self, Worded { scenario, prompt }: Worded<'a>, part: PromptPart) -> Passage<'a> {
        let mut data = Vec::new();
        let text = match part {
            PromptPart::Rules => &prompt.rules,
            PromptPart::Initial => {
                data.push((&self.contract.shown, scenario.shown(self.contract)));
                &prompt.initial
            }
            PromptPart::Step { at, .. } => {
                let step = &scenario.steps[at];
                step.each_operand(self.contract, &mut |ty, operand| data.push((ty, operand.value.clone())));
                &prompt.steps[at]
            }
        };
        let mut occurrences = self.varied.occurrences(text);
        if part == PromptPart::Rules
            && let Some(notation) = self.varied.ty.notation()
        {
            // The rules show how a date is written by these examples, which are no values of the scenario.
            let examples = notation.examples().map(|number| Name::from(number.to_string()));
            occurrences.retain(|one| !examples.contains(&one.value));
        }
        if let PromptPart::Step { number: Some(number), .. } = part
            && let Some((label, _)) = numbers(text).next().filter(|(_, first)| *first == number)
        {
            occurrences.retain(|one| one.place != label);
        }
        Passage { text, data, occurrences }
    }

    /// The positions of the occurrences that single out a value which changes.
    fn mentions(&self, passage: &Passage, own_words: &OwnWords, worded: Worded) -> Vec<usize> {
        let Passage { text, occurrences, .. } = passage;
        if occurrences.is_empty() {
            return Vec::new();
        }
        let is_other_data = self.other_data(passage, worded);
        let is_mention = |&at: &usize| {
            let Occurrence { place, value, is_listed } = &occurrences[at];
            let found = InContext::new(text, place);
            // A name that only starts with another value is still this name.
            let end = if self.contract.edition.knows_all_values_in_each_step() {
                place.end
            } else {
                place.start + 1
            };
            let audience = own_words.audience_of(found.word);
            self.varied.changes(value)
                && !is_listed
                && is_other_data[place.start..end].contains(&false)
                && (audience == Audience::OneScenario
                    || !self.is_ordinary_in_book(value, &found, worded.prompt))
                && self.varied.is_meant(value, &found, audience, self.vocabulary)
        };
        (0..occurrences.len()).filter(is_mention).collect()
    }

    /// Whether shared wording has its own use for these letters, in a book that has a word for the name.
    ///
    /// The German "hat" is not the name "hat". The Spanish for "envelope" is also "about", and no list of ours knows
    /// the ordinary words of every language, so there only the word for a proper name is taken to be meant.
    fn is_ordinary_in_book(&self, value: &Name, found: &InContext, prompt: &Prompt) -> bool {
        let forms = prompt.spellings.of_name(value);
        let is_common_noun =
            matches!(self.varied.ty, Type::Symbol(_)) && value.starts_with(char::is_lowercase);
        self.contract.edition.renames_within_pools()
            && !(forms.is_empty() || found.is_quoted())
            && (is_common_noun || forms.iter().all(|form| folded(form) != folded(found.word)))
    }

    /// For each byte, whether it prints a value of another type.
    fn other_data(&self, passage: &Passage, Worded { scenario, prompt }: Worded) -> Vec<bool> {
        let is_other = |ty: &Type| ty.name() != self.varied.ty.name();
        let mut others = BTreeSet::new();
        let mut worded = Vec::new();
        for (ty, value) in &passage.data {
            value.each_leaf(ty, |of, leaf| match leaf {
                _ if !is_other(of) => {}
                Value::Int(number) if of.notation().is_some() => {
                    worded.extend(prompt.spellings.of_number(of, *number))
                }
                _ => others.extend(as_name(leaf)),
            });
        }
        // A phrasing may print values from the state, and the word for one may hold the word for another.
        if self.contract.edition.knows_all_values_in_each_step() {
            scenario.each_leaf(self.contract, &mut |of, leaf| match leaf {
                _ if !is_other(of) => {}
                Value::Int(number) => worded.extend(prompt.spellings.of_number(of, *number)),
                _ => {
                    worded.extend(leaf.as_text().into_iter().flat_map(|name| prompt.spellings.of_name(name)))
                }
            });
        }
        let mut is_data = vec![false; passage.text.len()];
        let in_quotes = Dictionary::new(others.iter().map(|value| (quoted(value), value.clone())));
        for (place, values) in in_quotes.find_in(passage.text) {
            is_data[place].fill(true);
            for value in values {
                others.remove(value);
            }
        }
        // The rest are printed bare, as a book's word, or line by line.
        for value in &others {
            worded.extend(value.split('\n').map(String::from).chain(prompt.spellings.of_name(value)));
        }
        for (place, _) in
            Dictionary::new(worded.into_iter().map(|spelling| (spelling, ()))).find_in(passage.text)
        {
            is_data[place].fill(true);
        }
        is_data
    }
}

/// How often a passage has one value.
#[derive(Clone, Copy, Default)]
struct OccurrenceCounts {
    /// Every stretch that is spelled as the value.
    spelled: usize,
    /// Those in a list that the transform only reorders.
    listed: usize,
    /// Those that a reader would take for the value.
    meant: usize,
}

fn tally<'p>(passage: &'p Passage, mentions: &[usize]) -> BTreeMap<&'p Name, OccurrenceCounts> {
    let mut counts = BTreeMap::<_, OccurrenceCounts>::new();
    for (at, occurrence) in passage.occurrences.iter().enumerate() {
        let of_value = counts.entry(&occurrence.value).or_default();
        of_value.spelled += 1;
        of_value.listed += usize::from(occurrence.is_listed);
        of_value.meant += usize::from(mentions.binary_search(&at).is_ok());
    }
    counts
}

impl OwnWords {
    fn of(step: &Step, language: &str) -> Self {
        let mut said = BTreeSet::new();
        step.walk(&mut |inner| {
            let texts = inner.say().into_iter().flat_map(|say| &say.texts);
            for (_, source) in texts.filter(|(name, _)| name.text == language) {
                said.extend(words(&source.text).map(folded));
            }
        });
        if matches!(step.kind, StepKind::Remark(_)) { OwnWords::Remark } else { OwnWords::Said(said) }
    }

    /// Who these words were written for. A step with a `say` may hold shared phrasings too, around it or
    /// inside it.
    fn audience_of(&self, spelled: &str) -> Audience {
        match self {
            OwnWords::Said(said)
                if said.is_empty() || words(spelled).any(|word| !said.contains(&folded(word))) =>
            {
                Audience::EveryScenario
            }
            _ => Audience::OneScenario,
        }
    }
}
