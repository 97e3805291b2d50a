//! Words scenarios from phrasebooks. It never sees an answer.

mod book;
mod builtin;
mod cache;
mod context;
mod engine;
mod fidelity;
mod language;
mod own;
mod piece;
mod preamble;
mod probe;
mod prose;
mod say;
mod warnings;
mod watch;
mod worder;

use std::sync::Arc;

pub use builtin::built_in;
pub use language::Language;
pub use watch::greedy_template;
pub use worder::Worder;

use crate::check::Contract;
use crate::diagnostic::{Error, Result, Source};

/// The phrasebooks of a suite, checked against its contract.
pub struct Wording {
    pub languages: Vec<Language>,
    seed: u64,
    rendered: cache::SharedCache,
}

/// One language of a suite, with the suite's own book for it.
pub struct BookSource {
    pub language: String,
    /// Where the book is, or would be.
    pub path: String,
    pub source: Option<Arc<Source>>,
}

impl Wording {
    pub fn new(contract: &Contract, books: &[BookSource], seed: u64) -> Result<Wording> {
        let mut errors = Error::default();
        let mut languages = Vec::new();
        for book in books {
            let language = errors.keep(Language::new(contract, book));
            languages.extend(
                language.filter(|language| errors.keep(fidelity::check(contract, language)).is_some()),
            );
        }
        if languages.len() == books.len() && !books.is_empty() {
            errors.keep(preamble::check_rules(contract, &languages));
        }
        errors.or_ok(Wording { languages, seed, rendered: Default::default() })
    }

    /// The functions that the phrasebooks can ask.
    pub fn questions(&self, contract: &Contract) -> Vec<usize> {
        let is_worded =
            |at: &usize| self.languages.iter().any(|language| language.words(&piece::Slot::Routine(*at)));
        (0..contract.declared_routines)
            .filter(|&at| contract.routines[at].can_be_asked())
            .filter(is_worded)
            .collect()
    }
}
