//! Phrasings that read as prose.
