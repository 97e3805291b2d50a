//! What a piece of code can see while it is checked, and what it turns out to use.

use super::fits::{fits, member_type};
use super::types::{Types, refuse_literal_name};
use super::{Binder, Contract, Expr, Site};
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
    /// A pool: any expression that reads no state.
    Pool,
    /// A move or a random initial state, which may say `any` and `fresh`.
    Draw,
}

#[derive(Default)]
pub struct Uses {
    pub calls: Vec<CallSite>,
    pub reads: Vec<usize>,
    pub writes: bool,
    pub frame: usize,
}

pub struct CallSite {
    pub routine: usize,
    pub is_original: bool,
    pub span: Span,
}

pub struct Scope<'a, 'b> {
    pub contract: &'a Contract,
    pub errors: &'a mut Error,
    pub mode: Mode,
    /// For the annotation of a `let`.
    pub types: Option<&'a mut Types<'b>>,
    /// A local's slot is its position.
    pub locals: Vec<(Name, Type)>,
    /// The slots that `let` made; parameters and loop variables are read-only.
    pub writable: Vec<usize>,
    pub result: Option<Type>,
    /// Inside a mistake, the routine that is overridden.
    pub original: Option<usize>,
    /// The field or parameter being filled, which picks the pool of an `any`.
    pub label: Name,
    pub sites: Vec<Site>,
    pub uses: Uses,
}

impl<'a, 'b> Scope<'a, 'b> {
    pub fn new(contract: &'a Contract, mode: Mode, errors: &'a mut Error) -> Self {
        Scope {
            contract,
            errors,
            mode,
            types: None,
            locals: Vec::new(),
            writable: Vec::new(),
            result: None,
            original: None,
            label: Name::default(),
            sites: Vec::new(),
            uses: Uses::default(),
        }
    }

    /// Reports a fault, and gives a placeholder so that checking goes on.
    pub fn refuse(&mut self, span: &Span, message: impl Into<String>, hint: impl Into<String>) -> Typed {
        self.errors.push(Diagnostic::at(span, message).hint(hint));
        placeholder()
    }

    /// Whether symbols and instants may be written as constants here.
    pub fn is_open(&self) -> bool {
        !matches!(self.mode, Mode::Rules | Mode::OpaqueLiteral)
    }

    pub fn fits(&self, wanted: &Type, found: &Type) -> bool {
        fits(wanted, found, self.is_open())
    }

    pub fn bind(&mut self, name: &Ident, ty: Type) -> usize {
        refuse_literal_name(name, self.errors);
        self.locals.push((name.text.clone(), ty));
        self.uses.frame = self.uses.frame.max(self.locals.len());
        self.locals.len() - 1
    }

    pub fn local(&self, name: &str) -> Option<usize> {
        self.locals.iter().rposition(|(local, _)| local == name)
    }

    pub fn state_field(&self, name: &str) -> Option<usize> {
        let sees_state = matches!(self.mode, Mode::Rules | Mode::Draw);
        self.contract.state.iter().position(|field| sees_state && field.name == name)
    }

    /// Forgets the locals that `check` binds.
    pub fn nested<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.len();
        let checked = check(self);
        self.locals.truncate(outer);
        self.writable.retain(|&slot| slot < outer);
        checked
    }

    pub fn binder(&mut self, binder: &ast::Binder) -> Binder {
        let (over, ty) = self.infer(&binder.over, None);
        let member = member_type(&ty).unwrap_or_else(|| {
            let hint = "loop over a list, set, table or map, or over `range(a, b)`";
            self.refuse(&binder.over.span, format!("`{ty}` is not a collection"), hint).1
        });
        let slot = self.bind(&binder.name, member);
        Binder { slot, over, filter: binder.filter.as_ref().map(|filter| self.check(filter, &Type::Bool)) }
    }
}

pub fn placeholder() -> Typed {
    (Expr::Const(Value::Null), Type::Unknown)
}
