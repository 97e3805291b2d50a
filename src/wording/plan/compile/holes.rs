//! The values that a plain phrasing can name, and the ways in which it can print them.

use minijinja::machinery::ast::{CallArg, Expr};

use super::{Compiler, filter_named};
use crate::value::Type;
use crate::wording::plan::inflect::{Argument, Inflected, inflect};
use crate::wording::plan::state_read::{Descent, StateRead};
use crate::wording::plan::{Condition, Hole, PlanPart, Printer, ValuePlace, push_text};

const MOST_STATE_READS: usize = 32;

/// The list, the filter and its arguments of `list | map("filter", …)`.
fn mapped<'e, 't>(expr: &'e Expr<'t>) -> Option<(&'e Expr<'t>, &'e str, &'e [CallArg<'t>])> {
    let Expr::Filter(filter) = expr else { return None };
    match &filter.args[..] {
        [CallArg::Pos(Expr::Const(name)), args @ ..] if filter.name == "map" => {
            Some((filter.expr.as_ref()?, name.value.as_str()?, args))
        }
        _ => None,
    }
}

impl Compiler<'_> {
    /// The value that an expression names, and its type. The type is not optional where a condition has ruled null out.
    pub(super) fn place(&self, expr: &Expr) -> Option<(ValuePlace, Type)> {
        let read = self.part_of_state(expr).and_then(|(read, ty)| Some((self.place_of_read(read)?, ty)));
        let (place, ty) = match expr {
            _ if read.is_some() => read?,
            Expr::Var(name) => self.variable(name.id)?,
            Expr::GetAttr(get) => {
                let (record, ty) = self.place(&get.expr)?;
                let at = ty.fields().iter().position(|field| field.name == get.name)?;
                (record.member(at), ty.fields()[at].ty.clone())
            }
            _ => return None,
        };
        let is_not_null = self.known.iter().any(|(known, _)| *known == place);
        Some((place, if is_not_null { ty.required().clone() } else { ty }))
    }

    /// `state.FIELD`, and then any fields of records and entries of maps.
    fn part_of_state(&self, expr: &Expr) -> Option<(StateRead, Type)> {
        match expr {
            Expr::GetAttr(get) if matches!(&get.expr, Expr::Var(name) if name.id == "state" && self.is_free("state")) =>
            {
                let field = self.state.iter().position(|field| field.name == get.name)?;
                Some((StateRead { field, descents: Vec::new() }, self.state[field].ty.clone()))
            }
            Expr::GetAttr(get) => {
                let (mut read, ty) = self.part_of_state(&get.expr)?;
                let at = ty.fields().iter().position(|field| field.name == get.name)?;
                read.descents.push(Descent::Member(at));
                Some((read, ty.fields()[at].ty.clone()))
            }
            // An entry of a map is looked up before any loop starts, so its key cannot depend on one.
            Expr::GetItem(get) if self.variables.len() == self.outside_loops => {
                let (mut read, Type::Map(map)) = self.part_of_state(&get.expr)? else { return None };
                read.descents.push(Descent::Key(self.place(&get.subscript_expr)?.0));
                Some((read, map.value.clone()))
            }
            _ => None,
        }
    }

    fn place_of_read(&self, read: StateRead) -> Option<ValuePlace> {
        let mut all = self.shared.state_reads.borrow_mut();
        let at = all.iter().position(|known| *known == read).unwrap_or(all.len());
        if at == all.len() {
            all.push(read);
        }
        (at < MOST_STATE_READS).then(|| ValuePlace::of(self.operands + at))
    }

    pub(super) fn hole(&self, expr: &Expr) -> Option<Hole> {
        if let Some((subject, None)) = filter_named(expr, "bare") {
            let (place, ty) = self.place(subject)?;
            return self.hole_for(place, ty, true);
        }
        if let Expr::GetAttr(get) = expr
            && let Some((place, ty @ Type::Quantity(_))) = self.place(&get.expr)
        {
            let ty = Type::Int(ty.bounds()?);
            return (get.name == "number").then(|| self.hole_as_styled(place, ty))?;
        }
        let (place, ty) = self.place(expr)?;
        self.hole_as_styled(place, ty)
    }

    /// For a value that is printed with no filter.
    fn hole_as_styled(&self, place: ValuePlace, ty: Type) -> Option<Hole> {
        let is_leaf =
            ty.required().parts().is_empty() && !matches!(ty.required(), Type::Action(_) | Type::Record(_));
        let is_worded = self.has_notation(&ty) || matches!(ty.required(), Type::Quantity(_));
        let words = &self.engine.words;
        match words.style.is_unquoted {
            true if is_leaf && !is_worded => self.hole_for(place, ty, true),
            // Null would print as the book's word and other values as JSON, and no one printer does both.
            true if ty.is_optional() && words.values.contains_key("null") => None,
            _ => self.hole_for(place, ty, false),
        }
    }

    pub(super) fn has_notation(&self, ty: &Type) -> bool {
        self.quantities.notations.of(ty).is_some()
    }

    fn hole_for(&self, place: ValuePlace, ty: Type, is_bare: bool) -> Option<Hole> {
        let printer = match ty.required() {
            _ if self.has_notation(&ty) && is_bare => return None,
            _ if self.has_notation(&ty) => Printer::Notation,
            Type::Quantity(_) if self.quantities.written.is_none() && !is_bare => Printer::Amount,
            Type::Quantity(_) => return None,
            _ if !is_bare => Printer::Json,
            leaf if leaf.parts().is_empty() && !matches!(leaf, Type::Action(_)) => Printer::Bare,
            _ => return None,
        };
        Some(Hole { place, ty, printer })
    }

    /// `x.acc`, `x | form(…)`, or a call of one of the book's words.
    pub(super) fn inflected(&self, expr: &Expr) -> Option<Vec<PlanPart>> {
        let words = &*self.engine.words;
        let name = |expr: &Expr| self.place(expr).map(|(place, ty)| Inflected::Name(place, ty));
        let (word, arguments) = match expr {
            Expr::GetAttr(get) if words.lexicon.attributes.contains(get.name) => {
                (name(&get.expr)?, vec![Argument::Key(get.name.into())])
            }
            Expr::Filter(filter) if filter.name == "form" => {
                (name(filter.expr.as_ref()?)?, self.arguments(&filter.args)?)
            }
            Expr::Call(call) => match &call.expr {
                Expr::Var(called) if self.is_free(called.id) => {
                    (Inflected::Own(words.lexicon.own.get(called.id)?), self.arguments(&call.args)?)
                }
                _ => return None,
            },
            _ => return None,
        };
        inflect(words, &word, &arguments)
    }

    fn arguments(&self, args: &[CallArg]) -> Option<Vec<Argument>> {
        let argument = |arg: &CallArg| match arg {
            CallArg::Pos(value) => match self.constant(value) {
                Some(key) => key.as_str().map(|key| Argument::Key(key.into())),
                None => self.place(value).map(|(place, ty)| Argument::Value(place, ty)),
            },
            _ => None,
        };
        args.iter().map(argument).collect()
    }

    /// `listed` or `join` on a list or a map's keys, with or without `map("bare")` or `map("form", …)` before it.
    pub(super) fn list(&self, expr: &Expr) -> Option<PlanPart> {
        let words = &self.engine.words;
        let (items, [between, before_last], is_join) =
            match (filter_named(expr, "listed"), filter_named(expr, "join")) {
                (Some((items, last)), _) => (items, [&*words.list, last.unwrap_or(&words.list_last)], false),
                (_, Some((items, joiner))) => (items, [joiner.unwrap_or_default(); 2], true),
                _ => return None,
            };
        let (items, mapping) =
            mapped(items).map_or((items, None), |(items, name, args)| (items, Some((name, args))));
        let items = filter_named(items, "list").map_or(items, |(items, _)| items);
        let (over, item) = match self.place(items)? {
            (over, Type::List(list)) => (over, list.item.clone()),
            (over, Type::Map(map)) => (over, map.key.clone()),
            _ => return None,
        };
        let place = ValuePlace::of(self.variables.len());
        let item = match mapping {
            Some(("form", args)) => inflect(words, &Inflected::Name(place, item), &self.arguments(args)?)?,
            Some(("bare", [])) => vec![PlanPart::Hole(self.hole_for(place, item, true)?)],
            None if !is_join => vec![PlanPart::Hole(self.hole_as_styled(place, item)?)],
            None if item.bounds().is_some() => vec![PlanPart::Hole(self.hole_for(place, item, false)?)],
            _ => return None,
        };
        let mut then = Vec::new();
        let mut otherwise = Vec::new();
        push_text(&mut then, before_last)?;
        push_text(&mut otherwise, between)?;
        let joiner = vec![PlanPart::If { condition: Condition::Last, then, otherwise }];
        let joiner = PlanPart::If { condition: Condition::First, then: Vec::new(), otherwise: joiner };
        self.each(over, [vec![joiner], item].concat(), Vec::new())
    }
}
