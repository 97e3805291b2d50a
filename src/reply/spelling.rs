//! Letter case and full stops in a reply, which `strict_scorer.py` must treat in just the same way.

/// Either may end a reply in any language.
pub const FULL_STOPS: [&str; 2] = [".", "。"];

/// The text without its letter case.
///
/// Only Latin, Greek, Cyrillic and Armenian letters change. Their blocks are the same in every version of Unicode that
/// either scorer can meet, while a newer letter may have a lower case in one and none in the other.
pub fn folded(text: &str) -> String {
    let fold = |letter: char| match letter {
        'ς' => 'σ',
        '\0'..='\u{58f}' | '\u{1e00}'..='\u{1fff}' => letter.to_lowercase().next().unwrap_or(letter),
        _ => letter,
    };
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.chars().map(fold).collect() }
}

/// The reply without the white space around it; and then, for each full stop that ends it, without that too.
pub fn readings<'a>(reply: &'a str, full_stops: &[impl AsRef<str>]) -> impl Iterator<Item = &'a str> {
    let reply = reply.trim();
    let stopped = full_stops.iter().filter_map(move |stop| reply.strip_suffix(stop.as_ref()));
    std::iter::once(reply).chain(stopped.map(str::trim))
}
