//! The findings for a terminal.

use super::report::{MATRIX_ROWS, MutantReport, Report, StepsThatMatter};
use crate::baseline::Spread;
use crate::diagnostic::count;
use crate::table::{aligned, one_line};

/// How many names a line lists, and how many survivors the text does. `--json` has them all.
const NAMED: usize = 12;
const SURVIVORS_SHOWN: usize = 200;

impl Report<'_> {
    pub fn to_text(&self) -> String {
        if self.total == 0 {
            return "there are no scenarios; write some, or run `coverage` on a release from `scenc generate`\n".into();
        }
        let summary = vec![self.overview(), self.baselines(), self.answers(), self.mutants.to_text()];
        let sections = match self.total <= MATRIX_ROWS as u64 {
            true => [vec![self.matrix(), self.legend(true), self.gaps()], summary].concat(),
            false => [summary, vec![self.legend(false), self.gaps()]].concat(),
        };
        sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
    }

    fn overview(&self) -> String {
        let scenarios = count(self.total as usize, "scenario");
        let mut text = format!("{scenarios}, {}\n", count(self.distinct as usize, "distinct problem"));
        if self.deliver.is_conversation() {
            text += &format!(
                "mistakes are judged as in `{}`; steps, baselines and mutants only by the answer to one prompt\n",
                self.deliver.word()
            );
        }
        let StepsThatMatter { matter, tried, scenarios: sampled, .. } = self.steps_that_matter;
        if tried > 0 {
            let sample =
                if sampled < self.total { format!(" in the first {sampled} scenarios") } else { "".into() };
            text += &format!(
                "steps that matter: {} ({matter} of {tried} tried{sample})\n",
                percent(matter, tried)
            );
        }
        text
    }

    fn baselines(&self) -> String {
        let mut rows = vec![["baseline", "passes", "share"].map(String::from).to_vec()];
        for baseline in &self.summary.baselines {
            let share = percent(baseline.passed, baseline.total);
            rows.push(vec![baseline.name.clone(), baseline.passed.to_string(), share]);
        }
        let best = self.summary.best();
        format!(
            "{}best baseline: {} passes {}; chance is {:.1}%\n",
            aligned(&rows),
            one_line(&best.description),
            percent(best.passed, best.total),
            100.0 * self.summary.chance
        )
    }

    fn answers(&self) -> String {
        let answers = &self.summary.answers;
        answers.iter().map(|one| spread(one, answers.len() > 1)).collect()
    }

    fn matrix(&self) -> String {
        let mistakes = &self.exercised.mistakes;
        if mistakes.is_empty() {
            return String::new();
        }
        let numbers = (1..=mistakes.len()).map(|number| number.to_string());
        let mut rows = vec![std::iter::once(String::new()).chain(numbers).collect()];
        for scenario in &self.scenarios {
            let marks =
                mistakes.iter().map(|one| if scenario.exposes.contains(&one.name) { "x" } else { "." });
            rows.push(std::iter::once(&*scenario.pair_id).chain(marks).map(str::to_string).collect());
        }
        aligned(&rows)
    }

    /// How many scenarios expose each mistake. The numbers are those of the matrix's columns.
    fn legend(&self, is_numbered: bool) -> String {
        let rows = self.exercised.mistakes.iter().zip(1..).map(|(mistake, number)| {
            let number = if is_numbered { format!("{number:>2}") } else { " ".into() };
            vec![format!("{number} {}", mistake.name), count(mistake.count as usize, "scenario")]
        });
        let table = aligned(&rows.collect::<Vec<_>>());
        match is_numbered {
            _ if table.is_empty() => "the contract has no mistakes\n".into(),
            true => table,
            false => format!("mistakes, and how many scenarios expose each:\n{table}"),
        }
    }

    fn gaps(&self) -> String {
        let gaps = [
            ("mistakes that nothing exposes", &self.exercised.unexposed_mistakes),
            ("operations that nothing uses", &self.exercised.unreached_operations),
            ("statuses that nothing reaches", &self.exercised.unreached_statuses),
            ("scenarios that doing nothing would pass", &self.exercised.passed_by_doing_nothing),
        ];
        let mut text = String::new();
        for (what, names) in gaps {
            let listed = match names.len() {
                0 => "none".into(),
                1..=NAMED => names.join(", "),
                all => format!("{} and {} more", names[..NAMED].join(", "), all - NAMED),
            };
            text += &format!("{what}: {}\n", one_line(&listed));
        }
        text
    }
}

impl MutantReport {
    fn to_text(&self) -> String {
        let mut text = match self.total {
            0 if self.left_out == 0 => {
                return "mutants: none, as the contract has no rules to change\n".into();
            }
            total => format!("mutants: {} of {total} killed\n", self.killed),
        };
        if self.left_out > 0 {
            let changes = count(self.left_out, "more change");
            text += &format!("the contract is too large to try every mutant, so this leaves out {changes}\n");
        }
        if !self.survivors.is_empty() {
            text += "the rules that the data does not test, as no answer changes if:\n";
        }
        for survivor in self.survivors.iter().take(SURVIVORS_SHOWN) {
            let note = if survivor.cut_short { " (not tried on every scenario)" } else { "" };
            text += &one_line(&format!("  {}:{}: {}{note}", self.path, survivor.line, survivor.change));
            text.push('\n');
        }
        if self.survivors.len() > SURVIVORS_SHOWN {
            text += &format!("  and {} more, which `--json` lists\n", self.survivors.len() - SURVIVORS_SHOWN);
        }
        let cut_short = self.survivors.iter().filter(|survivor| survivor.cut_short).count();
        if cut_short > 0 {
            text +=
                &format!("the limit on work kept {cut_short} of these from being tried on every scenario\n");
        }
        text
    }
}

fn spread(spread: &Spread, is_one_of_several: bool) -> String {
    let subject = match &spread.question {
        Some(question) => format!("answers to `{question}`"),
        None => "answers that are the final state".into(),
    };
    let mut text =
        format!("{subject}: {} different in {}\n", spread.distinct, count(spread.total as usize, "scenario"));
    // Among many answers, one that came once is no more common than the rest.
    let lists_all = spread.commonest.len() as u64 == spread.distinct;
    for (rank, common) in spread.commonest.iter().enumerate() {
        if rank == 0 || lists_all || common.count > 1 {
            text += &format!("  {:>6}  {}\n", percent(common.count, spread.total), one_line(&common.answer));
        }
    }
    if is_one_of_several {
        let best = &spread.best_baseline;
        let share = percent(best.passed, best.total);
        text += &format!(
            "  best baseline here: {} passes {share}; chance is {:.1}%\n",
            one_line(&best.description),
            100.0 * spread.chance
        );
    }
    text
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}
