//! Checks the statements that change a field or a local.

use std::collections::BTreeSet;

use super::declared::only_sought;
use super::scope::{LocalKind, Scope, Touch, placeholder};
use super::units::{counted_in, quantity_in};
use super::{Access, Arithmetic, Change, Choices, Expr, Place, ReferentKind, Root, Stmt};
use crate::diagnostic::{Span, suggestion};
use crate::syntax::ast::{self, ExprKind, Ident, StmtKind};
use crate::value::{Limits, ListKind, Name, Type};

/// The fields and locals that these statements write to, or into.
pub fn written_names(body: &[ast::Stmt]) -> BTreeSet<Name> {
    let mut names = BTreeSet::new();
    let mut pending: Vec<&ast::Stmt> = body.iter().collect();
    while let Some(statement) = pending.pop() {
        match &statement.kind {
            StmtKind::If { arms, otherwise } => {
                pending.extend(arms.iter().flat_map(|arm| &arm.body).chain(otherwise));
            }
            StmtKind::For { body, .. } => pending.extend(body),
            StmtKind::Set { place, .. }
            | StmtKind::Add { place, .. }
            | StmtKind::Remove { place, .. }
            | StmtKind::Clear(place) => names.extend(root_name(place)),
            StmtKind::Let { .. } | StmtKind::Return(_) | StmtKind::Require(_) | StmtKind::Do(_) => {}
        }
    }
    names
}

fn root_name(place: &ast::Expr) -> Option<Name> {
    match &place.kind {
        ExprKind::Member(outer, _) | ExprKind::Index(outer, _) => root_name(outer),
        ExprKind::Name(name) => Some(name.clone()),
        _ => None,
    }
}

impl Scope<'_, '_> {
    /// With no operand, this is `clear`.
    pub fn write(
        &mut self,
        target: &ast::Expr,
        change: Change,
        operand: Option<&ast::Expr>,
        span: &Span,
    ) -> Stmt {
        let Some(place) = self.place(target) else {
            // The operand may have errors of its own to report.
            if let Some(operand) = operand {
                self.infer(operand, Some(&Type::Unknown));
            }
            return Stmt::Do(placeholder().0);
        };
        let ty = &place.ty;
        let calls_before = self.uses.calls.len();
        let value = match (change, operand, ty) {
            (_, None, _) => ty.cleared().map(Expr::Const).ok_or("`clear` takes an optional or a collection"),
            (Change::Set, Some(value), _) | (_, Some(value), Type::Unknown) => {
                Ok(self.stored(&place, value, ty))
            }
            (Change::Update(operator) | Change::ReadThenUpdate(operator), Some(value), _) => {
                Ok(self.increment(&place, operator, value, span))
            }
            (Change::Add, Some(value), Type::List(list)) => Ok(self.stored(&place, value, &list.item)),
            (Change::Add, ..) => {
                Err("`add` takes a list, set or table; for a map write `set m[key] = value`")
            }
            (Change::Remove, Some(key), _) => ty
                .key()
                .map(|wanted| only_sought(self.check(key, wanted)))
                .ok_or("`remove` takes a list, set, table or map"),
        };
        let value = value.unwrap_or_else(|hint| {
            self.refuse(&target.span, format!("this cannot be done to `{ty}`"), hint).0
        });
        // Only a call can change the place while the operand is worked out.
        let reads_first = self.contract.edition.runs_as_written() && self.uses.calls.len() > calls_before;
        let change = match change {
            Change::Update(operator) if reads_first => Change::ReadThenUpdate(operator),
            other => other,
        };
        if let Root::State(field) = place.root {
            self.uses.writes = true;
            self.uses.touches.push(Touch { field, is_write: true, span: target.span.clone() });
        }
        Stmt::Write { place, change, value, span: span.clone() }
    }

    fn stored(&mut self, place: &Place, value: &ast::Expr, ty: &Type) -> Expr {
        let (value, found) = self.check_typed(value, ty);
        self.adopt_unit(place, &found);
        value
    }

