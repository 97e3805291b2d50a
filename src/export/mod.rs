//! A release as files that another tool takes as they are.
//!
//! The Python files are copies of embedded ones. All that a user wrote goes into data files beside
//! them, so no text of a release is ever run.

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../../templates/", $path))
    };
}

mod batch;
mod chat;
mod croissant;
mod folder;
mod rows;
mod target;
mod walk;

use std::path::Path;

use serde_json::json;

pub use target::Target;

use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, Result, count, shorten};
use crate::document;
use crate::release::{CONTRACT, MANIFEST, Release, TOOLS, describe_answers};
use crate::request::RequestSettings;
use crate::score::ReadMode;
use crate::suite::check_split;
use crate::syntax::is_slug;
use folder::Folder;

/// The least room that lm-eval gives a reply.
const REPLY_TOKENS: usize = 4096;

const FINAL_RULE: &str = "A response passes if its whole text, or else its last JSON object after any thinking, \
    has exactly the keys, types and values of `expected_state`. Nothing is repaired.";

const FINAL_LINE_RULE: &str = "A response passes if its whole text, or else its last line after any thinking, \
    says what `target` does, and nothing more.";

const FINAL_TURNS_RULE: &str = "Each reply is judged by its last JSON object after any thinking, or by its last \
    line where it is to be text or a letter. Otherwise the rule is that of the release's card.";

pub struct ExportOptions {
    pub target: Target,
    pub reading: ReadMode,
    /// Whether the replies of a chat export show their working.
    pub solutions: bool,
    /// What the requests hold besides their prompts, if the target is a batch.
    pub batch: Option<RequestSettings>,
}

pub struct Exported {
    pub rows: usize,
    /// The files of a batch.
    pub request_files: Vec<String>,
    pub warning: Option<Diagnostic>,
}

pub fn export(release: &Release, options: &ExportOptions, out: &Path) -> Result<Exported> {
    check_names(release)?;
    let ExportOptions { target, reading, solutions, ref batch } = *options;
    let protocol = release.manifest.protocol;
    check_delivery(target, protocol.deliver)?;
    let about = &release.manifest.about;
    let mut folder = Folder::stage(out)?;
    for name in copied_files(target, protocol.deliver) {
        release.check_file(name)?;
        folder.copy(name, &release.path(name)?)?;
    }
    let data = rows::DataFile::choose(release, target)?;
    let (totals, request_files, warning) = match batch {
        Some(settings) => {
            let requests = batch::write(release, settings, &mut folder)?;
            (requests.totals, requests.files, requests.warning)
        }
        None => (rows::write(release, target, solutions, data, &mut folder)?, Vec::new(), None),
    };
    for (name, text) in target.python_files(protocol.deliver) {
        // A checkout may have changed the line ends of what was embedded.
        folder.write(name, &text.replace("\r\n", "\n"))?;
    }
    let rule = match reading {
        ReadMode::Strict => &about.scoring.rule,
        ReadMode::Final if protocol.deliver.is_conversation() => FINAL_TURNS_RULE,
        ReadMode::Final if release.manifest.reply.is_json() => FINAL_RULE,
        ReadMode::Final => FINAL_LINE_RULE,
    };
    let context = json!({
        "target": target,
        "purpose": target.purpose(),
        "packages": target.packages(),
        "command": target.command(),
        "responses": target.responses(),
        "name": about.name,
        "title": about.title,
        "version": about.version,
        "split": about.split,
        "license": about.license,
        "reading": reading,
        "rule": rule,
        "reply": release.manifest.reply,
        "deliver": protocol.deliver,
        "has_messages": protocol.system || protocol.shots > 0,
        "solutions": solutions,
        "failed_calls": about.scoring.failed_calls,
        "data_file": data.name,
        "model": batch.as_ref().map(|settings| &settings.model),
        "request_files": request_files,
        "rows": count(totals.rows, "row"),
        // No token is shorter than a byte, and the rest is room for indentation.
        "reply_tokens": (2 * totals.longest_answer).next_power_of_two().max(REPLY_TOKENS),
    });
    folder.write("README.md", &document::render(template!("export/README.md.jinja"), &context)?)?;
    match target {
        Target::LmEval => {
            let task = document::render(template!("export/lm_eval_task.yaml.jinja"), &context)?;
            folder.write("task.yaml", &task)?;
        }
        Target::Croissant => {
            let described = croissant::describe(&release.manifest, rule, data, &folder.files()[data.name]);
            folder.write("croissant.json", &format!("{described:#}\n"))?;
        }
        Target::Inspect | Target::Kaggle | Target::Batch | Target::Chat => {}
    }
    folder.commit(json!({
        "to": target,
        "name": about.name,
        "version": about.version,
        "split": about.split,
        "release_rows": release.manifest.files.get(&about.jsonl_name()),
        "edition": release.manifest.edition,
        "deliver": protocol.deliver,
        "reading": reading,
        "failed_calls": about.scoring.failed_calls,
        "answer_types": describe_answers(&release.contract, totals.questions),
    }))?;
    Ok(Exported { rows: totals.rows, request_files, warning })
}

fn check_delivery(target: Target, deliver: Delivery) -> Result<(), Diagnostic> {
    if target.takes_conversations() || !deliver.is_conversation() {
        return Ok(());
    }
    let message = format!(
        "an export {} makes one call for each row, and this release has `deliver: {}`",
        target.purpose(),
        deliver.word()
    );
    Err(Diagnostic::new(message)
        .hint("play it with `scenc run` or `--to inspect`, or make the release with `--deliver prompt`"))
}

/// The files of the release that the export has too.
fn copied_files(target: Target, deliver: Delivery) -> Vec<&'static str> {
    let mut names = vec!["LICENSE", "NOTICE"];
    if target == Target::Inspect && deliver.is_conversation() {
        names.push(CONTRACT);
    }
    if target != Target::Chat && deliver == Delivery::Tools {
        names.push(TOOLS);
    }
    names
}

/// Checks the release's name and split, since they go into commands and file names, and a manifest may hold anything.
fn check_names(release: &Release) -> Result<(), Diagnostic> {
    let about = &release.manifest.about;
    let problem = match check_split(&about.split) {
        Err(problem) => problem,
        Ok(_) if is_slug(&about.name) => return Ok(()),
        Ok(_) => Diagnostic::new(format!("`{}` cannot name a task", shorten(&about.name, 60))),
    };
    Err(problem.in_file(&release.folder.join(MANIFEST)).hint("build the release again"))
}
