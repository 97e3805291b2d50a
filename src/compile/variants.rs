//! The variants that `suite.yaml` declares, and those that `vary` draws.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::build::write_release;
use super::languages::{choose_languages, keep_languages};
use super::passages::Passages;
use super::{Compiled, Suite};
use crate::check::{Contract, Scenario};
use crate::diagnostic::{Error, Result, suggestion};
use crate::eval;
use crate::random::Seed;
use crate::release::{Case, Recipe, WrittenRelease, content_hash};
use crate::suite::{DeclaredVariant, Settings};
use crate::value::Name;
use crate::vary::{
    Flaw, Mapping, MappingSource, Origin, Prompt, Transform, draw_mapping, make_variant, map_own_mistakes,
};
use crate::wording::{Seeds, Worder, Wording};

/// After this many flawed draws in a row, a scenario is taken to have no more variants.
const ATTEMPTS: usize = 12;

pub struct VaryOptions {
    pub transforms: Vec<Transform>,
    pub count: u64,
    pub seed: u64,
    /// If empty, all the suite's languages.
    pub languages: Vec<String>,
}

/// Makes variants that repeat no scenario before them.
struct Variants<'a> {
    contract: &'a Contract,
    passages: Passages<'a>,
    contents: BTreeMap<u64, Name>,
    names: BTreeSet<Name>,
    /// The names of the suite's own variants, by content.
    declared: BTreeMap<u64, Name>,
}

/// A scenario to vary, with its prompt in each language.
struct Base<'a> {
    scenario: &'a Scenario,
    prompts: Vec<Prompt<'a>>,
}

impl<'a> Variants<'a> {
    fn after(contract: &'a Contract, wording: Option<&'a Wording>, bases: &[Compiled]) -> Self {
        let scenarios = || bases.iter().map(|one| &one.case.scenario);
        Variants {
            contract,
            passages: Passages::new(contract, wording),
            contents: scenarios().map(|base| (content_hash(contract, base), base.name.clone())).collect(),
            names: scenarios().map(|base| base.name.clone()).collect(),
            declared: BTreeMap::new(),
        }
    }

