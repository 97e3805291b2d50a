//! Reads finished lines back, after capitals and joiners, and refuses any second meaning.

use smallvec::SmallVec;

use super::Checker;
use super::reader::{ClauseReading, LineReader, RealSteps};
use super::report::Likeness;
use crate::diagnostic::{Diagnostic, WarningKind};
use crate::wording::clause::Clause;
use crate::wording::memo::{MemoTopic, Remembered};
use crate::wording::phrasing::Form;
use crate::wording::plan::PlanPart;
use crate::wording::slot::Slot;
use crate::wording::speaker::{Speaker, Spoken, Voice};
use crate::wording::template_text::TemplateText;

/// A step's line, kept until the next, since the two may run together.
pub struct WordedLine {
    step: Clause,
    text: String,
    real: RealSteps,
    /// The suite's own templates that worded it.
    templates: Vec<(Slot, TemplateText)>,
}

impl WordedLine {
    pub fn new(speaker: &Speaker, step: &Clause, spoken: &Spoken, text: &str) -> WordedLine {
        let mut real = RealSteps::default();
        let mut templates = Vec::new();
        for (clause, voice) in &spoken.clauses {
            let form = voice.form();
            real.phrasings.extend(form.map(|form| form.phrasing.clone()));
            if form.is_none_or(|form| form.phrasing.is_own) {
                templates
                    .extend(voice.template().map(|template| (clause.slot.clone(), template.text.clone())));
            }
            let mut text = String::new();
            let unreadable = match form {
                Some(form) if form.flat.is_some() => None,
                Some(form) => speaker.render(&mut text, clause, form).ok().map(|_| text),
                None => speaker.try_render(clause, voice),
            };
            real.unreadable.extend(unreadable.map(|text| ((*clause).clone(), text)));
        }
        step.walk(&mut |clause| {
            for (ty, operand) in
                clause.slot.operand_types(speaker.contract, clause.path).into_iter().zip(&clause.operands)
            {
                operand.value.each_leaf(ty, |ty, leaf| {
                    real.names.extend(leaf.as_text().filter(|_| ty.kind() != "enum").cloned())
                });
            }
        });
        WordedLine { step: step.clone(), text: text.into(), real, templates }
    }
}

