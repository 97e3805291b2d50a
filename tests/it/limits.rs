//! Past a limit comes a refusal with a file and a line, in little memory. Input reaches nothing else.

mod confinement;
mod evaluation;
mod input;
mod templates;

#[allow(dead_code)]
#[path = "../../src/limits.rs"]
mod values;

use crate::support::*;

/// Runs the binary from a shell that has first run `setup`.
#[cfg(unix)]
pub fn after_shell(sandbox: &Sandbox, setup: &str, arguments: &str) -> Output {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("{setup}; exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_scenc")]);
    Output::of(shell.args(arguments.split_whitespace()).current_dir(sandbox.path("")))
}

/// With 1 GiB of address space, where the system can set that.
fn capped(sandbox: &Sandbox, arguments: &str) -> Output {
    #[cfg(unix)]
    return after_shell(sandbox, "ulimit -v 1048576", arguments);
    #[cfg(not(unix))]
    return sandbox.run(arguments);
}

#[track_caller]
fn refused(sandbox: &Sandbox, arguments: &str, parts: &[&str]) {
    let output = capped(sandbox, arguments).with_status(1);
    let longest = output.stderr.lines().map(|line| line.chars().count()).max();
    assert!(longest < Some(700), "a line has {longest:?} characters");
    assert_holds(&output.stderr, parts);
}

/// A suite in English alone.
fn suite(source: &str) -> Sandbox {
    let sandbox = Sandbox::with_suite(source);
    sandbox.replace("suite/suite.yaml", ", zh, mixed", "");
    sandbox
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| line(at) + "\n").collect()
}

#[test]
fn the_docs_list_every_limit_with_its_value() {
    let read = |path: &str| std::fs::read_to_string(repo(path)).unwrap();
    let in_code = |line: &str| {
        let (name, value) = line.strip_prefix("pub const ")?.split_once(": ")?;
        let value = value.split_once(" = ")?.1.trim_end_matches(';');
        let value = value
            .replace('_', ",")
            .replace(" << 10", " KiB")
            .replace(" << 20", " MiB")
            .replace("(1 << 53) - 1", "2^53 − 1");
        Some((name.to_string(), value))
    };
    let in_docs = |line: &str| match line.split('|').map(str::trim).collect::<Vec<_>>()[..] {
        ["", _, value, name, ""] => Some((name.strip_prefix('`')?.strip_suffix('`')?.into(), value.into())),
        _ => None,
    };
    let code: Vec<(String, String)> = read("src/limits.rs").lines().filter_map(in_code).collect();
    assert!(code.contains(&("NESTING".into(), values::NESTING.to_string())));
    assert_eq!(read("docs/limits.md").lines().filter_map(in_docs).collect::<Vec<_>>(), code);
}
