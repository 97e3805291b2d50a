//! Holds a row's `target`, and the options in its instruction, against the answer that the steps give.

use crate::check::Scenario;
use crate::diagnostic::shorten;
use crate::release::{Release, Row};
use crate::reply::{Fit, Options, Wanted, letter, target_of};
use crate::value::Value;

/// What a row or a shot says in one language.
#[derive(Clone, Copy)]
pub struct ShownText<'a> {
    pub language: &'a str,
    pub instruction: &'a str,
    pub target: Option<&'a str>,
}

impl<'a> From<&'a Row> for ShownText<'a> {
    fn from(row: &'a Row) -> Self {
        ShownText {
            language: &row.instruction_language,
            instruction: &row.instruction,
            target: row.target.as_deref(),
        }
    }
}

pub fn check(
    release: &Release,
    (scenario, options): (&Scenario, Option<&Options>),
    answer: &Value,
    row: ShownText,
) -> Result<(), String> {
    let wanted = release.wanted(scenario, options, row.language)?;
    let target = match (wanted, row.target) {
        (Wanted::Json, None) => return Ok(()),
        (Wanted::Json, Some(_)) => {
            return Err("it has a `target`, and the manifest says that replies are JSON".into());
        }
        (_, None) => return Err("it has no `target`".into()),
        (_, Some(target)) => target,
    };
    let shown = shorten(target, 80);
    match wanted {
        Wanted::Text(form) if answer.items().iter().any(|value| form.fit(target, value) != Fit::Same) => {
            Err(format!("its `target`, `{shown}`, does not say the answer that the steps give"))
        }
        Wanted::Choice(options) => {
            let place = options.place_of(scenario.answer_type(&release.contract), answer);
            let right = target_of(place.ok_or("the answer that the steps give is not among its options")?);
            if target != right {
                return Err(format!("its `target` is `{shown}`, and the steps give the option {right}"));
            }
            check_shown_options(release, scenario, options, row)
        }
        _ => Ok(()),
    }
}

fn check_shown_options(
    release: &Release,
    scenario: &Scenario,
    options: &Options,
    row: ShownText,
) -> Result<(), String> {
    // Wording that was taken as given may show fixed options in any way.
    if release.manifest.about.wording.taken_as_given && !options.is_drawn {
        return Ok(());
    }
    let contract = &release.contract;
    let language = row.language;
    let count = options.answers.len();
    let split = release.option_frame(language).and_then(|frame| frame.split(row.instruction, count));
    let (_, shown) =
        split.ok_or(format!("its instruction does not end with the {count} options of its case"))?;
    let as_json = options.as_json_texts(contract, scenario);
    if shown == as_json {
        return Ok(());
    }
    let form = release.lexicons.get(language).and_then(|lexicon| lexicon.text_form(contract, scenario));
    for (place, (text, value)) in shown.into_iter().zip(options.values(scenario)).enumerate() {
        if form.map_or(text != as_json[place], |form| form.fit(text, value) != Fit::Same) {
            let text = shorten(text, 80);
            let json = shorten(&as_json[place], 80);
            return Err(format!(
                "its option ({}) is `{text}`, and that of its case is {json}",
                letter(place)
            ));
        }
    }
    Ok(())
}
