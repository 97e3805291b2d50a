//! The changes to try in a routine, each with its description. The checker later refuses the ill-typed ones.

use std::collections::{BTreeMap, BTreeSet};

use super::describe::{becomes, quote};
use super::equivalent::{Branch, NameFacts};
use super::mutation::{Mutation, Rewrite};
use super::walk::{RulePart, only_requires, walk};
use crate::check::{Contract, RoutineId};
use crate::diagnostic::Span;
use crate::syntax::ast::{Arithmetic, Expr, ExprKind, Guarded, Operator, Routine, Stmt, StmtKind, Test};
use crate::value::{Name, Type};

/// What each named constant may become. Several enums may have a member of one name.
type OtherConstants = BTreeMap<Name, BTreeSet<Name>>;

struct Proposer<'a> {
    contract: &'a Contract,
    constants: &'a OtherConstants,
    facts: NameFacts<'a>,
    /// How many parts of the routine have been visited.
    node: usize,
    mutations: Vec<Mutation>,
}

pub fn proposals(
    contract: &Contract,
    constants: &OtherConstants,
    at: RoutineId,
    routine: &Routine,
) -> Vec<Mutation> {
    let mut body = routine.body.clone();
    let facts = NameFacts::new(contract, at, &mut body);
    let mut proposer = Proposer { contract, constants, facts, node: 0, mutations: Vec::new() };
    walk(contract, &mut body, &mut |node| {
        match node {
            RulePart::Block(block) => proposer.block(block),
            RulePart::Statement(statement) => proposer.statement(statement),
            RulePart::Expr(expr, around) => proposer.expr(expr, around),
        }
        proposer.node += 1;
    });
    proposer.mutations
}

impl Proposer<'_> {
    fn add(&mut self, rewrite: Rewrite, span: &Span, change: String) {
        self.mutations.push(Mutation { node: self.node, rewrite, span: span.clone(), change });
    }

    fn block(&mut self, block: &[Stmt]) {
        for (at, statement) in block.iter().enumerate() {
            let is_worth_dropping = match statement.kind {
                // The statements inside them are dropped one by one, which is a harder test of the scenarios.
                StmtKind::If { .. } | StmtKind::For { .. } => false,
                StmtKind::Return(None) => self.node > 0 || at + 1 < block.len(),
                _ => !only_requires(self.contract, statement),
            };
            if is_worth_dropping {
                self.add(
                    Rewrite::Drop(at),
                    &statement.span,
                    format!("{} is dropped", quote(&statement.span)),
                );
            }
            if let (Some(first), Some(second)) =
                (as_early_return(statement), block.get(at + 1).and_then(as_early_return))
            {
                self.swap(Rewrite::SwapWithNext(at), Branch::of_arm(first), Branch::of_arm(second));
            }
        }
    }

    fn swap(&mut self, rewrite: Rewrite, first: Branch, second: Branch) {
        if !self.facts.commute(&first, &second) {
            let span = &first.condition.span;
            let change = format!("{} is checked before {}", quote(&second.condition.span), quote(span));
            self.add(rewrite, span, change);
        }
    }

    fn swap_arms(&mut self, arms: &[Branch]) {
        for (at, pair) in arms.windows(2).enumerate() {
            self.swap(Rewrite::SwapArmWithNext(at), pair[0], pair[1]);
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::If { arms, .. } => self.swap_arms(&arms.iter().map(Branch::of_arm).collect::<Vec<_>>()),
            StmtKind::Set { update: Some(by), value, .. } if !is_zero(value) => {
                let new = opposite(*by);
                let change =
                    format!("`{}=` becomes `{}=` in {}", sign(*by), sign(new), quote(&statement.span));
                self.add(Rewrite::Update(new), &statement.span, change);
            }
            _ => {}
        }
    }

    fn expr(&mut self, expr: &Expr, around: &Span) {
        let span = &expr.span;
        match &expr.kind {
            ExprKind::Binary(operator, left, right) => self.operator(*operator, left, right, span),
            ExprKind::Not(_) => {
                self.add(Rewrite::DropNot, span, format!("`not` is dropped from {}", quote(span)))
            }
            ExprKind::If { arms, .. } => {
                self.swap_arms(&arms.iter().map(Branch::of_choice).collect::<Vec<_>>())
            }
            ExprKind::Number(digits) => {
                for new in neighbours(digits) {
                    self.constant(ExprKind::Number(new.as_str().into()), &new, span, around);
                }
            }
            ExprKind::Amount(_) => {
                for by in [Arithmetic::Add, Arithmetic::Subtract] {
                    let new = format!("{} {} 1", span.text(), sign(by));
                    self.add(Rewrite::Nudge(by), span, becomes(span, &new, around));
                }
            }
            ExprKind::Text(text) => {
                let new = if text.is_empty() { "?" } else { "" };
                self.constant(ExprKind::Text(new.into()), &format!("\"{new}\""), span, around);
            }
            ExprKind::Name(name) => {
                for new in self.constants.get(name).into_iter().flatten() {
                    self.constant(ExprKind::Name(new.clone()), new, span, around);
                }
            }
            _ => {}
        }
    }

    fn constant(&mut self, new: ExprKind, written: &str, span: &Span, around: &Span) {
        self.add(Rewrite::Constant(Box::new(new)), span, becomes(span, written, around));
    }

    fn operator(&mut self, old: Operator, left: &Expr, right: &Expr, whole: &Span) {
        let others: Vec<Operator> = match old {
            Operator::And => vec![Operator::Or],
            Operator::Or => vec![Operator::And],
            Operator::Arithmetic(by @ (Arithmetic::Add | Arithmetic::Subtract)) if !is_zero(right) => {
                vec![Operator::Arithmetic(opposite(by))]
            }
            Operator::Test(test) => (other_tests(test).iter())
                .filter(|&&other| !self.facts.agree(test, other, left, right))
                .map(|&other| Operator::Test(other))
                .collect(),
            Operator::Arithmetic(_) | Operator::OrElse => return,
        };
        // The tree keeps no span for an operator, which stands somewhere between its operands.
        let gap = left.span.range().end..right.span.range().start;
        let start = gap.start + whole.source.text[gap].find(word(old)).unwrap_or(0);
        let span = whole.source.span(start..start + word(old).len());
        for new in others {
            self.add(Rewrite::Operator(new), &span, becomes(&span, word(new), whole));
        }
    }
}

