//! The samples in the README and the docs are written out, compiled and run.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Output, SUITE_YAML, Sandbox, assert_holds, repo};

struct Block {
    /// The language, then what to do with the block.
    info: Vec<String>,
    body: String,
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(repo("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([repo("README.md")])
        .collect()
}

fn blocks(page: &Path) -> Vec<Block> {
    let text = fs::read_to_string(page).unwrap().replace("\r\n", "\n");
    let block = |fenced: &str| {
        let (info, body) = fenced.split_once('\n').unwrap_or((fenced, ""));
        Block { info: info.split(' ').map(str::to_string).collect(), body: format!("{body}\n") }
    };
    text.split("\n```").skip(1).step_by(2).map(block).collect()
}

/// Gives the number of blocks that were used.
fn follow(page: &Path) -> usize {
    let (sandbox, mut suites, mut printed, mut used) = (Sandbox::new(), BTreeSet::new(), String::new(), 0);
    for Block { info, body } in blocks(page) {
        let action = info.get(1).map_or(("", ""), |action| action.split_once('=').unwrap_or((action, "")));
        used += usize::from(!action.0.is_empty());
        match action {
            ("file", name) => sandbox.write(name, body),
            ("append", name) => sandbox.write(name, sandbox.read(name) + &body),
            ("is", name) => assert_eq!(sandbox.read(name), body),
            ("from", name) => {
                let quoted = fs::read_to_string(repo(name)).unwrap().replace("\r\n", "\n");
                assert!(quoted.contains(body.trim_end()), "{name} does not hold\n{body}");
                continue;
            }
            ("output", _) => assert_holds(&printed, &body.lines().collect::<Vec<_>>()),
            ("run", _) => {
                let command = |line: &str| sandbox.command(line.strip_prefix("scenc ").unwrap());
                let run =
                    |mut command: Command| Output::of(&mut command).with_status(i32::from(info.len() > 2));
                printed =
                    body.lines().map(command).map(run).map(|output| output.stdout + &output.stderr).collect();
            }
            _ => {
                assert!(!["scn", "yaml"].contains(&&*info[0]), "{}: nothing compiles\n{body}", page.display())
            }
        }
        suites.extend(action.1.split_once('/').map(|(suite, _)| suite.to_string()));
    }
    for suite in suites {
        let settings = format!("{suite}/suite.yaml");
        if !sandbox.path(&settings).exists() {
            sandbox.write(&settings, SUITE_YAML.replace("[en, zh, mixed]", "[en]"));
        }
        sandbox.ok(&format!("build {suite} --out built --deny-warnings"));
        sandbox.ok(&format!("generate {suite} --count 5 --out drawn"));
        sandbox.ok("verify built drawn");
    }
    used
}

#[test]
fn every_sample_works() {
    assert!(pages().iter().map(|page| follow(page)).sum::<usize>() > 25);
}

#[test]
fn every_sample_is_formatted() {
    let sandbox = Sandbox::new();
    for page in pages() {
        for block in blocks(&page).iter().filter(|block| block.info[0] == "scn") {
            sandbox.write("sample.scn", block.body.trim_start());
            let Output { status, stderr, .. } = sandbox.run("fmt --check sample.scn");
            // Some samples show a syntax error, and one shows what `fmt` changes.
            let is_exempt = !stderr.contains("is not formatted") || block.info[1] == "file=tally/untidy.scn";
            assert!(status == Some(0) || is_exempt, "{}: {stderr}", page.display());
        }
    }
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string(repo("README.md")).unwrap();
    for page in pages().iter().filter(|page| !page.ends_with("README.md")) {
        assert_holds(&readme, &[&format!("](docs/{}) |", page.file_name().unwrap().display())]);
    }
}

#[test]
fn every_command_and_flag_exists() {
    let sandbox = Sandbox::new();
    for block in pages().iter().flat_map(|page| blocks(page)).filter(|block| block.info[0] == "sh") {
        for line in block.body.replace("\\\n", " ").lines().filter_map(|line| line.strip_prefix("scenc ")) {
            let words: Vec<&str> =
                line.split([' ', '[', ']', '=']).take_while(|word| !["#", "|"].contains(word)).collect();
            let flags: Vec<&str> = words.iter().copied().filter(|word| word.starts_with("--")).collect();
            assert_holds(&sandbox.ok(&format!("{} --help", words[0])).stdout, &flags);
        }
    }
}

#[test]
fn every_link_leads_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            let is_heading = |line: &str| {
                line.starts_with('#')
                    && line.trim_matches(['#', ' ']).to_lowercase().replace(' ', "-") == anchor
            };
            assert!(
                anchor.is_empty() || fs::read_to_string(target).unwrap().lines().any(is_heading),
                "{}: {link}",
                page.display()
            );
        }
    }
}

#[test]
fn modules_import_only_from_earlier_stages() {
    let library = fs::read_to_string(repo("src/lib.rs")).unwrap();
    let stages: Vec<&str> =
        library.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    assert!(stages.len() > 15);
    for (path, bytes) in crate::support::files_in(&repo("src")) {
        let module = path.split(['/', '.']).next().unwrap();
        let Some(own) = stages.iter().position(|stage| *stage == module) else { continue };
        let judges_files = ["verify", "score", "coverage", "diff"].contains(&module);
        let barred =
            stages[own + 1..].iter().chain(["wording", "suite", "compile"].iter().filter(|_| judges_files));
        let imported = modules_named_in(&String::from_utf8(bytes).unwrap());
        for later in barred {
            assert!(!imported.contains(*later), "{path} imports {later}");
        }
    }
}

/// What follows `crate::` in Rust source: one module, or the first name of each member of a group.
fn modules_named_in(source: &str) -> BTreeSet<String> {
    let first_name = |path: &str| -> String {
        path.trim_start().chars().take_while(|&one| one.is_alphanumeric() || one == '_').collect()
    };
    let mut modules = BTreeSet::new();
    for path in source.split("crate::").skip(1) {
        modules.insert(first_name(path));
        let mut depth = 0;
        for (at, character) in path.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (..=0, _) => break,
                (1, '{' | ',') => drop(modules.insert(first_name(&path[at + 1..]))),
                _ => {}
            }
        }
    }
    modules.remove("");
    modules
}

#[test]
fn the_layering_test_sees_every_form_of_import() {
    let source =
        "use crate::cli; use crate::{eval::{run, score}, wording,\n suite::Files}; crate::diff::diff(a, b)";
    assert_eq!(Vec::from_iter(modules_named_in(source)), ["cli", "diff", "eval", "suite", "wording"]);
}
