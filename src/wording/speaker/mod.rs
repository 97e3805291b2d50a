//! Writes clauses in one language: chooses each one's phrasing, and joins them into a line.

mod case;
mod choose;
mod keys;
mod ready;
mod render;
mod say;
mod stencil;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use minijinja::Value as Jinja;
use smallvec::SmallVec;

pub use keys::ClauseKeys;
pub use ready::ReadyTexts;
pub use say::{operands_of, with_operands_of};
pub use stencil::{StencilWriter, Stencils};

use super::clause::{Clause, Ends, Position, States};
use super::engine::Template;
use super::frame::{Frame, ignored_logic};
use super::joiners::STEP;
use super::language::Language;
use super::marks::{filled, place_of, split};
use super::memo::Memo;
use super::phrasing::Form;
use super::slot::Slot;
use super::style::Style;
use crate::check::Contract;
use crate::diagnostic::Diagnostic;
use crate::limits::PROMPT_BYTES;
use crate::value::json;
use choose::Pin;

/// What one thread's speakers remember, for each language.
pub struct Speakers<'a> {
    contract: &'a Contract,
    pub languages: Vec<&'a Language>,
    /// In each language, whether the scenario has names that the proofs leave out.
    pub have_unproved_names: Vec<bool>,
    memos: Vec<RefCell<Memo>>,
    pub ready: RefCell<ReadyTexts>,
}

impl<'a> Speakers<'a> {
    pub fn new(contract: &'a Contract, languages: Vec<&'a Language>) -> Self {
        let memos = languages.iter().map(|_| RefCell::default()).collect();
        Speakers {
            contract,
            have_unproved_names: vec![false; languages.len()],
            languages,
            memos,
            ready: RefCell::default(),
        }
    }

    pub fn of<'s>(
        &'s self,
        language_number: usize,
        (states, ends): (Option<States<'s>>, Ends),
        state_variable: &'s OnceCell<Jinja>,
    ) -> Speaker<'s> {
        Speaker {
            contract: self.contract,
            language: self.languages[language_number],
            states,
            ends,
            has_unproved_names: self.have_unproved_names[language_number],
            state_variable,
            memo: &self.memos[language_number],
            ready: &self.ready,
            language_number,
        }
    }
}

/// Writes clauses in one language, at one point of a scenario.
#[derive(Clone, Copy)]
pub struct Speaker<'s> {
    pub contract: &'s Contract,
    pub language: &'s Language,
    /// `None` where no state is known.
    pub states: Option<States<'s>>,
    pub ends: Ends,
    /// The scenario has names for which the proofs do not hold.
    pub has_unproved_names: bool,
    /// The state as guards see it, made when the first one asks.
    pub state_variable: &'s OnceCell<Jinja>,
    pub memo: &'s RefCell<Memo>,
    pub ready: &'s RefCell<ReadyTexts>,
    /// Its position among the languages that share `ready`.
    pub language_number: usize,
}

/// What words a clause.
#[derive(Clone)]
pub enum Voice<'s> {
    Form(&'s Form),
    Say(Rc<Template>),
    /// A group, which the joiners word.
    Joiners,
}

/// What went into one line.
#[derive(Default)]
pub struct Spoken<'s, 'c> {
    /// Each clause that was written, outer ones first.
    pub clauses: SmallVec<[(&'c Clause, Voice<'s>); 4]>,
    /// Whether the sentence must not get a capital. The first clause that writes a character settles it.
    keeps_case: Option<bool>,
}

impl<'s> Voice<'s> {
    #[inline]
    pub fn form(&self) -> Option<&'s Form> {
        if let Voice::Form(form) = self { Some(form) } else { None }
    }

    pub fn template(&self) -> Option<&Template> {
        match self {
            Voice::Form(form) => Some(&form.phrasing.template),
            Voice::Say(template) => Some(template),
            Voice::Joiners => None,
        }
    }
}

impl<'s> Speaker<'s> {
    /// Whether the language's proof covers this scenario's plain phrasings.
    #[inline]
    pub fn is_unambiguous(&self) -> bool {
        self.language.is_unambiguous && !self.has_unproved_names
    }

    #[inline]
    pub fn is_proved(&self, form: &Form) -> bool {
        form.is_proved && !self.has_unproved_names
    }

