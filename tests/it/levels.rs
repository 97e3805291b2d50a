//! `levels` in `suite.yaml`, and `generate --level`.

use crate::support::{Sandbox, hashes_in};

fn with_levels(levels: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("new suite --from reservation-replay@1.0.0");
    sandbox.write("suite/suite.yaml", sandbox.read("suite/suite.yaml") + "\nlevels:\n" + levels);
    sandbox
}

#[test]
fn a_level_stands_for_its_flags_unless_they_are_given() {
    let sandbox = with_levels("  hard: {steps: 8..12, relevant: 2, expose: [closed-intervals]}\n");
    let generated = |flags: &str| {
        sandbox.ok(&format!("generate suite --count 5 --out drawn {flags}"));
        hashes_in(&sandbox.path("drawn"))
    };
    assert_eq!(generated("--level hard"), generated("--steps 8..12 --relevant 2 --expose closed-intervals"));
    assert_eq!(
        generated("--level hard --steps 6 --relevant 0"),
        generated("--steps 6 --expose closed-intervals")
    );
    assert_ne!(generated("--level hard"), generated(""));
    sandbox.refused("generate suite --count 5 --out drawn --level herd", &["no level `herd`", "`hard`"]);
}

#[test]
fn a_bad_level_is_refused_at_its_line() {
    let cases = [
        ("{steps: 0}", "from 1 to 100000"),
        ("{steps: 9..3}", "from 1 to 100000"),
        ("{steps: 3, relevant: 4}", "4 steps cannot matter"),
        ("{step: 3}", "did you mean `steps`?"),
        ("{expose: [closed-interval]}", "did you mean `closed-intervals`?"),
    ];
    for (level, message) in cases {
        with_levels(&format!("  easy: {level}\n")).refused("check suite", &[message, "suite.yaml:"]);
    }
}

#[test]
fn each_level_of_a_shipped_suite_generates_without_a_warning() {
    let sandbox = Sandbox::new();
    for suite in ["boxes", "ledger", "patch-contracts", "reservation-replay"] {
        for level in ["easy", "hard"] {
            let output = sandbox.ok(&format!("generate {suite} --level {level} --count 3 --out {suite}"));
            assert!(!output.stderr.contains("warning"), "{suite}, {level}: {}", output.stderr);
        }
    }
}
