//! Compiles a template's syntax tree to parts, if all of it is plain. Anything else is left to the engine.

use minijinja::Value as Jinja;
use minijinja::machinery::ast::{BinOp, BinOpKind, CallArg, Expr, Filter, ForLoop, Stmt, UnaryOpKind};

use super::inflect::{Argument, Inflected, inflect};
use super::{Condition, Each, Hole, Part, Place, Printer, push_text, trim};
use crate::check::{Contract, Test};
use crate::value::{Type, Value};
use crate::wording::context::Variables;
use crate::wording::engine::{Engine, THEME, Template, Text};
use crate::wording::quantities::Quantities;
use crate::wording::slot::Slot;

/// A longer text that an expression works out is not kept.
const LONGEST_FIXED_TEXT: usize = 1024;

/// What one plan words.
pub struct Subject<'s> {
    pub slot: &'s Slot,
    pub path: Option<usize>,
    /// The variables that are the same for all its steps: `field`, `kind`, `first` and `last`.
    pub fixed: Variables<'s>,
}

/// `tree` is that of `text`.
pub fn compile(
    contract: &Contract,
    engine: &Engine,
    quantities: &Quantities,
    (text, tree): (&Text, &Stmt),
    Subject { slot, path, fixed }: Subject,
) -> Option<Vec<Part>> {
    let operands = slot.operands(contract, path)?;
    let mut compiler = Compiler {
        engine,
        text,
        quantities,
        fixed,
        inner_names: slot.inner_names(contract),
        outermost_in_reach: 0,
        variables: operands.into_iter().map(|(name, ty)| (name.to_string(), ty.clone())).collect(),
        known: Vec::new(),
        is_in_loop: false,
    };
    let mut parts = Vec::new();
    compiler.statement(tree, &mut parts)?;
    trim(&mut parts);
    Some(parts)
}

