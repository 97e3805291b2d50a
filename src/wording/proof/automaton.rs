//! Decides whether a regular pattern can match some text in two ways.
//!
//! The pattern is built as a position automaton: one state for each character that it can match. Two different
//! runs over one text exist exactly when two different states, reached by the same text, can also end on the same.

use foldhash::HashSet;

use crate::wording::engine::is_word_character;
use crate::wording::style::Style;

/// Past these, the proof is given up and the rows are tested instead.
const MOST_STATES: usize = 200_000;
const MOST_WORK: usize = 4_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum CharClass {
    Exactly(char),
    /// This character, or its capital.
    Initial(char, char),
    Digit,
    Word,
    /// Inside a JSON string, anything but a quote, a backslash or a control character.
    Quoted,
    Any,
}

#[derive(Default)]
pub struct Automaton {
    classes: Vec<CharClass>,
    follow: Vec<Vec<u32>>,
    work: usize,
    is_given_up: bool,
}

/// A part of the pattern: the states at which it can start and end.
#[derive(Clone, Default)]
pub struct Fragment {
    pub first: Vec<u32>,
    pub last: Vec<u32>,
    pub may_be_empty: bool,
}

impl CharClass {
    pub fn holds(self, character: char) -> bool {
        match self {
            CharClass::Exactly(own) => own == character,
            CharClass::Initial(own, capital) => own == character || capital == character,
            CharClass::Digit => character.is_ascii_digit(),
            CharClass::Word => is_word_character(character),
            CharClass::Quoted => !matches!(character, '"' | '\\' | '\0'..='\u{1f}'),
            CharClass::Any => true,
        }
    }

    fn overlaps(self, other: CharClass) -> bool {
        match (self, other) {
            (CharClass::Exactly(character), class) | (class, CharClass::Exactly(character)) => {
                class.holds(character)
            }
            (CharClass::Initial(own, capital), class) | (class, CharClass::Initial(own, capital)) => {
                class.holds(own) || class.holds(capital)
            }
            // Any two of the other classes overlap, since each holds `9`.
            _ => true,
        }
    }
}

impl Fragment {
    pub fn empty() -> Fragment {
        Fragment { may_be_empty: true, ..Fragment::default() }
    }
}

impl Automaton {
    pub fn give_up(&mut self) {
        self.is_given_up = true;
    }

    /// A builder should stop descending once this is so.
    pub fn is_given_up(&self) -> bool {
        self.is_given_up
    }

    pub fn class(&self, state: u32) -> CharClass {
        self.classes[state as usize]
    }

    /// Counts work, and says whether the proof can go on.
    fn spend(&mut self, work: usize) -> bool {
        self.work += work;
        self.is_given_up |= self.work > MOST_WORK || self.classes.len() > MOST_STATES;
        !self.is_given_up
    }

    pub fn one(&mut self, class: CharClass) -> Fragment {
        self.chain([class])
    }

    pub fn text(&mut self, text: &str) -> Fragment {
        self.chain(text.chars().map(CharClass::Exactly))
    }

    fn chain(&mut self, classes: impl IntoIterator<Item = CharClass>) -> Fragment {
        let start = self.classes.len() as u32;
        for class in classes {
            if !self.spend(1) {
                break;
            }
            self.classes.push(class);
            self.follow.push(vec![self.classes.len() as u32]);
        }
        let end = self.classes.len() as u32;
        if start == end {
            return Fragment::empty();
        }
        self.follow[end as usize - 1].clear();
        Fragment { first: vec![start], last: vec![end - 1], may_be_empty: false }
    }

    fn link(&mut self, from: &[u32], to: &[u32]) {
        if self.spend(from.len() * to.len()) {
            from.iter().for_each(|&state| self.follow[state as usize].extend(to));
        }
    }

    pub fn sequence(&mut self, fragments: impl IntoIterator<Item = Fragment>) -> Fragment {
        let mut whole = Fragment::empty();
        for next in fragments {
            self.link(&whole.last, &next.first);
            if whole.may_be_empty {
                whole.first.extend(next.first);
            }
            if !next.may_be_empty {
                whole.last.clear();
            }
            whole.last.extend(next.last);
            whole.may_be_empty &= next.may_be_empty;
        }
        whole
    }

    /// Matches any one of the choices. With none, it matches nothing.
    pub fn either(&mut self, choices: impl IntoIterator<Item = Fragment>) -> Fragment {
        let mut whole = Fragment::default();
        for choice in choices {
            // Two ways to match nothing leave no states by which to tell them apart.
            self.is_given_up |= whole.may_be_empty && choice.may_be_empty;
            whole.may_be_empty |= choice.may_be_empty;
            whole.first.extend(choice.first);
            whole.last.extend(choice.last);
        }
        whole
    }

