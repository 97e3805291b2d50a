//! The stream of rows that the workers of a run draw from.

use crate::diagnostic::Result;
use crate::release::{Item, Release, Row};

pub struct RowToSend {
    pub row: Row,
    /// Only an episode needs the steps.
    pub item: Option<Item>,
}

pub type RowsToSend = Box<dyn Iterator<Item = Result<RowToSend>> + Send>;

pub fn rows_to_send(release: &Release) -> Result<RowsToSend> {
    let rows = release.rows()?;
    if !release.manifest.protocol.deliver.is_conversation() {
        return Ok(Box::new(rows.map(|row| Ok(RowToSend { row: row?, item: None }))));
    }
    Ok(Box::new(rows.zip(release.items()?).map(|(row, item)| Ok(RowToSend { row: row?, item: Some(item?) }))))
}
