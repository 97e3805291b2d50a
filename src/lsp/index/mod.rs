//! Every name in a suite's files, with the thing that it stands for.

mod books;
mod scn;
mod settings;
mod template;
mod tokens;
mod variables;

use std::collections::BTreeSet;

pub use template::TemplateReader;
pub use variables::{Meaning, TemplateUse, Variable};

use super::project::Texts;
use crate::check::{Contract, Mention, Referent, ReferentKind};
use crate::diagnostic::{Source, Span};
use crate::input::yaml::{self, Node};
use crate::syntax::Landmark;
use crate::value::Type;
use crate::wording::built_in;

pub struct Occurrence {
    /// The name alone, without any quotes.
    pub span: Span,
    pub referent: Referent,
    pub role: Role,
    /// For a name that stands for a value.
    pub ty: Option<Type>,
}

#[derive(Clone)]
pub enum Role {
    /// With the whole text that declares it.
    Declaration(Span),
    /// The key under which a phrasebook words it.
    Wording,
    /// The name of a pool, which is that of a type, a field or a parameter.
    Pool,
    Use,
}

impl Occurrence {
    pub fn is_declaration(&self) -> bool {
        self.declaration().is_some()
    }

    /// The whole text that declares it, if this is where it is declared.
    pub fn declaration(&self) -> Option<&Span> {
        if let Role::Declaration(whole) = &self.role { Some(whole) } else { None }
    }
}

pub struct Index {
    /// By file, and then by place. In `{ id }`, the field and then its value have the same place.
    pub occurrences: Vec<Occurrence>,
    /// The rules and phrasings that the built-in books name.
    pub built_in: BTreeSet<Referent>,
}

impl Index {
    pub fn new(
        texts: &Texts,
        contract: Option<&Contract>,
        landmarks: &[Landmark],
        mentions: Vec<Mention>,
    ) -> Index {
        let mut found = Found::default();
        scn::add_landmarks(&mut found, contract, landmarks, None);
        let mut in_built_in = Found::default();
        if let Some(contract) = contract {
            scn::add_mentions(&mut found, contract, mentions);
            for source in texts.books.iter().flat_map(|book| &book.source) {
                yaml::parse(source).iter().for_each(|root| books::add(&mut found, contract, root));
            }
            for source in &texts.macros {
                let mut reader = TemplateReader::new(contract, TemplateUse::Macros);
                reader.read_text(&source.span(0..source.text.len()));
                found.0.extend(reader.found);
            }
            found.drop_unknown_helpers();
            let english = Source::new("", built_in(texts.edition, "en").unwrap_or_default());
            yaml::parse(&english).iter().for_each(|root| books::add(&mut in_built_in, contract, root));
        }
        if let Some(root) = texts.settings.as_ref().and_then(|source| yaml::parse(source).ok()) {
            settings::add(&mut found, contract, &texts.books, &root);
        }
        let is_named_there = |one: &Referent| matches!(one.kind, ReferentKind::Rule | ReferentKind::Phrasing);
        let built_in = in_built_in.0.into_iter().map(|one| one.referent).filter(is_named_there).collect();
        Index { occurrences: found.in_order(), built_in }
    }

    /// The name at this offset, or else the one that ends there.
    pub fn at(&self, source: &Source, offset: usize) -> Option<&Occurrence> {
        let touches = |one: &&Occurrence| {
            let range = one.span.range();
            !range.is_empty() && (range.start..=range.end).contains(&offset)
        };
        self.in_file(source).rev().find(touches)
    }

    pub fn in_file(&self, source: &Source) -> impl DoubleEndedIterator<Item = &Occurrence> {
        let start = self.occurrences.partition_point(|one| one.span.source.path < source.path);
        let end = self.occurrences.partition_point(|one| one.span.source.path <= source.path);
        self.occurrences[start..end].iter()
    }

    pub fn all_of<'a>(&'a self, referent: &'a Referent) -> impl Iterator<Item = &'a Occurrence> {
        self.occurrences.iter().filter(move |one| one.referent == *referent)
    }

    /// The whole text that declares it.
    pub fn declaration_of<'a>(&'a self, referent: &'a Referent) -> Option<&'a Span> {
        self.all_of(referent).find_map(Occurrence::declaration)
    }

    /// The names of one kind that the suite declares, in the order of the index.
    pub fn declared_names(&self, kind: ReferentKind) -> impl Iterator<Item = &str> {
        let is_wanted = move |one: &&Occurrence| one.referent.kind == kind && one.is_declaration();
        self.occurrences.iter().filter(is_wanted).map(|one| &*one.referent.name)
    }

    /// All the names of one kind, those of the built-in books too.
    pub fn names_of(&self, kind: &ReferentKind) -> BTreeSet<&str> {
        let referents = self.occurrences.iter().map(|one| &one.referent).chain(&self.built_in);
        referents.filter(|referent| referent.kind == *kind).map(|referent| &*referent.name).collect()
    }
}

/// The occurrences so far.
#[derive(Default)]
struct Found(Vec<Occurrence>);

impl Found {
    fn add(&mut self, span: &Span, kind: ReferentKind, role: Role) {
        let referent = Referent { kind, name: span.text().into() };
        self.0.push(Occurrence { span: span.clone(), referent, role, ty: None });
    }

    /// Adds a name that is a whole text of YAML, in quotes or not.
    fn add_node(&mut self, node: &Node, kind: ReferentKind, role: Role) {
        if let Some(span) = node.as_text().and_then(|name| name_in(node, name)) {
            self.add(&span, kind, role);
        }
    }

    /// A template's reader takes any name that it does not know for a macro or a word, as `range` is not.
    fn drop_unknown_helpers(&mut self) {
        let declarations = self.0.iter().filter(|one| one.is_declaration());
        let declared: BTreeSet<Referent> = declarations.map(|one| one.referent.clone()).collect();
        self.0.retain(|one| one.referent.kind != ReferentKind::Helper || declared.contains(&one.referent));
    }

    fn in_order(mut self) -> Vec<Occurrence> {
        fn place(one: &Occurrence) -> (&str, usize) {
            (&one.span.source.path, one.span.range().start)
        }
        self.0.sort_by(|one, other| place(one).cmp(&place(other)));
        let mut kept: Vec<Occurrence> = Vec::with_capacity(self.0.len());
        for one in self.0 {
            let mut at_same_place = kept.iter_mut().rev().take_while(|other| place(other) == place(&one));
            match at_same_place.find(|other| other.referent == one.referent) {
                // A body may be checked twice, and the second time has the better type.
                Some(earlier) => earlier.ty = one.ty.or(earlier.ty.take()),
                None => kept.push(one),
            }
        }
        kept
    }
}

/// Where `name` stands in a text of YAML. It does not, if it was written with escapes.
fn name_in(node: &Node, name: &str) -> Option<Span> {
    let start = node.extent.range().start + node.extent.text().find(name).filter(|_| !name.is_empty())?;
    Some(node.extent.source.span(start..start + name.len()))
}

/// The one enum that has this member.
fn sole_enum_with<'c>(contract: &'c Contract, member: &str) -> Option<&'c Type> {
    let has_it =
        |ty: &&Type| matches!(ty, Type::Enum(declared) if declared.members.iter().any(|one| one == member));
    sole(contract.types.iter().filter(has_it))
}

fn sole<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
