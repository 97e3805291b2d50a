//! The texts that a plan can give, as a regular pattern. It may hold more texts, never fewer.

use super::automaton::{Automaton, CharClass, Fragment};
use crate::value::notation::Stretch;
use crate::value::{Bounds, Field, Type, Value};
use crate::wording::plan::{Condition, Each, PlanPart, Printer, Printers, Round};
use crate::wording::spacing::is_wide;

pub struct Patterns<'p> {
    pub automaton: Automaton,
    printers: Printers<'p>,
}

/// Gives the pattern of an inner clause, by its position.
type InnerPattern<'i, 'p> = &'i dyn Fn(&mut Patterns<'p>, usize) -> Fragment;

impl<'p> Patterns<'p> {
    pub fn new(printers: Printers<'p>) -> Self {
        Patterns { automaton: Automaton::default(), printers }
    }

    /// A whole phrasing, which loses the spaces at its ends and, if it is nested, its full stop.
    pub fn clause(&mut self, parts: &[PlanPart], is_nested: bool, inner: InnerPattern<'_, 'p>) -> Fragment {
        let style = &self.printers.words.style;
        // Spaces go before the full stop does, so one before that stays.
        let ends_in_text = matches!(parts.last(), Some(PlanPart::Text(_)));
        let mut parts = parts.to_vec();
        if is_nested && let Some(PlanPart::Text(last)) = parts.last_mut() {
            *last = style.without_full_stop(last).into();
        }
        let fragment = self.parts(&parts, Round::default(), inner);
        let is_at = |ends: &[u32], test: &dyn Fn(char) -> bool| {
            ends.iter()
                .any(|&state| matches!(self.automaton.class(state), CharClass::Exactly(one) if test(one)))
        };
        let may_be_cut = is_at(&fragment.first, &char::is_whitespace)
            || (!ends_in_text && is_at(&fragment.last, &char::is_whitespace))
            || (is_nested && is_at(&fragment.last, &|one| style.full_stops.contains(&one)));
        if may_be_cut || fragment.may_be_empty {
            self.automaton.give_up();
        }
        fragment
    }

    pub fn parts(&mut self, parts: &[PlanPart], round: Round, inner: InnerPattern<'_, 'p>) -> Fragment {
        let mut fragments = Vec::new();
        for (at, part) in parts.iter().enumerate() {
            // What lies beside a branch is not known here.
            let may_be_clause = |at: Option<usize>| {
                matches!(
                    at.and_then(|at| parts.get(at)),
                    None | Some(PlanPart::Inner(_) | PlanPart::If { .. })
                )
            };
            fragments.push(match part {
                _ if self.automaton.is_given_up() => break,
                PlanPart::Text(text) if may_be_clause(at.checked_sub(1)) || may_be_clause(Some(at + 1)) => {
                    self.spliced(text)
                }
                PlanPart::Text(text) => self.automaton.text(text),
                PlanPart::Inner(at) => inner(self, *at),
                PlanPart::Hole(hole) => self.value(&hole.ty, &hole.printer),
                PlanPart::Each(each) => self.each(each, round, inner),
                PlanPart::RoundNumber => self.digits(),
                PlanPart::If {
                    condition: condition @ (Condition::First | Condition::Last | Condition::RoundsLeft(..)),
                    then,
                    otherwise,
                } => {
                    self.parts(if condition.holds(&[], &[], round) { then } else { otherwise }, round, inner)
                }
                PlanPart::If { then, otherwise, .. } => {
                    let branches = [self.parts(then, round, inner), self.parts(otherwise, round, inner)];
                    self.automaton.either(branches)
                }
            });
        }
        self.automaton.sequence(fragments)
    }

    /// Text beside another clause, where a space next to a wide character may go.
    pub fn spliced(&mut self, text: &str) -> Fragment {
        let after_space = text.strip_prefix(' ').filter(|rest| rest.starts_with(is_wide));
        let rest = after_space.unwrap_or(text);
        let before_space = rest.strip_suffix(' ').filter(|rest| rest.ends_with(is_wide));
        let mut space = |is_there: bool| match is_there {
            true => {
                let space = self.automaton.text(" ");
                self.automaton.optional(space)
            }
            false => Fragment::empty(),
        };
        let before = space(after_space.is_some());
        let after = space(before_space.is_some());
        let middle = self.automaton.text(before_space.unwrap_or(rest));
        self.automaton.sequence([before, middle, after])
    }

