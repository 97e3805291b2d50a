//! Checks dates, clock times and money: their literals, and what may move them.

use super::scope::{Mode, Scope, Typed, placeholder};
use super::{Arithmetic, Expr};
use crate::diagnostic::{Span, shorten};
use crate::syntax::ast::{self, ExprKind, Operator};
use crate::value::{Notation, Type, Value};

const DATE_FORM: &[u8] = b"0000-00-00";
/// The names that a base unit may have, if its quantity is to move an instant that counts these.
const UNIT_NAMES: [(&str, &str); 4] =
    [("day", "day"), ("day", "night"), ("minute", "minute"), ("minute", "min")];

pub fn is_money(ty: &Type) -> bool {
    matches!(ty.notation(), Some(Notation::Money { .. }))
}

/// What to write, where a value of another type stands in the place of this one.
pub fn literal_hint(wanted: &Type) -> Option<String> {
    let notation = wanted.notation()?;
    Some(format!("write {} as in `{}`, with no quotes", notation.noun(), notation.text(notation.example())))
}

impl Scope<'_, '_> {
    /// Whether the expression ends in a subtraction that is spelled as a date, in a contract that has dates.
    pub fn ends_in_date(&self, expr: &ast::Expr) -> bool {
        let fits =
            |(byte, form): (&u8, &u8)| if *form == b'0' { byte.is_ascii_digit() } else { byte == form };
        let has_dates = |ty: &Type| matches!(ty.notation(), Some(Notation::Date | Notation::DateTime));
        let ExprKind::Binary(Operator::Arithmetic(Arithmetic::Subtract), _, last) = &expr.kind else {
            return false;
        };
        matches!(last.kind, ExprKind::Number(_))
            && self.contract.types.iter().any(has_dates)
            && expr
                .span
                .text()
                .as_bytes()
                .last_chunk::<10>()
                .is_some_and(|end| end.iter().zip(DATE_FORM).all(fits))
    }

    pub fn date(&mut self, span: &Span, wanted: Option<&Type>) -> Typed {
        if span.text().len() > DATE_FORM.len() {
            let hint = "after an operator, a date goes in parentheses, as in `due - (2027-03-01)`";
            return self.refuse(span, "this date would be read as a subtraction", hint);
        }
        self.instant(Notation::Date, span.text(), wanted, span)
    }

    pub fn time(&mut self, text: &str, wanted: Option<&Type>, span: &Span) -> Typed {
        let padded = |clock: &str| format!("{clock:0>5}");
        match text.split_once('T') {
            Some((date, clock)) => {
                self.instant(Notation::DateTime, &format!("{date}T{}", padded(clock)), wanted, span)
            }
            None => self.instant(Notation::Clock, &padded(text), wanted, span),
        }
    }

    fn instant(&mut self, notation: Notation, text: &str, wanted: Option<&Type>, span: &Span) -> Typed {
        let noun = notation.noun();
        let Some(number) = notation.read(text).filter(|&number| notation.bounds().holds(number)) else {
            let [first, last] = [notation.bounds().min, notation.bounds().max].map(|end| notation.text(end));
            let days = if notation == Notation::Clock { "" } else { ", and the month must have that day" };
            let hint = format!("they run from `{first}` to `{last}`{days}");
            return self.refuse(span, format!("`{text}` is not {noun}"), hint);
        };
        if !self.is_open() {
            let hint = "an instant is only compared with another, so that a shift is safe; keep it in a `given` field";
            return self.refuse(span, format!("{noun} cannot be a constant of the rules"), hint);
        }
        let declaration = format!("instant NAME as {}", notation.name());
        match self.notated_type(|ty| ty.notation() == Some(notation), wanted, (noun, &declaration), span) {
            Some(ty) => (Expr::Const(Value::Int(number)), ty),
            None => placeholder(),
        }
    }

