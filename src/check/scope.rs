//! What a piece of code can see while it is checked, and what it turns out to use.

use std::collections::{BTreeMap, BTreeSet};

use super::fits::{fits, join, member_type};
use super::types::{Types, refuse_literal_name};
use super::{Binder, Choices, Contract, Expr, FieldId, Pool, ReferentKind, Routine, RoutineId, Site};
use crate::diagnostic::{Diagnostic, Error, Span};
use crate::syntax::ast::{self, Ident};
use crate::value::{Name, Type, Value};

pub type Typed = (Expr, Type);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// A contract's rules, where symbols and instants are opaque.
    Rules,
    /// A scenario or a visible default: literals, with no state in sight.
    Literal,
    /// A hidden default, which no variant could transform.
    OpaqueLiteral,
    /// A pool, which draws nothing.
    Pool,
    /// A move or a random initial state, which may say `any` and `fresh`.
    Draw,
    /// The condition of a family, on the final state.
    Outcome,
}

#[derive(Default)]
pub struct Uses {
    pub calls: Vec<CallSite>,
    pub reads: Vec<FieldId>,
    pub writes: bool,
    /// Each place where the code itself names a state field.
    pub touches: Vec<Touch>,
    /// See [`Contract::plain_spans`].
    pub plain_spans: Vec<&'static str>,
    pub frame: usize,
}

pub struct Touch {
    pub field: FieldId,
    pub is_write: bool,
    pub span: Span,
}

pub struct CallSite {
    pub routine: RoutineId,
    pub is_original: bool,
    pub span: Span,
}

pub struct Local {
    pub name: Ident,
    pub ty: Type,
    pub kind: LocalKind,
    /// Its value is always within the ranges of `ty`, and as unique as `ty` says.
    pub is_upheld: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LocalKind {
    /// A parameter, a loop variable or the name of an `if let`.
    ReadOnly,
    /// `let x: T = …`
    Declared,
    /// `let x = …`
    Inferred,
}

pub struct Scope<'a, 'b> {
    pub contract: &'a Contract,
    pub errors: &'a mut Error,
    pub mode: Mode,
    pub is_in_move: bool,
    /// For the annotation of a `let`.
    pub types: Option<&'a mut Types<'b>>,
    /// A local's slot is its position.
    pub locals: Vec<Local>,
    /// The names that some statement of this routine writes to.
    pub written_names: BTreeSet<Name>,
    /// For a local that starts as a plain number and is later given a quantity: that quantity,
    /// by where the local's name stands in the source.
    pub adopted_units: BTreeMap<usize, Type>,
    /// The routine whose body this is.
    pub routine: Option<&'a Routine>,
    /// Inside a mistake, the routine that is overridden.
    pub original: Option<RoutineId>,
    /// The field or parameter being filled, which picks the pool of an `any`.
    pub label: Name,
    pub sites: Vec<Site>,
    /// In a `generate` block, those checked so far.
    pub pools: Vec<Pool>,
    /// The pools that have been named as lists.
    pub named_pools: Vec<Name>,
    pub uses: Uses,
}

impl<'a, 'b> Scope<'a, 'b> {
    pub fn new(contract: &'a Contract, mode: Mode, errors: &'a mut Error) -> Self {
        Scope {
            contract,
            errors,
            mode,
            is_in_move: false,
            types: None,
            locals: Vec::new(),
            written_names: BTreeSet::new(),
            adopted_units: BTreeMap::new(),
            routine: None,
            original: None,
            label: Name::default(),
            sites: Vec::new(),
            pools: Vec::new(),
            named_pools: Vec::new(),
            uses: Uses::default(),
        }
    }

    /// Reports a fault, and gives a placeholder so that checking goes on.
    pub fn refuse(&mut self, span: &Span, message: impl Into<String>, hint: impl Into<String>) -> Typed {
        self.errors.push(Diagnostic::at(span, message).hint(hint));
        placeholder()
    }

