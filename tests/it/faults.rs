//! Kills, full disks, races and closed pipes lose nothing.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Child, Stdio};

use crate::support::*;

type Hashes = BTreeMap<String, String>;

const OLD: &str = "generate suite --count 3 --steps 2 --jobs 1";
const NEW: &str = "generate suite --count 40 --steps 4 --jobs 1 --seed 1 --format jsonl";

/// With the old release in `dist/out`. Also gives the hashes of the old and the new.
fn with_old_release() -> (Sandbox, Hashes, Hashes) {
    let sandbox = Sandbox::with_suite("contract note { state { size: int = 1, tags: set<text> = [] } }");
    sandbox.ok(&format!("{OLD} --out dist/out"));
    sandbox.ok(&format!("{NEW} --out new"));
    let (old, new) = (hashes_in(&sandbox.path("dist/out")), hashes_in(&sandbox.path("new")));
    (sandbox, old, new)
}

fn start(sandbox: &Sandbox, arguments: &str) -> Child {
    sandbox.command(&format!("{arguments} --out dist/out")).stderr(Stdio::piped()).spawn().unwrap()
}

fn names_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path(folder)).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().into_string().unwrap()).collect()
}

/// The number of files that are staged beside `dist/out`.
fn staged(sandbox: &Sandbox) -> usize {
    let holders = names_in(sandbox, "dist");
    holders.iter().map(|holder| names_in(sandbox, &format!("dist/{holder}/new")).len()).sum()
}

#[test]
fn a_kill_leaves_the_old_release_or_the_new_and_the_next_run_clears_up() {
    let (sandbox, old, new) = with_old_release();
    // Each kill waits for one more staged file, so the last ones land around the move.
    for files in 1..=new.len() {
        let mut child = start(&sandbox, NEW);
        while staged(&sandbox) < files && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
        let found = hashes_in(&sandbox.path("dist/out"));
        assert!(found == old || found == new, "after {files} files: {found:?}");
        sandbox.ok(&format!("{OLD} --out dist/out"));
        assert_eq!(names_in(&sandbox, "dist"), ["out"]);
    }
}

#[test]
fn a_second_run_leaves_a_live_one_alone_and_clears_it_once_it_is_dead() {
    let (sandbox, _, new) = with_old_release();
    let mut long = start(&sandbox, "generate suite --count 1000000 --jobs 1");
    while staged(&sandbox) == 0 && long.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    let (second, left) = (sandbox.run(&format!("{NEW} --out dist/out")), staged(&sandbox));
    long.kill().unwrap();
    long.wait().unwrap();
    second.with_status(0);
    assert!(left > 0 && staged(&sandbox) > 0);
    assert_eq!(hashes_in(&sandbox.path("dist/out")), new);
    sandbox.ok(&format!("{NEW} --out dist/out"));
    assert_eq!(names_in(&sandbox, "dist"), ["out"]);
}

