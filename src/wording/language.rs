//! One language's phrasebook, compiled.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashSet;

use super::book::{Book, RawPhrasing};
use super::context::Amounts;
use super::engine::{Engine, Text, Words};
use super::grammar::Grammar;
use super::joiners::{Frame, Joiners, fixed_text};
use super::own::OwnBook;
use super::phrasing::Catalogue;
use super::plan::Printers;
use super::quantities::Quantities;
use super::reply::ReplyBook;
use super::slot::Slot;
use super::{BookSource, preamble};
use crate::check::{Contract, RoutineKind, Scenario, Test};
use crate::diagnostic::{Diagnostic, Error, Result, listed};
use crate::reply::Reply;
use crate::value::quantity::Unit;
use crate::value::{Name, Type};

pub struct Language {
    pub name: String,
    /// The prompt, as a Python format string.
    pub layout: String,
    pub(super) layout_frame: Frame,
    pub(super) path: String,
    pub(super) engine: Engine,
    pub(super) catalogue: Catalogue,
    pub(super) quantities: Quantities,
    pub(super) joiners: Joiners,
    pub(super) own: OwnBook,
    pub(super) reply: Reply,
    pub replies: ReplyBook,
    /// A sentence that starts with one of these keeps its case.
    pub(super) cased_names: HashSet<Name>,
    /// See [`Grammar`].
    pub(super) is_unambiguous: bool,
    /// Two neighbouring steps might be read as others.
    pub(super) steps_may_merge: bool,
    /// By the function asked, if any.
    pub(super) preambles: BTreeMap<Option<usize>, preamble::Preamble>,
    /// The rules that say something.
    pub(super) rules: Vec<Name>,
}

impl Language {
    pub(super) fn new(contract: &Contract, source: &BookSource, reply: Reply) -> Result<Language> {
        let mut errors = Error::default();
        let mut book = Book::read(contract, &source.language, source.source.as_ref(), &mut errors);
        let is_read = errors.is_empty();
        let mut engine = Engine::new(contract.edition, Words::default())?;
        engine.set_words(Words {
            list: fixed_text(&engine, &book, "list", &mut errors),
            list_last: fixed_text(&engine, &book, "list_last", &mut errors),
            values: book.values.clone(),
        });
        let own = OwnBook::new(contract.edition, &source.language, book.own.as_ref());
        let quantities = Quantities::new(contract, &mut engine, &book, &own, &mut errors);
        let replies = ReplyBook::new(contract, &mut engine, &book, reply, &mut errors);
        if let Some(rule) = &replies.rule {
            book.set_rule("answer", rule.clone());
        }
        let initial = book.parts.get("initial").map(|text| {
            (
                Slot::Initial,
                vec![RawPhrasing {
                    name: None,
                    when: None,
                    on_request: false,
                    is_own: true,
                    text: text.clone(),
                }],
            )
        });
        let mut catalogue = Catalogue::default();
        for (slot, raw) in initial.iter().map(|(slot, raw)| (slot, raw)).chain(&book.phrasings) {
            catalogue.add(contract, (&mut engine, &quantities), slot, raw, &mut errors);
        }
        let joiners = Joiners::new(&engine, &book, &mut errors);
        let layout_frame = errors.keep(Frame::layout(&engine, &book)).unwrap_or_default();
        let printers = Printers { words: &engine.words, quantities: &quantities };
        let grammar = Grammar { contract, catalogue: &catalogue, joiners: &joiners, printers };
        let is_unambiguous = grammar.is_unambiguous();
        let mut forms = catalogue.choices.iter().flat_map(|choices| &choices.forms);
        let is_all_proved = is_unambiguous && forms.all(|form| form.plan.is_some());
        let mut language = Language {
            name: source.language.clone(),
            layout: layout_frame.format_string(),
            is_unambiguous,
            steps_may_merge: !is_all_proved && !grammar.has_clear_breaks(),
            layout_frame,
            path: source.path.clone(),
            engine,
            catalogue,
            quantities,
            joiners,
            own,
            reply,
            replies,
            cased_names: cased_names(contract),
            preambles: BTreeMap::new(),
            rules: Vec::new(),
        };
        errors.keep(preamble::write_preambles(contract, &book, &mut language));
        if is_read {
            errors.keep(language.check_complete(contract, &book));
        }
        errors.or_ok(language)
    }

    fn check_complete(&self, contract: &Contract, book: &Book) -> Result<(), Diagnostic> {
        let built_in =
            Slot::steps().chain(Test::ALL.map(Slot::Test)).filter(|slot| !slot.paths(contract).is_empty());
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
        let variables = [first.variables(contract), first.inner_names(contract)].concat();
        let example: String = variables.iter().map(|name| format!(" {{{{ {name} }}}}")).collect();
        let hint = match first {
            Slot::Routine(_) | Slot::Remark(_) => {
                format!("in `{}`, under `{section}:`, add a line such as `{key}: \"…{example}\"`", self.path)
            }
            _ => format!("add them to `{}`; `scenc phrasebook en` prints a book to translate", self.path),
        };
        Diagnostic::new(format!("`{}` has no wording for {names}", self.name)).hint(hint)
    }

    pub fn in_book(&self, problem: Diagnostic) -> Diagnostic {
        problem.in_file(Path::new(&self.path))
    }

    pub(super) fn words(&self, slot: &Slot) -> bool {
        self.catalogue.find(slot, None).is_some()
    }

    /// The book's word for each value, from `values`.
    pub fn value_words(&self) -> &BTreeMap<String, String> {
        &self.engine.words.values
    }

    #[inline]
    pub(super) fn printers(&self) -> Printers<'_> {
        Printers { words: &self.engine.words, quantities: &self.quantities }
    }

    pub(super) fn unit_words<'a>(&'a self, unit: &'a Unit) -> [&'a str; 2] {
        self.quantities.unit_words(unit)
    }

    /// The book as it words this scenario's theme.
    pub fn themed(&self, _: &Scenario) -> &Language {
        self
    }

    /// Every form of the book's word for a value, the one that prints first. `key` is as under `values`.
    pub(super) fn forms_of(&self, key: &str) -> Vec<&str> {
        self.engine.words.values.get(key).map(String::as_str).into_iter().collect()
    }

    pub fn preamble(&self, scenario: &Scenario) -> &str {
        self.preambles.get(&scenario.asked()).map_or("", |preamble| preamble.text_for(scenario))
    }

    /// Quantities as this template gets them.
    pub(super) fn amounts_for(&self, text: &Text) -> Amounts<'_> {
        Amounts::Words {
            engine: &self.engine,
            quantities: &self.quantities,
            spelled: text.source.contains("spelled"),
        }
    }
}

fn cased_names(contract: &Contract) -> HashSet<Name> {
    let members = contract.types.iter().flat_map(|ty| match ty {
        Type::Enum(declared) => declared.members.as_slice(),
        _ => &[],
    });
    let fields = contract.state.iter().map(|field| &field.name);
    fields.chain(members).cloned().chain(["null", "true", "false"].map(Name::new)).collect()
}
