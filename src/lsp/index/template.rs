//! Finds the contract's names in a template.
//!
//! A template that is being typed does not compile, and a compiled one has lost its places in the file. So this
//! follows the tokens, and knows the types of variables, of their fields and of loops over them. Where it knows no
//! type, as in a macro, it takes a field or a quoted member to be the contract's if only one has that name.

use std::sync::Arc;

use super::tokens::{self, Tag, Token, TokenKind};
use super::variables::{Meaning, TemplateUse, Variable, supplied, typed, variables_for};
use super::{Occurrence, Role, sole, sole_enum_with};
use crate::check::{Contract, Referent, ReferentKind};
use crate::diagnostic::{Source, Span};
use crate::value::Type;

/// Those of an expression. The word that opens a statement, such as `from`, can name a variable anywhere else.
const KEYWORDS: [&str; 7] = ["and", "or", "not", "in", "is", "if", "else"];

pub struct TemplateReader<'c> {
    contract: &'c Contract,
    /// A later one hides an earlier one of the same name.
    pub variables: Vec<Variable>,
    /// How many variables there were before each open loop or macro.
    scopes: Vec<usize>,
    /// The expression that has just been read.
    pub latest: Meaning,
    pub found: Vec<Occurrence>,
}

impl<'c> TemplateReader<'c> {
    pub fn new(contract: &'c Contract, used_as: TemplateUse) -> Self {
        let variables = variables_for(contract, used_as);
        TemplateReader {
            contract,
            variables,
            scopes: Vec::new(),
            latest: Meaning::Unknown,
            found: Vec::new(),
        }
    }

    /// Says whether the text ends inside `{{` or `{%`.
    pub fn read_text(&mut self, text: &Span) -> bool {
        let (tags, is_open) = tokens::tags(&text.source.text, text.range());
        for tag in tags {
            match tag {
                Tag::Printed(tokens) => self.read_expression(&text.source, &tokens),
                Tag::Statement(tokens) => self.read_statement(&text.source, &tokens),
            }
        }
        is_open
    }

    pub fn read_guard(&mut self, guard: &Span) {
        self.read_expression(&guard.source, &tokens::code(&guard.source.text, guard.range()));
    }

    fn read_statement(&mut self, source: &Arc<Source>, tag: &[Token]) {
        // `{%-` trims white space.
        let tag = &tag[tag.iter().take_while(|token| matches!(token.text, "-" | "+")).count()..];
        let position = |text: &str| tag.iter().position(|token| token.text == text).unwrap_or(tag.len());
        match tag.first().map_or("", |token| token.text) {
            "for" => {
                let (names, over) = tag.split_at(position("in"));
                let (over, filter) =
                    over.split_at(over.iter().take_while(|token| token.text != "if").count());
                self.read_expression(source, over);
                let is_over_items =
                    over.last().is_some_and(|token| matches!(token.text, "items" | "dictsort"));
                let members = self.latest.members(is_over_items);
                self.scopes.push(self.variables.len());
                self.variables.push(supplied("loop", Meaning::Supplied));
                self.bind(&names[1..], members);
                self.read_expression(source, filter);
            }
            "macro" => {
                let [_, name, parameters @ ..] = tag else { return };
                let header = source.span(name.range.start..tag[tag.len() - 1].range.end);
                self.note_helper(&source.span(name.range.clone()), Role::Declaration(header));
                self.scopes.push(self.variables.len());
                // `form(type)` is given the description of a type, whose keys are not the contract's fields.
                let known = if name.text == "form" { vec![Meaning::Supplied] } else { Vec::new() };
                self.bind(parameters, known);
            }
            "set" | "with" => {
                let (names, value) = tag.split_at(position("="));
                self.read_expression(source, value);
                self.bind(&names[1..], vec![self.latest.clone()]);
            }
            "endfor" | "endmacro" => {
                let outer = self.scopes.pop().unwrap_or(self.variables.len());
                self.variables.truncate(outer);
            }
            "from" => {
                for name in tag[position("import")..].iter().filter(|token| token.kind == TokenKind::Word) {
                    self.note_helper(&source.span(name.range.clone()), Role::Use);
                }
            }
            "import" | "" => {}
            _ => self.read_expression(source, &tag[1..]),
        }
    }

    fn bind(&mut self, tokens: &[Token], meanings: Vec<Meaning>) {
        let names = tokens.iter().filter(|token| token.kind == TokenKind::Word);
        let meanings = meanings.into_iter().chain(std::iter::repeat(Meaning::Unknown));
        self.variables.extend(names.zip(meanings).map(|(name, meaning)| supplied(name.text, meaning)));
    }

