//! Scores other releases of the same scenarios beside the first, to show what a model loses between deliveries.

use std::path::PathBuf;

use super::delivery_label::delivery_label;
use super::figures::{Delivered, Report, between_deliveries};
use super::files::judge_all;
use super::scope::ScoreScope;
use super::scored::Scored;
use crate::diagnostic::{Diagnostic, Result, listed, shorten};
use crate::release::{Item, Release};

const SAME_SCENARIOS: &str =
    "make both with the same command, suite and seed, and let only the flags of the delivery differ";

/// Another release, with the responses to it.
pub struct Against {
    pub release: Release,
    pub responses: Vec<PathBuf>,
}

/// As [`score`], with the comparisons between deliveries. `visit` gets only the first release's verdicts.
pub fn score_against(
    scope: ScoreScope,
    files: &[PathBuf],
    others: &[Against],
    visit: &mut (dyn FnMut(Scored) -> Result<()> + Send),
) -> Result<(Report, Vec<Diagnostic>)> {
    scope.release.check_language(scope.language)?;
    others.iter().try_for_each(|other| check_same_scenarios(scope, &other.release))?;
    let (mut report, outcomes, mut warnings) = judge_all(scope, files, visit)?;
    let mut judged = Vec::new();
    for Against { release, responses } in others {
        let (report, outcomes, more) =
            judge_all(ScoreScope { release, ..scope }, responses, &mut |_| Ok(()))?;
        judged.push((outcomes, report.runs));
        warnings.extend(more);
    }
    let releases =
        Vec::from_iter([scope.release].into_iter().chain(others.iter().map(|other| &other.release)));
    let all =
        [(&outcomes, &report.runs)].into_iter().chain(judged.iter().map(|(outcomes, runs)| (outcomes, runs)));
    let delivered =
        all.zip(labels(&releases)).map(|((outcomes, runs), label)| Delivered { label, outcomes, runs });
    report.deliveries = between_deliveries(&Vec::from_iter(delivered));
    Ok((report, warnings))
}

/// A label for each release: its delivery, with its form of reply or its folder added where that is needed to tell it
/// from the others.
fn labels(releases: &[&Release]) -> Vec<String> {
    let replies_differ = releases.iter().any(|release| release.manifest.reply != releases[0].manifest.reply);
    let plain = |release: &Release| {
        let delivery = delivery_label(release.manifest.protocol);
        if replies_differ {
            format!("{delivery}, reply as {}", release.manifest.reply.word())
        } else {
            delivery
        }
    };
    let label =
        |release: &&Release| match releases.iter().filter(|other| plain(other) == plain(release)).count() {
            1 => plain(release),
            _ => format!("{} ({})", plain(release), release.folder.display()),
        };
    releases.iter().map(label).collect()
}

/// Runs are compared row by row, so the rows that are scored must be the same, in the same order.
fn check_same_scenarios(scope: ScoreScope, other: &Release) -> Result<()> {
    let refuse = |problem: String, hint: &str| {
        let first = scope.release.folder.display();
        let other = other.folder.display();
        Err(Diagnostic::new(format!("`{first}` and `{other}` cannot be compared: {problem}"))
            .hint(hint)
            .into())
    };
    let other_scope = ScoreScope { release: other, ..scope };
    if scope.languages() != other_scope.languages() {
        let [first, other] = [scope.release, other].map(|release| listed(&release.manifest.about.languages));
        return refuse(
            format!("one is in {first}, and the other in {other}"),
            "choose a language of both with `--lang`",
        );
    }
    let [first_count, other_count] = [scope.release, other].map(|release| release.manifest.counts.pairs);
    if first_count != other_count {
        return refuse(format!("they hold {first_count} and {other_count} scenarios"), SAME_SCENARIOS);
    }
    // One language is enough to compare, since the rows of a scenario differ only in their wording.
    let language = scope.languages().first().map(|language| language.to_string());
    let is_first = |item: &Result<Item>| {
        item.as_ref().map_or(true, |item| Some(&item.instruction_language) == language.as_ref())
    };
    for (one, other) in scope.release.items()?.filter(is_first).zip(other.items()?.filter(is_first)) {
        let (one, other) = (one?, other?);
        let name = shorten(&one.pair_id, 120);
        if one.pair_id != other.pair_id {
            let problem = format!("one has `{name}` where the other has `{}`", shorten(&other.pair_id, 120));
            return refuse(problem, SAME_SCENARIOS);
        }
        let parts = [
            ("another initial state", &one.initial_state, &other.initial_state),
            ("other steps", &one.steps, &other.steps),
            ("another answer", &one.expected_state, &other.expected_state),
        ];
        if let Some((what, ..)) = parts.iter().find(|(_, one, other)| one != other) {
            return refuse(format!("`{name}` has {what} in each"), SAME_SCENARIOS);
        }
    }
    Ok(())
}

/// Gives the figures, and any warnings about the files.
///
/// `visit` gets each verdict, in the release's order. It must show none until this has succeeded.
pub fn score(
    scope: ScoreScope,
    files: &[PathBuf],
    visit: &mut (dyn FnMut(Scored) -> Result<()> + Send),
) -> Result<(Report, Vec<Diagnostic>)> {
    score_against(scope, files, &[], visit)
}
