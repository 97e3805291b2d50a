//! A list whose order is scored, and never stated.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use crate::analysis::{Order, Orders, ScoredList};
use crate::check::{Contract, RoutineId};
use crate::delivery::Delivery;
use crate::diagnostic::Diagnostic;
use crate::wording::language::Language;
use crate::wording::own::OwnText;
use crate::wording::preamble::{ANSWER, JsonExchange, RESULT, own_sentences};
use crate::wording::prose::{Phrases, TemplatePieces, label, places_of, sentences};

/// Phrases that place an item in a list, whatever else their sentence says.
static PLACING: LazyLock<Phrases> = LazyLock::new(|| {
    phrases(
        "append|appends|appended|appending|prepend|prepends|prepended|sort|sorts|sorted|sorting|\
    alphabetical|alphabetically|a to z|ascending|descending|increasing order|decreasing order|chronological|\
    chronologically|reverse|reverses|reversed|reversing|position|positions|index|front|the back|on top|\
    the top|bottom|the tail|behind|fifo|lifo|first come|after the others|after those|after the last|\
    after everyone|before the others|goes last|go last|comes last|come last|goes first|comes first|it last|\
    them last|added last|listed last|listed first|first to last|oldest first|newest first|latest first|\
    earliest first|recent first|recent last|newest last|latest last|largest first|smallest first|\
    highest first|lowest first|oldest to|earliest to|smallest to|largest to|lowest to|highest to|\
    left to right|to the end|the end of|it at the end|them at the end|goes at the end|go at the end|\
    added at the end|order in which|order they|order that|in order of|in the order of|\
    末尾|队尾|队首|后面|最前面|到最后|在最后|排在|追加|排序|排列|升序|降序|倒序|逆序|先后|从小到大|从大到小|\
    从早到晚|从左到右|顶部|底部|栈顶|位置|\
    ans ende|hinten|sortiert|à la fin|trié|triés|al final|ordenados|ordenadas",
    )
});

/// Words that state an order of items, unless their sentence is about the steps.
static ORDERING: LazyLock<Phrases> = LazyLock::new(|| {
    phrases("the order of|ordered|顺序|次序|reihenfolge|ordre|orden|ordem|ordine|порядке|順|순서")
});
static STEPS: LazyLock<Phrases> = LazyLock::new(|| {
    phrases(
        "step|steps|instruction|instructions|checks|步骤|指令|每一步|schritte|étapes|pasos|passos|passi|шаги",
    )
});

/// These are said of steps and checks as often as of items, so they count only beside a list.
const IN_TURN: [&str; 5] = ["in the following order", "in this order", "in order", "按顺序", "依次"];
static LISTING: LazyLock<Phrases> = LazyLock::new(|| phrases("list|lists|listed|array|items|列出|列表|数组"));

/// These say nothing of any order.
const IRRELEVANT: [&str; 8] = [
    "in any order",
    "in order to",
    "in no particular order",
    "the end of the steps",
    "the end of the day",
    "顺序不限",
    "任意顺序",
    "beliebiger reihenfolge",
];

fn phrases(list: &str) -> Phrases {
    Phrases::new(list.split('|'))
}

/// A sentence of the author's that speaks of an order.
struct Statement {
    sentence: String,
    /// Whether that is an order of items, even if the sentence names no list.
    is_of_items: bool,
}

pub fn check(
    contract: &Contract,
    languages: &[&Language],
    answers: &[Option<RoutineId>],
    delivery: Delivery,
) -> Vec<Diagnostic> {
    let mut orders = Orders::new(contract);
    let state = contract.shown.fields().iter().filter(|field| field.ty.key().is_some());
    let collections: Vec<String> = state.chain(&contract.trace).map(|field| label(&field.name)).collect();
    let in_steps = OnceCell::new();
    let mut warnings = Vec::new();
    for &asked in answers {
        let mut lists = JsonExchange::new(contract, asked, delivery).scored_lists(&mut orders);
        lists.retain(|list| !is_left_to_built_in_rules(contract, languages, asked, list));
        if lists.is_empty() {
            continue;
        }
        let in_steps = in_steps.get_or_init(|| statements_in_steps(languages));
        let in_preambles = statements_for(contract, languages, asked);
        let (of_question, of_others): (Vec<_>, Vec<_>) =
            lists.into_iter().partition(|list| asked.is_some() && is_in_answer(list, delivery));
        let statements: Vec<&Statement> = in_preambles.iter().chain(in_steps).collect();
        // Whatever collection a sentence names, a question's list may come from it.
        let of_question = unstated(of_question, &statements, &[]);
        warnings.extend(of_question.iter().map(|list| warning(contract, asked, list)));
        let of_others = unstated(of_others, &statements, &collections);
        warnings.extend(of_others.iter().map(|list| warning(contract, None, list)));
    }
    warnings
}

