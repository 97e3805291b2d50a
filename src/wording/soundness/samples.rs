//! Tries the suite's own phrasings on sample operands, to find a fault before a row meets it.
//!
//! A phrasing that fails on the plainest sample is an error if no scenario reaches it. If one does, the real rows
//! have passed, and a failure is a warning, as it is on any other sample.

use std::cell::{OnceCell, RefCell};
use std::sync::atomic::Ordering;

use minijinja::Value as Jinja;

use super::around::keeps_invariants;
use super::hints::Hints;
use super::report::NAME_THE_FIELD;
use super::values::{sample, sample_operands};
use super::{CheckFindings, Checker};
use crate::check::{Contract, Operand, PathId, Test, Verb};
use crate::diagnostic::{Diagnostic, Error, Place, WarningKind, Warnings};
use crate::value::{Type, Value, conform};
use crate::wording::clause::{Clause, Ends, Position, States};
use crate::wording::context::field_variables;
use crate::wording::language::Language;
use crate::wording::phrasing::{Choices, Form};
use crate::wording::slot::Slot;
use crate::wording::speaker::{Speaker, Spoken, Voice};

/// For how many fields a phrasing is tried, since a contract may have thousands.
const MOST_FIELDS: usize = 40;
const MOST_SAMPLES: usize = 48;
const MOST_NAME_ROUNDS: usize = 4_000;
const LONG_LIST: usize = 5;
const LARGE_NUMBER: i64 = 1234;

pub fn try_samples(contract: &Contract, language: &Language, errors: &mut Error, warnings: &mut Warnings) {
    let defaults = contract.defaults();
    let states = Some(States { present: &defaults, initial: &defaults });
    let speaker = Speaker {
        contract,
        language,
        states,
        ends: Ends::default(),
        has_unproved_names: false,
        state_variable: &OnceCell::new(),
        memo: &RefCell::default(),
        ready: &RefCell::default(),
        language_number: 0,
    };
    let has_own_amounts =
        language.own.section("quantities").chain(language.own.section("units")).next().is_some();
    for mut forms in forms_by_phrasing(language) {
        let phrasing = &forms[0].1.phrasing;
        if errors.is_full() || (phrasing.is_own && errors.keep(check_names_field(speaker, &forms)).is_none())
        {
            continue;
        }
        errors.keep(forms.iter().try_for_each(|(choices, form)| check_known_names(speaker, choices, form)));
        let has_amount = |choices: &Choices| {
            choices.slot.operand_types(contract, choices.path).iter().any(|ty| ty.kind() == "quantity")
        };
        forms.retain(|(choices, form)| {
            (phrasing.is_own || (has_own_amounts && has_amount(choices)))
                && !(form.is_proved && language.is_unambiguous)
        });
        let is_reached = phrasing.is_reached.load(Ordering::Relaxed);
        match forms.into_iter().find_map(|(choices, form)| first_fault(speaker, choices, form)) {
            Some((fault, true)) if !is_reached => errors.push_unless_placed(fault),
            Some((fault, _)) => {
                let message = format!("on sample values, {}", fault.message);
                warnings.push(WarningKind::AmbiguousPhrasing, Diagnostic { message, ..fault });
            }
            None => {}
        }
    }
}

/// Gives a phrasing that is not plain each known name, so that a missing form shows before a row needs it.
fn check_known_names(speaker: Speaker, choices: &Choices, form: &Form) -> Result<(), Diagnostic> {
    if form.plan.is_some() || !form.phrasing.template.facts.inflects {
        return Ok(());
    }
    let contract = speaker.contract;
    let known = &speaker.language.engine.words.known;
    let types = choices.slot.operand_types(contract, choices.path);
    let is_known = |ty: &&Type| {
        !ty.contains(&|part| matches!(part, Type::Symbol(_) | Type::Text) && known.of(part).is_empty())
    };
    if !types.iter().all(is_known) {
        return Ok(());
    }
    let mut clause =
        sample_clause(contract, &choices.slot, choices.path, position_for(contract, choices, form));
    let most = contract.types.iter().map(|ty| known.of(ty).len()).max().unwrap_or(0);
    // One place takes each name while the others take each too, since one word may agree with another.
    let pairs = (0..most).flat_map(|offset| (0..most).map(move |first| (first, first + offset)));
    let rounds = pairs.flat_map(|pair| (0..types.len()).map(move |place| (place, pair)));
    for (place, (own, others)) in rounds.take(MOST_NAME_ROUNDS) {
        for (at, (ty, operand)) in types.iter().zip(&mut clause.operands).enumerate() {
            let which = if at == place { own } else { others };
            operand.value = operand.value.map_leaves(ty, &mut |ty, leaf| match known.of(ty) {
                [] => leaf.clone(),
                names => Value::Text(names[which % names.len()].clone()),
            });
        }
        if speaker.may_word(form, &clause) {
            speaker.check_forms(&clause, form)?;
        }
    }
    Ok(())
}

