//! A piece is what one phrasing words: an edit, a test, a call, or a frame around other pieces.
//!
//! A piece is rendered with a mark in place of each inner piece, so its text can be kept and reused.

use minijinja::Value as Jinja;

use super::context::Amounts;
use crate::check::{Contract, Operand, RoutineKind, Test, Verb};
use crate::diagnostic::Diagnostic;
use crate::value::{Name, Type};

/// Unicode sets these characters aside for a program's own use, and data never prints them raw.
const FIRST_MARK: u32 = 0xfdd0;
const MARKS: usize = 32;

/// A key of a phrasebook.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Edit(Verb),
    /// A later write of a chain.
    Then,
    Dont,
    If,
    IfElse,
    Test(Test),
    Routine(usize),
    Remark(Name),
}

/// What is known where a piece stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Situation {
    /// Inside another piece, where it may never run.
    Nested,
    Plain,
    Present,
    Absent,
    /// It writes the field's initial value back.
    Restores,
}

pub struct Piece<'a> {
    pub slot: Slot,
    pub path: Option<usize>,
    pub operands: &'a [Operand],
    pub situation: Situation,
}

impl Slot {
    pub fn steps() -> impl Iterator<Item = Slot> {
        Verb::ALL.map(Slot::Edit).into_iter().chain([Slot::Then, Slot::Dont, Slot::If, Slot::IfElse])
    }

    /// The section and the key in a phrasebook.
    pub fn key<'a>(&'a self, contract: &'a Contract) -> (&'static str, &'a str) {
        match self {
            Slot::Edit(verb) => ("steps", verb.word()),
            Slot::Then => ("steps", "then"),
            Slot::Dont => ("steps", "dont"),
            Slot::If => ("steps", "if"),
            Slot::IfElse => ("steps", "if_else"),
            Slot::Test(test) => ("tests", test.word()),
            Slot::Remark(name) => ("remarks", name),
            Slot::Routine(at) => {
                let routine = &contract.routines[*at];
                (
                    if routine.kind == RoutineKind::Function { "questions" } else { "operations" },
                    routine.name(),
                )
            }
        }
    }

    /// The variables that stand for inner pieces, in order.
    pub fn holes<'a>(&self, contract: &'a Contract) -> Vec<&'a str> {
        match self {
            Slot::Then => vec!["previous"],
            Slot::Dont => vec!["step"],
            Slot::If => vec!["test", "then"],
            Slot::IfElse => vec!["test", "then", "otherwise"],
            Slot::Routine(at) => {
                let params = contract.routines[*at].params.fields.iter();
                params
                    .filter(|param| matches!(param.ty, Type::Action(_)))
                    .map(|param| &*param.name)
                    .take(MARKS)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// The other variables of its phrasings.
    pub fn variables<'a>(&self, contract: &'a Contract) -> Vec<&'a str> {
        match self {
            Slot::Edit(Verb::Clear | Verb::Keep) => vec!["field", "kind"],
            Slot::Edit(_) | Slot::Then | Slot::Test(_) => vec!["field", "kind", "value"],
            Slot::Routine(at) => {
                let holes = self.holes(contract);
                contract.routines[*at].params.names().filter(|name| !holes.contains(name)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The types of its operands, or nothing where it does not suit the field.
    pub fn operand_types<'a>(&self, contract: &'a Contract, path: Option<usize>) -> Option<Vec<&'a Type>> {
        let path = path.map(|at| &contract.paths[at]);
        match self {
            Slot::Edit(verb) => {
                path.filter(|path| path.takes(*verb)).map(|path| path.operand(*verb).into_iter().collect())
            }
            Slot::Then => Some(vec![&path?.ty]),
            Slot::Test(test) => Some(vec![path?.compared(*test)?]),
            Slot::Routine(at) => {
                Some(contract.routines[*at].params.fields.iter().map(|param| &param.ty).collect())
            }
            _ => Some(Vec::new()),
        }
    }
}

impl Situation {
    pub const FACTS: [(&'static str, Situation); 4] = [
        ("nested", Situation::Nested),
        ("present", Situation::Present),
        ("absent", Situation::Absent),
        ("restores", Situation::Restores),
    ];
}

pub fn mark(hole: usize) -> String {
    char::from_u32(FIRST_MARK + hole as u32).map(String::from).unwrap_or_default()
}

pub fn field_variables(contract: &Contract, path: Option<usize>) -> impl Iterator<Item = (&str, Jinja)> {
    let path = path.map(|at| &contract.paths[at]);
    path.into_iter().flat_map(|path| [("field", Jinja::from(&*path.name)), ("kind", path.ty.kind().into())])
}

impl Piece<'_> {
    /// Everything but the holes.
    pub fn variables<'c>(
        &self,
        contract: &'c Contract,
        amounts: Amounts,
    ) -> Result<Vec<(&'c str, Jinja)>, Diagnostic> {
        let mut variables: Vec<_> = field_variables(contract, self.path).collect();
        let (types, holes) =
            (self.slot.operand_types(contract, self.path).unwrap_or_default(), self.slot.holes(contract));
        for (at, (ty, operand)) in types.into_iter().zip(self.operands).enumerate() {
            let name = match self.slot {
                Slot::Routine(routine) => &*contract.routines[routine].params.fields[at].name,
                _ => "value",
            };
            if !holes.contains(&name) {
                variables.push((name, amounts.convert(ty, &operand.value, operand.written.as_ref())?));
            }
        }
        Ok(variables)
    }

    /// What a guard sees. A parameter hides a fact of the same name.
    pub fn guard_context(&self, contract: &Contract, state: Option<&Jinja>) -> Result<Jinja, Diagnostic> {
        let facts =
            Situation::FACTS.map(|(name, situation)| (name, Jinja::from(self.situation == situation)));
        let state = state.map(|state| ("state", state.clone()));
        Ok(Jinja::from_pairs(
            facts.into_iter().chain(state).chain(self.variables(contract, Amounts::Numbers)?),
        ))
    }
}

