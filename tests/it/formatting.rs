//! `scenc fmt`: its style, what it must keep, and the files that it leaves alone.

mod layout;

use std::collections::BTreeMap;

use crate::properties::Program;
use crate::support::{Dice, Output, Sandbox, assert_holds, files_in, hashes_in, repo, seeds};
use layout::{comments, scrambled};

const UNTIDY: &str = "contract c{state{n:int=0}}\nscenario s{family f;set n=1}";
const TIDY: &str = "contract c {\n  state { n: int = 0 }\n}\n\nscenario s {\n  family f\n  set n = 1\n}\n";

/// Formats the `.scn` files of a suite, and checks all that this must keep.
fn assert_formats_faithfully(sandbox: &Sandbox, suite: &str, commands: &[&str]) {
    let sources = || {
        let files = files_in(&sandbox.path(suite)).into_iter().filter(|(name, _)| name.ends_with(".scn"));
        files.map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())).collect::<BTreeMap<_, _>>()
    };
    let rows = || -> Vec<_> {
        commands.iter().map(|command| data_from(sandbox, &format!("{command} {suite}"))).collect()
    };
    let sources_before = sources();
    let rows_before = rows();

    sandbox.ok(&format!("fmt {suite}"));
    for (name, formatted) in sources() {
        assert_eq!(comments(&formatted), comments(&sources_before[&name]), "{suite}/{name}");
    }
    let again = sandbox.run(&format!("fmt --check {suite}"));
    assert_eq!(again.status, Some(0), "{}\n{sources_before:#?}", again.stderr);
    assert_eq!(rows(), rows_before, "{suite}: {sources_before:#?}");
}

/// The hashes of the rows and cases that a command writes. A command that is refused has none.
fn data_from(sandbox: &Sandbox, command: &str) -> Option<BTreeMap<String, String>> {
    let Output { status, stderr, .. } = sandbox.run(&format!("{command} --out out"));
    assert!(matches!(status, Some(0 | 1)) && !stderr.contains("internal error"), "{stderr}");
    let is_data = |(name, _): &(String, String)| name.ends_with(".jsonl") || name.ends_with(".csv");
    (status == Some(0)).then(|| hashes_in(&sandbox.path("out")).into_iter().filter(is_data).collect())
}

/// Copies the suites under this folder of the repository, lays each out at random, and formats it.
fn assert_suites_survive(folder: &str, fewest: usize) {
    let sandbox = Sandbox::with_copy_in("copy/templates", "templates");
    let mut dice = Dice(1);
    let mut suites = Vec::new();
    for (name, bytes) in files_in(&repo(folder)) {
        // `fmt` would skip a folder named `scenarios/frozen`.
        let name = format!("copy/{folder}/{name}").replace("/frozen/", "/thawed/");
        suites.extend(name.strip_suffix("/suite.yaml").map(String::from));
        sandbox.write(&name, bytes);
    }
    assert!(suites.len() >= fewest, "{suites:?}");
    for suite in suites {
        let original_rows = data_from(&sandbox, &format!("build {suite}"));
        for name in files_in(&sandbox.path(&suite)).into_keys().filter(|name| name.ends_with(".scn")) {
            let path = format!("{suite}/{name}");
            sandbox.write(&path, scrambled(&sandbox.read(&path), &mut dice));
        }
        assert_formats_faithfully(&sandbox, &suite, &[]);
        assert_eq!(data_from(&sandbox, &format!("build {suite}")), original_rows, "{suite}");
    }
}

#[test]
fn the_shipped_and_frozen_suites_keep_their_comments_and_rows() {
    assert_suites_survive("scenarios", 15);
}

#[test]
fn the_starter_and_the_suites_of_the_tests_keep_their_comments_and_rows() {
    assert_suites_survive("templates/starter", 1);
    assert_suites_survive("tests", 10);
}

#[test]
fn random_programs_in_random_layouts_keep_their_comments_and_rows() {
    let mut generated = 0;
    for seed in seeds(0..30) {
        let Program { source, book } = Program::random(seed, false);
        let sandbox = Sandbox::with_suite(&scrambled(&source, &mut Dice(seed)));
        sandbox.replace("suite/suite.yaml", ", zh, mixed", "");
        sandbox.replace("suite/suite.yaml", "edition: 1", &format!("edition: {}", 1 + seed % 2));
        book.into_iter().for_each(|book| sandbox.write("suite/templates/en.yaml", book));
        assert_formats_faithfully(&sandbox, "suite", &["build", "generate --count 3 --steps 5 --jobs 1"]);
        generated += usize::from(sandbox.path("out").exists());
    }
    assert!(generated >= 20, "only {generated} gave rows to compare");
}

