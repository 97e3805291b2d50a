//! Which file a dataset loader should read, so that it returns every value exactly.

use super::manifest::{About, Formulas};
use crate::check::{Contract, RoutineId};
use crate::value::Type;
use crate::value::notation::Notation;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loading {
    /// The JSONL file, with states as nested values.
    Nested,
    /// The CSV file, which has states as JSON text. The string says why the JSONL file cannot serve.
    Csv(&'static str),
    /// A second JSONL file with states as JSON text, where the CSV file cannot serve either.
    Flat(&'static str),
}

impl Loading {
    pub fn choose(
        contract: &Contract,
        about: &About,
        questions: &[Option<RoutineId>],
        has_dates: bool,
        has_csv: bool,
    ) -> Self {
        let answers = || questions.iter().map(|asked| contract.answer_type(*asked));
        let any_part = |test: &dyn Fn(&Type) -> bool| {
            contract.shown.contains(test) || answers().any(|ty| ty.contains(test))
        };
        let reason = if questions.len() > 1 {
            "the answers have several shapes, and each would gain the keys of the others"
        } else if any_part(&|ty| matches!(ty, Type::Map(_) | Type::Action(_))) {
            "objects differ in their keys, and each would gain the keys of the others"
        } else if any_part(&|ty| matches!(ty, Type::Record(record) if record.fields.is_empty())) {
            "an empty object has no column type"
        } else if has_dates
            || any_part(&|ty| matches!(ty.notation(), Some(Notation::Date | Notation::DateTime)))
        {
            "text that looks like a date would come back as a timestamp"
        } else {
            return Loading::Nested;
        };
        if has_csv && about.csv_formulas != Formulas::Escape {
            Loading::Csv(reason)
        } else {
            Loading::Flat(reason)
        }
    }

    pub fn file_name(self, about: &About) -> String {
        match self {
            Loading::Nested => about.jsonl_name(),
            Loading::Csv(_) => about.csv_name(),
            Loading::Flat(_) => about.flat_name(),
        }
    }
}

/// Whether any string in this JSON or source text starts as an ISO date does.
pub fn holds_date(text: &str) -> bool {
    let fits =
        |(byte, pattern): (&u8, &u8)| if *pattern == b'0' { byte.is_ascii_digit() } else { byte == pattern };
    text.as_bytes().windows(11).any(|window| window.iter().zip(b"\"0000-00-00").all(fits))
}
