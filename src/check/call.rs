//! Checks calls: of routines, of actions as values, and of built-in functions.

use std::sync::Arc;

use super::drawing::DRAWING_FUNCTIONS;
use super::fits::is_number;
use super::literal::build;
use super::notation::is_money;
use super::scope::{CallSite, Mode, Scope, Typed, placeholder};
use super::units::{MIXING_HINT, are_different_quantities};
use super::{Builtin, Choices, Expr, ReferentKind, RoutineKind, Shape};
use crate::diagnostic::{Span, listed, suggestion};
use crate::syntax::ast::{self, Call};
use crate::value::{ListKind, Record, Type};

/// Each function's name, and its arguments as a hint describes them.
pub const BUILT_IN_FUNCTIONS: [(&str, &str); 16] = [
    ("len", "a collection or a text"),
    ("sum", "a list of integers"),
    ("min", "two integers or instants, or a list of them"),
    ("max", "two integers or instants, or a list of them"),
    ("abs", "an integer"),
    ("first", "a list"),
    ("last", "a list"),
    ("take", "a list or a text, and a count"),
    ("drop", "a list or a text, and a count"),
    ("take_last", "a list or a text, and a count"),
    ("drop_last", "a list or a text, and a count"),
    ("keys", "a table or a map"),
    ("values", "a map"),
    ("reverse", "a list or a text"),
    ("sorted", "a list of integers, instants or texts"),
    ("range", "two integers"),
];

impl Scope<'_, '_> {
    pub fn call_for_value(&mut self, call: &Call, wanted: Option<&Type>) -> Typed {
        let (checked, result) = self.call(call, wanted);
        self.valued(checked, result, &call.span)
    }

    /// Refuses a call or a `run` that has no result, where a value is needed.
    pub fn valued(&mut self, checked: Expr, result: Option<Type>, span: &Span) -> Typed {
        match result {
            Some(ty) => (checked, ty),
            None => self.refuse(
                span,
                "this gives no value",
                "declare a result with `-> Type`, or call it on a line of its own",
            ),
        }
    }

    /// Checks a call, and gives it with the type of its result, if it has one.
    pub fn call(&mut self, call: &Call, wanted: Option<&Type>) -> (Expr, Option<Type>) {
        let contract = self.contract;
        let name = &call.name.text;
        let original = self.original.filter(|_| name == "original");
        let Some(index) = original.or_else(|| contract.routine(name)) else {
            let (checked, ty) = self.builtin(call, wanted);
            return (checked, Some(ty));
        };
        let routine = &contract.routines[index];
        if original.is_none() {
            self.note(&call.name, || ReferentKind::Routine, None);
        }
        let makes_action = routine.kind == RoutineKind::Action && original.is_none();
        let args = self.arguments(call, &routine.params, |scope, arg, param| {
            let checked = scope.check_labelled(arg, &param.name, &param.ty);
            if makes_action {
                scope.literal_part(checked, &param.ty, &arg.span)
            } else {
                scope.held_to(checked, &param.ty, &arg.span)
            }
        });
        let Some(args) = args else { return (placeholder().0, Some(Type::Unknown)) };
        let order = argument_order(call, &routine.params);
        if makes_action {
            let found = contract.types.iter().find_map(|ty| match ty {
                Type::Action(actions) => {
                    Some((ty, actions.members.iter().position(|member| member.name == *name)?))
                }
                _ => None,
            });
            let (checked, ty) = found
                .map_or_else(placeholder, |(ty, member)| (build(Shape::Action(member), args), ty.clone()));
            return (self.as_written(order, checked), Some(ty));
        }
        let is_original = original.is_some();
        self.uses.calls.push(CallSite { routine: index, is_original, span: call.span.clone() });
        (self.as_written(order, Expr::Call { routine: index, args, is_original }), routine.result.clone())
    }

    /// Makes the parts of a call or a record run in this `order`, in an edition that runs them as written.
    pub fn as_written(&self, order: Vec<usize>, expr: Expr) -> Expr {
        match (self.order_to_follow(order), &expr) {
            (Some(order), Expr::Build(..) | Expr::Call { .. }) => Expr::AsWritten(order, Box::new(expr)),
            _ => expr,
        }
    }

    /// Gives `order` back only if the edition follows the written order, and that differs from the declared one.
    pub fn order_to_follow(&self, order: Vec<usize>) -> Option<Vec<usize>> {
        (self.contract.edition.runs_as_written() && !order.is_sorted()).then_some(order)
    }

