//! A temporary folder in which the binary runs, and readers of what it writes.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// The settings of a suite that needs no more.
pub const SUITE_YAML: &str =
    "edition: 1\nname: test\nversion: 1.0.0\nlicence: Apache-2.0\nlanguages: [en, zh, mixed]\n";

/// A path in the repository.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Sandbox(tempfile::TempDir);

pub struct Output {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Sandbox(tempfile::tempdir().unwrap())
    }

    /// With a suite in `suite/` that has this source and the built-in phrasebooks.
    pub fn with_suite(source: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("suite/suite.yaml", SUITE_YAML);
        sandbox.write("suite/main.scn", source);
        sandbox
    }

    /// With a shipped suite built in `release/`.
    pub fn with_release(suite: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("build {suite} --out release"));
        sandbox
    }

    /// With the files of this folder of the repository.
    pub fn with_copy_of(folder: &str) -> Self {
        Sandbox::with_copy_in(".", folder)
    }

    /// The same, with the files in `place`.
    pub fn with_copy_in(place: &str, folder: &str) -> Self {
        let sandbox = Sandbox::new();
        for (name, bytes) in files_in(&repo(folder)) {
            sandbox.write(&format!("{place}/{name}"), bytes);
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} does not hold {old:?}");
        self.write(name, text.replace(old, new));
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn jsonl(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn write_jsonl(&self, name: &str, records: impl IntoIterator<Item = Value>) {
        self.write(name, records.into_iter().map(|record| format!("{record}\n")).collect::<String>());
    }

    pub fn rows(&self, release: &str) -> Vec<Value> {
        let stem = self.json(&format!("{release}/manifest.json"))["name"].as_str().unwrap().replace('-', "_");
        self.jsonl(&format!("{release}/{stem}.jsonl"))
    }

    /// Each row with the steps of its case.
    pub fn rows_with_steps(&self, release: &str) -> Vec<(Value, Vec<Value>)> {
        let cases = self.jsonl(&format!("{release}/cases.jsonl"));
        let steps: BTreeMap<&str, &Value> =
            cases.iter().map(|case| (text(&case["pair_id"]), &case["steps"])).collect();
        let with_steps = |row: Value| (row.clone(), steps[text(&row["pair_id"])].as_array().unwrap().clone());
        self.rows(release).into_iter().map(with_steps).collect()
    }

    /// Writes one response to each row of a release.
    pub fn respond(&self, release: &str, name: &str, mut reply: impl FnMut(&Value) -> String) {
        self.write_jsonl(
            name,
            self.rows(release).iter().map(|row| json!({"id": row["id"], "response": reply(row)})),
        );
    }

    /// Brings the manifest's hashes up to date after a file was changed.
    pub fn rehash(&self, release: &str) {
        let mut manifest = self.json(&format!("{release}/manifest.json"));
        for (name, entry) in manifest["files"].as_object_mut().unwrap() {
            let bytes = fs::read(self.path(&format!("{release}/{name}"))).unwrap();
            *entry = json!({"sha256": sha256(&bytes), "bytes": bytes.len()});
        }
        self.write(&format!("{release}/manifest.json"), manifest.to_string());
    }

    /// The binary with these arguments, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scenc"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        Output::of(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Output {
        self.run(arguments).with_status(0)
    }

    /// The command must exit with 1 and say each of these.
    #[track_caller]
    pub fn refused(&self, arguments: &str, parts: &[&str]) -> Output {
        let output = self.run(arguments).with_status(1);
        assert_holds(&output.stderr, parts);
        output
    }
}

impl Output {
    pub fn of(command: &mut Command) -> Output {
        let output = command.output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Output { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn with_status(self, status: i32) -> Output {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Every file under a folder, by its relative path.
pub fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() {
            files
                .extend(files_in(&path).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        } else {
            files.insert(name.into(), fs::read(&path).unwrap());
        }
    }
    files
}

/// The hash of every file under a folder, which makes a failed comparison readable.
pub fn hashes_in(folder: &Path) -> BTreeMap<String, String> {
    files_in(folder).into_iter().map(|(name, bytes)| (name, sha256(&bytes))).collect()
}

/// The seeds of random programs. `SCENC_PROGRAMS=FROM..TO` replaces the ordinary ones.
pub fn seeds(ordinary: Range<u64>) -> Range<u64> {
    let Ok(range) = std::env::var("SCENC_PROGRAMS") else { return ordinary };
    let (from, to) = range.split_once("..").unwrap();
    from.parse().unwrap()..to.parse().unwrap()
}

/// SplitMix64, so that the tests' draws owe nothing to the compiler's.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}
