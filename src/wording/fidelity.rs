//! The fidelity check: rendered with probe values, steps that differ must not read alike.
//!
//! It finds an operand that was dropped or hard-coded. It cannot prove that the words mean the step.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_128;

use super::Language;
use super::engine::Text;
use super::language::Phrasing;
use super::piece::{Frame, Piece, Situation, Slot, mark};
use super::probe::{neighbours, sample};
use crate::check::{Contract, Operand, Test, Verb, literal};
use crate::diagnostic::{Diagnostic, Error, Result, shorten};
use crate::value::{Type, Value, canonical, json, same_answer};

/// Fields are probed one by one, and a contract may have thousands.
const MOST_FIELDS: usize = 200;
const FIELDS_COMPARED: usize = 8;
const NAME_THE_FIELD: &str = "use `{{ field }}`, or limit it with `when: field == \"…\"`";

/// What a probe does. Two probes with one effect may read alike.
#[derive(Clone, PartialEq, Eq)]
struct Effect {
    slot: Slot,
    path: Option<usize>,
    values: Vec<Value>,
}

struct Checker<'a> {
    contract: &'a Contract,
    language: &'a Language,
    /// By the hash of the text, which may be long.
    seen: BTreeMap<u128, Effect>,
}

pub fn check(contract: &Contract, language: &Language) -> Result<()> {
    let mut errors = Error::default();
    let mut checker = Checker { contract, language, seen: BTreeMap::new() };
    if !contract.has_operations() {
        // A prohibition that adds no words would read as the step itself.
        let itself = Effect { slot: Slot::Remark("the step itself".into()), path: None, values: Vec::new() };
        checker.seen.insert(xxh3_128(mark(0).as_bytes()), itself);
    }
    for (slot, phrasings) in &language.phrasings {
        let probes = probes(contract, slot);
        for phrasing in phrasings {
            let mut each = probes.iter();
            let probed = each.try_for_each(|(path, operands)| checker.probe(slot, phrasing, *path, operands));
            errors.keep(probed.and_then(|()| checker.check_names_field(slot, phrasing, &probes)));
        }
    }
    errors.keep(check_initial(contract, language));
    errors.or_ok(())
}

/// A field, where the slot has one, and operands.
type Probe = (Option<usize>, Vec<Operand>);

fn probes(contract: &Contract, slot: &Slot) -> Vec<Probe> {
    let paths: Vec<Option<usize>> = match slot {
        Slot::Edit(_) | Slot::Then | Slot::Test(_) => {
            (0..contract.paths.len().min(MOST_FIELDS)).map(Some).collect()
        }
        _ => vec![None],
    };
    let mut probes = Vec::new();
    for (path, types) in
        paths.into_iter().filter_map(|path| Some((path, slot.operand_types(contract, path)?)))
    {
        // A guard may tie operands together, so several of them start from more than one point.
        for start in 0..if types.len() > 1 { 3 } else { 1 } {
            let base: Vec<Operand> =
                types.iter().enumerate().map(|(at, ty)| sample(ty, start + at).into()).collect();
            probes.push((path, base.clone()));
            for (at, ty) in types.iter().enumerate().filter(|(_, ty)| !is_hole(slot, ty)) {
                for operand in neighbours(ty, &base[at].value).into_iter().flat_map(|value| forms(ty, value))
                {
                    probes.push((path, [&base[..at], &[operand], &base[at + 1..]].concat()));
                }
            }
        }
    }
    probes
}

fn is_quoted_twice(text: &str, operands: &[Operand]) -> bool {
    let mut values = operands.iter().filter_map(|operand| operand.value.as_text());
    values.any(|value| {
        [('"', '"'), ('\'', '\''), ('“', '”')]
            .iter()
            .any(|(open, close)| text.contains(&format!("{open}\"{value}\"{close}")))
    })
}

fn is_hole(slot: &Slot, ty: &Type) -> bool {
    matches!((slot, ty), (Slot::Routine(_), Type::Action(_)))
}

/// The ways in which an operand can be written.
fn forms(ty: &Type, value: Value) -> Vec<Operand> {
    let mut written = vec![None];
    if let (Type::Quantity(quantity), Value::Int(amount)) = (ty.required(), &value)
        && quantity.units.get(1).is_some_and(|unit| *amount >= unit.factor)
    {
        written.extend(
            [Some(quantity.in_largest_units(*amount))]
                .into_iter()
                .chain(quantity.in_quarters(*amount).map(Some)),
        );
    }
    written.into_iter().map(|written| Operand { value: value.clone(), written }).collect()
}