/// For each phrasing, its forms for the first fields that it can word.
fn forms_by_phrasing(language: &Language) -> Vec<Vec<(&Choices, &Form)>> {
    let mut all = Vec::new();
    for same_slot in language.catalogue.choices.chunk_by(|one, other| one.slot == other.slot) {
        let forms =
            same_slot.iter().flat_map(|choices| choices.forms.iter().map(move |form| (choices, form)));
        let mut forms: Vec<_> = forms.collect();
        forms.sort_by_key(|(_, form)| form.phrasing.number);
        let groups = forms.chunk_by(|(_, one), (_, other)| one.phrasing.number == other.phrasing.number);
        all.extend(groups.map(|forms| forms[..forms.len().min(MOST_FIELDS)].to_vec()));
    }
    all
}

/// The first fault that the form has on a sample, and whether that sample is the plainest.
fn first_fault(speaker: Speaker, choices: &Choices, form: &Form) -> Option<(Diagnostic, bool)> {
    let mut unwritten = None;
    let mut is_ever_written = false;
    for (clause, is_plainest) in samples(speaker, choices, form) {
        let mut spoken = Spoken::default();
        let mut text = String::new();
        if let Err(fault) = speaker.write_form(&mut text, &clause, form, None, &mut spoken) {
            // An inner sample may have no phrasing that applies, which is no fault of this one.
            if !matches!(fault.place, Place::Unknown) {
                unwritten.get_or_insert((fault, is_plainest));
            }
            continue;
        }
        is_ever_written = true;
        let mut checker = Checker { speaker, findings: &mut CheckFindings::default() };
        let mut tested = checker.test(&clause, &Voice::Form(form));
        if clause.slot != Slot::Initial {
            tested = tested.and_then(|()| checker.read_back_clause(&clause, &spoken, &text).map(drop));
        }
        if let Err(fault) = tested {
            return Some((fault, is_plainest));
        }
    }
    // A template may fail on values that the contract never gives it.
    let needs_real_values = form.phrasing.prints_state || form.phrasing.template.facts.inflects;
    unwritten.filter(|_| {
        !is_ever_written && !needs_real_values && !form.phrasing.is_reached.load(Ordering::Relaxed)
    })
}

/// The clauses that the form's guard allows, each with whether it is the plainest.
fn samples(speaker: Speaker, choices: &Choices, form: &Form) -> Vec<(Clause, bool)> {
    let contract = speaker.contract;
    let position = position_for(contract, choices, form);
    let mut plainest = sample_clause(contract, &choices.slot, choices.path, position);
    if choices.slot == Slot::Initial {
        let defaults = Clause::initial(contract, &contract.defaults());
        plainest = if keeps_invariants(contract, &plainest) { plainest } else { defaults };
    }
    let phrasing = &form.phrasing;
    let hints = Hints::new(&speaker.language.engine.words, phrasing.guard.as_ref(), &phrasing.template);
    let mut samples = vec![(plainest.clone(), true)];
    for (at, ty) in choices.slot.operand_types(contract, choices.path).into_iter().enumerate() {
        for operand in other_operands(ty, &hints)
            .into_iter()
            .filter(|operand| conform(ty, &operand.value).is_ok())
            .take(MOST_SAMPLES)
        {
            let mut clause = plainest.clone();
            clause.operands[at] = operand;
            samples.push((clause, false));
        }
    }
    let is_possible = |(clause, _): &(Clause, bool)| {
        speaker.may_word(form, clause) && (clause.slot != Slot::Initial || keeps_invariants(contract, clause))
    };
    samples.into_iter().filter(is_possible).take(MOST_SAMPLES).collect()
}

