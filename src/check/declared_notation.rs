//! Checks the declarations of instants and of money: what follows `as`.

use std::sync::Arc;

use super::refuse_type;
use crate::diagnostic::{Error, suggestion};
use crate::syntax::ast;
use crate::value::quantity::{Quantity, Unit};
use crate::value::{Currency, Instant, Name, Notation, Type};

const MOST_DECIMALS: u8 = 8;

pub fn declare_instant(name: Name, source: Option<&ast::Notation>, errors: &mut Error) -> Type {
    let Some(ast::Notation { kind, currency, decimals }) = source else {
        return Type::Instant(Arc::new(Instant { name, notation: None }));
    };
    let notation = Notation::OF_INSTANTS.into_iter().find(|notation| kind.text == notation.name());
    if notation.is_none() {
        let hint = match &*kind.text {
            "money" => "money is a `quantity`".into(),
            other => suggestion(other, Notation::OF_INSTANTS.map(Notation::name)),
        };
        return refuse_type(
            errors,
            &kind.span,
            format!("an instant cannot be written as `{}`", kind.text),
            hint,
        );
    }
    if let Some(extra) = currency.as_ref().or(decimals.as_ref()) {
        let hint = "a phrasebook chooses how it is printed, under `notation`";
        return refuse_type(errors, &extra.span, format!("nothing follows `as {}`", kind.text), hint);
    }
    Type::Instant(Arc::new(Instant { name, notation }))
}

pub fn declare_money(name: Name, source: &ast::Notation, errors: &mut Error) -> Type {
    let form = format!("write `quantity {name} as money \"USD\"`, with a code of three capital letters");
    let kind = &source.kind;
    if kind.text != "money" {
        return refuse_type(
            errors,
            &kind.span,
            format!("a quantity cannot be written as `{}`", kind.text),
            form,
        );
    }
    let code = source.currency.as_ref().unwrap_or(kind);
    let Some(currency) = Currency::new(&code.text) else {
        return refuse_type(errors, &code.span, "money needs the code of its currency".into(), form);
    };
    let decimals = match source.decimals.as_ref().map(|count| (count, count.text.parse())) {
        None => currency.usual_decimals(),
        Some((_, Ok(decimals @ ..=MOST_DECIMALS))) => decimals,
        Some((count, _)) => {
            let hint = format!("money has 0 to {MOST_DECIMALS} decimals");
            return refuse_type(errors, &count.span, "this is not a usable number of decimals".into(), hint);
        }
    };
    let notation = Notation::Money { currency, decimals };
    let coin = Name::from(format!("{} {}", notation.text(1), currency.code()));
    let units = vec![Unit { singular: coin.clone(), plural: coin, factor: 1 }];
    Type::Quantity(Arc::new(Quantity { name, units, notation: Some(notation) }))
}
