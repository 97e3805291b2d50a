//! Checks numbers, quantities, lists, records and maps, folding those made of constants.

use std::sync::Arc;

use super::scope::{Mode, Scope, Typed, placeholder};
use super::types::bounded;
use super::{Choices, Expr, ReferentKind, Shape, refuse_repeats};
use crate::diagnostic::{Diagnostic, Span, listed, shorten, suggestion};
use crate::limits::MAX_INT;
use crate::syntax::ast::{self, ExprKind, Ident, KeyValue};
use crate::value::quantity::Written;
use crate::value::{Bounds, Map, Name, Record, Type, Value, conform};

pub fn build(shape: Shape, parts: Vec<Expr>) -> Expr {
    let constant = |part: &Expr| match part {
        Expr::Const(value) => Some(value.clone()),
        _ => None,
    };
    match parts.iter().map(constant).collect() {
        Some(values) => Expr::Const(shape.build(values)),
        None => Expr::Build(shape, parts),
    }
}

impl Scope<'_, '_> {
    pub fn number(&mut self, digits: &str, span: &Span) -> Typed {
        let shown = shorten(digits, 40);
        match digits.parse().ok().filter(|&number| Bounds::ANY.holds(number)) {
            Some(number) => (Expr::Const(Value::Int(number)), Type::INT),
            None if digits.contains('.') => {
                let hint = "there are no floats; a decimal needs a unit, as in `1.5 hours`";
                self.refuse(span, format!("`{shown}` is not an integer"), hint)
            }
            None => self.refuse(
                span,
                format!("`{shown}` is too large"),
                format!("integers stay within ±{MAX_INT}"),
            ),
        }
    }

    /// Numerals with units, as in `1 hour 30 minutes`. It also gives the units as they were written.
    pub fn amount(
        &mut self,
        parts: &[(Name, Name)],
        wanted: Option<&Type>,
        span: &Span,
    ) -> (Typed, Option<Written>) {
        let unit = &parts[0].1;
        let owner = |ty: &&Type| matches!(ty, Type::Quantity(quantity) if quantity.unit(unit).is_some());
        let mut owners = self.contract.types.iter().filter(owner);
        let (ty, quantity) = match (wanted.map(Type::required), owners.next(), owners.next()) {
            (Some(Type::Unknown), ..) => return (placeholder(), None),
            (Some(ty @ Type::Quantity(quantity)), ..) => (ty, quantity),
            (_, Some(ty @ Type::Quantity(quantity)), None) if self.mode != Mode::Literal => (ty, quantity),
            _ if self.contract.gaps.may_declare(unit, span) => return (placeholder(), None),
            _ => {
                let hint = "units go only where a `quantity` that declares them is expected";
                return (self.refuse(span, format!("did not expect the unit `{unit}`"), hint), None);
            }
        };
        // Each unit is sought after the one before it, since `minute` is also a part of `minutes`.
        let mut rest = span.range();
        for (_, unit) in parts {
            let here = span.source.span(rest.clone());
            self.contract.names.note(&here, unit, || ReferentKind::Unit(quantity.name.clone()), Some(ty));
            rest.start += here.text().find(&**unit).map_or(0, |at| at + unit.len());
        }
        let read = quantity.read(parts.iter().map(|(numeral, unit)| (&**numeral, &**unit)));
        match self.errors.keep(read.map_err(|problem| problem.or_at(Some(span)))) {
            Some((total, written)) => ((Expr::Const(Value::Int(total)), ty.clone()), Some(written)),
            None => (placeholder(), None),
        }
    }

    pub fn list(&mut self, items: &[ast::Expr], wanted: Option<&Type>, span: &Span) -> Typed {
        let item = match wanted.map(Type::required) {
            Some(Type::List(list)) => Some(&list.item),
            Some(Type::Unknown) => Some(&Type::Unknown),
            Some(other) if items.is_empty() => {
                let hint = if matches!(other, Type::Map(_)) {
                    "an empty map is `{}`"
                } else {
                    "`[]` is an empty list"
                };
                return self.refuse(span, format!("expected `{other}`, found a list"), hint);
            }
            None if items.is_empty() => {
                let hint = "give it a type, as in `let names: list<text> = []`";
                return self.refuse(span, "the type of this empty list is not known", hint);
            }
            _ => None,
        };
        let (items, item) = self.alike(&items.iter().collect::<Vec<_>>(), item);
        (build(Shape::List, items), bounded(Type::list_of(item), span, self.errors))
    }

    pub fn braces(&mut self, entries: &[KeyValue], wanted: Option<&Type>, span: &Span) -> Typed {
        let has_these_fields = |ty: &&Type| {
            let is_field =
                |entry: &KeyValue| ty.fields().iter().any(|field| field.name == key_of(entry).text);
            matches!(ty, Type::Record(_))
                && ty.fields().len() == entries.len()
                && entries.iter().all(is_field)
        };
        let mut records = self.contract.types.iter().filter(has_these_fields);
        let only_record = records.next().filter(|_| records.next().is_none());
        match wanted.map(Type::required).or(only_record) {
            Some(ty @ Type::Record(record)) => (self.record(record, entries, span), ty.clone()),
            Some(ty @ Type::Map(map)) => (self.map(map, entries), ty.clone()),
            Some(Type::Unknown) => placeholder(),
            Some(other) => {
                let hint = if matches!(other, Type::List(_)) {
                    "write it in `[…]`"
                } else {
                    "braces make a record or a map"
                };
                self.refuse(span, format!("expected `{other}`, found braces"), hint)
            }
            None if self.contract.gaps.hide_declarations() => placeholder(),
            None => {
                let hint = "give it a type, as in `let row: Row = { … }`";
                self.refuse(span, "the type of this record or map is not known", hint)
            }
        }
    }

