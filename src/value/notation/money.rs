//! Writes and reads amounts of money in a language's way.

use serde::{Deserialize, Serialize};

use super::pattern::{Stretch, length_of};
use crate::limits::MAX_INT;

/// No amount has more characters, with all its marks.
const LONGEST_AMOUNT: usize = 32;

#[derive(Clone, Serialize, Deserialize)]
pub struct MoneyPattern {
    pub before: String,
    pub after: String,
    pub decimals: u8,
    pub decimal_mark: String,
    /// Between thousands. It may be empty.
    pub group_mark: String,
}

impl MoneyPattern {
    pub fn write(&self, out: &mut String, number: i64) {
        if number < 0 {
            out.push('-');
        }
        out.push_str(&self.before);
        out.push_str(&self.amount(number));
        out.push_str(&self.after);
    }

    /// The digits and marks alone.
    pub fn amount(&self, number: i64) -> String {
        let decimals = usize::from(self.decimals);
        let digits = format!("{:01$}", number.unsigned_abs(), decimals + 1);
        let (whole, fraction) = digits.split_at(digits.len() - decimals);
        let mut amount = String::new();
        for (at, digit) in whole.char_indices() {
            if at > 0 && (whole.len() - at).is_multiple_of(3) {
                amount.push_str(&self.group_mark);
            }
            amount.push(digit);
        }
        if decimals > 0 {
            amount.extend([&self.decimal_mark, fraction]);
        }
        amount
    }

    pub fn read(&self, text: &str) -> Vec<(i64, usize)> {
        let Some(start) = length_of(&self.before, text) else { return Vec::new() };
        let rest = &text[start..];
        let mut readings = Vec::new();
        let mut number: i64 = 0;
        for digit in rest.chars().take(LONGEST_AMOUNT).filter_map(|character| character.to_digit(10)) {
            number = number.saturating_mul(10).saturating_add(digit.into());
            let written = self.amount(number) + &self.after;
            if number <= MAX_INT && rest.starts_with(&written) {
                readings.push((number, start + written.len()));
            }
        }
        readings.dedup();
        readings
    }

    pub fn shape(&self) -> Vec<Stretch> {
        let text = |text: &String| (!text.is_empty()).then(|| Stretch::OneOf(vec![text.clone()]));
        let mut shape = Vec::from_iter(text(&self.before));
        shape.push(Stretch::Digits(None));
        shape.extend(
            text(&self.group_mark).map(|mark| Stretch::Repeated(vec![mark, Stretch::Digits(Some(3))])),
        );
        if self.decimals > 0 {
            shape.extend(text(&self.decimal_mark));
            shape.push(Stretch::Digits(Some(self.decimals.into())));
        }
        shape.extend(text(&self.after));
        shape
    }
}
