//! YAML as a tree of text with places. Scalars stay as typed: `1.10`, `no` and `null` are text.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use crate::diagnostic::{Diagnostic, Error, Source, Span, shorten, suggestion};
use crate::limits::{NESTING, YAML_EXPANDED_BYTES, YAML_NODES};
use crate::syntax::punctuation_hint;

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    source: Arc<Source>,
    /// Its position among all nodes, in the order that they are read.
    ordinal: usize,
}

#[derive(Clone)]
pub enum Kind {
    Text(Arc<str>),
    List(Arc<[Node]>),
    Map(Arc<[(Node, Node)]>),
}

pub fn parse(source: &Arc<Source>) -> Result<Node, Diagnostic> {
    refuse_deep_brackets(source)?;
    parse_exactly(source).or_else(|error| match with_tabs_expanded(&source.text) {
        Some(text) => parse_exactly(&Source::new(source.path.clone(), text)),
        None => Err(error),
    })
}

/// The first pass learns the shape, since only then can the second ask for each scalar as text.
fn parse_exactly(source: &Arc<Source>) -> Result<Node, Diagnostic> {
    let shape = read(source, None, None).map_err(|error| explain(source, &error))?;
    read(source, Some(&shape), None).map_err(|error| explain(source, &error))
}

fn read(
    source: &Arc<Source>,
    shape: Option<&Node>,
    stop_at: Option<usize>,
) -> Result<Node, serde_yaml::Error> {
    let progress = Progress { source, nodes: Cell::new(0), bytes: Cell::new(0), stop_at };
    Reader { progress: &progress, shape, depth: 0 }
        .deserialize(serde_yaml::Deserializer::from_str(&source.text))
}

fn offset_of(source: &Source, error: &serde_yaml::Error) -> usize {
    let Some(location) = error.location() else { return 0 };
    let line_start: usize =
        source.text.split_inclusive('\n').take(location.line().saturating_sub(1)).map(str::len).sum();
    let line = &source.text[source.line_around(line_start)];
    line_start + line.char_indices().nth(location.column().saturating_sub(1)).map_or(line.len(), |(at, _)| at)
}

fn explain(source: &Arc<Source>, error: &serde_yaml::Error) -> Diagnostic {
    let (text, at) = (error.to_string(), offset_of(source, error));
    let problem = text.split(" at line ").next().unwrap_or_default();
    let problem = problem.rsplit_once(": ").map_or(problem, |(_, problem)| problem);
    let span = source.span(at..source.line_around(at).end);
    let previous_line = source.line_around(source.boundary(source.line_around(at).start.saturating_sub(1)));
    let hint = lookalike_hint(&source.text[source.line_around(at)])
        .or_else(|| lookalike_hint(&source.text[previous_line]));
    let hint = hint.unwrap_or_else(|| match problem.contains("limit") {
        true => "use fewer aliases, or less nesting".into(),
        false => "check the indentation, and quote text that starts with `{` or holds `: ` or ` #`".into(),
    });
    Diagnostic::at(&span, format!("this is not usable YAML: {problem}")).hint(hint)
}

/// A hint for the first full-width mark that stands where YAML's own would.
fn lookalike_hint(line: &str) -> Option<String> {
    let at = line.find(['：', '，', '“', '”', '【', '】', '［', '］', '\u{3000}'])?;
    (!line[..at].contains(": ") || line[..at].contains('[')).then(|| punctuation_hint(&line[at..]))?
}

/// The scanner takes quadratic time over open brackets, before any depth is counted.
fn refuse_deep_brackets(source: &Arc<Source>) -> Result<(), Diagnostic> {
    let mut depth = 0_usize;
    for (at, byte) in source.text.bytes().enumerate() {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > 10 * NESTING {
            let message = format!("nesting passes the limit of {NESTING}");
            return Err(Diagnostic::at(&source.span(at..at + 1), message)
                .hint("look for brackets that are never closed"));
        }
    }
    Ok(())
}

