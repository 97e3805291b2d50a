//! The parts of operands, and how one is replaced.

use std::collections::BTreeSet;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::value::{Name, Type, Value};

pub const MOST_PARTS: usize = 50_000;

/// A part of an operand: a leaf, or anything that holds others.
pub struct OperandSite<'t> {
    /// The operand, then a position at each level. In a map, keys are even and values odd.
    pub path: SmallVec<[usize; 4]>,
    pub ty: &'t Type,
    pub value: Value,
}

/// New values, each for a site by its position.
pub type SiteChanges = SmallVec<[(usize, Value); 2]>;

pub fn collect_sites<'t>(
    sites: &mut Vec<OperandSite<'t>>,
    path: SmallVec<[usize; 4]>,
    ty: &'t Type,
    value: &Value,
) {
    if sites.len() >= MOST_PARTS {
        return;
    }
    sites.push(OperandSite { path: path.clone(), ty, value: value.clone() });
    let mut inside = |at: usize, ty: &'t Type, part: &Value| {
        collect_sites(sites, path.iter().copied().chain([at]).collect(), ty, part)
    };
    let fields = match (ty.required(), value) {
        (Type::Record(record), _) => &record.fields,
        (Type::Action(actions), Value::Action(member, _)) => &actions.members[*member].fields,
        (Type::List(list), _) => {
            return value.items().iter().enumerate().for_each(|(at, item)| inside(at, &list.item, item));
        }
        (Type::Map(map), Value::Map(entries)) => {
            return entries.0.iter().enumerate().for_each(|(at, (key, value))| {
                inside(2 * at, &map.key, &Value::Text(key.clone()));
                inside(2 * at + 1, &map.value, value);
            });
        }
        _ => return,
    };
    fields.iter().zip(value.items()).enumerate().for_each(|(at, (field, part))| inside(at, &field.ty, part));
}

/// Puts `new` at `path` inside `whole`. Gives nothing if a map would then have a key twice.
pub fn replace(whole: &mut Value, path: &[usize], new: &Value) -> Option<()> {
    match (whole, path.split_first()) {
        (_, None) if matches!(new, Value::Map(entries) if has_repeated_key(&entries.0)) => None,
        (whole, None) => {
            whole.clone_from(new);
            Some(())
        }
        (Value::Map(entries), Some((at, _))) if at % 2 == 0 => {
            let is_new = entries.position(new).is_none();
            let name = new.as_text().filter(|_| is_new && at / 2 < entries.0.len())?.clone();
            let entries = &mut Arc::make_mut(entries).0;
            let (_, value) = entries.remove(at / 2);
            entries.insert(at / 2, (name, value));
            Some(())
        }
        (Value::Map(entries), Some((at, rest))) => {
            entries.0.get(at / 2)?;
            Arc::make_mut(entries).0.update(at / 2, |value| replace(value, rest, new))
        }
        (Value::List(items) | Value::Record(items) | Value::Action(_, items), Some((at, rest))) => {
            items.get(*at)?;
            Arc::make_mut(items).update(*at, |item| replace(item, rest, new))
        }
        _ => None,
    }
}

fn has_repeated_key(entries: &[(Name, Value)]) -> bool {
    entries.iter().map(|(key, _)| key).collect::<BTreeSet<_>>().len() < entries.len()
}
