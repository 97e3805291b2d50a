//! Turns JSON that the engine wrote into Python values. It keeps its own stack, since the caller's may be small.
//!
//! `json.loads` would take longer than drawing the item. But items hold the same few small objects again and again,
//! and to copy a dict is much quicker than to make one.

use std::sync::{Mutex, MutexGuard};

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

const KEPT_OPENINGS: usize = 1 << 14;
const KEPT_STRINGS: usize = 1 << 10;
const LONGEST_OPENING: usize = 200;
const LONGEST_STRING: usize = 32;

static KEPT: Mutex<Kept> = Mutex::new(Kept { openings: Vec::new(), strings: Vec::new(), preamble: None });

/// Each has one place, by the hash of its text, and takes that from any other.
struct Kept {
    openings: Vec<Option<Opening>>,
    strings: Vec<KeptString>,
    preamble: KeptString,
}

type KeptString = Option<(Box<str>, Py<PyString>)>;

fn place_of(text: &str, places: usize) -> usize {
    xxh3_64(text.as_bytes()) as usize % places
}

/// The start of an object, up to its end or to the first object or list inside it.
struct Opening {
    /// Of its text, in 128 bits, so that the text need not be kept and read.
    hash: u128,
    entries: Py<PyDict>,
    /// The key whose value is that object or list.
    last_key: Option<Py<PyAny>>,
}

pub struct Converter<'py> {
    pub py: Python<'py>,
    /// `None` while another thread has it.
    kept: Option<MutexGuard<'static, Kept>>,
    open: Vec<Open<'py>>,
}

type OpenDict<'py> = (Bound<'py, PyDict>, Option<Bound<'py, PyAny>>);

enum Open<'py> {
    List(Bound<'py, PyList>),
    /// With the key whose value comes next.
    Dict(Bound<'py, PyDict>, Option<Bound<'py, PyAny>>),
}

impl<'py> Converter<'py> {
    pub fn new(py: Python<'py>) -> Self {
        let mut kept = KEPT.try_lock().ok();
        if let Some(kept) = &mut kept {
            kept.openings.resize_with(KEPT_OPENINGS, || None);
            kept.strings.resize_with(KEPT_STRINGS, || None);
        }
        Converter { py, kept, open: Vec::with_capacity(8) }
    }

    pub fn value(&mut self, json: &str) -> PyResult<Bound<'py, PyAny>> {
        let mut rest = json;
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
                    let (dict, key) = self.open_dict(&mut rest)?;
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

    #[inline]
    fn open_dict(&mut self, json: &mut &str) -> PyResult<OpenDict<'py>> {
        let py = self.py;
        let length = 1 + memchr::memchr3(b'{', b'[', b'}', &json.as_bytes()[1..]).ok_or_else(not_json)?;
        let text = &json[..length];
        let hash = xxh3_128(text.as_bytes());
        let place = (length <= LONGEST_OPENING).then_some(hash as usize % KEPT_OPENINGS);
        if let Some((kept, place)) = self.kept.as_ref().zip(place)
            && let Some(known) = kept.openings[place].as_ref().filter(|known| known.hash == hash)
        {
            *json = &json[length..];
            let last_key = known.last_key.as_ref().map(|key| key.bind(py).clone());
            return Ok((known.entries.bind(py).copy()?, last_key));
        }
        let length_before = json.len();
        let (dict, last_key) = self.take_opening(json)?;
        // The bracket that was found may stand inside a string.
        if let Some((kept, place)) = self.kept.as_mut().zip(place)
            && length_before - json.len() == length
        {
            let last_key = last_key.clone().map(Bound::unbind);
            kept.openings[place] = Some(Opening { hash, entries: dict.copy()?.unbind(), last_key });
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
        let kept = self.kept.as_mut().filter(|_| text.len() <= LONGEST_STRING);
        shared_string(self.py, text, kept.map(|kept| &mut kept.strings[place_of(text, KEPT_STRINGS)]))
    }

    /// The next item most likely has the same one.
    pub fn preamble(&mut self, text: &str) -> Bound<'py, PyString> {
        shared_string(self.py, text, self.kept.as_mut().map(|kept| &mut kept.preamble))
    }
}

fn shared_string<'py>(py: Python<'py>, text: &str, place: Option<&mut KeptString>) -> Bound<'py, PyString> {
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
    crate::raised(scenc::binding::error("a row holds a value that no contract has".into(), hint))
}
