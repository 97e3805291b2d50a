//! Draws initial states and steps as a contract's `generate` block directs.

use super::draws::{Draws, SiteSource};
use super::memory::DrawMemory;
use super::options::{FixedOptions, draw_options};
use super::pools::{DrawMoment, Pools};
use super::sampler::{Sampler, operand};
use super::slot::ScenarioSoFar;
use super::typed::TypedSteps;
use crate::check::{Binder, Contract, Expr, Move, Operand, Role, Root, RoutineId, Step, StepKind, Verb};
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{Fault, Interpreter, Machine, Outcome};
use crate::random::{Random, Weighted};
use crate::syntax::ast::Ident;
use crate::value::quantity::Written;
use crate::value::{Type, Value, conform};

/// After this many random states broke an invariant, the defaults are used.
const RANDOM_STATES: usize = 30;
const LONG_LIST: usize = 64;

/// The moves of a `generate` block, ready to be drawn with the pools of one theme.
pub struct Moves<'a> {
    contract: &'a Contract,
    pub theme: Option<&'a Ident>,
    typed: TypedSteps<'a>,
    steps: Weighted<&'a Move>,
    questions: Vec<(u64, &'a Move)>,
    /// The summed weight of the `end` moves.
    end_weight: u64,
    sources: Vec<SiteSource<'a>>,
    /// A sampler for each state field whose initial value is drawn from its type alone.
    state: Vec<Option<Sampler<'a>>>,
}

impl<'a> Moves<'a> {
    pub fn new(contract: &'a Contract, theme: Option<&'a Ident>, askable: &[RoutineId]) -> Result<Self> {
        let pools = Pools::new(contract, theme.map(|theme| &theme.text))?;
        let block = &contract.generate;
        let with_step = block.moves.iter().filter(|one| !one.is_end).map(|one| (one.weight, one));
        let (questions, steps): (Vec<_>, Vec<_>) = with_step.partition(|(_, one)| asked_by(one).is_some());
        // Operations may rely on more than the invariants say, so they start from the defaults.
        let is_random = block.initial.is_none() && !contract.has_operations();
        let state = contract.state.iter().map(|field| {
            (is_random && field.role != Role::Hidden).then(|| Sampler::new(&pools, &field.ty, &field.name))
        });
        let moves = Moves {
            contract,
            theme,
            typed: TypedSteps::new(contract, &pools, askable),
            steps: steps.into_iter().collect(),
            questions,
            end_weight: block.moves.iter().filter(|one| one.is_end).map(|one| one.weight).sum(),
            sources: SiteSource::of_sites(&block.sites, &pools),
            state: state.collect(),
        };
        if moves.asks() && moves.questions.is_empty() && askable.is_empty() {
            let hint = "give it a state field that is neither `given` nor `hidden`, a trace, or a `fn` worded under `questions`";
            return Err(Diagnostic::new(format!("the contract `{}` has no answer", contract.name))
                .hint(hint)
                .into());
        }
        Ok(moves)
    }

    /// Whether any scenario ends in a question.
    pub fn asks(&self) -> bool {
        !self.questions.is_empty() || self.contract.answer.fields().is_empty()
    }

    /// Each function that a scenario may ask, or `None` for the whole state, with its weight.
    pub fn endings(&self) -> Vec<(u64, Option<RoutineId>)> {
        if !self.asks() {
            return vec![(1, None)];
        }
        if self.questions.is_empty() {
            return self.typed.askable().map(|routine| (1, Some(routine))).collect();
        }
        let mut endings: Vec<(u64, Option<RoutineId>)> = Vec::new();
        for (weight, one) in &self.questions {
            match endings.iter_mut().find(|(_, asked)| *asked == asked_by(one)) {
                Some((sum, _)) => *sum += weight,
                None => endings.push((*weight, asked_by(one))),
            }
        }
        endings.extend((self.end_weight > 0).then_some((self.end_weight, None)));
        endings
    }

    /// Decides whether a scenario asks. It draws only where the block has both `ask` and `end`.
    pub fn draws_question(&self, random: &mut Random) -> bool {
        if self.end_weight == 0 || self.questions.is_empty() {
            return self.asks();
        }
        let asking: u64 = self.questions.iter().map(|(weight, _)| weight).sum();
        random.below(asking + self.end_weight) < asking
    }

