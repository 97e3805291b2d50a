//! Checks expressions. The expected type flows in, and resolves enum members and braces.

use super::declared::only_sought;
use super::fits::{fits, member_type};
use super::notation::literal_hint;
use super::scope::{Mode, Scope, Typed, placeholder};
use super::types::bounded;
use super::units::{MIXING_HINT, are_different_quantities};
use super::{Choices, EachMode, Expr, ReferentKind};
use crate::diagnostic::{Diagnostic, Span, listed, suggestion};
use crate::syntax::ast::{self, ExprKind, Ident};
use crate::value::{ListKind, Name, Type, Value};

impl Scope<'_, '_> {
    pub fn check(&mut self, expr: &ast::Expr, wanted: &Type) -> Expr {
        self.check_typed(expr, wanted).0
    }

    /// Also gives the expression's own type, which may be a quantity where a plain number is wanted.
    pub fn check_typed(&mut self, expr: &ast::Expr, wanted: &Type) -> Typed {
        let (checked, found) = self.infer(expr, Some(wanted));
        if self.fits(wanted, &found) { (checked, found) } else { self.mismatch(&expr.span, wanted, &found) }
    }

    /// Checks the value of a named field or parameter.
    pub fn check_labelled(&mut self, expr: &ast::Expr, label: &Name, wanted: &Type) -> Expr {
        let outer = std::mem::replace(&mut self.label, label.clone());
        let checked = self.check(expr, wanted);
        self.label = outer;
        checked
    }

    pub fn mismatch(&mut self, span: &Span, wanted: &Type, found: &Type) -> Typed {
        let is_instant = |ty: &Type| ty.contains(&|part| matches!(part, Type::Instant(_)));
        let fits_where_open = fits(wanted, found, true) || fits(found, wanted, true);
        let breaks_opacity = fits_where_open && !self.is_open() && !found.is_optional();
        let hint = match (wanted.required(), found) {
            _ if breaks_opacity && (is_instant(wanted) || is_instant(found)) => Some(
                "an instant is only compared with another, subtracted from another or moved by a duration, \
                 so that a shift is safe; use `int` for a plain number"
                    .into(),
            ),
            _ if breaks_opacity => Some(
                "a symbol is only compared with another, so that a rename is safe; \
                 use an enum or `text` for names that the rules know"
                    .into(),
            ),
            _ if are_different_quantities(wanted, found) => Some(MIXING_HINT.into()),
            (_, Type::Optional(inner)) if self.fits(wanted, inner) => {
                Some("it may be null; unwrap it with `if let` or give a default with `??`".into())
            }
            (_, Type::Null) => Some("only a type with `?` can be null".into()),
            _ if wanted.notation().is_some() => literal_hint(wanted),
            (Type::Enum(declared), _) => {
                Some(format!("its members, with no quotes, are {}", listed(&declared.members)))
            }
            (Type::Text | Type::Symbol(_), Type::Int(_) | Type::Bool) => {
                Some("put it in double quotes".into())
            }
            _ => None,
        };
        self.errors.push(Diagnostic {
            hint,
            ..Diagnostic::at(span, format!("expected `{wanted}`, found `{found}`"))
        });
        placeholder()
    }

