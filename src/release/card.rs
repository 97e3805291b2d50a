//! The dataset card. Its front matter makes the folder a Hugging Face dataset.

use serde_json::json;

use super::{Header, Loading, Manifest, Options};
use crate::check::Contract;
use crate::diagnostic::Diagnostic;
use crate::document::{self, quoted};
use crate::mistake::catalogue;
use crate::value::{Field, Json, Type};

const CARD: &str = include_str!("../../templates/release/card.md.jinja");

/// The identifiers that the Hub lists, less those of particular models.
const HUB_LICENSES: &str = "afl-3.0 agpl-3.0 apache-2.0 artistic-2.0 bsd bsd-2-clause bsd-3-clause \
    bsd-3-clause-clear bsl-1.0 c-uda cc cc-by-2.0 cc-by-2.5 cc-by-3.0 cc-by-4.0 cc-by-nc-2.0 cc-by-nc-3.0 \
    cc-by-nc-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0 cc-by-nc-sa-2.0 cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 cc-by-nd-4.0 \
    cc-by-sa-3.0 cc-by-sa-4.0 cc0-1.0 cdla-permissive-1.0 cdla-permissive-2.0 cdla-sharing-1.0 ecl-2.0 \
    epl-1.0 epl-2.0 etalab-2.0 eupl-1.1 gfdl gpl gpl-2.0 gpl-3.0 isc lgpl lgpl-2.1 lgpl-3.0 lgpl-lr lppl-1.3c \
    mit mpl-2.0 ms-pl ncsa odbl odc-by ofl-1.1 openrail osl-3.0 pddl postgresql unknown unlicense wtfpl zlib";

pub fn card(contract: &Contract, header: &Header, manifest: &Manifest) -> Result<String, Diagnostic> {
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
        "license": hub_license(&about.license),
        "language_codes": about.languages.iter().filter(|code| is_language_code(code)).collect::<Vec<_>>(),
        "features": features(contract, header),
        "loading": {"kind": loading, "reason": reason, "file": header.loading.file_name(about)},
        "jsonl": about.jsonl_name(),
        "csv": header.has_csv.then(|| about.csv_name()),
        "answers": answers.collect::<Vec<_>>(),
        "mistakes": catalogue(contract).map(|one| json!([one.name(), one.rule()])).collect::<Vec<_>>(),
        "command": command(header),
        "is_frozen": header.frozen_name.is_some(),
    });
    document::render(CARD, &context)
}

/// The Hub takes any other licence only as `other`, with a name in lower case and no spaces.
fn hub_license(license: &str) -> Json {
    let license = license.to_lowercase();
    let words = license.split(|one: char| !one.is_ascii_alphanumeric() && one != '.');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    // Where SPDX is more exact than the Hub.
    let family = match &*name {
        "odbl-1.0" | "odc-by-1.0" | "pddl-1.0" => name.trim_end_matches("-1.0"),
        _ => name.trim_end_matches("-only").trim_end_matches("-or-later"),
    };
    // Words in another script are not in `name`, and may change the terms.
    let is_listed = license.is_ascii() && HUB_LICENSES.split_whitespace().any(|listed| listed == family);
    let name = match (is_listed, license.is_ascii() && (1..=60).contains(&name.len())) {
        (true, _) => family,
        (false, true) => &name,
        (false, false) => "custom",
    };
    json!({"is_listed": is_listed, "name": name})
}

/// The Hub refuses a card that lists any other kind of language.
fn is_language_code(code: &str) -> bool {
    matches!(code.len(), 2 | 3) && code.bytes().all(|letter| letter.is_ascii_lowercase())
}

fn command(header: &Header) -> String {
    let flags = |flag: &str, values: &[String]| {
        values.iter().map(|value| format!(" --{flag} {value}")).collect::<String>()
    };
    let suite = header.frozen_name.as_deref().unwrap_or("SUITE");
    match &header.options {
        Options::Build if header.about.wording.taken_as_given => format!("build {suite} --wording ROWS"),
        Options::Build => format!("build {suite}"),
        Options::Vary { transforms, count, seed } => {
            format!("vary {suite}{} --count {count} --seed {seed}", flags("transform", transforms))
        }
        Options::Generate(options) => {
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
                flags("exclude", &excluded),
                flags("shard", options.shard.as_slice()),
                format!(" --split {}", header.about.split),
                if options.csv { "" } else { " --format jsonl" }.into(),
            ];
            parts.concat()
        }
    }
}

/// One YAML flow mapping for each column.
fn features(contract: &Contract, header: &Header) -> Vec<String> {
    let column = |name: &str| {
        let ty = match (name, header.loading, header.questions.first()) {
            ("initial_state", Loading::Nested, _) => &contract.shown,
            ("expected_state", Loading::Nested, Some(asked)) => contract.answer_type(*asked),
            _ => &Type::Text,
        };
        named(&Field { name: name.into(), ty: ty.clone() })
    };
    header.columns().iter().map(|(name, _)| column(name)).collect()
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
        _ if ty.bounds().is_some() => "int64",
        _ => "string",
    }
}
