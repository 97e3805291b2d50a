//! Words scenarios from phrasebooks, and checks that each text has one meaning. It never sees an answer.
//!
//! These words recur in this module:
//!
//! - A *book* is a phrasebook. A suite's *own* book is laid over a *built-in* one.
//! - A *clause* is the part of a step that one template words, and its *operands* are the values in it.
//! - A *slot* is the key under which a book lists its *phrasings* for one kind of clause.
//! - A *form* is a phrasing as compiled for one field. In `lexicon`, it is the form of a word.
//! - A phrasing is *plain* if it compiles to a *plan* of texts and typed *holes*, which needs no template engine.
//! - A plan is *proved* if no two sets of operands can give the same text. Whatever is not proved is tested.
//! - A *roll* is the random number that chooses among a clause's phrasings.

// A book is read, and its templates are compiled and proved.
mod assemble;
mod book;
mod builtin;
mod context;
mod engine;
mod frame;
mod grammar;
mod guard;
mod joiners;
mod language;
mod lexicon;
mod marks;
mod missing;
mod nodes;
mod notation;
mod own;
mod phrasing;
mod plan;
mod plural;
mod proof;
mod quantities;
mod reply;
mod slot;
mod spacing;
mod style;
mod template_text;
mod theme;
mod themed;
mod units;

// The rules are written, and looked over.
mod conversation;
mod preamble;
mod prose;
mod warnings;

// A scenario is worded, and what was not proved is tested.
mod clause;
mod memo;
mod operand;
mod seeds;
mod sketch;
mod soundness;
mod speaker;
mod tally;
mod unproved_names;
mod worder;

use std::sync::Arc;

#[cfg(test)]
pub use book::KEYS as BOOK_KEYS;
pub use book::{JOINERS, PHRASING_KEYS, STYLE_KEYS};
pub use builtin::{LANGUAGES, built_in};
pub use conversation::{BRIEFING_KEYS, FIXED_KEYS};
pub use engine::FILTERS;
pub use language::{Language, TEXT_KEYS as REPLY_TEXT_KEYS, WORD_KEYS as REPLY_WORD_KEYS};
pub use missing::{MissingKey, built_in_step_keys, missing_keys};
pub use notation::NOTATION_KEYS;
pub use preamble::{BRIEFING_VARIABLES, RULE_VARIABLES};
pub use seeds::Seeds;
pub use soundness::{Claim, Claims};
pub use theme::THEMED as THEME_KEYS;
pub use worder::Worder;

use crate::check::{Contract, RoutineId};
use crate::delivery::Protocol;
use crate::diagnostic::{Error, Result, Source, Warnings};
use crate::reply::Reply;
use crate::turnstile::map_on_threads;
use crate::value::Name;

/// Checking the phrasebooks is most of the time that a suite takes to load.
const BOOKS_AT_ONCE: usize = 4;

/// The phrasebooks of a suite, checked against its contract.
pub struct Wording {
    pub languages: Vec<Language>,
    /// The themes that the books define.
    pub themes: Vec<Name>,
    /// The themes that the `generate` block names.
    pub drawn_themes: Vec<Name>,
    pub protocol: Protocol,
    seed: u64,
}

/// One language of a suite, with the suite's own book for it.
pub struct BookSource {
    pub language: String,
    /// Where the book is, or would be.
    pub path: String,
    pub source: Option<Arc<Source>>,
    /// The files of macros that the suite's books import, by name. Each comes after those that it imports.
    pub shared: Vec<(String, Arc<Source>)>,
}

impl Wording {
    pub fn new(
        contract: &Contract,
        books: &[BookSource],
        seed: u64,
        reply: Reply,
        protocol: Protocol,
    ) -> Result<Wording> {
        let mut errors = Error::default();
        let checked =
            map_on_threads(BOOKS_AT_ONCE, books, |book| Language::new(contract, book, reply, protocol));
        let languages: Vec<Language> =
            checked.into_iter().filter_map(|language| errors.keep(language)).collect();
        let themes = themed::shared_themes(&languages, &mut errors);
        let drawn_themes = contract.generate.themes.iter().map(|theme| theme.text.clone()).collect();
        let wording = Wording { languages, themes, drawn_themes, protocol, seed };
        for theme in &contract.generate.themes {
            errors.keep(wording.check_theme(&theme.text).map_err(|unknown| unknown.or_at(Some(&theme.span))));
        }
        if errors.is_empty() && !books.is_empty() {
            for languages in wording.by_theme() {
                errors.keep(preamble::check_rules(contract, &languages));
            }
        }
        errors.or_ok(wording)
    }

    /// Tries each phrasing on sample values. Call it after the written scenarios have been worded, since a fault is
    /// only a warning in a phrasing that they have used.
    pub fn try_samples(&self, contract: &Contract, errors: &mut Error, warnings: &mut Warnings) {
        for language in self.languages.iter().flat_map(Language::in_each_theme) {
            soundness::try_samples(contract, language, errors, warnings);
        }
    }

    /// The functions that can be asked, and that some book has a phrasing for.
    pub fn questions(&self, contract: &Contract) -> Vec<RoutineId> {
        let is_worded = |at: &RoutineId| {
            self.languages.iter().any(|language| language.has_phrasing_for(&slot::Slot::Routine(*at)))
        };
        contract.askable().filter(is_worded).collect()
    }
}
