//! The language server. It keeps an editor's unsaved texts, and answers from the stages that `scenc check` runs.
//!
//! Requests are answered in order on one thread, from an [`analysis::Analysis`] that needs only the checker. The
//! whole check of a suite takes longer, so [`diagnostics`] runs it on a second thread, and drops it at the next edit.

// Talking to the editor.
mod client;
mod documents;
mod positions;
mod uri;

// What is known of a suite.
mod analysis;
mod index;
mod keys;
mod project;

// The features.
mod completion;
mod cursor;
mod diagnostics;
mod formatting;
mod hints;
mod hover;
mod navigation;
mod outline;
mod quick_fix;
mod rename;

mod server;

use std::io::{self, ErrorKind};

use lsp_server::{ErrorCode, Message, Request, Response};

use crate::diagnostic::Diagnostic;
use server::Server;

/// Serves one editor until it leaves. Says whether it asked the server to shut down first.
pub fn serve() -> Result<bool, Diagnostic> {
    let mut input = io::stdin().lock();
    let mut phase = Phase::Starting;
    loop {
        match Message::read(&mut input) {
            Ok(None) => break,
            Ok(Some(Message::Notification(notice))) if notice.method == "exit" => break,
            Ok(Some(Message::Notification(notice))) => {
                if let Phase::Serving(server) = &mut phase {
                    server.notice(notice);
                }
            }
            Ok(Some(Message::Request(request))) => client::send(phase.answer(request)?),
            // The server asks for nothing whose answer it needs.
            Ok(Some(Message::Response(_))) => {}
            Err(error) if error.kind() == ErrorKind::InvalidData => client::log_unreadable(&error),
            Err(error) => return Err(Diagnostic::new(format!("cannot read from the editor: {error}"))),
        }
    }
    Ok(matches!(phase, Phase::ShutDown))
}

enum Phase {
    Starting,
    Serving(Box<Server>),
    ShutDown,
}

impl Phase {
    fn answer(&mut self, request: Request) -> Result<Response, Diagnostic> {
        let id = request.id.clone();
        let refusal = |id, code: ErrorCode, why: &str| Response::new_err(id, code as i32, why.into());
        Ok(match (&mut *self, request.method.as_str()) {
            (Phase::Starting, "initialize") => {
                *self = Phase::Serving(Box::new(Server::start(&request.params)?));
                Response::new_ok(id, server::introduction())
            }
            (Phase::Starting, _) => refusal(id, ErrorCode::ServerNotInitialized, "send `initialize` first"),
            (Phase::Serving(_), "shutdown") => {
                *self = Phase::ShutDown;
                Response::new_ok(id, ())
            }
            (Phase::Serving(server), _) => server.answer(request),
            (Phase::ShutDown, _) => refusal(id, ErrorCode::InvalidRequest, "the server has shut down"),
        })
    }
}
