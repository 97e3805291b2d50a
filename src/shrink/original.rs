//! The row that is to be shrunk, found again in its suite, which alone can word it.

use super::draft::{Draft, DraftStep};
use crate::check::Scenario;
use crate::compile::{Posed, Poser, Suite, item_with_seeds};
use crate::diagnostic::{Diagnostic, Result, shorten};
use crate::eval::{self, Machine};
use crate::input::completion::message;
use crate::release::{Case, Item, Pair, Release, content_hash};
use crate::reply::Options;
use crate::score::Rules;
use crate::value::Json;
use crate::wording::Worder;

/// Deleting a step may change which guards of another hold, and so which phrasing a seed picks.
const SEEDS_TRIED: u64 = 500;

pub struct Original<'a> {
    pub(super) suite: &'a Suite,
    pub(super) id: String,
    pub(super) scenario: Scenario,
    /// A position among the suite's languages.
    pub(super) language: usize,
    pub(super) prompt: String,
    /// The row's `messages`, if it has a system message or shots.
    messages: Option<Json>,
    pub(super) rules: Rules,
    pub(super) poser: Poser<'a>,
    /// The row's options, where the reply is a letter.
    options: Option<Options>,
    /// For each step, what chose its phrasings, and the text that it got.
    seeds: Vec<u64>,
    sentences: Vec<String>,
}

/// What the model is asked.
pub struct TrialInput {
    pub item: Item,
    pub messages: Option<Json>,
    pub posed: Posed,
}

