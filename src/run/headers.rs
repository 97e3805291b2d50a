//! Headers whose values come from the environment. Each value is a secret, like the key.

use ureq::http::{HeaderName, HeaderValue};

use super::environment::{is_header_text, read_variable};
use crate::diagnostic::Diagnostic;

/// These describe the body or the connection, which are not the user's to change.
const RESERVED: [&str; 5] =
    ["content-type", "content-length", "transfer-encoding", "accept-encoding", "connection"];

/// One `--header-env NAME=VARIABLE`. No message repeats the variable, in case it is the value itself.
pub struct HeaderSource {
    name: HeaderName,
    variable: String,
}

impl HeaderSource {
    pub fn parse_all(texts: &[String]) -> Result<Vec<HeaderSource>, Diagnostic> {
        let mut sources: Vec<HeaderSource> = Vec::new();
        for text in texts {
            let source = HeaderSource::parse(text).ok_or_else(|| {
                Diagnostic::new("`--header-env` is not the name of a header, `=`, and the name of a variable")
                    .hint("write it as in `--header-env api-key=AZURE_OPENAI_API_KEY`")
            })?;
            let name = &source.name;
            if RESERVED.contains(&name.as_str()) {
                return Err(Diagnostic::new(format!("`--header-env` cannot set `{name}`"))
                    .hint("scenc sets this header itself; leave it out"));
            }
            if sources.iter().any(|earlier| earlier.name == name) {
                return Err(Diagnostic::new(format!("`--header-env` sets `{name}` twice"))
                    .hint("keep one, and join the values with a comma in its variable"));
            }
            sources.push(source);
        }
        Ok(sources)
    }

    fn parse(text: &str) -> Option<HeaderSource> {
        let (name, variable) = text.split_once('=')?;
        let name = name.parse().ok().filter(|_| !variable.trim_matches('=').is_empty())?;
        Some(HeaderSource { name, variable: variable.into() })
    }

    pub(super) fn read(&self) -> Result<(HeaderName, HeaderValue), Diagnostic> {
        let name = &self.name;
        let text = read_variable(&self.variable);
        if text.is_empty() {
            let message = format!("the variable that `--header-env` names for `{name}` is unset or empty");
            return Err(Diagnostic::new(message)
                .hint("after `=`, give the name of an environment variable that holds the value"));
        }
        let value = HeaderValue::from_str(&text).ok().filter(|_| is_header_text(&text)).ok_or_else(|| {
            Diagnostic::new(format!(
                "the value of `{name}` holds a character that an HTTP header cannot carry"
            ))
            .hint("look for a line break or a curly quote in its variable")
        })?;
        Ok((name.clone(), value))
    }
}
