//! Standard output and standard error. A closed pipe is no failure, and never a panic.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use crate::diagnostic::{Diagnostic, Error, Warnings, count, printable};
use crate::release::{Counts, WrittenRelease};

pub type Outcome = Result<(), Stop>;

/// Why a command ends with a status other than 0.
pub enum Stop {
    Refused(Error),
    /// The output has said why.
    Failed,
    Usage(Diagnostic),
}

impl<T: Into<Error>> From<T> for Stop {
    fn from(error: T) -> Self {
        Stop::Refused(error.into())
    }
}

impl Stop {
    /// Gives the exit status.
    pub fn report(self) -> u8 {
        let (error, status) = match self {
            Stop::Refused(error) => (error, 1),
            Stop::Usage(problem) => (problem.into(), 2),
            Stop::Failed => return 1,
        };
        show_error(&error);
        status
    }
}

#[expect(clippy::disallowed_methods, reason = "colour is no part of any file")]
fn has_colour() -> bool {
    io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

pub fn show_error(error: &Error) {
    let _ = writeln!(io::stderr(), "{}", error.render(has_colour()));
}

pub fn show_warnings(warnings: &Warnings) {
    let _ = write!(io::stderr(), "{}", warnings.render(has_colour()));
}

/// For a warning that is not about a suite, and so has no name to accept it by.
pub fn warn(warning: &Diagnostic) {
    let _ = writeln!(io::stderr(), "{}\n", warning.render_as_warning(has_colour()));
}

/// What `--deny-warnings` makes of warnings that have been shown.
pub fn deny(warnings: &Warnings) -> Result<(), Diagnostic> {
    if warnings.is_empty() {
        return Ok(());
    }
    Err(Diagnostic::new(format!("`--deny-warnings` refuses {}", count(warnings.len(), "warning")))
        .hint("mend each, or list its name under `accept_warnings` in `suite.yaml`"))
}

pub fn note(message: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

pub fn print(text: &str) -> Outcome {
    print_with(|out| out.write_all(text.as_bytes()))
}

pub fn print_json(value: &impl serde::Serialize) -> Outcome {
    print_with(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    let mut out =
        BufWriter::with_capacity(1 << 16, Printable { out: io::stdout().lock(), pending: Vec::new() });
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::new(format!("cannot write the output: {error}")).into())
        }
        _ => Ok(()),
    }
}

/// Shows control characters as escapes, which inside a JSON string mean the same.
struct Printable<W> {
    out: W,
    /// The start of a character whose end has not come yet.
    pending: Vec<u8>,
}

impl<W: Write> Write for Printable<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~' | b'\n');
        if self.pending.is_empty() && bytes.iter().all(is_plain) {
            return self.out.write(bytes);
        }
        self.pending.extend_from_slice(bytes);
        let whole = match std::str::from_utf8(&self.pending) {
            Err(error) if error.error_len().is_none() => error.valid_up_to(),
            _ => self.pending.len(),
        };
        self.out.write_all(printable(&String::from_utf8_lossy(&self.pending[..whole])).as_bytes())?;
        self.pending.drain(..whole);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// As in "36 rows, 12 scenarios (8 independent)".
pub fn describe(counts: &Counts) -> String {
    let bases = Some(counts.independent_bases).filter(|&bases| bases != counts.pairs);
    let bases = bases.map(|bases| format!(" ({bases} independent)")).unwrap_or_default();
    format!("{}, {}{bases}", count(counts.rows as usize, "row"), count(counts.pairs as usize, "scenario"))
}

pub fn note_written(out: &Path, written: &WrittenRelease) {
    written.warnings.iter().for_each(warn);
    note(&format!("wrote {}: {}", out.display(), describe(&written.manifest.counts)));
}

/// Drawn only on a terminal.
pub fn progress_bar(total: u64) -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len}, {eta} left");
    let bar = indicatif::ProgressBar::new(total).with_finish(indicatif::ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| indicatif::ProgressStyle::default_bar()))
}
