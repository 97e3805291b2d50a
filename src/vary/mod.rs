//! Variants: the same scenario with symbols renamed, members swapped or instants shifted.

mod draw;
mod mapping;
mod mistakes;
mod pool;
mod shift;
mod text;
mod transform;

pub use draw::{NameWords, draw_mapping};
pub use mapping::Mapping;
pub use mistakes::{MappingSource, map_own_mistakes};
pub use text::{Mention, Prompt, Spellings, Vocabulary, Worded, stale_mention};
pub use transform::Transform;

use crate::check::{Contract, Scenario};
use crate::diagnostic::{Diagnostic, Result, listed};
use crate::eval::{self, Machine};
use crate::mistake::exposed;
use crate::value::{Name, Type, Value, conform, first_difference};

/// How a variant came from its base.
#[derive(Clone)]
pub struct Origin {
    pub base: Name,
    /// As in `rename+shift`.
    pub transform: Name,
    pub mapping: Mapping,
}

/// Why a variant is left out, though the contract allows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    ChangesNothing,
    ChangesVerbatim,
    /// A date or a clock time that a rule works out would not fit its type.
    LeavesRange,
    Repeats(Name),
    HidesMistakes(Vec<Name>),
    /// A name in one of the base's own mistakes, which could not follow the others.
    LeavesMistake(Name),
    StaleText(Mention),
}

impl Flaw {
    /// What follows "would" in a count of skipped variants.
    pub fn kind(&self) -> &'static str {
        match self {
            Flaw::ChangesNothing => "change nothing",
            Flaw::ChangesVerbatim => "change a step that is worded verbatim",
            Flaw::LeavesRange => "move a date or time out of its range",
            Flaw::Repeats(_) => "repeat another",
            Flaw::HidesMistakes(_) => "hide a mistake that their base exposes",
            Flaw::LeavesMistake(_) => "leave a scenario's own mistake with an old name",
            Flaw::StaleText(Mention { is_new_name: true, .. }) => "take a name that the wording already uses",
            Flaw::StaleText(_) => "leave an old name or time in the wording",
        }
    }

    pub fn hint(&self) -> &'static str {
        match self {
            Flaw::LeavesMistake(_) => {
                "give that name a new one of its own in `mapping`, or remove the variant"
            }
            Flaw::StaleText(Mention { is_new_name: false, .. }) => {
                "a variant changes only values; print this one with `{{ … }}`, reword the text, or remove the variant"
            }
            _ => "give it another `mapping` or `seed`, or remove it",
        }
    }
}

impl std::fmt::Display for Flaw {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Flaw::ChangesNothing => f.write_str("changes nothing"),
            Flaw::ChangesVerbatim => f.write_str("changes a step that is worded verbatim"),
            Flaw::LeavesRange => f.write_str("moves a date or time out of its range"),
            Flaw::Repeats(other) => write!(f, "repeats `{other}`"),
            Flaw::HidesMistakes(names) => write!(f, "no longer exposes {}", listed(names)),
            Flaw::LeavesMistake(name) => write!(f, "cannot carry over `{name}` in its base's own mistake"),
            Flaw::StaleText(Mention { language, spelled, excerpt, is_new_name }) => {
                let problem =
                    if *is_new_name { "takes a name that its wording already uses," } else { "still says" };
                write!(f, "{problem} `{spelled}` in `{language}`: `{excerpt}`")
            }
        }
    }
}

/// Makes a variant and checks `run(T(s)) == T(run(s))`. A breach is an error, never a [`Flaw`].
pub fn make_variant(
    contract: &Contract,
    base: &Scenario,
    name: Name,
    origin: &Origin,
) -> Result<Result<Scenario, Flaw>> {
    let mapping = &origin.mapping;
    let refuse = |problem: String, hint: &str| {
        let message = format!("the {} of `{}` {problem}", origin.transform, base.name);
        Diagnostic::new(message).hint(hint).or_at(base.span.as_ref())
    };
    if let Some(merged) = mapping.merged_name(contract, base) {
        return Err(
            refuse(format!("gives two things the name `{merged}`"), "a mapping must be one to one").into()
        );
    }
    let variant = Scenario { name, ..mapping.apply_to_scenario(contract, base) };
    let (before, after) = (operands(contract, base), operands(contract, &variant));
    if before.iter().map(|(_, value)| value).eq(after.iter().map(|(_, value)| value)) {
        return Ok(Err(Flaw::ChangesNothing));
    }
    if let Some(mismatch) = after.iter().find_map(|(ty, value)| conform(ty, value).err()) {
        return Err(refuse(format!("is not usable: {mismatch}"), "shift by less").into());
    }
    if verbatim_operands(contract, base).iter().any(|(ty, value)| mapping.apply(ty, value) != *value) {
        return Ok(Err(Flaw::ChangesVerbatim));
    }
    let hint = "the rules treat some of the transformed values specially; \
                remove `interchangeable`, or use `int` or `text` for them";
    let base_run = eval::run(contract, base)?;
    let variant_run = match eval::run(contract, &variant) {
        Ok(run) => run,
        // Rules cannot see where an instant is, so only its range can stop a run that works without the shift.
        Err(_)
            if contract.has_notations()
                && eval::run(contract, &mapping.without_shifts().apply_to_scenario(contract, base))
                    .is_ok() =>
        {
            return Ok(Err(Flaw::LeavesRange));
        }
        Err(error) => {
            return Err(refuse(format!("cannot run: {}", error.messages().collect::<String>()), hint).into());
        }
    };
    let shown = |run: &Machine| contract.shown_record(&run.state);
    let outcomes = [
        (base.answer_type(contract), base_run.answer(), variant_run.answer()),
        (&contract.shown, shown(&base_run), shown(&variant_run)),
        (&contract.answer, base_run.unasked_answer(), variant_run.unasked_answer()),
    ];
    for (ty, of_base, of_variant) in outcomes {
        if let Some(difference) = first_difference(ty, &mapping.apply(ty, &of_base), &of_variant) {
            return Err(refuse(format!("changes its outcome: {difference}"), hint).into());
        }
    }
    let still_exposed = exposed(&variant, &variant_run);
    let lost: Vec<Name> = (exposed(base, &base_run).iter().map(|(reading, _)| Name::new(reading.name())))
        .filter(|name| still_exposed.iter().all(|(reading, _)| reading.name() != name))
        .collect();
    Ok(if lost.is_empty() { Ok(variant) } else { Err(Flaw::HidesMistakes(lost)) })
}

/// The initial state, then every operand, then the fixed options.
fn operands<'a>(contract: &'a Contract, scenario: &Scenario) -> Vec<(&'a Type, Value)> {
    let mut values = vec![(&contract.shown, scenario.shown(contract))];
    for step in &scenario.steps {
        step.each_operand(contract, &mut |ty, operand| values.push((ty, operand.value.clone())));
    }
    if let Some((ty, options)) = scenario.typed_options(contract) {
        values.extend(options.iter().map(|option| (ty, option.clone())));
    }
    values
}

fn verbatim_operands<'a>(contract: &'a Contract, scenario: &Scenario) -> Vec<(&'a Type, Value)> {
    let mut values = Vec::new();
    for step in &scenario.steps {
        step.walk(&mut |inner| {
            if inner.say().is_some_and(|say| say.verbatim) {
                inner.each_operand(contract, &mut |ty, operand| values.push((ty, operand.value.clone())));
            }
        });
    }
    values
}
