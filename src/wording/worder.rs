//! Words a scenario step by step, in every language at once, and checks each line as it is written.

use std::cell::{OnceCell, RefCell};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::clause::{Clause, States};
use super::memo::{Memo, write_content};
use super::slot::Slot;
use super::soundness::{Checker, Claim, Claims, Findings, Line};
use super::speaker::{Keys, Ready, Speaker, Spoken, too_long};
use super::{Language, Wording};
use crate::check::{Contract, Say, Scenario, Step};
use crate::diagnostic::{Diagnostic, Warnings, suggestion};
use crate::limits::PROMPT_BYTES;
use crate::value::{Value, json};

/// One thread's wording of one scenario at a time.
pub struct Worder<'a> {
    pub contract: &'a Contract,
    wording: &'a Wording,
    /// Those that it writes.
    languages: &'a [Language],
    /// Whether the words of a step can depend on the state before it.
    pub reads_state: bool,
    /// The instruction so far, in each language.
    pub instructions: Vec<String>,
    memos: Vec<RefCell<Memo>>,
    ready: RefCell<Ready>,
    keys: Keys,
    /// In each language whose steps may run together, the last line, and whether the proofs cover it.
    last_lines: Vec<Option<(Line, bool)>>,
    findings: Findings,
    checks: Checks,
    /// What chooses the phrasings of each step to come, the next one last.
    seeds: Vec<u64>,
    numbered: i64,
}

enum Checks {
    All(Claims),
    /// The caller admits the claims, so that those of several threads come in order.
    LeavingClaims,
    None,
}

impl<'a> Worder<'a> {
    pub fn new(contract: &'a Contract, wording: &'a Wording) -> Self {
        Worder::with(Checks::All(Claims::default()), contract, wording, &wording.languages)
    }

    /// For only the language at this position.
    pub fn in_language(contract: &'a Contract, wording: &'a Wording, at: usize) -> Self {
        Worder::with(Checks::All(Claims::default()), contract, wording, &wording.languages[at..=at])
    }

    /// One of several. Its caller must admit what [`Worder::take_claims`] gives.
    pub fn for_one_thread(contract: &'a Contract, wording: &'a Wording) -> Self {
        Worder::with(Checks::LeavingClaims, contract, wording, &wording.languages)
    }

    /// For texts that go into no row.
    pub fn unchecked(contract: &'a Contract, wording: &'a Wording) -> Self {
        Worder::with(Checks::None, contract, wording, &wording.languages)
    }

    fn with(checks: Checks, contract: &'a Contract, wording: &'a Wording, languages: &'a [Language]) -> Self {
        let mut phrasings = languages.iter().flat_map(|language| &language.catalogue.phrasings);
        Worder {
            contract,
            wording,
            languages,
            reads_state: !contract.has_operations() || phrasings.any(|phrasing| phrasing.depends_on_state()),
            instructions: languages.iter().map(|_| String::new()).collect(),
            memos: languages.iter().map(|_| Default::default()).collect(),
            ready: RefCell::default(),
            keys: Keys::new(contract, languages),
            last_lines: languages.iter().map(|_| None).collect(),
            findings: Findings::default(),
            checks,
            seeds: Vec::new(),
            numbered: 0,
        }
    }

    pub fn take_claims(&mut self) -> Vec<Claim> {
        std::mem::take(&mut self.findings.claims)
    }

    pub fn take_warnings(&mut self) -> Warnings {
        std::mem::take(&mut self.findings.warnings)
    }

    /// Phrasings are chosen by `base`, which is the scenario itself unless that is a variant of it.
    pub fn begin(&mut self, scenario: &Scenario, base: &Scenario) -> Result<(), Diagnostic> {
        self.begin_with_seeds(scenario, self.seeds_of(base))
    }

    /// `seeds` has what chooses the phrasings of each step.
    pub fn begin_with_seeds(&mut self, scenario: &Scenario, mut seeds: Vec<u64>) -> Result<(), Diagnostic> {
        seeds.reverse();
        self.seeds = seeds;
        self.numbered = 0;
        self.instructions.iter_mut().for_each(String::clear);
        self.last_lines.iter_mut().for_each(|line| *line = None);
        let mut initial = None;
        for (at, language) in self.languages.iter().enumerate() {
            let Some(form) =
                language.catalogue.find(&Slot::Initial, None).and_then(|choices| choices.forms.first())
            else {
                continue;
            };
            let clause = &*initial.get_or_insert_with(|| Clause::initial(self.contract, &scenario.initial));
            let state_variable = &OnceCell::new();
            let speaker = Speaker {
                contract: self.contract,
                language,
                states: None,
                state_variable,
                memo: &self.memos[at],
                ready: &self.ready,
                language_number: at,
            };
            let mut spoken = Spoken::default();
            speaker.write_form(&mut self.instructions[at], clause, form, None, &mut spoken)?;
            if !matches!(self.checks, Checks::None) {
                Checker { speaker, findings: &mut self.findings }.check_clauses(&spoken)?;
            }
        }
        self.admit_claims()
    }

