//! The condition under `when`, which limits a phrasing to some steps.

use minijinja::Value as Jinja;
use minijinja::machinery::ast::{BinOpKind, Expr};

use super::clause::Situation;
use super::context::{Variables, fact_variables};
use super::engine::{Engine, THEME, Template};
use super::slot::{SURROUNDINGS, Slot};
use super::template_text::TemplateText;
use crate::diagnostic::Diagnostic;

pub struct Guard {
    pub template: Template,
    pub reads_state: bool,
    /// It reads the state, or a fact that follows from it.
    pub depends_on_state: bool,
    /// The parts joined by `and` that read only the field and the facts, and so can be worked out beforehand.
    fixed_parts: Vec<Template>,
    /// Some part depends on the operands or the state, so the guard must be run for each clause.
    pub has_other_parts: bool,
}

impl Guard {
    /// `variables` are those of the slot. One of them hides a fact, such as `present`, that has the same name.
    pub fn new(
        engine: &mut Engine,
        text: &TemplateText,
        slot: &Slot,
        variables: &[&str],
    ) -> Result<Guard, Diagnostic> {
        let facts = Situation::FACTS.map(|(name, _)| name);
        let known = [variables, &facts, &SURROUNDINGS].concat();
        let tree = Engine::parse_guard(text)?;
        let template = engine.keep(engine.testing(text, &tree)?, &known)?;
        let reads = |name: &str| template.facts.given.contains(name) && !variables.contains(&name);
        let is_fixed = |name: &String| match variables.contains(&&**name) {
            true => slot.names_a_field() && name != "value",
            false => facts.contains(&&**name) || ["first", "last", THEME].contains(&&**name),
        };
        let mut guard = Guard {
            reads_state: reads("state"),
            depends_on_state: ["state", "present", "absent", "restores"].into_iter().any(reads),
            fixed_parts: Vec::new(),
            has_other_parts: false,
            template,
        };
        let mut parts = vec![&tree];
        while let Some(part) = parts.pop() {
            if let Expr::BinOp(both) = part
                && matches!(both.op, BinOpKind::ScAnd)
            {
                parts.extend([&both.right, &both.left]);
                continue;
            }
            let part = engine.testing(text, part)?;
            match part.facts.names.iter().all(is_fixed) {
                true => guard.fixed_parts.push(engine.keep(part, &known)?),
                false => guard.has_other_parts = true,
            }
        }
        Ok(guard)
    }

    /// By [`Situation`], whether the guard can hold there. `fixed` are the variables that all steps of a form share.
    pub fn situations(&self, engine: &Engine, fixed: &Variables) -> Result<[bool; 5], Diagnostic> {
        let mut situations = [true; 5];
        for part in &self.fixed_parts {
            let reads_facts = Situation::FACTS.iter().any(|(name, _)| part.facts.names.contains(*name));
            let mut last = None;
            for situation in Situation::ALL {
                if situations[situation as usize] && (reads_facts || last.is_none()) {
                    let variables = [fact_variables(situation), fixed.clone()].concat();
                    last = Some(engine.holds(part, Jinja::from_pairs(variables))?);
                }
                situations[situation as usize] &= last == Some(true);
            }
        }
        Ok(situations)
    }
}
