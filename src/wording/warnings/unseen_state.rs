//! Under `tools`, a phrasing that lets the state stand for an operand, where a model may be unable to look that up.

use crate::analysis::tool_showing;
use crate::check::{Contract, RoutineId, Scenario, Side, StepKind};
use crate::diagnostic::{Diagnostic, Span};
use crate::wording::language::Language;
use crate::wording::prose::TemplatePieces;
use crate::wording::slot::Slot;

pub fn check(contract: &Contract, languages: &[&Language], scenarios: &[&Scenario]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for phrasing in languages.iter().flat_map(|language| &language.catalogue.phrasings) {
        let Slot::Routine(routine) = phrasing.slot else { continue };
        if phrasing.reads_state() {
            let text = &phrasing.template.text;
            let guard = phrasing.guard.as_ref().map_or("", |guard| &guard.template.text.source);
            warnings.extend(warning(contract, routine, &text.source, guard, || text.span()));
        }
    }
    for step in scenarios.iter().flat_map(|scenario| &scenario.steps) {
        let (StepKind::Call { routine, .. } | StepKind::Ask { routine, .. }) = step.kind else { continue };
        for (_, text) in step.say().into_iter().flat_map(|say| &say.texts) {
            if TemplatePieces::of(&text.text).names().any(|name| name == "state") {
                warnings.extend(warning(contract, routine, &text.text, "", || text.span.clone()));
            }
        }
    }
    warnings
}

/// The warning for a `template` and `guard` of this routine, one of which reads the state, if they leave an operand to
/// a field that no tool shows.
fn warning(
    contract: &Contract,
    routine: RoutineId,
    template: &str,
    guard: &str,
    span: impl Fn() -> Span,
) -> Option<Diagnostic> {
    // A model need do nothing about an event.
    let routine = Some(&contract.routines[routine]).filter(|routine| routine.side != Side::World)?;
    let unsaid = routine.params.fields.iter().find(|param| !prints(template, &param.name))?;
    let guard = format!("{{{{ {guard} }}}}");
    let read: Vec<&str> =
        TemplatePieces::of(template).names().chain(TemplatePieces::of(&guard).names()).collect();
    let mut fields = contract.state_with_ids();
    let (_, unseen) =
        fields.find(|(at, field)| read.contains(&&*field.name) && tool_showing(contract, *at).is_none())?;
    let message = format!(
        "this wording may tell `{}` only through `{}`, and a model with tools may not be able to see that",
        unsaid.name, unseen.name
    );
    let hint = format!("print `{{{{ {} }}}}`, or declare a tool that returns `{}`", unsaid.name, unseen.name);
    Some(Diagnostic::at(&span(), message).hint(hint))
}

/// Whether some `{{ … }}` has the parameter, and does not look into the state.
fn prints(template: &str, parameter: &str) -> bool {
    template.match_indices("{{").any(|(start, _)| {
        let tag = template[start..].split_inclusive("}}").next().unwrap_or_default();
        let names: Vec<&str> = TemplatePieces::of(tag).names().collect();
        names.contains(&parameter) && !names.contains(&"state")
    })
}
