//! Checks what only a `generate` block may say: `any`, `fresh`, `shuffle`, `sample`, `zip`, and the name of
//! an enum or a pool as a list.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::fits::{is_number, member_type};
use super::scope::{Mode, Scope, Typed, placeholder};
use super::{Builtin, Drawing, Expr, Site, SiteKind};
use crate::diagnostic::Span;
use crate::syntax::ast::{self, Call};
use crate::value::{ListKind, Map, Name, Type, Value};

/// Each function's name, and its arguments as a hint describes them.
pub const DRAWING_FUNCTIONS: [(&str, &str); 3] = [
    ("shuffle", "a collection, or the name of an enum or a pool"),
    ("sample", "a collection, or the name of an enum or a pool, and then a count"),
    ("zip", "a list of keys, which are texts, symbols or members of an enum, and a list of values"),
];

impl Scope<'_, '_> {
    /// `any` or `fresh`.
    pub fn draw(&mut self, fresh: bool, wanted: Option<&Type>, span: &Span) -> Typed {
        match wanted {
            Some(ty) if !fresh => self.site(SiteKind::Any, ty.clone(), self.label.clone()),
            Some(ty) if matches!(ty.required(), Type::Symbol(_) | Type::Text) => {
                self.site(SiteKind::Fresh, ty.required().clone(), self.label.clone())
            }
            Some(ty) => {
                self.refuse(span, format!("`fresh` cannot draw `{ty}`"), "it draws an unused symbol or text")
            }
            None => {
                let hint =
                    "use it as a whole argument or field, or name it first, as in `let n: int(3..5) = any`";
                self.refuse(span, "the type to draw is not known here", hint)
            }
        }
    }

    pub fn steps_left(&mut self, span: &Span) -> Typed {
        if !self.is_in_move {
            return self.refuse(
                span,
                "`steps_left` is not known here",
                "only a move of `generate` can read it",
            );
        }
        self.site(SiteKind::StepsLeft, Type::INT, self.label.clone())
    }

    fn site(&mut self, kind: SiteKind, ty: Type, label: Name) -> Typed {
        self.sites.push(Site { ty: ty.clone(), label, kind });
        (Expr::Draw(self.sites.len() - 1), ty)
    }

    /// The members of an enum, or the values of a pool, each once. `None` for any other name.
    pub fn named_list(&mut self, name: &Name, span: &Span) -> Option<Typed> {
        if !matches!(self.mode, Mode::Pool | Mode::Draw | Mode::Outcome) {
            return None;
        }
        let pool = self.pools.iter().find(|pool| pool.name.text == *name);
        let is_themed = self.pools.iter().any(|pool| pool.name.text == *name && pool.theme.is_some());
        let item = match (self.contract.declared_type(name), pool) {
            (Some(ty @ Type::Enum(declared)), _) => {
                let members = declared.members.iter().cloned().map(Value::Text).collect();
                return Some((Expr::Const(Value::list(members)), Type::list_of(ty.clone())));
            }
            (_, Some(pool)) => pool.item.clone(),
            (Some(ty @ Type::Symbol(_)), None) => ty.clone(),
            _ => return None,
        };
        self.named_pools.push(name.clone());
        Some(match pool.map(|pool| &pool.values) {
            Some(Expr::Const(values)) if !is_themed => {
                (Expr::Const(each_once(values.items())), Type::list_of(item))
            }
            _ if self.mode == Mode::Draw => self.site(SiteKind::Pool, Type::list_of(item), name.clone()),
            _ if is_themed => {
                let hint = "its values depend on the theme; test the state instead";
                self.refuse(span, format!("the values of `{name}` are not known here"), hint)
            }
            _ => {
                let hint = "only a pool that is written out as a list, and stands above, can be named here";
                self.refuse(span, format!("the values of `{name}` are not known here"), hint)
            }
        })
    }

