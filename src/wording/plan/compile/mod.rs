//! Compiles a template's syntax tree to parts, if all of it is plain. Anything else is left to the engine.

mod conditions;
mod holes;
mod macros;

use std::cell::{Cell, RefCell};

use minijinja::Value as Jinja;
use minijinja::machinery::ast::{BinOpKind, CallArg, Expr, Filter, ForLoop, Stmt};

pub use conditions::falsy_values;

use super::state_read::StateRead;
use super::{Each, Hole, PlanPart, ValuePlace, push_text, trim};
use crate::check::{Contract, PathId, StateField};
use crate::value::Type;
use crate::wording::context::Variables;
use crate::wording::engine::{Engine, THEME, Template, variable_name};
use crate::wording::quantities::Quantities;
use crate::wording::slot::Slot;
use crate::wording::template_text::TemplateText;
use macros::MacroScope;

/// A longer text that an expression works out is not kept.
const LONGEST_FIXED_TEXT: usize = 1024;

/// What one plan words.
pub struct PlanSubject<'s> {
    pub slot: &'s Slot,
    pub path: Option<PathId>,
    /// The variables that are the same for all its steps: `field`, `kind`, `first` and `last`.
    pub fixed: Variables<'s>,
}

/// Gives the plan and the parts of the state that it reads, or nothing if the template is not plain. `tree` is the
/// syntax tree of `text`.
pub fn compile(
    contract: &Contract,
    engine: &Engine,
    quantities: &Quantities,
    (text, tree): (&TemplateText, &Stmt),
    PlanSubject { slot, path, fixed }: PlanSubject,
) -> Option<(Vec<PlanPart>, Vec<StateRead>)> {
    let operands = slot.operands(contract, path)?;
    let shared = Shared::default();
    let Stmt::Template(template) = tree else { unreachable!("the root of a tree is a template") };
    let compile = |read_count: usize| {
        let mut variables: Vec<_> =
            operands.iter().map(|(name, ty)| (name.to_string(), (*ty).clone())).collect();
        variables.resize(operands.len() + read_count, (String::new(), Type::Unknown));
        shared.inlined.set(0);
        let mut compiler = Compiler {
            engine,
            text,
            quantities,
            state: if *slot == Slot::Initial { &[] } else { &contract.state },
            shared: &shared,
            fixed: fixed.clone(),
            inner_names: slot.inner_names(contract),
            scope: MacroScope::of_phrasing(&template.children)?,
            operands: operands.len(),
            outside_loops: variables.len(),
            outermost_in_reach: 0,
            variables,
            known: Vec::new(),
            is_in_loop: false,
        };
        compiler.block(&template.children)
    };
    let mut parts = compile(0)?;
    // The variables of loops come after the parts of the state, whose number is known only now.
    let read_count = shared.state_reads.borrow().len();
    if read_count > 0 {
        parts = compile(read_count)?;
    }
    trim(&mut parts);
    Some((parts, shared.state_reads.into_inner())).filter(|(_, all)| all.len() == read_count)
}

/// What a phrasing and the macros inside it have in common.
#[derive(Default)]
struct Shared {
    state_reads: RefCell<Vec<StateRead>>,
    inlined: Cell<usize>,
}

