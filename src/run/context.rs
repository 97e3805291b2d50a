//! Signs that a server cut the prompts to fit its context, as Ollama does without saying so.

use std::collections::BTreeMap;

use crate::release::Row;

/// No context is smaller, so a lower count is a placeholder, or leaves out the tokens that were cached.
const SMALLEST_CONTEXT: u64 = 128;
/// This many prompts of unlike lengths do not share the highest count by chance.
const PROMPTS_AT_CEILING: u64 = 3;

#[derive(Default)]
pub struct ContextWatch {
    /// By language, since languages differ in characters a token.
    ceilings: BTreeMap<String, Ceiling>,
    too_few_tokens: Option<String>,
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
    pub fn observe(&mut self, row: &Row, tokens: u64) {
        if tokens < SMALLEST_CONTEXT {
            return;
        }
        let length = row.prompt.chars().count();
        if self.too_few_tokens.is_none() && tokens < fewest_tokens(&row.prompt) {
            self.too_few_tokens =
                Some(format!("it counted {tokens} tokens in `{}`, which has {length} characters", row.id));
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
