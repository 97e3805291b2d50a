//! Quantities: whole numbers of a base unit, which an author may write in larger ones.

use std::fmt;
use std::sync::Arc;

use super::{Name, Notation};
use crate::diagnostic::{Diagnostic, shorten, suggestion};
use crate::limits::MAX_INT;

#[derive(Debug)]
pub struct Quantity {
    pub name: Name,
    /// Smallest first, so the base unit leads.
    pub units: Vec<Unit>,
    /// Set for money, which has only a base unit. No source can name that unit.
    pub notation: Option<Notation>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    pub singular: Name,
    pub plural: Name,
    /// How many of the base unit it is worth.
    pub factor: i64,
}

/// One number and its unit: `1.75 hours`, or either half of `1 hour 15 minutes`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub numeral: Name,
    /// The numeral as a fraction in lowest terms.
    pub numerator: i64,
    pub denominator: i64,
    pub unit: Unit,
}

/// A quantity as its author wrote it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written(pub Arc<[Part]>);

impl Quantity {
    pub fn unit(&self, word: &str) -> Option<&Unit> {
        self.units.iter().find(|unit| unit.singular == word || unit.plural == word)
    }

    /// What a unit that both declare is worth in this quantity, and in the other.
    pub fn factors_of_shared_unit(&self, other: &Quantity) -> Option<(i64, i64)> {
        self.units.iter().find_map(|unit| {
            let same = other.unit(&unit.singular).or(other.unit(&unit.plural))?;
            Some((unit.factor, same.factor))
        })
    }

    /// Reads pairs of numeral and unit. The total must be a whole number of the base unit.
    pub fn read<'a>(
        &self,
        pairs: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<(i64, Written), Diagnostic> {
        let mut parts: Vec<Part> = Vec::new();
        let mut total: i128 = 0;
        for (numeral, word) in pairs {
            let Some(unit) = self.unit(word) else {
                let words = self.units.iter().flat_map(|unit| [&*unit.singular, &*unit.plural]);
                return Err(Diagnostic::new(format!("`{word}` is not a unit of `{}`", self.name))
                    .hint(suggestion(word, words)));
            };
            if parts.last().is_some_and(|last| last.unit.factor <= unit.factor) {
                return Err(Diagnostic::new("units must go from largest to smallest, each once")
                    .hint("write it as in `1 hour 15 minutes`"));
            }
            let (numerator, denominator) = ratio(numeral).ok_or_else(|| {
                Diagnostic::new(format!("`{}` is not a usable number", shorten(numeral, 40)))
                    .hint("write a whole number, a decimal or a fraction, of at most 15 digits")
            })?;
            let scaled = i128::from(numerator) * i128::from(unit.factor);
            if scaled % i128::from(denominator) != 0 {
                let base = &self.units[0].plural;
                return Err(Diagnostic::new(format!("`{numeral} {word}` is not a whole number of {base}"))
                    .hint("quantities are exact and never rounded"));
            }
            total = total.saturating_add(scaled / i128::from(denominator));
            parts.push(Part { numeral: numeral.into(), numerator, denominator, unit: unit.clone() });
        }
        if total > i128::from(MAX_INT) {
            return Err(Diagnostic::new("this quantity is too large")
                .hint(format!("the largest is {MAX_INT} {}", self.units[0].plural)));
        }
        Ok((total as i64, Written(parts.into())))
    }

    /// Reads what [`Written`] displays.
    pub fn read_text(&self, text: &str) -> Result<(i64, Written), Diagnostic> {
        let words: Vec<&str> = text.split(' ').collect();
        self.read(words.chunks(2).map(|pair| (pair[0], pair.get(1).copied().unwrap_or(""))))
    }

    pub fn in_base_unit(&self, amount: i64) -> Written {
        Written([Part::whole(amount, &self.units[0])].into())
    }

    /// Writes 135 minutes as `2 hours 15 minutes`.
    pub fn in_largest_units(&self, amount: i64) -> Written {
        let mut rest = amount;
        let mut parts = Vec::new();
        for unit in self.units.iter().rev() {
            if rest >= unit.factor {
                parts.push(Part::whole(rest / unit.factor, unit));
                rest %= unit.factor;
            }
        }
        if parts.is_empty() { self.in_base_unit(amount) } else { Written(parts.into()) }
    }

    /// Writes 135 minutes as `2.25 hours`. Gives `None` unless the amount ends in a quarter, a half or three
    /// quarters of a larger unit.
    pub fn in_quarters(&self, amount: i64) -> Option<Written> {
        let unit = self.units[1..].iter().rev().find(|unit| amount >= unit.factor / 2)?;
        let whole = amount / unit.factor;
        let rest = amount % unit.factor;
        if rest == 0 || rest * 4 % unit.factor != 0 {
            return None;
        }
        let decimals = ["25", "5", "75"][(rest * 4 / unit.factor - 1) as usize];
        Some(self.read([(&*format!("{whole}.{decimals}"), &*unit.plural)]).ok()?.1)
    }
}

impl Part {
    fn whole(amount: i64, unit: &Unit) -> Part {
        Part { numeral: amount.to_string().into(), numerator: amount, denominator: 1, unit: unit.clone() }
    }
}

impl Written {
    /// Its numerals and units, with the spaces between them.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.iter().enumerate().flat_map(|(index, part)| {
            let unit = if part.numeral == "1" { &part.unit.singular } else { &part.unit.plural };
            [if index == 0 { "" } else { " " }, &part.numeral, " ", unit]
        })
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.words().try_for_each(|word| f.write_str(word))
    }
}

/// Reads a whole number, a decimal or a fraction as a numerator and a denominator in lowest terms.
fn ratio(numeral: &str) -> Option<(i64, i64)> {
    let digits = |text: &str| text.parse::<u64>().ok().filter(|&n| n <= MAX_INT as u64).map(|n| n as i64);
    let (numerator, denominator) = if let Some((above, below)) = numeral.split_once('/') {
        (digits(above)?, digits(below).filter(|&below| below > 0)?)
    } else if let Some((whole, decimals)) = numeral.split_once('.') {
        (digits(&format!("{whole}{decimals}"))?, 10_i64.checked_pow(decimals.len().try_into().ok()?)?)
    } else {
        (digits(numeral)?, 1)
    };
    let divisor = greatest_common_divisor(numerator, denominator);
    Some((numerator / divisor, denominator / divisor))
}

fn greatest_common_divisor(mut one: i64, mut other: i64) -> i64 {
    while other != 0 {
        (one, other) = (other, one % other);
    }
    one
}