#[test]
fn each_construct_gets_the_standard_style() {
    let sandbox = Sandbox::with_suite(include_str!("formatting/untidy.scn"));
    sandbox.ok("fmt suite");
    assert_eq!(sandbox.read("suite/main.scn"), include_str!("formatting/tidy.scn"));
    sandbox.ok("fmt --check suite");
}

#[test]
fn check_writes_nothing_and_points_at_the_first_change() {
    let sandbox = Sandbox::with_suite(&TIDY.replace("n = 1", "n=1"));
    let before = sandbox.read("suite/main.scn");
    sandbox.refused("fmt --check", &["this file is not formatted", "suite/main.scn:7:1"]);
    assert_eq!(sandbox.read("suite/main.scn"), before);
    assert_holds(&sandbox.ok("fmt").stderr, &["formatted 1 of 1 file"]);
    assert_eq!(sandbox.read("suite/main.scn"), TIDY);
    sandbox.ok("fmt --check suite/suite.yaml");
}

#[test]
fn a_file_with_a_syntax_error_is_left_and_the_others_are_formatted() {
    let sandbox = Sandbox::with_suite(UNTIDY);
    let broken = "scenario t{family f;set n 1}";
    sandbox.write("suite/broken.scn", broken);
    sandbox.write("suite/unknown.scn", "scenario u{family f;set m=1}");
    sandbox.refused("fmt suite", &["suite/broken.scn:1:27"]);
    assert_eq!(sandbox.read("suite/broken.scn"), broken);
    assert_eq!(sandbox.read("suite/main.scn"), TIDY);
    assert_eq!(sandbox.read("suite/unknown.scn"), "scenario u {\n  family f\n  set m = 1\n}\n");
}

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let crlf = |text: &str| format!("\u{feff}// 注释 😀\n{text}").replace('\n', "\r\n");
    let encodings: [fn(String) -> Vec<u8>; 3] = [
        String::into_bytes,
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let sandbox = Sandbox::new();
        sandbox.write("main.scn", encode(crlf(UNTIDY)));
        sandbox.ok("fmt main.scn");
        assert_eq!(std::fs::read(sandbox.path("main.scn")).unwrap(), encode(crlf(TIDY)));
    }
}

#[test]
fn releases_hidden_files_and_frozen_suites_are_skipped() {
    let sandbox = Sandbox::with_suite(UNTIDY);
    sandbox.ok("build suite --out release");
    sandbox.write(".hidden/main.scn", UNTIDY);
    sandbox.write("scenarios/frozen/1.0.0/main.scn", UNTIDY);
    assert_holds(&sandbox.ok("fmt").stderr, &["formatted 1 of 1 file"]);
    sandbox.ok("verify release");
    sandbox.refused("fmt release/contract.scn", &["is part of a release"]);
    sandbox.refused("fmt release/manifest.json suite/missing.scn", &["cannot read `suite/missing.scn`"]);
    sandbox.refused("fmt scenarios/frozen", &["is a released version"]);
    sandbox.refused("fmt scenarios/frozen/1.0.0/main.scn", &["is a released version"]);
    sandbox.write("notes.txt", "");
    sandbox.refused("fmt notes.txt", &["is not a `.scn` file"]);
}

#[cfg(unix)]
#[test]
fn a_link_and_the_permissions_stay() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    sandbox.write("real/main.scn", UNTIDY);
    std::fs::set_permissions(sandbox.path("real/main.scn"), std::fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("real/main.scn", sandbox.path("link.scn")).unwrap();
    sandbox.ok("fmt link.scn");
    assert!(sandbox.path("link.scn").is_symlink());
    assert_eq!(sandbox.read("real/main.scn"), TIDY);
    assert_eq!(sandbox.path("real/main.scn").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn standard_input_goes_to_standard_output() {
    let sandbox = Sandbox::with_suite(UNTIDY);
    let input = std::fs::File::open(sandbox.path("suite/main.scn")).unwrap();
    assert_eq!(Output::of(sandbox.command("fmt -").stdin(input)).with_status(0).stdout, TIDY);
    assert_eq!(sandbox.read("suite/main.scn"), UNTIDY);
}
