//! Writes the release of scenarios that are all in hand.

use std::collections::{BTreeMap, BTreeSet};

use std::path::Path;

use super::given::GivenWording;
use super::header::header;
use super::item::row_texts;
use super::posing::pose_each;
use super::sending::sent_columns;
use super::shots::shots_for;
use super::{Compiled, Posed, Poser, Suite};
use crate::baseline::{self, Solvers, Summary, Tally};
use crate::check::{Contract, Scenario};
use crate::diagnostic::{Diagnostic, Error, Result, listed};
use crate::input::lfs_pointer;
use crate::release::{
    self, Batch, Content, Encoder, MANIFEST, Manifest, Recipe, ReleaseWriter, RowText, WrittenRelease,
    holds_date, is_companion,
};
use crate::reply;
use crate::value::{Name, json};

/// Fails if building would change what `out` holds.
#[expect(clippy::disallowed_methods, reason = "it lists the built folder")]
pub fn check_built(suite: &Suite, wording: Option<&Path>, out: &Path) -> Result<Manifest> {
    let manifest = suite.build_with(wording, None)?.manifest;
    let wanted = manifest.files.iter().map(|(name, digest)| (name.as_str(), digest.sha256.clone()));
    let wanted: BTreeMap<&str, String> =
        wanted.chain([(MANIFEST, release::sha256(&manifest.to_text()))]).collect();
    let is_stale = |name: &str| {
        let found = release::inside(out, name).and_then(|path| release::digest_file(&path));
        found.map_or(true, |found| found.sha256 != wanted[name])
    };
    let held = std::fs::read_dir(out).into_iter().flatten().flatten();
    let mut stale: Vec<String> = held.map(|entry| entry.file_name().to_string_lossy().into()).collect();
    stale.retain(|name| !is_companion(name) && !wanted.contains_key(name.as_str()));
    let mut errors = Error::default();
    for name in wanted.keys().filter(|name| !is_companion(name) && is_stale(name)) {
        match lfs_pointer(&out.join(name)) {
            Some(pointer) => errors.push(pointer),
            None => stale.push(name.to_string()),
        }
    }
    stale.sort();
    if stale.is_empty() {
        return errors.or_ok(manifest);
    }
    let problem = match out.exists() {
        true => {
            format!("`{}` is not what the sources build; these differ: {}", out.display(), listed(stale))
        }
        false => format!("`{}` has not been built", out.display()),
    };
    let hint = "run `scenc build` without `--check`; `scenc diff` compares two releases";
    errors.push(Diagnostic::new(problem).hint(hint));
    Err(errors)
}

/// Writes the release of `cases`. With no `out`, every check runs and nothing is written.
pub fn write_release(
    suite: &Suite,
    cases: &[Compiled],
    recipe: Recipe,
    given: Option<&GivenWording>,
    out: Option<&Path>,
) -> Result<WrittenRelease> {
    if cases.is_empty() {
        let hint = "add `scenario NAME { … }` to a `.scn` file; `scenc generate` needs only the contract";
        return Err(Diagnostic::new("the suite has no scenarios")
            .in_file(&suite.location.settings_path())
            .hint(hint)
            .into());
    }
    let questions: Vec<_> = cases.iter().map(|one| one.case.scenario.asked()).collect();
    let poser = Poser::new(suite, &questions, suite.files.settings.seed.into())?;
    let all_posed = pose_each(&poser, cases)?;
    let has_dates = cases.iter().any(|one| has_date(&suite.contract, one));
    let shots = shots_for(suite, cases)?;
    let mut header = header(suite, recipe, questions, has_dates, &poser, &shots)?;
    header.has_variants = cases.iter().any(|one| one.case.origin.is_some());
    // A reader of format 1 would ignore fixed options, and so verify less than it claims.
    if cases.iter().any(|one| one.case.scenario.options.is_some()) {
        header.format = 2;
    }
    if let Some(given) = given {
        header.about.wording = given.origin();
    }
    let mut writer = ReleaseWriter::create(&suite.contract, &header, out)?;
    let mut encoder = Encoder::new(&suite.contract, &header);
    let mut batch = Batch::default();
    let mut errors = repeated_ids(suite, cases);
    let mut prompt_owners = BTreeMap::new();
    for (compiled, posed) in cases.iter().zip(&all_posed) {
        let Compiled { case, answer_json, instructions, .. } = compiled;
        let scenario = &case.scenario;
        let mut texts: Vec<RowText> = row_texts(suite, scenario, instructions, posed).collect();
        if let Some(given) = given {
            errors.keep(given.replace(&mut texts, &scenario.name, &header.about.languages));
        }
        let sent = sent_columns(suite, compiled, texts.iter().copied(), &shots.before(suite, scenario)?);
        batch.clear();
        errors.keep(encoder.add(
            &mut batch,
            Content::of(&suite.contract, scenario),
            (scenario, case.origin.as_ref(), posed.options.as_ref()),
            answer_json,
            texts.into_iter(),
            &sent,
        ));
        errors.keep(claim_prompts(scenario, &batch, &mut prompt_owners));
        writer.append(&batch, |_| true)?;
    }
    let problems: BTreeSet<u64> = cases.iter().map(|one| one.fingerprint(&suite.contract)).collect();
    errors.or_ok(writer)?.finish(problems.len() as u64, baselines(&suite.contract, cases, &all_posed))
}

/// Notes that the prompts in `batch` belong to this scenario. Fails if one belongs to another already.
fn claim_prompts<'s>(
    scenario: &'s Scenario,
    batch: &Batch,
    owners: &mut BTreeMap<u64, &'s Name>,
) -> Result<(), Diagnostic> {
    for hash in batch.entries.iter().flat_map(|entry| &entry.prompts) {
        let first = *owners.entry(*hash).or_insert(&scenario.name);
        if *first != scenario.name {
            let problem = Diagnostic::new(format!("`{}` has the same prompt as `{first}`", scenario.name));
            return Err(problem.hint("change one of them, or remove it").or_at(scenario.span.as_ref()));
        }
    }
    Ok(())
}

fn baselines(contract: &Contract, cases: &[Compiled], all_posed: &[Posed]) -> Summary {
    let solvers = Solvers::new(contract);
    let mut tally = Tally::default();
    for (Compiled { case, answer, .. }, posed) in cases.iter().zip(all_posed).take(baseline::SAMPLE as usize)
    {
        let options = reply::Options::listed(posed.options.as_ref());
        tally.add(contract, solvers.attempt(&case.scenario, answer, options));
    }
    tally.summary(&solvers)
}

fn has_date(contract: &Contract, Compiled { case, answer_json, .. }: &Compiled) -> bool {
    let scenario = &case.scenario;
    holds_date(&format!("\"{} \"{}", scenario.name, scenario.family))
        || holds_date(&json::to_string(&contract.shown, &scenario.shown(contract)))
        || holds_date(answer_json)
}

/// An id joins a name and a language with `-`, so `a-b` in the language `c` clashes with `a` in `b-c`.
fn repeated_ids(suite: &Suite, cases: &[Compiled]) -> Error {
    let mut errors = Error::default();
    let mut ids = BTreeMap::new();
    for scenario in cases.iter().map(|one| &one.case.scenario) {
        for language in suite.languages() {
            let id = format!("{}-{language}", scenario.name);
            if let Some(first) = ids.insert(id.clone(), &scenario.name) {
                let problem =
                    Diagnostic::new(format!("`{first}` and `{}` both give the id `{id}`", scenario.name));
                errors.push(problem.hint("rename one of them").or_at(scenario.span.as_ref()));
            }
        }
    }
    errors
}
