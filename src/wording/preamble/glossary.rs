//! The names that the steps give in the book's words, and that JSON holds as they are.

use minijinja::Value as Jinja;

use super::JsonExchange;
use crate::delivery::Delivery;
use crate::reply::Reply;
use crate::value::{Name, Type};
use crate::wording::language::Language;
use crate::wording::plan::{self, PlanPart, Printer};

/// The names that stand in JSON which is shown or must be written, each with the book's word for it.
pub fn names(exchange: &JsonExchange, language: &Language) -> Vec<(Name, String)> {
    let JsonExchange { contract, asked, .. } = *exchange;
    let words = &language.engine.words;
    let shown = language.layout_frame.prints("initial_state").then_some(&contract.shown);
    let answer = contract.answer_type(asked);
    // Options are in the book's words, unless the answer has parts with names.
    let has_named_parts =
        |ty: &Type| ty.contains(&|part| matches!(part, Type::Record(_) | Type::Map(_) | Type::Action(_)));
    let is_json = match language.reply {
        Reply::Json => true,
        Reply::Choice => asked.is_none() || answer.parts().into_iter().any(has_named_parts),
        Reply::Text => false,
    };
    let answered = is_json.then_some(answer);
    let in_prompt = shown.into_iter().chain(answered).filter(|_| exchange.delivery != Delivery::Tools);
    let in_json: Vec<&Type> = in_prompt.chain(exchange.types_in_conversation()).collect();
    let is_in_json = |ty: &&Type| {
        let is_it = |part: &Type| part.name() == ty.name() && part.kind() == ty.kind();
        in_json.iter().any(|json| json.contains(&is_it))
    };
    let is_member = |name: &Name| contract.types.iter().any(|ty| words.known.of(ty).contains(name));
    let mut names: Vec<(Name, String)> = Vec::new();
    for ty in contract.types.iter().filter(|ty| is_worded(language, ty)).filter(is_in_json) {
        let mut of_type = words.known.of(ty).to_vec();
        // A name that is in no pool could be of any symbol type.
        if let Type::Symbol(_) = ty {
            of_type.extend(words.entries().map(|(name, _)| name).filter(|name| !is_member(name)));
        }
        for name in of_type {
            let word = words.word_for(&name).filter(|word| *word != name.as_str());
            if let Some(word) = word.filter(|_| names.iter().all(|(known, _)| *known != name)) {
                names.push((name, word.into()));
            }
        }
    }
    names
}

/// Whether some phrasing may print a value of this type as the book's word.
fn is_worded(language: &Language, ty: &Type) -> bool {
    let mut forms = language.catalogue.forms();
    matches!(ty, Type::Symbol(_) | Type::Enum(_))
        && !language.engine.words.values.is_empty()
        && forms.any(|form| {
            let template = &form.phrasing.template;
            let Some(parts) = &form.plan else {
                let uses_words = template.facts.inflects || template.text.source.contains("bare");
                return form.phrasing.is_own && (uses_words || language.style().is_unquoted);
            };
            let mut is_found = false;
            plan::walk(parts, &mut |part| {
                is_found |= matches!(part, PlanPart::Hole(hole) if hole.printer != Printer::Json && hole.ty.required().name() == ty.name());
            });
            is_found
        })
}

/// What a rule reads as `schema.glossary`.
pub fn describe(names: &[(Name, String)]) -> Jinja {
    let one = |(name, word): &(Name, String)| {
        Jinja::from_pairs([("name", Jinja::from_safe_string(name.to_string())), ("word", word.into())])
    };
    names.iter().map(one).collect::<Vec<_>>().into()
}
