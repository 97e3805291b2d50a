//! Visits the statements and expressions of checked code.

use crate::check::{Access, Binder, Contract, Expr, Place, RoutineId, RoutineKind, Stmt};
use crate::value::Type;

/// The expressions directly inside this one.
pub fn operands(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Const(_) | Expr::Local(_) | Expr::State(_) | Expr::Draw(_) => Vec::new(),
        Expr::Build(_, parts) | Expr::Call { args: parts, .. } | Expr::Builtin(_, parts, _) => {
            parts.iter().collect()
        }
        Expr::Member(inner, _) | Expr::Not(inner) | Expr::Run { action: inner, .. } => vec![inner],
        Expr::Checked(checked) => vec![&checked.value],
        Expr::AsWritten(_, inner) => vec![inner],
        Expr::Index { of: left, key: right, .. }
        | Expr::And(left, right)
        | Expr::Or(left, right)
        | Expr::OrElse(left, right)
        | Expr::Test(_, _, left, right)
        | Expr::Arithmetic(_, left, right, _) => vec![left, right],
        Expr::If(arms, otherwise) => {
            arms.iter().flat_map(|(test, result)| [test, result]).chain([&**otherwise]).collect()
        }
        Expr::Each(_, binder, body) => binder_exprs(binder).chain([&**body]).collect(),
    }
}

/// The expression without the wrappers that leave its value as it is.
pub fn unwrapped(expr: &Expr) -> &Expr {
    match expr {
        Expr::Checked(checked) => unwrapped(&checked.value),
        Expr::AsWritten(_, inner) => unwrapped(inner),
        other => other,
    }
}

pub fn binder_exprs(binder: &Binder) -> impl Iterator<Item = &Expr> {
    [&binder.over].into_iter().chain(&binder.filter)
}

fn indexes(place: &Place) -> impl Iterator<Item = &Expr> {
    place.accesses.iter().filter_map(|access| match access {
        Access::Index(_, key) => Some(key),
        Access::Member(_) => None,
    })
}

/// The expressions of a statement, without those of the blocks inside it.
pub fn exprs_of(statement: &Stmt) -> Vec<&Expr> {
    match statement {
        Stmt::If { arms, .. } => arms.iter().map(|arm| &arm.condition).collect(),
        Stmt::For { binder, .. } => binder_exprs(binder).collect(),
        Stmt::Return(expr) | Stmt::Require(expr, ..) | Stmt::Let(_, expr) | Stmt::Do(expr) => vec![expr],
        Stmt::Write { place, value, .. } => indexes(place).chain([value]).collect(),
    }
}

pub fn blocks_of(statement: &Stmt) -> Vec<&[Stmt]> {
    match statement {
        Stmt::If { arms, otherwise } => arms.iter().map(|arm| &*arm.body).chain([&**otherwise]).collect(),
        Stmt::For { body, .. } => vec![body],
        _ => Vec::new(),
    }
}

pub fn each_statement<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for statement in block {
        visit(statement);
        blocks_of(statement).into_iter().for_each(|inner| each_statement(inner, visit));
    }
}

/// Visits every expression of a block, however deep.
pub fn each_expr<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Expr)) {
    each_statement(block, &mut |statement| {
        let mut pending = exprs_of(statement);
        while let Some(expr) = pending.pop() {
            visit(expr);
            pending.extend(operands(expr));
        }
    });
}

/// The routines that this expression itself may run: one for a call, and every action of the type for a
/// `run`.
pub fn callees(contract: &Contract, expr: &Expr) -> impl Iterator<Item = RoutineId> + use<> {
    let (first, count) = match *expr {
        Expr::Call { routine, .. } => (routine, 1),
        Expr::Run { first_routine, .. } => (first_routine, action_count(contract, first_routine)),
        _ => (RoutineId::new(0), 0),
    };
    RoutineId::each(first..first.after(count))
}

/// For each declared routine, whether any code calls it: a rule, a mistake, an invariant or `generate`.
pub fn called_routines(contract: &Contract) -> Vec<bool> {
    let mut called = vec![false; contract.declared_routines];
    contract.generate.calls.iter().for_each(|&routine| called[routine.index()] = true);
    let mut note = |expr: &Expr| callees(contract, expr).for_each(|routine| called[routine.index()] = true);
    contract.routines.iter().for_each(|routine| each_expr(&routine.body, &mut note));
    let mut pending: Vec<&Expr> = contract.invariants.iter().map(|invariant| &invariant.test).collect();
    while let Some(expr) = pending.pop() {
        note(expr);
        pending.extend(operands(expr));
    }
    called
}

/// The number of members of the `actions` type that starts with this routine.
fn action_count(contract: &Contract, first: RoutineId) -> usize {
    let first = contract.routines.get(first.index()).filter(|routine| routine.kind == RoutineKind::Action);
    let count = contract.types.iter().find_map(|ty| match ty {
        Type::Action(actions) if actions.members.first()?.name == *first?.name() => {
            Some(actions.members.len())
        }
        _ => None,
    });
    count.unwrap_or(0)
}
