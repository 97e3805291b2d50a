//! Turns an expression that only reads into a [`Query`]. Each function gives `None` for what a query cannot do.

use crate::check::{Binder, Builtin, Contract, EachMode, Expr, RoutineId, Shape, Stmt, Test};
use crate::query::{Computed, Condition, Leaf, Loop, LoopSource, Mirror, Query, SLOTS, Term};
use crate::value::{ListKind, Type, Value};

/// The largest query that is built. Functions are copied into their callers, so the size could otherwise
/// double at each level of calls.
const MOST_EXPRESSIONS: usize = 400;

pub struct Lowering<'a> {
    contract: &'a Contract,
    /// What stands for each local of the routine at hand. Any other is read from the interpreter's stack.
    locals: Vec<(usize, Leaf)>,
    /// The slot of each loop in scope that goes through the keys of a state field that is a map, with that field.
    map_loops: Vec<(usize, usize)>,
    next_slot: usize,
    /// The locals that have been read, in order.
    read: Vec<usize>,
    /// What is left of [`MOST_EXPRESSIONS`].
    expressions_left: usize,
    inlined: Vec<usize>,
}

pub fn lower<'a, Root>(
    contract: &'a Contract,
    root: impl FnOnce(&mut Lowering<'a>) -> Option<Root>,
) -> Option<Box<Query<Root>>> {
    let mut lowering = Lowering {
        contract,
        locals: Vec::new(),
        map_loops: Vec::new(),
        next_slot: 0,
        read: Vec::new(),
        expressions_left: MOST_EXPRESSIONS,
        inlined: Vec::new(),
    };
    let root = root(&mut lowering)?;
    Some(Box::new(Query { root, inlined: lowering.inlined }))
}

fn computed(computed: Computed) -> Term {
    Term::Computed(Box::new(computed))
}

fn negated(condition: Condition) -> Condition {
    match condition {
        Condition::Not(inner) => *inner,
        Condition::Equal { left, right, wanted } => Condition::Equal { left, right, wanted: !wanted },
        Condition::Has { within, kind, key, wanted } => Condition::Has { within, kind, key, wanted: !wanted },
        Condition::Overlap { of, within, kind, wanted } => {
            Condition::Overlap { of, within, kind, wanted: !wanted }
        }
        Condition::Chain { deciding, parts } => {
            Condition::Chain { deciding: !deciding, parts: parts.into_iter().map(negated).collect() }
        }
        Condition::Quantified { deciding, over, body } => {
            Condition::Quantified { deciding: !deciding, over, body: Box::new(negated(*body)) }
        }
        other => Condition::Not(Box::new(other)),
    }
}

/// Whether both go through all of one state field in the same way.
fn are_alike(one: &Loop, other: &Loop) -> bool {
    let field = |over: &Loop| match (&over.source, &over.filter) {
        (LoopSource::Keys(Term::Leaf(Leaf::State(field)), kind), None) => Some((*field, Some(*kind))),
        (LoopSource::Values(Term::Leaf(Leaf::State(field))), None) => Some((*field, None)),
        _ => None,
    };
    field(one).is_some() && field(one) == field(other)
}

