//! One scenario step by step: its wording, what it changed, its result; then what is sent, and the answer.

use super::case::{base_of, sentences};
use super::effects::Effect;
use super::item::{prompt, row_texts};
use super::posing::posed_case;
use super::sending::sent;
use super::shots::shots_for;
use super::transcript::Transcript;
use super::{Compiled, Suite, characters, languages};
use crate::check::Contract;
use crate::delivery::{Delivery, Protocol, Solved, first_wrong_turn, solve};
use crate::diagnostic::{Diagnostic, Result, printable, shorten, suggestion};
use crate::eval::{self, Machine};
use crate::mistake::{Reading, mistaken_answer, readings_of};
use crate::release::{Pair, Release, Row, step_sentences};
use crate::reply::{Options, target_of};
use crate::value::{first_difference, from_json, json, same_answer};

const UNTOLD: &str = "(the row does not show where this step's words start and end; see the prompt)";

/// A scenario of a suite or a release, in the chosen languages.
pub struct Shown<'a> {
    contract: &'a Contract,
    pub compiled: Compiled,
    tellings: Vec<Telling>,
    options: Option<Options>,
    protocol: Protocol,
    is_wording_given: bool,
}

/// The scenario in one language.
struct Telling {
    /// For each step, its words, where they are known.
    sentences: Vec<Option<String>>,
    transcript: Transcript,
}

