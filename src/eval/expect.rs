//! Compares a scenario's derived answer with what its author expects.

use crate::check::{Contract, Scenario};
use crate::diagnostic::{Diagnostic, Error, Result, shorten};
use crate::value::{Value, first_difference};

/// Checks the derived answer against the author's `expect` and `options`.
pub fn check_expectations(contract: &Contract, scenario: &Scenario, answer: &Value) -> Result<()> {
    let mut errors = Error::default();
    errors.keep(scenario.check_options(contract, answer));
    for expected in &scenario.expect {
        let field = &scenario.answer_type(contract).fields()[expected.field];
        let derived = &answer.items()[expected.field];
        let Some(difference) = first_difference(&field.ty, &expected.value, derived) else { continue };
        let show =
            |side: Option<String>| side.map_or("nothing".into(), |json| format!("`{}`", shorten(&json, 200)));
        let dot = if difference.path.is_empty() || difference.path.starts_with('[') { "" } else { "." };
        let message = format!(
            "`{}` expects {} at `{}{dot}{}`, and the steps give {}",
            scenario.name,
            show(difference.expected),
            field.name,
            difference.path,
            show(difference.found),
        );
        let hint = "either `expect` or the contract is wrong; `scenc show` prints the effect of each step";
        errors.push(Diagnostic::at(&expected.span, difference.look_alikes.explain(&message)).hint(hint));
    }
    errors.or_ok(())
}
