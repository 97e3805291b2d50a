//! Lets a rule print the contract's constants, `{{ capacity() }}`, and hidden defaults, `{{ price }}`.
//!
//! A template's values cannot borrow the contract. So a call is first only noted, and the rule is rendered
//! again once the noted calls have been run.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};

use minijinja::value::{Object, ObjectRepr, ValueKind};
use minijinja::{State, Value as Jinja};

use crate::analysis::field_read_by;
use crate::check::{Contract, Operand, Role, RoutineKind, StepKind};
use crate::diagnostic::{Diagnostic, count};
use crate::eval::Machine;
use crate::limits::RULE_CALLS;
use crate::turnstile::locked;
use crate::value::{Json, Name, Type, from_json};
use crate::wording::Language;
use crate::wording::engine::{Template, Text};
use crate::wording::prose::Pieces;

/// The forms that work whatever the name: `hidden.price` and `constants.capacity()`.
pub const HIDDEN: &str = "hidden";
pub const CONSTANTS: &str = "constants";

/// How many numbers, texts, lists and records the arguments of one call may hold.
const ARGUMENT_PARTS: usize = 200;

/// Names that the template engine gives a meaning.
const TAKEN: [&str; 7] = ["range", "dict", "loop", "self", "super", "caller", "namespace"];

/// The contract's functions, hidden fields and enum members, by name.
pub struct Names<'a> {
    contract: &'a Contract,
    functions: BTreeMap<&'a str, usize>,
    defaults: BTreeMap<&'a str, usize>,
    /// Of every enum, so that an argument can be written as the contract writes it.
    members: BTreeSet<&'a str>,
}

impl<'a> Names<'a> {
    pub fn new(contract: &'a Contract) -> Self {
        let functions = contract.routines_of(RoutineKind::Function).map(|(at, one)| (&**one.name(), at));
        let hidden = contract.state.iter().enumerate().filter(|(_, field)| field.role == Role::Hidden);
        let defaults = hidden.map(|(at, field)| (&*field.name, at));
        let members = contract.types.iter().flat_map(|ty| match ty {
            Type::Enum(declared) => &declared.members[..],
            _ => &[],
        });
        let members = members.map(Name::as_str).collect();
        Names { contract, functions: functions.collect(), defaults: defaults.collect(), members }
    }

    /// The names that this rule uses alone.
    fn used_by<'t>(&self, rule: &'t Text) -> Vec<&'t str> {
        Pieces::of(&rule.source).names().filter(|name| self.knows(name) && is_free(name)).collect()
    }

    /// The functions and hidden fields that a rule can name alone.
    fn all(&self) -> Vec<&'a str> {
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

fn is_free(name: &str) -> bool {
    !super::VARIABLES.contains(&name) && ![HIDDEN, CONSTANTS].contains(&name) && !TAKEN.contains(&name)
}

/// A compiled rule, with the constants and defaults that it names.
pub struct Rule {
    pub template: Template,
    variables: Vec<(Name, Jinja)>,
    calls: Arc<Calls>,
}

impl Rule {
    /// `variables` are those that it will be rendered with.
    pub fn compile(
        text: &Text,
        variables: &[&str],
        names: &Names,
        language: &mut Language,
    ) -> Result<Rule, Diagnostic> {
        let used = [variables, &[HIDDEN, CONSTANTS], &names.used_by(text)].concat();
        // The long list of all the names is needed only to suggest one in an error.
        let template = (language.engine.add(text, &used))
            .or_else(|_| language.engine.add(text, &[used, names.all()].concat()))?;
        Rule::new(template, names, language)
    }

