//! Streams pairs, each of which is a scenario with its rows in all languages. Lines are read in order, and any thread
//! can then parse them.

use std::ops::Range;
use std::path::PathBuf;

use super::case::Case;
use super::names::CASES;
use super::reader::Release;
use super::row::Row;
use super::written_row::WrittenRow;
use crate::diagnostic::{Diagnostic, Result, shorten};
use crate::input::records::{Records, Unparsed};
use crate::reply::Options;
use crate::value::Json;

/// Enough to make a batch worth handing over, and little enough to stay in the processor's cache.
const BATCH_BYTES: usize = 256 << 10;

/// A scenario with its rows.
pub struct Pair {
    pub case: Case,
    /// The options that its rows show, where replies are letters.
    pub options: Option<Options>,
    pub rows: Vec<Row>,
}

/// As [`Pair`], with the rows not yet decoded.
pub struct WrittenPair<'a> {
    pub case: Case,
    pub options: Option<Options>,
    pub rows: Vec<WrittenRow<'a>>,
}

pub struct PairReader<'a> {
    release: &'a Release,
    cases: Records,
    rows: Records,
    scenarios_read: u64,
}

/// The lines of some scenarios, not yet parsed.
#[derive(Default)]
pub struct PairLines {
    cases: Lines,
    rows: Lines,
}

#[derive(Default)]
struct Lines {
    path: PathBuf,
    bytes: Vec<u8>,
    /// Each line's number, its bytes, and whether it had a line end.
    places: Vec<(u64, Range<usize>, bool)>,
}

impl Lines {
    fn clear(&mut self) {
        self.bytes.clear();
        self.places.clear();
    }

    /// Appends the next line, or gives false at the end of the file.
    fn read_one(&mut self, records: &mut Records) -> Result<bool, Diagnostic> {
        let Some(line) = records.next_unparsed()? else { return Ok(false) };
        if self.places.is_empty() {
            self.path = line.path.into();
        }
        let start = self.bytes.len();
        self.bytes.extend_from_slice(line.bytes);
        self.places.push((line.line, start..self.bytes.len(), line.is_whole));
        Ok(true)
    }

    fn get(&self, at: usize) -> Unparsed<'_> {
        let (line, range, is_whole) = self.places[at].clone();
        Unparsed { path: &self.path, line, bytes: &self.bytes[range], is_whole }
    }

    fn iter(&self) -> impl Iterator<Item = Unparsed<'_>> {
        (0..self.places.len()).map(|at| self.get(at))
    }
}

impl Release {
    pub(crate) fn pair_reader(&self) -> Result<PairReader<'_>, Diagnostic> {
        Ok(PairReader {
            release: self,
            rows: Records::open(&self.path(&self.manifest.about.jsonl_name())?, "id")?,
            cases: Records::open(&self.path(CASES)?, "pair_id")?,
            scenarios_read: 0,
        })
    }

    /// Visits every pair in order. It fails at the first scenario that does not fit its rows.
    pub(crate) fn each_pair(&self, mut visit: impl FnMut(Pair) -> Result<()>) -> Result<()> {
        let mut reader = self.pair_reader()?;
        let mut lines = PairLines::default();
        loop {
            reader.read(1, &mut lines)?;
            if lines.is_empty() {
                return Ok(());
            }
            for pair in lines.pairs(self) {
                visit(self.decode(pair?)?)?;
            }
        }
    }

    /// Streams the scenarios that have this `pair_id`, or a row with this `id`. No other is parsed.
    pub(crate) fn pairs_named(&self, id: &str) -> Result<impl Iterator<Item = Result<Pair, Diagnostic>>> {
        let languages = self.manifest.about.languages.iter();
        let names = languages.filter_map(|language| id.strip_suffix(language)?.strip_suffix('-')).chain([id]);
        let names: Vec<String> = names.map(String::from).collect();
        let mut reader = self.pair_reader()?;
        let mut lines = PairLines::default();
        let mut next = move || loop {
            reader.read(1, &mut lines)?;
            if lines.is_empty() {
                return Ok(None);
            }
            let case = lines.cases.get(0).text()?;
            if names.iter().any(|name| case.contains(name))
                && let Some(pair) = lines.pairs(self).next().transpose()?
                && names.iter().any(|name| pair.case.scenario.name == name)
            {
                return self.decode(pair).map(Some);
            }
        };
        Ok(std::iter::from_fn(move || next().transpose()))
    }

    fn decode(&self, WrittenPair { case, options, rows }: WrittenPair) -> Result<Pair, Diagnostic> {
        let rows = rows.into_iter().map(WrittenRow::into_row).collect::<Result<_, _>>();
        let rows = rows.map_err(|problem| self.damaged(&case.scenario.name, &problem))?;
        Ok(Pair { case, options, rows })
    }

    /// The error for a fault in the scenario or row with this id.
    pub(crate) fn damaged(&self, id: &str, problem: &str) -> Diagnostic {
        let hint = format!("`scenc verify {}` lists its faults", self.folder.display());
        Diagnostic::new(format!("the release is damaged: `{}`: {problem}", shorten(id, 80))).hint(hint)
    }
}

