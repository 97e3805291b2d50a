//! What the targets in `fuzz/` call. Any input may be refused, and none may panic or hang.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use crate::check::{Contract, Scenario, check_sources};
use crate::delivery::{Delivery, Protocol, solve};
use crate::diagnostic::{Error, Source, Warnings};
use crate::document::quoted;
use crate::edition::Edition;
use crate::generate::{DrawSettings, Generator};
use crate::input::source_from_bytes;
use crate::limits::STACK_BYTES;
use crate::release::{Release, Rows};
use crate::value::{from_json, json, same_answer};
use crate::wording::{BookSource, Worder, Wording};
use crate::{Drawing, Episode, ReadMode, Split, Suite, eval, mistake, suite, syntax};

/// Reads the bytes as a `.scn` file and as a `suite.yaml`. What parses must format, and then stay as it is.
pub fn parser(bytes: &[u8]) {
    with_source(bytes, |source, errors| {
        syntax::parse(&source, errors);
        if errors.is_empty() {
            let formatted = syntax::format(&source).unwrap();
            assert_eq!(syntax::format(&Source::new("formatted", &formatted)).unwrap(), formatted);
        }
        suite::Settings::read(&source, errors);
    });
}

/// Checks the bytes as a contract with scenarios, and runs those and a generated one.
pub fn checker(bytes: &[u8]) {
    with_source(bytes, |source, errors| {
        let Some((contract, mut scenarios)) = check_sources(&[source], Edition::NEWEST, errors) else {
            return;
        };
        let settings = DrawSettings {
            seed: 0,
            steps: 4..=4,
            relevant: 0,
            expose: vec![],
            questions: vec![],
            balance: false,
            thin: vec![],
            is_patient: false,
        };
        let drawn = Generator::new(&contract, settings).and_then(|generator| generator.candidate(0));
        scenarios.extend(
            errors.keep(drawn).and_then(|candidate| candidate.drawn.ok()).map(|drawn| drawn.scenario),
        );
        scenarios.iter().for_each(|scenario| run(&contract, scenario, errors));
    });
}

/// The first byte picks a key of a phrasebook, and the rest is its template. A scenario is then worded with it.
pub fn templates(bytes: &[u8]) {
    const SOURCES: [&str; 2] = [include_str!("../fuzz/operations.scn"), include_str!("../fuzz/edits.scn")];
    const OPERATIONS: &str = "operations: {take: 'take {{ n }} {{ who }} {{ c }} {{ d }} {{ xs }} {{ p }}', \
        order: 'order {{ job }}', wait: 'wait {{ n }}'}";
    // Each phrasebook, with the position in `SOURCES` of the contract that it words. `TEXT` stands for the template.
    const BOOKS: [(usize, &str); 17] = [
        (0, "operations: {take: TEXT, order: 'order {{ job }}', wait: 'wait {{ n }}'}"),
        (
            0,
            "operations: {take: [{when: TEXT, text: 'take {{ n }}'}, '{{ [n, who, c, d, xs, p] }}'], order: '{{ job }}', wait: 'w {{ n }}'}",
        ),
        (0, "operations: {take: 'take {{ [n, who, c, d, xs, p] }}', order: TEXT, wait: '{{ n }}'}"),
        (0, "OPERATIONS\ninitial: TEXT\nlayout: '{{ preamble }} {{ instruction }}'"),
        (0, "OPERATIONS\nrules: {own: TEXT}"),
        (0, "OPERATIONS\nlayout: TEXT"),
        (0, "OPERATIONS\njoiners: {line: TEXT, between_steps: '', full_stop: ''}"),
        (0, "OPERATIONS\nquantities: {written: TEXT}"),
        (
            0,
            "operations: {take: TEXT, order: '{{ job }}', wait: 'w {{ n }}'}\nstyle: {quotes: where-needed}\n\
            values: {red: {nom: rot, acc: roten, gender: m}}\nother_names: {acc: 'den *', gender: f}\n\
            words: {went: {m: a, f: b}, pace: {one: c, other: d}}\nthemes: {one: {x: y}, two: {x: z}}",
        ),
        (
            0,
            "operations: {take: '{{ all(n, who, c, d, xs, p) }}', order: '{{ job }}', wait: 'w {{ n }}'}\nmacros: TEXT",
        ),
        (0, "OPERATIONS\nstyle: {sentence_ends: TEXT, capitals: {t: TEXT}}\nother_names: {acc: TEXT}"),
        (1, "steps: {set: TEXT}"),
        (1, "steps: {then: TEXT}"),
        (1, "steps: {dont: TEXT}"),
        (1, "steps: {if_else: TEXT}\njoiners: {nested: '{{ step }}'}"),
        (1, "joiners: {group: TEXT, between_grouped: ''}"),
        (1, "tests: {'==': TEXT}\nvalues: {red: TEXT}"),
    ];
    static CHECKED: LazyLock<[(Contract, Vec<Scenario>); 2]> = LazyLock::new(|| {
        SOURCES.map(|text| {
            check_sources(&[Source::new("input", text)], Edition::NEWEST, &mut Error::default()).unwrap()
        })
    });
    let Some((key, template)) = bytes.split_first() else { return };
    let (source, book) = BOOKS[usize::from(*key) % BOOKS.len()];
    let book =
        book.replace("OPERATIONS", OPERATIONS).replace("TEXT", &quoted(&String::from_utf8_lossy(template)));
    with_source(book.as_bytes(), |book, errors| {
        let (contract, scenarios) = &CHECKED[source];
        let books = [BookSource {
            language: "en".into(),
            path: "en.yaml".into(),
            source: Some(book),
            shared: Vec::new(),
        }];
        let Some(wording) =
            errors.keep(Wording::new(contract, &books, 0, crate::Reply::Json, Default::default()))
        else {
            return;
        };
        let mut worder = Worder::new(contract, &wording);
        for scenario in scenarios {
            errors.keep(worder.begin(scenario, scenario));
            let run = eval::run_watched(contract, scenario, |step, machine| {
                Ok(worder.step(step, &machine.state, &scenario.initial)?)
            });
            errors.keep(run.and_then(|_| Ok(worder.finish(scenario)?)));
        }
        wording.try_samples(contract, errors, &mut Warnings::default());
    });
}

