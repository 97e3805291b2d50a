//! The keys of a phrasebook, and the variables of each.

use std::ops::Range;

use super::marks::MARKS;
use crate::check::{Contract, PathId, RoutineId, RoutineKind, Test, Verb};
use crate::value::{Name, Type};

/// The variables that a step's phrasing gets besides its operands. A parameter of the same name hides one.
pub const SURROUNDINGS: [&str; 3] = ["first", "last", "state"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    /// The initial state in words. Its operands are the shown fields.
    Initial,
    Edit(Verb),
    /// A later write of a chain.
    Then,
    Dont,
    If,
    IfElse,
    Test(Test),
    Routine(RoutineId),
    Remark(Name),
    /// The steps of a branch, where the joiners word them: none, several, or one that needs brackets.
    Group,
}

impl Slot {
    pub fn steps() -> impl Iterator<Item = Slot> {
        Verb::ALL.map(Slot::Edit).into_iter().chain([Slot::Then, Slot::Dont, Slot::If, Slot::IfElse])
    }

    /// The slots that every book must word for this contract, whatever its scenarios are.
    pub fn always_needed(contract: &Contract) -> impl Iterator<Item = Slot> {
        let built_in = Slot::steps().chain(Test::ALL.map(Slot::Test));
        let is_step = |at: &RoutineId| {
            contract.routines[*at].kind != RoutineKind::Function && contract.has_operations()
        };
        let declared = contract.declared_ids().filter(is_step).map(Slot::Routine);
        built_in.filter(|slot| !slot.paths(contract).is_empty()).chain(declared)
    }

