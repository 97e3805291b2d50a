//! The verdict on one response, with all that is known of why it failed.

use std::ops::Range;

use serde::Serialize;

use super::extract::FormatFault;

/// How a response fares. Only `Pass` counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The whole text is the answer.
    Pass,
    /// The text is not one strict JSON value; or, where words or a letter are asked for, it says no answer.
    Parse,
    /// It is JSON, with other keys or types than the answer's; or it is a letter that no option has.
    Schema,
    /// It is well-typed, and wrong.
    Value,
    /// The call failed.
    Error,
}

impl Verdict {
    pub(crate) const ALL: [Verdict; 5] =
        [Verdict::Pass, Verdict::Parse, Verdict::Schema, Verdict::Value, Verdict::Error];

    pub(crate) fn word(self) -> &'static str {
        ["pass", "parse", "schema", "value", "error"][self as usize]
    }
}

#[derive(Clone, Serialize)]
pub struct Judgement {
    pub verdict: Verdict,
    pub mistakes: Vec<String>,
    /// One line for a reader.
    pub problem: String,
    /// Where the response first parts from the answer.
    pub path: Option<String>,
    /// The first step whose result is wrong, counting from 1 as the prompt does.
    pub step: Option<usize>,
    /// For a well-typed wrong answer, how many results of its trace are right before the first that is not.
    #[serde(skip)]
    pub right_results: usize,
    pub format: Option<FormatFault>,
    /// Whether a lenient reader would have found the right answer in the text. It never changes the verdict.
    pub right_after_extraction: bool,
    /// The bytes of the reply that were judged, where the reading took only a part.
    #[serde(skip)]
    pub judged: Option<Range<usize>>,
    /// Only for an episode.
    #[serde(flatten)]
    pub play: Option<Box<PlayStats>>,
}

impl Judgement {
    pub(super) fn new(verdict: Verdict, problem: String) -> Self {
        Judgement {
            verdict,
            mistakes: Vec::new(),
            problem,
            path: None,
            step: None,
            right_results: 0,
            format: None,
            right_after_extraction: false,
            judged: None,
            play: None,
        }
    }

    pub(super) fn of_format(format: FormatFault, problem: String) -> Self {
        Judgement { format: Some(format), ..Judgement::new(Verdict::Parse, problem) }
    }
}

/// What a judgement says of an episode, beside the verdict.
#[derive(Clone, Default, Serialize)]
pub struct PlayStats {
    /// The first wrong turn, counting from 1.
    pub turn: Option<usize>,
    /// How many turns the scenario has.
    pub turns: usize,
    /// The calls in the turns that were played, and those of them that gave an error.
    pub calls: usize,
    pub refused_calls: usize,
    /// The calls of the reference solution in the same turns.
    pub reference_calls: usize,
    /// It is known only under `turns`, once the last turn has been played.
    pub last_answer_is_right: Option<bool>,
}
