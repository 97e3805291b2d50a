//! The suites `swaps`, `navigate` and `liars`.
