//! The one large file of an export. States are JSON text in it, which every reader leaves alone.

use std::collections::BTreeSet;

use serde_json::json;

use super::folder::Folder;
use super::{Options, Target, chat};
use crate::check::Scenario;
use crate::diagnostic::{Diagnostic, Result, count, shorten};
use crate::release::{Pair, Release, Row, answer_name, steps_json};
use crate::value::json::{escape_line_separators, untyped_to_string};
use crate::value::{Json, from_json};

/// What the other files need to know of the rows.
#[derive(Default)]
pub struct Seen {
    pub rows: usize,
    pub questions: BTreeSet<Option<usize>>,
    /// In bytes.
    pub longest_answer: usize,
}

#[derive(Clone, Copy)]
pub struct DataFile {
    pub name: &'static str,
    /// One JSON array, and not JSONL.
    pub is_array: bool,
}

impl DataFile {
    pub fn choose(release: &Release, target: Target) -> Result<DataFile> {
        let (name, is_array) = match target {
            Target::Chat => ("messages.jsonl", false),
            Target::Croissant if may_have_column_of_numbers(release)? => ("rows.json", true),
            _ => ("rows.jsonl", false),
        };
        Ok(DataFile { name, is_array })
    }
}

/// From JSONL, mlcroissant reads a column of names such as `001` as numbers. The first row shows if one could be.
fn may_have_column_of_numbers(release: &Release) -> Result<bool> {
    let is_number = |(_, cell): (&String, &Json)| {
        cell.as_str().is_some_and(|text| text.trim().replace('_', "").parse::<f64>().is_ok())
    };
    let first = release.rows()?.next().transpose()?.map(|row| every_column(&row, "{}"));
    Ok(first.is_some_and(|cells| cells.as_object().into_iter().flatten().any(is_number)))
}

/// The answer to a row, as JSON text, with the scenario that gives it and the name of its type.
pub struct Answer<'a> {
    pub text: &'a str,
    pub scenario: &'a Scenario,
    type_name: &'a str,
    /// Where replies are not JSON, what they are held against.
    key: Option<String>,
}

pub fn write(release: &Release, options: &Options, data: DataFile, folder: &mut Folder) -> Result<Seen> {
    let (mut before, between, end) = if data.is_array { ("[\n", ",\n", "\n]\n") } else { ("", "\n", "\n") };
    let mut file = folder.create(data.name)?;
    let seen = each(release, |row, answer| {
        let line = match options.target {
            Target::Croissant => every_column(row, answer.text),
            Target::Chat => chat::example(release, row, &answer, options.solutions)?,
            _ => for_task(release, row, &answer),
        };
        file.write(std::mem::replace(&mut before, between))?;
        Ok(file.write(&escape_line_separators(&untyped_to_string(&line)))?)
    })?;
    file.write(end)?;
    folder.close(file)?;
    Ok(seen)
}

/// Visits every row, and refuses a release whose rows are not what it says.
pub fn each(release: &Release, mut visit: impl FnMut(&Row, Answer) -> Result<()>) -> Result<Seen> {
    let contract = &release.contract;
    let mut seen = Seen::default();
    release.each_pair(|Pair { case, options, rows }| {
        let asked = case.scenario.asked();
        let type_name = answer_name(contract, asked);
        seen.questions.insert(asked);
        for row in &rows {
            from_json(contract.answer_type(asked), &row.expected_state).map_err(|_| {
                damaged(format!("the answer of `{}` does not fit the contract", shorten(&row.id, 80)))
            })?;
            let text = untyped_to_string(&row.expected_state);
            seen.rows += 1;
            seen.longest_answer = seen.longest_answer.max(row.target.as_ref().unwrap_or(&text).len());
            let wanted = release.wanted(&case.scenario, options.as_ref(), &row.instruction_language);
            let key =
                wanted.map_err(|problem| release.damaged(&row.id, &problem))?.key(contract, &case.scenario);
            visit(row, Answer { text: &text, scenario: &case.scenario, type_name, key })?;
        }
        Ok(())
    })?;
    if seen.rows as u64 != release.manifest.counts.rows || seen.rows == 0 {
        return Err(damaged(format!(
            "it has {}, and the manifest counts {}",
            count(seen.rows, "row"),
            release.manifest.counts.rows
        ))
        .into());
    }
    Ok(seen)
}

fn damaged(problem: String) -> Diagnostic {
    Diagnostic::new(format!("the release is damaged: {problem}")).hint("`scenc verify` lists its faults")
}

fn for_task(release: &Release, row: &Row, answer: &Answer) -> Json {
    let mut line = json!({
        "id": row.id,
        "pair_id": row.pair_id,
        "family": row.family,
        "instruction_language": row.instruction_language,
        "prompt": row.prompt,
        "expected_state": answer.text,
        "answer_type": answer.type_name,
    });
    if let (Some(target), Some(key)) = (&row.target, &answer.key) {
        line["target"] = json!(target);
        line["reply_key"] = json!(key);
    }
    if let Some(messages) = &row.messages {
        line["messages"] = untyped_to_string(messages).into();
    }
    // With these it is an item, which the Python package can play.
    if row.turns.is_some() {
        line["preamble"] = json!(row.preamble);
        line["turns"] = json!(row.sent_as_text());
        line["initial_state"] = untyped_to_string(&row.initial_state).into();
        line["steps"] = steps_json(&release.contract, answer.scenario).into();
        line["protocol"] = untyped_to_string(&json!(release.manifest.protocol)).into();
    }
    line
}

fn every_column(row: &Row, answer: &str) -> Json {
    let initial = untyped_to_string(&row.initial_state);
    let names = [&*row.id, &row.pair_id, &row.family, &row.instruction_language, &row.contract_language];
    let texts = [&*row.preamble, &initial, &row.instruction, &row.prompt, answer];
    let sent = row.sent_as_text();
    let optional = [&row.target, &row.base_id, &row.transform, &sent];
    let cells = names.into_iter().chain(texts).chain(optional.into_iter().flatten().map(String::as_str));
    row.columns().zip(cells).collect()
}
