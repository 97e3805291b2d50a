//! Whether the operations keep a collection in the order in which its items were added.
//!
//! They do if they only append, remove and update in place. One step may append only once, and not after
//! a removal: a reader could not tell which of two came first, or that an item had moved to the end.

use std::collections::{BTreeMap, BTreeSet};

use super::origin::{ListOrigin, StateLocation, Tracer};
use crate::analysis::parts::Descent;
use crate::analysis::walk::{
    binder_exprs, callees, each_expr, each_statement, exprs_of, operands, unwrapped,
};
use crate::check::{
    Access, Arithmetic, Change, Contract, Expr, FieldId, Path, Place, Root, RoutineId, RoutineKind, Stmt,
};
use crate::value::Type;

/// How a collection that stays in order can change.
#[derive(Clone, Copy)]
pub struct Growth {
    /// `list`, `set`, `table` or `map`.
    pub kind: &'static str,
    pub can_grow: bool,
    /// Items leave it only through `remove`, which takes the first that is equal.
    pub removes_first_match: bool,
}

/// Who calls whom, and who writes what.
#[derive(Default)]
pub struct CallGraph {
    /// The routines that others call. Their arguments may be computed, and not only operands of a step.
    called: BTreeSet<RoutineId>,
    callers: BTreeMap<RoutineId, BTreeSet<RoutineId>>,
    /// For each state field, the routines that write to it directly.
    writers: BTreeMap<FieldId, BTreeSet<RoutineId>>,
}

impl CallGraph {
    pub fn new(contract: &Contract) -> CallGraph {
        let mut graph = CallGraph::default();
        for (at, routine) in contract.declared() {
            each_expr(&routine.body, &mut |expr| {
                for callee in callees(contract, expr) {
                    graph.callers.entry(callee).or_default().insert(at);
                    graph.called.extend(matches!(expr, Expr::Call { .. }).then_some(callee));
                }
            });
            each_statement(&routine.body, &mut |statement| {
                if let Stmt::Write { place: Place { root: Root::State(field), .. }, .. } = statement {
                    graph.writers.entry(*field).or_default().insert(at);
                }
            });
        }
        graph
    }

    /// The routines that write to this field, themselves or through calls.
    pub fn changing(&self, field: FieldId) -> BTreeSet<RoutineId> {
        let mut found = BTreeSet::new();
        let mut pending: Vec<RoutineId> = self.writers.get(&field).into_iter().flatten().copied().collect();
        while let Some(routine) = pending.pop() {
            if found.insert(routine) {
                pending.extend(self.callers.get(&routine).into_iter().flatten());
            }
        }
        found
    }
}

/// How the collection at this location can change, or `None` if the operations may reorder it.
pub fn of(contract: &Contract, graph: &CallGraph, location: &StateLocation, ty: &Type) -> Option<Growth> {
    let changing = &graph.changing(location.field);
    let mut finder =
        EffectFinder { contract, called: &graph.called, changing, location, ty, effects: BTreeMap::new() };
    let operations = changing.iter().filter(|&&at| contract.routines[at].kind == RoutineKind::Operation);
    let effect = operations.map(|&at| finder.routine(at)).fold(Effect::NONE, Effect::or);
    let is_path = |path: &Path| {
        let route = path.members.iter().map(|&member| Descent::Member(member));
        path.field == location.field && route.eq(location.route.iter().copied()) && !path.ty.is_optional()
    };
    (!effect.reorders).then(|| Growth {
        kind: ty.kind(),
        can_grow: effect.appends || matches!(ty, Type::List(_)) && contract.paths.iter().any(is_path),
        removes_first_match: effect.removes_match && !effect.cuts,
    })
}

/// What some code may do to the collection.
#[derive(Clone, Copy)]
struct Effect {
    appends: bool,
    /// What it appends may be an item that the collection held.
    appends_old: bool,
    removes_match: bool,
    /// It removes items by their position, or by a filter.
    cuts: bool,
    reorders: bool,
}