    fn read_expression(&mut self, source: &Arc<Source>, tokens: &[Token]) {
        self.latest = Meaning::Unknown;
        // What stands before each open bracket, and before a comparison whose right side is being read.
        let mut before_brackets: Vec<Meaning> = Vec::new();
        let mut compared: Option<Meaning> = None;
        for (at, token) in tokens.iter().enumerate() {
            let previous = at.checked_sub(1).map_or("", |before| tokens[before].text);
            let next = tokens.get(at + 1).map_or("", |token| token.text);
            let span = source.span(token.range.clone());
            match (token.kind, token.text) {
                (TokenKind::Quoted, _) => {
                    let key = before_brackets.last().filter(|_| previous == "[").and_then(Meaning::key);
                    let is_left_side = matches!(next, "in" | "not" | "==" | "!=").then_some(Meaning::Unknown);
                    if let Some(meaning) = key.or(compared.clone()).or(is_left_side) {
                        self.read_quoted(&span, &meaning);
                    }
                }
                (_, "==" | "!=" | "in") => {
                    compared = Some(std::mem::replace(&mut self.latest, Meaning::Unknown))
                }
                (_, "(" | "[") => before_brackets.push(std::mem::replace(&mut self.latest, Meaning::Unknown)),
                (_, ")") => self.latest = before_brackets.pop().unwrap_or(Meaning::Unknown),
                (_, "]") => self.latest = before_brackets.pop().map_or(Meaning::Unknown, |of| of.item()),
                (TokenKind::Sign, _) => {}
                _ if previous == "." => self.latest = self.read_part(&span),
                // A filter or a test, or the name of an argument.
                _ if matches!(previous, "|" | "is") || next == "=" => {}
                (_, word) if KEYWORDS.contains(&word) => compared = None,
                _ => self.latest = self.read_variable(&span, next == "("),
            }
        }
    }

    fn read_variable(&mut self, span: &Span, is_called: bool) -> Meaning {
        let named = || self.variables.iter().rev().filter(|variable| variable.name == span.text());
        let is_function = |variable: &&Variable| variable.kind == Some(ReferentKind::Routine);
        match named().find(|variable| is_function(variable) == is_called).cloned() {
            Some(variable) => self.note(span, variable),
            None => match sole_enum_with(self.contract, span.text()).filter(|_| !is_called) {
                Some(owner) => self.read_member(span, Some(owner)),
                None => {
                    self.note_helper(span, Role::Use);
                    if is_called { Meaning::Unknown } else { Meaning::Supplied }
                }
            },
        }
    }

    fn note_helper(&mut self, span: &Span, role: Role) {
        let referent = Referent { kind: ReferentKind::Helper, name: span.text().into() };
        self.found.push(Occurrence { span: span.clone(), referent, role, ty: None });
    }

    fn read_part(&mut self, span: &Span) -> Meaning {
        let owners = match &self.latest {
            Meaning::Theme => {
                let text = Variable {
                    kind: Some(ReferentKind::ThemeText),
                    ..supplied(span.text(), Meaning::Supplied)
                };
                return self.note(span, text);
            }
            Meaning::Unknown => self.contract.types.iter().cloned().map(Meaning::Value).collect(),
            known => vec![known.clone()],
        };
        let parts = owners.iter().flat_map(|owner| owner.parts(self.contract));
        match (sole(parts.filter(|part| part.name == span.text())), &self.latest) {
            (Some(part), _) => self.note(span, part),
            (None, Meaning::Value(Type::Map(map))) => {
                let map = map.clone();
                self.read_member(span, Some(&map.key));
                Meaning::Value(map.value.clone())
            }
            (None, Meaning::Unknown) => Meaning::Unknown,
            (None, _) => Meaning::Supplied,
        }
    }

    /// A text that is compared with something of this meaning.
    fn read_quoted(&mut self, span: &Span, meaning: &Meaning) {
        match meaning {
            Meaning::Value(ty) => drop(self.read_member(span, Some(ty.required()))),
            Meaning::Unknown => drop(self.read_member(span, sole_enum_with(self.contract, span.text()))),
            Meaning::FieldName => {
                let mut fields = Meaning::State.parts(self.contract).into_iter();
                if let Some(field) = fields.find(|field| field.name == span.text()) {
                    self.note(span, field);
                }
            }
            _ => {}
        }
    }

    fn read_member(&mut self, span: &Span, owner: Option<&Type>) -> Meaning {
        match owner {
            Some(ty @ Type::Enum(declared))
                if declared.members.iter().any(|member| member == span.text()) =>
            {
                self.note(span, typed(span.text(), ty, ReferentKind::Member(declared.name.clone())))
            }
            _ => Meaning::Supplied,
        }
    }

    fn note(&mut self, span: &Span, Variable { name, meaning, kind }: Variable) -> Meaning {
        if let Some(kind) = kind {
            let ty = if let Meaning::Value(ty) = &meaning { Some(ty.clone()) } else { None };
            self.found.push(Occurrence {
                span: span.clone(),
                referent: Referent { kind, name },
                role: Role::Use,
                ty,
            });
        }
        meaning
    }
}
