//! Dates, clock times and money in a language's words.

mod instant;
mod money;
mod section;
mod tokens;

pub use section::KEYS as NOTATION_KEYS;

use minijinja::Value as Jinja;

use super::book::Book;
use super::engine::Engine;
use super::template_text::TemplateText;
use crate::check::Contract;
use crate::diagnostic::Error;
use crate::value::notation::{Pattern, Stretch};
use crate::value::{self, Name, Type};
use instant::PatternParts;
use money::NumberMarks;
use section::{NotationSection, Setting};

#[derive(Default)]
pub struct Notations {
    by_type: Vec<(Name, WordedNotation)>,
    /// The text of the rule `notation`, where a reader needs it.
    pub rule: Option<TemplateText>,
}

/// How one language writes the values of one type.
pub struct WordedNotation {
    plain: value::Notation,
    pattern: Pattern,
    parts: PatternParts,
}

impl Notations {
    pub(super) fn new(
        contract: &Contract,
        engine: &mut Engine,
        book: &Book,
        errors: &mut Error,
    ) -> Notations {
        let mut notations = Notations::default();
        if !contract.has_notations() && book.notation.is_none() {
            return notations;
        }
        let section = NotationSection::read(contract, &book.base, book.notation.as_ref(), errors);
        let follows_style = book.style.contains_key("decimal_mark") || !section.is_built_in;
        let marks =
            NumberMarks::new(&section, follows_style.then_some(&*engine.words.style.decimal_mark), errors);
        for ty in &contract.types {
            let (Some(name), Some(plain)) = (ty.name(), ty.notation()) else { continue };
            let Some(setting) = setting_for(name, plain, &section) else { continue };
            let pattern = match (plain, &marks) {
                (value::Notation::Money { currency, decimals }, Some(marks)) => {
                    let pattern = money::pattern(currency, decimals, setting, marks.clone());
                    pattern.map_err(|fault| setting.node.report(fault, errors)).ok().map(Pattern::Money)
                }
                (value::Notation::Money { .. }, None) => None,
                _ => instant::pattern(plain, setting, &section, errors).map(Pattern::Instant),
            };
            let Some(notation) = pattern.map(|pattern| WordedNotation {
                plain,
                pattern,
                parts: PatternParts::new(plain, &section),
            }) else {
                continue;
            };
            if let Some((other, _)) =
                notations.by_type.iter().find(|(_, other)| other.hides_currency_of(&notation))
            {
                let message =
                    format!("`{other}` and `{name}` are different currencies, and would be written alike");
                setting.node.refuse(message, "give each its own sign under `currencies`", errors);
            }
            notations.by_type.push((name.clone(), notation));
        }
        notations.rule = notations.rule(contract, &section);
        notations
    }

    /// The rule `notation`, which says what a number with no unit counts, and whether the day or the month comes first.
    fn rule(&self, contract: &Contract, section: &NotationSection) -> Option<TemplateText> {
        let sentence = |key: &str| section.get(&format!("sentences.{key}"));
        let mut sentences: Vec<String> =
            contract.plain_spans.iter().filter_map(|unit| Some(sentence(unit)?.text.clone())).collect();
        for (_, notation) in &self.by_type {
            if matches!(&notation.pattern, Pattern::Instant(pattern) if instant::has_unclear_order(pattern)) {
                let example = notation.pattern.text(notation.plain.example());
                let said = sentence("order").map(|order| order.text.replace("{{ example }}", &example));
                sentences.extend(said.filter(|said| !sentences.contains(said)));
            }
        }
        sentences.retain(|said| !said.is_empty());
        let between = sentence("between")?;
        (!sentences.is_empty())
            .then(|| TemplateText::at(&sentences.join(&between.text), &between.node.span()))
    }

    /// The text without the values that scenc prints as examples of each notation in JSON.
    pub fn without_examples(&self, text: &str) -> String {
        let quoted = self.by_type.iter().map(|(_, notation)| format!("\"{}\"", notation.example()));
        quoted.fold(text.into(), |text: String, example| text.replace(&example, ""))
    }

    /// How this type is written, if it has a notation. It may be optional.
    #[inline]
    pub fn of(&self, ty: &Type) -> Option<&WordedNotation> {
        ty.notation()?;
        let name = ty.required().name()?;
        self.by_type.iter().find(|(known, _)| known == name).map(|(_, notation)| notation)
    }
}

/// The narrowest pattern that applies. The suite's own go before the built-in ones.
fn setting_for<'s>(name: &str, plain: value::Notation, section: &'s NotationSection) -> Option<&'s Setting> {
    let of_currency = match plain {
        value::Notation::Money { currency, .. } => section.get(&format!("currencies.{}", currency.code())),
        _ => None,
    };
    let settings = [section.get(&format!("types.{name}")), of_currency, section.get(plain.name())];
    settings.into_iter().flatten().min_by_key(|setting| !setting.is_own)
}

impl WordedNotation {
    /// `date`, `clock`, `datetime` or `money`.
    pub fn name(&self) -> &'static str {
        self.plain.name()
    }

    /// A value as JSON has it, without the quotes.
    pub fn example(&self) -> String {
        self.plain.text(self.plain.example())
    }

    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    pub fn write(&self, out: &mut String, number: i64) {
        self.pattern.write(out, number);
    }

    pub fn read(&self, text: &str) -> Vec<(i64, usize)> {
        self.pattern.read(text)
    }

    pub fn shape(&self) -> Vec<Stretch> {
        self.pattern.shape()
    }

    /// What a template can read after a dot. The caller adds `number`.
    pub fn attributes(&self, number: i64) -> Vec<(&'static str, Jinja)> {
        match &self.pattern {
            Pattern::Instant(pattern) => {
                pattern.minutes(number).map(|at| self.parts.attributes(at)).unwrap_or_default()
            }
            // Every quantity can be asked for `spelled`. Money keeps its digits there.
            Pattern::Money(pattern) => {
                vec![("amount", pattern.amount(number).into()), ("spelled", self.pattern.text(number).into())]
            }
        }
    }

    /// The ways in which a text may speak of a value: as it is printed, as in JSON, and in passing.
    pub fn spellings(&self, number: i64) -> Vec<String> {
        let plain = self.plain.text(number);
        let short = match &self.pattern {
            _ if self.plain == value::Notation::Clock => plain.strip_prefix('0').map(String::from),
            Pattern::Instant(pattern) => instant::short_text(pattern, number),
            Pattern::Money(_) => None,
        };
        [self.pattern.text(number), plain].into_iter().chain(short).collect()
    }

    fn hides_currency_of(&self, other: &WordedNotation) -> bool {
        use value::Notation::Money;
        match (&self.pattern, &other.pattern, self.plain, other.plain) {
            (
                Pattern::Money(one),
                Pattern::Money(other),
                Money { currency, .. },
                Money { currency: theirs, .. },
            ) => currency != theirs && money::sign(one) == money::sign(other),
            _ => false,
        }
    }
}