/// A conversation also scores lists that are in the result of a step, or in the state.
fn is_in_answer(list: &ScoredList, delivery: Delivery) -> bool {
    list.name.starts_with(if delivery == Delivery::Tools { ANSWER } else { "answer" })
}

/// The lists whose order is not stated. A statement is about the lists that it names, or about all if it names none of
/// `collections`.
fn unstated(
    mut lists: Vec<ScoredList>,
    statements: &[&Statement],
    collections: &[String],
) -> Vec<ScoredList> {
    let of_items = || statements.iter().filter(|statement| statement.is_of_items);
    let collections = Phrases::new(collections);
    if of_items().any(|statement| !collections.are_in(&statement.sentence)) {
        return Vec::new();
    }
    let names = |list: &ScoredList| match &list.order {
        Order::Follows { source, .. } => vec![label(&list.name), label(source)],
        _ => vec![label(&list.name)],
    };
    let singular = |name: &String| name.strip_suffix('s').unwrap_or(name).to_string();
    let list_names = Phrases::new(lists.iter().flat_map(names));
    let item_names = Phrases::new(lists.iter().flat_map(names).map(|name| singular(&name)));
    let named: BTreeSet<&str> =
        statements.iter().flat_map(|one| list_names.found_in(&one.sentence)).collect();
    let items_named: BTreeSet<&str> = of_items().flat_map(|one| item_names.found_in(&one.sentence)).collect();
    lists.retain(|list| {
        !names(list).iter().any(|name| named.contains(&**name) || items_named.contains(&*singular(name)))
    });
    lists
}

/// Whether the order needs no stating, or the rules `collections` and `ordering` state it.
fn is_left_to_built_in_rules(
    contract: &Contract,
    languages: &[&Language],
    asked: Option<RoutineId>,
    list: &ScoredList,
) -> bool {
    let all_state = |rule: &str| {
        languages
            .iter()
            .copied()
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

fn statements_in_steps(languages: &[&Language]) -> Vec<Statement> {
    let books = languages.iter().copied().map(|language| &language.own);
    let phrasings = books.flat_map(|book| book.section("operations").chain(book.section("steps")));
    phrasings.flat_map(sentences_of).filter_map(Statement::new).collect()
}

/// The statements in the rules, and in the phrasings of this question.
fn statements_for(contract: &Contract, languages: &[&Language], asked: Option<RoutineId>) -> Vec<Statement> {
    let function = asked.map(|at| contract.routines[at].name());
    let mut statements = Vec::new();
    for language in languages {
        let rules = language.preambles.get(&asked).map_or(&[][..], |preamble| &preamble.rules);
        statements.extend(own_sentences(language, rules).into_iter().filter_map(Statement::new));
        let questions =
            language.own.section("questions").filter(|text| function.is_some_and(|name| *name == text.key));
        let in_question = questions.flat_map(sentences_of).filter_map(Statement::new);
        statements.extend(in_question.map(|statement| Statement { is_of_items: true, ..statement }));
    }
    statements
}

fn sentences_of(phrasing: &OwnText) -> Vec<String> {
    sentences(&TemplatePieces::of(&phrasing.source).prose())
}

impl Statement {
    fn new(sentence: String) -> Option<Statement> {
        let without = |text: &str, phrases: &[&str]| {
            phrases.iter().fold(text.to_string(), |rest, phrase| rest.replace(phrase, "|"))
        };
        let said = without(&sentence, &IRRELEVANT);
        if PLACING.are_in(&said) {
            return Some(Statement { sentence, is_of_items: true });
        }
        if STEPS.are_in(&said) {
            return None;
        }
        let rest = without(&said, &IN_TURN);
        // "In arrival order" and "keep their order", and not "the latest order".
        let is_an_order = |at: usize| {
            let mut before = rest[..at].split_whitespace().rev().take(3);
            before.any(|word| ["in", "keep", "keeps", "its", "their", "same"].contains(&word))
        };
        let is_firm = places_of(&rest, "order").any(is_an_order) || ORDERING.are_in(&rest);
        let is_of_items = is_firm || LISTING.are_in(&rest);
        (is_firm || rest != said).then_some(Statement { sentence, is_of_items })
    }
}

fn warning(contract: &Contract, asked: Option<RoutineId>, list: &ScoredList) -> Diagnostic {
    let what = match asked.map(|at| contract.routines[at].name()) {
        Some(function) if ["answer", ANSWER].contains(&&*list.name) => format!("the answer to `{function}`"),
        Some(function) => format!("`{}` in the answer to `{function}`", list.name),
        None if list.name == RESULT => "the result of a step".into(),
        None => format!("`{}`", list.name),
    };
    let advice = "say in a rule in what order its items stand, or write `unordered` after its type";
    let hint = match list.order {
        Order::Unknown => format!("scenc cannot work this order out; {advice}"),
        _ => advice.into(),
    };
    Diagnostic::at(&list.span, format!("the order of {what} is scored, and no rule states it")).hint(hint)
}
