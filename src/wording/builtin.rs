//! The built-in phrasebooks and macros, of which each edition has its own.

use crate::edition::Edition;

pub const LANGUAGES: [&str; 3] = ["en", "zh", "mixed"];

pub struct BuiltIn {
    /// What every language starts from.
    pub common: &'static str,
    /// In the order of [`LANGUAGES`].
    books: [&'static str; 3],
    /// By the name that a template imports.
    pub macros: [(&'static str, &'static str); 2],
}

macro_rules! embedded {
    ($folder:literal) => {
        BuiltIn {
            common: embedded!($folder, "common.yaml"),
            books: [
                embedded!($folder, "en.yaml"),
                embedded!($folder, "zh.yaml"),
                embedded!($folder, "mixed.yaml"),
            ],
            macros: [
                ("numbers", embedded!($folder, "numbers.jinja")),
                ("types", embedded!($folder, "types.jinja")),
            ],
        }
    };
    ($folder:literal, $file:literal) => {
        include_str!(concat!("../../templates/builtin/", $folder, "/", $file))
    };
}

impl BuiltIn {
    pub fn of(edition: Edition) -> BuiltIn {
        match edition {
            Edition::First => embedded!("edition-1"),
            Edition::Second => embedded!("edition-2"),
        }
    }
}

/// The text of a built-in book.
pub fn built_in(edition: Edition, language: &str) -> Option<&'static str> {
    LANGUAGES.iter().position(|name| *name == language).map(|at| BuiltIn::of(edition).books[at])
}
