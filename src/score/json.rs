//! The report as JSON. Results wait in temporary files until the summary is known.

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use tempfile::SpooledTempFile;

use super::figures::Report;
use super::scored::Scored;
use super::spool::{rewound, spool, spool_failed};
use super::verdict::{Judgement, PlayStats, Verdict};
use crate::diagnostic::Result;

#[derive(Default)]
pub struct JsonReport {
    /// For each run, its results and its failures.
    runs: Vec<[SpooledArray; 2]>,
}

struct SpooledArray {
    file: BufWriter<SpooledTempFile>,
    is_empty: bool,
}

#[derive(Serialize)]
struct RowResult<'a> {
    id: &'a str,
    verdict: Verdict,
    mistakes: &'a [String],
    #[serde(flatten)]
    play: Option<&'a PlayStats>,
}

#[derive(Serialize)]
struct FailedRow<'a> {
    id: &'a str,
    #[serde(flatten)]
    judgement: &'a Judgement,
}

impl Default for SpooledArray {
    fn default() -> Self {
        SpooledArray { file: spool(), is_empty: true }
    }
}

impl SpooledArray {
    fn push(&mut self, item: &impl Serialize) -> io::Result<()> {
        self.file.write_all(if std::mem::take(&mut self.is_empty) { b"\n    " } else { b",\n    " })?;
        Ok(serde_json::to_writer(&mut self.file, item)?)
    }
}

impl JsonReport {
    pub fn add(&mut self, &Scored { run, id, judgement, .. }: &Scored) -> Result<()> {
        self.runs.resize_with(self.runs.len().max(run + 1), Default::default);
        let [results, failures] = &mut self.runs[run];
        results
            .push(&RowResult {
                id,
                verdict: judgement.verdict,
                mistakes: &judgement.mistakes,
                play: judgement.play.as_deref(),
            })
            .map_err(spool_failed)?;
        if judgement.verdict != Verdict::Pass {
            failures.push(&FailedRow { id, judgement }).map_err(spool_failed)?;
        }
        Ok(())
    }

    /// One run is one object. Several stand under `runs`, before the figures that compare them.
    pub fn write(mut self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        let summaries = &report.runs;
        self.runs.resize_with(summaries.len(), Default::default);
        let open = if summaries.len() == 1 { "" } else { "{\"runs\": [" };
        for (index, (summary, arrays)) in summaries.iter().zip(self.runs).enumerate() {
            let figures = serde_json::to_string_pretty(summary)?;
            write!(
                out,
                "{}{}",
                if index == 0 { open } else { ", " },
                figures.strip_suffix("\n}").expect("a summary is an object with keys")
            )?;
            for (key, array) in ["results", "failures"].into_iter().zip(arrays) {
                write!(out, ",\n  \"{key}\": [")?;
                io::copy(&mut rewound(array.file)?, out)?;
                write!(out, "\n  ]")?;
            }
            if summaries.len() > 1 {
                write!(out, "\n}}")?;
            }
        }
        if summaries.len() > 1 {
            let comparisons = serde_json::to_string_pretty(&report.comparisons)?;
            let repeats = serde_json::to_string_pretty(&report.repeats)?;
            write!(out, "],\n\"comparisons\": {comparisons},\n\"repeats\": {repeats}")?;
        }
        if !report.deliveries.is_empty() {
            write!(out, ",\n\"deliveries\": {}", serde_json::to_string_pretty(&report.deliveries)?)?;
        }
        writeln!(out, "{}}}", if summaries.len() == 1 { "\n" } else { "" })
    }
}
