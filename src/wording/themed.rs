//! Gives each scenario its theme, and finds the language that was compiled for that theme.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Wording;
use super::language::Language;
use crate::check::Scenario;
use crate::diagnostic::{Diagnostic, Error, suggestion};
use crate::value::Name;

/// Keeps the choice of a theme apart from that of the phrasings.
const THEME_SEED: u64 = 0x74_6865_6d65;

impl Language {
    /// The book as each of its themes words it; or the book itself, if it has none.
    pub(super) fn in_each_theme(&self) -> impl Iterator<Item = &Language> {
        std::iter::once(self).chain(&self.later_themes)
    }

    pub(super) fn in_theme(&self, theme: Option<&Name>) -> &Language {
        self.later_themes.iter().find(|later| later.theme.as_ref() == theme).unwrap_or(self)
    }

    /// The book as it words this scenario's theme.
    pub fn themed(&self, scenario: &Scenario) -> &Language {
        self.in_theme(scenario.theme.as_ref())
    }

    /// Each theme's name, with the book as it words that theme. It is empty if the book has no themes.
    pub fn themes(&self) -> impl Iterator<Item = (&str, &Language)> {
        self.in_each_theme().filter_map(|language| Some((language.theme.as_deref()?, language)))
    }

    fn theme_names(&self) -> Vec<Name> {
        self.themes().map(|(name, _)| name.into()).collect()
    }
}

/// The themes of the first book that has any. Every other book must have the same, or none.
pub fn shared_themes(languages: &[Language], errors: &mut Error) -> Vec<Name> {
    let Some(first) = languages.iter().find(|language| language.theme.is_some()) else { return Vec::new() };
    let themes = first.theme_names();
    for language in languages.iter().filter(|language| language.theme.is_some()) {
        for (lacking, having) in [(language, first), (first, language)] {
            let own = lacking.theme_names();
            if let Some(theme) = having.theme_names().iter().find(|theme| !own.contains(theme)) {
                let message =
                    format!("`{}` lacks the theme `{theme}`, which `{}` has", lacking.name, having.name);
                let hint = "a scenario has one theme in every language; add it under `themes:`";
                errors.push(lacking.in_book(Diagnostic::new(message).hint(hint)));
            }
        }
    }
    themes
}

impl Wording {
    /// For each theme, all the languages. A suite with no themes has one such list.
    pub(super) fn by_theme(&self) -> Vec<Vec<&Language>> {
        let in_theme = |theme| self.languages.iter().map(|language| language.in_theme(theme)).collect();
        match &self.themes[..] {
            [] => vec![in_theme(None)],
            themes => themes.iter().map(Some).map(in_theme).collect(),
        }
    }

    /// Fails if the theme is unknown. Where no book has themes, one of the `generate` block counts, since it may be
    /// there for its pools alone.
    pub(super) fn check_theme(&self, theme: &Name) -> Result<(), Diagnostic> {
        let known = if self.themes.is_empty() { &self.drawn_themes } else { &self.themes };
        if known.contains(theme) {
            return Ok(());
        }
        let hint = match &known[..] {
            [] => "add it under `themes:` in each phrasebook".into(),
            _ => suggestion(theme, known.iter().map(Name::as_str)),
        };
        Err(Diagnostic::new(format!("the phrasebooks have no theme `{theme}`")).hint(hint))
    }

    /// Gives a scenario that names no theme one of the books' themes, if they have any.
    pub fn settle_theme(&self, scenario: &mut Scenario) -> Result<(), Diagnostic> {
        match &scenario.theme {
            Some(theme) => {
                self.check_theme(theme).map_err(|unknown| unknown.or_at(scenario.theme_span.as_ref()))?;
            }
            None if self.themes.is_empty() => {}
            None => {
                let roll = xxh3_64_with_seed(scenario.name.as_bytes(), self.seed ^ THEME_SEED);
                scenario.theme = Some(self.themes[(roll % self.themes.len() as u64) as usize].clone());
            }
        }
        Ok(())
    }
}
