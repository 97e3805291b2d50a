//! Texts that differ and look the same. Only warnings and messages depend on this, and no release.

use std::borrow::Cow;
use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::ignorable::is_default_ignorable;
use super::visible::{Escapes, quoted};
use super::{Json, Name, Type, Value, json};

/// A message shows at least this many characters of a long text.
const SHOWN_OF_A_TEXT: usize = 40;
const LISTED_CODE_POINTS: usize = 8;

/// What a text looks like: equal for two texts exactly when they look alike. ASCII is taken to be legible.
pub fn appearance(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let mut shapes = String::with_capacity(text.len());
    for character in text.nfkd().filter(|&character| !is_default_ignorable(character)) {
        if may_pass_for_latin(character) {
            shapes += &latin_shape(character);
        } else {
            shapes.push(character);
        }
    }
    // Dropping an ignorable character can bring marks together, so they are put in order again.
    Cow::Owned(shapes.nfd().collect())
}

/// Phonetic letters, Greek, Cyrillic, Armenian, Cherokee, and dashes and quotes. Other scripts are left out,
/// because Unicode's table of confusables also merges letters that their readers tell apart at once.
fn may_pass_for_latin(character: char) -> bool {
    matches!(u32::from(character), 0x250..=0x2bc | 0x370..=0x58f | 0x13a0..=0x13ff | 0x2010..=0x2019 | 0x2212)
}

/// The Latin letters that a character looks like. Unicode's table writes `I` as `l` and `m` as `rn`. That is
/// undone here, because ASCII text does not go through the table and would no longer match.
fn latin_shape(character: char) -> String {
    let shape: String = unicode_security::skeleton(character.encode_utf8(&mut [0; 4])).collect();
    match shape.as_str() {
        "l" if character.is_uppercase() => "I".into(),
        "rn" => "m".into(),
        _ => shape,
    }
}

/// Two different texts that look alike.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Twins(pub Name, pub Name);

impl Twins {
    /// Each text as a start that both share, a middle, and an end that both share.
    fn parts(&self) -> [[&str; 3]; 2] {
        let shared = |(one, other): (char, char)| (one == other).then_some(one.len_utf8());
        let start: usize = self.0.chars().zip(self.1.chars()).map_while(shared).sum();
        let backwards = self.0[start..].chars().rev().zip(self.1[start..].chars().rev());
        let end: usize = backwards.map_while(shared).sum();
        [&self.0, &self.1]
            .map(|text| [&text[..start], &text[start..text.len() - end], &text[text.len() - end..]])
    }

    /// The insides of two JSON strings, with escapes where the texts differ.
    fn spelled_out(&self) -> [String; 2] {
        self.parts().map(|[start, middle, end]| {
            let middle = json::escape_where(&inside_quotes(middle), |character| !character.is_ascii());
            Escapes::Invisible.apply(&(inside_quotes(start) + &middle + &inside_quotes(end))).into_owned()
        })
    }

    /// The code points in which the texts differ, as in "U+00E9 against U+0065 U+0301".
    pub fn code_points(&self) -> String {
        let listed = |[_, middle, _]: [&str; 3]| {
            let mut points: Vec<String> = (middle.chars().take(LISTED_CODE_POINTS + 1))
                .map(|character| format!("U+{:04X}", u32::from(character)))
                .collect();
            if let Some(too_many) = points.get_mut(LISTED_CODE_POINTS) {
                *too_many = "…".into();
            }
            if points.is_empty() { "nothing".into() } else { points.join(" ") }
        };
        self.parts().map(listed).join(" against ")
    }
}

impl std::fmt::Display for Twins {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [one, other] = self.spelled_out().map(|text| crate::diagnostic::shorten(&text, 60));
        write!(f, "\"{one}\" and \"{other}\" look alike, and differ: {}", self.code_points())
    }
}

fn inside_quotes(text: &str) -> String {
    let mut out = String::new();
    json::write_escaped(&mut out, text);
    out
}

/// Finds the twins among texts that come one at a time.
#[derive(Clone, Default)]
pub struct TwinFinder {
    first_by_appearance: foldhash::HashMap<Name, Name>,
}

