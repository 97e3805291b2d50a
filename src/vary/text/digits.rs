//! Dates that a text writes in digits, in a form of its own, such as 27.02.2028 or 2/27/2028.

use crate::value::notation::Date;

const MARKS: [char; 3] = ['.', '/', '-'];

/// Each day that the start of the text could be, and the length of that start.
pub fn date_in_digits(text: &str) -> Option<(Vec<i64>, usize)> {
    let (first, rest) = leading_digits(text)?;
    let mark = rest.chars().next().filter(|mark| MARKS.contains(mark))?;
    let (second, rest) = leading_digits(rest.strip_prefix(mark)?)?;
    let (third, rest) = leading_digits(rest.strip_prefix(mark)?)?;
    let orders = [[first, second, third], [third, second, first], [third, first, second]];
    let day_of = |[year, month, day]: [&str; 3]| {
        let year = year.parse().ok().filter(|_| year.len() == 4)?;
        let month = month.parse().ok().filter(|month| (1..=12).contains(month))?;
        let day = day.parse().ok().filter(|day| (1..=31).contains(day))?;
        Some(Date { year, month, day }.days())
    };
    Some((orders.into_iter().filter_map(day_of).collect(), text.len() - rest.len()))
}

fn leading_digits(text: &str) -> Option<(&str, &str)> {
    let length = text.bytes().take_while(u8::is_ascii_digit).count();
    (length > 0).then(|| text.split_at(length))
}
