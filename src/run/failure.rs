//! What a server's refusal means for the run.

use std::time::{Duration, SystemTime};

use ureq::http::{HeaderMap, StatusCode};

use super::body::Body;
use super::chat::Chat;
use super::{parameters, unparsed};
use crate::request::RequestSettings;

pub struct CallFailure {
    pub(super) fault: CallFault,
    /// One line, with no secret in it.
    pub problem: String,
}

pub(super) enum CallFault {
    /// Another try may succeed, after the wait that the server asked for, if any.
    Busy(Option<Duration>),
    /// This request would fail again, and others may not. There is a hint if a setting is blamed.
    Rejected(Option<String>),
    /// This chat is more than the server can take. This is the hint.
    Unsupported(&'static str),
    /// The server could not read the model's output as a tool call. Another try may get other output.
    Unparsed,
    /// There was no connection. This is the hint.
    Unreachable(&'static str),
    /// Every request would fail. This is the hint.
    Hopeless(&'static str),
}

impl CallFailure {
    /// What to change, if the cause is known.
    pub fn hint(&self) -> Option<&str> {
        match &self.fault {
            CallFault::Rejected(hint) => hint.as_deref(),
            CallFault::Unsupported(hint) => Some(hint),
            CallFault::Unparsed => Some(unparsed::HINT),
            _ => None,
        }
    }

    /// Whether the hint is to change the request, which a file with answers does not allow.
    pub fn blames_a_setting(&self) -> bool {
        matches!(self.fault, CallFault::Rejected(Some(_)))
    }

    /// Says how far its episode had come, since a server may take the first request and refuse a history.
    pub(super) fn after(self, replies: usize) -> CallFailure {
        match replies {
            0 => self,
            _ => CallFailure {
                problem: format!("{} (in request {} of the episode)", self.problem, replies + 1),
                ..self
            },
        }
    }
}

/// A reply with the status of an error.
pub(super) struct Refusal<'a> {
    pub status: StatusCode,
    pub headers: &'a HeaderMap,
    pub body: &'a Body,
    pub chat: &'a Chat<'a>,
}

impl Refusal<'_> {
    #[expect(clippy::disallowed_methods, reason = "`Retry-After` may give a date")]
    pub fn fault(&self, settings: &RequestSettings, has_credentials: bool) -> CallFault {
        const NO_CREDIT: CallFault =
            CallFault::Hopeless("the account is out of credit; add some, and run this again");
        let wait = retry_after(self.headers, SystemTime::now()).or_else(|| self.body.retry_delay());
        match self.status.as_u16() {
            300..=399 => {
                CallFault::Hopeless("redirects are not followed; give the final address as `--base-url`")
            }
            401 if has_credentials => CallFault::Hopeless("check the key, and that it is for this server"),
            401 => CallFault::Hopeless(
                "no key was sent; set `OPENAI_API_KEY`, or name a variable with `--api-key-env` or `--header-env`",
            ),
            // OpenRouter holds credit back for the calls under way, and frees it as they end.
            402 if wait.is_some() || self.headers.contains_key("retry-after") => CallFault::Busy(wait),
            402 => NO_CREDIT,
            400 | 403 | 429 if self.body.is_out_of_credit() => NO_CREDIT,
            404 | 405 | 410 | 501 => {
                CallFault::Hopeless("check `--model`, and `--base-url`, which usually ends in `/v1`")
            }
            407 => CallFault::Hopeless("check the proxy that the environment names"),
            408 | 409 | 425 | 429 | 500..=599 => CallFault::Busy(wait),
            400 | 422 => match parameters::chat_hint(self.chat, self.body) {
                Some(hint) => CallFault::Unsupported(hint),
                None => CallFault::Rejected(parameters::hint(settings, self.body)),
            },
            _ => CallFault::Rejected(None),
        }
    }

    pub fn location(&self) -> Option<&str> {
        header(self.headers, "location")
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}

/// The wait that the headers ask for, in milliseconds, in seconds or as a date. A date is compared with the server's
/// own clock, if the reply gives that.
fn retry_after(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let number = |name, per_second: f64| {
        Duration::try_from_secs_f64(header(headers, name)?.parse::<f64>().ok()? / per_second).ok()
    };
    let date = |name| httpdate::parse_http_date(header(headers, name)?).ok();
    number("retry-after-ms", 1000.0)
        .or_else(|| number("retry-after", 1.0))
        .or_else(|| date("retry-after")?.duration_since(date("date").unwrap_or(now)).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_a_number_or_a_date() {
        let wait = |pairs: &[(&str, &str)]| {
            let headers = pairs.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
            retry_after(&headers.collect(), SystemTime::UNIX_EPOCH).map(|wait| wait.as_secs_f64())
        };
        let date = ("retry-after", "Thu, 01 Jan 1970 00:01:00 GMT");
        assert_eq!(wait(&[("retry-after", "1.5")]), Some(1.5));
        assert_eq!(wait(&[date]), Some(60.0));
        assert_eq!(wait(&[date, ("date", "Thu, 01 Jan 1970 00:00:50 GMT")]), Some(10.0));
        assert_eq!(wait(&[date, ("retry-after-ms", "250")]), Some(0.25));
        assert_eq!(wait(&[date, ("retry-after-ms", "soon")]), Some(60.0));
        for unusable in ["-1", "NaN", "1e999", "soon", ""] {
            assert_eq!(wait(&[("retry-after", unusable)]), None, "{unusable}");
        }
    }
}
