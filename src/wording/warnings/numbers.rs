//! Finds the numbers that a text states: in digits, in English words, in Chinese numerals, and up to
//! twelve in the words of a few more languages.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::wording::language::Language;
use crate::wording::prose::{Phrases, family, words};

const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
    sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const ORDINALS: &str =
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth";
const SCALES: [(&str, f64); 5] =
    [("dozen", 12.0), ("hundred", 1e2), ("thousand", 1e3), ("million", 1e6), ("billion", 1e9)];

static CARDINALS: LazyLock<BTreeMap<&str, f64>> =
    LazyLock::new(|| counted(SMALL, 0, 1).chain(counted(TENS, 20, 10)).collect());
static ORDINAL_VALUES: LazyLock<BTreeMap<&str, f64>> = LazyLock::new(|| counted(ORDINALS, 0, 1).collect());

fn counted(words: &str, first: u32, step: usize) -> impl Iterator<Item = (&str, f64)> {
    words.split(' ').zip((first..).step_by(step).map(f64::from))
}

/// Two to twelve, by language.
const FOREIGN: [(&str, &str); 5] = [
    ("de", "zwei drei vier fünf sechs sieben acht neun zehn elf zwölf"),
    ("es", "dos tres cuatro cinco seis siete ocho nueve diez once doce"),
    ("fr", "deux trois quatre cinq six sept huit neuf dix onze douze"),
    ("it", "due tre quattro cinque sei sette otto nove dieci undici dodici"),
    ("pt", "dois três quatro cinco seis sete oito nove dez onze doze"),
];

/// A language whose number words are not all known is taken to have one for each number up to this.
const SPELLED_UP_TO: f64 = 100.0;

/// Words that may stand for a number, and often do not.
const HINTS: [(&str, f64); 8] = [
    ("twice|double|doubles|doubled|both|pair|couple|双|倍|俩", 2.0),
    ("thrice|triple|triples|tripled", 3.0),
    ("half|halves|halved|半", 0.5),
    ("half|半", 50.0),
    ("half|halves|halved|半", 2.0),
    ("quarter|quarters", 4.0),
    ("quarter", 25.0),
    ("once|single|首", 1.0),
];

static HINT_WORDS: LazyLock<Phrases> =
    LazyLock::new(|| Phrases::new(HINTS.iter().flat_map(|(words, _)| words.split('|'))));

const HAN_DIGITS: [char; 10] = ['零', '一', '二', '三', '四', '五', '六', '七', '八', '九'];
const HAN_SCALES: [(char, f64); 5] = [('十', 1e1), ('百', 1e2), ('千', 1e3), ('万', 1e4), ('亿', 1e8)];

/// The zero of each other script whose digits are read: full-width, two Arabic, Devanagari, Bengali and Thai.
const ZEROS: [u32; 6] = [0xff10, 0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Digits,
    Words,
    /// A word that has other uses, such as "one", "second" or 一.
    Hint,
}

pub struct Number {
    pub spelling: Spelling,
    /// What it may mean, the likeliest first: "1,500" is a decimal in German.
    pub readings: Vec<f64>,
}

/// The numbers of one text.
pub struct Numbers {
    pub found: Vec<Number>,
    /// Every reading of each, sorted.
    values: Vec<f64>,
    /// Whether its language's number words are all known.
    is_fully_read: bool,
}

impl Numbers {
    pub fn in_text(text: &str, language: &Language) -> Numbers {
        let text = text.to_lowercase();
        let mut found = in_digits(&text);
        found.extend(text.split([',', '.', ';', ':', '|']).flat_map(in_english));
        found.extend(in_chinese(&text));
        found.extend(in_foreign_words(&text, &language.name));
        let hinting: Vec<&str> = HINT_WORDS.found_in(&text).collect();
        if hinting.iter().any(|word| ["half", "半"].contains(word)) {
            found.iter_mut().for_each(|number| number.readings.push(number.readings[0] + 0.5));
        }
        let hints = HINTS
            .iter()
            .filter(|(words, _)| hinting.iter().any(|found| words.split('|').any(|word| word == *found)));
        found.extend(hints.map(|(_, value)| Number { spelling: Spelling::Hint, readings: vec![*value] }));
        let mut values: Vec<f64> = found.iter().flat_map(|number| number.readings.clone()).collect();
        values.sort_by(f64::total_cmp);
        Numbers { found, values, is_fully_read: language.own.is_understood() }
    }

