//! minijinja, set up so that data is printed beyond doubt and a template can reach nothing.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::ValueKind;
use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior, Value as Jinja};

use super::builtin::BuiltIn;
use super::context::Worded;
use super::watch::Watch;
use crate::diagnostic::{Diagnostic, Error, Span, closest, suggestion};
use crate::edition::Edition;
use crate::input::yaml::Node;
use crate::limits::{RENDERED_BYTES, TEMPLATE_BYTES, TEMPLATE_FUEL};
use crate::value::visible::{self, is_plain_text, quoted};

/// The source of a template, and where it was written.
#[derive(Clone)]
pub struct Text {
    pub source: Arc<str>,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Node(Node),
    Span(Span),
}

impl Text {
    pub fn from_node(node: &Node, errors: &mut Error) -> Option<Text> {
        let source = node.text(errors)?;
        if node.is_cut_by_comment() {
            node.refuse(
                "YAML takes the rest of this line, from `#`, for a comment",
                "put the text in quotes, or a space after the `#`",
                errors,
            );
            return None;
        }
        Some(Text { source: source.into(), place: Place::Node(node.clone()) })
    }

    pub fn at(source: &str, span: &Span) -> Text {
        Text { source: source.into(), place: Place::Span(span.clone()) }
    }

    pub fn span(&self) -> Span {
        match &self.place {
            Place::Node(node) => node.span(),
            Place::Span(span) => span.clone(),
        }
    }

    /// Quoting and folding move text about, so a part is found again by searching the file.
    fn span_of(&self, part: std::ops::Range<usize>) -> Span {
        let whole = self.span();
        let found = self.source.get(part.clone()).filter(|text| !text.trim().is_empty()).and_then(|text| {
            let (start, earlier) = (whole.range().start, self.source[..part.start].matches(text).count());
            let (offset, _) = whole.source.text[start..].match_indices(text).nth(earlier)?;
            (offset <= 2 * self.source.len() + 80)
                .then(|| whole.source.span(start + offset..start + offset + text.len()))
        });
        found.unwrap_or(whole)
    }

    /// The engine recurses over a chain of operators, however long.
    fn check_length(&self) -> Result<(), Diagnostic> {
        if self.source.len() <= TEMPLATE_BYTES {
            return Ok(());
        }
        let message = format!("this template passes the limit of {TEMPLATE_BYTES} bytes");
        Err(Diagnostic::at(&self.span(), message).hint("split it into several rules or steps"))
    }

    fn explain(&self, name: &str, error: &minijinja::Error) -> Diagnostic {
        let span = error
            .range()
            .filter(|_| error.name() == Some(name))
            .map_or_else(|| self.span(), |part| self.span_of(part));
        let detail =
            error.detail().map_or(error.kind().to_string(), |detail| format!("{}: {detail}", error.kind()));
        let (message, hint) = match error.kind() {
            ErrorKind::OutOfFuel => {
                (format!("this template passes the limit of {TEMPLATE_FUEL} fuel"), "use fewer loops")
            }
            ErrorKind::WriteFailure => (
                format!("this template's text passes the limit of {} MiB", RENDERED_BYTES >> 20),
                "make it shorter",
            ),
            ErrorKind::SyntaxError => {
                (format!("template {detail}"), "a value goes in `{{ … }}` and a statement in `{% … %}`")
            }
            ErrorKind::TemplateNotFound => {
                (format!("this template fails: {detail}"), "templates read no files")
            }
            _ => (
                format!("this template fails: {detail}"),
                "it must work for every value; limit it with `when`",
            ),
        };
        Diagnostic::at(&span, message).hint(hint)
    }
}

pub struct Template {
    name: String,
    pub text: Text,
}

/// The words that printing itself needs.
#[derive(Default)]
pub struct Words {
    pub values: BTreeMap<String, String>,
    pub list: String,
    pub list_last: String,
}

pub struct Engine {
    environment: Environment<'static>,
    templates: usize,
}

