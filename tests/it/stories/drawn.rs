//! The two suites at other lengths and levels than the default, and their variants.

use super::SUITES;
use crate::models;
use crate::support::Sandbox;

/// The command must give no warning, and rows that agree with the model.
fn assert_writes(command: &str, suite: &str, flags: &str) {
    let sandbox = Sandbox::new();
    let output = sandbox.ok(&format!("{command} {suite} {flags} --lang en --out drawn"));
    assert!(!output.stderr.contains("warning"), "{suite} {flags}: {}", output.stderr);
    assert!(models::agree(&sandbox, "drawn", suite) > 0);
}

#[test]
fn each_suite_generates_short_long_and_hard_stories() {
    for suite in SUITES {
        for flags in ["--count 20 --steps 4", "--count 2 --steps 200", "--count 5 --level hard"] {
            // Balancing begins with a trial that costs far more than these few stories.
            assert_writes("generate", suite, &format!("{flags} --no-balance"));
        }
    }
}

#[test]
fn renamed_stories_agree_with_the_models() {
    for suite in SUITES {
        assert_writes("vary", suite, "--transform rename --count 2");
    }
}
