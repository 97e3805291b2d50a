//! Builds a `generate` block.

use super::Rule;
use super::ast::{FamilyLine, Generate, InitialLine, Let, Move, MoveKind, Pick, Pool};
use super::expr::{binder, entry, expr, type_expr};
use super::node::{Parsed, Syntax};
use super::scenario::step;
use crate::value::Name;

pub fn generate(node: &Syntax, generate: &mut Generate) -> Parsed<()> {
    let mut lines = node.after_keyword();
    while let Some(line) = lines.next() {
        let mut parts = line.after_keyword();
        match line.rule() {
            Rule::pool => generate.pools.push(pool(&line, None)?),
            Rule::drawn_theme => {
                let theme = parts.ident()?;
                generate.pools.extend(parts.each(Rule::pool, |node| pool(node, Some(theme.text.clone())))?);
                generate.themes.push(theme);
            }
            Rule::options => generate.options.push(expr(&parts.take()?)?),
            Rule::drawn_initial => generate.initials.push((initial(&line)?, line.span())),
            Rule::drawn_family => generate.families.push((family(&line)?, line.span())),
            _ => generate.moves.push(weighted(&line)?),
        }
    }
    Ok(())
}

fn pool(node: &Syntax, theme: Option<Name>) -> Parsed<Pool> {
    let mut parts = node.after_keyword();
    Ok(Pool { theme, name: parts.ident()?, values: expr(&parts.take()?)? })
}

fn initial(node: &Syntax) -> Parsed<Vec<InitialLine>> {
    let mut parts = node.after_keyword();
    let line = |node: Syntax| match node.rule() {
        Rule::let_ => local(&node).map(InitialLine::Let),
        _ => entry(&node).map(InitialLine::Field),
    };
    std::iter::from_fn(|| parts.next()).map(line).collect()
}

fn local(node: &Syntax) -> Parsed<Let> {
    let mut parts = node.after_keyword();
    Ok(Let {
        name: parts.ident()?,
        ty: parts.take_if(Rule::ty).map(|ty| type_expr(&ty)).transpose()?,
        value: expr(&parts.take()?)?,
    })
}

fn family(node: &Syntax) -> Parsed<FamilyLine> {
    let mut parts = node.after_keyword();
    if parts.skip_if(Rule::kw_by) {
        return Ok(FamilyLine::ByQuestion);
    }
    let name = parts.ident()?;
    Ok(match parts.next() {
        Some(condition) => FamilyLine::Where(name, expr(&condition)?),
        None => FamilyLine::Fixed(name),
    })
}

fn weighted(node: &Syntax) -> Parsed<Move> {
    let mut parts = node.children();
    let weight = parts.ident()?;
    let mut picks = Vec::new();
    let kind = loop {
        let part = parts.take()?;
        match part.rule() {
            Rule::kw_for => {}
            Rule::binder => picks.push(Pick::For(binder(&part)?)),
            Rule::let_ => picks.push(Pick::Let(local(&part)?)),
            Rule::step => break MoveKind::Step(Box::new(step(&part)?)),
            Rule::kw_end => break MoveKind::End(part.span()),
            _ => break MoveKind::Any,
        }
    };
    let mut built = Move { weight, picks, family: None, options: None, kind };
    while let Some(label) = parts.next() {
        let value = label.after_keyword().take()?;
        match label.rule() {
            Rule::family => built.family = Some(value.ident()),
            _ => built.options = Some(expr(&value)?),
        }
    }
    Ok(built)
}
