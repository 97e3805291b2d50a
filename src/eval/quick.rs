//! Tries a query before the interpreter. A debug build runs both, and compares them.

use smallvec::SmallVec;

use super::lower::{Lowering, lower};
use super::{Interpreter, Outcome};
use crate::check::{Binder, Expr, RoutineId};
use crate::query::{Condition, Lowered, QueryRunner, ValueRef};
use crate::value::Value;

/// A debug build compares only queries that burn less than this, or its tests would take too long.
const COMPARED_FUEL: u64 = 1000;

pub type Snapshot = SmallVec<[Value; 8]>;

impl<'a> Interpreter<'_, 'a> {
    /// As [`Interpreter::truth`], but tries a query first. `lowered` must belong to this very expression.
    #[inline]
    pub(super) fn decide(&mut self, lowered: &Lowered<Condition>, expr: &Expr) -> Outcome<bool> {
        match self.quick_truth(lowered, expr) {
            Some(truth) => Ok(truth),
            None => self.truth(expr),
        }
    }

    pub(super) fn quick_truth(&mut self, lowered: &Lowered<Condition>, expr: &Expr) -> Option<bool> {
        let fuel = self.machine.fuel;
        let truth = self.quick_condition(lowered, |lowering| lowering.condition(expr))?;
        debug_assert!(self.agrees(fuel, |slow| slow.truth(expr).ok() == Some(truth)));
        Some(truth)
    }

    #[inline]
    pub(super) fn quick_condition(
        &mut self,
        lowered: &Lowered<Condition>,
        root: impl FnOnce(&mut Lowering<'a>) -> Option<Condition>,
    ) -> Option<bool> {
        self.query(lowered, root, |runner, condition| runner.holds(condition))
    }

    /// The members of a short collection that pass the binder's filter.
    pub(super) fn quick_snapshot(&mut self, binder: &Binder) -> Option<Snapshot> {
        let fuel = self.machine.fuel;
        let snapshot: Snapshot = self.query(
            &binder.members,
            |lowering| lowering.open_loop(binder),
            |runner, over| Some(runner.admitted(over)?.iter().map(ValueRef::to_value).collect()),
        )?;
        debug_assert!(self.agrees(fuel, |slow| slow.slow_snapshot(binder).as_ref() == Some(&snapshot)));
        Some(snapshot)
    }

    /// Binds one of the members that pass the binder's filter, and says whether there is any. `choose` gets
    /// their count and picks a position. It is not called if the query gives up, so no random number is spent
    /// then.
    #[inline]
    pub fn quick_bind(&mut self, binder: &Binder, choose: impl FnOnce(usize) -> usize) -> Option<bool> {
        let fuel = self.machine.fuel;
        let (count, at, member) = self.query(
            &binder.members,
            |lowering| lowering.open_loop(binder),
            |runner, over| {
                let admitted = runner.admitted(over)?;
                let at = choose(admitted.len());
                Some((admitted.len(), at, admitted.get(at).map(ValueRef::to_value)))
            },
        )?;
        let is_among = |all: Snapshot| all.len() == count && all.get(at) == member.as_ref();
        debug_assert!(self.agrees(fuel, |slow| slow.slow_snapshot(binder).is_some_and(is_among)));
        let Some(member) = member else { return Some(false) };
        self.set_local(binder.slot, member);
        Some(true)
    }

    #[inline(always)]
    fn query<Root, T>(
        &mut self,
        lowered: &Lowered<Root>,
        root: impl FnOnce(&mut Lowering<'a>) -> Option<Root>,
        run: impl for<'v> FnOnce(&mut QueryRunner<'v>, &'v Root) -> Option<T>,
    ) -> Option<T> {
        let machine = &*self.machine;
        let query = lowered.get_or_init(|| lower(machine.contract, root)).as_deref()?;
        let is_replaced =
            |table: &[RoutineId]| query.inlined.iter().any(|&routine| table[routine].index() != routine);
        if self.is_watched() || self.skips_queries || machine.dispatch.is_some_and(is_replaced) {
            return None;
        }
        let mut runner = QueryRunner::new(&machine.state, &machine.stack[self.base..], machine.fuel);
        let result = run(&mut runner, &query.root)?;
        self.machine.fuel = self.machine.fuel.saturating_sub(runner.burnt + 1);
        Some(result)
    }

    fn slow_snapshot(&mut self, binder: &Binder) -> Option<Snapshot> {
        let members = self.view(&binder.over).ok()?;
        Some(self.admitted(binder, members).ok()?.iter().collect())
    }

    /// Runs `check` with queries turned off, to confirm the query that has just run. It costs no fuel, so
    /// that debug and release builds count alike.
    fn agrees(&mut self, fuel_before: u64, check: impl FnOnce(&mut Self) -> bool) -> bool {
        let fuel = self.machine.fuel;
        if fuel_before - fuel >= COMPARED_FUEL {
            return true;
        }
        self.machine.fuel = u64::MAX;
        self.skips_queries = true;
        let agrees = check(self);
        self.skips_queries = false;
        self.machine.fuel = fuel;
        agrees
    }
}
