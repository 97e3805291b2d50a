//! The oracle's own syntax tree, and how it is written as `.scn` source.

use std::fmt::{self, Display};

/// The largest value of [`Ty::Small`].
pub const SMALL: i64 = 30;

#[derive(Clone, Copy, PartialEq)]
pub enum Ty {
    Bool,
    Int,
    Small,
    Text,
    Pair,
    Row,
    List,
    Set,
    Texts,
    Table,
    Counts,
}

#[derive(Clone)]
pub enum Expr {
    Int(i64),
    Text(String),
    Name(String),
    List(Vec<Expr>),
    EmptyMap,
    /// The fields as they are written.
    Record(Ty, Vec<(&'static str, Expr)>),
    /// The arguments as they are written.
    Call(String, Vec<(&'static str, Expr)>),
    Builtin(&'static str, Vec<Expr>),
    Member(Box<Expr>, &'static str),
    Index(Box<Expr>, Box<Expr>),
    Binary(Box<Expr>, &'static str, Box<Expr>),
    If(Box<[Expr; 3]>),
    /// `any` or `all`.
    Quantified(&'static str, Box<Binder>, Box<Expr>),
    Collect(Box<Binder>, Box<Expr>),
}

#[derive(Clone)]
pub struct Binder {
    pub name: String,
    pub over: Expr,
    pub filter: Option<Expr>,
}

/// A name, then perhaps a key, then perhaps a field.
pub struct Place {
    pub root: String,
    pub key: Option<Expr>,
    pub field: Option<&'static str>,
}

pub enum Stmt {
    Let {
        name: String,
        ty: Ty,
        is_declared: bool,
        value: Expr,
    },
    /// With `=`, `+=` or `-=`.
    Set(Place, &'static str, Expr),
    Add(String, Expr),
    Remove(String, Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    For(Binder, Vec<Stmt>),
    Require(Expr),
    Return(Expr),
}

pub struct Routine {
    pub is_operation: bool,
    pub name: String,
    pub params: Vec<(&'static str, Ty)>,
    pub result: Ty,
    pub body: Vec<Stmt>,
}

pub struct Field {
    pub name: &'static str,
    pub ty: Ty,
    pub default: Expr,
}

#[derive(Default)]
pub struct Program {
    pub state: Vec<Field>,
    pub routines: Vec<Routine>,
    pub invariants: Vec<Expr>,
}

impl Ty {
    /// The fields of a record, as declared.
    pub fn fields(self) -> &'static [(&'static str, Ty)] {
        match self {
            Ty::Pair => &[("x", Ty::Int), ("y", Ty::Small)],
            Ty::Row => &[("id", Ty::Text), ("n", Ty::Small)],
            _ => &[],
        }
    }
}

impl Field {
    /// The list from which keys are made is no part of the answer.
    pub fn is_hidden(&self) -> bool {
        self.ty == Ty::Texts
    }
}

fn joined<T>(items: &[T], separator: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(separator)
}

fn labelled<T: Display>(parts: &[(&str, T)]) -> String {
    joined(parts, ", ", |(label, part)| format!("{label}: {part}"))
}

fn block(body: &[Stmt]) -> String {
    format!("{{\n{}\n}}", joined(body, "\n", Stmt::to_string))
}

impl Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Ty::Bool => "bool",
            Ty::Int => "int",
            Ty::Small => return write!(f, "int(0..{SMALL})"),
            Ty::Text => "text",
            Ty::Pair => "Pair",
            Ty::Row => "Row",
            Ty::List => "list<int>",
            Ty::Set => "set<int>",
            Ty::Texts => "list<text>",
            Ty::Table => "table<Row, id>",
            Ty::Counts => return write!(f, "map<text, {}>", Ty::Small),
        })
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Expr::Int(number) => write!(f, "{number}"),
            Expr::Text(text) => write!(f, "\"{text}\""),
            Expr::Name(name) => f.write_str(name),
            Expr::List(items) => write!(f, "[{}]", joined(items, ", ", Expr::to_string)),
            Expr::EmptyMap => f.write_str("{}"),
            Expr::Record(_, fields) => write!(f, "{{ {} }}", labelled(fields)),
            Expr::Call(name, args) => write!(f, "{name}({})", labelled(args)),
            Expr::Builtin(name, args) => write!(f, "{name}({})", joined(args, ", ", Expr::to_string)),
            Expr::Member(record, field) => write!(f, "{record}.{field}"),
            Expr::Index(of, key) => write!(f, "{of}[{key}]"),
            Expr::Binary(left, sign, right) => write!(f, "({left} {sign} {right})"),
            Expr::If(parts) => write!(f, "(if {} {{ {} }} else {{ {} }})", parts[0], parts[1], parts[2]),
            Expr::Quantified(word, binder, body) => write!(f, "({word} {binder}: {body})"),
            Expr::Collect(binder, body) => write!(f, "[{body} for {binder}]"),
        }
    }
}

impl Display for Binder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} in {}", self.name, self.over)?;
        self.filter.iter().try_for_each(|filter| write!(f, " where {filter}"))
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.root)?;
        self.key.iter().try_for_each(|key| write!(f, "[{key}]"))?;
        self.field.iter().try_for_each(|field| write!(f, ".{field}"))
    }
}

impl Display for Stmt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Stmt::Let { name, ty, is_declared: true, value } => write!(f, "let {name}: {ty} = {value}"),
            Stmt::Let { name, value, .. } => write!(f, "let {name} = {value}"),
            Stmt::Set(place, sign, value) => write!(f, "set {place} {sign} {value}"),
            Stmt::Add(name, value) => write!(f, "add {name} {value}"),
            Stmt::Remove(name, value) => write!(f, "remove {name} {value}"),
            Stmt::If(test, then, otherwise) => {
                write!(f, "if {test} {} else {}", block(then), block(otherwise))
            }
            Stmt::For(binder, body) => write!(f, "for {binder} {}", block(body)),
            Stmt::Require(test) => write!(f, "require {test}"),
            Stmt::Return(value) => write!(f, "return {value}"),
        }
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "contract random {{")?;
        for record in [Ty::Pair, Ty::Row] {
            writeln!(f, "record {record} {{ {} }}", labelled(record.fields()))?;
        }
        let state = joined(&self.state, "\n", |field| {
            let role = if field.is_hidden() { "hidden " } else { "" };
            format!("{role}{}: {} = {}", field.name, field.ty, field.default)
        });
        writeln!(f, "state {{\n{state}\n}}\ntrace results: int")?;
        for Routine { is_operation, name, params, result, body } in &self.routines {
            let keyword = if *is_operation { "op" } else { "fn" };
            writeln!(f, "{keyword} {name}({}) -> {result} {}", labelled(params), block(body))?;
        }
        for (at, test) in self.invariants.iter().enumerate() {
            writeln!(f, "invariant rule{at} = {test}")?;
        }
        writeln!(f, "}}")
    }
}
