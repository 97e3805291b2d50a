//! What a reply is held against, in a form that an episode can keep.

use crate::reply::{self, TextForm, Wanted};

/// A [`Wanted`] that owns its words or options.
#[derive(Clone)]
pub(super) enum OwnedWanted {
    Json,
    Text(Box<TextForm>),
    Choice(reply::Options),
}

impl OwnedWanted {
    pub(super) fn borrowed(&self) -> Wanted<'_> {
        match self {
            OwnedWanted::Json => Wanted::Json,
            OwnedWanted::Text(form) => Wanted::Text(form),
            OwnedWanted::Choice(options) => Wanted::Choice(options),
        }
    }
}
