//! JSON as Python writes it, with `NaN` for a void score.

use std::io::{self, BufReader, Read};
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::diagnostic::{Diagnostic, shorten};
use crate::input::open_decoded;

/// Keeps only what `T` names, so that a log of any size is read in the memory of its replies.
pub fn parse<T: DeserializeOwned>(input: impl Read) -> Result<T, serde_json::Error> {
    serde_json::from_reader(BufReader::new(Finite { input, state: ScanState::Outside }))
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T, Diagnostic> {
    parse(open_decoded(path)?).map_err(|error| unreadable(&error).in_file(path))
}

pub fn unreadable(error: &serde_json::Error) -> Diagnostic {
    if error.is_eof() {
        return Diagnostic::new("this log is cut off").hint("wait for the run to end, or copy the log again");
    }
    Diagnostic::new(format!("cannot read this log: {}", shorten(&error.to_string(), 200)))
        .hint("it is damaged, or from a version of the harness that scenc does not know")
}

/// Reads `NaN` and `Infinity` as 0 and spaces. No number in a log bears on a verdict.
struct Finite<R> {
    input: R,
    state: ScanState,
}

#[derive(Clone, Copy)]
enum ScanState {
    Outside,
    Constant,
    String,
    Escape,
}

impl<R: Read> Read for Finite<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        for byte in &mut buffer[..length] {
            (self.state, *byte) = match (self.state, *byte) {
                (ScanState::String, b'\\') => (ScanState::Escape, b'\\'),
                (ScanState::String, b'"') => (ScanState::Outside, b'"'),
                (ScanState::String | ScanState::Escape, other) | (_, other @ b'"') => {
                    (ScanState::String, other)
                }
                (ScanState::Constant, letter) if letter.is_ascii_alphabetic() => (ScanState::Constant, b' '),
                (_, b'N' | b'I') => (ScanState::Constant, b'0'),
                (_, other) => (ScanState::Outside, other),
            };
        }
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn constants_change_only_outside_strings() {
        let text = r#"[NaN, -Infinity, "NaN \" Infinity \\", NaN, null, 1E2]"#;
        let read: serde_json::Value = super::parse(text.as_bytes()).unwrap();
        assert_eq!(read, serde_json::json!([0, -0.0, "NaN \" Infinity \\", 0, null, 100.0]));
    }
}
