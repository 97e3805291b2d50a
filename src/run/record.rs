//! One line of the responses file. Each says where it came from, so the file needs no header.

use serde::{Deserialize, Serialize};

use super::play::ModelOutput;
use super::secrets::Secrets;
use crate::delivery::Protocol;
use crate::diagnostic::shorten;
use crate::input::completion::is_aborted;
use crate::release::{Object, Release, Row, chat_sha256, sha256};
use crate::request::RequestSettings;
use crate::value::{Json, json};

/// How every line begins.
pub const OPENING: &[u8] = b"{\"id\":\"";

/// What all the records of one file share.
#[derive(Serialize, Deserialize)]
pub struct RunIdentity {
    model: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<String>,
    release: String,
    /// It is left out for a plain prompt.
    #[serde(default, skip_serializing_if = "Protocol::is_plain")]
    protocol: Protocol,
    settings: Object,
}

#[derive(Serialize)]
pub struct NewRecord<'a> {
    pub id: &'a str,
    #[serde(flatten)]
    answer: Option<&'a ModelOutput>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
    #[serde(flatten)]
    identity: &'a RunIdentity,
    prompt_sha256: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    chat_sha256: Option<String>,
}

/// What a later run needs of a record.
#[derive(Deserialize)]
pub struct StoredRecord {
    pub id: String,
    response: Option<String>,
    finish_reason: Option<String>,
    error: Option<String>,
    #[serde(flatten)]
    pub identity: RunIdentity,
    pub prompt_sha256: String,
    pub chat_sha256: Option<String>,
}

impl RunIdentity {
    pub fn new(
        release: &Release,
        settings: &RequestSettings,
        run: Option<&str>,
        secrets: &Secrets,
    ) -> RunIdentity {
        let about = &release.manifest.about;
        // A gateway may want its key in the body.
        let fields = secrets.hide(&Json::from(settings.fields.clone()).to_string(), "");
        RunIdentity {
            model: settings.model.clone(),
            run: run.map(str::to_string),
            release: format!("{} {}", about.name, about.version),
            protocol: release.manifest.protocol,
            settings: serde_json::from_str(&fields).unwrap_or_default(),
        }
    }

    /// Whether both are of the same release and delivery. No flag of `run` can mend a difference in those.
    pub fn has_the_release_of(&self, other: &RunIdentity) -> bool {
        self.release == other.release && self.protocol == other.protocol
    }

    /// The first difference, in words that complete "this record was made with …".
    pub fn difference_from(&self, now: &RunIdentity) -> Option<String> {
        let show =
            |value: Option<String>| value.map_or("none".into(), |text| format!("`{}`", shorten(&text, 80)));
        let differ =
            |what: &str, then, now| Some(format!("{what} {}, and this run has {}", show(then), show(now)));
        if self.release != now.release {
            return differ("the release", Some(self.release.clone()), Some(now.release.clone()));
        }
        if let Some((name, then, now)) = first_difference(&fields_of(self.protocol), &fields_of(now.protocol))
        {
            return differ(&format!("a release that has `{name}` set to"), then, now);
        }
        if self.model != now.model {
            return differ("the model", Some(self.model.clone()), Some(now.model.clone()));
        }
        if self.run != now.run {
            return differ("the run name", self.run.clone(), now.run.clone());
        }
        let (name, then, now) = first_difference(&self.settings, &now.settings)?;
        differ(&format!("`{name}` set to"), then, now)
    }
}

fn fields_of(protocol: Protocol) -> Object {
    serde_json::json!(protocol).as_object().cloned().expect("a protocol is written as an object")
}

/// The name of a field, and its value in each.
fn first_difference(then: &Object, now: &Object) -> Option<(String, Option<String>, Option<String>)> {
    let name = then.keys().chain(now.keys()).find(|name| then.get(*name) != now.get(*name))?;
    let value = |fields: &Object| fields.get(name).map(Json::to_string);
    Some((shorten(name, 60), value(then), value(now)))
}

impl<'a> NewRecord<'a> {
    pub fn new(
        release: &Release,
        row: &'a Row,
        outcome: Result<&'a ModelOutput, &'a str>,
        identity: &'a RunIdentity,
    ) -> Self {
        NewRecord {
            id: &row.id,
            answer: outcome.ok(),
            error: outcome.err(),
            identity,
            prompt_sha256: sha256(&row.prompt),
            chat_sha256: chat_sha256(release, row),
        }
    }

    pub fn line(&self) -> serde_json::Result<String> {
        Ok(format!("{}\n", json::escape_line_separators(&serde_json::to_string(self)?)))
    }
}

impl StoredRecord {
    pub fn parse(line: &[u8]) -> Option<StoredRecord> {
        let line = std::str::from_utf8(line).ok()?.trim_start_matches('\u{feff}');
        let stored: StoredRecord = serde_json::from_str(line).ok()?;
        (stored.response.is_some() || stored.error.is_some()).then_some(stored)
    }

    /// An aborted reply counts as failed, though the first release of scenc stored one as an answer.
    pub fn has_failed(&self) -> bool {
        self.error.is_some() || self.finish_reason.as_deref().is_some_and(is_aborted)
    }
}