    /// A number as money, if it has decimals or money is expected. Otherwise it is a plain number.
    pub fn money(&mut self, digits: &str, wanted: Option<&Type>, span: &Span) -> Option<Typed> {
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        if fraction.is_empty() {
            self.refuse_bare_money(digits, wanted?, span)?;
            return Some(placeholder());
        }
        let has_other_type = self.mode == Mode::Literal && !wanted.is_some_and(is_money);
        if has_other_type || !self.contract.types.iter().any(is_money) {
            return None;
        }
        let ty = self.notated_type(is_money, wanted, ("an amount of money", ""), span);
        let Some((Notation::Money { decimals, .. }, ty)) = ty.as_ref().and_then(Type::notation).zip(ty)
        else {
            return Some(placeholder());
        };
        let decimals = usize::from(decimals);
        if fraction.len() > decimals {
            let message =
                format!("`{}` has more decimals than the {decimals} of `{ty}`", shorten(digits, 40));
            return Some(self.refuse(span, message, "money is exact and never rounded"));
        }
        let (coins, found) = self.number(&format!("{whole}{fraction:0<decimals$}"), span);
        Some((coins, if matches!(found, Type::Unknown) { found } else { ty }))
    }

    /// Refuses money without decimals, since `12` could mean 12.00 or 0.12. Gives `None` if the number is fine.
    pub fn refuse_bare_money(&mut self, digits: &str, wanted: &Type, span: &Span) -> Option<()> {
        let Some(Notation::Money { decimals: decimals @ 1.., .. }) = wanted.notation() else { return None };
        if digits == "0" || digits.contains('.') {
            return None;
        }
        let digits = shorten(digits, 40);
        let hint = format!("write its decimals, as in `{digits}.{}`", "0".repeat(decimals.into()));
        self.refuse(span, format!("`{digits}` does not say how much money it is"), hint);
        Some(())
    }

    /// The expected type if it suits, or else the only one that does.
    fn notated_type(
        &mut self,
        suits: impl Fn(&Type) -> bool,
        wanted: Option<&Type>,
        (noun, declaration): (&str, &str),
        span: &Span,
    ) -> Option<Type> {
        let mut suited = self.contract.types.iter().filter(|ty| suits(ty));
        let (message, hint) = match (wanted.map(Type::required), suited.next(), suited.next()) {
            (Some(Type::Unknown), ..) => return None,
            (Some(wanted), ..) if suits(wanted) => return Some(wanted.clone()),
            (_, Some(only), None) => return Some(only.clone()),
            (_, Some(_), Some(_)) => {
                (format!("several types can hold {noun}"), "say which, as in `let x: Type = …`".to_string())
            }
            (_, None, _) => (
                format!("did not expect {noun}"),
                wanted.and_then(literal_hint).unwrap_or(format!("declare a type for it: `{declaration}`")),
            ),
        };
        self.refuse(span, message, hint);
        None
    }

    /// Refuses a quantity that counts in another unit than the instant that it moves.
    pub fn check_duration(&mut self, instant: &Type, by: &Type, span: &Span) {
        let (Some(unit), Type::Quantity(quantity)) = (instant.notation().and_then(Notation::unit), by) else {
            return;
        };
        if !UNIT_NAMES.contains(&(unit, &quantity.units[0].singular)) {
            let hint = format!(
                "give it the base unit `{unit}`, or divide it by one of its units and multiply by the {unit}s in that"
            );
            self.refuse(span, format!("`{instant}` moves by {unit}s, and `{by}` does not count them"), hint);
        }
    }

    /// Notes a span of time that a prompt may state, or ask for, as a number with no unit.
    pub fn note_plain_span(&mut self, operands: [(Option<&Expr>, &Type); 2]) {
        let [one, other] = operands;
        for ((_, instant), (operand, ty)) in [(one, other), (other, one)] {
            let is_plain = match ty {
                Type::Instant(_) => true,
                // A product is taken to be a conversion from another unit, and so is no plain span.
                Type::Int(_) => {
                    !matches!(operand, Some(Expr::Const(_) | Expr::Arithmetic(Arithmetic::Multiply, ..)))
                }
                _ => false,
            };
            self.uses.plain_spans.extend(instant.notation().and_then(Notation::unit).filter(|_| is_plain));
        }
    }
}
