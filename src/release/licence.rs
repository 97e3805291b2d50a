//! A suite's licence, as the Hugging Face Hub, Croissant and the `NOTICE` file name it.

use serde::Serialize;

use super::manifest::About;
use super::names::SCORER;

/// The identifiers that the Hub lists.
const HUB_LICENCES: &str = "afl-3.0 agpl-3.0 apache-2.0 apple-amlr apple-ascl artistic-2.0 \
    bigcode-openrail-m bigscience-bloom-rail-1.0 bigscience-openrail-m bsd bsd-2-clause bsd-3-clause \
    bsd-3-clause-clear bsl-1.0 c-uda cc cc-by-2.0 cc-by-2.5 cc-by-3.0 cc-by-4.0 cc-by-nc-2.0 cc-by-nc-3.0 \
    cc-by-nc-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0 cc-by-nc-sa-2.0 cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 cc-by-nd-4.0 \
    cc-by-sa-3.0 cc-by-sa-4.0 cc0-1.0 cdla-permissive-1.0 cdla-permissive-2.0 cdla-sharing-1.0 \
    creativeml-openrail-m deepfloyd-if-license ecl-2.0 epl-1.0 epl-2.0 etalab-2.0 eupl-1.1 eupl-1.2 \
    fair-noncommercial-research-license gemma gfdl gpl gpl-2.0 gpl-3.0 grok2-community h-research \
    intel-research isc lgpl lgpl-2.1 lgpl-3.0 lgpl-lr llama2 llama3 llama3.1 llama3.2 llama3.3 llama4 \
    lppl-1.3c mit mpl-2.0 ms-pl ncsa odbl odc-by ofl-1.1 openmdw-1.0 openmdw-1.1 openrail openrail++ osl-3.0 \
    pddl postgresql unknown unlicense wtfpl zlib";

/// SPDX's identifiers, each with the Hub's for the same licence.
const RENAMED: [(&str, &str); 5] = [
    ("c-uda-1.0", "c-uda"),
    ("lgpllr", "lgpl-lr"),
    ("odbl-1.0", "odbl"),
    ("odc-by-1.0", "odc-by"),
    ("pddl-1.0", "pddl"),
];

/// The Hub takes a licence that it does not list only as `other`, with a name in lower case and no spaces.
#[derive(Serialize)]
pub struct HubLicence {
    is_listed: bool,
    name: String,
}

pub fn hub_licence(licence: &str) -> HubLicence {
    let name = identifier(licence).unwrap_or_default();
    // The Hub does not say whether a later version of a licence applies too.
    let family = name.trim_end_matches("-only").trim_end_matches("-or-later");
    let family = family.strip_suffix('+').filter(|rest| !rest.ends_with('+')).unwrap_or(family);
    let family = RENAMED.iter().find(|(spdx, _)| *spdx == family).map_or(family, |(_, hub)| hub);
    if HUB_LICENCES.split_whitespace().any(|listed| listed == family) {
        return HubLicence { is_listed: true, name: family.into() };
    }
    let name = identifier(&licence.replace('+', " ")).filter(|name| (1..=60).contains(&name.len()));
    HubLicence { is_listed: false, name: name.unwrap_or("custom".into()) }
}

/// The address of the terms, for a licence that SPDX lists or that is given as an address.
pub fn licence_url(licence: &str) -> Option<String> {
    let is_address = ["https://", "http://"].iter().any(|scheme| licence.starts_with(scheme));
    if is_address && !licence.contains(char::is_whitespace) {
        return Some(licence.into());
    }
    let name = identifier(licence)?;
    let name = RENAMED.iter().find(|(_, hub)| *hub == name).map_or(&*name, |(spdx, _)| spdx);
    let name = name.strip_suffix('+').map_or(name.into(), |version| format!("{version}-or-later"));
    let listed = spdx::identifiers::LICENSES.iter().find(|listed| listed.name.eq_ignore_ascii_case(&name))?;
    Some(format!("https://spdx.org/licenses/{}.html", listed.name))
}

/// The words in lower case, joined by hyphens. Words in another script would be lost, and may change the terms.
fn identifier(licence: &str) -> Option<String> {
    let words = licence.split(|one: char| !one.is_ascii_alphanumeric() && one != '.' && one != '+');
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    licence.is_ascii().then(|| words.join("-").to_lowercase())
}

pub fn notice(about: &About) -> String {
    let heading = format!("{} {}\nLicence: {}", about.title, about.version, about.license);
    let tool = format!("Built with scenc. {SCORER} is part of scenc, and is licensed under Apache-2.0.");
    let parts = [&*heading, about.credit.trim(), &tool];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}
