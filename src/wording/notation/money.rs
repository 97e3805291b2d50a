//! Builds a book's pattern for money.

use super::section::{NotationSection, Setting};
use super::tokens::{Token, tokens};
use crate::diagnostic::{Diagnostic, Error};
use crate::value::Currency;
use crate::value::notation::MoneyPattern;

#[derive(Clone)]
pub struct NumberMarks {
    decimal: String,
    /// Between thousands. It may be empty.
    group: String,
}

impl NumberMarks {
    /// `of_style` is the decimal mark of the book's other numbers, if that is to replace the built-in mark for money.
    pub fn new(section: &NotationSection, of_style: Option<&str>, errors: &mut Error) -> Option<NumberMarks> {
        let decimal = section.get("decimal_mark")?;
        let group = section.get("group_mark")?;
        let mut marks = NumberMarks {
            decimal: of_style.filter(|_| !decimal.is_own).unwrap_or(&decimal.text).into(),
            group: group.text.clone(),
        };
        let is_sign = |mark: &str| {
            mark.chars().count() == 1 && !mark.contains(|one: char| one.is_alphanumeric() || one.is_control())
        };
        if marks.group == marks.decimal && !group.is_own {
            marks.group = if marks.decimal == "," { "." } else { "," }.into();
        }
        if !is_sign(&marks.decimal) || marks.decimal.trim().is_empty() {
            decimal.node.refuse(
                "this is not a usable decimal mark",
                "write one sign, such as `\",\"`",
                errors,
            );
        } else if marks.group == marks.decimal || !(marks.group.is_empty() || is_sign(&marks.group)) {
            let hint = "write one sign that is not the decimal mark, or `\"\"` for none";
            group.node.refuse("this is not a usable mark between thousands", hint, errors);
        } else {
            return Some(marks);
        }
        None
    }
}

pub fn pattern(
    currency: Currency,
    decimals: u8,
    setting: &Setting,
    marks: NumberMarks,
) -> Result<MoneyPattern, Diagnostic> {
    let mut sides = Vec::new();
    let mut side = String::new();
    for token in tokens(&setting.text, &["amount", "currency"])? {
        match token {
            Token::Name("amount") => sides.push(std::mem::take(&mut side)),
            Token::Name(_) => side.push_str(currency.code()),
            Token::Text(text) => side.push_str(text),
        }
    }
    sides.push(side);
    let Ok([before, after]) = <[String; 2]>::try_from(sides) else {
        let hint = "write it as in `{{ amount }} {{ currency }}`";
        return Err(Diagnostic::new("a pattern for money has `{{ amount }}` once").hint(hint));
    };
    if [&before, &after].iter().any(|side| side.contains(char::is_numeric)) {
        let hint = "a reader would take it for a part of the amount; remove it";
        return Err(Diagnostic::new("a pattern for money cannot hold a digit").hint(hint));
    }
    Ok(MoneyPattern { before, after, decimals, decimal_mark: marks.decimal, group_mark: marks.group })
}

/// The text around the amount, by which a reader tells the currency.
pub fn sign(pattern: &MoneyPattern) -> String {
    [pattern.before.trim(), pattern.after.trim()].concat()
}
