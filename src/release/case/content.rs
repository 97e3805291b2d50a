//! Hashes what a scenario holds, and names a generated scenario by that hash.

use sha2::{Digest, Sha256};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::write::write_steps;
use crate::check::{Contract, Scenario};
use crate::edition::Edition;
use crate::release::digest::hex;
use crate::value::{Field, Name, Value, canonical, json};

/// A scenario's initial state and steps as JSON, which is all of it but its name, family and wording.
#[derive(Default)]
pub struct Content {
    pub initial: String,
    pub steps: String,
    pub hash: u64,
}

impl Content {
    pub fn of(contract: &Contract, scenario: &Scenario) -> Content {
        const USUAL_BYTES: usize = 160;
        let mut initial = String::with_capacity(2 * USUAL_BYTES);
        json::write_fields(&mut initial, contract.shown.fields(), contract.shown_values(&scenario.initial));
        let mut steps = String::with_capacity(USUAL_BYTES * scenario.steps.len());
        write_steps(&mut steps, contract, &scenario.steps);
        Content { hash: hash_of_texts(contract.edition, &initial, &steps), initial, steps }
    }

    /// The hash that it would have under a contract of `edition`, since editions hash differently.
    pub fn hash_in(&self, edition: Edition) -> u64 {
        hash_of_texts(edition, &self.initial, &self.steps)
    }
}

pub fn content_hash(contract: &Contract, scenario: &Scenario) -> u64 {
    Content::of(contract, scenario).hash
}

fn hash_of_texts(edition: Edition, first: &str, second: &str) -> u64 {
    if !edition.names_scenarios_by_sha() {
        return xxh3_64_with_seed(second.as_bytes(), xxh3_64(first.as_bytes()));
    }
    let digest = Sha256::new().chain_update(first).chain_update(second).finalize();
    digest[..8].iter().fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}

/// The `pair_id` of a generated scenario. `content` is its [`content_hash`], and `written` is its answer as JSON.
pub fn generated_name(
    contract: &Contract,
    content: u64,
    scenario: &Scenario,
    answer: &Value,
    written: &str,
) -> Name {
    let mut hash = content;
    if contract.edition.names_scenarios_by_answer() {
        let answer = canonical_json(scenario.answer_type(contract).fields(), answer, written);
        hash = hash_of_texts(contract.edition, &hex(&content.to_be_bytes()), &answer);
    }
    // Fixed options count too, since other options would give the same answer another letter.
    if let Some((ty, options)) = scenario.typed_options(contract) {
        let mut listed = String::new();
        json::write_each(&mut listed, ['[', ']'], options, |out, option| json::write(out, ty, option));
        hash = hash_of_texts(contract.edition, &hex(&hash.to_be_bytes()), &listed);
    }
    ["g-", &hex(&hash.to_be_bytes())].concat().into()
}

/// The answer as JSON, with the members of unordered lists sorted. Sorting keeps the text's length, so the fields
/// after the last one that needs it are copied from `written`.
fn canonical_json(fields: &[Field], answer: &Value, written: &str) -> String {
    let count = fields.iter().rposition(|field| field.ty.has_free_order()).map_or(0, |last| last + 1);
    let values = fields[..count].iter().zip(answer.items()).map(|(field, value)| canonical(&field.ty, value));
    let mut text = String::with_capacity(written.len());
    json::write_fields(&mut text, &fields[..count], &Vec::from_iter(values));
    // Drop the closing brace, since the remaining fields follow.
    text.pop();
    text.push_str(&written[text.len()..]);
    text
}