impl Effect {
    const NONE: Effect =
        Effect { appends: false, appends_old: false, removes_match: false, cuts: false, reorders: false };
    const APPENDS: Effect = Effect { appends: true, ..Effect::NONE };
    const REORDERS: Effect = Effect { reorders: true, ..Effect::NONE };

    fn appending(item: &Expr, operands: usize) -> Effect {
        let item = unwrapped(item);
        let is_new = matches!(item, Expr::Const(_) | Expr::Build(..))
            || matches!(item, Expr::Local(slot) if *slot < operands);
        Effect { appends_old: !is_new, ..Effect::APPENDS }
    }

    /// The effect of code that does one or the other.
    fn or(self, other: Effect) -> Effect {
        Effect {
            appends: self.appends || other.appends,
            appends_old: self.appends_old || other.appends_old,
            removes_match: self.removes_match || other.removes_match,
            cuts: self.cuts || other.cuts,
            reorders: self.reorders || other.reorders,
        }
    }

    /// The effect of code that does one and then the other.
    fn then(self, next: Effect) -> Effect {
        let is_unclear = next.appends && (self.appends || self.removes_match);
        let removes = |effect: Effect| effect.cuts || effect.removes_match;
        let rotates = self.appends_old && removes(next) || removes(self) && next.appends_old;
        self.or(next).or(if is_unclear || rotates { Effect::REORDERS } else { Effect::NONE })
    }

    fn repeated(self) -> Effect {
        self.then(self)
    }
}

/// The effect of a block on the paths that return from it, and on those that reach its end, if any do.
struct Exits {
    returning: Effect,
    ending: Option<Effect>,
}

/// Works out the effect of each routine on one collection.
struct EffectFinder<'a> {
    contract: &'a Contract,
    called: &'a BTreeSet<RoutineId>,
    /// The routines that can change the collection's field.
    changing: &'a BTreeSet<RoutineId>,
    location: &'a StateLocation,
    ty: &'a Type,
    effects: BTreeMap<RoutineId, Effect>,
}