/// Reads the bytes as a file of rows, and scores them as a file of responses.
#[expect(clippy::disallowed_methods, reason = "the scorer takes a file")]
pub fn responses(bytes: &[u8]) {
    static FIXTURE: LazyLock<(tempfile::TempDir, [Release; 2])> = LazyLock::new(|| {
        let folder = tempfile::tempdir().unwrap();
        let build = |name| {
            let mut suite = Suite::load(name).unwrap();
            suite.cases.truncate(1);
            suite.build(folder.path().join(name)).unwrap()
        };
        let releases = ["patch-contracts", "reservation-replay"].map(build);
        (folder, releases)
    });
    let (folder, releases) = &*FIXTURE;
    let path = folder.path().join("responses");
    let mut errors = Error::default();
    // Some file systems flush a file that is overwritten, which is slow, so it is removed first.
    let _ = std::fs::remove_file(&path);
    std::fs::write(&path, bytes).unwrap();
    errors.keep(Rows::open(&path).and_then(|mut rows| rows.try_for_each(|row| row.map(drop))));
    let has_trace = memchr::memmem::find(bytes, b"decisions").is_some();
    errors.keep(releases[usize::from(has_trace)].score(&path));
    print(&errors);
}

/// Plays each line as a model's message in an episode with tools. Replaying what was stored must give the same verdict.
pub fn episodes(bytes: &[u8]) {
    static START: LazyLock<Episode> = LazyLock::new(|| {
        let suite = Suite::load("shop").unwrap();
        let item = suite.dataset(&Drawing::default(), "en", Split::Train).unwrap().item(0).unwrap();
        suite.rules().episode(&item, ReadMode::Strict).unwrap()
    });
    let mut episode = START.clone();
    for line in String::from_utf8_lossy(bytes).lines() {
        // A line that is no message is a call, so that changed arguments reach the tools.
        let (name, arguments) = line.split_once(' ').unwrap_or((line, ""));
        let call =
            || serde_json::json!({"tool_calls": [{"function": {"name": name, "arguments": arguments}}]});
        episode.step(&serde_json::from_str(line).unwrap_or_else(|_| call()));
    }
    let mut replay = START.clone();
    for message in episode.transcript().iter().filter(|message| message["role"] == "assistant") {
        replay.step(message);
    }
    assert_eq!(episode.diagnosis(), replay.diagnosis());
    assert!(episode.messages().iter().all(|message| !message.to_string().contains("internal error")));
}

fn with_source(bytes: &[u8], read: impl FnOnce(Arc<Source>, &mut Error) + Send) {
    let work = || {
        let mut errors = Error::default();
        if let Some(source) = errors.keep(source_from_bytes(Path::new("input"), bytes, u64::MAX)) {
            read(source, &mut errors);
        }
        print(&errors);
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).unwrap();
    });
}

fn run(contract: &Contract, scenario: &Scenario, errors: &mut Error) {
    let Some(run) = errors.keep(eval::run(contract, scenario)) else { return };
    let ty = scenario.answer_type(contract);
    let answer = run.answer();
    errors.keep(eval::check_expectations(contract, scenario, &answer));
    mistake::exposed(scenario, &run);
    if contract.has_tools() {
        errors.keep(solve(contract, scenario, Protocol { deliver: Delivery::Tools, ..Protocol::default() }));
    }
    let text = json::to_string(ty, &answer);
    let read = from_json(ty, &serde_json::from_str(&text).unwrap()).ok();
    assert!(read.is_some_and(|read| same_answer(ty, &answer, &read)), "the scorer would fail {text}");
}

/// Printing a fault can panic too.
fn print(errors: &Error) {
    let text = errors.to_string();
    assert!(errors.messages().all(|message| !message.starts_with("internal error")), "{text}");
}
