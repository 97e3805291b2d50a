//! The suite `false-belief`.
