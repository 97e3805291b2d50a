//! Visits the parts of a routine that a mutant may change. It passes over whatever only states a requirement.

use crate::check::Contract;
use crate::diagnostic::Span;
use crate::syntax::ast::{Binder, Expr, ExprKind, RoutineKind, Stmt, StmtKind};

pub enum RulePart<'a> {
    Block(&'a mut Vec<Stmt>),
    Statement(&'a mut Stmt),
    /// An expression, with the span of the expression or statement around it.
    Expr(&'a mut Expr, &'a Span),
}

/// Visits each node before those inside it, always in the same order.
pub fn walk(contract: &Contract, block: &mut Vec<Stmt>, visit: &mut impl FnMut(RulePart)) {
    visit(RulePart::Block(block));
    for statement in block.iter_mut().filter(|statement| !only_requires(contract, statement)) {
        visit(RulePart::Statement(statement));
        let Stmt { kind, span } = statement;
        let (exprs, blocks): (Vec<&mut Expr>, Vec<&mut Vec<Stmt>>) = match kind {
            StmtKind::If { arms, otherwise } => {
                let (conditions, mut blocks): (Vec<_>, Vec<_>) =
                    arms.iter_mut().map(|arm| (&mut arm.condition, &mut arm.body)).unzip();
                blocks.push(otherwise);
                (conditions, blocks)
            }
            StmtKind::For { binder, body } => (binder_parts(binder).collect(), vec![body]),
            StmtKind::Return(value) => (value.iter_mut().collect(), Vec::new()),
            StmtKind::Let { value: one, .. }
            | StmtKind::Require(one)
            | StmtKind::Clear(one)
            | StmtKind::Do(one) => (vec![one], Vec::new()),
            StmtKind::Set { place, value, .. }
            | StmtKind::Add { place, value }
            | StmtKind::Remove { place, key: value } => (vec![place, value], Vec::new()),
        };
        exprs.into_iter().for_each(|expr| walk_expr(expr, span, visit));
        blocks.into_iter().for_each(|inner| walk(contract, inner, visit));
    }
}

fn walk_expr(expr: &mut Expr, around: &Span, visit: &mut impl FnMut(RulePart)) {
    visit(RulePart::Expr(expr, around));
    let Expr { kind, span } = expr;
    let parts: Vec<&mut Expr> = match kind {
        ExprKind::Number(_)
        | ExprKind::Time(_)
        | ExprKind::Amount(_)
        | ExprKind::Text(_)
        | ExprKind::Name(_) => return,
        ExprKind::List(items) => items.iter_mut().collect(),
        ExprKind::Braces(entries) => {
            for entry in entries {
                let Some(value) = &mut entry.value else { continue };
                let whole_entry = entry.key.span.to(&value.span);
                walk_expr(value, &whole_entry, visit);
            }
            return;
        }
        ExprKind::Call(call) => call.args.iter_mut().map(|(_, arg)| arg).collect(),
        ExprKind::Member(one, _) | ExprKind::Not(one) | ExprKind::Negate(one) | ExprKind::Run(one) => {
            vec![one]
        }
        ExprKind::Index(left, right) | ExprKind::Binary(_, left, right) => vec![left, right],
        ExprKind::If { arms, otherwise } => {
            arms.iter_mut().flat_map(|(test, result)| [test, result]).chain([&mut **otherwise]).collect()
        }
        ExprKind::Each { binder, body, .. } => binder_parts(binder).chain([&mut **body]).collect(),
    };
    parts.into_iter().for_each(|part| walk_expr(part, span, visit));
}

fn binder_parts(binder: &mut Binder) -> impl Iterator<Item = &mut Expr> {
    [&mut binder.over].into_iter().chain(&mut binder.filter)
}

/// Whether this is true of the expression, or of any inside it.
pub fn any_part(expr: &Expr, test: &impl Fn(&Expr) -> bool) -> bool {
    let inside = |part: &Expr| any_part(part, test);
    test(expr)
        || match &expr.kind {
            ExprKind::Number(_)
            | ExprKind::Time(_)
            | ExprKind::Amount(_)
            | ExprKind::Text(_)
            | ExprKind::Name(_) => false,
            ExprKind::List(items) => items.iter().any(inside),
            ExprKind::Braces(entries) => entries.iter().flat_map(|entry| &entry.value).any(inside),
            ExprKind::Call(call) => call.args.iter().any(|(_, arg)| inside(arg)),
            ExprKind::Member(one, _) | ExprKind::Not(one) | ExprKind::Negate(one) | ExprKind::Run(one) => {
                inside(one)
            }
            ExprKind::Index(left, right) | ExprKind::Binary(_, left, right) => inside(left) || inside(right),
            ExprKind::If { arms, otherwise } => {
                arms.iter().any(|(test, result)| inside(test) || inside(result)) || inside(otherwise)
            }
            ExprKind::Each { binder, body, .. } => {
                inside(&binder.over) || binder.filter.iter().any(inside) || inside(body)
            }
        }
}

/// Whether evaluating it surely leaves the state as it is.
pub fn is_pure(contract: &Contract, expr: &Expr) -> bool {
    !any_part(expr, &|part| match &part.kind {
        ExprKind::Run(_) => true,
        ExprKind::Call(call) => contract.routine(&call.name.text).is_some_and(|at| {
            contract.routines[at].kind != RoutineKind::Action && contract.routines[at].writes
        }),
        _ => false,
    })
}

/// Whether all that the statement can do is refuse the step, which no valid scenario makes it do.
pub fn only_requires(contract: &Contract, statement: &Stmt) -> bool {
    let pure = |expr: &Expr| is_pure(contract, expr);
    let idle = |block: &[Stmt]| block.iter().all(|inner| only_requires(contract, inner));
    match &statement.kind {
        StmtKind::Require(expr) | StmtKind::Do(expr) => pure(expr),
        StmtKind::If { arms, otherwise } => {
            arms.iter().all(|arm| idle(&arm.body) && pure(&arm.condition)) && idle(otherwise)
        }
        StmtKind::For { binder, body } => idle(body) && pure(&binder.over) && binder.filter.iter().all(pure),
        _ => false,
    }
}
