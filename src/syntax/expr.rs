//! Builds expressions and types. It gives the grammar's flat chains of operators their precedence.

use super::Rule;
use super::ast::{
    Arithmetic, Binder, Call, EachMode, Expr, ExprKind, Ident, KeyValue, Operator, Test, TypeExpr,
};
use super::node::{Children, Parsed, Syntax, disagreement};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::EXPRESSION_DEPTH;

// Levels of precedence. A higher one binds more tightly.
const NOT: u8 = 3;
const TEST: u8 = 4;
const UNARY: u8 = 8;

pub fn expr(node: &Syntax) -> Parsed<Expr> {
    let expr = Builder::TOP.expr(node)?;
    Builder::TOP.measure(&expr).map(|()| expr)
}

pub fn call(node: &Syntax) -> Parsed<Call> {
    let call = Builder::TOP.call(node)?;
    call.args.iter().try_for_each(|(_, arg)| Builder::TOP.measure(arg)).map(|()| call)
}

pub fn binder(node: &Syntax) -> Parsed<Binder> {
    let binder = Builder::TOP.binder(node)?;
    binder.filter.iter().chain([&binder.over]).try_for_each(|part| Builder::TOP.measure(part))?;
    Ok(binder)
}

pub fn entry(node: &Syntax) -> Parsed<KeyValue> {
    let entry = Builder::TOP.entry(node)?;
    entry.value.iter().try_for_each(|value| Builder::TOP.measure(value)).map(|()| entry)
}