impl Engine {
    pub fn new(edition: Edition, words: Words) -> Result<Engine, Diagnostic> {
        let failed = |error: minijinja::Error| Diagnostic::new(format!("internal error: {error}"));
        let mut environment = Environment::new();
        environment.set_syntax(SyntaxConfig::builder().keep_trailing_newline(true).build().map_err(failed)?);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.set_fuel(Some(TEMPLATE_FUEL));
        environment.set_debug(true);
        environment.remove_global("debug");
        // With it a loop can double a list, which fuel does not pay for until memory is gone.
        environment.remove_global("namespace");
        let words = Arc::new(words);
        // Strict mode lets through only the undefined value of an `if` with no `else`, which prints nothing.
        environment.set_formatter(|out, _, value| {
            if value.is_undefined() { Ok(()) } else { Ok(out.write_str(&print(value)?)?) }
        });
        let for_bare = words.clone();
        environment.add_filter("bare", move |value: &Jinja| bare(&for_bare, value));
        environment
            .add_filter("listed", move |items: &Jinja, last: Option<&str>| listed(&words, items, last));
        environment.add_filter("raw_lines", raw_lines);
        environment.add_test("plain_text", |value: &Jinja| value.as_str().is_some_and(is_plain_text));
        BuiltIn::of(edition)
            .macros
            .iter()
            .try_for_each(|(name, source)| environment.add_template(name, source))
            .map_err(failed)?;
        Ok(Engine { environment, templates: 0 })
    }

    pub fn add(&mut self, text: &Text, variables: &[&str]) -> Result<Template, Diagnostic> {
        let _watch = Watch::over(text);
        text.check_length()?;
        let name =
            self.register(text.source.to_string()).map_err(|(name, error)| text.explain(&name, &error))?;
        let template = self.environment.get_template(&name).map_err(|error| text.explain(&name, &error))?;
        self.check_variables(text, template.undeclared_variables(false), variables)?;
        Ok(Template { name, text: text.clone() })
    }

    /// Also says whether the guard reads `state`.
    pub fn add_guard(&mut self, text: &Text, variables: &[&str]) -> Result<(Template, bool), Diagnostic> {
        let _watch = Watch::over(text);
        text.check_length()?;
        let expression = self.environment.compile_expression_owned(text.source.to_string());
        let used = expression.map_err(|error| {
            text.explain("<expression>", &error).hint("write an expression, with no `{{ }}`")
        })?;
        let used = used.undeclared_variables(false);
        let reads_state = used.contains("state");
        self.check_variables(text, used, variables)?;
        let name = self.register(format!("{{% if {} %}}yes{{% endif %}}", text.source));
        Ok((
            Template { name: name.map_err(|(_, error)| text.explain("", &error))?, text: text.clone() },
            reads_state,
        ))
    }

    fn register(&mut self, source: String) -> Result<String, (String, minijinja::Error)> {
        self.templates += 1;
        let name = format!("#{}", self.templates);
        match self.environment.add_template_owned(name.clone(), source) {
            Ok(()) => Ok(name),
            Err(error) => Err((name, error)),
        }
    }

    /// Strict mode alone would miss a name in a branch that is not taken.
    fn check_variables(
        &self,
        text: &Text,
        used: impl IntoIterator<Item = String>,
        known: &[&str],
    ) -> Result<(), Diagnostic> {
        let is_known = |name: &String| {
            known.contains(&&**name) || self.environment.globals().any(|(global, _)| global == name)
        };
        let Some(name) = used.into_iter().filter(|name| !is_known(name)).min() else { return Ok(()) };
        let tag = text.source.find('{').unwrap_or(0);
        let at = text.source[tag..].find(&name).map_or(0, |at| tag + at);
        let hint = if name == "namespace" {
            "a loop cannot carry a value; use filters such as `sum`, `select` and `join`".into()
        } else if known.is_empty() {
            "this template has no variables".into()
        } else if known.contains(&"asks") && closest(&name, known.iter().copied()).is_none() {
            format!(
                "a rule is the same for every scenario; word the state under `initial:`. A rule can read {}",
                known.join(", ")
            )
        } else {
            suggestion(&name, known.iter().copied())
        };
        Err(Diagnostic::at(&text.span_of(at..at + name.len()), format!("unknown variable `{name}`"))
            .hint(hint))
    }

    pub fn render(&self, template: &Template, context: Jinja) -> Result<String, Diagnostic> {
        let _watch = Watch::over(&template.text);
        let rendered =
            self.environment.get_template(&template.name).and_then(|found| render_bounded(&found, context));
        rendered.map_err(|error| template.text.explain(&template.name, &error))
    }

    pub fn holds(&self, guard: &Template, context: Jinja) -> Result<bool, Diagnostic> {
        let _watch = Watch::over(&guard.text);
        let rendered = self.environment.get_template(&guard.name).and_then(|found| found.render(context));
        rendered.map(|text| !text.is_empty()).map_err(|error| guard.text.explain("", &error))
    }

