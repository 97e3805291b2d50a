//! A language's words for replies that are not JSON.

use minijinja::Value as Jinja;

use super::Language;
use super::book::Book;
use super::engine::{Engine, Text};
use crate::check::Contract;
use crate::diagnostic::Error;
use crate::reply::Reply;

pub struct ReplyBook {
    /// Stands in place of the rule `answer`, unless the reply is JSON.
    pub(super) rule: Option<Text>,
}

impl ReplyBook {
    pub(super) fn new(_: &Contract, _: &mut Engine, _: &Book, _: Reply, _: &mut Error) -> ReplyBook {
        ReplyBook { rule: None }
    }

    /// What a rule reads as `replies`, where this function, or none, is asked.
    pub(super) fn for_rule(_: &Contract, _: Option<usize>, _: &Language) -> Jinja {
        Jinja::from(())
    }
}
