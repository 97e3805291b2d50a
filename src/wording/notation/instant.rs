//! Builds a book's pattern for dates or clock times, and refuses one that loses anything.

use minijinja::Value as Jinja;

use super::section::{NotationSection, Setting};
use super::tokens::{Token, tokens};
use crate::diagnostic::{Diagnostic, Error};
use crate::value::Notation;
use crate::value::notation::{Date, Fact, InstantPattern, MINUTES_IN_A_DAY, Piece};

/// The year on which patterns are tried. Its digits can be confused with those of a day or a month in the most ways,
/// and it has a leap day.
const TRIED_YEAR: i64 = 1112;

#[derive(Clone, Copy)]
enum PartStyle {
    Number,
    Digits(u8),
    /// From the list that a book has under this key.
    Names(&'static str),
}

const PARTS: [(&str, Fact, PartStyle); 13] = [
    ("year", Fact::Year, PartStyle::Digits(4)),
    ("month", Fact::Month, PartStyle::Number),
    ("padded_month", Fact::Month, PartStyle::Digits(2)),
    ("month_name", Fact::Month, PartStyle::Names("months")),
    ("day", Fact::Day, PartStyle::Number),
    ("padded_day", Fact::Day, PartStyle::Digits(2)),
    ("day_name", Fact::Day, PartStyle::Names("days")),
    ("weekday", Fact::Weekday, PartStyle::Names("weekdays")),
    ("hour", Fact::Hour, PartStyle::Number),
    ("padded_hour", Fact::Hour, PartStyle::Digits(2)),
    ("hour_12", Fact::HourOfHalf, PartStyle::Number),
    ("am_pm", Fact::Half, PartStyle::Names("am_pm")),
    ("minute", Fact::Minute, PartStyle::Digits(2)),
];

/// What a pattern can print of one notation, and a template can read.
#[derive(Default)]
pub struct PatternParts(Vec<(&'static str, Piece)>);

fn parts_of(notation: Notation) -> impl Iterator<Item = (&'static str, Fact, PartStyle)> {
    PARTS.into_iter().filter(move |(_, fact, _)| match notation {
        Notation::Date => fact.is_of_date(),
        Notation::Clock => !fact.is_of_date(),
        other => other == Notation::DateTime,
    })
}

impl PatternParts {
    pub fn new(notation: Notation, section: &NotationSection) -> PatternParts {
        let part = |(name, fact, style)| {
            let piece = match style {
                PartStyle::Number => Piece::Number(fact),
                PartStyle::Digits(width) => Piece::Digits(fact, width),
                PartStyle::Names(key) => Piece::Names(fact, section.names.get(key)?.clone()),
            };
            Some((name, piece))
        };
        PatternParts(parts_of(notation).filter_map(part).collect())
    }

    fn get(&self, name: &str) -> Result<Piece, Diagnostic> {
        let found = self.0.iter().find(|(known, _)| *known == name).map(|(_, piece)| piece.clone());
        found.ok_or_else(|| {
            let list = PARTS.into_iter().find_map(|part| match part {
                (known, _, PartStyle::Names(key)) if known == name => Some(key),
                _ => None,
            });
            let hint = format!("list them under `{}`, beside this pattern", list.unwrap_or_default());
            Diagnostic::new(format!("this language has no words for `{name}`")).hint(hint)
        })
    }

    pub fn attributes(&self, minutes: i64) -> Vec<(&'static str, Jinja)> {
        let attribute = |(name, piece): &(&'static str, Piece)| match piece {
            Piece::Number(fact) | Piece::Digits(fact @ Fact::Year, _) => (*name, fact.at(minutes).into()),
            _ => {
                let mut text = String::new();
                piece.write(&mut text, minutes);
                (*name, text.into())
            }
        };
        self.0.iter().map(attribute).collect()
    }
}

pub fn pattern(
    notation: Notation,
    setting: &Setting,
    section: &NotationSection,
    errors: &mut Error,
) -> Option<InstantPattern> {
    let parts = PatternParts::new(notation, section);
    let mut known: Vec<&str> = parts_of(notation).map(|(name, ..)| name).collect();
    if notation == Notation::DateTime {
        known.extend(["date", "clock"]);
    }
    let mut pieces = Vec::new();
    let mut is_own = setting.is_own;
    for token in tokens(&setting.text, &known).map_err(|fault| setting.node.report(fault, errors)).ok()? {
        match token {
            Token::Text(text) => pieces.push(Piece::Text(text.into())),
            Token::Name(name @ ("date" | "clock")) => {
                let inner = section.get(name)?;
                let notation = if name == "date" { Notation::Date } else { Notation::Clock };
                pieces.extend(pattern(notation, inner, section, errors)?.0);
                is_own |= inner.is_own;
            }
            Token::Name(name) => {
                pieces.push(parts.get(name).map_err(|fault| setting.node.report(fault, errors)).ok()?)
            }
        }
    }
    let pattern = InstantPattern(pieces);
    // The built-in patterns are tested with the compiler.
    if let Some(node) = if is_own { Some(&setting.node) } else { section.own_names.as_ref() } {
        let checked = check_complete(notation, &pattern).and_then(|()| check_unambiguous(notation, &pattern));
        checked.map_err(|fault| node.report(fault, errors)).ok()?;
    }
    Some(pattern)
}

/// Fails if the pattern leaves out something that the value needs, such as its year.
fn check_complete(notation: Notation, pattern: &InstantPattern) -> Result<(), Diagnostic> {
    let has_date = notation != Notation::Clock;
    let has_clock = notation != Notation::Date;
    let lacks_hour = has_clock && !pattern.tells(Fact::Hour);
    let needs = [
        (has_date, Fact::Year, "the year", "year"),
        (has_date, Fact::Month, "the month", "month"),
        (has_date, Fact::Day, "the day", "day"),
        (lacks_hour, Fact::HourOfHalf, "the hour", "hour"),
        (lacks_hour, Fact::Half, "the half of the day", "am_pm"),
        (has_clock, Fact::Minute, "the minute", "minute"),
    ];
    let missing = needs.into_iter().find(|&(is_needed, fact, ..)| is_needed && !pattern.tells(fact));
    let Some((.., what, part)) = missing else { return Ok(()) };
    let message = format!("this pattern leaves out {what}, so two values would read alike");
    Err(Diagnostic::new(message).hint(format!("add `{{{{ {part} }}}}`")))
}

/// Fails if the pattern writes two values alike.
fn check_unambiguous(notation: Notation, pattern: &InstantPattern) -> Result<(), Diagnostic> {
    let runs_together = |pair: &[Piece]| {
        pair.iter().any(|piece| matches!(piece, Piece::Number(_)))
            && may_have_digit(&pair[0], |text| text.chars().next_back())
            && may_have_digit(&pair[1], |text| text.chars().next())
    };
    if pattern.0.windows(2).any(runs_together) {
        let hint = "put a sign between them, or use the parts that start with `padded_`";
        return Err(Diagnostic::new("two numbers run together in this pattern").hint(hint));
    }
    for number in tried_values(notation) {
        let mut text = String::new();
        pattern.write(&mut text, number);
        let is_twin = |&(other, length): &(i64, usize)| length == text.len() && other != number;
        if let Some((other, _)) = pattern.read(&text).into_iter().find(is_twin) {
            let [one, other] = [number, other].map(|value| notation.text(value));
            let message = format!("{one} and {other} would both be written `{text}`");
            return Err(Diagnostic::new(message).hint("put a sign between the parts of the pattern"));
        }
    }
    Ok(())
}

fn may_have_digit(piece: &Piece, end: fn(&str) -> Option<char>) -> bool {
    let has_digit = |text: &String| end(text).is_some_and(|character| character.is_ascii_digit());
    match piece {
        Piece::Text(text) => has_digit(text),
        Piece::Names(_, names) => names.iter().any(has_digit),
        Piece::Number(_) | Piece::Digits(..) => true,
    }
}

/// The values on which a pattern is tried: each day of a year, and each hour of a day.
fn tried_values(notation: Notation) -> Vec<i64> {
    let first = Date { year: TRIED_YEAR, month: 1, day: 1 }.days();
    let days = first..first + 366;
    match notation {
        Notation::Date => days.collect(),
        Notation::Clock => (0..24).map(|hour| hour * 60 + 11).collect(),
        _ => days.map(|day| day * MINUTES_IN_A_DAY + day.rem_euclid(24) * 60 + 11).collect(),
    }
}

/// Whether a reader could take the day for the month, as in `03/04/2027`.
pub fn has_unclear_order(pattern: &InstantPattern) -> bool {
    let is_in_date = |fact: &Fact| matches!(fact, Fact::Year | Fact::Month | Fact::Day);
    let order = pattern.0.iter().filter_map(Piece::fact).filter(is_in_date);
    let names_month = pattern.0.iter().any(|piece| matches!(piece, Piece::Names(Fact::Month, _)));
    pattern.tells(Fact::Day) && !names_month && !order.eq([Fact::Year, Fact::Month, Fact::Day])
}

/// How fixed text may speak of a date in passing: by its day and month alone, as in "1 March".
pub fn short_text(pattern: &InstantPattern, number: i64) -> Option<String> {
    let is_kept = |piece: &Piece| matches!(piece.fact(), Some(Fact::Day | Fact::Month));
    let kept = pattern.0.iter().position(is_kept)?..=pattern.0.iter().rposition(is_kept)?;
    let minutes = pattern.minutes(number)?;
    let mut text = String::new();
    pattern.0[kept].iter().for_each(|piece| piece.write(&mut text, minutes));
    Some(text)
}