impl<'s> Checker<'s, '_> {
    pub fn read_back(
        &mut self,
        step: &Clause,
        spoken: &Spoken<'s, '_>,
        text: &str,
    ) -> Result<(), Diagnostic> {
        let speaker = self.speaker;
        // Its text does not follow from its operands alone, so nothing can be remembered of it.
        let prints_state = spoken
            .clauses
            .iter()
            .any(|(_, voice)| matches!(voice, Voice::Form(form) if form.phrasing.prints_state));
        if spoken.clauses.len() > 1 && !prints_state && self.read_back_in_parts(spoken)? {
            return Ok(());
        }
        let id = |voice: &Voice| voice.form().map_or(usize::MAX, |form| form.id);
        let is_said = spoken.clauses.iter().any(|(_, voice)| matches!(voice, Voice::Say(_)));
        let worded = spoken.clauses.iter().map(|(clause, voice)| (id(voice), *clause));
        let key = speaker.memo.borrow_mut().key(MemoTopic::ReadBack, worded);
        if !is_said && speaker.memo.borrow().get(key).is_some() {
            return Ok(());
        }
        let line = WordedLine::new(&speaker, step, spoken, text);
        let mut reader = LineReader::new(speaker, text, &line.real);
        let runs = reader.runs_of_steps();
        self.refuse_others(&[&line], text, &runs, reader.gave_up())?;
        if !is_said && !prints_state && !reader.depends_on_state {
            speaker.memo.borrow_mut().keep(key, Remembered::Passed);
        }
        Ok(())
    }

    /// Says whether it was enough to read back the clauses that the language's proof leaves out.
    ///
    /// That is enough if the words of the frames around them part them from the rest, and stand in none of them.
    fn read_back_in_parts(&mut self, spoken: &Spoken<'s, '_>) -> Result<bool, Diagnostic> {
        let speaker = self.speaker;
        let mut separators: SmallVec<[&str; 8]> = SmallVec::new();
        let mut computed: SmallVec<[(&Clause, &Form); 2]> = SmallVec::new();
        for (clause, voice) in &spoken.clauses {
            let Voice::Form(form) = voice else { return Ok(false) };
            match (&form.plan, clause.inner.is_empty()) {
                (None, true) => computed.push((clause, form)),
                (None, false) if !form.phrasing.is_own => computed.push((clause, form)),
                (Some(_), true) => {}
                (Some(plan), false) if is_well_parted(plan) => {
                    separators.extend(plan.iter().filter_map(|part| {
                        if let PlanPart::Text(text) = part { Some(&**text) } else { None }
                    }));
                }
                _ => return Ok(false),
            }
        }
        let mut text = String::new();
        for (clause, form) in computed {
            text.clear();
            speaker.render(&mut text, clause, form)?;
            let holds_break = text.contains(&speaker.language.joiners.between_steps);
            // A built-in frame that spells its value shares its own words with the plain ones.
            let holds_separator =
                clause.inner.is_empty() && separators.iter().any(|separator| text.contains(separator));
            if !speaker.is_unambiguous() || holds_break || holds_separator {
                return Ok(false);
            }
            let key = speaker.memo.borrow_mut().key(MemoTopic::ReadAlone, [(form.id, clause)]);
            if speaker.memo.borrow().get(key).is_none() {
                let mut alone = Spoken::default();
                text.clear();
                // Without its `@name`, an inner clause may have no phrasing.
                if speaker.write_form(&mut text, clause, form, None, &mut alone).is_err() {
                    return Ok(false);
                }
                if !self.read_back_clause(clause, &alone, &text)? {
                    speaker.memo.borrow_mut().keep(key, Remembered::Passed);
                }
            }
        }
        Ok(speaker.is_unambiguous())
    }

    /// Where no mark is sure to part two steps, they are read together. No state is known then.
    pub fn read_back_pair(
        &mut self,
        first: &WordedLine,
        between: &str,
        second: &WordedLine,
    ) -> Result<(), Diagnostic> {
        let text = [&*first.text, between, &second.text].concat();
        let mut real = first.real.clone();
        real.unreadable.extend_from_slice(&second.real.unreadable);
        real.phrasings.extend_from_slice(&second.real.phrasings);
        real.names.extend_from_slice(&second.real.names);
        let mut reader = LineReader::new(Speaker { states: None, ..self.speaker }, &text, &real);
        let runs = reader.runs_of_steps();
        self.refuse_others(&[first, second], &text, &runs, reader.gave_up())
    }

    /// Reads one clause, apart from any line. Says whether the result depends on the state.
    pub(super) fn read_back_clause(
        &mut self,
        clause: &Clause,
        spoken: &Spoken<'s, '_>,
        text: &str,
    ) -> Result<bool, Diagnostic> {
        let line = WordedLine::new(&self.speaker, clause, spoken, text);
        let mut reader = LineReader::new(self.speaker, text, &line.real);
        let runs: Vec<_> = reader.in_place_of(clause).into_iter().map(|reading| vec![reading]).collect();
        self.refuse_others(&[&line], text, &runs, reader.gave_up())?;
        Ok(reader.depends_on_state)
    }

    /// Fails if one of the `runs`, each of which is a way to read `text`, means something other than `lines` do.
    fn refuse_others(
        &mut self,
        lines: &[&WordedLine],
        text: &str,
        runs: &[Vec<ClauseReading>],
        gave_up: bool,
    ) -> Result<(), Diagnostic> {
        let Speaker { contract, language, .. } = self.speaker;
        let real: Vec<&Clause> = lines.iter().map(|line| &line.step).collect();
        let own = || lines.iter().flat_map(|line| &line.templates).map(|(slot, text)| (slot, text));
        let has_effect = |step: &&&Clause| !matches!(step.slot, Slot::Remark(_));
        for run in runs {
            let rival: Vec<&Clause> = run.iter().map(|reading| &reading.clause).collect();
            let [meant, read] =
                [&real, &rival].map(|steps| steps.iter().filter(has_effect).collect::<Vec<_>>());
            if meant.len() == read.len()
                && meant.iter().zip(read).all(|(one, other)| one.means_the_same(other, contract))
            {
                continue;
            }
            let phrasings =
                run.iter().flat_map(|reading| &reading.phrasings).filter(|phrasing| phrasing.is_own);
            let templates: Vec<_> =
                own().chain(phrasings.map(|phrasing| (&phrasing.slot, &phrasing.template.text))).collect();
            let likeness = Likeness { real: &real, rival: &rival, text };
            let report = || {
                likeness.report(contract, &language.name, likeness.suspects(contract, language, &templates))
            };
            if !run.iter().any(|reading| reading.is_doubtful) {
                return Err(report());
            }
            if let Some((_, text)) = templates.first() {
                self.warn(WarningKind::AmbiguousPhrasing, text, report);
            }
        }
        if let Some((_, text)) = own().next().filter(|_| gave_up) {
            self.warn(WarningKind::PartlyTested, text, || {
                Diagnostic::new("a step with this phrasing is too long to read back in every way")
                    .hint("split it into several steps")
            });
        }
        Ok(())
    }
}

/// Whether a frame has only holes and inner clauses, with words between each two.
fn is_well_parted(plan: &[PlanPart]) -> bool {
    let is_text = |part: &PlanPart| matches!(part, PlanPart::Text(_));
    plan.iter().all(|part| matches!(part, PlanPart::Text(_) | PlanPart::Inner(_) | PlanPart::Hole(_)))
        && plan.windows(2).all(|pair| pair.iter().any(is_text))
}
