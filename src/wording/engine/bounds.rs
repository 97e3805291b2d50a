//! What templates may use, and the bounds on it.
//!
//! The engine's fuel counts instructions and bytes, and not what lies inside a list: `[x, x]` costs as much as
//! `[1, 1]`, though printing or comparing it walks `x` twice. So each template is rewritten to pass values through
//! the hidden filters here, which weigh them before the engine walks them.

use std::cmp::Ordering;

use minijinja::value::{Rest, ValueKind, ValueOrKwargs};
use minijinja::{Environment, Error, ErrorKind, State, Value as Jinja};

use super::collection::{Collection, searchable};
use super::print::WordedValue;
use crate::limits::{JSON_DEPTH, TEMPLATE_READ_PARTS, TEMPLATE_VALUE_PARTS};

/// The filters that a template may use. `docs/templates.md` lists them.
pub const FILTERS: &str = "abs attr bare batch bool capitalize chain count d default dictsort first float form format \
    groupby indent int items join last length lines list listed lower map max min raw_lines reject rejectattr \
    replace reverse round safe select selectattr slice sort split string sum title trim unique upper zip";
/// The tests that ask only for a value's type, and so never walk it.
pub const TYPE_TESTS: &str =
    "boolean defined false float int integer iterable mapping none number sequence string true undefined";
pub const VALUE_TESTS: &str = "divisibleby endingwith eq equalto even ge greaterthan gt in le lessthan lower lt ne \
    odd plain_text sameas startingwith upper";

/// The hidden filters. `MADE` follows a new list or map. The next four follow an operand that is walked, compared,
/// searched or indexed. `APPLY` runs one of the author's filters.
pub const MADE: &str = "_made";
pub const READ: &str = "_read";
pub const COMPARED: &str = "_compared";
pub const SEARCHED: &str = "_searched";
pub const INDEXED: &str = "_indexed";
pub const APPLY: &str = "_apply";

/// A text weighs one part more for this many bytes.
const BYTES_IN_A_PART: u64 = 32;