struct Compiler<'c> {
    engine: &'c Engine,
    text: &'c TemplateText,
    quantities: &'c Quantities,
    /// The fields that it may read.
    state: &'c [StateField],
    shared: &'c Shared,
    fixed: Vec<(&'c str, Jinja)>,
    inner_names: Vec<&'c str>,
    scope: MacroScope,
    /// The operands, then the parts of the state, and then the variables of loops.
    variables: Vec<(String, Type)>,
    operands: usize,
    outside_loops: usize,
    /// A loop inside a loop may run only over a part of the outer one's member, so that the work stays linear.
    outermost_in_reach: usize,
    /// What the enclosing conditions have shown about each place.
    known: Vec<(ValuePlace, Established)>,
    is_in_loop: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Established {
    NotNull,
    Truthy,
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

impl Compiler<'_> {
    fn block(&mut self, statements: &[Stmt]) -> Option<Vec<PlanPart>> {
        let mut parts = Vec::new();
        statements.iter().try_for_each(|statement| self.statement(statement, &mut parts))?;
        Some(parts)
    }

    fn statement(&mut self, statement: &Stmt, parts: &mut Vec<PlanPart>) -> Option<()> {
        match statement {
            Stmt::FromImport(_) if self.scope.has_read(statement) => Some(()),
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

    fn printed(&mut self, expr: &Expr, parts: &mut Vec<PlanPart>) -> Option<()> {
        if let Some(part) =
            self.inner(expr).or_else(|| self.hole(expr).map(PlanPart::Hole)).or_else(|| self.list(expr))
        {
            parts.push(part);
            return Some(());
        }
        if let Some(inlined) = self.inlined(expr).or_else(|| self.inflected(expr)) {
            return inlined.into_iter().try_for_each(|part| match part {
                PlanPart::Text(text) => push_text(parts, &text),
                part => {
                    parts.push(part);
                    Some(())
                }
            });
        }
        match expr {
            _ if self.loop_attribute(expr) == Some("index") && !self.has_words_for_numbers() => {
                parts.push(PlanPart::RoundNumber);
                Some(())
            }
            Expr::Const(fixed) if fixed.value.as_str().is_some() => push_text(parts, fixed.value.as_str()?),
            Expr::Var(_) => push_text(parts, self.constant(expr)?.as_str()?),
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

    /// Whether `~` makes the same text of this as `{{ … }}` does. For a text, a boolean or null, it does not.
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
            (is_of_book && self.is_free(name)) || self.fixed_value(name).is_some()
        };
        let context =
            template.facts.names.iter().all(is_fixed).then(|| Jinja::from_pairs(self.fixed.clone()))?;
        self.engine.try_render(template, context)
    }

    /// The value of an expression that is the same for every step: a literal, a fixed variable or a theme's text.
    fn constant(&self, expr: &Expr) -> Option<Jinja> {
        match expr {
            Expr::Const(fixed) => Some(fixed.value.clone()),
            Expr::Var(name) => self.fixed_value(name.id).cloned(),
            Expr::GetAttr(get) if matches!(&get.expr, Expr::Var(name) if name.id == THEME && self.is_free(THEME)) => {
                self.engine.words.theme.as_ref()?.get(get.name).map(Jinja::from)
            }
            _ => None,
        }
    }

    fn fixed_value(&self, name: &str) -> Option<&Jinja> {
        let (_, value) = self.fixed.iter().rfind(|(known, _)| *known == name)?;
        (self.variable(name).is_none() && !self.inner_names.contains(&name)).then_some(value)
    }

    /// Whether the name is left to the book: no variable, inner clause or macro has it.
    fn is_free(&self, name: &str) -> bool {
        self.variable(name).is_none()
            && !self.inner_names.contains(&name)
            && self.fixed_value(name).is_none()
            && !self.is_macro(name)
    }

    /// Whether `{{ n }}` may print something other than digits.
    fn has_words_for_numbers(&self) -> bool {
        let words = &self.engine.words;
        words.style.is_unquoted && words.values.keys().any(|key| key.parse::<i64>().is_ok())
    }

    /// A macro's parameter hides an operand, and the variable of a loop hides both.
    fn variable(&self, name: &str) -> Option<(ValuePlace, Type)> {
        let at = self.variables.iter().rposition(|(known, _)| known == name);
        let found = match self.scope.parameter(name) {
            Some(parameter) if at.is_none_or(|at| at < self.operands) => parameter.clone(),
            _ => at.map(|at| (ValuePlace::of(at), self.variables[at].1.clone())),
        };
        found.filter(|_| !(self.is_in_loop && name == "loop"))
    }

    fn inner(&self, expr: &Expr) -> Option<PlanPart> {
        let Expr::Var(name) = expr else { return None };
        let at = self.inner_names.iter().position(|known| *known == name.id);
        at.filter(|_| self.variable(name.id).is_none() && !self.is_in_loop).map(PlanPart::Inner)
    }

    fn each(&self, over: ValuePlace, body: Vec<PlanPart>, empty: Vec<PlanPart>) -> Option<PlanPart> {
        let is_filled = self.known.contains(&(over.clone(), Established::Truthy));
        let each = Each { over, variable: self.variables.len(), body, empty: (!is_filled).then_some(empty) };
        (each.over.variable >= self.outermost_in_reach).then(|| PlanPart::Each(Box::new(each)))
    }

    fn for_loop(&mut self, each: &ForLoop) -> Option<PlanPart> {
        let name = |expr: &Expr| variable_name(expr).map(String::from);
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
}
