//! What reports and messages call a run.

use super::responses::RunName;
use super::store::StoredRun;

/// A name for each run that tells it from the others.
pub fn labels(runs: &[StoredRun]) -> Vec<String> {
    let with_file = |run: &StoredRun| match runs.iter().filter(|other| plain(other) == plain(run)).count() {
        1 => plain(run),
        _ if run.name == RunName::default() => run.file.display().to_string(),
        _ => format!("{} ({})", plain(run), run.file.display()),
    };
    let labels: Vec<String> = runs.iter().map(with_file).collect();
    // The same file may be named twice.
    let numbered =
        |(at, label): (usize, &String)| match labels[..at].iter().filter(|other| *other == label).count() {
            0 => label.clone(),
            earlier => format!("{label} #{}", earlier + 1),
        };
    labels.iter().enumerate().map(numbered).collect()
}

/// Names a run in a message, where its file holds several.
pub fn within_its_file(runs: &[StoredRun], run: usize) -> String {
    match runs.iter().filter(|other| other.file == runs[run].file).count() {
        1 => String::new(),
        _ => format!(" of the run `{}`", plain(&runs[run])),
    }
}

fn plain(run: &StoredRun) -> String {
    match (&run.name.model, &run.name.run) {
        (Some(model), Some(run)) => format!("{model} {run}"),
        (Some(name), None) | (None, Some(name)) => name.clone(),
        (None, None) => run.file.file_stem().unwrap_or_default().to_string_lossy().into(),
    }
}
