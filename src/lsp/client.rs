//! The editor at the other end: what it can do, and messages to it.

use std::io;
use std::sync::atomic::{AtomicI32, Ordering};

use lsp_server::{Message, Notification, Request};
use serde_json::json;

use crate::diagnostic::shorten;
use crate::value::Json;

const ERROR: u8 = 1;
const WARNING: u8 = 2;

/// The optional parts of the protocol that the editor has said it takes.
#[derive(Clone, Copy)]
pub struct Abilities {
    pub nests_symbols: bool,
    pub creates_files: bool,
    pub refreshes_hints: bool,
    pub watches_files: bool,
}

impl Abilities {
    pub fn of(capabilities: &Json) -> Abilities {
        let has = |path: &str| capabilities.pointer(path) == Some(&Json::Bool(true));
        let operations = capabilities["workspace"]["workspaceEdit"]["resourceOperations"].as_array();
        Abilities {
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            creates_files: operations.is_some_and(|operations| operations.contains(&json!("create"))),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
        }
    }
}

pub fn send(message: impl Into<Message>) {
    // If the editor has gone, its side of the input closes too, and that ends the server.
    let _ = message.into().write(&mut io::stdout().lock());
}

pub fn notify(method: &str, params: Json) {
    send(Notification::new(method.into(), params));
}

/// Sends a request, and does not wait for its answer.
pub fn ask(method: &str, params: Json) {
    static NEXT_ID: AtomicI32 = AtomicI32::new(1);
    send(Request::new(NEXT_ID.fetch_add(1, Ordering::Relaxed).into(), method.into(), params));
}

pub fn show_warning(message: &str) {
    notify("window/showMessage", json!({"type": WARNING, "message": message}));
}

pub fn log_unreadable(reason: &dyn std::error::Error) {
    let message =
        format!("scenc skipped a message that it cannot read: {}", shorten(&reason.to_string(), 200));
    notify("window/logMessage", json!({"type": ERROR, "message": message}));
}
