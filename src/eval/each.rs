//! Loops, quantifiers and comprehensions.

use super::{Interpreter, Outcome, View};
use crate::check::{Binder, Expr};
use crate::value::Value;

impl Interpreter<'_, '_> {
    /// Binds the member, and gives whether it passes the filter. Without `is_tested`, the filter has been
    /// applied already.
    #[inline(always)]
    fn admits(&mut self, binder: &Binder, member: Value, is_tested: bool) -> Outcome<bool> {
        self.machine.burn(1)?;
        self.set_local(binder.slot, member);
        binder.filter.as_ref().filter(|_| is_tested).map_or(Ok(true), |filter| self.truth(filter))
    }

    /// Visits each member that passes the filter, until `visit` gives something. The members are those that
    /// the collection had at the start, whatever `visit` writes.
    pub fn each<T>(
        &mut self,
        binder: &Binder,
        mut visit: impl FnMut(&mut Self) -> Outcome<Option<T>>,
    ) -> Outcome<Option<T>> {
        if binder.filters_first
            && let Some(snapshot) = self.quick_snapshot(binder)
        {
            return self.visit_all(binder, snapshot.into_iter(), &mut visit);
        }
        let mut snapshot = self.view(&binder.over)?;
        if binder.filters_first {
            // The members are copied first. If the loop still shared the collection, a write in the body
            // would have to copy it.
            let admitted = self.admitted(binder, snapshot)?;
            snapshot = View::of(self.copy(admitted)?);
        }
        self.visit_all(binder, snapshot.iter(), &mut visit)
    }

    fn visit_all<T>(
        &mut self,
        binder: &Binder,
        members: impl Iterator<Item = Value>,
        visit: &mut impl FnMut(&mut Self) -> Outcome<Option<T>>,
    ) -> Outcome<Option<T>> {
        for member in members {
            if self.admits(binder, member, !binder.filters_first)?
                && let Some(found) = visit(self)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Those of a binder's members that pass its filter.
    pub fn admitted(&mut self, binder: &Binder, members: View) -> Outcome<View> {
        if binder.filter.is_none() {
            return Ok(members);
        }
        let mut admitted = Vec::new();
        for member in members.iter() {
            if self.admits(binder, member.clone(), true)? {
                admitted.push(member);
            }
        }
        Ok(View::of(Value::list(admitted)))
    }

    /// Adds the value of `body` for each member that passes the filter.
    pub(super) fn gather(
        &mut self,
        binder: &Binder,
        body: &Expr,
        values: &mut impl Extend<Value>,
    ) -> Outcome<()> {
        let visit = |run: &mut Self| {
            values.extend([run.eval(body)?]);
            Ok(None::<()>)
        };
        self.each(binder, visit).map(drop)
    }
}
