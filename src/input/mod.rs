//! Reading files as people really save them.

mod encoding;
pub mod records;
pub mod yaml;

pub use encoding::{read_source, source_from_bytes};