    /// Draws an initial state, and adds the cost of evaluating it to `work`.
    pub fn initial(
        &self,
        attempt: usize,
        random: &mut Random,
        memory: &mut DrawMemory,
        work: &mut u64,
    ) -> Outcome<Vec<Value>> {
        let mut state = self.contract.defaults();
        for (field, sampler) in self.state.iter().enumerate() {
            if let Some(sampler) = sampler.as_ref().filter(|_| attempt < RANDOM_STATES) {
                state[field] = sampler
                    .draw(DrawMoment { state: &state, is_initial: true, work: &memory.pool_work }, random)?;
            }
        }
        let Some(drawn) = &self.contract.generate.initial else { return Ok(state) };
        let mut machine = Machine::new(self.contract, state);
        let mut draws = Draws { sources: &self.sources, random, memory, is_initial: true };
        let filled = drawn.iter().try_for_each(|(target, expr)| {
            match *target {
                Root::State(field) => {
                    let value =
                        value_of_type(expr, &self.contract.state[field].ty, &mut machine, &mut draws)?;
                    machine.replace_field(field, value);
                }
                Root::Local(slot) => {
                    let mut interpreter = Interpreter::drawing(&mut machine, Some(&mut draws));
                    let value = interpreter.eval(expr)?;
                    interpreter.set_local(slot, value);
                }
            }
            Ok(())
        });
        *work += machine.work();
        filled.map(|()| machine.state)
    }

    /// Draws a step. Gives `None` if the chosen move does not apply in this state.
    pub fn step(
        &self,
        machine: &mut Machine,
        random: &mut Random,
        memory: &mut DrawMemory,
    ) -> Outcome<Option<Step>> {
        if self.steps.items.is_empty() {
            return self.typed.step(ScenarioSoFar { state: &machine.state, memory }, random);
        }
        let Some(chosen) = random.weighted(&self.steps) else { return Ok(None) };
        self.make(chosen, machine, random, memory)
    }

    /// As [`Moves::step`], for the last step. With `only`, it asks that function or nothing.
    pub fn question(
        &self,
        only: Option<RoutineId>,
        machine: &mut Machine,
        random: &mut Random,
        memory: &mut DrawMemory,
    ) -> Outcome<Option<(Step, Option<FixedOptions<'a>>)>> {
        if self.questions.is_empty() {
            let step = self.typed.question(only, ScenarioSoFar { state: &machine.state, memory }, random)?;
            return Ok(step.map(|step| (step, None)));
        }
        let is_wanted = |(_, one): &(u64, &Move)| only.is_none() || asked_by(one) == only;
        let wanted: Weighted<_> = self.questions.iter().copied().filter(is_wanted).collect();
        let Some(&chosen) = random.weighted(&wanted) else { return Ok(None) };
        let Some(step) = self.make(chosen, machine, random, memory)? else { return Ok(None) };
        let mut draws = Draws { sources: &self.sources, random, memory, is_initial: false };
        Ok(Some((step, draw_options(chosen, machine, &mut draws)?)))
    }

    /// Binds the move's names and draws its operands. Gives `None` if the move does not apply in this state.
    fn make(
        &self,
        chosen: &Move,
        machine: &mut Machine,
        random: &mut Random,
        memory: &mut DrawMemory,
    ) -> Outcome<Option<Step>> {
        let mut draws = Draws { sources: &self.sources, random, memory, is_initial: false };
        for binder in &chosen.binders {
            if !bind(binder, machine, &mut draws)? {
                return Ok(None);
            }
        }
        let Some(template) = &chosen.step else {
            return self.typed.step(ScenarioSoFar { state: &machine.state, memory }, random);
        };
        let mut draw = |ty: &Type, (expr, written): &(Expr, Option<Written>)| {
            let value = value_of_type(expr, ty, machine, &mut draws)?;
            Outcome::Ok(if written.is_some() {
                Operand { value, written: written.clone() }
            } else {
                operand(ty, value, draws.random)
            })
        };
        let placed = |fault| template.span().into_iter().fold(fault, Fault::at);
        let (StepKind::Call { routine, args } | StepKind::Ask { routine, args }) = &template.kind else {
            let step = template.try_map(self.contract, &mut draw).map_err(placed)?;
            return Ok((!self.corrects_nothing(&step, &machine.state, memory)).then_some(step));
        };
        let routine = *routine;
        let params = &self.contract.routines[routine].params.fields;
        let mut operands = Vec::with_capacity(args.len());
        match &chosen.order {
            None => {
                for (param, arg) in params.iter().zip(args) {
                    operands.push(draw(&param.ty, arg).map_err(placed)?);
                }
            }
            Some(order) => {
                operands.resize(args.len(), Operand::from(Value::Null));
                for &at in order {
                    operands[at] = draw(&params[at].ty, &args[at]).map_err(placed)?;
                }
            }
        }
        let kind = match template.kind {
            StepKind::Call { .. } => StepKind::Call { routine, args: operands },
            _ => StepKind::Ask { routine, args: operands },
        };
        Ok(Some(Step { kind, source: template.source.clone() }))
    }