impl Lowering<'_> {
    pub fn condition(&mut self, expr: &Expr) -> Option<Condition> {
        self.expressions_left = self.expressions_left.checked_sub(1)?;
        Some(match expr {
            Expr::Not(inner) => negated(self.condition(inner)?),
            Expr::And(left, right) => self.chain(false, [left, right])?,
            Expr::Or(left, right) => self.chain(true, [left, right])?,
            Expr::Test(Test::Has, kind, within, key) => self.has(within, *kind, key)?,
            Expr::Test(Test::Lacks, kind, within, key) => negated(self.has(within, *kind, key)?),
            Expr::Test(Test::Equal, _, left, right) => self.equal(left, right)?,
            Expr::Test(Test::NotEqual, _, left, right) => negated(self.equal(left, right)?),
            Expr::Test(test, _, left, right) => Condition::Order(*test, self.term(left)?, self.term(right)?),
            Expr::Each(mode @ (EachMode::Any | EachMode::All), binder, body) => {
                self.quantified(*mode, binder, body)?
            }
            other => match self.term(other)? {
                Term::Computed(inner) => match *inner {
                    Computed::Truth(condition) => condition,
                    other => Condition::IsTrue(computed(other)),
                },
                leaf => Condition::IsTrue(leaf),
            },
        })
    }

    pub fn quantified(&mut self, mode: EachMode, binder: &Binder, body: &Expr) -> Option<Condition> {
        self.scoped(|inside| {
            let over = Box::new(inside.open_loop(binder)?);
            let deciding = mode == EachMode::Any;
            let is_outside =
                |leaf: &Leaf| !matches!(leaf, Leaf::Slot(at) | Leaf::FieldOfSlot(at, _) if *at >= over.slot);
            Some(match inside.condition(body)? {
                Condition::Has {
                    within: Term::Leaf(within),
                    kind,
                    key: Term::Leaf(Leaf::Slot(key)),
                    wanted,
                } if key == over.slot
                    && wanted == deciding
                    && over.filter.is_none()
                    && is_outside(&within) =>
                {
                    Condition::Overlap { of: over.source, within: Term::Leaf(within), kind, wanted }
                }
                Condition::Quantified { deciding: false, over: inner, body: test }
                    if !deciding
                        && are_alike(&over, &inner)
                        && Mirror(over.slot, inner.slot).maps_to(&test, &test) =>
                {
                    let kept_apart = Mirror(over.slot, inner.slot).kept_apart(&test);
                    Condition::AllPairs { over, second_slot: inner.slot, test, kept_apart }
                }
                body => Condition::Quantified { deciding, over, body: Box::new(body) },
            })
        })
    }

    fn chain(&mut self, deciding: bool, sides: [&Expr; 2]) -> Option<Condition> {
        let mut parts = Vec::new();
        for side in sides {
            match self.condition(side)? {
                Condition::Chain { deciding: own, parts: inner } if own == deciding => parts.extend(inner),
                other => parts.push(other),
            }
        }
        Some(Condition::Chain { deciding, parts })
    }

    fn has(&mut self, within: &Expr, kind: ListKind, key: &Expr) -> Option<Condition> {
        let (within, kind) = match within {
            Expr::Builtin(Builtin::Keys(kind), args, _) => (args.first()?, *kind),
            _ => (within, kind),
        };
        Some(Condition::Has { within: self.term(within)?, kind, key: self.term(key)?, wanted: true })
    }

    fn equal(&mut self, left: &Expr, right: &Expr) -> Option<Condition> {
        let value = self.term(left)?;
        let (action, parts) = match right.unordered() {
            Expr::Build(Shape::Record, parts) if !parts.is_empty() => (None, parts),
            Expr::Build(Shape::Action(member), parts) if !parts.is_empty() => (Some(*member), parts),
            _ => return Some(Condition::Equal { left: value, right: self.term(right)?, wanted: true }),
        };
        let parts = parts.iter().map(|part| self.term(part)).collect::<Option<_>>()?;
        Some(Condition::Matches { value, action, parts })
    }

    fn term(&mut self, expr: &Expr) -> Option<Term> {
        self.expressions_left = self.expressions_left.checked_sub(1)?;
        Some(match expr {
            Expr::Const(value) => Term::Leaf(Leaf::Constant(value.clone())),
            Expr::State(field) => Term::Leaf(Leaf::State(field.index())),
            Expr::Local(slot) => {
                self.read.push(*slot);
                let bound = self.locals.iter().rev().find(|(local, _)| local == slot);
                Term::Leaf(bound.map_or(Leaf::Local(*slot), |(_, leaf)| leaf.clone()))
            }
            Expr::Member(record, field) => match self.term(record)? {
                Term::Leaf(Leaf::Slot(slot)) => Term::Leaf(Leaf::FieldOfSlot(slot, *field)),
                Term::Leaf(Leaf::Local(slot)) => Term::Leaf(Leaf::FieldOfLocal(slot, *field)),
                record => computed(Computed::Field(record, *field)),
            },
            Expr::Index { of, key, kind, required } => match (self.term(of)?, self.term(key)?) {
                // A loop over this map has already put the key's value in the next slot.
                (Term::Leaf(Leaf::State(field)), Term::Leaf(Leaf::Slot(slot)))
                    if self.map_loops.contains(&(slot, field)) =>
                {
                    Term::Leaf(Leaf::Slot(slot + 1))
                }
                (of, key) => {
                    computed(Computed::Index { of, kind: *kind, key, is_required: required.is_some() })
                }
            },
            Expr::Call { routine, args, is_original } => {
                self.inlined.extend((!is_original).then_some(routine.index()));
                self.scoped(|inside| inside.call(*routine, args, Vec::new()))?
            }
            Expr::Builtin(builtin, args, _) => computed(self.builtin(*builtin, args)?),
            Expr::OrElse(first, second) => computed(Computed::OrElse(self.term(first)?, self.term(second)?)),
            Expr::Arithmetic(operator, left, right, _) => {
                computed(Computed::Arithmetic(*operator, self.term(left)?, self.term(right)?))
            }
            Expr::If(arms, otherwise) => {
                arms.iter().rev().try_fold(self.term(otherwise)?, |otherwise, (test, result)| {
                    Some(computed(Computed::If(self.condition(test)?, self.term(result)?, otherwise)))
                })?
            }
            Expr::Checked(checked) => {
                computed(Computed::Within(checked.ty.required().bounds()?, self.term(&checked.value)?))
            }
            // The order of the parts decides only which fault comes first.
            Expr::AsWritten(_, inner) => self.term(inner)?,
            Expr::Draw(_) | Expr::Build(..) | Expr::Run { .. } | Expr::Each(EachMode::Collect, ..) => {
                return None;
            }
            Expr::Not(_) | Expr::And(..) | Expr::Or(..) | Expr::Test(..) | Expr::Each(..) => {
                computed(Computed::Truth(self.condition(expr)?))
            }
        })
    }

    fn builtin(&mut self, builtin: Builtin, args: &[Expr]) -> Option<Computed> {
        Some(match (builtin, args) {
            (Builtin::Len, [list]) => Computed::Length(self.source(list)?),
            (Builtin::First | Builtin::Last, [list]) => {
                Computed::End { of: self.source(list)?, is_last: builtin == Builtin::Last }
            }
            (Builtin::Min | Builtin::Max, [one, other]) => Computed::Extreme {
                of: [self.term(one)?, self.term(other)?],
                is_greatest: builtin == Builtin::Max,
            },
            (Builtin::Abs, [number]) => Computed::Absolute(self.term(number)?),
            (Builtin::Sum, [Expr::Each(EachMode::Collect, binder, body)]) => {
                self.scoped(|inside| Some(Computed::Sum(inside.open_loop(binder)?, inside.term(body)?)))?
            }
            _ => return None,
        })
    }

    fn source(&mut self, list: &Expr) -> Option<LoopSource> {
        self.expressions_left = self.expressions_left.checked_sub(1)?;
        let Expr::Builtin(builtin, args, _) = list else {
            return Some(LoopSource::Keys(self.term(list)?, ListKind::List));
        };
        Some(match (*builtin, &args[..]) {
            (Builtin::Keys(kind), [collection]) => LoopSource::Keys(self.term(collection)?, kind),
            (Builtin::Values, [collection]) => LoopSource::Values(self.term(collection)?),
            (Builtin::Range, [from, to]) => LoopSource::Range(self.term(from)?, self.term(to)?),
            (cut, [whole, count]) if cut.cuts() => LoopSource::Cut {
                whole: Box::new(self.source(whole)?),
                count: self.term(count)?,
                takes: matches!(cut, Builtin::Take | Builtin::TakeLast),
                from_end: matches!(cut, Builtin::TakeLast | Builtin::DropLast),
            },
            _ => LoopSource::Keys(self.term(list)?, ListKind::List),
        })
    }

    /// Binds the loop's name until the scope ends.
    pub fn open_loop(&mut self, binder: &Binder) -> Option<Loop> {
        let source = self.source(&binder.over)?;
        let slot = self.take_slots(2)?;
        self.locals.push((binder.slot, Leaf::Slot(slot)));
        if let LoopSource::Keys(Term::Leaf(Leaf::State(field)), _) = source
            && matches!(self.contract.state[field].ty, Type::Map(_))
        {
            self.map_loops.push((slot, field));
        }
        let read_before = self.read.len();
        let filter = match &binder.filter {
            Some(filter) => Some(self.condition(filter)?),
            None => None,
        };
        let filters_all = binder.filters_first && filter.is_some();
        let has_blind_filter = filter.is_some() && !self.read[read_before..].contains(&binder.slot);
        Some(Loop { source, slot, filter, filters_all, has_blind_filter })
    }

    /// The body of a routine, with `bound` for its first parameters and `args` for the rest.
    fn call(&mut self, routine: RoutineId, args: &[Expr], mut bound: Vec<(usize, Leaf)>) -> Option<Term> {
        let Some((arg, rest)) = args.split_first() else {
            let of_caller = std::mem::replace(&mut self.locals, bound);
            let body = self.block(&self.contract.routines[routine].body);
            self.locals = of_caller;
            return body;
        };
        self.with_value(arg, |inside, leaf| {
            bound.push((bound.len(), leaf));
            inside.call(routine, rest, bound)
        })
    }

    /// Lowers a block that does nothing but decide what to return.
    fn block(&mut self, block: &[Stmt]) -> Option<Term> {
        self.expressions_left = self.expressions_left.checked_sub(1)?;
        match block.split_first()? {
            (Stmt::Return(value), _) => self.term(value),
            (Stmt::Let(local, value), rest) => self.with_local(*local, value, |inside, _| inside.block(rest)),
            (Stmt::If { arms, otherwise }, rest) => {
                let last = self.block(if otherwise.is_empty() { rest } else { otherwise })?;
                let choose = |condition, then, otherwise| computed(Computed::If(condition, then, otherwise));
                arms.iter().rev().try_fold(last, |otherwise, arm| match arm.binding {
                    None => Some(choose(self.condition(&arm.condition)?, self.block(&arm.body)?, otherwise)),
                    Some(local) => self.with_local(local, &arm.condition, |inside, leaf| {
                        let null = Term::Leaf(Leaf::Constant(Value::Null));
                        let is_present =
                            Condition::Equal { left: Term::Leaf(leaf), right: null, wanted: false };
                        Some(choose(is_present, inside.block(&arm.body)?, otherwise))
                    }),
                })
            }
            _ => None,
        }
    }

    fn with_local(
        &mut self,
        local: usize,
        value: &Expr,
        body: impl FnOnce(&mut Self, Leaf) -> Option<Term>,
    ) -> Option<Term> {
        self.scoped(|inside| {
            inside.with_value(value, |inside, leaf| {
                inside.locals.push((local, leaf.clone()));
                body(inside, leaf)
            })
        })
    }

    /// Evaluates `value` once, before `body`, which gets a leaf that stands for it.
    fn with_value(
        &mut self,
        value: &Expr,
        body: impl FnOnce(&mut Self, Leaf) -> Option<Term>,
    ) -> Option<Term> {
        match self.term(value)? {
            Term::Leaf(leaf) => body(self, leaf),
            value => {
                let slot = self.take_slots(1)?;
                Some(computed(Computed::Let(slot, value, body(self, Leaf::Slot(slot))?)))
            }
        }
    }

    fn take_slots(&mut self, count: usize) -> Option<usize> {
        let first = self.next_slot;
        self.next_slot += count;
        (self.next_slot <= SLOTS).then_some(first)
    }

    /// Runs `work`, and then frees the names and slots that it has bound.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let locals = self.locals.len();
        let map_loops = self.map_loops.len();
        let next_slot = self.next_slot;
        let lowered = work(self);
        self.locals.truncate(locals);
        self.map_loops.truncate(map_loops);
        self.next_slot = next_slot;
        lowered
    }
}
