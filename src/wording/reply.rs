//! Works out how a language words the answers to each question.

use std::collections::{BTreeMap, BTreeSet};

use minijinja::Value as Jinja;
use serde_json::json;

use super::language::Language;
use super::lexicon::{is_non_text_key, text_of};
use crate::check::{Contract, RoutineId};
use crate::diagnostic::Diagnostic;
use crate::reply::{FULL_STOPS, Kind, Lexicon, Order, TextForm, Word, folded};
use crate::value::notation::Stretch;
use crate::value::visible::quoted;
use crate::value::{Name, Type, Value};

/// Between them, these amounts take every form of a unit that a whole number can, in any language.
const AMOUNTS_FOR_EACH_FORM: [i64; 9] = [0, 1, 2, 3, 5, 6, 11, 100, 1_000_000];
/// Parts a list of dates or amounts whose texts hold the usual separator.
const OTHER_SEPARATOR: &str = "; ";
/// A count that takes the form of a unit which follows "a number of".
const SEVERAL: i64 = 5;

/// By the name of a symbol, or `text`, the names of that type that a suite is known to use.
pub type NamesByType = BTreeMap<String, BTreeSet<Name>>;

/// The type of a question's answer, taken apart.
struct AnswerShape<'a> {
    item: &'a Type,
    list: Option<Order>,
    is_nullable: bool,
}

impl AnswerShape<'_> {
    /// `None` if the answer has no text form.
    fn of(contract: &Contract, asked: RoutineId) -> Option<AnswerShape<'_>> {
        let ty = contract.routines[asked].result.as_ref()?;
        let (item, list) = match ty.required() {
            // The word for null could then stand for the list or for its one item.
            Type::List(list) if ty.is_optional() && list.item.is_optional() => return None,
            Type::List(list) => {
                (&list.item, Some(if list.unordered { Order::Unordered } else { Order::Ordered }))
            }
            _ => (ty, None),
        };
        let is_nullable = ty.is_optional() || item.is_optional();
        let item = item.required();
        let is_plain = matches!(item, Type::Bool | Type::Enum(_) | Type::Symbol(_) | Type::Text);
        (is_plain || item.bounds().is_some()).then_some(AnswerShape { item, list, is_nullable })
    }

    /// All the values of a boolean or an enum.
    fn members(&self) -> Vec<Value> {
        match self.item {
            Type::Bool => vec![Value::Bool(true), Value::Bool(false)],
            Type::Enum(declared) => declared.members.iter().cloned().map(Value::Text).collect(),
            _ => Vec::new(),
        }
    }
}

impl Language {
    /// The words of the answers to these questions, for a release or an item to carry.
    pub fn lexicon(&self, contract: &Contract, asked: &[Option<RoutineId>], names: &NamesByType) -> Lexicon {
        let forms = |language: &Language| -> BTreeMap<String, TextForm> {
            let form = |at: &RoutineId| {
                let form = language.text_form(*at, &AnswerShape::of(contract, *at)?, names);
                Some((contract.routines[*at].name().to_string(), form))
            };
            asked.iter().flatten().filter_map(form).collect()
        };
        let questions = forms(self);
        let mut themes = BTreeMap::new();
        for (name, themed) in self.themes() {
            let mut own = forms(themed);
            own.retain(|question, form| json!(questions.get(question)) != json!(form));
            if !own.is_empty() {
                themes.insert(name.to_string(), own);
            }
        }
        Lexicon { questions, themes, options: self.replies.frame.clone() }
    }

    /// Fails if the book lacks a word that an answer to this question may need, or has one word for two answers.
    pub fn check_reply_words(
        &self,
        contract: &Contract,
        asked: RoutineId,
        form: &TextForm,
    ) -> Result<(), Diagnostic> {
        let Some(shape) = AnswerShape::of(contract, asked) else { return Ok(()) };
        let is_bool = matches!(shape.item, Type::Bool);
        let needed = [
            ("yes", is_bool),
            ("no", is_bool),
            ("nothing", shape.list.is_some()),
            ("none", shape.is_nullable),
        ];
        let question = contract.routines[asked].name();
        let lacks = |(key, is_needed): &(&str, bool)| *is_needed && self.replies.word(asked, key).is_empty();
        if let Some((key, _)) = needed.into_iter().find(lacks) {
            let message =
                format!("`{}` has no word for `{key}`, which a reply to `{question}` needs", self.name);
            return Err(
                self.in_book(Diagnostic::new(message).hint(format!("add `\"{key}\": …` under `replies`")))
            );
        }
        if let Some(shared) =
            form.null.iter().find(|word| form.empty.iter().any(|other| folded(other) == folded(word)))
        {
            let message =
                format!("the reply `{shared}` to `{question}` would mean both null and an empty list");
            return Err(
                self.in_book(Diagnostic::new(message).hint("give `none` and `nothing` different words"))
            );
        }
        Ok(())
    }

