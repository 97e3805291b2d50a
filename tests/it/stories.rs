//! The suites `whereabouts` and `false-belief`.

mod deduction;
mod drawn;
mod prose;
mod shortcuts;

use crate::support::Sandbox;

const SUITES: [&str; 2] = ["whereabouts", "false-belief"];

/// With a copy of a shipped suite in `copy/`, to which these scenarios are added.
fn copy_with(suite: &str, scenarios: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("new copy --from {suite}"));
    sandbox.write("copy/added.scn", scenarios);
    sandbox
}
