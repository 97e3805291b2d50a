//! Words a scenario step by step, in every language at once, and checks each line as it is written.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::clause::{Clause, States};
use super::seeds::{Seeder, Seeds};
use super::sketch::Sketch;
use super::slot::Slot;
use super::soundness::{Checker, Claim, Claims, Findings, Line};
use super::speaker::{Keys, Speakers, Spoken, StencilWriter, Stencils, too_long};
use super::{Language, Wording};
use crate::check::{Contract, Say, Scenario, Step};
use crate::diagnostic::{Diagnostic, Warnings, suggestion};
use crate::limits::PROMPT_BYTES;
use crate::value::{Value, json};

/// One thread's wording of one scenario at a time.
pub struct Worder<'a> {
    pub contract: &'a Contract,
    pub wording: &'a Wording,
    /// Those that it writes.
    languages: &'a [Language],
    /// Whether the words of a step can depend on the state before it.
    pub reads_state: bool,
    /// The instruction so far, in each language.
    pub instructions: Vec<String>,
    speakers: Speakers<'a>,
    keys: Keys,
    stencils: Vec<Stencils<'a>>,
    /// In each language whose steps may run together, the last line, and whether the proofs cover it.
    last_lines: Vec<Option<(Line, bool)>>,
    findings: Findings,
    checks: Checks,
    seeder: Seeder,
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
            speakers: Speakers::new(contract, languages),
            keys: Keys::new(contract, languages),
            stencils: languages.iter().map(Stencils::new).collect(),
            last_lines: languages.iter().map(|_| None).collect(),
            findings: Findings::default(),
            checks,
            seeder: Seeder::default(),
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
        self.begin_with_seeds(scenario, Seeds::Given(self.seeds_of(base)))
    }

    pub fn begin_with_seeds(&mut self, scenario: &Scenario, seeds: Seeds) -> Result<(), Diagnostic> {
        self.seeder.begin(self.wording, scenario, seeds);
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
            let speaker = self.speakers.of(at, None, state_variable);
            let mut spoken = Spoken::default();
            speaker.write_form(&mut self.instructions[at], clause, form, None, &mut spoken)?;
            if !matches!(self.checks, Checks::None) {
                Checker { speaker, findings: &mut self.findings }.check_clauses(&spoken)?;
            }
        }
        self.admit_claims()
    }

    pub fn seeds_of(&self, base: &Scenario) -> Vec<u64> {
        Seeds::list(self.contract, self.wording, base)
    }

    /// One step in one language, without its number and unchecked.
    pub fn sentence(
        &self,
        language: usize,
        (step, seed): (&Step, u64),
        state: &[Value],
        initial: &[Value],
    ) -> Result<String, Diagnostic> {
        let state_variable = &OnceCell::new();
        let speaker = self.speakers.of(language, Some(States { present: state, initial }), state_variable);
        let mut sketch = Sketch::new(self.contract);
        sketch.draw(step, seed);
        let clause = sketch.to_clause(sketch.top());
        let mut sentence = String::new();
        speaker.write_line(&mut sentence, &clause, None, &mut Spoken::default()).map(|()| sentence)
    }

    /// Words the next step of the scenario, given the state before it.
    pub fn step(&mut self, step: &Step, state: &[Value], initial: &[Value]) -> Result<(), Diagnostic> {
        self.numbered += i64::from(step.is_numbered());
        let number = step.is_numbered().then_some(self.numbered);
        let states = States { present: state, initial };
        let mut sketch = Sketch::new(self.contract);
        self.seeder.sketch_next(self.contract, &mut sketch, step);
        self.keys.make_room(self.speakers.ready.get_mut());
        self.keys.assign(self.contract, &mut sketch, states);
        let mut unwritten: SmallVec<[usize; 8]> = SmallVec::new();
        for at in 0..self.languages.len() {
            if !self.write_by_stencil(at, &sketch, number, states) {
                unwritten.push(at);
            }
        }
        if unwritten.is_empty() {
            return Ok(());
        }
        let clause = sketch.to_clause(sketch.top());
        self.write_and_check(step, &clause, number, states, &unwritten)
            .map_err(|problem| problem.or_at(step.span()))
    }

    /// Leaves the instruction as it was where it fails.
    #[inline]
    fn write_by_stencil(&mut self, at: usize, sketch: &Sketch, number: Option<i64>, states: States) -> bool {
        let language = &self.languages[at];
        let out = &mut self.instructions[at];
        // Joining can take the last space of what was there, which could not be put back.
        if out.ends_with(' ') {
            return false;
        }
        let length_before = out.len();
        let stencils = &self.stencils[at];
        let writer = StencilWriter {
            language,
            language_number: at,
            stencils,
            ready: self.speakers.ready.get_mut(),
            sketch,
        };
        if writer.write_line(out, number).is_none() {
            out.truncate(length_before);
            return false;
        }
        debug_assert!(self.is_as_spoken(at, sketch, number, states, length_before));
        true
    }

    /// Whether the speaker would have written the same from `start` on.
    fn is_as_spoken(
        &self,
        at: usize,
        sketch: &Sketch,
        number: Option<i64>,
        states: States,
        start: usize,
    ) -> bool {
        let written = &self.instructions[at];
        let last_before = written[..start].char_indices().next_back().map_or(0, |(at, _)| at);
        let mut spoken = written[last_before..start].to_string();
        if start > 0 {
            spoken.push_str(&self.languages[at].joiners.between_steps);
        }
        let clause = sketch.to_clause(sketch.top());
        let state_variable = &OnceCell::new();
        let speaker = self.speakers.of(at, Some(states), state_variable);
        speaker.write_line(&mut spoken, &clause, number, &mut Spoken::default()).is_ok()
            && spoken == written[last_before..]
    }

    fn write_and_check(
        &mut self,
        step: &Step,
        clause: &Clause,
        number: Option<i64>,
        states: States,
        languages: &[usize],
    ) -> Result<(), Diagnostic> {
        if step.source.is_some() {
            let mut checked = Ok(());
            step.walk(&mut |inner| {
                checked = checked.clone().and(inner.say().map_or(Ok(()), |say| self.check_languages(say)))
            });
            checked?;
        }
        let state_variable = &OnceCell::new();
        for &at in languages {
            let speaker = self.speakers.of(at, Some(states), state_variable);
            let language = speaker.language;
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
            } else if !clause.has_own_wording() {
                checker.settle(&spoken);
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
