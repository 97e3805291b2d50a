//! Compiles a call of a macro as if its body stood there.

use minijinja::machinery::ast::{CallArg, Expr, Stmt};

use super::Compiler;
use crate::value::Type;
use crate::wording::engine::{OWN_MACROS, variable_name};
use crate::wording::plan::{PlanPart, ValuePlace};

/// How many calls one phrasing may copy in. A macro may call itself, or many others.
const MOST_CALLS: usize = 64;

/// The macros that a template or file has imported or defined, and the parameters of the one at hand.
#[derive(Default)]
pub struct MacroScope {
    macros: Vec<Imported>,
    /// Where the imports start in the template.
    imports: Vec<u32>,
    /// Each parameter, with the value that it stands for. It has none if its argument was a constant.
    parameters: Vec<(String, Option<(ValuePlace, Type)>)>,
    /// A phrasing can call its book's macros with no import.
    is_phrasing: bool,
}

#[derive(Clone)]
struct Imported {
    alias: String,
    file: String,
    name: String,
}

impl MacroScope {
    /// The scope of a phrasing, which holds only the imports that come before all else.
    pub fn of_phrasing(statements: &[Stmt]) -> Option<MacroScope> {
        let mut scope = MacroScope { is_phrasing: true, ..MacroScope::default() };
        let mut leading = statements.iter().take_while(|statement| {
            !matches!(statement, Stmt::EmitExpr(_) | Stmt::IfCond(_) | Stmt::ForLoop(_))
        });
        leading.try_for_each(|statement| scope.read("", statement))?;
        Some(scope)
    }

    /// Gives nothing if the file does more than import and define macros.
    fn of_file(file: &str, statements: &[Stmt]) -> Option<MacroScope> {
        let mut scope = MacroScope::default();
        statements.iter().try_for_each(|statement| scope.read(file, statement))?;
        Some(scope)
    }

    fn read(&mut self, file: &str, statement: &Stmt) -> Option<()> {
        let name_of = |expr: &Expr| variable_name(expr).map(String::from);
        match statement {
            Stmt::EmitRaw(_) => {}
            Stmt::Macro(declared) => {
                self.macros.push(Imported {
                    alias: declared.name.into(),
                    file: file.into(),
                    name: declared.name.into(),
                });
            }
            Stmt::FromImport(import) => {
                let file = import.expr.as_const()?.as_str()?.trim_end_matches(".jinja").to_string();
                for (name, alias) in &import.names {
                    let alias = name_of(alias.as_ref().unwrap_or(name))?;
                    self.macros.push(Imported { alias, file: file.clone(), name: name_of(name)? });
                }
                self.imports.push(import.span().start_offset);
            }
            _ => return None,
        }
        Some(())
    }

    pub fn has_read(&self, statement: &Stmt) -> bool {
        self.is_phrasing
            && matches!(statement, Stmt::FromImport(import) if self.imports.contains(&import.span().start_offset))
    }

    pub fn parameter(&self, name: &str) -> Option<&Option<(ValuePlace, Type)>> {
        self.parameters.iter().find(|(known, _)| known == name).map(|(_, place)| place)
    }
}

impl Compiler<'_> {
    fn macro_named(&self, name: &str) -> Option<Imported> {
        let imported = self.scope.macros.iter().rfind(|one| one.alias == name).cloned();
        let is_of_book = self.scope.is_phrasing && self.engine.has_own_macro(name);
        imported.or_else(|| {
            is_of_book.then(|| Imported { alias: name.into(), file: OWN_MACROS.into(), name: name.into() })
        })
    }

    pub(super) fn is_macro(&self, name: &str) -> bool {
        self.macro_named(name).is_some()
    }

    /// The parts of a macro's body, if this expression calls one and each argument names a value or is a constant.
    pub(super) fn inlined(&self, expr: &Expr) -> Option<Vec<PlanPart>> {
        let Expr::Call(call) = expr else { return None };
        let Expr::Var(called) = &call.expr else { return None };
        let is_hidden = self.variable(called.id).is_some() || self.fixed_value(called.id).is_some();
        self.inline(&self.macro_named(called.id).filter(|_| !is_hidden)?, &call.args)
    }

    fn inline(&self, called: &Imported, args: &[CallArg]) -> Option<Vec<PlanPart>> {
        let calls = self.shared.inlined.get() + 1;
        if calls > MOST_CALLS {
            return None;
        }
        self.shared.inlined.set(calls);
        let text = self.engine.macro_file(&called.file)?;
        let Stmt::Template(file) = self.engine.parse(text).ok()? else { return None };
        let mut scope = MacroScope::of_file(&called.file, &file.children)?;
        let origin = scope.macros.iter().rfind(|one| one.alias == called.name)?;
        if origin.file != called.file {
            return self.inline(origin, args);
        }
        let declared = file.children.iter().rev().find_map(|statement| match statement {
            Stmt::Macro(declared) if declared.name == called.name => Some(declared),
            _ => None,
        })?;
        // It sees what the phrasing was given, and not what its caller has bound since.
        let mut fixed = self.fixed.clone();
        fixed.retain(|(name, _)| self.scope.parameter(name).is_none());
        let mut variables = self.variables.clone();
        variables[self.operands..].iter_mut().for_each(|(name, _)| name.clear());
        let required = declared.args.len() - declared.defaults.len();
        for (at, parameter) in declared.args.iter().enumerate() {
            let Expr::Var(name) = parameter else { return None };
            let value = match args.get(at) {
                Some(CallArg::Pos(value)) => value,
                Some(_) => return None,
                None => declared
                    .defaults
                    .get(at.checked_sub(required)?)
                    .filter(|one| matches!(one, Expr::Const(_)))?,
            };
            let constant = self.constant(value);
            let place = if constant.is_some() { None } else { Some(self.place(value)?) };
            fixed.extend(constant.map(|constant| (name.id, constant)));
            scope.parameters.push((name.id.into(), place));
        }
        let known = self.known.clone();
        let mut body = Compiler {
            text,
            fixed,
            inner_names: Vec::new(),
            scope,
            variables,
            known,
            is_in_loop: false,
            ..*self
        };
        (args.len() <= declared.args.len()).then(|| body.block(&declared.body))?
    }
}