    fn each(&mut self, each: &Each, outer: Round, inner: InnerPattern<'_, 'p>) -> Fragment {
        // No condition tells a second round from a later one, or three rounds left from more.
        let mut body = |number, left| self.parts(&each.body, Round { number, left }, inner);
        let only = body(1, 1);
        let first = body(1, 3);
        let middle = body(2, 3);
        let last = body(2, 1);
        let before_last = counts_rounds_left(&each.body).then(|| [body(1, 2), body(2, 2)]);
        let middle = self.automaton.any_number_of(middle);
        let mut start = self.automaton.sequence([first, middle]);
        if let Some([as_first, as_later]) = before_last {
            let longer = self.automaton.sequence([start, as_later]);
            start = self.automaton.either([as_first, longer]);
        }
        let several = self.automaton.sequence([start, last]);
        let none = each.empty.as_ref().map(|empty| self.parts(empty, outer, inner));
        self.automaton.either([only, several].into_iter().chain(none))
    }

    fn value(&mut self, ty: &Type, printer: &Printer) -> Fragment {
        if self.automaton.is_given_up() {
            return Fragment::empty();
        }
        let known = &self.printers.words.known;
        let is_closed = known.is_closed(ty) && (*printer != Printer::Json || ty.kind() == "enum");
        let listed = match ty.required() {
            Type::Bool => vec![Value::Bool(true), Value::Bool(false)],
            _ if is_closed => known.of(ty).iter().cloned().map(Value::Text).collect(),
            _ => Vec::new(),
        };
        let listed = listed.into_iter().chain(ty.is_optional().then_some(Value::Null));
        let mut texts: Vec<String> = listed.map(|value| self.printers.text(printer, ty, &value)).collect();
        let mut choices = Vec::new();
        let words = self.printers.words.values.iter().filter(|_| *printer == Printer::Bare);
        let notation = self.printers.quantities.notations.of(ty);
        match (ty.required(), ty.required().bounds()) {
            _ if is_closed => {}
            // Any name could have any form.
            _ if matches!(printer, Printer::Form(_)) => self.automaton.give_up(),
            _ if notation.is_some() => choices.extend(notation.map(|notation| match printer {
                Printer::Notation => self.stretches(&notation.shape()),
                _ => self.string(),
            })),
            (Type::Quantity(quantity), _) if *printer == Printer::Amount => {
                let words = &self.printers.quantities.units;
                let units: Vec<&str> = quantity.units.iter().flat_map(|unit| words.all_after(unit)).collect();
                choices.push(
                    self.separated(&self.printers.quantities.space, &|patterns| patterns.amount_part(&units)),
                );
            }
            (_, Some(bounds)) => {
                let is_number = |key: &str| key.parse().is_ok_and(|number| bounds.holds(number));
                texts.extend(words.filter(|(key, _)| is_number(key)).map(|(_, word)| word.clone()));
                choices.push(self.integer(bounds));
            }
            (Type::Text | Type::Symbol(_), _) => {
                let words = words.filter(|(key, _)| !self.printers.words.is_for_another_type(key));
                texts.extend(words.map(|(_, word)| word.clone()));
                choices.push(self.string());
                if *printer == Printer::Bare {
                    let letter = self.automaton.one(CharClass::Word);
                    choices.push(self.automaton.repeated(letter));
                }
            }
            (Type::List(list), _) => {
                choices
                    .push(self.bracketed(["[", "]"], &|patterns| patterns.value(&list.item, &Printer::Json)));
            }
            (Type::Map(map), _) => choices.push(self.bracketed(["{", "}"], &|patterns| {
                let parts = [
                    patterns.value(&map.key, &Printer::Json),
                    patterns.automaton.text(": "),
                    patterns.value(&map.value, &Printer::Json),
                ];
                patterns.automaton.sequence(parts)
            })),
            (Type::Record(record), _) => choices.push(self.fields("", &record.fields, "")),
            (Type::Action(actions), _) => {
                for member in &actions.members {
                    choices.push(self.fields(
                        &format!("{{\"op\": \"{}\", \"args\": ", member.name),
                        &member.fields,
                        "}",
                    ));
                }
            }
            _ => {}
        }
        choices.extend(texts.iter().map(|text| self.automaton.text(text)));
        self.automaton.either(choices)
    }

