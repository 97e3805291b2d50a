//! Holds responses in a temporary file, found again by run and id.

use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::PathBuf;

use foldhash::HashMap;
use tempfile::SpooledTempFile;
use xxhash_rust::xxh3::xxh3_128;

use super::responses::{Response, RunName, read_responses};
use crate::diagnostic::{Diagnostic, Error, Result, shorten};
use crate::limits::{ERRORS_SHOWN, RUNS};
use crate::release::Release;

const IN_MEMORY_BYTES: usize = 4 << 20;

pub struct Store {
    pub runs: Vec<Run>,
    file: BufReader<SpooledTempFile>,
    position: u64,
    line: String,
}

pub struct Run {
    pub name: RunName,
    pub file: PathBuf,
    offsets: HashMap<Key, [u32; 2]>,
}

/// 96 bits of an id's hash: too many to collide, and few enough to keep a million small.
type Key = [u32; 3];

fn key(id: &str) -> Key {
    let hash = xxh3_128(id.as_bytes());
    [hash as u32, (hash >> 32) as u32, (hash >> 64) as u32]
}

pub fn spool() -> BufWriter<SpooledTempFile> {
    BufWriter::with_capacity(1 << 16, SpooledTempFile::new(IN_MEMORY_BYTES))
}

pub fn rewound(spool: BufWriter<SpooledTempFile>) -> io::Result<SpooledTempFile> {
    let mut file = spool.into_inner()?;
    file.rewind().map(|()| file)
}

pub fn spool_failed(error: io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot use a temporary file: {error}"))
        .hint("free some space, or set `TMPDIR` to another folder")
}

impl Store {
    /// A repeated id goes to `errors`, so that the caller can report unknown and missing ones with it.
    pub fn fill(release: &Release, files: &[PathBuf], errors: &mut Error) -> Result<Store> {
        let (mut runs, mut out, mut offset, mut line) = (Vec::<Run>::new(), spool(), 0_u64, Vec::new());
        for path in files {
            let first = runs.len();
            read_responses(release, path, &mut |name, response| {
                let at =
                    runs[first..].iter().position(|run| run.name == name).map_or(runs.len(), |at| first + at);
                if at == RUNS {
                    let problem = Diagnostic::new(format!("this passes the limit of {RUNS} runs"))
                        .on_line(path, response.line);
                    return Err(problem.hint("responses with the same `model` and `run` are one run").into());
                }
                if at == runs.len() {
                    runs.push(Run { name, file: path.clone(), offsets: HashMap::default() });
                }
                if runs[at]
                    .offsets
                    .insert(key(&response.id), [offset as u32, (offset >> 32) as u32])
                    .is_some()
                {
                    let problem =
                        Diagnostic::new(format!("the id `{}` is repeated", shorten(&response.id, 120)));
                    errors.push(
                        problem
                            .hint("keep one, or tell the runs apart with `run`")
                            .on_line(path, response.line),
                    );
                }
                line.clear();
                serde_json::to_writer(&mut line, &response).map_err(|error| spool_failed(error.into()))?;
                line.push(b'\n');
                offset += line.len() as u64;
                Ok(out.write_all(&line).map_err(spool_failed)?)
            })?;
            if runs.len() == first {
                let hint = "each record has `id` and `response`; no row may be missing";
                return Err(Diagnostic::new("this file holds no responses").in_file(path).hint(hint).into());
            }
        }
        let file = BufReader::with_capacity(1 << 12, rewound(out).map_err(spool_failed)?);
        Ok(Store { runs, file, position: 0, line: String::new() })
    }

    pub fn take(&mut self, run: usize, id: &str) -> Result<Option<Response>, Diagnostic> {
        self.runs[run].offsets.remove(&key(id)).map(|offset| self.read(offset)).transpose()
    }

    /// The first of the responses that nothing took.
    pub fn left_over(&mut self, run: usize) -> Result<Vec<Response>, Diagnostic> {
        let mut offsets: Vec<[u32; 2]> = std::mem::take(&mut self.runs[run].offsets).into_values().collect();
        offsets.sort_unstable_by_key(|&[low, high]| (high, low));
        offsets.into_iter().take(ERRORS_SHOWN / 10).map(|offset| self.read(offset)).collect()
    }

    fn read(&mut self, [low, high]: [u32; 2]) -> Result<Response, Diagnostic> {
        let offset = u64::from(high) << 32 | u64::from(low);
        self.file.seek_relative(offset as i64 - self.position as i64).map_err(spool_failed)?;
        self.line.clear();
        self.position = offset + self.file.read_line(&mut self.line).map_err(spool_failed)? as u64;
        serde_json::from_str(&self.line).map_err(|error| spool_failed(error.into()))
    }

    /// Names a run in a message, where its file holds several.
    pub fn describe(&self, run: usize) -> String {
        match self.runs.iter().filter(|other| other.file == self.runs[run].file).count() {
            1 => String::new(),
            _ => format!(" of the run `{}`", self.runs[run].label()),
        }
    }

    /// A name for each run that tells it from the others.
    pub fn labels(&self) -> Vec<String> {
        let label = |run: &Run| match self.runs.iter().filter(|other| other.label() == run.label()).count() {
            1 => run.label(),
            _ if run.name == RunName::default() => run.file.display().to_string(),
            _ => format!("{} ({})", run.label(), run.file.display()),
        };
        self.runs.iter().map(label).collect()
    }
}

impl Run {
    fn label(&self) -> String {
        match (&self.name.model, &self.name.run) {
            (Some(model), Some(run)) => format!("{model} {run}"),
            (Some(name), None) | (None, Some(name)) => name.clone(),
            (None, None) => self.file.file_stem().unwrap_or_default().to_string_lossy().into(),
        }
    }
}
