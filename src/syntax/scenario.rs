//! Builds scenarios and their steps.

use super::Rule;
use super::ast::{Ident, Say, Scenario, Step, StepKind, Test, Verb};
use super::expr::{call, expr, string};
use super::node::{Children, Parsed, Syntax, disagreement};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{CHAINED_WRITES, TYPE_DEPTH};

pub fn scenario(node: &Syntax, incomplete: bool) -> Parsed<Scenario> {
    let mut children = node.after_keyword();
    let mut scenario = Scenario {
        name: children.ident()?,
        families: Vec::new(),
        themes: Vec::new(),
        initials: Vec::new(),
        options: Vec::new(),
        expects: Vec::new(),
        mistakes: Vec::new(),
        steps: Vec::new(),
        incomplete,
    };
    while let Some(line) = children.next() {
        if line.rule() == Rule::step {
            scenario.steps.push(step(&line)?);
            continue;
        }
        let mut parts = line.after_keyword();
        match line.rule() {
            Rule::family => scenario.families.push(parts.ident()?),
            Rule::theme => scenario.themes.push(parts.ident()?),
            Rule::options => scenario.options.push(expr(&parts.take()?)?),
            Rule::initial => scenario.initials.push(expr(&parts.take()?)?),
            Rule::expect => scenario.expects.push(expr(&parts.take()?)?),
            Rule::own_mistake => scenario.mistakes.push((parts.ident()?, expr(&parts.take()?)?)),
            _ => return Err(disagreement()),
        }
    }
    Ok(scenario)
}

pub fn step(node: &Syntax) -> Parsed<Step> {
    nested_step(node, 0)
}

fn nested_step(node: &Syntax, depth: usize) -> Parsed<Step> {
    let mut children = node.children();
    let prohibited = children.skip_if(Rule::prohibition);
    if let Some(second) = children.take_if(Rule::prohibition) {
        return Err(Diagnostic::at(&second.span(), "`dont` takes one simple step").hint("remove one `dont`"));
    }
    let body = children.take()?;
    let mut kind = match body.rule() {
        Rule::call => StepKind::Call(call(&body)?),
        Rule::ask => StepKind::Ask(call(&body.after_keyword().take()?)?),
        Rule::remark => StepKind::Remark(body.after_keyword().ident()?),
        Rule::branch => branch(&mut body.children(), depth)?,
        Rule::edit => {
            let mut parts = body.children();
            let verb = Verb::from_word(parts.take()?.text()).ok_or_else(disagreement)?;
            let field = path(&parts.take()?)?;
            let values = parts.each(Rule::chain, expr)?;
            if let Some(extra) = values.get(CHAINED_WRITES) {
                let message = format!("this step passes the limit of {CHAINED_WRITES} writes");
                return Err(Diagnostic::at(&extra.span, message).hint("write them as separate steps"));
            }
            StepKind::Edit { verb, field, values }
        }
        _ => return Err(disagreement()),
    };
    if prohibited {
        kind = StepKind::Dont(Box::new(plain(kind, body.span())));
    }
    let phrasing = children.take_if(Rule::phrasing).map(|node| node.children().ident()).transpose()?;
    let say = children.take_if(Rule::say).map(|node| say(&node)).transpose()?;
    Ok(Step { kind, phrasing, say, span: node.span() })
}

fn plain(kind: StepKind, span: Span) -> Step {
    Step { kind, phrasing: None, say: None, span }
}

/// `else if` becomes an `if` inside the `else`.
fn branch(children: &mut Children, depth: usize) -> Parsed<StepKind> {
    let arm = children.take()?;
    if depth >= TYPE_DEPTH {
        return Err(Diagnostic::at(
            &arm.span(),
            format!("conditions pass the limit of {TYPE_DEPTH} inside one another"),
        )
        .hint("write them as separate steps"));
    }
    let steps = |node: &Syntax| node.children().each(Rule::step, |step| nested_step(step, depth + 1));
    let mut parts = arm.after_keyword();
    let field = path(&parts.take()?)?;
    let test = Test::from_word(parts.take()?.text()).ok_or_else(disagreement)?;
    let value = expr(&parts.take()?)?;
    let then = steps(&parts.take()?)?;
    let otherwise = match children.take_if(Rule::steps) {
        Some(block) => steps(&block)?,
        None if children.is_done() => Vec::new(),
        None => vec![plain(branch(children, depth + 1)?, arm.span())],
    };
    Ok(StepKind::If { field, test, value, then, otherwise })
}

fn path(node: &Syntax) -> Parsed<Ident> {
    let names = node.children().each(Rule::name, |name| Ok(name.text()))?;
    Ok(Ident { text: names.join(".").into(), span: node.span() })
}

fn say(node: &Syntax) -> Parsed<Say> {
    let mut children = node.after_keyword();
    let verbatim = children.skip_if(Rule::kw_verbatim);
    let texts = children.each(Rule::said, |said| {
        let mut parts = said.children();
        let language = parts.take()?;
        let language = if language.rule() == Rule::string { string(&language)? } else { language.ident() };
        Ok((language, string(&parts.take()?)?))
    })?;
    Ok(Say { verbatim, texts, span: node.span() })
}