    pub fn optional(&mut self, fragment: Fragment) -> Fragment {
        self.either([fragment, Fragment::empty()])
    }

    /// Matches the fragment once or more.
    pub fn repeated(&mut self, fragment: Fragment) -> Fragment {
        self.is_given_up |= fragment.may_be_empty;
        self.link(&fragment.last, &fragment.first);
        fragment
    }

    pub fn any_number_of(&mut self, fragment: Fragment) -> Fragment {
        let repeated = self.repeated(fragment);
        self.optional(repeated)
    }

    /// Takes all white space for a space, which can only make more texts alike.
    pub fn merge_white_space(&mut self) {
        for class in &mut self.classes {
            if matches!(class, CharClass::Exactly(character) if character.is_whitespace()) {
                *class = CharClass::Exactly(' ');
            }
        }
    }

    /// Lets the fragment start with a capital too.
    pub fn allow_capital(&mut self, fragment: &Fragment, style: &Style) {
        for &state in &fragment.first {
            if let CharClass::Exactly(character) = self.class(state) {
                match style.capital_of(character) {
                    Some(capital) => self.classes[state as usize] = CharClass::Initial(character, capital),
                    None => self.give_up(),
                }
            }
        }
    }

    pub fn proves_unambiguous(mut self, whole: &Fragment) -> bool {
        let mut is_last = vec![false; self.classes.len()];
        whole.last.iter().for_each(|&state| is_last[state as usize] = true);
        // Two runs part where one state, or the start, leads to two that can match one character.
        let mut pending = Vec::new();
        let follow = std::mem::take(&mut self.follow);
        for choices in follow.iter().chain([&whole.first]).filter(|choices| choices.len() > 1) {
            if !self.spend(choices.len() * choices.len() / 2) {
                return false;
            }
            for (at, &one) in choices.iter().enumerate() {
                let overlapping =
                    choices[at + 1..].iter().filter(|&&other| self.class(one).overlaps(self.class(other)));
                pending.extend(overlapping.map(|&other| (one, other)));
            }
        }
        let mut seen = HashSet::default();
        while let Some((one, other)) = pending.pop() {
            if one == other || (is_last[one as usize] && is_last[other as usize]) {
                return false;
            }
            let after_one = &follow[one as usize];
            let after_other = &follow[other as usize];
            // Along plain text there is nothing to remember.
            let branches =
                after_one.len() > 1 || after_other.len() > 1 || after_one.first() != Some(&(one + 1));
            if branches && !seen.insert((one.min(other), one.max(other))) {
                continue;
            }
            if !self.spend(after_one.len() * after_other.len()) {
                return false;
            }
            for &next in after_one {
                let overlapping =
                    after_other.iter().filter(|&&other| self.class(next).overlaps(self.class(other)));
                pending.extend(overlapping.map(|&other| (next, other)));
            }
        }
        !self.is_given_up
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Words from `first`, then words from `second`.
    fn is_unambiguous(first: &[&str], second: &[&str], repeats: bool) -> bool {
        let mut automaton = Automaton::default();
        let mut either = |words: &[&str]| {
            let choices: Vec<Fragment> = words.iter().map(|word| automaton.text(word)).collect();
            automaton.either(choices)
        };
        let parts = [either(first), either(second)];
        let mut whole = automaton.sequence(parts);
        if repeats {
            whole = automaton.repeated(whole);
        }
        automaton.proves_unambiguous(&whole)
    }

    #[test]
    fn it_agrees_with_listing_every_text() {
        let words = ["", "a", "b", "ab", "ba", "aa", "aba"];
        let pairs = || words.iter().flat_map(|one| words.iter().map(move |other| [*one, *other]));
        for first in pairs() {
            for second in pairs() {
                let texts = first.iter().flat_map(|one| second.map(|other| format!("{one}{other}")));
                let distinct = texts.collect::<std::collections::BTreeSet<_>>().len();
                assert_eq!(is_unambiguous(&first, &second, false), distinct == 4, "{first:?} {second:?}");
            }
        }
    }

    #[test]
    fn a_repeat_can_be_cut_in_two_ways() {
        assert!(is_unambiguous(&["a", "aa"], &[","], true));
        assert!(is_unambiguous(&["a", "ab", "bb"], &[""], true));
        assert!(!is_unambiguous(&["a", "ab", "ba"], &[""], true));
    }
}
