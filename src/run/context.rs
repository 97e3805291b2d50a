//! Signs that a server cut the prompts to fit its context, as Ollama does without saying so.

use std::collections::BTreeMap;

use crate::release::Row;
use crate::value::Json;

/// No context is smaller, so a lower count is a placeholder, or leaves out the tokens that were cached.
const SMALLEST_CONTEXT: u64 = 128;
/// This many prompts of unlike lengths do not share the highest count by chance.
const PROMPTS_AT_CEILING: u64 = 3;

#[derive(Default)]
pub struct ContextWatch {
    /// By language, since languages differ in characters a token.
    ceilings: BTreeMap<String, Ceiling>,
    /// The first sign that one row gave by itself.
    too_few_tokens: Option<String>,
}

/// The size of one request, by our measure and by the server's.
pub struct RequestSize {
    characters: usize,
    fewest_tokens: u64,
    tokens: u64,
    opens_a_turn: bool,
}

impl RequestSize {
    pub fn new(messages: &[Json], tokens: u64) -> RequestSize {
        let text = |message| Json::as_str(message).unwrap_or_default();
        // A chat template may rightly leave out parts of the model's own messages, such as its thinking.
        let ours =
            || messages.iter().filter(|message| message["role"] == "system" || message["role"] == "user");
        RequestSize {
            characters: ours().map(|message| text(&message["content"]).chars().count()).sum(),
            fewest_tokens: ours().map(|message| fewest_tokens(text(&message["content"]))).sum(),
            tokens,
            opens_a_turn: messages.last().is_some_and(|message| message["role"] == "user"),
        }
    }
}

/// The highest count of tokens so far, and the lengths of the prompts that got it.
#[derive(Default)]
struct Ceiling {
    tokens: u64,
    prompts: u64,
    shortest: usize,
    longest: usize,
}

impl ContextWatch {
    /// `requests` are all those that were made for the row, in order.
    pub fn observe(&mut self, row: &Row, requests: &[RequestSize]) {
        // Thinking is often dropped when a turn ends, so only the starts of turns are sure to grow.
        let turns = requests.iter().filter(|request| request.opens_a_turn).zip(1..);
        let mut before = None;
        for (request, turn) in turns.filter(|(request, _)| request.tokens >= SMALLEST_CONTEXT) {
            self.observe_one(row, request);
            if let Some(before) = before.filter(|before| request.tokens <= *before) {
                self.too_few_tokens.get_or_insert_with(|| {
                    format!(
                        "it counted {} tokens in turn {turn} of `{}`, and {before} in an earlier turn",
                        request.tokens, row.id
                    )
                });
            }
            before = Some(request.tokens);
        }
    }

    fn observe_one(&mut self, row: &Row, request: &RequestSize) {
        let RequestSize { characters: length, tokens, .. } = *request;
        if self.too_few_tokens.is_none() && tokens < request.fewest_tokens {
            self.too_few_tokens =
                Some(format!("it counted {tokens} tokens in `{}`, which has {length} characters", row.id));
        }
        // In an episode, the model's own messages make unlike lengths share a count by chance.
        if row.turns.is_some() {
            return;
        }
        let ceiling = self.ceilings.entry(row.instruction_language.to_string()).or_default();
        if tokens > ceiling.tokens {
            *ceiling = Ceiling { tokens, prompts: 0, shortest: length, longest: length };
        }
        if tokens == ceiling.tokens {
            ceiling.prompts += 1;
            ceiling.shortest = ceiling.shortest.min(length);
            ceiling.longest = ceiling.longest.max(length);
        }
    }

    /// Words for a warning, if any sign of cut prompts was seen.
    pub fn evidence(&self) -> Option<String> {
        let is_flat = |ceiling: &&Ceiling| {
            ceiling.prompts >= PROMPTS_AT_CEILING
                && ceiling.longest > ceiling.shortest + ceiling.shortest / 10
        };
        self.too_few_tokens.clone().or_else(|| {
            let Ceiling { tokens, prompts, shortest, longest } = self.ceilings.values().find(is_flat)?;
            Some(format!(
                "it counted {tokens} tokens in each of {prompts} prompts of {shortest} to {longest} characters"
            ))
        })
    }
}

/// A word takes at least one token, and so do four Chinese characters, which are twelve bytes.
fn fewest_tokens(prompt: &str) -> u64 {
    prompt.split_whitespace().map(|word| (word.len() as u64 / 12).max(1)).sum()
}
