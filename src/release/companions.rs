//! Companions: the files that git, Python, a file manager or a download leaves in an output folder. They are the
//! user's, and stay when the release is replaced.

use std::fs;
use std::path::Path;

pub const GIT: &str = ".git";
/// A release comes with this file, but never replaces it, since the Hugging Face Hub adds lines to it.
pub const ATTRIBUTES: &str = ".gitattributes";
pub const ATTRIBUTES_TEXT: &str =
    "# These files are checked by their hashes, so git must not convert their line ends.\n* -text\n";

const COMPANIONS: [&str; 14] = [
    GIT,
    ATTRIBUTES,
    ".gitignore",
    ".gitkeep",
    ".gitmodules",
    ".github",
    ".lfsconfig",
    ".cache",
    ".huggingface",
    "__pycache__",
    ".DS_Store",
    ".directory",
    "Thumbs.db",
    "desktop.ini",
];

pub fn is_companion(name: &str) -> bool {
    name.starts_with("._") || COMPANIONS.iter().any(|companion| name.eq_ignore_ascii_case(companion))
}

/// The files among `names` whose line ends git may convert. There are none if the folder has no `.gitattributes`.
#[expect(clippy::disallowed_methods, reason = "it reads the user's `.gitattributes`")]
pub fn unprotected<'a>(folder: &Path, names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let Ok(bytes) = fs::read(folder.join(ATTRIBUTES)) else { return Vec::new() };
    let attributes = String::from_utf8_lossy(&bytes);
    names.filter(|name| !is_companion(name) && !protects(&attributes, name)).collect()
}

/// Whether git leaves the file's line ends alone. As in git, the last setting of `text` that applies decides.
fn protects(attributes: &str, name: &str) -> bool {
    let settings = attributes.trim_start_matches('\u{feff}').lines().flat_map(|line| {
        let mut words = line.split_whitespace();
        let applies = words.next().is_some_and(|pattern| matches(pattern, name));
        words.filter(move |_| applies)
    });
    settings.fold(false, |is_protected, setting| match setting {
        "-text" | "binary" => true,
        "text" | "text=auto" | "!text" => false,
        _ => is_protected,
    })
}

/// A pattern with more than one run of stars, or with `?` or `[`, is taken to match nothing.
fn matches(pattern: &str, name: &str) -> bool {
    let pattern = pattern.trim_start_matches('/').trim_start_matches("**/");
    match pattern.split_once('*') {
        Some((start, end)) => {
            name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end.trim_start_matches('*')))
        }
        None => pattern == name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_line_that_matches_decides() {
        for (attributes, is_protected) in [
            (ATTRIBUTES_TEXT, true),
            ("/** binary\r\n", true),
            ("* text=auto\n*.jsonl filter=lfs -text", true),
            ("**/a.jsonl\t-text\n*.jsonl diff", true),
            ("* -text\n*.jsonl text", false),
            ("*.bin -text\nsaved_model/**/* -text", false),
            ("# * -text\n#* -text", false),
            ("", false),
        ] {
            assert_eq!(protects(attributes, "a.jsonl"), is_protected, "{attributes}");
        }
    }
}
