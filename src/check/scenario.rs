//! Checks scenarios and their steps against a contract.

use std::sync::Arc;

use super::literal::{entries_of, key_of};
use super::scope::{Mode, Scope};
use super::*;
use crate::diagnostic::{Error, Span, listed, suggestion};
use crate::limits::STEPS;
use crate::syntax::ast::{self, ExprKind, Ident};
use crate::value::quantity::Written;
use crate::value::{Name, Type, Value};

/// Gives the scenario only if it is sound.
pub fn check_scenario(contract: &Contract, source: &ast::Scenario, errors: &mut Error) -> Option<Scenario> {
    // A list of its own, because the shared one drops a repeated error, and the scenario would seem sound.
    let mut own_errors = Error::default();
    let scenario = Scope::new(contract, Mode::Literal, &mut own_errors).scenario(source);
    let is_sound = own_errors.is_empty() && !source.incomplete;
    errors.extend(own_errors);
    is_sound.then_some(scenario)
}

impl Scope<'_, '_> {
    fn scenario(&mut self, source: &ast::Scenario) -> Scenario {
        let contract = self.contract;
        let name = &source.name;
        self.refuse_repeated_lines(source);
        if source.families.is_empty() && !source.incomplete {
            self.refuse(
                &name.span,
                format!("`{}` has no family", name.text),
                "add a line such as `family basic`",
            );
        }
        if source.steps.is_empty() && !source.incomplete {
            self.refuse(&name.span, format!("`{}` has no steps", name.text), "a prompt needs at least one");
        }
        if source.steps.len() > STEPS {
            self.refuse(&name.span, format!("this scenario passes the limit of {STEPS} steps"), "split it");
            return Scenario::default();
        }
        let mut scenario = Scenario {
            name: name.text.clone(),
            family: source.families.first().map(|family| family.text.clone()).unwrap_or_default(),
            theme: source.themes.first().map(|theme| theme.text.clone()),
            theme_span: source.themes.first().map(|theme| theme.span.clone()),
            initial: contract.defaults(),
            span: Some(name.span.clone()),
            ..Scenario::default()
        };
        let errors_before = self.errors.len();
        let initial: Vec<_> =
            source.initials.iter().flat_map(|one| self.initial_fields(entries_of(one))).collect();
        for (field, value, span) in initial {
            let sound = self.errors.len() == errors_before;
            scenario.initial[field] = self.constant(value, &contract.state[field].ty, &span, sound);
        }
        for (at, step) in source.steps.iter().enumerate() {
            if matches!(step.kind, ast::StepKind::Ask(_)) && at + 1 < source.steps.len() {
                self.refuse(&step.span, "`ask` must be the last step", "a scenario has one answer");
            }
            scenario.steps.extend(self.step(step, true, &mut Self::operand));
        }
        let asks = source.steps.iter().any(|step| matches!(step.kind, ast::StepKind::Ask(_)));
        // An `ask` with an error is dropped, and a line with a syntax error may have been an `ask`.
        let is_answer_type_known = asks == scenario.asked().is_some() && (asks || !source.incomplete);
        if is_answer_type_known {
            self.answers(source, &mut scenario);
            if let Some(options) = source.options.first() {
                self.written_options(options, &mut scenario);
            }
        }
        scenario
    }

    fn refuse_repeated_lines(&mut self, source: &ast::Scenario) {
        let families = source.families.iter().map(|family| &family.span).skip(1).map(|span| (span, "family"));
        let initials = source.initials.iter().skip(1).map(|initial| (&initial.span, "initial"));
        let expects = source.expects.iter().skip(1).map(|expect| (&expect.span, "expect"));
        for (span, keyword) in families.chain(initials).chain(expects) {
            self.refuse(span, format!("a scenario has one `{keyword}`"), "merge it with the first");
        }
        let themes = source.themes.iter().skip(1).map(|theme| (&theme.span, "theme"));
        let options = source.options.iter().skip(1).map(|options| (&options.span, "options"));
        for (span, keyword) in themes.chain(options) {
            self.refuse(span, format!("a scenario has one line of `{keyword}`"), "remove one");
        }
    }

