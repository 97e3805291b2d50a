//! Runs each case again, and holds its rows and its base against the result.

use std::collections::{BTreeMap, BTreeSet};

use super::faults::{Faults, REBUILD};
use super::messages::MessageChecks;
use super::problems::Problems;
use super::{conversation, targets, turns};
use crate::check::{Contract, RoutineId};
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, Error, shorten};
use crate::limits::ERRORS_SHOWN;
use crate::release::{self, CASES, Case, CaseLine, IDENTITY, MANIFEST, Recipe, Release, Row, StoredSolution};
use crate::value::look_alike::{LookAlikes, collect_json_texts, collect_names};
use crate::value::{Json, Name, Value, first_difference, from_json, json};
use crate::vary::Origin;
use crate::{eval, reply};

pub struct AnswerChecks<'a, Lines> {
    release: &'a Release,
    lines: Lines,
    /// Cases that were passed over in looking for another. A sound release has none.
    passed_over: BTreeMap<String, CaseLine>,
    current: Option<CurrentCase>,
    /// Each base scenario with its answer. They are kept only where the release has variants.
    bases: BTreeMap<Name, (Case, Value)>,
    questions: BTreeSet<Option<RoutineId>>,
    messages: MessageChecks<'a>,
    problems: &'a mut Problems,
    idle: u64,
}

struct DerivedCase {
    case: Case,
    answer: Value,
    /// The options that its rows show.
    options: Option<reply::Options>,
    solution: StoredSolution,
}

struct CurrentCase {
    pair_id: String,
    /// None once its fault was reported.
    derived: Option<DerivedCase>,
    /// The `expected_state` of an earlier row that was found right, so that the other languages need no second check.
    checked: Option<Json>,
}

impl<'a, Lines: Iterator<Item = Result<CaseLine, Diagnostic>>> AnswerChecks<'a, Lines> {
    pub fn new(
        release: &'a Release,
        lines: Lines,
        messages: MessageChecks<'a>,
        problems: &'a mut Problems,
    ) -> Self {
        for (scenario, answer) in messages.shots() {
            problems.note_shot(&release.contract, scenario, answer);
        }

        AnswerChecks {
            release,
            lines,
            passed_over: BTreeMap::new(),
            current: None,
            bases: BTreeMap::new(),
            questions: BTreeSet::new(),
            messages,
            problems,
            idle: 0,
        }
    }

    pub fn check(&mut self, line: u64, row: &Row, faults: &mut Faults) {
        let contract = &self.release.contract;
        let mut current = match self.current.take() {
            Some(current) if current.pair_id == row.pair_id => current,
            _ => {
                let derived =
                    self.derive(row, faults.errors).map_err(|problem| faults.row(line, row, problem)).ok();
                if let Some(DerivedCase { case, answer, options, solution }) = &derived {
                    self.idle += u64::from(solution.is_idle);
                    let outcomes = [
                        self.relate(case, answer, row),
                        conversation::check(self.release, (&case.scenario, options.as_ref()), solution, row),
                        self.messages.check_is_no_shot(&case.scenario, answer),
                    ];
                    outcomes
                        .into_iter()
                        .filter_map(Result::err)
                        .for_each(|problem| faults.row(line, row, problem));
                }
                CurrentCase { pair_id: row.pair_id.clone(), derived, checked: None }
            }
        };
        if let Some(DerivedCase { case, answer, .. }) =
            current.derived.as_ref().filter(|_| current.checked.as_ref() != Some(&row.expected_state))
        {
            let ty = case.scenario.answer_type(contract);
            match from_json(ty, &row.expected_state).map(|given| first_difference(ty, answer, &given)) {
                Ok(None) => current.checked = Some(row.expected_state.clone()),
                Ok(Some(difference)) => faults.row(
                    line,
                    row,
                    format!("`expected_state` is not the answer that the steps give: {difference}"),
                ),
                Err(mismatch) => {
                    let mut texts = Vec::new();
                    collect_names(ty, &mut texts);
                    collect_json_texts(&row.expected_state, &mut texts);
                    let problem = LookAlikes::among(&texts).explain(&mismatch.to_string());
                    faults.row(line, row, format!("`expected_state` does not fit the contract: {problem}"))
                }
            }
        }
        if let Some(DerivedCase { case, answer, options, .. }) = &current.derived {
            let posed = (&case.scenario, options.as_ref());
            let outcomes = [
                targets::check(self.release, posed, answer, row.into()),
                turns::check(self.release, posed, row),
                self.messages.check(&case.scenario, row),
            ];
            outcomes.into_iter().filter_map(Result::err).for_each(|problem| faults.row(line, row, problem));
        }
        self.current = Some(current);
    }

    fn find(&mut self, pair_id: &str, errors: &mut Error) -> Option<CaseLine> {
        if let Some(found) = self.passed_over.remove(pair_id) {
            return Some(found);
        }
        while let Some(line) = self.lines.next().and_then(|line| errors.keep(line)) {
            if line.pair_id == pair_id {
                return Some(line);
            }
            self.passed_over.insert(line.pair_id.clone(), line);
        }
        None
    }

