//! Rewrites expressions. Each comes out as a term that a filter can follow with no more brackets.

use minijinja::Value as Jinja;
use minijinja::machinery::ast::{BinOp, BinOpKind, CallArg, CompareOpKind, Expr, UnaryOpKind};

use super::{Emitted, Rewriter, Usage, range};
use crate::limits::EXPRESSION_DEPTH;
use crate::wording::engine::bounds::{
    APPLY, COMPARED, FILTERS, INDEXED, MADE, READ, SEARCHED, TYPE_TESTS, VALUE_TESTS, is_listed,
};
use crate::wording::engine::inflect::ATTRIBUTE;
use crate::wording::engine::print::EACH_UNQUOTED;
use crate::wording::engine::words::THEME;

/// A literal as a template's source would write it.
pub fn constant(value: &Jinja) -> String {
    match value.as_str() {
        Some(text) => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\r', "\\r")),
        None if value.is_number() && !value.is_integer() => {
            format!("{:?}", f64::try_from(value.clone()).unwrap_or_default()).replace("inf", "1e999")
        }
        None => value.to_string(),
    }
}

const PYTHON_METHODS: &str = "append capitalize count endswith find format get index items join keys lower lstrip \
    replace rstrip split splitlines startswith strip title upper values zfill";

impl Rewriter<'_> {
    pub(super) fn expr(&mut self, expr: &Expr, usage: Usage) -> Emitted {
        let needs_brackets = matches!(
            expr,
            Expr::UnaryOp(_) | Expr::BinOp(_) | Expr::Compare(_) | Expr::IfExpr(_) | Expr::Test(_)
        );
        self.push(if needs_brackets { "(" } else { "" });
        self.unbracketed(expr, usage)?;
        self.push(if needs_brackets { ")" } else { "" });
        let may_grow = match expr {
            Expr::BinOp(operation) => matches!(operation.op, BinOpKind::Add | BinOpKind::Mul),
            Expr::List(_) | Expr::Tuple(_) | Expr::Map(_) => expr.as_const().is_none(),
            _ => matches!(expr, Expr::Call(_)),
        };
        if may_grow {
            self.hidden_filter(MADE, expr);
        }
        Ok(())
    }

    /// Writes the expression, and passes its value through a hidden filter.
    pub(super) fn through(&mut self, filter: &str, expr: &Expr, usage: Usage) -> Emitted {
        self.expr(expr, usage)?;
        if !matches!(expr, Expr::Const(_)) {
            self.hidden_filter(filter, expr);
        }
        Ok(())
    }

    fn hidden_filter(&mut self, filter: &str, after: &Expr) {
        let start = self.source.len();
        self.source += &format!("|{filter}");
        self.origins.push((start..self.source.len(), range(after.span())));
    }

    fn unbracketed(&mut self, expr: &Expr, usage: Usage) -> Emitted {
        if self.depth > EXPRESSION_DEPTH {
            let message =
                format!("this template passes the limit of {EXPRESSION_DEPTH} operators above one another");
            return Err(self.refuse(expr.span(), message, "split the expression with `{% set … %}`"));
        }
        let start = self.source.len();
        self.depth += 1;
        self.parts(expr, usage)?;
        self.depth -= 1;
        self.origins.push((start..self.source.len(), range(expr.span())));
        Ok(())
    }

    fn parts(&mut self, expr: &Expr, usage: Usage) -> Emitted {
        // A member of a list is compared if the list is, and is not simply printed if the list is.
        let member_usage = if usage == Usage::Compared { usage } else { Usage::Other };
        match expr {
            Expr::Var(name) => {
                self.facts.names.insert(name.id.into());
                self.facts.inspected.extend((usage != Usage::Printed).then(|| name.id.into()));
                self.push(name.id);
            }
            Expr::Const(fixed) => {
                let facts = &mut self.facts;
                let texts = if usage == Usage::Compared {
                    &mut facts.compared_texts
                } else {
                    &mut facts.printed_texts
                };
                texts.extend(fixed.value.as_str().map(String::from));
                facts.numbers.extend(fixed.value.as_i64().filter(|_| fixed.value.is_number()));
                self.push(&constant(&fixed.value));
            }
            Expr::UnaryOp(operation) => {
                self.push(if matches!(operation.op, UnaryOpKind::Not) { "not (" } else { "-(" });
                self.expr(&operation.expr, Usage::Other)?;
                self.push(")");
            }
            Expr::BinOp(operation) => self.binary(operation, usage)?,
            Expr::Compare(chain) => {
                self.through(COMPARED, &chain.expr, Usage::Compared)?;
                for link in &chain.ops {
                    self.push(comparison_sign(link.op));
                    self.through(COMPARED, &link.expr, Usage::Compared)?;
                }
            }
            Expr::IfExpr(choice) => {
                self.expr(&choice.true_expr, usage)?;
                self.push(" if ");
                self.expr(&choice.test_expr, Usage::Other)?;
                self.push(if choice.false_expr.is_some() { " else " } else { "" });
                match &choice.false_expr {
                    Some(next @ Expr::IfExpr(_)) => self.unbracketed(next, usage)?,
                    Some(last) => self.expr(last, usage)?,
                    None => {}
                }
            }
            Expr::Filter(filter) => {
                self.check_listed("filter", filter.name, &[FILTERS], expr.span())?;
                self.facts.filters.insert(filter.name.into());
                if let Some(subject) = &filter.expr {
                    self.expr(subject, Usage::Other)?;
                    self.push("|");
                }
                if self.is_unquoted && filter.name == "listed" {
                    self.source += &format!("{EACH_UNQUOTED}|");
                }
                let maps_form = filter.name == "map"
                    && matches!(filter.args.first(), Some(CallArg::Pos(Expr::Const(name))) if name.value.as_str() == Some("form"));
                self.facts.inflects |= filter.name == "form" || maps_form;
                self.source += &format!("{APPLY}(\"{}\", ", filter.name);
                let compares = filter.name.starts_with("select") || filter.name.starts_with("reject");
                self.arguments(&filter.args, None, if compares { Usage::Compared } else { Usage::Other })?;
            }
            Expr::Test(test) => {
                self.check_listed("test", test.name, &[TYPE_TESTS, VALUE_TESTS], expr.span())?;
                match is_listed(TYPE_TESTS, test.name) {
                    true => self.expr(&test.expr, Usage::Other)?,
                    false => self.through(COMPARED, &test.expr, Usage::Compared)?,
                }
                self.source += &format!(" is {}(", test.name);
                self.arguments(&test.args, Some(COMPARED), Usage::Compared)?;
            }
            Expr::GetAttr(get) if is_theme(&get.expr) => {
                self.facts.theme_keys.insert(get.name.into());
                self.subject(&get.expr)?;
                self.source += &format!(".{}", get.name);
            }
            Expr::GetAttr(get) if self.words.lexicon.attributes.contains(get.name) => {
                self.facts.inflects = true;
                self.push("(");
                self.expr(&get.expr, Usage::Other)?;
                self.source += &format!("|{ATTRIBUTE}(\"{}\"))", get.name);
            }
            Expr::GetAttr(get) => {
                self.subject(&get.expr)?;
                self.source += &format!(".{}", get.name);
            }
            Expr::GetItem(get) => {
                self.indexed(&get.expr)?;
                self.through(READ, &get.subscript_expr, Usage::Other)?;
                self.push("]");
            }
            Expr::Slice(slice) => {
                self.indexed(&slice.expr)?;
                for (bound, after) in [(&slice.start, ":"), (&slice.stop, ":"), (&slice.step, "]")] {
                    bound.iter().try_for_each(|bound| self.expr(bound, Usage::Other))?;
                    self.push(after);
                }
            }
            Expr::Call(call) => self.call(&call.expr, &call.args)?,
            Expr::List(list) => {
                self.push("[");
                self.each(&list.items, |out, item| out.expr(item, member_usage))?;
                self.push("]");
            }
            Expr::Tuple(tuple) => {
                self.push("(");
                self.each(&tuple.items, |out, item| out.expr(item, member_usage))?;
                self.push(if tuple.items.is_empty() { ")" } else { ",)" });
            }
            Expr::Map(map) => {
                self.push("{ ");
                self.each(map.keys.iter().zip(&map.values), |out, (key, value)| {
                    out.through(READ, key, Usage::Compared)?;
                    out.push(": ");
                    out.expr(value, Usage::Other)
                })?;
                self.push(" }");
            }
        }
        Ok(())
    }

    fn binary(&mut self, operation: &BinOp, usage: Usage) -> Emitted {
        use BinOpKind::*;
        let sign = binary_sign(operation.op);
        // Against a fixed text, `none`, `[]` or `{}`, a comparison is quick and no quantity is mistaken.
        let is_quick = |side: &Expr| match side {
            Expr::Const(fixed) => !fixed.value.is_number(),
            Expr::List(list) => list.items.is_empty(),
            Expr::Map(map) => map.keys.is_empty(),
            _ => false,
        };
        let (filter, usage) = match operation.op {
            Eq | Ne if is_quick(&operation.left) || is_quick(&operation.right) => (None, Usage::Compared),
            Eq | Ne | Lt | Lte | Gt | Gte | In => (Some(COMPARED), Usage::Compared),
            Concat => (None, usage),
            _ => (None, Usage::Other),
        };
        let operand = |out: &mut Self, side: &Expr| match filter {
            Some(filter) => out.through(filter, side, usage),
            None => out.expr(side, usage),
        };
        match &operation.left {
            // A long chain would otherwise nest too deeply for the parser.
            Expr::BinOp(left)
                if matches!(operation.op, Concat | ScAnd | ScOr) && binary_sign(left.op) == sign =>
            {
                self.unbracketed(&operation.left, usage)?
            }
            left => operand(self, left)?,
        }
        self.push(sign);
        match operation.op {
            In => self.through(SEARCHED, &operation.right, usage),
            _ => operand(self, &operation.right),
        }
    }

    /// What stands before a `.` or a `(`.
    fn subject(&mut self, expr: &Expr) -> Emitted {
        let is_postfix = matches!(expr, Expr::Var(_) | Expr::GetAttr(_) | Expr::GetItem(_));
        self.push(if is_postfix { "" } else { "(" });
        self.expr(expr, Usage::Other)?;
        self.push(if is_postfix { "" } else { ")" });
        Ok(())
    }

    fn indexed(&mut self, expr: &Expr) -> Emitted {
        self.push("(");
        self.through(INDEXED, expr, Usage::Other)?;
        self.push(")[");
        Ok(())
    }

    pub(super) fn call(&mut self, callee: &Expr, args: &[CallArg]) -> Emitted {
        self.refuse_method(callee)?;
        self.subject(callee)?;
        self.push("(");
        // A macro pays for what it does with its arguments; `loop.changed` and `dict` do not.
        let is_macro = matches!(callee, Expr::Var(name) if name.id != "dict");
        self.arguments(args, (!is_macro).then_some(READ), Usage::Other)
    }

    /// Refuses a call of one of Python's methods, which is a common slip. It lets pass what may be an imported macro of
    /// that name.
    fn refuse_method(&self, callee: &Expr) -> Emitted {
        let Expr::GetAttr(method) = callee else { return Ok(()) };
        let may_be_macro = matches!(&method.expr, Expr::Var(name) if name.id == "constants" || self.text.source.contains("import"));
        if may_be_macro || !PYTHON_METHODS.split(' ').any(|name| name == method.name) {
            return Ok(());
        }
        let hint =
            "values have no methods; use a filter, as in `x | upper`, `m | items` or `m[key] | default(…)`";
        Err(self.refuse(callee.span(), format!("templates have no method `{}`", method.name), hint))
    }

    /// Writes the arguments of a call, and its closing bracket.
    fn arguments(&mut self, args: &[CallArg], filter: Option<&str>, usage: Usage) -> Emitted {
        self.each(args, |out, arg| {
            let (prefix, value, filter) = match arg {
                CallArg::Pos(value) => (String::new(), value, filter),
                CallArg::Kwarg(name, value) => (format!("{name}="), value, filter),
                CallArg::PosSplat(value) => ("*".into(), value, Some(READ)),
                CallArg::KwargSplat(value) => ("**".into(), value, Some(READ)),
            };
            out.push(&prefix);
            match filter {
                Some(filter) => out.through(filter, value, usage),
                None => out.expr(value, usage),
            }
        })?;
        self.push(")");
        Ok(())
    }
}