impl<'a> Shown<'a> {
    /// `id` names a scenario, or a row, whose language is then chosen unless `languages` has any.
    pub fn in_suite(suite: &'a Suite, id: &str, languages: &[String]) -> Result<Self> {
        let known = &suite.files.settings.about.languages;
        let named = |name: &str| suite.cases.iter().find(|one| one.case.scenario.name == name);
        let as_row = |language: &'a String| {
            Some((named(id.strip_suffix(language)?.strip_suffix('-')?)?, Some(language)))
        };
        let Some((compiled, row_language)) =
            named(id).map(|one| (one, None)).or_else(|| known.iter().find_map(as_row))
        else {
            let hint = suggestion(id, suite.cases.iter().map(|one| &*one.case.scenario.name));
            return Err(Diagnostic::new(format!("the suite has no scenario `{id}`")).hint(hint).into());
        };
        let chosen = languages::choose(known, wanted(languages, row_language), "the suite")?;
        let scenario = &compiled.case.scenario;
        let posed = posed_case(suite, compiled)?;
        let mut tellings = Vec::new();
        let shots = shots_for(suite, &suite.cases)?;
        let shots = shots.before(suite, scenario)?;
        for (at, text) in row_texts(suite, scenario, &compiled.instructions, &posed).enumerate() {
            let transcript = Transcript {
                language: known[at].clone(),
                preamble: text.preamble.into(),
                prompt: prompt(suite, scenario, at, text.instruction),
                target: text.target.map(String::from),
                sent: sent(suite, compiled, (at, at), text, &shots),
                tools: suite.wording.languages[at].tools().to_vec(),
            };
            tellings.push(Telling { sentences: Vec::new(), transcript });
        }
        let base = base_of(&compiled.case, &suite.cases);
        for (telling, own) in
            tellings.iter_mut().zip(sentences(&suite.contract, &suite.wording, scenario, base)?)
        {
            telling.sentences = own.into_iter().map(Some).collect();
        }
        languages::retain(&mut tellings, &chosen);
        Ok(Shown {
            contract: &suite.contract,
            compiled: compiled.clone(),
            tellings,
            options: posed.options,
            protocol: suite.protocol,
            is_wording_given: false,
        })
    }

    /// As [`Shown::in_suite`]. A release has no phrasebooks, so the words come from its rows.
    pub fn in_release(release: &'a Release, id: &str, languages: &[String]) -> Result<Self> {
        let contract = &release.contract;
        let about = &release.manifest.about;
        let Pair { case, options, mut rows } = find_pair(release, id)?;
        let scenario = &case.scenario;
        let answer = eval::run(contract, scenario)?.answer();
        let ty = scenario.answer_type(contract);
        let is_right =
            |row: &&Row| from_json(ty, &row.expected_state).is_ok_and(|held| same_answer(ty, &answer, &held));
        if let Some(row) = rows.iter().find(|row| !is_right(row)) {
            return Err(release.damaged(&row.id, "its steps do not give its `expected_state`").into());
        }
        let row_language = rows.iter().find(|row| row.id == id).map(|row| &row.instruction_language);
        let chosen = languages::choose(&about.languages, wanted(languages, row_language), "the release")?;
        languages::retain(&mut rows, &chosen);
        let telling = |mut row: Row| {
            row.instruction.truncate(release.without_options(&row, options.as_ref()).len());
            Telling {
                sentences: step_sentences(&release.manifest, &row, scenario),
                transcript: Transcript {
                    sent: row.sent(),
                    tools: release.tools_of(&row).to_vec(),
                    language: row.instruction_language,
                    preamble: row.preamble,
                    prompt: row.prompt,
                    target: row.target,
                },
            }
        };
        let tellings = rows.into_iter().map(telling).collect();
        let compiled = Compiled::unworded(contract, case, answer);
        Ok(Shown {
            contract,
            compiled,
            tellings,
            options,
            protocol: release.manifest.protocol,
            is_wording_given: about.wording.taken_as_given,
        })
    }

    pub fn source(&self) -> String {
        let mut scenario = self.compiled.case.scenario.clone();
        if let Some(options) = &self.options {
            options.fix_in(&mut scenario);
        }
        scenario.source(self.contract)
    }

    pub fn step_by_step(&self) -> Result<String> {
        let Shown { contract, compiled, .. } = self;
        let scenario = &compiled.case.scenario;
        let mut out = format!("scenario {}, family {}\n", scenario.name, scenario.family);
        if let Some(origin) = &compiled.case.origin {
            let mapping = json::untyped_to_string(&origin.mapping.to_json());
            out += &format!("{} of {}: {mapping}\n", origin.transform, origin.base);
        }
        out += &format!("initial state: {}\n", json::to_string(&contract.shown, &scenario.shown(contract)));
        out += &self.steps()?;
        let look_alikes = characters::look_alikes_in(contract, compiled);
        out = characters::legible(&look_alikes, &out);
        out.extend(look_alikes.twins().iter().map(|twins| format!("\nnote: {twins}\n")));
        if self.is_wording_given {
            out +=
                "\nnote: the wording was taken as given, and is matched to the steps only by its numbers\n";
        }
        let solution = solve(contract, scenario, self.protocol)?;
        out.extend(self.tellings.iter().map(|telling| telling.transcript.to_text(&solution)));
        let answer = &compiled.answer_json;
        out += &format!("\n--- answer ---\n{}\n", characters::legible(&look_alikes, answer));
        out += &self.mistakes(&solution)?;
        Ok(printable(&out))
    }

    fn steps(&self) -> Result<String> {
        let contract = self.contract;
        let scenario = &self.compiled.case.scenario;
        let mut out = String::new();
        let mut machine = Machine::new(contract, scenario.initial.clone());
        let mut number = 0;
        for (at, step) in scenario.steps.iter().enumerate() {
            number += usize::from(step.is_numbered());
            let label = if step.is_numbered() { format!("step {number}: ") } else { String::new() };
            out += &format!("\n{label}{}\n", step.source_text(contract));
            for Telling { sentences, transcript: Transcript { language, .. } } in &self.tellings {
                out += &format!("  {language:<7} {}\n", sentences[at].as_deref().unwrap_or(UNTOLD));
            }
            let effect = Effect::of(step, &mut machine)?;
            out.extend(effect.changes.iter().map(|change| format!("  effect  {change}\n")));
            out.extend(effect.result.map(|result| format!("  result  {result}\n")));
        }
        Ok(out)
    }

    fn mistakes(&self, solution: &[Solved]) -> Result<String> {
        let Shown { contract, compiled, protocol, .. } = self;
        let scenario = &compiled.case.scenario;
        let ty = scenario.answer_type(contract);
        let run = eval::run(contract, scenario)?;
        let describe = |reading: Reading| match (reading, protocol.deliver) {
            (Reading::Contract(mistake), Delivery::Turns | Delivery::Tools) => {
                let turn = first_wrong_turn(contract, scenario, *protocol, solution, mistake)?;
                Some(format!("{}: goes wrong in turn {turn}\n", mistake.name))
            }
            (_, Delivery::Tools) => None,
            _ => {
                let answer = reading.exposure(scenario, &run)?;
                let difference = first_difference(ty, &compiled.answer, &answer)?;
                let place = self.options.as_ref().and_then(|all| all.place_of(ty, &answer));
                let option =
                    place.map(|place| format!(", the option {}", target_of(place))).unwrap_or_default();
                Some(format!("{}{option}: {difference}\n", reading.name()))
            }
        };
        let mut out: String = readings_of(contract, scenario).filter_map(describe).collect();
        if !out.is_empty() {
            out.insert_str(0, "\n--- mistakes that it exposes ---\n");
        }
        for mistake in &contract.mistakes {
            if let Err(fault) = mistaken_answer(contract, scenario, mistake) {
                out += &format!("\nthe mistake {} cannot run here: {}\n", mistake.name, fault.summary());
            }
        }
        Ok(out)
    }
}

fn wanted<'l>(languages: &'l [String], row_language: Option<&'l String>) -> &'l [String] {
    row_language.filter(|_| languages.is_empty()).map_or(languages, std::slice::from_ref)
}

/// Finds the scenario with this name, or else the one that has a row with this id.
fn find_pair(release: &Release, id: &str) -> Result<Pair> {
    let mut with_row = None;
    for pair in release.pairs_named(id)? {
        let pair = pair?;
        if pair.case.scenario.name == id {
            return Ok(pair);
        }
        with_row.get_or_insert(pair);
    }
    with_row.ok_or_else(|| no_such_id(release, id).into())
}

/// Only the first names are searched for a near one, since a release may have millions.
fn no_such_id(release: &Release, id: &str) -> Diagnostic {
    const SEARCHED: usize = 2000;
    let cases = release.cases().into_iter().flatten().take(SEARCHED).map_while(Result::ok);
    let names: Vec<String> = cases.map(|line| line.pair_id).collect();
    let hint = match names.len() < SEARCHED {
        true => suggestion(id, names.iter().map(String::as_str)),
        false => format!("give the `pair_id` or `id` of a row, such as `{}`", shorten(&names[0], 80)),
    };
    Diagnostic::new(format!("the release has no scenario or row `{}`", shorten(id, 120))).hint(hint)
}
