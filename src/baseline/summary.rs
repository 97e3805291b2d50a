//! The scores of the baselines and the spread of the answers, as cards and reports show them.

use serde::Serialize;

#[derive(Clone, Serialize)]
pub struct Summary {
    /// The commonest answer comes first.
    pub baselines: Vec<Baseline>,
    /// The share that a blind guess would pass.
    pub chance: f64,
    pub answers: Vec<Spread>,
}

#[derive(Clone, Serialize)]
pub struct Baseline {
    pub name: String,
    /// What the baseline does, worded to stand before "passes" in a message.
    pub description: String,
    pub passed: u64,
    pub total: u64,
}

/// The answers to one question.
#[derive(Clone, Serialize)]
pub struct Spread {
    /// The function that is asked, or `None` for the whole state.
    pub question: Option<String>,
    pub total: u64,
    pub distinct: u64,
    /// One in the number of options, of different answers, or of the symbols that a prompt names where the answer is a symbol.
    pub chance: f64,
    pub commonest: Vec<CommonAnswer>,
    /// The baseline that passes most of this question's scenarios.
    pub best_baseline: Baseline,
}

#[derive(Clone, Serialize)]
pub struct CommonAnswer {
    /// The answer as JSON, cut short if it is long.
    pub answer: String,
    pub count: u64,
}

impl Summary {
    pub fn best(&self) -> &Baseline {
        best_of(&self.baselines)
    }
}

impl Baseline {
    pub fn share(&self) -> f64 {
        self.passed as f64 / self.total.max(1) as f64
    }
}

/// The first of the baselines that pass most. The list is never empty, since it starts with the commonest
/// answer.
pub fn best_of(baselines: &[Baseline]) -> &Baseline {
    baselines[1..]
        .iter()
        .fold(&baselines[0], |best, next| if next.passed > best.passed { next } else { best })
}
