//! `score`.

use std::path::PathBuf;

use super::terminal::{Outcome, note, print, print_with, warn};
use crate::diagnostic::Result;
use crate::release::Release;
use crate::score::{
    Against, HtmlReport, JsonReport, ReadMode, ScoreScope, Scored, Verdict, score_against, text_report,
};
use crate::table::one_line;

#[derive(clap::Args)]
pub struct Score {
    release: PathBuf,
    /// Files with `id` and `response` or `messages` (JSONL, JSON, CSV or TSV, gzipped or not), Batch API output, or harness logs
    #[arg(required = true)]
    responses: Vec<PathBuf>,
    /// Which part of each reply is judged
    #[arg(long, value_name = "READING", value_enum, default_value_t)]
    read: ReadMode,
    /// Score one language, labelled as a subset
    #[arg(long, value_name = "L")]
    lang: Option<String>,
    /// Compare with responses to another delivery of the same scenarios; repeatable
    #[arg(long, num_args = 2, value_names = ["OTHER_RELEASE", "OTHER_RESPONSES"])]
    against: Vec<PathBuf>,
    /// Print the report and every verdict as JSON
    #[arg(long)]
    json: bool,
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// How many failures of each run the terminal report explains
    #[arg(long, value_name = "N", default_value_t = 10)]
    failures: usize,
}

impl Score {
    pub fn run(self) -> Outcome {
        let release = Release::open(&self.release)?;
        let others = self.others()?;
        let mut html = self
            .html
            .as_ref()
            .map(|file| HtmlReport::new(&release, file, &self.responses, &others))
            .transpose()?;
        let mut json = self.json.then(JsonReport::default);
        let mut explained = Vec::<Vec<String>>::new();
        let scope = ScoreScope { release: &release, language: self.lang.as_deref(), reading: self.read };
        let (report, warnings) = score_against(scope, &self.responses, &others, &mut |scored| {
            explained.resize_with(explained.len().max(scored.run + 1), Vec::new);
            if scored.judgement.verdict != Verdict::Pass && explained[scored.run].len() < self.failures {
                explained[scored.run].push(explain(&scored));
            }
            if let Some(html) = &mut html {
                html.add(&scored);
            }
            json.as_mut().map_or(Ok(()), |json| json.add(&scored))
        })?;
        warnings.iter().for_each(warn);
        if let Some((html, file)) = html.zip(self.html.as_ref()) {
            html.write(&report)?.iter().for_each(warn);
            note(&format!("wrote {}", file.display()));
        }
        if let Some(json) = json {
            return print_with(|out| json.write(&report, out));
        }
        let mut text = text_report(&release.manifest, &report);
        for (summary, lines) in report.runs.iter().zip(explained).filter(|(_, lines)| !lines.is_empty()) {
            let failures = summary.total - summary.verdicts[&Verdict::Pass];
            text += &format!(
                "\nfailures of {} ({} of {failures})\n{}",
                one_line(&summary.label),
                lines.len(),
                lines.concat()
            );
        }
        print(&text)
    }

    /// A release that is named twice is one, with the runs of both files.
    fn others(&self) -> Result<Vec<Against>> {
        let mut others = Vec::<Against>::new();
        for [folder, file] in self.against.as_chunks().0 {
            match others.iter_mut().find(|other| other.release.folder == *folder) {
                Some(other) => other.responses.push(file.clone()),
                None => {
                    others.push(Against { release: Release::open(folder)?, responses: vec![file.clone()] })
                }
            }
        }
        Ok(others)
    }
}

fn explain(Scored { id, judgement, .. }: &Scored) -> String {
    let remark = match &judgement.mistakes[..] {
        [] if judgement.right_after_extraction => "; right after extraction".into(),
        [] => String::new(),
        mistakes if judgement.play.is_some() => format!("; as in the mistake {}", mistakes.join(", ")),
        mistakes => format!("; the answer of {}", mistakes.join(", ")),
    };
    format!("  {}\n", one_line(&format!("{id} [{}] {}{remark}", judgement.verdict.word(), judgement.problem)))
}
