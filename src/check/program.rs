//! A checked contract: what it declares. Every name has become a position. The bodies are in [`super::code`].

use std::collections::BTreeSet;
use std::sync::Arc;

use super::gaps::Gaps;
use super::{Binder, Expr, FieldId, NameLog, PathId, Rigour, Root, RoutineId, Step, Stmt};
use crate::diagnostic::{Span, Warnings};
use crate::edition::Edition;
use crate::query::{Condition, Lowered};
use crate::syntax::ast::Ident;
pub use crate::syntax::ast::{Arithmetic, EachMode, Role, RoutineKind, Side, Test, Verb};
use crate::value::quantity::Written;
use crate::value::{Field, Name, Record, Type, Value, same_answer};

pub struct Contract {
    pub name: Name,
    pub span: Span,
    pub edition: Edition,
    pub(super) rigour: Rigour,
    pub(super) gaps: Gaps,
    pub(super) names: NameLog,
    pub warnings: Warnings,
    /// The declared types, in source order.
    pub types: Vec<Type>,
    pub state: Vec<StateField>,
    pub trace: Option<Field>,
    /// The declared routines, then the overrides of every mistake.
    pub routines: Vec<Routine>,
    pub declared_routines: usize,
    pub invariants: Vec<Invariant>,
    pub mistakes: Vec<Mistake>,
    /// What a built-in step may name. Empty where the contract has operations.
    pub paths: Vec<Path>,
    /// The record that a prompt shows.
    pub shown: Type,
    /// The record that answers a scenario with no `ask`.
    pub answer: Type,
    pub generate: Generate,
    /// `day` or `minute`, where a plain number moves a date or a time, or is the span between two.
    pub plain_spans: BTreeSet<&'static str>,
}

pub struct StateField {
    pub name: Name,
    pub span: Span,
    pub ty: Type,
    pub role: Role,
    pub default: Value,
}

/// A state field, or a field of a record inside it.
pub struct Path {
    pub name: Name,
    pub field: FieldId,
    pub members: Vec<usize>,
    pub ty: Type,
}

pub struct Routine {
    pub kind: RoutineKind,
    pub side: Side,
    pub span: Span,
    /// Its name and parameters.
    pub params: Arc<Record>,
    pub result: Option<Type>,
    /// The record that answers a scenario which asks this function.
    pub answer: Type,
    pub body: Vec<Stmt>,
    /// Slots for parameters and locals.
    pub frame: usize,
    /// Whether it, or anything that it calls, changes the state.
    pub writes: bool,
}

pub struct Invariant {
    pub name: Ident,
    pub test: Expr,
    pub frame: usize,
    /// The state fields that it reads, through calls too.
    pub reads: Vec<FieldId>,
    /// It is `all` over one field, once or twice, and reads no other state.
    pub is_per_row: bool,
    /// Quicker forms of the test, made when first needed: for the whole state, for one row, and for each
    /// pair whose second row is that one.
    pub whole: Lowered<Condition>,
    pub for_row: Lowered<Condition>,
    pub against_row: Lowered<Condition>,
}

pub struct Mistake {
    pub name: Name,
    pub rule: Ident,
    /// For each declared routine, the one to run in its place.
    pub dispatch: Vec<RoutineId>,
}

#[derive(Default)]
pub struct Generate {
    /// It includes the pools of every theme; see [`Generate::pools_of`].
    pub pools: Vec<Pool>,
    /// One is drawn for each scenario.
    pub themes: Vec<Ident>,
    /// State fields and locals, with what draws them.
    pub initial: Option<Vec<(Root, Expr)>>,
    pub moves: Vec<Move>,
    pub families: Families,
    /// What each [`Expr::Draw`] stands for.
    pub sites: Vec<Site>,
    /// The routines that its expressions call.
    pub calls: Vec<RoutineId>,
    pub frame: usize,
}

/// The values to draw for a type, or for the fields and parameters of one name.
pub struct Pool {
    /// With none, it serves every theme that has no pool of its name.
    pub theme: Option<Name>,
    pub name: Ident,
    pub item: Type,
    pub values: Expr,
    /// It is evaluated at each draw, and not once.
    pub reads_state: bool,
}

