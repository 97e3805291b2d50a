//! Tests one clause around its real operands, where its phrasing could not be proved.

use std::collections::BTreeSet;

use super::Checker;
use super::claims::{Claim, class_of};
use super::hints::Hints;
use super::raw::raw_print;
use super::report::Likeness;
use super::search::{RivalVerdict, SearchResult, search};
use super::twins::twins_of;
use super::values::sample_operands;
use crate::check::{Contract, Operand, Say, fits, literal};
use crate::diagnostic::{Diagnostic, WarningKind, shorten};
use crate::eval::Machine;
use crate::value::visible::quoted;
use crate::value::{Field, Name, Type, Value, conform};
use crate::wording::clause::Clause;
use crate::wording::engine::Template;
use crate::wording::marks::mark;
use crate::wording::memo::{MemoTopic, Remembered};
use crate::wording::phrasing::{Form, QUOTES, quoted_twice};
use crate::wording::slot::Slot;
use crate::wording::speaker::{Speaker, Spoken, Voice, operands_of, with_operands_of};
use crate::wording::template_text::TemplateText;

/// How many other phrasings that cannot be read back are tried on a clause's operands.
const MOST_SIBLINGS: usize = 64;

/// A clause under test.
struct TestedClause<'t> {
    clause: &'t Clause,
    voice: &'t Voice<'t>,
    template: &'t Template,
    /// Its text, with a mark for each inner clause.
    text: String,
    operands: Vec<(&'t Type, Operand)>,
}

impl TestedClause<'_> {
    fn own_text(&self) -> Option<&TemplateText> {
        (!matches!(self.voice, Voice::Form(form) if !form.phrasing.is_own)).then_some(&self.template.text)
    }
}

