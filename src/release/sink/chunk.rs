//! A buffer that a disk can read from directly.

/// A direct write must start at a multiple of the disk's block, in memory and in the file.
const ALIGNMENT: usize = 4096;
pub const CHUNK_BYTES: usize = 2 << 20;

pub struct Chunk {
    /// It never grows past its capacity, and so never moves.
    buffer: Vec<u8>,
    /// The first aligned position in the buffer. The bytes before it are padding.
    start: usize,
}

impl Chunk {
    pub fn new() -> Chunk {
        let mut buffer: Vec<u8> = Vec::with_capacity(CHUNK_BYTES + ALIGNMENT);
        let address = buffer.as_ptr().addr();
        let start = address.next_multiple_of(ALIGNMENT) - address;
        buffer.resize(start, 0);
        Chunk { buffer, start }
    }

    /// Takes what fits, and gives the rest.
    pub fn fill<'b>(&mut self, bytes: &'b [u8]) -> &'b [u8] {
        let (taken, rest) = bytes.split_at(bytes.len().min(CHUNK_BYTES - self.bytes().len()));
        self.buffer.extend_from_slice(taken);
        rest
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    pub fn clear(&mut self) {
        self.buffer.truncate(self.start);
    }
}
