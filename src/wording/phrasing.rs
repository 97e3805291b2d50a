//! A book's phrasings, compiled for each field that they can word.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use minijinja::Value as Jinja;
use minijinja::machinery::ast::{BinOpKind, Expr};

use super::book::RawPhrasing;
use super::clause::Situation;
use super::context::{fact_variables, field_variables};
use super::engine::{Engine, Template, Text};
use super::frame::SENTENCE_ENDS;
use super::plan::{self, Flat, Part, Printer, Printers};
use super::proof::{is_one_to_one, is_one_to_one_when_trimmed};
use super::quantities::Quantities;
use super::slot::Slot;
use crate::check::Contract;
use crate::diagnostic::{Diagnostic, Error};
use crate::value::{Name, Type};

pub struct Phrasing {
    pub slot: Slot,
    /// Its position among the phrasings of its key, from 1.
    pub number: usize,
    pub name: Option<Name>,
    pub on_request: bool,
    /// It is in the suite's own book.
    pub is_own: bool,
    pub template: Template,
    pub guard: Option<Guard>,
    /// It does more with an inner clause than print it.
    pub inspects_inner: bool,
    pub is_reached: AtomicBool,
}

pub struct Guard {
    pub template: Template,
    pub reads_state: bool,
    /// It reads the state, or a fact that follows from it.
    pub depends_on_state: bool,
    /// The parts joined by `and` that read only the field and the facts, and so can be worked out beforehand.
    fixed_parts: Vec<Template>,
    has_other_parts: bool,
}

/// A phrasing as it words one field, or all that it words if its slot names no field.
pub struct Form {
    /// Unique within a language.
    pub id: usize,
    pub phrasing: Arc<Phrasing>,
    /// By [`Situation`], whether the guard can hold.
    pub situations: [bool; 5],
    /// The guard must be run for each clause.
    pub has_open_guard: bool,
    /// Where the phrasing is plain.
    pub plan: Option<Vec<Part>>,
    /// Where its texts can be read back.
    pub flat: Option<Vec<Flat>>,
    pub is_proved: bool,
    pub twins: OnceLock<Twins>,
}

/// For an operand's position and a number, another number that a form prints alike there.
pub type Twins = foldhash::HashMap<(usize, i64), i64>;

/// The forms among which a clause of one slot and field chooses.
pub struct Choices {
    pub slot: Slot,
    pub path: Option<usize>,
    pub forms: Vec<Form>,
    /// Any of them can word any clause, wherever it stands.
    pub are_all_usual: bool,
}

/// All the phrasings of a language.
#[derive(Default)]
pub struct Catalogue {
    pub phrasings: Vec<Arc<Phrasing>>,
    pub choices: Vec<Choices>,
    /// The position among `choices`, by [`Slot::number`], and for remarks by name.
    numbered: Vec<Option<usize>>,
    remarks: HashMap<Name, usize>,
    forms: usize,
}

impl Catalogue {
    /// Adds the phrasings of one key. Those that this contract can never use are only checked.
    pub fn add(
        &mut self,
        contract: &Contract,
        (engine, quantities): (&mut Engine, &Quantities),
        slot: &Slot,
        raw: &[RawPhrasing],
        errors: &mut Error,
    ) {
        let paths = slot.paths(contract);
        let first = self.choices.len();
        for &path in paths.iter().filter(|_| !raw.is_empty()) {
            if let Slot::Remark(name) = slot {
                self.remarks.insert(name.clone(), self.choices.len());
            } else {
                let number = slot.number(path);
                self.numbered.resize(self.numbered.len().max(number + 1), None);
                self.numbered[number] = Some(self.choices.len());
            }
            self.choices.push(Choices { slot: slot.clone(), path, forms: Vec::new(), are_all_usual: false });
        }
        for (at, raw) in raw.iter().enumerate().filter(|(_, raw)| raw.is_own || !paths.is_empty()) {
            let Some(phrasing) = errors.keep(Phrasing::new(contract, engine, slot, at + 1, raw)) else {
                continue;
            };
            let phrasing = Arc::new(phrasing);
            let forms = errors
                .keep(phrasing.forms(contract, (engine, quantities), &paths, self.forms))
                .unwrap_or_default();
            self.forms += paths.len();
            if raw.is_own || forms.iter().any(Option::is_some) {
                self.phrasings.push(phrasing);
            }
            self.choices[first..]
                .iter_mut()
                .zip(forms)
                .for_each(|(choices, form)| choices.forms.extend(form));
        }
        for choices in &mut self.choices[first..] {
            let first = choices.forms.first().and_then(Form::is_sentence);
            let is_usual = |form: &Form| {
                form.phrasing.guard.is_none() && !form.phrasing.on_request && form.is_sentence() == first
            };
            choices.are_all_usual = first.is_some() && choices.forms.iter().all(is_usual);
        }
    }

