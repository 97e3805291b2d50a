//! A step's own wording, and its fidelity check.

use minijinja::Value as Jinja;

use super::cache::Rendered;
use super::context::{Amounts, Worded};
use super::engine::Text;
use super::piece::{Piece, Slot};
use super::probe::neighbours;
use super::worder::{Node, NodeId, Spot, Worder};
use crate::check::{Operand, Say, Step, StepKind, Verb, literal};
use crate::diagnostic::{Diagnostic, Error, Result, shorten, suggestion};
use crate::value::{Type, Value};

/// How many other values are tried for each operand.
const PROBES: usize = 64;

/// Inner pieces, each with the variable that prints it.
type Holes<'a> = Vec<(&'a str, NodeId)>;

impl<'a> Worder<'a> {
    pub(super) fn build_said(&mut self, step: &Step, say: &Say, spot: Spot) -> Result<NodeId, Diagnostic> {
        let languages = &self.wording.languages;
        let names = || languages.iter().map(|language| &*language.name);
        for (at, (name, _)) in say.texts.iter().enumerate() {
            if !names().any(|known| known == name.text) {
                let message = format!("`{}` is not a language of this suite", name.text);
                return Err(Diagnostic::at(&name.span, message).hint(suggestion(&name.text, names())));
            }
            if say.texts[..at].iter().any(|(earlier, _)| earlier.text == name.text) {
                return Err(
                    Diagnostic::at(&name.span, format!("`{}` is worded twice", name.text)).hint("keep one")
                );
            }
        }
        let kind = if let StepKind::Dont(inner) = &step.kind { &inner.kind } else { &step.kind };
        let (piece, inner) = self.parts_of(kind, spot)?;
        let mut texts = Vec::new();
        for (at, language) in languages.iter().enumerate() {
            let Some((_, source)) = say.texts.iter().find(|(name, _)| name.text == language.name) else {
                let hint = format!("add `{}: \"…\"`; every language words every step", language.name);
                return Err(
                    Diagnostic::at(&say.span, format!("this `say` lacks `{}`", language.name)).hint(hint)
                );
            };
            let source = Text::at(&source.text, &source.span);
            let variables = self.variables(kind, &piece, &inner, at, language.amounts_for(&source))?;
            let text = language.engine.render_text(&source, variables)?;
            if text.trim().is_empty() {
                return Err(
                    Diagnostic::at(&source.span(), "this wording says nothing").hint("write the step's text")
                );
            }
            texts.push(Rendered::new(self.contract, &piece, text.trim(), 0));
        }
        Ok(self.push(Node::Said(texts)))
    }

