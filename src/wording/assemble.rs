//! Reads one language's phrasebook, and compiles each of its sections to make a [`Language`].

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::book::{Book, RawPhrasing};
use super::engine::{Engine, Words};
use super::frame::{Frame, fixed_text};
use super::grammar::Grammar;
use super::joiners::Joiners;
use super::language::{Conversation, Language, NOTATION, ReplyBook, Surround};
use super::lexicon::BookLexicon;
use super::own::OwnBook;
use super::phrasing::Catalogue;
use super::plan::Printers;
use super::quantities::Quantities;
use super::slot::Slot;
use super::style::Style;
use super::template_text::TemplateText;
use super::theme::Theme;
use super::unproved_names::name_types;
use super::{BookSource, preamble};
use crate::check::Contract;
use crate::delivery::{Delivery, Layout, Protocol};
use crate::diagnostic::{Diagnostic, Error, Result, listed};
use crate::input::yaml::{self, Node};
use crate::reply::Reply;
use crate::value::{Name, Type};

impl Language {
    /// Compiles a book once for each of its themes. The result is the book in its first theme, and holds the others.
    pub(super) fn new(
        contract: &Contract,
        source: &BookSource,
        reply: Reply,
        protocol: Protocol,
    ) -> Result<Language> {
        let mut errors = Error::default();
        let root = source.source.as_ref().and_then(|source| errors.keep(yaml::parse(source)));
        let themes = Theme::all_in(root.as_ref(), &mut errors);
        let compile = |theme, errors: &mut Error| {
            Language::compile(contract, source, (root.as_ref(), theme), reply, protocol, errors)
        };
        let mut language = compile(themes.first(), &mut errors)?;
        for theme in themes.iter().skip(1) {
            let later = compile(Some(theme), &mut errors)?;
            if later.layout != language.layout && errors.is_empty() {
                let message = format!("the theme `{}` of `{}` changes the layout", theme.name, later.name);
                let hint = "a release has one layout for each language; give all themes a preamble or none, and put their own words in `initial` or the rules";
                errors.push(later.in_book(Diagnostic::new(message).hint(hint)));
            }
            if later.conversation.descriptions != language.conversation.descriptions && errors.is_empty() {
                let message = format!(
                    "the theme `{}` of `{}` changes the description of a tool",
                    theme.name, later.name
                );
                let hint =
                    "a release has one list of tools for each language; put a theme's own words in the rules";
                errors.push(later.in_book(Diagnostic::new(message).hint(hint)));
            }
            language.later_themes.push(later);
        }
        errors.or_ok(language)
    }

    /// Compiles the book for one theme, or for none. `root` is the YAML of the suite's own book.
    fn compile(
        contract: &Contract,
        source: &BookSource,
        (root, theme): (Option<&Node>, Option<&Theme>),
        reply: Reply,
        protocol: Protocol,
        errors: &mut Error,
    ) -> Result<Language, Diagnostic> {
        let mut book = Book::read(contract, &source.language, root, theme, errors);
        let is_read = errors.is_empty();
        let mut engine = engine_for(contract, source, &book, theme, errors)?;
        let own = OwnBook::new(contract.edition, &source.language, root, theme);
        let quantities = Quantities::new(contract, &mut engine, &book, &own, errors);
        let replies = ReplyBook::new(contract, &mut engine, &book, reply, errors);
        if let Some(rule) =
            quantities.notations.rule.as_ref().filter(|_| !book.has_no_rules && !own.has_rule(NOTATION))
        {
            book.set_rule(NOTATION, rule.clone());
        }
        if let Some(rule) = replies.rule.as_ref().filter(|_| !book.has_no_rules) {
            book.set_rule("answer", rule.clone());
        }
        let initial = book.parts.get("initial").map(|text| {
            (
                Slot::Initial,
                vec![RawPhrasing {
                    name: None,
                    when: None,
                    on_request: false,
                    is_own: true,
                    text: text.clone(),
                }],
            )
        });
        let mut catalogue = Catalogue::default();
        for (slot, raw) in initial.iter().map(|(slot, raw)| (slot, raw)).chain(&book.phrasings) {
            catalogue.add(contract, (&mut engine, &quantities), slot, raw, errors);
        }
        let joiners = Joiners::new(&engine, &book, errors);
        let layout_frame = errors.keep(Frame::layout(contract, &engine, &book)).unwrap_or_default();
        let printers = Printers { words: &engine.words, quantities: &quantities };
        let grammar = Grammar { contract, catalogue: &catalogue, joiners: &joiners, printers };
        let is_unambiguous = grammar.is_unambiguous();
        let is_all_proved = is_unambiguous && catalogue.forms().all(|form| form.plan.is_some());
        let has_clear_breaks = grammar.has_clear_breaks();
        let mut language = Language {
            name: source.language.clone(),
            layout: Layout::default(),
            layout_without_preamble: Layout::default(),
            is_unambiguous,
            has_clear_breaks,
            is_all_proved,
            name_types: name_types(contract, &catalogue),
            theme: theme.map(|theme| theme.name.clone()),
            later_themes: Vec::new(),
            may_have_no_rules: book.has_no_rules || !book.rules.is_empty(),
            layout_frame,
            path: source.path.clone(),
            engine,
            catalogue,
            quantities,
            joiners,
            own,
            reply,
            replies,
            protocol,
            conversation: Conversation::default(),
            cased_names: cased_names(contract),
            preambles: BTreeMap::new(),
            prompt_preambles: None,
            conversation_rules: BTreeMap::new(),
            rules: Vec::new(),
            delivered_rules: Vec::new(),
        };
        let briefing = errors.keep(language.read_conversation(contract, &book)).flatten();
        let written = preamble::write_preambles(contract, &book, briefing.as_ref(), &mut language);
        if let Some(has_preamble) = errors.keep(written) {
            errors.keep(language.settle_layout(&book, has_preamble));
        }
        if is_read {
            errors.keep(language.check_complete(contract, &book));
        }
        Ok(language)
    }

