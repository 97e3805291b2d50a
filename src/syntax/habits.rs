//! Hints for lines that are written as another language would have them.

/// What a line starts with, and what to write instead.
const BY_START: [(&str, &str); 14] = [
    ("let mut ", "every `let` can be changed with `set`; leave out `mut`"),
    ("elif ", "write `else if`"),
    ("} elif ", "write `else if`"),
    ("while ", "there is no `while`; loop with `for n in range(0, most) { … }` and an `if`"),
    ("del ", "write `remove COLLECTION KEY`"),
    ("def ", "write `fn` for a helper, or `op` for a step"),
    ("match ", "there is no `match`; write `if … else if …`"),
    ("struct ", "write `record`"),
    ("class ", "write `record`"),
    ("const ", "write a function, as in `fn limit() -> int = 2`"),
    ("assert ", "write `require`"),
    ("family:", "write `family NAME`, with no colon"),
    ("break", "there is no `break`; put the loop in a `fn`, and `return`"),
    ("continue", "there is no `continue`; filter the loop with `where`"),
];

/// What a line holds anywhere.
const BY_PART: [(&str, &str); 9] = [
    (".append(", "write `add LIST VALUE`"),
    (".push(", "write `add LIST VALUE`"),
    (".pop(", POP),
    (".len()", "write `len(x)`"),
    (".contains(", "write `COLLECTION has VALUE`"),
    (".get(", "write `COLLECTION[key]`, with `if let` or `??` where the key may be missing"),
    (".remove(", "write `remove COLLECTION KEY`"),
    ("..=", "both ends of `..` are included; leave out the `=`"),
    ("[:", SLICE),
];

pub const POP: &str = "read the end with `last(xs)`, and remove it with `set xs = drop_last(xs, 1)`";
pub const SLICE: &str = "cut a list or text with `take`, `drop`, `take_last` and `drop_last`";

/// `at` is where the parser stopped in `line`.
pub fn habit_hint(line: &str, at: usize) -> Option<&'static str> {
    // The line without its comment, and with its quoted texts emptied.
    let code: String = line.split('"').step_by(2).collect::<Vec<_>>().join("\"\"");
    let code = code.split("//").next().unwrap_or_default().trim();
    let by_start = BY_START.iter().find(|(start, _)| code.starts_with(start));
    let known = by_start.or_else(|| BY_PART.iter().find(|(part, _)| code.contains(part)));
    known.map(|(_, hint)| *hint).or_else(|| by_shape(code, line.get(..at)?.trim(), line.get(at..)?))
}

fn by_shape(code: &str, before: &str, rest: &str) -> Option<&'static str> {
    let is_name =
        |text: &str| !text.is_empty() && text.chars().all(|one| one.is_alphanumeric() || one == '_');
    let starts_with = |words: &[&str]| words.iter().any(|word| code.starts_with(word));
    let is_assignment = [" = ", " += ", " -= "].iter().any(|sign| code.contains(sign));
    Some(match rest.chars().next() {
        _ if rest.starts_with("in ") || rest.starts_with("not in ") => {
            "write `COLLECTION has VALUE`, or `lacks`"
        }
        _ if rest.starts_with("..") || (rest.starts_with('.') && before.ends_with('.')) => {
            "a range is not a value; write `range(from, past_the_end)`, in a pool if it is to be drawn from"
        }
        _ if before.is_empty() && starts_with(&["let "]) => {
            "`let` goes in a rule, inside the `initial` of a `generate` block, or in a move, as in `3: let x = …: STEP`"
        }
        Some(':') if code.ends_with(':') && starts_with(&["if ", "else", "for "]) => {
            "a block goes in `{ … }`, with no colon"
        }
        Some(':') if before.rfind('[') > before.rfind(']') && !before.contains('{') => SLICE,
        Some('[') if before.ends_with("list") || before.ends_with("set") => {
            "a type takes angle brackets, as in `list<T>`"
        }
        _ if starts_with(&["add ", "remove "]) && (code.contains(" to ") || code.contains(" from ")) => {
            "the collection comes first: `add COLLECTION VALUE`, `remove COLLECTION KEY`"
        }
        Some('{') if starts_with(&["add ", "set ", "let ", "return "]) => {
            "a record is `{ … }` alone, with no type name before it"
        }
        Some('=' | '[' | '.' | '+' | '-') if is_name(before) && is_assignment => {
            "a change starts with `set`, and a new name with `let`"
        }
        _ if starts_with(&["fn ", "op "])
            && before.contains("->")
            && before.contains('{')
            && !code.contains("return") =>
        {
            "a block gives its result with `return`; or write `= VALUE` in place of the block"
        }
        _ => return None,
    })
}
