//! The part of a request that differs from one call to the next.

use crate::value::Json;

/// What one request asks of the model.
pub(super) struct Chat<'a> {
    pub messages: &'a [Json],
    pub tools: &'a [Json],
    /// The whole task as one text. Nothing in it is a secret.
    pub prompt: &'a str,
}
