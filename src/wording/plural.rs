//! Which form a count takes, by the plural rules of the Unicode CLDR.

use std::sync::Arc;

use fixed_decimal::UnsignedDecimal;
use icu_locale_core::LanguageIdentifier;
pub use icu_plurals::PluralCategory as Category;
use icu_plurals::PluralRules;

/// Every category that an everyday count has occurs below this.
const EVERYDAY_COUNTS: u64 = 200;
const EVERYDAY_DECIMALS: [&str; 4] = ["0.5", "1.5", "2.25", "5.1"];

/// A language's plural rules. The default has a single category, as Chinese does.
#[derive(Clone, Default)]
pub struct Plurals {
    rules: Option<Arc<PluralRules>>,
    /// The categories that small whole numbers take. A book may leave the rest, such as the one that Spanish has for
    /// millions, to `other`.
    everyday: Vec<Category>,
}

pub fn category_name(category: Category) -> &'static str {
    match category {
        Category::Zero => "zero",
        Category::One => "one",
        Category::Two => "two",
        Category::Few => "few",
        Category::Many => "many",
        Category::Other => "other",
    }
}

impl Plurals {
    /// Gives nothing unless `language` is a tag such as `ru` or `pt-PT`.
    pub fn of(language: &str) -> Option<Plurals> {
        let tag: LanguageIdentifier = language.replace('_', "-").parse().ok()?;
        let rules = PluralRules::try_new_cardinal((&tag).into()).ok()?;
        let is_everyday =
            |category: &Category| (0..EVERYDAY_COUNTS).any(|count| rules.category_for(count) == *category);
        let everyday = rules.categories().filter(is_everyday).collect();
        Some(Plurals { rules: Some(Arc::new(rules)), everyday })
    }

    pub fn of_count(&self, count: i64) -> Category {
        self.rules.as_ref().map_or(Category::Other, |rules| rules.category_for(count.unsigned_abs()))
    }

    /// The category of a numeral such as `3`, `1.5` or `3/2`. CLDR has no rule for a fraction, so that counts as a
    /// decimal.
    pub fn of_numeral(&self, numeral: &str) -> Category {
        let decimal = numeral.parse::<UnsignedDecimal>().or_else(|_| EVERYDAY_DECIMALS[0].parse());
        match (&self.rules, decimal) {
            (Some(rules), Ok(decimal)) => rules.category_for(&decimal),
            _ => Category::Other,
        }
    }

    pub fn all(&self) -> Vec<Category> {
        self.rules.as_ref().map_or(vec![Category::Other], |rules| rules.categories().collect())
    }

    pub fn is_everyday(&self, category: Category) -> bool {
        self.everyday.contains(&category)
    }

    /// The categories that a word must have a form for.
    pub fn needed(&self, takes_decimals: bool) -> Vec<Category> {
        let is_of_decimals = |category| EVERYDAY_DECIMALS.iter().any(|one| self.of_numeral(one) == category);
        let is_needed = |category: &Category| {
            self.is_everyday(*category) || (takes_decimals && is_of_decimals(*category))
        };
        self.all().into_iter().filter(is_needed).collect()
    }
}

impl PartialEq for Plurals {
    fn eq(&self, other: &Plurals) -> bool {
        self.rules.as_ref().map(Arc::as_ptr) == other.rules.as_ref().map(Arc::as_ptr)
    }
}
