//! A row with its steps, which is all that judging a reply needs beside the contract.

use super::case::Case;
use super::names::CASES;
use super::reader::Release;
use super::row::Row;
use super::sent::Sent;
use crate::delivery::{Delivery, Protocol};
use crate::diagnostic::Result;
use crate::input::records::Records;
use crate::value::Json;
use crate::value::json::untyped_to_string;

/// One scenario in one language: the columns of a [`Row`], and its `steps`. Structured values are JSON text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// `pair_id`, a hyphen, and `instruction_language`.
    pub id: String,
    /// The scenario, which its languages share.
    pub pair_id: String,
    /// What the scenario probes.
    pub family: String,
    /// The language of the preamble and the instruction.
    pub instruction_language: String,
    /// The language of keys and enum values.
    pub contract_language: String,
    /// The rules, and the form of the answer.
    pub preamble: String,
    /// The state before the first step, as JSON.
    pub initial_state: String,
    /// The steps, in words.
    pub instruction: String,
    /// The whole text to send to a model, unless the item has `turns` or `messages`.
    pub prompt: String,
    /// The whole answer, as JSON.
    pub expected_state: String,
    /// Where replies are not JSON: one that passes.
    pub target: Option<String>,
    /// In a release with variants: the base scenario, or this item's own `pair_id`.
    pub base_id: Option<String>,
    /// In a release with variants: the transform, or `identity`.
    pub transform: Option<String>,
    /// The steps as JSON, as `cases.jsonl` has them.
    pub steps: String,
    /// Beside a `target`: the words or the options that a reply is held against, as JSON. Only scenc need read it.
    pub reply_key: Option<String>,
    /// In a conversation: the user's messages. The system message is `preamble`.
    pub turns: Option<Vec<String>>,
    /// With a system message or worked examples: all the messages to send in place of `prompt`, as JSON.
    pub messages: Option<String>,
    /// Where there are tools: the `tools` of each request, as JSON.
    pub tools: Option<String>,
    /// Beside `turns`: the settings of the conversation, as JSON. Only scenc need read it.
    pub protocol: Option<String>,
}

impl Item {
    fn of_row(row: Row, steps: String, reply_key: Option<String>) -> Item {
        Item {
            id: row.id,
            pair_id: row.pair_id,
            family: row.family,
            instruction_language: row.instruction_language,
            contract_language: row.contract_language,
            preamble: row.preamble,
            initial_state: untyped_to_string(&row.initial_state),
            instruction: row.instruction,
            prompt: row.prompt,
            expected_state: untyped_to_string(&row.expected_state),
            target: row.target,
            base_id: row.base_id,
            transform: row.transform,
            steps,
            reply_key,
            ..Item::default()
        }
    }

    /// Fills in `turns` or `messages`, and what goes with them. `tools` are those of the item's language.
    pub(crate) fn sending(self, sent: Sent, protocol: Protocol, tools: &[Json]) -> Item {
        match sent {
            Sent::Prompt => self,
            Sent::Messages(messages) => Item { messages: Some(untyped_to_string(&messages)), ..self },
            Sent::Turns(turns) => Item {
                turns: Some(turns),
                tools: (protocol.deliver == Delivery::Tools).then(|| untyped_to_string(&tools.into())),
                protocol: Some(untyped_to_string(&serde_json::json!(protocol))),
                ..self
            },
        }
    }
}

impl Release {
    /// Streams the rows in order, each with its steps. It fails if the files have changed since they were built.
    pub fn items(&self) -> Result<impl Iterator<Item = Result<Item>> + Send + use<>> {
        self.check_data()?;
        let mut cases = Records::open(&self.path(CASES)?, "pair_id")?;
        let unmatched = self.damaged(CASES, "its lines are not those of the rows");
        let mut pair_id = None;
        let mut steps = String::new();
        let mut posed = None;
        let release = self.clone();
        Ok(self.rows()?.map(move |row| {
            let row = row?;
            if pair_id.as_ref() != Some(&row.pair_id) {
                let case = cases.next().transpose()?.map(|record| record.fields);
                let case = case.filter(|case| case.get("pair_id").is_some_and(|id| *id == row.pair_id));
                let listed = case.as_ref().and_then(|case| case.get("steps"));
                steps = untyped_to_string(listed.ok_or_else(|| unmatched.clone())?);
                pair_id = Some(row.pair_id.clone());
                if let Some(line) = case.filter(|_| !release.manifest.reply.is_json()).map(Json::Object) {
                    let damaged = |problem: String| release.damaged(&row.id, &problem);
                    let case = Case::from_json(&release.contract, &line).map_err(damaged)?;
                    posed = Some((release.options_of(&case, &line).map_err(damaged)?, case.scenario));
                }
            }
            let mut reply_key = None;
            if let Some((options, scenario)) = &posed {
                let wanted = release.wanted(scenario, options.as_ref(), &row.instruction_language);
                let wanted = wanted.map_err(|problem| release.damaged(&row.id, &problem))?;
                reply_key = wanted.key(&release.contract, scenario);
            }
            let sent = row.sent();
            let tools = release.tools_of(&row);
            Ok(Item::of_row(row, steps.clone(), reply_key).sending(sent, release.manifest.protocol, tools))
        }))
    }
}
