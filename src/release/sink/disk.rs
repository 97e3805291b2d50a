//! Writes a file from start to end, through the system's cache or past it. The way changes no byte.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

/// How much of a large file is allocated at a time.
const ALLOCATED_BYTES: u64 = 8 << 20;

pub struct DiskFile {
    file: File,
    length: u64,
    is_direct: bool,
}

impl DiskFile {
    #[expect(clippy::disallowed_methods, reason = "this is where a release reaches the disk")]
    pub fn create(path: &Path) -> io::Result<DiskFile> {
        Ok(DiskFile { file: File::create(path)?, length: 0, is_direct: false })
    }

    /// Writes past the cache from here on, where the system can.
    pub fn bypass_cache(&mut self) {
        self.is_direct = system::set_direct(&self.file, true).is_ok();
    }

    pub fn use_cache(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.is_direct) { system::set_direct(&self.file, false) } else { Ok(()) }
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let end = self.length + bytes.len() as u64;
        if self.length / ALLOCATED_BYTES != end / ALLOCATED_BYTES {
            system::allocate(&self.file, end, ALLOCATED_BYTES);
        }
        let mut written = self.file.write_all(bytes);
        // Some file systems refuse a direct write only when they get one. Any other fault comes again.
        if written.is_err() && self.is_direct {
            self.use_cache()?;
            self.file.seek(SeekFrom::Start(self.length))?;
            written = self.file.write_all(bytes);
        }
        system::release_pages(&self.file, self.length, end);
        self.length = end;
        written
    }

    /// Writes the last bytes. They go through the cache, so they need not fill a block.
    pub fn finish(&mut self, rest: &[u8]) -> io::Result<()> {
        self.use_cache()?;
        self.write(rest)?;
        if self.length >= ALLOCATED_BYTES {
            // This only frees the blocks that were allocated past the end, so a failure does no harm.
            let _ = self.file.set_len(self.length);
        }
        Ok(())
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::fs::File;
    use std::io;
    use std::num::NonZeroU64;

    use rustix::fs::{Advice, FallocateFlags, OFlags, fadvise, fallocate, fcntl_setfl};

    pub fn set_direct(file: &File, is_direct: bool) -> io::Result<()> {
        Ok(fcntl_setfl(file, if is_direct { OFlags::DIRECT } else { OFlags::empty() })?)
    }

    /// Taking a large file's blocks in long stretches makes writing it a fifth cheaper.
    pub fn allocate(file: &File, start: u64, length: u64) {
        // A full disk is reported by the write.
        let _ = fallocate(file, FallocateFlags::KEEP_SIZE, start, length);
    }

    /// Lets the system reuse the cached pages of a very large file, which would push out everything else.
    pub fn release_pages(file: &File, start: u64, end: u64) {
        const LARGE_BYTES: u64 = 640 << 20;
        const STRIDE_BYTES: u64 = 64 << 20;
        if end > LARGE_BYTES && start / STRIDE_BYTES != end / STRIDE_BYTES {
            // The call is only advice, so a failure does no harm.
            let _ = fadvise(file, 0, NonZeroU64::new(start), Advice::DontNeed);
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::fs::File;
    use std::io;

    pub fn set_direct(_: &File, _: bool) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn allocate(_: &File, _start: u64, _length: u64) {}

    pub fn release_pages(_: &File, _start: u64, _end: u64) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[expect(clippy::disallowed_methods, reason = "it reads back what was written")]
    fn a_direct_write_that_is_refused_goes_through_the_cache() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let mut file = DiskFile::create(&path).unwrap();
        file.write(b"not ").unwrap();
        file.bypass_cache();
        file.write(b"a whole ").unwrap();
        file.finish(b"block").unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "not a whole block");
    }
}
