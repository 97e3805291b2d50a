//! Themes: several ways to word a whole scenario, each laid over one book.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::book::{THEMED, plain_word};
use super::{Language, Wording};
use crate::check::Scenario;
use crate::diagnostic::{Diagnostic, Error, listed, suggestion};
use crate::input::yaml::{Kind, Node};
use crate::syntax::is_slug;
use crate::value::Name;

/// Each theme is compiled and proved as a book of its own.
const MOST_THEMES: usize = 64;
/// Keeps the choice of a theme apart from that of the phrasings.
const THEME_SEED: u64 = 0x74_6865_6d65;

pub struct Theme {
    pub name: Name,
    sections: Vec<(String, Node)>,
    /// What `theme.KEY` prints, its name too.
    pub texts: BTreeMap<String, String>,
}

impl Theme {
    /// Those of a book, in its order.
    pub fn all_in(book: Option<&Node>, errors: &mut Error) -> Vec<Theme> {
        let entries = book.map(|book| book.entries(&mut Error::default())).unwrap_or_default();
        let Some((_, key, node)) = entries.into_iter().find(|(key, ..)| *key == "themes") else {
            return Vec::new();
        };
        let themes = node.entries(errors);
        if themes.len() > MOST_THEMES {
            key.refuse(format!("this book passes the limit of {MOST_THEMES} themes"), "use fewer", errors);
            return Vec::new();
        }
        themes.into_iter().filter_map(|(name, key, node)| Theme::read(name, key, node, errors)).collect()
    }

    fn read(name: &str, key: &Node, node: &Node, errors: &mut Error) -> Option<Theme> {
        if !is_slug(name) {
            key.refuse(format!("`{name}` cannot name a theme"), "use letters, digits and hyphens", errors);
            return None;
        }
        let texts = BTreeMap::from([("name".into(), name.into())]);
        let mut theme = Theme { name: name.into(), sections: Vec::new(), texts };
        for (key, key_node, value) in node.entries(errors) {
            if THEMED.contains(&key) {
                theme.sections.push((key.into(), value.clone()));
            } else if !matches!(value.kind, Kind::Text(_))
                || ["name", "layout", "macros", "extends"].contains(&key)
            {
                let hint = format!(
                    "a theme holds texts for `{{{{ theme.KEY }}}}`, and can replace {}",
                    listed(THEMED)
                );
                key_node.refuse(format!("a theme cannot set `{key}`"), hint, errors);
            } else {
                theme.texts.extend(plain_word(value, errors).map(|text| (key.into(), text.into())));
            }
        }
        Some(theme)
    }

    pub fn sections(&self) -> Vec<(&str, &Node)> {
        self.sections.iter().map(|(key, node)| (key.as_str(), node)).collect()
    }
}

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

    /// None, if the book has no themes.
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

    /// A theme of the `generate` block may be there for its pools alone, as long as no book has themes.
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
