//! A hidden field whose default decides answers, and is nowhere in the prompt.

use std::collections::{BTreeMap, BTreeSet};

use super::numbers::Numbers;
use crate::analysis::deciding_defaults;
use crate::check::{Contract, RoutineId, StateField, literal};
use crate::diagnostic::{Diagnostic, shorten};
use crate::value::quantity::Quantity;
use crate::value::{Type, Value};
use crate::wording::language::Language;
use crate::wording::preamble::{ContractNames, HIDDEN};
use crate::wording::prose::{TemplatePieces, family, folded, mentions, mentions_any, sentences};

/// Words that show a sentence to be about the start.
const STARTING: &str = "start|starts|started|starting|begin|begins|beginning|initial|initially|first|default|\
    originally|outset|before|until|unless|开始|起初|起始|初始|最初|默认|起先|原本|出发";

pub fn check(contract: &Contract, languages: &[&Language], answers: &[Option<RoutineId>]) -> Vec<Diagnostic> {
    let asked: Vec<RoutineId> = answers.iter().flatten().copied().collect();
    let mut deciding = deciding_defaults(contract, &asked);
    deciding.retain(|&(field, member)| !is_empty(part(&contract.state[field], member).1));
    if deciding.is_empty() {
        return Vec::new();
    }
    let names = ContractNames::new(contract);
    let books: Vec<BookProse> = languages.iter().copied().map(BookProse::new).collect();
    let mut warnings = BTreeMap::new();
    for (at, member) in deciding {
        let field = &contract.state[at];
        let is_bare = names.is_bare_default(&field.name);
        let (ty, value) = part(field, member);
        let mut leaves = Vec::new();
        value.each_leaf(ty, |ty, leaf| leaves.extend((!is_empty(leaf)).then(|| (ty.clone(), leaf.clone()))));
        let is_stated = |book: &BookProse, (ty, leaf): &(Type, Value)| match (ty, leaf) {
            (_, Value::Int(number)) if ty.notation().is_some() => {
                let mut spellings =
                    book.language.notation(ty).into_iter().flat_map(|one| one.spellings(*number));
                spellings.any(|spelling| book.has_word(&spelling))
            }
            (Type::Quantity(quantity), Value::Int(amount)) => book.has_amount(quantity, *amount),
            (_, Value::Int(number)) => {
                let number = number.abs() as f64;
                let is_elsewhere = || books.iter().any(|other| other.numbers.has(number));
                book.numbers.has(number) || book.numbers.may_spell(number) && is_elsewhere()
            }
            // A word may be translated, so one language is enough.
            (Type::Enum(declared), Value::Text(member)) => books.iter().any(|book| {
                let stands_alone =
                    declared.members.iter().all(|other| book.has_word(other) == (other == member));
                stands_alone || book.starts_with_word(member)
            }),
            (_, Value::Text(text)) => books.iter().any(|book| book.has_word(text)),
            _ => books.iter().any(|book| book.has_word("true") || book.speaks_of(&field.name)),
        };
        let is_silent = |book: &&BookProse| {
            !book.prints(field, member, is_bare) && !leaves.iter().all(|leaf| is_stated(book, leaf))
        };
        let Some(book) = books.iter().find(is_silent) else { continue };
        let message = format!(
            "`{}` starts as `{}`, which decides answers, and `{}` never says so",
            field.name,
            shorten(&literal(&field.ty, &field.default), 60),
            book.language.name
        );
        let variable = if is_bare { field.name.to_string() } else { format!("{HIDDEN}.{}", field.name) };
        let hint = format!("print it in a rule with `{{{{ {variable} }}}}`, or make the field `given`");
        warnings.insert(at, Diagnostic::at(&field.span, message).hint(hint));
    }
    warnings.into_values().collect()
}

/// The default, or one member of it.
fn part(field: &StateField, member: Option<usize>) -> (&Type, &Value) {
    let inner = member.and_then(|at| Some((&field.ty.fields().get(at)?.ty, field.default.items().get(at)?)));
    inner.unwrap_or((&field.ty, &field.default))
}