impl EffectFinder<'_> {
    fn routine(&mut self, at: RoutineId) -> Effect {
        let routine = &self.contract.routines[at];
        if !self.changing.contains(&at) {
            return Effect::NONE;
        }
        if let Some(effect) = self.effects.get(&at) {
            return *effect;
        }
        let operands = if self.called.contains(&at) { 0 } else { routine.params.fields.len() };
        let exits = self.block(&routine.body, Effect::NONE, operands);
        let effect = exits.returning.or(exits.ending.unwrap_or(Effect::NONE));
        self.effects.insert(at, effect);
        effect
    }

    fn block(&mut self, block: &[Stmt], mut so_far: Effect, operands: usize) -> Exits {
        let mut returning = Effect::NONE;
        for statement in block {
            so_far =
                exprs_of(statement).into_iter().fold(so_far, |effect, expr| effect.then(self.calls(expr)));
            match statement {
                Stmt::Return(_) => return Exits { returning: returning.or(so_far), ending: None },
                Stmt::Write { place, change, value, .. } => {
                    so_far = so_far.then(self.write(place, *change, unwrapped(value), operands));
                }
                Stmt::If { arms, otherwise } => {
                    let branches = arms.iter().map(|arm| &arm.body).chain([otherwise]);
                    let exits: Vec<Exits> = branches.map(|body| self.block(body, so_far, operands)).collect();
                    returning = exits.iter().fold(returning, |effect, exit| effect.or(exit.returning));
                    match exits.iter().filter_map(|exit| exit.ending).reduce(Effect::or) {
                        Some(ending) => so_far = ending,
                        None => return Exits { returning, ending: None },
                    }
                }
                Stmt::For { binder, body } => {
                    let filter = binder.filter.as_ref().map_or(Effect::NONE, |filter| self.calls(filter));
                    let round = self.block(body, Effect::NONE, operands);
                    so_far = so_far.then(filter.then(round.ending.unwrap_or(Effect::NONE)).repeated());
                    returning = returning.or(so_far.then(round.returning));
                }
                _ => {}
            }
        }
        Exits { returning, ending: Some(so_far) }
    }

    /// The effect of the routines that an expression runs.
    fn calls(&mut self, expr: &Expr) -> Effect {
        if let Expr::Each(_, binder, body) = expr {
            let once = binder_exprs(binder).chain([&**body]).map(|inner| self.calls(inner));
            return once.fold(Effect::NONE, Effect::then).repeated();
        }
        let before =
            operands(expr).into_iter().map(|inner| self.calls(inner)).fold(Effect::NONE, Effect::then);
        before.then(
            callees(self.contract, expr).map(|callee| self.routine(callee)).fold(Effect::NONE, Effect::or),
        )
    }

    fn write(&self, place: &Place, change: Change, value: &Expr, operands: usize) -> Effect {
        if !matches!(place.root, Root::State(field) if field == self.location.field) {
            return Effect::NONE;
        }
        let descent = |access: &Access| match access {
            Access::Member(member) => Descent::Member(*member),
            Access::Index(..) => Descent::Item,
        };
        let written: Vec<Descent> = place.accesses.iter().map(descent).collect();
        match (self.location.route.strip_prefix(&*written), change) {
            (Some([]), Change::Add) => Effect::appending(value, operands),
            (Some([]), Change::Remove) => Effect { removes_match: true, ..Effect::NONE },
            (Some([]), Change::Update(_) | Change::ReadThenUpdate(_)) => self.append(value, operands),
            (Some(_), Change::Remove) => Effect::NONE,
            (Some([Descent::Item, rest @ ..]), Change::Add) | (Some(rest), _) => {
                self.replace(value, rest, operands)
            }
            (None, Change::Set) if written.split_last().is_some_and(|(_, of)| of == self.location.route) => {
                self.set_item(value, operands)
            }
            (None, _) => Effect::NONE,
        }
    }

    fn append(&self, items: &Expr, operands: usize) -> Effect {
        match Tracer::new(self.contract).trace(items, &[], operands) {
            ListOrigin::Operand => Effect::APPENDS,
            ListOrigin::Trivial => match unwrapped(items) {
                Expr::Build(_, one) if one.len() == 1 => Effect::appending(&one[0], operands),
                _ => Effect::appending(items, operands),
            },
            _ => Effect::REORDERS,
        }
    }

    /// The effect of replacing the collection by what stands at `route` in this value.
    fn replace(&self, value: &Expr, route: &[Descent], operands: usize) -> Effect {
        if let (Expr::Arithmetic(Arithmetic::Add, left, right, _), []) = (value, route) {
            let kept = self.replace(left, route, operands);
            let starts_with_itself =
                matches!(Tracer::new(self.contract).trace(left, route, operands), ListOrigin::State { .. });
            return if starts_with_itself {
                kept.then(self.append(right, operands))
            } else {
                Effect::REORDERS
            };
        }
        match Tracer::new(self.contract).trace(value, route, operands) {
            ListOrigin::Trivial | ListOrigin::Operand => Effect::NONE,
            ListOrigin::State { location, is_reversed: false, is_whole } if location == *self.location => {
                // A filter can take out the very item that is appended next, as `remove` can.
                let filters = matches!(value, Expr::Each(_, binder, _) if binder.filter.is_some());
                Effect { cuts: !is_whole, removes_match: filters, ..Effect::NONE }
            }
            _ => Effect::REORDERS,
        }
    }

    /// The effect of `set collection[key] = value`.
    fn set_item(&self, value: &Expr, operands: usize) -> Effect {
        match (self.ty.kind(), value) {
            ("table" | "map", _) => Effect::APPENDS,
            (_, Expr::Const(_) | Expr::Arithmetic(..) | Expr::Not(_)) => Effect::NONE,
            (_, Expr::Local(slot)) if *slot < operands => Effect::NONE,
            // It may be another item, as in a swap.
            _ => Effect::REORDERS,
        }
    }
}
