//! What the source says, before any name is resolved.

use crate::diagnostic::Span;
use crate::value::Name;

#[derive(Clone, Debug)]
pub struct Ident {
    pub text: Name,
    pub span: Span,
}

pub enum Item {
    Contract(Contract),
    Scenario(Scenario),
}

pub struct Scenario {
    pub name: Ident,
    pub families: Vec<Ident>,
    pub themes: Vec<Ident>,
    pub initials: Vec<Expr>,
    pub options: Vec<Expr>,
    pub expects: Vec<Expr>,
    pub mistakes: Vec<(Ident, Expr)>,
    pub steps: Vec<Step>,
    /// Lines with syntax errors were left out, so it can be checked but not run.
    pub incomplete: bool,
}

pub struct Step {
    pub kind: StepKind,
    pub phrasing: Option<Ident>,
    pub say: Option<Say>,
    pub span: Span,
}

pub enum StepKind {
    Edit { verb: Verb, field: Ident, values: Vec<Expr> },
    Dont(Box<Step>),
    If { field: Ident, test: Test, value: Expr, then: Vec<Step>, otherwise: Vec<Step> },
    Remark(Ident),
    Call(Call),
    Ask(Call),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verb {
    Set,
    Correct,
    Add,
    Remove,
    Clear,
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Test {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Has,
    Lacks,
}

impl Verb {
    pub const ALL: [Verb; 6] = [Verb::Set, Verb::Correct, Verb::Add, Verb::Remove, Verb::Clear, Verb::Keep];

    pub fn word(self) -> &'static str {
        ["set", "correct", "add", "remove", "clear", "keep"][self as usize]
    }

    /// Whether `dont` can stand before an edit with this many values. It takes one that changes a field once.
    pub fn can_be_forbidden(self, values: usize) -> bool {
        self != Verb::Keep && values < 2
    }

    pub fn from_word(word: &str) -> Option<Verb> {
        Verb::ALL.into_iter().find(|verb| verb.word() == word)
    }
}

impl Test {
    pub const ALL: [Test; 8] = [
        Test::Equal,
        Test::NotEqual,
        Test::Less,
        Test::AtMost,
        Test::Greater,
        Test::AtLeast,
        Test::Has,
        Test::Lacks,
    ];

    pub fn word(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">=", "has", "lacks"][self as usize]
    }

    pub fn from_word(word: &str) -> Option<Test> {
        Test::ALL.into_iter().find(|test| test.word() == word)
    }
}

/// A step's own wording: a template for each language.
#[derive(Clone, Debug)]
pub struct Say {
    pub verbatim: bool,
    pub texts: Vec<(Ident, Ident)>,
    pub span: Span,
}

pub struct Contract {
    pub name: Ident,
    pub types: Vec<(Ident, TypeDecl)>,
    pub state: Vec<StateField>,
    pub traces: Vec<Field>,
    pub routines: Vec<Routine>,
    pub invariants: Vec<(Ident, Expr)>,
    pub mistakes: Vec<Mistake>,
    pub generate: Generate,
    pub span: Span,
    /// The declarations and statements that were left out for their syntax errors.
    pub gaps: Vec<Span>,
}

impl Contract {
    /// Each routine with its declared result. The members of an `actions` type stay together, in order.
    pub fn declared_routines(&self) -> Vec<(&Routine, Option<&TypeExpr>)> {
        let mut routines = Vec::new();
        for (_, declaration) in &self.types {
            if let TypeDecl::Actions { result, members } = declaration {
                routines.extend(members.iter().map(|member| (member, result.as_ref())));
            }
        }
        routines.extend(self.routines.iter().map(|routine| (routine, routine.result.as_ref())));
        routines
    }
}

pub enum TypeDecl {
    Enum { members: Vec<Ident>, interchangeable: bool },
    Symbol,
    Instant(Option<Notation>),
    Money(Notation),
    Quantity(Vec<Unit>),
    Record(Vec<Field>),
    Actions { result: Option<TypeExpr>, members: Vec<Routine> },
}

/// What follows `as`.
pub struct Notation {
    pub kind: Ident,
    pub currency: Option<Ident>,
    pub decimals: Option<Ident>,
}

pub struct Unit {
    pub singular: Ident,
    pub plural: Option<Ident>,
    pub factor: Ident,
}

#[derive(Clone)]
pub struct Field {
    pub name: Ident,
    pub ty: TypeExpr,
}

pub struct StateField {
    pub field: Field,
    pub role: Role,
    pub default: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// In the prompt and in the answer.
    Answered,
    /// In the prompt alone.
    Given,
    /// In neither.
    Hidden,
}

