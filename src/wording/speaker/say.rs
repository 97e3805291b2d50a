//! A step's own wording. It speaks for the clauses inside the step too, and gets their texts as variables.

use std::rc::Rc;

use minijinja::Value as Jinja;

use super::{Speaker, Spoken, Voice, end_clause};
use crate::check::{Contract, Operand, Say, Verb};
use crate::diagnostic::Diagnostic;
use crate::value::{Type, Value};
use crate::wording::clause::{Clause, group};
use crate::wording::context::{Variables, clause_variables};
use crate::wording::engine::{Quoting, Template, WordedValue};
use crate::wording::slot::{SURROUNDINGS, Slot, is_action};
use crate::wording::template_text::TemplateText;

/// The clause whose variables a `say` on this step gets.
fn subject(step: &Clause) -> &Clause {
    match step.slot {
        Slot::Dont | Slot::If | Slot::IfElse => &step.inner[0],
        _ => step,
    }
}

impl<'s> Speaker<'s> {
    pub(super) fn write_said<'c>(
        &self,
        out: &mut String,
        step: &'c Clause,
        say: &Say,
        spoken: &mut Spoken<'s, 'c>,
    ) -> Result<bool, Diagnostic> {
        let language = self.language;
        let Some((_, source)) = say.texts.iter().find(|(name, _)| name.text == language.name) else {
            let hint = format!("add `{}: \"…\"`; every language words every step", language.name);
            return Err(Diagnostic::at(&say.span, format!("this `say` lacks `{}`", language.name)).hint(hint));
        };
        let subject = subject(step);
        let mut names = subject.slot.variables(self.contract);
        names.extend(matches!(subject.slot, Slot::Edit(Verb::Set) | Slot::Then).then_some("values"));
        names.extend(self.inner_names(step));
        // Inside a branch, nothing is known of the state.
        names.extend(SURROUNDINGS.into_iter().filter(|name| *name != "state" || step.position.knows_state));
        let text = TemplateText::at(&source.text, &source.span);
        let template = Rc::new(language.engine.prepare(&text, &names, Quoting::AsStyled)?);
        let voice = Voice::Say(template.clone());
        spoken.clauses.push((step, voice.clone()));
        let mut inner = Spoken::default();
        let variables = self.say_variables(step, &template, &mut inner)?;
        spoken.clauses.extend(inner.clauses);
        let text = language.engine.render(&template, Jinja::from_pairs(variables))?;
        spoken.keeps_case.get_or_insert_with(|| self.keeps_case(text.trim(), step, &voice));
        let start = out.len();
        out.push_str(text.trim());
        let is_sentence = end_clause(out, start, step.position, self.style());
        self.style().close_seam(out, start);
        Ok(is_sentence)
    }

    /// The variables of a `say` that print the step's inner clauses, in their order.
    pub fn inner_names(&self, step: &Clause) -> Vec<&'s str> {
        match step.slot {
            Slot::If | Slot::IfElse => Slot::IfElse.inner_names(self.contract),
            Slot::Routine(_) => step.slot.inner_names(self.contract),
            _ => Vec::new(),
        }
    }

    pub(super) fn say_variables<'c>(
        &self,
        step: &'c Clause,
        template: &Template,
        spoken: &mut Spoken<'s, 'c>,
    ) -> Result<Variables<'s>, Diagnostic> {
        let contract = self.contract;
        let amounts = self.language.amounts_for(template);
        let subject = subject(step);
        let mut variables = self.surroundings(template, self.ends)?;
        variables.extend(clause_variables(contract, subject, amounts)?);
        if let (Slot::Edit(Verb::Set) | Slot::Then, Some(path)) = (&subject.slot, subject.path) {
            let mut writes = Vec::new();
            subject.walk(&mut |write| writes.extend(&write.operands));
            let convert =
                |one: &&Operand| amounts.convert(&contract.paths[path].ty, &one.value, one.written.as_ref());
            variables
                .push(("values", writes.iter().rev().map(convert).collect::<Result<Vec<_>, _>>()?.into()));
        }
        for (at, name) in self.inner_names(step).into_iter().enumerate() {
            if !template.facts.names.contains(name) {
                continue;
            }
            let text = match step.inner.get(at) {
                Some(inner) => self.text_of(inner, spoken)?,
                None => self.text_of(&group(Vec::new()), &mut Spoken::default())?,
            };
            let Slot::Routine(routine) = step.slot else {
                variables.push((name, text.into()));
                continue;
            };
            let param = contract.routines[routine].params.fields.iter().find(|param| param.name == name);
            let ty = param.map_or(&Type::Unknown, |param| &param.ty);
            let data = amounts.convert(ty, &action_value(contract, ty, &step.inner[at]), None)?;
            let attributes = data.get_attr("args").unwrap_or_default();
            variables.push((name, Jinja::from_object(WordedValue { text, attributes, data, json: None })));
        }
        Ok(variables)
    }
}

fn action_value(contract: &Contract, ty: &Type, action: &Clause) -> Value {
    let (Type::Action(actions), Slot::Routine(routine)) = (ty, &action.slot) else { return Value::Null };
    let params = &contract.routines[*routine].params;
    let mut operands = action.operands.iter();
    let mut inner = action.inner.iter();
    let args = params.fields.iter().filter_map(|param| match is_action(&param.ty) {
        true => inner.next().map(|inner| action_value(contract, &param.ty, inner)),
        false => operands.next().map(|operand| operand.value.clone()),
    });
    let member = actions.members.iter().position(|member| member.name == params.name);
    member.map_or(Value::Null, |member| Value::action(member, args.collect()))
}

/// The operands that a voice must show: a form only the clause's own, and a `say` those inside it too.
pub fn operands_of<'c>(contract: &'c Contract, clause: &Clause, voice: &Voice) -> Vec<(&'c Type, Operand)> {
    let types = clause.slot.operand_types(contract, clause.path);
    let mut operands: Vec<_> = types.into_iter().zip(clause.operands.iter().cloned()).collect();
    for inner in clause.inner.iter().filter(|inner| speaks_for(clause, inner, voice)) {
        operands.extend(operands_of(contract, inner, voice));
    }
    operands
}

/// The clause with other values for [`operands_of`].
pub fn with_operands_of(clause: &Clause, voice: &Voice, operands: &[Operand]) -> Clause {
    fn replace(clause: &Clause, voice: &Voice, rest: &mut &[Operand]) -> Clause {
        let (own, after) = rest.split_at(clause.operands.len());
        *rest = after;
        let inner = clause.inner.iter().map(|inner| match speaks_for(clause, inner, voice) {
            true => replace(inner, voice, rest),
            false => inner.clone(),
        });
        Clause {
            operands: own.into(),
            inner: inner.collect(),
            slot: clause.slot.clone(),
            source: clause.source.clone(),
            memo_key: None,
            ..*clause
        }
    }
    replace(clause, voice, &mut &*operands)
}

fn speaks_for(outer: &Clause, inner: &Clause, voice: &Voice) -> bool {
    let is_verbatim = inner.say().is_some_and(|say| say.verbatim) && outer.slot != Slot::Dont;
    matches!(voice, Voice::Say(_)) && !is_verbatim
}
