//! Resolves type declarations, which may come in any order, and type expressions.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::declared_notation::{declare_instant, declare_money};
use super::gaps::Gaps;
use super::{Choices, Contract, NameLog, ReferentKind, refuse_repeats, refuse_type};
use crate::diagnostic::{Diagnostic, Error, Span, suggestion};
use crate::limits::{MAX_INT, TYPE_DEPTH, TYPE_SIZE};
use crate::syntax::ast::{self, Ident, TypeDecl, TypeExpr};
use crate::value::quantity::{Quantity, Unit};
use crate::value::{Actions, Bounds, Enum, Field, List, ListKind, Map, Name, Record, Type};

pub const BUILT_IN_TYPES: [&str; 7] = ["bool", "int", "text", "list", "set", "table", "map"];

pub struct Types<'a> {
    declarations: BTreeMap<&'a str, (&'a Ident, &'a TypeDecl)>,
    resolved: BTreeMap<Name, Type>,
    in_progress: Vec<Name>,
    gaps: Gaps,
    names: NameLog,
}

impl<'a> Types<'a> {
    /// `contract` is the one that is being built, and need hold nothing yet.
    pub fn new(declarations: &'a [(Ident, TypeDecl)], contract: &Contract, errors: &mut Error) -> Self {
        refuse_repeats(declarations.iter().map(|(name, _)| name), "type", errors);
        for (name, _) in declarations.iter().filter(|(name, _)| BUILT_IN_TYPES.contains(&&*name.text)) {
            let message = format!("`{}` is a built-in type", name.text);
            errors.push(Diagnostic::at(&name.span, message).hint("choose another name"));
        }
        // Reversed, so that the first of two declarations with one name is kept.
        let declarations =
            declarations.iter().rev().map(|(name, body)| (&*name.text, (name, body))).collect();
        Types {
            declarations,
            resolved: BTreeMap::new(),
            in_progress: Vec::new(),
            gaps: contract.gaps.clone(),
            names: contract.names.clone(),
        }
    }

    pub fn named(&mut self, name: &Ident, errors: &mut Error) -> Type {
        let Some(&(declared, body)) = self.declarations.get(&*name.text) else {
            self.names.note_unknown(&name.span, || Choices::Types);
            if self.gaps.may_declare(&name.text, &name.span) {
                return Type::Unknown;
            }
            let hint = match &*name.text {
                "string" | "str" | "String" => "did you mean `text`?".into(),
                "float" => "there are no floats; count in a smaller unit with `int`".into(),
                unknown => {
                    suggestion(unknown, BUILT_IN_TYPES.into_iter().chain(self.declarations.keys().copied()))
                }
            };
            return refuse_type(errors, &name.span, format!("unknown type `{}`", name.text), hint);
        };
        self.names.note(&name.span, &name.text, || ReferentKind::Type, None);
        if let Some(ty) = self.resolved.get(&name.text) {
            return ty.clone();
        }
        if self.in_progress.contains(&name.text) {
            let hint = "types cannot be recursive; refer to other rows by a key";
            return refuse_type(errors, &name.span, format!("the type `{}` holds itself", name.text), hint);
        }
        if self.in_progress.len() > TYPE_DEPTH {
            return too_large(errors, &name.span);
        }
        self.in_progress.push(name.text.clone());
        let ty = bounded(self.declare(declared, body, errors), &declared.span, errors);
        self.in_progress.pop();
        self.resolved.insert(name.text.clone(), ty.clone());
        ty
    }

