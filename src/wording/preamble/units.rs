//! Where each quantity stands in a prompt, and whether a reader can tell its unit there.

use minijinja::Value as Jinja;

use super::describe::{describe, quantities_in_use};
use super::{JsonExchange, own_sentences};
use crate::analysis::parts_of;
use crate::check::RoutineKind;
use crate::value::quantity::{Quantity, Unit};
use crate::value::{Field, Name, Type};
use crate::wording::language::Language;
use crate::wording::prose::{TemplatePieces, folded, label, mentions, places_of};

/// Units that a reader converts into one another without being told how.
const DIMENSIONS: [&str; 6] = [
    "nanosecond microsecond millisecond ms second sec minute min hour day week month year",
    "milligram mg gram g kilogram kilo kg tonne ounce",
    "millimetre millimeter mm centimetre centimeter cm metre meter kilometre kilometer km inch foot yard mile",
    "millilitre milliliter ml litre liter pint gallon",
    "bit byte kilobyte megabyte gigabyte terabyte",
    "cent dollar",
];

pub struct QuantityUses<'a> {
    language: &'a Language,
    /// The phrasings of the question, which may name the unit of the answer.
    question: Vec<String>,
    uses: Vec<QuantityUse<'a>>,
}

/// One quantity type, with all that holds it.
struct QuantityUse<'a> {
    ty: &'a Type,
    quantity: &'a Quantity,
    /// Parts of the initial state, the answer and the results.
    fields: Vec<String>,
    /// The parameters that hold it, each with the name of its operation, action, question or tool.
    parameters: Vec<(&'a str, String)>,
}

impl<'a> QuantityUses<'a> {
    pub fn new(exchange: &JsonExchange<'a>, language: &'a Language) -> Self {
        let JsonExchange { contract, asked, .. } = *exchange;
        let routines = contract.declared();
        let worded =
            routines.filter(|(at, routine)| routine.kind != RoutineKind::Function || Some(*at) == asked);
        let mut uses = Vec::new();
        for ty in quantities_in_use(exchange) {
            let Type::Quantity(quantity) = ty else { continue };
            let fields = holders(exchange.state.iter().chain(exchange.answer).chain(&exchange.results), ty);
            let mut parameters = Vec::new();
            for (_, routine) in worded.clone() {
                // An action is worded by a phrasing of its own, and has its turn in this loop.
                let params =
                    routine.params.fields.iter().filter(|param| !matches!(param.ty, Type::Action(_)));
                parameters.extend(holders(params, ty).into_iter().map(|name| (&**routine.name(), name)));
            }
            for &(tool, param) in &exchange.parameters {
                let held = holders([param], ty).into_iter().map(|name| (tool, name));
                // A tool that is also the question has been listed above.
                parameters.extend(held.filter(|one| !parameters.contains(one)).collect::<Vec<_>>());
            }
            uses.push(QuantityUse { ty, quantity, fields, parameters });
        }
        let question = language.own.section("questions");
        let question =
            question.filter(|text| asked.is_some_and(|at| *contract.routines[at].name() == text.key));
        let question = question.map(|text| folded(&TemplatePieces::of(&text.source).prose())).collect();
        QuantityUses { language, question, uses }
    }

    /// What a rule reads as `schema.amounts`.
    pub fn describe(&self) -> Jinja {
        let parameter = |(step, name): &(&str, String)| Jinja::from_pairs([("step", *step), ("name", name)]);
        let one = |used: &QuantityUse| {
            Jinja::from_pairs([
                ("type", describe(used.ty, self.language)),
                ("fields", used.fields.clone().into()),
                ("parameters", used.parameters.iter().map(parameter).collect::<Vec<_>>().into()),
            ])
        };
        let held = self.uses.iter().filter(|used| !used.fields.is_empty() || !used.parameters.is_empty());
        held.map(one).collect::<Vec<_>>().into()
    }

    /// The fields and parameters in which an amount could be taken for one of another quantity,
    /// going by what the suite's author wrote.
    pub fn unclear(&self, rules: &[(Name, String)]) -> Vec<String> {
        if self.uses.len() < 2 {
            return Vec::new();
        }
        let sentences = own_sentences(self.language, rules);
        let has_own_rule = self.language.own.has_rule("units");
        let mut unclear = Vec::new();
        for used in &self.uses {
            let rivals: Vec<&QuantityUse> =
                self.uses.iter().filter(|other| self.clash(used.quantity, other.quantity)).collect();
            if rivals.is_empty() {
                continue;
            }
            let base = &used.quantity.units[0];
            let names_base = |text: &str| self.words(base).iter().any(|word| mentions(text, word));
            // Two quantities of one base unit differ in a conversion, which the unit's name does not settle.
            let base_settles =
                has_own_rule || rivals.iter().all(|rival| rival.quantity.units[0].singular != base.singular);
            let is_clear = |field: &str| {
                let is_asked_for = label(field) == "answer"
                    && !self.question.is_empty()
                    && self.question.iter().all(|text| names_base(text));
                let is_stated =
                    || sentences.iter().any(|sentence| self.gives_unit(sentence, field, used.quantity));
                base_settles && (names_base(&label(field)) || is_asked_for || is_stated())
            };
            unclear.extend(used.fields.iter().filter(|field| !is_clear(field)).cloned());
            if used.fields.is_empty() && !sentences.iter().any(|sentence| names_base(sentence)) {
                unclear.extend(used.parameters.iter().map(|(_, name)| name.clone()));
            }
        }
        unclear
    }

    /// Whether one written amount, such as "2 minutes", could be a different number in each.
    fn clash(&self, one: &Quantity, other: &Quantity) -> bool {
        let shares_a_word = one.units.iter().any(|unit| {
            let words = self.language.unit_words(unit);
            let is_alike =
                |twin: &Unit| self.language.unit_words(twin).iter().any(|word| words.contains(word));
            other.units.iter().any(|twin| twin.factor != unit.factor && is_alike(twin))
        });
        let bases = [&one.units[0], &other.units[0]];
        let measures_both =
            |units: &&str| bases.iter().all(|base| units.split(' ').any(|unit| base.singular == unit));
        shares_a_word || bases[0].singular != bases[1].singular && DIMENSIONS.iter().any(measures_both)
    }

    /// Whether the first unit that the sentence names after the field is the base unit.
    fn gives_unit(&self, sentence: &str, field: &str, quantity: &Quantity) -> bool {
        let label = label(field);
        places_of(sentence, &label).any(|at| {
            let rest = &sentence[at + label.len()..];
            let units = self.uses.iter().flat_map(|used| &used.quantity.units);
            let first_place = |unit: &'a Unit| {
                let at = self.words(unit).iter().filter_map(|word| places_of(rest, word).next()).min()?;
                Some((at, &unit.singular))
            };
            units.filter_map(first_place).min().is_some_and(|(_, unit)| *unit == quantity.units[0].singular)
        })
    }

    fn words(&self, unit: &Unit) -> [String; 4] {
        let [one, many] = self.language.unit_words(unit);
        [one, many, &unit.singular, &unit.plural].map(folded)
    }
}

/// The names of the parts of these fields that hold this quantity. A list of amounts goes by its own name.
fn holders<'f>(fields: impl IntoIterator<Item = &'f Field>, quantity: &Type) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for part in fields.into_iter().flat_map(|field| parts_of(&field.name, &field.ty)) {
        let name = part.name.trim_end_matches("[*]");
        if part.ty.name() == quantity.name() && !names.iter().any(|known| known == name) {
            names.push(name.into());
        }
    }
    names
}
