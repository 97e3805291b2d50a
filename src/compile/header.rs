//! All that is known of a suite's release before its first row.

use super::shots::Shots;
use super::{Poser, Suite};
use crate::check::RoutineId;
use crate::delivery::Delivery;
use crate::diagnostic::Diagnostic;
use crate::release::{Header, Loading, Recipe, holds_date, scoring_rule, shots_text};

pub fn header(
    suite: &Suite,
    recipe: Recipe,
    mut questions: Vec<Option<RoutineId>>,
    has_dates: bool,
    poser: &Poser,
    shots: &Shots,
) -> Result<Header, Diagnostic> {
    questions.sort_unstable();
    questions.dedup();
    let mut about = suite.files.settings.about.clone();
    about.scoring.rule = scoring_rule(suite.reply, suite.protocol);
    let has_csv = !matches!(&recipe, Recipe::Generate(generated) if !generated.csv);
    let has_dates = has_dates
        || holds_date(suite.contract.span.text())
        || suite.contract.generate.family_names().any(|name| holds_date(&format!("\"{name}")));
    let is_plain = suite.reply.is_json() && suite.protocol.is_plain();
    let languages = || suite.wording.languages.iter();
    Ok(Header {
        loading: Loading::choose(&suite.contract, &about, &questions, has_dates, has_csv),
        layouts: languages().map(|language| language.layout.clone()).collect(),
        sources: suite.files.hashes(),
        frozen_name: suite.files.frozen_name(),
        license_text: suite.files.license.as_ref().map(|source| source.text.clone()),
        format: if is_plain && !suite.contract.needs_format_2() { 1 } else { 2 },
        reply: suite.reply,
        protocol: suite.protocol,
        reply_of_suite: suite.files.settings.reply,
        protocol_of_suite: suite.files.settings.protocol,
        message_formats: (languages().filter(|_| suite.protocol.system))
            .map(|language| (language.name.clone(), language.layout_without_preamble.to_string()))
            .collect(),
        around_steps: (languages().filter(|_| suite.protocol.deliver.is_conversation()))
            .map(|language| (language.name.clone(), language.texts_around_steps()))
            .collect(),
        tools: (languages().filter(|_| suite.protocol.deliver == Delivery::Tools))
            .map(|language| (language.name.clone(), language.tools().to_vec()))
            .collect(),
        shots: (suite.protocol.shots > 0).then(|| shots_text(&suite.contract, &shots.all)),
        lexicons: poser.lexicons(),
        has_variants: false,
        omits_languages: !suite.languages_left_out.is_empty(),
        about,
        options: recipe,
        questions,
        has_csv,
    })
}
