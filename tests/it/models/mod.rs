//! Each shipped contract again, in plain Rust over JSON. They share no code with the compiler.

pub mod boxes;
pub mod ledger;
pub mod patch;
pub mod reservation;
