//! The wrong readings of the built-in steps.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::check::{Change, Contract, Operand, Path, PathId, Scenario, Step, StepKind, Test, Verb};
use crate::eval::{Machine, Outcome, compare, replay};
use crate::value::{LONG, ListKind, Type, Value, json};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BuiltinMistake {
    FirstWriteWins,
    ProhibitionCarriedOut,
    NullAsText,
    EmptyAsNull,
    DuplicateAppended,
    ReaddedMovesLast,
    CaseIgnored,
    ConditionOnInitialState,
    ConditionOnFinalState,
    UnitNotConverted,
    EscapesMishandled,
}

use BuiltinMistake::*;

fn is_string(ty: &Type) -> bool {
    matches!(ty.required(), Type::Text | Type::Symbol(_))
}

impl BuiltinMistake {
    pub const ALL: [BuiltinMistake; 11] = [
        FirstWriteWins,
        ProhibitionCarriedOut,
        NullAsText,
        EmptyAsNull,
        DuplicateAppended,
        ReaddedMovesLast,
        CaseIgnored,
        ConditionOnInitialState,
        ConditionOnFinalState,
        UnitNotConverted,
        EscapesMishandled,
    ];

    /// The mistake's name, and that of the preamble rule that it breaks.
    pub fn name_and_rule(self) -> (&'static str, &'static str) {
        match self {
            FirstWriteWins => ("first-write-wins", "later-writes-win"),
            ProhibitionCarriedOut => ("prohibition-carried-out", "prohibitions"),
            NullAsText => ("null-as-text", "clearing"),
            EmptyAsNull => ("empty-as-null", "clearing"),
            DuplicateAppended => ("duplicate-appended", "collections"),
            ReaddedMovesLast => ("readded-moves-last", "collections"),
            CaseIgnored => ("case-ignored", "text-is-data"),
            ConditionOnInitialState => ("condition-on-initial-state", "conditions"),
            ConditionOnFinalState => ("condition-on-final-state", "conditions"),
            UnitNotConverted => ("unit-not-converted", "units"),
            EscapesMishandled => ("escapes-mishandled", "text-is-data"),
        }
    }

    pub fn applies_to(self, contract: &Contract) -> bool {
        contract.paths.iter().any(|Path { ty, .. }| match (self, ty) {
            (FirstWriteWins | ProhibitionCarriedOut | ConditionOnInitialState | ConditionOnFinalState, _) => {
                true
            }
            (NullAsText, _) => ty.is_optional() && is_string(ty),
            (EmptyAsNull, _) => {
                (ty.is_optional() && is_string(ty)) || matches!(ty, Type::List(_) | Type::Map(_))
            }
            (DuplicateAppended, _) => ty.list_kind() == ListKind::Set,
            (ReaddedMovesLast, Type::List(list)) => list.kind == ListKind::Set && !list.unordered,
            (CaseIgnored | EscapesMishandled, _) => is_string(ty) || ty.key().is_some_and(is_string),
            (UnitNotConverted, _) => {
                matches!(ty.required(), Type::Quantity(quantity) if quantity.units.len() > 1)
            }
            (ReaddedMovesLast, _) => false,
        })
    }

    pub fn answer(self, contract: &Contract, scenario: &Scenario) -> Option<Value> {
        let frozen = match self {
            ConditionOnInitialState => Some(scenario.initial.clone()),
            ConditionOnFinalState => Some(replay(contract, scenario).ok()?.state),
            _ => None,
        };
        let mut reader = Misreader {
            mistake: self,
            machine: Machine::mistaken(contract, scenario.initial.clone(), None),
            frozen: frozen.as_deref(),
            assigned: Vec::new(),
            scenario,
            spellings: OnceCell::new(),
        };
        scenario.steps.iter().try_for_each(|step| reader.step(step)).ok()?;
        if self == EmptyAsNull {
            for path in reader.assigned.iter().map(|&path| &contract.paths[path]) {
                if Some(path.read(&reader.machine.state)) == path.ty.required().cleared().as_ref() {
                    reader.machine.edit(path, Change::Set, Value::Null).ok()?;
                }
            }
        }
        Some(reader.machine.answer())
    }
}

/// Runs a scenario's steps with one built-in mistake.
struct Misreader<'a> {
    mistake: BuiltinMistake,
    machine: Machine<'a>,
    /// The initial or final state, for a mistake whose conditions read that and not the present one.
    frozen: Option<&'a [Value]>,
    /// The paths that were set or cleared so far.
    assigned: Vec<PathId>,
    scenario: &'a Scenario,
    /// Built only when a collection is too long to search through in each step.
    spellings: OnceCell<TextsByLowerCase>,
}

/// Every text of a scenario, by its lower case.
type TextsByLowerCase = BTreeMap<String, BTreeSet<Value>>;