impl<'a> Original<'a> {
    /// The suite is loaded with the release's delivery, and with no shots.
    pub fn find(suite: &'a Suite, release: &Release, id: &str) -> Result<Original<'a>> {
        let contract = &suite.contract;
        let other_suite = |problem: &str| {
            let about = &release.manifest.about;
            Diagnostic::new(format!("the suite {problem}")).hint(format!(
                "name the sources that the release was built from, `{}` {}; wording from `--wording` cannot be shrunk",
                about.name, about.version
            ))
        };
        if contract.span.text().trim() != release.contract.span.text().trim() {
            return Err(other_suite("has another contract than the release").into());
        }
        let Pair { case, options, mut rows } = find_pair(release, id)?;
        let row = rows.swap_remove(rows.iter().position(|row| row.id == id).unwrap_or(0));
        let what = if release.manifest.protocol.is_plain() { "prompt" } else { "messages and tools" };
        let reworded =
            || other_suite(&format!("does not give `{}` the {what} that it has in the release", row.id));
        let mut languages = suite.wording.languages.iter();
        let language = languages.position(|one| one.name == row.instruction_language).ok_or_else(reworded)?;
        let (scenario, base) = with_own_wording(suite, case);

        let worder = Worder::unchecked(contract, &suite.wording);
        let seeds = worder.seeds_of(&base);
        let mut sentences = Vec::new();
        eval::run_watched(contract, &scenario, |step, machine| {
            let seed = seeds[sentences.len()];
            sentences.push(worder.sentence_in(&scenario, language, (step, seed), &machine.state)?);
            Ok(())
        })?;
        let original = Original {
            suite,
            id: row.id.clone(),
            prompt: row.prompt.clone(),
            messages: row.messages.clone(),
            rules: release.rules()?,
            poser: Poser::new(suite, &[scenario.asked()], 0)?,
            scenario,
            language,
            options,
            seeds,
            sentences,
        };
        let tools = release.tools_of(&row);
        let is_the_row = |TrialInput { item, messages, .. }: TrialInput| {
            item.prompt == row.prompt && item.turns == row.turns && messages == row.messages
        };
        if !original.whole().is_some_and(is_the_row) || suite.wording.languages[language].tools() != tools {
            return Err(reworded().into());
        }
        Ok(original)
    }

    pub(super) fn is_played(&self) -> bool {
        self.suite.protocol.deliver.is_conversation()
    }

    /// What the row itself asks, with nothing deleted.
    pub(super) fn whole(&self) -> Option<TrialInput> {
        self.question_showing(&self.draft(), &self.scenario, self.options.as_ref())
    }

    /// `None` where the wording would be unsound, or a step's old sentence would no longer be true.
    pub(super) fn question(&self, draft: &Draft, scenario: &Scenario) -> Option<TrialInput> {
        self.question_showing(draft, scenario, None)
    }

    fn question_showing(
        &self,
        draft: &Draft,
        scenario: &Scenario,
        options: Option<&Options>,
    ) -> Option<TrialInput> {
        let seeds = self.seeds_for(draft, scenario)?;
        let worded = item_with_seeds(self.suite, &self.poser, (scenario, options), seeds, self.language);
        let (item, posed) = worded.ok()?;
        Some(TrialInput { messages: self.messages_ending_in(&item), item, posed })
    }

    /// The row's messages, with the item's as the last. The row's own system message and shots are kept, since others
    /// might be all that makes the model fail.
    fn messages_ending_in(&self, item: &Item) -> Option<Json> {
        let mut messages = self.messages.clone()?;
        let last = match &item.messages {
            Some(own) => serde_json::from_str::<Vec<Json>>(own).ok()?.pop()?,
            None => message("user", &item.prompt),
        };
        *messages.as_array_mut()?.last_mut()? = last;
        Some(messages)
    }

    /// The draft as a scenario. It keeps the row's fixed options for as long as they hold its answer.
    pub(super) fn scenario_of(&self, draft: &Draft) -> Scenario {
        let mut scenario = Scenario {
            name: self.scenario.name.clone(),
            family: self.scenario.family.clone(),
            theme: self.scenario.theme.clone(),
            options: self.scenario.options.clone(),
            initial: draft.initial.clone(),
            steps: draft.with_question().map(|kept| kept.step.clone()).collect(),
            ..Scenario::default()
        };
        let contract = &self.suite.contract;
        let holds_answer = |run: Machine| scenario.check_options(contract, &run.answer()).is_ok();
        if scenario.options.is_some() && !eval::replay(contract, &scenario).is_ok_and(holds_answer) {
            scenario.options = None;
        }
        scenario
    }

    /// Seeds that give each unchanged step the sentence that it had.
    pub(super) fn seeds_for(&self, draft: &Draft, scenario: &Scenario) -> Option<Vec<u64>> {
        let suite = self.suite;
        let worder = Worder::unchecked(&suite.contract, &suite.wording);
        let mut all_kept = draft.with_question();
        let mut seeds = Vec::new();
        let run = eval::replay_watched(&suite.contract, scenario, |step, machine| {
            let found = all_kept.next().and_then(|kept| {
                let sentence = |step, seed| {
                    worder.sentence_in(scenario, self.language, (step, seed), &machine.state).ok()
                };
                let keeps_its_sentence = |seed: &u64| {
                    sentence(step, *seed)
                        .is_some_and(|text| kept.is_changed || text == self.sentences[kept.place])
                };
                let old_seed = self.seeds[kept.place];
                // A step may have to say that it is now the first or the last. Its copy in the draft is neither.
                let says_its_place = || sentence(step, old_seed) != sentence(&kept.step, old_seed);
                (0..SEEDS_TRIED)
                    .map(|more| old_seed.wrapping_add(more))
                    .find(keeps_its_sentence)
                    .or_else(|| says_its_place().then_some(old_seed))
            });
            seeds.push(found.ok_or_else(|| Diagnostic::new("a step cannot keep its wording"))?);
            Ok(())
        });
        run.ok().map(|_| seeds)
    }

    pub(super) fn draft(&self) -> Draft {
        let mut steps: Vec<DraftStep> =
            self.scenario.steps.iter().cloned().enumerate().map(DraftStep::unchanged).collect();
        let question = steps.pop_if(|_| self.scenario.asked().is_some());
        Draft { initial: self.scenario.initial.clone(), steps, question }
    }
}

/// In a release with one language, the scenario's id names its row too.
fn find_pair(release: &Release, id: &str) -> Result<Pair> {
    let mut found = None;
    for pair in release.pairs_named(id)? {
        let pair = pair?;
        if found.is_none() || pair.rows.iter().any(|row| row.id == id) {
            found = Some(pair);
        }
    }
    let problem = Diagnostic::new(format!("the release has no row `{}`", shorten(id, 120)));
    match found {
        Some(pair) if pair.rows.len() == 1 || pair.rows.iter().any(|row| row.id == id) => Ok(pair),
        Some(pair) => Err(problem.hint(format!("add its language, as in `{}`", pair.rows[0].id)).into()),
        None => Err(problem.hint("`scenc score` lists the ids of the rows that fail").into()),
    }
}

/// The scenario, and the one whose phrasings it takes. A release has no `@name` or `say`, so those come from the suite.
fn with_own_wording(suite: &Suite, case: Case) -> (Scenario, Scenario) {
    let contract = &suite.contract;
    let mut written = suite.cases.iter().map(|one| &one.case.scenario);
    let Some(base) = written.find(|scenario| scenario.name == *case.base()) else {
        return (case.scenario.clone(), case.scenario);
    };
    let worded = match &case.origin {
        Some(origin) => origin.mapping.apply_to_scenario(contract, base),
        None => base.clone(),
    };
    if content_hash(contract, &worded) != content_hash(contract, &case.scenario) {
        return (case.scenario.clone(), case.scenario);
    }
    (Scenario { steps: worded.steps, ..case.scenario }, base.clone())
}
