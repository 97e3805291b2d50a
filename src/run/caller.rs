//! One request, sent until it is answered or no further try can help.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::chat::Chat;
use super::client::Client;
use super::failure::{CallFailure, CallFault};
use super::pace::{LONGEST_WAIT, Pace, Patience};
use super::reply::ServerReply;
use crate::diagnostic::{Diagnostic, Result};
use crate::request::RequestSettings;

/// Is told of each fault that is about to be retried, and of the wait before that.
type OnRetry = Box<dyn Fn(&str, Duration) + Sync>;

/// Threads may share one, and then heed each other's rate limits.
pub struct Caller {
    pub(super) settings: RequestSettings,
    pub(super) client: Client,
    patience: Patience,
    pace: Pace,
    has_reached_server: AtomicBool,
    on_retry: OnRetry,
}

impl Caller {
    pub fn new(settings: RequestSettings, client: Client, patience: Patience, on_retry: OnRetry) -> Caller {
        let has_reached_server = AtomicBool::new(false);
        Caller { settings, client, patience, pace: Pace::default(), has_reached_server, on_retry }
    }

    /// The inner error is a failed call. The outer is a fault that every call would meet.
    pub(super) fn send(&self, chat: &Chat) -> Result<Result<ServerReply, CallFailure>> {
        let mut wait = Duration::ZERO;
        let mut retries = 0;
        while self.pace.wait(wait) {
            let outcome = self.client.call(&self.settings, chat);
            let is_unreachable = matches!(outcome, Err(CallFailure { fault: CallFault::Unreachable(_), .. }));
            let was_reached = self.has_reached_server.fetch_or(!is_unreachable, Ordering::Relaxed);
            let Err(failure) = outcome else { return Ok(outcome) };
            let may_retry = retries < self.patience.retries;
            wait = self.patience.back_off(retries);
            match &failure.fault {
                CallFault::Hopeless(hint) => return Err(self.client.refusal(&failure).hint(*hint).into()),
                // A server that answered earlier may be restarting.
                CallFault::Unreachable(_) if was_reached && may_retry => {}
                CallFault::Unreachable(hint) => {
                    return Err(self.client.unreachable(&failure).hint(*hint).into());
                }
                CallFault::Busy(Some(asked)) if *asked > LONGEST_WAIT => {
                    let hint = format!("it asks for a wait of {} s; run this again later", asked.as_secs());
                    return Err(self.client.refusal(&failure).hint(hint).into());
                }
                CallFault::Busy(asked) => {
                    self.pace.hold_all(asked.unwrap_or_default());
                    wait = wait.max(asked.unwrap_or_default());
                    if !may_retry {
                        return Ok(Err(failure));
                    }
                }
                CallFault::Unparsed if may_retry => {}
                CallFault::Unparsed | CallFault::Rejected(_) | CallFault::Unsupported(_) => {
                    return Ok(Err(failure));
                }
            }
            (self.on_retry)(&failure.problem, wait);
            retries += 1;
        }
        Err(Diagnostic::new("the calls were stopped").into())
    }

    /// Ends every wait, and lets no new try begin.
    pub(super) fn stop(&self) {
        self.pace.stop();
    }
}
