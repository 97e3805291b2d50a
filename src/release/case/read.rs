//! Reads a case. Whatever the checker would refuse in a scenario is refused here too.

use super::Case;
use crate::check::{
    Contract, Operand, OwnMistake, Path, PathId, RoutineId, RoutineKind, Scenario, Step, StepKind, Test,
    Verb, read_options,
};
use crate::diagnostic::shorten;
use crate::value::json::untyped_to_string;
use crate::value::{Json, Type, Value, from_json, from_json_unchecked};
use crate::vary::{Mapping, Origin, Transform};

type Parsed<T> = Result<T, String>;

impl Case {
    /// Reads a line of `cases.jsonl`. It lacks the family and the initial state, which [`Case::complete`] adds.
    pub fn from_json(contract: &Contract, json: &Json) -> Parsed<Case> {
        let listed = list(json, "steps")?;
        let read = |(at, one): (usize, &Json)| {
            let step = step(contract, one, true).map_err(|problem| format!("step {}: {problem}", at + 1))?;
            match step.kind {
                StepKind::Ask { .. } if at + 1 < listed.len() => {
                    Err("`ask` is not the last step".to_string())
                }
                _ => Ok(step),
            }
        };
        let steps = listed.iter().enumerate().map(read).collect::<Parsed<_>>()?;
        let mut scenario = Scenario {
            name: text(json, "pair_id")?.into(),
            theme: json.get("theme").map(|_| text(json, "theme")).transpose()?.map(Into::into),
            initial: contract.defaults(),
            steps,
            ..Scenario::default()
        };
        scenario.options = json.get("options").map(|_| options(contract, &scenario, json)).transpose()?;
        for (name, fields) in json["mistakes"].as_object().into_iter().flatten() {
            scenario.mistakes.push(own_mistake(scenario.answer_type(contract), name, fields)?);
        }
        let origin = json.get("base_id").map(|_| origin(contract, json)).transpose()?;
        Ok(Case { scenario, origin })
    }

    /// Adds the two things that only the case's rows hold.
    pub fn complete(&mut self, contract: &Contract, family: &str, initial_state: &Json) -> Parsed<()> {
        let shown = from_json(&contract.shown, initial_state)
            .map_err(|mismatch| format!("`initial_state` does not fit the contract: {mismatch}"))?;
        self.scenario.initial = contract.state_showing(&shown);
        self.scenario.family = family.into();
        Ok(())
    }
}

fn text<'a>(json: &'a Json, key: &str) -> Parsed<&'a str> {
    json[key].as_str().ok_or_else(|| format!("`{key}` is missing, or is not text"))
}

fn list<'a>(json: &'a Json, key: &str) -> Parsed<&'a [Json]> {
    json[key].as_array().map(Vec::as_slice).ok_or_else(|| format!("`{key}` is missing, or is not a list"))
}

fn member<'a>(json: &'a Json, key: &str) -> Parsed<&'a Json> {
    json.get(key).ok_or_else(|| format!("`{key}` is missing"))
}

fn options(contract: &Contract, scenario: &Scenario, json: &Json) -> Parsed<Vec<Value>> {
    let ty = scenario.option_type(contract).ok_or("it has `options`, and asks no question")?;
    read_options(ty, list(json, "options")?)
}

fn origin(contract: &Contract, json: &Json) -> Parsed<Origin> {
    let transform: Transform =
        text(json, "transform")?.parse::<Transform>().map_err(|error| error.message)?;
    let mapping =
        Mapping::from_json(contract, &transform, &json["mapping"]).map_err(|error| error.message)?;
    Ok(Origin { base: text(json, "base_id")?.into(), transform: transform.label(), mapping })
}

fn own_mistake(answer: &Type, name: &str, fields: &Json) -> Parsed<OwnMistake> {
    let field = |(key, value): (&String, &Json)| {
        let at = answer.fields().iter().position(|field| field.name == *key)?;
        Some((at, from_json_unchecked(&answer.fields()[at].ty, value).ok()?))
    };
    let fields = fields.as_object().and_then(|fields| fields.iter().map(field).collect());
    let fields = fields.ok_or_else(|| format!("the mistake `{name}` does not fit the answer"))?;
    Ok(OwnMistake { name: name.into(), fields, span: None })
}

