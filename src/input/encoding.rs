//! UTF-8 and UTF-16, with or without a byte-order mark. Anything else is named and refused.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Decoder, DecoderResult, Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE};
use flate2::bufread::MultiGzDecoder;

use super::lfs::refuse_pointer;
use crate::diagnostic::{Diagnostic, Source};

const BUFFER_BYTES: usize = 1 << 16;
const SNIFFED_BYTES: usize = 1 << 10;
const GZIP_MARK: &[u8] = b"\x1f\x8b";
/// Zip, gzip, bzip2, xz and zstd.
const ARCHIVE_MARKS: [&[u8]; 5] = [b"PK\x03\x04", GZIP_MARK, b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"];

type Bytes = Box<dyn BufRead + Send>;

/// The encoding, and the length of its mark.
fn detect(start: &[u8]) -> (&'static Encoding, usize) {
    if let Some(marked) = Encoding::for_bom(start) {
        return marked;
    }
    // In UTF-16 half of each ASCII character is zero, and UTF-8 text has next to no zeros.
    let units = start[..start.len().min(SNIFFED_BYTES)].chunks_exact(2);
    let is_ascii = |low: u8, high: u8| high == 0 && (1..0x80).contains(&low);
    let little = units.clone().filter(|unit| is_ascii(unit[0], unit[1])).count();
    let big = units.clone().filter(|unit| is_ascii(unit[1], unit[0])).count();
    let has_line_end = units.clone().any(|unit| unit == b"\n\0" || unit == b"\0\n");
    let starts_with_zero = start.iter().take(2).any(|&byte| byte == 0);
    let has_much_ascii = 8 * little.max(big) > units.len();
    let is_utf16 = starts_with_zero || (has_line_end && has_much_ascii);
    match is_utf16 {
        true if little > big => (UTF_16LE, 0),
        true if big > little => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    }
}

fn refuse_utf32(path: &Path, start: &[u8]) -> Result<(), Diagnostic> {
    match start {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            Err(Diagnostic::new("this file is UTF-32").in_file(path).hint("save it as UTF-8"))
        }
        _ => Ok(()),
    }
}

fn broken_utf16() -> Diagnostic {
    Diagnostic::new("this file is UTF-16, and is damaged or cut off")
        .hint("copy it again, or save it as UTF-8")
}

/// Says what `bytes`, which are not UTF-8, most likely are.
pub fn not_utf8(bytes: &[u8]) -> Diagnostic {
    let is_cut = std::str::from_utf8(bytes).is_err_and(|error| error.error_len().is_none());
    // Accented Latin-1 letters stand alone, and Chinese characters are pairs of high bytes.
    let has_pairs = bytes.windows(2).any(|pair| pair[0] >= 0xa1 && pair[1] >= 0xa1);
    let resave = "save it as UTF-8 (in Excel, \"CSV UTF-8\")";
    if is_cut {
        Diagnostic::new("this file is not valid UTF-8: it ends in the middle of a character")
            .hint(format!("it may be cut off; if it is whole, {resave}"))
    } else if ARCHIVE_MARKS.iter().any(|mark| bytes.starts_with(mark)) {
        Diagnostic::new("this file is a workbook or an archive, not text")
            .hint(format!("unpack it, or {resave}"))
    } else if has_pairs && GB18030.decode_without_bom_handling_and_without_replacement(bytes).is_some() {
        Diagnostic::new("this file is not UTF-8; it looks like GBK")
            .hint(format!("{resave}, or convert it with `iconv -f GBK -t UTF-8`"))
    } else {
        Diagnostic::new("this file is not UTF-8; it may be Windows-1252 or another legacy encoding")
            .hint(resave)
    }
}

#[expect(clippy::disallowed_methods, reason = "every input file is opened here")]
fn open_file(path: &Path) -> Result<File, Diagnostic> {
    if path.is_dir() {
        return Err(Diagnostic::new(format!("`{}` is a folder", path.display())).hint("name a file"));
    }
    File::open(path).map_err(|error| Diagnostic::io("read", path, &error))
}

pub fn read_source(path: &Path, limit: u64) -> Result<Arc<Source>, Diagnostic> {
    // Opening a named pipe would wait for ever.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
        return Err(Diagnostic::new("this is not an ordinary file")
            .in_file(path)
            .hint("put a text file in its place"));
    }
    let mut bytes = Vec::new();
    open_file(path)?
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Diagnostic::io("read", path, &error))?;
    source_from_bytes(path, &bytes, limit)
}

