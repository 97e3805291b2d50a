//! Checks a `generate` block.

use super::call::argument_order;
use super::literal::key_of;
use super::scope::{Mode, Scope, Uses};
use super::types::Types;
use super::{Binder, Contract, Expr, Generate, Move, Root, Shape, Step, StepKind, effects, refuse_repeats};
use crate::diagnostic::{Error, Span};
use crate::syntax::ast::{self, InitialLine, Pick};

const MAX_WEIGHT: u64 = 1_000_000;

/// `routines` says what each routine uses.
pub fn check_generate(
    contract: &Contract,
    source: &ast::Generate,
    routines: &[Uses],
    types: &mut Types,
    errors: &mut Error,
) -> Generate {
    let mut scope = Scope::new(contract, Mode::Pool, errors);
    scope.types = Some(types);
    scope.check_pools(source, routines);
    scope.mode = Mode::Draw;
    for (_, extra) in source.initials.iter().skip(1) {
        scope.refuse(extra, "`generate` has one `initial`", "merge it with the first");
    }
    let initial = source.initials.first().map(|(lines, _)| scope.nested(|scope| scope.drawn_initial(lines)));
    scope.refuse_misplaced_options(source);
    scope.is_in_move = true;
    let moves =
        source.moves.iter().filter_map(|one| scope.move_with_options(one, source.options.first())).collect();
    scope.is_in_move = false;
    let families = scope.families(source);
    let Scope { pools, sites, uses, .. } = scope;
    effects::refuse_writers(contract, &uses.calls, "`generate`", errors);
    let calls = uses.calls.iter().map(|call| call.routine).collect();
    Generate {
        calls,
        pools,
        themes: source.themes.clone(),
        initial,
        moves,
        families,
        sites,
        frame: uses.frame,
    }
}

impl Scope<'_, '_> {
    fn drawn_initial(&mut self, lines: &[InitialLine]) -> Vec<(Root, Expr)> {
        let mut keys = Vec::new();
        let mut drawn = Vec::new();
        for line in lines {
            match line {
                InitialLine::Let(local) => {
                    let (slot, value) = self.drawn_local(local);
                    drawn.push((Root::Local(slot), value));
                }
                InitialLine::Field(entry) => {
                    keys.push(key_of(entry));
                    let field = self.initial_fields(std::slice::from_ref(entry)).pop();
                    drawn.extend(field.map(|(field, value, _)| (Root::State(field), value)));
                }
            }
        }
        refuse_repeats(&keys, "field", self.errors);
        drawn
    }

    fn drawn_local(&mut self, local: &ast::Let) -> (usize, Expr) {
        let ast::Let { name, ty, value } = local;
        let declared = ty.as_ref().zip(self.types.as_mut()).map(|(ty, types)| types.resolve(ty, self.errors));
        let (checked, ty) = match declared {
            Some(ty) => {
                let checked = self.check(value, &ty);
                (self.held_to(checked, &ty, &value.span), ty)
            }
            None => self.infer(value, None),
        };
        (self.bind(name, ty, false), checked)
    }

    /// A `let` becomes a `for` over a list with one member.
    fn pick(&mut self, pick: &Pick) -> Binder {
        match pick {
            Pick::For(binder) => self.binder(binder),
            Pick::Let(local) => {
                let (slot, value) = self.drawn_local(local);
                Binder::new(slot, Expr::Build(Shape::List, vec![value]), None)
            }
        }
    }

    /// `shared` is the block's line of options, which cannot see the names that the move binds.
    fn move_with_options(&mut self, source: &ast::Move, shared: Option<&ast::Expr>) -> Option<Move> {
        let mut checked = self.nested(|scope| scope.weighted_move(source))?;
        if source.options.is_none() {
            checked.options = shared.and_then(|options| self.drawn_options(options, checked.step.as_ref()?));
        }
        Some(checked)
    }

    fn weighted_move(&mut self, source: &ast::Move) -> Option<Move> {
        let weight = source.weight.text.parse().ok().filter(|weight| (1..=MAX_WEIGHT).contains(weight));
        if weight.is_none() {
            let hint = format!("a weight is a whole number from 1 to {MAX_WEIGHT}");
            self.refuse(&source.weight.span, "this is not a usable weight", hint);
        }
        let binders = source.picks.iter().map(|pick| self.pick(pick)).collect();
        let written = match &source.kind {
            ast::MoveKind::Step(step) => Some(&**step),
            ast::MoveKind::Any => None,
            ast::MoveKind::End(span) => {
                self.end_move(source, span);
                None
            }
        };
        let step = match written {
            Some(step) => Some(self.step(step, true, &mut Self::check_keeping_spelling)?),
            None => None,
        };
        if let Some(step) = &step {
            self.refuse_say(step);
        }
        let order = match (written.map(|step| &step.kind), step.as_ref().map(|step| &step.kind)) {
            (
                Some(ast::StepKind::Call(call) | ast::StepKind::Ask(call)),
                Some(StepKind::Call { routine, .. } | StepKind::Ask { routine, .. }),
            ) => self.order_to_follow(argument_order(call, &self.contract.routines[*routine].params)),
            _ => None,
        };
        let is_end = matches!(source.kind, ast::MoveKind::End(_));
        let family = source.family.as_ref().map(|family| family.text.clone());
        let options = source.options.as_ref().and_then(|options| self.drawn_options(options, step.as_ref()?));
        Some(Move { weight: weight?, binders, family, options, is_end, step, order })
    }

    fn refuse_say<V>(&mut self, step: &Step<V>) {
        step.walk(&mut |inner| {
            if let Some(say) = inner.say() {
                let hint = "add a named phrasing, and pick it with `@name`";
                self.refuse(&say.span, "a move cannot have `say`", hint);
            }
        });
    }

    fn end_move(&mut self, source: &ast::Move, span: &Span) {
        if self.contract.answer.fields().is_empty() && !self.contract.gaps.hide_declarations() {
            let hint = "no state field is part of the answer, so every scenario must end with `ask`";
            self.refuse(span, "a scenario that ends here would ask for nothing", hint);
        }
        if !source.picks.is_empty() {
            let hint = "whether a scenario asks is decided before its steps are drawn";
            self.refuse(span, "`end` takes no `for` or `let`", hint);
        }
    }
}
