//! The message for two steps that read alike: both steps, their text, and the line to mend.

use crate::check::Contract;
use crate::diagnostic::{Diagnostic, Span, shorten};
use crate::value::Type;
use crate::wording::clause::Clause;
use crate::wording::language::Language;
use crate::wording::marks::place_of;
use crate::wording::slot::Slot;
use crate::wording::template_text::TemplateText;

pub const NAME_THE_FIELD: &str = "use `{{ field }}`, or limit it with `when: field == \"…\"`";
const SHOWN_CHARACTERS: usize = 110;
const LINE_JOINERS: [&str; 3] = ["between_steps", "line", "full_stop"];
const GROUP_JOINERS: [&str; 4] = ["nested", "group", "between_grouped", "nothing"];

/// Two runs of steps, or two clauses, with one text.
pub struct Likeness<'l> {
    pub real: &'l [&'l Clause],
    pub rival: &'l [&'l Clause],
    pub text: &'l str,
}

/// The places in the suite's own files that may be at fault, the likeliest first.
pub struct Suspects(pub Vec<Span>);

impl Likeness<'_> {
    /// The innermost clauses at which the two part, unless they differ in the number of steps.
    fn parting(&self, contract: &Contract) -> Option<(&Clause, &Clause)> {
        let mut pairs = self.real.iter().zip(self.rival).filter(|_| self.real.len() == self.rival.len());
        let (mut real, mut rival) = pairs
            .find(|(real, rival)| !real.means_the_same(rival, contract))
            .map(|(real, rival)| (*real, *rival))?;
        while real.slot == rival.slot
            && real.operands == rival.operands
            && real.inner.len() == rival.inner.len()
        {
            match real
                .inner
                .iter()
                .zip(&rival.inner)
                .find(|(real, rival)| !real.means_the_same(rival, contract))
            {
                Some(inner) => (real, rival) = inner,
                None => break,
            }
        }
        Some((real, rival))
    }

    /// The names and types of the operands that differ, if nothing else does.
    fn differing<'c>(&self, contract: &'c Contract) -> Vec<(&'c str, &'c Type)> {
        let Some((real, rival)) =
            self.parting(contract).filter(|(real, rival)| real.slot == rival.slot && real.path == rival.path)
        else {
            return Vec::new();
        };
        let operands = real.slot.operands(contract, real.path).into_iter().flatten();
        let pairs = operands.zip(real.operands.iter().zip(&rival.operands));
        pairs.filter(|(_, (real, rival))| real.value != rival.value).map(|(operand, _)| operand).collect()
    }

    /// The places that may be at fault. `templates` are the suite's own that worded either side, each with its slot.
    pub fn suspects(
        &self,
        contract: &Contract,
        language: &Language,
        templates: &[(&Slot, &TemplateText)],
    ) -> Suspects {
        let parts = |keys: &[&str]| -> Vec<Span> {
            keys.iter().filter_map(|key| language.own.part(key)).map(|part| part.node.span()).collect()
        };
        let text = self.text.to_lowercase();
        let word_under = |section| {
            let word = language.own.section(section).find(|word| text.contains(&word.source.to_lowercase()));
            word.map(|word| word.node.span())
        };
        let parting = self.parting(contract);
        let is_parting =
            |slot: &Slot| parting.is_some_and(|(real, rival)| real.slot == *slot || rival.slot == *slot);
        let spans = |wanted: bool| -> Vec<Span> {
            templates
                .iter()
                .filter(|(slot, _)| is_parting(slot) == wanted)
                .take(2)
                .map(|(_, text)| text.span())
                .collect()
        };
        let uses = |word: &str| templates.iter().any(|(_, text)| text.source.contains(word));
        let holds =
            |test: fn(&Type) -> bool| self.differing(contract).iter().any(|(_, ty)| ty.contains(&test));
        let mut has_group = false;
        self.real
            .iter()
            .chain(self.rival)
            .for_each(|step| step.walk(&mut |clause| has_group |= clause.slot == Slot::Group));
        let mut suspects = Vec::new();
        if self.real.len() > 1 || self.rival.len() > 1 {
            suspects.extend(parts(&LINE_JOINERS));
        }
        if has_group && self.differing(contract).is_empty() {
            suspects.extend(parts(&GROUP_JOINERS));
        }
        suspects.extend(spans(true));
        if holds(|ty| matches!(ty, Type::Quantity(_))) {
            suspects.extend(parts(&["written", "spelled"]).into_iter().chain(word_under("units")));
        }
        if uses("bare") {
            suspects.extend(word_under("values"));
        }
        if uses("listed") {
            suspects.extend(parts(&["list", "list_last"]));
        }
        suspects.extend(spans(false));
        if suspects.is_empty() {
            suspects.extend(parts(&[&LINE_JOINERS[..], &GROUP_JOINERS].concat()));
        }
        Suspects(suspects)
    }

    pub fn report(
        &self,
        contract: &Contract,
        language: &str,
        Suspects(mut suspects): Suspects,
    ) -> Diagnostic {
        let [real, rival] = self.described(contract);
        let is_initial = self.real.iter().any(|clause| clause.slot == Slot::Initial);
        let what = if is_initial { "the initial states " } else { "" };
        let message = format!("{what}`{real}` and `{rival}` read alike in `{language}`");
        suspects.dedup_by_key(|span| span.to_string());
        let others: Vec<String> = suspects.iter().skip(1).take(3).map(Span::to_string).collect();
        let others =
            if others.is_empty() { String::new() } else { format!("; see also {}", others.join(", ")) };
        let hint = format!("both become `{}`; {}{others}", self.shown_text(), self.advice(contract));
        Diagnostic::new(message).hint(hint).or_at(suspects.first())
    }

    fn shown_text(&self) -> String {
        shorten(&self.text.replace(|one| place_of(one).is_some(), "…"), 2 * SHOWN_CHARACTERS)
    }

    /// The real and the rival steps as source text. Long ones are shown from a little before where they part.
    pub fn described(&self, contract: &Contract) -> [String; 2] {
        let describe = |steps: &[&Clause]| {
            steps.iter().map(|step| step.describe(contract)).collect::<Vec<_>>().join("; ")
        };
        let [real, rival] = [self.real, self.rival].map(describe);
        let same = real.chars().zip(rival.chars()).take_while(|(one, other)| one == other).count();
        let skipped = if same > SHOWN_CHARACTERS - 20 { same - 40 } else { 0 };
        [real, rival].map(|text| {
            let rest: String = text.chars().skip(skipped).collect();
            format!("{}{}", if skipped > 0 { "…" } else { "" }, shorten(&rest, SHOWN_CHARACTERS))
        })
    }

    fn advice(&self, contract: &Contract) -> String {
        let is_said = self.real.iter().any(|step| step.say().is_some_and(|say| !say.verbatim));
        match (self.parting(contract), &self.differing(contract)[..]) {
            (None, _) => "put something between two steps that no step holds, such as a line break".into(),
            (Some((real, _)), [(name, _)]) if is_said => {
                let name = variable_of_say(contract, self.real[0], real).unwrap_or(name);
                format!(
                    "print all of `{{{{ {name} }}}}`; or write `say verbatim {{ … }}`, and no variant will change it"
                )
            }
            (Some((real, _)), [(name, _)]) if real.slot == Slot::Initial => {
                format!("print all of `{{{{ {name} }}}}`")
            }
            (_, [(name, _)]) => format!(
                "print all of `{{{{ {name} }}}}`, with different words for different values, or limit the phrasing with `when`"
            ),
            (_, [(one, _), (other, _), ..]) => {
                format!(
                    "print `{{{{ {one} }}}}` and `{{{{ {other} }}}}` each by itself, with something between them that neither can hold"
                )
            }
            (Some((real, rival)), []) if real.slot == rival.slot && real.path != rival.path => {
                NAME_THE_FIELD.into()
            }
            _ => "word the two differently".into(),
        }
    }
}

/// The variable with which a `say` on `step` prints `part`, unless it has the part's own variables.
fn variable_of_say<'c>(contract: &'c Contract, step: &Clause, part: &Clause) -> Option<&'c str> {
    let at = step.inner.iter().position(|inner| {
        let mut holds_part = false;
        inner.walk(&mut |clause| holds_part |= std::ptr::eq(clause, part));
        holds_part
    })?;
    match step.slot {
        Slot::Then => Some("values"),
        Slot::If | Slot::IfElse if at > 0 => Slot::IfElse.inner_names(contract).get(at).copied(),
        Slot::Routine(_) => step.slot.inner_names(contract).get(at).copied(),
        _ => None,
    }
}
