//! A row, with all that is needed to play it.

use crate::diagnostic::Result;
use crate::release::{Item, Release, Row};

pub struct Task {
    pub row: Row,
    /// Only an episode needs the steps.
    pub item: Option<Item>,
}

pub type Tasks = Box<dyn Iterator<Item = Result<Task>> + Send>;

pub fn tasks(release: &Release) -> Result<Tasks> {
    let rows = release.rows()?;
    if !release.manifest.protocol.deliver.is_conversation() {
        return Ok(Box::new(rows.map(|row| Ok(Task { row: row?, item: None }))));
    }
    Ok(Box::new(rows.zip(release.items()?).map(|(row, item)| Ok(Task { row: row?, item: Some(item?) }))))
}
