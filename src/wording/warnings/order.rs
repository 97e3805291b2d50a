//! A list whose order is scored, and never stated.

use std::collections::BTreeSet;

use crate::analysis::{Order, Orders, ScoredList};
use crate::check::Contract;
use crate::diagnostic::Diagnostic;
use crate::wording::Language;
use crate::wording::preamble::own_sentences;
use crate::wording::prose::{Pieces, label, mentions, mentions_any, places_of, sentences};

/// Phrases that place an item in a list, whatever else their sentence says.
const PLACING: &str = "append|appends|appended|appending|prepend|prepends|prepended|sort|sorts|sorted|sorting|\
    alphabetical|alphabetically|ascending|descending|increasing|decreasing|chronological|chronologically|\
    reverse|reverses|reversed|reversing|position|positions|index|front|the back|on top|the top|bottom|the tail|\
    goes last|go last|comes last|come last|goes first|comes first|it last|them last|added last|listed last|\
    first to last|oldest first|newest first|latest first|earliest first|recent first|recent last|newest last|\
    largest first|smallest first|highest first|lowest first|oldest to|earliest to|smallest to|largest to|\
    lowest to|highest to|left to right|to the end|at the end of|it at the end|them at the end|goes at the end|\
    go at the end|added at the end|order in which|order they|order that|order of|order added|\
    末尾|队尾|队首|最后面|最前面|放在最后|排在|追加|排序|排列|升序|降序|倒序|逆序|先后|从小到大|从大到小|从早到晚|从左到右|顶部|底部|栈顶|位置|的顺序|\
    ans ende|hinten|sortiert|à la fin|trié|triés|al final|ordenados|ordenadas";

/// Words that state an order of items, unless their sentence is about the steps.
const ORDERING: &str = "ordered|顺序|次序|依次|reihenfolge|ordre|orden|ordem|ordine|порядке|順|순서";
const STEPS: &str =
    "step|steps|instruction|instructions|checks|步骤|指令|每一步|schritte|étapes|pasos|passos|passi|шаги";

/// These say nothing of any order.
const IDLE: [&str; 7] = [
    "in any order",
    "in order to",
    "in no particular order",
    "顺序不限",
    "任意顺序",
    "at the end of the steps",
    "beliebiger reihenfolge",
];

pub fn check(contract: &Contract, languages: &[Language], answers: &[Option<usize>]) -> Vec<Diagnostic> {
    let mut orders = Orders::new(contract);
    let mut warnings = Vec::new();
    for &asked in answers {
        let mut lists = orders.scored(asked);
        lists.retain(|list| !is_left_to_built_in_rules(contract, languages, asked, list));
        if lists.is_empty() {
            continue;
        }
        let statements: BTreeSet<String> =
            languages.iter().flat_map(|language| statements_of_order(contract, language, asked)).collect();
        let state = contract.shown.fields().iter().filter(|field| field.ty.key().is_some());
        let collections: Vec<String> = state.chain(&contract.trace).map(|field| label(&field.name)).collect();
        for list in lists {
            let source = if let Order::Follows { source, .. } = &list.order { source } else { &list.name };
            let is_about_it = |sentence: &String| {
                let is_named = |name: &str| {
                    mentions(sentence, name)
                        || name.strip_suffix('s').is_some_and(|one| mentions(sentence, one))
                };
                let names_another = collections.iter().any(|name| mentions(sentence, name));
                is_named(&label(&list.name)) || is_named(&label(source)) || asked.is_some() || !names_another
            };
            if !statements.iter().any(is_about_it) {
                warnings.push(warning(contract, asked, &list));
            }
        }
    }
    warnings
}

/// Whether the order needs no stating, or the rules `collections` and `ordering` state it.
fn is_left_to_built_in_rules(
    contract: &Contract,
    languages: &[Language],
    asked: Option<usize>,
    list: &ScoredList,
) -> bool {
    let all_state = |rule: &str| {
        languages
            .iter()
            .all(|language| language.preambles.get(&asked).is_some_and(|one| one.rule(rule).is_some()))
    };
    let is_kept_as_stated = |can_grow: bool| {
        !can_grow || all_state(if contract.has_operations() { "ordering" } else { "collections" })
    };
    match list.order {
        Order::Evident => true,
        Order::Kept(growth) | Order::Follows { growth, is_whole: true, .. } => {
            is_kept_as_stated(growth.can_grow)
        }
        Order::Follows { .. } | Order::Sorted { .. } => all_state("ordering"),
        Order::Unknown => false,
    }
}

/// The author's sentences that seem to give an order: in the rules, the operations and this question.
fn statements_of_order(contract: &Contract, language: &Language, asked: Option<usize>) -> Vec<String> {
    let rules = language.preambles.get(&asked).map_or(&[][..], |preamble| &preamble.rules);
    let question = asked.map(|at| contract.routines[at].name());
    let questions =
        language.own.section("questions").filter(|text| question.is_some_and(|name| *name == text.key));
    let phrasings = language.own.section("operations").chain(language.own.section("steps")).chain(questions);
    let mut found = own_sentences(language, rules);
    found.extend(phrasings.flat_map(|text| sentences(&Pieces::of(&text.source).prose())));
    found.retain(|sentence| states_an_order(sentence));
    found
}

fn states_an_order(sentence: &str) -> bool {
    let sentence = IDLE.iter().fold(sentence.to_string(), |rest, idle| rest.replace(idle, " "));
    // "In arrival order" and "keep their order", and not "the latest order".
    let is_an_order = |at: usize| {
        let mut before = sentence[..at].split_whitespace().rev().take(3);
        before.any(|word| ["in", "keep", "keeps", "its", "their", "same"].contains(&word))
    };
    let speaks_of_order = places_of(&sentence, "order").any(is_an_order) || mentions_any(&sentence, ORDERING);
    mentions_any(&sentence, PLACING) || speaks_of_order && !mentions_any(&sentence, STEPS)
}

fn warning(contract: &Contract, asked: Option<usize>, list: &ScoredList) -> Diagnostic {
    let what = match asked.map(|at| contract.routines[at].name()) {
        Some(function) if list.name == "answer" => format!("the answer to `{function}`"),
        Some(function) => format!("`{}` in the answer to `{function}`", list.name),
        None => format!("`{}`", list.name),
    };
    let advice = "say in a rule in what order its items stand, or write `unordered` after its type";
    let hint = match list.order {
        Order::Unknown => format!("scenc cannot work this order out; {advice}"),
        _ => advice.into(),
    };
    Diagnostic::at(&list.span, format!("the order of {what} is scored, and no rule states it")).hint(hint)
}
