//! Writes the release of scenarios that are all in hand.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;

use super::given::GivenWording;
use super::{Compiled, Posed, Poser, Suite, Turns};
use crate::baseline::{self, Solvers, Summary, Tally};
use crate::diagnostic::{Diagnostic, Error, Result, listed};
use crate::input::lfs_pointer;
use crate::release::{
    self, Batch, Content, Encoder, MANIFEST, Manifest, Recipe, Release, ReleaseWriter, RowText,
    WrittenRelease, holds_date, is_companion,
};
use crate::reply;
use crate::value::json;

impl Suite {
    /// Writes the release to `out`, which must be absent, empty or an earlier release. A `.git`
    /// and its like stay as they are.
    ///
    /// A file of the earlier release that was edited is first copied to `.NAME.edited-N` beside
    /// `out`, and a warning on standard error says so.
    pub fn build(&self, out: impl AsRef<Path>) -> Result<Release> {
        for warning in self.build_with(None, Some(out.as_ref()))?.warnings {
            let _ = writeln!(io::stderr(), "{}", warning.render_as_warning(false));
        }
        Release::open(out)
    }

    /// `wording` is a file of published rows. With no `out`, every check runs and nothing is written.
    pub(crate) fn build_with(&self, wording: Option<&Path>, out: Option<&Path>) -> Result<WrittenRelease> {
        let given = wording.map(|path| GivenWording::read(path, self)).transpose()?;
        self.write(&self.cases, Recipe::Build, given.as_ref(), out)
    }

    /// Fails if building would change what `out` holds.
    #[expect(clippy::disallowed_methods, reason = "it lists the built folder")]
    pub(crate) fn check_built(&self, wording: Option<&Path>, out: &Path) -> Result<Manifest> {
        let manifest = self.build_with(wording, None)?.manifest;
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
        let problem = match out.exists() {
            _ if stale.is_empty() => return errors.or_ok(manifest),
            true => {
                format!("`{}` is not what the sources build; these differ: {}", out.display(), listed(stale))
            }
            false => format!("`{}` has not been built", out.display()),
        };
        let hint = "run `scenc build` without `--check`; `scenc diff` compares two releases";
        errors.push(Diagnostic::new(problem).hint(hint));
        Err(errors)
    }

    pub(super) fn write(
        &self,
        cases: &[Compiled],
        options: Recipe,
        given: Option<&GivenWording>,
        out: Option<&Path>,
    ) -> Result<WrittenRelease> {
        if cases.is_empty() {
            let hint = "add `scenario NAME { … }` to a `.scn` file; `scenc generate` needs only the contract";
            return Err(Diagnostic::new("the suite has no scenarios")
                .in_file(&self.location.settings_path())
                .hint(hint)
                .into());
        }
        let questions: Vec<_> = cases.iter().map(|one| one.case.scenario.asked()).collect();
        let poser = Poser::new(self, &questions, self.files.settings.seed.into())?;
        let all_posed = pose_each(&poser, cases)?;
        let has_dates = cases.iter().any(|one| self.has_date(one));
        let shots = self.shots_for(cases)?;
        let mut header = self.header(options, questions, has_dates, &poser, &shots)?;
        header.has_variants = cases.iter().any(|one| one.case.origin.is_some());
        // A reader of format 1 would pass over the options, and so check less than it says.
        if cases.iter().any(|one| one.case.scenario.options.is_some()) {
            header.format = 2;
        }
        if let Some(given) = given {
            header.about.wording = given.origin();
        }
        let mut writer = ReleaseWriter::create(&self.contract, &header, out)?;
        let (mut encoder, mut batch) = (Encoder::new(&self.contract, &header), Batch::default());
        let (mut errors, mut prompts) = (self.repeated_ids(cases), BTreeMap::new());
        for (compiled, posed) in cases.iter().zip(&all_posed) {
            let Compiled { case, answer_json, instructions, .. } = compiled;
            let scenario = &case.scenario;
            let mut texts: Vec<RowText> = self.texts(scenario, instructions, posed).collect();
            if let Some(given) = given {
                errors.keep(given.replace(&mut texts, &scenario.name, &header.about.languages));
            }
            let sent = self.sent_columns(compiled, texts.iter().copied(), &shots.before(self, scenario)?);
            batch.clear();
            errors.keep(encoder.add(
                &mut batch,
                Content::of(&self.contract, scenario),
                (scenario, case.origin.as_ref(), posed.options.as_ref()),
                answer_json,
                texts.into_iter(),
                &sent,
            ));
            let mut owners = batch
                .entries
                .iter()
                .flat_map(|entry| &entry.prompts)
                .map(|hash| *prompts.entry(*hash).or_insert(&scenario.name));
            if let Some(first) = owners.find(|first| **first != scenario.name) {
                let problem =
                    Diagnostic::new(format!("`{}` has the same prompt as `{first}`", scenario.name));
                errors.push(problem.hint("change one of them, or remove it").or_at(scenario.span.as_ref()));
            }
            writer.append(&batch, |_| true)?;
        }
        let problems: BTreeSet<u64> = cases.iter().map(|one| one.fingerprint(&self.contract)).collect();
        errors.or_ok(writer)?.finish(problems.len() as u64, self.baselines(cases, &all_posed))
    }

