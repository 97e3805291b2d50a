//! The forms of words in a template: `x.acc`, `x | form(…)`, and the book's own words, which are called.

use std::fmt;
use std::sync::Arc;

use minijinja::value::{Object, ObjectRepr, Rest, ValueKind};
use minijinja::{Environment, Error, ErrorKind, State, Value as Jinja};

use super::print::{WordedValue, print};
use super::words::Words;
use crate::wording::lexicon::{MissingForm, Selector};

/// The hidden filter that stands for a dot before the name of a form.
pub const ATTRIBUTE: &str = "_attribute";

/// One of the words under `words`, which a template calls to get a form of it.
struct OwnWord {
    words: Arc<Words>,
    key: String,
}

pub fn install(environment: &mut Environment, words: &Arc<Words>) {
    let shared = words.clone();
    environment.add_filter("form", move |value: &Jinja, args: Rest<Jinja>| form(&shared, value, &args));
    let shared = words.clone();
    environment.add_filter(ATTRIBUTE, move |value: &Jinja, key: &str| match value.kind() {
        ValueKind::String | ValueKind::Bool | ValueKind::Number => form(&shared, value, &[key.into()]),
        _ => value.get_attr(key),
    });
    for key in words.lexicon.own.keys() {
        environment
            .add_global(key.clone(), Jinja::from_object(OwnWord { words: words.clone(), key: key.clone() }));
    }
}

fn form(words: &Words, value: &Jinja, args: &[Jinja]) -> Result<Jinja, Error> {
    let selectors = selectors(words, args)?;
    let form = match (value.as_str(), value.kind()) {
        (Some(text), _) => words.form(text, &selectors),
        (_, ValueKind::Bool | ValueKind::Number | ValueKind::None) => {
            let key = print(value)?;
            let entry = words.lexicon.values.get(&key).ok_or_else(|| MissingForm::of_name(&key));
            entry.and_then(|entry| entry.pick(&selectors, &words.style.plurals).map(String::from))
        }
        // A quantity has its cases ready.
        _ => return value.get_item(args.first().unwrap_or(&Jinja::UNDEFINED)),
    };
    form.map(Jinja::from).map_err(failed)
}

/// Reads the arguments of `form`. A name asks for a form that agrees with it, a number for its plural, and the
/// template's own text for that key.
fn selectors<'a>(words: &'a Words, args: &'a [Jinja]) -> Result<Vec<Selector<'a>>, Error> {
    let selector = |arg: &'a Jinja| {
        let count = arg.downcast_object_ref::<WordedValue>().map_or(arg, |worded| &worded.data).as_i64();
        match (arg.as_str(), count) {
            (Some(name), _) if arg.is_safe() => {
                words.inflection_entry(name).map(Selector::Features).map_err(failed)
            }
            (Some(key), _) => Ok(Selector::Key(key)),
            (_, Some(count)) if arg.kind() != ValueKind::Bool => {
                Ok(Selector::Count(words.style.plurals.of_count(count)))
            }
            _ => Err(Error::new(
                ErrorKind::InvalidOperation,
                "only a name, a whole number or a key picks a form",
            )),
        }
    };
    args.iter().map(selector).collect()
}

fn failed(missing: MissingForm) -> Error {
    Error::from(ErrorKind::InvalidOperation).with_source(missing)
}

/// What made a template fail, if it was a form that the book lacks.
pub fn missing_form(error: &Error) -> Option<&MissingForm> {
    let first: &dyn std::error::Error = error;
    std::iter::successors(Some(first), |error| error.source()).find_map(|error| error.downcast_ref())
}

impl fmt::Debug for OwnWord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.key)
    }
}

impl Object for OwnWord {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn call(self: &Arc<Self>, _: &mut State<'_, '_>, args: &[Jinja]) -> Result<Jinja, Error> {
        let entry = &self.words.lexicon.own[&self.key];
        entry.pick(&selectors(&self.words, args)?, &self.words.style.plurals).map(Jinja::from).map_err(failed)
    }

    fn get_value(self: &Arc<Self>, key: &Jinja) -> Option<Jinja> {
        let entry = &self.words.lexicon.own[&self.key];
        entry.pick(&[Selector::Key(key.as_str()?)], &self.words.style.plurals).ok().map(Jinja::from)
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.words.lexicon.own[&self.key].forms.first())
    }
}
