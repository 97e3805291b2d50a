//! Turns JSON that the engine wrote into Python values. It keeps its own stack, since the caller's may be small.
//!
//! `json.loads` would take longer than drawing the item. But items hold the same few small objects again and again,
//! and to copy a dict is much quicker than to make one.

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard};

use foldhash::fast::FixedState;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

const KEPT_OPENINGS: usize = 1 << 13;
const LONGEST_OPENING: usize = 200;

/// Each has one place, by the hash of its text, and takes that from any other.
static OPENINGS: Mutex<Vec<Option<Opening>>> = Mutex::new(Vec::new());

/// The start of an object, up to its end or to the first object or list inside it.
struct Opening {
    text: Box<str>,
    entries: Py<PyDict>,
    /// The key whose value is that object or list.
    last_key: Option<Py<PyAny>>,
}

pub struct Converter<'py> {
    pub py: Python<'py>,
    /// `None` while another thread has them.
    openings: Option<MutexGuard<'static, Vec<Option<Opening>>>>,
    open: Vec<Open<'py>>,
}

enum Open<'py> {
    List(Bound<'py, PyList>),
    /// With the key whose value comes next.
    Dict(Bound<'py, PyDict>, Option<Bound<'py, PyAny>>),
}

impl<'py> Converter<'py> {
    pub fn new(py: Python<'py>) -> Self {
        let mut openings = OPENINGS.try_lock().ok();
        if let Some(openings) = &mut openings {
            openings.resize_with(KEPT_OPENINGS, || None);
        }
        Converter { py, openings, open: Vec::new() }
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
                    self.open_dict(&mut rest)?;
                    continue;
                }
                b']' | b'}' => {
                    rest = &rest[1..];
                    match self.open.pop().ok_or_else(not_json)? {
                        Open::List(list) => list.into_any(),
                        Open::Dict(dict, _) => dict.into_any(),
                    }
                }
                _ => take_plain(self.py, &mut rest)?,
            };
            match self.open.last_mut() {
                None => return Ok(value),
                Some(Open::List(list)) => list.append(value)?,
                Some(Open::Dict(dict, key)) => add_part(dict, key, value)?,
            }
        }
    }

    fn open_dict(&mut self, json: &mut &str) -> PyResult<()> {
        let py = self.py;
        let length = 1 + memchr::memchr3(b'{', b'[', b'}', &json.as_bytes()[1..]).ok_or_else(not_json)?;
        let text = &json[..length];
        let place = self.openings.as_mut().filter(|_| length <= LONGEST_OPENING);
        let place = place.map(|all| &mut all[FixedState::default().hash_one(text) as usize % KEPT_OPENINGS]);
        if let Some(Some(known)) = place.as_deref()
            && *known.text == *text
        {
            *json = &json[length..];
            let last_key = known.last_key.as_ref().map(|key| key.bind(py).clone());
            self.open.push(Open::Dict(known.entries.bind(py).copy()?, last_key));
            return Ok(());
        }
        let length_before = json.len();
        let (dict, last_key) = take_opening(py, json)?;
        // The bracket that was found may stand inside a string.
        if let Some(place) = place.filter(|_| length_before - json.len() == length) {
            let last_key = last_key.clone().map(Bound::unbind);
            *place = Some(Opening { text: text.into(), entries: dict.copy()?.unbind(), last_key });
        }
        self.open.push(Open::Dict(dict, last_key));
        Ok(())
    }
}

/// `part` is a key, or else the value of `key`.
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

fn take_opening<'py>(
    py: Python<'py>,
    json: &mut &str,
) -> PyResult<(Bound<'py, PyDict>, Option<Bound<'py, PyAny>>)> {
    let dict = PyDict::new(py);
    let mut key = None;
    *json = &json[1..];
    loop {
        match json.as_bytes().first().ok_or_else(not_json)? {
            b' ' | b',' | b':' => *json = &json[1..],
            b'{' | b'[' | b'}' => return Ok((dict, key)),
            _ => {
                let part = take_plain(py, json)?;
                add_part(&dict, &mut key, part)?;
            }
        }
    }
}

/// Reads a string, a number, a boolean or null.
fn take_plain<'py>(py: Python<'py>, json: &mut &str) -> PyResult<Bound<'py, PyAny>> {
    if let Some(inside) = json.strip_prefix('"') {
        let length = memchr::memchr2(b'"', b'\\', inside.as_bytes()).ok_or_else(not_json)?;
        if let Some(rest) = inside[length..].strip_prefix('"') {
            *json = rest;
            return Ok(PyString::new(py, &inside[..length]).into_any());
        }
        let mut strings = serde_json::Deserializer::from_str(json).into_iter::<String>();
        let text = strings.next().and_then(Result::ok).ok_or_else(not_json)?;
        *json = &json[strings.byte_offset()..];
        return text.into_bound_py_any(py);
    }
    let word;
    (word, *json) = json.split_at(json.find([',', ']', '}']).unwrap_or(json.len()));
    match word {
        "null" => Ok(py.None().into_bound(py)),
        "true" | "false" => (word == "true").into_bound_py_any(py),
        number => number.parse::<i64>().map_err(|_| not_json())?.into_bound_py_any(py),
    }
}

fn not_json() -> PyErr {
    let hint = "`scenc verify` lists the faults of a release";
    crate::raised(scenc::binding::error("a row holds a value that no contract has".into(), hint))
}