    fn answers(&mut self, source: &ast::Scenario, scenario: &mut Scenario) {
        let Type::Record(answer) = scenario.answer_type(self.contract) else { return };
        if answer.fields.is_empty() && !self.contract.gaps.hide_declarations() {
            let hint = "no state field is part of the answer, so end it with `ask function(…)`";
            self.refuse(&source.name.span, format!("`{}` asks for nothing", scenario.name), hint);
            return;
        }
        let fields = |scope: &mut Self, braces: &ast::Expr, conforms: bool| -> Vec<(usize, Value, Span)> {
            let errors_before = scope.errors.len();
            let fields = scope.some_fields(answer, entries_of(braces));
            let sound = conforms && scope.errors.len() == errors_before;
            let literal = |(at, value, span): (usize, Expr, Span)| {
                (at, scope.constant(value, &answer.fields[at].ty, &span, sound), span)
            };
            fields.into_iter().map(literal).collect()
        };
        for expect in &source.expects {
            let expected = fields(self, expect, true).into_iter();
            scenario.expect.extend(expected.map(|(field, value, span)| Expected { field, value, span }));
        }
        refuse_repeats(source.mistakes.iter().map(|(name, _)| name), "mistake", self.errors);
        for (name, braces) in &source.mistakes {
            let fields = fields(self, braces, false).into_iter().map(|(at, value, _)| (at, value)).collect();
            scenario.mistakes.push(OwnMistake {
                name: name.text.clone(),
                fields,
                span: Some(name.span.clone()),
            });
        }
    }

    /// The entries of an `initial`, each with its position in the whole state.
    pub fn initial_fields(&mut self, entries: &[ast::KeyValue]) -> Vec<(FieldId, Expr, Span)> {
        let contract = self.contract;
        let Type::Record(shown) = &contract.shown else { return Vec::new() };
        let position =
            |name: &str| contract.state.iter().position(|field| field.name == name).map(FieldId::new);
        let is_hidden =
            |key: &Ident| position(&key.text).is_some_and(|at| contract.state[at].role == Role::Hidden);
        if let Some(key) = entries.iter().map(key_of).find(is_hidden) {
            let hint = "the answer may depend only on what the prompt shows; reach that state with steps";
            self.refuse(&key.span, format!("`initial` cannot set the hidden field `{}`", key.text), hint);
            return Vec::new();
        }
        let fields = self.some_fields(shown, entries).into_iter();
        fields
            .filter_map(|(at, value, span)| Some((position(&shown.fields[at].name)?, value, span)))
            .collect()
    }

    fn operand(&mut self, expr: &ast::Expr, label: &Name, ty: &Type) -> Operand {
        let errors_before = self.errors.len();
        let (checked, written) = self.check_keeping_spelling(expr, label, ty);
        Operand { value: self.constant(checked, ty, &expr.span, self.errors.len() == errors_before), written }
    }

    /// Checks an operand. For an amount, it also gives the units in which that was written.
    pub fn check_keeping_spelling(
        &mut self,
        expr: &ast::Expr,
        label: &Name,
        ty: &Type,
    ) -> (Expr, Option<Written>) {
        match (&expr.kind, ty.required()) {
            (ExprKind::Amount(parts), Type::Quantity(_)) => {
                let ((checked, _), written) = self.amount(parts, Some(ty), &expr.span);
                (checked, written)
            }
            _ => (self.check_labelled(expr, label, ty), None),
        }
    }

