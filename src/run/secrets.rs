//! The key and the headers, and how they are kept out of everything that is written.

use std::env;

use ureq::http::header::AUTHORIZATION;
use ureq::http::{HeaderMap, HeaderValue};

use super::{Endpoint, HeaderSource};
use crate::diagnostic::{Diagnostic, shorten};

const DEFAULT_VARIABLE: &str = "OPENAI_API_KEY";
const MASK: &str = "[redacted]";
/// Local servers take any word for a key, and such a word may well be part of an answer.
const SHORTEST_REAL_KEY: usize = 8;
/// A server may quote a key cut short or partly escaped, so any stretch this long is masked.
const STRETCH: usize = 12;
const PROBLEM_CHARACTERS: usize = 400;

/// Empty where the variable is unset.
pub fn read_variable(name: &str) -> String {
    env::var_os(name).unwrap_or_default().to_string_lossy().trim().into()
}

pub fn is_header_text(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

/// The headers that come from the environment, with the key as `Authorization`.
pub struct Credentials(HeaderMap);

impl Credentials {
    /// A header named `Authorization` takes the place of the key.
    pub fn from_environment(
        key_variable: Option<&str>,
        headers: &[HeaderSource],
    ) -> Result<Self, Diagnostic> {
        let mut all = headers.iter().map(HeaderSource::read).collect::<Result<HeaderMap, _>>()?;
        // A server that takes its key in such a header is not OpenAI, and must not get OpenAI's unasked.
        let has_other_key = all.keys().any(|name| name.as_str().ends_with("api-key"));
        if let Some(token) = bearer_token(key_variable)?.filter(|_| key_variable.is_some() || !has_other_key)
        {
            all.entry(AUTHORIZATION).or_insert(token);
        }
        Ok(Credentials(all))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn headers(&self) -> &HeaderMap {
        &self.0
    }
}

/// Only the default variable may be unset. Messages leave out the name, in case it is the key itself.
fn bearer_token(variable: Option<&str>) -> Result<Option<HeaderValue>, Diagnostic> {
    let key = read_variable(variable.unwrap_or(DEFAULT_VARIABLE));
    if key.is_empty() && variable.is_some_and(|name| name != DEFAULT_VARIABLE) {
        return Err(Diagnostic::new("the variable that `--api-key-env` names is unset or empty")
            .hint("give the name of an environment variable that holds the key"));
    }
    match HeaderValue::from_str(&format!("Bearer {key}")) {
        Ok(_) if key.is_empty() => Ok(None),
        Ok(token) if is_header_text(&key) => Ok(Some(token)),
        _ => Err(Diagnostic::new("the key holds a character that an HTTP header cannot carry")
            .hint("look for a line break or a curly quote in its variable")),
    }
}

/// A server may quote a token without the `Bearer` or `Basic` that stands before it.
fn without_scheme(value: &str) -> &str {
    let is_scheme = |word: &str| ["bearer", "basic", "token", "api-key"].contains(&&*word.to_lowercase());
    value.split_once(' ').filter(|(first, _)| is_scheme(first)).map_or(value, |(_, token)| token.trim_start())
}

pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn new(credentials: &Credentials, endpoint: &Endpoint) -> Secrets {
        let in_headers = credentials.0.values().filter_map(|value| value.to_str().ok()).map(without_scheme);
        let in_query = endpoint.query_values().filter(|value| value.len() >= STRETCH);
        Secrets(in_headers.chain(in_query).map(str::to_string).collect())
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