/// Whether it is what a reader assumes of something that has not been mentioned yet.
fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) | Value::Int(0) => true,
        Value::Text(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Record(members) => members.iter().all(is_empty),
        Value::Map(entries) => entries.0.iter().all(|(_, value)| is_empty(value)),
        _ => false,
    }
}

/// All that a suite's author tells the reader in one language.
struct BookProse<'a> {
    language: &'a Language,
    text: String,
    numbers: Numbers,
    /// For each rule, the names in its tags.
    tags: Vec<BTreeSet<&'a str>>,
}

impl<'a> BookProse<'a> {
    fn new(language: &'a Language) -> Self {
        let said = language.preambles.values().flat_map(|preamble| &preamble.rules);
        // The numbers in the form of the answer are ranges, or "one JSON object".
        let own_rules = said.filter(|(name, _)| language.own.has_rule(name) && name != "answer");
        let mut texts: BTreeSet<String> = own_rules.map(|(_, text)| text.clone()).collect();
        // Tools are described only where they are delivered, and this check is not made there.
        let phrasings =
            language.own.texts.iter().filter(|text| text.section != "rules" && text.section != "tools");
        let phrasings = phrasings.filter(|text| text.is_wording() || text.section == "layout");
        texts.extend(phrasings.map(|text| TemplatePieces::of(&text.source).prose()));
        let text = folded(&Vec::from_iter(texts).join(" | "));
        let rules = language.own.section("rules");
        let tags = rules.map(|rule| TemplatePieces::of(&rule.source).names().collect()).collect();
        BookProse { language, numbers: Numbers::in_text(&text, language), text, tags }
    }

    /// Whether a rule uses the field: this member of it, or the whole.
    fn prints(&self, field: &StateField, member: Option<usize>, is_bare: bool) -> bool {
        let members = field.ty.fields();
        self.tags.iter().any(|names| {
            let uses_field = names.contains(&*field.name) && (is_bare || names.contains(HIDDEN));
            let is_used = |at: usize| members.get(at).is_some_and(|member| names.contains(&*member.name));
            uses_field && (member.is_none_or(is_used) || !(0..members.len()).any(is_used))
        })
    }

    fn has_word(&self, word: &str) -> bool {
        self.has_word_in(&self.text, word)
    }

    fn has_word_in(&self, text: &str, word: &str) -> bool {
        let translated = self.language.own.section("values").filter(|value| value.key == word);
        translated.map(|value| &*value.source).chain([word]).any(|word| mentions(text, &folded(word)))
    }

    /// Whether a sentence about the start has this word. Only English and Chinese ones are recognised.
    fn starts_with_word(&self, word: &str) -> bool {
        let is_read = ["en", "zh", "mixed"].contains(&family(&self.language.name));
        let mut all = self.text.split(" | ").flat_map(sentences);
        all.any(|sentence| {
            self.has_word_in(&sentence, word) && (!is_read || mentions_any(&sentence, STARTING))
        })
    }

    /// Whether it uses a word of this name, such as "open" for `is_open`.
    fn speaks_of(&self, name: &str) -> bool {
        name.split('_').any(|word| !["is", "has", "can"].contains(&word) && self.has_word(word))
    }

    /// Whether it states this amount: in any one unit, or as in "an hour" or "1 hour 30 minutes".
    fn has_amount(&self, quantity: &Quantity, amount: i64) -> bool {
        let in_one_unit = quantity.units.iter().any(|unit| {
            let has_article =
                || ["a", "an"].iter().any(|article| self.has_word(&format!("{article} {}", unit.singular)));
            self.numbers.has(amount as f64 / unit.factor as f64) || amount == unit.factor && has_article()
        });
        let parts = quantity.in_largest_units(amount).0;
        in_one_unit || parts.len() > 1 && parts.iter().all(|part| self.numbers.has(part.numerator as f64))
    }
}
