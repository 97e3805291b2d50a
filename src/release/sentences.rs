//! Where each step stands in a row's instruction.
//!
//! A release does not hold its suite's joiners, so they are read off the instruction. A place is
//! given only where one reading fits every step, since a wrong mark is worse than none.

use std::ops::Range;

use super::manifest::Manifest;
use super::row::Row;
use crate::check::Scenario;

/// The most characters on each side of a step's number, as in `Schritt 1: ` and `第 1 步：`.
const LONGEST_OPENING: usize = 14;
const LONGEST_CLOSING: usize = 4;
const QUOTES: [char; 7] = ['"', '\'', '`', '«', '“', '「', '『'];

struct Instruction<'a> {
    text: &'a str,
    /// For each step, whether it has a number. A remark and a question have none.
    is_numbered: Vec<bool>,
    /// Whether the text starts with the initial state in words.
    words_the_state: bool,
}

/// What stands on each side of every step's number.
struct Label<'a> {
    opening: &'a str,
    closing: &'a str,
}

/// The range of bytes in the row's instruction that words one step. `number` counts from 1.
pub fn find_step(manifest: &Manifest, row: &Row, scenario: &Scenario, number: usize) -> Option<Range<usize>> {
    let instruction = Instruction::of(manifest, row, scenario)?;
    let position =
        (0..scenario.steps.len()).filter(|&at| instruction.is_numbered[at]).nth(number.checked_sub(1)?)?;
    // Wording that was taken as given may tell the steps in any way, so only its numbers count.
    let by_line = || {
        instruction.by_line().filter(|_| !manifest.about.wording.taken_as_given)?.into_iter().nth(position)
    };
    instruction.by_label(position, number).or_else(by_line)
}

/// The whole text of each step, where the row shows both of its ends.
pub fn step_sentences(manifest: &Manifest, row: &Row, scenario: &Scenario) -> Vec<Option<String>> {
    let places =
        Instruction::of(manifest, row, scenario).and_then(|instruction| match instruction.labels() {
            Some(labels) => Some(instruction.between_labels(&labels)),
            None if manifest.about.wording.taken_as_given => None,
            None => Some(instruction.by_line()?.into_iter().map(Some).collect()),
        });
    let places = places.unwrap_or_else(|| vec![None; scenario.steps.len()]);
    places.into_iter().map(|place| Some(row.instruction[place?].trim_end().into())).collect()
}

impl<'a> Instruction<'a> {
    fn of(manifest: &Manifest, row: &'a Row, scenario: &Scenario) -> Option<Self> {
        let layout = manifest.prompt_layout.get(&row.instruction_language)?;
        Some(Instruction {
            text: &row.instruction,
            is_numbered: scenario.steps.iter().map(|step| step.is_numbered()).collect(),
            words_the_state: !layout.contains("{initial_state}"),
        })
    }

    /// The label of each numbered step, if they can be read in only one way.
    fn labels(&self) -> Option<Vec<Range<usize>>> {
        let mut readings = lines(self.text).filter_map(|line| self.labels_from(line.start));
        readings.next().filter(|_| readings.next().is_none())
    }

    /// The text from one label to the next holds a numbered step and the unnumbered ones after it.
    fn between_labels(&self, labels: &[Range<usize>]) -> Vec<Option<Range<usize>>> {
        let start_of = |label: usize| labels.get(label).map_or(self.text.len(), |label| label.start);
        let leading = self.is_numbered.iter().take_while(|is_numbered| !**is_numbered).count();
        let mut places = self.a_line_each(0..start_of(0), usize::from(self.words_the_state), leading);
        for (at, steps) in self.is_numbered[leading..].chunk_by(|_, is_numbered| !is_numbered).enumerate() {
            let stretch = start_of(at)..start_of(at + 1);
            match steps.len() {
                1 => places.push(Some(stretch)),
                count => places.extend(self.a_line_each(stretch, 0, count)),
            }
        }
        places
    }

    /// Gives each of `steps` steps one line, if that is just how many the stretch has after its first `skipped`
    /// lines.
    fn a_line_each(&self, stretch: Range<usize>, skipped: usize, steps: usize) -> Vec<Option<Range<usize>>> {
        let placed = |line: Range<usize>| Some(stretch.start + line.start..stretch.start + line.end);
        let places: Vec<_> = lines(&self.text[stretch.clone()]).skip(skipped).map(placed).collect();
        if places.len() == steps { places } else { vec![None; steps] }
    }

    /// The text of the step with this `position` among all steps, and this `number` among the numbered ones.
    fn by_label(&self, position: usize, number: usize) -> Option<Range<usize>> {
        let labels = self.labels()?;
        let label = labels.get(number - 1)?;
        let stretch = &self.text[label.start..labels.get(number).map_or(self.text.len(), |next| next.start)];
        let unnumbered =
            self.is_numbered[position + 1..].iter().take_while(|is_numbered| !**is_numbered).count();
        // Nothing shows where a remark begins, so the mark stops where the step may end at the earliest.
        let length = match unnumbered {
            0 => stretch.len(),
            _ if lines(stretch).count() > unnumbered => lines(stretch).next()?.end,
            _ => label.len(),
        };
        Some(label.start..label.start + stretch[..length].trim_end().len())
    }

