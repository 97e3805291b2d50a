//! Themes: several ways to word a whole scenario, each laid over one book.

use std::collections::BTreeMap;

use super::nodes::plain_word;
use crate::diagnostic::{Error, listed};
use crate::input::yaml::{Kind, Node};
use crate::syntax::is_slug;
use crate::value::Name;

/// Each theme is compiled and proved as a book of its own.
const MOST_THEMES: usize = 64;

/// The keys that a theme can lay over its book. Any other key of a theme is a text.
pub const THEMED: [&str; 9] =
    ["rules", "initial", "steps", "tests", "operations", "questions", "remarks", "values", "words"];

pub struct Theme {
    pub name: Name,
    sections: Vec<(String, Node)>,
    /// What `theme.KEY` prints, by key. The theme's name is under `name`.
    pub texts: BTreeMap<String, String>,
}

impl Theme {
    /// The themes of a book, in the order that it lists them.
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
