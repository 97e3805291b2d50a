//! How a figure is written in a cell of the terminal's tables.

use crate::diagnostic::count;
use crate::score::figures::{Estimate, HalfLies, LengthCurve, Rate};

pub const VOID: &str = "void";
pub const LABEL_CHARACTERS: usize = 40;

pub fn fraction(Rate { passed, total }: Rate) -> String {
    passed.map_or(VOID.into(), |passed| {
        format!("{passed}/{total} {:>5.1}%", 100.0 * passed as f64 / total.max(1) as f64)
    })
}

pub fn with_interval(estimate: &Estimate) -> String {
    match estimate.low.zip(estimate.high) {
        Some((low, high)) => {
            format!(
                "{} {:>12}",
                fraction(estimate.rate),
                format!("[{:.0}, {:.0}]", 100.0 * low, 100.0 * high)
            )
        }
        None => VOID.into(),
    }
}

pub fn steps(from: u32, to: u32) -> String {
    if from == to { from.to_string() } else { format!("{from}-{to}") }
}

pub fn half_length(curve: &LengthCurve) -> String {
    let shortest = curve.bins.first().map_or(0, |bin| bin.from);
    let longest = curve.bins.last().map_or(0, |bin| bin.to);
    match curve.half_lies {
        HalfLies::Within => {
            format!("{:.1} steps", curve.half_length.expect("a half within the range has a length"))
        }
        HalfLies::Below => format!("{} or less", count(shortest as usize, "step")),
        HalfLies::Unclear => "no clear fall".into(),
        HalfLies::Beyond => format!("over {}", count(longest as usize, "step")),
    }
}