    fn new(template: Template, names: &Names, language: &Language) -> Result<Rule, Diagnostic> {
        let used: BTreeSet<&str> = Pieces::of(&template.text.source).names().collect();
        let calls = Arc::new(Calls::default());
        let members = used.iter().filter(|name| names.members.contains(*name) && is_free(name));
        // Of two variables with one name, the later counts.
        let mut variables: Vec<(Name, Jinja)> =
            members.map(|&member| (member.into(), Jinja::from_safe_string(member.into()))).collect();
        let mut functions = Vec::new();
        for (&name, &routine) in used.iter().filter_map(|name| names.functions.get_key_value(name)) {
            let function = Jinja::from_object(Function { routine, calls: calls.clone() });
            variables.extend(is_free(name).then(|| (name.into(), function.clone())));
            functions.push((name, function));
        }
        let mut defaults = Vec::new();
        let named: Vec<(&&str, &usize)> = if used.contains(HIDDEN) {
            names.defaults.iter().collect()
        } else {
            used.iter().filter_map(|name| names.defaults.get_key_value(name)).collect()
        };
        for (&name, &at) in named {
            let field = &names.contract.state[at];
            let default = language.amounts_for(&template).convert(&field.ty, &field.default, None)?;
            variables.extend(names.is_bare_default(name).then(|| (name.into(), default.clone())));
            defaults.push((name, default));
        }
        variables.push((CONSTANTS.into(), Jinja::from_pairs(functions)));
        variables.push((HIDDEN.into(), Jinja::from_pairs(defaults)));
        Ok(Rule { template, variables, calls })
    }

    /// `machine` runs the calls, so that all the rules of a book share one supply of fuel.
    pub fn render(
        &self,
        language: &Language,
        machine: &mut Machine,
        context: &[(&str, Jinja)],
    ) -> Result<String, Diagnostic> {
        let own = self.variables.iter().map(|(name, value)| (&**name, value.clone()));
        let context = Jinja::from_pairs(own.chain(context.iter().cloned()));
        let text = &self.template.text;
        loop {
            let rendered = language.engine.render(&self.template, context.clone());
            let mut calls = self.calls.lock();
            let wanted = std::mem::take(&mut calls.wanted);
            let problem = calls.problem.take();
            if wanted.is_empty() {
                return match problem {
                    Some(Problem::Failed(problem)) => Err(problem.or_at(Some(&text.span()))),
                    Some(Problem::NotCalled(routine)) => Err(not_called(machine.contract, routine, text)),
                    None => rendered,
                };
            }
            if calls.results.len() + wanted.len() > RULE_CALLS {
                let message = format!("this rule passes the limit of {RULE_CALLS} different calls");
                return Err(Diagnostic::at(&text.span(), message).hint("let one function return a list"));
            }
            for (call, args) in wanted {
                let result = run(machine, call.routine, args.as_deref(), language, &self.template);
                calls.results.insert(call, result);
            }
        }
    }
}

fn not_called(contract: &Contract, routine: usize, text: &Text) -> Diagnostic {
    let name = contract.routines[routine].name();
    let mut hint = format!("call it: `{name}(…)`");
    if contract.state.iter().any(|field| field.name == *name && field.role == Role::Hidden) {
        hint += &format!("; the hidden field is `{HIDDEN}.{name}`");
    }
    Diagnostic::at(&text.span(), format!("`{name}` is a function")).hint(hint)
}

