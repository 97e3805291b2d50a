//! The suite `liars`.
