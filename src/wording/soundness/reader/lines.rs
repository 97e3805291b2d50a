//! Reads what the joiners put together: lines, sentences and the branches of a condition.

use super::{ClauseKind, ClauseReading, LineReader, MOST_ALIKE};
use crate::wording::clause::{Clause, Operands, Position, group};
use crate::wording::frame::Frame;
use crate::wording::joiners::STEP;
use crate::wording::slot::Slot;

/// A text of one or two steps is not read as more than this many.
const MOST_LINES: usize = 4;

impl<'r> LineReader<'r> {
    /// Each way to read the whole text as a run of steps.
    pub fn runs_of_steps(&mut self) -> Vec<Vec<ClauseReading<'r>>> {
        let joiners = &self.speaker.language.joiners;
        let mut separators = vec![&joiners.between_steps, &joiners.before_question];
        separators.dedup();
        let mut whole = Vec::new();
        let mut open = vec![(0, Vec::new())];
        while let Some((at, before)) = open.pop().filter(|_| !self.gave_up()) {
            for line in self.lines(at) {
                self.work += 100;
                let end = line.end;
                let run = [&before[..], &[line]].concat();
                if end == self.text.len() {
                    whole.push(run);
                } else if run.len() < MOST_LINES {
                    let following =
                        separators.iter().filter(|between| self.text[end..].starts_with(**between));
                    open.extend(following.map(|between| (end + between.len(), run.clone())));
                }
            }
        }
        whole
    }

    fn lines(&mut self, at: usize) -> Vec<ClauseReading<'r>> {
        let line = &self.speaker.language.joiners.line;
        let mut lines = self.framed(line, at, &mut |reader, at| reader.sentences(ClauseKind::Step, at));
        lines.extend(self.sentences(ClauseKind::Aside, at));
        lines
    }

    fn sentences(&mut self, kind: ClauseKind, at: usize) -> Vec<ClauseReading<'r>> {
        self.sentence_starts.push(at);
        let mut sentences = Vec::new();
        for reading in self.read(kind, Position::TOP, at).iter() {
            let (clause, rest) = self.text.split_at(reading.end);
            let full_stop = self.speaker.language.joiners.end_of(self.speaker.contract, &reading.clause.slot);
            let has_own_end = self.speaker.style().is_sentence(clause);
            if has_own_end {
                sentences.push(reading.clone());
            }
            // The end of an inner clause is not that of the sentence.
            if rest.starts_with(full_stop) && (!has_own_end || !reading.clause.inner.is_empty()) {
                sentences.push(ClauseReading { end: reading.end + full_stop.len(), ..reading.clone() });
            }
        }
        sentences
    }

    /// Reads a joiner whose first variable `fill` reads. Any other is a number.
    fn framed(
        &mut self,
        frame: &Frame,
        at: usize,
        fill: &mut dyn FnMut(&mut Self, usize) -> Vec<ClauseReading<'r>>,
    ) -> Vec<ClauseReading<'r>> {
        let mut open: Vec<(usize, Option<ClauseReading>)> = vec![(at, None)];
        for (text, place) in &frame.parts {
            for (at, first) in std::mem::take(&mut open) {
                let Some(at) = self.literal(text, at).filter(|_| !self.gave_up()) else { continue };
                self.work += 10;
                match place {
                    None => open.push((at, first)),
                    Some(STEP) => open
                        .extend(fill(self, at).into_iter().map(|new| (new.end, first.clone().or(Some(new))))),
                    Some(_) => {
                        let digits = self.text[at..].bytes().take(6).take_while(u8::is_ascii_digit).count();
                        open.extend((1..=digits).map(|length| (at + length, first.clone())));
                    }
                }
            }
        }
        open.into_iter().filter_map(|(end, reading)| Some(ClauseReading { end, ..reading? })).collect()
    }

    pub(super) fn branches(&mut self, at: usize) -> Vec<ClauseReading<'r>> {
        let joiners = &self.speaker.language.joiners;
        let as_branch =
            |member: ClauseReading<'r>| ClauseReading { clause: group(vec![member.clause]), ..member };
        let mut branches: Vec<ClauseReading> = self.members(at).into_iter().map(as_branch).collect();
        branches.extend(self.framed(&joiners.group, at, &mut Self::several_members));
        branches.extend(self.literal(&joiners.nothing, at).map(empty_group));
        branches
    }

    fn members(&mut self, at: usize) -> Vec<ClauseReading<'r>> {
        let nested = &self.speaker.language.joiners.nested;
        let mut members = self.read(ClauseKind::Simple, Position::BRANCH, at).to_vec();
        members.extend(self.framed(nested, at, &mut |reader, at| {
            reader.read(ClauseKind::Bracketed, Position::BRANCH, at).to_vec()
        }));
        members
    }

    fn several_members(&mut self, at: usize) -> Vec<ClauseReading<'r>> {
        let between = &self.speaker.language.joiners.between_grouped;
        let mut groups: Vec<ClauseReading> = Vec::new();
        let mut open = vec![empty_group(at)];
        while let Some(before) = open.pop().filter(|_| !self.gave_up()) {
            let start =
                if before.clause.inner.is_empty() { Some(at) } else { self.literal(between, before.end) };
            for member in start.map(|start| self.members(start)).unwrap_or_default() {
                self.work += groups.len() + 10 * before.phrasings.len();
                if member.end == before.end
                    || groups.iter().filter(|known| known.end == member.end).count() >= MOST_ALIKE
                {
                    continue;
                }
                let mut longer = ClauseReading { end: member.end, ..before.clone() };
                longer.clause.inner.push(member.clause);
                longer.phrasings.extend(member.phrasings);
                longer.is_doubtful |= member.is_doubtful;
                groups.extend((longer.clause.inner.len() > 1).then(|| longer.clone()));
                open.push(longer);
            }
        }
        groups
    }
}

fn empty_group<'r>(end: usize) -> ClauseReading<'r> {
    let clause = Clause::new(Slot::Group, None, Operands::new(), Vec::new(), Position::BRANCH);
    ClauseReading { clause, end, phrasings: Vec::new(), is_doubtful: false }
}
