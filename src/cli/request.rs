//! The flags that shape a request, for every command that sends or writes one.

use clap::value_parser;
use serde_json::json;

use crate::diagnostic::Diagnostic;
use crate::limits::JSON_DEPTH;
use crate::release::Release;
use crate::request::RequestSettings;
use crate::value::{Json, parse_json};

#[derive(clap::Args)]
#[command(next_help_heading = "Request")]
pub struct Request {
    /// The sampling temperature
    #[arg(long, value_name = "T", default_value = "0", value_parser = temperature)]
    temperature: Json,
    /// Send no temperature, for a server that refuses one
    #[arg(long, conflicts_with = "temperature")]
    no_temperature: bool,
    /// The sampling seed
    #[arg(long, value_name = "S", default_value_t = 0, allow_negative_numbers = true)]
    seed: i64,
    /// Send no seed, for a server that refuses one
    #[arg(long, conflicts_with = "seed")]
    no_seed: bool,
    /// The most tokens in a reply [default: the server's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_tokens: Option<u32>,
    /// Ask the server for a JSON object
    #[arg(long)]
    pub json_mode: bool,
    /// A string that ends the reply; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    stop: Vec<String>,
    /// More fields for the request, as a JSON object; may be repeated
    #[arg(long, value_name = "JSON")]
    extra_body: Vec<String>,
}

impl Request {
    pub fn settings(&self, model: &str) -> Result<RequestSettings, Diagnostic> {
        let fields = [
            ("temperature", (!self.no_temperature).then(|| self.temperature.clone())),
            ("seed", (!self.no_seed).then(|| json!(self.seed))),
            ("max_tokens", self.max_tokens.map(Json::from)),
            ("response_format", self.json_mode.then(|| json!({"type": "json_object"}))),
            ("stop", (!self.stop.is_empty()).then(|| json!(self.stop))),
        ];
        let mut settings = RequestSettings::new(model, fields);
        for text in &self.extra_body {
            // Not left to clap, which would repeat the text, and any key in it.
            let Ok(Json::Object(extra)) = parse_json(text, JSON_DEPTH) else {
                return Err(Diagnostic::new("`--extra-body` is not a JSON object")
                    .hint("write it as in `--extra-body '{\"top_p\": 0.9}'`"));
            };
            settings.extend(extra)?;
        }
        Ok(settings)
    }
}

/// In JSON mode, a server would make the model fail every row that asks for words or a letter.
pub fn check_json_mode(is_on: bool, release: &Release) -> Result<(), Diagnostic> {
    let reply = release.manifest.reply;
    if !is_on || reply.is_json() {
        return Ok(());
    }
    let message = format!("`--json-mode` forces JSON, and this release has `reply: {}`", reply.word());
    Err(Diagnostic::new(message).hint("leave the flag out"))
}

/// The value of a flag such as `--model`.
pub fn name(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("it is empty") } else { Ok(text.into()) }
}

/// `1` and `1.0` become the same setting, so that either resumes the other.
fn temperature(text: &str) -> Result<Json, &'static str> {
    match text.parse::<f64>() {
        Ok(number @ 0.0..=100.0) if number.fract() == 0.0 => Ok(json!(number as u8)),
        Ok(number @ 0.0..=100.0) => Ok(json!(number)),
        _ => Err("expected a number from 0 to 100"),
    }
}
