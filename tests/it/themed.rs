//! Themes and fixed options in the language.
