//! What the Python package needs beside the public interface. It may change in any version.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[cfg(feature = "cli")]
pub use crate::cli::run as command_line;
pub use crate::interrupt::Interrupt;

use crate::check::contract_from_source;
use crate::compile::{self, Dataset, Drawing, GenerateOptions, Suite};
use crate::diagnostic::{Diagnostic, Result, Source, Warnings};
use crate::edition::Edition;
use crate::release::{CONTRACT, Item, Release, WrittenRelease, newer};
use crate::score::{Diagnosis, JsonReport, ModelReply, ReadMode, Rules, ScoreScope, score};

/// The stack that a thread needs for any input.
pub const STACK_BYTES: usize = crate::limits::STACK_BYTES;

/// Makes an error for a fault that the Python package found itself.
pub fn error(message: String, hint: &str) -> crate::Error {
    Diagnostic::new(message).hint(hint).into()
}

/// What [`Suite::from_sources`] takes to give the same suite.
pub fn sources(suite: &Suite) -> BTreeMap<String, String> {
    suite.files.texts()
}

/// A suite's name, version, languages, form of reply, delivery, levels and warnings.
pub fn about_suite(suite: &Suite) -> serde_json::Value {
    let about = &suite.files.settings.about;
    serde_json::json!({
        "name": about.name,
        "version": about.version,
        "languages": about.languages,
        "reply": suite.reply,
        "deliver": suite.protocol.deliver,
        "levels": Vec::from_iter(suite.levels()),
        "warnings": Vec::from_iter(suite.warnings.render_each(false)),
    })
}

/// A release's name, version, languages, form of reply, delivery and number of rows.
pub fn about_release(release: &Release) -> serde_json::Value {
    let about = &release.manifest.about;
    serde_json::json!({
        "name": about.name,
        "version": about.version,
        "languages": about.languages,
        "reply": release.manifest.reply,
        "deliver": release.manifest.protocol.deliver,
        "rows": release.manifest.counts.rows,
    })
}

/// The warnings from planning a dataset's draws.
pub fn dataset_warnings(dataset: &Dataset) -> Vec<String> {
    dataset.warnings().render_each(false).collect()
}

/// As `scenc build`, which takes from `drawing` only how the scenarios are put to a model. Gives the warnings.
pub fn build(suite: &Suite, drawing: &Drawing, out: &Path) -> Result<Vec<String>> {
    let WrittenRelease { warnings, .. } =
        suite.presented(drawing.presentation())?.build_with(None, Some(out))?;
    Ok(rendered(&warnings))
}

/// As `scenc generate`. Gives the warnings.
pub fn generate(suite: &Suite, drawing: Drawing, count: u64, out: &Path) -> Result<Vec<String>> {
    let suite = suite.presented(drawing.presentation())?;
    let mut warnings = Warnings::default();
    let written =
        compile::generate(suite, &GenerateOptions::new(count, drawing), out, &|_| {}, &mut warnings)?;
    let warnings = warnings.without(&suite.files.settings.accepted_warnings);
    Ok(warnings.render_each(false).chain(rendered(&written.warnings)).collect())
}

/// What `scenc score --json` prints, and the warnings.
pub fn score_as_json(
    release: &Release,
    responses: &[PathBuf],
    reading: ReadMode,
    language: Option<&str>,
) -> Result<(String, Vec<String>)> {
    let mut json = JsonReport::default();
    let scope = ScoreScope { release, language, reading };
    let (report, warnings) = score(scope, responses, &mut |scored| json.add(&scored))?;
    let mut text = Vec::new();
    json.write(&report, &mut text)
        .map_err(|error| Diagnostic::new(format!("cannot write the report: {error}")))?;
    Ok((String::from_utf8_lossy(&text).into(), rendered(&warnings)))
}

/// The text of the contract, and its edition.
pub fn source_of_rules(rules: &Rules) -> (&str, u64) {
    (rules.contract.span.text().trim(), rules.contract.edition.number())
}

/// Rebuilds the rules from what [`source_of_rules`] gave.
pub fn rules_from_source(text: String, edition: u64) -> Result<Rules> {
    let known = Edition::from_number(edition)
        .ok_or_else(|| newer("contract", "edition", edition, Edition::NEWEST.number()))?;
    Ok(Rules::new(Arc::new(contract_from_source(Source::new(CONTRACT, text), known)?)))
}

/// As [`Rules::judge`], for a reply that may hold half of a surrogate pair, as a Python string can.
pub fn judge_bytes(rules: &Rules, item: &Item, reply: Vec<u8>, reading: ReadMode) -> Result<Diagnosis> {
    let reply = match String::from_utf8(reply) {
        Ok(text) => ModelReply::Text(text),
        Err(broken) => ModelReply::IllFormed(String::from_utf8_lossy(broken.as_bytes()).into()),
    };
    rules.judge_reply(item, &reply, reading)
}

fn rendered(warnings: &[Diagnostic]) -> Vec<String> {
    warnings.iter().map(|warning| warning.render_as_warning(false)).collect()
}
