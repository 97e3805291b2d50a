//! Streams generated scenarios into a release. The output does not depend on the number of threads.
//!
//! Any thread draws a batch. It is then sifted in order, worded on that thread, and collected in order.

mod aim;
mod collect;
mod excluded;
mod options;
mod patience;
mod portions;
mod remarks;
mod select;
mod shots;

pub use options::{GenerateOptions, Shard};

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use super::drawing::draw_settings;
use super::header::header;
use super::item::row_texts;
use super::sending::sent_columns;
use super::shots::Shots;
use super::{Compiled, Posed, Poser, Suite};
use crate::baseline::Solvers;
use crate::check::Scenario;
use crate::diagnostic::{Diagnostic, Result, Warnings, shorten};
use crate::generate::{Candidate, DrawSettings, Generator};
use crate::release::{Content, Encoder, Header, Recipe, ReleaseWriter, WrittenRelease};
use crate::reply;
use crate::turnstile::{InOrder, Turnstile, locked, on_threads};
use crate::value::{json, same_answer};
use crate::wording::Worder;
use collect::{Collector, Notes, Stop, Worded};
use excluded::{Excluded, Standing};
use portions::{Portion, Portions};
use select::{Offer, Selected, Selector};
use shots::Foresight;

/// What the threads share.
struct Job<'a> {
    suite: &'a Suite,
    options: &'a GenerateOptions,
    generator: &'a Generator<'a>,
    /// The candidates that come first, since they kill mutants.
    killers: Vec<u64>,
    excluded: &'a Excluded,
    header: &'a Header,
    poser: Poser<'a>,
    shots: Shots,
    solvers: Solvers<'a>,
    is_distinct: bool,
    selector: InOrder<Selector<'a>>,
    /// Set once the collector has its sample for the baselines. This and `is_over` only save work.
    has_sample: AtomicBool,
    is_over: AtomicBool,
}

/// A scenario that has its words, and is yet to be encoded.
struct Told {
    compiled: Compiled,
    posed: Posed,
    content: Content,
    notes: Notes,
}

/// Draws scenarios and writes their release. `progress` is called with the number written so far.
pub fn generate(
    suite: &Suite,
    options: &GenerateOptions,
    out: &Path,
    progress: &(dyn Fn(u64) + Sync),
    warnings: &mut Warnings,
) -> Result<WrittenRelease> {
    let is_distinct = options.distinct || suite.contract.edition.draws_distinct_and_balanced();
    let settings = draw_settings(suite, &options.drawing, &options.thin)?;
    let mut recorded = options.recorded(&settings);
    let generator =
        Generator::new(&suite.contract, DrawSettings { is_patient: options.is_patient, ..settings })?;
    let mut excluded = Excluded::read(&options.exclude, &suite.contract, &recorded, warnings)?;
    recorded.exclude = excluded.hashes.clone();
    let poser = Poser::for_drawing(suite, &generator.questions(), options.drawing.seed)?;
    let killers = match options.kill_mutants {
        true => aim::killers(&suite.contract, &generator, &excluded, is_distinct, options.count, warnings)?,
        false => Vec::new(),
    };
    let foresight = Foresight {
        suite,
        options,
        generator: &generator,
        killers: &killers,
        excluded: &excluded,
        is_distinct,
    };
    let shots = foresight.shots(&poser)?;
    excluded.add_own_shots(&shots.taken);
    let mut header = header(suite, Recipe::Generate(recorded), generator.questions(), false, &poser, &shots)?;
    header.about.split = options.split.clone().unwrap_or(header.about.split);
    let writer = ReleaseWriter::create(&suite.contract, &header, Some(out))?;
    let job = Job {
        suite,
        options,
        generator: &generator,
        killers,
        excluded: &excluded,
        header: &header,
        poser,
        shots,
        solvers: Solvers::new(&suite.contract),
        is_distinct,
        selector: InOrder::new(Selector::new(&generator, is_distinct, options)),
        has_sample: AtomicBool::new(false),
        is_over: AtomicBool::new(false),
    };
    let collector = job.run(Collector::new(&job, writer), progress);
    warnings.extend(generator.warnings());
    collector.finish(warnings)
}

/// The candidate with this number among those of all shards.
fn candidate(generator: &Generator, killers: &[u64], number: u64) -> Result<Candidate> {
    match usize::try_from(number).ok().and_then(|at| killers.get(at)) {
        // A killer is wanted whatever its answer, so it takes no part in balancing.
        Some(killer) => Ok(Candidate { target: None, ..generator.candidate(*killer)? }),
        None => generator.candidate(number),
    }
}

