//! The key and the other headers that each request carries.

use ureq::http::header::AUTHORIZATION;
use ureq::http::{HeaderMap, HeaderValue};

use super::environment::{is_header_text, read_variable};
use super::headers::HeaderSource;
use crate::diagnostic::Diagnostic;

const DEFAULT_VARIABLE: &str = "OPENAI_API_KEY";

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