impl TwinFinder {
    /// Gives the text with an earlier one that looks like it, if there is one.
    pub fn add(&mut self, text: &Name) -> Option<Twins> {
        let first =
            self.first_by_appearance.entry(Name::new(appearance(text))).or_insert_with(|| text.clone());
        (first != text).then(|| Twins(first.clone(), text.clone()))
    }
}

/// The twins among some texts, for a message that may show them.
#[derive(Debug, Default)]
pub struct LookAlikes(Vec<Twins>);

impl LookAlikes {
    pub fn among(texts: &[Name]) -> Self {
        if texts.iter().all(|text| text.is_ascii()) {
            return LookAlikes::default();
        }
        let mut finder = TwinFinder::default();
        let mut twins: Vec<Twins> = texts.iter().filter_map(|text| finder.add(text)).collect();
        twins.sort();
        twins.dedup();
        LookAlikes(twins)
    }

    pub fn twins(&self) -> &[Twins] {
        &self.0
    }

    /// Rewrites each twin that the message has in double quotes, with escapes where it differs from the
    /// other.
    pub fn spell_out(&self, message: &str) -> String {
        let mut spellings = BTreeMap::new();
        for twins in &self.0 {
            for (text, spelled) in [&twins.0, &twins.1].into_iter().zip(twins.spelled_out()) {
                spellings.entry(inside_quotes(text)).or_insert(spelled);
            }
        }
        let spelled = |part| spellings.get(part).map_or(part, String::as_str);
        message.split('"').map(spelled).collect::<Vec<_>>().join("\"")
    }

    /// The first pair of twins that the message shows either of: in quotes, in backticks, or as a key in a
    /// path.
    fn shown_in(&self, message: &str) -> Option<&Twins> {
        let is_shown = |text: &Name| {
            let start: String = text.chars().take(SHOWN_OF_A_TEXT).collect();
            let visible = quoted(&start);
            let forms = [&*start, &inside_quotes(&start), &visible[1..visible.len() - 1]];
            forms.iter().flat_map(|form| message.match_indices(form)).any(|(at, form)| {
                let is_cut = start.len() < text.len();
                message[..at].ends_with(['"', '`', '.'])
                    && (is_cut || message[at + form.len()..].starts_with(['"', '`', '.', '[']))
            })
        };
        self.0.iter().find(|twins| is_shown(&twins.0) || is_shown(&twins.1))
    }

    /// The message, so that a reader can tell apart the texts that it shows.
    pub fn explain(&self, message: &str) -> String {
        let note = self.shown_in(message).map(|twins| format!("; {twins}")).unwrap_or_default();
        format!("{}{note}", Escapes::Invisible.apply(&self.spell_out(message)))
    }
}

/// Adds every text, symbol and enum member of a value, the keys of maps too.
pub fn collect_texts(ty: &Type, value: &Value, texts: &mut Vec<Name>) {
    value.each_leaf(ty, |_, leaf| texts.extend(leaf.as_text().cloned()));
}

/// Adds every string and key.
pub fn collect_json_texts(json: &Json, texts: &mut Vec<Name>) {
    match json {
        Json::String(text) => texts.push(Name::new(text)),
        Json::Array(items) => items.iter().for_each(|item| collect_json_texts(item, texts)),
        Json::Object(entries) => {
            for (key, value) in entries {
                texts.push(Name::new(key));
                collect_json_texts(value, texts);
            }
        }
        _ => {}
    }
}

/// Adds the names that JSON of this type may hold: keys, enum members and actions.
pub fn collect_names(ty: &Type, names: &mut Vec<Name>) {
    match ty {
        Type::Enum(declared) => names.extend(declared.members.iter().cloned()),
        Type::Record(record) => names.extend(record.names().map(Name::new)),
        Type::Action(actions) => {
            for member in &actions.members {
                names.push(member.name.clone());
                names.extend(member.names().map(Name::new));
            }
        }
        _ => {}
    }
    ty.parts().into_iter().for_each(|part| collect_names(part, names));
}
