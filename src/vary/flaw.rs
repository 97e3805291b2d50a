//! The reasons to leave a variant out, and their messages.

use super::text::Mention;
use crate::diagnostic::listed;
use crate::value::Name;

/// Why a variant is left out, though the contract allows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    ChangesNothing,
    ChangesVerbatim,
    /// A date or a clock time that a rule works out would not fit its type.
    LeavesRange,
    Repeats(Name),
    HidesMistakes(Vec<Name>),
    /// A name in one of the base's own mistakes, which could not follow the others.
    LeavesMistake(Name),
    StaleText(Mention),
}

impl Flaw {
    /// The words that follow "would" in a count of skipped variants.
    pub fn kind(&self) -> &'static str {
        match self {
            Flaw::ChangesNothing => "change nothing",
            Flaw::ChangesVerbatim => "change a step that is worded verbatim",
            Flaw::LeavesRange => "move a date or time out of its range",
            Flaw::Repeats(_) => "repeat another",
            Flaw::HidesMistakes(_) => "hide a mistake that their base exposes",
            Flaw::LeavesMistake(_) => "leave a scenario's own mistake with an old name",
            Flaw::StaleText(Mention { is_new_name: true, .. }) => "take a name that the wording already uses",
            Flaw::StaleText(_) => "leave an old name or time in the wording",
        }
    }

    pub fn hint(&self) -> &'static str {
        match self {
            Flaw::LeavesMistake(_) => {
                "give that name a new one of its own in `mapping`, or remove the variant"
            }
            Flaw::StaleText(Mention { is_new_name: false, .. }) => {
                "a variant changes only values; print this one with `{{ … }}`, reword the text, or remove the variant"
            }
            _ => "give it another `mapping` or `seed`, or remove it",
        }
    }
}

impl std::fmt::Display for Flaw {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Flaw::ChangesNothing => f.write_str("changes nothing"),
            Flaw::ChangesVerbatim => f.write_str("changes a step that is worded verbatim"),
            Flaw::LeavesRange => f.write_str("moves a date or time out of its range"),
            Flaw::Repeats(other) => write!(f, "repeats `{other}`"),
            Flaw::HidesMistakes(names) => write!(f, "no longer exposes {}", listed(names)),
            Flaw::LeavesMistake(name) => write!(f, "cannot carry over `{name}` in its base's own mistake"),
            Flaw::StaleText(Mention { language, spelled, excerpt, is_new_name }) => {
                let problem =
                    if *is_new_name { "takes a name that its wording already uses," } else { "still says" };
                write!(f, "{problem} `{spelled}` in `{language}`: `{excerpt}`")
            }
        }
    }
}
