//! A book's phrasings, compiled for each field that they can word.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use minijinja::machinery::ast::Stmt;

use super::book::RawPhrasing;
use super::clause::{Ends, Situation};
use super::context::{end_variables, field_variables};
use super::engine::{Engine, Quoting, Template};
use super::guard::Guard;
use super::plan::{self, Flat, PlanPart, PlanSubject, Printer, Printers, StateRead};
use super::proof::{is_one_to_one, is_one_to_one_when_trimmed};
use super::quantities::Quantities;
use super::slot::{SURROUNDINGS, Slot};
use super::style::Style;
use super::template_text::TemplateText;
use crate::check::{Contract, PathId};
use crate::diagnostic::{Diagnostic, Error};
use crate::value::{Name, Type};

pub struct Phrasing {
    pub slot: Slot,
    /// Its position among the phrasings of its key, from 1.
    pub number: usize,
    pub name: Option<Name>,
    /// It is used only by a step that names it with `@name`.
    pub on_request: bool,
    /// It is in the suite's own book.
    pub is_own: bool,
    pub template: Template,
    pub guard: Option<Guard>,
    /// It does more with an inner clause than print it.
    pub inspects_inner: bool,
    /// Its text reads the state.
    pub prints_state: bool,
    /// Its text or its guard reads `first` or `last`.
    pub reads_ends: bool,
    /// Some scenario has been worded with it.
    pub is_reached: AtomicBool,
}

/// A phrasing as it words one field, or all that it words if its slot names no field.
pub struct Form {
    /// Unique within a language.
    pub id: usize,
    pub phrasing: Arc<Phrasing>,
    /// By [`Situation`], whether the guard can hold.
    pub situations: [bool; 5],
    /// By [`Ends::index`], whether it can word a step at that place in a scenario.
    pub at_ends: [bool; 4],
    /// Whether it ends as a sentence does, if that is the same for all operands.
    pub is_sentence: Option<bool>,
    /// The guard must be run for each clause.
    pub has_open_guard: bool,
    /// Its plan, if the phrasing is plain.
    pub plan: Option<Vec<PlanPart>>,
    /// The parts of the state that the plan reads.
    pub state_reads: Vec<StateRead>,
    /// Each way through the plan, if the plan is simple enough for its texts to be read back.
    pub flat: Option<Vec<Flat>>,
    /// No two sets of operands give the same text.
    pub is_proved: bool,
    pub twins: OnceLock<NumberTwins>,
}

/// For an operand's position and a number, another number that a form prints alike there.
pub type NumberTwins = HashMap<(usize, i64), i64>;

/// The forms among which a clause of one slot and field chooses.
pub struct Choices {
    pub slot: Slot,
    pub path: Option<PathId>,
    pub forms: Vec<Form>,
    /// No form has a guard or any other limit, and all end alike, so the roll alone chooses among them.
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
    form_count: usize,
}

