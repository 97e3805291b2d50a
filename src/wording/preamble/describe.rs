//! The contract as a rule's template sees it.

use minijinja::Value as Jinja;

use super::JsonExchange;
use crate::check::Role;
use crate::limits::MAX_INT;
use crate::value::{Field, ListKind, Type};
use crate::wording::language::Language;
use crate::wording::reply;

const KINDS: [&str; 12] =
    ["bool", "int", "text", "enum", "symbol", "instant", "quantity", "record", "list", "set", "table", "map"];

/// The variables that describe the contract's types.
pub fn variables(exchange: &JsonExchange, language: &Language) -> Vec<(&'static str, Jinja)> {
    let JsonExchange { contract, asked, .. } = *exchange;
    let paths: Vec<Field> =
        contract.paths.iter().map(|path| Field { name: path.name.clone(), ty: path.ty.clone() }).collect();
    let in_use = types_in_use(exchange);
    let kinds = KINDS
        .into_iter()
        .filter(|kind| in_use.iter().any(|used| used.contains(&|part| part.kind() == *kind)));
    let quantities = quantities_in_use(exchange).into_iter().map(|ty| describe(ty, language));
    let given =
        contract.state.iter().filter(|field| field.role == Role::Given).map(|field| field.name.to_string());
    vec![
        ("answer", describe_fields(contract.answer_type(asked).fields(), language)),
        ("fields", describe_fields(&paths, language)),
        ("quantities", quantities.collect::<Vec<_>>().into()),
        ("kinds", kinds.collect::<Vec<_>>().into()),
        ("operations", contract.has_operations().into()),
        ("reply", language.reply.word().into()),
        ("replies", reply::describe(contract, asked, language)),
        ("asks", asked.is_some().into()),
        ("trace", contract.trace.as_ref().filter(|_| asked.is_none()).map(|trace| &*trace.name).into()),
        ("given", given.collect::<Vec<_>>().into()),
        ("numbered", language.joiners.line.prints("number").into()),
    ]
}

fn types_in_use<'e>(exchange: &'e JsonExchange) -> Vec<&'e Type> {
    let JsonExchange { contract, asked, .. } = *exchange;
    let params = contract.routines.iter().flat_map(|routine| &routine.params.fields);
    let in_prompt = params.map(|param| &param.ty).chain([&contract.shown, contract.answer_type(asked)]);
    in_prompt.chain(exchange.types_in_conversation()).collect()
}

pub fn quantities_in_use<'a>(exchange: &JsonExchange<'a>) -> Vec<&'a Type> {
    let contract = exchange.contract;
    let in_use = types_in_use(exchange);
    let is_used = |ty: &&Type| in_use.iter().any(|used| used.contains(&|part| part.name() == ty.name()));
    contract
        .types
        .iter()
        .filter(|ty| matches!(ty, Type::Quantity(_)) && ty.notation().is_none())
        .filter(is_used)
        .collect()
}

fn describe_fields(fields: &[Field], language: &Language) -> Jinja {
    let field = |field: &Field| {
        Jinja::from_pairs([("name", Jinja::from(&*field.name)), ("type", describe(&field.ty, language))])
    };
    fields.iter().map(field).collect::<Vec<_>>().into()
}

pub fn describe(ty: &Type, language: &Language) -> Jinja {
    let mut facts = vec![("kind", Jinja::from(ty.kind())), ("optional", ty.is_optional().into())];
    if let Some(notation) = language.quantities.notations.of(ty) {
        facts.extend([("notation", notation.name().into()), ("example", notation.example().into())]);
    }
    if let Some(bounds) = ty.required().bounds() {
        let end = |end: i64| Jinja::from((end.abs() != MAX_INT).then_some(end));
        facts.extend([("min", end(bounds.min)), ("max", end(bounds.max))]);
    }
    match ty.required() {
        Type::Enum(declared) => {
            let members = declared.members.iter().map(|member| Jinja::from_safe_string(member.to_string()));
            facts.push(("members", members.collect::<Vec<_>>().into()));
        }
        Type::Quantity(quantity) => {
            let units = quantity.units.iter().map(|unit| {
                let [one, many] = language.unit_words(unit);
                Jinja::from_pairs([
                    ("singular", Jinja::from(one)),
                    ("plural", many.into()),
                    ("size", unit.factor.into()),
                    ("worth", language.quantities.in_base_unit(quantity, unit.factor).into()),
                ])
            });
            facts.push(("units", units.collect::<Vec<_>>().into()));
        }
        Type::Record(record) => facts.push(("fields", describe_fields(&record.fields, language))),
        Type::Map(map) => {
            facts.extend([("key", describe(&map.key, language)), ("value", describe(&map.value, language))])
        }
        Type::List(list) => {
            facts.extend([("item", describe(&list.item, language)), ("unordered", list.unordered.into())]);
            if let ListKind::Table(key) = list.kind {
                facts.push(("key", (&*list.item.fields()[key].name).into()));
            }
        }
        Type::Action(actions) => {
            let members = actions.members.iter().map(|member| {
                let name = Jinja::from_safe_string(member.name.to_string());
                Jinja::from_pairs([("name", name), ("fields", describe_fields(&member.fields, language))])
            });
            facts.push(("members", members.collect::<Vec<_>>().into()));
        }
        _ => {}
    }
    Jinja::from_pairs(facts)
}
