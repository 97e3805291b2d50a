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

pub fn choose_languages(suite: &Suite, names: &[String]) -> Result<Vec<bool>, Diagnostic> {
    choose(&suite.files.settings.about.languages, names, &format!("the suite `{}`", suite.name()))
}

/// Drops the other languages. The suite was checked in all of them, so what is left is as in a full build.
pub fn keep_languages(suite: &mut Suite, names: &[String]) -> Result<(), Diagnostic> {
    let chosen = choose_languages(suite, names)?;
    let languages = &mut suite.files.settings.about.languages;
    let left_out = languages.iter().zip(&chosen).filter(|(_, is_chosen)| !**is_chosen);
    suite.languages_left_out.extend(left_out.map(|(language, _)| language.clone()));
    retain(languages, &chosen);
    retain(&mut suite.wording.languages, &chosen);
    for one in &mut suite.cases {
        retain(&mut one.instructions, &chosen);
        retain(&mut one.turns, &chosen);
    }
    Ok(())
}
