//! The fixed names in a release: those of its files, and two values of its columns.

pub const MANIFEST: &str = "manifest.json";
pub const CASES: &str = "cases.jsonl";
pub const CONTRACT: &str = "contract.scn";
pub const SCORER: &str = "strict_scorer.py";
pub const TOOLS: &str = "tools.json";
pub const SHOTS: &str = "shots.json";
pub const REPLIES: &str = "replies.json";

/// The `transform` of a row that is no variant.
pub const IDENTITY: &str = "identity";
/// Keys and enum members are never translated.
pub const CONTRACT_LANGUAGE: &str = "en";
