//! Finds what a bare name in an expression stands for: a local, a state field, a member of an enum or a keyword.

use super::scope::{Mode, Scope, Touch, Typed, placeholder};
use super::{Choices, Expr, ReferentKind};
use crate::diagnostic::{closest, suggestion};
use crate::syntax::ast::Ident;
use crate::value::{Name, Type, Value};

impl Scope<'_, '_> {
    pub fn name(&mut self, ident: &Ident, wanted: Option<&Type>) -> Typed {
        let Ident { text: name, span } = ident;
        if let Some(slot) = self.local(name) {
            self.note_local(slot, span);
            return (Expr::Local(slot), self.locals[slot].ty.clone());
        }
        let has_member = |ty: &&Type| matches!(ty, Type::Enum(declared) if declared.members.contains(name));
        let wanted_enum = wanted.map(Type::required).filter(has_member);
        if let Some(field) = self.state_field(name) {
            let ty = &self.contract.state[field].ty;
            if wanted_enum.is_none_or(|wanted| self.fits(wanted, ty.required())) {
                self.note(ident, || ReferentKind::StateField, Some(ty));
                self.uses.reads.push(field);
                self.uses.touches.push(Touch { field, is_write: false, span: span.clone() });
                return (Expr::State(field), ty.clone());
            }
        }
        match (&**name, wanted_enum, wanted) {
            ("true" | "false", ..) => return (Expr::Const(Value::Bool(name == "true")), Type::Bool),
            ("null", ..) => return (Expr::Const(Value::Null), Type::Null),
            (_, Some(ty), _) => return self.enum_member(ident, ty),
            (_, _, Some(Type::Unknown)) => return placeholder(),
            ("any" | "fresh", ..) if self.mode == Mode::Draw => {
                return self.draw(name == "fresh", wanted, span);
            }
            _ => {}
        }
        let owners: Vec<&Type> = self.contract.types.iter().filter(has_member).collect();
        if owners.is_empty()
            && let Some(list) = self.named_list(name, span)
        {
            self.note(ident, || ReferentKind::Pool, Some(&list.1));
            return list;
        }
        if owners.is_empty() && name == "steps_left" {
            return self.steps_left(span);
        }
        match (owners.as_slice(), wanted.map(Type::required)) {
            (_, Some(Type::Enum(declared))) if self.mode != Mode::Rules || !owners.is_empty() => {
                let message = format!("`{}` has no member `{name}`", declared.name);
                let hint = suggestion(name, declared.members.iter().map(Name::as_str));
                self.unknown(ident, |scope| scope.values(wanted), message, hint)
            }
            ([], _) => {
                let hint = self.unknown_name_hint(name, wanted);
                self.unknown(ident, |scope| scope.values(wanted), format!("unknown name `{name}`"), hint)
            }
            ([only], _) => self.enum_member(ident, only),
            _ => {
                let hint = "say which with a type, as in `let x: Type = member`";
                self.refuse(span, format!("`{name}` is a member of several enums"), hint)
            }
        }
    }

    fn enum_member(&self, name: &Ident, ty: &Type) -> Typed {
        self.note(name, || ReferentKind::Member(ty.name().cloned().unwrap_or_default()), Some(ty));
        (Expr::Const(Value::Text(name.text.clone())), ty.clone())
    }

    /// What an expression can name here.
    pub fn values(&self, wanted: Option<&Type>) -> Choices {
        Choices::Values {
            locals: self.visible_locals(),
            wanted: wanted.cloned(),
            is_literal: matches!(self.mode, Mode::Literal | Mode::OpaqueLiteral),
            draws: self.mode == Mode::Draw,
        }
    }

    fn unknown_name_hint(&self, name: &str, wanted: Option<&Type>) -> String {
        let contract = self.contract;
        let fields =
            contract.state.iter().map(|field| &*field.name).filter(|one| self.state_field(one).is_some());
        let members = contract.types.iter().flat_map(|ty| match ty {
            Type::Enum(declared) => declared.members.as_slice(),
            _ => &[],
        });
        let known = (self.locals.iter().map(|local| &*local.name.text).chain(fields))
            .chain(members.map(Name::as_str))
            .chain(["true", "false", "null"]);
        let wants_text = matches!(wanted.map(Type::required), Some(Type::Text | Type::Symbol(_)));
        match closest(name, known) {
            _ if matches!(name, "None" | "nil") => "write `null`".into(),
            _ if wants_text && self.mode == Mode::Literal => {
                format!("text and symbols are quoted: `\"{name}\"`")
            }
            _ if contract.declared_type(name).is_some() => {
                "this is a type; only in a `generate` block does the name of an enum or a pool list its values".into()
            }
            Some(near) => format!("did you mean `{near}`?"),
            None if contract.trace.as_ref().is_some_and(|trace| trace.name == name) => {
                "rules cannot read the trace; keep what they need in a hidden field".into()
            }
            None if contract.state.iter().any(|field| field.name == name) => {
                "the state cannot be read here".into()
            }
            None if contract.routine(name).is_some() => format!("to call it, write `{name}(…)`"),
            None => "a name is a parameter, a `let`, a state field or an enum member; text is quoted".into(),
        }
    }
}