    /// Puts positional and named arguments in the order of the parameters.
    pub fn arguments<T>(
        &mut self,
        call: &Call,
        params: &Arc<Record>,
        mut check: impl FnMut(&mut Self, &ast::Expr, &crate::value::Field) -> T,
    ) -> Option<Vec<T>> {
        let signature = || {
            let params: Vec<String> =
                params.fields.iter().map(|param| format!("{}: {}", param.name, param.ty)).collect();
            format!("it is `{}({})`", call.name.text, params.join(", "))
        };
        let mut args: Vec<Option<T>> = params.fields.iter().map(|_| None).collect();
        let errors_before = self.errors.len();
        for (index, (label, arg)) in call.args.iter().enumerate() {
            let position = label.as_ref().map_or(Some(index), |label| params.position(&label.text));
            match (position.filter(|&position| position < args.len()), label) {
                (Some(position), _) if args[position].is_some() => {
                    self.refuse(
                        &arg.span,
                        format!("`{}` is given twice", params.fields[position].name),
                        signature(),
                    );
                }
                (Some(position), _) => {
                    let param = &params.fields[position];
                    if let Some(label) = label {
                        self.note(label, || ReferentKind::Parameter(params.name.clone()), Some(&param.ty));
                    }
                    args[position] = Some(check(self, arg, param));
                }
                (None, Some(label)) => {
                    let message = format!("`{}` has no parameter `{}`", params.name, label.text);
                    let hint = suggestion(&label.text, params.names());
                    self.contract.names.note_unknown(&label.span, || Choices::PartsOf(params.clone()));
                    self.refuse(&label.span, message, hint);
                }
                (None, None) => {
                    self.refuse(&arg.span, format!("too many arguments for `{}`", params.name), signature());
                    return None;
                }
            }
        }
        let missing: Vec<&str> =
            params.names().zip(&args).filter(|(_, arg)| arg.is_none()).map(|(name, _)| name).collect();
        // With enough arguments, one that seems missing was probably misnamed, which has been reported.
        let may_be_misnamed = self.errors.len() != errors_before && call.args.len() >= args.len();
        if !missing.is_empty() && !may_be_misnamed {
            self.refuse(&call.span, format!("this call lacks {}", listed(missing)), signature());
        }
        args.into_iter().collect()
    }

    pub fn run(&mut self, action: &ast::Expr, span: &Span) -> (Expr, Option<Type>) {
        let (checked, ty) = self.infer(action, None);
        let members = match &ty {
            Type::Action(actions) => &actions.members,
            Type::Unknown => return (checked, Some(ty)),
            other => {
                let hint = "`run` takes a value of an `actions` type; a function is called without it";
                return (
                    self.refuse(&action.span, format!("`{other}` cannot be run"), hint).0,
                    Some(Type::Unknown),
                );
            }
        };
        // An action has no routine only if its declaration has an error, which has been reported.
        let Some(first_routine) = self.contract.routine(&members[0].name) else {
            return (checked, Some(Type::Unknown));
        };
        let reached = match checked.unordered() {
            Expr::Build(Shape::Action(member), _) | Expr::Const(crate::value::Value::Action(member, _)) => {
                *member..member + 1
            }
            _ => 0..members.len(),
        };
        let sites = reached.map(|member| CallSite {
            routine: first_routine.after(member),
            is_original: false,
            span: span.clone(),
        });
        self.uses.calls.extend(sites.filter(|site| site.routine.index() < self.contract.declared_routines));
        let result = self.contract.routines[first_routine].result.clone();
        (Expr::Run { action: Box::new(checked), first_routine }, result)
    }

    fn builtin(&mut self, call: &Call, wanted: Option<&Type>) -> Typed {
        let name = &*call.name.text;
        if let Some((_, takes)) = DRAWING_FUNCTIONS.iter().find(|(function, _)| *function == name) {
            self.note(&call.name, || ReferentKind::BuiltIn, None);
            return self.drawing_call(call, takes, wanted);
        }
        let Some((_, takes)) = BUILT_IN_FUNCTIONS.iter().find(|(builtin, _)| *builtin == name) else {
            return self.unknown_function(call, wanted);
        };
        self.note(&call.name, || ReferentKind::BuiltIn, None);
        let (args, types): (Vec<Expr>, Vec<Type>) =
            call.args.iter().map(|(_, arg)| self.infer(arg, None)).unzip();
        if types.iter().any(|ty| matches!(ty, Type::Unknown)) {
            return placeholder();
        }
        if let (Some(money), "min" | "max" | "range") = (types.iter().find(|ty| is_money(ty)), name) {
            for (_, arg) in &call.args {
                if let ast::ExprKind::Number(digits) = &arg.kind {
                    self.refuse_bare_money(digits, money, &arg.span);
                }
            }
        }
        let is_positional = call.args.iter().all(|(label, _)| label.is_none());
        match builtin_type(self, name, &types).filter(|_| is_positional) {
            Some((builtin, ty)) => (Expr::Builtin(builtin, args, call.span.clone()), ty),
            None => {
                let found: Vec<String> = types.iter().map(Type::to_string).collect();
                let hint = match types.as_slice() {
                    [one, other] if are_different_quantities(one, other) => MIXING_HINT.into(),
                    _ if types.iter().any(|ty| matches!(ty, Type::Symbol(_))) => {
                        format!("it takes {takes}; a symbol is opaque, so that a rename is safe")
                    }
                    _ => format!("it takes {takes}"),
                };
                self.refuse(&call.span, format!("`{name}` cannot take `({})`", found.join(", ")), hint)
            }
        }
    }

