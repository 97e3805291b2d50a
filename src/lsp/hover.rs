//! What shows under the pointer: what a name is, and how its step reads in each language.

use serde_json::json;

use super::analysis::{Analysis, FileKind};
use super::cursor::Cursor;
use super::hints::outcomes;
use super::index::Occurrence;
use super::keys;
use super::positions::Locator;
use crate::check::{BUILT_IN_FUNCTIONS, Contract, DRAWING_FUNCTIONS, ReferentKind, Scenario};
use crate::compile::{Presentation, sentences};
use crate::diagnostic::{Error, Span, printable, shorten};
use crate::eval;
use crate::input::yaml::{self, Node};
use crate::suite::Unsaved;
use crate::value::{Json, Type, json as typed_json};
use crate::wording::Wording;

/// How much is shown of a declaration or an answer.
const MOST_CHARACTERS: usize = 2000;

pub fn at(cursor: &Cursor, locator: &mut Locator, unsaved: &Unsaved) -> Json {
    let name = cursor.name().and_then(|name| Some((name.span.clone(), describe_name(cursor, name)?)));
    let around = match cursor.file_kind() {
        FileKind::Scn => describe_step(cursor, unsaved),
        FileKind::Macros => None,
        kind => describe_key(cursor, kind),
    };
    let (spans, texts): (Vec<Span>, Vec<String>) = name.into_iter().chain(around).unzip();
    let Some(span) = spans.first() else { return Json::Null };
    json!({"contents": {"kind": "markdown", "value": texts.join("\n\n---\n\n")}, "range": locator.range(span)})
}

fn describe_name(cursor: &Cursor, name: &Occurrence) -> Option<String> {
    let Analysis { index, .. } = cursor.analysis;
    let contract = cursor.analysis.contract()?;
    let text = &*name.referent.name;
    let declaration = index.declaration_of(&name.referent);
    let code = match (&name.referent.kind, &name.ty) {
        (ReferentKind::Routine, _) => contract.routines[contract.routine(text)?].header(),
        (ReferentKind::BuiltIn, _) => {
            let (_, takes) =
                BUILT_IN_FUNCTIONS.iter().chain(&DRAWING_FUNCTIONS).find(|(one, _)| *one == text)?;
            return Some(format!("`{text}` is built in. It takes {takes}."));
        }
        (ReferentKind::Scenario, _) => return describe_answer(cursor, text),
        (ReferentKind::Rule | ReferentKind::Remark | ReferentKind::Phrasing, _)
            if cursor.file_kind() == FileKind::Scn =>
        {
            return Some(fenced("yaml", &without_indentation(declaration?)));
        }
        (ReferentKind::Helper | ReferentKind::ThemeText, _) => {
            // Each book has its own, and the one in this file is the one that is meant.
            let own = index.in_file(cursor.source).filter(|one| one.referent == name.referent);
            let own = own.filter_map(Occurrence::declaration).next();
            return Some(fenced("text", &without_indentation(own.or(declaration)?)));
        }
        (ReferentKind::Unit(_), _) => without_indentation(declaration?),
        (ReferentKind::Type, _) => match contract.declared_type(text)? {
            Type::Action(actions) => {
                let members = actions.members.iter().filter_map(|member| contract.routine(&member.name));
                members.map(|at| contract.routines[at].header()).collect::<Vec<_>>().join("\n")
            }
            _ => without_indentation(declaration?),
        },
        (_, Some(Type::Unknown) | None) => return None,
        (_, Some(ty)) => format!("{text}: {ty}"),
    };
    // A comment above a routine is not about the parameters on its first line.
    let is_commented = !matches!(name.referent.kind, ReferentKind::Parameter(_) | ReferentKind::Local(_));
    let comment = declaration.filter(|_| is_commented).map(comment_on).unwrap_or_default();
    Some(format!("{}\n\n{comment}", fenced("scenc", &code)).trim_end().into())
}

fn describe_answer(cursor: &Cursor, name: &str) -> Option<String> {
    let checked = cursor.analysis.checked.as_ref().filter(|checked| checked.is_sound)?;
    let contract = &checked.contract;
    let scenario = checked.scenarios.iter().find(|scenario| scenario.name == name)?;
    let answer = eval::run(contract, scenario).ok()?.answer();
    let answer = typed_json::to_string(scenario.answer_type(contract), &answer);
    Some(format!("The answer to `{name}`:\n\n{}", fenced("json", &answer)))
}

