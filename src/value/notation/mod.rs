//! Integers that are written as dates, clock times or money, in the one form that source and JSON share.

mod calendar;
mod instant;
mod money;
mod pattern;

use std::fmt::Write;

pub use calendar::{Date, MINUTES_IN_A_DAY};
pub use instant::{Fact, InstantPattern, Piece};
pub use money::MoneyPattern;
pub use pattern::{Pattern, Stretch};

use super::Bounds;
use crate::limits::MAX_INT;

/// Dates are limited to years of four digits, so that no year can be taken for a short form of another.
const FIRST_DAY: i64 = Date { year: 1000, month: 1, day: 1 }.days();
const LAST_DAY: i64 = Date { year: 9999, month: 12, day: 31 }.days();
const EXAMPLE_DAY: i64 = Date { year: 2001, month: 12, day: 25 }.days();
const EXAMPLE_MINUTE: i64 = 23 * 60 + 45;
const SHORT_EXAMPLE_DAY: i64 = Date { year: 2002, month: 3, day: 7 }.days();
const SHORT_EXAMPLE_MINUTE: i64 = 6 * 60 + 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Days since 1 January 1970.
    Date,
    /// Minutes since midnight.
    Clock,
    /// Minutes since 1 January 1970. There are no time zones.
    DateTime,
    /// A count of the smallest coin.
    Money { currency: Currency, decimals: u8 },
}

/// Three capital letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Currency([u8; 3]);

impl Currency {
    pub fn new(code: &str) -> Option<Currency> {
        let letters: [u8; 3] = code.as_bytes().try_into().ok()?;
        letters.iter().all(u8::is_ascii_uppercase).then_some(Currency(letters))
    }

    pub fn code(&self) -> &str {
        std::str::from_utf8(&self.0).expect("a currency is made only of ASCII letters")
    }

    /// The number of decimals that ISO 4217 gives the currency.
    pub fn usual_decimals(self) -> u8 {
        const NONE: &str = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF";
        const THREE: &str = "BHD IQD JOD KWD LYD OMR TND";
        match self.code() {
            code if NONE.contains(code) => 0,
            code if THREE.contains(code) => 3,
            _ => 2,
        }
    }
}

impl Notation {
    pub const OF_INSTANTS: [Notation; 3] = [Notation::Date, Notation::Clock, Notation::DateTime];

