//! The preamble: named rules, which may describe the contract's types.

use minijinja::Value as Jinja;

use super::Language;
use super::engine::Text;
use crate::check::{Contract, Role};
use crate::diagnostic::{Diagnostic, Error, Result, listed, suggestion};
use crate::limits::{MAX_INT, PROMPT_BYTES};
use crate::value::{Field, ListKind, Name, Type};

const VARIABLES: [&str; 9] =
    ["answer", "fields", "quantities", "kinds", "operations", "asks", "trace", "given", "numbered"];

/// Writes one preamble for each type that an answer can have.
pub fn write_preambles(contract: &Contract, rules: &[(Name, Text)], language: &mut Language) -> Result<()> {
    let mut errors = Error::default();
    let compiled = rules
        .iter()
        .filter_map(|(name, text)| Some((name, errors.keep(language.engine.add(text, &VARIABLES))?)));
    let compiled: Vec<_> = compiled.collect();
    let questions =
        (0..contract.declared_routines).filter(|&at| contract.routines[at].can_be_asked()).map(Some);
    let mut bytes = 0;
    for asked in questions.chain((!contract.answer.fields().is_empty()).then_some(None)) {
        let context = context(contract, asked, language);
        let mut said = Vec::new();
        for (name, template) in &compiled {
            let text = errors.keep(language.engine.render(template, context.clone())).unwrap_or_default();
            if !text.trim().is_empty() {
                bytes += text.len() + language.joiners.between_rules.len();
                if bytes > PROMPT_BYTES {
                    let message = format!("the preambles pass the limit of {} MiB", PROMPT_BYTES >> 20);
                    return Err(Diagnostic::at(&template.text.span(), message)
                        .hint("shorten the rules")
                        .into());
                }
                said.push(text.trim().to_string());
                if !language.rules.contains(name) {
                    language.rules.push((*name).clone());
                }
            }
        }
        language.preambles.insert(asked, said.join(&language.joiners.between_rules));
        if !errors.is_empty() {
            break;
        }
    }
    errors.or_ok(())
}

/// Every language states the same rules, and every mistake cites one of them.
pub fn check_rules(contract: &Contract, languages: &[Language]) -> Result<()> {
    let mut errors = Error::default();
    let mut all: Vec<&Name> = Vec::new();
    for rule in languages.iter().flat_map(|language| &language.rules) {
        if !all.contains(&rule) {
            all.push(rule);
        }
    }
    for language in languages {
        let missing: Vec<&&Name> = all.iter().filter(|rule| !language.rules.contains(rule)).collect();
        if !missing.is_empty() {
            let message = format!("`{}` does not state these rules: {}", language.name, listed(missing));
            let hint = "every language states every rule; add them under `rules:`. `scenc show` prints the others' text";
            errors.push(language.in_book(Diagnostic::new(message).hint(hint)));
        } else if all.is_empty() && !language.preambles.is_empty() {
            let hint = "under `rules:`, state the task and the form of the answer";
            errors.push(
                language.in_book(Diagnostic::new(format!("`{}` has no preamble", language.name)).hint(hint)),
            );
        }
    }
    for rule in
        contract.mistakes.iter().map(|mistake| &mistake.rule).filter(|rule| !all.contains(&&rule.text))
    {
        let hint = format!(
            "{}; rules stand under `rules:` in the phrasebooks",
            suggestion(&rule.text, all.iter().map(|name| &***name))
        );
        errors.push(
            Diagnostic::at(&rule.span, format!("the preamble has no rule `{}`", rule.text))
                .hint(hint.replace("?;", "?")),
        );
    }
    errors.or_ok(())
}

fn context(contract: &Contract, asked: Option<usize>, language: &Language) -> Jinja {
    let describe_fields = |fields: &[Field]| describe_fields(fields, language);
    let paths: Vec<Field> =
        contract.paths.iter().map(|path| Field { name: path.name.clone(), ty: path.ty.clone() }).collect();
    let params = contract.routines.iter().flat_map(|routine| &routine.params.fields);
    let in_use: Vec<&Type> =
        params.map(|param| &param.ty).chain([&contract.shown, contract.answer_type(asked)]).collect();
    let kinds = [
        "bool", "int", "text", "enum", "symbol", "instant", "quantity", "record", "list", "set", "table",
        "map",
    ];
    let quantities = contract.types.iter().filter(|ty| {
        matches!(ty, Type::Quantity(_))
            && in_use.iter().any(|used| used.contains(&|part| part.name() == ty.name()))
    });
    let given =
        contract.state.iter().filter(|field| field.role == Role::Given).map(|field| field.name.to_string());
    Jinja::from_pairs([
        ("answer", describe_fields(contract.answer_type(asked).fields())),
        ("fields", describe_fields(&paths)),
        ("quantities", quantities.map(|ty| describe(ty, language)).collect::<Vec<_>>().into()),
        (
            "kinds",
            kinds
                .into_iter()
                .filter(|kind| in_use.iter().any(|used| used.contains(&|part| part.kind() == *kind)))
                .collect::<Vec<_>>()
                .into(),
        ),
        ("operations", contract.has_operations().into()),
        ("asks", asked.is_some().into()),
        ("trace", contract.trace.as_ref().filter(|_| asked.is_none()).map(|trace| &*trace.name).into()),
        ("given", given.collect::<Vec<_>>().into()),
        ("numbered", language.joiners.line.missing_hole(2).is_none().into()),
    ])
}

fn describe_fields(fields: &[Field], language: &Language) -> Jinja {
    let field = |field: &Field| {
        Jinja::from_pairs([("name", Jinja::from(&*field.name)), ("type", describe(&field.ty, language))])
    };
    fields.iter().map(field).collect::<Vec<_>>().into()
}

fn describe(ty: &Type, language: &Language) -> Jinja {
    let mut facts = vec![("kind", Jinja::from(ty.kind())), ("optional", ty.is_optional().into())];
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
