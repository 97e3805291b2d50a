//! Holds `tools.json` against the tools that the contract declares.

use super::faults::Faults;
use crate::delivery::tool_definition;
use crate::release::{Release, TOOLS};
use crate::value::{Field, Json};

pub fn check(release: &Release, faults: &mut Faults) {
    for (language, tools) in &release.tools {
        if let Err(problem) = check_language(release, tools) {
            faults.file(&release.folder.join(TOOLS), format!("in `{language}`, {problem}"));
        }
    }
}

/// The descriptions come from a phrasebook, so they are taken as they stand.
fn check_language(release: &Release, tools: &[Json]) -> Result<(), String> {
    let contract = &release.contract;
    for (at, tool) in contract.tools() {
        let name: &str = tool.name();
        let given = tools.iter().find(|given| given["function"]["name"] == name);
        let given = given.ok_or_else(|| format!("the tool `{name}` is missing"))?;
        let function = &given["function"];
        let description = function["description"].as_str().filter(|text| !text.trim().is_empty());
        let description = description.ok_or_else(|| format!("the tool `{name}` has no description"))?;
        let describe = |field: &Field| {
            function["parameters"]["properties"][&*field.name]["description"].as_str().map(String::from)
        };
        if *given != tool_definition(contract, at, description, &describe) {
            return Err(format!("the schema of `{name}` is not what its types in the contract give"));
        }
    }
    if tools.len() > contract.tools().count() {
        return Err("a tool is repeated, or is not in the contract".into());
    }
    Ok(())
}
