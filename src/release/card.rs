//! The dataset card. Its front matter makes the folder a Hugging Face dataset.

use serde_json::json;

use super::columns::sent_column;
use super::header::Header;
use super::licence::hub_licence;
use super::loading::Loading;
use super::manifest::{Manifest, Recipe};
use crate::baseline::Summary;
use crate::check::Contract;
use crate::delivery::{Delivery, Protocol};
use crate::diagnostic::Diagnostic;
use crate::document::{self, quoted};
use crate::mistake::catalogue;
use crate::reply::Reply;
use crate::value::{Field, Type};

const CARD: &str = include_str!("../../templates/release/card.md.jinja");
const MESSAGES_FEATURE: &str =
    r#"{name: "messages", list: [{name: "role", dtype: string}, {name: "content", dtype: string}]}"#;

/// The text of a release's `README.md`.
pub fn card(
    contract: &Contract,
    header: &Header,
    manifest: &Manifest,
    baselines: &Summary,
) -> Result<String, Diagnostic> {
    let about = &header.about;
    let (loading, reason) = match header.loading {
        Loading::Nested => ("nested", ""),
        Loading::Csv(reason) => ("csv", reason),
        Loading::Flat(reason) => ("flat", reason),
    };
    let answers = header.questions.iter().map(|asked| {
        let fields = contract.answer_type(*asked).fields().iter().map(|field| format!("{}: {}", field.name, field.ty));
        json!({"question": asked.map(|at| &**contract.routines[at].name()), "fields": fields.collect::<Vec<_>>()})
    });
    let context = json!({
        "manifest": manifest,
        "license": hub_licence(&about.license),
        "language_codes": about.languages.iter().filter(|code| is_language_code(code)).collect::<Vec<_>>(),
        "features": features(contract, header),
        "loading": {"kind": loading, "reason": reason, "file": header.loading.file_name(about)},
        "jsonl": about.jsonl_name(),
        "csv": header.has_csv.then(|| about.csv_name()),
        "answers": answers.collect::<Vec<_>>(),
        "mistakes": catalogue(contract).map(|one| json!([one.name(), one.rule()])).collect::<Vec<_>>(),
        "baselines": baselines,
        "best": baselines.best(),
        "command": command(header) + &presentation_flags(header) + &language_flags(header),
        "reply": header.reply,
        "protocol": header.protocol,
        "sent": sent_column(header.protocol),
        "is_frozen": header.frozen_name.is_some(),
    });
    document::render(CARD, &context)
}

/// The Hub refuses a card that lists any other kind of language.
fn is_language_code(code: &str) -> bool {
    matches!(code.len(), 2 | 3) && code.bytes().all(|letter| letter.is_ascii_lowercase())
}

/// The flags for the form of reply and the delivery. One is left out if both the default and the suite give its
/// value.
fn presentation_flags(header: &Header) -> String {
    fn is_said<T: PartialEq>(value: T, others: [T; 2]) -> bool {
        others.iter().any(|other| *other != value)
    }
    let Protocol { deliver, steps_per_turn, calls_per_turn, system, shots } = header.protocol;
    let others = [Protocol::default(), header.protocol_of_suite];
    let is_prompt = deliver == Delivery::Prompt;
    let has_tools = deliver == Delivery::Tools;
    let flags = [
        (!has_tools && is_said(header.reply, [Reply::Json, header.reply_of_suite]))
            .then(|| format!(" --reply {}", header.reply.word())),
        is_said(deliver, others.map(|other| other.deliver)).then(|| format!(" --deliver {}", deliver.word())),
        (!is_prompt && is_said(steps_per_turn, others.map(|other| other.steps_per_turn)))
            .then(|| format!(" --steps-per-turn {steps_per_turn}")),
        (has_tools && is_said(calls_per_turn, others.map(|other| other.calls_per_turn)))
            .then(|| format!(" --calls-per-turn {calls_per_turn}")),
        (is_prompt && is_said(system, others.map(|other| other.system)))
            .then(|| if system { " --system" } else { " --no-system" }.into()),
        (is_prompt && is_said(shots, others.map(|other| other.shots))).then(|| format!(" --shots {shots}")),
    ];
    flags.into_iter().flatten().collect()
}

