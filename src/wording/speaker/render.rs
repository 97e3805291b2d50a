//! Gives the text of one clause, by its plan or by the template engine, with marks for the clauses inside it.

use std::borrow::Cow;
use std::sync::Arc;

use minijinja::Value as Jinja;

use super::{Speaker, Spoken, Voice};
use crate::check::Operand;
use crate::diagnostic::Diagnostic;
use crate::limits::RENDERED_BYTES;
use crate::wording::clause::{Clause, Ends};
use crate::wording::context::{Variables, clause_variables, end_variables, worded_state};
use crate::wording::engine::Template;
use crate::wording::marks::mark;
use crate::wording::memo::{MemoTopic, Remembered};
use crate::wording::phrasing::Form;
use crate::wording::plan;

impl<'s> Speaker<'s> {
    /// Appends a form's text, with a mark for each inner clause. Says whether a plan starts it with a value.
    #[inline]
    pub fn render(&self, out: &mut String, clause: &Clause, form: &Form) -> Result<bool, Diagnostic> {
        let (Some(plan), Some(operands)) = (&form.plan, self.plain_operands(clause, form)) else {
            out.push_str(&self.remembered_text(clause, form)?);
            return Ok(false);
        };
        let start = out.len();
        let starts_with_data = plan::write(out, plan, &operands, self.language.printers());
        if out.len() - start > RENDERED_BYTES {
            return Err(form.phrasing.template.text.too_long());
        }
        if out[start..].starts_with(char::is_whitespace) || out[start..].ends_with(char::is_whitespace) {
            let text = out.split_off(start);
            out.push_str(text.trim());
        }
        Ok(starts_with_data)
    }

    /// As [`Speaker::render`], for a clause that no row need have. Nothing is kept, and a fault gives no text.
    pub fn try_render(&self, clause: &Clause, voice: &Voice) -> Option<String> {
        let template = voice.template()?;
        let variables = match voice {
            Voice::Form(form) if form.plan.is_some() => {
                let mut text = String::new();
                return self.render(&mut text, clause, form).ok().map(|_| text);
            }
            Voice::Form(form) => self.variables(clause, form),
            _ => self.say_variables(clause, template, &mut Spoken::default()),
        };
        let text = self.language.engine.try_render(template, Jinja::from_pairs(variables.ok()?))?;
        Some(text.trim().into())
    }

    /// Fails if the book lacks a form of one of the clause's names. A plan does not notice that.
    pub fn check_forms(&self, clause: &Clause, form: &Form) -> Result<(), Diagnostic> {
        let template = &form.phrasing.template;
        if !template.facts.inflects {
            return Ok(());
        }
        let variables = Jinja::from_pairs(self.variables(clause, form)?);
        self.language.engine.missing_form(template, variables).map_or(Ok(()), Err)
    }

    /// What a form's plan takes: the operands, and the parts of the state that it reads.
    ///
    /// Gives nothing if such a part is missing, or has a name that the proofs leave out.
    #[inline]
    pub fn plain_operands<'c>(&self, clause: &'c Clause, form: &Form) -> Option<Cow<'c, [Operand]>> {
        let mut operands = Cow::Borrowed(&clause.operands[..]);
        for state_read in &form.state_reads {
            let (ty, value) = state_read.read(self.contract, self.states?.present, &operands)?;
            let mut has_unproved_name = false;
            value.each_leaf(ty, |ty, leaf| has_unproved_name |= self.language.is_unproved_name(ty, leaf));
            if has_unproved_name {
                return None;
            }
            operands.to_mut().push(value.clone().into());
        }
        Some(operands)
    }

    fn remembered_text(&self, clause: &Clause, form: &Form) -> Result<Arc<str>, Diagnostic> {
        let mut memo = self.memo.borrow_mut();
        let key = memo.key(MemoTopic::Text, [(form.id, clause)]);
        if let Some(Remembered::Text(text)) = memo.get(key) {
            return Ok(text);
        }
        let template = &form.phrasing.template;
        let text = self.language.engine.render(template, Jinja::from_pairs(self.variables(clause, form)?))?;
        let text: Arc<str> = text.trim().into();
        if !form.phrasing.prints_state {
            memo.keep(key, Remembered::Text(text.clone()));
        }
        Ok(text)
    }

    /// `first`, `last` and `state`. They come before the operands, which hide them.
    pub(super) fn surroundings(&self, template: &Template, ends: Ends) -> Result<Variables<'s>, Diagnostic> {
        let mut variables = end_variables(ends);
        if let Some(states) = self.states.filter(|_| template.facts.given.contains("state")) {
            variables.push((
                "state",
                worded_state(self.contract, states.present, self.language.amounts_for(template))?,
            ));
        }
        Ok(variables)
    }

    /// All the variables of a form's template, with a mark for each inner clause.
    pub fn variables(&self, clause: &Clause, form: &Form) -> Result<Variables<'s>, Diagnostic> {
        let template = &form.phrasing.template;
        let mut variables = self.surroundings(template, form.ends_near(self.ends))?;
        variables.extend(clause_variables(self.contract, clause, self.language.amounts_for(template))?);
        let inner_names = clause.slot.inner_names(self.contract).into_iter().enumerate();
        variables.extend(inner_names.map(|(at, name)| (name, Jinja::from(mark(at).to_string()))));
        Ok(variables)
    }
}
