//! Checks `all x in xs: …` over a long collection without going through it after each step.
//!
//! It held before the step. So it can fail only for a member that the step wrote, or for one whose test read
//! something that the step wrote. A watch remembers what the tests read. It forgets nothing, since to remember
//! too much only costs a test, and so it stays true when a step is undone.

use foldhash::{HashMap, HashSet};

use super::search::search_cost;
use super::spot::{Aspect, FieldPath, Spot, path_of};
use super::{Interpreter, Machine, Outcome};
use crate::check::{Binder, Builtin, EachMode, Expr};
use crate::value::{LONG, ListKind, Type, Value};

/// A watch that remembers more reads than this is given up.
const MOST_READS: usize = 1_000_000;
/// A watch that keeps being dropped is still started again once in this many full checks.
const FULL_CHECKS_FOR_A_WATCH: u32 = 32;

/// The position of an invariant, and the number of a part among those that `and` joins in it.
type WatchId = (usize, usize);

#[derive(Clone, Default)]
pub struct Watches {
    /// The watches that are in use.
    kept: Vec<(WatchId, Watch)>,
    /// For each quantifier, how many full checks it has needed.
    full_checks: HashMap<WatchId, u32>,
    /// The spots that the present step has written.
    pub(super) written: Vec<Spot>,
    /// The spots that the running test has read. It is `None` unless a watched test is running.
    pub(super) read: Option<Vec<Spot>>,
}

#[derive(Clone, Default)]
struct Watch {
    /// Paths that a test read whole, and those in which it looked for a key.
    read_whole: Vec<FieldPath>,
    searched: Vec<FieldPath>,
    /// The keys of the members whose tests read a spot.
    readers: HashMap<Spot, Vec<Value>>,
    /// The same pairs as `readers`, so that none is added twice.
    reads: HashSet<(Spot, Value)>,
    /// Whether it was made in the present step. It then knows nothing of the state before, and an undo must
    /// drop it.
    is_new: bool,
}

/// `all` or `not any`, over a collection of the state or over its keys or values.
pub struct Quantifier<'e> {
    binder: &'e Binder,
    body: &'e Expr,
    wanted: bool,
    path: FieldPath,
    kind: ListKind,
    /// It binds each member's key, and not the member.
    binds_keys: bool,
}

impl Watches {
    pub fn are_kept(&self) -> bool {
        !self.kept.is_empty()
    }

    #[inline]
    pub fn begin_step(&mut self) {
        self.written.clear();
        self.kept.iter_mut().for_each(|(_, watch)| watch.is_new = false);
    }

    pub fn undo_step(&mut self) {
        self.kept.retain(|(_, watch)| !watch.is_new);
    }

    /// Starting a watch is slower than a plain check, so one that keeps being dropped is started less and less.
    fn is_worth_starting(&mut self, id: WatchId) -> bool {
        let full_checks = self.full_checks.entry(id).or_default();
        *full_checks += 1;
        full_checks.is_power_of_two() || full_checks.is_multiple_of(FULL_CHECKS_FOR_A_WATCH)
    }

    fn take(&mut self, id: WatchId) -> Option<Watch> {
        let at = self.kept.iter().position(|(own, _)| *own == id)?;
        Some(self.kept.swap_remove(at).1)
    }
}

impl Watch {
    fn remember(&mut self, spot: Spot, reader: &Value) {
        let paths = if spot.aspect == Aspect::Whole { &mut self.read_whole } else { &mut self.searched };
        if !paths.contains(&spot.path) {
            paths.push(spot.path.clone());
        }
        if spot.aspect != Aspect::Whole && self.reads.insert((spot.clone(), reader.clone())) {
            self.readers.entry(spot).or_default().push(reader.clone());
        }
    }