impl PairReader<'_> {
    pub fn scenarios_read(&self) -> u64 {
        self.scenarios_read
    }

    /// Fills `lines` with the next scenarios, at most `most`. It is left empty at the end.
    pub fn read(&mut self, most: usize, lines: &mut PairLines) -> Result<(), Diagnostic> {
        lines.cases.clear();
        lines.rows.clear();
        while lines.cases.places.len() < most
            && lines.rows.bytes.len() < BATCH_BYTES
            && lines.cases.read_one(&mut self.cases)?
        {
            self.scenarios_read += 1;
            for _ in &self.release.manifest.about.languages {
                lines.rows.read_one(&mut self.rows)?;
            }
        }
        if lines.is_empty()
            && let Some(line) = self.rows.next_unparsed()?
        {
            let id = WrittenRow::parse(line.text()?).map(|row| row.id).unwrap_or_default();
            return Err(self.release.damaged(&id, "it has no case"));
        }
        Ok(())
    }
}

impl PairLines {
    pub fn is_empty(&self) -> bool {
        self.cases.places.is_empty()
    }

    /// The row at this position, counted over all the scenarios.
    pub fn row(&self, at: usize) -> Option<Row> {
        WrittenRow::parse(self.rows.get(at).text().ok()?).and_then(WrittenRow::into_row).ok()
    }

    pub fn pairs(&self, release: &Release) -> impl Iterator<Item = Result<WrittenPair<'_>, Diagnostic>> {
        let languages = &release.manifest.about.languages;
        let mut all_rows = self.rows.iter();
        self.cases.iter().map(move |line| {
            let json = Json::Object(line.parse()?.fields);
            let pair_id = json["pair_id"].as_str().unwrap_or_default();
            let damaged = |problem: String| release.damaged(pair_id, &problem);
            let mut case = Case::from_json(&release.contract, &json).map_err(damaged)?;
            let lines = all_rows.by_ref().take(languages.len());
            let rows = lines.map(|line| WrittenRow::parse(line.text()?).map_err(damaged));
            let rows = rows.collect::<Result<Vec<_>, _>>()?;
            let is_whole = rows.iter().map(|row| &row.instruction_language).eq(languages);
            match rows.first() {
                Some(first) if is_whole && rows.iter().all(|row| row.pair_id == pair_id) => {
                    let initial_state = first.initial_state().map_err(damaged)?;
                    let family = first.family().map_err(damaged)?;
                    case.complete(&release.contract, &family, &initial_state).map_err(damaged)?;
                }
                _ => return Err(damaged("its rows are missing or out of order".into())),
            }
            let options = release.options_of(&case, &json).map_err(damaged)?;
            Ok(WrittenPair { case, options, rows })
        })
    }
}