    #[inline]
    pub fn find(&self, slot: &Slot, path: Option<usize>) -> Option<&Choices> {
        let position = match slot {
            Slot::Remark(name) => self.remarks.get(name).copied(),
            _ => self.numbered.get(slot.number(path)).copied().flatten(),
        };
        position.map(|at| &self.choices[at])
    }
}

impl Phrasing {
    fn new(
        contract: &Contract,
        engine: &mut Engine,
        slot: &Slot,
        number: usize,
        raw: &RawPhrasing,
    ) -> Result<Phrasing, Diagnostic> {
        let variables = slot.variables(contract);
        let inner_names = slot.inner_names(contract);
        let template = engine.add(&raw.text, &[&variables[..], &inner_names].concat())?;
        Ok(Phrasing {
            slot: slot.clone(),
            number,
            name: raw.name.clone(),
            on_request: raw.on_request,
            is_own: raw.is_own,
            guard: raw.when.as_ref().map(|when| Guard::new(engine, when, slot, &variables)).transpose()?,
            inspects_inner: inner_names.iter().any(|name| template.facts.inspected.contains(*name)),
            template,
            is_reached: AtomicBool::new(false),
        })
    }

    pub fn reads_state(&self) -> bool {
        self.guard.as_ref().is_some_and(|guard| guard.reads_state)
    }

    pub fn depends_on_state(&self) -> bool {
        self.guard.as_ref().is_some_and(|guard| guard.depends_on_state)
    }

    /// Its form for each path, unless its guard rules that field out. Ids start at `first_id`.
    fn forms(
        self: &Arc<Self>,
        contract: &Contract,
        (engine, quantities): (&Engine, &Quantities),
        paths: &[Option<usize>],
        first_id: usize,
    ) -> Result<Vec<Option<Form>>, Diagnostic> {
        let text = &self.template.text;
        let tree = engine.parse(text)?;
        let inner = self.slot.inner_names(contract).len();
        let printers = Printers { words: &engine.words, quantities };
        let form = |(at, &path): (usize, &Option<usize>)| {
            let situations = self
                .guard
                .as_ref()
                .map_or(Ok([true; 5]), |guard| guard.situations(contract, engine, path))?;
            if !situations.contains(&true) {
                return Ok(None);
            }
            let plan = plan::compile(contract, engine, quantities, (text, &tree), (&self.slot, path));
            if plan.as_deref().is_some_and(quotes_twice) {
                return Err(quoted_twice(text));
            }
            let types = self.slot.operand_types(contract, path);
            Ok(Some(Form {
                id: first_id + at,
                phrasing: self.clone(),
                situations,
                has_open_guard: self.guard.as_ref().is_some_and(|guard| guard.has_other_parts),
                is_proved: plan.as_ref().is_some_and(|parts| {
                    is_one_to_one(parts, &types, inner, printers)
                        || (self.slot == Slot::Initial && is_one_to_one_when_trimmed(parts, &types, printers))
                }),
                flat: plan.as_deref().and_then(plan::flatten),
                plan,
                twins: OnceLock::new(),
            }))
        };
        paths.iter().enumerate().map(form).collect()
    }
}