    /// The keys of the members whose tests these writes may have broken. Gives `None` if all must be tested
    /// again.
    fn suspects<'w>(&'w self, path: &FieldPath, written: &'w [Spot], most: usize) -> Option<Vec<&'w Value>> {
        let mut keys = Vec::new();
        for spot in written {
            let overlaps = |read: &FieldPath| read.starts_with(&spot.path) || spot.path.starts_with(read);
            if self.read_whole.iter().any(overlaps) {
                return None;
            }
            match &spot.aspect {
                Aspect::Whole if overlaps(path) || self.searched.iter().any(overlaps) => return None,
                Aspect::Content(key) if spot.path == *path => keys.push(key),
                _ => {}
            }
            keys.extend(self.readers.get(spot).into_iter().flatten().take(most));
            if keys.len() >= most {
                return None;
            }
        }
        Some(keys)
    }
}

impl Machine<'_> {
    pub(super) fn quantifier<'e>(&self, test: &'e Expr) -> Option<Quantifier<'e>> {
        let (wanted, binder, body) = match test {
            Expr::Each(EachMode::All, binder, body) => (true, binder, body),
            Expr::Not(inner) => match &**inner {
                Expr::Each(EachMode::Any, binder, body) => (false, binder, body),
                _ => return None,
            },
            _ => return None,
        };
        let (path, binds_keys) = match &binder.over {
            _ if binder.filter.is_some() => return None,
            Expr::Builtin(Builtin::Keys(_), args, _) => (path_of(args.first()?)?, Some(true)),
            Expr::Builtin(Builtin::Values, args, _) => (path_of(args.first()?)?, Some(false)),
            over => (path_of(over)?, None),
        };
        let ty = self.type_at(&path);
        let binds_keys = binds_keys.unwrap_or(matches!(ty, Type::Map(_)));
        Some(Quantifier { binder, body, wanted, kind: ty.list_kind(), path, binds_keys })
    }
}

impl Interpreter<'_, '_> {
    /// Whether the quantifier holds. Gives nothing where a plain check is quicker.
    pub(super) fn holds_watched(&mut self, id: WatchId, all: &Quantifier) -> Outcome<Option<bool>> {
        let known = self.machine.watches.take(id);
        let collection = self.machine.at_path(&all.path).clone();
        let count = collection.member_count();
        if count <= LONG {
            return Ok(None);
        }
        let written = &self.machine.watches.written;
        let suspects = known.as_ref().and_then(|watch| watch.suspects(&all.path, written, count));
        let suspects: Option<Vec<Value>> = suspects.map(|keys| keys.into_iter().cloned().collect());
        let (mut watch, positions) = match (known, suspects) {
            (Some(watch), Some(keys)) => (watch, self.positions_of(&collection, all.kind, &keys)?),
            _ if !self.machine.watches.is_worth_starting(id) => return Ok(None),
            _ => (Watch { is_new: true, ..Watch::default() }, (0..count).collect()),
        };
        let holds = self.holds_at(all, &collection, &positions, &mut watch);
        if watch.reads.len() <= MOST_READS {
            self.machine.watches.kept.push((id, watch));
        }
        holds.map(Some)
    }

    /// The positions of these keys, in ascending order, so that the first fault is the one that a full check
    /// would meet.
    fn positions_of(&mut self, collection: &Value, kind: ListKind, keys: &[Value]) -> Outcome<Vec<usize>> {
        let mut positions = Vec::new();
        for key in keys {
            self.machine.burn(search_cost(collection, key))?;
            positions.extend(collection.position(kind, key));
        }
        positions.sort_unstable();
        positions.dedup();
        Ok(positions)
    }

    /// Tests the members at these positions, and adds what each test reads to the watch.
    fn holds_at(
        &mut self,
        all: &Quantifier,
        collection: &Value,
        positions: &[usize],
        watch: &mut Watch,
    ) -> Outcome<bool> {
        const IN_COLLECTION: &str = "the positions come from this collection";
        for &at in positions {
            let key = collection.key_at(all.kind, at).expect(IN_COLLECTION);
            let member = if all.binds_keys { Some(&key) } else { collection.member(at) };
            self.set_local(all.binder.slot, member.expect(IN_COLLECTION).clone());
            self.machine.watches.read = Some(Vec::new());
            let holds = self.truth(all.body);
            for spot in self.machine.watches.read.take().into_iter().flatten() {
                watch.remember(spot, &key);
            }
            if holds? != all.wanted {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
