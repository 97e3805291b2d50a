//! The forms of one word, and how one of them is picked.

use std::fmt;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Error, Span, closest, listed};
use crate::input::yaml::{Kind, Node};
use crate::value::Name;
use crate::value::visible::is_all_visible;
use crate::wording::nodes::plain_word;
use crate::wording::plural::{Category, Plurals, category_name};
use crate::wording::style::Style;

/// How deep forms may nest. Forms by case, number and gender need only three levels.
const MOST_LEVELS: usize = 6;

#[derive(Clone)]
pub enum WordForms {
    Word(Arc<str>),
    /// Forms by key, of which there is at least one.
    Keyed(Vec<(Name, WordForms)>),
}

/// A word of a book, with its place.
#[derive(Clone)]
pub struct WordEntry {
    /// What the book calls it.
    pub key: String,
    pub node: Node,
    pub forms: WordForms,
    /// Its gender and the like, which other words agree with.
    pub features: Vec<Arc<str>>,
}

/// What asks for one form.
#[derive(Clone)]
pub enum Selector<'s> {
    Key(&'s str),
    Count(Category),
    /// Agreement with another word.
    Features(&'s WordEntry),
}

/// A template asked for a form that the book does not have.
pub struct MissingForm {
    message: String,
    hint: String,
    /// Finding a node's place is costly, and most of these are never shown.
    node: Option<Node>,
}

impl WordForms {
    /// `takes_decimals` says whether the word can follow a number such as 1.5.
    pub fn read(node: &Node, style: &Style, takes_decimals: bool, errors: &mut Error) -> Option<WordForms> {
        WordForms::read_level(node, 0, style, takes_decimals, errors)
    }

    fn read_level(
        node: &Node,
        level: usize,
        style: &Style,
        takes_decimals: bool,
        errors: &mut Error,
    ) -> Option<WordForms> {
        if !matches!(node.kind, Kind::Map(_)) {
            let word = plain_word(node, errors)?;
            if level > 0 && !is_all_visible(word) {
                node.refuse("this form holds a character that a reader cannot see", "take it out", errors);
            }
            return Some(WordForms::Word(word.into()));
        }
        let entries = node.entries(errors);
        if entries.is_empty() || level == MOST_LEVELS {
            let hint = format!(
                "write a word, or its forms, as in `{{one: step, other: steps}}`, at most {MOST_LEVELS} deep"
            );
            node.refuse("expected a word here", hint, errors);
            return None;
        }
        let has = |category: Category| entries.iter().any(|(key, ..)| *key == category_name(category));
        if has(Category::One) || has(Category::Other) {
            check_counts(node, &has, style, takes_decimals, errors);
        }
        let read = |(key, _, node): &(&str, &Node, &Node)| {
            Some((Name::new(key), WordForms::read_level(node, level + 1, style, takes_decimals, errors)?))
        };
        entries.iter().map(read).collect::<Option<_>>().map(WordForms::Keyed)
    }

    pub fn keyed(&self) -> &[(Name, WordForms)] {
        match self {
            WordForms::Word(_) => &[],
            WordForms::Keyed(keyed) => keyed,
        }
    }

    pub fn first(&self) -> &str {
        match self {
            WordForms::Word(word) => word,
            WordForms::Keyed(keyed) => keyed[0].1.first(),
        }
    }

    pub fn words(&self) -> Vec<&str> {
        match self {
            WordForms::Word(word) => vec![word],
            WordForms::Keyed(keyed) => keyed.iter().flat_map(|(_, forms)| forms.words()).collect(),
        }
    }
}

fn check_counts(
    node: &Node,
    has: &dyn Fn(Category) -> bool,
    style: &Style,
    takes_decimals: bool,
    errors: &mut Error,
) {
    let needed = style.plurals.needed(takes_decimals);
    let names = || listed(needed.iter().map(|category| category_name(*category)));
    if let Some(missing) = needed.iter().find(|category| !has(**category)) {
        let message = format!("this word has no form `{}`", category_name(*missing));
        node.refuse(message, format!("in this language, a count takes one of {}", names()), errors);
    } else if has(Category::One) && style.plurals.all() == [Category::Other] && !style.names_plurals {
        let hint = "remove it; or under `style:`, name the language whose rules apply, as in `plurals: en`";
        node.refuse("in this language, no count is known to take the form `one`", hint, errors);
    }
}

impl Selector<'_> {
    fn picks(&self, key: &str) -> bool {
        match self {
            Selector::Key(wanted) => *wanted == key,
            Selector::Count(category) => category_name(*category) == key,
            Selector::Features(other) => other.features.iter().any(|feature| &**feature == key),
        }
    }
}