    #[inline]
    pub fn style(&self) -> &'s Style {
        self.language.style()
    }

    /// Writes a step as a sentence, inside the `line` joiner if it has a number.
    pub fn write_line<'c>(
        &self,
        out: &mut String,
        step: &'c Clause,
        number: Option<i64>,
        spoken: &mut Spoken<'s, 'c>,
    ) -> Result<(), Diagnostic> {
        let Some(number) = number else { return self.write_sentence(out, step, spoken) };
        let line = &self.language.joiners.line;
        let mut written = Ok(());
        line.write(out, self.style(), |out, place| match place {
            STEP if written.is_ok() => written = self.write_sentence(out, step, spoken),
            _ => json::write_int(out, number),
        });
        written?;
        line.check_logic(&self.language.engine, || {
            let mut sentence = String::new();
            let _ = self.write_sentence(&mut sentence, step, &mut Spoken::default());
            vec![sentence.into(), number.into()]
        })
    }

    fn write_sentence<'c>(
        &self,
        out: &mut String,
        step: &'c Clause,
        spoken: &mut Spoken<'s, 'c>,
    ) -> Result<(), Diagnostic> {
        let start = out.len();
        spoken.keeps_case = None;
        let is_sentence = self.write(out, step, None, spoken)?;
        if spoken.keeps_case != Some(true) {
            self.style().capitalise(out, start);
        }
        if !is_sentence {
            out.push_str(self.language.joiners.end_of(self.contract, &step.slot));
        }
        Ok(())
    }

    /// The text of a clause, with no capital or full stop added.
    pub fn text_of<'c>(&self, clause: &'c Clause, spoken: &mut Spoken<'s, 'c>) -> Result<String, Diagnostic> {
        let mut text = String::new();
        self.write(&mut text, clause, None, spoken).map(|_| text)
    }

    /// Writes a clause with those inside it. Says whether it brings its own full stop.
    fn write<'c>(
        &self,
        out: &mut String,
        clause: &'c Clause,
        pin: Option<&Pin>,
        spoken: &mut Spoken<'s, 'c>,
    ) -> Result<bool, Diagnostic> {
        // A frame may repeat an inner clause, and frames nest.
        if out.len() > PROMPT_BYTES {
            return Err(too_long());
        }
        if clause.slot == Slot::Group {
            return self.write_group(out, clause, spoken).map(|()| false);
        }
        if let Some(say) = clause.say() {
            return self.write_said(out, clause, say, spoken);
        }
        let own_pin = clause.source.as_ref().and_then(|source| source.phrasing.as_ref()).map(Pin::new);
        let pin = own_pin.as_ref().or(pin);
        let choices = self.choices(clause)?;
        if let (Some(key), None) = (clause.memo_key, pin) {
            return self.write_ready(out, (clause, key), choices, spoken);
        }
        let is_sentence = self.write_form(out, clause, self.choose(clause, choices, pin)?, pin, spoken)?;
        own_pin.map_or(Ok(()), |pin| pin.check_used(self.language))?;
        Ok(is_sentence)
    }

    pub fn write_form<'c>(
        &self,
        out: &mut String,
        clause: &'c Clause,
        form: &'s Form,
        pin: Option<&Pin>,
        spoken: &mut Spoken<'s, 'c>,
    ) -> Result<bool, Diagnostic> {
        if self.has_unproved_names {
            self.check_forms(clause, form)?;
        }
        let start = out.len();
        let starts_with_data = self.render(out, clause, form)?;
        let voice = Voice::Form(form);
        if spoken.keeps_case.is_none() && out[start..].chars().next().and_then(place_of).is_none() {
            spoken.keeps_case = Some(starts_with_data || self.keeps_case(&out[start..], clause, &voice));
        }
        spoken.clauses.push((clause, voice));
        let is_sentence = end_clause(out, start, clause.position, self.style());
        if clause.inner.is_empty() {
            self.style().close_seam(out, start);
            return Ok(is_sentence);
        }
        let mut marked = self.ready.borrow_mut().spare_texts.pop().unwrap_or_default();
        marked.clear();
        marked.push_str(&out[start..]);
        out.truncate(start);
        // The steps of a branch have their own `@name`.
        let pin_for = |at: usize| pin.filter(|_| at == 0 || !matches!(clause.slot, Slot::If | Slot::IfElse));
        for (text, place) in split(&marked, clause.inner.len()) {
            self.style().splice(out, text);
            if let Some(at) = place {
                self.write(out, &clause.inner[at], pin_for(at), spoken)?;
            }
        }
        self.ready.borrow_mut().spare_texts.push(marked);
        if form.phrasing.inspects_inner {
            let mut texts = vec![String::new(); clause.inner.len()];
            for (at, text) in texts.iter_mut().enumerate() {
                self.write(text, &clause.inner[at], pin_for(at), &mut Spoken::default())?;
            }
            self.check_logic(clause, form, &texts)?;
        }
        Ok(is_sentence)
    }

    /// Refuses logic on an inner clause that would have changed the text.
    fn check_logic(&self, clause: &Clause, form: &Form, inner: &[String]) -> Result<(), Diagnostic> {
        let template = &form.phrasing.template;
        let names = clause.slot.inner_names(self.contract);
        let mut marked = String::new();
        self.render(&mut marked, clause, form)?;
        let written = filled(&marked, inner);
        let mut variables = self.variables(clause, form)?;
        variables.extend(names.iter().copied().zip(inner.iter().map(Jinja::from)));
        let meant = self.language.engine.render(template, Jinja::from_pairs(variables))?;
        if meant.trim() == written {
            Ok(())
        } else {
            Err(ignored_logic(template, &names, meant.trim(), &written))
        }
    }

    fn write_group<'c>(
        &self,
        out: &mut String,
        group: &'c Clause,
        spoken: &mut Spoken<'s, 'c>,
    ) -> Result<(), Diagnostic> {
        let joiners = &self.language.joiners;
        spoken.keeps_case.get_or_insert(false);
        spoken.clauses.push((group, Voice::Joiners));
        let member = |out: &mut String, step: &'c Clause, spoken: &mut Spoken<'s, 'c>| {
            let write =
                |out: &mut String, spoken: &mut Spoken<'s, 'c>| self.write(out, step, None, spoken).map(drop);
            if step.slot.needs_brackets() {
                self.write_framed(out, &joiners.nested, spoken, &write)
            } else {
                write(out, spoken)
            }
        };
        match &group.inner[..] {
            [] => self.style().splice(out, &joiners.nothing),
            [only] => member(out, only, spoken)?,
            steps => self.write_framed(out, &joiners.group, spoken, &|out, spoken| {
                steps.iter().enumerate().try_for_each(|(at, step)| {
                    self.style().splice(out, if at == 0 { "" } else { &joiners.between_grouped });
                    member(out, step, spoken)
                })
            })?,
        }
        Ok(())
    }

    fn write_framed<'c>(
        &self,
        out: &mut String,
        frame: &Frame,
        spoken: &mut Spoken<'s, 'c>,
        fill: &impl Fn(&mut String, &mut Spoken<'s, 'c>) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let mut written = Ok(());
        frame.write(out, self.style(), |out, _| {
            if written.is_ok() {
                written = fill(out, spoken);
            }
        });
        written?;
        frame.check_logic(&self.language.engine, || {
            let mut text = String::new();
            let _ = fill(&mut text, &mut Spoken::default());
            vec![text.into()]
        })
    }

    /// The speaker with which to check this line. Printing the state may have brought in an unproved name that the
    /// scenario itself does not have.
    #[inline]
    pub fn for_checking(self, spoken: &Spoken) -> Speaker<'s> {
        let prints_unproved_name = |(clause, voice): &(&Clause, Voice)| {
            voice.form().is_some_and(|form| self.plain_operands(clause, form).is_none())
        };
        Speaker {
            has_unproved_names: self.has_unproved_names || spoken.clauses.iter().any(prints_unproved_name),
            ..self
        }
    }
}

/// Says whether the text from `start` is a sentence, whose full stop goes if it stands inside another clause.
fn end_clause(out: &mut String, start: usize, position: Position, style: &Style) -> bool {
    let is_sentence = style.is_sentence(&out[start..]);
    if is_sentence && position.is_nested {
        out.truncate(start + style.without_full_stop(&out[start..]).len());
    }
    is_sentence
}

pub fn too_long() -> Diagnostic {
    let message = format!("the instruction passes the limit of {} MiB", PROMPT_BYTES >> 20);
    Diagnostic::new(message).hint("use fewer or shorter steps")
}