impl Catalogue {
    /// Adds the phrasings of one key. Those that this contract can never use are checked, and get no forms.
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
            let Some(tree) = errors.keep(engine.parse(&phrasing.template.text)) else { continue };
            let form_count_before = self.form_count;
            for choices in &mut self.choices[first..] {
                let Some(forms) =
                    errors.keep(phrasing.forms(contract, (engine, quantities), &tree, choices.path))
                else {
                    break;
                };
                for form in forms {
                    choices.forms.push(Form { id: self.form_count, ..form });
                    self.form_count += 1;
                }
            }
            if raw.is_own || self.form_count > form_count_before {
                self.phrasings.push(phrasing.clone());
            }
        }
        for choices in &mut self.choices[first..] {
            let first = choices.forms.first().and_then(|form| form.is_sentence);
            let is_usual = |form: &Form| {
                let Phrasing { guard, on_request, prints_state, reads_ends, .. } = &*form.phrasing;
                guard.is_none() && !on_request && !prints_state && !reads_ends && form.is_sentence == first
            };
            choices.are_all_usual = first.is_some() && choices.forms.iter().all(is_usual);
        }
    }

    /// Every form of every slot.
    pub fn forms(&self) -> impl Iterator<Item = &Form> {
        self.choices.iter().flat_map(|choices| &choices.forms)
    }

    #[inline]
    pub fn find(&self, slot: &Slot, path: Option<PathId>) -> Option<&Choices> {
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
        let own_names = [&variables[..], &inner_names].concat();
        let surroundings = if *slot == Slot::Initial { &[][..] } else { &SURROUNDINGS };
        let template =
            engine.add_quoting(&raw.text, &[&own_names[..], surroundings].concat(), Quoting::AsStyled)?;
        let guard = raw.when.as_ref().map(|when| Guard::new(engine, when, slot, &variables)).transpose()?;
        let reads = |template: &Template, name: &str| {
            surroundings.contains(&name) && template.facts.given.contains(name) && !own_names.contains(&name)
        };
        let reads_ends = (guard.iter().map(|guard| &guard.template).chain([&template]))
            .any(|template| reads(template, "first") || reads(template, "last"));
        Ok(Phrasing {
            slot: slot.clone(),
            number,
            name: raw.name.clone(),
            on_request: raw.on_request,
            is_own: raw.is_own,
            prints_state: reads(&template, "state"),
            reads_ends,
            guard,
            inspects_inner: inner_names.iter().any(|name| template.facts.inspected.contains(*name)),
            template,
            is_reached: AtomicBool::new(false),
        })
    }

    pub fn reads_state(&self) -> bool {
        self.prints_state || self.guard.as_ref().is_some_and(|guard| guard.reads_state)
    }

    pub fn depends_on_state(&self) -> bool {
        self.prints_state || self.guard.as_ref().is_some_and(|guard| guard.depends_on_state)
    }

    /// Its forms for one field: none if its guard rules the field out, and several if the first or last step reads otherwise.
    fn forms(
        self: &Arc<Self>,
        contract: &Contract,
        (engine, quantities): (&Engine, &Quantities),
        tree: &Stmt,
        path: Option<PathId>,
    ) -> Result<Vec<Form>, Diagnostic> {
        let text = &self.template.text;
        let inner = self.slot.inner_names(contract).len();
        let types = self.slot.operand_types(contract, path);
        let printers = Printers { words: &engine.words, quantities };
        let has_open_guard = self.guard.as_ref().is_some_and(|guard| guard.has_other_parts);
        let mut forms: Vec<Form> = Vec::new();
        for &ends in Ends::distinct(self.reads_ends) {
            let fixed = [end_variables(ends), field_variables(contract, path)].concat();
            let situations =
                self.guard.as_ref().map_or(Ok([true; 5]), |guard| guard.situations(engine, &fixed))?;
            if !situations.contains(&true) {
                continue;
            }
            let subject = PlanSubject { slot: &self.slot, path, fixed };
            let (plan, state_reads) =
                plan::compile(contract, engine, quantities, (text, tree), subject).unzip();
            let state_reads = state_reads.unwrap_or_default();
            if plan.as_deref().is_some_and(quotes_twice) {
                return Err(quoted_twice(text));
            }
            // Two forms with one text would be two ways to read it.
            let is_alike = |form: &&mut Form| {
                plan.is_some()
                    && form.plan == plan
                    && form.state_reads == state_reads
                    && form.situations == situations
            };
            if let Some(alike) = forms.iter_mut().find(is_alike) {
                alike.at_ends[ends.index()] = true;
                continue;
            }
            let is_proved = plan.as_ref().is_some_and(|parts| {
                is_one_to_one(parts, &types, inner, printers)
                    || (self.slot == Slot::Initial && is_one_to_one_when_trimmed(parts, &types, printers))
            });
            forms.push(Form {
                id: 0,
                phrasing: self.clone(),
                situations,
                at_ends: Ends::ALL.map(|other| other == ends || !self.reads_ends),
                has_open_guard,
                is_proved,
                is_sentence: plan.as_deref().and_then(|parts| is_sentence(parts, &engine.words.style)),
                flat: plan.as_deref().filter(|_| state_reads.is_empty()).and_then(plan::flatten),
                plan,
                state_reads,
                twins: OnceLock::new(),
            });
        }
        Ok(forms)
    }
}

/// Whether a plan's text ends as a sentence does. Gives nothing if that depends on the operands.
fn is_sentence(parts: &[PlanPart], style: &Style) -> Option<bool> {
    match parts.last()? {
        PlanPart::Text(end) => Some(style.is_sentence(end)),
        PlanPart::Hole(hole) if hole.printer == Printer::Json => Some(false),
        PlanPart::Inner(_) => Some(false),
        _ => None,
    }
}

impl Form {
    /// `actual` if the form can stand there, or else a place where it can.
    pub fn ends_near(&self, actual: Ends) -> Ends {
        [actual].into_iter().chain(Ends::ALL).find(|ends| self.at_ends[ends.index()]).unwrap_or(actual)
    }

    /// Whether its guard can hold inside another clause, or else outside one.
    pub fn may_stand(&self, is_nested: bool) -> bool {
        let mut situations =
            Situation::ALL.into_iter().filter(|situation| self.situations[*situation as usize]);
        situations.any(|situation| (situation == Situation::Nested) == is_nested)
    }
}

pub const QUOTES: [(char, char); 3] = [('"', '"'), ('\'', '\''), ('“', '”')];

/// Whether quotes stand around a hole that always prints its own.
fn quotes_twice(parts: &[PlanPart]) -> bool {
    let is_quoted = |three: &[PlanPart]| match three {
        [PlanPart::Text(before), PlanPart::Hole(hole), PlanPart::Text(after)] => {
            hole.printer == Printer::Json
                && matches!(hole.ty.required(), Type::Text | Type::Symbol(_) | Type::Enum(_))
                && QUOTES.iter().any(|(open, close)| before.ends_with(*open) && after.starts_with(*close))
        }
        _ => false,
    };
    parts.windows(3).any(is_quoted)
        || parts.iter().any(|part| match part {
            PlanPart::If { then, otherwise, .. } => quotes_twice(then) || quotes_twice(otherwise),
            PlanPart::Each(each) => quotes_twice(&each.body),
            _ => false,
        })
}

pub fn quoted_twice(text: &TemplateText) -> Diagnostic {
    let hint = "text prints with its own quotes; remove those around `{{ … }}`";
    Diagnostic::at(&text.span(), "this phrasing quotes a value twice").hint(hint)
}
