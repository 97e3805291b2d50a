//! Checks other bodies for a contract's routines, without checking the whole contract for each.

use super::contract::{check_body, check_contract};
use super::types::Types;
use super::{Contract, Routine, RoutineId};
use crate::diagnostic::Error;
use crate::syntax::ast;

pub struct Reviser<'s> {
    /// A copy of the contract, whose routines are followed by the revised ones.
    pub contract: Contract,
    /// The source of each declared routine.
    pub sources: Vec<&'s ast::Routine>,
    types: Types<'s>,
}

impl<'s> Reviser<'s> {
    /// `checked` is what `source` gave, so checking it again finds no fault.
    pub fn new(source: &'s ast::Contract, checked: &Contract) -> Self {
        let mut none = Error::default();
        Reviser {
            contract: check_contract(source, checked.edition, checked.rigour, &checked.names, &mut none),
            sources: source.declared_routines().into_iter().map(|(routine, _)| routine).collect(),
            types: Types::new(&source.types, checked, &mut none),
        }
    }

    /// Adds a routine that can run in place of the declared one, and gives its position if it checks.
    ///
    /// It must call and write nothing that the original does not.
    pub fn add(&mut self, original: RoutineId, revised: &ast::Routine) -> Option<RoutineId> {
        let mut faults = Error::default();
        let (body, uses) = check_body(&self.contract, original, revised, None, &mut self.types, &mut faults);
        if !faults.is_empty() {
            return None;
        }
        let original = &self.contract.routines[original];
        let revised = Routine {
            span: original.span.clone(),
            params: original.params.clone(),
            result: original.result.clone(),
            answer: original.answer.clone(),
            body,
            frame: uses.frame,
            ..*original
        };
        self.contract.routines.push(revised);
        Some(RoutineId::new(self.contract.routines.len() - 1))
    }
}