fn spellings(contract: &Contract, scenario: &Scenario) -> TextsByLowerCase {
    let mut spellings = TextsByLowerCase::new();
    let mut note = |ty: &Type, value: &Value| {
        value.each_leaf(ty, |_, leaf| {
            if let Value::Text(text) = leaf {
                spellings.entry(text.to_lowercase()).or_default().insert(leaf.clone());
            }
        })
    };
    contract.state.iter().zip(&scenario.initial).for_each(|(field, value)| note(&field.ty, value));
    for step in &scenario.steps {
        step.each_operand(contract, &mut |ty, operand| note(ty, &operand.value));
    }
    spellings
}

impl Misreader<'_> {
    fn step(&mut self, step: &Step) -> Outcome<()> {
        let paths = &self.machine.contract.paths;
        match &step.kind {
            StepKind::Dont(inner) if self.mistake == ProhibitionCarriedOut => self.step(inner),
            StepKind::If { path, test, value, then, otherwise } => {
                let holds = self.holds(&paths[*path], *test, self.misread(&paths[*path], value))?;
                if holds { then } else { otherwise }.iter().try_for_each(|step| self.step(step))
            }
            StepKind::Edit { verb: Verb::Clear, path, .. } => {
                self.assign(*path, &paths[*path].ty.cleared().unwrap_or_default().into())
            }
            StepKind::Edit { verb: Verb::Set | Verb::Correct, path, values } => {
                values.iter().try_for_each(|operand| self.assign(*path, operand))
            }
            StepKind::Edit { verb: verb @ (Verb::Add | Verb::Remove), path, values } => {
                let member = self.misread(&paths[*path], &values[0]);
                self.add_or_remove(&paths[*path], *verb, member)
            }
            _ => self.machine.step(step),
        }
    }

    fn misread(&self, path: &Path, operand: &Operand) -> Value {
        let is_optional_string = path.ty.is_optional() && is_string(&path.ty);
        match (self.mistake, &operand.value, &operand.written) {
            (NullAsText, Value::Null, _) if is_optional_string => Value::text("null"),
            (EmptyAsNull, Value::Text(text), _) if is_optional_string && text.is_empty() => Value::Null,
            (UnitNotConverted, _, Some(written)) => {
                Value::Int(written.0.iter().map(|part| part.numerator / part.denominator).sum())
            }
            (EscapesMishandled, Value::Text(text), _) => {
                let mut escaped = String::new();
                json::write_escaped(&mut escaped, text);
                Value::text(escaped)
            }
            (_, value, _) => value.clone(),
        }
    }

    fn assign(&mut self, at: PathId, operand: &Operand) -> Outcome<()> {
        let path = &self.machine.contract.paths[at];
        match self.assigned.contains(&at) {
            true if self.mistake == FirstWriteWins => return Ok(()),
            true => {}
            false => self.assigned.push(at),
        }
        self.machine.edit(path, Change::Set, self.misread(path, operand))
    }

    fn holds(&self, path: &Path, test: Test, value: Value) -> Outcome<bool> {
        let field = path.read(self.frozen.unwrap_or(&self.machine.state));
        compare(test, path.ty.list_kind(), field, &self.as_held(path, field, value))
    }

    /// The value as the field already spells it, for a reader who ignores case. For any other reader it is
    /// unchanged.
    fn as_held(&self, path: &Path, field: &Value, value: Value) -> Value {
        let Some(text) = value.as_text().filter(|_| self.mistake == CaseIgnored) else { return value };
        if !is_string(path.ty.key().unwrap_or(&path.ty)) {
            return value;
        }
        let kind = path.ty.list_kind();
        let lower = text.to_lowercase();
        if field.member_count() > LONG {
            let spellings = self.spellings.get_or_init(|| spellings(self.machine.contract, self.scenario));
            let alike = spellings.get(&lower).into_iter().flatten();
            let first = alike.filter_map(|spelling| field.position(kind, spelling)).min();
            return first.and_then(|at| field.key_at(kind, at)).unwrap_or(value);
        }
        let keys = (0..field.member_count()).filter_map(|at| field.key_at(kind, at));
        let mut held = keys.chain([field.clone()]);
        held.find(|held| held.as_text().is_some_and(|held| held.to_lowercase() == lower)).unwrap_or(value)
    }

    fn add_or_remove(&mut self, path: &Path, verb: Verb, member: Value) -> Outcome<()> {
        let field = path.read(&self.machine.state);
        let is_set = path.ty.list_kind() == ListKind::Set;
        match (verb, self.mistake) {
            (Verb::Remove, _) => self.machine.edit(path, Change::Remove, self.as_held(path, field, member)),
            (_, DuplicateAppended) if is_set => self.machine.append(path, member),
            (_, ReaddedMovesLast) if is_set => {
                self.machine.edit(path, Change::Remove, member.clone())?;
                self.machine.edit(path, Change::Add, member)
            }
            _ if is_set => self.machine.edit(path, Change::Add, self.as_held(path, field, member)),
            _ => self.machine.edit(path, Change::Add, member),
        }
    }
}