    /// A call of one of [`DRAWING_FUNCTIONS`].
    pub fn drawing_call(&mut self, call: &Call, takes: &str, wanted: Option<&Type>) -> Typed {
        let name = &*call.name.text;
        if self.mode != Mode::Draw {
            let hint = "it goes in a move or the `initial` of a `generate` block";
            return self.refuse(&call.name.span, format!("`{name}` cannot be used here"), hint);
        }
        let errors_before = self.errors.len();
        let wanted = wanted.map(Type::required);
        let checked = match (name, call.args.as_slice()) {
            ("shuffle", [(None, source)]) => self.shuffle(source, wanted),
            ("sample", [(None, source), (None, count)]) => self.sample(source, count, wanted),
            ("zip", [(None, keys), (None, values)]) => self.zip(keys, values, wanted),
            _ => None,
        };
        match checked {
            Some((function, args, ty)) => {
                (Expr::Builtin(Builtin::Drawing(function), args, call.span.clone()), ty)
            }
            None if self.errors.len() > errors_before => placeholder(),
            None => {
                self.refuse(&call.span, format!("`{name}` cannot take this"), format!("it takes {takes}"))
            }
        }
    }

    fn shuffle(&mut self, source: &ast::Expr, wanted: Option<&Type>) -> Option<(Drawing, Vec<Expr>, Type)> {
        let (source, item) = self.members(source, wanted.and_then(member_type))?;
        Some((Drawing::Shuffle, vec![source], Type::list_of(item)))
    }

    fn sample(
        &mut self,
        source: &ast::Expr,
        count: &ast::Expr,
        wanted: Option<&Type>,
    ) -> Option<(Drawing, Vec<Expr>, Type)> {
        let (source, item) = self.members(source, wanted.and_then(member_type))?;
        let (how_many, count_type) = self.infer(count, None);
        if let (Expr::Const(values), Expr::Const(Value::Int(how_many))) = (&source, &how_many) {
            let there_are = each_once(values.items()).items().len();
            if *how_many > there_are as i64 {
                let message = format!("a sample of {how_many} cannot be drawn from {there_are}");
                self.refuse(&count.span, message, "ask for fewer, or list more values");
            }
        }
        is_number(&count_type).then(|| (Drawing::Sample, vec![source, how_many], Type::list_of(item)))
    }

    fn zip(
        &mut self,
        keys: &ast::Expr,
        values: &ast::Expr,
        wanted: Option<&Type>,
    ) -> Option<(Drawing, Vec<Expr>, Type)> {
        let wanted = match wanted {
            Some(Type::Map(map)) => Some(map),
            _ => None,
        };
        // A pool that is named after the field gives the map's values, so the keys must not see that name.
        let label = std::mem::take(&mut self.label);
        let keys = self.members(keys, wanted.map(|map| map.key.clone()));
        self.label = label;
        let (values, value) = self.members(values, wanted.map(|map| map.value.clone()))?;
        let (keys, key) = keys?;
        matches!(key, Type::Text | Type::Symbol(_) | Type::Enum(_) | Type::Unknown)
            .then(|| (Drawing::Zip, vec![keys, values], Type::Map(Arc::new(Map { key, value }))))
    }

    /// A collection as the list that `for` would run over, with the type of its members.
    pub fn members(&mut self, source: &ast::Expr, wanted_item: Option<Type>) -> Option<Typed> {
        let (checked, ty) = self.infer(source, wanted_item.map(Type::list_of).as_ref());
        let list = match ty {
            Type::Map(_) => Expr::Builtin(Builtin::Keys(ListKind::List), vec![checked], source.span.clone()),
            _ => checked,
        };
        Some((list, member_type(&ty)?))
    }
}

/// The list without its repeats.
pub fn each_once(values: &[Value]) -> Value {
    let mut seen = BTreeSet::new();
    Value::list(values.iter().filter(|value| seen.insert(*value)).cloned().collect())
}
