//! Strict verdicts on responses, with a diagnosis of each failure.
//!
//! Responses go to a temporary file, and the release is then streamed past them. So memory holds
//! only an index, whatever their order and size.

mod against;
mod delivery_label;
mod diagnosis;
mod episode;
mod extract;
mod figures;
mod files;
mod html;
mod json;
mod judge;
mod labels;
mod library;
mod missing_rows;
mod owned_wanted;
mod partial;
mod reading;
mod replay;
mod responses;
mod rules;
mod scope;
mod scored;
mod spool;
mod store;
mod stream;
mod text;
mod verdict;
mod words;

pub use against::{Against, score, score_against};
pub use diagnosis::Diagnosis;
pub use episode::{Episode, FollowUp, ModelMessage, Referee};
pub use html::HtmlReport;
pub use json::JsonReport;
pub use judge::Judge;
pub use library::{RowScore, Score};
pub use reading::ReadMode;
pub use responses::ModelReply;
pub use rules::Rules;
pub use scope::ScoreScope;
pub use scored::Scored;
pub use text::text_report;
pub use verdict::{Judgement, Verdict};
