//! Turns JSON that the engine wrote into Python values.
//!
//! `json.loads` would take longer than drawing the item, mostly in making the same few strings again and again.
//! It keeps its own stack, since the caller's may be small.

use std::cell::RefCell;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

/// A string of up to so many bytes is kept for the next time, in one of `KEPT_STRINGS` places.
const SHORT: usize = 15;
const KEPT_STRINGS: usize = 1 << 10;

type Kept = Option<(u128, Py<PyString>)>;

thread_local! {
    static KEPT: RefCell<Vec<Kept>> = const { RefCell::new(Vec::new()) };
}

pub struct Converter<'py> {
    pub py: Python<'py>,
    kept: Vec<Kept>,
    open: Vec<Open<'py>>,
}

enum Open<'py> {
    List(Bound<'py, PyList>),
    /// With the key whose value comes next.
    Dict(Bound<'py, PyDict>, Option<Bound<'py, PyAny>>),
}

impl<'py> Converter<'py> {
    pub fn new(py: Python<'py>) -> Self {
        let mut kept = KEPT.try_with(RefCell::take).unwrap_or_default();
        kept.resize_with(KEPT_STRINGS, || None);
        Converter { py, kept, open: Vec::new() }
    }

    pub fn string(&mut self, text: &str) -> Bound<'py, PyString> {
        if text.len() > SHORT {
            return PyString::new(self.py, text);
        }
        let packed = text.bytes().fold(1, |packed: u128, byte| packed << 8 | u128::from(byte));
        let hash = (packed as u64 ^ (packed >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        match &mut self.kept[(hash >> (64 - KEPT_STRINGS.ilog2())) as usize] {
            Some((known, string)) if *known == packed => string.bind(self.py).clone(),
            place => place.insert((packed, PyString::new(self.py, text).unbind())).1.bind(self.py).clone(),
        }
    }

    pub fn value(&mut self, json: &str) -> PyResult<Bound<'py, PyAny>> {
        let py = self.py;
        let mut at = 0;
        loop {
            let (value, length) = match json.as_bytes().get(at).ok_or_else(not_json)? {
                b' ' | b',' | b':' => (None, 1),
                b'[' => (self.open(Open::List(PyList::empty(py))), 1),
                b'{' => (self.open(Open::Dict(PyDict::new(py), None)), 1),
                b']' | b'}' => match self.open.pop().ok_or_else(not_json)? {
                    Open::List(list) => (Some(list.into_any()), 1),
                    Open::Dict(dict, _) => (Some(dict.into_any()), 1),
                },
                b'"' => self.quoted(&json[at..]).map(|(text, length)| (Some(text.into_any()), length))?,
                _ => plain(py, &json[at..]).map(|(value, length)| (Some(value), length))?,
            };
            at += length;
            match (value, self.open.last_mut()) {
                (None, _) => {}
                (Some(value), None) => return Ok(value),
                (Some(value), Some(Open::List(list))) => list.append(value)?,
                (Some(value), Some(Open::Dict(dict, key))) => match key.take() {
                    Some(key) => dict.set_item(key, value)?,
                    None => *key = Some(value),
                },
            }
        }
    }

    /// A collection gives no value until it is closed.
    fn open(&mut self, collection: Open<'py>) -> Option<Bound<'py, PyAny>> {
        self.open.push(collection);
        None
    }

    /// The string at the start of `json`, and its length there.
    fn quoted(&mut self, json: &str) -> PyResult<(Bound<'py, PyString>, usize)> {
        let length = json.bytes().skip(1).position(|byte| byte == b'"' || byte == b'\\').ok_or_else(not_json)?;
        if json.as_bytes()[length + 1] == b'"' {
            return Ok((self.string(&json[1..=length]), length + 2));
        }
        let mut strings = serde_json::Deserializer::from_str(json).into_iter::<String>();
        let text = strings.next().and_then(Result::ok).ok_or_else(not_json)?;
        Ok((self.string(&text), strings.byte_offset()))
    }
}

impl Drop for Converter<'_> {
    fn drop(&mut self) {
        let _ = KEPT.try_with(|kept| kept.replace(std::mem::take(&mut self.kept)));
    }
}

/// The number, boolean or null at the start of `json`, and its length.
fn plain<'py>(py: Python<'py>, json: &str) -> PyResult<(Bound<'py, PyAny>, usize)> {
    let length = json.bytes().position(|byte| matches!(byte, b',' | b']' | b'}')).unwrap_or(json.len());
    let value = match &json[..length] {
        "null" => py.None().into_bound(py),
        word @ ("true" | "false") => (word == "true").into_bound_py_any(py)?,
        number => number.parse::<i64>().map_err(|_| not_json())?.into_bound_py_any(py)?,
    };
    Ok((value, length))
}

fn not_json() -> PyErr {
    let hint = "`scenc verify` lists the faults of a release";
    crate::raised(scenc::binding::error("a row holds a value that no contract has".into(), hint))
}