    /// Whether the text could state this number in words that are not known.
    pub fn may_spell(&self, value: f64) -> bool {
        !self.is_fully_read && value <= SPELLED_UP_TO
    }

    pub fn has(&self, value: f64) -> bool {
        let at = self.values.partition_point(|known| *known < value - 1e-9);
        self.values.get(at).is_some_and(|known| *known <= value + 1e-9)
    }
}

/// The ASCII form of a digit of another script.
fn digit(character: char) -> Option<char> {
    if character.is_ascii() || !character.is_numeric() {
        return None;
    }
    ZEROS
        .iter()
        .find_map(|zero| char::from_digit((character as u32).checked_sub(*zero).filter(|n| *n < 10)?, 10))
}

fn in_digits(text: &str) -> Vec<Number> {
    let characters: Vec<char> = text.chars().map(|character| digit(character).unwrap_or(character)).collect();
    let digits_from = |at: usize| characters.iter().skip(at).take_while(|next| next.is_ascii_digit()).count();
    let mut numbers = Vec::new();
    let mut at = 0;
    while at < characters.len() {
        let start = at;
        at += 1;
        if !characters[start].is_ascii_digit() {
            continue;
        }
        while let Some(next) = characters.get(at) {
            match next {
                '0'..='9' => at += 1,
                '.' | ',' if characters.get(at + 1).is_some_and(char::is_ascii_digit) => at += 1,
                ' ' | '\u{a0}' | '\u{202f}' | '\'' if digits_from(at + 1) == 3 => at += 1,
                _ => break,
            }
        }
        let mut readings = readings(&characters[start..at].iter().collect::<String>());
        let after: String = characters[at..].iter().take(10).collect();
        if let Some(scale) = leading_scale(after.trim_start()) {
            readings.insert(0, readings[0] * scale);
        }
        // Digits after a letter are part of a name, such as `r1`.
        let is_in_name =
            start > 0 && (characters[start - 1].is_ascii_alphabetic() || characters[start - 1] == '_');
        numbers
            .push(Number { spelling: if is_in_name { Spelling::Hint } else { Spelling::Digits }, readings });
    }
    numbers
}

/// The scale that follows a numeral, as in "5 million" and "2 万".
fn leading_scale(text: &str) -> Option<f64> {
    let in_english = SCALES.iter().find(|(word, _)| text.starts_with(word)).map(|(_, scale)| *scale);
    in_english.or_else(|| han_scale(text.chars().next()?))
}

/// A numeral with separators may be grouped, a decimal, or a list.
fn readings(numeral: &str) -> Vec<f64> {
    let groups: Vec<&str> = numeral.split(|character: char| !character.is_ascii_digit()).collect();
    let mut texts = Vec::new();
    if groups[1..].iter().all(|group| group.len() == 3) {
        texts.push(groups.concat());
    }
    if let [whole @ .., last] = &groups[..]
        && !whole.is_empty()
    {
        texts.push(format!("{}.{last}", whole.concat()));
    }
    if !numeral.contains('.') && groups.len() > 1 {
        texts.extend(groups.iter().map(|group| group.to_string()));
    }
    texts.iter().map(|text| text.parse().unwrap_or(f64::MAX)).collect()
}

/// Adds up number words as they are read: "two", "hundred", "five".
#[derive(Default)]
struct Sum {
    /// The terms so far, each smaller than the one before.
    terms: Vec<f64>,
    /// A scale alone is often part of another word, as in 千克 and 百分之.
    has_digit: bool,
}

