//! The flags that say which model to call and how, for every command that calls one.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::ProgressBar;

use super::request::{Request, check_json_mode, name};
use super::terminal::{Stop, note, warn};
use crate::delivery::Delivery;
use crate::diagnostic::Diagnostic;
use crate::release::Release;
use crate::run::{Caller, Client, Connection, Credentials, Endpoint, HeaderSource, Patience};

/// The user is told of any wait that is at least this long.
const NOTABLE_WAIT: Duration = Duration::from_secs(5);
const DAY_SECONDS: f64 = 86_400.0;

// Flatten it last, since its last heading applies to the flags that follow it.
#[derive(clap::Args)]
pub struct Server {
    /// The server, up to `/chat/completions`, as in http://127.0.0.1:8080/v1
    #[arg(long, value_name = "URL")]
    base_url: String,
    /// The model, as the server names it
    #[arg(long, value_name = "M", value_parser = name)]
    model: String,
    /// The environment variable that holds the key [default: OPENAI_API_KEY]
    #[arg(long, value_name = "NAME")]
    api_key_env: Option<String>,
    /// Send a header whose value is in an environment variable; may be repeated
    #[arg(long, value_name = "NAME=VARIABLE")]
    header_env: Vec<String>,
    /// Trust the certificate authorities in this PEM file too, as with SSL_CERT_FILE
    #[arg(long, value_name = "FILE")]
    ca_cert: Option<PathBuf>,
    #[command(flatten)]
    request: Request,
    #[command(flatten)]
    calls: Calls,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Calls")]
struct Calls {
    /// How long one try may take
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    timeout: Duration,
    /// How many more tries follow a rate limit, a server error, an aborted reply, a timeout or a broken connection
    #[arg(long, value_name = "N", default_value_t = 5)]
    retries: u32,
    /// The wait before the first retry, which then doubles
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    backoff: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse() {
        Ok(seconds @ 0.001..=DAY_SECONDS) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds from 0.001 to 86400"),
    }
}

impl Server {
    /// Refuses the settings under which no model could pass the release.
    pub fn check(&self, release: &Release) -> Result<(), Stop> {
        check_json_mode(self.request.json_mode, release).map_err(Stop::Usage)?;
        let deliver = release.manifest.protocol.deliver;
        let settings = self.request.settings(&self.model).map_err(Stop::Usage)?;
        let own_tools = ["tools", "functions"].into_iter().find(|name| settings.fields.contains_key(*name));
        if let Some(name) = own_tools.filter(|_| deliver.is_conversation()) {
            let problem = Diagnostic::new(format!("`--extra-body` cannot set `{name}` in a conversation"));
            return Err(Stop::Usage(problem.hint("only the release's own tools can be run")));
        }
        if deliver == Delivery::Tools && self.request.json_mode {
            let problem = Diagnostic::new("in JSON mode, a server may never let the model call a tool");
            warn(&problem.hint("if no episode has a call, leave out `--json-mode`"));
        }
        Ok(())
    }

    /// `concurrency` is the most calls that will be under way at once. A long wait is noted above `bar`.
    pub fn caller(&self, concurrency: usize, bar: &ProgressBar) -> Result<Caller, Stop> {
        let endpoint = Endpoint::parse(&self.base_url).map_err(Stop::Usage)?;
        let settings = self.request.settings(&self.model).map_err(Stop::Usage)?;
        let headers = HeaderSource::parse_all(&self.header_env).map_err(Stop::Usage)?;
        let credentials = Credentials::from_environment(self.api_key_env.as_deref(), &headers)?;
        if !credentials.is_empty() && endpoint.is_exposed() {
            warn(&Diagnostic::new("`--base-url` is plain http, so the key crosses the network unencrypted"));
        }
        let Calls { timeout, retries, backoff } = self.calls;
        let connection = Connection { ca_cert: self.ca_cert.as_deref(), timeout, concurrency };
        let client = Client::new(endpoint, credentials, &connection)?;
        let bar = bar.clone();
        let on_retry = move |problem: &str, wait: Duration| {
            if wait >= NOTABLE_WAIT {
                bar.suspend(|| note(&format!("a call met {problem}; trying again in {} s", wait.as_secs())));
            }
        };
        Ok(Caller::new(settings, client, Patience { retries, first_wait: backoff }, Box::new(on_retry)))
    }
}
