//! When the next call may start.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::turnstile::locked;

/// A server that asks for a longer wait than this has, in effect, closed.
pub const LONGEST_WAIT: Duration = Duration::from_secs(15 * 60);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(60);

pub struct Patience {
    pub retries: u32,
    pub first_wait: Duration,
}

impl Patience {
    /// The wait before the next try. It doubles each time, with up to a quarter more so that workers do not return
    /// together.
    pub fn back_off(&self, retries_made: u32) -> Duration {
        let doubled = self.first_wait.saturating_mul(2_u32.saturating_pow(retries_made));
        let share = f64::from(getrandom::u32().unwrap_or(0)) / f64::from(u32::MAX);
        doubled.min(LONGEST_BACK_OFF.max(self.first_wait)).mul_f64(1.0 + share / 4.0)
    }
}

#[derive(Default)]
pub struct Pace {
    state: Mutex<State>,
    stopped: Condvar,
}

#[derive(Default)]
struct State {
    is_stopped: bool,
    held_until: Option<Instant>,
}

impl Pace {
    pub fn stop(&self) {
        locked(&self.state).is_stopped = true;
        self.stopped.notify_all();
    }

    /// A rate limit is on the account, so every worker heeds it.
    #[expect(clippy::disallowed_methods, reason = "the clock decides only when a call starts")]
    pub fn hold_all(&self, wait: Duration) {
        let mut state = locked(&self.state);
        state.held_until = state.held_until.max(Some(Instant::now() + wait));
    }

    /// Waits for this long, and for any hold. False if the run has stopped.
    #[expect(clippy::disallowed_methods, reason = "the clock decides only when a call starts")]
    pub fn wait(&self, wait: Duration) -> bool {
        let own = Instant::now() + wait;
        let mut state = locked(&self.state);
        while !state.is_stopped {
            let left = state.held_until.unwrap_or(own).max(own).saturating_duration_since(Instant::now());
            if left.is_zero() {
                return true;
            }
            state = self.stopped.wait_timeout(state, left).unwrap_or_else(PoisonError::into_inner).0;
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_back_off_doubles_up_to_a_minute() {
        let patience = Patience { retries: 5, first_wait: Duration::from_secs(1) };
        for (retries_made, least) in [(0, 1.0), (1, 2.0), (5, 32.0), (6, 60.0), (u32::MAX, 60.0)] {
            let wait = patience.back_off(retries_made).as_secs_f64();
            assert!((least..=least * 1.25).contains(&wait), "{retries_made}: {wait}");
        }
    }
}
