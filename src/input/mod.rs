//! Reading files as people really save them, and replies as servers really send them.

pub mod completion;
mod encoding;
mod lfs;
pub mod records;
pub mod yaml;

pub use encoding::{encoded_like, open_decoded, read_source, source_from_bytes};
pub use lfs::lfs_pointer;
