//! Checked statements and expressions, as the evaluator runs them.

use super::{Arithmetic, EachMode, FieldId, RoutineId, Test};
use crate::diagnostic::Span;
use crate::query::{Condition, Loop, Lowered};
use crate::value::{Limits, ListKind, Name, Type, Value};

/// The `x in xs where …` of a loop, a comprehension, an `any` or an `all`.
pub struct Binder {
    pub slot: usize,
    pub over: Expr,
    pub filter: Option<Expr>,
    /// The filter runs on every member before the body runs on any. It is set where that could change a result.
    pub filters_first: bool,
    /// The queries for the members that pass, and for the `any` or `all` that it belongs to.
    pub members: Lowered<Loop>,
    pub quantified: Lowered<Condition>,
}

impl Binder {
    pub fn new(slot: usize, over: Expr, filter: Option<Expr>) -> Binder {
        Binder {
            slot,
            over,
            filter,
            filters_first: false,
            members: Lowered::new(),
            quantified: Lowered::new(),
        }
    }
}

pub enum Stmt {
    If { arms: Vec<Arm>, otherwise: Vec<Stmt> },
    For { binder: Binder, body: Vec<Stmt> },
    Return(Expr),
    Require(Expr, Span, Lowered<Condition>),
    Let(usize, Expr),
    Write { place: Place, change: Change, value: Expr, span: Span },
    Do(Expr),
}

pub struct Arm {
    /// With a slot, the arm is taken when the condition is not null.
    pub binding: Option<usize>,
    pub condition: Expr,
    pub lowered: Lowered<Condition>,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Set,
    /// `+=` or `-=`, which reads the place once the operand is known.
    Update(Arithmetic),
    /// The same, reading the place before an operand that may change it.
    ReadThenUpdate(Arithmetic),
    Add,
    Remove,
}

pub struct Place {
    pub root: Root,
    pub accesses: Vec<Access>,
    pub ty: Type,
    /// What a value that is written here is held to.
    pub limits: Limits,
}

#[derive(Clone, Copy)]
pub enum Root {
    State(FieldId),
    Local(usize),
}

pub enum Access {
    Member(usize),
    Index(ListKind, Expr),
}

pub enum Expr {
    Const(Value),
    Local(usize),
    State(FieldId),
    Draw(usize),
    Build(Shape, Vec<Expr>),
    Member(Box<Expr>, usize),
    /// With no span, a missing key gives null; with one, a fault there.
    Index {
        of: Box<Expr>,
        key: Box<Expr>,
        kind: ListKind,
        required: Option<Span>,
    },
    Call {
        routine: RoutineId,
        args: Vec<Expr>,
        is_original: bool,
    },
    Run {
        action: Box<Expr>,
        first_routine: RoutineId,
    },
    Builtin(Builtin, Vec<Expr>, Span),
    Not(Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    OrElse(Box<Expr>, Box<Expr>),
    Test(Test, ListKind, Box<Expr>, Box<Expr>),
    Arithmetic(Arithmetic, Box<Expr>, Box<Expr>, Span),
    If(Vec<(Expr, Expr)>, Box<Expr>),
    Each(EachMode, Box<Binder>, Box<Expr>),
    Checked(Box<Checked>),
    /// A `Build` or a `Call`, with the positions of its parts in the order in which they run.
    AsWritten(Vec<usize>, Box<Expr>),
}

/// A value that must fit a declared type, where only running it can tell.
pub struct Checked {
    pub value: Expr,
    pub ty: Type,
    pub span: Span,
}

pub enum Shape {
    List,
    Record,
    Map(Vec<Name>),
    Action(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Builtin {
    Len,
    Sum,
    Min,
    Max,
    Abs,
    First,
    Last,
    Take,
    Drop,
    TakeLast,
    DropLast,
    Keys(ListKind),
    Values,
    Reverse,
    Sorted,
    Range,
    Drawing(Drawing),
}

/// The functions that only a `generate` block has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drawing {
    Shuffle,
    Sample,
    Zip,
}

impl Expr {
    /// The expression itself, whatever the order in which its parts run.
    pub fn unordered(&self) -> &Expr {
        match self {
            Expr::AsWritten(_, inner) => inner,
            other => other,
        }
    }
}

impl Shape {
    #[inline]
    pub fn build(&self, parts: Vec<Value>) -> Value {
        match self {
            Shape::List => Value::list(parts),
            Shape::Record => Value::record(parts),
            Shape::Map(keys) => Value::map(keys.iter().cloned().zip(parts).collect()),
            Shape::Action(member) => Value::action(*member, parts),
        }
    }
}