    /// Fails if two members of the answer's enum, two numbers, or yes and no, would share a reply.
    pub fn check_reply_members(
        &self,
        contract: &Contract,
        asked: RoutineId,
        form: &TextForm,
    ) -> Result<(), Diagnostic> {
        let Some(shape) = AnswerShape::of(contract, asked) else { return Ok(()) };
        let is_possible = |number: &i64| shape.item.bounds().is_some_and(|bounds| bounds.holds(*number));
        let numbers = form.words.keys().filter_map(|key| key.parse().ok()).filter(is_possible);
        let members: Vec<Value> = shape.members().into_iter().chain(numbers.map(Value::Int)).collect();
        form.check(shape.item, &members).map_err(|problem| self.in_book(problem))
    }

    /// `item` is the type of the value, or of its items.
    pub fn write_reply(&self, form: &TextForm, item: &Type, value: &Value) -> String {
        form.write(value, &|amount| self.amount(item, amount))
    }

    fn amount(&self, ty: &Type, amount: i64) -> String {
        let Type::Quantity(quantity) = ty else { return amount.to_string() };
        self.quantities.in_base_unit(quantity, amount)
    }

    /// Two dates, times or amounts of money that show how they are written.
    fn examples(&self, ty: &Type) -> Option<[String; 2]> {
        let pattern = self.notation(ty)?.pattern();
        Some(ty.notation()?.examples().map(|number| pattern.text(number)))
    }

    /// What follows this amount, if the type has units.
    fn unit_after(&self, ty: &Type, amount: i64) -> Option<String> {
        let text = self.amount(ty, amount);
        Some(text.strip_prefix(&amount.to_string())?.trim().to_string()).filter(|unit| !unit.is_empty())
    }

    fn text_form(&self, asked: RoutineId, shape: &AnswerShape, names: &NamesByType) -> TextForm {
        let word =
            |key: &str, is_needed: bool| if is_needed { self.replies.word(asked, key) } else { Word::new() };
        let mut form = TextForm {
            list: shape.list,
            null: word("none", shape.is_nullable),
            empty: word("nothing", shape.list.is_some()),
            full_stops: distinct(
                FULL_STOPS.into_iter().chain([self.joiners.full_stop.trim()]).map(String::from),
            ),
            ..TextForm::default()
        };
        let mut separators = word("separator", shape.list.is_some());
        if let Some([example, _]) = self.examples(shape.item).filter(|_| shape.list.is_some()) {
            separators.retain(|separator| !example.contains(cutting_mark(separator)));
            separators.extend(separators.is_empty().then(|| OTHER_SEPARATOR.into()));
        }
        form.joiner = separators.first().cloned().unwrap_or_default();
        form.separators = distinct(separators.iter().map(|separator| cutting_mark(separator).into()));
        form.separators.sort_by_key(|separator| std::cmp::Reverse(separator.len()));

        let mut rivals: BTreeSet<&str> = BTreeSet::new();
        match shape.item {
            Type::Bool => {
                form.words = [("true".into(), word("yes", true)), ("false".into(), word("no", true))].into()
            }
            Type::Enum(declared) => {
                rivals.extend(declared.members.iter().map(Name::as_str));
                form.words =
                    rivals.iter().map(|member| (member.to_string(), self.forms_of_name(member))).collect();
            }
            Type::Symbol(_) | Type::Text => {
                form.kind = if matches!(shape.item, Type::Text) { Kind::Text } else { Kind::Name };
                rivals.extend(names.get(&shape.item.to_string()).into_iter().flatten().map(Name::as_str));
                form.words = self.words_of_names(form.kind, &rivals);
            }
            notated if notated.notation().is_some() => {
                form.kind = Kind::Notation;
                form.notation = self.notation(notated).map(|notation| notation.pattern().clone());
                let mut marks = Vec::new();
                form.notation.iter().for_each(|pattern| collect_marks(&pattern.shape(), &mut marks));
                form.marks = distinct(marks.iter().map(|mark| folded(mark.trim().trim_end_matches('.'))));
                form.marks.sort_by_key(|mark| std::cmp::Reverse(mark.len()));
            }
            number => {
                form.kind = Kind::Number;
                form.units = distinct(
                    AMOUNTS_FOR_EACH_FORM.iter().filter_map(|amount| self.unit_after(number, *amount)),
                );
                let is_count = |key: &&String| matches!(number, Type::Int(_)) && key.parse::<i64>().is_ok();
                let words = self.value_words().keys().filter(is_count);
                form.words = words.map(|key| (key.clone(), self.owned_forms(key))).collect();
            }
        }
        form.ignores_case = form.kind != Kind::Text && !self.differ_only_in_case(&rivals);
        if form.ignores_case {
            form.words.values_mut().chain([&mut form.null, &mut form.empty]).for_each(add_dotless_capitals);
        }
        form
    }

