//! Checks a contract: first what it declares, then the code that may use any of it.

use std::collections::BTreeMap;

use super::gaps::Gaps;
use super::scope::{Mode, Scope, Uses};
use super::statement::always_returns;
use super::types::Types;
use super::write::written_names;
use super::*;
use crate::diagnostic::{Diagnostic, Error, Warnings, suggestion};
use crate::edition::Edition;
use crate::limits::DECLARATIONS;
use crate::syntax::ast;
use crate::value::{Field, Name, Type, Value};

/// The names that `cases.jsonl` gives to steps that are no operation.
const RESERVED_OPERATIONS: [&str; 2] = ["remark", "ask"];
/// How often a body is checked again as its locals turn out to hold quantities.
const RECHECKS: usize = 4;

pub fn check_contract(
    source: &ast::Contract,
    edition: Edition,
    rigour: Rigour,
    names: &NameLog,
    errors: &mut Error,
) -> Contract {
    let mut contract = Contract {
        name: source.name.text.clone(),
        span: source.span.clone(),
        edition,
        rigour,
        gaps: Gaps::of(source),
        names: names.clone(),
        warnings: Warnings::default(),
        types: Vec::new(),
        state: Vec::new(),
        trace: None,
        routines: Vec::new(),
        declared_routines: 0,
        invariants: Vec::new(),
        mistakes: Vec::new(),
        paths: Vec::new(),
        shown: Type::Unknown,
        answer: Type::Unknown,
        generate: Generate::default(),
        plain_spans: Default::default(),
    };
    let mut bodies = source.declared_routines();
    let counts = [
        source.types.len(),
        source.state.len(),
        bodies.len(),
        source.invariants.len(),
        source.mistakes.len(),
    ];
    if counts.iter().sum::<usize>() > DECLARATIONS {
        let message = format!("this contract passes the limit of {DECLARATIONS} declarations");
        errors.push(Diagnostic::at(&source.name.span, message).hint("split it into several suites"));
        return contract;
    }
    let mut types = Types::new(&source.types, &contract, errors);
    contract.types = source.types.iter().map(|(name, _)| types.named(name, errors)).collect();
    refuse_repeats(bodies.iter().map(|(routine, _)| &routine.name), "name", errors);
    contract.routines =
        bodies.iter().map(|(routine, result)| signature(routine, *result, &mut types, errors)).collect();
    contract.declared_routines = bodies.len();
    declare_state(&mut contract, source, &mut types, errors);
    check_operations(&contract, source, errors);

    let mut originals = vec![None; bodies.len()];
    refuse_repeats(source.mistakes.iter().map(|mistake| &mistake.name), "mistake", errors);
    for mistake in &source.mistakes {
        for (routine, original) in declare_mistake(&mut contract, mistake, &mut types, errors) {
            bodies.push((routine, None));
            originals.push(Some(original));
        }
    }
    let mut uses = Vec::new();
    for (at, ((routine, _), original)) in bodies.iter().zip(originals).enumerate() {
        let at = RoutineId::new(at);
        let (body, used) = check_body(&contract, at, routine, original, &mut types, errors);
        contract.routines[at].body = body;
        contract.routines[at].frame = used.frame;
        uses.push(used);
    }
    let declared = &uses[..contract.declared_routines];
    contract.plain_spans = declared.iter().flat_map(|used| &used.plain_spans).copied().collect();
    effects::settle(&mut contract, &uses, errors);
    tools::check(&contract, &uses, errors);
    refuse_repeats(source.invariants.iter().map(|(name, _)| name), "invariant", errors);
    contract.invariants = source
        .invariants
        .iter()
        .map(|(name, test)| invariant(&contract, name, test, &uses, errors))
        .collect();
    contract.generate = generate::check_generate(&contract, &source.generate, &uses, &mut types, errors);
    contract
}

fn signature(
    source: &ast::Routine,
    result: Option<&ast::TypeExpr>,
    types: &mut Types,
    errors: &mut Error,
) -> Routine {
    if let (Some(own), RoutineKind::Action) = (&source.result, source.kind) {
        let hint = "the actions of a type share one result: `actions Name -> Type { … }`";
        errors.push(Diagnostic::at(&own.span, "an action declares no result of its own").hint(hint));
    }
    let result = result.map(|result| types.resolve(result, errors));
    let answer = Field { name: "answer".into(), ty: result.clone().unwrap_or(Type::Unknown) };
    Routine {
        kind: source.kind,
        side: source.side,
        span: source.name.span.clone(),
        params: types.record(&source.name, &source.params, errors),
        result,
        answer: Type::record("the answer", vec![answer]),
        body: Vec::new(),
        frame: 0,
        writes: false,
    }
}

