//! The suites `whereabouts` and `false-belief`.
