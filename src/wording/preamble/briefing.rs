//! The part of a system message that tells a model how the conversation goes, and how to reply.

use std::collections::BTreeMap;

use minijinja::Value as Jinja;

use super::{JsonExchange, Rule, describe, own_sentences};
use crate::analysis::Orders;
use crate::check::{Contract, RoutineKind, Side};
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::edition::Edition;
use crate::eval::Machine;
use crate::value::{Field, Name, Type};
use crate::wording::book::Book;
use crate::wording::built_in;
use crate::wording::engine::Template;
use crate::wording::language::Language;
use crate::wording::nodes::parse_built_in;
use crate::wording::prose::{folded, mentions};
use crate::wording::slot::Slot;
use crate::wording::template_text::TemplateText;

pub const BRIEFING_VARIABLES: [&str; 15] = [
    "deliver",
    "steps_per_turn",
    "calls_per_turn",
    "asks",
    "marks_events",
    "shows_state",
    "states_answer",
    "trace",
    "result_form",
    "answer_form",
    "marks_no_result",
    "ordered",
    "question_mark",
    "event_mark",
    "no_result_mark",
];

/// The section `conversation`, compiled, by key.
pub type ConversationRules = BTreeMap<String, Rule>;

pub struct Briefing {
    section: ConversationRules,
    /// A template that describes the JSON of its variable `type`.
    form: Option<Template>,
    /// Under `turns`, it stands in for a rule `answer` that the book leaves out.
    /// A prompt may do without one, but here a model must learn that its last reply is unlike the others.
    pub plain_answer: Option<TemplateText>,
}

pub struct BriefingText {
    pub task: Option<String>,
    pub protocol: String,
}

impl Briefing {
    pub fn new(
        contract: &Contract,
        book: &Book,
        section: ConversationRules,
        language: &mut Language,
    ) -> Result<Briefing> {
        let built_in = built_in_answer(contract.edition, &book.base);
        let own = book.rules.iter().find(|(name, _)| name == "answer").map(|(_, text)| text);
        let form = own.into_iter().chain(&built_in).find_map(form_in);
        let form = form.map(|text| language.engine.add(&text, &["type"])).transpose()?;
        let has_tools = language.protocol.deliver == Delivery::Tools;
        let has_own_task = language.own.section("conversation").any(|text| text.key == "task");
        let plain_answer = if language.reply.is_json() { built_in } else { language.replies.rule.clone() };
        let has_built_in_task = !language.own.has_rule("task") && !book.has_no_rules;
        language.conversation.replaces_task = has_tools && (has_own_task || has_built_in_task);
        Ok(Briefing { form, plain_answer: plain_answer.filter(|_| !has_tools), section })
    }

