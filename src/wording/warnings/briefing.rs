//! A book's own texts for a conversation, where they leave out something that a model is judged by.

use crate::check::{Contract, RoutineId};
use crate::delivery::Delivery;
use crate::diagnostic::Diagnostic;
use crate::wording::language::Language;
use crate::wording::own::OwnText;
use crate::wording::preamble::{marks_events, marks_no_result};

pub fn check(contract: &Contract, languages: &[&Language], answers: &[Option<RoutineId>]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for language in languages.iter().filter(|language| language.protocol.deliver.is_conversation()) {
        warnings.extend(unstated_replies(contract, language, answers));
        warnings.extend(kept_task(language, languages));
    }
    warnings
}

fn own_text<'l>(language: &'l Language, key: &str) -> Option<&'l OwnText> {
    language.own.section("conversation").find(|text| text.key == key)
}

/// The forms of reply that some turn calls for, and that the system message does not show.
fn unstated_replies(
    contract: &Contract,
    language: &Language,
    answers: &[Option<RoutineId>],
) -> Vec<Diagnostic> {
    let Some(step_reply) = own_text(language, "step_reply") else { return Vec::new() };
    let delivery = language.protocol.deliver;
    let is_left_out = |piece: &str| {
        let mut preambles = answers.iter().filter_map(|asked| language.preambles.get(asked));
        preambles.any(|preamble| !preamble.text.replace(' ', "").contains(piece))
    };
    let has_results = contract.trace.is_some();
    let has_empty_replies =
        !has_results || marks_no_result(contract, delivery) || marks_events(contract, delivery);
    let may_speak_of_arrays = step_reply.source.contains("steps_per_turn") || step_reply.source.contains('[');
    let gaps = [
        (has_results && is_left_out("result"), "the reply to a step is `{\"result\": …}`"),
        (has_empty_replies && is_left_out("{}"), "the reply to a step with no result is `{}`"),
        (
            has_results && language.protocol.steps_per_turn > 1 && !may_speak_of_arrays,
            "`result` is an array when a message can have several steps",
        ),
    ];
    let warning = |(_, unsaid): (bool, &str)| {
        let message = format!("in `{}`, `{}` does not say that {unsaid}", delivery.word(), language.name);
        let hint = "say so in `step_reply`, as the text that `scenc phrasebook en` prints does";
        Diagnostic::at(&step_reply.node.span(), message).hint(hint)
    };
    gaps.into_iter().filter(|(is_gap, _)| *is_gap).map(warning).collect()
}

/// A rule `task` that was written for one prompt, where another language tells the model to use the tools.
fn kept_task(language: &Language, languages: &[&Language]) -> Option<Diagnostic> {
    let rule = language.own.rule("task").filter(|rule| !rule.source.contains("deliver"))?;
    if language.protocol.deliver != Delivery::Tools || language.conversation.replaces_task {
        return None;
    }
    let other = languages.iter().find(|other| other.conversation.replaces_task)?;
    let message = format!(
        "in `tools`, `{}` keeps this rule, and `{}` has one about tools in its place",
        language.name, other.name
    );
    let hint = "translate `task` under `conversation` too; `scenc phrasebook en` prints it";
    Some(Diagnostic::at(&rule.node.span(), message).hint(hint))
}
