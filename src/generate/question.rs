//! How the scenarios that ask one question are drawn: for which answers, and past which shortcuts.

use super::balance::AnswerClasses;
use super::drawer::{Drawer, DrawnRun, Randomness, ScenarioEnding};
use super::dropped::{Cause, Dropped};
use super::pilot::Pilot;
use super::settings::PATIENCE;
use super::steer;
use super::thin::{ClassSample, Guesser, Shortcut, Sieve};
use super::thinning::Thinning;
use crate::baseline::{COMMONEST_ANSWER, Solver, Solvers, answer_text};
use crate::check::{Contract, RoutineId};
use crate::diagnostic::{Diagnostic, Result, WarningKind, Warnings, listed, shorten};
use crate::random::{Random, Seed};
use crate::value::{Value, same_answer};

/// An answer that comes less often than this is steered toward. Any other is drawn for until it comes.
const STEERED_BELOW: f64 = 0.02;
/// The work after which one candidate is given up. It gets a few draws whatever they cost.
const CANDIDATE_WORK: u64 = PATIENCE / 8;
const FEWEST_DRAWS: u64 = 8;
/// How many scenarios the weights of the shortcuts are first fitted on, and the fewest that are worth fitting on.
const FIRST_SAMPLE: usize = 1200;
const SMALLEST_SAMPLE: usize = 30;
/// The standard error of a shortcut's share at which the sample is large enough, and that at which it gets a warning.
const GOOD_ERROR: f64 = 0.012;
const POOR_ERROR: f64 = 0.04;
const THINNED_ANSWERS: usize = 64;

pub struct QuestionPlan {
    pub asked: Option<RoutineId>,
    /// The answers that come equally often. With none, any answer will do.
    classes: Vec<AnswerClass>,
    /// Whether the question can also have answers that no class holds.
    has_other_answers: bool,
    /// Whether a scenario that doing nothing passes is simply dropped, as it is where answers are many.
    drops_idle: bool,
    /// What a blind guess would pass.
    chance: f64,
    sieve: Sieve,
}

struct AnswerClass {
    answer: Value,
    is_steered: bool,
}

impl QuestionPlan {
    /// Plans a question from its pilot. Gives `None` if no scenario can ask it.
    pub fn new(
        drawer: &Drawer,
        asked: Option<RoutineId>,
        pilot: &Pilot,
        patience: u64,
        warnings: &mut Warnings,
    ) -> Result<Option<QuestionPlan>> {
        if pilot.is_fruitless() {
            return Ok(None);
        }
        let contract = drawer.contract;
        let found = match drawer.settings.balance {
            true => AnswerClasses::find(drawer, asked, pilot, patience / 2)?,
            false => None,
        };
        let AnswerClasses { answers, is_open, unreached } =
            found.unwrap_or(AnswerClasses { is_open: true, ..AnswerClasses::default() });
        if !unreached.is_empty() {
            let message = format!(
                "{} cannot be reached as the answer for {}: no search found a scenario with it",
                listed(unreached.iter().map(|answer| answer_text(contract, asked, answer))),
                question_name(contract, asked),
            );
            let hint = "change `--steps`, add a move that leads there, or narrow the answer's type";
            let span = asked.map(|routine| &contract.routines[routine].span);
            warnings.push(WarningKind::SkewedAnswers, Diagnostic::new(message).hint(hint).or_at(span));
        }
        let is_guessable = drawer.settings.balance && (answers.len() > 1 || pilot.asks_for_a_name());
        if !is_guessable && !pilot.has_non_idle {
            return Ok(None);
        }
        let chance = pilot.chance(if answers.is_empty() { pilot.answers.len() } else { answers.len() });
        let mut shortcuts = thinned_solvers(drawer, chance, is_guessable);
        if answers.is_empty() {
            shortcuts.extend(thinned_answers(drawer, pilot));
        }
        let class = |answer| AnswerClass { is_steered: pilot.share(&answer) < STEERED_BELOW, answer };
        let mut question = QuestionPlan {
            asked,
            classes: answers.into_iter().map(class).collect(),
            has_other_answers: is_open,
            drops_idle: !is_guessable,
            chance,
            sieve: Sieve::default(),
        };
        if !shortcuts.is_empty() {
            question.fit(drawer, &shortcuts, patience, warnings)?;
        }
        Ok(Some(question))
    }

    /// Doubles the sample until the weights are well known, or the work is spent.
    fn fit(
        &mut self,
        drawer: &Drawer,
        shortcuts: &[Shortcut],
        patience: u64,
        warnings: &mut Warnings,
    ) -> Result<()> {
        let is_asked_for = !drawer.settings.thin.is_empty();
        let limit = if is_asked_for { patience } else { patience / 4 };
        let mut random = Seed::new(0, "thin").stream(0);
        let mut samples = vec![ClassSample::new(); self.class_count()];
        let mut sampled = 0;
        let mut size = FIRST_SAMPLE;
        let mut work = 0;
        let sieve = loop {
            let class = sampled % samples.len();
            if let Ok(run) = self.draw(drawer, class, &mut random, &mut work)? {
                samples[class].push(shortcuts.iter().map(|one| one.solves(&run, &mut work)).collect());
                sampled += 1;
            }
            if sampled >= size || work >= limit {
                let sieve = Sieve::fit(shortcuts.to_vec(), &samples, self.chance);
                if work >= limit || sieve.variance <= GOOD_ERROR * GOOD_ERROR {
                    break Some(sieve).filter(|_| sampled >= SMALLEST_SAMPLE);
                }
                size *= 2;
            }
        };
        if is_asked_for && sieve.as_ref().is_none_or(|sieve| sieve.variance > POOR_ERROR * POOR_ERROR) {
            let message = format!(
                "the scenarios that ask for {} are {}: too few that a baseline gets wrong could be drawn",
                question_name(drawer.contract, self.asked),
                if sieve.is_some() { "only roughly thinned" } else { "not thinned" },
            );
            let hint =
                "`scenc coverage` gives the scores; thin fewer baselines, or add moves that they get wrong";
            warnings.push(WarningKind::Shortcut, Diagnostic::new(message).hint(hint));
        }
        self.sieve = sieve.unwrap_or_default();
        Ok(())
    }