/// Line ends become LF, so that a checkout on any system builds the same bytes.
pub fn source_from_bytes(path: &Path, bytes: &[u8], limit: u64) -> Result<Arc<Source>, Diagnostic> {
    if bytes.len() as u64 > limit {
        let message = format!("this file passes the limit of {} MiB", limit >> 20);
        let line = memchr::memchr_iter(b'\n', &bytes[..limit as usize]).count() as u64 + 1;
        return Err(Diagnostic::new(message).on_line(path, line).hint("split it into several files"));
    }
    refuse_pointer(path, bytes)?;
    refuse_utf32(path, bytes)?;
    let (encoding, mark) = detect(bytes);
    let bytes = &bytes[mark..];
    let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(bytes) else {
        if encoding != UTF_8 {
            return Err(broken_utf16().in_file(path));
        }
        let line = memchr::memchr_iter(b'\n', &bytes[..Encoding::utf8_valid_up_to(bytes)]).count() + 1;
        return Err(not_utf8(bytes).on_line(path, line as u64));
    };
    // A tool that reads a mark as text writes a second one before it.
    let text = text.trim_start_matches('\u{feff}');
    Ok(Source::new(path.display().to_string(), text.replace("\r\n", "\n").replace('\r', "\n")))
}

/// The opposite of [`source_from_bytes`]: `text` with the encoding, the mark and the line ends of `original`.
pub fn encoded_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = detect(original);
    let (decoded, _) = encoding.decode_without_bom_handling(&original[mark..]);
    let has_crlf = decoded.split_once('\n').is_some_and(|(first_line, _)| first_line.ends_with('\r'));
    let text = if has_crlf { text.replace('\n', "\r\n") } else { text.into() };
    let mut bytes = original[..mark].to_vec();
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend(text.bytes());
    }
    bytes
}

/// The file as UTF-8 with no mark, unpacked if it is gzipped. Line ends are left alone, and UTF-8 is not validated.
pub fn open_decoded(path: &Path) -> Result<Bytes, Diagnostic> {
    let failed = |error: io::Error| unreadable(path, &error);
    let mut file: Bytes = Box::new(BufReader::with_capacity(BUFFER_BYTES, open_file(path)?));
    if file.fill_buf().map_err(failed)?.starts_with(GZIP_MARK) {
        file = Box::new(BufReader::with_capacity(BUFFER_BYTES, Gunzipper(MultiGzDecoder::new(file))));
    }
    let start = file.fill_buf().map_err(failed)?;
    refuse_pointer(path, start)?;
    refuse_utf32(path, start)?;
    let (encoding, mark) = detect(start);
    file.consume(mark);
    if encoding == UTF_8 {
        return Ok(file);
    }
    let decoder = Some(encoding.new_decoder_without_bom_handling());
    Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, Transcoder { file, decoder })))
}

/// Explains an error from the reader that [`open_decoded`] gave.
pub fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    match error.kind() {
        io::ErrorKind::InvalidData => broken_utf16().in_file(path),
        io::ErrorKind::UnexpectedEof => Diagnostic::new("this file is gzipped, and is damaged or cut off")
            .hint("copy or pack it again")
            .in_file(path),
        _ => Diagnostic::io("read", path, error),
    }
}

/// Gives every fault of the packed data as one kind of error.
struct Gunzipper(MultiGzDecoder<Bytes>);

impl Read for Gunzipper {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out).map_err(|error| match error.raw_os_error() {
            Some(_) => error,
            None => io::ErrorKind::UnexpectedEof.into(),
        })
    }
}

struct Transcoder {
    file: Bytes,
    /// Gone once the end was decoded.
    decoder: Option<Decoder>,
}

impl Read for Transcoder {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let input = self.file.fill_buf()?;
            let is_last = input.is_empty();
            let (result, read, written) = decoder.decode_to_utf8_without_replacement(input, out, is_last);
            self.file.consume(read);
            match result {
                DecoderResult::Malformed(..) => return Err(io::ErrorKind::InvalidData.into()),
                DecoderResult::InputEmpty if is_last => self.decoder = None,
                _ => {}
            }
            if written > 0 {
                return Ok(written);
            }
        }
        Ok(0)
    }
}
