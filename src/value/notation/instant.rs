//! Writes and reads dates and clock times in a language's way.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::Notation;
use super::calendar::{Date, MINUTES_IN_A_DAY, weekday};
use super::pattern::{Stretch, length_of};

/// The number of variants of [`Fact`].
const FACTS: usize = 8;
/// A sound pattern reads a text in a few ways at most. This bounds the work on one from a damaged release.
const MOST_READINGS: usize = 256;

/// What a piece of a pattern tells. All but the year, the hour and the minute count from 1.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    Year,
    Month,
    Day,
    Weekday,
    Hour,
    /// The hour on a twelve-hour clock.
    HourOfHalf,
    Half,
    Minute,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Piece {
    Text(String),
    /// The fact in digits, with no leading zero.
    Number(Fact),
    /// The fact in digits, padded with zeros to this width.
    Digits(Fact, u8),
    /// A name for each value of the fact, such as the months.
    Names(Fact, Vec<String>),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct InstantPattern(pub Vec<Piece>);

impl Fact {
    /// The value of this fact at a time, given in minutes since 1970.
    pub fn at(self, minutes: i64) -> i64 {
        let days = minutes.div_euclid(MINUTES_IN_A_DAY);
        let hour = minutes.rem_euclid(MINUTES_IN_A_DAY) / 60;
        match self {
            Fact::Year => Date::from_days(days).year,
            Fact::Month => Date::from_days(days).month,
            Fact::Day => Date::from_days(days).day,
            Fact::Weekday => weekday(days) + 1,
            Fact::Hour => hour,
            Fact::HourOfHalf => (hour + 11) % 12 + 1,
            Fact::Half => hour / 12 + 1,
            Fact::Minute => minutes.rem_euclid(60),
        }
    }

    pub fn is_of_date(self) -> bool {
        matches!(self, Fact::Year | Fact::Month | Fact::Day | Fact::Weekday)
    }
}

impl Piece {
    pub fn fact(&self) -> Option<Fact> {
        match self {
            Piece::Text(_) => None,
            Piece::Number(fact) | Piece::Digits(fact, _) | Piece::Names(fact, _) => Some(*fact),
        }
    }

    pub fn write(&self, out: &mut String, minutes: i64) {
        // Writing to a string cannot fail.
        let _ = match self {
            Piece::Text(text) => out.write_str(text),
            Piece::Number(fact) => write!(out, "{}", fact.at(minutes)),
            Piece::Digits(fact, width) => write!(out, "{:01$}", fact.at(minutes), usize::from(*width)),
            Piece::Names(fact, names) => {
                out.write_str(names.get((fact.at(minutes) - 1) as usize).map_or("", String::as_str))
            }
        };
    }

    /// Each number that it may stand for at the start of the text, with its length.
    fn read(&self, text: &str) -> Vec<(i64, usize)> {
        let digits = |length: usize| {
            let digits =
                text.get(..length).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
            Some((digits.parse::<u16>().ok()?.into(), length))
        };
        match self {
            Piece::Text(own) => length_of(own, text).map(|length| (0, length)).into_iter().collect(),
            Piece::Number(_) => [1, 2].into_iter().filter_map(digits).collect(),
            Piece::Digits(_, width) => digits(usize::from(*width)).into_iter().collect(),
            Piece::Names(_, names) => {
                (1..).zip(names).filter_map(|(number, name)| Some((number, length_of(name, text)?))).collect()
            }
        }
    }
}

impl InstantPattern {
    pub fn tells(&self, fact: Fact) -> bool {
        self.0.iter().any(|piece| piece.fact() == Some(fact))
    }

    fn notation(&self) -> Notation {
        match (self.tells(Fact::Day), self.tells(Fact::Minute)) {
            (true, true) => Notation::DateTime,
            (true, false) => Notation::Date,
            (false, _) => Notation::Clock,
        }
    }

    /// A value as minutes since 1970, unless it is out of range.
    pub fn minutes(&self, number: i64) -> Option<i64> {
        let notation = self.notation();
        let scale = if notation == Notation::Date { MINUTES_IN_A_DAY } else { 1 };
        notation.bounds().holds(number).then(|| number * scale)
    }

    /// A value that is out of range is written as in JSON.
    pub fn write(&self, out: &mut String, number: i64) {
        match self.minutes(number) {
            Some(minutes) => self.0.iter().for_each(|piece| piece.write(out, minutes)),
            None => self.notation().write(out, number),
        }
    }

    pub fn read(&self, text: &str) -> Vec<(i64, usize)> {
        let mut readings = vec![([None; FACTS], 0)];
        for piece in &self.0 {
            let extended = |(facts, at): ([Option<i64>; FACTS], usize)| {
                piece.read(&text[at..]).into_iter().filter_map(move |(number, length)| {
                    let mut facts = facts;
                    if let Some(fact) = piece.fact() {
                        let first_told = *facts[fact as usize].get_or_insert(number);
                        if first_told != number {
                            return None;
                        }
                    }
                    Some((facts, at + length))
                })
            };
            readings = readings.into_iter().flat_map(extended).take(MOST_READINGS).collect();
        }
        let is_written_so = |&(number, length): &(i64, usize)| {
            let mut written = String::new();
            self.write(&mut written, number);
            length_of(&written, text) == Some(length)
        };
        let values = readings.into_iter().filter_map(|(facts, length)| Some((self.value(facts)?, length)));
        values.filter(is_written_so).collect()
    }

    /// The value that these facts give. An impossible date such as 31 April gives one too, which `read` then
    /// rejects because it is written differently.
    fn value(&self, facts: [Option<i64>; FACTS]) -> Option<i64> {
        let told = |fact: Fact| facts[fact as usize];
        let days = || {
            Some(Date { year: told(Fact::Year)?, month: told(Fact::Month)?, day: told(Fact::Day)? }.days())
        };
        let minutes = || {
            let hour = told(Fact::Hour)
                .or_else(|| Some(told(Fact::HourOfHalf)? % 12 + 12 * (told(Fact::Half)? - 1)))?;
            Some(hour * 60 + told(Fact::Minute)?)
        };
        let notation = self.notation();
        let number = match notation {
            Notation::Date => days()?,
            Notation::Clock => minutes()?,
            _ => days()? * MINUTES_IN_A_DAY + minutes()?,
        };
        notation.bounds().holds(number).then_some(number)
    }

    pub fn shape(&self) -> Vec<Stretch> {
        let stretch = |piece: &Piece| match piece {
            Piece::Text(text) => Stretch::OneOf(vec![text.clone()]),
            Piece::Names(_, names) => Stretch::OneOf(names.clone()),
            Piece::Number(_) => Stretch::Digits(None),
            Piece::Digits(_, width) => Stretch::Digits(Some(usize::from(*width))),
        };
        self.0.iter().map(stretch).collect()
    }
}
