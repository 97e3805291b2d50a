//! The variables that each kind of template can read.

use crate::check::{Contract, ReferentKind, Role, RoutineKind};
use crate::value::{Name, Type};
use crate::wording::{BRIEFING_VARIABLES, RULE_VARIABLES, built_in_step_keys};

#[derive(Clone, Copy)]
pub enum TemplateUse<'a> {
    /// A phrasing or a `say`, under this key.
    Phrasing(&'a str),
    Initial,
    Rule,
    Conversation,
    Layout,
    Macros,
}

/// What a variable or an expression stands for.
#[derive(Clone)]
pub enum Meaning {
    Value(Type),
    State,
    HiddenFields,
    Constants,
    Theme,
    /// The name of the field that a built-in step changes.
    FieldName,
    /// Something that scenc supplies, and that holds none of the contract's names.
    Supplied,
    Unknown,
}

#[derive(Clone)]
pub struct Variable {
    pub name: Name,
    pub meaning: Meaning,
    /// What it is in the contract, if it is anything there.
    pub kind: Option<ReferentKind>,
}

impl Meaning {
    /// What can follow it after a `.`.
    pub fn parts(&self, contract: &Contract) -> Vec<Variable> {
        match self {
            Meaning::Value(ty) => {
                let record = ty.required();
                let kind = ReferentKind::Field(record.name().cloned().unwrap_or_default());
                record.fields().iter().map(|field| typed(&field.name, &field.ty, kind.clone())).collect()
            }
            Meaning::State => state_fields(contract, |_| true),
            Meaning::HiddenFields => state_fields(contract, |role| role == Role::Hidden),
            Meaning::Constants => functions(contract),
            _ => Vec::new(),
        }
    }

    /// The meanings of the names in a loop over it, or over its `items`.
    pub fn members(&self, is_over_items: bool) -> Vec<Meaning> {
        let types = match self {
            Meaning::Value(ty) => match ty.required() {
                Type::List(list) => vec![&list.item],
                Type::Map(map) if is_over_items => vec![&map.key, &map.value],
                Type::Map(map) => vec![&map.key],
                _ => Vec::new(),
            },
            Meaning::Supplied => return vec![Meaning::Supplied; 2],
            _ => Vec::new(),
        };
        types.into_iter().cloned().map(Meaning::Value).collect()
    }

    /// What `[…]` after it gives.
    pub fn item(&self) -> Meaning {
        self.members(true).pop().unwrap_or(Meaning::Unknown)
    }

    /// What `[…]` after it takes.
    pub fn key(&self) -> Option<Meaning> {
        let Meaning::Value(ty) = self else { return None };
        ty.required().key().cloned().map(Meaning::Value)
    }
}

/// A later variable hides an earlier one of the same name.
pub fn variables_for(contract: &Contract, used_as: TemplateUse) -> Vec<Variable> {
    let all_supplied = |names: &[&str]| names.iter().map(|name| supplied(name, Meaning::Supplied)).collect();
    let around_step = || [all_supplied(&["first", "last"]), vec![supplied("state", Meaning::State)]].concat();
    let in_rules = || {
        let groups =
            vec![supplied("hidden", Meaning::HiddenFields), supplied("constants", Meaning::Constants)];
        let hidden = state_fields(contract, |role| role == Role::Hidden);
        [hidden, functions(contract), all_supplied(&RULE_VARIABLES), groups].concat()
    };
    let own = match used_as {
        TemplateUse::Phrasing(key) => [around_step(), operands(contract, key)].concat(),
        TemplateUse::Macros => around_step(),
        TemplateUse::Initial => state_fields(contract, |role| role != Role::Hidden),
        TemplateUse::Rule => [in_rules(), all_supplied(&["deliver"])].concat(),
        TemplateUse::Conversation => [in_rules(), all_supplied(&BRIEFING_VARIABLES)].concat(),
        TemplateUse::Layout => return all_supplied(&["preamble", "initial_state", "instruction"]),
    };
    [vec![supplied("theme", Meaning::Theme)], own].concat()
}

/// The variables of the phrasings under this key, which is a routine's name or that of a built-in step.
fn operands(contract: &Contract, key: &str) -> Vec<Variable> {
    if let Some(at) = contract.routine(key) {
        let params = contract.routines[at].params.fields.iter();
        return params
            .map(|param| typed(&param.name, &param.ty, ReferentKind::Parameter(key.into())))
            .collect();
    }
    let mut built_in =
        ["steps", "tests"].into_iter().flat_map(|section| built_in_step_keys(contract, section));
    let names = built_in.find(|(step, _)| step == key).map(|(_, names)| names).unwrap_or_default();
    let meaning = |name: &str| match name {
        "field" => Meaning::FieldName,
        "value" => Meaning::Unknown,
        _ => Meaning::Supplied,
    };
    names.iter().map(|name| supplied(name, meaning(name))).collect()
}

fn state_fields(contract: &Contract, has_role: impl Fn(Role) -> bool) -> Vec<Variable> {
    let fields = contract.state.iter().filter(|field| has_role(field.role));
    fields.map(|field| typed(&field.name, &field.ty, ReferentKind::StateField)).collect()
}

fn functions(contract: &Contract) -> Vec<Variable> {
    let functions = contract.routines_of(RoutineKind::Function).map(|(_, function)| function);
    functions.filter_map(|one| Some(typed(one.name(), one.result.as_ref()?, ReferentKind::Routine))).collect()
}

pub fn typed(name: &str, ty: &Type, kind: ReferentKind) -> Variable {
    Variable { name: name.into(), meaning: Meaning::Value(ty.clone()), kind: Some(kind) }
}

/// A variable that is nothing in the contract.
pub fn supplied(name: &str, meaning: Meaning) -> Variable {
    Variable { name: name.into(), meaning, kind: None }
}