    fn base(&mut self, scenario: &'a Scenario) -> Base<'a> {
        Base { scenario, prompts: self.passages.of(scenario, scenario) }
    }

    fn make(
        &mut self,
        Base { scenario: base, prompts }: &Base,
        name: Name,
        transform: &Transform,
        mut mapping: Mapping,
        source: MappingSource,
    ) -> Result<Result<Case, Flaw>> {
        if !base.mistakes.is_empty() {
            let run = eval::run(self.contract, base)?;
            if let Err(flaw) = map_own_mistakes(base, &run, prompts, source, &mut mapping) {
                return Ok(Err(flaw));
            }
        }
        let origin = Origin { base: base.name.clone(), transform: transform.label(), mapping };
        Ok(make_variant(self.contract, base, name, &origin)?.and_then(|mut scenario| {
            let content = content_hash(self.contract, &scenario);
            if let Some(first) = self.contents.get(&content) {
                return Err(Flaw::Repeats(first.clone()));
            }
            if let Some(mention) = self.passages.stale_mention(base, prompts, &scenario, &origin.mapping) {
                return Err(Flaw::StaleText(mention));
            }
            // Under another name, it would share its prompt with the suite's own release.
            scenario.name = self.declared.remove(&content).unwrap_or(scenario.name);
            self.contents.insert(content, scenario.name.clone());
            self.names.insert(scenario.name.clone());
            Ok(Case { scenario, origin: Some(origin) })
        }))
    }

    fn declare(
        &mut self,
        declared: &DeclaredVariant,
        base: &'a Scenario,
        seed: u64,
        errors: &mut Error,
    ) -> Option<Case> {
        let DeclaredVariant { node, transform, .. } = declared;
        let types = transform.types(self.contract).map_err(|problem| node.report(problem, errors)).ok()?;
        let mapping = match &declared.mapping {
            Some((json, node)) => Mapping::from_json(self.contract, transform, json)
                .map_err(|problem| node.report(problem, errors))
                .ok()?,
            None => {
                let mut random = seed_for(declared.seed.unwrap_or(seed), base, transform).stream(0);
                errors.keep(draw_mapping(self.contract, base, &types, &self.passages, &mut random))?
            }
        };
        let name = Name::from(declared.name.clone().unwrap_or_else(|| stem(base, transform)));
        if self.names.contains(&name) {
            node.refuse(
                format!("there is already a scenario `{name}`"),
                "give this variant a `name`",
                errors,
            );
            return None;
        }
        let source = if declared.mapping.is_some() { MappingSource::Written } else { MappingSource::Drawn };
        let base = self.base(base);
        let made = errors.keep(self.make(&base, name.clone(), transform, mapping, source))?;
        made.map_err(|flaw| node.refuse(format!("the variant `{name}` {flaw}"), flaw.hint(), errors)).ok()
    }

    /// Up to `count` variants, and why there are no more.
    fn draw(
        &mut self,
        base: &Base,
        transform: &Transform,
        options: &VaryOptions,
    ) -> Result<(Vec<Case>, Option<Flaw>)> {
        let types = transform.types(self.contract)?;
        let seed = seed_for(options.seed, base.scenario, transform);
        let stem = stem(base.scenario, transform);
        let mut cases = Vec::new();
        let mut failures = 0;
        let mut number = 1;
        for draw in 0.. {
            if cases.len() as u64 == options.count {
                break;
            }
            let named = |number: u64| Name::from(format!("{stem}-{number}"));
            while self.names.contains(&named(number)) {
                number += 1;
            }
            let mapping =
                draw_mapping(self.contract, base.scenario, &types, &self.passages, &mut seed.stream(draw))?;
            match self.make(base, named(number), transform, mapping, MappingSource::Drawn)? {
                Ok(case) => {
                    cases.push(case);
                    failures = 0;
                }
                Err(flaw) if failures == ATTEMPTS => return Ok((cases, Some(flaw))),
                Err(_) => failures += 1,
            }
        }
        Ok((cases, None))
    }
}

fn stem(base: &Scenario, transform: &Transform) -> String {
    format!("{}-{}", base.name, transform.label().replace('+', "-"))
}

/// A scenario's variants do not depend on the other scenarios.
fn seed_for(seed: u64, base: &Scenario, transform: &Transform) -> Seed {
    Seed::new(seed.into(), &format!("vary {} {transform}", base.name))
}

/// The variants that `suite.yaml` declares. Unless `are_all_there`, a missing base is not reported, since
/// an earlier error may have removed it.
pub fn declared(
    contract: &Contract,
    wording: Option<&Wording>,
    settings: &Settings,
    bases: &[Compiled],
    are_all_there: bool,
    errors: &mut Error,
) -> Vec<Case> {
    if settings.variants.is_empty() {
        return Vec::new();
    }
    let by_name: BTreeMap<&str, &Scenario> =
        bases.iter().map(|one| (&*one.case.scenario.name, &one.case.scenario)).collect();
    let mut variants = Variants::after(contract, wording, bases);
    let mut cases = Vec::new();
    for declared in &settings.variants {
        let (name, node) = &declared.base;
        match by_name.get(name.as_str()) {
            Some(base) => cases.extend(variants.declare(declared, base, settings.seed, errors)),
            None if are_all_there => {
                node.refuse(
                    format!("there is no scenario `{name}`"),
                    suggestion(name, by_name.keys().copied()),
                    errors,
                );
            }
            None => {}
        }
    }
    cases
}

/// The number of variants that were skipped, by reason.
type Skipped = BTreeMap<&'static str, u64>;

/// Writes a release of the written scenarios, with variants that are drawn for each.
pub fn vary(mut suite: Suite, options: &VaryOptions, out: &Path) -> Result<(WrittenRelease, Skipped)> {
    choose_languages(&suite, &options.languages)?;
    // The wording in any language may rule a variant out, so the languages are dropped only afterwards.
    let (cases, skipped) = with_drawn_variants(&suite, options)?;
    suite.cases = cases;
    keep_languages(&mut suite, &options.languages)?;
    let transforms = options.transforms.iter().map(ToString::to_string).collect();
    let recorded = Recipe::Vary { transforms, count: options.count, seed: options.seed };
    Ok((write_release(&suite, &suite.cases, recorded, None, Some(out))?, skipped))
}

fn with_drawn_variants(suite: &Suite, options: &VaryOptions) -> Result<(Vec<Compiled>, Skipped)> {
    let (bases, declared) =
        suite.cases.split_at(suite.cases.partition_point(|one| one.case.origin.is_none()));
    let mut variants = Variants::after(&suite.contract, Some(&suite.wording), bases);
    let mut worder = Worder::new(&suite.contract, &suite.wording);
    for scenario in declared.iter().map(|one| &one.case.scenario) {
        variants.names.insert(scenario.name.clone());
        variants.declared.insert(content_hash(&suite.contract, scenario), scenario.name.clone());
    }
    let mut cases = bases.to_vec();
    let mut skipped = BTreeMap::<_, u64>::new();
    for base in bases.iter().map(|one| &one.case.scenario) {
        let worded = variants.base(base);
        for transform in &options.transforms {
            let (drawn, flaw) = variants.draw(&worded, transform, options)?;
            if let Some(flaw) = flaw {
                let count = skipped.entry(flaw.kind()).or_default();
                *count = count.saturating_add(options.count - drawn.len() as u64);
            }
            for case in drawn {
                let seeds = Seeds::Given(worder.seeds_of(base));
                let answer = eval::replay(&suite.contract, &case.scenario)?.answer();
                cases.push(Compiled::new(case, answer, &mut worder, seeds)?);
            }
        }
    }
    Ok((cases, skipped))
}
