//! One call over HTTP, and what its failure means for the run.

use std::io::{ErrorKind, Read};
use std::time::{Duration, SystemTime};

use ureq::http::{HeaderMap, StatusCode};
use ureq::{Agent, Proxy, Timeout};

use super::reply::{Body, Reply};
use super::secrets::Secrets;
use super::{Endpoint, Key};
use crate::diagnostic::Diagnostic;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// Escaped, a reply of this size is still a record that `score` reads.
const REPLY_BYTES: u64 = 16 << 20;

pub struct Client {
    agent: Agent,
    endpoint: Endpoint,
    key: Key,
    secrets: Secrets,
    timeout: Duration,
}

pub struct Failure {
    pub fault: Fault,
    /// One line, with no secret in it.
    pub problem: String,
}

#[derive(Clone, Copy)]
pub enum Fault {
    /// Another try may succeed, after the wait that the server asked for, if any.
    Busy(Option<Duration>),
    /// This request would fail again, and others may not.
    Rejected,
    /// There was no connection.
    Unreachable,
    /// Every request would fail. This is the hint.
    Hopeless(&'static str),
}

impl Client {
    pub fn new(endpoint: Endpoint, key: Key, timeout: Duration, concurrency: usize) -> Client {
        let config = Agent::config_builder()
            .proxy(if endpoint.is_loopback() { None } else { Proxy::try_from_env() })
            // The key and the prompts go to the address that was named, and to no other.
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(timeout))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .max_idle_connections(concurrency)
            .max_idle_connections_per_host(concurrency)
            .user_agent(concat!("scenc/", env!("CARGO_PKG_VERSION")))
            .accept("application/json");
        Client {
            agent: config.build().into(),
            secrets: Secrets::new(&key, &endpoint),
            endpoint,
            key,
            timeout,
        }
    }

    pub(super) fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    pub(super) fn call(&self, body: &str, prompt: &str) -> Result<Reply, Failure> {
        let mut request = self.agent.post(&self.endpoint.uri).content_type("application/json");
        if let Some(key) = &self.key.0 {
            request = request.header("authorization", format!("Bearer {key}"));
        }
        let (head, body) = request.send(body).map_err(|error| self.broken(error, false))?.into_parts();
        let mut bytes = Vec::new();
        let read = body.into_reader().take(REPLY_BYTES + 1).read_to_end(&mut bytes);
        if !head.status.is_success() {
            return Err(self.declined(head.status, &head.headers, &Body::parse(&bytes)));
        }
        if read.map_err(|error| self.broken(error.into(), true))? as u64 > REPLY_BYTES {
            return Err(self.failure(
                Fault::Rejected,
                &format!("a reply of over {} MiB", REPLY_BYTES >> 20),
                "",
            ));
        }
        let body = Body::parse(&bytes);
        body.reply(&|text| self.secrets.hide(text, prompt)).ok_or_else(|| match body.error_status() {
            Some(status) => self.declined(status, &head.headers, &body),
            None if body.is_cut => {
                self.failure(Fault::Busy(None), "a broken connection", "the reply is cut off")
            }
            None => self.failure(Fault::Rejected, "a reply that is no chat completion", &body.message()),
        })
    }

    pub(super) fn refusal(&self, problem: &str) -> Diagnostic {
        Diagnostic::new(format!("`{}` answered with {problem}", self.secrets.scrub(&self.endpoint.shown)))
    }

    pub(super) fn unreachable(&self, problem: &str) -> Diagnostic {
        let has_proxy =
            self.agent.config().proxy().is_some_and(|proxy| !proxy.is_no_proxy(&self.endpoint.uri));
        let proxy = if has_proxy { ", and the proxy that the environment names" } else { "" };
        Diagnostic::new(format!("cannot reach `{}`: {problem}", self.secrets.scrub(&self.endpoint.shown)))
            .hint(format!("check that the server is running, and check `--base-url`{proxy}"))
    }

