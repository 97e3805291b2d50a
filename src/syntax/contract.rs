//! Builds a contract: its declarations and statements.

use super::Rule;
use super::ast::*;
use super::expr::{binder, expr, string, type_expr};
use super::generate::generate;
use super::node::{Parsed, Syntax};
use crate::diagnostic::Span;

pub fn contract(node: &Syntax, gaps: &[Span]) -> Parsed<Contract> {
    let mut children = node.after_keyword();
    let mut contract = Contract {
        name: children.ident()?,
        types: Vec::new(),
        state: Vec::new(),
        traces: Vec::new(),
        routines: Vec::new(),
        invariants: Vec::new(),
        mistakes: Vec::new(),
        generate: Generate::default(),
        span: node.span(),
        gaps: gaps.to_vec(),
    };
    while let Some(declaration) = children.next() {
        let mut parts = declaration.after_keyword();
        match declaration.rule() {
            Rule::state => contract.state.extend(parts.each(Rule::state_field, state_field)?),
            Rule::trace => contract.traces.push(field(&parts.take()?)?),
            Rule::function | Rule::tool | Rule::operation | Rule::event => {
                contract.routines.push(declared_routine(&declaration)?)
            }
            Rule::invariant => contract.invariants.push((parts.ident()?, expr(&parts.take()?)?)),
            Rule::generate => generate(&declaration, &mut contract.generate)?,
            Rule::mistake => {
                let mut mistake =
                    Mistake { name: parts.ident()?, rule: parts.ident()?, overrides: Vec::new() };
                while let Some(routine) = parts.next() {
                    mistake.overrides.push(declared_routine(&routine)?);
                }
                contract.mistakes.push(mistake);
            }
            _ => contract.types.push(type_declaration(&declaration)?),
        }
    }
    Ok(contract)
}

fn type_declaration(node: &Syntax) -> Parsed<(Ident, TypeDecl)> {
    let mut parts = node.after_keyword();
    let name = parts.ident()?;
    if let Some(written) = parts.take_if(Rule::notation) {
        let written = notation(&written)?;
        let is_instant = node.rule() == Rule::instant;
        return Ok((
            name,
            if is_instant { TypeDecl::Instant(Some(written)) } else { TypeDecl::Money(written) },
        ));
    }
    let declaration = match node.rule() {
        Rule::symbol => TypeDecl::Symbol,
        Rule::instant => TypeDecl::Instant(None),
        Rule::record => TypeDecl::Record(parts.each(Rule::field, field)?),
        Rule::quantity => TypeDecl::Quantity(parts.each(Rule::unit, |unit| {
            let mut parts = unit.children();
            let singular = parts.ident()?;
            let plural = parts.take_if(Rule::name).map(|plural| plural.ident());
            Ok(Unit { singular, plural, factor: parts.ident()? })
        })?),
        Rule::actions => TypeDecl::Actions {
            result: parts.take_if(Rule::result).map(|node| result(&node)).transpose()?,
            members: parts
                .each(Rule::routine, |member| routine(RoutineKind::Action, Side::Policy, member))?,
        },
        _ => {
            let members =
                std::iter::from_fn(|| parts.take_if(Rule::name)).map(|member| member.ident()).collect();
            TypeDecl::Enum { members, interchangeable: parts.skip_if(Rule::kw_interchangeable) }
        }
    };
    Ok((name, declaration))
}

fn notation(node: &Syntax) -> Parsed<Notation> {
    let mut parts = node.after_keyword();
    Ok(Notation {
        kind: parts.ident()?,
        currency: parts.take_if(Rule::string).map(|code| string(&code)).transpose()?,
        decimals: if parts.skip_if(Rule::kw_decimals) { Some(parts.ident()?) } else { None },
    })
}

fn field(node: &Syntax) -> Parsed<Field> {
    let mut parts = node.children();
    Ok(Field { name: parts.ident()?, ty: type_expr(&parts.take()?)? })
}

