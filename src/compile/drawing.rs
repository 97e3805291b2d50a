//! Which fresh scenarios are wanted, for a release or a dataset.

use std::ops::RangeInclusive;

use super::{Presentation, Suite};
use crate::check::Contract;
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, Error, shorten, suggestion};
use crate::generate::{DrawSettings, Thinning};
use crate::mistake::{Reading, catalogue};
use crate::reply::Reply;
use crate::suite::{Level, check_steps};

/// Which scenarios to draw. What is `None` is left to the level, and then to the defaults of `scenc generate`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Drawing {
    /// Different seeds give unrelated scenarios.
    pub seed: u128,
    /// One of the suite's `levels`.
    pub level: Option<String>,
    /// How many steps a scenario has.
    pub steps: Option<RangeInclusive<usize>>,
    /// How many evenly spaced steps, the first among them, must each matter to the answer.
    pub relevant: Option<usize>,
    /// The mistakes that each scenario must expose.
    pub expose: Option<Vec<String>>,
    /// Whether each answer comes equally often, where a question has few.
    pub balance: Option<bool>,
    /// The form of reply that the prompts ask for, in place of the suite's own.
    pub reply: Option<Reply>,
    /// How a scenario reaches the model. This and the settings below stand in place of the suite's own.
    pub deliver: Option<Delivery>,
    /// In a conversation, the steps in each user message.
    pub steps_per_turn: Option<usize>,
    /// With tools, the most calls that a turn may make.
    pub calls_per_turn: Option<usize>,
    /// Whether the preamble of a single prompt is sent as a system message.
    pub system: Option<bool>,
    /// How many worked examples come before a single prompt.
    pub shots: Option<usize>,
}

impl Drawing {
    pub(crate) fn presentation(&self) -> Presentation {
        let Drawing { reply, deliver, steps_per_turn, calls_per_turn, system, shots, .. } = *self;
        Presentation { reply, deliver, steps_per_turn, calls_per_turn, system, shots }
    }
}

/// Fills in what `drawing` leaves open. `thin` adds to what the suite always thins out.
pub fn draw_settings<'a>(
    suite: &'a Suite,
    drawing: &Drawing,
    thin: &[Thinning],
) -> Result<DrawSettings<'a>, Diagnostic> {
    let contract = &suite.contract;
    thin.iter().try_for_each(|thinning| thinning.check(contract))?;
    let thin_of_suite = suite.files.settings.thin.iter().map(|(thinning, _)| thinning);
    let usual = Level::default();
    let level = drawing.level.as_ref().map_or(Ok(&usual), |name| find_level(suite, name))?;
    let expose: Vec<&String> = match &drawing.expose {
        Some(names) => names.iter().collect(),
        None => level.expose.iter().map(|(name, _)| name).collect(),
    };
    Ok(DrawSettings {
        seed: drawing.seed,
        steps: check_steps(drawing.steps.as_ref().unwrap_or(&level.steps).clone())?,
        relevant: drawing.relevant.unwrap_or(level.relevant),
        expose: expose.into_iter().map(|name| mistake(contract, name)).collect::<Result<_, _>>()?,
        questions: suite.wording.questions(contract),
        balance: drawing.balance.unwrap_or(contract.edition.draws_distinct_and_balanced()),
        is_patient: false,
        thin: thin_of_suite.chain(thin).cloned().collect(),
    })
}

fn find_level<'a>(suite: &'a Suite, name: &str) -> Result<&'a Level, Diagnostic> {
    let levels = &suite.files.settings.levels;
    levels.iter().find(|level| level.name == name).ok_or_else(|| {
        let hint = match levels.is_empty() {
            true => "name some under `levels` in `suite.yaml`".into(),
            false => suggestion(name, suite.levels()),
        };
        Diagnostic::new(format!("the suite has no level `{}`", shorten(name, 60))).hint(hint)
    })
}

pub fn check_levels(contract: &Contract, levels: &[Level], errors: &mut Error) {
    for (name, node) in levels.iter().flat_map(|level| &level.expose) {
        if let Err(problem) = mistake(contract, name) {
            node.report(problem, errors);
        }
    }
}

fn mistake<'a>(contract: &'a Contract, name: &str) -> Result<Reading<'a>, Diagnostic> {
    catalogue(contract).find(|reading| reading.name() == name).ok_or_else(|| {
        let hint = suggestion(name, catalogue(contract).map(Reading::name));
        Diagnostic::new(format!("the contract has no mistake `{}`", shorten(name, 300))).hint(hint)
    })
}
