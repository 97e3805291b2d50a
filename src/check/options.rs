//! Checks the options that an author fixes for a question, in a scenario or in a `generate` block.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::scope::Scope;
use super::{Contract, Expr, Scenario, Step, StepKind, literal};
use crate::diagnostic::{Diagnostic, Span, count, shorten};
use crate::syntax::ast::{self, MoveKind};
use crate::value::{Json, Type, Value, canonical, from_json, same_answer};

/// Options are labelled with letters, so there are at most 26.
const OPTION_COUNTS: RangeInclusive<usize> = 2..=26;

/// What is wrong with these options, whatever the answer.
pub fn options_problem(ty: &Type, options: &[Value]) -> Option<String> {
    if !OPTION_COUNTS.contains(&options.len()) {
        let (fewest, most) = OPTION_COUNTS.into_inner();
        return Some(format!(
            "a question has {fewest} to {most} options, and this one has {}",
            options.len()
        ));
    }
    let mut seen = BTreeSet::new();
    let repeated = options.iter().find(|option| !seen.insert(canonical(ty, option)))?;
    Some(format!("the option `{}` appears twice", shorten(&literal(ty, repeated), 60)))
}

/// Options of this type, from a release or an item.
pub fn read_options(ty: &Type, listed: &[Json]) -> Result<Vec<Value>, String> {
    let read = |one| from_json(ty, one).map_err(|mismatch| format!("an option does not fit: {mismatch}"));
    let options = listed.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    options_problem(ty, &options).map_or(Ok(options), Err)
}

impl Scenario {
    /// The type of the asked function, which is that of each option.
    pub fn option_type<'a>(&self, contract: &'a Contract) -> Option<&'a Type> {
        contract.routines[self.asked()?].result.as_ref()
    }

    /// Its fixed options, with their type.
    pub fn typed_options<'a>(&self, contract: &'a Contract) -> Option<(&'a Type, &[Value])> {
        let options = self.options.as_ref()?;
        Some((self.option_type(contract)?, options))
    }

    /// Fails if it has fixed options, and `answer`, the whole record, is none of them.
    pub fn check_options(&self, contract: &Contract, answer: &Value) -> Result<(), Diagnostic> {
        let (Some((ty, options)), [answer]) = (self.typed_options(contract), answer.items()) else {
            return Ok(());
        };
        if options.iter().any(|option| same_answer(ty, option, answer)) {
            return Ok(());
        }
        let message = format!(
            "the steps give `{}`, which is not among the {}",
            shorten(&literal(ty, answer), 120),
            count(options.len(), "option")
        );
        let hint = "the options must hold the right answer";
        Err(Diagnostic::new(message).hint(hint).or_at(self.options_span.as_ref()))
    }
}

impl Scope<'_, '_> {
    pub fn written_options(&mut self, source: &ast::Expr, scenario: &mut Scenario) {
        let Some(ty) = scenario.option_type(self.contract) else {
            let hint = "end the scenario with `ask function(…)`, or remove the options";
            self.refuse(&source.span, "only a question has options", hint);
            return;
        };
        let errors_before = self.errors.len();
        let options = self.literal(source, &Type::list_of(ty.clone())).items().to_vec();
        if self.errors.len() == errors_before
            && let Some(problem) = options_problem(ty, &options)
        {
            self.refuse(&source.span, problem, "list different answers, the right one among them");
        }
        scenario.options = Some(options);
        scenario.options_span = Some(source.span.clone());
    }

    /// Checks the expression that gives a move's options. Gives `None` if the step is not a question.
    pub fn drawn_options<V>(&mut self, source: &ast::Expr, step: &Step<V>) -> Option<(Expr, Span)> {
        let StepKind::Ask { routine, .. } = step.kind else { return None };
        let asked = &self.contract.routines[routine];
        let wanted = asked.result.as_ref()?;
        let errors_before = self.errors.len();
        match self.members(source, Some(wanted.clone())) {
            Some((list, item)) if self.fits(wanted, &item) => return Some((list, source.span.clone())),
            _ if self.errors.len() > errors_before => {}
            _ => {
                let message = format!("the options of `{}` must be a collection of `{wanted}`", asked.name());
                let hint =
                    "where questions differ in type, put `options …` after each `ask` move that has some";
                self.refuse(&source.span, message, hint);
            }
        }
        None
    }

    pub fn refuse_misplaced_options(&mut self, source: &ast::Generate) {
        let asks = |one: &&ast::Move| match &one.kind {
            MoveKind::Step(step) => matches!(step.kind, ast::StepKind::Ask(_)),
            _ => false,
        };
        for extra in source.options.iter().skip(1) {
            let hint = "to give a question options of its own, put them after its `ask` move";
            self.refuse(&extra.span, "`generate` has one line of `options`", hint);
        }
        for options in source.moves.iter().filter(|one| !asks(one)).flat_map(|one| &one.options) {
            self.refuse(&options.span, "only a question has options", "put them after an `ask` move");
        }
        if let Some(options) = source.options.first()
            && source.moves.iter().filter(asks).all(|one| one.options.is_some())
        {
            let hint =
                "they serve each `ask` move that has none of its own; add one, such as `1: ask name(any)`";
            self.refuse(&options.span, "no question takes these options", hint);
        }
    }
}
