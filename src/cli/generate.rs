//! `vary` and `generate`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::presentation::PresentationFlags;
use super::terminal::{Outcome, Stop, note, note_written, progress_bar, show_warnings};
use crate::compile::{Drawing, GenerateOptions, Shard, Suite, VaryOptions, generate, keep_languages, vary};
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, Warnings, count};
use crate::generate::Thinning;
use crate::suite::{check_split, read_steps};
use crate::vary::Transform;

#[derive(clap::Args)]
pub struct Vary {
    suite: PathBuf,
    /// rename, swap or shift; `rename+shift` composes, and `rename:Type` changes one type
    #[arg(long, required = true, num_args = 1.., value_delimiter = ',', value_parser = transform)]
    transform: Vec<Transform>,
    /// The most variants of each scenario, for each transform
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write only this language; repeat it for several [default: all]
    #[arg(long, value_name = "L")]
    lang: Vec<String>,
    #[command(flatten)]
    presentation: PresentationFlags,
    /// The release folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

#[derive(clap::Args)]
pub struct Generate {
    suite: PathBuf,
    /// The number of scenarios; with --shard, that of all shards together
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// Steps in each scenario: a number, or a range such as 10..40 (both ends included) [default: 12]
    #[arg(long, value_name = "K", value_parser = steps)]
    steps: Option<RangeInclusive<usize>>,
    /// One of the suite's levels, which sets --steps, --relevant and --expose unless they are given
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u128>,
    /// Keep the seed out of the release; without --seed, draw one and print it
    #[arg(long)]
    private: bool,
    /// Make K evenly spaced steps, the first among them, each matter to the answer [default: 0]
    #[arg(long, value_name = "K")]
    relevant: Option<usize>,
    /// Keep only scenarios that expose this mistake
    #[arg(long, value_name = "MISTAKE")]
    expose: Vec<String>,
    /// Give each answer equally often, where a question has few [default in edition 2]
    #[arg(long, overrides_with = "no_balance")]
    balance: bool,
    /// Leave the answers as they come
    #[arg(long)]
    no_balance: bool,
    /// Take a rename, swap or shift of a scenario for a repeat [always in edition 2]
    #[arg(long)]
    distinct: bool,
    /// Thin out what this baseline solves, to chance or to PERCENT; `all` names every baseline
    #[arg(long, value_name = "BASELINE[:PERCENT]", value_delimiter = ',', value_parser = thinning)]
    thin: Vec<Thinning>,
    /// Search for scenarios that kill the contract's mutants, and put them first
    #[arg(long)]
    kill_mutants: bool,
    /// Search for minutes, not seconds, before giving up
    #[arg(long)]
    patient: bool,
    /// Keep this release's scenarios out
    #[arg(long, value_name = "RELEASE")]
    exclude: Vec<PathBuf>,
    /// Make one of N parts, numbered from 0 to N-1 or from 1 to N
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<Shard>,
    /// The name of the split [default: the suite's]
    #[arg(long, value_name = "NAME", value_parser = split)]
    split: Option<String>,
    /// `jsonl` leaves out the CSV file
    #[arg(long, default_value = "both", value_parser = ["both", "jsonl"])]
    format: String,
    /// Threads; the output does not depend on them [default: all cores]
    #[arg(long, value_name = "J", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Write only this language; repeat it for several [default: all]
    #[arg(long, value_name = "L")]
    lang: Vec<String>,
    #[command(flatten)]
    presentation: PresentationFlags,
    /// The release folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

fn with_hint(problem: Diagnostic) -> String {
    format!("{}; {}", problem.message, problem.hint.unwrap_or_default())
}

fn transform(text: &str) -> Result<Transform, String> {
    text.parse().map_err(with_hint)
}

fn thinning(text: &str) -> Result<Thinning, String> {
    text.parse().map_err(with_hint)
}

fn split(text: &str) -> Result<String, String> {
    check_split(text).map_err(with_hint)
}

fn steps(text: &str) -> Result<RangeInclusive<usize>, String> {
    read_steps(text).map_err(|problem| problem.hint.unwrap_or_default())
}

fn shard(text: &str) -> Result<Shard, String> {
    match text.split_once('/').map(|(index, of)| (index.parse::<u32>(), of.parse::<u32>())) {
        Some((Ok(index), Ok(of @ 1..))) if index <= of => {
            Ok(Shard { index: (index % of).into(), of: of.into() })
        }
        _ => Err("write it as in `2/8`, with the first number no larger than the second".into()),
    }
}

impl Vary {
    pub fn run(self) -> Outcome {
        let options = VaryOptions {
            transforms: self.transform,
            count: self.count,
            seed: self.seed,
            languages: self.lang,
        };
        let suite = Suite::load_as(&self.suite, self.presentation.asked())?;
        show_warnings(&suite.warnings);
        let (written, skipped) = vary(suite, &options, &self.out)?;
        for (reason, variants) in skipped {
            note(&format!("skipped {} that would {reason}", count(variants as usize, "variant")));
        }
        note_written(&self.out, &written);
        Ok(())
    }
}

impl Generate {
    pub fn run(self) -> Outcome {
        let mut suite = Suite::load_as(&self.suite, self.presentation.asked())?;
        keep_languages(&mut suite, &self.lang)?;
        show_warnings(&suite.warnings);
        let draws_seed = self.private && self.seed.is_none();
        let drawing = Drawing {
            seed: if draws_seed { private_seed()? } else { self.seed.unwrap_or(0) },
            level: self.level,
            steps: self.steps,
            relevant: self.relevant,
            expose: Some(self.expose).filter(|names| !names.is_empty()),
            balance: (self.balance || self.no_balance).then_some(self.balance),
            ..Drawing::default()
        };
        let usual = GenerateOptions::new(self.count, drawing);
        let options = GenerateOptions {
            is_private: self.private,
            distinct: self.distinct,
            thin: self.thin,
            kill_mutants: self.kill_mutants,
            is_patient: self.patient,
            exclude: self.exclude,
            shard: self.shard.unwrap_or(usual.shard),
            split: self.split,
            csv: self.format != "jsonl",
            jobs: self.jobs.map_or(usual.jobs, usize::from),
            ..usual
        };
        if options.count < options.shard.of {
            let problem = Diagnostic::new("there are more shards than scenarios");
            return Err(Stop::Usage(problem.hint("`--count` is that of all shards together")));
        }
        if draws_seed {
            note(&format!("the private seed is {}; keep it to rebuild this release", options.drawing.seed));
        }
        let bar = progress_bar(options.share());
        let mut warnings = Warnings::default();
        let written =
            generate(&suite, &options, &self.out, &|so_far| bar.set_position(so_far), &mut warnings);
        drop(bar);
        show_warnings(&warnings.without(&suite.files.settings.accepted_warnings));
        let written = written?;
        note_written(&self.out, &written);
        // A baseline gives a final answer, which nobody asks of a model with tools.
        if suite.protocol.deliver == Delivery::Tools {
            return Ok(());
        }
        let best = written.baselines.best();
        note(&format!(
            "best baseline: {} passes {:.1}%; chance is {:.1}%; `scenc coverage` says more",
            best.description,
            100.0 * best.share(),
            100.0 * written.baselines.chance
        ));
        Ok(())
    }
}

/// Too large to find by trying seeds against the release.
fn private_seed() -> Result<u128, Diagnostic> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| Diagnostic::new(format!("cannot draw a seed: {error}")).hint("pass `--seed`"))?;
    Ok(u128::from_le_bytes(bytes))
}