    /// Reports a name that means nothing here, unless it may be declared in a part that has a syntax error.
    pub fn unknown(
        &mut self,
        name: &Ident,
        choices: impl FnOnce(&Self) -> Choices,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Typed {
        self.contract.names.note_unknown(&name.span, || choices(self));
        if name.text.split('.').any(|part| self.contract.gaps.may_declare(part, &name.span)) {
            return placeholder();
        }
        self.refuse(&name.span, message, hint)
    }

    /// Notes what a name means, for an editor.
    pub fn note(&self, name: &Ident, kind: impl FnOnce() -> ReferentKind, ty: Option<&Type>) {
        self.contract.names.note(&name.span, &name.text, kind, ty);
    }

    pub fn note_local(&self, slot: usize, span: &Span) {
        let local = &self.locals[slot];
        let kind = || match self.routine.filter(|routine| slot < routine.params.fields.len()) {
            Some(routine) => ReferentKind::Parameter(routine.name().clone()),
            None => ReferentKind::Local(local.name.span.range().start),
        };
        self.contract.names.note(span, &local.name.text, kind, Some(&local.ty));
    }

    /// Each local with its type.
    pub fn visible_locals(&self) -> Vec<(Name, Type)> {
        self.locals.iter().map(|local| (local.name.text.clone(), local.ty.clone())).collect()
    }

    /// Whether symbols and instants may be written as constants here.
    pub fn is_open(&self) -> bool {
        !matches!(self.mode, Mode::Rules | Mode::OpaqueLiteral)
    }

    pub fn fits(&self, wanted: &Type, found: &Type) -> bool {
        fits(wanted, found, self.is_open())
    }

    /// The type that holds both. A quantity wins over a plain number, so that its unit is not lost.
    pub fn join(&self, left: &Type, right: &Type) -> Option<Type> {
        let shared = join(left, right, self.is_open())?;
        Some(self.with_units_of(self.with_units_of(shared, left), right))
    }

    /// Binds a name that cannot be written to.
    pub fn bind(&mut self, name: &Ident, ty: Type, is_upheld: bool) -> usize {
        refuse_literal_name(name, self.errors);
        self.locals.push(Local { name: name.clone(), ty, kind: LocalKind::ReadOnly, is_upheld });
        self.uses.frame = self.uses.frame.max(self.locals.len());
        let slot = self.locals.len() - 1;
        self.note_local(slot, &name.span);
        slot
    }

    pub fn local(&self, name: &str) -> Option<usize> {
        self.locals.iter().rposition(|local| local.name.text == name)
    }

    pub fn state_field(&self, name: &str) -> Option<FieldId> {
        let has_member =
            |ty: &Type| matches!(ty, Type::Enum(declared) if declared.members.iter().any(|one| one == name));
        let sees_state = match self.mode {
            Mode::Rules | Mode::Draw | Mode::Outcome => true,
            // In `pool Side = [left, right]` these are members, even if a field is called `left`.
            Mode::Pool => !self.contract.types.iter().any(has_member),
            Mode::Literal | Mode::OpaqueLiteral => false,
        };
        self.contract.state.iter().position(|field| sees_state && field.name == name).map(FieldId::new)
    }

    /// Forgets the locals that `check` binds.
    pub fn nested<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.len();
        let checked = check(self);
        self.locals.truncate(outer);
        checked
    }

    pub fn binder(&mut self, binder: &ast::Binder) -> Binder {
        let (over, ty) = self.infer(&binder.over, None);
        let member = member_type(&ty).unwrap_or_else(|| {
            let hint = "loop over a list, set, table or map, or over `range(a, b)`";
            self.refuse(&binder.over.span, format!("`{ty}` is not a collection"), hint).1
        });
        let is_upheld = self.surely_fits(&over, &ty);
        let slot = self.bind(&binder.name, member, is_upheld);
        let filter = binder.filter.as_ref().map(|filter| self.check(filter, &Type::Bool));
        Binder::new(slot, over, filter)
    }
}

pub fn placeholder() -> Typed {
    (Expr::Const(Value::Null), Type::Unknown)
}
