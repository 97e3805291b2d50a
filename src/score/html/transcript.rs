//! An episode as it was replayed: the release's messages, the model's, and the results that its calls really give.

use serde::Serialize;

use super::texts::{TextId, Texts};
use crate::delivery::Solved;
use crate::release::Row;
use crate::reply::Wanted;
use crate::score::episode::{FollowUp, ModelMessage, Referee, ToolResult};
use crate::score::responses::Transcript;
use crate::score::verdict::Judgement;

/// Past this many bytes, turns and calls are left out. The first wrong turn gets the same room to itself, and so do
/// the calls of its reference solution.
const ROOM_BYTES: usize = 256 << 10;
/// About what a line takes in the page beside its text.
pub const LINE_BYTES: usize = 18;
/// What a line takes of the room beside its text, so that short lines are bounded too.
const LINE_ROOM: usize = 100;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TranscriptLine {
    /// The start of the turn with this number.
    Turn(u32),
    User(TextId),
    /// Text that came with calls, and is not judged.
    Comment(TextId),
    Call(TextId),
    Result(TextId),
    /// The result of a call that failed.
    Refusal(TextId),
    /// The text that ends a turn.
    Reply(TextId),
    /// How many were left out here.
    MoreCalls(u32),
    MoreTurns(u32),
    /// The start of the reference solution to the turn with this number, which is the first wrong one.
    Reference(u32),
}

/// The lines of an episode, and the reply that ends its first wrong turn.
pub struct Replayed {
    pub lines: Vec<TranscriptLine>,
    pub wrong_reply: Option<ModelMessage>,
}

/// Adds lines while there is room for them.
struct LineWriter<'a> {
    texts: &'a mut Texts,
    lines: Vec<TranscriptLine>,
    room: usize,
}

impl TranscriptLine {
    pub fn with_texts(self, mut moved: impl FnMut(TextId) -> TextId) -> TranscriptLine {
        match self {
            TranscriptLine::User(text) => TranscriptLine::User(moved(text)),
            TranscriptLine::Comment(text) => TranscriptLine::Comment(moved(text)),
            TranscriptLine::Call(text) => TranscriptLine::Call(moved(text)),
            TranscriptLine::Result(text) => TranscriptLine::Result(moved(text)),
            TranscriptLine::Refusal(text) => TranscriptLine::Refusal(moved(text)),
            TranscriptLine::Reply(text) => TranscriptLine::Reply(moved(text)),
            TranscriptLine::Turn(_)
            | TranscriptLine::MoreCalls(_)
            | TranscriptLine::MoreTurns(_)
            | TranscriptLine::Reference(_) => self,
        }
    }
}

impl LineWriter<'_> {
    fn add(&mut self, line: fn(TextId) -> TranscriptLine, text: &str) {
        self.room = self.room.saturating_sub(LINE_ROOM + text.len());
        self.lines.push(line(self.texts.add(text)));
    }

    /// A call past the bound of its turn was never run, and has no result.
    fn add_call(&mut self, name: &str, arguments: &str, result: Option<&ToolResult>) {
        match self.lines.last_mut() {
            Some(TranscriptLine::MoreCalls(calls)) => *calls += 1,
            _ if self.room == 0 => self.lines.push(TranscriptLine::MoreCalls(1)),
            _ => {
                self.add(TranscriptLine::Call, &format!("{name}({arguments})"));
                if let Some(ToolResult { text, is_error }) = result {
                    self.add(if *is_error { TranscriptLine::Refusal } else { TranscriptLine::Result }, text);
                }
            }
        }
    }

    fn leave_out_turn(&mut self) {
        match self.lines.last_mut() {
            Some(TranscriptLine::MoreTurns(turns)) => *turns += 1,
            _ => self.lines.push(TranscriptLine::MoreTurns(1)),
        }
    }

    fn add_calls(&mut self, said: &ModelMessage, results: &[ToolResult]) {
        if self.room > 0 && !said.reply.text().trim().is_empty() {
            self.add(TranscriptLine::Comment, said.reply.text());
        }
        for (at, call) in said.calls.iter().enumerate() {
            self.add_call(&call.name, &call.arguments, results.get(at));
        }
    }

    fn add_reference(&mut self, turn: usize, solved: &Solved, target: Option<&str>) {
        self.room = ROOM_BYTES;
        self.lines.push(TranscriptLine::Reference(turn as u32));
        for call in &solved.calls {
            let result = ToolResult { text: call.result.clone(), is_error: false };
            self.add_call(&call.name, &call.arguments, Some(&result));
        }
        self.add(TranscriptLine::Reply, target.unwrap_or(&solved.reply));
    }
}

/// Plays a stored episode again, and gives its lines. The reply of the first wrong turn is not among them, since the
/// caller shows it with the judged part marked.
pub fn replayed(
    texts: &mut Texts,
    row: &Row,
    unstarted: &Referee,
    transcript: &Transcript,
    judgement: &Judgement,
    has_tools: bool,
) -> Replayed {
    let wrong_turn = judgement.play.as_ref().and_then(|play| play.turn);
    let mut referee = unstarted.clone();
    let mut messages = transcript.said.iter().map(ModelMessage::read).peekable();
    let mut writer = LineWriter { texts, lines: Vec::new(), room: ROOM_BYTES };
    let mut wrong_reply = None;
    let solution = unstarted.solution();
    for ((user, solved), number) in row.turns.iter().flatten().zip(solution).zip(1..) {
        let is_wrong = wrong_turn == Some(number);
        if referee.is_over() || (messages.peek().is_none() && !is_wrong) {
            break;
        }
        let room_of_others = is_wrong.then(|| std::mem::replace(&mut writer.room, ROOM_BYTES));
        let is_shown = writer.room > 0;
        if is_shown {
            writer.lines.push(TranscriptLine::Turn(number as u32));
            writer.add(TranscriptLine::User, user);
        } else {
            writer.leave_out_turn();
        }
        for said in messages.by_ref() {
            // The form of the last reply bears only on the verdict, which is known.
            let follow_up = referee.take_message(&said, Wanted::Json);
            match follow_up {
                FollowUp::Results(results) if is_shown => writer.add_calls(&said, &results),
                FollowUp::Results(_) => {}
                _ => {
                    match has_tools && !said.calls.is_empty() {
                        true if is_shown => writer.add_calls(&said, &[]),
                        false if is_wrong => wrong_reply = Some(said),
                        false if is_shown => writer.add(TranscriptLine::Reply, said.reply.text()),
                        _ => {}
                    }
                    break;
                }
            }
        }
        if let Some(room) = room_of_others {
            writer.add_reference(number, solved, row.target.as_deref().filter(|_| number == solution.len()));
            writer.room = room;
        }
    }
    Replayed { lines: writer.lines, wrong_reply }
}