    /// Where answers are not balanced, there is one class that holds them all.
    pub fn class_count(&self) -> usize {
        self.classes.len().max(1)
    }

    pub fn answer(&self, class: usize) -> Option<&Value> {
        self.classes.get(class).map(|class| &class.answer)
    }

    /// The class that has the run's answer.
    pub fn class_of(&self, run: &DrawnRun) -> Option<usize> {
        let ty = run.machine.contract.answer_type(self.asked);
        self.classes.iter().position(|class| same_answer(ty, &class.answer, &run.answer))
    }

    pub fn shortcuts(&self) -> &[Shortcut] {
        &self.sieve.shortcuts
    }

    pub fn describe(&self, contract: &Contract, answer: &Value) -> String {
        let answer = shorten(&answer_text(contract, self.asked, answer), 60);
        format!("the answer `{answer}` for {}", question_name(contract, self.asked))
    }

    /// Draws until a scenario has the answer of this class and passes the sieve.
    pub fn draw<'a>(
        &self,
        drawer: &Drawer<'a>,
        class: usize,
        random: &mut Random,
        work: &mut u64,
    ) -> Result<Result<DrawnRun<'a>, Dropped>> {
        let limit = *work + CANDIDATE_WORK;
        let mut draws = 0;
        loop {
            // Only the first draw may keep an answer that has no class. Such answers then come as often as
            // they would without balancing.
            let takes_others = self.has_other_answers && (draws == 0 || self.classes.is_empty());
            let drawn = match self.classes.get(class).filter(|class| class.is_steered && !takes_others) {
                Some(AnswerClass { answer, .. }) => {
                    match steer::toward(drawer, self.asked, answer, random, *work + PATIENCE / 2, work)? {
                        Some(run) => Ok(run),
                        None => return Ok(Err(Cause::OtherAnswer.into())),
                    }
                }
                None => drawer.draw(
                    ScenarioEnding::Asking(self.asked),
                    Randomness::Stream(Box::new(random.fork())),
                    work,
                )?,
            };
            let kept = drawn.and_then(|run| {
                match self.class_of(&run).map_or(takes_others, |found| found == class) {
                    true => self.screen(run, class, random, work),
                    false => Err(Cause::OtherAnswer.into()),
                }
            });
            draws += 1;
            if kept.is_ok() || (*work >= limit && draws >= FEWEST_DRAWS) {
                return Ok(kept);
            }
        }
    }

    fn screen<'a>(
        &self,
        run: DrawnRun<'a>,
        class: usize,
        random: &mut Random,
        work: &mut u64,
    ) -> Result<DrawnRun<'a>, Dropped> {
        let run = if self.drops_idle { run.unless_idle()? } else { run };
        if self.sieve.keeps(&run, class, random, work) { Ok(run) } else { Err(Cause::Thinned.into()) }
    }
}

/// The solvers to thin out. If the answer `is_guessable`, doing nothing is among them by default. Barring it
/// outright would make "never the idle answer" a shortcut of its own.
fn thinned_solvers(drawer: &Drawer, chance: f64, is_guessable: bool) -> Vec<Shortcut> {
    let thinned = |solver: Solver| {
        let by_default = (solver == Solver::DoNothing && is_guessable).then_some(chance);
        let allowance = Thinning::allowance(&drawer.settings.thin, &solver.name(drawer.contract), chance);
        Some(Shortcut::new(Guesser::Solver(solver), allowance.or(by_default)?))
    };
    Solvers::new(drawer.contract).all.into_iter().filter_map(thinned).collect()
}

/// The fixed answers to thin out. Thinning only the commonest would leave another in its place, so all common
/// ones are.
fn thinned_answers(drawer: &Drawer, pilot: &Pilot) -> Vec<Shortcut> {
    let even = 1.0 / pilot.answers.len().max(2) as f64;
    let Some(allowance) = Thinning::allowance(&drawer.settings.thin, COMMONEST_ANSWER, even) else {
        return Vec::new();
    };
    let mut common: Vec<_> = pilot.answers.iter().filter(|(_, count)| **count > 2).collect();
    common.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    let guessers =
        common.into_iter().take(THINNED_ANSWERS).map(|(answer, _)| Guesser::Answer(answer.clone()));
    guessers.map(|guesser| Shortcut::new(guesser, allowance)).collect()
}

/// What a message calls a question.
pub fn question_name(contract: &Contract, asked: Option<RoutineId>) -> String {
    asked.map_or("the final state".into(), |routine| format!("`{}`", contract.routines[routine].name()))
}