    fn declare(&mut self, ident: &Ident, body: &TypeDecl, errors: &mut Error) -> Type {
        let name = ident.text.clone();
        match body {
            TypeDecl::Symbol => Type::Symbol(name),
            TypeDecl::Instant(notation) => declare_instant(name, notation.as_ref(), errors),
            TypeDecl::Money(notation) => declare_money(name, notation, errors),
            TypeDecl::Record(fields) => Type::Record(self.record(ident, fields, errors)),
            TypeDecl::Quantity(units) => quantity(ident, units, errors),
            TypeDecl::Enum { members, .. } if members.is_empty() => empty(ident, errors),
            TypeDecl::Actions { members, .. } if members.is_empty() && self.gaps.hide_declarations() => {
                Type::Unknown
            }
            TypeDecl::Actions { members, .. } if members.is_empty() => empty(ident, errors),
            TypeDecl::Enum { members, interchangeable } => {
                refuse_repeats(members, "member", errors);
                members.iter().for_each(|member| refuse_literal_name(member, errors));
                let members = members.iter().map(|member| member.text.clone()).collect();
                Type::Enum(Arc::new(Enum { name, members, interchangeable: *interchangeable }))
            }
            TypeDecl::Actions { members, .. } => {
                let members = members.iter().map(|one| self.record(&one.name, &one.params, errors)).collect();
                Type::Action(Arc::new(Actions { name, members }))
            }
        }
    }

    pub fn record(&mut self, name: &Ident, fields: &[ast::Field], errors: &mut Error) -> Arc<Record> {
        refuse_repeats(fields.iter().map(|field| &field.name), "name", errors);
        let fields = fields.iter().map(|field| self.field(field, errors)).collect();
        Arc::new(Record::new(name.text.clone(), fields))
    }

    pub fn field(&mut self, field: &ast::Field, errors: &mut Error) -> Field {
        refuse_literal_name(&field.name, errors);
        Field { name: field.name.text.clone(), ty: self.resolve(&field.ty, errors) }
    }

    fn note_key(&self, row: &Type, key: &Ident) {
        let Type::Record(record) = row else { return };
        match record.position(&key.text) {
            Some(at) => {
                let kind = || ReferentKind::Field(record.name.clone());
                self.names.note(&key.span, &key.text, kind, Some(&record.fields[at].ty));
            }
            None => self.names.note_unknown(&key.span, || Choices::PartsOf(record.clone())),
        }
    }

    pub fn resolve(&mut self, expr: &TypeExpr, errors: &mut Error) -> Type {
        let list = |item, kind| Type::List(Arc::new(List { item, kind, unordered: expr.unordered }));
        let ty = match (&*expr.name.text, expr.args.as_slice(), &expr.bounds) {
            ("int", [], Some(ends)) => bounds(ends, &expr.span, errors),
            ("int", [], None) => Type::INT,
            ("bool", [], None) => Type::Bool,
            ("text", [], None) => Type::Text,
            ("list", [item], None) => list(self.resolve(item, errors), ListKind::List),
            ("set", [item], None) => list(self.resolve(item, errors), ListKind::Set),
            ("table", [row, key], None) => {
                let row_type = self.resolve(row, errors);
                self.note_key(&row_type, &key.name);
                match table_key(&row_type, row, key, errors) {
                    Some(key) => list(row_type, ListKind::Table(key)),
                    None => Type::Unknown,
                }
            }
            ("map", [key, value], None) => match self.resolve(key, errors) {
                key @ (Type::Text | Type::Symbol(_) | Type::Enum(_) | Type::Unknown) => {
                    Type::Map(Arc::new(Map { key, value: self.resolve(value, errors) }))
                }
                other => {
                    let hint = "a JSON key is text, a symbol or an enum; for other keys use a `table`";
                    refuse_type(errors, &key.span, format!("`{other}` cannot be the key of a map"), hint)
                }
            },
            (name, [], None) if !BUILT_IN_TYPES.contains(&name) => self.named(&expr.name, errors),
            (name, ..) => {
                let hint = "the forms are `T?`, `int(0..9)`, `list<T>`, `set<T>`, `table<Record, key>` and `map<K, V>`";
                refuse_type(errors, &expr.span, format!("`{name}` is not written like this"), hint)
            }
        };
        // Rules would see two orders of one list as two members, and the scorer would see a repeat.
        if ty.list_kind() != ListKind::List && ty.key().is_some_and(Type::holds_unordered) {
            let message = "a member of a set, or the key of a table, cannot be `unordered`".into();
            refuse_type(
                errors,
                &expr.span,
                message,
                "remove the inner `unordered`, or make the outer one a `list`",
            );
        }
        if expr.unordered && !matches!(ty, Type::List(_) | Type::Unknown) {
            refuse_type(
                errors,
                &expr.span,
                "only a list, set or table can be `unordered`".into(),
                "remove the word",
            );
        }
        bounded(if expr.optional { ty.optional() } else { ty }, &expr.span, errors)
    }
}

