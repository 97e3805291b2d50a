//! Variants: the same scenario with symbols renamed, members swapped or instants shifted.

mod draw;
mod flaw;
mod mapping;
mod mistakes;
mod names;
mod pool;
mod shift;
mod stated;
mod text;
mod transform;

pub use draw::{NameWords, draw_mapping};
pub use flaw::Flaw;
pub use mapping::Mapping;
pub use mistakes::{MappingSource, map_own_mistakes};
pub use text::{Mention, Prompt, Spellings, Vocabulary, Worded, stale_mention};
pub use transform::Transform;

use crate::check::{Contract, Scenario};
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{self, Machine};
use crate::mistake::exposed;
use crate::value::{Name, conform, first_difference};
use stated::{operands, verbatim_operands};

/// How a variant came from its base.
#[derive(Clone)]
pub struct Origin {
    pub base: Name,
    /// As in `rename+shift`.
    pub transform: Name,
    pub mapping: Mapping,
}

/// Makes a variant, and checks that transforming and then running gives the same as running and then
/// transforming. If not, the contract is at fault, so that is an error and never a [`Flaw`].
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
    let before = operands(contract, base);
    let after = operands(contract, &variant);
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