fn position_for(contract: &Contract, Choices { slot, .. }: &Choices, form: &Form) -> Position {
    let is_always_inner = matches!(slot, Slot::Test(_)) || slot.sibling_actions(contract).is_some();
    if form.may_stand(false) && !is_always_inner { Position::TOP } else { Position::TOP.inner() }
}

fn other_operands(ty: &Type, hints: &Hints) -> Vec<Operand> {
    let mut operands: Vec<Operand> = match ty.required() {
        Type::List(list) => [2, LONG_LIST]
            .map(|length| Value::list((0..length).map(|which| sample(&list.item, which)).collect()).into())
            .into(),
        Type::Quantity(quantity) => {
            let amounts = quantity.units.iter().flat_map(|unit| [unit.factor, unit.factor.saturating_add(1)]);
            amounts
                .map(|amount| Operand {
                    value: Value::Int(amount),
                    written: Some(quantity.in_largest_units(amount)),
                })
                .collect()
        }
        number => number
            .bounds()
            .map(|bounds| Value::Int(LARGE_NUMBER.clamp(bounds.min, bounds.max)).into())
            .into_iter()
            .collect(),
    };
    operands.extend(hints.mentioned(ty).into_iter().map(Operand::from));
    operands
}

fn sample_clause(contract: &Contract, slot: &Slot, path: Option<PathId>, position: Position) -> Clause {
    let operands = sample_operands(slot.operand_types(contract, path));
    let inner = |slot: Slot, path| sample_clause(contract, &slot, path, position.inner());
    let write = || inner(Slot::Edit(Verb::Set), path.or(Some(PathId::new(0))));
    let test = || {
        let mut tests = Test::ALL.map(Slot::Test).into_iter();
        let usable = tests.find_map(|slot| Some((*slot.paths(contract).first()?, slot)));
        usable.map_or_else(write, |(path, slot)| inner(slot, path))
    };
    let inner = match slot {
        Slot::Then | Slot::Dont => vec![write()],
        Slot::If => vec![test(), write()],
        Slot::IfElse => vec![test(), write(), inner(Slot::Edit(Verb::Keep), Some(PathId::new(0)))],
        _ => slot
            .inner_actions(contract)
            .into_iter()
            .map(|actions| inner(Slot::Routine(actions.start), None))
            .collect(),
    };
    Clause::new(slot.clone(), path, operands, inner, position)
}

/// Fails if a phrasing gives two fields the same text. Fields of different types share no value, so the other tests
/// would miss that.
fn check_names_field(speaker: Speaker, forms: &[(&Choices, &Form)]) -> Result<(), Diagnostic> {
    let contract = speaker.contract;
    // A later write of a chain need not name its field again, and a guard on the state may tell it.
    let is_tested = |(choices, form): &&(&Choices, &Form)| {
        choices.path.is_some() && choices.slot != Slot::Then && !form.phrasing.reads_state()
    };
    let clauses: Vec<(Clause, &Form)> = (forms.iter().filter(is_tested))
        .filter_map(|(choices, form)| Some((samples(speaker, choices, form).into_iter().next()?.0, *form)))
        .collect();
    for (at, (clause, form)) in clauses.iter().enumerate() {
        let template = &form.phrasing.template;
        let text_for = |path: Option<PathId>| {
            let variables = [speaker.variables(clause, form).ok()?, field_variables(contract, path)].concat();
            speaker.language.engine.try_render(template, Jinja::from_pairs(variables))
        };
        let text = text_for(clause.path);
        if let Some((other, _)) = clauses[at + 1..]
            .iter()
            .find(|(other, _)| text.is_some() && other.path != clause.path && text_for(other.path) == text)
        {
            let [one, other] =
                [clause, other].map(|clause| clause.path.map_or("", |at| &contract.paths[at].name));
            let message = format!("the fields `{one}` and `{other}` read alike in this phrasing");
            return Err(Diagnostic::at(&template.text.span(), message).hint(NAME_THE_FIELD));
        }
    }
    Ok(())
}
