//! Writes a template's syntax tree out again with its bounds in place, and refuses what is not offered.

mod expr;

use std::ops::Range;

use minijinja::machinery::Span;
use minijinja::machinery::ast::{Expr, IfCond, Macro, Stmt};

use super::bounds::{INDEXED, is_listed};
use super::facts::Facts;
use super::print::UNQUOTED;
use super::words::Words;
use crate::diagnostic::{Diagnostic, closest};
use crate::wording::template_text::TemplateText;

pub const NO_CARRYING: &str = "a loop cannot carry a value; use filters such as `sum`, `select` and `join`";

/// Whether a text that is printed keeps its quotes.
#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    Always,
    /// As the book's `style` says, which holds for phrasings.
    AsStyled,
}

pub struct Rewriter<'t> {
    text: &'t TemplateText,
    words: &'t Words,
    is_unquoted: bool,
    pub source: String,
    /// For each expression, its range in the new source and in the author's.
    pub origins: Vec<(Range<usize>, Range<usize>)>,
    pub facts: Facts,
    depth: usize,
    /// Inside a macro or a block whose text is kept as a value.
    is_captured: bool,
}

/// What becomes of an expression's value.
#[derive(Clone, Copy, PartialEq)]
enum Usage {
    Printed,
    Compared,
    Other,
}

type Emitted = Result<(), Diagnostic>;

/// The name, if the expression is a variable and nothing more.
pub fn variable_name<'t>(expr: &Expr<'t>) -> Option<&'t str> {
    if let Expr::Var(name) = expr { Some(name.id) } else { None }
}

fn range(span: Span) -> Range<usize> {
    span.start_offset as usize..span.end_offset as usize
}

impl<'t> Rewriter<'t> {
    pub fn new(text: &'t TemplateText, words: &'t Words, quoting: Quoting) -> Self {
        Rewriter {
            text,
            words,
            is_unquoted: quoting == Quoting::AsStyled && words.style.is_unquoted,
            source: String::new(),
            origins: Vec::new(),
            facts: Facts { spells: text.source.contains("spelled"), ..Facts::default() },
            depth: 0,
            is_captured: false,
        }
    }

    fn push(&mut self, text: &str) {
        self.source.push_str(text);
    }

    fn refuse(&self, span: Span, message: String, hint: impl Into<String>) -> Diagnostic {
        Diagnostic::at(&self.text.span_of(range(span)), message).hint(hint)
    }

