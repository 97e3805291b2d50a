//! Runs scenarios. It never sees wording.
//!
//! A [`Machine`] holds the state and takes steps, and an [`Interpreter`] evaluates the contract's code on it.
//! All work burns fuel, which bounds a run in the same way on every computer.

mod builtin;
mod distance;
mod each;
mod edit;
mod expect;
mod expr;
mod fault;
mod invariant;
mod lower;
mod pool;
mod quick;
mod routine;
mod scenario;
mod search;
mod spot;
mod tool;
mod view;
mod watch;
mod write;

pub use builtin::compare;
pub use expect::check_expectations;
pub use expr::{DrawHandler, Interpreter};
pub use fault::{Fault, FaultKind, Outcome};
pub use pool::pool_values;
pub use scenario::{replay, replay_watched, run, run_watched};
pub use tool::ToolCall;
pub use view::View;

use crate::check::{Change, Checked, Contract, FieldId, Mistake, Path, RoutineId, Step, StepKind, Verb};
use crate::interrupt::checkpoint;
use crate::limits::{SCENARIO_FUEL, STEP_FUEL, STORED_WEIGHT};
use crate::value::{Limits, Type, Value, conform, conform_to};
use edit::{Edit, Undo};
use invariant::Touched;
use watch::Watches;

/// The work that each step or draw counts, even if it evaluates nothing.
const WORK_TO_START: u64 = 8;

/// A scenario in progress.
#[derive(Clone)]
pub struct Machine<'a> {
    pub contract: &'a Contract,
    /// The value of each state field. It is public only for reading: a direct write is neither checked nor
    /// undone.
    pub state: Vec<Value>,
    pub trace: Vec<Value>,
    /// The result of `ask`.
    asked: Option<Value>,
    /// For each declared routine, the one to run in its place. Mistakes and mutants replace routines in this
    /// way.
    dispatch: Option<&'a [RoutineId]>,
    tools: tool::ToolUse,
    /// A mistaken run skips invariants, ranges and uniqueness, since a wrong answer may break any.
    is_mistaken: bool,
    /// Whether `require` is ignored, as it is by a reader who has left steps out.
    skips_requirements: bool,
    /// What the present step has written.
    touched: Vec<Touched>,
    watches: Watches,
    /// The edits that take the present step back. It is `None` until undoing is allowed.
    journal: Option<Vec<Undo>>,
    results_before_step: usize,
    /// The arguments and locals of the routines that are running.
    stack: Vec<Value>,
    /// What is left for the present step or draw.
    fuel: u64,
    /// What is left for all the steps together.
    scenario_fuel: u64,
    /// The work done so far plus `fuel`, so that burning fuel needs to update only one count.
    granted: u64,
    /// An upper bound on the weight of the state and trace.
    stored: u64,
}

impl<'a> Machine<'a> {
    /// A machine that has not checked its state; see [`Machine::start`].
    pub fn new(contract: &'a Contract, state: Vec<Value>) -> Self {
        Machine {
            contract,
            state,
            trace: Vec::new(),
            asked: None,
            dispatch: None,
            tools: tool::ToolUse::default(),
            is_mistaken: false,
            skips_requirements: false,
            touched: Vec::new(),
            watches: Watches::default(),
            journal: None,
            results_before_step: 0,
            stack: Vec::new(),
            fuel: STEP_FUEL,
            scenario_fuel: SCENARIO_FUEL,
            granted: STEP_FUEL,
            stored: 0,
        }
    }

    /// A machine whose initial state has passed the invariants.
    pub fn start(contract: &'a Contract, state: Vec<Value>) -> Outcome<Self> {
        let mut machine = Machine::new(contract, state);
        machine.check_all_invariants()?;
        Ok(machine)
    }

    /// For a run that checks no invariants or ranges, with the routines of a mistake if one is given. Without
    /// one, it is the quick way to repeat a run that has been checked.
    pub fn mistaken(contract: &'a Contract, state: Vec<Value>, mistake: Option<&'a Mistake>) -> Self {
        Machine {
            dispatch: mistake.map(|mistake| &*mistake.dispatch),
            tools: tool::ToolUse::in_mistaken_run(),
            is_mistaken: true,
            ..Machine::new(contract, state)
        }
    }

    /// For a run that leaves steps out, and so may lack what a later one requires.
    pub fn careless(contract: &'a Contract, state: Vec<Value>) -> Self {
        Machine { skips_requirements: true, ..Machine::mistaken(contract, state, None) }
    }

    /// For a run with some routines replaced, which stops once its steps have burnt `fuel`.
    pub fn mutated(contract: &'a Contract, state: Vec<Value>, dispatch: &'a [RoutineId], fuel: u64) -> Self {
        let scenario_fuel = fuel.min(SCENARIO_FUEL);
        Machine {
            dispatch: Some(dispatch),
            scenario_fuel,
            is_mistaken: true,
            ..Machine::new(contract, state)
        }
    }

    /// Runs one top-level step.
    pub fn step(&mut self, step: &Step) -> Outcome<()> {
        checkpoint();
        self.touched.clear();
        self.stack.clear();
        self.watches.begin_step();
        self.journal.iter_mut().for_each(Vec::clear);
        self.results_before_step = self.trace.len();
        let allowance = STEP_FUEL.min(self.scenario_fuel);
        self.refuel(allowance);
        let outcome = self.apply(step).and_then(|()| self.check_touched_invariants());
        self.scenario_fuel -= allowance - self.fuel;
        outcome
    }

