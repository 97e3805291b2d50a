//! Temporary files, which stay in memory while they are small.

use std::io::{self, BufWriter, Seek};

use tempfile::SpooledTempFile;

use crate::diagnostic::Diagnostic;

const IN_MEMORY_BYTES: usize = 4 << 20;

pub fn spool() -> BufWriter<SpooledTempFile> {
    BufWriter::with_capacity(1 << 16, SpooledTempFile::new(IN_MEMORY_BYTES))
}

pub fn rewound(spool: BufWriter<SpooledTempFile>) -> io::Result<SpooledTempFile> {
    let mut file = spool.into_inner()?;
    file.rewind().map(|()| file)
}

pub fn spool_failed(error: io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot use a temporary file: {error}"))
        .hint("free some space, or set `TMPDIR` to another folder")
}
