//! The files of a release: their types, their writers and their readers.

mod card;
mod case;
mod columns;
mod companions;
mod digest;
mod earlier;
mod encode;
mod escaper;
mod header;
mod item;
mod licence;
mod loading;
mod manifest;
mod names;
mod pairs;
mod paths;
mod reader;
mod replies;
mod row;
mod row_file;
mod rule;
mod schema;
mod sent;
mod sentences;
mod shots;
mod sink;
mod solution;
mod staging;
mod staging_folder;
mod writer;
mod written_row;

pub use case::{Case, Content, content_hash, generated_name, steps_json};
pub use columns::{COLUMNS, sent_column};
pub use companions::{ATTRIBUTES, ATTRIBUTES_TEXT, is_companion};
pub use digest::{digest_file, sha256};
pub use earlier::Replacement;
pub use encode::{Batch, BatchEntry, Encoder, RowText, prompt_hash};
pub use header::Header;
pub use item::Item;
pub use licence::licence_url;
pub use loading::{Loading, holds_date};
pub use manifest::{
    About, Counts, FailedCalls, FileDigest, Formulas, Generated, Manifest, Object, Recipe, WordingOrigin,
    newer, tally,
};
pub use names::{CASES, CONTRACT, CONTRACT_LANGUAGE, IDENTITY, MANIFEST, SCORER, SHOTS, TOOLS};
pub use pairs::{Pair, PairLines, WrittenPair};
pub use paths::{inside, path_outside};
pub use reader::{CaseLine, Release};
pub use row::Row;
pub use row_file::Rows;
pub use rule::scoring_rule;
pub use schema::{answer_name, describe_answers, describe_result};
pub use sent::{Sent, chat_sha256};
pub use sentences::{find_step, step_sentences};
pub use shots::{Messenger, Shot, ShotText, shots_text};
pub use solution::{Solution, StoredSolution};
pub use staging::Staging;
pub use writer::{ReleaseWriter, WrittenRelease};
pub use written_row::WrittenRow;
