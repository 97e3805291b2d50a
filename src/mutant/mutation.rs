//! One change to a routine's syntax tree.

use super::walk::{RulePart, walk};
use crate::check::Contract;
use crate::diagnostic::Span;
use crate::syntax::ast::{Arithmetic, Expr, ExprKind, Operator, Routine, StmtKind};

pub struct Mutation {
    /// How many nodes [`walk`] visits before the one to change.
    pub node: usize,
    pub rewrite: Rewrite,
    pub span: Span,
    /// The description that a user sees.
    pub change: String,
}

pub enum Rewrite {
    /// Drops the statement at this position in a block.
    Drop(usize),
    /// Swaps the statement at this position with the next.
    SwapWithNext(usize),
    /// Swaps an arm of an `if` with the next. The `if` may be a statement or an expression.
    SwapArmWithNext(usize),
    /// Turns `+=` into `-=`, or the reverse.
    Update(Arithmetic),
    Operator(Operator),
    Constant(Box<ExprKind>),
    /// Adds 1 to an amount, or subtracts it, in its base unit.
    Nudge(Arithmetic),
    DropNot,
}

impl Mutation {
    pub fn applied_to(&self, contract: &Contract, routine: &Routine) -> Routine {
        let mut routine = routine.clone();
        let mut visited = 0;
        walk(contract, &mut routine.body, &mut |node| {
            if visited == self.node {
                self.rewrite.apply(node);
            }
            visited += 1;
        });
        routine
    }
}

impl Rewrite {
    fn apply(&self, node: RulePart) {
        match (self, node) {
            (Rewrite::Drop(at), RulePart::Block(block)) => drop(block.remove(*at)),
            (Rewrite::SwapWithNext(at), RulePart::Block(block)) => block.swap(*at, at + 1),
            (_, RulePart::Statement(statement)) => match (self, &mut statement.kind) {
                (Rewrite::SwapArmWithNext(at), StmtKind::If { arms, .. }) => arms.swap(*at, at + 1),
                (Rewrite::Update(by), StmtKind::Set { update, .. }) => *update = Some(*by),
                _ => unreachable!("the change was proposed for this statement"),
            },
            (_, RulePart::Expr(expr, _)) => self.apply_to_expr(expr),
            (_, RulePart::Block(_)) => unreachable!("the change was proposed for this block"),
        }
    }

    fn apply_to_expr(&self, expr: &mut Expr) {
        match (self, &mut expr.kind) {
            (Rewrite::SwapArmWithNext(at), ExprKind::If { arms, .. }) => arms.swap(*at, at + 1),
            (Rewrite::Operator(new), ExprKind::Binary(operator, ..)) => *operator = *new,
            (Rewrite::Constant(new), kind) => *kind = (**new).clone(),
            (Rewrite::DropNot, ExprKind::Not(inner)) => *expr = (**inner).clone(),
            (Rewrite::Nudge(by), _) => {
                let one = Expr { kind: ExprKind::Number("1".into()), span: expr.span.clone() };
                expr.kind = ExprKind::Binary(Operator::Arithmetic(*by), expr.clone().into(), one.into());
            }
            _ => unreachable!("the change was proposed for this expression"),
        }
    }
}
