//! Keeps the key and the values of headers out of everything that is written.

use super::credentials::Credentials;
use super::endpoint::Endpoint;
use crate::diagnostic::shorten;

const MASK: &str = "[redacted]";
/// Local servers take any word for a key, and such a word may well be part of an answer.
const SHORTEST_REAL_KEY: usize = 8;
/// A server may quote a key cut short or partly escaped, so any stretch this long is masked.
const STRETCH: usize = 12;
const PROBLEM_CHARACTERS: usize = 400;

/// A server may quote a token without the `Bearer` or `Basic` that stands before it.
fn without_scheme(value: &str) -> &str {
    let is_scheme = |word: &str| ["bearer", "basic", "token", "api-key"].contains(&&*word.to_lowercase());
    value.split_once(' ').filter(|(first, _)| is_scheme(first)).map_or(value, |(_, token)| token.trim_start())
}

pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn new(credentials: &Credentials, endpoint: &Endpoint) -> Secrets {
        let in_headers =
            credentials.headers().values().filter_map(|value| value.to_str().ok()).map(without_scheme);
        let in_query = endpoint.query_values().filter(|value| value.len() >= STRETCH);
        Secrets(in_headers.chain(in_query).map(str::to_string).collect())
    }

    /// Masks whole secrets, and leaves the text otherwise as it is. A key that stands in `prompt` is no secret.
    pub fn hide(&self, text: &str, prompt: &str) -> String {
        let real =
            self.0.iter().filter(|secret| secret.len() >= SHORTEST_REAL_KEY && !prompt.contains(*secret));
        real.fold(text.into(), |text, secret| text.replace(secret, MASK))
    }

    /// Makes a server's or a library's words one short line, and masks even a part of a secret.
    pub fn scrub(&self, text: &str) -> String {
        let text = shorten(text, 8 * PROBLEM_CHARACTERS).split_whitespace().collect::<Vec<_>>().join(" ");
        let bytes = text.as_bytes();
        let mut is_hidden = vec![false; text.len()];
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
