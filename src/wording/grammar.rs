//! Proves that no instruction made of a language's plain phrasings can be read in two ways.
//!
//! Where that holds, a step worded by proved phrasings needs no test. The proof leaves out phrasings that are not
//! plain, and branches of several steps, so a step that uses one of those is read back all the same.

use super::joiners::{Joiners, STEP};
use super::phrasing::{Catalogue, Choices};
use super::plan::{PlanPart, Printers, Round};
use super::proof::{CharClass, Fragment, Patterns};
use super::slot::Slot;
use crate::check::{Contract, RoutineKind, Verb};

pub struct Grammar<'g> {
    pub contract: &'g Contract,
    pub catalogue: &'g Catalogue,
    pub joiners: &'g Joiners,
    pub printers: Printers<'g>,
}

impl<'g> Grammar<'g> {
    pub fn is_unambiguous(&self) -> bool {
        let Joiners { between_steps, before_question, question_end, .. } = self.joiners;
        let mut patterns = Patterns::new(self.printers);
        let lines = patterns.separated(between_steps, &|patterns| self.line(patterns));
        let before_question = patterns.spliced(before_question);
        let question = self.clauses(&mut patterns, &|slot| slot.is_question(self.contract), false);
        let question = self.sentence(&mut patterns, question, question_end);
        // One copy of the questions serves both after the steps and alone.
        let automaton = &mut patterns.automaton;
        let asked = automaton.sequence([lines.clone(), before_question, question.clone()]);
        let whole = Fragment {
            first: [lines.first, question.first].concat(),
            last: [lines.last, asked.last].concat(),
            may_be_empty: false,
        };
        patterns.automaton.proves_unambiguous(&whole)
    }

    /// Whether what stands between two steps stands in no phrasing or word, so that two steps never read as one.
    pub fn has_clear_breaks(&self) -> bool {
        [&self.joiners.between_steps, &self.joiners.before_question]
            .into_iter()
            .all(|between| self.is_clear_break(between))
    }

    fn is_clear_break(&self, between: &String) -> bool {
        let Joiners { full_stop, line, group, nested, between_grouped, nothing, .. } = self.joiners;
        let ends = self.printers.words.style.sentence_ends.iter().map(char::to_string);
        let breaks: Vec<String> = match (between.trim_matches(' '), full_stop.trim()) {
            ("", "") => return false,
            ("", _) => ends.chain([full_stop.clone()]).map(|end| format!("{end}{between}")).collect(),
            _ => vec![between.clone()],
        };
        let phrasings = self.catalogue.phrasings.iter().filter(|phrasing| phrasing.slot != Slot::Initial);
        let literals = phrasings.flat_map(|phrasing| &phrasing.template.facts.printed_texts);
        let words = self.printers.words;
        let others = [&words.list, &words.list_last, between_grouped, nothing];
        let names = words.lexicon.values.values().chain(&words.lexicon.other_names);
        // The start of a line belongs to the break, as the `. ` of `1. ` does.
        let after_step = line.parts.iter().skip_while(|(_, place)| *place != Some(STEP)).skip(1);
        let frames = group.parts.iter().chain(&nested.parts).chain(after_step).map(|(text, _)| &**text);
        let mut texts = literals
            .chain(others)
            .map(String::as_str)
            .chain(frames)
            .chain(names.flat_map(|name| name.forms.words()));
        !texts.any(|text| breaks.iter().any(|mark| text.contains(mark)))
    }

    fn line(&self, patterns: &mut Patterns<'g>) -> Fragment {
        let mut parts = Vec::new();
        for (text, place) in &self.joiners.line.parts {
            parts.push(patterns.spliced(text));
            parts.extend(place.map(|place| match place {
                STEP => self.step(patterns),
                _ => patterns.digits(),
            }));
        }
        let numbered = patterns.automaton.sequence(parts);
        let remark = self.clauses(patterns, &|slot| matches!(slot, Slot::Remark(_)), false);
        let remark = self.sentence(patterns, remark, &self.joiners.full_stop);
        patterns.automaton.either([numbered, remark])
    }

