//! How a book writes: its quotes, capitals, spaces, sentence ends, decimal mark and plurals.

use unicode_normalization::UnicodeNormalization;

use super::book::Book;
use super::plural::Plurals;
use super::prose::{family, folded};
use super::spacing::close_seam;
use crate::diagnostic::Error;
use crate::edition::Edition;
use crate::input::yaml::{Kind, Node};

const SENTENCE_ENDS: [char; 8] = ['.', '!', '?', '。', '！', '？', '।', '؟'];
const FULL_STOPS: [char; 2] = ['.', '。'];

/// The languages that write `1,5`, and those of their regions that do not.
const DECIMAL_COMMA: &str = "af az be bg bs ca cs da de el es et eu fi fo fr gl hr hu hy id is it ka kk ky lb lt lv mk \
    nb nl nn no pl pt ro ru sk sl sq sr sv tk tr uk uz vi";
const DECIMAL_POINT: &str = "de-CH de-LI es-419 es-MX es-US it-CH";

#[derive(Clone)]
pub struct Style {
    /// `{{ x }}` in a phrasing prints as `{{ x | bare }}` does.
    pub is_unquoted: bool,
    /// `bare` drops the quotes of several words too.
    pub prints_phrases_bare: bool,
    /// A space between two wide characters goes where two texts meet.
    joins_wide: bool,
    pub decimal_mark: String,
    pub plurals: Plurals,
    /// The book has named the language whose plurals it follows.
    pub names_plurals: bool,
    /// Whether a unit of two words chooses between them by `plurals`, and not by whether the numeral is `1`.
    pub counts_units: bool,
    capitals: Option<Capitals>,
    /// A text that ends in one of these needs no full stop.
    pub sentence_ends: Vec<char>,
    /// These are dropped from the end of a clause that stands inside another.
    pub full_stops: Vec<char>,
}

#[derive(Clone, Default)]
struct Capitals {
    /// Starts of a sentence whose capital is not Unicode's, each with that capital: `ij` becomes `IJ` in Dutch.
    exceptions: Vec<(String, String)>,
    /// Georgian gets no capital. Unicode has capitals for it, but they are for headings alone.
    spares_georgian: bool,
}

impl Default for Style {
    fn default() -> Style {
        Style {
            is_unquoted: false,
            prints_phrases_bare: false,
            joins_wide: true,
            decimal_mark: ".".into(),
            plurals: Plurals::default(),
            names_plurals: false,
            counts_units: false,
            capitals: Some(Capitals::default()),
            sentence_ends: SENTENCE_ENDS.into(),
            full_stops: FULL_STOPS.into(),
        }
    }
}

impl Style {
    /// `full_stop` is the book's joiner of that name.
    pub fn new(edition: Edition, language: &str, book: &Book, full_stop: &str, errors: &mut Error) -> Style {
        let is_tag = |name: &&str| family(name).len() <= 3;
        let spoken = [language, &book.base].into_iter().find(is_tag).unwrap_or("en");
        let mut style = Style {
            prints_phrases_bare: edition.prints_phrases_bare(),
            plurals: Plurals::of(spoken).or_else(|| Plurals::of(family(spoken))).unwrap_or_default(),
            ..Style::default()
        };
        if edition.styles_books_by_language() {
            style.follow_language(spoken, full_stop);
        }
        for (key, node) in &book.style {
            style.set(key, node, full_stop, errors);
        }
        style
    }

    /// Takes the defaults of this language, which the book's `style` can then override.
    fn follow_language(&mut self, language: &str, full_stop: &str) {
        let is_listed = |names: &str, name: &str| names.split(' ').any(|listed| listed == name);
        if is_listed(DECIMAL_COMMA, family(language))
            && !is_listed(DECIMAL_POINT, &language.replace('_', "-"))
        {
            self.decimal_mark = ",".into();
        }
        let exceptions = match family(language) {
            "tr" | "az" => vec![("i".into(), "İ".into())],
            "nl" => vec![("ij".into(), "IJ".into())],
            _ => Vec::new(),
        };
        self.capitals = Some(Capitals { exceptions, spares_georgian: true });
        self.counts_units = true;
        if let Some(stop) = only_character(full_stop).filter(|stop| !self.sentence_ends.contains(stop)) {
            self.sentence_ends.push(stop);
            self.full_stops.push(stop);
        }
    }