impl Form {
    /// Whether it ends as a sentence does, if that is the same for all operands.
    pub fn is_sentence(&self) -> Option<bool> {
        match self.plan.as_ref()?.last()? {
            Part::Text(end) => Some(end.ends_with(SENTENCE_ENDS)),
            Part::Hole(hole) if hole.printer == Printer::Json => Some(false),
            Part::Inner(_) => Some(false),
            _ => None,
        }
    }

    /// Whether its guard can hold inside another clause, or else outside one.
    pub fn may_stand(&self, is_nested: bool) -> bool {
        let mut situations =
            Situation::ALL.into_iter().filter(|situation| self.situations[*situation as usize]);
        situations.any(|situation| (situation == Situation::Nested) == is_nested)
    }
}

impl Guard {
    /// A parameter among `variables` hides a fact of the same name.
    fn new(engine: &mut Engine, text: &Text, slot: &Slot, variables: &[&str]) -> Result<Guard, Diagnostic> {
        let facts = Situation::FACTS.map(|(name, _)| name);
        let known = [variables, &facts, &["state"]].concat();
        let tree = Engine::parse_guard(text)?;
        let template = engine.keep(Template::testing(text, &tree)?, &known)?;
        let reads = |name: &str| template.facts.names.contains(name) && !variables.contains(&name);
        let is_fixed = |name: &String| match variables.contains(&&**name) {
            true => slot.names_a_field() && name != "value",
            false => facts.contains(&&**name),
        };
        let mut guard = Guard {
            reads_state: reads("state"),
            depends_on_state: ["state", "present", "absent", "restores"].into_iter().any(reads),
            fixed_parts: Vec::new(),
            has_other_parts: false,
            template,
        };
        let mut parts = vec![&tree];
        while let Some(part) = parts.pop() {
            if let Expr::BinOp(both) = part
                && matches!(both.op, BinOpKind::ScAnd)
            {
                parts.extend([&both.right, &both.left]);
                continue;
            }
            let part = Template::testing(text, part)?;
            match part.facts.names.iter().all(is_fixed) {
                true => guard.fixed_parts.push(engine.keep(part, &known)?),
                false => guard.has_other_parts = true,
            }
        }
        Ok(guard)
    }

    fn situations(
        &self,
        contract: &Contract,
        engine: &Engine,
        path: Option<usize>,
    ) -> Result<[bool; 5], Diagnostic> {
        let mut situations = [true; 5];
        for part in &self.fixed_parts {
            let reads_facts = Situation::FACTS.iter().any(|(name, _)| part.facts.names.contains(*name));
            let mut last = None;
            for situation in Situation::ALL {
                if situations[situation as usize] && (reads_facts || last.is_none()) {
                    let variables = [fact_variables(situation), field_variables(contract, path)].concat();
                    last = Some(engine.holds(part, Jinja::from_pairs(variables))?);
                }
                situations[situation as usize] &= last == Some(true);
            }
        }
        Ok(situations)
    }
}

pub const QUOTES: [(char, char); 3] = [('"', '"'), ('\'', '\''), ('“', '”')];

/// Whether quotes stand around a hole that always prints its own.
fn quotes_twice(parts: &[Part]) -> bool {
    let is_quoted = |three: &[Part]| match three {
        [Part::Text(before), Part::Hole(hole), Part::Text(after)] => {
            hole.printer == Printer::Json
                && matches!(hole.ty.required(), Type::Text | Type::Symbol(_) | Type::Enum(_))
                && QUOTES.iter().any(|(open, close)| before.ends_with(*open) && after.starts_with(*close))
        }
        _ => false,
    };
    parts.windows(3).any(is_quoted)
        || parts.iter().any(|part| match part {
            Part::If { then, otherwise, .. } => quotes_twice(then) || quotes_twice(otherwise),
            Part::Each(each) => quotes_twice(&each.body),
            _ => false,
        })
}

pub fn quoted_twice(text: &Text) -> Diagnostic {
    let hint = "text prints with its own quotes; remove those around `{{ … }}`";
    Diagnostic::at(&text.span(), "this phrasing quotes a value twice").hint(hint)
}
