//! The parts of a contract that were left out for their syntax errors.
//!
//! What such a part would have declared is missing from the contract. To report that too would bury the real errors.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::Span;
use crate::syntax::ast;
use crate::syntax::scan::is_in_word;

#[derive(Clone, Default)]
pub struct Gaps(Arc<[Gap]>);

struct Gap {
    span: Span,
    words: BTreeSet<String>,
    /// The routine in whose body it lies. There it can declare only locals.
    routine: Option<Range<usize>>,
}

impl Gaps {
    pub fn of(contract: &ast::Contract) -> Gaps {
        let gap = |span: &Span| {
            let declared = contract.declared_routines().into_iter().map(|(routine, _)| routine);
            let overrides = contract.mistakes.iter().flat_map(|mistake| &mistake.overrides);
            let mut routines = declared.chain(overrides).map(|routine| routine.span.range());
            Gap {
                span: span.clone(),
                words: span.text().split(|character| !is_in_word(character)).map(String::from).collect(),
                routine: routines.find(|routine| routine.contains(&span.range().start)),
            }
        };
        Gaps(contract.gaps.iter().map(gap).collect())
    }

    /// Whether one of them may declare this name, which is used at `span`.
    pub fn may_declare(&self, name: &str, span: &Span) -> bool {
        let is_in_reach = |gap: &&Gap| {
            let is_inside = |routine: &Range<usize>| routine.contains(&span.range().start);
            gap.routine
                .as_ref()
                .is_none_or(|routine| Arc::ptr_eq(&gap.span.source, &span.source) && is_inside(routine))
        };
        self.0.iter().filter(is_in_reach).any(|gap| gap.words.contains(name))
    }

    /// Whether a whole declaration may be missing, so that the lack of one proves nothing.
    pub fn hide_declarations(&self) -> bool {
        self.0.iter().any(|gap| gap.routine.is_none())
    }

    pub fn lie_in(&self, routine: &ast::Routine) -> bool {
        self.0.iter().any(|gap| gap.routine == Some(routine.span.range()))
    }
}
