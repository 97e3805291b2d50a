//! Reads a finished text back, with every plain phrasing of its language, and finds all the steps that it can mean.

mod clauses;
mod holes;
mod lines;

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use crate::check::{Contract, RoutineId, RoutineKind, Verb};
use crate::value::Name;
use crate::wording::clause::{Clause, Position};
use crate::wording::phrasing::Phrasing;
use crate::wording::slot::Slot;
use crate::wording::spacing::is_wide;
use crate::wording::speaker::Speaker;

/// Past these, the reading is given up.
const MOST_WORK: usize = 5_000_000;
const MOST_DEPTH: usize = 120;
/// How many readings that end at one place are kept. One more than the real one is enough to show a fault.
const MOST_ALIKE: usize = 3;

/// What the real steps tell the reader.
#[derive(Default, Clone)]
pub struct RealSteps {
    /// The clauses whose phrasings cannot be read back, each with its text. Another reading may share them.
    pub unreadable: Vec<(Clause, String)>,
    pub phrasings: Vec<Arc<Phrasing>>,
    pub names: Vec<Name>,
}

#[derive(Clone)]
pub struct ClauseReading<'r> {
    pub clause: Clause,
    pub end: usize,
    pub phrasings: Vec<&'r Phrasing>,
    /// It needs a name with a kind of character that no real one has.
    pub is_doubtful: bool,
}

/// What may stand at a place in the text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ClauseKind {
    /// Any step that has a number.
    Step,
    /// A question or a remark.
    Aside,
    /// In a branch, a step that needs no brackets, or one that does.
    Simple,
    Bracketed,
    /// What `dont` takes.
    Prohibited,
    /// What a later write of a chain follows.
    EarlierWrite,
    Test,
    /// An action, by the first routine of its type and the one after the last.
    Action(RoutineId, RoutineId),
    Branch,
}

/// What is to be read, and the byte of the text at which it starts.
type Goal = (ClauseKind, Position, usize);

struct GoalProgress<'r> {
    readings: Rc<[ClauseReading<'r>]>,
    is_open: bool,
    /// A phrasing started with the very thing that was being read, as a chain of writes does.
    was_asked_again: bool,
}

pub struct LineReader<'r> {
    speaker: Speaker<'r>,
    text: &'r str,
    real: &'r RealSteps,
    goals: HashMap<Goal, GoalProgress<'r>>,
    /// The goals that have been read to the end, in that order.
    closed: Vec<Goal>,
    sentence_starts: Vec<usize>,
    depth: usize,
    work: usize,
    /// Some reading was turned down by a guard that may hold in another state.
    pub depends_on_state: bool,
}

impl ClauseKind {
    fn of(contract: &Contract, slot: &Slot) -> ClauseKind {
        match slot.sibling_actions(contract) {
            Some(actions) => ClauseKind::Action(actions.start, actions.end),
            None => [ClauseKind::Aside, ClauseKind::Test]
                .into_iter()
                .find(|kind| kind.takes(contract, slot))
                .unwrap_or(ClauseKind::Step),
        }
    }

    fn takes(self, contract: &Contract, slot: &Slot) -> bool {
        match (self, slot) {
            (ClauseKind::Step, Slot::Routine(_)) => {
                slot.routine_kind(contract) == Some(RoutineKind::Operation)
            }
            (ClauseKind::Aside, Slot::Routine(_)) => {
                slot.routine_kind(contract) == Some(RoutineKind::Function)
            }
            (ClauseKind::Action(first, end), Slot::Routine(routine)) => (first..end).contains(routine),
            (ClauseKind::Prohibited, Slot::Edit(verb)) => *verb != Verb::Keep,
            (ClauseKind::Step | ClauseKind::Simple, Slot::Edit(_) | Slot::Dont)
            | (ClauseKind::Step | ClauseKind::Bracketed, Slot::Then | Slot::If | Slot::IfElse)
            | (ClauseKind::EarlierWrite, Slot::Edit(Verb::Set) | Slot::Then)
            | (ClauseKind::Test, Slot::Test(_))
            | (ClauseKind::Aside, Slot::Remark(_)) => true,
            _ => false,
        }
    }
}

