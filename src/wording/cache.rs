//! Rendered pieces, kept so that a phrasing is interpreted once for the same operands.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::piece::{Frame, Piece, Situation, Slot};
use super::{Language, Wording};
use crate::check::Contract;
use crate::diagnostic::Diagnostic;
use crate::limits::WORDING_BYTES;
use crate::value::{Type, Value};

/// Roughly how much a thread keeps. Past it, the cache starts afresh between steps.
const KEPT_BYTES: usize = 12 << 20;

/// One phrasing of one piece.
#[derive(Clone)]
pub struct Rendered {
    /// Its position among the slot's phrasings.
    pub phrasing: usize,
    pub frame: Frame,
    /// It brings its own full stop.
    pub is_sentence: bool,
    /// It starts with a name or a value, whose case must stay.
    pub keeps_case: bool,
}

/// The phrasings of one language whose guards hold, or depend on the state.
pub struct Options {
    pub all: Vec<Rendered>,
    /// How many of them, from the front, may be chosen unasked.
    pub usual: usize,
    pub reads_state: bool,
}

/// A piece's options in each language.
type Entry = Arc<[Options]>;
type Key = Box<[u8]>;

/// One thread's entries, found with no lock.
#[derive(Default)]
pub struct Cache {
    pub entries: Vec<Entry>,
    positions: HashMap<Key, usize>,
    key: Vec<u8>,
    bytes: usize,
}

/// The first entries that any thread rendered, so that the others need not. Those are the commonest.
#[derive(Default)]
pub struct SharedCache(Mutex<(HashMap<Key, Entry>, usize)>);

impl SharedCache {
    fn get(&self, key: &[u8]) -> Option<Entry> {
        self.0.lock().ok()?.0.get(key).cloned()
    }

    fn offer(&self, key: &[u8], entry: &Entry) {
        if let Ok((entries, bytes)) = self.0.lock().as_deref_mut()
            && *bytes < KEPT_BYTES
        {
            *bytes += size(key, entry);
            entries.insert(key.into(), entry.clone());
        }
    }
}

fn size(key: &[u8], entry: &Entry) -> usize {
    let frames = entry.iter().flat_map(|options| &options.all).map(|one| &one.frame);
    128 + key.len() + frames.map(frame_size).sum::<usize>()
}

fn frame_size(frame: &Frame) -> usize {
    frame.parts.iter().map(|(text, _)| text).chain([&frame.tail]).map(|text| 128 + text.len()).sum()
}

impl Cache {
    pub fn trim(&mut self) {
        if self.bytes > KEPT_BYTES {
            *self = Cache::default();
        }
    }

    pub fn entry(
        &mut self,
        contract: &Contract,
        wording: &Wording,
        piece: &Piece,
    ) -> Result<usize, Diagnostic> {
        self.key.clear();
        write_key(&mut self.key, piece);
        match self.positions.get(&*self.key) {
            Some(&position) => Ok(position),
            None => self.add(contract, wording, piece),
        }
    }

    #[cold]
    fn add(&mut self, contract: &Contract, wording: &Wording, piece: &Piece) -> Result<usize, Diagnostic> {
        let entry = match wording.rendered.get(&self.key) {
            Some(entry) => entry,
            None => {
                let (languages, mut bytes) =
                    (wording.languages.iter(), self.bytes.saturating_sub(KEPT_BYTES));
                let entry = languages
                    .map(|language| options(contract, language, piece, &mut bytes))
                    .collect::<Result<_, _>>()?;
                wording.rendered.offer(&self.key, &entry);
                entry
            }
        };
        self.bytes += size(&self.key, &entry);
        self.positions.insert(self.key.as_slice().into(), self.entries.len());
        self.entries.push(entry);
        Ok(self.entries.len() - 1)
    }
}

fn write_key(key: &mut Vec<u8>, piece: &Piece) {
    let (tag, detail) = match &piece.slot {
        Slot::Edit(verb) => (0, *verb as usize),
        Slot::Then => (1, 0),
        Slot::Dont => (2, 0),
        Slot::If => (3, 0),
        Slot::IfElse => (4, 0),
        Slot::Test(test) => (5, *test as usize),
        Slot::Routine(routine) => (6, *routine),
        Slot::Remark(_) => (7, 0),
    };
    let head =
        tag | (piece.situation as u64) << 4 | (detail as u64) << 8 | (piece.path.unwrap_or(0) as u64) << 32;
    key.extend_from_slice(&head.to_le_bytes());
    if let Slot::Remark(name) = &piece.slot {
        key.extend_from_slice(name.as_bytes());
    }
    for operand in piece.operands {
        write_value(key, &operand.value);
        for part in operand.written.iter().flat_map(|written| written.0.iter()) {
            key.push(b'u');
            key.extend_from_slice(&part.unit.factor.to_le_bytes());
            write_text(key, &part.numeral);
        }
    }
}

