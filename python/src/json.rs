//! Turns JSON that the engine wrote into Python values. It keeps its own stack, since the caller's may be small.
//!
//! `json.loads` would take longer than drawing the item. But items hold the same few small objects again and again,
//! and to copy a dict is much quicker than to make one.

use std::sync::{Mutex, MutexGuard};

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::errors::raised;

const CACHED_OPENINGS: usize = 1 << 14;
const CACHED_STRINGS: usize = 1 << 10;
const USUAL_OPENING: usize = 24;
const LONGEST_OPENING: usize = 200;
const LONGEST_STRING: usize = 32;

static CACHE: Mutex<Cache> = Mutex::new(Cache { openings: Vec::new(), strings: Vec::new(), preamble: None });

/// Python objects that were made before. Each has one slot, chosen by the hash of its text, and evicts whatever was
/// there.
struct Cache {
    openings: Vec<Option<Opening>>,
    strings: Vec<CachedString>,
    preamble: CachedString,
}

type CachedString = Option<(Box<str>, Py<PyString>)>;

fn place_of(text: &str, places: usize) -> usize {
    xxh3_64(text.as_bytes()) as usize % places
}

/// The start of an object, up to its end or to the first object or list inside it.
struct Opening {
    /// The hash of its text. With 128 bits, the text itself need not be kept or compared.
    hash: u128,
    entries: Py<PyDict>,
    /// The key whose value is that object or list.
    last_key: Option<Py<PyAny>>,
}

pub struct Converter<'py> {
    pub py: Python<'py>,
    /// `None` while another thread has it.
    cache: Option<MutexGuard<'static, Cache>>,
    open: Vec<Open<'py>>,
}

/// A text that looks like an opening. Its brackets may stand inside a string.
struct FoundOpening<'py> {
    /// How much of the JSON is left, from its start on.
    left: usize,
    length: usize,
    hash: u128,
    /// A copy of the cached dict, if there is one.
    copy: Option<OpenDict<'py>>,
}

type OpenDict<'py> = (Bound<'py, PyDict>, Option<Bound<'py, PyAny>>);

enum Open<'py> {
    List(Bound<'py, PyList>),
    /// With the key whose value comes next.
    Dict(Bound<'py, PyDict>, Option<Bound<'py, PyAny>>),
}

impl<'py> Converter<'py> {
    pub fn new(py: Python<'py>) -> Self {
        let mut cache = CACHE.try_lock().ok();
        if let Some(cache) = &mut cache {
            cache.openings.resize_with(CACHED_OPENINGS, || None);
            cache.strings.resize_with(CACHED_STRINGS, || None);
        }
        Converter { py, cache, open: Vec::with_capacity(8) }
    }

