//! Holds responses in a temporary file, found again by run and id.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use tempfile::SpooledTempFile;
use xxhash_rust::xxh3::xxh3_128;

use super::responses::{Response, RunName, read_responses};
use super::spool::{rewound, spool, spool_failed};
use crate::diagnostic::{Diagnostic, Error, Result, shorten};
use crate::limits::{ERRORS_SHOWN, RUNS};
use crate::release::Release;
use crate::turnstile::locked;

pub struct Store {
    pub runs: Vec<StoredRun>,
    pub warnings: Vec<Diagnostic>,
    /// The size of all the responses.
    pub bytes: u64,
    file: Mutex<SpooledTempFile>,
}

pub struct StoredRun {
    pub name: RunName,
    pub file: PathBuf,
    /// Sorted by the hash of the id. A hash table would take twice the memory.
    entries: Vec<IndexEntry>,
    /// For each entry, whether a row of the release has asked for it.
    taken: Vec<AtomicBool>,
}

/// Where one response lies in the temporary file. It is made of 32-bit words, so that it has no padding.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct IndexEntry {
    id_hash: IdHash,
    /// The high word first.
    offset: [u32; 2],
}

/// 96 bits of an id's hash: too many to collide, and few enough to keep a million small.
type IdHash = [u32; 3];

fn id_hash(id: &str) -> IdHash {
    let hash = xxh3_128(id.as_bytes());
    [hash as u32, (hash >> 32) as u32, (hash >> 64) as u32]
}

impl IndexEntry {
    fn offset(&self) -> u64 {
        u64::from(self.offset[0]) << 32 | u64::from(self.offset[1])
    }
}

/// One thread's view of one run. Responses often lie in the release's order, and then its buffer serves many.
pub struct RunReader<'a> {
    run: &'a StoredRun,
    file: BufReader<SharedFile<'a>>,
    /// The offset of the next byte that `file` gives.
    position: u64,
    line: Vec<u8>,
}

struct SharedFile<'a> {
    file: &'a Mutex<SpooledTempFile>,
    position: u64,
}

impl Read for SharedFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = locked(self.file);
        file.seek(SeekFrom::Start(self.position))?;
        file.read(buffer).inspect(|&length| self.position += length as u64)
    }
}

impl RunReader<'_> {
    /// Marks the response as known to the release, without reading it.
    pub fn pass_over(&self, id: &str) {
        self.claim(id);
    }

    pub fn take(&mut self, id: &str) -> Result<Option<Response>, Diagnostic> {
        self.claim(id).map(|offset| self.read(offset)).transpose()
    }

    fn claim(&self, id: &str) -> Option<u64> {
        let at = self.run.entries.binary_search_by_key(&id_hash(id), |entry| entry.id_hash).ok()?;
        let was_taken = self.run.taken[at].swap(true, Ordering::Relaxed);
        (!was_taken).then(|| self.run.entries[at].offset())
    }

    fn read(&mut self, offset: u64) -> Result<Response, Diagnostic> {
        let buffered = self.file.buffer().len();
        match offset.checked_sub(self.position).filter(|&ahead| ahead <= buffered as u64) {
            Some(ahead) => self.file.consume(ahead as usize),
            None => {
                self.file.consume(buffered);
                self.file.get_mut().position = offset;
            }
        }
        self.line.clear();
        self.position = offset + self.file.read_until(b'\n', &mut self.line).map_err(spool_failed)? as u64;
        let (id, line, reply, finish_reason, prompt_sha256, chat_sha256, transcript) =
            serde_json::from_slice(&self.line).map_err(|error| spool_failed(error.into()))?;
        Ok(Response { id, line, reply, finish_reason, prompt_sha256, chat_sha256, transcript })
    }

    /// The first few of these responses in their file, for messages.
    fn read_first(&mut self, mut offsets: Vec<u64>, most: usize) -> Result<Vec<Response>, Diagnostic> {
        offsets.sort_unstable();
        offsets.into_iter().take(most).map(|offset| self.read(offset)).collect()
    }
}

