//! The short way to write a step whose every clause is proved or has been checked before.
//!
//! It gives up wherever it is in doubt, and the [`Speaker`](super::Speaker) then writes the step. A debug build
//! writes each step in both ways, and compares them.

use std::cell::Cell;
use std::sync::atomic::Ordering;

use super::case::{any_text, ends_any_name, starts_with_name};
use super::{ReadyTexts, end_clause};
use crate::limits::{PROMPT_BYTES, RENDERED_BYTES};
use crate::value::{Snippet, json};
use crate::wording::clause::{Ends, Situation, pick};
use crate::wording::joiners::{Joiners, STEP, Seam};
use crate::wording::language::Language;
use crate::wording::operand::OperandRef;
use crate::wording::phrasing::{Choices, Form};
use crate::wording::plan::{Hole, PlanPart, Printer};
use crate::wording::sketch::{Sketch, SketchedClause};

pub struct Stencils<'a> {
    /// By [`Ends::index`], or one for all where no phrasing tells the first or last step from the others.
    by_ends: Vec<ByNumber<'a>>,
    full_stop: Snippet,
}

/// By the number of a slot, the stencils among which a roll chooses: first for a clause at the top, and then for one
/// inside another.
type ByNumber<'a> = Vec<[Vec<Option<Stencil<'a>>>; 2]>;

/// A proved form that is only texts, whole operands and inner clauses.
struct Stencil<'a> {
    form: &'a Form,
    /// A copy of the phrasing's flag, once that is set. The phrasing itself is seldom in the processor's cache.
    is_reached: Cell<bool>,
    pieces: Vec<StencilPiece<'a>>,
    /// Its first text, and whether that starts with a name, where the text alone tells.
    opening: Option<(&'a str, bool)>,
    /// Whether it starts or ends with a word for a value, which the speaker would trim.
    may_be_padded: bool,
    /// Whether its end, or a part of it, may be that of a sentence.
    may_end_sentence: bool,
}

enum StencilPiece<'a> {
    Text(Snippet),
    Hole(&'a Hole),
    Inner(usize),
}

impl<'a> Stencils<'a> {
    pub fn new(language: &'a Language) -> Self {
        let reads_ends = language.catalogue.phrasings.iter().any(|phrasing| phrasing.reads_ends);
        let places = Ends::distinct(reads_ends);
        Stencils {
            by_ends: places.iter().map(|ends| Stencils::at(language, *ends)).collect(),
            full_stop: Snippet::new(&language.joiners.full_stop),
        }
    }

    fn at(language: &'a Language, ends: Ends) -> ByNumber<'a> {
        let mut by_number: ByNumber = Vec::new();
        let all = language.catalogue.choices.iter().filter(|_| language.is_unambiguous);
        for choices in all.filter(|choices| choices.slot.has_own_number()) {
            let number = choices.slot.number(choices.path);
            by_number.resize_with(by_number.len().max(number + 1), Default::default);
            by_number[number] = [Situation::Plain, Situation::Nested].map(|situation| {
                let forms = fixed_choice(choices, situation, ends).unwrap_or_default();
                forms.into_iter().map(|form| Stencil::new(language, form)).collect()
            });
        }
        by_number
    }
}

/// The forms that can word a clause, where that depends on neither its operands nor the state.
fn fixed_choice(choices: &Choices, situation: Situation, ends: Ends) -> Option<Vec<&Form>> {
    let usual =
        || choices.forms.iter().filter(|form| !form.phrasing.on_request && form.at_ends[ends.index()]);
    let depends_on_more = |form: &Form| form.has_open_guard || form.phrasing.depends_on_state();
    let forms: Vec<&Form> = usual().filter(|form| form.situations[situation as usize]).collect();
    // Inside another clause, those that are no sentence would be preferred.
    let ending = forms.first()?.is_sentence;
    let are_alike =
        forms.len() == 1 || forms.iter().all(|form| ending.is_some() && form.is_sentence == ending);
    (!usual().any(depends_on_more) && (are_alike || situation != Situation::Nested)).then_some(forms)
}

impl<'a> Stencil<'a> {
    fn new(language: &Language, form: &'a Form) -> Option<Self> {
        let [way] = form.flat.as_deref()? else { return None };
        if !form.is_proved || form.phrasing.inspects_inner {
            return None;
        }
        let piece = |part: &'a PlanPart| match part {
            PlanPart::Text(text) => Some(StencilPiece::Text(Snippet::new(text))),
            PlanPart::Hole(hole) => Some(StencilPiece::Hole(hole)),
            PlanPart::Inner(at) => Some(StencilPiece::Inner(*at)),
            _ => None,
        };
        let is_word = |part: &PlanPart| matches!(part, PlanPart::Hole(hole) if hole.printer != Printer::Json);
        let opening = match way.parts.first()? {
            PlanPart::Text(text) if text.chars().skip(1).any(ends_any_name) => {
                Some((&**text, starts_with_name(language, text)))
            }
            _ => None,
        };
        let last = way.parts.last()?;
        Some(Stencil {
            form,
            is_reached: Cell::new(false),
            pieces: way.parts.iter().map(piece).collect::<Option<_>>()?,
            opening,
            may_be_padded: is_word(&way.parts[0]) || is_word(last),
            may_end_sentence: is_word(last)
                || matches!(last, PlanPart::Text(text) if language.style().is_sentence(text)),
        })
    }
}

/// Writes one step in one language. Where it gives nothing, it may have written a part.
pub struct StencilWriter<'w, 's> {
    pub language: &'w Language,
    pub language_number: usize,
    pub stencils: &'w Stencils<'w>,
    pub ready: &'w ReadyTexts,
    pub sketch: &'w Sketch<'s>,
    pub ends: Ends,
}

