//! One call over HTTP.

use std::io::{ErrorKind, Read};
use std::path::Path;
use std::time::Duration;

use ureq::{Agent, ProxyProtocol, Timeout};

use super::body::Body;
use super::chat::Chat;
use super::credentials::Credentials;
use super::endpoint::Endpoint;
use super::environment::read_variable;
use super::failure::{CallFailure, CallFault, Refusal};
use super::proxy::{self, Route};
use super::reply::ServerReply;
use super::secrets::Secrets;
use super::{trust, unparsed};
use crate::diagnostic::Diagnostic;
use crate::input::completion::Unanswered;
use crate::request::RequestSettings;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// The largest reply that is taken. Even when escaped, it makes a record that `score` can read.
const REPLY_BYTES: u64 = 16 << 20;

pub struct Connection<'a> {
    pub ca_cert: Option<&'a Path>,
    pub timeout: Duration,
    pub concurrency: usize,
}

pub struct Client {
    agent: Agent,
    endpoint: Endpoint,
    route: Option<Route>,
    credentials: Credentials,
    pub(super) secrets: Secrets,
    timeout: Duration,
}

impl Client {
    pub fn new(
        endpoint: Endpoint,
        credentials: Credentials,
        connection: &Connection,
    ) -> Result<Client, Diagnostic> {
        let route = proxy::choose(&endpoint, &read_variable)?;
        let proxy = route.as_ref().map(|route| &route.proxy);
        let uses_tls =
            endpoint.is_https() || proxy.is_some_and(|proxy| proxy.protocol() == ProxyProtocol::Https);
        let config = Agent::config_builder()
            .proxy(proxy.cloned())
            .tls_config(trust::configure(connection.ca_cert, uses_tls)?)
            // The key and the prompts go to the address that was named, and to no other.
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(connection.timeout))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .max_idle_connections(connection.concurrency)
            .max_idle_connections_per_host(connection.concurrency)
            .user_agent(concat!("scenc/", env!("CARGO_PKG_VERSION")))
            .accept("application/json");
        Ok(Client {
            agent: config.build().into(),
            secrets: Secrets::new(&credentials, &endpoint),
            endpoint,
            route,
            credentials,
            timeout: connection.timeout,
        })
    }

    pub(super) fn call(&self, settings: &RequestSettings, chat: &Chat) -> Result<ServerReply, CallFailure> {
        let mut request = self.agent.post(&self.endpoint.uri).content_type("application/json");
        for (name, value) in self.credentials.headers() {
            request = request.header(name, value);
        }
        let sent = request.send(settings.chat_body(chat.messages, chat.tools));
        let (head, body) = sent.map_err(|error| self.broken(error, false))?.into_parts();
        let mut bytes = Vec::new();
        let read = body.into_reader().take(REPLY_BYTES + 1).read_to_end(&mut bytes);
        let body = Body::parse(&bytes);
        let read_reply = |body: &Body| ServerReply::read(body, &|text| self.secrets.hide(text, chat.prompt));
        if !chat.tools.is_empty() && unparsed::is_reported(&body) {
            let refused_call = unparsed::refused_call(&body).and_then(|body| read_reply(&body).ok());
            let what = "a tool call that the server could not read";
            return refused_call.ok_or_else(|| self.failure(CallFault::Unparsed, what, &body.message()));
        }
        let declined =
            |status| self.declined(&Refusal { status, headers: &head.headers, body: &body, chat }, settings);
        if !head.status.is_success() {
            return Err(declined(head.status));
        }
        if read.map_err(|error| self.broken(error.into(), true))? as u64 > REPLY_BYTES {
            let what = format!("a reply of over {} MiB", REPLY_BYTES >> 20);
            return Err(self.failure(CallFault::Rejected(None), &what, ""));
        }
        read_reply(&body).map_err(|why| match (body.error_status(), &why) {
            (Some(status), _) => declined(status),
            (None, Unanswered::Aborted(_)) => self.failure(CallFault::Busy(None), &why.to_string(), ""),
            _ if body.is_cut => {
                self.failure(CallFault::Busy(None), "a broken connection", "the reply is cut off")
            }
            _ => self.failure(CallFault::Rejected(None), &why.to_string(), &body.message()),
        })
    }

    pub(super) fn refusal(&self, failure: &CallFailure) -> Diagnostic {
        let address = self.secrets.scrub(&self.endpoint.shown);
        Diagnostic::new(format!("`{address}` answered with {}", failure.problem))
    }

    pub(super) fn unreachable(&self, failure: &CallFailure) -> Diagnostic {
        let address = self.secrets.scrub(&self.endpoint.shown);
        let way = self.route.as_ref().map(|route| format!(" through the proxy in `{}`", route.variable));
        Diagnostic::new(format!("cannot reach `{address}`{}: {}", way.unwrap_or_default(), failure.problem))
    }

    fn failure(&self, fault: CallFault, what: &str, detail: &str) -> CallFailure {
        let detail = self.secrets.scrub(detail);
        CallFailure {
            fault,
            problem: if detail.is_empty() { what.into() } else { format!("{what}: {detail}") },
        }
    }

    /// The failure for a reply with the status of an error.
    fn declined(&self, refusal: &Refusal, settings: &RequestSettings) -> CallFailure {
        let is_redirect = refusal.status.is_redirection();
        let detail = match refusal.location().map(Endpoint::parse) {
            Some(Ok(moved)) if is_redirect => format!("moved to `{}`", moved.shown),
            _ if is_redirect => String::new(),
            _ => refusal.body.message(),
        };
        let fault = refusal.fault(settings, !self.credentials.is_empty());
        self.failure(fault, &format!("HTTP {}", refusal.status.as_u16()), &detail)
    }

    /// The failure for a fault of the connection. `had_answer` says that the head of a reply had come.
    fn broken(&self, error: ureq::Error, had_answer: bool) -> CallFailure {
        use ErrorKind::{
            BrokenPipe, ConnectionAborted, ConnectionReset, Interrupted, TimedOut, UnexpectedEof,
        };
        let unreachable = |problem: &str, hint| CallFailure {
            fault: CallFault::Unreachable(hint),
            problem: self.secrets.scrub(problem),
        };
        if let Some((problem, hint)) = trust::explain(&error).filter(|_| !had_answer) {
            return unreachable(&problem, hint);
        }
        let (had_connection, detail) = match error {
            ureq::Error::Timeout(Timeout::Connect | Timeout::Resolve) => {
                (false, "no connection in time".into())
            }
            ureq::Error::Timeout(_) => {
                let what = format!("a timeout after {} s", self.timeout.as_secs_f64());
                return self.failure(CallFault::Busy(None), &what, "");
            }
            ureq::Error::ConnectProxyFailed(reason) if reason.contains("407") => {
                let hint = "put the proxy's user name and password in that variable, as in `http://USER:PASSWORD@HOST:3128`";
                return unreachable("the proxy answered with HTTP 407", hint);
            }
            ureq::Error::Io(error) => {
                let cuts =
                    [UnexpectedEof, ConnectionReset, ConnectionAborted, BrokenPipe, TimedOut, Interrupted];
                (cuts.contains(&error.kind()), error.to_string())
            }
            other => (matches!(other, ureq::Error::Protocol(_)), other.to_string()),
        };
        if had_answer || had_connection {
            return self.failure(CallFault::Busy(None), "a broken connection", &detail);
        }
        let hint = match &self.route {
            Some(_) => "check the proxy and `--base-url`; to go direct, list the server in `NO_PROXY`",
            None => "check that the server is running, and check `--base-url`",
        };
        unreachable(&detail, hint)
    }
}
