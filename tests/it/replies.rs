//! Replies as text, and as the letter of an option.