    fn failure(&self, fault: Fault, what: &str, detail: &str) -> Failure {
        let detail = self.secrets.scrub(detail);
        Failure { fault, problem: if detail.is_empty() { what.into() } else { format!("{what}: {detail}") } }
    }

    fn broken(&self, error: ureq::Error, had_answer: bool) -> Failure {
        use ErrorKind::{
            BrokenPipe, ConnectionAborted, ConnectionReset, Interrupted, TimedOut, UnexpectedEof,
        };
        let (had_connection, detail) = match error {
            ureq::Error::Timeout(Timeout::Connect | Timeout::Resolve) => {
                (false, "no connection in time".into())
            }
            ureq::Error::Timeout(_) => {
                let what = format!("a timeout after {} s", self.timeout.as_secs_f64());
                return self.failure(Fault::Busy(None), &what, "");
            }
            ureq::Error::Io(error) => {
                let cuts =
                    [UnexpectedEof, ConnectionReset, ConnectionAborted, BrokenPipe, TimedOut, Interrupted];
                (cuts.contains(&error.kind()), error.to_string())
            }
            other => (matches!(other, ureq::Error::Protocol(_)), other.to_string()),
        };
        if had_answer || had_connection {
            return self.failure(Fault::Busy(None), "a broken connection", &detail);
        }
        Failure { fault: Fault::Unreachable, problem: self.secrets.scrub(&detail) }
    }

    fn declined(&self, status: StatusCode, headers: &HeaderMap, body: &Body) -> Failure {
        const NO_CREDIT: Fault =
            Fault::Hopeless("the account is out of credit; add some, and run this again");
        let fault = match status.as_u16() {
            300..=399 => {
                Fault::Hopeless("redirects are not followed; give the final address as `--base-url`")
            }
            401 if self.key.is_set() => Fault::Hopeless("check the key, and that it is for this server"),
            401 => Fault::Hopeless(
                "no key was sent; set `OPENAI_API_KEY`, or name a variable with `--api-key-env`",
            ),
            402 => NO_CREDIT,
            429 if body.is_out_of_quota() => NO_CREDIT,
            404 | 405 | 410 | 501 => {
                Fault::Hopeless("check `--model`, and `--base-url`, which usually ends in `/v1`")
            }
            407 => Fault::Hopeless("check the proxy that the environment names"),
            408 | 409 | 425 | 429 | 500..=599 => Fault::Busy(retry_after(headers, SystemTime::now())),
            _ => Fault::Rejected,
        };
        let detail = match header(headers, "location").map(Endpoint::parse) {
            Some(Ok(moved)) if status.is_redirection() => format!("moved to `{}`", moved.shown),
            _ if status.is_redirection() => String::new(),
            _ => body.message(),
        };
        self.failure(fault, &format!("HTTP {}", status.as_u16()), &detail)
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}

/// Seconds or a date. A date is set against the server's own clock, where it tells the time.
fn retry_after(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let date = |name| httpdate::parse_http_date(header(headers, name)?).ok();
    match header(headers, "retry-after")?.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => date("retry-after")?.duration_since(date("date").unwrap_or(now)).ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let wait = |pairs: &[(&str, &str)]| {
            let headers = pairs.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
            retry_after(&headers.collect(), SystemTime::UNIX_EPOCH).map(|wait| wait.as_secs_f64())
        };
        let date = ("retry-after", "Thu, 01 Jan 1970 00:01:00 GMT");
        assert_eq!(wait(&[("retry-after", "1.5")]), Some(1.5));
        assert_eq!(wait(&[date]), Some(60.0));
        assert_eq!(wait(&[date, ("date", "Thu, 01 Jan 1970 00:00:50 GMT")]), Some(10.0));
        for unusable in ["-1", "NaN", "1e999", "soon", ""] {
            assert_eq!(wait(&[("retry-after", unusable)]), None, "{unusable}");
        }
    }
}
