//! A release that is kept in git, and one that its user has edited.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Stdio};

use crate::support::{Output, Sandbox, assert_holds, files_in, hashes_in};

const BUILD: &str = "build patch-contracts --out release";
const OTHER: &str = "generate ledger --count 2 --out release";
const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
const HUB_LINE: &str = "*.parquet filter=lfs diff=lfs merge=lfs -text\n";
const COMPANIONS: [&str; 6] =
    [".DS_Store", "._README.md", ".gitignore", "Thumbs.db", "Desktop.ini", ".cache/huggingface/note"];

/// Git as it is set up on Windows, and with none of the user's own settings.
#[track_caller]
fn git(sandbox: &Sandbox, arguments: &str) -> String {
    let settings = "-c core.autocrlf=true -c user.name=Test -c user.email=test@example.test";
    let mut git = Command::new("git");
    git.args(settings.split(' ').chain(arguments.split(' '))).current_dir(sandbox.path(""));
    git.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "PATH"));
    Output::of(git.env("GIT_CONFIG_NOSYSTEM", "1")).with_status(0).stdout
}

fn commit(sandbox: &Sandbox, folder: &str) {
    for arguments in ["init", "add -A", "commit -m release"] {
        git(sandbox, &format!("-C {folder} {arguments}"));
    }
}

fn names_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path(folder)).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// The command must pass with no warning.
#[track_caller]
fn quiet(sandbox: &Sandbox, arguments: &str) {
    let told = sandbox.ok(arguments).stderr;
    assert!(!told.contains("warning"), "{told}");
}

#[test]
fn a_clone_that_converts_line_ends_leaves_a_release_and_an_export_alone() {
    let sandbox = Sandbox::with_release("patch-contracts");
    sandbox.ok("export release --to inspect --out task");
    for folder in ["release", "task"] {
        commit(&sandbox, folder);
        git(&sandbox, &format!("clone {folder} cloned/{folder}"));
    }
    sandbox.ok("verify cloned/release");
    sandbox.ok("build patch-contracts --check --out cloned/release");
    quiet(&sandbox, "build patch-contracts --out cloned/release");
    quiet(&sandbox, "export cloned/release --to inspect --out cloned/task");
    for folder in ["release", "task"] {
        assert_eq!(git(&sandbox, &format!("-C cloned/{folder} status --porcelain")), "");
    }
    // It is `.gitattributes` that does this.
    git(&sandbox, "-C release rm .gitattributes");
    commit(&sandbox, "release");
    git(&sandbox, "clone release converted");
    sandbox.refused("verify converted", &["line ends"]);
}

#[test]
fn companions_lie_untouched_through_every_command() {
    let sandbox = Sandbox::new();
    let attributes = format!("* -text\n{HUB_LINE}");
    let files = COMPANIONS.map(|name| (name, name));
    let kinds = [
        ("repository", vec![(".git/HEAD", "ref"), (".gitattributes", &*attributes)]),
        ("worktree", vec![(".git", "gitdir: elsewhere")]),
        ("downloaded", files.to_vec()),
        ("browsed", [&files[..5], &[(".gitattributes", &*attributes)]].concat()),
    ];
    sandbox.ok("build patch-contracts --out plain");
    for (kind, companions) in kinds {
        let paths = |out: &'static str| {
            companions.iter().map(move |(name, text)| (format!("{kind}/{out}/{name}"), text))
        };
        let all = || paths("release").chain(paths("task"));
        all().for_each(|(path, text)| sandbox.write(&path, text));
        for command in [
            "generate ledger --count 2 --out KIND/release",
            "export KIND/release --to inspect --out KIND/task",
            "vary patch-contracts --transform rename --out KIND/release",
            "build patch-contracts --out KIND/release",
            "build patch-contracts --check --out KIND/release",
            "verify KIND/release",
            "diff plain KIND/release --check",
            "export KIND/release --to chat --out KIND/task",
        ] {
            quiet(&sandbox, &command.replace("KIND", kind));
            assert!(all().all(|(path, text)| sandbox.read(&path) == *text), "{kind}: {command}");
        }
        assert_eq!(names_in(&sandbox, kind), ["release", "task"]);
        assert!(!sandbox.path(&format!("{kind}/task/task.py")).exists());
        assert_holds(&sandbox.read(&format!("{kind}/task/.gitattributes")), &["* -text\n"]);
    }
}