pub fn string(node: &Syntax) -> Parsed<Ident> {
    // An editor's raw tab is harmless, though JSON would have it escaped.
    let parsed = serde_json::from_str::<String>(&node.text().replace('\t', "\\t"));
    let text = parsed.map_err(|error| {
        let problem = error.to_string();
        let problem = problem.split(" at line").next().unwrap_or_default();
        Diagnostic::at(&node.span(), format!("this text is not a valid JSON string: {problem}"))
            .hint(r#"the escapes are \" \\ \/ \b \f \n \r \t and \uXXXX; write a backslash as `\\`"#)
    })?;
    Ok(Ident { text: text.into(), span: node.span() })
}

/// Later stages recurse over the tree, so its depth is bounded here.
#[derive(Clone, Copy)]
struct Builder {
    depth: usize,
}

impl Builder {
    const TOP: Builder = Builder { depth: 0 };

    fn deeper(self, span: &Span) -> Parsed<Builder> {
        if self.depth >= EXPRESSION_DEPTH {
            return Err(Diagnostic::at(
                span,
                format!("this expression passes the limit of {EXPRESSION_DEPTH} operators"),
            )
            .hint("name its parts with `let` or `fn`"));
        }
        Ok(Builder { depth: self.depth + 1 })
    }

    /// Fails if the finished tree is too deep. A first operand is built before the operators above it are read,
    /// so its depth is not known while it is built.
    fn measure(self, expr: &Expr) -> Parsed<()> {
        let parts: Vec<&Expr> = match &expr.kind {
            ExprKind::Number(_)
            | ExprKind::Time(_)
            | ExprKind::Amount(_)
            | ExprKind::Text(_)
            | ExprKind::Name(_) => {
                return Ok(());
            }
            ExprKind::List(items) => items.iter().collect(),
            ExprKind::Braces(entries) => entries.iter().flat_map(|entry| &entry.value).collect(),
            ExprKind::Call(call) => call.args.iter().map(|(_, arg)| arg).collect(),
            ExprKind::Member(one, _) | ExprKind::Not(one) | ExprKind::Negate(one) | ExprKind::Run(one) => {
                vec![one]
            }
            ExprKind::Index(one, other) | ExprKind::Binary(_, one, other) => vec![one, other],
            ExprKind::If { arms, otherwise } => {
                arms.iter().flat_map(|(test, result)| [test, result]).chain([&**otherwise]).collect()
            }
            ExprKind::Each { binder, body, .. } => binder.filter.iter().chain([&binder.over, body]).collect(),
        };
        let inner = self.deeper(&expr.span)?;
        parts.into_iter().try_for_each(|part| inner.measure(part))
    }

    fn expr(self, node: &Syntax) -> Parsed<Expr> {
        let span = node.span();
        let mut children = node.children();
        let kind = match node.rule() {
            Rule::expr | Rule::parens => return self.expr(&children.take()?),
            Rule::chain => return self.chain(&mut children, 0, &mut None),
            Rule::operand | Rule::place => return self.postfixed(&mut children),
            Rule::number => ExprKind::Number(node.text().into()),
            Rule::time => ExprKind::Time(node.text().into()),
            Rule::name => ExprKind::Name(node.text().into()),
            Rule::string => ExprKind::Text(string(node)?.text),
            Rule::call => ExprKind::Call(self.deeper(&span)?.call(node)?),
            Rule::run => {
                children.next();
                ExprKind::Run(Box::new(self.expr(&children.take()?)?))
            }
            Rule::amount => {
                let mut parts = Vec::new();
                while let Some(numeral) = children.next() {
                    parts.push((numeral.text().into(), children.ident()?.text));
                }
                ExprKind::Amount(parts)
            }
            Rule::braces => {
                let inner = self.deeper(&span)?;
                ExprKind::Braces(children.each(Rule::entry, |entry| inner.entry(entry))?)
            }
            Rule::conditional => {
                let inner = self.deeper(&span)?;
                let mut arms = Vec::new();
                while let Some(choice) = children.take_if(Rule::choice) {
                    let mut parts = choice.after_keyword();
                    arms.push((inner.expr(&parts.take()?)?, inner.expr(&parts.take()?)?));
                }
                ExprKind::If { arms, otherwise: Box::new(inner.expr(&children.take()?)?) }
            }
            _ => self.deeper(&span)?.brackets(&mut children)?,
        };
        Ok(Expr { kind, span })
    }

    fn brackets(self, children: &mut Children) -> Parsed<ExprKind> {
        let mut items = Vec::new();
        while let Some(item) = children.next() {
            let item = self.expr(&item)?;
            match children.take_if(Rule::each) {
                Some(each) => return Ok(self.collect(item, &each)?.kind),
                None => items.push(item),
            }
        }
        Ok(ExprKind::List(items))
    }

    fn collect(self, body: Expr, each: &Syntax) -> Parsed<Expr> {
        let binder = Box::new(self.binder(&each.after_keyword().take()?)?);
        let span = body.span.to(&each.span());
        Ok(Expr { kind: ExprKind::Each { mode: EachMode::Collect, binder, body: Box::new(body) }, span })
    }

    fn entry(self, node: &Syntax) -> Parsed<KeyValue> {
        let mut parts = node.children();
        let key = self.expr(&parts.take()?)?;
        Ok(KeyValue { key, value: parts.next().map(|value| self.expr(&value)).transpose()? })
    }

    fn binder(self, node: &Syntax) -> Parsed<Binder> {
        let mut children = node.children();
        let name = children.ident()?;
        let over = self.expr(&children.take()?)?;
        Ok(Binder { name, over, filter: children.next().map(|filter| self.expr(&filter)).transpose()? })
    }

    fn call(self, node: &Syntax) -> Parsed<Call> {
        let mut children = node.children();
        let name = children.ident()?;
        let args = children.each(Rule::argument, |argument| {
            let mut parts = argument.children();
            let label = parts.take_if(Rule::name).map(|label| label.ident());
            let value = self.expr(&parts.take()?)?;
            let value = match parts.next() {
                Some(each) => self.collect(value, &each)?,
                None => value,
            };
            Ok((label, value))
        })?;
        Ok(Call { name, args, span: node.span() })
    }

    fn postfixed(mut self, children: &mut Children) -> Parsed<Expr> {
        let mut value = self.expr(&children.take()?)?;
        while let Some(postfix) = children.next() {
            let span = value.span.to(&postfix.span());
            self = self.deeper(&span)?;
            let inner = postfix.children().take()?;
            let kind = match postfix.rule() {
                Rule::member => ExprKind::Member(Box::new(value), inner.ident()),
                _ => ExprKind::Index(Box::new(value), Box::new(self.expr(&inner)?)),
            };
            value = Expr { kind, span };
        }
        Ok(value)
    }

    /// Precedence climbing. `pending` is an operator already read that binds too loosely for a callee.
    fn chain(mut self, children: &mut Children, weakest: u8, pending: &mut Option<Ident>) -> Parsed<Expr> {
        let mut left = self.prefixed(children, pending)?;
        let mut after_test = false;
        while let Some(token) = pending.take().or_else(|| children.next().map(|node| node.ident())) {
            let (operator, strength) = operator(&token.text).ok_or_else(disagreement)?;
            if strength < weakest {
                *pending = Some(token);
                break;
            }
            if after_test && strength == TEST {
                return Err(
                    Diagnostic::at(&token.span, "comparisons cannot be chained").hint("join them with `and`")
                );
            }
            after_test = strength == TEST;
            self = self.deeper(&token.span)?;
            let right = self.chain(children, strength + 1, pending)?;
            let span = left.span.to(&right.span);
            left = Expr { kind: ExprKind::Binary(operator, Box::new(left), Box::new(right)), span };
        }
        Ok(left)
    }

    fn prefixed(self, children: &mut Children, pending: &mut Option<Ident>) -> Parsed<Expr> {
        let first = children.take()?;
        let strength = match first.rule() {
            Rule::operand => return self.expr(&first),
            Rule::quantifier => 0,
            Rule::kw_not => NOT,
            _ => UNARY,
        };
        let start = first.span();
        let inner = self.deeper(&start)?;
        let body = Box::new(inner.chain(children, strength, pending)?);
        let span = start.to(&body.span);
        let kind = match (first.rule(), &body.kind) {
            (Rule::kw_not, _) => ExprKind::Not(body),
            (Rule::kw_run, _) => ExprKind::Run(body),
            (Rule::minus, ExprKind::Number(digits)) if !digits.starts_with('-') => {
                ExprKind::Number(format!("-{digits}").into())
            }
            (Rule::minus, _) => ExprKind::Negate(body),
            _ => {
                let mut parts = first.children();
                let mode = if parts.take()?.rule() == Rule::kw_any { EachMode::Any } else { EachMode::All };
                let binder = Binder { name: parts.ident()?, over: inner.expr(&parts.take()?)?, filter: None };
                ExprKind::Each { mode, binder: Box::new(binder), body }
            }
        };
        Ok(Expr { kind, span })
    }
}

fn operator(token: &str) -> Option<(Operator, u8)> {
    if let Some(test) = Test::from_word(token) {
        return Some((Operator::Test(test), TEST));
    }
    Some(match token {
        "or" => (Operator::Or, 1),
        "and" => (Operator::And, 2),
        "??" => (Operator::OrElse, 5),
        "+" => (Operator::Arithmetic(Arithmetic::Add), 6),
        "-" => (Operator::Arithmetic(Arithmetic::Subtract), 6),
        "*" => (Operator::Arithmetic(Arithmetic::Multiply), 7),
        "/" => (Operator::Arithmetic(Arithmetic::Divide), 7),
        "%" => (Operator::Arithmetic(Arithmetic::Remainder), 7),
        _ => return None,
    })
}

pub fn type_expr(node: &Syntax) -> Parsed<TypeExpr> {
    let mut parts = node.children();
    let name = parts.ident()?;
    let bound = |node: Syntax| {
        let text: String = node.text().split_whitespace().collect();
        (!text.is_empty()).then(|| Ident { text: text.into(), span: node.span() })
    };
    let bounds = match parts.take_if(Rule::bounds).map(|bounds| bounds.children()) {
        Some(mut ends) => Some([bound(ends.take()?), bound(ends.take()?)]),
        None => None,
    };
    let args =
        std::iter::from_fn(|| parts.take_if(Rule::ty)).map(|arg| type_expr(&arg)).collect::<Parsed<_>>()?;
    let unordered = parts.skip_if(Rule::kw_unordered);
    let optional = parts.skip_if(Rule::question);
    Ok(TypeExpr { name, args, bounds, unordered, optional, span: node.span() })
}