fn state_field(node: &Syntax) -> Parsed<StateField> {
    let mut parts = node.children();
    let role = match (parts.skip_if(Rule::kw_hidden), parts.skip_if(Rule::kw_given)) {
        (true, _) => Role::Hidden,
        (_, true) => Role::Given,
        _ => Role::Answered,
    };
    Ok(StateField { role, field: field(&parts.take()?)?, default: expr(&parts.take()?)? })
}

fn result(node: &Syntax) -> Parsed<TypeExpr> {
    type_expr(&node.children().take()?)
}

fn declared_routine(node: &Syntax) -> Parsed<Routine> {
    let (kind, side) = match node.rule() {
        Rule::function => (RoutineKind::Function, Side::Policy),
        Rule::tool => (RoutineKind::Function, Side::Tool),
        Rule::operation => (RoutineKind::Operation, Side::Policy),
        Rule::event => (RoutineKind::Operation, Side::World),
        _ => (RoutineKind::Action, Side::Policy),
    };
    routine(kind, side, &node.after_keyword().take()?)
}

fn routine(kind: RoutineKind, side: Side, node: &Syntax) -> Parsed<Routine> {
    let mut parts = node.children();
    let name = parts.ident()?;
    let params = parts.take()?.children().each(Rule::field, field)?;
    let result = parts.take_if(Rule::result).map(|node| result(&node)).transpose()?;
    let body = parts.take()?;
    let body = match body.rule() {
        Rule::block => block(&body)?,
        _ => vec![Stmt { kind: StmtKind::Return(Some(expr(&body)?)), span: body.span() }],
    };
    Ok(Routine { kind, side, name, params, result, body, span: node.span() })
}

fn block(node: &Syntax) -> Parsed<Vec<Stmt>> {
    node.children().each(Rule::statement, |node| statement(&node.children().take()?))
}

fn statement(node: &Syntax) -> Parsed<Stmt> {
    let mut parts = node.after_keyword();
    let kind = match node.rule() {
        Rule::let_ => StmtKind::Let {
            name: parts.ident()?,
            ty: parts.take_if(Rule::ty).map(|ty| type_expr(&ty)).transpose()?,
            value: expr(&parts.take()?)?,
        },
        Rule::if_ => {
            let mut parts = node.children();
            let arms = std::iter::from_fn(|| parts.take_if(Rule::guarded));
            let arms = arms.map(|arm| guarded(&arm)).collect::<Parsed<_>>()?;
            StmtKind::If { arms, otherwise: parts.next().map_or(Ok(Vec::new()), |body| block(&body))? }
        }
        Rule::for_ => StmtKind::For { binder: binder(&parts.take()?)?, body: block(&parts.take()?)? },
        Rule::return_ => StmtKind::Return(parts.next().map(|value| expr(&value)).transpose()?),
        Rule::require => StmtKind::Require(expr(&parts.take()?)?),
        Rule::assign => StmtKind::Set {
            place: expr(&parts.take()?)?,
            update: parts.take_if(Rule::update).map(|update| match update.text() {
                "+=" => Arithmetic::Add,
                _ => Arithmetic::Subtract,
            }),
            value: expr(&parts.take()?)?,
        },
        Rule::insert => StmtKind::Add { place: expr(&parts.take()?)?, value: expr(&parts.take()?)? },
        Rule::delete => StmtKind::Remove { place: expr(&parts.take()?)?, key: expr(&parts.take()?)? },
        Rule::clear => StmtKind::Clear(expr(&parts.take()?)?),
        _ => StmtKind::Do(expr(node)?),
    };
    Ok(Stmt { kind, span: node.span() })
}

fn guarded(node: &Syntax) -> Parsed<Guarded> {
    let mut parts = node.after_keyword();
    let binding = if parts.skip_if(Rule::kw_let) { Some(parts.ident()?) } else { None };
    Ok(Guarded { binding, condition: expr(&parts.take()?)?, body: block(&parts.take()?)? })
}