    pub fn step<V>(
        &mut self,
        step: &ast::Step,
        is_top_level: bool,
        operand: &mut impl FnMut(&mut Self, &ast::Expr, &Name, &Type) -> V,
    ) -> Option<Step<V>> {
        let kind = match &step.kind {
            ast::StepKind::Remark(_) | ast::StepKind::Ask(_) if !is_top_level => {
                self.refuse(
                    &step.span,
                    "this cannot stand inside another step",
                    "move it to a line of its own",
                );
                return None;
            }
            ast::StepKind::Remark(name) => StepKind::Remark(name.text.clone()),
            ast::StepKind::Call(call) => {
                let (routine, args) = self.step_call(call, RoutineKind::Operation, operand)?;
                StepKind::Call { routine, args }
            }
            ast::StepKind::Ask(call) => {
                let (routine, args) = self.step_call(call, RoutineKind::Function, operand)?;
                StepKind::Ask { routine, args }
            }
            _ if self.contract.has_operations() => {
                let names =
                    listed(self.contract.routines_of(RoutineKind::Operation).map(|(_, one)| one.name()));
                let message = "a contract with operations takes only calls and remarks";
                self.refuse(
                    &step.span,
                    message,
                    format!("so that no scenario bypasses its rules; call {names}"),
                );
                return None;
            }
            ast::StepKind::Edit { verb, field, values } => self.edit(*verb, field, values, operand)?,
            ast::StepKind::Dont(inner) => match &inner.kind {
                ast::StepKind::Edit { verb, values, .. } if verb.can_be_forbidden(values.len()) => {
                    StepKind::Dont(Box::new(self.step(inner, false, operand)?))
                }
                _ => {
                    let hint =
                        "it goes before one `set`, `correct`, `add`, `remove` or `clear`, with no `then`";
                    self.refuse(&inner.span, "`dont` takes one simple step", hint);
                    return None;
                }
            },
            ast::StepKind::If { field, test, value, then, otherwise } => {
                let condition = self.condition(field, *test, value, operand);
                let mut each = |steps: &[ast::Step]| {
                    steps.iter().filter_map(|one| self.step(one, false, operand)).collect()
                };
                let then = each(then);
                let otherwise = each(otherwise);
                let (path, value) = condition?;
                StepKind::If { path, test: *test, value, then, otherwise }
            }
        };
        if let (Some(phrasing), Some(_)) = (&step.phrasing, &step.say) {
            self.refuse(&phrasing.span, "a step takes `@` or `say`, not both", "remove one of them");
        }
        let source =
            StepSource { span: step.span.clone(), phrasing: step.phrasing.clone(), say: step.say.clone() };
        Some(Step { kind, source: Some(Arc::new(source)) })
    }

    fn edit<V>(
        &mut self,
        verb: Verb,
        field: &Ident,
        values: &[ast::Expr],
        operand: &mut impl FnMut(&mut Self, &ast::Expr, &Name, &Type) -> V,
    ) -> Option<StepKind<V>> {
        let at = self.step_path(field)?;
        let path = &self.contract.paths[at];
        if !path.takes(verb) {
            let hint = match verb {
                Verb::Clear => "only an optional or a collection can be cleared; use `set`",
                Verb::Add => "`add` takes a list, set or table",
                _ => "`remove` takes a list, set, table or map, whose members hold nothing `unordered`",
            };
            self.refuse(
                &field.span,
                format!("cannot `{}` here: `{}` is `{}`", verb.word(), path.name, path.ty),
                hint,
            );
            return None;
        }
        if let (Verb::Correct, Some(second)) = (verb, values.get(1)) {
            self.refuse(&second.span, "`correct` takes one value", "chain writes with `set … then …`");
        }
        let ty = path.operand(verb).unwrap_or(&Type::Unknown);
        let values = values.iter().map(|value| operand(self, value, &path.label(), ty)).collect();
        Some(StepKind::Edit { verb, path: at, values })
    }

