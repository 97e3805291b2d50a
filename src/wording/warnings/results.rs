//! A result that a conversation asks for, and that only a rule which it leaves out explains.

use crate::analysis::parts_of;
use crate::check::{Contract, RoutineId};
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, listed};
use crate::value::{Name, Type};
use crate::wording::language::{Language, Preamble};
use crate::wording::preamble::own_sentences;
use crate::wording::prose::{folded, mentions};

pub fn check<'a>(
    contract: &'a Contract,
    languages: &'a [&Language],
    answers: &'a [Option<RoutineId>],
) -> impl Iterator<Item = Diagnostic> {
    languages.iter().copied().filter_map(|language| {
        let rule = language.own.rule("answer")?;
        let lost = answers
            .iter()
            .map(|asked| lost_names(contract, language, *asked))
            .find(|lost| !lost.is_empty())?;
        let message = format!(
            "only the rule `answer` of `{}` speaks of {}, and a model in `{}` is not told that",
            language.name,
            listed(lost),
            language.protocol.deliver.word()
        );
        let hint = "say what a result means in a rule of its own, and leave only the form of the answer here";
        Some(Diagnostic::at(&rule.node.span(), message).hint(hint))
    })
}

/// The keys and enum members of the replies that the rule `answer` names in a single prompt, and nothing does here.
fn lost_names<'a>(contract: &'a Contract, language: &Language, asked: Option<RoutineId>) -> Vec<&'a Name> {
    let (Some(in_prompt), Some(delivered)) = (&language.prompt_preambles, language.preambles.get(&asked))
    else {
        return Vec::new();
    };
    let result = contract.trace.iter().map(|trace| (&trace.ty, None));
    let answer = asked.filter(|_| language.protocol.deliver == Delivery::Tools);
    let answer = answer.and_then(|at| Some((contract.routines[at].result.as_ref()?, asked)));
    let sentences = own_sentences(language, &delivered.rules);
    let mut lost = Vec::new();
    for (ty, explained_for) in result.chain(answer) {
        let rule = in_prompt.get(&explained_for).and_then(|preamble: &Preamble| preamble.rule("answer"));
        let rule = folded(rule.unwrap_or_default());
        for name in names_in(ty) {
            let word = folded(name);
            if mentions(&rule, &word)
                && !sentences.iter().any(|text| mentions(text, &word))
                && !lost.contains(&name)
            {
                lost.push(name);
            }
        }
    }
    lost
}

fn names_in(ty: &Type) -> impl Iterator<Item = &Name> {
    parts_of("", ty).into_iter().flat_map(|part| match part.ty {
        Type::Enum(declared) => declared.members.iter().collect(),
        other => other.fields().iter().map(|field| &field.name).collect::<Vec<_>>(),
    })
}