/// YAML forbids tabs as indentation. A tab is taken as one level more than any run of spaces.
fn with_tabs_expanded(text: &str) -> Option<String> {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let lines = || text.split_inclusive('\n').map(|line| line.split_at(indent(line)));
    lines().find(|(indent, _)| indent.contains('\t'))?;
    let spaces = lines()
        .filter(|(indent, rest)| !indent.contains('\t') && !rest.trim().is_empty())
        .map(|(indent, _)| indent.len());
    let width = (spaces.max().unwrap_or(0) + 1).next_power_of_two().clamp(2, 8);
    Some(lines().map(|(indent, rest)| indent.replace('\t', &" ".repeat(width)) + rest).collect())
}

impl Node {
    /// The parser tells a position only in an error, so it is run again and stopped at this node.
    pub fn span(&self) -> Span {
        let start = read(&self.source, None, Some(self.ordinal))
            .err()
            .map_or(0, |error| offset_of(&self.source, &error));
        let line_end = self.source.line_around(start).end;
        let end = match &self.kind {
            Kind::Text(text) if !text.is_empty() && self.source.text[start..].starts_with(&**text) => {
                start + text.len()
            }
            _ => line_end,
        };
        self.source.span(start..end.min(line_end))
    }

    /// Adds this node's place to a fault, unless no more would be shown.
    pub fn report(&self, problem: Diagnostic, errors: &mut Error) {
        let span = (!errors.is_full()).then(|| self.span());
        errors.push(problem.or_at(span.as_ref()));
    }

    pub fn refuse(&self, message: impl Into<String>, hint: impl Into<String>, errors: &mut Error) {
        self.report(Diagnostic::new(message).hint(hint), errors);
    }

    fn expected<T>(&self, wanted: &str, hint: &str, errors: &mut Error) -> Option<T> {
        let (found, lookalike) = match &self.kind {
            Kind::Text(text) => (format!("`{}`", shorten(text, 40)), lookalike_hint(text)),
            Kind::List(_) => ("a list".into(), None),
            Kind::Map(_) => ("keys and values".into(), None),
        };
        self.refuse(format!("expected {wanted}, found {found}"), lookalike.unwrap_or(hint.into()), errors);
        None
    }

    pub fn text(&self, errors: &mut Error) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            _ => self.expected(
                "text",
                "put text in quotes if it starts with `{` or `[`, or holds `: `",
                errors,
            ),
        }
    }

    /// The position of this node's text among `words`.
    pub fn one_of(&self, what: &str, words: &[&str], errors: &mut Error) -> Option<usize> {
        let text = self.text(errors)?;
        let position = words.iter().position(|word| *word == text);
        if position.is_none() {
            let hint = lookalike_hint(text).unwrap_or_else(|| suggestion(text, words.iter().copied()));
            self.refuse(format!("unknown {what} `{}`", shorten(text, 60)), hint, errors);
        }
        position
    }

    pub fn flag(&self, errors: &mut Error) -> bool {
        self.one_of("value", &["false", "true"], errors) == Some(1)
    }

    pub fn number<T: std::str::FromStr>(&self, errors: &mut Error) -> Option<T> {
        self.text(errors)?
            .parse()
            .ok()
            .or_else(|| self.expected("a whole number", "write digits alone", errors))
    }

    pub fn list(&self, errors: &mut Error) -> &[Node] {
        match &self.kind {
            Kind::List(items) => items,
            Kind::Text(text) if text.is_empty() => &[],
            _ => {
                self.expected("a list", "write `[a, b]`, or one `- item` a line", errors).unwrap_or_default()
            }
        }
    }

    /// Each key as text and as a node, with its value. A repeated key is an error.
    pub fn entries(&self, errors: &mut Error) -> Vec<(&str, &Node, &Node)> {
        let pairs: &[(Node, Node)] = match &self.kind {
            Kind::Map(pairs) => pairs,
            Kind::Text(text) if text.is_empty() => &[],
            _ => {
                self.expected("keys and values", "write one `key: value` a line", errors).unwrap_or_default()
            }
        };
        let mut seen = std::collections::BTreeSet::new();
        let mut entries = Vec::new();
        for (key, value) in pairs {
            match key.text(errors) {
                Some(text) if seen.insert(text) => entries.push((text, key, value)),
                Some(text) => key.refuse(
                    format!("the key `{}` is repeated", shorten(text, 60)),
                    "keep one of them",
                    errors,
                ),
                None => {}
            }
        }
        entries
    }

    /// As [`Node::entries`], where only these keys are known.
    pub fn fields(&self, known: &[&str], errors: &mut Error) -> Vec<(&str, &Node)> {
        let entries = self.entries(errors).into_iter();
        entries
            .filter(|(_, key, _)| key.one_of("key", known, errors).is_some())
            .map(|(key, _, value)| (key, value))
            .collect()
    }
}

