//! What one scoring covers: a release, some of its languages, and a way of reading replies.

use super::reading::ReadMode;
use crate::release::Release;

/// What is scored, and how.
#[derive(Clone, Copy)]
pub struct ScoreScope<'a> {
    pub release: &'a Release,
    /// The one language to score, if not all.
    pub language: Option<&'a str>,
    pub reading: ReadMode,
}

impl ScoreScope<'_> {
    pub fn languages(&self) -> Vec<&String> {
        let all = self.release.manifest.about.languages.iter();
        all.filter(|language| self.language.is_none_or(|only| only == *language)).collect()
    }
}
