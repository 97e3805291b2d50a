//! What one thread has worked out about phrasings that are not plain, so that it does so once for the same operands.

use std::sync::Arc;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::clause::Clause;
use super::operand::write_operand;

/// Roughly how much is kept for each language. Past it, the memo starts afresh.
pub const KEPT_BYTES: usize = 4 << 20;
const ENTRY_BYTES: usize = 64;

#[derive(Default)]
pub struct Memo {
    entries: HashMap<u128, Remembered>,
    bytes: usize,
    scratch: Vec<u8>,
}

#[derive(Clone)]
pub enum Remembered {
    Holds(bool),
    Text(Arc<str>),
    Passed,
}

/// What is asked about a clause.
#[derive(Clone, Copy)]
pub enum MemoTopic {
    /// Whether its guard holds, in the situation that has this number.
    Guard(u8),
    Text,
    /// Whether it has passed the test around its operands.
    Tested,
    /// Whether its whole line has been read back.
    ReadBack,
    /// Whether it has been read back apart from its line.
    ReadAlone,
}

impl Memo {
    /// The hash under which the answer is kept. Each clause comes with the id of the form that words it.
    pub fn key<'c>(
        &mut self,
        topic: MemoTopic,
        worded: impl IntoIterator<Item = (usize, &'c Clause)>,
    ) -> u128 {
        self.scratch.clear();
        self.scratch.push(match topic {
            MemoTopic::Guard(situation) => 4 + situation,
            MemoTopic::Text => 0,
            MemoTopic::Tested => 1,
            MemoTopic::ReadBack => 2,
            MemoTopic::ReadAlone => 3,
        });
        for (form, clause) in worded {
            self.scratch.extend_from_slice(&form.to_le_bytes());
            self.scratch.push(u8::from(clause.position.is_nested));
            clause.operands.iter().for_each(|operand| write_operand(&mut self.scratch, operand.into()));
            if let MemoTopic::ReadBack = topic {
                self.scratch.extend_from_slice(&clause.inner.len().to_le_bytes());
            }
        }
        xxh3_128(&self.scratch)
    }

    pub fn get(&self, key: u128) -> Option<Remembered> {
        self.entries.get(&key).cloned()
    }

    pub fn keep(&mut self, key: u128, known: Remembered) {
        if self.bytes > KEPT_BYTES {
            self.entries.clear();
            self.bytes = 0;
        }
        self.bytes += ENTRY_BYTES + if let Remembered::Text(text) = &known { text.len() } else { 0 };
        self.entries.insert(key, known);
    }
}
