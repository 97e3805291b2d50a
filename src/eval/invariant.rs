//! Checks invariants. Long traces stay cheap: only what a step wrote is looked at again.

use smallvec::SmallVec;

use super::lower::lower;
use super::{Fault, FaultKind, Interpreter, Machine, Outcome};
use crate::check::{Binder, EachMode, Expr, FieldId, Invariant};
use crate::query::Condition;
use crate::value::{LONG, Value};

type RowPositions = SmallVec<[usize; 4]>;

/// One write of the present step.
#[derive(Clone, Copy)]
pub struct Touched {
    pub field: FieldId,
    pub row: ChangedRow,
}

/// Which member of a list a write changed.
#[derive(Clone, Copy)]
pub enum ChangedRow {
    Written(usize),
    Removed(usize),
    All,
}

impl Machine<'_> {
    pub fn check_all_invariants(&mut self) -> Outcome<()> {
        (0..self.contract.invariants.len()).try_for_each(|number| self.check_invariant(number, None))
    }

    #[inline]
    pub(super) fn check_touched_invariants(&mut self) -> Outcome<()> {
        let invariants = if self.is_mistaken { &[] } else { self.contract.invariants.as_slice() };
        for (number, invariant) in invariants.iter().enumerate() {
            if self.touched.iter().any(|touched| invariant.reads.contains(&touched.field)) {
                let rows = if invariant.is_per_row { self.written_rows(invariant.reads[0]) } else { None };
                self.check_invariant(number, rows)?;
            }
        }
        Ok(())
    }

    /// The present positions of the rows that this step wrote, unless that may be any of them.
    fn written_rows(&self, field: FieldId) -> Option<RowPositions> {
        const FEW: usize = 16;
        let mut rows = RowPositions::new();
        for touched in self.touched.iter().filter(|touched| touched.field == field) {
            match touched.row {
                ChangedRow::Written(row) if rows.contains(&row) => {}
                ChangedRow::Written(row) if rows.len() < FEW => rows.push(row),
                ChangedRow::Written(_) | ChangedRow::All => return None,
                ChangedRow::Removed(gone) => {
                    rows.retain(|row| *row != gone);
                    rows.iter_mut().for_each(|row| *row -= usize::from(*row > gone));
                }
            }
        }
        Some(rows)
    }

    fn check_invariant(&mut self, number: usize, rows: Option<RowPositions>) -> Outcome<()> {
        let invariant = &self.contract.invariants[number];
        // Only a long collection is worth watching, and a record may hold one.
        let is_short = |&field: &FieldId| match &self.state[field] {
            Value::Record(_) => false,
            other => other.member_count() <= LONG,
        };
        let is_unwatched = !self.watches.are_kept() && invariant.reads.iter().all(is_short);
        let mut interpreter = Interpreter::new(self, invariant.frame);
        let holds = match rows {
            Some(rows) => interpreter.holds_for_rows(invariant, &rows),
            None if invariant.is_per_row || is_unwatched => {
                interpreter.decide(&invariant.whole, &invariant.test)
            }
            None => interpreter.holds_in_parts(&invariant.test, number, &mut 0),
        };
        if holds.map_err(|fault| fault.at(&invariant.name.span))? {
            return Ok(());
        }
        let message = format!("the invariant `{}` does not hold", invariant.name.text);
        Err(Fault::new(FaultKind::Invariant, message, "it must hold at the start and after each step")
            .at(&invariant.name.span))
    }
}

impl Interpreter<'_, '_> {
    /// Tests each operand of an `and` by itself, so that a quantifier among them can be watched. `parts`
    /// counts the operands, which gives each watch its number.
    fn holds_in_parts(&mut self, test: &Expr, invariant: usize, parts: &mut usize) -> Outcome<bool> {
        if let Expr::And(left, right) = test {
            return Ok(self.holds_in_parts(left, invariant, parts)?
                && self.holds_in_parts(right, invariant, parts)?);
        }
        *parts += 1;
        let watched = match self.machine.quantifier(test) {
            Some(quantifier) => self.holds_watched((invariant, *parts), &quantifier)?,
            None => None,
        };
        watched.map_or_else(|| self.truth(test), Ok)
    }

    /// Tests only the rows that were written, and the pairs that have one. The invariant held before the
    /// step, so no others can break it.
    fn holds_for_rows(&mut self, invariant: &Invariant, written: &[usize]) -> Outcome<bool> {
        let Expr::Each(_, outer, body) = &invariant.test else { return Err(Fault::ill_typed()) };
        let field = invariant.reads[0];
        for &at in written {
            let Some(row) = self.machine.state[field].member(at).cloned() else { continue };
            self.set_local(outer.slot, row);
            if !self.decide(&invariant.for_row, body)? {
                return Ok(false);
            }
            if let Expr::Each(EachMode::All, inner, pair_test) = &**body
                && matches!(inner.over, Expr::State(_))
                && !self.is_symmetric(invariant)
            {
                let row = self.machine.state[field].items()[at].clone();
                self.set_local(inner.slot, row);
                if !self.holds_against_row(invariant, outer, pair_test)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Whether its test of a pair is known to be the same in either order.
    fn is_symmetric(&self, invariant: &Invariant) -> bool {
        let contract = self.machine.contract;
        let query =
            invariant.whole.get_or_init(|| lower(contract, |lowering| lowering.condition(&invariant.test)));
        query.as_ref().is_some_and(|query| matches!(query.root, Condition::AllPairs { .. }))
    }

    /// Tests every row as the first of a pair, against the second row that the caller has bound.
    fn holds_against_row(
        &mut self,
        invariant: &Invariant,
        outer: &Binder,
        pair_test: &Expr,
    ) -> Outcome<bool> {
        let lowered = &invariant.against_row;
        match self.quick_condition(lowered, |lowering| lowering.quantified(EachMode::All, outer, pair_test)) {
            Some(holds) => Ok(holds),
            None => Ok(self.each(outer, |run| Ok((!run.truth(pair_test)?).then_some(())))?.is_none()),
        }
    }
}
