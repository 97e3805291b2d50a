//! Reads files of responses, and the logs of harnesses. The text of a response is never altered.

mod batch;
mod harness_log;
mod inspect;
mod kaggle;
mod lm_eval;
mod logs;
mod missing;
mod plain;
mod python_json;
mod response;
mod transcript;

use std::path::Path;

pub use response::{ModelReply, Response, RunName, no_single_reply};
pub use transcript::Transcript;

use crate::diagnostic::{Diagnostic, Result};
use crate::release::Release;
use response::Visit;

/// `path` is a file of responses, a harness's log, or a folder with such logs. Gives its warnings.
pub fn read_responses(release: &Release, path: &Path, visit: Visit) -> Result<Vec<Diagnostic>> {
    if path.is_dir() {
        logs::read_folder(release, path, visit)?;
    } else if let Some(harness) = logs::Harness::of(path)? {
        logs::read_file(release, harness, path, visit)?;
    } else {
        return plain::read(path, release.manifest.protocol, visit);
    }
    Ok(Vec::new())
}
