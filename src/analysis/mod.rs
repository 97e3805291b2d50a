//! What a contract's code implies for its prompt, worked out without running it.

mod order;
mod parts;
mod positions;
mod reads;
mod walk;

pub use order::{Growth, Order, Orders, ScoredList};
pub use parts::{Part, parts_of};
pub use positions::picked_by_position;
pub use reads::{deciding_defaults, field_read_by, fields_read, tool_showing};
pub use walk::called_routines;
