//! A table whose key the preamble does not name, and the steps that would need it named.

use crate::check::{PathId, Scenario, Step, StepKind, Test, Verb};
use crate::value::{Name, Type, Value};
use crate::wording::prose::{folded, mentions};
use crate::wording::slot::Slot;

/// A table that built-in steps can address by a key which the preamble does not name.
pub struct UnnamedKey {
    pub path: PathId,
    pub key: Name,
    /// The types of the other columns, for which a reader might take the key.
    pub rivals: Vec<Type>,
    /// The steps and tests whose phrasings do not name the key either.
    pub silent: Vec<Slot>,
}

impl UnnamedKey {
    /// The first step that gives a key which another column could hold as well.
    pub fn step_needing<'a>(&self, scenario: &'a Scenario) -> Option<&'a Step> {
        // A prohibition changes nothing, whichever entry it means.
        scenario.steps.iter().filter(|step| !matches!(step.kind, StepKind::Dont(_))).find(|step| {
            let mut is_needed = false;
            step.walk(&mut |inner| is_needed |= self.is_needed_by(inner));
            is_needed
        })
    }

    fn is_needed_by(&self, step: &Step) -> bool {
        let (slot, operand) = match &step.kind {
            StepKind::Edit { verb, path, values } if *path == self.path => {
                (Slot::Edit(*verb), values.first())
            }
            StepKind::If { test, path, value, .. } if *path == self.path => (Slot::Test(*test), Some(value)),
            _ => return false,
        };
        let is_silent = match step.say() {
            Some(say) => {
                KEYED.contains(&slot)
                    && !say.texts.iter().all(|(_, text)| names_column(&text.text, &self.key))
            }
            None => self.silent.contains(&slot),
        };
        is_silent
            && operand
                .is_some_and(|operand| self.rivals.iter().any(|rival| could_hold(rival, &operand.value)))
    }
}

/// The steps and tests that take a key.
pub const KEYED: [Slot; 3] = [Slot::Edit(Verb::Remove), Slot::Test(Test::Has), Slot::Test(Test::Lacks)];

pub fn names_column(text: &str, column: &str) -> bool {
    mentions(&folded(text), &folded(column))
}

fn could_hold(column: &Type, key: &Value) -> bool {
    match (column.required(), key) {
        (_, Value::Null) => column.is_optional(),
        (Type::Enum(declared), Value::Text(member)) => declared.members.contains(member),
        (Type::Text | Type::Symbol(_), Value::Text(_))
        | (Type::Bool, Value::Bool(_))
        | (Type::Int(_) | Type::Instant(_) | Type::Quantity(_), Value::Int(_))
        | (Type::List(_), Value::List(_))
        | (Type::Record(_), Value::Record(_))
        | (Type::Map(_), Value::Map(_))
        | (Type::Action(_), Value::Action(..)) => true,
        _ => false,
    }
}