struct Compiler<'c> {
    engine: &'c Engine,
    text: &'c Text,
    quantities: &'c Quantities,
    fixed: Vec<(&'c str, Jinja)>,
    inner_names: Vec<&'c str>,
    variables: Vec<(String, Type)>,
    /// A loop inside a loop may run only over a part of the outer one's member, so that the work stays linear.
    outermost_in_reach: usize,
    /// What the conditions around have shown of a place.
    known: Vec<(Place, Known)>,
    is_in_loop: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Known {
    NotNull,
    Truthy,
}

/// The outcome of a test: known now, or a condition and whether it is negated.
enum Outcome {
    Fixed(bool),
    Depends(Condition, bool),
}

/// The filter's subject and its one argument, if it has this name and at most one text as argument.
fn filter_named<'e, 't>(expr: &'e Expr<'t>, name: &str) -> Option<(&'e Expr<'t>, Option<&'e str>)> {
    let Expr::Filter(filter) = expr else { return None };
    let Filter { name: found, expr: Some(subject), args } = &**filter else { return None };
    match &args[..] {
        _ if *found != name => None,
        [] => Some((subject, None)),
        [CallArg::Pos(Expr::Const(fixed))] => Some((subject, Some(fixed.value.as_str()?))),
        _ => None,
    }
}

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
    fn block(&mut self, statements: &[Stmt]) -> Option<Vec<Part>> {
        let mut parts = Vec::new();
        statements.iter().try_for_each(|statement| self.statement(statement, &mut parts))?;
        Some(parts)
    }

    fn statement(&mut self, statement: &Stmt, parts: &mut Vec<Part>) -> Option<()> {
        match statement {
            Stmt::Template(template) => {
                template.children.iter().try_for_each(|child| self.statement(child, parts))
            }
            Stmt::EmitRaw(raw) => push_text(parts, raw.raw),
            Stmt::EmitExpr(emit) => self.printed(&emit.expr, parts),
            Stmt::IfCond(choice) => self.choice(&choice.expr, parts, |compiler, holds, parts| {
                let branch = if holds { &choice.true_body } else { &choice.false_body };
                branch.iter().try_for_each(|statement| compiler.statement(statement, parts))
            }),
            Stmt::ForLoop(each) => self.for_loop(each).map(|each| parts.push(each)),
            _ => None,
        }
    }

    fn printed(&mut self, expr: &Expr, parts: &mut Vec<Part>) -> Option<()> {
        if let Some(part) =
            self.inner(expr).or_else(|| self.hole(expr).map(Part::Hole)).or_else(|| self.list(expr))
        {
            parts.push(part);
            return Some(());
        }
        if let Some(inflected) = self.inflected(expr) {
            return inflected.into_iter().try_for_each(|part| match part {
                Part::Text(text) => push_text(parts, &text),
                part => {
                    parts.push(part);
                    Some(())
                }
            });
        }
        match expr {
            _ if self.loop_attribute(expr) == Some("index") && !self.has_words_for_numbers() => {
                parts.push(Part::RoundNumber);
                Some(())
            }
            Expr::Const(fixed) if fixed.value.as_str().is_some() => push_text(parts, fixed.value.as_str()?),
            Expr::Var(name) if self.variable(name.id).is_none() => {
                let (_, value) = self.fixed.iter().find(|(known, _)| *known == name.id)?;
                push_text(parts, value.as_str()?)
            }
            Expr::IfExpr(choice) => self.choice(&choice.test_expr, parts, |compiler, holds, parts| {
                let branch = if holds { Some(&choice.true_expr) } else { choice.false_expr.as_ref() };
                branch.map_or(Some(()), |branch| compiler.printed(branch, parts))
            }),
            Expr::BinOp(joined) if matches!(joined.op, BinOpKind::Concat) && self.joins_as_printed(expr) => {
                self.printed(&joined.left, parts)?;
                self.printed(&joined.right, parts)
            }
            _ => {
                let text = self.evaluate(&self.engine.printing(self.text, expr).ok()?)?;
                push_text(parts, Some(&text).filter(|text| text.len() <= LONGEST_FIXED_TEXT)?)
            }
        }
    }

    /// Whether `~` makes the same text of this as `{{ … }}` does. Of a text, a boolean or null, it does not.
    fn joins_as_printed(&self, expr: &Expr) -> bool {
        match expr {
            Expr::BinOp(joined) if matches!(joined.op, BinOpKind::Concat) => {
                self.joins_as_printed(&joined.left) && self.joins_as_printed(&joined.right)
            }
            Expr::Const(fixed) => fixed.value.as_str().is_some(),
            _ => {
                let is_word_or_number = |hole: Hole| {
                    filter_named(expr, "bare").is_some()
                        || (hole.ty.bounds().is_some() && !self.has_words_for_numbers())
                };
                self.inner(expr).is_some()
                    || self.hole(expr).is_some_and(is_word_or_number)
                    || self.inflected(expr).is_some()
            }
        }
    }

    /// The text of a template that reads only what is fixed.
    fn evaluate(&self, template: &Template) -> Option<String> {
        let is_fixed = |name: &String| {
            let words = &self.engine.words;
            let is_of_book = words.lexicon.own.contains_key(name) || (name == THEME && words.theme.is_some());
            self.is_global(name) && (is_of_book || self.fixed.iter().any(|(known, _)| known == name))
        };
        let context =
            template.facts.names.iter().all(is_fixed).then(|| Jinja::from_pairs(self.fixed.clone()))?;
        self.engine.try_render(template, context)
    }

    /// Whether no operand, loop variable or inner clause has this name.
    fn is_global(&self, name: &str) -> bool {
        self.variable(name).is_none() && !self.inner_names.contains(&name)
    }

    /// Whether `{{ n }}` may print something other than digits.
    fn has_words_for_numbers(&self) -> bool {
        let words = &self.engine.words;
        words.style.is_unquoted && words.values.keys().any(|key| key.parse::<i64>().is_ok())
    }

    fn variable(&self, name: &str) -> Option<usize> {
        let at = self.variables.iter().rposition(|(known, _)| known == name);
        at.filter(|_| !(self.is_in_loop && name == "loop"))
    }

    fn inner(&self, expr: &Expr) -> Option<Part> {
        let Expr::Var(name) = expr else { return None };
        let at = self.inner_names.iter().position(|known| *known == name.id);
        at.filter(|_| self.variable(name.id).is_none() && !self.is_in_loop).map(Part::Inner)
    }

    /// The type has lost its `?` where a condition has ruled null out.
    fn place(&self, expr: &Expr) -> Option<(Place, Type)> {
        let (place, ty) = match expr {
            Expr::Var(name) => {
                self.variable(name.id).map(|at| (Place::of(at), self.variables[at].1.clone()))?
            }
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

    fn hole(&self, expr: &Expr) -> Option<Hole> {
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
    fn hole_as_styled(&self, place: Place, ty: Type) -> Option<Hole> {
        let is_leaf =
            ty.required().parts().is_empty() && !matches!(ty.required(), Type::Action(_) | Type::Record(_));
        let is_worded = self.has_notation(&ty) || matches!(ty.required(), Type::Quantity(_));
        let words = &self.engine.words;
        match words.style.is_unquoted {
            true if is_leaf && !is_worded => self.hole_for(place, ty, true),
            // Its null would be a word, and the rest would not.
            true if ty.is_optional() && words.values.contains_key("null") => None,
            _ => self.hole_for(place, ty, false),
        }
    }

    fn has_notation(&self, ty: &Type) -> bool {
        self.quantities.notations.of(ty).is_some()
    }

    fn hole_for(&self, place: Place, ty: Type, is_bare: bool) -> Option<Hole> {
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
    fn inflected(&self, expr: &Expr) -> Option<Vec<Part>> {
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
                Expr::Var(called) if self.is_global(called.id) => {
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
            CallArg::Pos(Expr::Const(key)) => key.value.as_str().map(|key| Argument::Key(key.into())),
            CallArg::Pos(value) => self.place(value).map(|(place, ty)| Argument::Value(place, ty)),
            _ => None,
        };
        args.iter().map(argument).collect()
    }

    /// `listed` or `join` on a list or a map's keys, with or without `map("bare")` or `map("form", …)` before it.
    fn list(&self, expr: &Expr) -> Option<Part> {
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
        let place = Place::of(self.variables.len());
        let item = match mapping {
            Some(("form", args)) => inflect(words, &Inflected::Name(place, item), &self.arguments(args)?)?,
            Some(("bare", [])) => vec![Part::Hole(self.hole_for(place, item, true)?)],
            None if !is_join => vec![Part::Hole(self.hole_as_styled(place, item)?)],
            None if item.bounds().is_some() => vec![Part::Hole(self.hole_for(place, item, false)?)],
            _ => return None,
        };
        let [mut then, mut otherwise] = [Vec::new(), Vec::new()];
        push_text(&mut then, before_last)?;
        push_text(&mut otherwise, between)?;
        let joiner = vec![Part::If { condition: Condition::Last, then, otherwise }];
        let joiner = Part::If { condition: Condition::First, then: Vec::new(), otherwise: joiner };
        self.each(over, [vec![joiner], item].concat(), Vec::new())
    }

    fn each(&self, over: Place, body: Vec<Part>, empty: Vec<Part>) -> Option<Part> {
        let is_filled = self.known.contains(&(over.clone(), Known::Truthy));
        let each = Each { over, variable: self.variables.len(), body, empty: (!is_filled).then_some(empty) };
        (each.over.variable >= self.outermost_in_reach).then(|| Part::Each(Box::new(each)))
    }

    fn for_loop(&mut self, each: &ForLoop) -> Option<Part> {
        let name = |expr: &Expr| if let Expr::Var(name) = expr { Some(name.id.to_string()) } else { None };
        let entries = filter_named(&each.iter, "items").filter(|(_, argument)| argument.is_none());
        let (over, ty) = self.place(entries.map_or(&each.iter, |(map, _)| map))?;
        let bound = match (&ty, &each.target, entries) {
            _ if each.filter_expr.is_some() || each.recursive => return None,
            (Type::List(list), target, None) => vec![(name(target)?, list.item.clone())],
            (Type::Map(map), target, None) => {
                vec![(name(target)?, map.key.clone()), (String::new(), map.value.clone())]
            }
            (Type::Map(map), Expr::List(pair), Some(_)) if pair.items.len() == 2 => {
                vec![(name(&pair.items[0])?, map.key.clone()), (name(&pair.items[1])?, map.value.clone())]
            }
            _ => return None,
        };
        let outer_variables = self.variables.len();
        let outer_reach = std::mem::replace(&mut self.outermost_in_reach, outer_variables);
        let was_in_loop = std::mem::replace(&mut self.is_in_loop, true);
        self.variables.extend(bound);
        let body = self.block(&each.body)?;
        self.variables.truncate(outer_variables);
        self.outermost_in_reach = outer_reach;
        self.is_in_loop = was_in_loop;
        let empty = self.block(&each.else_body)?;
        self.each(over, body, empty)
    }

    /// `branch` compiles what follows where the test holds, or where it does not.
    fn choice(
        &mut self,
        test: &Expr,
        parts: &mut Vec<Part>,
        branch: impl Fn(&mut Self, bool, &mut Vec<Part>) -> Option<()>,
    ) -> Option<()> {
        let (condition, is_negated) = match self.outcome(test)? {
            Outcome::Fixed(holds) => return branch(self, holds, parts),
            Outcome::Depends(condition, is_negated) => (condition, is_negated),
        };
        let mut compile = |holds: bool| {
            let outer = self.known.len();
            self.known.extend(match (&condition, holds) {
                (Condition::Truthy(place, _), true) => Some((place.clone(), Known::Truthy)),
                (Condition::Compares(place, Test::Equal, Value::Null), false) => {
                    Some((place.clone(), Known::NotNull))
                }
                _ => None,
            });
            let mut parts = Vec::new();
            branch(self, holds != is_negated, &mut parts)?;
            self.known.truncate(outer);
            Some(parts)
        };
        let then = compile(true)?;
        let otherwise = compile(false)?;
        parts.push(Part::If { condition, then, otherwise });
        Some(())
    }

    fn outcome(&self, test: &Expr) -> Option<Outcome> {
        let condition = match test {
            Expr::UnaryOp(not) if matches!(not.op, UnaryOpKind::Not) => {
                return Some(match self.outcome(&not.expr)? {
                    Outcome::Fixed(holds) => Outcome::Fixed(!holds),
                    Outcome::Depends(condition, is_negated) => Outcome::Depends(condition, !is_negated),
                });
            }
            _ if self.loop_attribute(test) == Some("first") => Some(Condition::First),
            _ if self.loop_attribute(test) == Some("last") => Some(Condition::Last),
            Expr::BinOp(comparison) if self.loop_attribute(&comparison.left).is_some() => {
                return self.round_comparison(comparison);
            }
            Expr::Test(test) if test.name == "none" && test.args.is_empty() => {
                self.place(&test.expr).map(|(place, _)| Condition::Compares(place, Test::Equal, Value::Null))
            }
            Expr::BinOp(comparison) => self.comparison(comparison),
            _ => self.place(test).map(|(place, ty)| {
                let mut falsy = falsy_values(&ty);
                // A date is words, and so is true whatever its number.
                falsy.retain(|value| value.is_null() || !self.has_notation(&ty));
                Condition::Truthy(place, falsy)
            }),
        };
        match condition {
            Some(Condition::Compares(place, Test::NotEqual, value)) => {
                Some(Outcome::Depends(Condition::Compares(place, Test::Equal, value), true))
            }
            Some(condition) => Some(Outcome::Depends(condition, false)),
            None => {
                Some(Outcome::Fixed(!self.evaluate(&self.engine.testing(self.text, test).ok()?)?.is_empty()))
            }
        }
    }

    fn loop_attribute<'t>(&self, expr: &Expr<'t>) -> Option<&'t str> {
        let Expr::GetAttr(get) = expr else { return None };
        (self.is_in_loop && matches!(&get.expr, Expr::Var(name) if name.id == "loop")).then_some(get.name)
    }

    /// A test for the first round, or for the last two.
    fn round_comparison(&self, comparison: &BinOp) -> Option<Outcome> {
        let number = comparison.right.as_const().filter(Jinja::is_integer)?.as_i64()?;
        let test = test_of(comparison.op)?;
        match (self.loop_attribute(&comparison.left)?, test, number) {
            ("index", Test::Equal, 1) => Some(Outcome::Depends(Condition::First, false)),
            ("index", Test::NotEqual | Test::Greater, 1) => Some(Outcome::Depends(Condition::First, true)),
            ("revindex", _, 1 | 2) => Some(Outcome::Depends(Condition::RoundsLeft(test, number), false)),
            _ => None,
        }
    }

    /// A place against a constant of its own type.
    fn comparison(&self, comparison: &BinOp) -> Option<Condition> {
        let (place, ty) = self.place(&comparison.left)?;
        let fixed = comparison.right.as_const()?;
        let value = match ty.required() {
            _ if fixed.is_none() => Value::Null,
            Type::Text | Type::Symbol(_) | Type::Enum(_) => Value::text(fixed.as_str()?),
            number if number.bounds().is_some() && fixed.is_integer() => Value::Int(fixed.as_i64()?),
            _ => return None,
        };
        let has_order = ty.bounds().is_some() && !value.is_null();
        let test = test_of(comparison.op)
            .filter(|test| has_order || matches!(test, Test::Equal | Test::NotEqual))?;
        Some(Condition::Compares(place, test, value))
    }
}

fn test_of(operator: BinOpKind) -> Option<Test> {
    Some(match operator {
        BinOpKind::Eq => Test::Equal,
        BinOpKind::Ne => Test::NotEqual,
        BinOpKind::Lt => Test::Less,
        BinOpKind::Lte => Test::AtMost,
        BinOpKind::Gt => Test::Greater,
        BinOpKind::Gte => Test::AtLeast,
        _ => return None,
    })
}

/// A quantity is words, and so is true even at zero.
pub fn falsy_values(ty: &Type) -> Vec<Value> {
    let own = match ty.required() {
        Type::Bool => Some(Value::Bool(false)),
        number @ (Type::Int(_) | Type::Instant(_)) => {
            number.bounds().filter(|range| range.holds(0)).map(|_| Value::Int(0))
        }
        Type::Text | Type::Symbol(_) => Some(Value::text("")),
        Type::Record(record) if record.fields.is_empty() => Some(Value::record(Vec::new())),
        collection => collection.cleared(),
    };
    own.into_iter().chain(ty.is_optional().then_some(Value::Null)).collect()
}