    fn condition<V>(
        &mut self,
        field: &Ident,
        test: Test,
        value: &ast::Expr,
        operand: &mut impl FnMut(&mut Self, &ast::Expr, &Name, &Type) -> V,
    ) -> Option<(PathId, V)> {
        let at = self.step_path(field)?;
        let path = &self.contract.paths[at];
        let Some(ty) = path.compared(test) else {
            let hint = match test {
                Test::Equal | Test::NotEqual => {
                    "a reader could not tell whether order counts; use `has` or `lacks`"
                }
                Test::Has | Test::Lacks => {
                    "`has` and `lacks` look in a list, set, table or map, whose members hold nothing `unordered`"
                }
                _ => "only integers, quantities and instants have an order",
            };
            self.refuse(
                &field.span,
                format!("cannot test `{}` with `{}`: it is `{}`", path.name, test.word(), path.ty),
                hint,
            );
            return None;
        };
        Some((at, operand(self, value, &path.label(), ty)))
    }

    fn step_path(&mut self, field: &Ident) -> Option<PathId> {
        let contract = self.contract;
        let name = &field.text;
        if let Some(at) = contract.path(name) {
            self.note_path(field, &contract.paths[at]);
            return Some(at);
        }
        if contract.state.iter().any(|declared| declared.name == *name) {
            let hint = "a step can name only what the prompt shows";
            self.refuse(&field.span, format!("`{name}` is hidden"), hint);
        } else {
            let hint = suggestion(name, contract.paths.iter().map(|path| &*path.name));
            self.unknown(field, |_| Choices::Paths, format!("unknown field `{name}`"), hint);
        }
        None
    }

    /// Notes each name of `a.b.c`.
    fn note_path(&self, written: &Ident, path: &Path) {
        let span = &written.span;
        let mut ty = &self.contract.state[path.field].ty;
        let mut names = written.text.split('.').zip(span.text().split('.'));
        let mut start = span.range().start;
        let mut note = |kind: &dyn Fn() -> ReferentKind, ty: &Type| {
            let Some((name, spaced)) = names.next() else { return };
            self.contract.names.note(&span.source.span(start..start + spaced.len()), name, kind, Some(ty));
            start += spaced.len() + 1;
        };
        note(&|| ReferentKind::StateField, ty);
        for &member in &path.members {
            let record = ty;
            ty = &record.fields()[member].ty;
            note(&|| ReferentKind::Field(record.name().cloned().unwrap_or_default()), ty);
        }
    }

    fn step_call<V>(
        &mut self,
        call: &ast::Call,
        kind: RoutineKind,
        operand: &mut impl FnMut(&mut Self, &ast::Expr, &Name, &Type) -> V,
    ) -> Option<(RoutineId, Vec<V>)> {
        let contract = self.contract;
        let name = &call.name.text;
        let Some((at, routine)) = contract.routines_of(kind).find(|(_, routine)| routine.name() == name)
        else {
            let hint = match contract.routine(name).map(|at| contract.routines[at].kind) {
                Some(RoutineKind::Action) => "it is an action; pass it to an operation".into(),
                Some(RoutineKind::Function) => {
                    format!("it is a function; to ask for its result, write `ask {name}(…)`")
                }
                Some(RoutineKind::Operation) => "it is an operation; call it without `ask`".into(),
                None => suggestion(name, contract.routines_of(kind).map(|(_, routine)| &**routine.name())),
            };
            let what = if kind == RoutineKind::Operation { "operation" } else { "function" };
            self.unknown(
                &call.name,
                |_| Choices::Routines(Some(kind)),
                format!("unknown {what} `{name}`"),
                hint,
            );
            return None;
        };
        self.note(&call.name, || ReferentKind::Routine, None);
        if kind == RoutineKind::Function && !routine.can_be_asked() {
            self.refuse(
                &call.name.span,
                format!("`{name}` cannot be asked"),
                "it must give a result and change nothing",
            );
            return None;
        }
        let args = self.arguments(call, &routine.params, |scope, arg, param| {
            operand(scope, arg, &param.name, &param.ty)
        })?;
        Some((at, args))
    }
}
