//! `fmt`: finds `.scn` files, and rewrites those that are not in the standard style.

use std::collections::BTreeSet;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::terminal::{Outcome, Stop, note};
use crate::diagnostic::{Diagnostic, Error, Result, Source, count};
use crate::input::{encoded_like, read_source, source_from_bytes};
use crate::limits::SOURCE_BYTES;
use crate::release::MANIFEST;
use crate::suite::{SETTINGS, is_frozen, real_path};
use crate::syntax;

#[derive(clap::Args)]
pub struct Fmt {
    /// A .scn file, a folder to search for them, or - for standard input
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Write nothing, and fail if a file would change
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(self) -> Outcome {
        if self.paths.iter().any(|path| path == Path::new("-")) {
            return self.filter();
        }
        let mut errors = Error::default();
        let mut search = FileSearch::default();
        for path in &self.paths {
            errors.keep(search.add(path));
        }
        let errors_before = errors.len();
        let mut changed = 0;
        for path in &search.files {
            if errors.keep(self.format_file(path)) == Some(true) {
                changed += 1;
            }
        }
        if !self.check && errors.len() == errors_before && !search.files.is_empty() {
            note(&format!("formatted {changed} of {}", count(search.files.len(), "file")));
        }
        Ok(errors.or_ok(())?)
    }

    /// Says whether the file changed.
    fn format_file(&self, path: &Path) -> Result<bool> {
        let source = read_source(path, SOURCE_BYTES)?;
        let formatted = syntax::format(&source)?;
        if formatted == source.text {
            return Ok(false);
        }
        if self.check {
            return Err(not_formatted(&source, &formatted).into());
        }
        replace(path, &formatted).map_err(|error| Diagnostic::io("write", path, &error))?;
        Ok(true)
    }

    /// Formats standard input to standard output.
    fn filter(&self) -> Outcome {
        if self.paths.len() > 1 {
            return Err(Stop::Usage(Diagnostic::new("`-` cannot go with other paths").hint("give it alone")));
        }
        let name = Path::new("<standard input>");
        let mut bytes = Vec::new();
        let read = io::stdin().take(SOURCE_BYTES + 1).read_to_end(&mut bytes);
        read.map_err(|error| Diagnostic::io("read", name, &error))?;
        let source = source_from_bytes(name, &bytes, SOURCE_BYTES)?;
        let formatted = syntax::format(&source)?;
        if self.check {
            return if formatted == source.text {
                Ok(())
            } else {
                Err(not_formatted(&source, &formatted).into())
            };
        }
        // An editor takes this output for the file, so control characters must not become escapes.
        match io::stdout().write_all(&encoded_like(&bytes, &formatted)).and_then(|()| io::stdout().flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Diagnostic::new(format!("cannot write the output: {error}")).into())
            }
            _ => Ok(()),
        }
    }
}

/// Points at the first line that would change.
fn not_formatted(source: &std::sync::Arc<Source>, formatted: &str) -> Diagnostic {
    let shared = source.text.bytes().zip(formatted.bytes()).take_while(|(old, new)| old == new).count();
    let line = source.line_around(source.boundary(shared));
    Diagnostic::at(&source.span(line), "this file is not formatted").hint("run `scenc fmt` without `--check`")
}

/// A new file takes the old one's place in one step, so a failure loses nothing.
#[expect(clippy::disallowed_methods, reason = "it rewrites the user's file")]
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize()?;
    let permissions = path.metadata()?.permissions();
    if permissions.readonly() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(&encoded_like(&std::fs::read(&path)?, text))?;
    new.as_file().set_permissions(permissions)?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

#[derive(Default)]
struct FileSearch {
    files: Vec<PathBuf>,
    /// The real paths of the files and folders so far, since links and arguments can lead to one twice.
    seen: BTreeSet<PathBuf>,
}

impl FileSearch {
    fn add(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let folder = path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
        let path = if path.ends_with(SETTINGS) && path.exists() { folder } else { path };
        path.metadata().map_err(|error| Diagnostic::io("read", path, &error))?;
        let (problem, hint) = if is_release(if path.is_dir() { path } else { folder }) {
            (
                "is part of a release, whose files must keep their hashes",
                "format the suite, and build it again",
            )
        } else if real_path(path).ancestors().any(is_frozen) {
            ("is a released version, whose files must keep their bytes", "format the present version instead")
        } else if !path.is_dir() && !is_scn(path) {
            ("is not a `.scn` file", "`scenc fmt` leaves YAML and other files as you wrote them")
        } else if self.search(path)? {
            return Ok(());
        } else {
            ("holds no `.scn` file to format", "name a suite's folder, or one of its files")
        };
        Err(Diagnostic::new(format!("`{}` {problem}", path.display())).hint(hint))
    }

    /// Says whether there is a `.scn` file at `path` or under it.
    #[expect(clippy::disallowed_methods, reason = "it lists the user's folders")]
    fn search(&mut self, path: &Path) -> Result<bool, Diagnostic> {
        if !self.seen.insert(real_path(path)) {
            return Ok(true);
        }
        if !path.is_dir() {
            self.files.push(path.into());
            return Ok(true);
        }
        let entries =
            std::fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut entries: Vec<PathBuf> = entries.map_err(|error| Diagnostic::io("read", path, &error))?;
        entries.sort();
        let mut has_any = false;
        for entry in entries {
            let is_hidden = entry.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            let is_wanted =
                if entry.is_dir() { !is_release(&entry) && !is_frozen(&entry) } else { is_scn(&entry) };
            if is_wanted && !is_hidden {
                has_any |= self.search(&entry)?;
            }
        }
        Ok(has_any)
    }
}

fn is_scn(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("scn"))
}

fn is_release(folder: &Path) -> bool {
    folder.join(MANIFEST).exists() && !folder.join(SETTINGS).exists()
}