    fn apply(&mut self, step: &Step) -> Outcome<()> {
        let contract = self.contract;
        match &step.kind {
            StepKind::Dont(_) | StepKind::Remark(_) | StepKind::Edit { verb: Verb::Keep, .. } => Ok(()),
            StepKind::Edit { verb: Verb::Clear, path, .. } => {
                let path = &contract.paths[*path];
                self.edit(path, Change::Set, path.ty.cleared().unwrap_or_default())
            }
            StepKind::Edit { verb, path, values } => {
                let change = match verb {
                    Verb::Add => Change::Add,
                    Verb::Remove => Change::Remove,
                    _ => Change::Set,
                };
                values
                    .iter()
                    .try_for_each(|operand| self.edit(&contract.paths[*path], change, operand.value.clone()))
            }
            StepKind::If { path, test, value, then, otherwise } => {
                let path = &contract.paths[*path];
                let holds = compare(*test, path.ty.list_kind(), path.read(&self.state), &value.value)?;
                if holds { then } else { otherwise }.iter().try_for_each(|step| self.apply(step))
            }
            StepKind::Call { routine, args } | StepKind::Ask { routine, args } => {
                let result =
                    Interpreter::new(self, 0).call_with(*routine, args.iter().map(|arg| &arg.value))?;
                let Some(declared) = &contract.routines[*routine].result else { return Ok(()) };
                self.store(Limits::All, declared, &result)?;
                match (&step.kind, &contract.trace) {
                    (StepKind::Call { .. }, Some(trace)) => {
                        self.conform(Limits::All, &trace.ty, &result)?;
                        self.trace.push(result);
                    }
                    _ => self.asked = Some(result),
                }
                Ok(())
            }
        }
    }

    /// Writes a whole field, with no check.
    pub fn replace_field(&mut self, field: FieldId, value: Value) {
        self.watches = Watches::default();
        self.state[field] = value;
    }

    #[inline]
    pub fn edit(&mut self, path: &Path, change: Change, value: Value) -> Outcome<()> {
        // Where nothing is checked or taken back, a whole field can simply be replaced.
        if self.is_mistaken && self.journal.is_none() && change == Change::Set && path.members.is_empty() {
            self.state[path.field] = value;
            return Ok(());
        }
        let edit = match change {
            Change::Add | Change::Remove => {
                Edit::of_member(path.read(&self.state), path.ty.list_kind(), change, value)?
            }
            _ => Some(Edit::Replace(value)),
        };
        edit.map_or(Ok(()), |edit| self.change(path.field, &path.members, edit).map(drop))
    }

    /// Adds a member to the end of a list, set or table, even if it is there already.
    pub fn append(&mut self, path: &Path, member: Value) -> Outcome<()> {
        let edit = Edit::append(path.read(&self.state), &Value::Null, member);
        self.change(path.field, &path.members, edit).map(drop)
    }

    /// The answer if the scenario ended here.
    pub fn answer(&self) -> Value {
        self.asked.as_ref().map_or_else(|| self.unasked_answer(), |asked| Value::record(vec![asked.clone()]))
    }

    /// The answered fields and the trace.
    pub fn unasked_answer(&self) -> Value {
        let mut answer = Vec::with_capacity(self.contract.answer.fields().len());
        self.contract.answered_values(&self.state).for_each(|value| value.copy_to(&mut answer));
        if self.contract.trace.is_some() {
            answer.push(Value::list(self.trace.clone()));
        }
        Value::record(answer)
    }

    /// All the fuel burnt so far, in steps, invariants and draws. It grows roughly as the time taken does.
    pub fn work(&self) -> u64 {
        self.granted - self.fuel
    }

    fn refuel(&mut self, amount: u64) {
        self.granted = self.work() + WORK_TO_START + amount;
        self.fuel = amount;
    }

    #[inline(always)]
    fn burn(&mut self, amount: u64) -> Outcome<()> {
        match self.fuel.checked_sub(amount) {
            Some(left) => self.fuel = left,
            None => return Err(Fault::out_of_fuel()),
        }
        Ok(())
    }

    /// Burns the fuel for building or reading a whole value, and gives its weight.
    #[inline]
    fn weigh(&mut self, value: &Value) -> Outcome<u64> {
        let weight = value.weight(STORED_WEIGHT);
        if weight > STORED_WEIGHT {
            return Err(Fault::too_large());
        }
        self.burn(weight).map(|()| weight)
    }

    #[inline]
    fn conform(&self, limits: Limits, ty: &Type, value: &Value) -> Outcome<()> {
        if self.is_mistaken || !ty.has_limits() {
            return Ok(());
        }
        conform_to(limits, ty, value)
            .map_err(|mismatch| Fault::refused(mismatch.to_string(), "a stored value must fit its type"))
    }

    /// Checks a value that is bound, passed or returned under a declared type.
    fn check_declared(&mut self, checked: &Checked, value: &Value) -> Outcome<()> {
        if self.is_mistaken {
            return Ok(());
        }
        self.weigh(value)?;
        conform(&checked.ty, value).map_err(|mismatch| {
            let hint = "a local, argument, result or field must fit its declared type";
            Fault::refused(mismatch.to_string(), hint).at(&checked.span)
        })
    }

    /// Whether a little more can be stored without weighing the state again.
    fn has_room(&self) -> bool {
        self.stored < 2 * STORED_WEIGHT
    }

    /// Checks a value that is about to be kept.
    fn store(&mut self, limits: Limits, ty: &Type, value: &Value) -> Outcome<()> {
        self.stored += self.weigh(value)?;
        if self.stored > 2 * STORED_WEIGHT {
            self.stored = self.state.iter().chain(&self.trace).map(|value| value.weight(STORED_WEIGHT)).sum();
            if self.stored > STORED_WEIGHT {
                return Err(Fault::too_large());
            }
        }
        self.conform(limits, ty, value)
    }
}
