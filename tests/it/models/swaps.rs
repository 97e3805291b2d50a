//! The suite `swaps`.