impl Checker<'_> {
    fn probe(
        &mut self,
        slot: &Slot,
        phrasing: &Phrasing,
        path: Option<usize>,
        operands: &[Operand],
    ) -> Result<(), Diagnostic> {
        let mut piece = Piece { slot: slot.clone(), path, operands, situation: Situation::Plain };
        if !self.may_apply(phrasing, &mut piece)? {
            return Ok(());
        }
        let (text, source) =
            (self.language.render(self.contract, phrasing, &piece)?, &phrasing.template.text);
        let holes = slot.holes(self.contract);
        if let Some(hole) = Frame::new(&text, holes.len()).missing_hole(holes.len()) {
            let message = format!("this phrasing leaves out `{}`", holes[hole]);
            return Err(
                Diagnostic::at(&source.span(), message).hint(format!("add `{{{{ {} }}}}`", holes[hole]))
            );
        }
        if text.is_empty() {
            return Err(Diagnostic::at(&source.span(), "this phrasing says nothing")
                .hint("write its text, or limit it with `when`"));
        }
        if is_quoted_twice(&text, operands) {
            let hint = "text prints with its own quotes; remove those around `{{ … }}`";
            return Err(Diagnostic::at(&source.span(), "this phrasing quotes a value twice").hint(hint));
        }
        if matches!(slot, Slot::Remark(_)) {
            return Ok(());
        }
        let effect = self.effect(&piece);
        let key = xxh3_128(text.trim_end_matches(['.', '。']).as_bytes());
        let first = self.seen.entry(key).or_insert_with(|| effect.clone()).clone();
        if first == effect { Ok(()) } else { Err(self.reads_alike(source, &text, &first, &effect)) }
    }

    /// Fields of different types share no probe, so a text that ignores the field needs a test of its own.
    fn check_names_field(
        &self,
        slot: &Slot,
        phrasing: &Phrasing,
        probes: &[Probe],
    ) -> Result<(), Diagnostic> {
        let mut pieces: Vec<Piece> = Vec::new();
        for (path, operands) in probes.iter().filter(|(path, _)| path.is_some() && *slot != Slot::Then) {
            let mut piece = Piece { slot: slot.clone(), path: *path, operands, situation: Situation::Plain };
            if pieces.last().is_none_or(|last| last.path != *path) && self.may_apply(phrasing, &mut piece)? {
                pieces.push(piece);
            }
        }
        for (at, piece) in pieces.iter().enumerate() {
            let text = self.language.render(self.contract, phrasing, piece)?;
            for other in pieces[at + 1..].iter().take(FIELDS_COMPARED) {
                if self
                    .language
                    .render_for(self.contract, phrasing, piece, other.path)
                    .is_ok_and(|same| same == text)
                {
                    let [one, other] =
                        [piece, other].map(|piece| &self.contract.paths[piece.path.unwrap_or(0)].name);
                    let message = format!("the fields `{one}` and `{other}` read alike in this phrasing");
                    return Err(Diagnostic::at(&phrasing.template.text.span(), message).hint(NAME_THE_FIELD));
                }
            }
        }
        Ok(())
    }

    fn may_apply(&self, phrasing: &Phrasing, piece: &mut Piece) -> Result<bool, Diagnostic> {
        let Some(guard) = phrasing.guard.as_ref().filter(|_| !phrasing.guard_reads_state) else {
            return Ok(true);
        };
        let facts = Situation::FACTS.into_iter().filter(|(name, _)| guard.text.source.contains(name));
        for situation in [Situation::Plain].into_iter().chain(facts.map(|(_, situation)| situation)) {
            piece.situation = situation;
            if self.language.engine.holds(guard, piece.guard_context(self.contract, None)?)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn effect(&self, piece: &Piece) -> Effect {
        let types = piece.slot.operand_types(self.contract, piece.path).unwrap_or_default();
        let operands = types.iter().zip(piece.operands).filter(|(ty, _)| !is_hole(&piece.slot, ty));
        let values: Vec<Value> = operands.map(|(ty, operand)| canonical(ty, &operand.value)).collect();
        let ty = piece.path.map(|at| &self.contract.paths[at].ty);
        let (slot, values) = match (&piece.slot, values.as_slice(), ty) {
            (Slot::Edit(Verb::Correct), ..) => (Slot::Edit(Verb::Set), values),
            (Slot::Edit(Verb::Clear), _, Some(ty)) => {
                (Slot::Edit(Verb::Set), ty.cleared().into_iter().collect())
            }
            (Slot::Test(Test::NotEqual), [Value::Bool(truth)], Some(Type::Bool)) => {
                (Slot::Test(Test::Equal), vec![Value::Bool(!truth)])
            }
            // A later write of a chain need not name its field again, so fields that differ in
            // whether order counts must agree on the value: it is taken as written.
            (Slot::Then, [_], Some(ty)) => {
                return Effect {
                    slot: Slot::Then,
                    path: None,
                    values: vec![Value::text(json::to_string(ty, &piece.operands[0].value))],
                };
            }
            (slot, ..) => (slot.clone(), values),
        };
        Effect { slot, path: piece.path, values }
    }

    fn describe(&self, effect: &Effect) -> String {
        let types = effect.slot.operand_types(self.contract, effect.path).unwrap_or_default();
        let types = types.into_iter().filter(|ty| !is_hole(&effect.slot, ty));
        let values: Vec<String> = types.zip(&effect.values).map(|(ty, value)| literal(ty, value)).collect();
        let (key, values) = (effect.slot.key(self.contract).1, values.join(", "));
        let text = match (&effect.slot, effect.path.map(|at| &self.contract.paths[at].name)) {
            (Slot::Routine(_), _) => format!("{key}({values})"),
            (Slot::Then, _) => format!("then {}", effect.values[0].as_text().map_or("", |json| json)),
            (Slot::Test(_), Some(field)) => format!("{field} {key} {values}"),
            (Slot::Edit(Verb::Set), Some(field)) => format!("set {field} = {values}"),
            (_, Some(field)) => format!("{key} {field} {values}"),
            _ => key.into(),
        };
        shorten(text.trim_end(), 100)
    }

    fn reads_alike(&self, source: &Text, text: &str, first: &Effect, second: &Effect) -> Diagnostic {
        let shown: String = text
            .chars()
            .map(|one| if ('\u{fdd0}'..='\u{fdef}').contains(&one) { '…' } else { one })
            .collect();
        let differing = first.values.iter().zip(&second.values).position(|(one, other)| one != other);
        let variables = second.slot.variables(self.contract);
        let cure = match (first.slot == second.slot, first.path == second.path, differing) {
            (false, ..) => "word the two differently".into(),
            (_, false, _) => NAME_THE_FIELD.into(),
            (.., Some(at)) if second.path.is_none() && second.slot != Slot::Then => {
                format!("print `{{{{ {} }}}}` as it is, or limit the phrasing with `when`", variables[at])
            }
            _ => "print `{{ value }}` as it is, or limit the phrasing with `when`".to_string(),
        };
        let message = format!(
            "`{}` and `{}` read alike in `{}`",
            self.describe(first),
            self.describe(second),
            self.language.name
        );
        Diagnostic::at(&source.span(), message)
            .hint(format!("both become `{}`; {cure}", shorten(&shown, 120)))
    }
}

fn check_initial(contract: &Contract, language: &Language) -> Result<(), Diagnostic> {
    let Some(template) = &language.initial else { return Ok(()) };
    let (ty, base) = (&contract.shown, sample(&contract.shown, 0));
    let mut seen: BTreeMap<Option<u128>, Value> = BTreeMap::new();
    for state in [base.clone()].into_iter().chain(neighbours(ty, &base)) {
        let hash = language.initial_text(contract, &state)?.map(|text| xxh3_128(text.as_bytes()));
        let first = seen.entry(hash).or_insert_with(|| state.clone());
        if !same_answer(ty, first, &state) {
            let show = |state: &Value| shorten(&literal(ty, state), 160);
            let message = format!(
                "the initial states `{}` and `{}` read alike in `{}`",
                show(first),
                show(&state),
                language.name
            );
            return Err(Diagnostic::at(&template.text.span(), message)
                .hint("print every field, and every part of each"));
        }
    }
    Ok(())
}
