//! What is sent to a model for one row, in each delivery.

use super::{Compiled, Suite};
use crate::release::{Messenger, RowText, Sent, Shot};
use crate::value::json;

/// What is sent for the row that has this `text`. `at` is the position of its language among those that
/// `compiled` was worded in, and `language` is its position among the suite's.
pub fn sent(
    suite: &Suite,
    compiled: &Compiled,
    (at, language): (usize, usize),
    text: RowText,
    shots: &[&Shot],
) -> Sent {
    let protocol = suite.protocol;
    let language = &suite.wording.languages[language];
    if protocol.deliver.is_conversation() {
        let mut turns = compiled.turns[at].clone();
        let options = &text.instruction[compiled.instructions[at].len()..];
        if let Some(last) = turns.last_mut().filter(|_| !options.is_empty()) {
            language.add_options(last, options);
        }
        return Sent::Turns(turns);
    }
    if protocol.is_plain() {
        return Sent::Prompt;
    }
    let contract = &suite.contract;
    let layout = if protocol.system { &language.layout_without_preamble } else { &language.layout };
    let messenger = Messenger { contract, language: &language.name, has_system: protocol.system, layout };
    let initial = json::to_string(&contract.shown, &compiled.case.scenario.shown(contract));
    Sent::Messages(messenger.messages(text.preamble, shots, &initial, text.instruction))
}

/// The added column of each of the scenario's rows, as JSON text. A plain prompt has none.
pub fn sent_columns<'p, 'i>(
    suite: &Suite,
    compiled: &Compiled,
    texts: impl Iterator<Item = RowText<'p, 'i>>,
    shots: &[&Shot],
) -> Vec<String> {
    let mut columns = Vec::new();
    if !suite.protocol.is_plain() {
        for (at, text) in texts.enumerate() {
            columns.extend(sent(suite, compiled, (at, at), text, shots).to_text());
        }
    }
    columns
}
