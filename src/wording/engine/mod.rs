//! minijinja, set up so that a value's text is never in doubt, and a template can neither read files nor exhaust time
//! or memory.

mod bounds;
mod collection;
mod explain;
mod facts;
mod inflect;
mod library;
mod macros;
mod names;
mod print;
mod rewrite;
mod template;
mod words;

use std::io;
use std::sync::Arc;

use minijinja::machinery::ast::{Expr, Stmt};
use minijinja::machinery::{parse, parse_expr};
use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value as Jinja};

pub use bounds::FILTERS;
pub use collection::for_guard;
pub use macros::OWN_MACROS;
pub use print::{WordedValue, data_text};
pub use rewrite::{Quoting, variable_name};
pub use template::Template;
pub use words::{THEME, Words, is_phrase_character, is_word_character};

use super::builtin::BuiltIn;
use super::template_text::TemplateText;
use crate::diagnostic::Diagnostic;
use crate::edition::Edition;
use crate::limits::{RENDERED_BYTES, TEMPLATE_BYTES, TEMPLATE_FUEL};
use crate::value::visible::is_plain_text;
use macros::Macros;
use print::{EACH_UNQUOTED, UNQUOTED};
use rewrite::Rewriter;

/// The name of a template that the engine does not keep.
const UNKEPT: &str = "#";

pub struct Engine {
    environment: Environment<'static>,
    templates: usize,
    macros: Macros,
    pub words: Arc<Words>,
}

/// Refuses a long template, since the parser recurses over a chain of operators and could overflow the stack.
fn check_length(text: &TemplateText) -> Result<(), Diagnostic> {
    if text.source.len() <= TEMPLATE_BYTES {
        return Ok(());
    }
    let message = format!("this template passes the limit of {TEMPLATE_BYTES} bytes");
    Err(Diagnostic::at(&text.span(), message).hint("split it into several rules or steps"))
}

impl Engine {
    pub fn new(edition: Edition) -> Result<Engine, Diagnostic> {
        let failed = |error: minijinja::Error| Diagnostic::new(format!("internal error: {error}"));
        let mut environment = Environment::new();
        environment.set_syntax(SyntaxConfig::builder().keep_trailing_newline(true).build().map_err(failed)?);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.set_fuel(Some(TEMPLATE_FUEL));
        environment.set_debug(true);
        // Strict mode lets through only the undefined value of an `if` with no `else`, which prints nothing.
        environment.set_formatter(|out, _, value| {
            if value.is_undefined() { Ok(()) } else { Ok(out.write_str(&print::print(value)?)?) }
        });
        environment.add_filter("raw_lines", print::raw_lines);
        environment.add_test("plain_text", |value: &Jinja| value.as_str().is_some_and(is_plain_text));
        bounds::install(&mut environment);
        for (name, source) in BuiltIn::of(edition).macros {
            environment.add_template(name, source).map_err(failed)?;
        }
        let mut engine =
            Engine { environment, templates: 0, macros: Macros::default(), words: Arc::default() };
        engine.set_words(Words::default());
        Ok(engine)
    }

    pub fn set_words(&mut self, words: Words) {
        self.words = Arc::new(words);
        let words = self.words.clone();
        self.environment.add_filter("bare", move |value: &Jinja| print::bare(&words, value));
        let words = self.words.clone();
        let listed = move |items: &Jinja, last: Option<&str>| print::listed(&words, items, last);
        self.environment.add_filter("listed", listed);
        let words = self.words.clone();
        self.environment.add_filter(UNQUOTED, move |value: &Jinja| print::unquoted(&words, value));
        let words = self.words.clone();
        self.environment.add_filter(EACH_UNQUOTED, move |items: &Jinja| {
            items.try_iter()?.map(|item| print::unquoted(&words, &item)).collect::<Result<Jinja, _>>()
        });
        inflect::install(&mut self.environment, &self.words);
        if let Some(texts) = &self.words.theme {
            self.environment.add_global(THEME, Jinja::from_pairs(texts.clone()));
        }
    }