/// UTF-8 never holds the byte that ends a text here.
fn write_text(key: &mut Vec<u8>, text: &str) {
    key.push(b's');
    key.extend_from_slice(text.as_bytes());
    key.push(0xff);
}

fn write_value(key: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Null => key.push(b'n'),
        Value::Bool(truth) => key.push(u8::from(*truth)),
        Value::Int(number) => {
            key.push(b'i');
            key.extend_from_slice(&number.to_le_bytes());
        }
        Value::Text(text) => write_text(key, text),
        Value::Map(entries) => {
            key.push(b'{');
            for (name, value) in &entries.0 {
                write_text(key, name);
                write_value(key, value);
            }
            key.push(b'}');
        }
        Value::List(_) | Value::Record(_) | Value::Action(..) => {
            key.push(b'[');
            if let Value::Action(member, _) = value {
                write_value(key, &Value::Int(*member as i64));
            }
            value.items().iter().for_each(|item| write_value(key, item));
            key.push(b']');
        }
    }
}

/// `bytes` counts what has been rendered for the present step.
fn options(
    contract: &Contract,
    language: &Language,
    piece: &Piece,
    bytes: &mut usize,
) -> Result<Options, Diagnostic> {
    let phrasings = language.phrasings_of(&piece.slot);
    if phrasings.is_empty() {
        return Err(language.unworded(contract, &piece.slot, &format!("`{}`", piece.slot.key(contract).1)));
    }
    let mut all = Vec::new();
    for (position, phrasing) in phrasings.iter().enumerate() {
        if let Some(guard) = phrasing.guard.as_ref().filter(|_| !phrasing.guard_reads_state)
            && !language.engine.holds(guard, piece.guard_context(contract, None)?)?
        {
            continue;
        }
        let text = language.render(contract, phrasing, piece)?;
        let rendered = Rendered::new(contract, piece, &text, piece.slot.holes(contract).len());
        *bytes += frame_size(&rendered.frame);
        if *bytes > WORDING_BYTES {
            let message = format!("the phrasings of this step pass the limit of {} MiB", WORDING_BYTES >> 20);
            return Err(Diagnostic::new(message).hint("use fewer or shorter phrasings"));
        }
        all.push(Rendered { phrasing: position, ..rendered });
    }
    // Inside another step a clause reads better than a sentence, where the book has one.
    let has_clause = all.iter().any(|one| {
        !one.is_sentence && !phrasings[one.phrasing].on_request && !phrasings[one.phrasing].guard_reads_state
    });
    let is_usual = |one: &Rendered| {
        !(phrasings[one.phrasing].on_request
            || (one.is_sentence && has_clause && piece.situation == Situation::Nested))
    };
    all.sort_by_key(|one| !is_usual(one));
    let reads_state = all.iter().any(|one| phrasings[one.phrasing].guard_reads_state);
    Ok(Options { usual: all.iter().filter(|one| is_usual(one)).count(), all, reads_state })
}

impl Rendered {
    pub fn new(contract: &Contract, piece: &Piece, text: &str, holes: usize) -> Rendered {
        let starts_with = |word: &str| {
            !word.is_empty()
                && text
                    .strip_prefix(word)
                    .is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_alphanumeric()))
        };
        let mut keeps_case = contract.state.iter().any(|field| starts_with(&field.name));
        keeps_case |= contract.types.iter().any(
            |ty| matches!(ty, Type::Enum(declared) if declared.members.iter().any(|one| starts_with(one))),
        );
        for (ty, operand) in
            piece.slot.operand_types(contract, piece.path).unwrap_or_default().into_iter().zip(piece.operands)
        {
            operand
                .value
                .each_leaf(ty, |_, leaf| keeps_case |= leaf.as_text().is_some_and(|word| starts_with(word)));
        }
        keeps_case |= ["null", "true", "false"].into_iter().any(starts_with);
        let is_sentence = text.ends_with(['.', '!', '?', '。', '！', '？', '।', '؟']);
        let text =
            if piece.situation == Situation::Nested { text.trim_end_matches(['.', '。']) } else { text };
        Rendered { phrasing: 0, frame: Frame::new(text, holes), is_sentence, keeps_case }
    }
}
