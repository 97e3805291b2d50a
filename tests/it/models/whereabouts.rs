//! The suite `whereabouts`.