    fn step(&self, patterns: &mut Patterns<'g>) -> Fragment {
        let is_step = |slot: &Slot| {
            matches!(slot, Slot::Edit(_) | Slot::Dont | Slot::If | Slot::IfElse)
                || slot.routine_kind(self.contract) == Some(RoutineKind::Operation)
        };
        let mut steps = vec![self.clauses(patterns, &is_step, false)];
        for later in self.catalogue.choices.iter().filter(|choices| choices.slot == Slot::Then) {
            steps.push(self.chain(patterns, later));
        }
        let step = patterns.automaton.either(steps);
        self.sentence(patterns, step, &self.joiners.full_stop)
    }

    /// The pattern of a clause as a whole sentence, with its capital and its full stop.
    fn sentence(&self, patterns: &mut Patterns<'g>, mut clause: Fragment, full_stop: &str) -> Fragment {
        let style = &self.printers.words.style;
        let automaton = &mut patterns.automaton;
        automaton.allow_capital(&clause, style);
        let may_need_no_stop = |state: &u32| match automaton.class(*state) {
            CharClass::Exactly(last) | CharClass::Initial(last, _) => style.sentence_ends.contains(&last),
            _ => false,
        };
        let ended: Vec<u32> = clause.last.iter().copied().filter(may_need_no_stop).collect();
        let stop = automaton.text(full_stop);
        if !stop.may_be_empty {
            clause = automaton.sequence([clause, stop]);
            clause.last.extend(ended);
        }
        clause
    }

    /// The pattern of a chain: one write, and then later ones. It gives up unless each later phrasing starts with
    /// `previous`.
    fn chain(&self, patterns: &mut Patterns<'g>, later: &Choices) -> Fragment {
        let first = self.catalogue.find(&Slot::Edit(Verb::Set), later.path);
        let first = first.map(|first| self.forms(patterns, first, true)).unwrap_or_default();
        let mut endings = Vec::new();
        for plan in later.forms.iter().filter_map(|form| form.plan.as_deref()) {
            match plan {
                [PlanPart::Inner(_), rest @ ..] if !matches!(rest.last(), Some(PlanPart::Text(end)) if self.printers.words.style.is_sentence(end)) =>
                {
                    endings.push(patterns.parts(rest, Round::default(), &|patterns, _| {
                        patterns.automaton.give_up();
                        Fragment::default()
                    }));
                }
                _ => patterns.automaton.give_up(),
            }
        }
        let ending = patterns.automaton.either(endings);
        let endings = patterns.automaton.repeated(ending);
        patterns.automaton.sequence([first, endings])
    }

    fn clauses(
        &self,
        patterns: &mut Patterns<'g>,
        is_wanted: &dyn Fn(&Slot) -> bool,
        is_nested: bool,
    ) -> Fragment {
        let wanted = self.catalogue.choices.iter().filter(|choices| is_wanted(&choices.slot));
        let clauses: Vec<Fragment> = wanted.map(|choices| self.forms(patterns, choices, is_nested)).collect();
        patterns.automaton.either(clauses)
    }

    fn forms(&self, patterns: &mut Patterns<'g>, choices: &Choices, is_nested: bool) -> Fragment {
        let mut clauses = Vec::new();
        for form in choices.forms.iter().filter(|form| form.may_stand(is_nested)) {
            if let Some(plan) = form.plan.as_ref().filter(|_| !patterns.automaton.is_given_up()) {
                clauses.push(
                    patterns.clause(plan, is_nested, &|patterns, at| self.inner(patterns, &choices.slot, at)),
                );
            }
        }
        patterns.automaton.either(clauses)
    }

    /// The pattern of whatever can stand as the inner clause at `at` of an `outer` clause.
    fn inner(&self, patterns: &mut Patterns<'g>, outer: &Slot, at: usize) -> Fragment {
        let actions = outer.inner_actions(self.contract);
        let is_wanted = |slot: &Slot| match (outer, slot) {
            (Slot::Routine(_), Slot::Routine(routine)) => actions[at].contains(routine),
            (Slot::Dont, Slot::Edit(verb)) => *verb != Verb::Keep,
            (Slot::If | Slot::IfElse, Slot::Test(_)) => at == 0,
            (Slot::If | Slot::IfElse, Slot::Edit(_) | Slot::Dont) => at > 0,
            _ => false,
        };
        self.clauses(patterns, &is_wanted, true)
    }
}
