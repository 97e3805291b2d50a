//! Checks that a template reads only names which exist, before any row needs it.

use super::Engine;
use super::rewrite::NO_CARRYING;
use super::template::Template;
use super::words::THEME;
use crate::diagnostic::{Diagnostic, closest, suggestion};
use crate::wording::template_text::TemplateText;

impl Engine {
    /// Checks the names in `used`, which the template reads and does not set, and adds what they show to its facts.
    pub(super) fn check_names(
        &self,
        mut template: Template,
        used: impl IntoIterator<Item = String>,
        variables: &[&str],
    ) -> Result<Template, Diagnostic> {
        let used: Vec<String> = used.into_iter().collect();
        self.check_variables(&template.text, used.iter().cloned(), variables)?;
        let facts = &mut template.facts;
        facts.given.extend(used);
        let is_global = |name: &str| facts.given.contains(name) && !variables.contains(&name);
        for (_, word) in self.words.lexicon.own.iter().filter(|(name, _)| is_global(name)) {
            facts.inflects = true;
            facts.printed_texts.extend(word.forms.words().into_iter().map(String::from));
        }
        if let Some(texts) = self.words.theme.as_ref().filter(|_| is_global(THEME)) {
            for key in &facts.theme_keys {
                let Some(text) = texts.get(key) else {
                    let message = format!("the theme `{}` has no text `{key}`", texts["name"]);
                    let hint = suggestion(key, texts.keys().map(String::as_str));
                    return Err(Diagnostic::at(&template.text.span(), message).hint(hint));
                };
                facts.printed_texts.insert(text.clone());
            }
        }
        Ok(template)
    }

    /// Refuses an unknown variable. The engine's strict mode alone would miss one in a branch that is not taken.
    fn check_variables(
        &self,
        text: &TemplateText,
        used: impl IntoIterator<Item = String>,
        known: &[&str],
    ) -> Result<(), Diagnostic> {
        let is_known = |name: &String| {
            known.contains(&&**name) || self.environment.globals().any(|(global, _)| global == name)
        };
        let Some(name) = used.into_iter().filter(|name| !is_known(name)).min() else { return Ok(()) };
        let tag = text.source.find('{').unwrap_or(0);
        let at = text.source[tag..].find(&name).map_or(0, |at| tag + at);
        let hint = if name == "namespace" {
            NO_CARRYING.into()
        } else if name == THEME {
            "this book has no `themes`".into()
        } else if known.is_empty() {
            "this template has no variables".into()
        } else if known.contains(&"asks") && closest(&name, known.iter().copied()).is_none() {
            format!(
                "a rule is the same for every scenario; word the state under `initial:`. A rule can read {}",
                known.join(", ")
            )
        } else {
            let words = self.words.lexicon.own.keys().map(String::as_str);
            suggestion(&name, known.iter().copied().chain(words).chain(self.macros.names()))
        };
        Err(Diagnostic::at(&text.span_of(at..at + name.len()), format!("unknown variable `{name}`"))
            .hint(hint))
    }
}