#[test]
fn the_attributes_are_the_users_to_change() {
    let sandbox = Sandbox::with_release("patch-contracts");
    let shipped = hashes_in(&sandbox.path("release"));
    let listed = &sandbox.json("release/manifest.json")["files"][".gitattributes"];
    assert_eq!(listed["sha256"], shipped[".gitattributes"]);
    let passes = || ["verify release", &format!("{BUILD} --check")].map(|command| quiet(&sandbox, command));

    sandbox.write("release/.gitattributes", HUB_LINE);
    passes();
    assert_holds(
        &sandbox.ok(BUILD).stderr,
        &["warning: `release/.gitattributes`", "`cases.jsonl`", "`* -text`"],
    );
    assert_eq!(sandbox.read("release/.gitattributes"), HUB_LINE);

    fs::remove_file(sandbox.path("release/.gitattributes")).unwrap();
    passes();
    quiet(&sandbox, BUILD);
    assert_eq!(hashes_in(&sandbox.path("release")), shipped);
}

#[cfg(unix)]
#[test]
fn a_shell_in_the_working_tree_stays_in_it() {
    let sandbox = Sandbox::with_release("ledger");
    fs::create_dir(sandbox.path("plain")).unwrap();
    commit(&sandbox, "release");
    for script in [
        r#"cd release && (cd .. && "$0" build boxes --out release) && test -d .git && "$0" verify ."#,
        r#"cd plain && "$0" build boxes --out . && "$0" build ledger --out . && "$0" verify ."#,
    ] {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_scenc")]).current_dir(sandbox.path(""));
        assert_holds(&Output::of(&mut shell).with_status(0).stdout, &["is sound"]);
    }
}

#[test]
fn a_kill_loses_no_history_and_mixes_no_releases() {
    let sandbox = Sandbox::with_release("patch-contracts");
    sandbox.ok(&OTHER.replace("release", "other"));
    let new = hashes_in(&sandbox.path("other"));
    let old = hashes_in(&sandbox.path("release"));
    commit(&sandbox, "release");
    let history = hashes_in(&sandbox.path("release/.git"));
    // Each kill comes when one more of the old files has gone.
    for name in old.keys().filter(|name| *name != ".gitattributes") {
        let mut child = sandbox.command(OTHER).stderr(Stdio::null()).spawn().unwrap();
        while sandbox.path("release").join(name).exists() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
        let mut found = hashes_in(&sandbox.path("release"));
        found.retain(|name, _| !name.starts_with(".git/"));
        let is_part_of =
            |whole: &BTreeMap<_, _>| found.iter().all(|(name, hash)| whole.get(name) == Some(hash));
        assert!(is_part_of(&old) || is_part_of(&new), "{found:?}");
        quiet(&sandbox, BUILD);
        assert_eq!(hashes_in(&sandbox.path("release/.git")), history);
        assert_eq!(names_in(&sandbox, ""), ["other", "release"]);
    }
}

