//! What each name in the source turned out to mean. Only an editor asks the checker to keep this.

use std::sync::{Arc, Mutex, PoisonError};

use super::RoutineKind;
use crate::diagnostic::Span;
use crate::value::{Name, Record, Type};

/// The thing that a name stands for. All the mentions of one thing have an equal referent.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Referent {
    pub kind: ReferentKind,
    pub name: Name,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReferentKind {
    Type,
    /// A member of the enum with this name.
    Member(Name),
    /// A field of the record with this name.
    Field(Name),
    /// A unit of the quantity with this name. Its singular and its plural are two names.
    Unit(Name),
    /// A field of the state, or the trace.
    StateField,
    Routine,
    /// A parameter of the routine with this name, and of every override of it.
    Parameter(Name),
    /// A local whose name is bound at this offset in the contract's file.
    Local(usize),
    BuiltIn,
    Pool,
    Invariant,
    Mistake,
    Scenario,
    Family,
    // The rest are declared in phrasebooks.
    Theme,
    Rule,
    Remark,
    Phrasing,
    Verb,
    /// A macro, or an entry under `words`.
    Helper,
    /// A text that themes define, as `scene` in `theme.scene`.
    ThemeText,
    Language,
}

#[derive(Clone)]
pub struct Mention {
    /// The name alone, without any quotes.
    pub span: Span,
    pub referent: Referent,
    /// For a name that stands for a value.
    pub ty: Option<Type>,
}

/// What could have stood where a name was unknown.
#[derive(Clone)]
pub enum Choices {
    Types,
    /// The fields of a record, or the parameters of a routine.
    PartsOf(Arc<Record>),
    Values {
        locals: Vec<(Name, Type)>,
        wanted: Option<Type>,
        is_literal: bool,
        draws: bool,
    },
    /// What a statement can change.
    Places {
        locals: Vec<(Name, Type)>,
    },
    /// What a built-in step can change.
    Paths,
    /// With no kind, any routine.
    Routines(Option<RoutineKind>),
    Pools,
}

#[derive(Default)]
pub struct Names {
    /// A body may be checked twice, so a mention may come twice. The later one has the better type.
    pub mentions: Vec<Mention>,
    pub unknown: Vec<(Span, Choices)>,
}

/// Where the checker notes [`Names`]. The default one keeps nothing, and costs nothing.
#[derive(Clone, Default)]
pub struct NameLog(Option<Arc<Mutex<Names>>>);

impl NameLog {
    pub fn keeping() -> NameLog {
        NameLog(Some(Arc::default()))
    }

    pub fn take(&self) -> Names {
        let mut taken = Names::default();
        self.change(|names| taken = std::mem::take(names));
        taken
    }

    pub(super) fn note(
        &self,
        span: &Span,
        name: &str,
        kind: impl FnOnce() -> ReferentKind,
        ty: Option<&Type>,
    ) {
        self.change(|names| {
            // A key may stand in quotes.
            let start = span.range().start + span.text().find(name).unwrap_or(0);
            let span = span.source.span(start..start + name.len());
            if span.text() == name {
                let referent = Referent { kind: kind(), name: name.into() };
                names.mentions.push(Mention { span, referent, ty: ty.cloned() });
            }
        });
    }

    pub(super) fn note_unknown(&self, span: &Span, choices: impl FnOnce() -> Choices) {
        self.change(|names| names.unknown.push((span.clone(), choices())));
    }

    fn change(&self, change: impl FnOnce(&mut Names)) {
        if let Some(names) = &self.0 {
            change(&mut names.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }
}
