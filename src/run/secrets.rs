//! The key, and how it is kept out of everything that is written.

use std::env::{self, VarError};

use super::Endpoint;
use crate::diagnostic::{Diagnostic, shorten};

const DEFAULT_VARIABLE: &str = "OPENAI_API_KEY";
const MASK: &str = "[redacted]";
/// Local servers take any word for a key, and such a word may well be part of an answer.
const SHORTEST_REAL_KEY: usize = 8;
/// A server may quote a key cut short or partly escaped, so any stretch this long is masked.
const STRETCH: usize = 12;
const PROBLEM_CHARACTERS: usize = 400;

pub struct Key(pub(super) Option<String>);

impl Key {
    /// Only the default variable may be unset. Messages leave out the name, in case it is the key itself.
    pub fn from_environment(variable: Option<&str>) -> Result<Key, Diagnostic> {
        let key = match env::var(variable.unwrap_or(DEFAULT_VARIABLE)) {
            Ok(key) => key.trim().to_string(),
            Err(VarError::NotPresent) => String::new(),
            Err(VarError::NotUnicode(key)) => key.to_string_lossy().into(),
        };
        if key.is_empty() && variable.is_some_and(|name| name != DEFAULT_VARIABLE) {
            return Err(Diagnostic::new("the variable that `--api-key-env` names is unset or empty")
                .hint("give the name of an environment variable that holds the key"));
        }
        if !key.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return Err(Diagnostic::new("the key holds a character that an HTTP header cannot carry")
                .hint("look for a line break or a curly quote in its variable"));
        }
        Ok(Key(Some(key).filter(|key| !key.is_empty())))
    }

    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }
}

pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn new(key: &Key, endpoint: &Endpoint) -> Secrets {
        let in_query = endpoint.query_values().filter(|value| value.len() >= STRETCH);
        Secrets(key.0.as_deref().into_iter().chain(in_query).map(str::to_string).collect())
    }

    /// For text that must otherwise stay as it is. What `prompt` holds is no secret.
    pub fn hide(&self, text: &str, prompt: &str) -> String {
        let real =
            self.0.iter().filter(|secret| secret.len() >= SHORTEST_REAL_KEY && !prompt.contains(*secret));
        real.fold(text.into(), |text, secret| text.replace(secret, MASK))
    }

    /// A server's or a library's words as one short line.
    pub fn scrub(&self, text: &str) -> String {
        let text = shorten(text, 8 * PROBLEM_CHARACTERS).split_whitespace().collect::<Vec<_>>().join(" ");
        let (bytes, mut is_hidden) = (text.as_bytes(), vec![false; text.len()]);
        let is_word =
            |at: Option<usize>| at.and_then(|at| bytes.get(at)).is_some_and(u8::is_ascii_alphanumeric);
        for secret in &self.0 {
            let length = secret.len().min(STRETCH);
            for (at, stretch) in bytes.windows(length).enumerate() {
                let is_inside_word = is_word(at.checked_sub(1)) || is_word(Some(at + length));
                if secret.as_bytes().windows(length).any(|part| part == stretch)
                    && (length >= SHORTEST_REAL_KEY || !is_inside_word)
                {
                    is_hidden[at..at + length].fill(true);
                }
            }
        }
        let mut scrubbed = String::new();
        for (at, character) in text.char_indices() {
            match is_hidden[at] {
                false => scrubbed.push(character),
                true if scrubbed.ends_with(MASK) => {}
                true => scrubbed.push_str(MASK),
            }
        }
        shorten(&scrubbed, PROBLEM_CHARACTERS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn part_of_a_key_is_masked_too() {
        let secrets = Secrets(vec!["sk-0123456789abcdefghij".into()]);
        assert_eq!(secrets.scrub("密钥 sk-0123456789ab...\nis wrong"), "密钥 [redacted]... is wrong");
    }

    #[test]
    fn a_placeholder_key_spoils_no_text() {
        let secrets = Secrets(vec!["x".into()]);
        assert_eq!(secrets.scrub("max_tokens, key x"), "max_tokens, key [redacted]");
        assert_eq!(secrets.hide("{\"id\": \"x\"}", ""), "{\"id\": \"x\"}");
    }
}
