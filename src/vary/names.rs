//! Makes up new names for a rename, in the letter case of the old ones.

use std::collections::{BTreeMap, BTreeSet};

use crate::value::Name;

/// New names where the contract has no pool for them: plain words that suggest no order or role.
pub const WORDS: [&str; 48] = [
    "acorn", "amber", "aspen", "basil", "birch", "cedar", "clover", "cobalt", "coral", "crane", "dune",
    "elm", "ember", "fern", "finch", "flint", "garnet", "hazel", "heron", "indigo", "ivory", "jade",
    "juniper", "kelp", "lark", "lotus", "maple", "marble", "mint", "moss", "nickel", "oak", "olive", "onyx",
    "otter", "pearl", "pine", "quartz", "raven", "reed", "sage", "slate", "thyme", "topaz", "tulip",
    "walnut", "willow", "wren",
];

/// [`WORDS`], and then the same again with ever higher numbers.
pub fn plain_words() -> impl Iterator<Item = String> {
    (1..).flat_map(|round| WORDS.map(|word| if round == 1 { word.into() } else { format!("{word}{round}") }))
}

/// The word in capitals, with a first capital, or with none, as `model` is.
pub fn in_case_of(model: &str, word: &str) -> Name {
    with_case(&word.to_ascii_lowercase(), case_like(model))
}

/// Groups the names that differ only in case, under their spelling in small letters.
pub fn case_groups<'a>(names: impl IntoIterator<Item = &'a Name>) -> BTreeMap<String, Vec<&'a Name>> {
    let mut groups: BTreeMap<String, Vec<&Name>> = BTreeMap::new();
    names.into_iter().for_each(|name| groups.entry(name.to_lowercase()).or_default().push(name));
    groups
}

/// Gives each name of a group the same new word, each in a different letter case.
pub fn in_cases_of(group: &[&Name], word: &str) -> Vec<(Name, Name)> {
    let mut renamed = Vec::new();
    let mut taken = BTreeSet::new();
    for old in group {
        // A word with too few letters to tell the group apart gets some more.
        let letters = word.chars().filter(char::is_ascii_lowercase).count();
        let word = format!(
            "{word}{}",
            "x".repeat((group.len().next_power_of_two().ilog2() as usize).saturating_sub(letters))
        );
        let mut casings = std::iter::once(case_like(old)).chain(0..).map(|mask| with_case(&word, mask));
        let new = casings.find(|new| !taken.contains(new)).expect("the masks never run out");
        taken.insert(new.clone());
        renamed.push(((*old).clone(), new));
    }
    renamed
}

/// The letter case of a name, as a mask with a bit for each letter that is a capital: all, the first, or
/// none.
fn case_like(name: &str) -> u64 {
    let capitals = name.chars().filter(|letter| letter.is_uppercase()).count();
    match name.chars().next() {
        _ if capitals > 1 && !name.chars().any(char::is_lowercase) => u64::MAX,
        Some(first) if first.is_uppercase() => 1,
        _ => 0,
    }
}

fn with_case(word: &str, mut mask: u64) -> Name {
    let cased = word.chars().map(|letter| {
        if !letter.is_ascii_lowercase() {
            return letter;
        }
        let is_capital = mask & 1 == 1;
        mask = mask.rotate_right(1);
        if is_capital { letter.to_ascii_uppercase() } else { letter }
    });
    cased.collect()
}
