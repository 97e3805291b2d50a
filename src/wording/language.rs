//! One language's phrasebook, compiled.

use std::collections::BTreeMap;
use std::path::Path;

use minijinja::Value as Jinja;

use super::book::{Book, RawPhrasing};
use super::context::Amounts;
use super::engine::{Engine, Template, Text, Words};
use super::own::OwnBook;
use super::piece::{Frame, Piece, Situation, Slot, field_variables, mark};
use super::{BookSource, preamble};
use crate::check::{Contract, RoutineKind, Scenario, Test};
use crate::diagnostic::{Diagnostic, Error, Result, listed};
use crate::limits::FRAME_HOLES;
use crate::value::quantity::Unit;
use crate::value::{Name, Value};

const LAYOUT_SLOTS: [&str; 3] = ["preamble", "initial_state", "instruction"];

pub struct Language {
    pub name: String,
    /// The prompt, as a Python format string.
    pub layout: String,
    /// The book's word for a value, from `values`.
    pub value_words: BTreeMap<String, String>,
    pub(super) path: String,
    pub(super) engine: Engine,
    pub(super) phrasings: BTreeMap<Slot, Vec<Phrasing>>,
    pub(super) initial: Option<Template>,
    pub(super) written: Template,
    pub(super) spelled: Template,
    pub(super) joiners: Joiners,
    units: BTreeMap<String, [String; 2]>,
    /// By the function asked, if any.
    pub(super) preambles: BTreeMap<Option<usize>, preamble::Preamble>,
    pub(super) own: OwnBook,
    /// The rules that say something.
    pub(super) rules: Vec<Name>,
}

pub struct Phrasing {
    pub name: Option<Name>,
    pub guard: Option<Template>,
    pub guard_reads_state: bool,
    pub on_request: bool,
    pub template: Template,
}

#[derive(Default)]
pub struct Joiners {
    pub line: Frame,
    pub group: Frame,
    pub nested: Frame,
    pub full_stop: String,
    pub between_steps: String,
    pub between_rules: String,
    pub between_grouped: String,
    pub nothing: String,
}

impl Language {
    pub(super) fn new(contract: &Contract, source: &BookSource) -> Result<Language> {
        let mut errors = Error::default();
        let mut book = Book::read(contract, &source.language, source.source.as_ref(), &mut errors);
        let is_read = errors.is_empty();
        let plain = |key: &str| book.parts.get(key).map(|text| text.source.to_string()).unwrap_or_default();
        let mut engine = Engine::new(
            contract.edition,
            Words { list: plain("list"), list_last: plain("list_last"), values: book.values.clone() },
        )?;
        let mut phrasings = BTreeMap::new();
        for (slot, raw) in &book.phrasings {
            let compiled =
                raw.iter().filter_map(|raw| errors.keep(Phrasing::new(contract, slot, raw, &mut engine)));
            phrasings.insert(slot.clone(), compiled.collect());
        }
        let shown: Vec<&str> = contract.shown.fields().iter().map(|field| &*field.name).collect();
        let mut part = |key: &str, variables: &[&str]| {
            book.parts.get(key).and_then(|text| errors.keep(engine.add(text, variables)))
        };
        let (initial, written, spelled) =
            (part("initial", &shown), part("written", &["parts"]), part("spelled", &["parts"]));
        let (Some(written), Some(spelled)) = (written, spelled) else { return Err(errors) };
        let mut language = Language {
            name: source.language.clone(),
            layout: errors.keep(layout(&engine, &book)).unwrap_or_default(),
            joiners: joiners(&engine, &book, &mut errors),
            value_words: book.values.clone(),
            path: source.path.clone(),
            engine,
            phrasings,
            initial,
            written,
            spelled,
            units: std::mem::take(&mut book.units),
            preambles: BTreeMap::new(),
            own: OwnBook::new(&source.language, book.own.as_ref()),
            rules: Vec::new(),
        };
        errors.keep(preamble::write_preambles(contract, &book, &mut language));
        if is_read {
            errors.keep(language.check_complete(contract, &book));
        }
        errors.or_ok(language)
    }

