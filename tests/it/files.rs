//! Files as people save them give the same result, or a message that names the cause.

mod records;
mod sources;

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// The same text in each encoding that is read.
fn encodings(text: &str) -> [(&'static str, Vec<u8>); 6] {
    let marked = format!("\u{feff}{text}");
    [
        ("a byte-order mark", marked.clone().into()),
        ("two marks", format!("\u{feff}{marked}").into()),
        ("UTF-16LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16LE with no mark", utf16(text, u16::to_le_bytes)),
        ("UTF-16BE with no mark", utf16(text, u16::to_be_bytes)),
    ]
}

fn gbk(text: &str) -> Vec<u8> {
    encoding_rs::GBK.encode(text).0.into()
}
