//! The key of each table, and whether a reader can tell which column "the entry …" means.

use minijinja::Value as Jinja;

use super::{JsonExchange, own_sentences};
use crate::analysis::parts_of;
use crate::check::{Contract, Path, Role, RoutineId};
use crate::value::{Field, ListKind, Name, Type};
use crate::wording::book::Book;
use crate::wording::language::{KEYED, Language, UnnamedKey, names_column, rule_text};
use crate::wording::prose::{clauses, folded, label, mentions, mentions_any, places_of};
use crate::wording::slot::Slot;

/// With one of these, a clause that names one column alone says that it is the key.
const KEY_WORDS: &str = "key|keyed|identified|identifies|identify|identifier|unique|for each|per|by|\
    为键|作键|主键|的键|标识|识别|唯一|每个|按";

/// A table's columns, and the position of its key.
fn columns(ty: &Type) -> Option<(&[Field], usize)> {
    let Type::List(list) = ty else { return None };
    let ListKind::Table(key) = list.kind else { return None };
    Some((list.item.fields(), key))
}

/// The tables whose key none of these rules names.
pub fn unnamed(
    contract: &Contract,
    asked: Option<RoutineId>,
    book: &Book,
    language: &Language,
    rules: &[(Name, String)],
) -> Vec<UnnamedKey> {
    let is_built_in = |rule: &str| rule_text(rules, rule).is_some() && !language.own.has_rule(rule);
    let mut tables =
        contract.paths_with_ids().filter_map(|(at, path)| Some((at, path, columns(&path.ty)?))).peekable();
    if tables.peek().is_none() || is_built_in("entry-keys") {
        return Vec::new();
    }
    let sentences = own_sentences(language, rules);
    let mut unnamed = Vec::new();
    for (at, path, (columns, key)) in tables {
        // The built-in rule `answer` gives the key of each table that it describes.
        let is_described =
            asked.is_none() && contract.state[path.field].role == Role::Answered && is_built_in("answer");
        let key = &columns[key].name;
        let rivals: Vec<&Field> = columns.iter().filter(|column| column.name != *key).collect();
        if is_described || is_named_in(&sentences, path, key, &rivals, language) {
            continue;
        }
        let is_silent = |slot: &Slot| {
            book.phrasings.get(slot).into_iter().flatten().any(|phrasing| {
                !language.own.texts.iter().any(|own| own.source == phrasing.text.source)
                    || !names_column(&phrasing.text.source, key)
            })
        };
        unnamed.push(UnnamedKey {
            path: at,
            key: key.clone(),
            rivals: rivals.iter().map(|rival| rival.ty.clone()).collect(),
            silent: KEYED.into_iter().filter(is_silent).collect(),
        });
    }
    unnamed
}

fn is_named_in(
    sentences: &[String],
    table: &Path,
    key: &str,
    rivals: &[&Field],
    language: &Language,
) -> bool {
    let key = folded(key);
    let rivals: Vec<String> = rivals.iter().map(|rival| folded(&rival.name)).collect();
    if !language.own.is_understood() {
        // The words of this language are not known, so it is enough that the rules single the key out.
        let count = |column: &str| {
            sentences.iter().map(|sentence| places_of(sentence, column).count()).sum::<usize>()
        };
        return rivals.iter().all(|rival| count(rival) < count(&key));
    }
    let table = label(&table.name);
    let singles_out =
        |clause: &&str| mentions(clause, &key) && !rivals.iter().any(|rival| mentions(clause, rival));
    let speaks_of_entries = |clause: &str| {
        mentions_any(clause, "entry|entries|条目")
            || mentions(clause, &table) && mentions_any(clause, "remove|removing|移除")
    };
    let clauses = sentences.iter().flat_map(|sentence| clauses(sentence));
    clauses.filter(singles_out).any(|clause| mentions_any(clause, KEY_WORDS) || speaks_of_entries(clause))
}

fn describe(name: &str, key: &str) -> Jinja {
    Jinja::from_pairs([("name", name), ("key", key)])
}

/// What a rule reads as `schema.tables`: the tables of the initial state, the answer, the results and the tools'
/// parameters.
pub fn describe_tables(exchange: &JsonExchange) -> Jinja {
    let JsonExchange { contract, asked, .. } = *exchange;
    let answered = exchange.answer.iter().filter(|field| {
        asked.is_some() || contract.trace.as_ref().is_some_and(|trace| trace.name == field.name)
    });
    let fields = exchange.state.iter().chain(answered).chain(&exchange.results);
    let parts = fields.flat_map(|field| parts_of(&field.name, &field.ty));
    let parameters = exchange.parameters.iter();
    let tables = parts
        .chain(parameters.flat_map(|(tool, field)| parts_of(&format!("{tool}({})", field.name), &field.ty)))
        .filter_map(|part| columns(part.ty).map(|(columns, key)| describe(&part.name, &columns[key].name)));
    tables.collect::<Vec<_>>().into()
}

/// What a rule reads as `schema.unnamed_keys`.
pub fn describe_unnamed(contract: &Contract, unnamed: &[UnnamedKey]) -> Jinja {
    unnamed
        .iter()
        .map(|table| describe(&contract.paths[table.path].name, &table.key))
        .collect::<Vec<_>>()
        .into()
}