    fn stretches(&mut self, stretches: &[Stretch]) -> Fragment {
        let mut fragments = Vec::new();
        for stretch in stretches {
            match stretch {
                Stretch::OneOf(texts) => {
                    let choices: Vec<Fragment> = texts.iter().map(|text| self.automaton.text(text)).collect();
                    fragments.push(self.automaton.either(choices));
                }
                Stretch::Digits(None) => fragments.push(self.digits()),
                Stretch::Digits(Some(length)) => {
                    fragments.extend((0..*length).map(|_| self.automaton.one(CharClass::Digit)));
                }
                Stretch::Repeated(round) => {
                    let round = self.stretches(round);
                    fragments.push(self.automaton.any_number_of(round));
                }
            }
        }
        self.automaton.sequence(fragments)
    }

    /// One item or more, with the separator between them.
    pub fn separated(&mut self, separator: &str, item: &dyn Fn(&mut Self) -> Fragment) -> Fragment {
        let item = item(self);
        let separator = self.spliced(separator);
        if item.may_be_empty {
            self.automaton.give_up();
        }
        // Linking the separator back to the item's start saves a second copy of the item.
        self.automaton.sequence([item.clone(), separator, item.clone()]);
        item
    }

    fn bracketed(&mut self, [open, close]: [&str; 2], item: &dyn Fn(&mut Self) -> Fragment) -> Fragment {
        let items = self.separated(", ", item);
        let parts = [self.automaton.text(open), self.automaton.optional(items), self.automaton.text(close)];
        self.automaton.sequence(parts)
    }

    fn fields(&mut self, before: &str, fields: &[Field], after: &str) -> Fragment {
        let mut parts = vec![self.automaton.text(&format!("{before}{{"))];
        for (at, field) in fields.iter().enumerate() {
            parts.push(self.automaton.text(&format!(
                "{}\"{}\": ",
                if at == 0 { "" } else { ", " },
                field.name
            )));
            parts.push(self.value(&field.ty, &Printer::Json));
        }
        parts.push(self.automaton.text(&format!("}}{after}")));
        self.automaton.sequence(parts)
    }

    fn string(&mut self) -> Fragment {
        let automaton = &mut self.automaton;
        let escape = [automaton.text("\\"), automaton.one(CharClass::Any)];
        let characters = [automaton.sequence(escape), automaton.one(CharClass::Quoted)];
        let character = automaton.either(characters);
        let parts = [automaton.text("\""), automaton.any_number_of(character), automaton.text("\"")];
        automaton.sequence(parts)
    }

    pub fn digits(&mut self) -> Fragment {
        let digit = self.automaton.one(CharClass::Digit);
        self.automaton.repeated(digit)
    }

    /// An integer. If all its values have one length, the pattern has that length too, so two such numbers can stand
    /// side by side.
    fn integer(&mut self, bounds: Bounds) -> Fragment {
        let length = bounds.max.to_string().len();
        if bounds.min >= 0 && bounds.min.to_string().len() == length {
            let digits: Vec<Fragment> = (0..length).map(|_| self.automaton.one(CharClass::Digit)).collect();
            return self.automaton.sequence(digits);
        }
        let digits = self.digits();
        if bounds.min >= 0 {
            return digits;
        }
        let minus = self.automaton.text("-");
        let minus = self.automaton.optional(minus);
        self.automaton.sequence([minus, digits])
    }

    /// One numeral with its unit, as in `1.5 hours`.
    fn amount_part(&mut self, units: &[&str]) -> Fragment {
        let signs = [self.automaton.text(&self.printers.words.style.decimal_mark), self.automaton.text("/")];
        let fraction = [self.automaton.either(signs), self.digits()];
        let fraction = self.automaton.sequence(fraction);
        let units: Vec<Fragment> = units.iter().map(|unit| self.automaton.text(unit)).collect();
        let parts = [
            self.digits(),
            self.automaton.optional(fraction),
            self.automaton.text(&self.printers.quantities.space),
            self.automaton.either(units),
        ];
        self.automaton.sequence(parts)
    }
}

/// Whether a loop's body tests `loop.revindex`. A test in the text for an empty inner loop counts, since that belongs
/// to the outer round.
fn counts_rounds_left(body: &[PlanPart]) -> bool {
    body.iter().any(|part| match part {
        PlanPart::If { condition: Condition::RoundsLeft(..), .. } => true,
        PlanPart::If { then, otherwise, .. } => counts_rounds_left(then) || counts_rounds_left(otherwise),
        PlanPart::Each(each) => each.empty.as_deref().is_some_and(counts_rounds_left),
        _ => false,
    })
}
