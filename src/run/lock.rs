//! Keeps two runs off one file. The system frees the lock when its process dies.
//!
//! The lock is on a file of its own, since the responses file is sometimes replaced.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::PathBuf;

const ATTEMPTS: usize = 20;

pub struct Lock {
    path: PathBuf,
    file: File,
}

impl Lock {
    /// `None` where another run holds it.
    pub fn take(path: PathBuf) -> io::Result<Option<Lock>> {
        for _ in 0..ATTEMPTS {
            let file = File::options().create(true).truncate(false).write(true).open(&path)?;
            // Some file systems have no locks, and a run there is better than none.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Ok(None);
            }
            if file.metadata()?.len() == 0 {
                return Ok(Some(Lock { path, file }));
            }
        }
        Err(io::Error::other(format!("`{}` is in the way", path.display())))
    }
}

impl Drop for Lock {
    /// A run that opened the file just before its removal finds the mark, and opens the path again.
    fn drop(&mut self) {
        if fs::remove_file(&self.path).is_ok() {
            let _ = self.file.write_all(b"removed");
        }
    }
}
