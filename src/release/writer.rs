//! Writes a release: the data files as they come, then the files that describe them.

use std::cmp::Reverse;
use std::path::Path;

use super::card::card;
use super::companions::{ATTRIBUTES, ATTRIBUTES_TEXT};
use super::earlier::{Replacement, holds_only_a_release};
use super::encode::{Batch, BatchEntry, CSV_FILE, write_csv_row};
use super::header::Header;
use super::licence::notice;
use super::loading::Loading;
use super::manifest::{About, Counts, Formulas, Manifest, tally};
use super::names::{CASES, CONTRACT, MANIFEST, REPLIES, SCORER, SHOTS, TOOLS};
use super::schema::{describe_answers, describe_result};
use super::sink::Sink;
use super::staging::Staging;
use crate::baseline::Summary;
use crate::check::Contract;
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, Result};

const SCORER_TEXT: &str = include_str!("../../templates/release/strict_scorer.py");
const APACHE: &str = include_str!("../../LICENSE");

pub struct ReleaseWriter<'a> {
    contract: &'a Contract,
    header: &'a Header,
    /// The folder as the user named it.
    out: Option<&'a Path>,
    staging: Option<Staging>,
    sinks: [Option<Sink>; 4],
    counts: Counts,
}

pub struct WrittenRelease {
    pub manifest: Manifest,
    pub baselines: Summary,
    /// Warnings about what the folder held before, such as files that the user had edited.
    pub warnings: Vec<Diagnostic>,
}

impl<'a> ReleaseWriter<'a> {
    /// With no folder, nothing is written and the manifest comes out the same.
    pub fn create(contract: &'a Contract, header: &'a Header, out: Option<&'a Path>) -> Result<Self> {
        let staging = out.map(|out| Staging::guarded(out, holds_only_a_release)).transpose()?;
        let about = &header.about;
        let folder = staging.as_ref().map(Staging::folder);
        let sink = |name: &str, is_wanted: bool| {
            is_wanted.then(|| Sink::create(folder.as_deref(), name)).transpose()
        };
        let mut sinks = [
            sink(&about.jsonl_name(), true)?,
            sink(CASES, true)?,
            sink(&about.csv_name(), header.has_csv)?,
            sink(&about.flat_name(), matches!(header.loading, Loading::Flat(_)))?,
        ];
        if let Some(csv) = &mut sinks[CSV_FILE] {
            let mut line = Vec::new();
            write_csv_row(&mut line, Formulas::Keep, header.columns().map(|(name, _)| name));
            csv.write(&line)?;
        }
        let idle = (header.protocol.deliver == Delivery::Tools).then_some(0);
        Ok(ReleaseWriter {
            contract,
            header,
            out,
            staging,
            sinks,
            counts: Counts { idle, ..Counts::default() },
        })
    }

    /// Writes the scenarios of the batch that `keep` passes.
    pub fn append(
        &mut self,
        batch: &Batch,
        mut keep: impl FnMut(&BatchEntry) -> bool,
    ) -> Result<(), Diagnostic> {
        // In each file, the stretch of kept scenarios that has not been written yet.
        let mut start = [0; 4];
        let mut end = [0; 4];
        for entry in &batch.entries {
            if keep(entry) {
                self.counts.pairs += 1;
                *self.counts.bases.get_or_insert(0) += u64::from(!entry.is_variant);
                self.counts.idle = self.counts.idle.map(|idle| idle + u64::from(entry.is_idle));
                tally(&mut self.counts.by_family, &entry.family, entry.prompts.len() as u64);
            } else {
                self.write_part(batch, start, end)?;
                start = entry.ends;
            }
            end = entry.ends;
        }
        self.write_part(batch, start, end)
    }

