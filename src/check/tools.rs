//! The rule that makes each task solvable: operations see and change the state only through tools.

use super::scope::{Touch, Uses};
use super::{Contract, Routine, RoutineId, RoutineKind, Side};
use crate::diagnostic::{Diagnostic, Error};

/// The chat completions API takes no longer name.
const LONGEST_NAME: usize = 64;

/// Whether the chat completions API takes this as the name of a function.
pub fn is_tool_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
    (1..=LONGEST_NAME).contains(&name.len()) && name.bytes().all(is_allowed)
}

/// `uses` has an entry for each routine.
pub(super) fn check(contract: &Contract, uses: &[Uses], errors: &mut Error) {
    let Some((_, first)) = contract.tools().next() else { return };
    if !contract.has_operations() && !contract.gaps.hide_declarations() {
        let hint = "a tool is how a model carries out an operation; declare one with `op name(…) { … }`";
        errors.push(Diagnostic::at(&first.span, "this contract has tools, and no operation").hint(hint));
    }
    for (_, tool) in contract.tools().filter(|(_, tool)| !is_tool_name(tool.name())) {
        let message = format!("servers do not take `{}` as the name of a tool", tool.name());
        let hint = format!("use at most {LONGEST_NAME} ASCII letters, digits and underscores");
        errors.push(Diagnostic::at(&tool.span, message).hint(hint));
    }
    let mut is_checked = vec![false; contract.routines.len()];
    let operations = contract.routines_of(RoutineKind::Operation);
    for (at, operation) in operations.filter(|(_, operation)| operation.side == Side::Policy) {
        let mut pending: Vec<RoutineId> = with_overrides(contract, at).collect();
        while let Some(at) = pending.pop() {
            if std::mem::replace(&mut is_checked[at.index()], true) {
                continue;
            }
            let routine = &contract.routines[at];
            for touch in &uses[at.index()].touches {
                errors.push_unless_placed(direct_use(contract, operation, routine, touch));
            }
            for call in &uses[at.index()].calls {
                let callee = &contract.routines[call.routine];
                match callee.side {
                    Side::Policy => pending.extend(with_overrides(contract, call.routine)),
                    Side::Tool => {}
                    Side::World => {
                        let message = format!("`{}` calls the event `{}`", routine.name(), callee.name());
                        let hint = "a model cannot make an event happen; declare a `tool` that does the same";
                        errors.push(Diagnostic::at(&call.span, message).hint(hint));
                    }
                }
            }
        }
    }
}

/// The routine, and what each mistake runs in its place. A model with tools must be able to make the mistakes too.
fn with_overrides(contract: &Contract, routine: RoutineId) -> impl Iterator<Item = RoutineId> {
    contract.mistakes.iter().map(move |mistake| mistake.dispatch[routine.index()]).chain([routine])
}

fn direct_use(contract: &Contract, operation: &Routine, routine: &Routine, touch: &Touch) -> Diagnostic {
    let field = &contract.state[touch.field];
    let verb = if touch.is_write { "changes" } else { "reads" };
    let mut message = format!("`{}` {verb} `{}` without a tool", routine.name(), field.name);
    if routine.name() != operation.name() {
        message += &format!(", and the operation `{}` runs it", operation.name());
    }
    let hint = match touch.is_write {
        true => "a model could not do the same; move this into a `tool`, or declare a step of the world with `event`".into(),
        false => format!(
            "a model could not know this; call a tool such as `tool get_{0}() -> {1} = {0}`",
            field.name, field.ty
        ),
    };
    Diagnostic::at(&touch.span, message).hint(hint)
}
