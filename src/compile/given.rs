//! Wording taken as given from someone's published rows.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Compiled, Suite};
use crate::diagnostic::{Diagnostic, Error, Result, listed, shorten};
use crate::release::{Rows, Text, WordingOrigin, digest_file};
use crate::value::{Json, Type, Value, first_difference, from_json};

pub struct GivenWording {
    sha256: String,
    /// The preamble and the instruction, by id.
    texts: BTreeMap<String, [String; 2]>,
}

impl GivenWording {
    pub fn read(path: &Path, suite: &Suite) -> Result<GivenWording> {
        let (contract, languages) = (&suite.contract, &suite.files.settings.about.languages);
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
        let (mut rows, mut errors, mut texts) = (Rows::open(path)?, Error::default(), BTreeMap::new());
        while let Some(cells) = rows.next_cells() {
            let mut cells = cells?;
            let (line, id) = (cells.line(), cells.text("id")?);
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
            if texts.insert(id.clone(), [cells.text("preamble")?, cells.text("instruction")?]).is_some() {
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

    pub fn texts<'a>(
        &'a self,
        pair_id: &'a str,
        languages: &'a [String],
    ) -> impl Iterator<Item = Text<'a, 'a>> {
        let found =
            languages.iter().filter_map(move |language| self.texts.get(&format!("{pair_id}-{language}")));
        found.map(|[preamble, instruction]| Text { preamble, instruction })
    }
}

fn difference(ty: &Type, derived: &Value, given: &Json) -> Option<String> {
    match from_json(ty, given) {
        Ok(given) => first_difference(ty, derived, &given).map(|difference| difference.to_string()),
        Err(mismatch) => Some(mismatch.to_string()),
    }
}
