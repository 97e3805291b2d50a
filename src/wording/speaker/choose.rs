//! Chooses a clause's phrasing among those whose guards hold.

use std::cell::Cell;
use std::collections::BTreeSet;

use minijinja::Value as Jinja;
use smallvec::SmallVec;

use super::Speaker;
use crate::diagnostic::{Diagnostic, suggestion};
use crate::syntax::ast::Ident;
use crate::wording::clause::{Clause, Ends, Situation};
use crate::wording::context::{AmountStyle, clause_variables, end_variables, fact_variables, state_variable};
use crate::wording::language::Language;
use crate::wording::memo::{MemoTopic, Remembered};
use crate::wording::phrasing::{Choices, Form};

type Candidates<'s> = SmallVec<[&'s Form; 8]>;

/// A step's `@name`, which at least one of its clauses must use.
pub struct Pin<'c> {
    name: &'c Ident,
    is_used: Cell<bool>,
}

impl<'c> Pin<'c> {
    pub fn new(name: &'c Ident) -> Self {
        Pin { name, is_used: Cell::new(false) }
    }

    fn picks(&self, form: &Form) -> bool {
        form.phrasing.name.as_ref() == Some(&self.name.text)
    }

    pub fn check_used(&self, language: &Language) -> Result<(), Diagnostic> {
        if self.is_used.get() {
            return Ok(());
        }
        let Ident { text: name, span } = self.name;
        let phrasings = || language.catalogue.phrasings.iter();
        let Some(named) = phrasings().find(|phrasing| phrasing.name.as_ref() == Some(name)) else {
            let names: BTreeSet<&str> = phrasings().filter_map(|phrasing| phrasing.name.as_deref()).collect();
            let message = format!("`{}` has no phrasing named `{name}`", language.name);
            return Err(Diagnostic::at(span, message).hint(suggestion(name, names)));
        };
        let hint = match &named.guard {
            Some(guard) => {
                format!(
                    "it words another kind of step, or its guard is false here: `{}`",
                    guard.template.text.source
                )
            }
            None => "it words another kind of step".into(),
        };
        let message = format!("the phrasing `{name}` of `{}` does not apply to this step", language.name);
        Err(Diagnostic::at(span, message).hint(hint))
    }
}

