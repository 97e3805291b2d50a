//! Reads the environment variables that hold keys, headers and proxies.

use std::env;

/// Empty where the variable is unset.
#[expect(clippy::disallowed_methods, reason = "keys and proxies come from the environment")]
pub fn read_variable(name: &str) -> String {
    env::var_os(name).unwrap_or_default().to_string_lossy().trim().into()
}

pub fn is_header_text(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}
