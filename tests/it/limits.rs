//! Past a limit comes a refusal with a file and a line, in little memory. Input reaches nothing else.

mod confinement;

use crate::support::*;

/// Runs the binary from a shell that has first run `setup`.
#[cfg(unix)]
pub fn after_shell(sandbox: &Sandbox, setup: &str, arguments: &str) -> Output {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("{setup}; exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_scenc")]);
    Output::of(shell.args(arguments.split_whitespace()).current_dir(sandbox.path("")))
}
