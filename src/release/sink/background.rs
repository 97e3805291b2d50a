//! A file that gathers what it is given in chunks. Once one is full, a thread of its own writes them.
//!
//! The thread writes past the system's cache for as long as the disk keeps up. Filling the cache takes an eighth of
//! the time of `generate`, and over half in a virtual machine that has to ask its host for the memory.

use std::io;
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::chunk::Chunk;
use super::disk::DiskFile;
use crate::turnstile::locked;

/// How many chunks there are beside the one that is being filled.
const SPARE_CHUNKS: usize = 2;
/// A disk is too slow once it has been waited for this long, and for a quarter of the time.
const LEAST_WAIT: Duration = Duration::from_millis(50);

pub struct BackgroundFile {
    chunk: Chunk,
    disk: Arc<Mutex<DiskFile>>,
    thread: Option<WritingThread>,
}

struct WritingThread {
    /// `None` tells it to end.
    to_write: Sender<Option<Chunk>>,
    /// Each chunk comes back empty, unless its write failed.
    written: Receiver<io::Result<Chunk>>,
    handle: Option<JoinHandle<()>>,
    started: Instant,
    waited: Duration,
}

impl BackgroundFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let disk = Arc::new(Mutex::new(DiskFile::create(path)?));
        Ok(BackgroundFile { chunk: Chunk::new(), disk, thread: None })
    }

    /// A fault may show only in a later call, or in [`BackgroundFile::finish`].
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut rest = self.chunk.fill(bytes);
        while !rest.is_empty() {
            self.write_chunk()?;
            rest = self.chunk.fill(rest);
        }
        Ok(())
    }

    fn write_chunk(&mut self) -> io::Result<()> {
        if self.thread.is_none() {
            self.thread = WritingThread::start(self.disk.clone()).ok();
        }
        let Some(thread) = &mut self.thread else {
            // No thread could be started, so the caller's thread writes the chunk.
            locked(&self.disk).write(self.chunk.bytes())?;
            self.chunk.clear();
            return Ok(());
        };
        let has_had_to_wait = thread.exchange(&mut self.chunk)?;
        if has_had_to_wait && is_too_slow(thread.waited, thread.started.elapsed()) {
            locked(&self.disk).use_cache()?;
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        self.thread.map_or(Ok(()), WritingThread::finish)?;
        locked(&self.disk).finish(self.chunk.bytes())
    }
}

fn is_too_slow(waited: Duration, in_all: Duration) -> bool {
    waited > LEAST_WAIT.max(in_all / 4)
}

impl WritingThread {
    #[expect(clippy::disallowed_methods, reason = "the clock decides only whether the cache is used")]
    fn start(disk: Arc<Mutex<DiskFile>>) -> io::Result<Self> {
        let (to_write, full) = channel::<Option<Chunk>>();
        let (give_back, written) = channel();
        for _ in 0..SPARE_CHUNKS {
            let _ = give_back.send(Ok(Chunk::new()));
        }
        let handle = std::thread::Builder::new().spawn(move || {
            locked(&disk).bypass_cache();
            while let Ok(Some(mut chunk)) = full.recv() {
                let outcome = locked(&disk).write(chunk.bytes());
                chunk.clear();
                let _ = give_back.send(outcome.map(|()| chunk));
            }
        })?;
        let started = Instant::now();
        Ok(WritingThread { to_write, written, handle: Some(handle), started, waited: Duration::ZERO })
    }

    /// Takes a full chunk, and leaves an empty one in its place. Says whether it had to wait for that.
    #[expect(clippy::disallowed_methods, reason = "the clock decides only whether the cache is used")]
    fn exchange(&mut self, chunk: &mut Chunk) -> io::Result<bool> {
        let ready = self.written.try_recv();
        let must_wait = ready.is_err();
        let asked = Instant::now();
        let empty = ready.or_else(|_| self.written.recv()).map_err(io::Error::other)??;
        self.waited += asked.elapsed();
        self.to_write.send(Some(std::mem::replace(chunk, empty))).map_err(io::Error::other)?;
        Ok(must_wait)
    }

    fn finish(self) -> io::Result<()> {
        self.to_write.send(None).map_err(io::Error::other)?;
        self.written.iter().try_for_each(|outcome| outcome.map(drop))
    }
}

/// No thread outlives a release that was given up.
impl Drop for WritingThread {
    fn drop(&mut self) {
        let _ = self.to_write.send(None);
        let _ = self.handle.take().map(JoinHandle::join);
    }
}

#[cfg(test)]
mod tests {
    use super::super::chunk::CHUNK_BYTES;
    use super::*;

    #[test]
    #[expect(clippy::disallowed_methods, reason = "it reads back what was written")]
    fn a_file_holds_its_bytes_whether_or_not_it_goes_back_to_the_cache() {
        let numbers: Vec<u8> = (0..CHUNK_BYTES as u32 / 4 * 5).flat_map(u32::to_le_bytes).collect();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        for length in [0, 7, CHUNK_BYTES, CHUNK_BYTES + 1, 2 * CHUNK_BYTES, numbers.len() - 3] {
            for cached_from in [4, usize::MAX] {
                let mut file = BackgroundFile::create(&path).unwrap();
                for (at, piece) in numbers[..length].chunks(CHUNK_BYTES / 2 + 11).enumerate() {
                    if at == cached_from {
                        locked(&file.disk).use_cache().unwrap();
                    }
                    file.write(piece).unwrap();
                }
                file.finish().unwrap();
                assert!(std::fs::read(&path).unwrap() == numbers[..length], "{length} bytes");
            }
        }
    }

    #[test]
    fn a_short_or_rare_wait_does_not_count_against_the_disk() {
        let verdict =
            |waited, in_all| is_too_slow(Duration::from_millis(waited), Duration::from_millis(in_all));
        assert_eq!([verdict(40, 45), verdict(900, 4000), verdict(60, 70)], [false, false, true]);
    }
}
