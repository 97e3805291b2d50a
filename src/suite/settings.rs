//! `suite.yaml`: all of a suite that is not logic.

use std::sync::Arc;

use super::{Level, check_calls_per_turn, check_shots, check_steps_per_turn};
use crate::delivery::{Delivery, Protocol};
use crate::diagnostic::{Diagnostic, Error, Source, WarningKind, shorten};
use crate::edition::Edition;
use crate::generate::Thinning;
use crate::input::yaml::{self, Kind, Node};
use crate::limits::LANGUAGES;
use crate::release::{About, FailedCalls, Formulas, newer};
use crate::reply::{LETTERS, Reply, USUAL_OPTIONS};
use crate::syntax::is_slug;
use crate::value::Json;
use crate::vary::Transform;

pub const KEYS: [&str; 26] = [
    "edition",
    "name",
    "version",
    "title",
    "description",
    "licence",
    "license",
    "credit",
    "wording_by",
    "split",
    "languages",
    "phrasebooks",
    "seed",
    "failed_calls",
    "csv_formulas",
    "variants",
    "accept_warnings",
    "thin",
    "levels",
    "reply",
    "options",
    "deliver",
    "steps_per_turn",
    "calls_per_turn",
    "system",
    "shots",
];
const REQUIRED: [(&str, &str); 5] = [
    ("edition", "2"),
    ("name", "my-suite"),
    ("version", "1.0.0"),
    ("licence", "Apache-2.0"),
    ("languages", "[en]"),
];

#[derive(Default)]
pub struct Settings {
    pub edition: Edition,
    pub about: About,
    pub language_nodes: Vec<Node>,
    pub name_node: Option<Node>,
    pub phrasebooks: Option<(String, Node)>,
    /// Chooses phrasings, and the mappings that declared variants leave open.
    pub seed: u64,
    pub variants: Vec<DeclaredVariant>,
    pub accepted_warnings: Vec<WarningKind>,
    /// The baselines that `generate` always thins out.
    pub thin: Vec<(Thinning, Node)>,
    pub levels: Vec<Level>,
    pub reply: Reply,
    /// The most options that are drawn for a question.
    pub options: usize,
    /// It may hold settings for other deliveries than its own, which apply when one of those is asked for.
    pub protocol: Protocol,
    pub deliver_node: Option<Node>,
}

pub struct DeclaredVariant {
    pub node: Node,
    pub base: (String, Node),
    pub transform: Transform,
    pub name: Option<String>,
    pub mapping: Option<(Json, Node)>,
    pub seed: Option<u64>,
}

impl Settings {
    /// With faults, it still gives what it could read, unless the file is not for this compiler.
    pub fn read(source: &Arc<Source>, errors: &mut Error) -> Option<Settings> {
        let root = errors.keep(yaml::parse(source))?;
        // A newer edition may have other keys, so it is looked at before them.
        let entries = root.entries(&mut Error::default());
        let mut settings = Settings::default();
        if let Some((_, _, node)) = entries.iter().find(|(key, ..)| *key == "edition") {
            match node.number::<u64>(errors).map(|number| (number, Edition::from_number(number))) {
                Some((_, Some(edition))) => settings.edition = edition,
                Some((0, None)) => node.refuse("there is no edition 0", "write `edition: 2`", errors),
                Some((number, None)) => {
                    node.report(newer("suite", "edition", number, Edition::NEWEST.number()), errors);
                    return None;
                }
                None => {}
            }
        }
        let errors_before = errors.len();
        let fields = root.fields(&KEYS, errors);
        let has_known_keys = errors.len() == errors_before;
        settings.about.split = "evaluation".into();
        settings.options = USUAL_OPTIONS;
        for &(key, node) in &fields {
            settings.set(key, node, errors);
        }
        let has = |wanted: &str| fields.iter().any(|(key, _)| key.replace("license", "licence") == wanted);
        for (key, example) in REQUIRED.into_iter().filter(|(key, _)| has_known_keys && !has(key)) {
            let problem = Diagnostic::at(&source.span(0..0), format!("`{key}` is missing"));
            errors.push(problem.hint(format!("add a line such as `{key}: {example}`")));
        }
        if settings.about.title.is_empty() {
            settings.about.title = settings.about.name.clone();
        }
        Some(settings)
    }