#[test]
fn builds_to_one_folder_at_once_leave_one_release_whole() {
    let (sandbox, old, new) = with_old_release();
    for round in 0..3 {
        if round == 0 {
            fs::remove_dir_all(sandbox.path("dist")).unwrap();
        }
        for child in [OLD, NEW, OLD, NEW].map(|arguments| start(&sandbox, arguments)) {
            let output = child.wait_with_output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
        let found = hashes_in(&sandbox.path("dist/out"));
        assert!(found == old || found == new, "{found:?}");
        assert_eq!(names_in(&sandbox, "dist"), ["out"]);
    }
}

/// Where folders cannot be exchanged, a kill can fall between two renames.
#[test]
fn a_release_that_was_moved_aside_is_put_back() {
    let (sandbox, old, _) = with_old_release();
    sandbox.write("dist/.out.staging-abcdef/new/cases.jsonl", "");
    fs::rename(sandbox.path("dist/out"), sandbox.path("dist/.out.staging-abcdef/old")).unwrap();
    let twins = "contract note { state { size: int = 1 } }
        scenario one { family a; remark same }
        scenario two { family a; remark same }";
    sandbox.write("suite/main.scn", twins);
    sandbox.write("suite/templates/en.yaml", "remarks: {same: Hello.}");
    sandbox.replace("suite/suite.yaml", ", zh, mixed", "");
    sandbox.refused("build suite --out dist/out", &["same prompt"]);
    assert_eq!(hashes_in(&sandbox.path("dist/out")), old);
    assert_eq!(names_in(&sandbox, "dist"), ["out"]);
}

#[test]
fn a_folder_that_holds_anything_else_is_untouched() {
    let (sandbox, ..) = with_old_release();
    let strangers = [
        ("dist/out/notes.txt", "`notes.txt`"),
        ("new/.notes/today", "`.notes`"),
        ("papers/README.md", "`README.md`"),
        ("app/manifest.json", "not the manifest of a scenc release"),
    ];
    for (stranger, named) in strangers {
        sandbox.write(stranger, "{}");
        let folder = stranger.rsplit_once('/').unwrap().0.trim_end_matches("/.notes");
        let before = hashes_in(&sandbox.path(""));
        sandbox.refused(&format!("{NEW} --out {folder}"), &[named, "nothing was touched"]);
        sandbox.refused(&format!("new {folder}"), &["not empty"]);
        sandbox.refused(&format!("{NEW} --out {stranger}"), &["name a new or empty folder"]);
        assert_eq!(hashes_in(&sandbox.path("")), before);
    }
    sandbox.refused(&format!("{NEW} --out ."), &["no part of a release"]);
}

#[test]
fn a_file_that_comes_during_a_build_is_kept() {
    let (sandbox, ..) = with_old_release();
    let mut child = start(&sandbox, "generate suite --count 1000 --jobs 1");
    while staged(&sandbox) == 0 && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    sandbox.write("dist/out/responses.jsonl", "costly");
    child.wait().unwrap();
    assert_eq!(sandbox.read("dist/out/responses.jsonl"), "costly");
}

#[test]
fn a_newer_format_or_edition_says_to_upgrade() {
    for (key, named) in [("format_version", "format 3"), ("edition", "edition 3")] {
        let (sandbox, ..) = with_old_release();
        // Whatever else a newer manifest holds must not hide the message.
        let mut manifest = serde_json::json!({"format_version": 1, "edition": 1, "files": []});
        manifest[key] = named[named.len() - 1..].parse::<u64>().unwrap().into();
        sandbox.write("new/manifest.json", manifest.to_string());
        for command in ["verify new", "score new file", "coverage new", "diff new dist/out"] {
            sandbox.refused(command, &[named, "newer", "upgrade scenc"]);
        }
        sandbox.refused(&format!("{OLD} --out new"), &[named, "nothing was touched"]);
    }
    let sandbox = Sandbox::with_suite("some syntax of the future");
    sandbox.write("suite/suite.yaml", "novelty: true\nedition: 3\n");
    let output = sandbox.refused("build suite", &["edition 3", "upgrade scenc", "suite.yaml:2"]);
    assert_eq!(output.stderr.matches("error").count(), 1, "{}", output.stderr);
}

#[test]
fn a_closed_pipe_is_no_panic_and_keeps_the_exit_status() {
    let (sandbox, ..) = with_old_release();
    sandbox.respond("new", "file", |_| "{}".into());
    let commands = [
        ("--help", 0),
        ("completions bash", 0),
        ("phrasebook zh", 0),
        ("show patch-contracts negation", 0),
        ("build patch-contracts", 0),
        ("verify new", 0),
        ("coverage new --json", 0),
        ("score new file", 0),
        ("score new file --json", 0),
        ("diff new dist/out --check", 1),
        ("verify nowhere", 1),
        ("no-such-command", 2),
    ];
    for (arguments, status) in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = sandbox.command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(ended.unwrap().code(), Some(status), "{arguments}");
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;
    use crate::limits::after_shell;

    /// No file can grow past this many blocks.
    fn on_full_disk(sandbox: &Sandbox, blocks: usize, arguments: &str) -> Output {
        after_shell(sandbox, &format!("trap '' XFSZ; ulimit -f {blocks}"), arguments)
    }

    #[test]
    fn a_full_disk_leaves_the_old_release() {
        let (sandbox, old, _) = with_old_release();
        // In the header of the CSV file, among the rows, and after them.
        let small = "generate suite --count 1 --steps 1";
        for (blocks, arguments) in [
            (0, "build patch-contracts"),
            (40, NEW),
            (40, "vary patch-contracts --transform rename"),
            (10, small),
            // In a file's own thread: in its last chunk, and with more to come.
            (3001, "generate patch-contracts --count 250 --steps 12 --format jsonl"),
            (3001, "generate patch-contracts --count 1000 --steps 12 --format jsonl"),
        ] {
            let output =
                on_full_disk(&sandbox, blocks, &format!("{arguments} --out dist/out")).with_status(1);
            assert_holds(&output.stderr, &["cannot write", "untouched"]);
            assert_eq!(hashes_in(&sandbox.path("dist/out")), old);
            assert_eq!(names_in(&sandbox, "dist"), ["out"]);
        }
    }

    #[test]
    fn a_full_disk_leaves_no_half_of_a_new_suite() {
        let sandbox = Sandbox::new();
        fs::create_dir(sandbox.path("empty")).unwrap();
        for folder in ["empty", "absent"] {
            on_full_disk(&sandbox, 2, &format!("new {folder} --from reservation-replay")).with_status(1);
        }
        assert_eq!(names_in(&sandbox, ""), ["empty"]);
        assert!(names_in(&sandbox, "empty").is_empty());
        after_shell(&sandbox, "cd empty", "new .").with_status(0);
        sandbox.ok("check empty");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_report_that_cannot_be_written_is_a_failure() {
        let (sandbox, ..) = with_old_release();
        sandbox.respond("new", "file", |_| "{}".into());
        for arguments in ["score new file", "score new file --json", "verify new"] {
            let output = after_shell(&sandbox, "exec >/dev/full", arguments).with_status(1);
            assert_holds(&output.stderr, &["cannot write the output"]);
        }
    }

    #[test]
    fn an_output_folder_keeps_its_link_and_its_permissions() {
        let (sandbox, _, new) = with_old_release();
        fs::set_permissions(sandbox.path("dist/out"), fs::Permissions::from_mode(0o700)).unwrap();
        symlink("dist/out", sandbox.path("link")).unwrap();
        sandbox.ok(&format!("{NEW} --out link"));
        assert_eq!(hashes_in(&sandbox.path("dist/out")), new);
        assert_eq!(fs::metadata(sandbox.path("dist/out")).unwrap().permissions().mode() & 0o777, 0o700);

        fs::remove_dir_all(sandbox.path("dist")).unwrap();
        sandbox.refused(&format!("{NEW} --out link"), &["leads nowhere"]);
        assert!(sandbox.path("link").is_symlink());
    }
}
