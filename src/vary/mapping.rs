//! What a transform does to the values of each type.

use std::collections::{BTreeMap, BTreeSet};

use super::stated::{names_of, operands};
use super::transform::{Transform, kind_for};
use crate::check::{Contract, Operand, OwnMistake, Scenario};
use crate::diagnostic::{Diagnostic, listed, suggestion};
use crate::value::{Bounds, Json, Name, Type, Value};

/// What happens to the values of each type, by the type's name.
#[derive(Clone, Default)]
pub struct Mapping(pub BTreeMap<Name, TypeMap>);

#[derive(Clone)]
pub enum TypeMap {
    /// The new name for each old one. A name that is left out stays as it is.
    Names(BTreeMap<Name, Name>),
    Shift(i64),
}

impl Mapping {
    pub fn apply(&self, ty: &Type, value: &Value) -> Value {
        value.map_leaves(ty, &mut |ty, leaf| match (ty.name().and_then(|name| self.0.get(name)), leaf) {
            (Some(TypeMap::Names(names)), Value::Text(name)) => {
                Value::Text(names.get(name).unwrap_or(name).clone())
            }
            (Some(TypeMap::Shift(by)), Value::Int(instant)) => Value::Int(instant.saturating_add(*by)),
            _ => leaf.clone(),
        })
    }

    pub fn apply_to_scenario(&self, contract: &Contract, base: &Scenario) -> Scenario {
        let operand = |ty: &Type, operand: &Operand| Operand {
            value: self.apply(ty, &operand.value),
            ..operand.clone()
        };
        let answer = base.answer_type(contract).fields();
        let mistake = |mistake: &OwnMistake| OwnMistake {
            fields: mistake
                .fields
                .iter()
                .map(|(at, value)| (*at, self.apply(&answer[*at].ty, value)))
                .collect(),
            ..mistake.clone()
        };
        Scenario {
            name: base.name.clone(),
            family: base.family.clone(),
            theme: base.theme.clone(),
            theme_span: base.theme_span.clone(),
            options: base
                .typed_options(contract)
                .map(|(ty, options)| options.iter().map(|option| self.apply(ty, option)).collect()),
            options_span: base.options_span.clone(),
            initial: contract.state_showing(&self.apply(&contract.shown, &base.shown(contract))),
            steps: base.steps.iter().map(|step| step.map_operands(contract, operand)).collect(),
            expect: Vec::new(),
            mistakes: base.mistakes.iter().map(mistake).collect(),
            span: base.span.clone(),
        }
    }

    pub fn without_shifts(&self) -> Mapping {
        let mut mapping = self.clone();
        mapping.0.retain(|_, map| matches!(map, TypeMap::Names(_)));
        mapping
    }

    /// A name that two different symbols or members would both get.
    pub fn merged_name(&self, contract: &Contract, base: &Scenario) -> Option<Name> {
        let stated = operands(contract, base);
        self.0.iter().find_map(|(type_name, map)| {
            let TypeMap::Names(names) = map else { return None };
            let mut old: BTreeSet<Name> = names.keys().cloned().collect();
            match contract.declared_type(type_name)? {
                Type::Enum(declared) => old.extend(declared.members.iter().cloned()),
                _ => old.extend(names_of(type_name, &stated)),
            }
            let mut new = BTreeSet::new();
            for name in old.iter().map(|name| names.get(name).unwrap_or(name)) {
                if !new.insert(name) {
                    return Some(name.clone());
                }
            }
            None
        })
    }

    pub fn to_json(&self) -> Json {
        let entry = |(ty, map): (&Name, &TypeMap)| match map {
            TypeMap::Names(names) => {
                (ty.to_string(), names.iter().map(|(old, new)| (&**old, &**new)).collect::<Json>())
            }
            TypeMap::Shift(by) => (ty.to_string(), Json::from(*by)),
        };
        self.0.iter().map(entry).collect()
    }

    /// Reads a mapping, which may change only what `transform` names.
    pub fn from_json(contract: &Contract, transform: &Transform, json: &Json) -> Result<Mapping, Diagnostic> {
        let form = "a mapping gives each type its old and new names, or its shift: `{Tag: {a: b}, Time: 10}`";
        let types = transform.types(contract)?;
        let mut mapping = Mapping::default();
        for (name, entry) in
            json.as_object().ok_or_else(|| Diagnostic::new("this is no mapping").hint(form))?
        {
            let Some(ty) = types.iter().find(|ty| ty.name().is_some_and(|declared| declared == name)) else {
                let hint = suggestion(name, types.iter().filter_map(|ty| Some(&**ty.name()?)));
                return Err(Diagnostic::new(format!("`{transform}` does not change `{name}`")).hint(hint));
            };
            let map = match (ty, entry) {
                (Type::Instant(_), _) => {
                    entry.as_i64().filter(|&by| Bounds::ANY.holds(by)).map(TypeMap::Shift)
                }
                (_, Json::Object(names)) => {
                    let pair =
                        |(old, new): (&String, &Json)| Some((Name::new(old), Name::new(new.as_str()?)));
                    names.iter().map(pair).collect::<Option<_>>().map(TypeMap::Names)
                }
                _ => None,
            };
            let map = map.ok_or_else(|| {
                Diagnostic::new(format!("the mapping of `{name}` is not usable")).hint(form)
            })?;
            if let (Type::Enum(declared), TypeMap::Names(names)) = (ty, &map)
                && let Some(unknown) =
                    names.keys().chain(names.values()).find(|one| !declared.members.contains(one))
            {
                let hint = format!("its members are {}", listed(&declared.members));
                return Err(Diagnostic::new(format!("`{name}` has no member `{unknown}`")).hint(hint));
            }
            mapping.0.insert(name.into(), map);
        }
        let is_mapped = |kind: &str| {
            types.iter().any(|ty| {
                kind_for(ty) == Some(kind) && ty.name().is_some_and(|name| mapping.0.contains_key(name))
            })
        };
        match transform.label().split('+').find(|kind| !is_mapped(kind)) {
            Some(kind) => Err(Diagnostic::new(format!("the mapping has nothing to {kind}")).hint(form)),
            None => Ok(mapping),
        }
    }
}
