//! `--lang`: a release in only some of a suite's languages.

use super::Suite;
use crate::diagnostic::{Diagnostic, shorten, suggestion};

/// Whether each of `known` is wanted. With no names, all are. `owner` is what has the languages.
pub(super) fn choose(known: &[String], names: &[String], owner: &str) -> Result<Vec<bool>, Diagnostic> {
    if let Some(unknown) = names.iter().find(|name| !known.contains(name)) {
        let hint = match unknown.contains(',') {
            true => "repeat the flag, as in `--lang en --lang zh`".into(),
            false => suggestion(unknown, known.iter().map(String::as_str)),
        };
        return Err(Diagnostic::new(format!("{owner} has no language `{}`", shorten(unknown, 60))).hint(hint));
    }
    Ok(known.iter().map(|language| names.is_empty() || names.contains(language)).collect())
}

/// Keeps the items, one for each language, whose language is chosen.
pub(super) fn retain<T>(items: &mut Vec<T>, chosen: &[bool]) {
    let mut chosen = chosen.iter();
    items.retain(|_| chosen.next() == Some(&true));
}

impl Suite {
    pub(super) fn choose_languages(&self, names: &[String]) -> Result<Vec<bool>, Diagnostic> {
        choose(&self.files.settings.about.languages, names, &format!("the suite `{}`", self.name()))
    }

    /// Drops the other languages. The suite was checked in all of them, so what is left is as in a full build.
    pub(crate) fn keep_languages(&mut self, names: &[String]) -> Result<(), Diagnostic> {
        let chosen = self.choose_languages(names)?;
        let languages = &mut self.files.settings.about.languages;
        let left_out = languages.iter().zip(&chosen).filter(|(_, is_chosen)| !**is_chosen);
        self.languages_left_out.extend(left_out.map(|(language, _)| language.clone()));
        retain(languages, &chosen);
        retain(&mut self.wording.languages, &chosen);
        for one in &mut self.cases {
            retain(&mut one.instructions, &chosen);
            retain(&mut one.turns, &chosen);
        }
        Ok(())
    }
}