impl WordEntry {
    /// Picks a form. At each level, it takes the first key that a selector asks for. Once every selector is used, it
    /// takes the first form that is left.
    ///
    /// Below the top level, a word need not vary with a count or another word. A key that is asked for must always be
    /// there.
    pub fn pick(&self, selectors: &[Selector], plurals: &Plurals) -> Result<&str, MissingForm> {
        let mut left: Vec<&Selector> = selectors.iter().collect();
        let mut forms = &self.forms;
        while let Some(unmet) = left.first() {
            let keyed = forms.keyed();
            let picked = |(key, _): &(Name, WordForms)| left.iter().position(|selector| selector.picks(key));
            let rare_count = || {
                let is_rare =
                    |one: &&Selector| matches!(one, Selector::Count(count) if !plurals.is_everyday(*count));
                keyed.iter().position(|(key, _)| key == "other").zip(left.iter().position(is_rare))
            };
            let found = keyed.iter().enumerate().find_map(|(at, one)| Some((at, picked(one)?)));
            let key_left = left.iter().find(|selector| matches!(selector, Selector::Key(_)));
            match found.or_else(rare_count) {
                Some((key, selector)) => {
                    forms = &keyed[key].1;
                    // A word may agree with another in its gender at one level, and in its number at the next.
                    let goes_on = matches!(left[selector], Selector::Features(_))
                        && forms.keyed().iter().any(|(key, _)| left[selector].picks(key));
                    if !goes_on {
                        left.remove(selector);
                    }
                }
                None if keyed.is_empty() && key_left.is_none() && left.len() < selectors.len() => break,
                None => return Err(self.lacks(key_left.unwrap_or(unmet), keyed)),
            }
        }
        Ok(forms.first())
    }

    fn lacks(&self, selector: &Selector, keyed: &[(Name, WordForms)]) -> MissingForm {
        let keys = || listed(keyed.iter().map(|(key, _)| key));
        let wanted = match selector {
            Selector::Key(key) => format!("`{key}`"),
            Selector::Count(category) => format!("`{}`", category_name(*category)),
            Selector::Features(other) if other.features.is_empty() && !keyed.is_empty() => {
                let own_keys = other.forms.keyed().iter().map(|(key, _)| &**key);
                let hint = match closest("gender", own_keys) {
                    Some(misspelt) => format!("its key `{misspelt}` is read as a form; write `gender`"),
                    None => format!("add one, as in `gender: {}`", keyed[0].0),
                };
                return MissingForm {
                    message: format!(
                        "`{}` has no gender or other feature for `{}` to agree with",
                        other.key, self.key
                    ),
                    hint,
                    node: Some(other.node.clone()),
                };
            }
            Selector::Features(other) => {
                format!("that agrees with `{}` ({})", other.key, other.features.join(", "))
            }
        };
        let hint = match keyed {
            [] => "write its forms, as in `{nom: …, acc: …}`".into(),
            _ => format!("add it beside {}", keys()),
        };
        MissingForm {
            message: format!("`{}` has no form {wanted}", self.key),
            hint,
            node: Some(self.node.clone()),
        }
    }
}

impl MissingForm {
    pub fn of_name(name: &str) -> MissingForm {
        MissingForm {
            message: format!("this template needs the forms of `{name}`, which the book does not have"),
            hint: "add them under `values:`, or say under `other_names:` how any name is inflected".into(),
            node: None,
        }
    }

    /// `asked` is where a template asked for the form.
    pub fn explain(&self, asked: &Span) -> Diagnostic {
        match &self.node {
            Some(node) => {
                Diagnostic::at(&node.span(), &self.message).hint(format!("{}; {asked} needs it", self.hint))
            }
            None => Diagnostic::at(asked, &self.message).hint(&self.hint),
        }
    }
}

impl fmt::Debug for MissingForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl fmt::Display for MissingForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for MissingForm {}
