//! The smallest failure as source that can be pasted into its suite, with all else in comments.

use super::original::Question;
use super::{Failure, Shrunk};
use crate::check::Scenario;
use crate::diagnostic::{count, shorten};
use crate::eval;
use crate::mistake::{Reading, readings_of};
use crate::table::one_line;
use crate::value::{Name, json};
use crate::wording::Worder;

/// Counts the steps of all the names that are tried, which bounds the time.
const STEPS_TRIED: usize = 1_000_000;
const REPLY_CHARACTERS: usize = 4_000;

impl Shrunk<'_> {
    pub fn summary(&self) -> String {
        format!(
            "shrank `{}` from {} to {}, in {}",
            self.original.id,
            count(self.original.scenario.length(), "step"),
            self.smallest.draft.scenario(self.original).length(),
            count(self.calls, "call")
        )
    }

    pub fn source(&self) -> String {
        let Failure { draft, question: Question { prompt, posed }, answer, reply, judgement } =
            &self.smallest;
        let contract = &self.original.suite.contract;
        let mut scenario = draft.scenario(self.original);
        if let Some(options) = &posed.options {
            options.fix_in(&mut scenario);
        }
        let mut notes =
            vec![one_line(&format!("verdict: [{}] {}", judgement.verdict.word(), judgement.problem))];
        let with_rule = |one: Reading| match one.rule() {
            Some(rule) => format!("{} (rule {rule})", one.name()),
            None => one.name().into(),
        };
        let mistakes = readings_of(contract, &self.original.scenario);
        let fitting: Vec<String> = mistakes.filter(|one| self.smallest.fits(*one)).map(with_rule).collect();
        notes.push(format!(
            "mistakes that fit: {}",
            if fitting.is_empty() { "none".into() } else { fitting.join(", ") }
        ));
        if *prompt == self.original.prompt {
            notes.push("this is the whole row, since no smaller scenario was seen to fail".into());
        }
        scenario.name = self.name_that_keeps_the_wording(&scenario).unwrap_or_else(|| {
            notes.push(
                "in the suite, some of these steps would get other phrasings than they have below".into(),
            );
            self.free_names().next().unwrap_or_default()
        });
        notes.extend([
            format!(
                "\n--- prompt ({}) ---\n{prompt}",
                self.original.suite.wording.languages[self.original.language].name
            ),
            format!("\n--- answer ---\n{}", json::to_string(scenario.answer_type(contract), answer)),
            format!("\n--- reply ---\n{}", shorten(reply.text(), REPLY_CHARACTERS)),
        ]);
        format!("{}\n{}", scenario.source(contract), commented(&notes.join("\n")))
    }

    fn free_names(&self) -> impl Iterator<Item = Name> {
        let stem = &self.original.scenario.name;
        let numbered = (2..).map(move |number| format!("{stem}-shrunk-{number}").into());
        let names = std::iter::once(format!("{stem}-shrunk").into()).chain(numbered);
        names
            .filter(|name: &Name| self.original.suite.cases.iter().all(|one| one.case.scenario.name != *name))
    }

    /// A scenario's name chooses its phrasings. So under the right one, the suite builds the very prompt that failed.
    fn name_that_keeps_the_wording(&self, scenario: &Scenario) -> Option<Name> {
        let suite = self.original.suite;
        let worder = Worder::unchecked(&suite.contract, &suite.wording);
        let mut states = Vec::new();
        let run = eval::replay_watched(&suite.contract, scenario, |_, machine| {
            states.push(machine.state.clone());
            Ok(())
        });
        run.ok()?;
        let sentence = |(at, seed): (usize, u64)| {
            worder
                .sentence_in(scenario, self.original.language, (&scenario.steps[at], seed), &states[at])
                .ok()
        };
        let seeds = self.smallest.draft.seeds(self.original, scenario)?;
        let wanted: Vec<Option<String>> = seeds.into_iter().enumerate().map(sentence).collect();
        let mut renamed = scenario.clone();
        self.free_names().take(STEPS_TRIED / scenario.steps.len()).find(|name| {
            renamed.name = name.clone();
            worder
                .seeds_of(&renamed)
                .into_iter()
                .enumerate()
                .all(|(at, seed)| sentence((at, seed)) == wanted[at])
        })
    }
}

/// A lone carriage return ends a line of source too.
fn commented(text: &str) -> String {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    lines.map(|line| if line.is_empty() { "//\n".into() } else { format!("// {line}\n") }).collect()
}
