//! Quantities in a language's words.

use std::borrow::Cow;
use std::sync::Mutex;

use foldhash::HashMap;
use minijinja::Value as Jinja;

use super::book::Book;
use super::engine::{Engine, Template, WordedValue};
use super::frame::fixed_text;
use super::notation::Notations;
use super::own::OwnBook;
use super::units::Units;
use crate::check::Contract;
use crate::diagnostic::{Diagnostic, Error};
use crate::value::quantity::{Part, Quantity, Written};
use crate::value::{Name, Type};

/// How many short spellings are kept. Spelling a number is slow, and few amounts occur.
const KEPT_SPELLINGS: usize = 20_000;
const SHORT_BYTES: usize = 256;

pub struct Quantities {
    pub units: Units,
    decimal_mark: String,
    /// Between a numeral and its unit, and between the parts of an amount.
    pub space: String,
    /// The suite's own template, if it has one. Otherwise each numeral is followed by its unit.
    pub written: Option<Template>,
    pub spelled: Option<Template>,
    pub notations: Notations,
    spellings: Mutex<HashMap<String, Jinja>>,
}

impl Quantities {
    pub fn new(
        contract: &Contract,
        engine: &mut Engine,
        book: &Book,
        own: &OwnBook,
        errors: &mut Error,
    ) -> Quantities {
        let notations = Notations::new(contract, engine, book, errors);
        let units = Units::new(book, &engine.words, errors);
        for ty in &contract.types {
            if let Type::Quantity(quantity) = ty {
                units.check_cases(quantity, book, errors);
            }
        }
        let decimal_mark = engine.words.style.decimal_mark.clone();
        let space = match book.parts.contains_key("in_quantity") {
            true => fixed_text(engine, book, "in_quantity", errors),
            false => " ".into(),
        };
        let mut template = |key: &str| errors.keep(engine.add(book.parts.get(key)?, &["parts"]));
        Quantities {
            units,
            decimal_mark,
            space,
            written: own.part("written").is_some().then(|| template("written")).flatten(),
            spelled: template("spelled"),
            notations,
            spellings: Mutex::default(),
        }
    }

    /// Writes an amount with digits, as in `1 hour 15 minutes`.
    pub fn write_numerals(&self, out: &mut String, written: &Written) {
        for (at, part) in written.0.iter().enumerate() {
            let unit = self.units.after(&part.numeral, &part.unit);
            out.extend([if at == 0 { "" } else { &self.space }, &self.numeral(part), &self.space, unit]);
        }
    }

    pub fn in_base_unit(&self, quantity: &Quantity, amount: i64) -> String {
        let mut text = String::new();
        self.write_numerals(&mut text, &quantity.in_base_unit(amount));
        text
    }

    fn numeral<'p>(&self, part: &'p Part) -> Cow<'p, str> {
        match &*self.decimal_mark {
            "." => part.numeral.as_str().into(),
            mark => part.numeral.replace('.', mark).into(),
        }
    }

    /// The amount in each case that the book has.
    fn cases<'a>(&'a self, written: &Written) -> Vec<(&'a str, Jinja)> {
        let in_case = |case: &'a Name| {
            let word = |part: &Part| {
                let unit = self.units.in_case(Some(case), &part.numeral, &part.unit)?;
                Some(format!("{}{}{unit}", self.numeral(part), self.space))
            };
            let words: Vec<String> = written.0.iter().map(word).collect::<Option<_>>()?;
            Some((case.as_str(), words.join(&self.space).into()))
        };
        written
            .0
            .first()
            .into_iter()
            .flat_map(|part| self.units.cases(&part.unit))
            .filter_map(in_case)
            .collect()
    }

    /// An amount as a template sees it. Spelling it out costs more than the rest of a phrasing, so that is done only if
    /// `spelled` is set.
    pub fn worded(
        &self,
        engine: &Engine,
        amount: i64,
        written: &Written,
        spelled: bool,
    ) -> Result<Jinja, Diagnostic> {
        let mut attributes = vec![("number", Jinja::from(amount))];
        attributes.extend(self.cases(written));
        if let Some(template) = self.spelled.as_ref().filter(|_| spelled) {
            attributes.push(("spelled", self.spelling(engine, template, written)?));
        }
        let mut text = String::new();
        match &self.written {
            Some(template) => text = engine.render(template, self.context(written))?,
            None => self.write_numerals(&mut text, written),
        }
        Ok(Jinja::from_object(WordedValue {
            text,
            attributes: Jinja::from_pairs(attributes),
            data: amount.into(),
            json: None,
        }))
    }

    fn spelling(&self, engine: &Engine, template: &Template, written: &Written) -> Result<Jinja, Diagnostic> {
        let words = written
            .0
            .iter()
            .flat_map(|part| [&*part.numeral, " ", &part.unit.singular, " ", &part.unit.plural, " "]);
        let key: String = words.collect();
        if let Some(known) = self.spellings.lock().ok().and_then(|kept| kept.get(&key).cloned()) {
            return Ok(known);
        }
        let text = engine.render(template, self.context(written))?;
        let is_short = text.len() <= SHORT_BYTES;
        let spelling = Jinja::from(text);
        if let Ok(mut kept) = self.spellings.lock()
            && is_short
            && kept.len() < KEPT_SPELLINGS
        {
            kept.insert(key, spelling.clone());
        }
        Ok(spelling)
    }

    fn context(&self, written: &Written) -> Jinja {
        Jinja::from_pairs([("parts", written.0.iter().map(|part| self.part(part)).collect::<Vec<_>>())])
    }

    fn part(&self, part: &Part) -> Jinja {
        let [one, many] = self.units.singular_and_plural(&part.unit);
        let features = self.units.features(&part.unit).map(|(key, feature)| (key, Jinja::from(feature)));
        Jinja::from_pairs(features.chain([
            ("numeral", Jinja::from(&*self.numeral(part))),
            ("whole", (part.numerator / part.denominator).into()),
            ("numerator", (part.numerator % part.denominator).into()),
            ("denominator", part.denominator.into()),
            ("unit", self.units.after(&part.numeral, &part.unit).into()),
            ("singular", one.into()),
            ("plural", many.into()),
        ]))
    }
}
