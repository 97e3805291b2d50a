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
//! An [`Error`] holds every fault that was found, and prints as the command line does.
//!
//! ```
//! let error = scenc::Suite::load("patch-contract").err().unwrap();
//! assert!(error.to_string().contains("did you mean `patch-contracts`?"));
//! ```

#![warn(missing_docs)]

// The stages, in order. A module imports only from those above it.
mod edition;
mod limits;

mod diagnostic;

mod random;
mod table;
mod turnstile;
mod value;

mod document;
mod syntax;

mod check;
#[allow(clippy::disallowed_methods, reason = "at the edge")]
mod input;

mod analysis;
mod eval;

mod baseline;
mod mistake;
mod mutant;
mod problem;

mod generate;
mod vary;

mod wording;

#[allow(clippy::disallowed_methods, reason = "at the edge")]
mod release;

#[allow(clippy::disallowed_methods, reason = "at the edge")]
mod suite;

mod compile;

mod coverage;
mod diff;
#[allow(clippy::disallowed_methods, reason = "at the edge")]
mod score;
mod verify;

mod request;

#[allow(clippy::disallowed_methods, reason = "at the edge")]
mod export;
#[allow(clippy::disallowed_methods, reason = "at the edge")]
mod run;
mod shrink;

#[allow(clippy::disallowed_methods, reason = "at the edge")]
mod cli;

#[cfg(fuzzing)]
pub mod fuzzing;

pub use compile::Suite;
pub use diagnostic::Error;
pub use release::{Release, Row};
pub use score::{RowScore, Score, Verdict};

/// The binary's entry point. It is no part of the library's interface.
#[doc(hidden)]
pub use cli::main as command_line;
