//! The editions of the language, and every switch between them.
//!
//! A released edition gives the same rows for ever, so a changed default needs a new one. All else that
//! differs is data: the built-in phrasebooks under `templates/builtin/`.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edition {
    #[default]
    First = 1,
    Second = 2,
}

impl Edition {
    pub const NEWEST: Edition = Edition::Second;

    pub fn from_number(number: u64) -> Option<Edition> {
        [Edition::First, Edition::Second].into_iter().find(|edition| edition.number() == number)
    }

    pub fn number(self) -> u64 {
        self as u64
    }

    /// Whether a step's phrasing is chosen by what the step says, and not by its position.
    pub fn chooses_phrasings_by_content(self) -> bool {
        self >= Edition::Second
    }

    /// Whether a generated scenario's id changes when its answer does.
    pub fn names_scenarios_by_answer(self) -> bool {
        self >= Edition::Second
    }

    /// Whether that id comes from SHA-256, and not from the much quicker XXH3.
    pub fn names_scenarios_by_sha(self) -> bool {
        self == Edition::First
    }

    /// Whether `generate` has `--distinct` and `--balance` on unless it is told otherwise.
    pub fn draws_distinct_and_balanced(self) -> bool {
        self >= Edition::Second
    }

    /// Whether one seed gives unrelated scenarios for each `--steps` and `--relevant`, and not ones that begin alike.
    pub fn seeds_by_shape(self) -> bool {
        self >= Edition::Second
    }

    /// Whether `--steps` counts the question.
    pub fn counts_the_question(self) -> bool {
        self == Edition::First
    }

    /// Whether fields, named arguments and `+=` run in the order in which they are written.
    pub fn runs_as_written(self) -> bool {
        self >= Edition::Second
    }

    /// Whether a quantity keeps its type even when multiplied by a rate, and in a `generate` block.
    pub fn keeps_units_everywhere(self) -> bool {
        self >= Edition::Second
    }

    /// Whether a release may have been built with no check of units, or of the types of locals.
    pub fn has_loosely_checked_releases(self) -> bool {
        self == Edition::First
    }

    /// Whether `--relevant` counts a step as mattering if the scenario is invalid without it.
    pub fn counts_invalid_as_relevant(self) -> bool {
        self >= Edition::Second
    }

    /// Whether a generated scenario that asks has the asked function's name for its family, by default.
    pub fn names_families_by_question(self) -> bool {
        self >= Edition::Second
    }

    /// Whether `any` draws from the whole of a wide range, and not from 21 of its numbers.
    pub fn draws_whole_ranges(self) -> bool {
        self >= Edition::Second
    }

    /// Whether a pool that reads the state only inside a function follows the state, and not its defaults.
    pub fn pools_follow_state_through_calls(self) -> bool {
        self >= Edition::Second
    }

    /// Whether drawn corrections, conditions and questions are chosen to bear on what the scenario holds.
    pub fn draws_pointed_steps(self) -> bool {
        self >= Edition::Second
    }

    /// Whether a move's `where` is tried on a few members of any long collection, and not only of a list field.
    pub fn samples_any_long_collection(self) -> bool {
        self >= Edition::Second
    }

    /// Whether capitals, decimal marks and the plurals of units follow a book's language, unless the book says otherwise.
    pub fn styles_books_by_language(self) -> bool {
        self >= Edition::Second
    }

    /// Whether `bare` prints a name of several words without its quotes.
    pub fn prints_phrases_bare(self) -> bool {
        self >= Edition::Second
    }

    /// Whether a rename gives a pool's names as they are spelled there, and exchanges them where few are unused.
    pub fn renames_within_pools(self) -> bool {
        self >= Edition::Second
    }

    /// Whether a variant's text is checked with the whole scenario's values in mind, and not only those of each step.
    pub fn knows_all_values_in_each_step(self) -> bool {
        self >= Edition::Second
    }

    /// Whether the state's JSON in a prompt escapes controls and odd spaces, as a printed value does.
    pub fn escapes_blanks_in_state(self) -> bool {
        self >= Edition::Second
    }
}
