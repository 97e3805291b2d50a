//! One language's phrasebook, compiled. The files beside this one hold its finished parts, and `assemble` builds it.

mod conversation;
mod preamble;
mod replies;
mod surround;
mod unnamed_key;

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashSet;

pub use conversation::{Conversation, Description};
pub use preamble::{GLOSSARY, NOTATION, Preamble, rule_text};
pub use replies::{ReplyBook, TEXT_KEYS, WORD_KEYS};
pub use surround::Surround;
pub use unnamed_key::{KEYED, UnnamedKey, names_column};

use super::builtin::{CONVERSATIONS, NOTATIONS, REPLIES};
use super::context::AmountStyle;
use super::engine::{Engine, Template};
use super::frame::Frame;
use super::joiners::Joiners;
use super::notation::WordedNotation;
use super::own::OwnBook;
use super::phrasing::Catalogue;
use super::plan::Printers;
use super::prose::TemplatePieces;
use super::quantities::Quantities;
use super::slot::Slot;
use super::style::Style;
use crate::check::{Contract, RoutineId, Scenario};
use crate::delivery::{Layout, Protocol};
use crate::diagnostic::Diagnostic;
use crate::reply::Reply;
use crate::value::quantity::Unit;
use crate::value::{Name, Type};

pub struct Language {
    pub name: String,
    pub layout: Layout,
    /// The layout of a user message that follows the preamble as a system message.
    pub layout_without_preamble: Layout,
    pub(super) layout_frame: Frame,
    pub(super) path: String,
    pub(super) engine: Engine,
    pub(super) catalogue: Catalogue,
    pub(super) quantities: Quantities,
    pub(super) joiners: Joiners,
    pub(super) own: OwnBook,
    pub(super) reply: Reply,
    pub(super) replies: ReplyBook,
    pub(super) protocol: Protocol,
    pub(super) conversation: Conversation,
    /// A sentence that starts with one of these keeps its case.
    pub(super) cased_names: HashSet<Name>,
    /// No instruction made of its plain phrasings can be read in two ways, as `grammar` has proved.
    pub(super) is_unambiguous: bool,
    /// What parts two steps stands in no phrasing or word, so two steps never read as others, whatever their names.
    pub(super) has_clear_breaks: bool,
    /// The language is unambiguous, and every phrasing of it is plain.
    pub(super) is_all_proved: bool,
    /// The types whose names it prints without quotes, or makes other words agree with. The type `text` can be one.
    pub(super) name_types: Vec<Type>,
    pub(super) theme: Option<Name>,
    /// The same book, compiled for each theme after the first.
    pub(super) later_themes: Vec<Language>,
    /// The book says `rules: none` or has rules that may all be empty, so a missing preamble is no error.
    pub(super) may_have_no_rules: bool,
    /// The preambles, by the function that a row asks, or by `None` for a row that asks for the state.
    pub(super) preambles: BTreeMap<Option<RoutineId>, Preamble>,
    /// In a conversation, the preambles that the delivery `prompt` would have.
    pub(super) prompt_preambles: Option<BTreeMap<Option<RoutineId>, Preamble>>,
    /// What the book's own rules say only in `turns` or `tools`.
    pub(super) conversation_rules: BTreeMap<Option<RoutineId>, Vec<String>>,
    /// The names of the rules that say something in any delivery.
    pub(super) rules: Vec<Name>,
    /// The names of the rules that say something in this delivery.
    pub(super) delivered_rules: Vec<Name>,
}

impl Language {
    /// Whether two neighbouring steps might be read as others, in a scenario with or without names that the proofs leave out.
    #[inline]
    pub(super) fn steps_may_merge(&self, has_unproved_names: bool) -> bool {
        !self.has_clear_breaks && (has_unproved_names || !self.is_all_proved)
    }

