//! A compiler and dataset generator for evaluations of language models.
//!
//! A [`Suite`] of typed scenarios is run to derive each answer, worded in each language, and
//! written as a [`Release`], which can be verified and scored against from its files alone.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! # let (out, responses) = (folder.path().join("release"), folder.path().join("responses.jsonl"));
//! let release = scenc::Suite::load("patch-contracts")?.build(&out)?;
//! release.verify()?;
//!
//! // A stand-in for a model, which answers every prompt with its initial state.
//! let mut lines = String::new();
//! for row in release.rows()? {
//!     let row = row?;
//!     let line = serde_json::json!({"id": row.id, "response": row.initial_state.to_string()});
//!     lines += &format!("{line}\n");
//! }
//! std::fs::write(&responses, lines)?;
//!
//! let score = &release.score(&responses)?[0];
//! assert_eq!((score.passed, score.total), (Some(0), 36));
//! assert_eq!(score.results[0].verdict, scenc::Verdict::Value);
//! # Ok(())
//! # }
//! ```
//!
//! A [`Dataset`] draws fresh items in memory, and [`Rules`] judge replies to them.
//!
//! ```
//! # fn main() -> Result<(), scenc::Error> {
//! use scenc::{Drawing, ReadMode, Split, Suite, Verdict};
//!
//! let suite = Suite::load("reservation-replay")?;
//! let mut drawing = Drawing::default();
//! drawing.steps = Some(20..=20);
//! let item = suite.dataset(&drawing, "en", Split::Train)?.item(7)?;
//!
//! let reply = format!("<think>…</think> {}", item.expected_state);
//! assert_eq!(suite.rules().judge(&item, &reply, ReadMode::Final)?.verdict, Verdict::Pass);
//! assert_eq!(suite.rules().judge(&item, &reply, ReadMode::Strict)?.verdict, Verdict::Parse);
//! # Ok(())
//! # }
//! ```
//!
//! An [`Error`] holds every fault that was found, and prints as the command line does.
//!
//! ```
//! let error = scenc::Suite::load("patch-contract").err().unwrap();
//! assert!(error.to_string().contains("did you mean `patch-contracts`?"));
//! ```
//!
//! The features `cli` and `network` are on by default, and serve only the binary. With
//! `default-features = false`, the library has no argument parser and no HTTP client.

#![warn(missing_docs)]
// Some parts of the core serve only a command.
#![cfg_attr(not(feature = "network"), allow(dead_code, unused_imports))]

// The stages, in order. A module imports only from those above it.
mod edition;
mod interrupt;
mod limits;

mod diagnostic;

mod random;
mod table;
mod turnstile;
mod value;

mod document;
mod syntax;

mod query;

mod check;
mod input;

mod analysis;
mod eval;

mod baseline;
mod delivery;
mod mistake;
mod mutant;
mod problem;

mod generate;
mod reply;
mod vary;

mod wording;

mod release;
mod score;

mod suite;

mod compile;

#[cfg(feature = "cli")]
mod coverage;
#[cfg(feature = "cli")]
mod diff;
mod verify;

#[cfg(feature = "cli")]
mod request;

#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "network")]
mod run;
#[cfg(feature = "network")]
mod shrink;

#[cfg(feature = "cli")]
mod lsp;

#[cfg(feature = "cli")]
mod cli;

#[doc(hidden)]
pub mod binding;

#[cfg(fuzzing)]
pub mod fuzzing;

pub use compile::{Dataset, Drawing, Suite};
pub use delivery::Delivery;
pub use diagnostic::Error;
pub use generate::Split;
pub use release::{Item, Release, Row};
pub use reply::Reply;
pub use score::{Diagnosis, Episode, ReadMode, RowScore, Rules, Score, Verdict};

/// The binary's entry point. It is no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as command_line;