fn declare_state(contract: &mut Contract, source: &ast::Contract, types: &mut Types, errors: &mut Error) {
    let fields = source.state.iter().map(|declared| &declared.field);
    refuse_repeats(fields.chain(&source.traces).map(|field| &field.name), "field", errors);
    for declared in &source.state {
        let Field { name, ty } = types.field(&declared.field, errors);
        let mode = if declared.role == Role::Hidden { Mode::OpaqueLiteral } else { Mode::Literal };
        let default: Value = Scope::new(contract, mode, errors).literal(&declared.default, &ty);
        let span = declared.field.name.span.clone();
        contract.state.push(StateField { name, span, ty, role: declared.role, default });
    }
    for extra in source.traces.iter().skip(1) {
        let hint = "make the result a record to keep several things";
        errors.push(Diagnostic::at(&extra.name.span, "a contract has one trace").hint(hint));
    }
    contract.trace = source.traces.first().map(|trace| types.field(trace, errors));
    let fields = |keep: fn(Role) -> bool| -> Vec<Field> {
        let kept = contract.state.iter().filter(|field| keep(field.role));
        kept.map(|field| Field { name: field.name.clone(), ty: field.ty.clone() }).collect()
    };
    let mut answer = fields(|role| role == Role::Answered);
    answer.extend(contract.trace.clone().map(|trace| Field { ty: Type::list_of(trace.ty), ..trace }));
    contract.shown = Type::record("the initial state", fields(|role| role != Role::Hidden));
    contract.answer = Type::record("the answer", answer);
    if !contract.has_operations() {
        for (at, field) in contract.state.iter().enumerate().filter(|(_, field)| field.role != Role::Hidden) {
            let path = Path {
                name: field.name.clone(),
                field: FieldId::new(at),
                members: Vec::new(),
                ty: field.ty.clone(),
            };
            add_paths(path, &mut contract.paths);
        }
    }
}

fn add_paths(path: Path, paths: &mut Vec<Path>) {
    let inner: Vec<Path> = (path.ty.fields().iter().enumerate())
        .map(|(at, member)| Path {
            name: Name::from(format!("{}.{}", path.name, member.name)),
            field: path.field,
            members: [path.members.as_slice(), &[at]].concat(),
            ty: member.ty.clone(),
        })
        .collect();
    paths.push(path);
    inner.into_iter().for_each(|path| add_paths(path, paths));
}

fn check_operations(contract: &Contract, source: &ast::Contract, errors: &mut Error) {
    for (_, operation) in contract.routines_of(RoutineKind::Operation) {
        let name = operation.name();
        let (message, hint) = match (&operation.result, &contract.trace) {
            _ if RESERVED_OPERATIONS.contains(&&**name) => (
                format!("`{name}` cannot name an operation"),
                "it names a kind of step; choose another name".into(),
            ),
            (Some(_), _) if operation.side == Side::World => (
                format!("the event `{name}` has a result"),
                "a model only hears of an event, and reports nothing; remove the result, or make it an `op`"
                    .into(),
            ),
            (Some(result), None) if !contract.gaps.hide_declarations() => (
                format!("the result of `{name}` goes nowhere"),
                format!("add `trace results: {result}` to put it in the answer, or remove the result"),
            ),
            (Some(result), Some(trace)) if !fits(&trace.ty, result, false) => (
                format!("`{name}` gives `{result}`, and the trace holds `{}`", trace.ty),
                "every result goes into the trace".into(),
            ),
            _ => continue,
        };
        errors.push(Diagnostic { hint: Some(hint), ..Diagnostic::at(&operation.span, message) });
    }
    let has_results =
        contract.routines_of(RoutineKind::Operation).any(|(_, operation)| operation.result.is_some());
    if let Some(trace) = source.traces.first().filter(|_| !has_results && !contract.gaps.hide_declarations())
    {
        let hint = "the trace holds the results of operations; declare one with `op name(…) -> Type`";
        errors.push(Diagnostic::at(&trace.name.span, "nothing goes into this trace").hint(hint));
    }
}