impl<'s> Checker<'s, '_> {
    pub(super) fn test(&mut self, clause: &Clause, voice: &Voice<'s>) -> Result<(), Diagnostic> {
        let speaker = self.speaker;
        let Some(template) = voice.template() else { return Ok(()) };
        let mut key = None;
        let mut text = String::new();
        if let Voice::Form(form) = voice {
            key = Some(speaker.memo.borrow_mut().key(MemoTopic::Tested, [(form.id, clause)]));
            if key.is_some_and(|key| speaker.memo.borrow().get(key).is_some()) {
                return Ok(());
            }
            speaker.render(&mut text, clause, form)?;
        } else {
            text = speaker.try_render(clause, voice).unwrap_or_default();
        }
        let subject = TestedClause {
            clause,
            voice,
            template,
            text,
            operands: operands_of(speaker.contract, clause, voice),
        };
        self.check_complete(&subject)?;
        self.check_printed_safely(&subject)?;
        let is_exempt = match clause.slot {
            Slot::Remark(_) => true,
            Slot::Initial => self.layout_makes_up_for(template),
            _ => clause.say().is_some_and(|say| say.verbatim),
        };
        let holds_in_any_state = is_exempt || self.check_one_meaning(&subject)?;
        if let Some(key) = key.filter(|_| holds_in_any_state) {
            speaker.memo.borrow_mut().keep(key, Remembered::Passed);
        }
        Ok(())
    }

    /// Whether words for the initial state may leave parts to the JSON in the layout.
    ///
    /// Under the built-in layout, a field that they never mention is taken for a slip.
    fn layout_makes_up_for(&self, template: &Template) -> bool {
        let Speaker { contract, language, .. } = self.speaker;
        let is_mentioned = |field: &Field| template.facts.names.contains(&*field.name);
        language.layout_frame.prints("initial_state")
            && (language.own.section("layout").next().is_some()
                || contract.shown.fields().iter().all(is_mentioned))
    }

    /// Fails if the text is empty, or leaves out an inner clause.
    fn check_complete(&self, subject: &TestedClause) -> Result<(), Diagnostic> {
        let TestedClause { clause, text, template, .. } = subject;
        let refuse =
            |message: String, hint: String| Err(Diagnostic::at(&template.text.span(), message).hint(hint));
        match (subject.voice, clause.say()) {
            (Voice::Form(_), _) if text.is_empty() && clause.slot != Slot::Initial => {
                refuse("this phrasing says nothing".into(), "write its text, or limit it with `when`".into())
            }
            (Voice::Form(_), _) => {
                let mut names = clause.slot.inner_names(self.speaker.contract).into_iter().enumerate();
                names.find(|(at, _)| !text.contains(mark(*at))).map_or(Ok(()), |(_, name)| {
                    refuse(format!("this phrasing leaves out `{name}`"), format!("add `{{{{ {name} }}}}`"))
                })
            }
            _ if text.is_empty() => refuse("this wording says nothing".into(), "write the step's text".into()),
            (_, Some(say)) if !say.verbatim => self.part_left_out(subject, say).map_or(Ok(()), |(name, part)| {
                let hint = format!("add `{{{{ {name} }}}}`; or write `say verbatim {{ … }}`, and no variant will change it");
                refuse(format!("this wording leaves out `{}`", shorten(&part.describe(self.speaker.contract), 100)), hint)
            }),
            _ => Ok(()),
        }
    }

    /// An inner clause with no operand to change, which a `say` neither prints nor names.
    fn part_left_out<'t>(&self, subject: &TestedClause<'t>, say: &Say) -> Option<(&'s str, &'t Clause)> {
        let contract = self.speaker.contract;
        let text = subject.text.to_lowercase();
        let is_printed = |inner: &Clause| {
            self.speaker
                .text_of(inner, &mut Spoken::default())
                .is_ok_and(|inner| text.contains(&inner.to_lowercase()))
        };
        let named = self.speaker.inner_names(subject.clause).into_iter().zip(&subject.clause.inner);
        let (printed, unprinted): (Vec<_>, Vec<_>) = named.partition(|(_, inner)| is_printed(inner));
        let is_named = |part: &Clause| {
            let name = part
                .path
                .map_or(Name::new(part.slot.key(contract).1), |at| contract.paths[at].label())
                .to_lowercase();
            let names = |text: &str| text.contains(&name) || text.contains(&name.replace('_', " "));
            // A text that is all prose may have translated the name.
            names(&text)
                || (printed.is_empty()
                    && say.texts.iter().any(|(_, other)| names(&other.text.to_lowercase())))
        };
        unprinted.into_iter().find_map(|(name, inner)| {
            let mut parts = Vec::new();
            inner.walk(&mut |part| {
                parts.extend(
                    (part.operands.is_empty() && part.inner.is_empty() && part.slot != Slot::Group)
                        .then_some(part),
                )
            });
            parts.into_iter().find(|part| !is_named(part)).map(|part| (name, part))
        })
    }

    /// Fails if the template prints a text without its escapes, or inside a second pair of quotes.
    fn check_printed_safely(&self, subject: &TestedClause) -> Result<(), Diagnostic> {
        let TestedClause { clause, voice, template, text, operands } = subject;
        if matches!(voice, Voice::Form(form) if form.plan.is_some()) {
            return Ok(());
        }
        let joiners = &self.speaker.language.joiners;
        let step_break = match joiners.between_steps.trim_matches(' ') {
            "" => format!("{}{}", joiners.full_stop, joiners.between_steps),
            _ => joiners.between_steps.clone(),
        };
        let mut values = BTreeSet::new();
        operands.iter().for_each(|(ty, operand)| {
            operand.value.each_leaf(ty, |_, leaf| values.extend(leaf.as_text().cloned()))
        });
        let may_quote_twice = matches!(voice, Voice::Form(_))
            && QUOTES.iter().any(|(open, _)| text.contains(&format!("{open}\"")));
        for value in &values {
            let is_quoted_twice =
                |(open, close): &(char, char)| text.contains(&format!("{open}{}{close}", quoted(value)));
            if may_quote_twice && QUOTES.iter().any(is_quoted_twice) {
                return Err(quoted_twice(&template.text));
            }
            let render_with = |other: &str| {
                let replace = &mut |_: &Type, leaf: &Value| {
                    if leaf.as_text() == Some(value) { Value::text(other) } else { leaf.clone() }
                };
                let changed = operands
                    .iter()
                    .map(|(ty, one)| Operand { value: one.value.map_leaves(ty, replace), ..one.clone() });
                self.speaker.try_render(&with_operands_of(clause, voice, &changed.collect::<Vec<_>>()), voice)
            };
            if let Some(what) = raw_print(
                value,
                text,
                &step_break,
                template.facts.filters.contains("raw_lines"),
                &render_with,
            ) {
                let shown = shorten(&literal(&Type::Text, &Value::Text(value.clone())), 80);
                let hint = "`~`, `join`, `replace` and the like lose a text's quotes and escapes; print it with `{{ … }}`, `bare` or `listed`";
                return Err(Diagnostic::at(
                    &template.text.span(),
                    format!("this template prints `{shown}` raw, with {what}"),
                )
                .hint(hint));
            }
        }
        Ok(())
    }

    /// Fails if other operands, or another step, would give the same text. Says whether the result holds in any state.
    fn check_one_meaning(&mut self, subject: &TestedClause) -> Result<bool, Diagnostic> {
        let TestedClause { clause, voice, .. } = *subject;
        let speaker = self.speaker;
        let form = voice.form();
        // The built-in words for numbers lose no digit, and the language's proof covers the words for units.
        let is_built_in_spelling = form.is_some_and(|form| !form.phrasing.is_own && form.plan.is_none())
            && matches!(&subject.operands[..], [(ty, _)] if matches!(ty.required(), Type::Quantity(_)))
            && speaker.language.is_unambiguous
            && self.keeps_numerals(subject.template);
        let finding = if is_built_in_spelling || form.is_some_and(|form| speaker.is_proved(form)) {
            SearchResult::default()
        } else {
            self.search_around(subject, form)
        };
        if let Some(operands) = &finding.rival {
            return Err(self.likeness(subject, &with_operands_of(clause, voice, operands), None));
        }
        if let Some((rival, sibling)) = self.sibling_rival(subject) {
            return Err(self.likeness(subject, &rival, Some(sibling)));
        }
        if finding.is_partial {
            self.warn(WarningKind::PartlyTested, &subject.template.text, || {
                Diagnostic::new("a value is too large to test every part of it against this template")
                    .hint("a plain template, of only holes, loops and simple conditions, is proved for values of any size")
            });
        }
        if let (Some(operands), Slot::Initial) = (&finding.ruled_out, &clause.slot) {
            let rival = with_operands_of(clause, voice, operands);
            self.warn(WarningKind::ReliesOnInvariant, &subject.template.text, || {
                let [real, rival] =
                    Likeness { real: &[clause], rival: &[&rival], text: "" }.described(speaker.contract);
                Diagnostic::new(
                    "only an invariant tells part of the initial state, which this text leaves out",
                )
                .hint(format!(
                    "`{rival}` would read as `{real}` does; print that part, or state the invariant in a rule"
                ))
            });
        }
        let depends_on_state = prints_state(subject.template, form)
            || (finding.ruled_out.is_some() && form.is_some_and(|form| form.phrasing.depends_on_state()));
        if !depends_on_state {
            self.claim(subject, clause, &subject.text);
        }
        if form.is_none() && !depends_on_state {
            self.claim_on_samples(subject);
        }
        Ok(!depends_on_state)
    }

    /// Claims `text` for `clause`, which is the subject's own or has other operands.
    fn claim(&mut self, subject: &TestedClause, clause: &Clause, text: &str) {
        let Speaker { contract, language, .. } = self.speaker;
        let text = self.as_sentence(text, clause, subject.voice);
        self.findings.claims.push(Claim::new(contract, language, clause, text, subject.own_text().cloned()));
    }

    /// Also claims the text that a `say` gives for sample operands. "Make it 3" and "Make it 4" differ, and still do
    /// not tell which field each is about.
    fn claim_on_samples(&mut self, subject: &TestedClause) {
        let TestedClause { clause, voice, operands, .. } = subject;
        let samples = sample_operands(operands.iter().map(|(ty, _)| *ty));
        let fit = operands.iter().zip(&samples).all(|((ty, _), one)| conform(ty, &one.value).is_ok());
        if samples.is_empty() || !fit || !clause.inner.is_empty() {
            return;
        }
        let clause = with_operands_of(clause, voice, &samples);
        if let Some(text) = self.speaker.try_render(&clause, voice).filter(|text| *text != subject.text) {
            self.claim(subject, &clause, &text);
        }
    }

    /// Whether it prints quantities whole, in the built-in words.
    fn keeps_numerals(&self, Template { facts, text, .. }: &Template) -> bool {
        facts.filters.is_empty()
            && facts.numbers.is_empty()
            && !text.source.contains("number")
            && self.speaker.language.own.section("quantities").next().is_none()
    }

    fn search_around(&self, subject: &TestedClause, form: Option<&Form>) -> SearchResult {
        let TestedClause { clause, voice, .. } = *subject;
        let speaker = self.speaker;
        let contract = speaker.contract;
        let guard = form.and_then(|form| form.phrasing.guard.as_ref());
        let mut hints = Hints::new(&speaker.language.engine.words, guard, subject.template);
        hints.keeps_numerals = self.keeps_numerals(subject.template);
        if let (Some(states), Some(guard)) = (speaker.states, guard.filter(|guard| guard.depends_on_state)) {
            hints.add_state(contract, states, &guard.template);
        }
        if let Some(states) = speaker.states.filter(|_| prints_state(subject.template, form)) {
            hints.add_state(contract, states, subject.template);
        }
        hints.twins = form.map(|form| twins_of(speaker, clause, form)).unwrap_or_default();
        search(&subject.operands, &subject.text, &hints, &mut |operands| {
            let rival = with_operands_of(clause, voice, operands);
            if !self.reads_alike(subject, &rival, voice) {
                return RivalVerdict::Differs;
            }
            let is_possible = match clause.slot {
                Slot::Initial => keeps_invariants(contract, &rival),
                _ => form.is_none_or(|form| speaker.may_word(form, &rival)),
            };
            if is_possible { RivalVerdict::ReadsAlike } else { RivalVerdict::RuledOut }
        })
    }

    /// The same operands in another step, or for another field, under a phrasing that the reader cannot try.
    fn sibling_rival(&self, subject: &TestedClause) -> Option<(Clause, &'s Form)> {
        let clause = subject.clause;
        let contract = self.speaker.contract;
        let class = class_of(contract, &clause.slot, clause.path);
        let own_types = clause.slot.operand_types(contract, clause.path);
        let unreadable = |form: &&Form| form.flat.is_none();
        let related = self.speaker.language.catalogue.choices.iter().filter(|choices| {
            (choices.path == clause.path) != (choices.slot == clause.slot)
                && choices.forms.iter().any(|form| unreadable(&form))
                && class_of(contract, &choices.slot, choices.path) == class
                && choices.slot.inner_names(contract).len() == clause.inner.len()
                && choices.slot.inner_actions(contract) == clause.slot.inner_actions(contract)
        });
        let fitting = related.filter(|choices| {
            let types = choices.slot.operand_types(contract, choices.path);
            let mut each = types.iter().zip(&own_types).zip(&clause.operands);
            types.len() == own_types.len()
                && each.all(|((ty, own), operand)| {
                    let is_alike = ty.kind() == own.kind() && fits(ty, own.required(), false);
                    is_alike
                        && (ty.is_optional() || !operand.value.is_null())
                        && conform(ty, &operand.value).is_ok()
                })
        });
        let siblings = fitting
            .flat_map(|choices| choices.forms.iter().filter(unreadable).map(move |form| (choices, form)));
        siblings.take(MOST_SIBLINGS).find_map(|(choices, form)| {
            let rival = Clause {
                slot: choices.slot.clone(),
                path: choices.path,
                source: None,
                memo_key: None,
                ..clause.clone()
            };
            (self.speaker.may_word(form, &rival) && self.reads_alike(subject, &rival, &Voice::Form(form)))
                .then_some((rival, form))
        })
    }

    /// Whether a clause of another meaning gives the subject's text, once both have their capital and full stop.
    fn reads_alike(&self, subject: &TestedClause, rival: &Clause, voice: &Voice) -> bool {
        let Some(text) = self.speaker.try_render(rival, voice) else { return false };
        let [one, other] = [&subject.text, &text].map(|text| self.speaker.style().without_full_stop(text));
        let is_alike = one == other
            || (one.chars().skip(1).eq(other.chars().skip(1))
                && self.as_sentence(one, subject.clause, subject.voice)
                    == self.as_sentence(other, rival, voice));
        is_alike && !rival.means_the_same(subject.clause, self.speaker.contract)
    }

    fn as_sentence(&self, text: &str, clause: &Clause, voice: &Voice) -> String {
        let starts_with_data = match voice {
            Voice::Form(form) if form.plan.is_some() => {
                self.speaker.render(&mut String::new(), clause, form).unwrap_or(false)
            }
            _ => false,
        };
        let keeps_case = clause.position.is_nested || clause.slot == Slot::Initial || starts_with_data;
        if keeps_case || self.speaker.keeps_case(text, clause, voice) {
            text.into()
        } else {
            self.speaker.style().capitalised(text)
        }
    }

    fn likeness(&self, subject: &TestedClause, rival: &Clause, sibling: Option<&Form>) -> Diagnostic {
        let speaker = self.speaker;
        let text = self.as_sentence(&subject.text, subject.clause, subject.voice);
        let likeness = Likeness { real: &[subject.clause], rival: &[rival], text: &text };
        let sibling = sibling.map(|form| &form.phrasing).filter(|phrasing| phrasing.is_own);
        let own = subject.own_text().map(|text| (&subject.clause.slot, text));
        let templates: Vec<_> = own
            .into_iter()
            .chain(sibling.map(|phrasing| (&phrasing.slot, &phrasing.template.text)))
            .collect();
        likeness.report(
            speaker.contract,
            &speaker.language.name,
            likeness.suspects(speaker.contract, speaker.language, &templates),
        )
    }
}

/// Whether the template prints the state. With no form, it is that of a `say`.
fn prints_state(template: &Template, form: Option<&Form>) -> bool {
    form.map_or(template.facts.given.contains("state"), |form| form.phrasing.prints_state)
}

/// Whether a scenario could start from the state that this clause shows.
pub fn keeps_invariants(contract: &Contract, initial: &Clause) -> bool {
    let shown = Value::record(initial.operands.iter().map(|operand| operand.value.clone()).collect());
    Machine::start(contract, contract.state_showing(&shown)).is_ok()
}