    fn record(&mut self, record: &Arc<Record>, entries: &[KeyValue], span: &Span) -> Expr {
        let mut fields: Vec<Option<Expr>> = record.fields.iter().map(|_| None).collect();
        let given = self.some_fields(record, entries);
        let all_known = given.len() == entries.len();
        let order = given.iter().map(|(position, ..)| *position).collect();
        for (position, value, span) in given {
            fields[position] = Some(self.literal_part(value, &record.fields[position].ty, &span));
        }
        let missing: Vec<&str> =
            record.names().zip(&fields).filter(|(_, value)| value.is_none()).map(|(name, _)| name).collect();
        if !missing.is_empty() && all_known {
            self.refuse(
                span,
                format!("this `{}` lacks {}", record.name, listed(missing)),
                "give every field a value",
            );
        }
        match fields.into_iter().collect() {
            Some(fields) => self.as_written(order, build(Shape::Record, fields)),
            None => placeholder().0,
        }
    }

    /// Checks the entries that are written, each with its position in `record`.
    pub fn some_fields(&mut self, record: &Arc<Record>, entries: &[KeyValue]) -> Vec<(usize, Expr, Span)> {
        let keys: Vec<Ident> = entries.iter().map(key_of).collect();
        refuse_repeats(&keys, "field", self.errors);
        let mut fields = Vec::new();
        for (key, entry) in keys.iter().zip(entries) {
            let Some(position) = record.position(&key.text) else {
                let message = format!("`{}` has no field `{}`", record.name, shorten(&key.text, 60));
                self.unknown(
                    key,
                    |_| Choices::PartsOf(record.clone()),
                    message,
                    suggestion(&key.text, record.names()),
                );
                continue;
            };
            let field = &record.fields[position];
            self.note_field(key, record, &field.ty);
            let value = entry.value.as_ref().unwrap_or(&entry.key);
            fields.push((position, self.check_labelled(value, &field.name, &field.ty), value.span.clone()));
        }
        fields
    }

    fn note_field(&self, key: &Ident, record: &Arc<Record>, ty: &Type) {
        let is_it = |ty: &Type| matches!(ty, Type::Record(other) if Arc::ptr_eq(record, other));
        if is_it(&self.contract.shown) || is_it(&self.contract.answer) {
            self.note(key, || ReferentKind::StateField, Some(ty));
        } else {
            self.note(key, || ReferentKind::Field(record.name.clone()), Some(ty));
        }
    }

    fn map(&mut self, map: &Map, entries: &[KeyValue]) -> Expr {
        let keys: Vec<Ident> = entries.iter().map(key_of).collect();
        refuse_repeats(&keys, "key", self.errors);
        let mut values = Vec::new();
        for entry in entries {
            match (self.check(&entry.key, &map.key), &entry.value) {
                (Expr::Const(_), Some(value)) => values.push(self.check(value, &map.value)),
                _ => {
                    let hint =
                        "write a constant key, a colon and a value; for other keys use `set m[key] = value`";
                    return self.refuse(&entry.key.span, "this is not an entry of a map", hint).0;
                }
            }
        }
        build(Shape::Map(keys.into_iter().map(|key| key.text).collect()), values)
    }

    /// The value of an expression that must be a literal. `sound` says that checking it found no fault.
    pub fn constant(&mut self, checked: Expr, ty: &Type, span: &Span, sound: bool) -> Value {
        let Expr::Const(value) = checked else {
            self.refuse(span, "this must be a literal", "write the value out, since a prompt has to show it");
            return Value::Null;
        };
        if let Some(mismatch) = conform(ty, &value).err().filter(|_| sound) {
            self.errors.push(Diagnostic::at(span, mismatch.to_string()).hint(format!("the type is `{ty}`")));
        }
        value
    }

    pub fn literal(&mut self, expr: &ast::Expr, ty: &Type) -> Value {
        let errors_before = self.errors.len();
        let checked = self.check(expr, ty);
        self.constant(checked, ty, &expr.span, self.errors.len() == errors_before)
    }
}

pub fn key_of(entry: &KeyValue) -> Ident {
    let text = match &entry.key.kind {
        ExprKind::Name(text) | ExprKind::Text(text) => text.clone(),
        _ => Name::default(),
    };
    Ident { text, span: entry.key.span.clone() }
}

pub fn entries_of(braces: &ast::Expr) -> &[KeyValue] {
    match &braces.kind {
        ExprKind::Braces(entries) => entries,
        _ => &[],
    }
}