    fn baselines(&self, cases: &[Compiled], all_posed: &[Posed]) -> Summary {
        let solvers = Solvers::new(&self.contract);
        let mut tally = Tally::default();
        for (Compiled { case, answer, .. }, posed) in
            cases.iter().zip(all_posed).take(baseline::SAMPLE as usize)
        {
            tally.add(
                &self.contract,
                solvers.attempt(&case.scenario, answer, reply::Options::listed(posed.options.as_ref())),
            );
        }
        tally.summary(&solvers)
    }

    /// What the form of reply adds to each of its own cases.
    pub(crate) fn posed_cases(&self) -> Result<Vec<Posed>> {
        let questions: Vec<_> = self.cases.iter().map(|one| one.case.scenario.asked()).collect();
        pose_each(&Poser::new(self, &questions, self.files.settings.seed.into())?, &self.cases)
    }

    /// As [`Suite::posed_cases`], for one. A fault in another does not keep it from being shown.
    pub(super) fn posed_case(&self, wanted: &Compiled) -> Result<Posed> {
        let poser = Poser::new(self, &[wanted.case.scenario.asked()], self.files.settings.seed.into())?;
        let mut turns = Turns::default();
        // Its letter depends on how many scenarios came before it.
        for earlier in self.cases.iter().take_while(|one| !std::ptr::eq(*one, wanted)) {
            drop(poser.pose_written(earlier, &mut turns));
        }
        Ok(poser.pose_written(wanted, &mut turns)?)
    }

    fn has_date(&self, Compiled { case, answer_json, .. }: &Compiled) -> bool {
        let (contract, scenario) = (&self.contract, &case.scenario);
        holds_date(&format!("\"{} \"{}", scenario.name, scenario.family))
            || holds_date(&json::to_string(&contract.shown, &scenario.shown(contract)))
            || holds_date(answer_json)
    }

    /// `a-b` in the language `c` and `a` in `b-c` would be one id.
    fn repeated_ids(&self, cases: &[Compiled]) -> Error {
        let (mut errors, mut ids) = (Error::default(), BTreeMap::new());
        for scenario in cases.iter().map(|one| &one.case.scenario) {
            for id in self
                .files
                .settings
                .about
                .languages
                .iter()
                .map(|language| format!("{}-{language}", scenario.name))
            {
                if let Some(first) = ids.insert(id.clone(), &scenario.name) {
                    let problem =
                        Diagnostic::new(format!("`{first}` and `{}` both give the id `{id}`", scenario.name));
                    errors.push(problem.hint("rename one of them").or_at(scenario.span.as_ref()));
                }
            }
        }
        errors
    }
}

fn pose_each(poser: &Poser, cases: &[Compiled]) -> Result<Vec<Posed>> {
    let (mut errors, mut turns) = (Error::default(), Turns::default());
    let posed =
        |one| poser.pose_written(one, &mut turns).map_err(|fault| errors.push_unless_placed(fault)).ok();
    let all = cases.iter().filter_map(posed).collect();
    errors.or_ok(all)
}