impl<'s> Speaker<'s> {
    #[inline]
    pub(super) fn choices(&self, clause: &Clause) -> Result<&'s Choices, Diagnostic> {
        self.language.catalogue.find(&clause.slot, clause.path).ok_or_else(|| {
            self.language.no_wording_error(
                self.contract,
                &clause.slot,
                &format!("`{}`", clause.slot.key(self.contract).1),
            )
        })
    }

    #[inline]
    pub(super) fn choose(
        &self,
        clause: &Clause,
        choices: &'s Choices,
        pin: Option<&Pin>,
    ) -> Result<&'s Form, Diagnostic> {
        if choices.are_all_usual && pin.is_none() {
            return Ok(&choices.forms[clause.pick(choices.forms.len())]);
        }
        self.candidates(clause, choices, pin).map(|forms| forms[clause.pick(forms.len())])
    }

    /// The forms among which the clause's roll chooses. There is at least one.
    pub(super) fn candidates(
        &self,
        clause: &Clause,
        choices: &'s Choices,
        pin: Option<&Pin>,
    ) -> Result<Candidates<'s>, Diagnostic> {
        let situation = clause.situation(self.contract, self.states);
        let is_picked = |form: &Form| pin.is_some_and(|pin| pin.picks(form));
        let mut usual = Candidates::new();
        let mut others = Candidates::new();
        for form in &choices.forms {
            let is_usual = !form.phrasing.on_request;
            if (is_usual || is_picked(form)) && self.applies(form, clause, situation)? {
                if is_usual { &mut usual } else { &mut others }.push(form);
            }
        }
        if clause.position.is_nested && usual.len() > 1 {
            self.prefer_clauses(clause, &mut usual, &mut others)?;
        }
        if let Some(pin) = pin {
            others.sort_by_key(|form| form.phrasing.number);
            let picked: Candidates =
                usual.iter().chain(&others).copied().filter(|form| pin.picks(form)).collect();
            if !picked.is_empty() {
                pin.is_used.set(true);
                usual = picked;
            }
        }
        if usual.is_empty() {
            let Language { name, path, .. } = self.language;
            let message =
                format!("no phrasing of `{}` in `{name}` applies here", clause.slot.key(self.contract).1);
            return Err(Diagnostic::new(message)
                .hint(format!("in `{path}`, add one with no `when`, or `- inherit: true`")));
        }
        Ok(usual)
    }

    /// Drops the forms that are whole sentences, since a clause reads better inside another step. It does so only where
    /// one that is no sentence applies in any state.
    fn prefer_clauses(
        &self,
        clause: &Clause,
        usual: &mut Candidates<'s>,
        others: &mut Candidates<'s>,
    ) -> Result<(), Diagnostic> {
        let mut clauses = Candidates::new();
        let mut sentences = Candidates::new();
        for &form in usual.iter() {
            if self.is_sentence(form, clause)? { &mut sentences } else { &mut clauses }.push(form);
        }
        if !sentences.is_empty() && clauses.iter().any(|form| !form.phrasing.reads_state()) {
            *usual = clauses;
            others.extend(sentences);
        }
        Ok(())
    }

    fn is_sentence(&self, form: &Form, clause: &Clause) -> Result<bool, Diagnostic> {
        let mut text = String::new();
        match form.is_sentence {
            Some(is_sentence) => Ok(is_sentence),
            None => self.render(&mut text, clause, form).map(|_| self.style().is_sentence(&text)),
        }
    }

    #[inline]
    fn applies(&self, form: &Form, clause: &Clause, situation: Situation) -> Result<bool, Diagnostic> {
        let lacks_state = form.phrasing.prints_state && !clause.position.knows_state;
        if !form.at_ends[self.ends.index()] || lacks_state {
            return Ok(false);
        }
        if !form.situations[situation as usize] || !form.has_open_guard {
            return Ok(form.situations[situation as usize]);
        }
        if form.phrasing.reads_state() || form.phrasing.reads_ends {
            return self.run_guard(form, clause, situation, true);
        }
        let key = self.memo.borrow_mut().key(MemoTopic::Guard(situation as u8), [(form.id, clause)]);
        if let Some(Remembered::Holds(holds)) = self.memo.borrow().get(key) {
            return Ok(holds);
        }
        let holds = self.run_guard(form, clause, situation, true)?;
        self.memo.borrow_mut().keep(key, Remembered::Holds(holds));
        Ok(holds)
    }

    /// Whether the form could word a clause that no row need have. A guard that fails there does not hold.
    pub fn may_word(&self, form: &Form, clause: &Clause) -> bool {
        let situation = clause.situation(self.contract, self.states);
        let holds_at = |ends: Ends| {
            form.at_ends[ends.index()]
                && Speaker { ends, ..*self }.run_guard(form, clause, situation, false).unwrap_or(false)
        };
        // It may stand at any place in the scenario, so that what is found here holds wherever the step comes again.
        let places = Ends::distinct(form.phrasing.reads_ends);
        form.situations[situation as usize] && (!form.has_open_guard || places.iter().copied().any(holds_at))
    }

    fn run_guard(
        &self,
        form: &Form,
        clause: &Clause,
        situation: Situation,
        reports: bool,
    ) -> Result<bool, Diagnostic> {
        let Some(guard) = &form.phrasing.guard else { return Ok(true) };
        let mut variables = [fact_variables(situation), end_variables(self.ends)].concat();
        if guard.reads_state {
            let Some(states) = self.states.filter(|_| clause.position.knows_state) else { return Ok(false) };
            let state = self.state_variable.get_or_init(|| state_variable(self.contract, states.present));
            variables.push(("state", state.clone()));
        }
        variables.extend(clause_variables(self.contract, clause, AmountStyle::Numbers)?);
        let engine = &self.language.engine;
        match reports {
            true => engine.holds(&guard.template, Jinja::from_pairs(variables)),
            false => Ok(engine
                .try_render(&guard.template, Jinja::from_pairs(variables))
                .is_some_and(|text| !text.is_empty())),
        }
    }
}