    /// The labels of all steps, if the line at `start` opens with that of step 1.
    fn labels_from(&self, start: usize) -> Option<Vec<Range<usize>>> {
        let label = Label::opening_of(&self.text[start..])?;
        let count = self.is_numbered.iter().filter(|is_numbered| **is_numbered).count();
        let found = label.places_in(self.text);
        let starts_line = |(place, _): &&(Range<usize>, usize)| {
            place.start == 0 || self.text[..place.start].ends_with('\n')
        };
        let at_line_starts: Vec<_> = found.iter().filter(starts_line).cloned().collect();
        let counts_up =
            |places: &Vec<(Range<usize>, usize)>| places.iter().map(|(_, number)| *number).eq(1..=count);
        let within_lines = found.into_iter().filter(|(_, number)| (1..=count).contains(number)).collect();
        let places = [at_line_starts, within_lines].into_iter().find(counts_up)?;
        let labels: Vec<Range<usize>> = places.into_iter().map(|(place, _)| place).collect();
        let opens_the_steps = start == 0 && !self.words_the_state;
        (labels.first()?.start == start && (opens_the_steps || self.ends_like_steps(labels.last()?)))
            .then_some(labels)
    }

    /// Whether the text after the last label is about as long as the last step should be. If the labels were those of
    /// a numbered list in a worded state, all the steps would come after them.
    /// If each number stood after its step, no text would.
    fn ends_like_steps(&self, last: &Range<usize>) -> bool {
        let rest = &self.text[last.end..];
        let closing = self.is_numbered.iter().rev().take_while(|is_numbered| !**is_numbered).count() + 1;
        let sentences: usize = lines(rest).map(|line| sentence_ends(&rest[line]).max(1)).sum();
        match self.is_numbered.len() - closing {
            0 => lines(rest).count() == closing && !rest.starts_with('\n'),
            _ => (closing..self.is_numbered.len()).contains(&sentences),
        }
    }

    /// For steps with no numbers in front: there are as many lines as steps, and each is one sentence.
    fn by_line(&self) -> Option<Vec<Range<usize>>> {
        let steps: Vec<Range<usize>> = lines(self.text).skip(usize::from(self.words_the_state)).collect();
        let is_one_sentence = |line: &Range<usize>| sentence_ends(&self.text[line.clone()]) == 1;
        (steps.len() == self.is_numbered.len() && steps.iter().all(is_one_sentence)).then_some(steps)
    }
}

impl<'a> Label<'a> {
    /// Reads the label of step 1 from the start of the text: at most one word, the number 1 and a punctuation mark.
    fn opening_of(text: &'a str) -> Option<Label<'a>> {
        let (digit, _) =
            text.char_indices().take(LONGEST_OPENING + 1).find(|(_, one)| one.is_ascii_digit())?;
        let opening = &text[..digit];
        let rest = text[digit..].strip_prefix('1')?;
        let is_mark = |one: char| !one.is_alphanumeric() && one != ' ';
        let (at, mark) = rest.char_indices().take(LONGEST_CLOSING).find(|(_, one)| is_mark(*one))?;
        let end = at + mark.len_utf8();
        let closing = &rest[..end + usize::from(mark.is_ascii() && rest[end..].starts_with(' '))];
        let words = opening.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
        let is_label = words <= 1
            && !opening.contains('\n')
            && !opening.contains(QUOTES)
            && !closing.contains(QUOTES)
            && !closing.contains(|one: char| one.is_ascii_alphanumeric());
        is_label.then_some(Label { opening, closing })
    }

    /// Each place that has this label, with its number.
    fn places_in(&self, text: &str) -> Vec<(Range<usize>, usize)> {
        let is_digit = |one: char| one.is_ascii_digit();
        let place = |(start, _): (usize, &str)| {
            let end = text[start..].find(|one| !is_digit(one)).map_or(text.len(), |length| start + length);
            let fits = text[..start].ends_with(self.opening) && text[end..].starts_with(self.closing);
            Some((
                start.checked_sub(self.opening.len())?..end + self.closing.len(),
                text[start..end].parse().ok()?,
            ))
            .filter(|_| fits)
        };
        text.match_indices(is_digit)
            .filter(|(at, _)| !text[..*at].ends_with(is_digit))
            .filter_map(place)
            .collect()
    }
}

/// The lines that are not blank.
fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    text.split('\n').filter_map(move |line| {
        let start = next;
        next += line.len() + 1;
        (!line.trim().is_empty()).then_some(start..start + line.len())
    })
}

fn sentence_ends(line: &str) -> usize {
    let ends_one = |(at, mark): &(usize, &str)| {
        !mark.is_ascii() || line[at + 1..].chars().next().is_none_or(char::is_whitespace)
    };
    line.match_indices(['.', '!', '?', '。', '！', '？', '।', '؟']).filter(ends_one).count()
}