    fn check_complete(&self, contract: &Contract, book: &Book) -> Result<(), Diagnostic> {
        let paths = || (0..contract.paths.len()).map(Some);
        let built_in = Slot::steps()
            .chain(Test::ALL.map(Slot::Test))
            .filter(|slot| paths().any(|path| slot.operand_types(contract, path).is_some()));
        let is_called =
            |at: &usize| contract.routines[*at].kind != RoutineKind::Function && contract.has_operations();
        let needed = built_in.chain((0..contract.declared_routines).filter(is_called).map(Slot::Routine));
        let missing: Vec<Slot> =
            needed.filter(|slot| book.phrasings.get(slot).is_none_or(Vec::is_empty)).collect();
        match missing.first() {
            Some(first) => {
                Err(self.unworded(contract, first, &listed(missing.iter().map(|slot| slot.key(contract).1))))
            }
            None => Ok(()),
        }
    }

    pub(super) fn unworded(&self, contract: &Contract, first: &Slot, names: &str) -> Diagnostic {
        let (section, key) = first.key(contract);
        let variables = [first.variables(contract), first.holes(contract)].concat();
        let example: String = variables.iter().map(|name| format!(" {{{{ {name} }}}}")).collect();
        let hint = match first {
            Slot::Routine(_) | Slot::Remark(_) => {
                format!("in `{}`, under `{section}:`, add a line such as `{key}: \"…{example}\"`", self.path)
            }
            _ => format!("add them to `{}`; `scenc phrasebook en` prints a book to translate", self.path),
        };
        Diagnostic::new(format!("`{}` has no wording for {names}", self.name)).hint(hint)
    }

    pub(super) fn in_book(&self, problem: Diagnostic) -> Diagnostic {
        problem.in_file(Path::new(&self.path))
    }

    pub(super) fn words(&self, slot: &Slot) -> bool {
        !self.phrasings_of(slot).is_empty()
    }

    pub(super) fn phrasings_of(&self, slot: &Slot) -> &[Phrasing] {
        self.phrasings.get(slot).map_or(&[], Vec::as_slice)
    }

    pub(super) fn unit_words<'a>(&'a self, unit: &'a Unit) -> [&'a str; 2] {
        self.units.get(&*unit.singular).map_or([&unit.singular, &unit.plural], |[one, many]| [one, many])
    }

    pub fn preamble(&self, scenario: &Scenario) -> &str {
        self.preambles.get(&scenario.asked()).map_or("", |preamble| preamble.text_for(scenario))
    }

    /// Spelling costs more than the rest of a phrasing, so it is done only for a template that says so.
    pub(super) fn amounts_for(&self, text: &Text) -> Amounts<'_> {
        Amounts::Words { language: self, spelled: text.source.contains("spelled") }
    }

    /// With a mark for each inner piece.
    pub(super) fn render(
        &self,
        contract: &Contract,
        phrasing: &Phrasing,
        piece: &Piece,
    ) -> Result<String, Diagnostic> {
        self.render_for(contract, phrasing, piece, piece.path)
    }

    /// As if the piece named this field.
    pub(super) fn render_for(
        &self,
        contract: &Contract,
        phrasing: &Phrasing,
        piece: &Piece,
        path: Option<usize>,
    ) -> Result<String, Diagnostic> {
        let holes = piece
            .slot
            .holes(contract)
            .into_iter()
            .enumerate()
            .map(|(hole, name)| (name, Jinja::from(mark(hole))));
        let variables = piece.variables(contract, self.amounts_for(&phrasing.template.text))?;
        Ok(self
            .engine
            .render(
                &phrasing.template,
                Jinja::from_pairs(variables.into_iter().chain(holes).chain(field_variables(contract, path))),
            )?
            .trim()
            .into())
    }

    /// The initial state in words, where the book words it.
    pub(super) fn initial_text(
        &self,
        contract: &Contract,
        shown: &Value,
    ) -> Result<Option<String>, Diagnostic> {
        let Some(template) = &self.initial else { return Ok(None) };
        let fields =
            self.amounts_for(&template.text).fields(contract.shown.fields(), shown.items().iter())?;
        Ok(Some(self.engine.render(template, Jinja::from_pairs(fields))?.trim().into()))
    }
}

