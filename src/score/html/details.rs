//! The texts that the page shows of a response: its own, the answer, and the prompt or the conversation.

use std::collections::BTreeMap;

use serde::Serialize;

use super::texts::{TextId, Texts};
use super::transcript::{LINE_BYTES, TranscriptLine, replayed};
use crate::delivery::Delivery;
use crate::release::{Release, Row, answer_name, find_step};
use crate::score::scored::Scored;
use crate::score::verdict::{PlayStats, Verdict};
use crate::value::{Name, json};

/// Roughly how many bytes each kind of record takes in the page, beside its texts.
const DETAILS_BYTES: usize = 70;
const PROMPT_BYTES: usize = 45;
const REPLY_BYTES: usize = 70;
const PLACE_BYTES: usize = 50;
const EPISODE_BYTES: usize = 140;

/// The details of some scenarios, by their positions in the grid.
#[derive(Default)]
pub struct DetailStore {
    pub texts: Texts,
    details: BTreeMap<usize, Details>,
    /// Roughly what the records take in the page, beside their texts.
    frame_bytes: usize,
}

#[derive(Serialize)]
pub struct Details {
    /// The key of the answer's type among the manifest's `answer_types`.
    answer_type: Name,
    answer: TextId,
    prompts: Vec<ShownPrompt>,
    replies: Vec<ShownReply>,
}

#[derive(Serialize)]
struct ShownPrompt {
    /// A position among the languages that are scored.
    language: usize,
    /// What comes before the preamble, the preamble, and the rest. In a conversation, the rest is the tools.
    parts: [TextId; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<TextId>,
}

#[derive(Serialize)]
struct ShownReply {
    cell: usize,
    /// The part that was judged. In an episode, it is of the reply that ends the first wrong turn.
    response: TextId,
    /// What came before and after it, where that is not the whole reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    around: Option<[TextId; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<TextId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    finish: Option<TextId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    step_place: Option<Box<StepPlace>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    episode: Option<Box<ShownEpisode>>,
}

#[derive(Serialize)]
struct ShownEpisode {
    #[serde(flatten)]
    play: PlayStats,
    lines: Box<[TranscriptLine]>,
    /// Whether a reply ends the first wrong turn.
    has_wrong_reply: bool,
}

/// A stretch of one part of a prompt, in UTF-16 units as the page's script counts.
#[derive(Serialize)]
struct StepPlace {
    part: usize,
    start: usize,
    end: usize,
}

impl DetailStore {
    pub fn bytes(&self) -> usize {
        self.texts.bytes + self.frame_bytes
    }

    pub fn holds(&self, scenario: usize) -> bool {
        self.details.contains_key(&scenario)
    }

    pub fn remove(&mut self, scenario: usize) -> Option<Details> {
        self.details.remove(&scenario)
    }

    pub fn add(&mut self, release: &Release, scenario: usize, cell: usize, scored: &Scored) {
        let Scored { case, response, judgement, .. } = scored;
        let Some(row) = &(scored.row)() else { return };
        let answer_type = answer_name(&release.contract, case.scenario.asked());
        self.add_answer(scenario, answer_type, |texts| {
            texts.add(&json::untyped_to_string(&row.expected_state))
        });
        self.add_prompt(scenario, scored.language, |texts| {
            let tools = release.tools_of(row).iter();
            let tools =
                Vec::from_iter(tools.map(|tool| json::untyped_to_string(&tool["function"]))).join("\n");
            let parts = if row.turns.is_some() { ["", &row.preamble, &tools] } else { prompt_parts(row) };
            (parts.map(|part| texts.add(part)), row.target.as_ref().map(|target| texts.add(target)))
        });
        let mut episode = None;
        let mut wrong_reply = None;
        if let (Some(referee), Some(transcript), Some(play)) =
            (scored.referee, &response.transcript, &judgement.play)
        {
            let has_tools = release.manifest.protocol.deliver == Delivery::Tools;
            let replayed = replayed(&mut self.texts, row, referee, transcript, judgement, has_tools);
            wrong_reply = replayed.wrong_reply;
            let has_wrong_reply = wrong_reply.is_some();
            episode = Some(Box::new(ShownEpisode {
                play: PlayStats::clone(play),
                lines: replayed.lines.into(),
                has_wrong_reply,
            }));
        }
        let (text, finish_reason) = match &wrong_reply {
            Some(said) => (said.reply.text(), &said.finish_reason),
            None => (response.reply.text(), &response.finish_reason),
        };
        let judged = judgement.judged.clone().unwrap_or(0..text.len());
        let around = [&text[..judged.start], &text[judged.end..]];
        let texts = &mut self.texts;
        let reply = ShownReply {
            cell,
            around: (judged.len() < text.len()).then(|| around.map(|part| texts.add(part))),
            response: texts.add(&text[judged]),
            problem: (judgement.verdict != Verdict::Pass).then(|| texts.add(&judgement.problem)),
            finish: finish_reason.as_deref().map(|reason| texts.add(reason)),
            step_place: place_of_wrong_step(release, row, scored).map(Box::new),
            episode,
        };
        self.add_reply(scenario, reply);
    }