    fn unknown_function(&mut self, call: &Call, wanted: Option<&Type>) -> Typed {
        let name = &*call.name.text;
        let (message, hint) = match wanted.map(Type::required) {
            Some(Type::Unknown) => return placeholder(),
            _ if name == "pop" => ("unknown function `pop`".into(), crate::syntax::POP.into()),
            Some(Type::Action(actions)) => (
                format!("`{}` has no action `{name}`", actions.name),
                suggestion(name, actions.members.iter().map(|member| &*member.name)),
            ),
            _ => {
                let declared =
                    self.contract.routines[..self.contract.declared_routines].iter().map(|one| &**one.name());
                let drawing = DRAWING_FUNCTIONS.into_iter().filter(|_| self.mode == Mode::Draw);
                let built_in = BUILT_IN_FUNCTIONS.into_iter().chain(drawing).map(|(name, _)| name);
                (format!("unknown function `{name}`"), suggestion(name, built_in.chain(declared)))
            }
        };
        self.unknown(&call.name, |scope| scope.values(wanted), message, hint)
    }
}

/// The position of each argument's parameter, in the order in which the arguments are written.
pub fn argument_order(call: &Call, params: &Record) -> Vec<usize> {
    let labels = call.args.iter().map(|(label, _)| label).enumerate();
    labels
        .filter_map(|(at, label)| label.as_ref().map_or(Some(at), |label| params.position(&label.text)))
        .collect()
}

fn builtin_type(scope: &Scope, name: &str, args: &[Type]) -> Option<(Builtin, Type)> {
    let extreme = if name == "min" { Builtin::Min } else { Builtin::Max };
    let slice = match name {
        "take" => Builtin::Take,
        "drop" => Builtin::Drop,
        "take_last" => Builtin::TakeLast,
        _ => Builtin::DropLast,
    };
    Some(match (name, args) {
        ("len", [Type::List(_) | Type::Map(_) | Type::Text]) => (Builtin::Len, Type::INT),
        ("sum", [Type::List(list)]) if is_number(&list.item) => (Builtin::Sum, scope.measured_as(&list.item)),
        ("min" | "max", [Type::List(list)]) if list.item.bounds().is_some() => (extreme, list.item.clone()),
        ("min" | "max", [one, other]) if is_number(one) && is_number(other) => {
            (extreme, scope.common_measure(one, other)?)
        }
        ("min" | "max", [ty @ Type::Instant(one), Type::Instant(other)]) if one == other => {
            (extreme, ty.clone())
        }
        ("abs", [number]) if is_number(number) => (Builtin::Abs, scope.measured_as(number)),
        ("first", [Type::List(list)]) => (Builtin::First, list.item.clone()),
        ("last", [Type::List(list)]) => (Builtin::Last, list.item.clone()),
        ("take" | "drop" | "take_last" | "drop_last", [ty @ (Type::List(_) | Type::Text), count])
            if is_number(count) =>
        {
            (slice, ty.clone())
        }
        ("keys", [ty @ (Type::Map(_) | Type::List(_))]) if matches!(ty.kind(), "map" | "table") => {
            let kind = if matches!(ty, Type::Map(_)) { ListKind::List } else { ty.list_kind() };
            (Builtin::Keys(kind), Type::list_of(ty.key()?.clone()))
        }
        ("values", [Type::Map(map)]) => (Builtin::Values, Type::list_of(map.value.clone())),
        ("reverse", [ty @ (Type::List(_) | Type::Text)]) => (Builtin::Reverse, ty.clone()),
        ("sorted", [ty @ Type::List(list)])
            if list.item.bounds().is_some() || matches!(list.item, Type::Text) =>
        {
            (Builtin::Sorted, ty.clone())
        }
        ("range", [ty @ Type::Instant(one), Type::Instant(other)]) if one == other => {
            (Builtin::Range, Type::list_of(ty.clone()))
        }
        ("range", [from, to]) if is_number(from) && is_number(to) => {
            (Builtin::Range, Type::list_of(scope.common_measure(from, to)?))
        }
        _ => return None,
    })
}
