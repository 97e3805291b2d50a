//! The built-in phrasebooks.
