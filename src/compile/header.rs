//! All that is known of a suite's release before its first row.

use super::shots::Shots;
use super::{Poser, Suite};
use crate::delivery::Delivery;
use crate::diagnostic::Diagnostic;
use crate::release::{Header, Loading, Recipe, holds_date, scoring_rule, shots_text};

impl Suite {
    pub(super) fn header(
        &self,
        options: Recipe,
        mut questions: Vec<Option<usize>>,
        has_dates: bool,
        poser: &Poser,
        shots: &Shots,
    ) -> Result<Header, Diagnostic> {
        questions.sort_unstable();
        questions.dedup();
        let mut about = self.files.settings.about.clone();
        about.scoring.rule = scoring_rule(self.reply, self.protocol);
        let has_csv = !matches!(&options, Recipe::Generate(generated) if !generated.csv);
        let has_dates = has_dates
            || holds_date(self.contract.span.text())
            || self.contract.generate.family_names().any(|name| holds_date(&format!("\"{name}")));
        let is_plain = self.reply.is_json() && self.protocol.is_plain();
        let languages = || self.wording.languages.iter();
        Ok(Header {
            loading: Loading::choose(&self.contract, &about, &questions, has_dates, has_csv),
            layouts: languages().map(|language| language.layout.clone()).collect(),
            sources: self.files.hashes(),
            frozen_name: self.files.frozen_name(),
            license_text: self.files.license.as_ref().map(|source| source.text.clone()),
            format: if is_plain && !self.contract.needs_format_2() { 1 } else { 2 },
            reply: self.reply,
            protocol: self.protocol,
            reply_of_suite: self.files.settings.reply,
            protocol_of_suite: self.files.settings.protocol,
            message_formats: (languages().filter(|_| self.protocol.system))
                .map(|language| (language.name.clone(), language.layout_without_preamble.to_string()))
                .collect(),
            around_steps: (languages().filter(|_| self.protocol.deliver.is_conversation()))
                .map(|language| (language.name.clone(), language.texts_around_steps()))
                .collect(),
            tools: (languages().filter(|_| self.protocol.deliver == Delivery::Tools))
                .map(|language| (language.name.clone(), language.tools().to_vec()))
                .collect(),
            shots: (self.protocol.shots > 0).then(|| shots_text(&self.contract, &shots.all)),
            lexicons: poser.lexicons(),
            has_variants: false,
            omits_languages: !self.languages_left_out.is_empty(),
            about,
            options,
            questions,
            has_csv,
        })
    }
}