    pub fn parse<'t>(&self, text: &'t TemplateText) -> Result<Stmt<'t>, Diagnostic> {
        check_length(text)?;
        parse(&text.source, UNKEPT, self.environment.syntax().clone())
            .map_err(|error| text.explain(&error, error.range()))
    }

    pub fn parse_guard(text: &TemplateText) -> Result<Expr<'_>, Diagnostic> {
        check_length(text)?;
        parse_expr(&text.source)
            .map_err(|error| text.explain(&error, error.range()).hint("write an expression, with no `{{ }}`"))
    }

    fn rewritten(
        &self,
        text: &TemplateText,
        quoting: Quoting,
        write: impl FnOnce(&mut Rewriter) -> Result<(), Diagnostic>,
    ) -> Result<Template, Diagnostic> {
        let mut rewriter = Rewriter::new(text, &self.words, quoting);
        write(&mut rewriter)?;
        let Rewriter { source, origins, facts, .. } = rewriter;
        Ok(Template { text: text.clone(), facts, name: UNKEPT.into(), bounded: source, origins })
    }

    /// Makes one expression of a phrasing into a template that prints it.
    pub fn printing(&self, text: &TemplateText, expr: &Expr) -> Result<Template, Diagnostic> {
        self.rewritten(text, Quoting::AsStyled, |rewriter| rewriter.printed(expr))
    }

    /// Makes one expression into a template that tests it, for [`Engine::holds`].
    pub fn testing(&self, text: &TemplateText, expr: &Expr) -> Result<Template, Diagnostic> {
        self.rewritten(text, Quoting::Always, |rewriter| rewriter.condition(expr))
    }

    /// Checks a template that is seldom rendered, and is compiled again each time.
    pub fn prepare(
        &self,
        text: &TemplateText,
        variables: &[&str],
        quoting: Quoting,
    ) -> Result<Template, Diagnostic> {
        let tree = self.parse(text)?;
        let mut template = self.rewritten(text, quoting, |rewriter| rewriter.statement(&tree))?;
        self.macros.supply(&mut template, variables);
        let compiled = self.environment.template_from_named_str(UNKEPT, &template.bounded);
        let used = compiled.map_err(|error| template.explain(&error))?.undeclared_variables(false);
        self.check_names(template, used, variables)
    }

    /// Adds a template that is no phrasing, and so always quotes a text.
    pub fn add(&mut self, text: &TemplateText, variables: &[&str]) -> Result<Template, Diagnostic> {
        self.add_quoting(text, variables, Quoting::Always)
    }

    pub fn add_quoting(
        &mut self,
        text: &TemplateText,
        variables: &[&str],
        quoting: Quoting,
    ) -> Result<Template, Diagnostic> {
        let tree = self.parse(text)?;
        self.keep(self.rewritten(text, quoting, |rewriter| rewriter.statement(&tree))?, variables)
    }

    /// Checks a template, and keeps it compiled.
    pub fn keep(&mut self, mut template: Template, variables: &[&str]) -> Result<Template, Diagnostic> {
        self.templates += 1;
        template.name = format!("#{}", self.templates);
        self.macros.supply(&mut template, variables);
        self.compile(template, variables)
    }

    fn compile(&mut self, template: Template, variables: &[&str]) -> Result<Template, Diagnostic> {
        let added = self.environment.add_template_owned(template.name.clone(), template.bounded.clone());
        let compiled = added.and_then(|()| self.environment.get_template(&template.name));
        let used = compiled.map_err(|error| template.explain(&error))?.undeclared_variables(false);
        self.check_names(template, used, variables)
    }

    pub fn render(&self, template: &Template, context: Jinja) -> Result<String, Diagnostic> {
        self.run(template, context).map_err(|error| template.explain(&error))
    }

    /// Renders for values that no row has, and gives nothing on a fault. Finding a fault's place is costly.
    pub fn try_render(&self, template: &Template, context: Jinja) -> Option<String> {
        self.run(template, context).ok()
    }

    /// The fault of a template that asks for a form which the book lacks. Any other is passed over.
    pub fn missing_form(&self, template: &Template, context: Jinja) -> Option<Diagnostic> {
        let error = self.run(template, context).err()?;
        inflect::missing_form(&error).map(|_| template.explain(&error))
    }

    pub fn holds(&self, guard: &Template, context: Jinja) -> Result<bool, Diagnostic> {
        self.render(guard, context).map(|text| !text.is_empty())
    }

    fn run(&self, template: &Template, context: Jinja) -> Result<String, minijinja::Error> {
        match &*template.name {
            UNKEPT => {
                render_bounded(&self.environment.template_from_named_str(UNKEPT, &template.bounded)?, context)
            }
            name => render_bounded(&self.environment.get_template(name)?, context),
        }
    }
}

fn render_bounded(template: &minijinja::Template, context: Jinja) -> Result<String, minijinja::Error> {
    struct Bounded(Vec<u8>);
    impl io::Write for Bounded {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            if self.0.len() + bytes.len() > RENDERED_BYTES {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            self.0.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut out = Bounded(Vec::new());
    template.render_captured_to(context, &mut out)?;
    Ok(String::from_utf8(out.0).expect("the engine writes only whole strings"))
}
