//! `score`.

use std::path::PathBuf;

use super::terminal::{Outcome, note, print, print_with};
use crate::release::Release;
use crate::score::{HtmlReport, JsonReport, Scored, Verdict, score, text_report};
use crate::table::one_line;

#[derive(clap::Args)]
pub struct Score {
    release: PathBuf,
    /// JSONL, JSON, CSV or TSV files with `id` and `response`, or `error` for a failed call
    #[arg(required = true)]
    responses: Vec<PathBuf>,
    /// Score one language, labelled as a subset
    #[arg(long, value_name = "L")]
    lang: Option<String>,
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
        let release = Release::open_intact(&self.release)?;
        let mut html =
            self.html.as_ref().map(|file| HtmlReport::new(&release, file, &self.responses)).transpose()?;
        let (mut json, mut explained) = (self.json.then(JsonReport::default), Vec::<Vec<String>>::new());
        let summaries = score(&release, &self.responses, self.lang.as_deref(), &mut |scored| {
            explained.resize_with(explained.len().max(scored.run + 1), Vec::new);
            if scored.judgement.verdict != Verdict::Pass && explained[scored.run].len() < self.failures {
                explained[scored.run].push(explain(&scored));
            }
            if let Some(html) = &mut html {
                html.hear(&scored);
            }
            json.as_mut().map_or(Ok(()), |json| json.hear(&scored))
        })?;
        if let Some((html, file)) = html.zip(self.html.as_ref()) {
            html.write(&summaries)?;
            note(&format!("wrote {}", file.display()));
        }
        if let Some(json) = json {
            return print_with(|out| json.write(&summaries, out));
        }
        let mut text = text_report(&release.manifest, &summaries);
        for (summary, lines) in summaries.iter().zip(explained).filter(|(_, lines)| !lines.is_empty()) {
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
}

fn explain(Scored { row, judgement, .. }: &Scored) -> String {
    let remark = match &judgement.mistakes[..] {
        [] if judgement.right_after_extraction => "; right after extraction".into(),
        [] => String::new(),
        mistakes => format!("; the answer of {}", mistakes.join(", ")),
    };
    format!(
        "  {}\n",
        one_line(&format!("{} [{}] {}{remark}", row.id, judgement.verdict.word(), judgement.problem))
    )
}