    /// Whether the step is a pointless correction: it keeps the field's value, or no earlier step has set a
    /// field that some move could set.
    fn corrects_nothing(&self, step: &Step, state: &[Value], memory: &DrawMemory) -> bool {
        let StepKind::Edit { verb: Verb::Correct, path, values } = &step.kind else { return false };
        let may_set = |one: &&Move| match one.step.as_ref().map(|step| &step.kind) {
            Some(StepKind::Edit { verb: Verb::Set, path: set, .. }) => set == path,
            other => other.is_none(),
        };
        let held = self.contract.paths[*path].read(state);
        self.contract.edition.draws_pointed_steps()
            && (values.iter().all(|operand| operand.value == *held)
                || (!memory.history.has_set(*path) && self.steps.items.iter().any(may_set)))
    }
}

/// Gives the binder's name to one of its members, and says whether it has any.
fn bind(binder: &Binder, machine: &mut Machine, draws: &mut Draws) -> Outcome<bool> {
    let choose = |count| draws.random.index(count);
    if let Some(is_bound) = Interpreter::drawing(machine, None).quick_bind(binder, choose) {
        return Ok(is_bound);
    }
    let Some(member) = pick(binder, machine, draws)? else { return Ok(false) };
    Interpreter::drawing(machine, None).set_local(binder.slot, member);
    Ok(true)
}

/// Draws one of the members that pass the binder's filter, where no query can.
#[inline(never)]
fn pick(binder: &Binder, machine: &mut Machine, draws: &mut Draws) -> Outcome<Option<Value>> {
    let mut members = Interpreter::drawing(machine, Some(draws)).view(&binder.over)?;
    // The map is evaluated a second time, and any draws in it are repeated. Released rows depend on that.
    if members.is_of_map() && binder.filter.is_none() && !matches!(binder.over, Expr::Builtin(..)) {
        members = Interpreter::drawing(machine, Some(draws)).view(&binder.over)?;
    }
    let is_list_field = matches!(binder.over, Expr::State(_)) && !members.is_of_map();
    // Trying a few members of a long list is as fair as filtering it, and does not take its length.
    if let Some(filter) = &binder.filter
        && members.len() > LONG_LIST
        && (is_list_field || machine.contract.edition.samples_any_long_collection())
    {
        for _ in 0..LONG_LIST {
            let member = members.get(draws.random.index(members.len())).unwrap_or_default();
            let mut interpreter = Interpreter::drawing(machine, Some(draws));
            interpreter.set_local(binder.slot, member.clone());
            if interpreter.eval(filter)? == Value::Bool(true) {
                return Ok(Some(member));
            }
        }
    }
    let members = Interpreter::drawing(machine, Some(draws)).admitted(binder, members)?;
    Ok(members.get(draws.random.index(members.len())))
}

#[inline]
fn value_of_type(expr: &Expr, ty: &Type, machine: &mut Machine, draws: &mut Draws) -> Outcome<Value> {
    let value = Interpreter::drawing(machine, Some(draws)).eval(expr)?;
    match if ty.has_limits() { conform(ty, &value) } else { Ok(()) } {
        Ok(()) => Ok(value),
        Err(mismatch) => Err(Fault::refused(mismatch.problem, "a drawn value must fit its type")),
    }
}

fn asked_by(one: &Move) -> Option<RoutineId> {
    match one.step.as_ref()?.kind {
        StepKind::Ask { routine, .. } => Some(routine),
        _ => None,
    }
}
