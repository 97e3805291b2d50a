//! Lays source out at random, without changing what it says. It shares no code with the formatter.

use crate::support::Dice;

const SPACES: [&str; 6] = ["", "", " ", "  ", "\t", "       "];
const COMMENTS: [&str; 6] =
    ["//", "// a note", "//tight", "// 注释 😀", "// \"a { brace // and more", "///  ; , }"];
const OPERATORS: [&str; 5] = ["and ", "or ", "+ ", "* ", "?? "];

/// The text of each comment, in order.
pub fn comments(source: &str) -> Vec<&str> {
    pieces(source).into_iter().filter(|piece| piece.starts_with("//")).map(str::trim_end).collect()
}

/// Adds spaces, line ends and comments in places where the language allows them.
pub fn scrambled(source: &str, dice: &mut Dice) -> String {
    let mut text = String::new();
    // For each open bracket, whether a line may end inside it. None may inside a type.
    let mut may_break = vec![true];
    let mut offset = 0;
    for piece in pieces(source) {
        let before = &source[..offset];
        offset += piece.len();
        let is_in_type = |names: &[&str]| names.iter().any(|name| before.ends_with(name));
        match piece {
            "(" | "[" | "{" => may_break.push(piece != "(" || !is_in_type(&["int"])),
            "<" if is_in_type(&["list", "set", "table", "map"]) => may_break.push(false),
            _ => {}
        }
        let can_break = may_break[may_break.len() - 1];
        let gap = |dice: &mut Dice| {
            if can_break && dice.below(5) == 0 { line_end(dice) } else { dice.pick(&SPACES).into() }
        };
        match piece {
            "\n" => text += &line_end(dice),
            ";" if dice.below(2) == 0 => text += &line_end(dice),
            " " if OPERATORS.iter().any(|operator| source[offset..].starts_with(operator)) => {
                text += &(gap(dice) + " ")
            }
            " " if OPERATORS.iter().any(|operator| source[..offset].ends_with(&format!(" {operator}"))) => {
                text += &(gap(dice) + " ")
            }
            " " => text += &format!(" {}", dice.pick(&SPACES)),
            "(" | "[" | "{" | "," => text += &format!("{piece}{}", gap(dice)),
            ")" | "]" | "}" => text += &(gap(dice) + piece),
            // The line end that follows may bring another comment, which must not run into this one.
            _ if piece.starts_with("//") => text += &format!("{piece}\n"),
            _ => text += piece,
        }
        if matches!(piece, ")" | "]" | "}") || piece == ">" && !can_break {
            may_break.pop();
        }
    }
    text
}

/// One or more line ends, some with a comment before them, and then an indentation.
fn line_end(dice: &mut Dice) -> String {
    let mut text = String::new();
    for _ in 0..dice.pick(&[1, 1, 1, 1, 2, 3]) {
        text += dice.pick(&SPACES);
        if dice.below(4) == 0 {
            text += dice.pick(&COMMENTS);
        }
        text += "\n";
    }
    text + dice.pick(&SPACES)
}

/// Each comment and each text in quotes is one piece, and so is any other character.
fn pieces(source: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            '"' => quoted_length(rest.as_bytes()),
            _ => first.len_utf8(),
        };
        pieces.push(&rest[..length]);
        rest = &rest[length..];
    }
    pieces
}

fn quoted_length(text: &[u8]) -> usize {
    let mut at = 1;
    while text[at] != b'"' {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}