    /// Moves a scenario's replies here from another store, for as long as this one is smaller than `limit` bytes.
    pub fn take_over(&mut self, other: &mut DetailStore, scenario: usize, limit: usize) {
        let Some(details) = other.remove(scenario).filter(|_| self.bytes() < limit) else { return };
        self.add_answer(scenario, &details.answer_type, |texts| texts.copy(&other.texts, details.answer));
        for ShownPrompt { language, parts, target } in details.prompts {
            self.add_prompt(scenario, language, |texts| {
                let mut copy = |position| texts.copy(&other.texts, position);
                (parts.map(&mut copy), target.map(copy))
            });
        }
        for mut reply in details.replies {
            if self.bytes() >= limit {
                return;
            }
            let mut copy = |position| self.texts.copy(&other.texts, position);
            for line in reply.episode.iter_mut().flat_map(|episode| &mut episode.lines) {
                *line = line.with_texts(&mut copy);
            }
            let copied = ShownReply {
                response: copy(reply.response),
                around: reply.around.map(|parts| parts.map(&mut copy)),
                problem: reply.problem.map(&mut copy),
                finish: reply.finish.map(&mut copy),
                ..reply
            };
            self.add_reply(scenario, copied);
        }
    }

    fn add_answer(&mut self, scenario: usize, answer_type: &str, store: impl FnOnce(&mut Texts) -> TextId) {
        self.details.entry(scenario).or_insert_with(|| {
            self.frame_bytes += DETAILS_BYTES;
            let answer = store(&mut self.texts);
            Details { answer_type: Name::new(answer_type), answer, prompts: Vec::new(), replies: Vec::new() }
        });
    }

    fn add_prompt(
        &mut self,
        scenario: usize,
        language: usize,
        store: impl FnOnce(&mut Texts) -> ([TextId; 3], Option<TextId>),
    ) {
        let lacks_it =
            |details: &&mut Details| details.prompts.iter().all(|prompt| prompt.language != language);
        if let Some(details) = self.details.get_mut(&scenario).filter(lacks_it) {
            self.frame_bytes += PROMPT_BYTES;
            details.prompts.reserve_exact(1);
            let (parts, target) = store(&mut self.texts);
            details.prompts.push(ShownPrompt { language, parts, target });
        }
    }

    fn add_reply(&mut self, scenario: usize, reply: ShownReply) {
        self.frame_bytes += REPLY_BYTES + reply.step_place.as_ref().map_or(0, |_| PLACE_BYTES);
        self.frame_bytes +=
            reply.episode.as_ref().map_or(0, |episode| EPISODE_BYTES + LINE_BYTES * episode.lines.len());
        self.details.entry(scenario).and_modify(|details| {
            // Most scenarios have only one or two, and there are tens of thousands.
            details.replies.reserve_exact(1);
            details.replies.push(reply);
        });
    }
}

/// Many rows share a preamble, so it is stored apart.
fn prompt_parts(row: &Row) -> [&str; 3] {
    match row.prompt.split_once(&row.preamble) {
        Some((before, after)) => [before, &row.preamble, after],
        None => ["", "", &row.prompt],
    }
}

fn place_of_wrong_step(
    release: &Release,
    row: &Row,
    Scored { case, judgement, .. }: &Scored,
) -> Option<StepPlace> {
    let step =
        find_step(&release.manifest, row, &case.scenario, judgement.step.filter(|_| row.turns.is_none())?)?;
    let parts = prompt_parts(row);
    let (part, start) =
        [2, 0].into_iter().find_map(|part| Some((part, parts[part].rfind(&row.instruction)?)))?;
    let units = |bytes: usize| parts[part][..start + bytes].encode_utf16().count();
    Some(StepPlace { part, start: units(step.start), end: units(step.end) })
}