struct Progress<'a> {
    source: &'a Arc<Source>,
    nodes: Cell<usize>,
    bytes: Cell<usize>,
    stop_at: Option<usize>,
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    progress: &'a Progress<'a>,
    shape: Option<&'a Node>,
    depth: usize,
}

impl<'a> Reader<'a> {
    /// Counts a node. Aliases are read again at each use, so this bounds them too.
    fn enter<E: de::Error>(self, bytes: usize) -> Result<usize, E> {
        let progress = self.progress;
        let ordinal = progress.nodes.replace(progress.nodes.get() + 1);
        progress.bytes.set(progress.bytes.get() + bytes);
        if self.depth > NESTING {
            return Err(E::custom(format!("nesting passes the limit of {NESTING}")));
        }
        if progress.stop_at == Some(ordinal)
            || ordinal >= YAML_NODES
            || progress.bytes.get() > YAML_EXPANDED_BYTES
        {
            let limits = format!("{YAML_NODES} nodes or {} MiB", YAML_EXPANDED_BYTES >> 20);
            return Err(E::custom(format!("with its aliases expanded it passes the limit of {limits}")));
        }
        Ok(ordinal)
    }

    fn node(self, ordinal: usize, kind: Kind) -> Node {
        Node { kind, source: self.progress.source.clone(), ordinal }
    }

    /// Keys and values count alike.
    fn child(self, index: usize) -> Reader<'a> {
        let shape = self.shape.and_then(|shape| match &shape.kind {
            Kind::List(items) => items.get(index),
            Kind::Map(pairs) => {
                pairs.get(index / 2).map(|(key, value)| if index.is_multiple_of(2) { key } else { value })
            }
            Kind::Text(_) => None,
        });
        Reader { shape, depth: self.depth + 1, ..self }
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        match self.shape {
            Some(empty @ Node { kind: Kind::Text(_), ordinal: 0, .. }) if self.depth == 0 => {
                Ok(empty.clone())
            }
            Some(Node { kind: Kind::Text(_), .. }) => parser.deserialize_str(self),
            _ => parser.deserialize_any(self),
        }
    }
}

macro_rules! visit_as_empty_text {
    ($($method:ident($($ty:ty)?)),*) => {
        $(fn $method<E: de::Error>(self $(, _: $ty)?) -> Result<Node, E> {
            self.visit_str("")
        })*
    };
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a list or keys and values, with no `!` tag")
    }

    // Only the first pass meets these, and it needs no more than that they are scalars.
    visit_as_empty_text!(
        visit_unit(),
        visit_none(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128),
        visit_f64(f64)
    );

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        Ok(self.node(self.enter(text.len())?, Kind::Text(text.into())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (ordinal, mut items) = (self.enter(0)?, Vec::new());
        while let Some(item) = access.next_element_seed(self.child(items.len()))? {
            items.push(item);
        }
        Ok(self.node(ordinal, Kind::List(items.into())))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (ordinal, mut pairs) = (self.enter(0)?, Vec::new());
        while let Some(key) = access.next_key_seed(self.child(2 * pairs.len()))? {
            pairs.push((key, access.next_value_seed(self.child(2 * pairs.len() + 1))?));
        }
        Ok(self.node(ordinal, Kind::Map(pairs.into())))
    }
}