    /// The section and the key in a phrasebook.
    pub fn key<'a>(&'a self, contract: &'a Contract) -> (&'static str, &'a str) {
        match self {
            Slot::Initial => ("", "initial"),
            Slot::Edit(verb) => ("steps", verb.word()),
            Slot::Then => ("steps", "then"),
            Slot::Dont => ("steps", "dont"),
            Slot::If => ("steps", "if"),
            Slot::IfElse => ("steps", "if_else"),
            Slot::Test(test) => ("tests", test.word()),
            Slot::Remark(name) => ("remarks", name),
            Slot::Group => ("joiners", "group"),
            Slot::Routine(at) => {
                let routine = &contract.routines[*at];
                let is_question = routine.kind == RoutineKind::Function;
                (if is_question { "questions" } else { "operations" }, routine.name())
            }
        }
    }

    /// A small number that differs for each slot and field. Remarks and groups share one.
    #[inline]
    pub fn number(&self, path: Option<PathId>) -> usize {
        const EDITS: usize = 7;
        const TESTS: usize = EDITS + Verb::ALL.len();
        let (kind, which) = match self {
            Slot::Remark(_) | Slot::Group => (0, 0),
            Slot::Initial => (1, 0),
            Slot::Dont => (2, 0),
            Slot::If => (3, 0),
            Slot::IfElse => (4, 0),
            Slot::Routine(at) => (5, at.index()),
            Slot::Then => (6, path.map_or(0, PathId::index)),
            Slot::Edit(verb) => (EDITS + *verb as usize, path.map_or(0, PathId::index)),
            Slot::Test(test) => (TESTS + *test as usize, path.map_or(0, PathId::index)),
        };
        which * (TESTS + Test::ALL.len()) + kind
    }

    pub fn has_own_number(&self) -> bool {
        !matches!(self, Slot::Remark(_) | Slot::Group)
    }

    /// Whether it needs brackets in a branch, where a reader could not otherwise tell where it ends.
    pub fn needs_brackets(&self) -> bool {
        matches!(self, Slot::Then | Slot::If | Slot::IfElse)
    }

    pub fn names_a_field(&self) -> bool {
        matches!(self, Slot::Edit(_) | Slot::Then | Slot::Test(_))
    }

    /// The fields for which this contract can use the slot: `None` alone if it names none.
    pub fn paths(&self, contract: &Contract) -> Vec<Option<PathId>> {
        match self {
            Slot::Dont | Slot::If | Slot::IfElse if contract.paths.is_empty() => Vec::new(),
            _ if self.names_a_field() => {
                let paths = (0..contract.paths.len()).map(PathId::new).map(Some);
                paths.filter(|path| self.operands(contract, *path).is_some()).collect()
            }
            _ => vec![None],
        }
    }

    /// The variables that stand for inner clauses, in order.
    pub fn inner_names<'a>(&self, contract: &'a Contract) -> Vec<&'a str> {
        match self {
            Slot::Then => vec!["previous"],
            Slot::Dont => vec!["step"],
            Slot::If => vec!["test", "then"],
            Slot::IfElse => vec!["test", "then", "otherwise"],
            Slot::Routine(at) => {
                let params = contract.routines[*at].params.fields.iter();
                params.filter(|param| is_action(&param.ty)).map(|param| &*param.name).take(MARKS).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The variables of its phrasings, apart from those for inner clauses.
    pub fn variables<'a>(&self, contract: &'a Contract) -> Vec<&'a str> {
        match self {
            Slot::Edit(Verb::Clear | Verb::Keep) => vec!["field", "kind", "notation"],
            _ if self.names_a_field() => vec!["field", "kind", "notation", "value"],
            _ => self.operands(contract, None).into_iter().flatten().map(|(name, _)| name).collect(),
        }
    }

    /// The name and type of each operand, or nothing where the slot does not suit the field.
    ///
    /// An action is no operand. It is an inner clause, with phrasings of its own.
    pub fn operands<'a>(
        &self,
        contract: &'a Contract,
        path: Option<PathId>,
    ) -> Option<Vec<(&'a str, &'a Type)>> {
        let path = path.map(|at| &contract.paths[at]);
        let value = |ty: Option<&'a Type>| ty.map(|ty| ("value", ty)).into_iter().collect();
        Some(match self {
            Slot::Edit(verb) => value(path.filter(|path| path.takes(*verb))?.operand(*verb)),
            Slot::Then => value(Some(&path?.ty)),
            Slot::Test(test) => value(Some(path?.compared(*test)?)),
            Slot::Initial => contract.shown.fields().iter().map(|field| (&*field.name, &field.ty)).collect(),
            Slot::Routine(at) => {
                let params = contract.routines[*at].params.fields.iter();
                params.filter(|param| !is_action(&param.ty)).map(|param| (&*param.name, &param.ty)).collect()
            }
            _ => Vec::new(),
        })
    }

    pub fn operand_types<'a>(&self, contract: &'a Contract, path: Option<PathId>) -> Vec<&'a Type> {
        self.operands(contract, path).into_iter().flatten().map(|(_, ty)| ty).collect()
    }

    pub fn routine_kind(&self, contract: &Contract) -> Option<RoutineKind> {
        match self {
            Slot::Routine(at) => Some(contract.routines[*at].kind),
            _ => None,
        }
    }

    pub fn is_question(&self, contract: &Contract) -> bool {
        self.routine_kind(contract) == Some(RoutineKind::Function)
    }

    /// If this is an action, the routines of all the actions of its type.
    pub fn sibling_actions(&self, contract: &Contract) -> Option<Range<RoutineId>> {
        let Slot::Routine(at) = self else { return None };
        contract.types.iter().filter_map(|ty| members_of(contract, ty)).find(|members| members.contains(at))
    }

    /// For each inner clause of a call, the routines that can stand there.
    pub fn inner_actions(&self, contract: &Contract) -> Vec<Range<RoutineId>> {
        let Slot::Routine(at) = self else { return Vec::new() };
        contract.routines[*at]
            .params
            .fields
            .iter()
            .filter_map(|param| members_of(contract, &param.ty))
            .collect()
    }
}

pub fn is_action(ty: &Type) -> bool {
    matches!(ty, Type::Action(_))
}

/// The routines of an `actions` type. They are neighbours among the contract's routines.
fn members_of(contract: &Contract, ty: &Type) -> Option<Range<RoutineId>> {
    let Type::Action(actions) = ty else { return None };
    let first = contract.routine(&actions.members.first()?.name)?;
    Some(first..first.after(actions.members.len()))
}