fn step(contract: &Contract, json: &Json, is_top_level: bool) -> Parsed<Step> {
    let op = text(json, "op")?;
    let unknown = || format!("the contract has no such step as {}", shorten(&untyped_to_string(json), 80));
    let steps =
        |key: &str| list(json, key)?.iter().map(|one| step(contract, one, false)).collect::<Parsed<_>>();
    let path = || -> Parsed<(PathId, &Path)> {
        let at = contract.path(text(json, "field")?).ok_or_else(unknown)?;
        Ok((at, &contract.paths[at]))
    };
    let kind = match (op, Verb::from_word(op)) {
        ("remark", _) if is_top_level => StepKind::Remark(text(json, "name")?.into()),
        ("ask", _) if is_top_level => {
            let routine =
                contract.routine(text(json, "fn")?).filter(|&at| contract.routines[at].can_be_asked());
            let routine = routine.ok_or_else(unknown)?;
            StepKind::Ask { routine, args: arguments(contract, routine, json)? }
        }
        _ if contract.has_operations() => {
            let routine =
                contract.routine(op).filter(|&at| contract.routines[at].kind == RoutineKind::Operation);
            let routine = routine.ok_or_else(unknown)?;
            StepKind::Call { routine, args: arguments(contract, routine, json)? }
        }
        ("dont", _) => {
            let forbidden = step(contract, member(json, "step")?, false)?;
            match &forbidden.kind {
                StepKind::Edit { verb, values, .. } if verb.can_be_forbidden(values.len()) => {
                    StepKind::Dont(Box::new(forbidden))
                }
                _ => return Err(unknown()),
            }
        }
        ("if", _) => {
            let (at, path) = path()?;
            let test = Test::from_word(text(json, "test")?).ok_or_else(unknown)?;
            let value = operand(
                path.compared(test).ok_or_else(unknown)?,
                member(json, "value")?,
                &json["written"][0],
            )?;
            StepKind::If { path: at, test, value, then: steps("then")?, otherwise: steps("else")? }
        }
        (_, Some(verb)) => {
            let (at, path) = path()?;
            if !path.takes(verb) {
                return Err(unknown());
            }
            let values = match (verb, path.operand(verb)) {
                (Verb::Set, _) => {
                    list(json, "values").ok().filter(|values| !values.is_empty()).ok_or_else(unknown)?
                }
                (_, Some(_)) => std::slice::from_ref(member(json, "value")?),
                (_, None) => &[],
            };
            let ty = path.operand(verb).unwrap_or(&Type::Unknown);
            let values =
                values.iter().enumerate().map(|(at, value)| operand(ty, value, &json["written"][at]));
            StepKind::Edit { verb, path: at, values: values.collect::<Parsed<_>>()? }
        }
        _ => return Err(unknown()),
    };
    Ok(kind.into())
}

fn arguments(contract: &Contract, routine: RoutineId, json: &Json) -> Parsed<Vec<Operand>> {
    let params = &contract.routines[routine].params;
    let args = member(json, "args")?;
    if args.as_object().is_none_or(|args| args.len() != params.fields.len()) {
        return Err(format!("`args` are not those of `{}`", params.name));
    }
    let fields = params.fields.iter().enumerate();
    fields.map(|(at, param)| operand(&param.ty, member(args, &param.name)?, &json["written"][at])).collect()
}

/// `written` is the quantity in the units that its author used, or null.
fn operand(ty: &Type, json: &Json, written: &Json) -> Parsed<Operand> {
    let value = from_json(ty, json).map_err(|mismatch| mismatch.to_string())?;
    let written = match (ty.required(), written) {
        (_, Json::Null) => None,
        (Type::Quantity(quantity), Json::String(text)) => match quantity.read_text(text) {
            Ok((amount, written)) if *json == amount => Some(written),
            _ => return Err(format!("`{}` does not come to {json}", shorten(text, 60))),
        },
        _ => return Err("`written` belongs only to a quantity".into()),
    };
    Ok(Operand { value, written })
}