impl Phrasing {
    fn new(
        contract: &Contract,
        slot: &Slot,
        raw: &RawPhrasing,
        engine: &mut Engine,
    ) -> Result<Phrasing, Diagnostic> {
        let variables = slot.variables(contract);
        let template = engine.add(&raw.text, &[variables.clone(), slot.holes(contract)].concat())?;
        let facts = Situation::FACTS.map(|(name, _)| name);
        let guard = raw
            .when
            .as_ref()
            .map(|when| engine.add_guard(when, &[&variables[..], &facts, &["state"]].concat()))
            .transpose()?;
        let guard_reads_state =
            guard.as_ref().is_some_and(|(_, reads_state)| *reads_state) && !variables.contains(&"state");
        Ok(Phrasing {
            name: raw.name.clone(),
            guard: guard.map(|(guard, _)| guard),
            guard_reads_state,
            on_request: raw.on_request,
            template,
        })
    }
}

/// Renders a part whose variables are all holes, of which those in `needed` must be used.
fn frame(
    engine: &Engine,
    book: &Book,
    key: &str,
    holes: &[&str],
    needed: &[&str],
) -> Result<Frame, Diagnostic> {
    let Some(text) = book.parts.get(key) else { return Ok(Frame::default()) };
    let marks = holes.iter().enumerate().map(|(hole, name)| (*name, Jinja::from(mark(hole))));
    let frame = Frame::new(&engine.render_text(text, marks.collect())?, holes.len());
    if frame.parts.len() > FRAME_HOLES {
        let message = format!("`{key}` passes the limit of {FRAME_HOLES} places for its variables");
        return Err(Diagnostic::at(&text.span(), message).hint("use each variable once"));
    }
    match needed.iter().find(|name| frame.parts.iter().all(|(_, hole)| holes[*hole] != **name)) {
        Some(&"initial_state") => {
            Err(Diagnostic::at(&text.span(), "this layout never shows the initial state")
                .hint("add `{{ initial_state }}`, or word the state under `initial:`"))
        }
        Some(name) => Err(Diagnostic::at(&text.span(), format!("`{key}` leaves out `{name}`"))
            .hint(format!("add `{{{{ {name} }}}}`"))),
        None => Ok(frame),
    }
}

fn layout(engine: &Engine, book: &Book) -> Result<String, Diagnostic> {
    let is_worded = book.parts.contains_key("initial");
    let needed: &[&str] = if is_worded { &["preamble", "instruction"] } else { &LAYOUT_SLOTS };
    let frame = frame(engine, book, "layout", &LAYOUT_SLOTS, needed)?;
    let escaped = |text: &str| text.replace('{', "{{").replace('}', "}}");
    let parts =
        frame.parts.iter().map(|(text, hole)| format!("{}{{{}}}", escaped(text), LAYOUT_SLOTS[*hole]));
    Ok(parts.chain([escaped(&frame.tail)]).collect())
}

fn joiners(engine: &Engine, book: &Book, errors: &mut Error) -> Joiners {
    let mut part = |key: &str, holes: &[&str]| {
        errors.keep(frame(engine, book, key, holes, &holes[..holes.len().min(1)])).unwrap_or_default()
    };
    Joiners {
        line: part("line", &["step", "number"]),
        group: part("group", &["steps"]),
        nested: part("nested", &["step"]),
        full_stop: part("full_stop", &[]).tail.into(),
        between_steps: part("between_steps", &[]).tail.into(),
        between_rules: part("between_rules", &[]).tail.into(),
        between_grouped: part("between_grouped", &[]).tail.into(),
        nothing: part("nothing", &[]).tail.into(),
    }
}
