//! Warnings: what is suspect, though not provably wrong. The rows are written all the same.

use super::{Diagnostic, Error};
use crate::limits::ERRORS_SHOWN;

macro_rules! kinds {
    ($($kind:ident = $name:literal,)*) => {
        /// `docs/warnings.md` explains each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum WarningKind { $($kind,)* }

        impl WarningKind {
            pub const ALL: [WarningKind; [$($name,)*].len()] = [$(WarningKind::$kind,)*];

            /// What `accept_warnings` in `suite.yaml` calls it.
            pub fn name(self) -> &'static str {
                match self { $(WarningKind::$kind => $name,)* }
            }
        }
    };
}

kinds! {
    NumeralsDiffer = "numerals-differ",
    UnstatedOrder = "unstated-order",
    UnstatedDefault = "unstated-default",
    UnstatedUnit = "unstated-unit",
    UnstatedKey = "unstated-key",
    UnstatedNames = "unstated-names",
    UnstatedResult = "unstated-result",
    UnclearConversation = "unclear-conversation",
    UnusedLayout = "unused-layout",
    LiteralEscape = "literal-escape",
    Untranslated = "untranslated",
    MixedQuantities = "mixed-quantities",
    DroppedSteps = "dropped-steps",
    LookAlikeTexts = "look-alike-texts",
    AmbiguousPhrasing = "ambiguous-phrasing",
    ReliesOnInvariant = "relies-on-invariant",
    PartlyTested = "partly-tested",
    RepeatedProblem = "repeated-problem",
    SkewedAnswers = "skewed-answers",
    Shortcut = "shortcut",
    Relevance = "relevance",
    UntestedRule = "untested-rule",
    IdleTask = "idle-task",
    UnprovedQuestion = "unproved-question",
}

#[derive(Clone, Default)]
pub struct Warnings(pub(super) Vec<(WarningKind, Diagnostic)>);

impl Warnings {
    /// A repeat is dropped, and so is whatever comes after many of one kind.
    pub fn push(&mut self, kind: WarningKind, diagnostic: Diagnostic) {
        let mut of_kind = self.0.iter().filter(|(other, _)| *other == kind);
        if of_kind.clone().count() < ERRORS_SHOWN && !of_kind.any(|(_, other)| other.repeats(&diagnostic)) {
            self.0.push((kind, diagnostic));
        }
    }

    /// Adds faults as warnings, where this edition does not make them errors.
    pub fn demote(&mut self, kind: WarningKind, faults: Error) {
        faults.diagnostics.into_iter().for_each(|diagnostic| self.push(kind, diagnostic));
    }

    pub fn extend(&mut self, other: Warnings) {
        other.0.into_iter().for_each(|(kind, diagnostic)| self.push(kind, diagnostic));
    }

    pub fn without(mut self, accepted: &[WarningKind]) -> Warnings {
        self.0.retain(|(kind, _)| !accepted.contains(kind));
        self
    }

    /// These warnings, without any that are among `shown`.
    pub fn after(mut self, shown: &Warnings) -> Warnings {
        self.0.retain(|(_, one)| !shown.0.iter().any(|(_, other)| other.repeats(one)));
        self
    }

    pub fn iter(&self) -> impl Iterator<Item = &(WarningKind, Diagnostic)> {
        self.0.iter()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