    fn set(&mut self, key: &str, node: &Node, full_stop: &str, errors: &mut Error) -> Option<()> {
        match key {
            "quotes" => {
                self.is_unquoted = node.one_of("choice", &["always", "where-needed"], errors)? == 1;
                self.prints_phrases_bare |= self.is_unquoted;
            }
            "spaces" => self.joins_wide = node.one_of("choice", &["join", "keep"], errors)? == 0,
            "capitals" => self.set_capitals(node, errors)?,
            "sentence_ends" => {
                self.sentence_ends = node.text(errors)?.chars().filter(|one| !one.is_whitespace()).collect();
                if self.sentence_ends.iter().any(|end| end.is_alphanumeric() || "\"]}".contains(*end)) {
                    let hint = "list only marks that no value can end in, as in `\".!?\"`";
                    node.refuse("a letter, digit, quote or bracket cannot end a sentence", hint, errors);
                }
                let stops = FULL_STOPS.into_iter().chain(only_character(full_stop));
                self.full_stops = stops.filter(|stop| self.sentence_ends.contains(stop)).collect();
            }
            "decimal_mark" => match only_character(node.text(errors)?) {
                Some(mark) if !mark.is_alphanumeric() && !mark.is_whitespace() && mark != '/' => {
                    self.decimal_mark = mark.into();
                }
                _ => node.refuse("this cannot be a decimal mark", "write `\",\"` or `\".\"`", errors),
            },
            "plurals" => match Plurals::of(node.text(errors)?) {
                Some(plurals) => {
                    self.plurals = plurals;
                    self.names_plurals = true;
                    self.counts_units = true;
                }
                None => node.refuse("this is not the code of a language", "write one such as `ru`", errors),
            },
            _ => unreachable!("a book keeps only the known keys of `style`"),
        }
        Some(())
    }

    fn set_capitals(&mut self, node: &Node, errors: &mut Error) -> Option<()> {
        let mut capitals = Capitals { spares_georgian: true, ..self.capitals.take().unwrap_or_default() };
        if let Kind::Map(_) = node.kind {
            capitals.exceptions.clear();
            for (small, key, capital) in node.entries(errors) {
                match capital.text(errors)? {
                    capital
                        if small.starts_with(char::is_lowercase)
                            && capital.starts_with(char::is_uppercase) =>
                    {
                        capitals.exceptions.push((small.into(), capital.into()));
                    }
                    _ => key.refuse(
                        "expected a small letter and its capital",
                        "write it as in `{i: İ}`",
                        errors,
                    ),
                }
            }
        } else if node.one_of("choice", &["off", "on", "false", "true"], errors)? % 2 == 0 {
            return Some(());
        }
        self.capitals = Some(capitals);
        Some(())
    }

    #[inline]
    pub fn is_sentence(&self, text: &str) -> bool {
        text.ends_with(&self.sentence_ends[..])
    }

    pub fn without_full_stop<'t>(&self, text: &'t str) -> &'t str {
        text.trim_end_matches(&self.full_stops[..])
    }

    /// Gives the text from `start` a capital, if its script has them.
    #[inline]
    pub fn capitalise(&self, out: &mut String, start: usize) {
        let (Some(capitals), Some(sentence)) = (&self.capitals, out.get(start..)) else { return };
        if let Some((small, capital)) =
            capitals.exceptions.iter().find(|(small, _)| sentence.starts_with(small))
        {
            return out.replace_range(start..start + small.len(), capital);
        }
        match sentence.chars().next() {
            Some(first) if first.is_ascii() => out[start..=start].make_ascii_uppercase(),
            Some('\u{10d0}'..='\u{10ff}') if capitals.spares_georgian => {}
            // Scripts from here up have no case.
            Some(first @ ..'\u{2000}') if first.is_lowercase() => {
                out.replace_range(start..start + first.len_utf8(), &first.to_uppercase().to_string());
            }
            _ => {}
        }
    }

    pub fn capitalised(&self, text: &str) -> String {
        let mut text = text.to_string();
        self.capitalise(&mut text, 0);
        text
    }

    /// A word as a reader compares it: without its letter case, the encoding of its accents or the shape of its
    /// apostrophes.
    pub fn as_read(&self, word: &str) -> String {
        let mut exceptions = self.capitals.iter().flat_map(|capitals| &capitals.exceptions);
        let has_dotless_i = exceptions.any(|(_, capital)| capital == "İ");
        let plain = |character| match character {
            'İ' => 'i',
            'I' if has_dotless_i => 'ı',
            '’' => '\'',
            other => other,
        };
        folded(&word.nfc().map(plain).collect::<String>())
    }

    /// What a sentence's first character becomes, if that is always one character.
    pub fn capital_of(&self, first: char) -> Option<char> {
        let mut exceptions = self.capitals.iter().flat_map(|capitals| &capitals.exceptions);
        let is_of_several =
            exceptions.any(|(small, _)| small.starts_with(first) && small.len() > first.len_utf8());
        only_character(&self.capitalised(first.encode_utf8(&mut [0; 4]))).filter(|_| !is_of_several)
    }

    #[inline(always)]
    pub fn close_seam(&self, out: &mut String, seam: usize) {
        if self.joins_wide {
            close_seam(out, seam);
        }
    }

    /// Appends a text, and closes the seam before it.
    #[inline(always)]
    pub fn splice(&self, out: &mut String, text: &str) {
        if text.is_empty() {
            return;
        }
        let seam = out.len();
        out.push_str(text);
        self.close_seam(out, seam);
    }
}

fn only_character(text: &str) -> Option<char> {
    let mut characters = text.chars();
    characters.next().filter(|_| characters.next().is_none())
}
