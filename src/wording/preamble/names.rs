//! The names of the contract that a rule can use: its functions, hidden fields and enum members.

use std::collections::{BTreeMap, BTreeSet};

use crate::check::{Contract, FieldId, Role, RoutineId, RoutineKind};
use crate::value::{Name, Type};
use crate::wording::language::Language;
use crate::wording::prose::TemplatePieces;
use crate::wording::template_text::TemplateText;

/// The variables of every rule. A constant or hidden field of one of these names cannot be printed by that name alone.
pub const VARIABLES: [&str; 12] = [
    "answer",
    "fields",
    "quantities",
    "kinds",
    "operations",
    "asks",
    "reply",
    "replies",
    "trace",
    "given",
    "numbered",
    "schema",
];

/// Through these, a rule reaches any name, even one that is taken: `hidden.price` and `constants.capacity()`.
pub const HIDDEN: &str = "hidden";
pub const CONSTANTS: &str = "constants";

/// Names that the template engine gives a meaning.
const TAKEN: [&str; 7] = ["range", "dict", "loop", "self", "super", "caller", "namespace"];

/// The contract's functions, hidden fields and enum members, by name.
pub struct ContractNames<'a> {
    pub(super) contract: &'a Contract,
    pub(super) functions: BTreeMap<&'a str, RoutineId>,
    pub(super) defaults: BTreeMap<&'a str, FieldId>,
    /// The members of every enum, so that an argument can be written as the contract writes it.
    pub(super) members: BTreeSet<&'a str>,
}

impl<'a> ContractNames<'a> {
    pub fn new(contract: &'a Contract) -> Self {
        let functions = contract.routines_of(RoutineKind::Function).map(|(at, one)| (&**one.name(), at));
        let hidden = contract.state_with_ids().filter(|(_, field)| field.role == Role::Hidden);
        let defaults = hidden.map(|(at, field)| (&*field.name, at));
        let members = contract.types.iter().flat_map(|ty| match ty {
            Type::Enum(declared) => &declared.members[..],
            _ => &[],
        });
        let members = members.map(Name::as_str).collect();
        ContractNames { contract, functions: functions.collect(), defaults: defaults.collect(), members }
    }

    /// The contract's names that this rule uses without `hidden.` or `constants.` before them.
    pub(super) fn used_by<'t>(&self, rule: &'t TemplateText) -> Vec<&'t str> {
        TemplatePieces::of(&rule.source).names().filter(|name| self.knows(name) && is_free(name)).collect()
    }

    /// The functions and hidden fields that a rule can name alone.
    pub(super) fn all(&self) -> Vec<&'a str> {
        self.functions.keys().chain(self.defaults.keys()).copied().filter(|name| is_free(name)).collect()
    }

    /// Whether the contract or the book has its own meaning for this name.
    pub fn is_taken(&self, name: &str, language: &Language) -> bool {
        self.knows(name)
            || language.engine.has_own_macro(name)
            || language.engine.words.lexicon.own.contains_key(name)
    }

    fn knows(&self, name: &str) -> bool {
        self.functions.contains_key(name) || self.defaults.contains_key(name) || self.members.contains(name)
    }

    /// Whether a rule can print this hidden field by its name alone. A function of that name comes first.
    pub fn is_bare_default(&self, name: &str) -> bool {
        is_free(name) && !self.functions.contains_key(name)
    }
}

/// Whether neither the engine nor the variables of a rule have a meaning for this name.
pub fn is_free(name: &str) -> bool {
    !VARIABLES.contains(&name) && ![HIDDEN, CONSTANTS].contains(&name) && !TAKEN.contains(&name)
}