    fn increment(&mut self, place: &Place, operator: Arithmetic, value: &ast::Expr, span: &Span) -> Expr {
        let (value, found) = self.infer(value, Some(&place.ty));
        let result = self.arithmetic_type(operator, &place.ty, &found, span);
        self.note_plain_span([(None, &place.ty), (Some(&value), &found)]);
        if !self.fits(&place.ty, &result) {
            return self.mismatch(span, &place.ty, &result).0;
        }
        self.adopt_unit(place, &result);
        value
    }

    /// After `let total = 0`, the first quantity that is written to `total` gives it its type.
    fn adopt_unit(&mut self, place: &Place, written: &Type) {
        let (Root::Local(slot), Some(unit)) = (place.root, quantity_in(written)) else { return };
        let adopts = self.keeps_units() && self.locals[slot].kind == LocalKind::Inferred;
        let local = &mut self.locals[slot];
        if let Some(ty) = counted_in(&local.ty, unit).filter(|_| adopts) {
            local.ty = ty;
            self.adopted_units.insert(local.name.span.range().start, unit.clone());
        }
    }

    fn place(&mut self, target: &ast::Expr) -> Option<Place> {
        let (mut place, access, ty) = match &target.kind {
            ExprKind::Member(record, name) => {
                let place = self.place(record)?;
                let (position, ty) = self.member(&place.ty, name)?;
                let is_key = match place.accesses.last() {
                    Some(Access::Index(ListKind::Table(key), _)) => *key == position,
                    _ => false,
                };
                if is_key {
                    let hint = "remove the row and add another";
                    self.refuse(&name.span, "the key of a row cannot be changed", hint);
                }
                (place, Access::Member(position), ty)
            }
            ExprKind::Index(of, key) => {
                let place = self.place(of)?;
                let (kind, key, ty) = self.key_into(&place.ty, key, &of.span);
                if kind == ListKind::Set {
                    self.refuse(
                        &target.span,
                        "a member of a set cannot be changed in place",
                        "remove it and add another",
                    );
                }
                (place, Access::Index(kind, key), ty)
            }
            ExprKind::Name(name) => {
                return self.root(&Ident { text: name.clone(), span: target.span.clone() });
            }
            _ => return None,
        };
        place.accesses.push(access);
        Some(Place { ty, ..place })
    }

    fn root(&mut self, ident: &Ident) -> Option<Place> {
        let Ident { text: name, span } = ident;
        let (root, ty) = match (self.local(name), self.state_field(name)) {
            (Some(_), Some(_)) => {
                let message = format!("`{name}` is both a state field and a local name");
                self.refuse(
                    span,
                    message,
                    "rename the parameter or `let`, so that it is clear which one changes",
                );
                return None;
            }
            (Some(slot), _) if self.locals[slot].kind == LocalKind::ReadOnly => {
                let hint = "it is a copy; write through the state, as in `set rows[key].field = …`, or copy it with `let`";
                self.refuse(span, format!("`{name}` cannot be changed"), hint);
                return None;
            }
            (Some(slot), _) => {
                self.note_local(slot, span);
                (Root::Local(slot), self.locals[slot].ty.clone())
            }
            (_, Some(field)) => {
                let ty = &self.contract.state[field].ty;
                self.note(ident, || ReferentKind::StateField, Some(ty));
                (Root::State(field), ty.clone())
            }
            _ => {
                let hint = suggestion(name, self.contract.state.iter().map(|field| &*field.name));
                let choices = |scope: &Self| Choices::Places { locals: scope.visible_locals() };
                self.unknown(ident, choices, format!("unknown field `{name}`"), hint);
                return None;
            }
        };
        let limits = match root {
            Root::State(_) => Limits::All,
            Root::Local(_) if !self.contract.rigour.holds_declared_types => Limits::None,
            Root::Local(slot) if self.locals[slot].kind == LocalKind::Declared => Limits::All,
            Root::Local(_) => Limits::Uniqueness,
        };
        Some(Place { root, accesses: Vec::new(), ty, limits })
    }
}
