//! Checks that the words for answers can be written in a reply, and that none means two things.

use std::collections::BTreeMap;

use super::spelling::readings;
use super::text::{TextForm, is_among};
use crate::check::literal;
use crate::diagnostic::{Diagnostic, shorten};
use crate::value::visible::is_all_visible;
use crate::value::{Type, Value};

impl TextForm {
    /// Fails if one of these values cannot be told in a reply, or from another of them. `ty` is their type.
    pub fn check<'v>(&self, ty: &Type, items: impl IntoIterator<Item = &'v Value>) -> Result<(), Diagnostic> {
        let show = |item: &Value| shorten(&literal(ty, item), 60);
        let shared = |one: &Value, other: &str, form: &str| {
            let message =
                format!("the reply `{}` would mean both `{}` and {other}", shorten(form, 60), show(one));
            Diagnostic::new(message)
        };
        let mut owners: BTreeMap<String, &Value> = BTreeMap::new();
        let mut stopped = Vec::new();
        for (item, form) in
            items.into_iter().flat_map(|item| self.forms(item).into_iter().map(move |form| (item, form)))
        {
            if form.is_empty() || form.trim() != form || !is_all_visible(&form) {
                let message = format!("`{}` cannot be written as a reply", show(item));
                let hint = "a reply is visible text on one line, with no space at its ends; give it a word under `values`";
                return Err(Diagnostic::new(message).hint(hint));
            }
            if let Some(separator) = self.separators.iter().find(|separator| form.contains(*separator)) {
                let message = format!(
                    "`{}` holds `{separator}`, which separates the items of a reply",
                    shorten(&form, 60)
                );
                return Err(
                    Diagnostic::new(message).hint("change the name, or set `separator` under `replies`")
                );
            }
            for (key, meaning, word) in
                [("none", "null", &self.null), ("nothing", "an empty list", &self.empty)]
            {
                if readings(&form, &self.full_stops).any(|text| is_among(text, word)) {
                    let hint = format!("change the name, or set another word as `{key}` under `replies`");
                    return Err(shared(item, meaning, &form).hint(hint));
                }
            }
            let mut numbers = readings(&form, &self.full_stops).filter_map(|text| self.number(text));
            if let Some(number) = numbers.find(|number| Value::Int(*number) != *item) {
                let hint =
                    "a number's digits always pass; under `values`, give this one a word that is no number";
                return Err(shared(item, &format!("`{number}`"), &form).hint(hint));
            }
            stopped.extend(
                readings(&form, &self.full_stops).map(|text| (self.spelling(text), item, form.clone())),
            );
            owners.entry(self.spelling(&form)).or_insert(item);
        }
        for (spelling, item, form) in stopped {
            if let Some(other) = owners.get(&spelling).filter(|other| **other != item) {
                let hint = "give each a word of its own under `values`, or change one of the names";
                return Err(shared(other, &format!("`{}`", show(item)), &form).hint(hint));
            }
        }
        Ok(())
    }
}