impl<'a> Job<'a> {
    fn run<'c>(&self, collector: Collector<'c>, progress: &(dyn Fn(u64) + Sync)) -> Collector<'c> {
        let collector = Mutex::new(collector);
        let collect = |worded: &mut Worded| {
            let mut collector = locked(&collector);
            let wants_more = collector.collect(worded);
            progress(collector.accepted);
            self.is_over.store(!wants_more, Ordering::Relaxed);
            wants_more
        };
        let options = self.options;
        let turnstile = Turnstile::new(4 * options.jobs);
        let batch_size = options.batch_size(self.generator.settings(), self.suite.protocol.shots);
        let portions = Portions::new(batch_size);
        let threads = options.share().div_ceil(batch_size).min(options.jobs as u64);
        on_threads(threads as usize, || {
            let mut worder = Worder::for_one_thread(&self.suite.contract, &self.suite.wording);
            let mut encoder = Encoder::new(&self.suite.contract, self.header);
            let mut usual_work = None;
            let make = |worded: &mut Worded| {
                let portion = portions.take(usual_work);
                worded.batch.clear();
                worded.notes.clear();
                let (selected, stop) = self.select(&portion, &mut usual_work);
                // Rows push the worder's tables out of the processor's cache, so they come after all the words.
                let mut told = Vec::with_capacity(selected.len());
                let wording = selected.into_iter().try_for_each(|one| {
                    told.push(self.word(one, &mut worder)?);
                    Ok(())
                });
                let encoding = told.into_iter().try_for_each(|one| self.encode(one, &mut encoder, worded));
                // A fault in encoding belongs to an earlier scenario than one in wording, so it comes first.
                let fault = encoding.and(wording).err();
                worded.stop = fault.map(Stop::Fault).or(stop);
                portion.ticket
            };
            turnstile.work(make, collect, |_| true);
        });
        collector.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// The candidate at this position among the shard's.
    fn candidate(&self, position: u64) -> Result<Candidate> {
        candidate(self.generator, &self.killers, self.options.shard.candidate(position))
    }

    /// Draws a batch, and gives those of it that are wanted, with what ended it early.
    fn select(&self, portion: &Portion, usual_work: &mut Option<u64>) -> (Vec<Selected>, Option<Stop>) {
        let turn = self.selector.turn(portion.ticket);
        let mut offers = Vec::new();
        let mut positions = portion.positions.clone().take_while(|_| !self.is_over.load(Ordering::Relaxed));
        let drawing = positions.try_for_each(|position| {
            let candidate = self.candidate(position)?;
            offers.push(Offer::of(
                position,
                candidate,
                &self.suite.contract,
                self.excluded,
                self.is_distinct,
            ));
            Ok(())
        });
        *usual_work = offers.iter().map(|offer| offer.work).sum::<u64>().checked_div(offers.len() as u64);
        let (selected, stop) = turn.take(|selector| selector.select(offers));
        (selected, stop.or(drawing.err().map(Stop::Fault)))
    }

    fn word(&self, selected: Selected, worder: &mut Worder) -> Result<Told> {
        let Selected { position, identity, drawn, target } = selected;
        let is_relevant = drawn.is_relevant;
        let content = identity.content.unwrap_or_else(|| Content::of(&self.suite.contract, &drawn.scenario));
        let compiled = Compiled::of_drawn(drawn, &content, worder)?;
        // By the candidate's number, so that every shard would give it the same options.
        let number = self.options.shard.candidate(position);
        let posed = self.poser.pose_drawn(&compiled, 0..compiled.instructions.len(), number)?;
        let options = reply::Options::listed(posed.options.as_ref());
        let is_sampled = !self.has_sample.load(Ordering::Relaxed);
        let notes = Notes {
            position,
            problem: identity.problem,
            is_relevant,
            leaks: identity.standing == Standing::Leaks,
            target,
            attempt: is_sampled
                .then(|| self.solvers.attempt(&compiled.case.scenario, &compiled.answer, options)),
            claims: worder.take_claims(),
            warnings: worder.take_warnings(),
        };
        Ok(Told { compiled, posed, content, notes })
    }

    fn encode(&self, told: Told, encoder: &mut Encoder<'a>, worded: &mut Worded) -> Result<()> {
        let Compiled { case, answer_json, instructions, .. } = &told.compiled;
        let scenario = &case.scenario;
        let texts = || row_texts(self.suite, scenario, instructions, &told.posed);
        let sent =
            sent_columns(self.suite, &told.compiled, texts(), &self.shots.before(self.suite, scenario)?);
        let options = told.posed.options.as_ref();
        encoder.add(
            &mut worded.batch,
            told.content,
            (scenario, None, options),
            answer_json,
            texts(),
            &sent,
        )?;
        worded.notes.push(told.notes);
        Ok(())
    }

    /// Two candidates have the same prompt. Fails if their answers differ, since the wording is then ambiguous.
    fn compare_answers(&self, positions: [u64; 2], language: usize) -> Result<()> {
        let contract = &self.suite.contract;
        let [Ok(one), Ok(other)] = [self.candidate(positions[0])?.drawn, self.candidate(positions[1])?.drawn]
        else {
            return Ok(());
        };
        let answers = [one.answer, other.answer];
        let [one, other] = [one.scenario, other.scenario];
        let field_types = |scenario: &Scenario| -> Vec<String> {
            scenario.answer_type(contract).fields().iter().map(|field| field.ty.to_string()).collect()
        };
        let is_alike = field_types(&one) == field_types(&other);
        if is_alike && same_answer(one.answer_type(contract), &answers[0], &answers[1]) {
            return Ok(());
        }
        let describe = |scenario: &Scenario| {
            let steps: Vec<String> = scenario.steps.iter().map(|step| step.source_text(contract)).collect();
            let initial = json::to_string(&contract.shown, &scenario.shown(contract));
            let start = if one.initial == other.initial {
                String::new()
            } else {
                format!(" from `{}`", shorten(&initial, 100))
            };
            format!("`{}`{start}", shorten(&steps.join("; "), 140))
        };
        let language = &self.suite.wording.languages[language];
        let message = format!(
            "{} and {} read alike in `{}`, and have different answers",
            describe(&one),
            describe(&other),
            language.name
        );
        let hint = "word each step so that it shows all its operands, and where it ends";
        Err(language.in_book(Diagnostic::new(message).hint(hint)).into())
    }
}