impl<'r> LineReader<'r> {
    pub fn new(speaker: Speaker<'r>, text: &'r str, real: &'r RealSteps) -> Self {
        LineReader {
            speaker,
            text,
            real,
            goals: HashMap::default(),
            closed: Vec::new(),
            sentence_starts: Vec::new(),
            depth: 0,
            work: 0,
            depends_on_state: false,
        }
    }

    pub fn gave_up(&self) -> bool {
        self.work > MOST_WORK
    }

    /// The readings of the whole text as one clause that could stand where this one does.
    pub fn in_place_of(&mut self, clause: &Clause) -> Vec<ClauseReading<'r>> {
        let readings = self.read(ClauseKind::of(self.speaker.contract, &clause.slot), clause.position, 0);
        readings.iter().filter(|reading| reading.end == self.text.len()).cloned().collect()
    }

    /// Every reading of one clause that starts at `at`. Results are kept, and a phrasing that starts with a clause of
    /// its own kind is tried until it finds nothing new.
    fn read(&mut self, kind: ClauseKind, position: Position, at: usize) -> Rc<[ClauseReading<'r>]> {
        let goal = (kind, position, at);
        if let Some(progress) = self.goals.get_mut(&goal) {
            progress.was_asked_again |= progress.is_open;
            return progress.readings.clone();
        }
        if self.depth > MOST_DEPTH {
            self.work = MOST_WORK + 1;
        }
        self.depth += 1;
        let mut all: Vec<ClauseReading> = Vec::new();
        let mut known = 0;
        // Each round builds on what the one before it found.
        while !self.gave_up() {
            let closed_before = self.closed.len();
            self.goals.insert(
                goal,
                GoalProgress { readings: all[known..].into(), is_open: true, was_asked_again: false },
            );
            known = all.len();
            let found =
                if kind == ClauseKind::Branch { self.branches(at) } else { self.clauses(kind, position, at) };
            found.into_iter().for_each(|reading| self.keep(&mut all, reading));
            if all.len() == known || !self.goals[&goal].was_asked_again {
                break;
            }
            for stale in self.closed.split_off(closed_before).into_iter().filter(|(.., start)| *start == at) {
                self.goals.remove(&stale);
            }
        }
        self.depth -= 1;
        let readings: Rc<[ClauseReading]> = all.into();
        self.goals.insert(
            goal,
            GoalProgress { readings: readings.clone(), is_open: false, was_asked_again: false },
        );
        self.closed.push(goal);
        readings
    }

    fn keep(&mut self, all: &mut Vec<ClauseReading<'r>>, new: ClauseReading<'r>) {
        self.work += all.len();
        let mut alike =
            all.iter().filter(|known| known.end == new.end && known.is_doubtful <= new.is_doubtful);
        let is_known = |known: &ClauseReading| {
            known.clause.slot == new.clause.slot
                && known.clause.means_the_same(&new.clause, self.speaker.contract)
        };
        if alike.clone().count() < MOST_ALIKE && !alike.any(is_known) {
            all.push(new);
        }
    }

    /// Where this fixed text ends, if it stands at `at`. A space between two wide characters may have gone.
    fn literal(&self, fixed: &str, at: usize) -> Option<usize> {
        let (before, rest) = self.text.split_at(at);
        if rest.starts_with(fixed) {
            return Some(at + fixed.len());
        }
        if rest.starts_with(char::is_uppercase)
            && fixed.starts_with(char::is_lowercase)
            && self.sentence_starts.contains(&at)
        {
            let capitalised = self.speaker.style().capitalised(fixed);
            let same_letter = capitalised.chars().next() == rest.chars().next();
            return same_letter.then(|| self.literal(&capitalised, at)).flatten();
        }
        if let Some(after_space) =
            fixed.strip_prefix(' ').filter(|_| before.ends_with(is_wide) && rest.starts_with(is_wide))
        {
            return self.literal(after_space, at);
        }
        let before_space = fixed.strip_suffix(' ').filter(|text| text.ends_with(is_wide))?;
        rest.strip_prefix(before_space)
            .filter(|after| after.starts_with(is_wide))
            .map(|_| at + before_space.len())
    }
}
