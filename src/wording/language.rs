//! One language's phrasebook, compiled.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashSet;

use super::book::{Book, RawPhrasing};
use super::context::Amounts;
use super::conversation::{Conversation, Surround};
use super::engine::{Engine, Template, Text, Words};
use super::grammar::Grammar;
use super::joiners::{Frame, Joiners, fixed_text};
use super::lexicon::Lexicon;
use super::notation::Notation;
use super::own::OwnBook;
use super::phrasing::Catalogue;
use super::plan::Printers;
use super::preamble::{GLOSSARY, NOTATION};
use super::prose::Pieces;
use super::quantities::Quantities;
use super::reply::ReplyBook;
use super::slot::Slot;
use super::strangers::name_types;
use super::style::Style;
use super::theme::Theme;
use super::{BookSource, preamble};
use crate::check::{Contract, RoutineKind, Scenario, Test};
use crate::delivery::{Delivery, Protocol};
use crate::diagnostic::{Diagnostic, Error, Result, listed};
use crate::input::yaml::{self, Node};
use crate::reply::Reply;
use crate::value::quantity::Unit;
use crate::value::{Name, Type};

pub struct Language {
    pub name: String,
    /// The prompt, as a Python format string.
    pub layout: String,
    /// The same for a user message that follows the preamble as a system message.
    pub layout_without_preamble: String,
    pub(super) layout_frame: Frame,
    pub(super) path: String,
    pub(super) engine: Engine,
    pub(super) catalogue: Catalogue,
    pub(super) quantities: Quantities,
    pub(super) joiners: Joiners,
    pub(super) own: OwnBook,
    pub(super) reply: Reply,
    pub replies: ReplyBook,
    pub(super) protocol: Protocol,
    pub(super) conversation: Conversation,
    /// A sentence that starts with one of these keeps its case.
    pub(super) cased_names: HashSet<Name>,
    /// See [`Grammar`].
    pub(super) is_unambiguous: bool,
    /// No two neighbouring steps can be read as others: for any names, or at least for those that the proofs cover.
    has_clear_breaks: bool,
    is_all_proved: bool,
    /// The types whose names it prints without quotes or agrees with. `text` is among them as itself.
    pub(super) name_types: Vec<Type>,
    pub(super) theme: Option<Name>,
    pub(super) later_themes: Vec<Language>,
    /// It says `rules: none`, or has emptied each rule.
    pub(super) may_have_no_rules: bool,
    /// By the function asked, if any.
    pub(super) preambles: BTreeMap<Option<usize>, preamble::Preamble>,
    /// Those of the delivery `prompt`, where that is not this one.
    pub(super) prompt_preambles: Option<BTreeMap<Option<usize>, preamble::Preamble>>,
    /// What the book's own rules say only in `turns` or `tools`.
    pub(super) conversation_rules: BTreeMap<Option<usize>, Vec<String>>,
    /// The rules that say something in any delivery, and in this one.
    pub(super) rules: Vec<Name>,
    pub(super) delivered_rules: Vec<Name>,
}

impl Language {
    /// With themes, it is the book in its first theme, and holds the others.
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

    /// `root` is the suite's own book.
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
        let mut forms = catalogue.choices.iter().flat_map(|choices| &choices.forms);
        let is_all_proved = is_unambiguous && forms.all(|form| form.plan.is_some());
        let has_clear_breaks = grammar.has_clear_breaks();
        let mut language = Language {
            name: source.language.clone(),
            layout: String::new(),
            layout_without_preamble: String::new(),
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
        self.layout = self.layout_frame.format_string();
        let in_user_message = self.layout_frame.without_preamble();
        self.layout_without_preamble = in_user_message.format_string();
        if self.protocol.deliver == Delivery::Turns {
            self.conversation.surround = Surround::new(&in_user_message);
        }
        let is_left_out = has_preamble && !self.layout.is_empty() && !self.layout_frame.prints("preamble");
        match book.parts.get("layout").filter(|_| is_left_out) {
            Some(layout) => Err(Diagnostic::at(&layout.span(), "`layout` leaves out `preamble`")
                .hint("add `{{ preamble }}`; or write `rules: none`, for a prompt with no rules")),
            None => Ok(()),
        }
    }

    /// Whether two neighbouring steps might be read as others, in a scenario with or without names that the proofs leave out.
    #[inline]
    pub(super) fn steps_may_merge(&self, has_strangers: bool) -> bool {
        !self.has_clear_breaks && (has_strangers || !self.is_all_proved)
    }

    fn check_complete(&self, contract: &Contract, book: &Book) -> Result<(), Diagnostic> {
        let built_in =
            Slot::steps().chain(Test::ALL.map(Slot::Test)).filter(|slot| !slot.paths(contract).is_empty());
        let is_called =
            |at: &usize| contract.routines[*at].kind != RoutineKind::Function && contract.has_operations();
        let needed = built_in.chain((0..contract.declared_routines).filter(is_called).map(Slot::Routine));
        let missing: Vec<Slot> =
            needed.filter(|slot| book.phrasings.get(slot).is_none_or(Vec::is_empty)).collect();
        match missing.first() {
            Some(first) => {
                Err(self.unworded(contract, first, &listed(missing.iter().map(|slot| slot.key(contract).1))))
            }
            None => Ok(()),
        }
    }