    pub fn value(&mut self, json: &str) -> PyResult<Bound<'py, PyAny>> {
        let mut rest = json;
        let mut openings = self.openings(json)?.into_iter();
        loop {
            let value = match rest.as_bytes().first().ok_or_else(not_json)? {
                b' ' | b',' | b':' => {
                    rest = &rest[1..];
                    continue;
                }
                b'[' => {
                    rest = &rest[1..];
                    self.open.push(Open::List(PyList::empty(self.py)));
                    continue;
                }
                b'{' => {
                    let found = openings.find(|found| found.left == rest.len()).ok_or_else(not_json)?;
                    let (dict, key) = self.open_dict(&mut rest, found)?;
                    let Some(after) = rest.strip_prefix('}') else {
                        self.open.push(Open::Dict(dict, key));
                        continue;
                    };
                    rest = after;
                    dict.into_any()
                }
                b']' | b'}' => {
                    rest = &rest[1..];
                    match self.open.pop().ok_or_else(not_json)? {
                        Open::List(list) => list.into_any(),
                        Open::Dict(dict, _) => dict.into_any(),
                    }
                }
                _ => self.take_plain(&mut rest)?,
            };
            match self.open.last_mut() {
                None => return Ok(value),
                Some(Open::List(list)) => list.append(value)?,
                Some(Open::Dict(dict, key)) => add_part(dict, key, value)?,
            }
        }
    }

    /// Finds all the openings, and copies those that are cached. Most cached dicts have left the processor's cache,
    /// and these short loops let it fetch several at once.
    fn openings(&self, json: &str) -> PyResult<Vec<FoundOpening<'py>>> {
        let json = json.as_bytes();
        let mut all = Vec::with_capacity(json.len() / USUAL_OPENING);
        let mut start = None;
        for at in memchr::memchr3_iter(b'{', b'[', b'}', json) {
            if let Some(start) = start {
                let hash = xxh3_128(&json[start..at]);
                all.push(FoundOpening { left: json.len() - start, length: at - start, hash, copy: None });
            }
            start = (json[at] == b'{').then_some(at);
        }
        let Some(cache) = &self.cache else { return Ok(all) };
        let mut known = Vec::with_capacity(all.len());
        for found in &mut all {
            let opening = cache.openings[found.hash as usize % CACHED_OPENINGS].as_ref();
            if let Some(opening) = opening.filter(|opening| opening.hash == found.hash) {
                known.push((found, opening.entries.bind(self.py).clone(), &opening.last_key));
            }
        }
        for (found, entries, last_key) in known {
            found.copy = Some((entries.copy()?, last_key.as_ref().map(|key| key.bind(self.py).clone())));
        }
        Ok(all)
    }

    #[inline]
    fn open_dict(&mut self, json: &mut &str, found: FoundOpening<'py>) -> PyResult<OpenDict<'py>> {
        let FoundOpening { left, length, hash, copy } = found;
        if let Some(copy) = copy {
            *json = &json[length..];
            return Ok(copy);
        }
        let (dict, last_key) = self.take_opening(json)?;
        // The bracket that ended the hashed text may stand inside a string.
        if let Some(cache) = &mut self.cache
            && left - json.len() == length
            && length <= LONGEST_OPENING
        {
            let last_key = last_key.clone().map(Bound::unbind);
            let opening = Opening { hash, entries: dict.copy()?.unbind(), last_key };
            cache.openings[hash as usize % CACHED_OPENINGS] = Some(opening);
        }
        Ok((dict, last_key))
    }

    fn take_opening(&mut self, json: &mut &str) -> PyResult<OpenDict<'py>> {
        let dict = PyDict::new(self.py);
        let mut key = None;
        *json = &json[1..];
        loop {
            match json.as_bytes().first().ok_or_else(not_json)? {
                b' ' | b',' | b':' => *json = &json[1..],
                b'{' | b'[' | b'}' => return Ok((dict, key)),
                _ => {
                    let part = self.take_plain(json)?;
                    add_part(&dict, &mut key, part)?;
                }
            }
        }
    }

    /// Reads a string, a number, a boolean or null.
    fn take_plain(&mut self, json: &mut &str) -> PyResult<Bound<'py, PyAny>> {
        let py = self.py;
        if let Some(inside) = json.strip_prefix('"') {
            let length = inside.bytes().position(|byte| matches!(byte, b'"' | b'\\')).ok_or_else(not_json)?;
            if let Some(rest) = inside[length..].strip_prefix('"') {
                *json = rest;
                return Ok(self.string(&inside[..length]).into_any());
            }
            let mut strings = serde_json::Deserializer::from_str(json).into_iter::<String>();
            let text = strings.next().and_then(Result::ok).ok_or_else(not_json)?;
            *json = &json[strings.byte_offset()..];
            return text.into_bound_py_any(py);
        }
        let length = json.bytes().position(|byte| matches!(byte, b',' | b']' | b'}')).unwrap_or(json.len());
        let word;
        (word, *json) = json.split_at(length);
        match word {
            "null" => Ok(py.None().into_bound(py)),
            "true" | "false" => (word == "true").into_bound_py_any(py),
            number => number.parse::<i64>().map_err(|_| not_json())?.into_bound_py_any(py),
        }
    }

    pub fn string(&mut self, text: &str) -> Bound<'py, PyString> {
        let cache = self.cache.as_mut().filter(|_| text.len() <= LONGEST_STRING);
        shared_string(self.py, text, cache.map(|cache| &mut cache.strings[place_of(text, CACHED_STRINGS)]))
    }

    /// The last preamble is cached, since the next item most likely has the same one.
    pub fn preamble(&mut self, text: &str) -> Bound<'py, PyString> {
        shared_string(self.py, text, self.cache.as_mut().map(|cache| &mut cache.preamble))
    }
}

fn shared_string<'py>(py: Python<'py>, text: &str, place: Option<&mut CachedString>) -> Bound<'py, PyString> {
    match place {
        None => PyString::new(py, text),
        Some(Some((known, string))) if **known == *text => string.bind(py).clone(),
        Some(place) => place.insert((text.into(), PyString::new(py, text).unbind())).1.bind(py).clone(),
    }
}

/// `part` is a key, or else the value of `key`.
#[inline]
fn add_part<'py>(
    dict: &Bound<'py, PyDict>,
    key: &mut Option<Bound<'py, PyAny>>,
    part: Bound<'py, PyAny>,
) -> PyResult<()> {
    match key.take() {
        Some(key) => dict.set_item(key, part)?,
        None => *key = Some(part),
    }
    Ok(())
}

fn not_json() -> PyErr {
    let hint = "`scenc verify` lists the faults of a release";
    raised(scenc::binding::error("a row holds a value that no contract has".into(), hint))
}