/// The `--lang` flags, where the release has only some of the suite's languages.
fn language_flags(header: &Header) -> String {
    let chosen = header.about.languages.iter().filter(|_| header.omits_languages);
    chosen.map(|language| format!(" --lang {language}")).collect()
}

/// The command that would make this release again, without the flags of the two functions above.
fn command(header: &Header) -> String {
    let flags = |flag: &str, values: &[String]| {
        values.iter().map(|value| format!(" --{flag} {value}")).collect::<String>()
    };
    let suite = header.frozen_name.as_deref().unwrap_or("SUITE");
    match &header.options {
        Recipe::Build if header.about.wording.taken_as_given => format!("build {suite} --wording ROWS"),
        Recipe::Build => format!("build {suite}"),
        Recipe::Vary { transforms, count, seed } => {
            format!("vary {suite}{} --count {count} --seed {seed}", flags("transform", transforms))
        }
        Recipe::Generate(options) => {
            let seed =
                options.seed.as_ref().map_or("--private --seed SEED".into(), |seed| format!("--seed {seed}"));
            let excluded: Vec<String> =
                (1..=options.exclude.len()).map(|number| format!("EXCLUDED{number}")).collect();
            let parts = [
                format!("generate {suite} --count {} --steps {} {seed}", options.count, options.steps),
                if options.relevant > 0 {
                    format!(" --relevant {}", options.relevant)
                } else {
                    String::new()
                },
                flags("expose", &options.expose),
                options.balance.map_or("", |is_on| if is_on { " --balance" } else { " --no-balance" }).into(),
                if options.distinct { " --distinct" } else { "" }.into(),
                flags("thin", &options.thin),
                if options.kill_mutants { " --kill-mutants" } else { "" }.into(),
                if options.patient { " --patient" } else { "" }.into(),
                flags("exclude", &excluded),
                flags("shard", options.shard.as_slice()),
                format!(" --split {}", header.about.split),
                if options.csv { "" } else { " --format jsonl" }.into(),
            ];
            parts.concat()
        }
    }
}

/// The type of each column for the Hub's `features`, as a YAML flow mapping.
fn features(contract: &Contract, header: &Header) -> Vec<String> {
    let column = |name: &str| {
        let ty = match (name, header.loading, header.questions.first()) {
            ("initial_state", Loading::Nested, _) => &contract.shown,
            ("expected_state", Loading::Nested, Some(asked)) => contract.answer_type(*asked),
            ("turns", Loading::Nested, _) => return "{name: \"turns\", list: string}".into(),
            ("messages", Loading::Nested, _) => return MESSAGES_FEATURE.into(),
            _ => &Type::Text,
        };
        named(&Field { name: name.into(), ty: ty.clone() })
    };
    header.columns().map(|(name, _)| column(name)).collect()
}

fn named(field: &Field) -> String {
    format!("{{name: {}, {}}}", quoted(&field.name), feature(&field.ty))
}

fn feature(ty: &Type) -> String {
    let fields = |ty: &Type| format!("[{}]", ty.fields().iter().map(named).collect::<Vec<_>>().join(", "));
    match ty.required() {
        record @ Type::Record(_) => format!("struct: {}", fields(record)),
        Type::List(list) => match list.item.required() {
            record @ Type::Record(_) => format!("list: {}", fields(record)),
            inner @ Type::List(_) => format!("list: {{{}}}", feature(inner)),
            plain => format!("list: {}", dtype(plain)),
        },
        plain => format!("dtype: {}", dtype(plain)),
    }
}

fn dtype(ty: &Type) -> &'static str {
    match ty {
        Type::Bool => "bool",
        _ if ty.bounds().is_some() && ty.notation().is_none() => "int64",
        _ => "string",
    }
}