    /// The keyword that declares it.
    pub fn name(self) -> &'static str {
        match self {
            Notation::Date => "date",
            Notation::Clock => "clock",
            Notation::DateTime => "datetime",
            Notation::Money { .. } => "money",
        }
    }

    /// What a message calls a value of this notation.
    pub fn noun(self) -> &'static str {
        match self {
            Notation::Date => "a date",
            Notation::Clock => "a clock time",
            Notation::DateTime => "a date and time",
            Notation::Money { .. } => "an amount of money",
        }
    }

    /// The unit in which an instant is counted.
    pub fn unit(self) -> Option<&'static str> {
        match self {
            Notation::Date => Some("day"),
            Notation::Clock | Notation::DateTime => Some("minute"),
            Notation::Money { .. } => None,
        }
    }

    pub fn bounds(self) -> Bounds {
        match self {
            Notation::Date => Bounds { min: FIRST_DAY, max: LAST_DAY },
            Notation::Clock => Bounds { min: 0, max: MINUTES_IN_A_DAY - 1 },
            Notation::DateTime => {
                Bounds { min: FIRST_DAY * MINUTES_IN_A_DAY, max: (LAST_DAY + 1) * MINUTES_IN_A_DAY - 1 }
            }
            Notation::Money { .. } => Bounds { min: 0, max: MAX_INT },
        }
    }

    /// A value that shows the notation: its parts cannot be taken for one another, and few scenarios have it.
    pub fn example(self) -> i64 {
        match self {
            Notation::Date => EXAMPLE_DAY,
            Notation::Clock => EXAMPLE_MINUTE,
            Notation::DateTime => EXAMPLE_DAY * MINUTES_IN_A_DAY + EXAMPLE_MINUTE,
            Notation::Money { decimals, .. } => 12_345 * 10_i64.pow(decimals.into()) / 10,
        }
    }

    /// The example, and one whose parts are small enough to show any leading zeros.
    pub fn examples(self) -> [i64; 2] {
        let short = match self {
            Notation::Date => SHORT_EXAMPLE_DAY,
            Notation::Clock => SHORT_EXAMPLE_MINUTE,
            Notation::DateTime => SHORT_EXAMPLE_DAY * MINUTES_IN_A_DAY + SHORT_EXAMPLE_MINUTE,
            Notation::Money { decimals, .. } => 7 * 10_i64.pow(decimals.into()),
        };
        [self.example(), short]
    }

    pub fn text(self, number: i64) -> String {
        let mut text = String::new();
        self.write(&mut text, number);
        text
    }

    /// Writes the form that source and JSON share. A mistaken run may leave the range, and the value then
    /// gets a sign or more digits, as in `24:30` or `-3.50`.
    pub fn write(self, out: &mut String, number: i64) {
        let sign = if number < 0 { "-" } else { "" };
        let size = number.unsigned_abs();
        // Writing to a string cannot fail.
        let _ = match self {
            Notation::Date => {
                let Date { year, month, day } = Date::from_days(number);
                write!(out, "{year:04}-{month:02}-{day:02}")
            }
            Notation::Clock => write!(out, "{sign}{:02}:{:02}", size / 60, size % 60),
            Notation::DateTime => {
                Notation::Date.write(out, number.div_euclid(MINUTES_IN_A_DAY));
                out.push('T');
                return Notation::Clock.write(out, number.rem_euclid(MINUTES_IN_A_DAY));
            }
            Notation::Money { decimals: 0, .. } => write!(out, "{number}"),
            Notation::Money { decimals, .. } => {
                let one = 10_u64.pow(decimals.into());
                write!(out, "{sign}{}.{:02$}", size / one, size % one, usize::from(decimals))
            }
        };
    }

    /// Takes only what [`Notation::write`] gives, letter for letter.
    pub fn read(self, text: &str) -> Option<i64> {
        self.read_loosely(text).filter(|&number| Bounds::ANY.holds(number) && self.text(number) == text)
    }

    fn read_loosely(self, text: &str) -> Option<i64> {
        let part = |digits: &str| digits.parse::<i32>().ok().map(i64::from);
        match self {
            Notation::Date => {
                let mut parts = text.rsplitn(3, '-').map(part);
                let [day, month, year] = [parts.next()??, parts.next()??, parts.next()??];
                Some(Date { year, month, day }.days())
            }
            Notation::Clock => {
                let (hours, minutes) = text.trim_start_matches('-').split_once(':')?;
                Some((part(hours)? * 60 + part(minutes)?) * if text.starts_with('-') { -1 } else { 1 })
            }
            Notation::DateTime => {
                let (date, clock) = text.split_once('T')?;
                Some(Notation::Date.read(date)? * MINUTES_IN_A_DAY + Notation::Clock.read(clock)?)
            }
            Notation::Money { .. } => text.replace('.', "").parse().ok(),
        }
    }

    /// Values that differ from this one in a single part, which a careless text may leave out.
    pub fn neighbours(self, number: i64) -> Vec<i64> {
        let other_days = |days: i64| {
            let date = Date::from_days(days);
            let moved = [100, 28, 1].map(|years| Date { year: date.year + years, ..date });
            let other_month = Date { month: if date.month == 1 { 3 } else { 1 }, ..date };
            moved.into_iter().chain([other_month]).map(Date::days).chain([days + 7, days + 1])
        };
        let other_minutes = |minutes: i64| [12 * 60, 60].map(|by| (minutes + by) % MINUTES_IN_A_DAY);
        let mut others: Vec<i64> = match self {
            Notation::Date => other_days(number).collect(),
            Notation::Clock => other_minutes(number).into(),
            Notation::DateTime => {
                let days = number.div_euclid(MINUTES_IN_A_DAY);
                let minutes = number.rem_euclid(MINUTES_IN_A_DAY);
                let on_other_days = other_days(days).map(|other| other * MINUTES_IN_A_DAY + minutes);
                on_other_days.chain(other_minutes(minutes).map(|other| number - minutes + other)).collect()
            }
            Notation::Money { decimals, .. } => vec![number + 10_i64.pow(decimals.into())],
        };
        others.retain(|&other| self.bounds().holds(other));
        others
    }
}