impl Store {
    /// A repeated id goes to `errors`, so that the caller can report unknown and missing ones with it.
    pub fn fill(release: &Release, files: &[PathBuf], errors: &mut Error) -> Result<Store> {
        let mut runs = Vec::<StoredRun>::new();
        let mut warnings = Vec::new();
        let mut out = spool();
        let mut offset = 0_u64;
        let mut line = Vec::new();
        for path in files {
            let first = runs.len();
            let real = path.canonicalize().ok();
            if real.is_some() && runs.iter().any(|run| run.file.canonicalize().ok() == real) {
                let problem =
                    Diagnostic::new("this file is named twice, and counts as two runs").in_file(path);
                warnings.push(problem.hint("name it once, or pass^k will take the copy for a repeat"));
            }
            warnings.extend(read_responses(release, path, &mut |name, response| {
                let at =
                    runs[first..].iter().position(|run| run.name == name).map_or(runs.len(), |at| first + at);
                if at == RUNS {
                    let problem = Diagnostic::new(format!("this passes the limit of {RUNS} runs"))
                        .on_line(path, response.line);
                    return Err(problem.hint("responses with the same `model` and `run` are one run").into());
                }
                if at == runs.len() {
                    runs.push(StoredRun { name, file: path.clone(), entries: Vec::new(), taken: Vec::new() });
                }
                runs[at].entries.push(IndexEntry {
                    id_hash: id_hash(&response.id),
                    offset: [(offset >> 32) as u32, offset as u32],
                });
                line.clear();
                let fields = (
                    response.id,
                    response.line,
                    response.reply,
                    response.finish_reason,
                    response.prompt_sha256,
                    response.chat_sha256,
                    response.transcript,
                );
                serde_json::to_writer(&mut line, &fields).map_err(|error| spool_failed(error.into()))?;
                line.push(b'\n');
                offset += line.len() as u64;
                Ok(out.write_all(&line).map_err(spool_failed)?)
            })?);
            if runs.len() == first {
                let hint = "each record has `id`, and `response` or `messages`; no row may be missing";
                return Err(Diagnostic::new("this file holds no responses").in_file(path).hint(hint).into());
            }
        }
        let file = Mutex::new(rewound(out).map_err(spool_failed)?);
        let mut store = Store { runs, warnings, bytes: offset, file };
        for run in 0..store.runs.len() {
            let repeats = store.runs[run].index();
            for repeat in store.reader(run).read_first(repeats, ERRORS_SHOWN)? {
                let problem = Diagnostic::new(format!("the id `{}` is repeated", shorten(&repeat.id, 120)));
                let hint = "keep one, or tell the runs apart with `run`";
                errors.push(problem.hint(hint).on_line(&store.runs[run].file, repeat.line));
            }
        }
        Ok(store)
    }

    pub fn reader(&self, run: usize) -> RunReader<'_> {
        let file = BufReader::with_capacity(1 << 12, SharedFile { file: &self.file, position: 0 });
        RunReader { run: &self.runs[run], file, position: 0, line: Vec::new() }
    }

    /// The first of the responses that nothing took.
    pub fn left_over(&self, run: usize) -> Result<Vec<Response>, Diagnostic> {
        let StoredRun { entries, taken, .. } = &self.runs[run];
        let left = entries.iter().zip(taken).filter(|(_, taken)| !taken.load(Ordering::Relaxed));
        self.reader(run).read_first(left.map(|(entry, _)| entry.offset()).collect(), ERRORS_SHOWN / 10)
    }
}

impl StoredRun {
    /// Sorts the entries for searching. Gives the offsets of the responses that repeat an id.
    fn index(&mut self) -> Vec<u64> {
        let mut repeats = Vec::new();
        self.entries.sort_unstable();
        self.entries.dedup_by(|later, first| {
            repeats.extend((later.id_hash == first.id_hash).then(|| later.offset()));
            later.id_hash == first.id_hash
        });
        self.taken.resize_with(self.entries.len(), AtomicBool::default);
        repeats
    }
}
