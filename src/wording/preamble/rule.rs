//! Lets a rule print the contract's constants, `{{ capacity() }}`, and hidden defaults, `{{ price }}`.
//!
//! A template's values cannot borrow the contract. So a call is first only noted, and the rule is rendered
//! again once the noted calls have been run.

use std::collections::BTreeSet;
use std::sync::Arc;

use minijinja::Value as Jinja;

use super::calls::{CallProblem, RuleFunction, SharedCallLog};
use super::names::{CONSTANTS, ContractNames, HIDDEN, is_free};
use crate::analysis::field_read_by;
use crate::check::{Contract, FieldId, Operand, Role, RoutineId, StepKind};
use crate::diagnostic::{Diagnostic, count};
use crate::eval::Machine;
use crate::limits::RULE_CALLS;
use crate::value::{Json, Name, from_json};
use crate::wording::engine::Template;
use crate::wording::language::Language;
use crate::wording::prose::TemplatePieces;
use crate::wording::template_text::TemplateText;

/// A compiled rule, with the constants and defaults that it names.
pub struct Rule {
    pub template: Template,
    variables: Vec<(Name, Jinja)>,
    calls: Arc<SharedCallLog>,
}

impl Rule {
    /// `variables` are those that it will be rendered with.
    pub fn compile(
        text: &TemplateText,
        variables: &[&str],
        names: &ContractNames,
        language: &mut Language,
    ) -> Result<Rule, Diagnostic> {
        let used = [variables, &[HIDDEN, CONSTANTS], &names.used_by(text)].concat();
        // The long list of all the names is needed only to suggest one in an error.
        let template = (language.engine.add(text, &used))
            .or_else(|_| language.engine.add(text, &[used, names.all()].concat()))?;
        Rule::new(template, names, language)
    }

    fn new(template: Template, names: &ContractNames, language: &Language) -> Result<Rule, Diagnostic> {
        let used: BTreeSet<&str> = TemplatePieces::of(&template.text.source).names().collect();
        let calls = Arc::new(SharedCallLog::default());
        let members = used.iter().filter(|name| names.members.contains(*name) && is_free(name));
        // Of two variables with one name, the later counts.
        let mut variables: Vec<(Name, Jinja)> =
            members.map(|&member| (member.into(), Jinja::from_safe_string(member.into()))).collect();
        let mut functions = Vec::new();
        for (&name, &routine) in used.iter().filter_map(|name| names.functions.get_key_value(name)) {
            let function = Jinja::from_object(RuleFunction { routine, calls: calls.clone() });
            variables.extend(is_free(name).then(|| (name.into(), function.clone())));
            functions.push((name, function));
        }
        let mut defaults = Vec::new();
        let named: Vec<(&&str, &FieldId)> = if used.contains(HIDDEN) {
            names.defaults.iter().collect()
        } else {
            used.iter().filter_map(|name| names.defaults.get_key_value(name)).collect()
        };
        for (&name, &at) in named {
            let field = &names.contract.state[at];
            let default = language.amounts_for(&template).convert(&field.ty, &field.default, None)?;
            variables.extend(names.is_bare_default(name).then(|| (name.into(), default.clone())));
            defaults.push((name, default));
        }
        variables.push((CONSTANTS.into(), Jinja::from_pairs(functions)));
        variables.push((HIDDEN.into(), Jinja::from_pairs(defaults)));
        Ok(Rule { template, variables, calls })
    }

    /// `machine` runs the calls, so that all the rules of a book share one supply of fuel.
    pub fn render(
        &self,
        language: &Language,
        machine: &mut Machine,
        context: &[(&str, Jinja)],
    ) -> Result<String, Diagnostic> {
        let own = self.variables.iter().map(|(name, value)| (&**name, value.clone()));
        let context = Jinja::from_pairs(own.chain(context.iter().cloned()));
        let text = &self.template.text;
        loop {
            let rendered = language.engine.render(&self.template, context.clone());
            let mut calls = self.calls.lock();
            let wanted = std::mem::take(&mut calls.wanted);
            let problem = calls.problem.take();
            if wanted.is_empty() {
                return match problem {
                    Some(CallProblem::Failed(problem)) => Err(problem.or_at(Some(&text.span()))),
                    Some(CallProblem::NotCalled(routine)) => Err(not_called(machine.contract, routine, text)),
                    None => rendered,
                };
            }
            if calls.results.len() + wanted.len() > RULE_CALLS {
                let message = format!("this rule passes the limit of {RULE_CALLS} different calls");
                return Err(Diagnostic::at(&text.span(), message).hint("let one function return a list"));
            }
            for (call, args) in wanted {
                let result = run(machine, call.routine, args.as_deref(), language, &self.template);
                calls.results.insert(call, result);
            }
        }
    }
}

fn not_called(contract: &Contract, routine: RoutineId, text: &TemplateText) -> Diagnostic {
    let name = contract.routines[routine].name();
    let mut hint = format!("call it: `{name}(…)`");
    if contract.state.iter().any(|field| field.name == *name && field.role == Role::Hidden) {
        hint += &format!("; the hidden field is `{HIDDEN}.{name}`");
    }
    Diagnostic::at(&text.span(), format!("`{name}` is a function")).hint(hint)
}

fn run(
    machine: &mut Machine,
    at: RoutineId,
    args: Option<&[Json]>,
    language: &Language,
    template: &Template,
) -> Result<Jinja, Diagnostic> {
    let text = &template.text;
    let contract = machine.contract;
    let routine = &contract.routines[at];
    let name = routine.name();
    let refuse = |reason: &str, hint: &str| {
        Diagnostic::new(format!("a rule cannot print `{name}`, which {reason}")).hint(hint)
    };
    let hint = "a rule is the same for every scenario; call a function that depends only on its arguments";
    if routine.writes {
        return Err(refuse("changes the state", hint));
    }
    if let Some(field) = field_read_by(contract, at).map(|field| &contract.state[field]) {
        let default = format!("for the default of that field, write `{{{{ {HIDDEN}.{} }}}}`", field.name);
        let hint = if field.role == Role::Hidden { &default } else { hint };
        return Err(refuse(&format!("reads the state field `{}`", field.name), hint));
    }
    let Some(result) = &routine.result else { return Err(refuse("has no result", "give it one with `->`")) };
    let params = &routine.params.fields;
    let signature: Vec<String> = params.iter().map(|param| format!("{}: {}", param.name, param.ty)).collect();
    let usage = format!(
        "it is `{name}({})`; give the arguments in order, and a quantity as a whole number of its base unit",
        signature.join(", ")
    );
    let Some(args) = args else {
        return Err(Diagnostic::new(format!("`{name}` cannot take these arguments")).hint(usage));
    };
    if args.len() != params.len() {
        let message =
            format!("`{name}` takes {}, and is given {}", count(params.len(), "argument"), args.len());
        return Err(Diagnostic::new(message).hint(usage));
    }
    let mut operands = Vec::new();
    for (param, arg) in params.iter().zip(args) {
        let value = from_json(&param.ty, arg).map_err(|mismatch| {
            Diagnostic::new(format!("`{name}` cannot take this `{}`: {mismatch}", param.name)).hint(&usage)
        })?;
        operands.push(Operand::from(value));
    }
    let asked = machine.step(&StepKind::Ask { routine: at, args: operands }.into());
    asked.map_err(|fault| fault.explain(&format!("where a rule calls `{name}`"), Some(&text.span())))?;
    language.amounts_for(template).convert(result, &machine.answer().items()[0], None)
}