    /// The piece whose variables a `say` gets, and the inner pieces that it can print by name.
    fn parts_of<'s>(&mut self, kind: &'s StepKind, spot: Spot) -> Result<(Piece<'s>, Holes<'a>), Diagnostic> {
        let piece = |slot, path, operands| Piece { slot, path, operands, situation: spot.situation() };
        Ok(match kind {
            StepKind::Edit { verb, path, values } => {
                (piece(Slot::Edit(*verb), Some(*path), &values[values.len().saturating_sub(1)..]), Vec::new())
            }
            StepKind::If { path, test, value, then, otherwise } => {
                let inner = vec![
                    ("test", self.test(*path, *test, value, spot)?),
                    ("then", self.branch(then)?),
                    ("otherwise", self.branch(otherwise)?),
                ];
                (piece(Slot::Test(*test), Some(*path), std::slice::from_ref(value)), inner)
            }
            StepKind::Call { routine, args } | StepKind::Ask { routine, args } => {
                let mut inner = Vec::new();
                for (param, arg) in self.contract.routines[*routine].params.fields.iter().zip(args) {
                    inner.extend(self.action(&param.ty, &arg.value, spot)?.map(|node| (&*param.name, node)));
                }
                (piece(Slot::Routine(*routine), None, args), inner)
            }
            StepKind::Remark(_) | StepKind::Dont(_) => (piece(Slot::Dont, None, &[]), Vec::new()),
        })
    }

    fn variables(
        &self,
        kind: &StepKind,
        piece: &Piece,
        inner: &[(&'a str, NodeId)],
        language: usize,
        amounts: Amounts,
    ) -> Result<Vec<(&'a str, Jinja)>, Diagnostic> {
        let mut variables = piece.variables(self.contract, amounts)?;
        if let StepKind::Edit { verb: Verb::Set, path, values } = kind {
            let convert = |one: &Operand| {
                amounts.convert(&self.contract.paths[*path].ty, &one.value, one.written.as_ref())
            };
            variables.push(("values", values.iter().map(convert).collect::<Result<Vec<_>, _>>()?.into()));
        }
        for &(name, node) in inner {
            let mut text = String::new();
            self.write(&mut text, node, language);
            let param = match piece.slot {
                Slot::Routine(at) => self.contract.routines[at]
                    .params
                    .fields
                    .iter()
                    .zip(piece.operands)
                    .find(|(param, _)| param.name == name),
                _ => None,
            };
            variables.push(match param {
                Some((param, action)) => {
                    let data = amounts.convert(&param.ty, &action.value, None)?;
                    (
                        name,
                        Jinja::from_object(Worded {
                            text,
                            attributes: data.get_attr("args").unwrap_or_default(),
                            data,
                        }),
                    )
                }
                None => (name, text.into()),
            });
        }
        Ok(variables)
    }

    /// Changing any operand must change a `say`, unless it is verbatim.
    pub fn check_says(&mut self, step: &Step) -> Result<()> {
        let (mut errors, mut said) = (Error::default(), Vec::new());
        step.walk(&mut |inner| said.extend(inner.say().filter(|say| !say.verbatim).map(|say| (inner, say))));
        for (step, say) in said {
            errors.keep(self.check_say(step, say));
        }
        errors.or_ok(())
    }

    fn check_say(&mut self, step: &Step, say: &Say) -> Result<(), Diagnostic> {
        let original = self.texts_of(step)?;
        let mut operands: Vec<(&Type, Value)> = Vec::new();
        step.each_operand(self.contract, &mut |ty, operand| operands.push((ty, operand.value.clone())));
        // An inner step that has its own `say` answers for its own operands.
        let mut exempt = Vec::new();
        step.walk(&mut |inner| {
            if inner.say().is_some() && !std::ptr::eq(inner, step) {
                inner.each_operand(self.contract, &mut |_, operand| exempt.push(std::ptr::from_ref(operand)));
            }
        });
        for (position, (ty, value)) in operands.iter().enumerate() {
            // Another action is another step, which this wording need not cover.
            let is_same_step = |other: &Value| !matches!((value, other), (Value::Action(one, _), Value::Action(other, _)) if one != other);
            for other in neighbours(ty, value).into_iter().filter(is_same_step).take(PROBES) {
                let (mut at, mut is_exempt) = (0, false);
                let changed = step.map_operands(self.contract, |_, operand| {
                    at += 1;
                    is_exempt |= at == position + 1 && exempt.contains(&std::ptr::from_ref(operand));
                    if at == position + 1 { other.clone().into() } else { operand.clone() }
                });
                let texts = if is_exempt { Vec::new() } else { self.texts_of(&changed).unwrap_or_default() };
                if let Some(language) =
                    texts.iter().zip(&original).position(|(changed, original)| changed == original)
                {
                    let name = &self.wording.languages[language].name;
                    let span = say
                        .texts
                        .iter()
                        .find(|(key, _)| key.text == *name)
                        .map_or(&say.span, |(_, text)| &text.span);
                    let show = |value: &Value| shorten(&literal(ty, value), 80);
                    let message =
                        format!("this wording reads the same for `{}` and `{}`", show(value), show(&other));
                    let hint = "print the operand with `{{ … }}`; or write `say verbatim { … }`, and no variant will change it";
                    return Err(Diagnostic::at(span, message).hint(hint));
                }
            }
        }
        Ok(())
    }

    fn texts_of(&mut self, step: &Step) -> Result<Vec<String>, Diagnostic> {
        self.nodes.clear();
        self.dice = 0;
        let node = self.build(step, Spot { is_nested: false, states: None, pin: None })?;
        let mut texts = vec![String::new(); self.wording.languages.len()];
        texts.iter_mut().enumerate().for_each(|(language, text)| self.write(text, node, language));
        Ok(texts)
    }
}