/// The arm of an `if` that has no other arm and no `else`, and that always returns.
fn as_early_return(statement: &Stmt) -> Option<&Guarded> {
    match &statement.kind {
        StmtKind::If { arms, otherwise } if arms.len() == 1 && otherwise.is_empty() => {
            arms.first().filter(|arm| ends_routine(&arm.body))
        }
        _ => None,
    }
}

fn ends_routine(block: &[Stmt]) -> bool {
    block.last().is_some_and(|last| match &last.kind {
        StmtKind::Return(_) => true,
        StmtKind::If { arms, otherwise } => {
            arms.iter().all(|arm| ends_routine(&arm.body)) && ends_routine(otherwise)
        }
        _ => false,
    })
}

/// What a test may become: first the tests with the boundary moved, and then its negation.
fn other_tests(test: Test) -> &'static [Test] {
    match test {
        Test::Less => &[Test::AtMost, Test::AtLeast],
        Test::AtMost => &[Test::Less, Test::Greater],
        Test::Greater => &[Test::AtLeast, Test::AtMost],
        Test::AtLeast => &[Test::Greater, Test::Less],
        Test::Equal => &[Test::AtMost, Test::AtLeast, Test::NotEqual],
        Test::NotEqual => &[Test::Less, Test::Greater, Test::Equal],
        Test::Has => &[Test::Lacks],
        Test::Lacks => &[Test::Has],
    }
}

/// The other truth value, and for each member of an enum the next one.
pub fn other_constants(contract: &Contract) -> OtherConstants {
    let mut others = OtherConstants::new();
    let mut add = |old: &str, new: &str| others.entry(old.into()).or_default().insert(new.into());
    add("true", "false");
    add("false", "true");
    for ty in &contract.types {
        if let Type::Enum(declared) = ty
            && declared.members.len() > 1
        {
            for (member, next) in declared.members.iter().zip(declared.members.iter().cycle().skip(1)) {
                add(member, next);
            }
        }
    }
    others
}

fn is_zero(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Number(digits) if digits == "0")
}

fn opposite(by: Arithmetic) -> Arithmetic {
    if by == Arithmetic::Add { Arithmetic::Subtract } else { Arithmetic::Add }
}

fn sign(by: Arithmetic) -> &'static str {
    ["+", "-", "*", "/", "%"][by as usize]
}

fn word(operator: Operator) -> &'static str {
    match operator {
        Operator::And => "and",
        Operator::Or => "or",
        Operator::OrElse => "??",
        Operator::Test(test) => test.word(),
        Operator::Arithmetic(by) => sign(by),
    }
}

/// The numbers that are one more and one less in the last digit, with as many decimals.
fn neighbours(digits: &str) -> impl Iterator<Item = String> {
    let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let number = digits.replace('.', "").parse::<i64>();
    number.into_iter().flat_map(|number| [number + 1, number - 1]).map(move |number| {
        let mut text = format!("{:01$}", number.abs(), decimals + 1);
        if decimals > 0 {
            text.insert(text.len() - decimals, '.');
        }
        if number < 0 { format!("-{text}") } else { text }
    })
}
