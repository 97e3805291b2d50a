//! The files of a release: their types, their writers and their readers.

mod card;
mod case;
mod companions;
mod conversation;
mod digest;
mod earlier;
mod encode;
mod escaper;
mod holder;
mod item;
mod layout;
mod licence;
mod loading;
mod manifest;
mod pairs;
mod reader;
mod replies;
mod row;
mod rule;
mod schema;
mod sentences;
mod shots;
mod sink;
mod staging;
mod writer;
mod written_row;

pub use case::{Case, Content, content_hash, generated_name, steps_json};
pub use companions::{ATTRIBUTES, ATTRIBUTES_TEXT, is_companion};
pub use conversation::{Sent, Solution, StoredSolution, TOOLS, Tools};
pub use digest::{digest_file, sha256};
pub use earlier::Replacement;
pub use encode::{Batch, Encoder, Entry, Text, prompt_hash};
pub use item::Item;
pub use layout::{Layout, state_in_prompt};
pub use licence::licence_url;
pub use loading::{Loading, holds_date};
pub use manifest::*;
pub use pairs::{Pair, PairLines, WrittenPair};
pub use reader::{CaseLine, Release, inside};
pub use replies::REPLIES;
pub use row::{COLUMNS, Row, Rows, sent_column};
pub use rule::scoring_rule;
pub use schema::{answer_name, describe_answers, describe_result};
pub use sentences::{find_step, step_sentences};
pub use shots::{Messenger, SHOTS, Shot, ShotText, shots_text};
pub use staging::Staging;
pub use writer::{Header, Writer, Written};
pub use written_row::WrittenRow;

pub const MANIFEST: &str = "manifest.json";
pub const CASES: &str = "cases.jsonl";
pub const CONTRACT: &str = "contract.scn";
pub const SCORER: &str = "strict_scorer.py";

/// The `transform` of a row that is no variant.
pub const IDENTITY: &str = "identity";
/// Keys and enum members are never translated.
pub const CONTRACT_LANGUAGE: &str = "en";