    /// Checks an expression and finds its type. `wanted` only guides it: the caller compares the two types.
    pub fn infer(&mut self, expr: &ast::Expr, wanted: Option<&Type>) -> Typed {
        let span = &expr.span;
        match &expr.kind {
            ExprKind::Number(digits) => {
                self.money(digits, wanted, span).unwrap_or_else(|| self.number(digits, span))
            }
            ExprKind::Time(text) => self.time(text, wanted, span),
            ExprKind::Binary(..) if self.ends_in_date(expr) => self.date(span, wanted),
            ExprKind::Amount(parts) => self.amount(parts, wanted, span).0,
            ExprKind::Text(text) => (Expr::Const(Value::Text(text.clone())), Type::Text),
            ExprKind::Name(name) => self.name(&Ident { text: name.clone(), span: span.clone() }, wanted),
            ExprKind::List(items) => self.list(items, wanted, span),
            ExprKind::Braces(entries) => self.braces(entries, wanted, span),
            ExprKind::Call(call) => self.call_for_value(call, wanted),
            ExprKind::Run(action) => {
                let (run, result) = self.run(action, span);
                self.valued(run, result, span)
            }
            ExprKind::Member(record, name) => {
                let (record, ty) = self.infer(record, None);
                match self.member(&ty, name) {
                    Some((position, ty)) => (Expr::Member(Box::new(record), position), ty),
                    None => placeholder(),
                }
            }
            ExprKind::Index(of, key) => self.index(of, key, Some(span.clone())),
            ExprKind::Not(inner) => (Expr::Not(Box::new(self.check(inner, &Type::Bool))), Type::Bool),
            ExprKind::Negate(inner) => {
                let zero = Expr::Const(Value::Int(0));
                let (inner, ty) = self.check_typed(inner, &Type::INT);
                let negated =
                    Expr::Arithmetic(ast::Arithmetic::Subtract, zero.into(), inner.into(), span.clone());
                (negated, self.measured_as(&ty))
            }
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, wanted, span),
            ExprKind::If { arms, otherwise } => {
                let tests: Vec<Expr> = arms.iter().map(|(test, _)| self.check(test, &Type::Bool)).collect();
                let results: Vec<&ast::Expr> =
                    arms.iter().map(|(_, result)| result).chain([&**otherwise]).collect();
                let (mut results, ty) = self.alike(&results, wanted);
                let otherwise = results.pop().unwrap_or(placeholder().0);
                (Expr::If(tests.into_iter().zip(results).collect(), Box::new(otherwise)), ty)
            }
            ExprKind::Each { mode, binder, body } => self.nested(|scope| {
                let calls_before = scope.uses.calls.len();
                let mut binder = Box::new(scope.binder(binder));
                let (body, ty) = match mode {
                    EachMode::Collect => {
                        let wanted = wanted.and_then(|list| member_type(list.required()));
                        let (checked, item) = scope.infer(body, wanted.as_ref());
                        (checked, bounded(Type::list_of(item), span, scope.errors))
                    }
                    _ => (scope.check(body, &Type::Bool), Type::Bool),
                };
                // Only a call can change what the filter reads, and only in a rule.
                binder.filters_first = scope.mode == Mode::Rules && scope.uses.calls.len() > calls_before;
                (Expr::Each(*mode, binder, Box::new(body)), ty)
            }),
        }
    }

    /// Checks expressions that must share a type.
    pub fn alike(&mut self, exprs: &[&ast::Expr], wanted: Option<&Type>) -> (Vec<Expr>, Type) {
        if let Some(wanted) = wanted {
            let (checked, types): (Vec<Expr>, Vec<Type>) =
                exprs.iter().map(|expr| self.check_typed(expr, wanted)).unzip();
            return (checked, types.iter().fold(wanted.clone(), |ty, found| self.with_units_of(ty, found)));
        }
        let mut order: Vec<usize> = (0..exprs.len()).collect();
        order.sort_by_key(|&at| self.needs_context(exprs[at]));
        let mut checked: Vec<Expr> = exprs.iter().map(|_| placeholder().0).collect();
        let mut shared: Option<Type> = None;
        for at in order {
            let (expr, ty) = self.infer(exprs[at], shared.as_ref().and_then(|ty| self.guide(ty, exprs[at])));
            checked[at] = expr;
            shared = Some(match &shared {
                Some(shared) => {
                    self.join(shared, &ty).unwrap_or_else(|| self.mismatch(&exprs[at].span, shared, &ty).1)
                }
                None => ty,
            });
        }
        (checked, shared.unwrap_or(Type::Unknown))
    }

    /// Whether the expression is best checked once its neighbour's type is known.
    pub fn needs_context(&self, expr: &ast::Expr) -> bool {
        match &expr.kind {
            ExprKind::Name(name) => self.local(name).is_none() && self.state_field(name).is_none(),
            ExprKind::List(items) => items.iter().all(|item| self.needs_context(item)),
            ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Amount(_) | ExprKind::Braces(_) => true,
            ExprKind::Time(_) => true,
            _ => self.ends_in_date(expr),
        }
    }

    /// As [`Scope::infer`], for a place that accepts null. There a missing key gives null, and no fault.
    pub fn infer_optional(&mut self, expr: &ast::Expr, wanted: Option<&Type>) -> Typed {
        match &expr.kind {
            ExprKind::Index(of, key) => {
                let (checked, ty) = self.index(of, key, None);
                (checked, ty.optional())
            }
            _ => self.infer(expr, wanted),
        }
    }

    /// With `required`, a missing key is a fault at that span. Without it, a missing key gives null.
    fn index(&mut self, of: &ast::Expr, key: &ast::Expr, required: Option<Span>) -> Typed {
        let (checked, ty) = self.infer(of, None);
        let (kind, key, ty) = self.key_into(&ty, key, &of.span);
        (Expr::Index { of: Box::new(checked), key: Box::new(key), kind, required }, ty)
    }

    /// Checks the key of `of[key]`, and gives the type of what it finds.
    pub fn key_into(&mut self, of: &Type, key: &ast::Expr, span: &Span) -> (ListKind, Expr, Type) {
        let (key_type, found) = match of {
            Type::Map(map) => (&map.key, map.value.clone()),
            Type::List(list) => match (list.kind, of.key()) {
                (ListKind::Table(_), Some(key_type)) => (key_type, list.item.clone()),
                _ => (&Type::INT, list.item.clone()),
            },
            Type::Unknown => (of, Type::Unknown),
            Type::Text => {
                (&Type::Unknown, self.refuse(span, "`text` cannot be indexed", crate::syntax::SLICE).1)
            }
            other => {
                let hint = "`[…]` takes a position in a list or set, or the key of a table or map";
                (&Type::Unknown, self.refuse(span, format!("`{other}` cannot be indexed"), hint).1)
            }
        };
        let is_table = matches!(of.list_kind(), ListKind::Table(_));
        let is_number = matches!(key.kind, ExprKind::Number(_));
        if is_table && is_number && key_type.required().bounds().is_none() {
            let hint = "a table takes a key; for a position use `first`, `last` or `keys(rows)[n]`";
            return (
                of.list_kind(),
                self.refuse(&key.span, format!("expected `{key_type}`, found `int`"), hint).0,
                found,
            );
        }
        let checked = only_sought(self.check(key, key_type));
        if !is_table && matches!(checked, Expr::Const(Value::Int(..0))) {
            self.refuse(
                &key.span,
                "a position is never negative",
                "positions count from 0; the end is `last(xs)`",
            );
        }
        (of.list_kind(), checked, found)
    }

    pub fn member(&mut self, of: &Type, name: &Ident) -> Option<(usize, Type)> {
        let message = || format!("`{of}` has no field `{}`", name.text);
        let hint = match of {
            Type::Unknown => return None,
            Type::Record(record) => match record.position(&name.text) {
                Some(position) => {
                    let ty = &record.fields[position].ty;
                    self.note(name, || ReferentKind::Field(record.name.clone()), Some(ty));
                    return Some((position, ty.clone()));
                }
                None => {
                    let hint = suggestion(&name.text, record.names());
                    self.unknown(name, |_| Choices::PartsOf(record.clone()), message(), hint);
                    return None;
                }
            },
            Type::Optional(_) => "it may be null; unwrap it with `if let`",
            Type::Symbol(_) => "a symbol is opaque: it is only compared with another",
            _ => "only a record has fields; for a collection use `len(x)`, `x[key]` or `for`",
        };
        self.refuse(&name.span, message(), hint);
        None
    }
}