/// A place in a `generate` block whose value the generator supplies, such as an `any`.
pub struct Site {
    pub ty: Type,
    pub label: Name,
    pub kind: SiteKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SiteKind {
    Any,
    Fresh,
    /// The pool that the label names, as a list.
    Pool,
    StepsLeft,
}

/// How a generated scenario gets its family, where the move that ends it names none.
#[derive(Default)]
pub struct Families {
    /// Each with its condition on the final state.
    pub by_state: Vec<(Ident, Expr)>,
    pub by_question: bool,
    pub fixed: Option<Name>,
}

pub struct Move {
    pub weight: u64,
    pub binders: Vec<Binder>,
    pub family: Option<Name>,
    /// What gives the options of its question.
    pub options: Option<(Expr, Span)>,
    /// It is `end`: the scenario asks no question.
    pub is_end: bool,
    /// `None` draws a step from the types alone, unless the move is `end`.
    pub step: Option<Step<(Expr, Option<Written>)>>,
    /// The order in which to draw the arguments of a call, where it is not that of the parameters.
    pub order: Option<Vec<usize>>,
}

impl Generate {
    /// The pools that serve the scenarios of one theme, or those with none.
    pub fn pools_of<'a>(&'a self, theme: Option<&Name>) -> impl Iterator<Item = &'a Pool> {
        let own = move || {
            self.pools.iter().filter(move |pool| pool.theme.is_some() && pool.theme.as_ref() == theme)
        };
        let shared = self.pools.iter().filter(|pool| pool.theme.is_none());
        own().chain(shared.filter(move |pool| own().all(|other| other.name.text != pool.name.text)))
    }

    /// The families that the block names.
    pub fn family_names(&self) -> impl Iterator<Item = &Name> {
        let by_state = self.families.by_state.iter().map(|(name, _)| &name.text);
        self.moves.iter().flat_map(|one| &one.family).chain(by_state).chain(&self.families.fixed)
    }
}

impl Routine {
    pub fn name(&self) -> &Name {
        &self.params.name
    }

    /// As it is declared, without its body.
    pub fn header(&self) -> String {
        header(self.kind.keyword(self.side), &self.params, self.result.as_ref())
    }

    pub fn can_be_asked(&self) -> bool {
        self.kind == RoutineKind::Function && self.result.is_some() && !self.writes
    }
}

pub(super) fn header(keyword: &str, params: &Record, result: Option<&Type>) -> String {
    let list: Vec<String> =
        params.fields.iter().map(|param| format!("{}: {}", param.name, param.ty)).collect();
    let result = result.map(|result| format!(" -> {result}")).unwrap_or_default();
    format!("{keyword} {}({}){result}", params.name, list.join(", "))
}

impl Path {
    /// The last name in the path.
    pub fn label(&self) -> Name {
        self.name.rsplit('.').next().unwrap_or_default().into()
    }

    pub fn read<'a>(&self, state: &'a [Value]) -> &'a Value {
        self.members.iter().fold(&state[self.field], |record, &member| &record.items()[member])
    }
}

impl Contract {
    /// The routines that the contract declares, without the overrides of its mistakes.
    pub fn declared(&self) -> impl Iterator<Item = (RoutineId, &Routine)> + Clone {
        self.declared_ids().zip(&self.routines)
    }

    pub fn declared_ids(&self) -> impl Iterator<Item = RoutineId> + Clone + use<> {
        (0..self.declared_routines).map(RoutineId::new)
    }

    pub fn routine(&self, name: &str) -> Option<RoutineId> {
        self.declared().find(|(_, routine)| routine.name() == name).map(|(id, _)| id)
    }

    /// As [`Contract::routine`]. It is quicker, since two `Name`s compare faster than two texts.
    pub fn routine_named(&self, name: &Name) -> Option<RoutineId> {
        self.declared().find(|(_, routine)| routine.name() == name).map(|(id, _)| id)
    }

    pub fn routines_of(&self, kind: RoutineKind) -> impl Iterator<Item = (RoutineId, &Routine)> {
        self.declared().filter(move |(_, one)| one.kind == kind)
    }