    fn check_listed(&self, what: &str, name: &str, listed: &[&'static str], span: Span) -> Emitted {
        if listed.iter().any(|names| is_listed(names, name)) {
            return Ok(());
        }
        let names = || listed.iter().flat_map(|names| names.split(' '));
        let hint = match closest(name, names()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("the {what}s are {}", names().collect::<Vec<_>>().join(", ")),
        };
        Err(self.refuse(span, format!("templates have no {what} `{name}`"), hint))
    }

    /// A template that prints something if, and only if, the expression is true.
    pub fn condition(&mut self, test: &Expr) -> Emitted {
        self.push("{% if ");
        self.expr(test, Usage::Other)?;
        self.push(" %}yes{% endif %}");
        Ok(())
    }

    pub fn printed(&mut self, expr: &Expr) -> Emitted {
        self.push("{{ ");
        self.expr(expr, if self.is_captured { Usage::Other } else { Usage::Printed })?;
        if self.is_unquoted {
            self.source += &format!("|{UNQUOTED}");
        }
        self.push(" }}");
        Ok(())
    }

    pub fn statement(&mut self, statement: &Stmt) -> Emitted {
        let (tag, span) = match statement {
            Stmt::Template(template) => return self.body(&template.children),
            Stmt::EmitExpr(emit) => return self.printed(&emit.expr),
            Stmt::EmitRaw(raw) => {
                self.raw(raw.raw);
                return Ok(());
            }
            Stmt::AutoEscape(block) => ("autoescape", block.span()),
            Stmt::Block(block) => ("block", block.span()),
            Stmt::Do(block) => ("do", block.span()),
            Stmt::Extends(block) => ("extends", block.span()),
            Stmt::Include(block) => ("include", block.span()),
            offered => {
                self.push("{% ");
                self.tag(offered)?;
                self.push(" %}");
                return Ok(());
            }
        };
        let hint = "templates read no files, and their tags are if, for, set, with, macro, call, filter, import, from and raw";
        Err(self.refuse(span, format!("templates have no tag `{tag}`"), hint))
    }

    fn raw(&mut self, text: &str) {
        self.facts.printed_texts.insert(text.into());
        if text.contains(['{', '\r']) {
            self.source += &format!("{{{{ {} }}}}", expr::constant(&text.into()));
        } else {
            self.push(text);
        }
    }

    fn body(&mut self, statements: &[Stmt]) -> Emitted {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    /// Closes the open tag, writes its body, and opens the next tag.
    fn block(&mut self, statements: &[Stmt], next_tag: &str) -> Emitted {
        self.push(" %}");
        self.body(statements)?;
        self.push("{% ");
        self.push(next_tag);
        Ok(())
    }

    fn captured_block(&mut self, statements: &[Stmt], next_tag: &str) -> Emitted {
        let outer = std::mem::replace(&mut self.is_captured, true);
        self.block(statements, next_tag)?;
        self.is_captured = outer;
        Ok(())
    }

    /// Writes all that stands between the statement's first `{%` and its last `%}`.
    fn tag(&mut self, statement: &Stmt) -> Emitted {
        match statement {
            Stmt::IfCond(choice) => self.choice(choice),
            Stmt::ForLoop(each) => {
                self.push("for ");
                self.target(&each.target)?;
                self.push(" in ");
                self.through(INDEXED, &each.iter, Usage::Other)?;
                if let Some(filter) = &each.filter_expr {
                    self.push(" if ");
                    self.expr(filter, Usage::Other)?;
                }
                self.push(if each.recursive { " recursive" } else { "" });
                if each.else_body.is_empty() {
                    return self.block(&each.body, "endfor");
                }
                self.block(&each.body, "else")?;
                self.block(&each.else_body, "endfor")
            }
            Stmt::WithBlock(with) => {
                self.push("with ");
                self.each(&with.assignments, |out, (target, value)| out.assignment(target, value))?;
                self.block(&with.body, "endwith")
            }
            Stmt::Set(set) => {
                self.push("set ");
                self.assignment(&set.target, &set.expr)
            }
            Stmt::SetBlock(set) => {
                self.push("set ");
                self.target(&set.target)?;
                if let Some(filter) = &set.filter {
                    self.push("|");
                    self.expr(filter, Usage::Other)?;
                }
                self.captured_block(&set.body, "endset")
            }
            Stmt::FilterBlock(block) => {
                self.push("filter ");
                self.expr(&block.filter, Usage::Other)?;
                self.captured_block(&block.body, "endfilter")
            }
            Stmt::Macro(declared) => {
                self.source += &format!("macro {}", declared.name);
                self.parameters(declared)?;
                self.captured_block(&declared.body, "endmacro")
            }
            Stmt::CallBlock(block) => {
                self.push("call");
                self.parameters(&block.macro_decl)?;
                self.call(&block.call.expr, &block.call.args)?;
                self.captured_block(&block.macro_decl.body, "endcall")
            }
            Stmt::Import(import) => {
                self.push("import ");
                self.imported(&import.expr)?;
                self.push(" as ");
                self.target(&import.name)
            }
            Stmt::FromImport(import) => {
                self.push("from ");
                self.imported(&import.expr)?;
                self.push(" import ");
                self.each(&import.names, |out, (name, alias)| {
                    out.target(name)?;
                    out.push(" as ");
                    out.target(alias.as_ref().unwrap_or(name))
                })
            }
            other => self.statement(other),
        }
    }

    /// Writes the name of an imported file, which the author may give with or without `.jinja`.
    fn imported(&mut self, file: &Expr) -> Emitted {
        let name = file.as_const().and_then(|name| name.as_str().map(String::from));
        let Some(name) = name else { return self.expr(file, Usage::Other) };
        let name = name.strip_suffix(".jinja").unwrap_or(&name);
        self.facts.imports.insert(name.into());
        self.push(&expr::constant(&name.into()));
        Ok(())
    }

    fn choice(&mut self, mut choice: &IfCond) -> Emitted {
        self.push("if ");
        loop {
            self.expr(&choice.expr, Usage::Other)?;
            let [Stmt::IfCond(next)] = &choice.false_body[..] else { break };
            self.block(&choice.true_body, "elif ")?;
            choice = next;
        }
        self.block(&choice.true_body, "else")?;
        self.block(&choice.false_body, "endif")
    }

    fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T) -> Emitted,
    ) -> Emitted {
        items.into_iter().enumerate().try_for_each(|(at, item)| {
            self.push(if at == 0 { "" } else { ", " });
            write(self, item)
        })
    }

    fn assignment(&mut self, target: &Expr, value: &Expr) -> Emitted {
        self.target(target)?;
        self.push(" = ");
        self.expr(value, Usage::Other)
    }

    fn target(&mut self, target: &Expr) -> Emitted {
        let names = match target {
            Expr::Var(name) => {
                self.push(name.id);
                return Ok(());
            }
            Expr::List(list) => &list.items,
            Expr::Tuple(tuple) => &tuple.items,
            _ => {
                return Err(self.refuse(target.span(), "only a name can be set".into(), NO_CARRYING));
            }
        };
        self.push("(");
        self.each(names, Self::target)?;
        self.push(",)");
        Ok(())
    }

    fn parameters(&mut self, declared: &Macro) -> Emitted {
        let required = declared.args.len().saturating_sub(declared.defaults.len());
        self.push("(");
        self.each(declared.args.iter().enumerate(), |out, (at, name)| match at.checked_sub(required) {
            Some(default) => out.assignment(name, &declared.defaults[default]),
            None => out.target(name),
        })?;
        self.push(") ");
        Ok(())
    }
}