fn run(
    machine: &mut Machine,
    at: usize,
    args: Option<&[Json]>,
    language: &Language,
    template: &Template,
) -> Result<Jinja, Diagnostic> {
    let text = &template.text;
    let contract = machine.contract;
    let routine = &contract.routines[at];
    let name = routine.name();
    let refuse = |reason: &str, hint: &str| {
        Diagnostic::new(format!("a rule cannot print `{name}`, which {reason}")).hint(hint)
    };
    let hint = "a rule is the same for every scenario; call a function that depends only on its arguments";
    if routine.writes {
        return Err(refuse("changes the state", hint));
    }
    if let Some(field) = field_read_by(contract, at).map(|field| &contract.state[field]) {
        let default = format!("for the default of that field, write `{{{{ {HIDDEN}.{} }}}}`", field.name);
        let hint = if field.role == Role::Hidden { &default } else { hint };
        return Err(refuse(&format!("reads the state field `{}`", field.name), hint));
    }
    let Some(result) = &routine.result else { return Err(refuse("has no result", "give it one with `->`")) };
    let params = &routine.params.fields;
    let signature: Vec<String> = params.iter().map(|param| format!("{}: {}", param.name, param.ty)).collect();
    let usage = format!(
        "it is `{name}({})`; give the arguments in order, and a quantity as a whole number of its base unit",
        signature.join(", ")
    );
    let Some(args) = args else {
        return Err(Diagnostic::new(format!("`{name}` cannot take these arguments")).hint(usage));
    };
    if args.len() != params.len() {
        let message =
            format!("`{name}` takes {}, and is given {}", count(params.len(), "argument"), args.len());
        return Err(Diagnostic::new(message).hint(usage));
    }
    let mut operands = Vec::new();
    for (param, arg) in params.iter().zip(args) {
        let value = from_json(&param.ty, arg).map_err(|mismatch| {
            Diagnostic::new(format!("`{name}` cannot take this `{}`: {mismatch}", param.name)).hint(&usage)
        })?;
        operands.push(Operand::from(value));
    }
    let asked = machine.step(&StepKind::Ask { routine: at, args: operands }.into());
    asked.map_err(|fault| fault.explain(&format!("where a rule calls `{name}`"), Some(&text.span())))?;
    language.amounts_for(template).convert(result, &machine.answer().items()[0], None)
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Call {
    routine: usize,
    /// As JSON.
    args: String,
}

#[derive(Debug)]
enum Problem {
    Failed(Diagnostic),
    NotCalled(usize),
}

#[derive(Debug, Default)]
struct Notes {
    results: BTreeMap<Call, Result<Jinja, Diagnostic>>,
    /// The calls that the last rendering made and that have no result yet, with their arguments if readable.
    wanted: BTreeMap<Call, Option<Vec<Json>>>,
    problem: Option<Problem>,
}

#[derive(Debug, Default)]
struct Calls(Mutex<Notes>);

impl Calls {
    fn lock(&self) -> MutexGuard<'_, Notes> {
        locked(&self.0)
    }
}

#[derive(Debug)]
struct Function {
    routine: usize,
    calls: Arc<Calls>,
}

impl Function {
    fn note_not_called(&self) {
        self.calls.lock().problem.get_or_insert(Problem::NotCalled(self.routine));
    }
}

impl Object for Function {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn call(self: &Arc<Self>, _: &mut State<'_, '_>, args: &[Jinja]) -> Result<Jinja, minijinja::Error> {
        let mut parts_left = ARGUMENT_PARTS;
        let args = args.iter().map(|arg| if arg.is_kwargs() { None } else { to_json(arg, &mut parts_left) });
        let args: Option<Vec<Json>> = args.collect();
        let call = Call { routine: self.routine, args: Json::from(args.clone()).to_string() };
        let mut notes = self.calls.lock();
        match notes.results.get(&call).cloned() {
            Some(Ok(result)) => return Ok(result),
            Some(Err(problem)) => drop(notes.problem.get_or_insert(Problem::Failed(problem))),
            None => drop(notes.wanted.insert(call, args)),
        }
        // The text of this rendering is not used. A stand-in lets it go on and note more calls.
        Ok(Jinja::from(1))
    }

    fn is_true(self: &Arc<Self>) -> bool {
        self.note_not_called();
        true
    }

    fn render(self: &Arc<Self>, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.note_not_called();
        Ok(())
    }
}

/// An argument as JSON, of at most `parts_left` parts.
fn to_json(value: &Jinja, parts_left: &mut usize) -> Option<Json> {
    *parts_left = parts_left.checked_sub(1)?;
    Some(match value.kind() {
        ValueKind::None => Json::Null,
        ValueKind::Bool => value.is_true().into(),
        ValueKind::Number => value.as_i64()?.into(),
        ValueKind::String => value.as_str().into(),
        ValueKind::Seq | ValueKind::Iterable => {
            value.try_iter().ok()?.map(|item| to_json(&item, parts_left)).collect::<Option<_>>()?
        }
        ValueKind::Map => {
            let entry =
                |key: Jinja| Some((key.as_str()?.into(), to_json(&value.get_item(&key).ok()?, parts_left)?));
            Json::Object(value.try_iter().ok()?.map(entry).collect::<Option<_>>()?)
        }
        // A quantity that another constant gave.
        _ => value.get_attr("number").ok()?.as_i64()?.into(),
    })
}
