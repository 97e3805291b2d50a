//! The built-in phrasebooks and macros, of which each edition has its own.

use crate::edition::Edition;

/// The languages with a built-in book. Edition 1 has only the first three.
pub const LANGUAGES: [&str; 7] = ["en", "zh", "mixed", "de", "es", "ja", "ru"];

pub struct BuiltIn {
    /// What every language starts from.
    pub common: &'static str,
    /// In the order of [`LANGUAGES`].
    books: &'static [&'static str],
    /// By the name that a template imports.
    pub macros: [(&'static str, &'static str); 2],
}

macro_rules! embedded {
    ($folder:literal, [$($book:literal),*]) => {
        BuiltIn {
            common: embedded!($folder, "common.yaml"),
            books: &[$(embedded!($folder, $book)),*],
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

macro_rules! sections {
    ($folder:literal: $($name:literal),*) => {
        [$(($name, include_str!(concat!("../../templates/builtin/", $folder, "/", $name, ".yaml")))),*]
    };
}

/// One section's YAML by language. The first entry, `common`, is what every language starts from.
type Sections = [(&'static str, &'static str); LANGUAGES.len() + 1];

// These serve every edition, since no earlier release has replies in words, dates, money or conversations.
pub const REPLIES: Sections = sections!("replies": "common", "en", "zh", "mixed", "de", "es", "ja", "ru");
pub const NOTATIONS: Sections = sections!("notation": "common", "en", "zh", "mixed", "de", "es", "ja", "ru");
pub const CONVERSATIONS: [(&str, &str); LANGUAGES.len()] =
    sections!("conversation": "en", "zh", "mixed", "de", "es", "ja", "ru");

impl BuiltIn {
    pub fn of(edition: Edition) -> BuiltIn {
        match edition {
            Edition::First => embedded!("edition-1", ["en.yaml", "zh.yaml", "mixed.yaml"]),
            Edition::Second => embedded!(
                "edition-2",
                ["en.yaml", "zh.yaml", "mixed.yaml", "de.yaml", "es.yaml", "ja.yaml", "ru.yaml"]
            ),
        }
    }
}

/// The languages that have a built-in book in this edition.
pub fn languages(edition: Edition) -> &'static [&'static str] {
    &LANGUAGES[..BuiltIn::of(edition).books.len()]
}

/// The text of a built-in book.
pub fn built_in(edition: Edition, language: &str) -> Option<&'static str> {
    languages(edition).iter().position(|name| *name == language).map(|at| BuiltIn::of(edition).books[at])
}
