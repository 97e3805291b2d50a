//! The one large file of an export. States are JSON text in it, which every reader leaves alone.

use serde_json::json;

use super::chat;
use super::folder::Folder;
use super::target::Target;
use super::walk::{RowAnswer, RowTotals, each_row};
use crate::diagnostic::Result;
use crate::release::{Release, Row, steps_json};
use crate::value::Json;
use crate::value::json::{escape_line_separators, untyped_to_string};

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

pub fn write(
    release: &Release,
    target: Target,
    shows_working: bool,
    data: DataFile,
    folder: &mut Folder,
) -> Result<RowTotals> {
    let (mut before, between, end) = if data.is_array { ("[\n", ",\n", "\n]\n") } else { ("", "\n", "\n") };
    let mut file = folder.create(data.name)?;
    let totals = each_row(release, |row, answer| {
        let line = match target {
            Target::Croissant => every_column(row, answer.text),
            Target::Chat => chat::example(release, row, &answer, shows_working)?,
            _ => for_task(release, row, &answer),
        };
        file.write(std::mem::replace(&mut before, between))?;
        Ok(file.write(&escape_line_separators(&untyped_to_string(&line)))?)
    })?;
    file.write(end)?;
    folder.close(file)?;
    Ok(totals)
}

fn for_task(release: &Release, row: &Row, answer: &RowAnswer) -> Json {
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