/// Gives each override that was declared, with the routine that it replaces.
fn declare_mistake<'a>(
    contract: &mut Contract,
    source: &'a ast::Mistake,
    types: &mut Types,
    errors: &mut Error,
) -> Vec<(&'a ast::Routine, RoutineId)> {
    let mut dispatch: Vec<RoutineId> = contract.declared_ids().collect();
    let mut declared = Vec::new();
    refuse_repeats(source.overrides.iter().map(|routine| &routine.name), "override", errors);
    if source.overrides.is_empty() && !contract.gaps.hide_declarations() {
        let hint = "inside it, write a `fn`, `op` or `action` of the contract as it is misread";
        errors.push(Diagnostic::at(&source.name.span, "this mistake overrides nothing").hint(hint));
    }
    for routine in &source.overrides {
        let name = &routine.name;
        let Some(at) = contract.routine(&name.text) else {
            let hint = suggestion(&name.text, contract.declared().map(|(_, one)| &**one.name()));
            let message = format!("there is no `{}` to override", name.text);
            Scope::new(contract, Mode::Rules, errors).unknown(
                name,
                |_| Choices::Routines(None),
                message,
                hint,
            );
            continue;
        };
        let original = &contract.routines[at];
        if original.side == Side::Tool {
            let message = format!("a mistake cannot change the tool `{}`", name.text);
            let hint = "a tool does the same for every model; override the operation that calls it";
            errors.push(Diagnostic::at(&name.span, message).hint(hint));
            continue;
        }
        let params = types.record(name, &routine.params, errors);
        let result =
            routine.result.as_ref().map(|result| types.resolve(result, errors)).or(original.result.clone());
        let wanted = original.header();
        let found = header(routine.kind.keyword(routine.side), &params, result.as_ref());
        if wanted != found {
            let message = format!("this does not match the `{}` that it overrides", name.text);
            errors.push(Diagnostic::at(&name.span, message).hint(format!("write `{wanted}`")));
            continue;
        }
        dispatch[at.index()] = RoutineId::new(contract.routines.len());
        let answer = original.answer.clone();
        contract.routines.push(Routine {
            kind: routine.kind,
            side: routine.side,
            span: name.span.clone(),
            params,
            result,
            answer,
            body: Vec::new(),
            frame: 0,
            writes: false,
        });
        declared.push((routine, at));
    }
    contract.mistakes.push(Mistake { name: source.name.text.clone(), rule: source.rule.clone(), dispatch });
    declared
}

pub(super) fn check_body(
    contract: &Contract,
    at: RoutineId,
    source: &ast::Routine,
    original: Option<RoutineId>,
    types: &mut Types,
    errors: &mut Error,
) -> (Vec<Stmt>, Uses) {
    let routine = &contract.routines[at];
    let mut adopted_units = BTreeMap::new();
    let mut rechecks = 0;
    loop {
        let mut faults = Error::default();
        let mut scope = Scope::new(contract, Mode::Rules, &mut faults);
        scope.types = Some(types);
        scope.routine = Some(routine);
        scope.original = original;
        scope.written_names = written_names(&source.body);
        scope.adopted_units = adopted_units.clone();
        for (param, declared) in routine.params.fields.iter().zip(&source.params) {
            scope.bind(&declared.name, param.ty.clone(), true);
        }
        let body = scope.block(&source.body);
        if routine.result.is_some() && !always_returns(&body) && !contract.gaps.lie_in(source) {
            let message = format!("`{}` can end without a result", routine.name());
            scope.refuse(&routine.span, message, "end it with `return`");
        }
        // In a loop, a local may be read above the line that first gives it a quantity.
        if scope.adopted_units.len() > adopted_units.len() && rechecks < RECHECKS {
            adopted_units = scope.adopted_units;
            rechecks += 1;
            continue;
        }
        let uses = scope.uses;
        errors.extend(faults);
        return (body, uses);
    }
}

fn invariant(
    contract: &Contract,
    name: &ast::Ident,
    test: &ast::Expr,
    routines: &[Uses],
    errors: &mut Error,
) -> Invariant {
    let mut scope = Scope::new(contract, Mode::Rules, errors);
    let test = scope.check(test, &Type::Bool);
    let uses = scope.uses;
    effects::refuse_writers(contract, &uses.calls, "an invariant", errors);
    let mut reads = effects::reads(&uses, routines);
    let is_per_row = is_per_row(contract, &test, &reads);
    reads.sort_unstable();
    reads.dedup();
    Invariant {
        name: name.clone(),
        test,
        frame: uses.frame,
        reads,
        is_per_row,
        whole: Default::default(),
        for_row: Default::default(),
        against_row: Default::default(),
    }
}

/// See [`Invariant::is_per_row`]. `reads` has an entry for each read, so a field may come several times.
fn is_per_row(contract: &Contract, test: &Expr, reads: &[FieldId]) -> bool {
    let mut loops = 0;
    let mut body = test;
    while let Expr::Each(EachMode::All, binder, inner) = body {
        match binder.over {
            Expr::State(field) if reads[0] == field && matches!(contract.state[field].ty, Type::List(_)) => {
                loops += 1;
                body = inner;
            }
            _ => break,
        }
    }
    // Each loop accounts for one read, so any further read is of something other than its rows.
    matches!(loops, 1 | 2) && reads.len() == loops
}
