//! Expressions that only read, in a form that runs without copying a value or making a call.
//!
//! Most of a contract's time goes to conditions, filters and invariants. `eval` lowers each to a query when it is
//! first met. A query reports no fault: it gives up, and the interpreter then evaluates the expression itself.

mod loops;
mod members;
mod mirror;
mod runner;
mod value_ref;

use std::sync::OnceLock;

pub use mirror::Mirror;
pub use runner::QueryRunner;
pub use value_ref::ValueRef;

use crate::syntax::ast::{Arithmetic, Test};
use crate::value::{Bounds, ListKind, Value};

/// How many values a query can bind at once.
pub const SLOTS: usize = 12;

/// Keeps an expression's query from its first use on. It holds `None` if no query can stand for the
/// expression.
pub type Lowered<Root> = OnceLock<Option<Box<Query<Root>>>>;

pub struct Query<Root> {
    pub root: Root,
    /// The functions whose bodies were copied in. A run that replaces one of them cannot use this query.
    pub inlined: Vec<usize>,
}

/// An expression that needs no evaluation.
#[derive(Clone, PartialEq)]
pub enum Leaf {
    Constant(Value),
    /// A value that the query itself has bound, in a loop or a `let`.
    Slot(usize),
    FieldOfSlot(usize, usize),
    /// A local of the routine in which the query stands.
    Local(usize),
    FieldOfLocal(usize, usize),
    State(usize),
}

/// An expression that gives a value.
pub enum Term {
    Leaf(Leaf),
    Computed(Box<Computed>),
}

pub enum Computed {
    Field(Term, usize),
    Index {
        of: Term,
        kind: ListKind,
        key: Term,
        is_required: bool,
    },
    Length(LoopSource),
    /// The first or the last member.
    End {
        of: LoopSource,
        is_last: bool,
    },
    Arithmetic(Arithmetic, Term, Term),
    Extreme {
        of: [Term; 2],
        is_greatest: bool,
    },
    Absolute(Term),
    Sum(Loop, Term),
    OrElse(Term, Term),
    If(Condition, Term, Term),
    Let(usize, Term, Term),
    /// A number, or null, that must fit a declared range.
    Within(Bounds, Term),
    Truth(Condition),
}

/// An expression that gives a truth value. A test with `wanted: false` is negated.
pub enum Condition {
    IsTrue(Term),
    Not(Box<Condition>),
    /// An `or` or an `and`. It stops at the first part that gives `deciding`, which is true for `or`.
    Chain {
        deciding: bool,
        parts: Vec<Condition>,
    },
    Equal {
        left: Term,
        right: Term,
        wanted: bool,
    },
    /// Whether a value equals the record, or the action at this position, that has these parts.
    Matches {
        value: Term,
        action: Option<usize>,
        parts: Vec<Term>,
    },
    Order(Test, Term, Term),
    Has {
        within: Term,
        kind: ListKind,
        key: Term,
        wanted: bool,
    },
    /// `any x in of: within has x`. It has a form of its own because invariants often say that nothing is in
    /// two places.
    Overlap {
        of: LoopSource,
        within: Term,
        kind: ListKind,
        wanted: bool,
    },
    /// Two nested `all` over the same members, whose test is symmetric. Each pair is tried in only one order.
    AllPairs {
        over: Box<Loop>,
        second_slot: usize,
        test: Box<Condition>,
        /// A list that each member has, where the test holds of every pair if no item comes twice in all
        /// those lists. That can be checked in one pass.
        kept_apart: Option<Box<Term>>,
    },
    /// An `any` or an `all`. It stops at the first member whose body gives `deciding`, which is true for
    /// `any`.
    Quantified {
        deciding: bool,
        over: Box<Loop>,
        body: Box<Condition>,
    },
}

pub struct Loop {
    pub source: LoopSource,
    /// The slot for each member. A loop over a map's keys also puts each key's value in the next slot.
    pub slot: usize,
    pub filter: Option<Condition>,
    /// The filter must be tried on every member, even once the result is known.
    pub filters_all: bool,
    /// The filter does not look at the member, so it passes all or none.
    pub has_blind_filter: bool,
}

/// What a loop goes through.
pub enum LoopSource {
    /// The keys of a map or a table. Under [`ListKind::List`], the members of any list.
    Keys(Term, ListKind),
    Values(Term),
    Range(Term, Term),
    /// `take`, `drop` and their like.
    Cut {
        whole: Box<LoopSource>,
        count: Term,
        takes: bool,
        from_end: bool,
    },
}