fn describe_step(cursor: &Cursor, unsaved: &Unsaved) -> Option<(Span, String)> {
    let (contract, scenarios) = cursor.analysis.runnable_in(cursor.source)?;
    let (scenario, at, span) = scenarios.into_iter().find_map(|scenario| {
        let spans = scenario.steps.iter().flat_map(|step| step.span()).map(Span::trimmed);
        let (at, span) = spans.enumerate().find(|(_, span)| span.range().contains(&cursor.offset()))?;
        Some((scenario, at, span))
    })?;
    let wording = wording_of(cursor.analysis, unsaved, contract, scenario, at).unwrap_or_default();
    let outcome = outcomes(contract, scenario).into_iter().nth(at).unwrap_or_default();
    let blocks = [wording, outcome].into_iter().filter(|lines| !lines.is_empty());
    let blocks: Vec<String> = blocks.map(|lines| fenced("text", &lines.join("\n"))).collect();
    (!blocks.is_empty()).then(|| (span, blocks.join("\n\n")))
}

/// A line for each language. A fault in one book does not hide the others.
fn wording_of(
    analysis: &Analysis,
    unsaved: &Unsaved,
    contract: &Contract,
    scenario: &Scenario,
    step: usize,
) -> Option<Vec<String>> {
    let files = analysis.project.location(unsaved)?.read(&mut Error::default())?;
    let (reply, protocol) = Presentation::default().settle(&files.settings, contract).ok()?;
    let worded_by = |books| -> Option<Vec<String>> {
        let wording = Wording::new(contract, books, files.settings.seed, reply, protocol).ok()?;
        let mut scenario = scenario.clone();
        wording.settle_theme(&mut scenario).ok()?;
        let by_language = sentences(contract, &wording, &scenario, &scenario).ok()?;
        Some(by_language.into_iter().map(|mut sentences| sentences.swap_remove(step)).collect())
    };
    let one_by_one = || {
        let alone = |book| worded_by(std::slice::from_ref(book))?.pop();
        files
            .books
            .iter()
            .map(|book| alone(book).unwrap_or("(not worded, since there is an error)".into()))
            .collect()
    };
    let texts = worded_by(&files.books).unwrap_or_else(one_by_one);
    let width = files.books.iter().map(|book| book.language.chars().count()).max()?;
    let line = |(book, text): (_, String)| format!("{book:width$}  {}", printable(text.trim()));
    Some(files.books.iter().map(|book| &book.language).zip(texts).map(line).collect())
}

fn describe_key(cursor: &Cursor, kind: FileKind) -> Option<(Span, String)> {
    let root = yaml::parse(cursor.source).ok()?;
    let is_under_cursor = |key: &&Node| key.extent.range().contains(&cursor.offset());
    let key = root.pairs().iter().map(|(key, _)| key).find(is_under_cursor)?;
    let known: &[_] = if kind == FileKind::Book { &keys::BOOK } else { &keys::SETTINGS };
    let (_, meaning) = known.iter().find(|(name, _)| key.as_text() == Some(name))?;
    Some((key.extent.clone(), meaning.to_string()))
}

/// The comment lines just above a declaration that starts its line.
fn comment_on(declaration: &Span) -> String {
    let before = declaration.source.text[..declaration.range().start].trim_end_matches([' ', '\t']);
    let above = before.strip_suffix('\n').unwrap_or_default().rsplit('\n');
    let mut lines: Vec<&str> =
        above.map_while(|line| line.trim().strip_prefix("//")).map(str::trim).collect();
    lines.reverse();
    lines.join("\n")
}

fn without_indentation(span: &Span) -> String {
    let line = &span.source.text[span.source.line_around(span.range().start)];
    let indentation = &line[..line.len() - line.trim_start().len()];
    span.trimmed().text().replace(&format!("\n{indentation}"), "\n")
}

/// A block of Markdown that shows the text as it is, even if that holds backticks.
fn fenced(language: &str, text: &str) -> String {
    let text = shorten(text, MOST_CHARACTERS);
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}
