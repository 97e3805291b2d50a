//! Dates, clock times and money in a language's words.

use minijinja::Value as Jinja;

use super::book::Book;
use super::engine::Engine;
use crate::check::Contract;
use crate::diagnostic::Error;
use crate::value::Type;

pub struct Notations;

/// How one language writes the values of one type.
pub struct Notation;

/// A stretch of the texts that a notation writes. Together they may match more texts than it writes, never fewer.
pub enum Stretch {
    /// One of these texts.
    OneOf(Vec<String>),
    /// Exactly so many digits, or one or more.
    Digits(Option<usize>),
    /// These stretches any number of times, or not at all.
    Repeated(Vec<Stretch>),
}

impl Notations {
    pub(super) fn new(_: &Contract, _: &mut Engine, _: &Book, _: &mut Error) -> Notations {
        Notations
    }

    /// `ty` may be optional.
    pub fn of(&self, _: &Type) -> Option<&Notation> {
        None
    }
}

impl Notation {
    /// `date`, `clock`, `datetime` or `money`.
    pub fn name(&self) -> &'static str {
        ""
    }

    /// A value as JSON has it, without the quotes.
    pub fn example(&self) -> String {
        String::new()
    }

    /// Different values must give different texts.
    pub fn write(&self, _: &mut String, _: i64) {}

    /// Each value whose text this text starts with, and the length of that.
    pub fn read(&self, _: &str) -> Vec<(i64, usize)> {
        Vec::new()
    }

    pub fn shape(&self) -> Vec<Stretch> {
        Vec::new()
    }

    /// What a template can read after a dot. `number` is added.
    pub fn attributes(&self, _: i64) -> Vec<(&'static str, Jinja)> {
        Vec::new()
    }
}
