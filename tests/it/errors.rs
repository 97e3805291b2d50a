//! Errors, with their places and hints.
//!
//! In `tests/errors/`, a comment `//~ MARKED => MESSAGE` says that the first `MARKED` on its line is
//! underlined, with a message or hint that holds `MESSAGE`. A file has exactly those errors, all in one run.

use crate::support::{SUITE_YAML, Sandbox, assert_holds, files_in, repo, text};

const SOUND: &str = "contract c { state { n: int = 0 } } scenario s { family f; set n = 1 }";

#[test]
fn each_file_has_exactly_its_marked_errors() {
    let mut faults = Vec::new();
    for (name, bytes) in files_in(&repo("tests/errors")) {
        let source = String::from_utf8(bytes).unwrap();
        let sandbox = Sandbox::with_suite(&source);
        let lines: Vec<&str> = source.lines().collect();
        let mut expected: Vec<(usize, (&str, &str))> = (lines.iter().enumerate())
            .flat_map(|(at, line)| {
                line.split("//~ ").skip(1).map(move |mark| (at + 1, mark.trim().split_once(" => ").unwrap()))
            })
            .collect();
        for found in
            sandbox.run("check suite --json").with_status(1).json()["diagnostics"].as_array().unwrap()
        {
            let [line, column] = ["line", "column"].map(|key| found[key].as_u64().unwrap_or(1) as usize);
            let underlined: String = lines[line - 1].chars().skip(column - 1).collect();
            let said = format!("{} {}", text(&found["message"]), found["hint"].as_str().unwrap_or_default());
            match expected.iter().position(|(at, (marked, part))| {
                *at == line && underlined.starts_with(marked) && said.contains(part)
            }) {
                Some(at) => drop(expected.remove(at)),
                None => faults.push(format!("{name}:{line}: unexpected at `{underlined}`: {said}")),
            }
        }
        faults.extend(expected.iter().map(|(line, mark)| format!("{name}:{line}: missing {mark:?}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_underline_is_aligned_under_chinese_text() {
    let sandbox = Sandbox::with_suite(
        "contract c { state { note: text = \"\" } }\nscenario s { family f\n  set note = \"路径\"; set nota = \"\" }",
    );
    let expected = [
        "error: unknown field `nota`",
        " --> suite/main.scn:3:24",
        "  |",
        "3 |   set note = \"路径\"; set nota = \"\" }",
        "  |                          ^^^^",
        "  |",
        "  = help: did you mean `note`?\n",
    ];
    assert_eq!(sandbox.refused("check suite", &[]).stderr, expected.join("\n"));
}

#[test]
fn settings_sources_and_phrasebooks_are_reported_in_one_run() {
    let sandbox = Sandbox::with_suite(&format!("{SOUND}\nscenario t {{ family f; set m = 1 }}"));
    sandbox.write("suite/suite.yaml", format!("{SUITE_YAML}licnse: MIT\nversion: 2\nsplit: my-split\n"));
    sandbox.write("suite/templates/en.yaml", "steps:\n  set: set {{ field }} to {{ valeu }}\n  kep: x\n");
    sandbox.write("suite/templates/zh.yaml", "rules:\n  task: \"{% if %}\"\n");
    let parts = [
        "unknown key `licnse`\n --> suite/suite.yaml:6:1",
        "the key `version` is repeated\n --> suite/suite.yaml:7:1",
        "`my-split` cannot name a split",
        "unknown field `m`\n --> suite/main.scn:2:28",
        "unknown variable `valeu`\n --> suite/templates/en.yaml:2:30",
        "did you mean `value`?",
        "did you mean `keep`?",
        "suite/templates/zh.yaml:2:",
        "7 errors",
    ];
    sandbox.refused("check suite", &parts);
}

#[test]
fn faults_of_the_settings() {
    for (old, new, parts) in [
        ("licence: Apache-2.0\n", "", &["`licence` is missing", "`licence: Apache-2.0`"][..]),
        ("[en, zh, mixed]", "[en, ja]", &["no phrasebook for `ja`", "suite.yaml:5:17"]),
        ("[en, zh, mixed]", "[en, en]", &["listed twice"]),
        ("[en, zh, mixed]", "[en, zh", &["not usable YAML", "suite.yaml:"]),
        ("name: test", "name: ../test", &["cannot name a suite"]),
        ("name: test", "name: cases", &["cannot name the files"]),
        ("name: test", "name: test\nphrasebooks: books", &["there is no folder `suite/books`"]),
        ("name: test", "name: test\nfailed_calls: viod", &["did you mean `void`?"]),
    ] {
        let sandbox = Sandbox::with_suite(SOUND);
        sandbox.replace("suite/suite.yaml", old, new);
        assert_holds(&sandbox.refused("check suite", parts).stderr, &["help:"]);
    }
}

#[test]
fn a_suite_needs_one_contract_and_a_build_needs_a_scenario() {
    Sandbox::with_suite("scenario s { family f; set n = 1 }")
        .refused("check suite", &["there is no contract"]);
    Sandbox::with_suite(&format!("{SOUND} contract d {{}}"))
        .refused("check suite", &["a suite has one contract"]);
    Sandbox::with_suite("contract c { state { n: int = 0 } }").refused("build suite", &["has no scenarios"]);
}