    /// `states_answer` says whether a rule for the final answer will follow.
    pub fn render(
        &self,
        exchange: &JsonExchange,
        rules: &[(Name, String)],
        states_answer: bool,
        language: &Language,
        machine: &mut Machine,
        orders: &mut Orders,
    ) -> Result<BriefingText, Diagnostic> {
        let JsonExchange { contract, asked, delivery, .. } = *exchange;
        let has_tools = delivery == Delivery::Tools;
        let result = contract.trace.as_ref().map(|trace| &trace.ty);
        let answer = asked.and_then(|at| contract.routines[at].result.as_ref());
        // The trace is named only where a model has met its name, in the answer or in the author's rules.
        let is_spoken_of = |trace: &&Field| {
            let name = folded(&trace.name);
            asked.is_none() && !has_tools
                || own_sentences(language, rules).iter().any(|text| mentions(text, &name))
        };
        let trace = contract.trace.as_ref().filter(is_spoken_of);
        let has_json_state = language.layout_frame.prints("initial_state") && !exchange.state.is_empty();
        let ordered = if has_tools { orders.behind_tools() } else { Vec::new() };
        let marks_events = marks_events(contract, delivery);
        let context = [
            ("deliver", Jinja::from(delivery.word())),
            ("steps_per_turn", language.protocol.steps_per_turn.into()),
            ("calls_per_turn", language.protocol.calls_per_turn.into()),
            ("asks", asked.is_some().into()),
            ("marks_events", marks_events.into()),
            (
                "shows_state",
                (!has_tools && (has_json_state || language.has_phrasing_for(&Slot::Initial))).into(),
            ),
            ("states_answer", states_answer.into()),
            ("trace", trace.map(|trace| &*trace.name).into()),
            ("result_form", self.form_of(result, language)?),
            ("answer_form", self.form_of(answer, language)?),
            ("marks_no_result", marks_no_result(contract, delivery).into()),
            ("ordered", ordered.into_iter().map(|list| list.name).collect::<Vec<_>>().into()),
            ("question_mark", language.conversation.question_mark.as_str().into()),
            ("event_mark", language.conversation.event_mark.as_str().into()),
            ("no_result_mark", language.conversation.no_result_mark.as_str().into()),
        ];
        let mut say = |key: &str| {
            let Some(rule) = self.section.get(key) else { return Ok(None) };
            for (name, ty) in [("result_form", result), ("answer_form", answer)] {
                if self.form.is_none() && ty.is_some() && rule.template.facts.given.contains(name) {
                    return Err(no_form(name, &rule.template.text));
                }
            }
            let text = rule.render(language, machine, &context)?;
            Ok(Some(text.trim().to_string()).filter(|text| !text.is_empty()))
        };
        let keys = [
            ("turns", !has_tools),
            ("requests", has_tools),
            ("tools", has_tools),
            ("events", marks_events),
            ("step_reply", true),
            ("last_reply", !has_tools),
            ("question_reply", has_tools && asked.is_some()),
        ];
        let mut paragraphs = Vec::new();
        for (key, _) in keys.into_iter().filter(|(_, applies)| *applies) {
            paragraphs.extend(say(key)?);
        }
        let task = if language.conversation.replaces_task { say("task")? } else { None };
        Ok(BriefingText { task, protocol: paragraphs.join("\n") })
    }

    fn form_of(&self, ty: Option<&Type>, language: &Language) -> Result<Jinja, Diagnostic> {
        let Some((form, ty)) = self.form.as_ref().zip(ty) else { return Ok(Jinja::from(())) };
        let text = language.engine.render(form, Jinja::from_pairs([("type", describe(ty, language))]))?;
        Ok(text.trim().into())
    }
}

pub fn marks_events(contract: &Contract, delivery: Delivery) -> bool {
    let mut operations = contract.routines_of(RoutineKind::Operation);
    delivery == Delivery::Tools && operations.any(|(_, one)| one.side == Side::World)
}

/// Whether steps with no result are marked. They are only where other steps have one. Under `tools`, an event has a
/// mark of its own.
pub fn marks_no_result(contract: &Contract, delivery: Delivery) -> bool {
    let is_event = |side| delivery == Delivery::Tools && side == Side::World;
    let mut operations = contract.routines_of(RoutineKind::Operation);
    contract.trace.is_some() && operations.any(|(_, one)| one.result.is_none() && !is_event(one.side))
}

fn no_form(variable: &str, text: &TemplateText) -> Diagnostic {
    let hint = "define the macro `form(type)` in the rule `answer`, as `scenc phrasebook en` does; or describe the JSON here";
    Diagnostic::at(&text.span(), format!("this book has no words for `{variable}`")).hint(hint)
}

/// The built-in rule `answer`. A language that the edition has no book for takes the newest edition's.
fn built_in_answer(edition: Edition, language: &str) -> Option<TemplateText> {
    let book = built_in(edition, language).or_else(|| built_in(Edition::NEWEST, language))?;
    let root = parse_built_in(language, book, &mut Error::default())?;
    TemplateText::from_node(root.get("rules")?.get("answer")?, &mut Error::default())
}

/// A template that calls the macro with which this rule `answer` describes a type, if it has one.
fn form_in(answer: &TemplateText) -> Option<TemplateText> {
    let source = &*answer.source;
    let call = match source.find("macro form(type)") {
        Some(start) => {
            let end = start + source[start..].find("endmacro")?;
            format!("{{% {}endmacro %}}{{{{ form(type) }}}}", &source[start..end])
        }
        // The Chinese books import their macro from the file `types`.
        None if source.contains(r#"from "types" import zh"#) => {
            r#"{% from "types" import zh %}{{ zh(type) }}"#.into()
        }
        None => return None,
    };
    Some(answer.with_source(&call))
}
