//! Reads one clause, by trying each phrasing from left to right.

use std::sync::Arc;

use super::holes::{Surroundings, fillings};
use super::{Kind, Reader, Reading};
use crate::check::Operand;
use crate::value::{Name, conform};
use crate::wording::clause::{Clause, Operands, Position};
use crate::wording::marks::split;
use crate::wording::phrasing::{Choices, Form};
use crate::wording::plan::{Flat, Part, Round};
use crate::wording::slot::Slot;
use crate::wording::soundness::hints::{Hints, character_kinds};
use crate::wording::soundness::values::sample;

/// How many guesses are made for the operands that a phrasing leaves out.
const MOST_GUESSES: usize = 256;
const MOST_DRAFTS: usize = 512;

/// A phrasing that has been matched as far as `end`.
#[derive(Clone, Default)]
struct Draft<'r> {
    end: usize,
    operands: Vec<(usize, Operand)>,
    inner: Vec<(usize, Reading<'r>)>,
    loose_names: Vec<Name>,
}

impl<'r> Reader<'r> {
    pub(super) fn clauses(&mut self, kind: Kind, position: Position, at: usize) -> Vec<Reading<'r>> {
        let contract = self.speaker.contract;
        let mut found = Vec::new();
        let all_choices = &self.speaker.language.catalogue.choices;
        self.work += all_choices.len();
        for choices in all_choices.iter().filter(|choices| kind.takes(contract, &choices.slot)) {
            for form in &choices.forms {
                for flat in form.flat.iter().flatten() {
                    for draft in self.drafts(&flat.parts, &choices.slot, position, at) {
                        found.extend(self.complete(draft, choices, (form, flat), position));
                    }
                }
            }
        }
        for (known, text) in
            self.real.unreadable.iter().filter(|(known, _)| kind.takes(contract, &known.slot))
        {
            let pieces = split(text, known.inner.len());
            let parts =
                pieces.flat_map(|(text, place)| [Some(Part::Text(text.into())), place.map(Part::Inner)]);
            let parts: Vec<Part> =
                parts.flatten().filter(|part| !matches!(part, Part::Text(text) if text.is_empty())).collect();
            let drafts = self.drafts(&parts, &known.slot, position, at);
            found.extend(drafts.into_iter().filter_map(|draft| draft.around(known.clone())));
        }
        found
    }

    fn drafts(&mut self, parts: &[Part], slot: &Slot, position: Position, at: usize) -> Vec<Draft<'r>> {
        let style = self.speaker.style();
        let fixed = |index: usize| match &parts[index] {
            Part::Text(text) if position.is_nested && index + 1 == parts.len() => {
                Some(style.without_full_stop(text))
            }
            Part::Text(text) => Some(&**text),
            _ => None,
        };
        if parts.is_empty() || fixed(0).is_some_and(|text| self.literal(text, at).is_none()) {
            return Vec::new();
        }
        let mut drafts = vec![Draft { end: at, ..Draft::default() }];
        for (index, part) in parts.iter().enumerate() {
            self.work += drafts.len();
            if let Some(text) = fixed(index) {
                drafts.retain_mut(|draft| self.literal(text, draft.end).map(|end| draft.end = end).is_some());
                continue;
            }
            let next = (index + 1 < parts.len()).then(|| fixed(index + 1)).flatten();
            drafts = drafts
                .iter()
                .flat_map(|draft| self.advance(draft, part, next, (slot, position)))
                .take(MOST_DRAFTS)
                .collect();
        }
        drafts
    }

    /// Reads a hole or an inner clause, which `next` must follow. One that was read before must be the same again.
    fn advance(
        &mut self,
        draft: &Draft<'r>,
        part: &Part,
        next: Option<&str>,
        (slot, position): (&Slot, Position),
    ) -> Vec<Draft<'r>> {
        let mut drafts = Vec::new();
        let goes_on = |reader: &Self, end: usize| next.is_none_or(|text| reader.literal(text, end).is_some());
        match part {
            Part::Hole(hole) => {
                let variable = hole.place.variable;
                let earlier = draft.operands.iter().find(|(known, _)| *known == variable);
                let starts_sentence = self.sentence_starts.contains(&draft.end);
                let printers = self.speaker.language.printers();
                let has_phrases = self.real.names.iter().any(|name| printers.words.is_phrase(name));
                let place = Surroundings { starts_sentence, has_phrases };
                for filling in fillings(hole, &self.text[draft.end..], place, printers) {
                    let end = draft.end + filling.length;
                    if goes_on(self, end)
                        && earlier.is_none_or(|(_, operand)| operand.value == filling.operand.value)
                    {
                        let mut draft = Draft { end, ..draft.clone() };
                        draft
                            .loose_names
                            .extend(filling.operand.value.as_text().filter(|_| filling.is_loose).cloned());
                        draft.operands.push((variable, filling.operand));
                        drafts.push(draft);
                    }
                }
            }
            Part::Inner(at) => {
                let contract = self.speaker.contract;
                let (kind, position) = match (slot, at) {
                    (Slot::Then, _) => (Kind::Written, Position::BRANCH),
                    (Slot::Dont, _) => (Kind::Forbidden, position.inner()),
                    (Slot::If | Slot::IfElse, 0) => (Kind::Test, position.inner()),
                    (Slot::If | Slot::IfElse, _) => (Kind::Branch, Position::BRANCH),
                    _ => {
                        let actions = &slot.inner_actions(contract)[*at];
                        (Kind::Action(actions.start, actions.end), position.inner())
                    }
                };
                let earlier = draft.inner.iter().find(|(known, _)| known == at);
                for reading in self.read(kind, position, draft.end).iter() {
                    let is_same = earlier
                        .is_none_or(|(_, first)| first.clause.means_the_same(&reading.clause, contract));
                    if is_same && goes_on(self, reading.end) {
                        self.work += reading.phrasings.len();
                        let mut draft = Draft { end: reading.end, ..draft.clone() };
                        draft.inner.push((*at, reading.clone()));
                        drafts.push(draft);
                    }
                }
            }
            _ => {}
        }
        drafts
    }

    /// The clauses that a matched phrasing can stand for, if its conditions and its guard hold.
    fn complete(
        &mut self,
        draft: Draft<'r>,
        choices: &Choices,
        (form, flat): (&'r Form, &Flat),
        position: Position,
    ) -> Vec<Reading<'r>> {
        let contract = self.speaker.contract;
        let inner = choices.slot.inner_names(contract).len();
        let Some(is_doubtful) = self.doubt(&draft, form) else { return Vec::new() };
        if !(0..inner).all(|at| draft.inner.iter().any(|(known, _)| *known == at)) {
            return Vec::new();
        }
        let mut readings = Vec::new();
        for operands in self.guesses(&draft, choices, form) {
            if !flat
                .conditions
                .iter()
                .all(|(condition, holds)| condition.holds(&operands, &[], Round::default()) == *holds)
            {
                continue;
            }
            let clause = Clause::new(choices.slot.clone(), choices.path, operands, Vec::new(), position);
            if !self.speaker.may_word(form, &clause) {
                self.depends_on_state |= form.phrasing.depends_on_state();
            } else if let Some(mut reading) = draft.clone().around(clause) {
                reading.phrasings.push(&form.phrasing);
                reading.is_doubtful |= is_doubtful;
                readings.push(reading);
            }
        }
        readings
    }

    /// Whether the draft's names without quotes are doubtful, or nothing if a reader would never take them for names.
    ///
    /// `go home` does not mean a place called "home" unless a row has one. A name is believed if it is part of a real
    /// one, or if the real phrasing itself can be cut so.
    fn doubt(&self, draft: &Draft, form: &Form) -> Option<bool> {
        let real = self.real;
        let is_real_phrasing = real.phrasings.iter().any(|phrasing| Arc::ptr_eq(phrasing, &form.phrasing));
        let kinds = real.names.iter().fold(0, |kinds, name| kinds | character_kinds(name));
        let mut is_doubtful = false;
        for name in draft
            .loose_names
            .iter()
            .filter(|name| !real.names.iter().any(|known| known.contains(name.as_str())))
        {
            // The book's own words are no names, even where they have got a capital.
            let lower = name.to_lowercase();
            let words = self.speaker.language.engine.words.values.values();
            let mut fixed_texts = words.chain(&form.phrasing.template.facts.printed_texts);
            if !is_real_phrasing || fixed_texts.any(|text| text.to_lowercase().contains(&lower)) {
                return None;
            }
            is_doubtful |= character_kinds(name) & !kinds != 0;
        }
        Some(is_doubtful)
    }

    /// The operands that were read, with guesses for those that the phrasing leaves out.
    fn guesses(&mut self, draft: &Draft, choices: &Choices, form: &Form) -> Vec<Operands> {
        let mut all = vec![Operands::new()];
        for (at, ty) in
            choices.slot.operand_types(self.speaker.contract, choices.path).into_iter().enumerate()
        {
            if let Some((_, operand)) = draft.operands.iter().find(|(known, _)| *known == at) {
                all.iter_mut().for_each(|operands| operands.push(operand.clone()));
                continue;
            }
            let phrasing = &form.phrasing;
            let mut hints =
                Hints::new(&self.speaker.language.engine.words, phrasing.guard.as_ref(), &phrasing.template);
            let guard = phrasing.guard.as_ref().filter(|guard| guard.reads_state);
            if let (Some(states), Some(guard)) = (self.speaker.states, guard) {
                hints.add_state(self.speaker.contract, states, &guard.template);
            }
            let mut values = hints.mentioned(ty);
            values.push(sample(ty, 0));
            values.retain(|value| conform(ty, value).is_ok());
            let with_each = |operands: &Operands| {
                let operands = operands.clone();
                values
                    .iter()
                    .map(move |value| operands.iter().cloned().chain([value.clone().into()]).collect())
            };
            all = all.iter().flat_map(with_each).take(MOST_GUESSES).collect();
            self.work += 100 * all.len();
        }
        all
    }
}

impl<'r> Draft<'r> {
    /// The reading in which this clause holds the inner clauses that were read.
    fn around(mut self, mut clause: Clause) -> Option<Reading<'r>> {
        self.inner.sort_by_key(|(at, _)| *at);
        self.inner.dedup_by_key(|(at, _)| *at);
        let mut phrasings = Vec::new();
        let mut is_doubtful = false;
        if !self.inner.is_empty() {
            clause.inner.clear();
        }
        for (_, inner) in self.inner {
            clause.inner.push(inner.clause);
            phrasings.extend(inner.phrasings);
            is_doubtful |= inner.is_doubtful;
        }
        let is_possible = match (&clause.slot, &clause.inner[..]) {
            (Slot::Then, [previous]) => previous.path == clause.path,
            (Slot::IfElse, [.., otherwise]) => otherwise.slot != Slot::Group || !otherwise.inner.is_empty(),
            _ => true,
        };
        is_possible.then_some(Reading { clause, end: self.end, phrasings, is_doubtful })
    }
}
