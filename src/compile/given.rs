//! Wording taken as given from someone's published rows.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Compiled, Suite};
use crate::delivery::{Delivery, Protocol};
use crate::diagnostic::{Diagnostic, Error, Result, listed, shorten};
use crate::release::{RowText, Rows, WordingOrigin, digest_file};
use crate::value::{Json, Type, Value, first_difference, from_json};

pub struct GivenWording {
    sha256: String,
    /// By id.
    texts: BTreeMap<String, GivenRow>,
}

struct GivenRow {
    preamble: String,
    instruction: String,
    target: Option<String>,
}

impl GivenWording {
    pub fn read(path: &Path, suite: &Suite) -> Result<GivenWording> {
        check_takes_given_wording(suite.protocol)?;
        let contract = &suite.contract;
        let languages = &suite.files.settings.about.languages;
        let mut wanted: BTreeMap<String, &Compiled> = BTreeMap::new();
        for one in &suite.cases {
            wanted.extend(
                languages.iter().map(|language| (format!("{}-{language}", one.case.scenario.name), one)),
            );
        }
        let is_left_out = |id: &str| {
            let mut names =
                suite.languages_left_out.iter().filter_map(|one| id.strip_suffix(one)?.strip_suffix('-'));
            names.any(|name| wanted.contains_key(&format!("{name}-{}", languages[0])))
        };
        let mut rows = Rows::open(path)?;
        let mut errors = Error::default();
        let mut texts = BTreeMap::new();
        while let Some(cells) = rows.next_cells() {
            let mut cells = cells?;
            let line = cells.line();
            let id = cells.text("id")?;
            let mut refuse = |problem: String, hint: &str| {
                errors.push(
                    Diagnostic::new(format!("the row `{}` {problem}", shorten(&id, 80)))
                        .hint(hint)
                        .on_line(path, line),
                );
            };
            let Some(Compiled { case, answer, .. }) = wanted.get(&id) else {
                if !is_left_out(&id) {
                    refuse("is not one of the suite's".into(), "the file must hold exactly the suite's ids");
                }
                continue;
            };
            if cells.turns().is_some() {
                refuse("is a conversation".into(), "its preamble does not ask for one answer to one prompt");
            }
            let states = [
                ("initial_state", &contract.shown, &case.scenario.shown(contract)),
                ("expected_state", case.scenario.answer_type(contract), answer),
            ];
            for (column, ty, derived) in states {
                if let Some(problem) =
                    cells.optional_state(column)?.and_then(|given| difference(ty, derived, &given))
                {
                    refuse(
                        format!("has another `{column}`: {problem}"),
                        "its wording would not describe the suite's steps",
                    );
                }
            }
            let preamble = cells.text("preamble")?;
            let instruction = cells.text("instruction")?;
            let given = GivenRow { preamble, instruction, target: cells.optional_text("target")? };
            if texts.insert(id.clone(), given).is_some() {
                refuse("is repeated".into(), "keep one row for each id");
            }
        }
        let missing: Vec<&String> = wanted.keys().filter(|id| !texts.contains_key(*id)).collect();
        if !missing.is_empty() {
            let problem = Diagnostic::new(format!("these rows are missing: {}", listed(missing)));
            errors.push(problem.in_file(path).hint("the file must hold exactly the suite's ids"));
        }
        errors.or_ok(GivenWording { sha256: digest_file(path)?.sha256, texts })
    }

    pub fn origin(&self) -> WordingOrigin {
        WordingOrigin { by: None, taken_as_given: true, sha256: Some(self.sha256.clone()) }
    }

    /// Puts the given words in place of the suite's own, which has one text for each of `languages`.
    pub fn replace<'a>(
        &'a self,
        texts: &mut [RowText<'a, 'a>],
        pair_id: &str,
        languages: &[String],
    ) -> Result<(), Diagnostic> {
        for (text, language) in texts.iter_mut().zip(languages) {
            let id = format!("{pair_id}-{language}");
            let Some(given) = self.texts.get(&id) else { continue };
            let options = text.before_drawn_options.map_or("", |story| &text.instruction[story.len()..]);
            let problem = match (&given.target, text.target) {
                _ if !given.instruction.ends_with(options) => {
                    "does not end with the options that were drawn for it".into()
                }
                (Some(given), Some(own)) if given != own => {
                    format!("has the `target` `{}`, and the suite gives `{own}`", shorten(given, 80))
                }
                (Some(_), None) => "has a `target`, so it does not ask for JSON".into(),
                _ => {
                    *text =
                        RowText { target: text.target, ..RowText::new(&given.preamble, &given.instruction) };
                    continue;
                }
            };
            let hint = "give `--reply` the form that the rows ask for, and each scenario the `options` that its rows show";
            return Err(Diagnostic::new(format!("the given row `{id}` {problem}")).hint(hint));
        }
        Ok(())
    }
}

fn check_takes_given_wording(protocol: Protocol) -> Result<(), Diagnostic> {
    let (problem, hint) = match protocol.deliver {
        Delivery::Prompt if protocol.shots == 0 => return Ok(()),
        Delivery::Prompt => ("has no words for shots", "pass `--shots 0`"),
        _ => ("cannot be cut into turns", "pass `--deliver prompt`"),
    };
    Err(Diagnostic::new(format!("wording that is taken as given {problem}")).hint(hint))
}

fn difference(ty: &Type, derived: &Value, given: &Json) -> Option<String> {
    match from_json(ty, given) {
        Ok(given) => first_difference(ty, derived, &given).map(|difference| difference.to_string()),
        Err(mismatch) => Some(mismatch.to_string()),
    }
}
