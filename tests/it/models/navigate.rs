//! The suite `navigate`.