#[derive(Clone)]
pub struct TypeExpr {
    pub name: Ident,
    pub args: Vec<TypeExpr>,
    pub bounds: Option<[Option<Ident>; 2]>,
    pub unordered: bool,
    pub optional: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoutineKind {
    Function,
    Operation,
    Action,
}

/// Who carries a routine out, where a model works through tools.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The model does, by following the rules.
    Policy,
    /// A `tool`: a function that scenc runs when the model calls it.
    Tool,
    /// An `event`: an operation that scenc runs by itself.
    World,
}

impl RoutineKind {
    pub fn keyword(self, side: Side) -> &'static str {
        match side {
            Side::Policy => ["fn", "op", "action"][self as usize],
            Side::Tool => "tool",
            Side::World => "event",
        }
    }
}

#[derive(Clone)]
pub struct Routine {
    pub kind: RoutineKind,
    pub side: Side,
    pub name: Ident,
    pub params: Vec<Field>,
    pub result: Option<TypeExpr>,
    pub body: Vec<Stmt>,
    pub span: Span,
}

pub struct Mistake {
    pub name: Ident,
    pub rule: Ident,
    pub overrides: Vec<Routine>,
}

#[derive(Default)]
pub struct Generate {
    /// In source order, those of the themes too.
    pub pools: Vec<Pool>,
    pub themes: Vec<Ident>,
    pub options: Vec<Expr>,
    pub initials: Vec<(Vec<InitialLine>, Span)>,
    pub families: Vec<(FamilyLine, Span)>,
    pub moves: Vec<Move>,
}

pub struct Pool {
    pub theme: Option<Name>,
    pub name: Ident,
    pub values: Expr,
}

pub enum InitialLine {
    Let(Let),
    Field(KeyValue),
}

/// A `let` in a `generate` block.
pub struct Let {
    pub name: Ident,
    pub ty: Option<TypeExpr>,
    pub value: Expr,
}

pub enum FamilyLine {
    Fixed(Ident),
    ByQuestion,
    Where(Ident, Expr),
}

/// A name that a move binds before its step.
pub enum Pick {
    For(Binder),
    Let(Let),
}

pub struct Move {
    pub weight: Ident,
    pub picks: Vec<Pick>,
    pub family: Option<Ident>,
    pub options: Option<Expr>,
    pub kind: MoveKind,
}

pub enum MoveKind {
    Step(Box<Step>),
    /// A step drawn from the types alone.
    Any,
    /// The scenario ends with no question.
    End(Span),
}

#[derive(Clone)]
pub struct Binder {
    pub name: Ident,
    pub over: Expr,
    pub filter: Option<Expr>,
}

#[derive(Clone)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum StmtKind {
    Let { name: Ident, ty: Option<TypeExpr>, value: Expr },
    If { arms: Vec<Guarded>, otherwise: Vec<Stmt> },
    For { binder: Binder, body: Vec<Stmt> },
    Return(Option<Expr>),
    Require(Expr),
    Set { place: Expr, update: Option<Arithmetic>, value: Expr },
    Add { place: Expr, value: Expr },
    Remove { place: Expr, key: Expr },
    Clear(Expr),
    Do(Expr),
}

#[derive(Clone)]
pub struct Guarded {
    /// The name of an `if let`.
    pub binding: Option<Ident>,
    pub condition: Expr,
    pub body: Vec<Stmt>,
}

#[derive(Clone)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum ExprKind {
    Number(Name),
    /// A clock time, with or without a date before it.
    Time(Name),
    /// Numerals with their units.
    Amount(Vec<(Name, Name)>),
    Text(Name),
    Name(Name),
    List(Vec<Expr>),
    /// A record or a map; the expected type decides which.
    Braces(Vec<KeyValue>),
    Call(Call),
    Member(Box<Expr>, Ident),
    Index(Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Run(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    If {
        arms: Vec<(Expr, Expr)>,
        otherwise: Box<Expr>,
    },
    Each {
        mode: EachMode,
        binder: Box<Binder>,
        body: Box<Expr>,
    },
}

#[derive(Clone)]
pub struct KeyValue {
    /// A name or a quoted text.
    pub key: Expr,
    /// `None` where `{ id }` stands for `{ id: id }`.
    pub value: Option<Expr>,
}

#[derive(Clone)]
pub struct Call {
    pub name: Ident,
    pub args: Vec<(Option<Ident>, Expr)>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EachMode {
    Any,
    All,
    Collect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Test(Test),
    OrElse,
    Arithmetic(Arithmetic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Arithmetic {
    /// Division rounds down, and a remainder takes the sign of the divisor. Gives nothing for a divisor of zero,
    /// or past 64 bits.
    #[inline]
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        let quotient = || (left * right.signum()).checked_div_euclid(right.abs());
        match self {
            Arithmetic::Add => left.checked_add(right),
            Arithmetic::Subtract => left.checked_sub(right),
            Arithmetic::Multiply => left.checked_mul(right),
            Arithmetic::Divide => quotient(),
            Arithmetic::Remainder => Some(left - quotient()? * right),
        }
    }
}