    fn write_part(&mut self, batch: &Batch, start: [usize; 4], end: [usize; 4]) -> Result<(), Diagnostic> {
        let bytes = |file: usize| &batch.files[file][start[file]..end[file]];
        let sinks = self.sinks.iter_mut().enumerate();
        let mut parts: Vec<_> =
            sinks.filter_map(|(file, sink)| Some((sink.as_mut()?, bytes(file)))).collect();
        // Files of like length are hashed together.
        parts.sort_by_key(|(_, bytes)| Reverse(bytes.len()));
        let (pairs, odd) = parts.as_chunks_mut();
        for [(sink, bytes), (other_sink, other_bytes)] in pairs {
            Sink::write_both([sink, other_sink], [bytes, other_bytes])?;
        }
        odd.iter_mut().try_for_each(|(sink, bytes)| sink.write(bytes))
    }

    /// Completes the release and moves it into place. `problems` is how many different ones it holds.
    pub fn finish(self, problems: u64, baselines: Summary) -> Result<WrittenRelease> {
        let ReleaseWriter { contract, header, out, staging, sinks, mut counts } = self;
        let about = &header.about;
        counts.independent_bases = problems;
        counts.rows = counts.pairs * about.languages.len() as u64;
        counts.by_language =
            about.languages.iter().map(|language| (language.clone(), counts.pairs)).collect();
        let mut manifest = Manifest {
            format_version: header.format,
            edition: contract.edition.number(),
            about: about.clone(),
            reply: header.reply,
            protocol: header.protocol,
            options: header.options.clone(),
            sources: header.sources.clone(),
            counts,
            fields: header.columns().map(|(name, meaning)| (name.to_string(), meaning.into())).collect(),
            prompt_layout: about
                .languages
                .iter()
                .cloned()
                .zip(header.layouts.iter().map(ToString::to_string))
                .collect(),
            message_layout: header.message_formats.clone(),
            around_steps: header.around_steps.clone(),
            answer_types: describe_answers(contract, header.questions.iter().copied()),
            result_type: describe_result(contract, header.protocol),
            files: sinks.into_iter().flatten().map(Sink::finish).collect::<Result<_, Diagnostic>>()?,
        };
        let folder = staging.as_ref().map(Staging::folder);
        let write = |name: &str, text: &str| -> Result<_, Diagnostic> {
            let mut sink = Sink::create(folder.as_deref(), name)?;
            sink.write(text.as_bytes())?;
            sink.finish()
        };
        let described = [
            write(CONTRACT, &format!("{}\n", contract.span.text().trim()))?,
            write("README.md", &card(contract, header, &manifest, &baselines)?)?,
            write("LICENSE", &license(header))?,
            write("NOTICE", &notice(about))?,
            write(ATTRIBUTES, ATTRIBUTES_TEXT)?,
            // A checkout may have changed the line ends of what was embedded.
            write(SCORER, &SCORER_TEXT.replace("\r\n", "\n"))?,
        ];
        manifest.files.extend(described);
        if !header.reply.is_json() {
            manifest.files.extend([write(REPLIES, &format!("{}\n", serde_json::json!(header.lexicons)))?]);
        }
        if !header.tools.is_empty() {
            manifest.files.extend([write(TOOLS, &format!("{:#}\n", serde_json::json!(header.tools)))?]);
        }
        if let Some(shots) = &header.shots {
            manifest.files.extend([write(SHOTS, shots)?]);
        }
        write(MANIFEST, &manifest.to_text())?;
        let Some((staging, out)) = staging.zip(out) else {
            return Ok(WrittenRelease { manifest, baselines, warnings: Vec::new() });
        };
        let warnings = staging.commit_after(MANIFEST, |target| {
            let replacement = Replacement::of(target, &manifest);
            Ok(replacement.warnings(out, replacement.keep_edits(target)?.as_deref()))
        })?;
        Ok(WrittenRelease { manifest, baselines, warnings })
    }
}

fn license(header: &Header) -> String {
    let About { title, license, .. } = &header.about;
    match &header.license_text {
        Some(text) => text.clone(),
        None if license.eq_ignore_ascii_case("Apache-2.0") => APACHE.replace("\r\n", "\n"),
        None => format!("{title} is released under these terms: {license}\n"),
    }
}
