//! Checks a `generate` block.

use super::call::argument_order;
use super::scope::{Mode, Scope};
use super::{Contract, Generate, Move, Pool, StepKind, effects, refuse_repeats};
use crate::diagnostic::{Error, Span, suggestion};
use crate::syntax::ast;
use crate::value::{Field, Type};

const MAX_WEIGHT: u64 = 1_000_000;

pub fn check_generate(contract: &Contract, source: &ast::Generate, errors: &mut Error) -> Generate {
    refuse_repeats(source.pools.iter().map(|(name, _)| name), "pool", errors);
    let mut scope = Scope::new(contract, Mode::Pool, errors);
    let pools = source.pools.iter().filter_map(|(name, values)| scope.pool(name, values)).collect();
    scope.mode = Mode::Draw;
    for extra in source.initials.iter().skip(1) {
        scope.refuse(&extra.span, "`generate` has one `initial`", "merge it with the first");
    }
    let initial = source.initials.first().map(|braces| {
        scope.initial_fields(braces).into_iter().map(|(field, value, _)| (field, value)).collect()
    });
    let moves =
        source.moves.iter().filter_map(|one| scope.nested(|scope| scope.weighted_move(one))).collect();
    let (sites, uses) = (scope.sites, scope.uses);
    effects::refuse_writers(contract, &uses.calls, "`generate`", errors);
    let calls = uses.calls.iter().map(|call| call.routine).collect();
    Generate { calls, pools, initial, moves, sites, frame: uses.frame }
}

/// The state fields, record fields and parameters, any of which may name a pool.
fn labelled(contract: &Contract) -> impl Iterator<Item = &Field> {
    let params = contract.routines.iter().filter(|one| one.kind != ast::RoutineKind::Function);
    let questions = contract.routines.iter().filter(|one| one.can_be_asked());
    (contract.shown.fields().iter())
        .chain(params.flat_map(|routine| &routine.params.fields))
        .chain(contract.types.iter().flat_map(Type::fields))
        .chain(questions.flat_map(|routine| &routine.params.fields))
}

impl Scope<'_, '_> {
    fn pool(&mut self, name: &ast::Ident, values: &ast::Expr) -> Option<Pool> {
        let contract = self.contract;
        let by_label = || {
            let mut ty = &labelled(contract).find(|field| field.name == name.text)?.ty;
            while let Type::List(_) | Type::Map(_) = ty {
                ty = ty.parts().pop()?;
            }
            Some(ty)
        };
        let item = match &*name.text {
            "text" => Some(&Type::Text),
            "int" => Some(&Type::INT),
            other => contract.declared_type(other).or_else(by_label),
        };
        let Some(item) = item else {
            let types = contract
                .types
                .iter()
                .filter_map(Type::name)
                .chain(labelled(contract).map(|field| &field.name));
            let hint = suggestion(&name.text, types.map(|name| &**name).chain(["text", "int"]));
            self.refuse(&name.span, format!("`{}` is no type, field or parameter", name.text), hint);
            return None;
        };
        Some(Pool {
            name: name.clone(),
            item: item.clone(),
            values: self.check(values, &Type::list_of(item.clone())),
        })
    }

    fn weighted_move(&mut self, source: &ast::Move) -> Option<Move> {
        let weight = source.weight.text.parse().ok().filter(|weight| (1..=MAX_WEIGHT).contains(weight));
        if weight.is_none() {
            let hint = format!("a weight is a whole number from 1 to {MAX_WEIGHT}");
            self.refuse(&source.weight.span, "this is not a usable weight", hint);
        }
        let binders = source.binders.iter().map(|binder| self.binder(binder)).collect();
        let written = match &source.kind {
            ast::MoveKind::Step(step) => Some(&**step),
            ast::MoveKind::Any => None,
            ast::MoveKind::End(span) => {
                self.end_move(source, span);
                None
            }
        };
        let step = match written {
            Some(step) => Some(self.step(step, true, &mut Self::with_units)?),
            None => None,
        };
        step.iter().for_each(|step| {
            step.walk(&mut |inner| {
                if let Some(say) = inner.say() {
                    self.refuse(
                        &say.span,
                        "a move cannot have `say`",
                        "add a named phrasing, and pick it with `@name`",
                    );
                }
            });
        });
        let order = match (written.map(|step| &step.kind), step.as_ref().map(|step| &step.kind)) {
            (
                Some(ast::StepKind::Call(call) | ast::StepKind::Ask(call)),
                Some(StepKind::Call { routine, .. } | StepKind::Ask { routine, .. }),
            ) => self.order_to_follow(argument_order(call, &self.contract.routines[*routine].params)),
            _ => None,
        };
        let is_end = matches!(source.kind, ast::MoveKind::End(_));
        Some(Move { weight: weight?, binders, is_end, step, order })
    }

    fn end_move(&mut self, source: &ast::Move, span: &Span) {
        if self.contract.answer.fields().is_empty() {
            let hint = "no state field is part of the answer, so every scenario must end with `ask`";
            self.refuse(span, "a scenario that ends here would ask for nothing", hint);
        }
        if let Some(binder) = source.binders.first() {
            let hint = "whether a scenario asks is decided before its steps are drawn";
            self.refuse(&binder.name.span, "`end` takes no `for`", hint);
        }
    }
}
