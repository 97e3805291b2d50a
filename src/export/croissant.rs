//! Croissant 1.0 metadata for the rows of an export.

use serde_json::json;

use super::rows::DataFile;
use crate::release::{COLUMNS, FileDigest, Manifest, licence_url};
use crate::value::Json;

/// The terms of the standard context that abbreviate `cr:TERM`. Readers warn if one is missing.
const TERMS: &str = "citeAs column equivalentProperty extract field fileProperty fileObject fileSet format \
    includes isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated replace \
    samplingRate separator source subField transform";

pub fn describe(manifest: &Manifest, rule: &str, file: DataFile, digest: &FileDigest) -> Json {
    let about = &manifest.about;
    let columns = COLUMNS.iter().filter_map(|(name, _)| Some((*name, manifest.fields.get(*name)?.as_str()?)));
    let mut dataset = json!({
        "@context": context(),
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": about.name,
        "alternateName": about.title,
        "description": if about.description.is_empty() { &about.title } else { &about.description },
        "version": about.version,
        "license": licence(&about.license),
        "distribution": [{
            "@type": "cr:FileObject",
            "@id": file.name,
            "name": file.name,
            "contentUrl": file.name,
            "contentSize": format!("{} B", digest.bytes),
            "encodingFormat": if file.is_array { "application/json" } else { "application/jsonlines" },
            "sha256": digest.sha256,
        }],
        "recordSet": [{
            "@type": "cr:RecordSet",
            "@id": "rows",
            "name": "rows",
            "description": format!("The split `{}`. {rule}", about.split),
            "key": {"@id": "rows/id"},
            "field": columns.map(|(name, meaning)| field(file, name, meaning)).collect::<Json>(),
        }],
    });
    if !about.credit.is_empty() {
        dataset["creditText"] = json!(about.credit);
    }
    dataset
}

/// Terms that have no address on the web are in the file beside this one.
fn licence(name: &str) -> Json {
    licence_url(name)
        .map_or_else(|| json!({"@type": "sc:CreativeWork", "name": name, "url": "LICENSE"}), Json::from)
}

fn field(file: DataFile, name: &str, meaning: &str) -> Json {
    let extract =
        if file.is_array { json!({"jsonPath": format!("$[*].{name}")}) } else { json!({"column": name}) };
    let is_json = name.ends_with("_state") || matches!(name, "turns" | "messages");
    json!({
        "@type": "cr:Field",
        "@id": format!("rows/{name}"),
        "name": name,
        "description": format!("{meaning}{}", if is_json { " As JSON text." } else { "" }),
        "dataType": "sc:Text",
        "source": {"fileObject": {"@id": file.name}, "extract": extract},
    })
}

fn context() -> Json {
    let mut context = json!({
        "@language": "en",
        "@vocab": "https://schema.org/",
        "sc": "https://schema.org/",
        "cr": "http://mlcommons.org/croissant/",
        "rai": "http://mlcommons.org/croissant/RAI/",
        "dct": "http://purl.org/dc/terms/",
        "conformsTo": "dct:conformsTo",
        "data": {"@id": "cr:data", "@type": "@json"},
        "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
        "examples": {"@id": "cr:examples", "@type": "@json"},
    });
    for term in TERMS.split_whitespace() {
        context[term] = json!(format!("cr:{term}"));
    }
    context
}
