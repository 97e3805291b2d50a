//! Reads one clause, by trying each phrasing from left to right.

use std::sync::Arc;

use super::holes::{HoleSetting, fillings};
use super::{ClauseKind, ClauseReading, LineReader};
use crate::check::Operand;
use crate::value::{Name, conform};
use crate::wording::clause::{Clause, Operands, Position};
use crate::wording::marks::split;
use crate::wording::phrasing::{Choices, Form};
use crate::wording::plan::{Flat, PlanPart, Round};
use crate::wording::slot::Slot;
use crate::wording::soundness::hints::{Hints, character_kinds};
use crate::wording::soundness::values::sample;

/// How many guesses are made for the operands that a phrasing leaves out.
const MOST_GUESSES: usize = 256;
const MOST_PARTIAL_MATCHES: usize = 512;

/// A phrasing that has been matched as far as `end`.
#[derive(Clone, Default)]
struct PartialMatch<'r> {
    end: usize,
    operands: Vec<(usize, Operand)>,
    inner: Vec<(usize, ClauseReading<'r>)>,
    loose_names: Vec<Name>,
}

impl<'r> LineReader<'r> {
    pub(super) fn clauses(
        &mut self,
        kind: ClauseKind,
        position: Position,
        at: usize,
    ) -> Vec<ClauseReading<'r>> {
        let contract = self.speaker.contract;
        let mut found = Vec::new();
        let all_choices = &self.speaker.language.catalogue.choices;
        self.work += all_choices.len();
        for choices in all_choices.iter().filter(|choices| kind.takes(contract, &choices.slot)) {
            for form in &choices.forms {
                for flat in form.flat.iter().flatten() {
                    for partial in self.partial_matches(&flat.parts, &choices.slot, position, at) {
                        found.extend(self.complete(partial, choices, (form, flat), position));
                    }
                }
            }
        }
        for (known, text) in
            self.real.unreadable.iter().filter(|(known, _)| kind.takes(contract, &known.slot))
        {
            let pieces = split(text, known.inner.len());
            let parts = pieces
                .flat_map(|(text, place)| [Some(PlanPart::Text(text.into())), place.map(PlanPart::Inner)]);
            let parts: Vec<PlanPart> = parts
                .flatten()
                .filter(|part| !matches!(part, PlanPart::Text(text) if text.is_empty()))
                .collect();
            let partial_matches = self.partial_matches(&parts, &known.slot, position, at);
            found.extend(partial_matches.into_iter().filter_map(|partial| partial.around(known.clone())));
        }
        found
    }

    fn partial_matches(
        &mut self,
        parts: &[PlanPart],
        slot: &Slot,
        position: Position,
        at: usize,
    ) -> Vec<PartialMatch<'r>> {
        let style = self.speaker.style();
        let fixed = |index: usize| match &parts[index] {
            PlanPart::Text(text) if position.is_nested && index + 1 == parts.len() => {
                Some(style.without_full_stop(text))
            }
            PlanPart::Text(text) => Some(&**text),
            _ => None,
        };
        if parts.is_empty() || fixed(0).is_some_and(|text| self.literal(text, at).is_none()) {
            return Vec::new();
        }
        let mut partial_matches = vec![PartialMatch { end: at, ..PartialMatch::default() }];
        for (index, part) in parts.iter().enumerate() {
            self.work += partial_matches.len();
            if let Some(text) = fixed(index) {
                partial_matches.retain_mut(|partial| {
                    let Some(end) = self.literal(text, partial.end) else { return false };
                    partial.end = end;
                    true
                });
                continue;
            }
            let next = (index + 1 < parts.len()).then(|| fixed(index + 1)).flatten();
            partial_matches = partial_matches
                .iter()
                .flat_map(|partial| self.advance(partial, part, next, (slot, position)))
                .take(MOST_PARTIAL_MATCHES)
                .collect();
        }
        partial_matches
    }

    /// Reads a hole or an inner clause, which `next` must follow. One that was read before must be the same again.
    fn advance(
        &mut self,
        partial: &PartialMatch<'r>,
        part: &PlanPart,
        next: Option<&str>,
        (slot, position): (&Slot, Position),
    ) -> Vec<PartialMatch<'r>> {
        let mut partial_matches = Vec::new();
        let goes_on = |reader: &Self, end: usize| next.is_none_or(|text| reader.literal(text, end).is_some());
        match part {
            PlanPart::Hole(hole) => {
                let variable = hole.place.variable;
                let earlier = partial.operands.iter().find(|(known, _)| *known == variable);
                let starts_sentence = self.sentence_starts.contains(&partial.end);
                let printers = self.speaker.language.printers();
                let has_phrases = self.real.names.iter().any(|name| printers.words.is_phrase(name));
                let setting = HoleSetting { starts_sentence, has_phrases };
                for filling in fillings(hole, &self.text[partial.end..], setting, printers) {
                    let end = partial.end + filling.length;
                    if goes_on(self, end)
                        && earlier.is_none_or(|(_, operand)| operand.value == filling.operand.value)
                    {
                        let mut partial = PartialMatch { end, ..partial.clone() };
                        partial
                            .loose_names
                            .extend(filling.operand.value.as_text().filter(|_| filling.is_loose).cloned());
                        partial.operands.push((variable, filling.operand));
                        partial_matches.push(partial);
                    }
                }
            }
            PlanPart::Inner(at) => {
                let contract = self.speaker.contract;
                let (kind, position) = match (slot, at) {
                    (Slot::Then, _) => (ClauseKind::EarlierWrite, Position::BRANCH),
                    (Slot::Dont, _) => (ClauseKind::Prohibited, position.inner()),
                    (Slot::If | Slot::IfElse, 0) => (ClauseKind::Test, position.inner()),
                    (Slot::If | Slot::IfElse, _) => (ClauseKind::Branch, Position::BRANCH),
                    _ => {
                        let actions = &slot.inner_actions(contract)[*at];
                        (ClauseKind::Action(actions.start, actions.end), position.inner())
                    }
                };
                let earlier = partial.inner.iter().find(|(known, _)| known == at);
                for reading in self.read(kind, position, partial.end).iter() {
                    let is_same = earlier
                        .is_none_or(|(_, first)| first.clause.means_the_same(&reading.clause, contract));
                    if is_same && goes_on(self, reading.end) {
                        self.work += reading.phrasings.len();
                        let mut partial = PartialMatch { end: reading.end, ..partial.clone() };
                        partial.inner.push((*at, reading.clone()));
                        partial_matches.push(partial);
                    }
                }
            }
            _ => {}
        }
        partial_matches
    }

    /// The clauses that a matched phrasing can stand for, if its conditions and its guard hold.
    fn complete(
        &mut self,
        partial: PartialMatch<'r>,
        choices: &Choices,
        (form, flat): (&'r Form, &Flat),
        position: Position,
    ) -> Vec<ClauseReading<'r>> {
        let contract = self.speaker.contract;
        let inner = choices.slot.inner_names(contract).len();
        let Some(is_doubtful) = self.doubt_about_names(&partial, form) else { return Vec::new() };
        if !(0..inner).all(|at| partial.inner.iter().any(|(known, _)| *known == at)) {
            return Vec::new();
        }
        let mut readings = Vec::new();
        for operands in self.guesses(&partial, choices, form) {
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
            } else if let Some(mut reading) = partial.clone().around(clause) {
                reading.phrasings.push(&form.phrasing);
                reading.is_doubtful |= is_doubtful;
                readings.push(reading);
            }
        }
        readings
    }

    /// Whether the unquoted names in this match are doubtful. Gives nothing if a reader would never take them for names.
    ///
    /// `go home` does not mean a place called "home" unless a row has one. A name is believed if it is part of a real
    /// one, or if the real phrasing itself can be cut so.
    fn doubt_about_names(&self, partial: &PartialMatch, form: &Form) -> Option<bool> {
        let real = self.real;
        let is_real_phrasing = real.phrasings.iter().any(|phrasing| Arc::ptr_eq(phrasing, &form.phrasing));
        let kinds = real.names.iter().fold(0, |kinds, name| kinds | character_kinds(name));
        let mut is_doubtful = false;
        for name in partial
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
    fn guesses(&mut self, partial: &PartialMatch, choices: &Choices, form: &Form) -> Vec<Operands> {
        let mut all = vec![Operands::new()];
        for (at, ty) in
            choices.slot.operand_types(self.speaker.contract, choices.path).into_iter().enumerate()
        {
            if let Some((_, operand)) = partial.operands.iter().find(|(known, _)| *known == at) {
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

impl<'r> PartialMatch<'r> {
    /// The reading in which this clause holds the inner clauses that were read.
    fn around(mut self, mut clause: Clause) -> Option<ClauseReading<'r>> {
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
        is_possible.then_some(ClauseReading { clause, end: self.end, phrasings, is_doubtful })
    }
}