    fn derive(&mut self, row: &Row, errors: &mut Error) -> Result<DerivedCase, String> {
        let contract = &self.release.contract;
        let found = self
            .find(&row.pair_id, errors)
            .ok_or(format!("`{CASES}` has no case for it, or its rows stand apart"))?;
        let (mut case, options) = found.case.map_err(|problem| {
            format!("line {} of `{CASES}` does not fit the contract: {problem}", found.line)
        })?;
        case.complete(contract, &row.family, &row.initial_state)?;
        self.questions.insert(case.scenario.asked());
        let run = eval::run(contract, &case.scenario);
        let answer = run
            .map_err(|error| format!("its steps cannot run: {}", error.messages().collect::<String>()))?
            .answer();
        case.scenario.check_options(contract, &answer).map_err(|problem| problem.message)?;
        if case.origin.is_none() {
            self.problems.note(contract, &case.scenario, &answer);
        }
        Ok(DerivedCase { case, answer, options, solution: found.solution })
    }

    /// Checks what a case says of where it came from.
    fn relate(&mut self, case: &Case, answer: &Value, row: &Row) -> Result<(), String> {
        let contract = &self.release.contract;
        let scenario = &case.scenario;
        let transform = case.origin.as_ref().map_or(IDENTITY, |origin| &origin.transform);
        if row.base_id.as_ref().unwrap_or(&row.pair_id) != case.base()
            || row.transform.as_deref().unwrap_or(IDENTITY) != transform
        {
            return Err(format!("`base_id` or `transform` differs from that of its case in `{CASES}`"));
        }
        if matches!(self.release.manifest.options, Recipe::Generate(_))
            && scenario.name
                != release::generated_name(
                    contract,
                    release::content_hash(contract, scenario),
                    scenario,
                    answer,
                    &json::to_string(scenario.answer_type(contract), answer),
                )
        {
            return Err("its `pair_id` is not the hash of its scenario".into());
        }
        match &case.origin {
            Some(origin) => {
                let base = shorten(&origin.base, 120);
                let found = self
                    .bases
                    .get(&origin.base)
                    .ok_or(format!("its base `{base}` is not a sound base scenario before it"))?;
                check_variant(contract, found, origin, (case, answer)).map_err(|problem| {
                    format!("this variant is not the {transform} of its base `{base}`: {problem}")
                })
            }
            None if row.base_id.is_some() => {
                self.bases.insert(scenario.name.clone(), (case.clone(), answer.clone()));
                Ok(())
            }
            None => Ok(()),
        }
    }

    /// Where there are tools, gives the number of idle cases.
    pub fn finish(mut self, faults: &mut Faults) -> Option<u64> {
        let Release { folder, manifest, contract, .. } = self.release;
        let unread: Vec<CaseLine> =
            self.lines.by_ref().take(ERRORS_SHOWN).filter_map(|line| faults.errors.keep(line)).collect();
        for CaseLine { line, pair_id, .. } in self.passed_over.into_values().chain(unread) {
            let problem = Diagnostic::new(format!(
                "`{}`: this case has no rows, or is repeated",
                shorten(&pair_id, 120)
            ));
            faults.errors.push(problem.on_line(&folder.join(CASES), line).hint(REBUILD));
        }
        for (name, ty) in release::describe_answers(contract, self.questions) {
            if manifest.answer_types.get(&name) != Some(&ty) {
                faults.file(
                    &folder.join(MANIFEST),
                    format!("`answer_types` does not describe the contract's `{name}`"),
                );
            }
        }
        (manifest.protocol.deliver == Delivery::Tools).then_some(self.idle)
    }
}

fn check_variant(
    contract: &Contract,
    (base, base_answer): &(Case, Value),
    Origin { mapping, .. }: &Origin,
    (variant, answer): (&Case, &Value),
) -> Result<(), String> {
    let base = &base.scenario;
    let variant = &variant.scenario;
    let mapped = mapping.apply_to_scenario(contract, base);
    let ty = base.answer_type(contract);
    if let Some(name) = mapping.merged_name(contract, base) {
        return Err(format!("its mapping gives two things the name `{name}`"));
    }
    let problem = if variant.family != base.family {
        "it has another family"
    } else if variant.theme != base.theme {
        "it has another theme"
    } else if variant.options != mapped.options {
        "its mapping gives other options"
    } else if variant.initial != mapped.initial {
        "its mapping gives another initial state"
    } else if release::steps_json(contract, variant) != release::steps_json(contract, &mapped) {
        "its mapping gives other steps"
    } else if release::content_hash(contract, variant) == release::content_hash(contract, base) {
        "it changes nothing"
    } else {
        return first_difference(ty, &mapping.apply(ty, base_answer), answer)
            .map_or(Ok(()), |found| Err(found.to_string()));
    };
    Err(problem.into())
}