    pub fn seeds_of(&self, base: &Scenario) -> Vec<u64> {
        let of_scenario = xxh3_64_with_seed(base.name.as_bytes(), self.wording.seed);
        let mut bytes = Vec::new();
        let seed = |(at, step): (usize, &Step)| {
            bytes.clear();
            match self.contract.edition.chooses_phrasings_by_content() {
                true => write_content(&mut bytes, self.contract, &Clause::of_step(self.contract, step, 0)),
                false => bytes.extend_from_slice(&(at as u64 + 1).to_le_bytes()),
            }
            xxh3_64_with_seed(&bytes, of_scenario)
        };
        base.steps.iter().enumerate().map(seed).collect()
    }

    /// One step in one language, without its number and unchecked.
    pub fn sentence(
        &self,
        language: usize,
        (step, seed): (&Step, u64),
        state: &[Value],
        initial: &[Value],
    ) -> Result<String, Diagnostic> {
        let speaker = Speaker {
            contract: self.contract,
            language: &self.languages[language],
            states: Some(States { present: state, initial }),
            state_variable: &OnceCell::new(),
            memo: &self.memos[language],
            ready: &self.ready,
            language_number: language,
        };
        let clause = Clause::of_step(self.contract, step, seed);
        let mut sentence = String::new();
        speaker.write_line(&mut sentence, &clause, None, &mut Spoken::default()).map(|()| sentence)
    }

    /// Words the next step of the scenario, given the state before it.
    pub fn step(&mut self, step: &Step, state: &[Value], initial: &[Value]) -> Result<(), Diagnostic> {
        self.numbered += i64::from(step.is_numbered());
        let mut clause = Clause::of_step(self.contract, step, self.seeds.pop().unwrap_or_default());
        let states = States { present: state, initial };
        self.keys.make_room(self.ready.get_mut());
        self.keys.assign(self.contract, &mut clause, states);
        let number = step.is_numbered().then_some(self.numbered);
        self.word(step, &clause, number, states).map_err(|problem| problem.or_at(step.span()))
    }

    fn word(
        &mut self,
        step: &Step,
        clause: &Clause,
        number: Option<i64>,
        states: States,
    ) -> Result<(), Diagnostic> {
        if step.source.is_some() {
            let mut checked = Ok(());
            step.walk(&mut |inner| {
                checked = checked.clone().and(inner.say().map_or(Ok(()), |say| self.check_languages(say)))
            });
            checked?;
        }
        let state_variable = &OnceCell::new();
        for (at, language) in self.languages.iter().enumerate() {
            let speaker = Speaker {
                contract: self.contract,
                language,
                states: Some(states),
                state_variable,
                memo: &self.memos[at],
                ready: &self.ready,
                language_number: at,
            };
            let out = &mut self.instructions[at];
            if !out.is_empty() {
                out.push_str(&language.joiners.between_steps);
            }
            let start = out.len();
            let mut spoken = Spoken::default();
            speaker.write_line(out, clause, number, &mut spoken)?;
            if out.len() > PROMPT_BYTES {
                return Err(too_long());
            }
            if matches!(self.checks, Checks::None) {
                continue;
            }
            // Joining may have taken a space from before the line.
            let text = out.get(start..).or_else(|| out.get(start.saturating_sub(1)..)).unwrap_or_default();
            let mut checker = Checker { speaker, findings: &mut self.findings };
            let is_covered = checker.check_clauses(&spoken)?;
            if !is_covered {
                checker.read_back(clause, &spoken, text)?;
            }
            if language.steps_may_merge {
                let line = Line::new(&speaker, clause, &spoken, text);
                match self.last_lines[at].take() {
                    Some((last, was_covered)) if !(was_covered && is_covered) => {
                        checker.read_back_pair(&last, &line)?
                    }
                    _ => {}
                }
                self.last_lines[at] = Some((line, is_covered));
            }
        }
        self.admit_claims()
    }

    /// After the last step. The layout is only filled in, so any logic in it must make no difference.
    pub fn finish(&self, scenario: &Scenario) -> Result<(), Diagnostic> {
        self.languages.iter().zip(&self.instructions).try_for_each(|(language, instruction)| {
            language.layout_frame.check_logic(&language.engine, || {
                let initial = json::to_string(&self.contract.shown, &scenario.shown(self.contract));
                vec![language.preamble(scenario).into(), initial.into(), instruction.into()]
            })
        })
    }

    fn admit_claims(&mut self) -> Result<(), Diagnostic> {
        let Checks::All(claims) = &mut self.checks else { return Ok(()) };
        self.findings.claims.drain(..).try_for_each(|claim| claims.admit(self.contract, claim))
    }

    fn check_languages(&self, say: &Say) -> Result<(), Diagnostic> {
        let names = || self.wording.languages.iter().map(|language| &*language.name);
        for (at, (name, _)) in say.texts.iter().enumerate() {
            if !names().any(|known| known == name.text) {
                let message = format!("`{}` is not a language of this suite", name.text);
                return Err(Diagnostic::at(&name.span, message).hint(suggestion(&name.text, names())));
            }
            if say.texts[..at].iter().any(|(earlier, _)| earlier.text == name.text) {
                return Err(
                    Diagnostic::at(&name.span, format!("`{}` is worded twice", name.text)).hint("keep one")
                );
            }
        }
        Ok(())
    }
}