/// Whether `name` is among `names`, which are separated by spaces.
pub fn is_listed(names: &'static str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

pub fn install(environment: &mut Environment) {
    environment.add_filter(MADE, made);
    environment.add_filter(READ, |state: &mut State, value: Jinja| read(state, &value).map(|_| value));
    environment.add_filter(COMPARED, |state: &mut State, value: Jinja| compared(state, &value));
    environment.add_filter(SEARCHED, |state: &mut State, value: Jinja| searched(state, &value));
    environment.add_filter(INDEXED, |state: &mut State, value: Jinja| {
        // A text is searched for its nth character, and a list is not.
        if value.kind() == ValueKind::String { read(state, &value).map(|_| value) } else { Ok(value) }
    });
    environment.add_filter(
        APPLY,
        |state: &mut State, value: Jinja, name: &str, rest: Rest<ValueOrKwargs>| {
            apply(state, name, &[vec![value], rest.into_values()].concat())
        },
    );
    // `select` calls tests by name, where the rewriting cannot see it, so the tests weigh their own operands.
    type Holds = fn(Ordering) -> bool;
    let comparisons: [(&'static str, Holds); 6] = [
        ("eq equalto ==", Ordering::is_eq),
        ("ne !=", Ordering::is_ne),
        ("lt lessthan <", Ordering::is_lt),
        ("le <=", Ordering::is_le),
        ("gt greaterthan >", Ordering::is_gt),
        ("ge >=", Ordering::is_ge),
    ];
    for (names, holds) in comparisons {
        for name in names.split(' ') {
            environment.add_test(name, move |state: &mut State, left: &Jinja, right: &Jinja| {
                let left = compared(state, left)?;
                let right = compared(state, right)?;
                Ok::<_, Error>(holds(if left == right { Ordering::Equal } else { left.cmp(&right) }))
            });
        }
    }
    environment.add_test("in", |state: &mut State, member: &Jinja, within: &Jinja| {
        let member = compared(state, member)?;
        let within = searched(state, within)?;
        minijinja::tests::is_in(state, &member, &within)
    });
    ["safe", "escaped", "filter", "test"].into_iter().for_each(|name| environment.remove_test(name));
    ["escape", "e", "pprint"].into_iter().for_each(|name| environment.remove_filter(name));
    environment.remove_global("debug");
    // With `namespace`, a loop could carry a value from one round to the next, and so double it each time.
    environment.remove_global("namespace");
}

/// How many parts this rendering has walked.
struct PartsRead(u64);

fn charge(state: &mut State, parts: u64) -> Result<(), Error> {
    let PartsRead(total) = state.get_or_insert_extension(PartsRead(0));
    *total = total.saturating_add(parts);
    if *total > TEMPLATE_READ_PARTS {
        return Err(Error::new(
            ErrorKind::OutOfFuel,
            format!("the limit of {TEMPLATE_READ_PARTS} parts read"),
        ));
    }
    Ok(())
}

/// Counts the parts of a value as if none were shared. Counting stops soon after `cap`.
fn weigh(value: &Jinja, cap: u64, depth: usize) -> Result<u64, Error> {
    let mut parts = 1;
    match value.kind() {
        _ if depth > JSON_DEPTH => {
            return Err(Error::new(ErrorKind::InvalidOperation, "a value is too deep"));
        }
        ValueKind::Invalid => {
            return Err(Error::new(ErrorKind::InvalidOperation, "a value cannot be worked out"));
        }
        ValueKind::String => parts += value.as_str().map_or(0, str::len) as u64 / BYTES_IN_A_PART,
        ValueKind::Plain => {
            parts += value.downcast_object_ref::<WordedValue>().map_or(0, |one| one.text.len()) as u64
                / BYTES_IN_A_PART;
        }
        kind @ (ValueKind::Seq | ValueKind::Iterable | ValueKind::Map) => {
            for item in value.try_iter().into_iter().flatten() {
                parts += weigh(&item, cap.saturating_sub(parts), depth + 1)?;
                if kind == ValueKind::Map {
                    parts += weigh(&value.get_item(&item)?, cap.saturating_sub(parts), depth + 1)?;
                }
                if parts > cap {
                    break;
                }
            }
        }
        _ => {}
    }
    Ok(parts)
}

fn read(state: &mut State, value: &Jinja) -> Result<u64, Error> {
    let parts = weigh(value, TEMPLATE_READ_PARTS, 0)?;
    // Fuel has paid for one part already.
    if parts > 1 { charge(state, parts).map(|()| parts) } else { Ok(parts) }
}

fn too_large() -> Error {
    Error::new(ErrorKind::OutOfFuel, format!("the limit of {TEMPLATE_VALUE_PARTS} parts for one value"))
}

fn made(state: &mut State, value: Jinja) -> Result<Jinja, Error> {
    match weigh(&value, TEMPLATE_VALUE_PARTS, 0)? {
        1 => Ok(value),
        parts if parts > TEMPLATE_VALUE_PARTS => Err(too_large()),
        parts => charge(state, parts).map(|()| value),
    }
}

/// A quantity compares as its number. As words, it would equal no number and pass every `>`.
fn compared(state: &mut State, value: &Jinja) -> Result<Jinja, Error> {
    read(state, value)?;
    let data = |value: &Jinja| value.downcast_object_ref::<WordedValue>().map(|worded| worded.data.clone());
    if value.kind() == ValueKind::Seq && value.try_iter()?.any(|item| data(&item).is_some()) {
        return Ok(value.try_iter()?.map(|item| data(&item).unwrap_or(item)).collect());
    }
    Ok(data(value).unwrap_or_else(|| value.clone()))
}

fn searched(state: &mut State, value: &Jinja) -> Result<Jinja, Error> {
    searchable(value).map_or_else(|| compared(state, value), Ok)
}

/// Runs a filter on `args`, of which the first is its subject.
fn apply(state: &mut State, name: &str, args: &[Jinja]) -> Result<Jinja, Error> {
    let has_last_at_hand = name == "last" && args[0].downcast_object_ref::<Collection>().is_some();
    if has_last_at_hand
        || matches!(name, "attr" | "bool" | "count" | "d" | "default" | "first" | "items" | "length")
    {
        args[1..].iter().try_for_each(|arg| read(state, arg).map(drop))?;
        return state.apply_filter(name, args);
    }
    let mut parts = 0;
    for arg in args {
        parts += read(state, arg)?;
    }
    let subject = args[0].as_str().unwrap_or_default();
    match (name, args.get(1).and_then(Jinja::as_str)) {
        ("map", Some(filter)) => return map(state, filter, args),
        // Each character is looked for among those to trim.
        ("trim", Some(characters)) => charge(state, parts * characters.len() as u64)?,
        ("format", _) if parts * subject.matches('%').count() as u64 > TEMPLATE_VALUE_PARTS => {
            return Err(too_large());
        }
        _ => {}
    }
    let result = state.apply_filter(name, args)?;
    let only_picks = matches!(name, "select" | "selectattr" | "reject" | "rejectattr" | "list" | "last");
    if only_picks { Ok(result) } else { made(state, result) }
}

/// The engine's own `map` would call the filter without its bounds.
fn map(state: &mut State, filter: &str, args: &[Jinja]) -> Result<Jinja, Error> {
    if !is_listed(FILTERS, filter) {
        return Err(Error::new(ErrorKind::UnknownFilter, format!("`map` has no filter `{filter}`")));
    }
    if args.len() > JSON_DEPTH {
        return Err(ErrorKind::TooManyArguments.into());
    }
    let mut mapped = Vec::new();
    let mut parts = 0;
    for item in state.apply_filter("list", &args[..1])?.try_iter()? {
        state.consume_fuel(1)?;
        let result = apply(state, filter, &[&[item], &args[2..]].concat())?;
        parts += read(state, &result)?;
        if parts > TEMPLATE_VALUE_PARTS {
            return Err(too_large());
        }
        mapped.push(result);
    }
    made(state, mapped.into())
}
