//! Checks how a `generate` block names the families of its scenarios.

use super::Families;
use super::scope::{Mode, Scope};
use crate::syntax::ast::{self, FamilyLine, MoveKind};
use crate::value::Type;

impl Scope<'_, '_> {
    pub fn families(&mut self, source: &ast::Generate) -> Families {
        self.mode = Mode::Outcome;
        let mut families = Families {
            by_question: self.contract.edition.names_families_by_question(),
            ..Families::default()
        };
        let mut has_default = false;
        for (line, span) in &source.families {
            match line {
                FamilyLine::Where(name, condition) => {
                    families.by_state.push((name.clone(), self.check(condition, &Type::Bool)));
                    continue;
                }
                FamilyLine::Fixed(name) => {
                    families.fixed = Some(name.text.clone());
                    families.by_question = false;
                }
                FamilyLine::ByQuestion => families.by_question = true,
            }
            if std::mem::replace(&mut has_default, true) {
                let hint = "remove one, or give it a condition, as in `family NAME where …`";
                self.refuse(span, "`generate` has one `family` with no condition", hint);
            }
        }
        self.refuse_misplaced_families(&source.moves);
        families
    }

    fn refuse_misplaced_families(&mut self, moves: &[ast::Move]) {
        let ends = moves.iter().filter(|one| matches!(one.kind, MoveKind::End(_))).count();
        for one in moves {
            let Some(family) = &one.family else { continue };
            match &one.kind {
                MoveKind::Step(step) if matches!(step.kind, ast::StepKind::Ask(_)) => {}
                MoveKind::End(_) if ends == 1 => {}
                MoveKind::End(_) => {
                    let hint =
                        "nothing tells their scenarios apart; merge them, or use `family NAME where …`";
                    self.refuse(&family.span, "one of several `end` moves cannot have a family", hint);
                }
                _ => {
                    let hint = "put it after `ask …` or `end`, or on a line of its own";
                    self.refuse(&family.span, "only a move that ends a scenario can name its family", hint);
                }
            }
        }
    }
}