#[test]
fn builds_to_one_working_tree_take_turns() {
    let sandbox = Sandbox::with_release("patch-contracts");
    commit(&sandbox, "release");
    let start = |arguments| sandbox.command(arguments).stderr(Stdio::piped()).spawn().unwrap();
    for child in [OTHER, BUILD, OTHER, BUILD, OTHER, BUILD].map(start) {
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    sandbox.ok("verify release");
    assert_eq!(names_in(&sandbox, ""), ["release"]);
}

/// As if `git init` had come just as a run exchanged the folders, and the run had then died.
#[test]
fn clearing_up_never_deletes_a_repository() {
    let sandbox = Sandbox::with_release("patch-contracts");
    for text in ["first", "second"] {
        sandbox.write(".release.staging-abcdef/new/.git/HEAD", text);
        sandbox.ok(BUILD);
        assert_eq!(sandbox.read("release/.git/HEAD"), "first");
    }
    assert_eq!(sandbox.read(".release.staging-abcdef/new/.git/HEAD"), "second");
}

#[test]
fn a_pointer_is_named_and_is_no_edit() {
    let sandbox = Sandbox::with_release("patch-contracts");
    sandbox.ok("export release --to chat --out task");
    sandbox.write("task/messages.jsonl", POINTER);
    quiet(&sandbox, "export release --to chat --out task");
    for name in names_in(&sandbox, "release").iter().filter(|name| *name != ".gitattributes") {
        let path = format!("release/{name}");
        let real = sandbox.read(&path);
        sandbox.write(&path, POINTER);
        let mut commands = vec!["verify release".into(), format!("{BUILD} --check")];
        if name.starts_with("patch_contracts") {
            commands.extend([format!("verify {path}"), format!("diff release {path}")]);
        }
        for command in commands {
            let told = sandbox
                .refused(&command, &[&format!("`{name}` is a Git LFS pointer"), "git lfs pull"])
                .stderr;
            assert_eq!(told.matches("error").count(), 1, "{told}");
        }
        if name == "manifest.json" {
            sandbox.refused(BUILD, &["Git LFS pointer", "nothing was touched"]);
            sandbox.write(&path, &real);
        }
        quiet(&sandbox, BUILD);
        assert_eq!(sandbox.read(&path), real);
    }
}

#[test]
fn an_edited_file_is_kept_where_the_warning_says() {
    let sandbox = Sandbox::with_release("patch-contracts");
    let commands = [BUILD, "vary patch-contracts --transform rename --out release", OTHER];
    let mut kept = Vec::new();
    for (round, command) in commands.iter().enumerate() {
        let edited =
            ["README.md", "patch_contracts.csv"].map(|name| (name, format!("{name}, round {round}")));
        edited.iter().for_each(|(name, text)| sandbox.write(&format!("release/{name}"), text));
        let told = sandbox.ok(command).stderr;
        let warnings: Vec<&str> = told.lines().filter(|line| line.starts_with("warning: ")).collect();
        assert_eq!(warnings.len(), edited.len(), "{told}");
        for (warning, (name, text)) in warnings.iter().zip(edited) {
            assert_holds(warning, &[&format!("`release/{name}` was changed")]);
            kept.push((warning.rsplit('`').nth(1).unwrap().to_string(), text));
        }
        sandbox.ok("verify release");
        // The later rounds replace files in a working tree.
        commit(&sandbox, "release");
    }
    quiet(&sandbox, BUILD);
    assert!(kept.iter().all(|(path, text)| fs::read_to_string(path).unwrap() == *text));
}

#[test]
fn an_edited_manifest_is_kept_too() {
    let sandbox = Sandbox::with_release("patch-contracts");
    for (round, key, command) in [(1, "description", BUILD), (2, "doi", OTHER), (3, "title", BUILD)] {
        let mut manifest = sandbox.json("release/manifest.json");
        manifest[key] = "mine".into();
        sandbox.write("release/manifest.json", manifest.to_string());
        assert_holds(&sandbox.ok(command).stderr, &["warning: `release/manifest.json` was changed"]);
        assert_eq!(sandbox.json(&format!(".release.edited-{round}/manifest.json")), manifest);
    }
}

#[test]
fn deny_warnings_leaves_an_edited_release_alone() {
    let sandbox = Sandbox::with_release("patch-contracts");
    let denying = format!("{BUILD} --deny-warnings");
    sandbox.ok(&denying);
    sandbox.write("release/README.md", "mine");
    let before = files_in(&sandbox.path(""));
    sandbox.refused(&denying, &["warning: `release/README.md` was changed", "refuses 1 warning"]);
    assert!(files_in(&sandbox.path("")) == before);
}

#[test]
fn the_library_loses_nothing_either() {
    let sandbox = Sandbox::with_release("patch-contracts");
    sandbox.write("release/README.md", "mine");
    commit(&sandbox, "release");
    scenc::Suite::load("ledger").unwrap().build(sandbox.path("release")).unwrap().verify().unwrap();
    assert_eq!(sandbox.read(".release.edited-1/README.md"), "mine");
    assert_eq!(git(&sandbox, "-C release show HEAD:README.md"), "mine");
}