impl Sum {
    fn add(&mut self, value: f64) {
        self.terms.push(value);
        self.has_digit = true;
    }

    /// A scale multiplies the smaller terms before it.
    fn scale(&mut self, scale: f64) {
        let kept = self.terms.iter().rposition(|term| *term >= scale).map_or(0, |at| at + 1);
        let times: f64 = self.terms.drain(kept..).sum();
        self.terms.push(times.max(1.0) * scale);
        self.has_digit |= scale == 10.0;
    }

    fn take(&mut self) -> Option<Number> {
        let Sum { terms, has_digit } = std::mem::take(self);
        let value = terms.into_iter().reduce(|sum, term| sum + term)?;
        let spelling = if has_digit && value >= 2.0 { Spelling::Words } else { Spelling::Hint };
        Some(Number { spelling, readings: vec![value] })
    }

    /// Whether a word of this value goes on the number, as "five" does after "twenty" and not after "two".
    fn goes_on_with(&self, value: f64) -> bool {
        self.terms.last().is_none_or(|last| last % 10.0 == 0.0 && value < *last)
    }
}

fn in_english(text: &str) -> Vec<Number> {
    let mut numbers = Vec::new();
    let mut sum = Sum::default();
    for word in words(text) {
        if let Some(&value) = CARDINALS.get(word) {
            if !sum.goes_on_with(value) {
                numbers.extend(sum.take());
            }
            sum.add(value);
        } else if let Some((_, scale)) = SCALES.iter().find(|(name, _)| *name == word) {
            sum.scale(*scale);
        } else if word != "and" || sum.terms.last().is_some_and(|last| *last < 100.0) {
            numbers.extend(sum.take());
            numbers.extend(
                ORDINAL_VALUES
                    .get(word)
                    .copied()
                    .map(|value| Number { spelling: Spelling::Hint, readings: vec![value] }),
            );
        }
    }
    numbers.extend(sum.take());
    numbers
}

fn in_foreign_words(text: &str, language: &str) -> Vec<Number> {
    let Some((_, known)) = FOREIGN.iter().find(|(code, _)| *code == family(language)) else {
        return Vec::new();
    };
    let positions = words(text).filter_map(|word| known.split(' ').position(|number| number == word));
    positions.map(|at| Number { spelling: Spelling::Words, readings: vec![at as f64 + 2.0] }).collect()
}

fn han_scale(character: char) -> Option<f64> {
    HAN_SCALES.iter().find(|(scale, _)| *scale == character).map(|(_, size)| *size)
}

fn in_chinese(text: &str) -> Vec<Number> {
    let mut numbers: Vec<Number> = Vec::new();
    let mut sum = Sum::default();
    let mut characters =
        text.chars().map(|character| if character == '两' { '二' } else { character }).peekable();
    let value = |character: char| HAN_DIGITS.iter().position(|digit| *digit == character).map(|at| at as f64);
    while let Some(character) = characters.next() {
        if character.is_ascii() {
            numbers.extend(sum.take());
        } else if let Some(digit) = value(character) {
            if !sum.goes_on_with(digit) {
                numbers.extend(sum.take());
            }
            // 零 inside a number only marks a gap.
            if digit > 0.0 || sum.terms.is_empty() {
                sum.add(digit);
            }
        } else if let Some(scale) = han_scale(character) {
            sum.scale(scale);
        } else if let Some(mut number) = sum.take() {
            if let Some(tenths) =
                characters.peek().and_then(|next| value(*next)).filter(|_| character == '点')
            {
                number.readings.push(number.readings[0] + tenths / 10.0);
            }
            // 五千克 is five kilograms.
            if matches!(character, '克' | '米') {
                number.readings.push(number.readings[0] / 1e3);
            }
            // As in 三分之一 (a third), 十分 (very) and 两者 (both).
            if matches!(character, '分' | '者') {
                number.spelling = Spelling::Hint;
            }
            numbers.push(number);
        }
    }
    numbers.extend(sum.take());
    numbers
}
