//! Checks releases and bare files of rows from their bytes alone.

mod answers;
mod conversation;
mod copies;
mod faults;
mod layouts;
mod messages;
mod problems;
mod prompts;
mod rows;
mod targets;
mod tools;
mod turns;

use std::path::{Path, PathBuf};

use crate::delivery::{Delivery, Layout};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::limits::LANGUAGES;
use crate::release::{
    ATTRIBUTES, CASES, CONTRACT, Counts, MANIFEST, Manifest, Release, Rows, SCORER, describe_result,
};
use answers::AnswerChecks;
use copies::{is_in_step, open_copies};
use faults::Faults;
use layouts::bounded_layout;
use messages::MessageChecks;
use problems::Problems;
use prompts::Prompts;
use rows::RowChecks;

/// What was found sound.
pub struct Verified {
    pub path: PathBuf,
    pub counts: Counts,
    /// Only the checks that rows allow were run.
    pub is_bare: bool,
}

pub struct Findings {
    pub verified: Vec<Verified>,
    /// The rows that stand, under the same id, in more than one of the files.
    pub shared_rows: u64,
    pub warnings: Vec<Diagnostic>,
}

/// What is remembered from one release to the next.
#[derive(Default)]
struct AcrossReleases {
    prompts: Prompts,
    problems: Problems,
    warnings: Vec<Diagnostic>,
}

impl Release {
    /// Checks hashes, counts, prompts, answers, variants and conversations, and reports every fault.
    pub fn verify(&self) -> Result<()> {
        verify(std::slice::from_ref(&self.folder), false).map(drop)
    }
}

/// Two releases that share a problem get a warning, or an error where they `must_be_disjoint`.
pub fn verify(paths: &[PathBuf], must_be_disjoint: bool) -> Result<Findings> {
    let mut errors = Error::default();
    let mut memory = AcrossReleases { problems: Problems::new(paths.len()), ..AcrossReleases::default() };
    let mut verified = Vec::new();
    for path in paths {
        let is_bare = path.is_file() && !path.ends_with(MANIFEST);
        let counts = if !is_bare {
            let folder = path.parent().filter(|_| path.is_file()).unwrap_or(path);
            Release::open(folder).and_then(|release| verify_release(&release, &mut memory, &mut errors))
        } else if must_be_disjoint {
            let problem =
                Diagnostic::new("`--disjoint` compares steps, which a bare file of rows does not hold");
            Err(problem.in_file(path).hint("name the release's folder").into())
        } else {
            verify_bare(path, &mut memory.prompts, &mut errors)
        };
        verified.extend(errors.keep(counts).map(|counts| Verified { path: path.clone(), counts, is_bare }));
    }
    let AcrossReleases { prompts, problems, mut warnings } = memory;
    match must_be_disjoint {
        true => problems.shared().into_iter().for_each(|shared| errors.push(shared)),
        false => warnings.extend(problems.shared()),
    }
    warnings.extend(problems.incomparable());
    let shared_rows = prompts.finish(&mut errors);
    errors.or_ok(Findings { verified, shared_rows, warnings })
}

fn verify_bare(path: &Path, prompts: &mut Prompts, errors: &mut Error) -> Result<Counts> {
    let mut languages: Vec<(String, Layout)> = Vec::new();
    let mut rows = Rows::open(path)?;
    while let Some(cells) = rows.next_cells() {
        let mut cells = cells?;
        let language = cells.text("instruction_language")?;
        if languages.iter().all(|(known, _)| *known != language) && languages.len() < LANGUAGES {
            languages.push((language, Layout::built_in_for(&cells.text("prompt").unwrap_or_default())?));
        }
    }
    if languages.is_empty() {
        return Err(Diagnostic::new("this file holds no rows")
            .in_file(path)
            .hint("name a file of rows, or a release's folder")
            .into());
    }
    let mut checks = RowChecks::new(languages, None);
    let mut faults = Faults { path, errors };
    prompts.begin(path);
    for row in Rows::open(path)? {
        let (line, row) = row?;
        checks.check(line, &row, &mut faults);
        prompts.note(&row);
    }
    Ok(checks.finish(&mut faults))
}