    /// The error for slots that the book has no phrasing for. `names` lists their keys, and the hint is about the
    /// `first`.
    pub(super) fn no_wording_error(&self, contract: &Contract, first: &Slot, names: &str) -> Diagnostic {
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

    /// Places a diagnostic in the file of this language's book.
    pub fn in_book(&self, problem: Diagnostic) -> Diagnostic {
        problem.in_file(Path::new(&self.path))
    }

    pub(super) fn has_phrasing_for(&self, slot: &Slot) -> bool {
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
        self.quantities.units.singular_and_plural(unit)
    }

    /// Every form of the book's word for a value, the one that prints first. `key` is as under `values`.
    pub fn forms_of(&self, key: &str) -> Vec<&str> {
        let lexicon = &self.engine.words.lexicon;
        lexicon.values.get(key).map(|entry| lexicon.forms_of(entry)).unwrap_or_default()
    }

    pub fn notation(&self, ty: &Type) -> Option<&WordedNotation> {
        self.quantities.notations.of(ty)
    }

    /// Whether the book prints names with no quotes, or has forms for them.
    pub fn words_names_as_prose(&self) -> bool {
        self.style().is_unquoted || self.engine.words.lexicon.inflects()
    }

    #[inline]
    pub(super) fn style(&self) -> &Style {
        &self.engine.words.style
    }

    pub fn preamble(&self, scenario: &Scenario) -> &str {
        self.themed(scenario)
            .preambles
            .get(&scenario.asked())
            .map_or("", |preamble| preamble.text_for(scenario))
    }

    /// The preamble of a single prompt, without its glossary and a built-in rule for replies. They name every name
    /// alike, and so are true of any variant.
    pub fn rules_for(&self, scenario: &Scenario) -> String {
        let themed = self.themed(scenario);
        let preamble = themed.prompt_preambles.as_ref().unwrap_or(&themed.preambles).get(&scenario.asked());
        let has_own_reply_rule = self.own.section("replies").any(|text| text.key == self.reply.word());
        let reply_rule = (!self.reply.is_json() && !has_own_reply_rule).then_some("answer");
        let general = [GLOSSARY].into_iter().chain(reply_rule).filter_map(|name| preamble?.rule(name));
        let text = preamble.map_or("", |preamble| preamble.text_for(scenario));
        general.fold(text.into(), |text: String, rule| text.replace(rule, ""))
    }

    /// All that the author wrote for conversations alone, with each text on a new line. It is the same in every
    /// delivery, so that they all have the same variants.
    pub fn conversation_texts_for(&self, scenario: &Scenario) -> String {
        let themed = self.themed(scenario);
        let rules = themed.conversation_rules.get(&scenario.asked()).into_iter().flatten().cloned();
        let tools = themed.conversation.descriptions.iter().map(|description| description.whole_text());
        let protocol =
            themed.own.section("conversation").map(|text| TemplatePieces::of(&text.source).prose());
        rules.chain(tools).chain(protocol).flat_map(|text| ["\n".into(), text]).collect()
    }

    /// The sections `replies`, `notation` and `conversation` of a built-in book, as YAML that can follow the rest of it.
    pub fn built_in_sections(language: &str) -> String {
        let text_in = |files: &[(&str, &'static str)]| {
            files.iter().find(|(name, _)| *name == language).map(|(_, text)| *text)
        };
        let indented = |line: &str| if line.is_empty() { "\n".into() } else { format!("  {line}\n") };
        let notation: String = text_in(&NOTATIONS).unwrap_or_default().lines().map(indented).collect();
        let [replies, conversation] =
            [&REPLIES[..], &CONVERSATIONS].map(|files| text_in(files).unwrap_or_default());
        format!("\n{replies}\nnotation:\n{notation}\n{conversation}")
    }

    /// How quantities are given to this template. They are spelled out only if it may ask for that.
    pub(super) fn amounts_for(&self, template: &Template) -> AmountStyle<'_> {
        AmountStyle::Words {
            engine: &self.engine,
            quantities: &self.quantities,
            spelled: template.facts.spells,
        }
    }
}