fn is_theme(expr: &Expr) -> bool {
    matches!(expr, Expr::Var(name) if name.id == THEME)
}

fn binary_sign(operator: BinOpKind) -> &'static str {
    match operator {
        BinOpKind::Eq => " == ",
        BinOpKind::Ne => " != ",
        BinOpKind::Lt => " < ",
        BinOpKind::Lte => " <= ",
        BinOpKind::Gt => " > ",
        BinOpKind::Gte => " >= ",
        BinOpKind::In => " in ",
        BinOpKind::ScAnd => " and ",
        BinOpKind::ScOr => " or ",
        BinOpKind::Add => " + ",
        BinOpKind::Sub => " - ",
        BinOpKind::Mul => " * ",
        BinOpKind::Div => " / ",
        BinOpKind::FloorDiv => " // ",
        BinOpKind::Rem => " % ",
        BinOpKind::Pow => " ** ",
        BinOpKind::Concat => " ~ ",
    }
}

fn comparison_sign(operator: CompareOpKind) -> &'static str {
    match operator {
        CompareOpKind::Eq => " == ",
        CompareOpKind::Ne => " != ",
        CompareOpKind::Lt => " < ",
        CompareOpKind::Lte => " <= ",
        CompareOpKind::Gt => " > ",
        CompareOpKind::Gte => " >= ",
        CompareOpKind::In => " in ",
        CompareOpKind::NotIn => " not in ",
    }
}
