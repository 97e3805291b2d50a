//! How values print: as JSON, as the book's words, or as a list.

use std::cmp::Ordering;
use std::sync::Arc;

use minijinja::value::{DynObject, Object, ObjectRepr, ValueKind};
use minijinja::{ErrorKind, Value as Jinja};

use super::words::Words;
use crate::limits::{JSON_DEPTH, RENDERED_BYTES};
use crate::value::visible::{is_plain_text, quoted};

/// The hidden filters for a value, and for each item of a list, that is quoted only where it must be.
pub const UNQUOTED: &str = "_unquoted";
pub const EACH_UNQUOTED: &str = "_each_unquoted";

/// Something that prints as words and still has parts: a quantity, or an action in `say`.
#[derive(Debug)]
pub struct WordedValue {
    pub text: String,
    pub attributes: Jinja,
    /// The plain value by which it is compared.
    pub data: Jinja,
    /// How it prints inside a list or record, unless it does so as `data`.
    pub json: Option<String>,
}

impl Object for WordedValue {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Jinja) -> Option<Jinja> {
        self.attributes.get_item(key).ok().filter(|value| !value.is_undefined())
    }

    fn custom_cmp(self: &Arc<Self>, other: &DynObject) -> Option<Ordering> {
        Some(self.data.cmp(&other.downcast_ref::<WordedValue>()?.data))
    }

    fn render(self: &Arc<Self>, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

/// A text of the scenario, marked so that [`print`] quotes it.
pub fn data_text(text: &str) -> Jinja {
    Jinja::from_safe_string(text.into())
}

/// Data is marked as safe strings and printed as JSON. Any other string is the template's own text.
pub fn print(value: &Jinja) -> Result<String, minijinja::Error> {
    match (value.downcast_object_ref::<WordedValue>(), value.as_str()) {
        (Some(worded), _) => Ok(worded.text.clone()),
        (_, Some(text)) if !value.is_safe() => Ok(text.into()),
        _ => as_json(value, 0),
    }
}

fn as_json(value: &Jinja, depth: usize) -> Result<String, minijinja::Error> {
    if let Some(worded) = value.downcast_object_ref::<WordedValue>() {
        return worded.json.clone().map_or_else(|| as_json(&worded.data, depth + 1), Ok);
    }
    let each = |part: &dyn Fn(Jinja) -> Result<String, minijinja::Error>| {
        let mut out = String::new();
        for (index, item) in value.try_iter()?.enumerate() {
            out += if index == 0 { "" } else { ", " };
            out += &part(item)?;
            if out.len() > RENDERED_BYTES {
                return Err(minijinja::Error::from(ErrorKind::WriteFailure));
            }
        }
        Ok(out)
    };
    Ok(match value.kind() {
        ValueKind::Undefined => return Err(ErrorKind::UndefinedError.into()),
        _ if depth > JSON_DEPTH => {
            return Err(minijinja::Error::new(ErrorKind::InvalidOperation, "a value is too deep"));
        }
        ValueKind::None => "null".into(),
        ValueKind::Bool => value.is_true().to_string(),
        ValueKind::String => quoted(value.as_str().unwrap_or_default()),
        ValueKind::Seq | ValueKind::Iterable => format!("[{}]", each(&|item| as_json(&item, depth + 1))?),
        ValueKind::Map => {
            format!(
                "{{{}}}",
                each(&|key| Ok(format!(
                    "{}: {}",
                    as_json(&key, depth + 1)?,
                    as_json(&value.get_item(&key)?, depth + 1)?
                )))?
            )
        }
        _ => value.to_string(),
    })
}

pub fn bare(words: &Words, value: &Jinja) -> Result<String, minijinja::Error> {
    if let Some(text) = value.as_str().filter(|_| value.is_safe()) {
        return Ok(words.bare(text).into());
    }
    let printed = print(value)?;
    Ok(words.values.get(&printed).cloned().unwrap_or(printed))
}

/// What `{{ … }}` prints where quotes stand only if they are needed.
pub fn unquoted(words: &Words, value: &Jinja) -> Result<Jinja, minijinja::Error> {
    match value.kind() {
        ValueKind::String if !value.is_safe() => Ok(value.clone()),
        ValueKind::String | ValueKind::Number | ValueKind::Bool | ValueKind::None => {
            bare(words, value).map(Jinja::from)
        }
        _ => Ok(value.clone()),
    }
}

pub fn listed(words: &Words, items: &Jinja, last: Option<&str>) -> Result<String, minijinja::Error> {
    let mut out = String::new();
    let mut items = items.try_iter()?.enumerate().peekable();
    while let Some((index, item)) = items.next() {
        match (index, items.peek()) {
            (0, _) => {}
            (_, None) => out += last.unwrap_or(&words.list_last),
            _ => out += &words.list,
        }
        out += &print(&item)?;
        if out.len() > RENDERED_BYTES {
            return Err(ErrorKind::WriteFailure.into());
        }
    }
    Ok(out)
}

pub fn raw_lines(text: &str) -> Result<Vec<String>, minijinja::Error> {
    if !is_plain_text(text) {
        return Err(minijinja::Error::new(
            ErrorKind::InvalidOperation,
            "`raw_lines` needs the guard `value is plain_text`",
        ));
    }
    Ok(text.split('\n').map(str::to_string).collect())
}
