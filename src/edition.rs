//! The editions of the language, and every switch between them.
//!
//! A released edition gives the same rows for ever, so a changed default needs a new one. All else that
//! differs is data: the built-in phrasebooks under `templates/builtin/`.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edition {
    #[default]
    First = 1,
    Second = 2,
}

impl Edition {
    pub const NEWEST: Edition = Edition::Second;

    pub fn from_number(number: u64) -> Option<Edition> {
        [Edition::First, Edition::Second].into_iter().find(|edition| edition.number() == number)
    }

    pub fn number(self) -> u64 {
        self as u64
    }
}
