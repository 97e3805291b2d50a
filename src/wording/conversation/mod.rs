//! What a model reads only in `turns` and `tools`: the sections `conversation` and `tools` of a book.

mod messages;
mod tools;

use std::collections::BTreeMap;

use minijinja::Value as Jinja;

pub use messages::Cut;

use super::book::Book;
use super::builtin::CONVERSATIONS;
use super::language::Language;
use super::nodes::parse_built_in;
use super::preamble::{
    BRIEFING_VARIABLES, Briefing, ContractNames, ConversationRules, Rule, marks_events, marks_no_result,
};
use super::template_text::TemplateText;
use crate::check::Contract;
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, Error, Result, listed};
use crate::eval::Machine;
use crate::value::Json;

/// The keys whose texts go into the system message.
pub const BRIEFING_KEYS: [&str; 8] =
    ["task", "turns", "requests", "tools", "events", "step_reply", "last_reply", "question_reply"];
/// The keys whose texts go into the user messages. They have no variables.
pub const FIXED_KEYS: [&str; 4] = ["closing", "question_mark", "event_mark", "no_result_mark"];
const NOTE: &str = "parameter_note";

impl Language {
    /// The `tools` of a request. There are none unless the delivery is `tools`.
    pub fn tools(&self) -> &[Json] {
        &self.conversation.definitions
    }

    /// Checks the book's own two sections in any delivery. A conversation also gets its briefing.
    pub(super) fn read_conversation(&mut self, contract: &Contract, book: &Book) -> Result<Option<Briefing>> {
        let mut errors = Error::default();
        let names = ContractNames::new(contract);
        let mut machine = Machine::new(contract, contract.defaults());
        self.conversation.descriptions =
            tools::describe(contract, book, &names, &mut machine, self, &mut errors);
        let texts = read_texts(book, self.protocol.deliver, &mut errors);
        let mut section = ConversationRules::new();
        for (key, text) in &texts {
            let variables: &[&str] = match &**key {
                NOTE => &tools::NOTE_VARIABLES,
                key if FIXED_KEYS.contains(&key) => &[],
                _ => &BRIEFING_VARIABLES,
            };
            section.extend(
                errors.keep(Rule::compile(text, variables, &names, self)).map(|rule| (key.clone(), rule)),
            );
        }
        if !self.protocol.deliver.is_conversation() || !errors.is_empty() {
            return errors.or_ok(None);
        }

        let needed = needed_keys(contract, self.protocol.deliver);
        self.check_keys(&needed, &section)?;
        self.conversation.used =
            needed.into_iter().filter_map(|key| Some((key, texts.get(key)?.clone()))).collect();
        let mut fixed = |key: &str| self.fixed_text(key, &section, &mut machine);
        let closing = fixed("closing")?;
        let marks = [fixed("question_mark")?, fixed("event_mark")?, fixed("no_result_mark")?];
        check_marks_differ(&marks, &section)?;
        let [question_mark, event_mark, no_result_mark] = marks;
        self.conversation.closing = closing;
        self.conversation.question_mark = question_mark;
        self.conversation.event_mark = event_mark;
        self.conversation.no_result_mark = no_result_mark;
        if self.protocol.deliver == Delivery::Tools {
            self.conversation.definitions =
                tools::definitions(contract, section.get(NOTE), &mut machine, self)?;
        }
        Briefing::new(contract, book, section, self).map(Some)
    }

    fn check_keys(&self, needed: &[&str], section: &ConversationRules) -> Result<(), Diagnostic> {
        let missing: Vec<&&str> = needed.iter().filter(|key| !section.contains_key(**key)).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let message = format!(
            "`{}` cannot be delivered as `{}`, since it lacks these keys under `conversation`: {}",
            self.name,
            self.protocol.deliver.word(),
            listed(missing)
        );
        let hint = "`scenc phrasebook en` prints that section to translate";
        Err(self.in_book(Diagnostic::new(message).hint(hint)))
    }

    /// The text under one of the `FIXED_KEYS`. It is empty if the section lacks the key.
    fn fixed_text(
        &self,
        key: &str,
        section: &ConversationRules,
        machine: &mut Machine,
    ) -> Result<String, Diagnostic> {
        section.get(key).map_or(Ok(String::new()), |rule| {
            let hint = "write the words that the message is to have";
            render_filled(rule, &format!("`{key}` says nothing"), hint, machine, self)
        })
    }
}

fn check_marks_differ(marks: &[String; 3], section: &ConversationRules) -> Result<(), Diagnostic> {
    let keys = &FIXED_KEYS[1..];
    for (later, mark) in marks.iter().enumerate() {
        let earlier = marks[..later].iter().position(|other| other == mark);
        if let Some((earlier, rule)) = earlier.zip(section.get(keys[later])) {
            let message = format!("`{}` and `{}` are the same mark", keys[earlier], keys[later]);
            return Err(Diagnostic::at(&rule.template.text.span(), message).hint("give them different texts"));
        }
    }
    Ok(())
}

/// The text of a template that has no variables, and may not be blank.
fn render_filled(
    rule: &Rule,
    complaint: &str,
    hint: &str,
    machine: &mut Machine,
    language: &Language,
) -> Result<String, Diagnostic> {
    let no_variables: &[(&str, Jinja)] = &[];
    match rule.render(language, machine, no_variables)?.trim() {
        "" => Err(Diagnostic::at(&rule.template.text.span(), complaint).hint(hint)),
        text => Ok(text.into()),
    }
}

/// The book's own section, which in a conversation is laid over the built-in one.
fn read_texts(book: &Book, delivery: Delivery, errors: &mut Error) -> BTreeMap<String, TemplateText> {
    let built_in = CONVERSATIONS.iter().find(|(name, _)| delivery.is_conversation() && *name == book.base);
    let built_in =
        built_in.and_then(|(name, text)| parse_built_in(&format!("conversation/{name}"), text, errors));
    let built_in = built_in.as_ref().and_then(|root| root.get("conversation"));
    let keys = [&BRIEFING_KEYS[..], &FIXED_KEYS, &[NOTE]].concat();
    let mut texts = BTreeMap::new();
    for section in built_in.into_iter().chain(&book.conversation) {
        for (key, value) in section.fields(&keys, errors) {
            texts.extend(TemplateText::from_node(value, errors).map(|text| (key.into(), text)));
        }
    }
    texts
}

/// The keys that a conversation about this contract can use. `task` is never needed, since the rule of that name can
/// stand.
fn needed_keys(contract: &Contract, delivery: Delivery) -> Vec<&'static str> {
    let can_ask = contract.askable().next().is_some();
    let has_tools = delivery == Delivery::Tools;
    let keys = [
        ("turns", !has_tools),
        ("requests", has_tools),
        ("tools", has_tools),
        ("events", marks_events(contract, delivery)),
        ("step_reply", true),
        ("last_reply", !has_tools),
        ("question_reply", has_tools && can_ask),
        ("closing", !has_tools && !contract.answer.fields().is_empty()),
        ("question_mark", can_ask),
        ("event_mark", marks_events(contract, delivery)),
        ("no_result_mark", marks_no_result(contract, delivery)),
        (NOTE, has_tools && tools::needs_notes(contract)),
    ];
    keys.into_iter().filter(|(_, is_needed)| *is_needed).map(|(key, _)| key).collect()
}