fn table_key(row_type: &Type, row: &TypeExpr, key: &TypeExpr, errors: &mut Error) -> Option<usize> {
    let name = &key.name.text;
    match row_type {
        Type::Record(record) if record.position(name).is_some() => return record.position(name),
        Type::Record(record) => {
            let message = format!("`{}` has no field `{name}`", record.name);
            refuse_type(errors, &key.span, message, suggestion(name, record.names()))
        }
        Type::Unknown => return None,
        other => refuse_type(
            errors,
            &row.span,
            format!("`{other}` is not a record"),
            "the rows of a table are records",
        ),
    };
    None
}

fn bounds(ends: &[Option<Ident>; 2], span: &Span, errors: &mut Error) -> Type {
    let read = |end: &Option<Ident>, open: i64| match end {
        Some(end) => end.text.parse().ok().filter(|&number| Bounds::ANY.holds(number)),
        None => Some(open),
    };
    match (read(&ends[0], -MAX_INT), read(&ends[1], MAX_INT)) {
        (Some(min), Some(max)) if min <= max => Type::Int(Bounds { min, max }),
        _ => {
            let hint =
                format!("write the smaller end first; both are included, whole, and within ±{MAX_INT}");
            refuse_type(errors, span, "this is not a usable range".into(), hint)
        }
    }
}

fn quantity(name: &Ident, declared: &[ast::Unit], errors: &mut Error) -> Type {
    let words = declared.iter().flat_map(|unit| {
        let plural = unit.plural.as_ref().filter(|plural| plural.text != unit.singular.text);
        std::iter::once(&unit.singular).chain(plural)
    });
    refuse_repeats(words, "unit", errors);
    let mut units: Vec<Unit> = Vec::new();
    for unit in declared {
        let factor = unit.factor.text.parse().ok().filter(|factor| (1..=MAX_INT).contains(factor));
        let Some(factor) = factor.filter(|&factor| units.iter().all(|other| other.factor != factor)) else {
            let hint = "each unit is a different whole number of the base unit";
            return refuse_type(
                errors,
                &unit.factor.span,
                "this is not a usable size for a unit".into(),
                hint,
            );
        };
        let plural = unit.plural.as_ref().unwrap_or(&unit.singular).text.clone();
        units.push(Unit { singular: unit.singular.text.clone(), plural, factor });
    }
    units.sort_by_key(|unit| unit.factor);
    if units.first().is_none_or(|base| base.factor != 1) {
        let hint = "give one unit the size 1, as in `{ gram/grams = 1, kilogram/kilograms = 1000 }`";
        return refuse_type(errors, &name.span, format!("`{}` has no base unit", name.text), hint);
    }
    Type::Quantity(Arc::new(Quantity { name: name.text.clone(), units, notation: None }))
}

pub fn refuse_literal_name(name: &Ident, errors: &mut Error) {
    if matches!(&*name.text, "true" | "false" | "null") {
        refuse_type(
            errors,
            &name.span,
            format!("`{}` is a value, not a name", name.text),
            "choose another name",
        );
    }
}

/// Refuses a type that is too large. Types share their parts, so a short source could describe an enormous one.
pub fn bounded(ty: Type, span: &Span, errors: &mut Error) -> Type {
    fn within(ty: &Type, depth: usize, budget: &mut usize) -> bool {
        *budget = budget.saturating_sub(1);
        *budget > 0
            && depth <= TYPE_DEPTH
            && ty.parts().into_iter().all(|part| within(part, depth + 1, budget))
    }
    let mut budget = TYPE_SIZE;
    if within(&ty, 1, &mut budget) { ty } else { too_large(errors, span) }
}

fn too_large(errors: &mut Error, span: &Span) -> Type {
    let message = format!("this type passes the limit of {TYPE_DEPTH} levels or {TYPE_SIZE} parts");
    refuse_type(errors, span, message, "use a flatter shape")
}

fn empty(name: &Ident, errors: &mut Error) -> Type {
    refuse_type(errors, &name.span, format!("`{}` has no members", name.text), "declare at least one")
}
