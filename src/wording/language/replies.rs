//! A language's words for replies that are not JSON: the section `replies` of its book.

use std::collections::BTreeMap;

use minijinja::Value as Jinja;

use crate::check::{Contract, RoutineId};
use crate::diagnostic::{Diagnostic, Error};
use crate::input::yaml::Node;
use crate::reply::{LETTERS, OptionFrame, Reply, Word, letter};
use crate::wording::book::Book;
use crate::wording::builtin::REPLIES;
use crate::wording::engine::{Engine, Quoting};
use crate::wording::marks::mark;
use crate::wording::nodes::parse_built_in;
use crate::wording::template_text::TemplateText;

/// The keys that take one word or several. A question can have its own words for them.
pub const WORD_KEYS: [&str; 5] = ["yes", "no", "nothing", "none", "separator"];
pub const TEXT_KEYS: [&str; 6] =
    ["text", "choice", "before_options", "option", "between_options", "after_options"];

#[derive(Default)]
pub struct ReplyBook {
    /// Stands in place of the rule `answer`, unless the reply is JSON.
    pub rule: Option<TemplateText>,
    /// The text around the options. Only `reply: choice` has it.
    pub frame: Option<OptionFrame>,
    /// By the function asked, or with none for all of them, and by key.
    words: BTreeMap<(Option<RoutineId>, String), Word>,
}

impl ReplyBook {
    pub fn new(
        contract: &Contract,
        engine: &mut Engine,
        book: &Book,
        reply: Reply,
        errors: &mut Error,
    ) -> ReplyBook {
        let mut replies = ReplyBook::default();
        let mut texts = BTreeMap::new();
        let is_behind = |(name, _): &&(&str, &str)| ["common", &book.base].contains(name);
        for (name, text) in REPLIES.iter().filter(is_behind).filter(|_| !reply.is_json()) {
            let Some(root) = parse_built_in(&format!("replies/{name}"), text, errors) else {
                continue;
            };
            for (_, section) in root.fields(&["replies"], errors) {
                replies.lay_over(contract, section, &mut texts, errors);
            }
        }
        if let Some(own) = &book.replies {
            replies.lay_over(contract, own, &mut texts, errors);
        }
        if reply.is_json() {
            return replies;
        }
        replies.rule = texts.remove(reply.word());
        let replaced = book.rules.iter().find(|(name, _)| name == "answer");
        if replies.rule.is_none() && !book.has_no_rules && (book.replies.is_none() || replaced.is_some()) {
            let message = format!("`{}` has no wording for `reply: {}`", book.base, reply.word());
            let hint = format!(
                "in its book, write the rule as `{}` under `replies`; `scenc phrasebook en` prints that section to translate",
                reply.word()
            );
            let place =
                book.replies.as_ref().map(Node::span).or_else(|| replaced.map(|(_, rule)| rule.span()));
            errors.push(Diagnostic::new(message).hint(hint).or_at(place.as_ref()));
        }
        if reply == Reply::Choice {
            replies.frame = errors.keep(option_frame(engine, &texts));
        }
        replies
    }

    fn lay_over(
        &mut self,
        contract: &Contract,
        section: &Node,
        texts: &mut BTreeMap<String, TemplateText>,
        errors: &mut Error,
    ) {
        for (key, value) in section.fields(&[&TEXT_KEYS[..], &WORD_KEYS, &["questions"]].concat(), errors) {
            if key == "questions" {
                self.read_questions(contract, value, errors);
            } else if WORD_KEYS.contains(&key) {
                self.words.insert((None, key.into()), read_word(key, value, errors));
            } else {
                texts.extend(TemplateText::from_node(value, errors).map(|text| (key.into(), text)));
            }
        }
    }

    fn read_questions(&mut self, contract: &Contract, node: &Node, errors: &mut Error) {
        let asked: Vec<RoutineId> = contract.askable().collect();
        let names: Vec<&str> = asked.iter().map(|at| &**contract.routines[*at].name()).collect();
        for (_, name, words) in node.entries(errors) {
            let Some(at) = name.one_of("function to ask", &names, errors) else { continue };
            for (key, value) in words.fields(&WORD_KEYS, errors) {
                self.words.insert((Some(asked[at]), key.into()), read_word(key, value, errors));
            }
        }
    }

    /// The word under `key` for replies to this function. It is empty where the book has none.
    pub fn word(&self, asked: RoutineId, key: &str) -> Word {
        let own = self.words.get(&(Some(asked), key.into()));
        own.or_else(|| self.words.get(&(None, key.into()))).cloned().unwrap_or_default()
    }
}

fn read_word(key: &str, node: &Node, errors: &mut Error) -> Word {
    let nodes = node.one_or_several();
    let forms: Word = nodes.iter().filter_map(|one| one.text(errors)).map(String::from).collect();
    let is_usable = |form: &String| {
        !form.is_empty() && !form.contains(['\n', '\r']) && (key == "separator" || form.trim() == form)
    };
    if nodes.is_empty() || !forms.iter().all(is_usable) {
        let hint = "write a word on one line, or a list of words of which the first is printed";
        node.refuse(format!("this cannot be the `{key}` of a reply"), hint, errors);
    }
    forms
}

fn option_frame(engine: &Engine, texts: &BTreeMap<String, TemplateText>) -> Result<OptionFrame, Diagnostic> {
    let fixed = |key: &str| match texts.get(key) {
        Some(text) => engine.render(&engine.prepare(text, &[], Quoting::Always)?, Jinja::from(())),
        None => Ok(String::new()),
    };
    let mut frame = OptionFrame {
        before: fixed("before_options")?,
        around: Vec::new(),
        between: fixed("between_options")?,
        after: fixed("after_options")?,
    };
    let Some(text) = texts.get("option") else { return Ok(frame) };
    let template = engine.prepare(text, &["letter", "option"], Quoting::Always)?;
    for place in 0..LETTERS {
        let variables = [("letter", letter(place).to_string()), ("option", mark(0).to_string())];
        let line = engine.render(&template, Jinja::from_pairs(variables))?;
        let around = line.split(mark(0)).map(String::from).collect::<Vec<_>>().try_into().ok();
        let is_new = |around: &[String; 2]| !frame.around.contains(around);
        let is_sound =
            !template.facts.inspected.contains("option") && line.to_uppercase().contains(letter(place));
        let Some(around) = around.filter(is_new).filter(|_| is_sound) else {
            return Err(Diagnostic::at(&text.span(), "this does not show each option with its letter")
                .hint("print `{{ letter }}`, and print `{{ option }}` once, with no test or filter"));
        };
        frame.around.push(around);
    }
    Ok(frame)
}