    /// The result only lets `?` stop at a value that cannot be read, whose fault is in `errors`.
    fn set(&mut self, key: &str, node: &Node, errors: &mut Error) -> Option<()> {
        let about = &mut self.about;
        match key {
            "name" => {
                about.name = slug(node, "a suite", errors)?;
                self.name_node = Some(node.clone());
                if about.name.eq_ignore_ascii_case("cases") || about.name.len() > 100 {
                    node.refuse(
                        "this cannot name the files of a release",
                        "choose a short name other than `cases`",
                        errors,
                    );
                }
            }
            "licence" | "license" if !about.license.is_empty() => {
                node.refuse("the licence is given twice", "keep one", errors)
            }
            "licence" | "license" => about.license = filled_word(node, errors)?,
            "version" => about.version = filled_word(node, errors)?,
            "title" => about.title = filled(node, errors)?,
            "description" => about.description = node.text(errors)?.trim().into(),
            "credit" => about.credit = node.text(errors)?.trim().into(),
            "wording_by" => about.wording.by = Some(filled(node, errors)?),
            "split" => match check_split(node.word(errors)?) {
                Ok(split) => about.split = split,
                Err(problem) => node.report(problem, errors),
            },
            "languages" => self.set_languages(node, errors),
            "phrasebooks" => self.phrasebooks = Some((filled_word(node, errors)?, node.clone())),
            "seed" => self.seed = node.number(errors)?,
            "failed_calls" => {
                let choice = node.one_of("policy", &["fail", "void"], errors)?;
                about.scoring.failed_calls = [FailedCalls::Fail, FailedCalls::Void][choice];
            }
            "csv_formulas" => {
                let choice = node.one_of("choice", &["refuse", "keep", "escape"], errors)?;
                about.csv_formulas = [Formulas::Refuse, Formulas::Keep, Formulas::Escape][choice];
            }
            "variants" => {
                self.variants = node.list(errors).iter().filter_map(|node| variant(node, errors)).collect()
            }
            "thin" => {
                for item in node.list(errors) {
                    match item.word(errors)?.parse() {
                        Ok(thinning) => self.thin.push((thinning, item.clone())),
                        Err(problem) => item.report(problem, errors),
                    }
                }
            }
            "reply" => {
                self.reply = Reply::ALL[node.one_of("form of reply", &Reply::ALL.map(Reply::word), errors)?]
            }
            "options" => match node.number(errors)? {
                options @ 2..=LETTERS => self.options = options,
                _ => node.refuse(
                    format!("a question has from 2 to {LETTERS} options"),
                    "write `options: 4`",
                    errors,
                ),
            },
            "deliver" => {
                let at = node.one_of("delivery", &Delivery::ALL.map(Delivery::word), errors)?;
                self.protocol.deliver = Delivery::ALL[at];
                self.deliver_node = Some(node.clone());
            }
            "steps_per_turn" => self.protocol.steps_per_turn = bounded(node, check_steps_per_turn, errors)?,
            "calls_per_turn" => self.protocol.calls_per_turn = bounded(node, check_calls_per_turn, errors)?,
            "system" => self.protocol.system = node.flag(errors),
            "shots" => self.protocol.shots = bounded(node, check_shots, errors)?,
            "levels" => self.levels = Level::read_all(node, errors),
            "accept_warnings" => {
                let names = WarningKind::ALL.map(WarningKind::name);
                let named =
                    node.list(errors).iter().filter_map(|name| name.one_of("warning", &names, errors));
                self.accepted_warnings = named.map(|at| WarningKind::ALL[at]).collect();
            }
            _ => {}
        }
        Some(())
    }

