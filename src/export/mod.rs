//! A release as files that another tool takes as they are.
//!
//! The Python files are copies of embedded ones. All that a user wrote goes into data files beside
//! them, so no text of a release is ever run.

mod croissant;
mod folder;
mod rows;

use std::path::Path;

use serde_json::json;

use crate::diagnostic::{Diagnostic, Result, count, shorten};
use crate::document;
use crate::release::{MANIFEST, Release, SCORER, describe_answers};
use crate::suite::check_split;
use crate::syntax::is_slug;
use folder::Folder;

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../../templates/", $path))
    };
}

/// The least room that lm-eval gives a reply.
const REPLY_TOKENS: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    /// A task for Inspect
    Inspect,
    /// A task for lm-evaluation-harness
    LmEval,
    /// A task for the Kaggle Benchmarks SDK
    Kaggle,
    /// Croissant metadata, with the rows that it describes
    Croissant,
    /// JSONL of chat messages, for fine-tuning
    Chat,
}

impl Target {
    /// Runs or reads the export, from inside its folder.
    pub fn command(self) -> &'static str {
        match self {
            Target::Inspect => "inspect eval task.py --model MODEL",
            Target::LmEval => "python run.py --model_args model=MODEL,base_url=URL/chat/completions",
            Target::Kaggle => "python task.py",
            Target::Croissant => "mlcroissant load --jsonld croissant.json --record_set rows --num_records 3",
            Target::Chat => {
                r#"python -c "import datasets; print(datasets.Dataset.from_json('messages.jsonl'))""#
            }
        }
    }

    fn purpose(self) -> &'static str {
        match self {
            Target::Inspect => "for Inspect",
            Target::LmEval => "for lm-eval",
            Target::Kaggle => "for Kaggle Benchmarks",
            Target::Croissant => "as Croissant",
            Target::Chat => "as chat messages",
        }
    }

    fn packages(self) -> &'static str {
        match self {
            Target::Inspect => r#""inspect-ai>=0.3.298" openai"#,
            Target::LmEval => r#""lm-eval[api]>=0.4.13""#,
            Target::Kaggle => r#""kaggle-benchmarks>=0.6.2" "hishel[httpx]<2""#,
            Target::Croissant => "mlcroissant",
            Target::Chat => "datasets",
        }
    }

    fn python_files(self) -> Vec<(&'static str, &'static str)> {
        let mut files = match self {
            Target::Inspect => vec![("task.py", template!("export/inspect_task.py"))],
            Target::LmEval => vec![
                ("task.py", template!("export/lm_eval_task.py")),
                ("run.py", template!("export/lm_eval_run.py")),
            ],
            Target::Kaggle => vec![("task.py", template!("export/kaggle_task.py"))],
            Target::Croissant | Target::Chat => return Vec::new(),
        };
        files.push(("scenc_export.py", template!("export/scenc_export.py")));
        files.push((SCORER, template!("release/strict_scorer.py")));
        files
    }
}

/// Gives the number of rows.
pub fn export(release: &Release, target: Target, out: &Path) -> Result<usize> {
    check_names(release)?;
    let about = &release.manifest.about;
    let mut folder = Folder::stage(out)?;
    for name in ["LICENSE", "NOTICE"] {
        release.check_file(name)?;
        folder.copy(name, &release.path(name)?)?;
    }
    let data = rows::DataFile::choose(release, target)?;
    let seen = folder.stream(data.name, |write| rows::write(release, target, data, write))?;
    for (name, text) in target.python_files() {
        // A checkout may have changed the line ends of what was embedded.
        folder.write(name, &text.replace("\r\n", "\n"))?;
    }
    let context = json!({
        "target": target,
        "purpose": target.purpose(),
        "packages": target.packages(),
        "command": target.command(),
        "name": about.name,
        "title": about.title,
        "version": about.version,
        "split": about.split,
        "license": about.license,
        "failed_calls": about.scoring.failed_calls,
        "data_file": data.name,
        "rows": count(seen.rows, "row"),
        // No token is shorter than a byte, and the rest is room for indentation.
        "reply_tokens": (2 * seen.longest_answer).next_power_of_two().max(REPLY_TOKENS),
    });
    folder.write("README.md", &document::render(template!("export/README.md.jinja"), &context)?)?;
    match target {
        Target::LmEval => {
            let task = document::render(template!("export/lm_eval_task.yaml.jinja"), &context)?;
            folder.write("task.yaml", &task)?;
        }
        Target::Croissant => {
            let described = croissant::describe(&release.manifest, data, &folder.files()[data.name]);
            folder.write("croissant.json", &format!("{described:#}\n"))?;
        }
        Target::Inspect | Target::Kaggle | Target::Chat => {}
    }
    folder.commit(json!({
        "to": target,
        "name": about.name,
        "version": about.version,
        "split": about.split,
        "release_rows": release.manifest.files.get(&about.jsonl_name()),
        "failed_calls": about.scoring.failed_calls,
        "answer_types": describe_answers(&release.contract, seen.questions),
    }))?;
    Ok(seen.rows)
}

/// These go into commands, and into the names of a harness's files. A manifest may hold anything.
fn check_names(release: &Release) -> Result<(), Diagnostic> {
    let about = &release.manifest.about;
    let problem = match check_split(&about.split) {
        Err(problem) => problem,
        Ok(_) if is_slug(&about.name) => return Ok(()),
        Ok(_) => Diagnostic::new(format!("`{}` cannot name a task", shorten(&about.name, 60))),
    };
    Err(problem.in_file(&release.folder.join(MANIFEST)).hint("build the release again"))
}
