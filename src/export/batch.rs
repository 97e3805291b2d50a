//! Requests for the OpenAI Batch API, in as many files as its limits call for.

use serde_json::json;

use super::chat::row_messages;
use super::folder::{Folder, OpenFile};
use super::walk::{RowTotals, each_row};
use crate::diagnostic::{Diagnostic, Result, count, shorten};
use crate::release::{Release, Row};
use crate::request::RequestSettings;
use crate::value::json::escape_line_separators;

/// The Batch API's limits on one file.
const FILE_REQUESTS: usize = 50_000;
const FILE_BYTES: usize = 200_000_000;
/// The lowest limit on a `custom_id` that any provider is known to have.
const ID_CHARACTERS: usize = 64;

pub struct Requests {
    pub totals: RowTotals,
    pub files: Vec<String>,
    pub warning: Option<Diagnostic>,
}

/// The file that is being filled.
struct RequestFile {
    file: OpenFile,
    requests: usize,
    bytes: usize,
}

impl RequestFile {
    /// Starts the next file, and adds its name to `names`.
    fn start(folder: &Folder, names: &mut Vec<String>) -> Result<RequestFile, Diagnostic> {
        let name = match names.len() {
            0 => "requests.jsonl".into(),
            earlier => format!("requests-{}.jsonl", earlier + 1),
        };
        let file = folder.create(&name)?;
        names.push(name);
        Ok(RequestFile { file, requests: 0, bytes: 0 })
    }
}

pub fn write(release: &Release, settings: &RequestSettings, folder: &mut Folder) -> Result<Requests> {
    let mut files = Vec::new();
    let mut part = RequestFile::start(folder, &mut files)?;
    let mut long_ids = 0;
    let mut first_long_id = None;
    let totals = each_row(release, |row, _| {
        let line = request_line(row, settings);
        if part.requests == FILE_REQUESTS || part.bytes + line.len() > FILE_BYTES {
            let full = std::mem::replace(&mut part, RequestFile::start(folder, &mut files)?);
            folder.close(full.file)?;
        }
        part.requests += 1;
        part.bytes += line.len();
        if row.id.chars().count() > ID_CHARACTERS {
            long_ids += 1;
            first_long_id.get_or_insert_with(|| row.id.clone());
        }
        Ok(part.file.write(&line)?)
    })?;
    folder.close(part.file)?;
    let warning = first_long_id.map(|id| {
        Diagnostic::new(format!(
            "the `custom_id` of {} has over {ID_CHARACTERS} characters, as `{}` does",
            count(long_ids, "request"),
            shorten(&id, 120),
        ))
        .hint("some providers refuse that; if yours does, shorten the scenarios' names or use `scenc run`")
    });
    Ok(Requests { totals, files, warning })
}

fn request_line(row: &Row, settings: &RequestSettings) -> String {
    let id = json!(row.id);
    let body = settings.chat_body(&row_messages(row), &[]);
    let line = format!(r#"{{"custom_id":{id},"method":"POST","url":"/v1/chat/completions","body":{body}}}"#);
    format!("{}\n", escape_line_separators(&line))
}
