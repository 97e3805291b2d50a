//! What is sent for one row, as `show` prints it. A conversation comes with its reference solution.

use crate::delivery::{Solved, TurnKind};
use crate::release::Sent;
use crate::value::Json;
use crate::value::json::untyped_to_string;

/// One row, in one language.
pub struct Transcript {
    pub language: String,
    pub preamble: String,
    pub prompt: String,
    pub target: Option<String>,
    pub sent: Sent,
    pub tools: Vec<Json>,
}

impl Transcript {
    /// `solution` has the turns of a conversation.
    pub fn to_text(&self, solution: &[Solved]) -> String {
        let mut out = match &self.sent {
            Sent::Prompt => self.section("prompt", &self.prompt),
            Sent::Messages(messages) => self.section("messages", &all_messages(messages)),
            Sent::Turns(turns) => {
                self.tools() + &self.section("conversation", &self.conversation(turns, solution))
            }
        };
        out.extend(self.target.iter().map(|target| self.section("target", target)));
        out
    }

    fn section(&self, title: &str, text: &str) -> String {
        format!("\n--- {title} ({}) ---\n{text}\n", self.language)
    }

    fn tools(&self) -> String {
        let lines: Vec<String> = self.tools.iter().map(|tool| untyped_to_string(&tool["function"])).collect();
        if lines.is_empty() { String::new() } else { self.section("tools", &lines.join("\n")) }
    }

    fn conversation(&self, turns: &[String], solution: &[Solved]) -> String {
        let mut messages = Vec::new();
        if !self.preamble.is_empty() {
            messages.push(message("system", &self.preamble));
        }
        for (number, (text, solved)) in (1..).zip(turns.iter().zip(solution)) {
            messages.push(message(&format!("user, turn {number}"), text));
            let calls = solved
                .calls
                .iter()
                .map(|call| format!("{} {} -> {}\n", call.name, call.arguments, call.result));
            let target = self.target.as_ref().filter(|_| solved.turn.kind != TurnKind::Steps);
            messages
                .push(message("assistant", &(calls.collect::<String>() + target.unwrap_or(&solved.reply))));
        }
        messages.join("\n\n")
    }
}

fn all_messages(messages: &Json) -> String {
    let text = |json: &Json| json.as_str().unwrap_or_default().to_string();
    let messages = messages.as_array().into_iter().flatten();
    messages.map(|one| message(&text(&one["role"]), &text(&one["content"]))).collect::<Vec<_>>().join("\n\n")
}

fn message(speaker: &str, text: &str) -> String {
    format!("[{speaker}]\n{text}")
}