    /// The forms of the names that a reply may give. A book's words have no type, so all are taken. A known name is
    /// listed too if it would not look like a name.
    fn words_of_names(&self, kind: Kind, known: &BTreeSet<&str>) -> BTreeMap<String, Word> {
        let names = self
            .value_words()
            .keys()
            .map(|key| text_of(key))
            .chain(known.iter().map(|name| name.to_string()));
        let needs_listing = |(name, forms): &(String, Word)| {
            forms != std::slice::from_ref(name) || (kind == Kind::Name && !TextForm::is_plain_name(name))
        };
        let is_text =
            |name: &String| known.contains(&**name) || !is_non_text_key(name) || self.has_word(&quoted(name));
        names
            .filter(is_text)
            .map(|name| (name.clone(), self.forms_of_name(&name)))
            .filter(needs_listing)
            .collect()
    }

    fn has_word(&self, key: &str) -> bool {
        self.value_words().contains_key(key)
    }

    fn owned_forms(&self, key: &str) -> Word {
        distinct(self.forms_of(key).into_iter().map(String::from))
    }

    /// The forms of the book's word for a name, or else the name itself. Unlike `Words::all_forms`, it takes a key in
    /// quotes even for a plain word, and drops empty forms.
    fn forms_of_name(&self, name: &str) -> Word {
        let in_quotes = quoted(name);
        let key = if self.has_word(&in_quotes) || is_non_text_key(name) { &in_quotes } else { name };
        Some(self.owned_forms(key)).filter(|forms| !forms.is_empty()).unwrap_or_else(|| vec![name.into()])
    }

    fn differ_only_in_case(&self, names: &BTreeSet<&str>) -> bool {
        let mut owners = BTreeMap::new();
        let mut forms =
            names.iter().flat_map(|name| self.forms_of_name(name).into_iter().map(move |form| (name, form)));
        forms.any(|(name, form)| {
            let (owner, first) = owners.entry(folded(&form)).or_insert((name, form.clone()));
            *owner != name && *first != form
        })
    }
}

/// A reply may start with a capital. The scorers take `I` for `i`, so a Turkish word in `ı` needs that form listed.
fn add_dotless_capitals(forms: &mut Word) {
    let capitals: Word =
        forms.iter().filter_map(|form| Some(format!("I{}", form.strip_prefix('ı')?))).collect();
    forms.extend(capitals);
}

/// The part of a separator at which a reply is cut. A mark loses its spaces, but ` and ` keeps them, or it would cut
/// words apart.
fn cutting_mark(separator: &str) -> &str {
    let mark = separator.trim();
    if mark.is_empty() || mark.contains(char::is_alphanumeric) { separator } else { mark }
}

fn collect_marks(stretches: &[Stretch], marks: &mut Vec<String>) {
    for stretch in stretches {
        match stretch {
            Stretch::OneOf(texts) => marks.extend(texts.iter().cloned()),
            Stretch::Repeated(inner) => collect_marks(inner, marks),
            Stretch::Digits(_) => {}
        }
    }
}

fn distinct(forms: impl Iterator<Item = String>) -> Word {
    let mut seen = BTreeSet::new();
    forms.filter(|form| !form.is_empty() && seen.insert(form.clone())).collect()
}

/// What a rule reads as `replies`. Where a part does not apply, it is none.
pub fn describe(contract: &Contract, asked: Option<RoutineId>, language: &Language) -> Jinja {
    let asked = asked.filter(|_| !language.reply.is_json());
    let shape = asked.and_then(|asked| AnswerShape::of(contract, asked));
    let form =
        asked.zip(shape.as_ref()).map(|(asked, shape)| language.text_form(asked, shape, &NamesByType::new()));
    let described = form.clone().unwrap_or_default();
    let name = |part: serde_json::Value| Jinja::from(part.as_str());
    let members = shape
        .iter()
        .flat_map(AnswerShape::members)
        .map(|member| described.write(&member, &|_| String::new()));
    Jinja::from_pairs([
        ("kind", name(json!(form.map(|form| form.kind)))),
        ("list", name(json!(described.list))),
        ("words", members.collect::<Vec<_>>().into()),
        ("nothing", described.empty.first().cloned().into()),
        ("none", described.null.first().cloned().into()),
        ("separator", described.joiner.trim().into()),
        ("examples", shape.as_ref().and_then(|shape| language.examples(shape.item)).map(Vec::from).into()),
        ("unit", shape.as_ref().and_then(|shape| language.unit_after(shape.item, SEVERAL)).into()),
    ])
}
