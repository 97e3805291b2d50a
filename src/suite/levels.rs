//! `levels` in `suite.yaml`: named settings of the generator, for a curriculum to go through.

use std::ops::RangeInclusive;

use crate::diagnostic::{Diagnostic, Error, shorten};
use crate::input::yaml::Node;
use crate::limits::STEPS;
use crate::syntax::is_slug;

const USUAL_STEPS: usize = 12;

pub struct Level {
    pub name: String,
    pub steps: RangeInclusive<usize>,
    pub relevant: usize,
    /// The mistakes that every scenario exposes.
    pub expose: Vec<(String, Node)>,
}

/// What is drawn where no level is named.
impl Default for Level {
    fn default() -> Self {
        Level { name: String::new(), steps: USUAL_STEPS..=USUAL_STEPS, relevant: 0, expose: Vec::new() }
    }
}

impl Level {
    /// In the order in which they are written.
    pub(super) fn read_all(node: &Node, errors: &mut Error) -> Vec<Level> {
        let entries = node.entries(errors);
        entries.into_iter().filter_map(|(name, key, node)| Level::read(name, key, node, errors)).collect()
    }

    fn read(name: &str, key: &Node, node: &Node, errors: &mut Error) -> Option<Level> {
        if !is_slug(name) {
            let problem = format!("`{}` cannot name a level", shorten(name, 60));
            key.refuse(problem, "use letters, digits and hyphens", errors);
        }
        let mut level = Level { name: name.into(), ..Level::default() };
        for (key, value) in node.fields(&["steps", "relevant", "expose"], errors) {
            match key {
                "steps" => {
                    let steps = read_steps(value.word(errors)?);
                    level.steps = steps.map_err(|problem| value.report(problem, errors)).ok()?;
                }
                "relevant" => level.relevant = value.number(errors)?,
                _ => {
                    for item in value.list(errors) {
                        level.expose.push((item.word(errors)?.into(), item.clone()));
                    }
                }
            }
        }
        if level.relevant > *level.steps.start() {
            let problem =
                format!("{} steps cannot matter in a scenario of {}", level.relevant, level.steps.start());
            key.refuse(problem, "lower `relevant` or raise `steps`", errors);
        }
        Some(level)
    }
}

/// A number, or a range such as `10..40`.
pub fn read_steps(text: &str) -> Result<RangeInclusive<usize>, Diagnostic> {
    let (fewest, most) = text.split_once("..").unwrap_or((text, text));
    let number = |digits: &str| digits.parse().unwrap_or(0);
    check_steps(number(fewest)..=number(most))
}

pub fn check_steps(steps: RangeInclusive<usize>) -> Result<RangeInclusive<usize>, Diagnostic> {
    if *steps.start() == 0 || steps.is_empty() || *steps.end() > STEPS {
        return Err(Diagnostic::new("a scenario cannot have this number of steps")
            .hint(format!("write a number from 1 to {STEPS}, or a range such as `10..40`")));
    }
    Ok(steps)
}