fn verify_release(release: &Release, memory: &mut AcrossReleases, errors: &mut Error) -> Result<Counts> {
    let AcrossReleases { prompts, problems, warnings } = memory;
    let manifest = &release.manifest;
    let about = &release.manifest.about;
    let required = [&about.jsonl_name(), CASES, CONTRACT, "README.md", "LICENSE", "NOTICE", SCORER];
    let csv_name = Some(about.csv_name()).filter(|name| release.folder.join(name).exists());
    let of_presentation: Vec<&str> = manifest.files_of_presentation().collect();
    let unlisted = required
        .into_iter()
        .chain(csv_name.as_deref())
        .chain(of_presentation)
        .filter(|name| !manifest.files.contains_key(*name));
    // `.gitattributes` is listed as it was shipped, but the user may change it.
    let listed = manifest.files.keys().map(String::as_str).filter(|name| *name != ATTRIBUTES);
    for name in listed.chain(unlisted) {
        errors.keep(release.check_file(name));
    }
    let rows = release.numbered_rows()?;
    let manifest_path = release.folder.join(MANIFEST);
    let path = rows.path.clone();
    let layout = |language: &String| {
        let layout = manifest
            .prompt_layout
            .get(language)
            .map_or_else(Layout::standard, |format| bounded_layout(format));
        layout.map(|layout| (language.clone(), layout)).map_err(|problem| problem.in_file(&manifest_path))
    };
    let layouts = about.languages.iter().map(layout).collect::<Result<_, _>>()?;
    let mut checks = RowChecks::new(layouts, Some(release.contract.edition));
    let mut copies = open_copies(release, errors);
    problems.begin(&release.folder, &release.contract);
    let mut faults = Faults { path: &path, errors };
    check_protocol(release, &mut faults);
    tools::check(release, &mut faults);
    let messages = MessageChecks::new(release, &mut faults)?;
    let mut answers = AnswerChecks::new(release, release.cases()?, messages, problems);
    prompts.begin(&path);
    for row in rows {
        let (line, row) = row?;
        checks.check(line, &row, &mut faults);
        answers.check(line, &row, &mut faults);
        prompts.note(&row);
        copies.retain_mut(|copy| is_in_step(copy, &row, faults.errors));
    }
    for mut copy in copies {
        if let Some((line, extra)) = copy.next().and_then(|row| faults.errors.keep(row)) {
            Faults { path: &copy.path, errors: faults.errors }.row(
                line,
                &extra,
                "this row is not in the JSONL file",
            );
        }
    }
    let idle = answers.finish(&mut faults);
    let by_rows = Counts { idle, ..checks.finish(&mut faults) };
    let bases = by_rows.independent_bases;
    let independent_bases = bases.saturating_sub(problems.repeated());
    let counts = Counts { independent_bases, bases: Some(bases), ..by_rows.clone() };
    warnings.extend(problems.repeats_warning(bases, manifest.counts.independent_bases));
    let listed = serde_json::json!(manifest.counts);
    let found = serde_json::json!(if manifest.counts.bases.is_some() { &counts } else { &by_rows });
    for (key, listed) in
        listed.as_object().into_iter().flatten().filter(|(key, listed)| found[key] != **listed)
    {
        faults.file(
            &manifest_path,
            format!("the manifest's count `{key}` is {listed}, and the rows give {}", found[key]),
        );
    }
    Ok(counts)
}

/// scenc writes no other combination of settings, and another reader might take one differently.
fn check_protocol(release: &Release, faults: &mut Faults) {
    let Manifest { protocol, reply, format_version, result_type, .. } = &release.manifest;
    let has_tools = protocol.deliver == Delivery::Tools;
    let problem = if !protocol.is_plain() && *format_version < 2 {
        "it says format 1, whose readers would send each `prompt`"
    } else if protocol.deliver.is_conversation() && (protocol.system || protocol.shots > 0) {
        "`system` and `shots` do not go with a conversation"
    } else if has_tools && !(reply.is_json() && release.contract.has_tools()) {
        "the delivery `tools` needs JSON replies, and a contract with tools"
    } else if *result_type != describe_result(&release.contract, *protocol) {
        "`result_type` does not describe the results of the contract's steps"
    } else if has_tools && release.manifest.counts.idle.is_none() {
        "the count `idle` is missing"
    } else {
        return;
    };
    faults.file(&release.folder.join(MANIFEST), problem.into());
}