impl StencilWriter<'_, '_> {
    /// Writes the step's line, with the joiner that parts it from the text before.
    #[inline]
    pub fn write_line(&self, out: &mut String, number: Option<i64>, seam: Seam) -> Option<()> {
        let joiners @ Joiners { line, line_starts, .. } = &self.language.joiners;
        if self.language.steps_may_merge(false) || line.has_logic() {
            return None;
        }
        if let (Seam::Step, Some(start)) = (seam, number.and_then(|number| line_starts.get(number as usize)))
        {
            start.push_to(out);
            return self.write_sentence(out);
        }
        out.push_str(joiners.before(seam));
        let Some(number) = number else {
            let has_own_end = joiners.question_end != joiners.full_stop;
            return if has_own_end { None } else { self.write_sentence(out) };
        };
        for (text, place) in &line.parts {
            self.language.style().splice(out, text);
            match *place {
                Some(STEP) => self.write_sentence(out)?,
                Some(_) => json::write_int(out, number),
                None => {}
            }
        }
        Some(())
    }

    #[inline]
    fn write_sentence(&self, out: &mut String) -> Option<()> {
        let start = out.len();
        let mut keeps_case = None;
        let is_sentence = self.write(out, self.sketch.top(), &mut keeps_case)?;
        if keeps_case != Some(true) {
            self.language.style().capitalise(out, start);
        }
        if !is_sentence {
            self.stencils.full_stop.push_to(out);
        }
        (out.len() <= PROMPT_BYTES).then_some(())
    }

    /// Says whether the clause brings its own full stop. The first to write a character settles `keeps_case`.
    #[inline(always)]
    fn write(
        &self,
        out: &mut String,
        clause: &SketchedClause,
        keeps_case: &mut Option<bool>,
    ) -> Option<bool> {
        if clause.source.is_some() {
            return None;
        }
        let Some(key) = clause.memo_key else { return self.fill_stencil(out, clause, keeps_case) };
        let settled = self.ready.settled(key, self.language_number, clause.roll)?;
        self.language.style().splice(out, settled.text);
        keeps_case.get_or_insert(settled.keeps_case);
        Some(settled.is_sentence)
    }

    fn fill_stencil(
        &self,
        out: &mut String,
        clause: &SketchedClause,
        keeps_case: &mut Option<bool>,
    ) -> Option<bool> {
        let by_number = self.stencils.by_ends.get(self.ends.index()).unwrap_or(&self.stencils.by_ends[0]);
        let stencils = &by_number.get(clause.number)?[usize::from(clause.position.is_nested)];
        let stencil = stencils.get(pick(clause.roll, stencils.len()))?.as_ref()?;
        // The first use of a phrasing is left to the speaker, which notes it.
        if !stencil.is_reached.get() {
            if !stencil.form.phrasing.is_reached.load(Ordering::Relaxed) {
                return None;
            }
            stencil.is_reached.set(true);
        }
        let operands = self.sketch.operands_of(clause);
        let limit = out.len() + RENDERED_BYTES;
        // Where the text since the last inner clause starts.
        let mut start = out.len();
        let mut is_first_run = true;
        for piece in &stencil.pieces {
            match *piece {
                StencilPiece::Text(ref text) => text.push_to(out),
                StencilPiece::Hole(hole) => {
                    let OperandRef { value, written } = operands[hole.place.variable];
                    self.language.printers().write(out, &hole.printer, &hole.ty, value, written);
                    if out.len() > limit {
                        return None;
                    }
                }
                StencilPiece::Inner(at) => {
                    if std::mem::take(&mut is_first_run)
                        && !matches!(stencil.pieces[0], StencilPiece::Inner(_))
                    {
                        self.open(stencil, operands, &out[start..], keeps_case)?;
                    }
                    self.language.style().close_seam(out, start);
                    self.write(out, &self.sketch.clauses[clause.inner[at] as usize], keeps_case)?;
                    start = out.len();
                }
            }
        }
        if is_first_run {
            self.open(stencil, operands, &out[start..], keeps_case)?;
        }
        if stencil.may_be_padded && out[start..].chars().next_back().is_none_or(char::is_whitespace) {
            return None;
        }
        let is_sentence =
            stencil.may_end_sentence && end_clause(out, start, clause.position, self.language.style());
        self.language.style().close_seam(out, start);
        (out.len() <= limit).then_some(is_sentence)
    }

    /// Looks at how a clause starts. `text` is what it has before any inner clause.
    #[inline(always)]
    fn open(
        &self,
        stencil: &Stencil,
        operands: &[OperandRef],
        text: &str,
        keeps_case: &mut Option<bool>,
    ) -> Option<()> {
        if stencil.may_be_padded && text.chars().next().is_none_or(char::is_whitespace) {
            return None;
        }
        if keeps_case.is_none() {
            *keeps_case = Some(self.keeps_case(stencil, operands, text)?);
        }
        Some(())
    }

    /// Whether the sentence must not get a capital. Gives nothing where the text may start with an operand.
    #[inline]
    fn keeps_case(&self, stencil: &Stencil, operands: &[OperandRef], text: &str) -> Option<bool> {
        if !text.starts_with(char::is_lowercase) {
            return Some(true);
        }
        let (opening, is_name) = stencil.opening?;
        let starts_alike = |value: &str| value.bytes().zip(opening.bytes()).all(|(one, other)| one == other);
        (is_name || !operands.iter().any(|operand| any_text(operand.value, &starts_alike))).then_some(is_name)
    }
}
