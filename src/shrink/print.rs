//! The smallest failure as source that can be pasted into its suite, with all else in comments.

use super::original::TrialInput;
use super::trial::TrialLog;
use super::{FailedDraft, Shrunk};
use crate::check::Scenario;
use crate::delivery::{Delivery, Solved, TurnKind, is_idle};
use crate::diagnostic::{count, shorten};
use crate::eval;
use crate::mistake::{Reading, readings_of};
use crate::release::Item;
use crate::table::one_line;
use crate::value::{Json, Name, json};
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
            self.original.scenario_of(&self.smallest.draft).length(),
            count(self.calls, if self.original.is_played() { "episode" } else { "call" })
        )
    }

    pub fn source(&self) -> String {
        let FailedDraft { draft, question: TrialInput { item, posed, .. }, trial } = &self.smallest;
        let contract = &self.original.suite.contract;
        let mut scenario = self.original.scenario_of(draft);
        if let Some(options) = &posed.options {
            options.fix_in(&mut scenario);
        }
        let mut notes = vec![one_line(&format!("verdict: [{}] {}", trial.verdict.word(), trial.problem))];
        let with_rule = |one: Reading| match one.rule() {
            Some(rule) => format!("{} (rule {rule})", one.name()),
            None => one.name().into(),
        };
        let mistakes = readings_of(contract, &self.original.scenario);
        let fitting: Vec<String> = mistakes.filter(|one| trial.fits(*one)).map(with_rule).collect();
        notes.push(format!(
            "mistakes that fit: {}",
            if fitting.is_empty() { "none".into() } else { fitting.join(", ") }
        ));
        if item.prompt == self.original.prompt {
            notes.push("this is the whole row, since no smaller scenario was seen to fail".into());
        }
        let protocol = self.original.suite.protocol;
        if protocol.deliver == Delivery::Tools && is_idle(contract, &scenario, protocol.steps_per_turn) {
            notes.push("in the suite it would get the warning `idle-task`, since it needs no work".into());
        }
        scenario.name = self.name_that_keeps_the_wording(&scenario).unwrap_or_else(|| {
            notes.push(
                "in the suite, some of these steps would get other phrasings than they have below".into(),
            );
            self.free_names().next().expect("the numbered names never run out")
        });
        let sections = self.sections(&scenario).into_iter();
        notes.extend(sections.map(|(heading, text)| format!("\n--- {heading} ---\n{text}")));
        format!("{}\n{}", scenario.source(contract), commented(&notes.join("\n")))
    }

    /// What was sent, what was right and what the model said, each with its heading.
    fn sections(&self, scenario: &Scenario) -> Vec<(String, String)> {
        let FailedDraft { question: TrialInput { item, messages, .. }, trial, .. } = &self.smallest;
        let language = &item.instruction_language;
        match &trial.log {
            TrialLog::Prompt { answer, reply } => vec![
                match messages.as_ref().and_then(Json::as_array) {
                    Some(messages) => (format!("messages ({language})"), dialogue(messages)),
                    None => (format!("prompt ({language})"), item.prompt.clone()),
                },
                (
                    "answer".into(),
                    json::to_string(scenario.answer_type(&self.original.suite.contract), answer),
                ),
                ("reply".into(), shorten(reply, REPLY_CHARACTERS)),
            ],
            TrialLog::Episode { transcript, wrong_turn } => vec![
                (format!("system message ({language})"), item.preamble.clone()),
                ("episode".into(), dialogue(transcript)),
                (
                    "solution of the wrong turn".into(),
                    wrong_turn.as_deref().map(|turn| solution(turn, item)).unwrap_or_default(),
                ),
            ],
        }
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
        let seeds = self.original.seeds_for(&self.smallest.draft, scenario)?;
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

fn dialogue(messages: &[Json]) -> String {
    let text = |json: &Json| json.as_str().unwrap_or_default().to_string();
    let mut lines = Vec::new();
    for message in messages {
        let role = text(&message["role"]);
        let content = text(&message["content"]);
        let calls = message["tool_calls"].as_array().map_or(&[][..], Vec::as_slice);
        if role == "system" || role == "user" {
            lines.push(format!("{role}: {content}"));
        } else if calls.is_empty() || !content.is_empty() {
            lines.push(format!("{role}: {}", shorten(&content, REPLY_CHARACTERS)));
        }
        for function in calls.iter().map(|call| &call["function"]) {
            let arguments = shorten(&text(&function["arguments"]), REPLY_CHARACTERS);
            lines.push(format!("call: {} {arguments}", text(&function["name"])));
        }
    }
    lines.join("\n")
}

fn solution(solved: &Solved, item: &Item) -> String {
    let in_words = item.target.as_ref().filter(|_| solved.turn.kind != TurnKind::Steps);
    let calls = solved.calls.iter().map(|call| {
        format!("call: {} {}\ntool: {}\n", call.name, call.arguments, shorten(&call.result, REPLY_CHARACTERS))
    });
    format!("{}assistant: {}", calls.collect::<String>(), in_words.unwrap_or(&solved.reply))
}

/// A lone carriage return ends a line of source too.
fn commented(text: &str) -> String {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    lines.map(|line| if line.is_empty() { "//\n".into() } else { format!("// {line}\n") }).collect()
}
