//! Looks into an author's sentences. It finds words, and understands nothing.

use std::collections::BTreeMap;

/// A template, cut into what it prints as typed and what stands in its tags.
pub struct TemplatePieces<'a> {
    pub literals: Vec<&'a str>,
    pub tags: Vec<&'a str>,
}

impl<'a> TemplatePieces<'a> {
    pub fn of(template: &'a str) -> Self {
        let mut pieces = TemplatePieces { literals: Vec::new(), tags: Vec::new() };
        let mut rest = template;
        while let Some((start, closer)) = next_tag(rest) {
            pieces.literals.push(&rest[..start]);
            let (tag, after) = rest[start + 2..].split_once(closer).unwrap_or((&rest[start + 2..], ""));
            pieces.tags.extend((closer != "#}").then_some(tag));
            rest = after;
        }
        pieces.literals.push(rest);
        pieces
    }

    /// The literal text, with a space for each tag.
    pub fn prose(&self) -> String {
        self.literals.join(" ")
    }

    /// The names in its tags: variables, attributes and keywords alike.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let is_break = |character: char| !character.is_alphanumeric() && character != '_';
        self.tags.iter().flat_map(move |tag| tag.split(is_break)).filter(|name| !name.is_empty())
    }
}

/// Where the first tag starts, and what closes it.
fn next_tag(text: &str) -> Option<(usize, &'static str)> {
    text.match_indices('{').find_map(|(at, _)| match text.as_bytes().get(at + 1)? {
        b'{' => Some((at, "}}")),
        b'%' => Some((at, "%}")),
        b'#' => Some((at, "#}")),
        _ => None,
    })
}

/// The language of a dialect: `zh` for `zh-TW`.
pub fn family(language: &str) -> &str {
    language.split(['-', '_']).next().unwrap_or(language)
}

pub fn is_han(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9fff}')
}

/// Chinese has no spaces, so its characters never join the word beside them.
fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() && !is_han(character)
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_in_word(character)).filter(|word| !word.is_empty())
}

/// Lower case, with `_` and every run of white space as one space, so that names match prose.
pub fn folded(text: &str) -> String {
    let lower = text.to_lowercase();
    let words = lower.split(|character: char| character.is_whitespace() || character == '_');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Where `phrase` stands in `text` as whole words.
pub fn places_of<'a>(text: &'a str, phrase: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_whole = move |at: &usize| {
        let joins_before = phrase.starts_with(is_in_word) && text[..*at].ends_with(is_in_word);
        let joins_after = phrase.ends_with(is_in_word) && text[at + phrase.len()..].starts_with(is_in_word);
        !phrase.is_empty() && !joins_before && !joins_after
    };
    text.match_indices(phrase).map(|(at, _)| at).filter(is_whole)
}

pub fn mentions(text: &str, phrase: &str) -> bool {
    places_of(text, phrase).next().is_some()
}

/// Whether the text mentions one of `phrases`, which are separated by `|`.
pub fn mentions_any(text: &str, phrases: &str) -> bool {
    phrases.split('|').any(|phrase| mentions(text, phrase))
}

/// Many phrases, which are all looked for in one pass over a text.
pub struct Phrases {
    by_first_token: BTreeMap<String, Vec<String>>,
}

impl Phrases {
    pub fn new(phrases: impl IntoIterator<Item = impl Into<String>>) -> Phrases {
        let mut by_first_token: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for phrase in phrases.into_iter().map(Into::into) {
            let first = tokens(&phrase).next().map(|(_, token)| token.to_string());
            by_first_token.entry(first.unwrap_or_default()).or_default().push(phrase);
        }
        Phrases { by_first_token }
    }

    /// The phrases that stand in the text as whole words.
    pub fn found_in<'a>(&'a self, text: &str) -> impl Iterator<Item = &'a str> {
        tokens(text).flat_map(move |(at, token)| {
            let is_whole = move |phrase: &&str| {
                let rest = text[at..].strip_prefix(*phrase);
                rest.is_some_and(|rest| !(phrase.ends_with(is_in_word) && rest.starts_with(is_in_word)))
            };
            self.by_first_token.get(token).into_iter().flatten().map(String::as_str).filter(is_whole)
        })
    }

    pub fn are_in(&self, text: &str) -> bool {
        self.found_in(text).next().is_some()
    }
}

/// Each word and each Chinese character, with its place.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(char::is_alphanumeric)?;
        let rest = &text[start..];
        let word = rest.find(|character| !is_in_word(character)).unwrap_or(rest.len());
        end = start + word.max(rest.chars().next()?.len_utf8());
        Some((start, &text[start..end]))
    })
}

/// The sentences of a text, each [`folded`].
pub fn sentences(text: &str) -> Vec<String> {
    let marked = text.replace(". ", "\n").replace(['。', '?', '？', '!', '！'], "\n");
    marked.lines().map(folded).filter(|sentence| !sentence.is_empty()).collect()
}

pub fn clauses(sentence: &str) -> impl Iterator<Item = &str> {
    sentence.split([',', ';', '(', ')', '，', '；', '、', '（', '）'])
}

/// What prose calls a part such as `stops[*].wait_time`: its last name, [`folded`].
pub fn label(part: &str) -> String {
    folded(part.trim_end_matches("[*]").rsplit('.').next().unwrap_or_default())
}
