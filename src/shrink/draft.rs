//! A smaller scenario, whose steps remember how they were worded in the row.

use crate::check::{Contract, Step};
use crate::value::Value;

#[derive(Clone)]
pub struct Draft {
    pub initial: Vec<Value>,
    pub steps: Vec<DraftStep>,
    /// The closing question, which is never deleted.
    pub question: Option<DraftStep>,
}

#[derive(Clone)]
pub struct DraftStep {
    pub step: Step,
    /// Its position in the original.
    pub place: usize,
    /// Whether it differs from that step, and so need not keep its sentence.
    pub is_changed: bool,
}

impl DraftStep {
    pub fn unchanged((place, step): (usize, Step)) -> DraftStep {
        DraftStep { step, place, is_changed: false }
    }
}

impl Draft {
    pub fn keeping(&self, keeps: impl Fn(usize) -> bool) -> Draft {
        let steps = self.steps.iter().enumerate().filter(|(at, _)| keeps(*at)).map(|(_, kept)| kept.clone());
        Draft { initial: self.initial.clone(), steps: steps.collect(), question: self.question.clone() }
    }

    /// A step that comes to be the same as another is worded as that one, as edition 2 would word it.
    pub fn replacing(&self, contract: &Contract, at: usize, step: Step) -> Draft {
        let text = step.source_text(contract);
        let twin = self.steps.iter().find(|other| other.step.source_text(contract) == text);
        let mut draft = self.clone();
        draft.steps[at] =
            twin.cloned().unwrap_or(DraftStep { step, place: self.steps[at].place, is_changed: true });
        draft
    }

    pub fn with_question(&self) -> impl Iterator<Item = &DraftStep> {
        self.steps.iter().chain(&self.question)
    }
}