    pub fn has_operations(&self) -> bool {
        self.routines_of(RoutineKind::Operation).next().is_some()
    }

    pub fn tools(&self) -> impl Iterator<Item = (RoutineId, &Routine)> {
        self.routines_of(RoutineKind::Function).filter(|(_, routine)| routine.side == Side::Tool)
    }

    pub fn has_tools(&self) -> bool {
        self.tools().next().is_some()
    }

    /// Whether any type is written as a date, a clock time or money.
    pub fn has_notations(&self) -> bool {
        self.types.iter().any(|ty| ty.notation().is_some())
    }

    /// Whether it says anything that the first release of scenc, which knew format 1 alone, cannot read.
    pub fn needs_format_2(&self) -> bool {
        let block = &self.generate;
        self.has_notations()
            || self.routines.iter().any(|routine| routine.side != Side::Policy)
            || !block.themes.is_empty()
            || block.moves.iter().any(|one| one.options.is_some())
            || block.sites.iter().any(|site| site.kind == SiteKind::StepsLeft)
    }

    /// The functions that a scenario can ask.
    pub fn askable(&self) -> impl Iterator<Item = RoutineId> {
        self.declared_ids().filter(|&at| self.routines[at].can_be_asked())
    }

    pub fn declared_type(&self, name: &str) -> Option<&Type> {
        self.types.iter().find(|ty| ty.name().is_some_and(|declared| declared == name))
    }

    pub fn path(&self, name: &str) -> Option<PathId> {
        self.paths.iter().position(|path| path.name == name).map(PathId::new)
    }

    pub fn paths_with_ids(&self) -> impl Iterator<Item = (PathId, &Path)> {
        (0..self.paths.len()).map(PathId::new).zip(&self.paths)
    }

    pub fn state_with_ids(&self) -> impl Iterator<Item = (FieldId, &StateField)> {
        (0..self.state.len()).map(FieldId::new).zip(&self.state)
    }

    pub fn defaults(&self) -> Vec<Value> {
        self.state.iter().map(|field| field.default.clone()).collect()
    }

    /// The name and type of each state field, whatever its role.
    pub fn state_fields(&self) -> Vec<Field> {
        self.state.iter().map(|field| Field { name: field.name.clone(), ty: field.ty.clone() }).collect()
    }

    /// Whether two whole states differ at most in a free order.
    pub fn is_same_state(&self, one: &[Value], other: &[Value]) -> bool {
        let pairs = one.iter().zip(other);
        self.state.iter().zip(pairs).all(|(field, (one, other))| same_answer(&field.ty, one, other))
    }

    /// The values of [`Contract::shown`], out of a whole state.
    pub fn shown_values<'a>(&'a self, state: &'a [Value]) -> impl Iterator<Item = &'a Value> {
        self.state.iter().zip(state).filter(|(field, _)| field.role != Role::Hidden).map(|(_, value)| value)
    }

    pub fn shown_record(&self, state: &[Value]) -> Value {
        let mut shown = Vec::with_capacity(state.len());
        self.shown_values(state).for_each(|value| value.copy_to(&mut shown));
        Value::record(shown)
    }

    pub fn answered_values<'a>(&'a self, state: &'a [Value]) -> impl Iterator<Item = &'a Value> {
        let fields = self.state.iter().zip(state);
        fields.filter(|(field, _)| field.role == Role::Answered).map(|(_, value)| value)
    }

    /// The whole state in which a scenario that shows these values starts.
    pub fn state_showing(&self, shown: &Value) -> Vec<Value> {
        let mut shown = shown.items().iter();
        let value = |field: &StateField| match field.role {
            Role::Hidden => field.default.clone(),
            _ => shown.next().unwrap_or(&field.default).clone(),
        };
        self.state.iter().map(value).collect()
    }

    /// The type of the answer where this function, or none, is asked.
    pub fn answer_type(&self, asked: Option<RoutineId>) -> &Type {
        asked.map_or(&self.answer, |routine| &self.routines[routine].answer)
    }
}