    /// For a template that is used once.
    pub fn render_text(&self, text: &Text, variables: Vec<(&str, Jinja)>) -> Result<String, Diagnostic> {
        let _watch = Watch::over(text);
        text.check_length()?;
        let template = self
            .environment
            .template_from_named_str("#", &text.source)
            .map_err(|error| text.explain("#", &error))?;
        self.check_variables(
            text,
            template.undeclared_variables(false),
            &variables.iter().map(|(name, _)| *name).collect::<Vec<_>>(),
        )?;
        render_bounded(&template, Jinja::from_pairs(variables)).map_err(|error| text.explain("#", &error))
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
    Ok(String::from_utf8(out.0).unwrap_or_default())
}

/// Data is marked as safe strings and printed as JSON. Any other string is the template's own text.
fn print(value: &Jinja) -> Result<String, minijinja::Error> {
    match (value.downcast_object_ref::<Worded>(), value.as_str()) {
        (Some(worded), _) => Ok(worded.text.clone()),
        (_, Some(text)) if !value.is_safe() => Ok(text.into()),
        _ => as_json(value, 0),
    }
}

fn as_json(value: &Jinja, depth: usize) -> Result<String, minijinja::Error> {
    if let Some(worded) = value.downcast_object_ref::<Worded>() {
        return as_json(&worded.data, depth + 1);
    }
    let each = |part: &dyn Fn(Jinja) -> Result<String, minijinja::Error>| {
        let mut out = String::new();
        for (index, item) in value.try_iter()?.enumerate() {
            out += if index == 0 { "" } else { ", " };
            out += &part(item)?;
            if out.len() > RENDERED_BYTES {
                return Err(minijinja::Error::from(ErrorKind::WriteFailure));
            }
        }
        Ok(out)
    };
    Ok(match value.kind() {
        ValueKind::Undefined => return Err(ErrorKind::UndefinedError.into()),
        _ if depth > crate::limits::JSON_DEPTH => {
            return Err(minijinja::Error::new(ErrorKind::InvalidOperation, "a value is too deep"));
        }
        ValueKind::None => "null".into(),
        ValueKind::Bool => value.is_true().to_string(),
        ValueKind::String => quoted(value.as_str().unwrap_or_default()),
        ValueKind::Seq | ValueKind::Iterable => format!("[{}]", each(&|item| as_json(&item, depth + 1))?),
        ValueKind::Map => {
            format!(
                "{{{}}}",
                each(&|key| Ok(format!(
                    "{}: {}",
                    as_json(&key, depth + 1)?,
                    as_json(&value.get_item(&key)?, depth + 1)?
                )))?
            )
        }
        _ => value.to_string(),
    })
}

/// The book's word for a value; or a plain word without its quotes; or else the value as usual.
fn bare(words: &Words, value: &Jinja) -> Result<String, minijinja::Error> {
    let is_word = |text: &str| {
        let is_letter = |character: char| character.is_alphanumeric() || matches!(character, '_' | '-');
        text.chars().all(is_letter)
            && visible::is_all_visible(text)
            && text.chars().any(char::is_alphabetic)
            && !matches!(text, "null" | "true" | "false")
    };
    let plain = match value.as_str() {
        Some(text) if is_word(text) => text.into(),
        _ => print(value)?,
    };
    Ok(words.values.get(&plain).cloned().unwrap_or(plain))
}

fn listed(words: &Words, items: &Jinja, last: Option<&str>) -> Result<String, minijinja::Error> {
    let mut out = String::new();
    let mut items = items.try_iter()?.enumerate().peekable();
    while let Some((index, item)) = items.next() {
        match (index, items.peek()) {
            (0, _) => {}
            (_, None) => out += last.unwrap_or(&words.list_last),
            _ => out += &words.list,
        }
        out += &print(&item)?;
        if out.len() > RENDERED_BYTES {
            return Err(ErrorKind::WriteFailure.into());
        }
    }
    Ok(out)
}

fn raw_lines(text: &str) -> Result<Vec<String>, minijinja::Error> {
    if !is_plain_text(text) {
        return Err(minijinja::Error::new(
            ErrorKind::InvalidOperation,
            "`raw_lines` needs the guard `value is plain_text`",
        ));
    }
    Ok(text.split('\n').map(str::to_string).collect())
}
