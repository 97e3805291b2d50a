//! The texts that are open in the editor.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::uri;
use crate::suite::{Unsaved, real_path};

#[derive(Clone)]
pub struct Document {
    pub uri: String,
    /// As the editor spells it, which may be through a link.
    pub path: PathBuf,
    pub version: i64,
    /// With the editor's own line ends.
    pub text: Arc<str>,
}

/// By [`real_path`], since a suite may reach a file by another path than the editor does.
#[derive(Clone, Default)]
pub struct Documents(BTreeMap<PathBuf, Document>);

impl Documents {
    pub fn put(&mut self, document: Document) {
        self.0.insert(real_path(&document.path), document);
    }

    pub fn close(&mut self, uri: &str) {
        self.0.retain(|_, document| document.uri != uri);
    }

    pub fn get(&self, path: &Path) -> Option<&Document> {
        self.0.get(&real_path(path))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Document> {
        self.0.values()
    }

    pub fn unsaved(&self) -> Unsaved {
        self.0.iter().map(|(path, document)| (path.clone(), document.text.clone())).collect()
    }

    /// The editor's own address for a file, if it has the file open.
    pub fn uri_of(&self, path: &Path) -> String {
        self.get(path).map_or_else(|| uri::from_path(path), |document| document.uri.clone())
    }
}