    pub(super) fn unworded(&self, contract: &Contract, first: &Slot, names: &str) -> Diagnostic {
        let (section, key) = first.key(contract);
        let variables = [first.variables(contract), first.inner_names(contract)].concat();
        let example: String = variables.iter().map(|name| format!(" {{{{ {name} }}}}")).collect();
        let hint = match first {
            Slot::Routine(_) | Slot::Remark(_) => {
                format!("in `{}`, under `{section}:`, add a line such as `{key}: \"…{example}\"`", self.path)
            }
            _ => format!("add them to `{}`; `scenc phrasebook en` prints a book to translate", self.path),
        };
        Diagnostic::new(format!("`{}` has no wording for {names}", self.name)).hint(hint)
    }

    pub fn in_book(&self, problem: Diagnostic) -> Diagnostic {
        problem.in_file(Path::new(&self.path))
    }

    pub(super) fn words(&self, slot: &Slot) -> bool {
        self.catalogue.find(slot, None).is_some()
    }

    /// The book's word for each value, from `values`.
    pub fn value_words(&self) -> &BTreeMap<String, String> {
        &self.engine.words.values
    }

    #[inline]
    pub(super) fn printers(&self) -> Printers<'_> {
        Printers { words: &self.engine.words, quantities: &self.quantities }
    }

    pub(super) fn unit_words<'a>(&'a self, unit: &'a Unit) -> [&'a str; 2] {
        self.quantities.unit_words(unit)
    }

    /// Every form of the book's word for a value, the one that prints first. `key` is as under `values`.
    pub fn forms_of(&self, key: &str) -> Vec<&str> {
        let lexicon = &self.engine.words.lexicon;
        lexicon.values.get(key).map(|entry| lexicon.forms_of(entry)).unwrap_or_default()
    }

    pub fn notation(&self, ty: &Type) -> Option<&Notation> {
        self.quantities.notations.of(ty)
    }

    /// Whether the book prints names with no quotes, or has forms for them.
    pub fn words_names_as_prose(&self) -> bool {
        self.style().is_unquoted || self.engine.words.lexicon.inflects()
    }

    #[inline]
    pub(super) fn style(&self) -> &Style {
        &self.engine.words.style
    }

    pub fn preamble(&self, scenario: &Scenario) -> &str {
        self.themed(scenario)
            .preambles
            .get(&scenario.asked())
            .map_or("", |preamble| preamble.text_for(scenario))
    }

    /// The preamble of a single prompt, without its glossary and a built-in rule for replies. They name every name
    /// alike, and so are true of any variant.
    pub fn rules_for(&self, scenario: &Scenario) -> String {
        let themed = self.themed(scenario);
        let preamble = themed.prompt_preambles.as_ref().unwrap_or(&themed.preambles).get(&scenario.asked());
        let has_own_reply_rule = self.own.section("replies").any(|text| text.key == self.reply.word());
        let reply_rule = (!self.reply.is_json() && !has_own_reply_rule).then_some("answer");
        let general = [GLOSSARY].into_iter().chain(reply_rule).filter_map(|name| preamble?.rule(name));
        let text = preamble.map_or("", |preamble| preamble.text_for(scenario));
        general.fold(text.into(), |text: String, rule| text.replace(rule, ""))
    }

    /// All that the author wrote for conversations alone, with each text on a new line. It is the same in every
    /// delivery, so that they all have the same variants.
    pub fn conversation_texts_for(&self, scenario: &Scenario) -> String {
        let themed = self.themed(scenario);
        let rules = themed.conversation_rules.get(&scenario.asked()).into_iter().flatten().cloned();
        let tools = themed.conversation.descriptions.iter().map(|description| description.whole_text());
        let protocol = themed.own.section("conversation").map(|text| Pieces::of(&text.source).prose());
        rules.chain(tools).chain(protocol).flat_map(|text| ["\n".into(), text]).collect()
    }

    /// Quantities as this template gets them.
    pub(super) fn amounts_for(&self, template: &Template) -> Amounts<'_> {
        Amounts::Words { engine: &self.engine, quantities: &self.quantities, spelled: template.facts.spells }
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
    let mut engine = Engine::new(contract.edition, Words::default())?;
    let [list, list_last, full_stop] =
        ["list", "list_last", "full_stop"].map(|key| fixed_text(&engine, book, key, errors));
    let style = Style::new(contract.edition, &source.language, book, &full_stop, errors);
    let lexicon = Lexicon::new(book, &style, errors);
    let words = Words {
        values: lexicon.values.iter().map(|(key, entry)| (key.clone(), entry.forms.first().into())).collect(),
        list,
        list_last,
        style,
        lexicon,
        theme: theme.map(|theme| theme.texts.clone()),
        ..Words::default()
    };
    engine.set_words(words.knowing(contract));
    if engine.words.lexicon.inflects() {
        for ty in &contract.types {
            errors.keep(engine.words.check_apart(ty, &[]));
        }
    }
    for (name, file) in &source.shared {
        errors.keep(engine.add_shared(name, &Text::at(&file.text, &file.span(0..0))));
    }
    if let Some(macros) = &book.macros {
        errors.keep(engine.add_own_macros(macros));
    }
    Ok(engine)
}

fn cased_names(contract: &Contract) -> HashSet<Name> {
    let members = contract.types.iter().flat_map(|ty| match ty {
        Type::Enum(declared) => declared.members.as_slice(),
        _ => &[],
    });
    let fields = contract.state.iter().map(|field| &field.name);
    fields.chain(members).cloned().chain(["null", "true", "false"].map(Name::new)).collect()
}