    fn set_languages(&mut self, node: &Node, errors: &mut Error) {
        let errors_before = errors.len();
        let items = node.list(errors);
        if items.len() > LANGUAGES || (items.is_empty() && errors.len() == errors_before) {
            return node.refuse(
                format!("a suite has from 1 to {LANGUAGES} languages"),
                "write `[en]` or `[en, zh, mixed]`",
                errors,
            );
        }
        for item in items {
            match slug(item, "a language", errors) {
                Some(language) if self.about.languages.contains(&language) => {
                    item.refuse(format!("the language `{language}` is listed twice"), "keep one", errors);
                }
                Some(language) => {
                    self.about.languages.push(language);
                    self.language_nodes.push(item.clone());
                }
                None => {}
            }
        }
    }
}

/// The names that Hugging Face allows.
pub fn check_split(name: &str) -> Result<String, Diagnostic> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_plain && !name.is_empty() && !name.eq_ignore_ascii_case("all") {
        return Ok(name.into());
    }
    let hint = "dataset loaders take only letters, digits and `_`, and reserve `all`";
    Err(Diagnostic::new(format!("`{}` cannot name a split", shorten(name, 60))).hint(hint))
}

fn bounded(node: &Node, check: fn(usize) -> Result<usize, Diagnostic>, errors: &mut Error) -> Option<usize> {
    check(node.number(errors)?).map_err(|problem| node.report(problem, errors)).ok()
}

fn filled(node: &Node, errors: &mut Error) -> Option<String> {
    let text = node.text(errors)?.trim();
    if text.is_empty() {
        node.refuse("this is empty", "write a value", errors);
        return None;
    }
    Some(text.into())
}

fn filled_word(node: &Node, errors: &mut Error) -> Option<String> {
    node.word(errors).and_then(|_| filled(node, errors))
}

fn slug(node: &Node, what: &str, errors: &mut Error) -> Option<String> {
    let text = node.text(errors)?;
    if !is_slug(text) {
        let hint = text
            .find(|one: char| !one.is_ascii())
            .and_then(|at| crate::syntax::punctuation_hint(&text[at..]));
        let hint = hint.unwrap_or("use letters, digits and hyphens".into());
        node.refuse(format!("`{}` cannot name {what}", shorten(text, 60)), hint, errors);
        return None;
    }
    Some(text.into())
}

fn variant(node: &Node, errors: &mut Error) -> Option<DeclaredVariant> {
    let errors_before = errors.len();
    let fields = node.fields(&["base", "transform", "name", "mapping", "seed"], errors);
    let field = |name: &str| fields.iter().find(|(key, _)| *key == name).map(|(_, node)| *node);
    let (Some(base), Some(transform)) = (field("base"), field("transform")) else {
        if errors.len() == errors_before {
            node.refuse(
                "a variant needs `base` and `transform`",
                "write `- {base: SCENARIO, transform: rename}`",
                errors,
            );
        }
        return None;
    };
    let variant = DeclaredVariant {
        node: node.clone(),
        base: (base.word(errors)?.into(), base.clone()),
        transform: transform
            .word(errors)?
            .parse()
            .map_err(|problem| transform.report(problem, errors))
            .ok()?,
        name: field("name").and_then(|name| slug(name, "a scenario", errors)),
        mapping: field("mapping").map(|node| (mapping(node, errors), node.clone())),
        seed: field("seed").and_then(|seed| seed.number(errors)),
    };
    (errors.len() == errors_before).then_some(variant)
}

/// Under each type stands a shift, or old and new names.
fn mapping(node: &Node, errors: &mut Error) -> Json {
    let types = node.entries(errors);
    let entry = |(ty, _, value): (&str, &Node, &Node)| {
        let map = match value.kind {
            Kind::Text(_) => value.number::<i64>(errors).into(),
            _ => value
                .entries(errors)
                .into_iter()
                .map(|(old, _, new)| (old, new.word(errors)))
                .collect::<Json>(),
        };
        (ty.to_string(), map)
    };
    types.into_iter().map(entry).collect()
}