    /// The layout has a place for the preamble if, and only if, a single prompt has one.
    fn settle_layout(&mut self, book: &Book, has_preamble: bool) -> Result<(), Diagnostic> {
        if !has_preamble {
            self.layout_frame.leave_out("preamble");
        }
        self.layout = self.layout_frame.to_layout();
        let in_user_message = self.layout_frame.without_preamble();
        self.layout_without_preamble = in_user_message.to_layout();
        if self.protocol.deliver == Delivery::Turns {
            self.conversation.surround = Surround::new(&in_user_message);
        }
        let is_left_out =
            has_preamble && self.layout != Layout::default() && !self.layout_frame.prints("preamble");
        match book.parts.get("layout").filter(|_| is_left_out) {
            Some(layout) => Err(Diagnostic::at(&layout.span(), "`layout` leaves out `preamble`")
                .hint("add `{{ preamble }}`; or write `rules: none`, for a prompt with no rules")),
            None => Ok(()),
        }
    }

    /// Fails if the book has no phrasing for a step that this contract allows.
    fn check_complete(&self, contract: &Contract, book: &Book) -> Result<(), Diagnostic> {
        let missing: Vec<Slot> =
            Slot::always_needed(contract).filter(|slot| !book.has_phrasing_for(slot)).collect();
        let Some(first) = missing.first() else { return Ok(()) };
        let names = listed(missing.iter().map(|slot| slot.key(contract).1));
        let mut declarations = missing.iter().filter_map(|slot| match slot {
            Slot::Routine(at) => Some(&contract.routines[*at].span),
            _ => None,
        });
        Err(self.no_wording_error(contract, first, &names).or_at(declarations.next()).also_at(declarations))
    }
}

/// The engine with the book's words and macros.
fn engine_for(
    contract: &Contract,
    source: &BookSource,
    book: &Book,
    theme: Option<&Theme>,
    errors: &mut Error,
) -> Result<Engine, Diagnostic> {
    let mut engine = Engine::new(contract.edition)?;
    let [list, list_last, full_stop] =
        ["list", "list_last", "full_stop"].map(|key| fixed_text(&engine, book, key, errors));
    let style = Style::new(contract.edition, &source.language, book, &full_stop, errors);
    let lexicon = BookLexicon::new(book, &style, errors);
    let words = Words {
        values: lexicon.values.iter().map(|(key, entry)| (key.clone(), entry.forms.first().into())).collect(),
        list,
        list_last,
        style,
        lexicon,
        theme: theme.map(|theme| theme.texts.clone()),
        ..Words::default()
    };
    engine.set_words(words.with_known_names(contract));
    if engine.words.lexicon.inflects() {
        for ty in &contract.types {
            errors.keep(engine.words.check_forms_differ(ty, &[]));
        }
    }
    for (name, file) in &source.shared {
        errors.keep(engine.add_shared(name, &TemplateText::at(&file.text, &file.span(0..0))));
    }
    if let Some(macros) = &book.macros {
        errors.keep(engine.add_own_macros(macros));
    }
    Ok(engine)
}

/// The names that a capital would change into other names: fields, enum members and JSON's words.
fn cased_names(contract: &Contract) -> HashSet<Name> {
    let members = contract.types.iter().flat_map(|ty| match ty {
        Type::Enum(declared) => declared.members.as_slice(),
        _ => &[],
    });
    let fields = contract.state.iter().map(|field| &field.name);
    fields.chain(members).cloned().chain(["null", "true", "false"].map(Name::new)).collect()
}
