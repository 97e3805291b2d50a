//! Writes a plan's text for given operands.

use smallvec::SmallVec;

use super::{Each, Hole, PlanPart, Printer, Printers, Round};
use crate::check::Operand;
use crate::limits::RENDERED_BYTES;
use crate::value::{Value, json};
use crate::wording::marks::mark;

/// Appends the text, with a mark for each inner clause. Says whether it starts with a value printed as it is.
pub fn write(out: &mut String, parts: &[PlanPart], operands: &[Operand], printers: Printers) -> bool {
    let start = out.len();
    let mut writer =
        PlanWriter { out, start, operands, printers, bound: SmallVec::new(), starts_with_data: false };
    writer.write(parts, Round::default());
    writer.starts_with_data
}

struct PlanWriter<'w> {
    out: &'w mut String,
    start: usize,
    operands: &'w [Operand],
    printers: Printers<'w>,
    bound: SmallVec<[Value; 4]>,
    starts_with_data: bool,
}

impl PlanWriter<'_> {
    fn write(&mut self, parts: &[PlanPart], round: Round) {
        for part in parts {
            match part {
                PlanPart::Text(text) => self.out.push_str(text),
                PlanPart::Inner(at) => self.out.push(mark(*at)),
                // A hole may be repeated many times. The caller reports the size.
                _ if self.out.len() - self.start > RENDERED_BYTES => return,
                PlanPart::Hole(hole) => self.hole(hole),
                PlanPart::RoundNumber => json::write_int(self.out, round.number as i64),
                PlanPart::If { condition, then, otherwise } => {
                    let holds = condition.holds(self.operands, &self.bound, round);
                    match &if holds { then } else { otherwise }[..] {
                        [] => {}
                        [PlanPart::Text(text)] => self.out.push_str(text),
                        branch => self.write(branch, round),
                    }
                }
                PlanPart::Each(each) => self.each(each, round),
            }
        }
    }

    #[inline(never)]
    fn hole(&mut self, hole: &Hole) {
        let value = hole.place.read(self.operands, &self.bound);
        let operand = self.operands.get(hole.place.variable).filter(|_| hole.place.members.is_empty());
        if hole.printer == Printer::Bare && self.out[self.start..].chars().all(char::is_whitespace) {
            self.starts_with_data =
                value.as_text().is_some_and(|text| self.printers.words.word_for(text).is_none());
        }
        self.printers.write(
            self.out,
            &hole.printer,
            &hole.ty,
            value,
            operand.and_then(|operand| operand.written.as_ref()),
        );
    }

    #[inline(never)]
    fn each(&mut self, each: &Each, outer: Round) {
        let collection = each.over.read(self.operands, &self.bound).clone();
        let length = match &collection {
            Value::Map(entries) => entries.0.len(),
            list => list.items().len(),
        };
        if length == 0 {
            self.write(each.empty.as_deref().unwrap_or_default(), outer);
        }
        let outer_variables = self.bound.len();
        for at in 0..length {
            match &collection {
                Value::Map(entries) => {
                    self.bound.push(Value::Text(entries.0[at].0.clone()));
                    self.bound.push(entries.0[at].1.clone());
                }
                list => self.bound.push(list.items()[at].clone()),
            }
            self.write(&each.body, Round { number: at + 1, left: length - at });
            self.bound.truncate(outer_variables);
            if self.out.len() - self.start > RENDERED_BYTES {
                return;
            }
        }
    }
}
