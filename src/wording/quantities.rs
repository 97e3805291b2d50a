//! Quantities in a language's words.

use std::collections::BTreeMap;
use std::sync::Mutex;

use foldhash::HashMap;
use minijinja::Value as Jinja;

use super::book::Book;
use super::engine::{Engine, Template, Worded};
use super::notation::Notations;
use super::own::OwnBook;
use crate::check::Contract;
use crate::diagnostic::{Diagnostic, Error};
use crate::value::quantity::{Part, Unit, Written};

/// How many short spellings are kept. Spelling a number is slow, and few amounts occur.
const KEPT_SPELLINGS: usize = 20_000;
const SHORT_BYTES: usize = 256;

pub struct Quantities {
    /// Singular and plural, by a unit's declared singular.
    units: BTreeMap<String, [String; 2]>,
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
        let mut template = |key: &str| errors.keep(engine.add(book.parts.get(key)?, &["parts"]));
        Quantities {
            units: book.units.clone(),
            written: own.part("written").is_some().then(|| template("written")).flatten(),
            spelled: template("spelled"),
            notations,
            spellings: Mutex::default(),
        }
    }

    pub fn unit_words<'a>(&'a self, unit: &'a Unit) -> [&'a str; 2] {
        self.units.get(&*unit.singular).map_or([&unit.singular, &unit.plural], |[one, many]| [one, many])
    }

    pub fn unit_word<'a>(&'a self, unit: &'a Unit, is_one: bool) -> &'a str {
        self.unit_words(unit)[usize::from(!is_one)]
    }

    /// As in `1 hour 15 minutes`.
    pub fn write_numerals(&self, out: &mut String, written: &Written) {
        for (at, part) in written.0.iter().enumerate() {
            out.extend([
                if at == 0 { "" } else { " " },
                &part.numeral,
                " ",
                self.unit_word(&part.unit, part.numeral == "1"),
            ]);
        }
    }

    /// Spelling costs more than the rest of a phrasing, so it is done only where it is asked for.
    pub fn worded(
        &self,
        engine: &Engine,
        amount: i64,
        written: &Written,
        spelled: bool,
    ) -> Result<Jinja, Diagnostic> {
        let mut attributes = vec![("number", Jinja::from(amount))];
        if let Some(template) = self.spelled.as_ref().filter(|_| spelled) {
            attributes.push(("spelled", self.spelling(engine, template, written)?));
        }
        let mut text = String::new();
        match &self.written {
            Some(template) => text = engine.render(template, self.context(written))?,
            None => self.write_numerals(&mut text, written),
        }
        Ok(Jinja::from_object(Worded {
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
        let [one, many] = self.unit_words(&part.unit);
        Jinja::from_pairs([
            ("numeral", Jinja::from(&*part.numeral)),
            ("whole", (part.numerator / part.denominator).into()),
            ("numerator", (part.numerator % part.denominator).into()),
            ("denominator", part.denominator.into()),
            ("unit", if part.numeral == "1" { one } else { many }.into()),
            ("singular", one.into()),
            ("plural", many.into()),
        ])
    }
}
