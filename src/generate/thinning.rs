//! A request to thin one baseline out, as `--thin` takes it.

use std::str::FromStr;

use crate::baseline::{COMMONEST_ANSWER, Solvers};
use crate::check::Contract;
use crate::diagnostic::{Diagnostic, suggestion};

/// The name that stands for every baseline.
const ALL: &str = "all";

/// `NAME` or `NAME:PERCENT`, as `--thin` takes it.
#[derive(Clone)]
pub struct Thinning {
    pub name: String,
    /// What the baseline may pass, where that is more than chance.
    percent: Option<u8>,
}

impl FromStr for Thinning {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let Some((name, percent)) = text.split_once(':') else {
            return Ok(Thinning { name: text.into(), percent: None });
        };
        match percent.trim().trim_end_matches('%').parse() {
            Ok(percent @ ..=100) => Ok(Thinning { name: name.trim().into(), percent: Some(percent) }),
            _ => Err(Diagnostic::new(format!("`{percent}` is no percentage")).hint(
                "write a baseline's name, or a name and a whole number up to 100, as in `last-step:30`",
            )),
        }
    }
}

impl std::fmt::Display for Thinning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)?;
        self.percent.map_or(Ok(()), |percent| write!(f, ":{percent}"))
    }
}

impl Thinning {
    pub fn check(&self, contract: &Contract) -> Result<(), Diagnostic> {
        let solvers = Solvers::new(contract).all.into_iter().map(|solver| solver.name(contract));
        let names: Vec<String> =
            [ALL, COMMONEST_ANSWER].map(String::from).into_iter().chain(solvers).collect();
        if names.contains(&self.name) {
            return Ok(());
        }
        let hint = suggestion(&self.name, names.iter().map(String::as_str));
        Err(Diagnostic::new(format!("the contract has no baseline `{}`", self.name)).hint(hint))
    }

    /// The share that this baseline may pass, if it is thinned. Its own name wins over `all`, and a later one over an earlier.
    pub fn allowance(thinnings: &[Thinning], baseline: &str, chance: f64) -> Option<f64> {
        let named = |name: &str| thinnings.iter().rfind(|thinning| thinning.name == name);
        let thinning = named(baseline).or_else(|| named(ALL))?;
        Some(chance.max(f64::from(thinning.percent.unwrap_or(0)) / 100.0))
    }
}
