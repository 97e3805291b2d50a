//! An answer in words: how it is written, and which replies say it. `strict_scorer.py` reads by the same rules.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::spelling::{folded, readings};
use crate::value::Value;
use crate::value::notation::Pattern;

/// A number with more digits might not fit an `i64`.
const MOST_DIGITS: usize = 18;

/// How one language words the answers to one question.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TextForm {
    /// The kind of the answer, or of its items if it is a list.
    pub kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list: Option<Order>,
    pub ignores_case: bool,
    /// The forms of each value that has a word. A key is a name, or else the value's JSON.
    pub words: BTreeMap<String, Word>,
    /// The words for null, where the answer or an item can be null.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub null: Word,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub empty: Word,
    /// The forms of the unit that may follow a number.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub units: Word,
    /// How a date, a time or money is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notation: Option<Pattern>,
    /// All that such a text can hold beside its digits, the longest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<String>,
    /// What is written between two items.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub joiner: String,
    /// Where a reply is cut into items, the longest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub separators: Vec<String>,
    pub full_stops: Vec<String>,
}

/// All the accepted forms of a word. The first is the one that is printed.
pub type Word = Vec<String>;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A boolean or an enum, all of whose values are listed.
    #[default]
    Word,
    /// A symbol.
    Name,
    Text,
    Number,
    /// A date, a time or money.
    Notation,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    Ordered,
    Unordered,
}

/// How a reply stands to one answer. A later one is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// It says no answer at all.
    Unreadable,
    Other,
    Same,
}

impl TextForm {
    /// Whether this name would be read as a name even if nothing listed it.
    pub fn is_plain_name(name: &str) -> bool {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    }

    /// Words an answer. `number` words a number that has no word of its own.
    pub fn write(&self, value: &Value, number: &dyn Fn(i64) -> String) -> String {
        let first = |word: &Word| word.first().cloned().unwrap_or_default();
        match value {
            Value::Null => first(&self.null),
            Value::List(items) if items.is_empty() => first(&self.empty),
            Value::List(items) => {
                items.iter().map(|item| self.write(item, number)).collect::<Vec<_>>().join(&self.joiner)
            }
            Value::Int(amount) => self.forms(value).into_iter().next().unwrap_or_else(|| number(*amount)),
            _ => first(&self.forms(value)),
        }
    }

    /// The accepted forms of a value that is neither a list nor null. A number's digits are not among them.
    pub(super) fn forms(&self, item: &Value) -> Word {
        let listed = |key: &str| self.words.get(key).cloned();
        match item {
            Value::Text(name) => listed(name).unwrap_or_else(|| vec![name.to_string()]),
            Value::Bool(truth) => listed(&truth.to_string()).unwrap_or_default(),
            Value::Int(number) => match &self.notation {
                // A date may end in an abbreviation, whose full stop may be left out as any other may.
                Some(pattern) => {
                    readings(&pattern.text(*number), &self.full_stops).map(String::from).collect()
                }
                None => listed(&number.to_string()).unwrap_or_default(),
            },
            _ => Vec::new(),
        }
    }

    /// The text as it is compared: without its letter case, if that is ignored.
    pub(super) fn spelling(&self, text: &str) -> String {
        if self.ignores_case { folded(text) } else { text.into() }
    }

    /// Judges a reply against `answer`, the value of the function that was asked.
    pub fn fit(&self, reply: &str, answer: &Value) -> Fit {
        let items = if let Value::List(items) = answer { &items[..] } else { std::slice::from_ref(answer) };
        let spelled = |item| self.forms(item).into_iter().map(move |form| (self.spelling(&form), item));
        let own: BTreeMap<String, &Value> = items.iter().flat_map(spelled).collect();
        let fits = readings(reply, &self.full_stops).map(|text| self.fit_exactly(text, answer, &own));
        fits.max().unwrap_or(Fit::Unreadable)
    }

    /// Judges one reading of a reply. `own` maps each spelling of the answer's items to that item.
    fn fit_exactly(&self, text: &str, answer: &Value, own: &BTreeMap<String, &Value>) -> Fit {
        let verdict = |is_same| if is_same { Fit::Same } else { Fit::Other };
        if is_among(text, &self.empty) {
            return verdict(matches!(answer, Value::List(items) if items.is_empty()));
        }
        let mut found = Vec::new();
        for piece in self.pieces(text) {
            let item = match own.get(&self.spelling(piece)) {
                _ if is_among(piece, &self.null) => Some(Value::Null),
                Some(item) => Some((*item).clone()),
                None => self.number(piece).map(Value::Int),
            };
            if item.is_none() && !self.says_a_value(piece) {
                return Fit::Unreadable;
            }
            found.push(item);
        }
        let mut wanted: Vec<Option<Value>> = match answer {
            Value::List(items) => items.iter().cloned().map(Some).collect(),
            single => vec![Some(single.clone())],
        };
        if self.list == Some(Order::Unordered) {
            found.sort();
            wanted.sort();
        }
        verdict(found == wanted)
    }

    /// Cuts a reply into items at the separators.
    fn pieces<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let mut pieces = Vec::new();
        let mut start = 0;
        for (at, _) in text.char_indices() {
            let starts_here = |separator: &&String| at >= start && text[at..].starts_with(*separator);
            if let Some(separator) = self.separators.iter().find(starts_here) {
                pieces.push(text[start..at].trim());
                start = at + separator.len();
            }
        }
        pieces.push(text[start..].trim());
        pieces
    }

    pub(super) fn number(&self, piece: &str) -> Option<i64> {
        let unsigned = piece.strip_prefix('-').unwrap_or(piece);
        let digits = unsigned.bytes().take_while(u8::is_ascii_digit).count();
        let unit = unsigned[digits..].trim_start();
        let is_number = self.kind == Kind::Number
            && (digits == 1 || !unsigned.starts_with('0'))
            && digits <= MOST_DIGITS
            && (unit.is_empty() || is_among(unit, &self.units));
        piece[..piece.len() - unsigned.len() + digits].parse().ok().filter(|_| is_number)
    }

    /// Whether the piece is some value of the type, and not prose.
    fn says_a_value(&self, piece: &str) -> bool {
        match self.kind {
            Kind::Text => !piece.is_empty() && !piece.contains('\n'),
            Kind::Notation => {
                let rest = self.marks.iter().fold(folded(piece), |rest, mark| rest.replace(mark, " "));
                piece.contains(|one: char| one.is_ascii_digit())
                    && rest.bytes().all(|byte| byte.is_ascii_digit() || b" -.,:/".contains(&byte))
            }
            Kind::Name if TextForm::is_plain_name(piece) => true,
            _ => {
                let spelling = self.spelling(piece);
                self.words.values().flatten().any(|form| self.spelling(form) == spelling)
            }
        }
    }
}

/// Whether the text is one of these forms, in any letter case. The book's own words pass in any case, even
/// where names do not.
pub fn is_among(text: &str, forms: &Word) -> bool {
    !forms.is_empty() && {
        let text = folded(text);
        forms.iter().any(|form| folded(form) == text)
    }
}