/// Text with holes: each hole follows the text before it.
#[derive(Clone, Default)]
pub struct Frame {
    pub parts: Vec<(Box<str>, usize)>,
    pub tail: Box<str>,
}

impl Frame {
    pub fn new(rendered: &str, holes: usize) -> Frame {
        let (mut parts, mut start) = (Vec::new(), 0);
        for (at, character) in rendered.char_indices().take_while(|_| holes > 0) {
            if let Some(hole) = (character as u32)
                .checked_sub(FIRST_MARK)
                .map(|hole| hole as usize)
                .filter(|&hole| hole < holes)
            {
                parts.push((rendered[start..at].into(), hole));
                start = at + character.len_utf8();
            }
        }
        Frame { parts, tail: rendered[start..].into() }
    }

    pub fn missing_hole(&self, holes: usize) -> Option<usize> {
        (0..holes).find(|hole| self.parts.iter().all(|(_, used)| used != hole))
    }

    pub fn write(&self, out: &mut String, mut fill: impl FnMut(&mut String, usize)) {
        for (text, hole) in &self.parts {
            splice(out, text);
            fill(out, *hole);
        }
        splice(out, &self.tail);
    }
}

/// Appends text. Chinese sets off Latin words with spaces, so one that lands between two characters goes.
#[inline]
pub fn splice(out: &mut String, text: &str) {
    let is_wide = |lead: &u8| matches!(lead, 0xe3..=0xe9 | 0xef);
    match (out.as_bytes(), text.as_bytes()) {
        ([.., before, _, _, b' '], [after, ..]) if is_wide(before) && is_wide(after) => drop(out.pop()),
        ([.., before, _, _], [b' ', after, ..]) if is_wide(before) && is_wide(after) => {
            return out.push_str(&text[1..]);
        }
        _ => {}
    }
    out.push_str(text);
}
