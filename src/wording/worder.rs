//! Words steps in every language at once: a step becomes a small tree of pieces, which is then written out.

use minijinja::Value as Jinja;
use smallvec::{SmallVec, smallvec};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::cache::{Cache, Options, Rendered};
use super::context::Amounts;
use super::piece::{Piece, Situation, Slot, splice};
use super::{Language, Wording};
use crate::check::{Contract, Operand, Scenario, Step, StepKind, Test, Verb};
use crate::diagnostic::{Diagnostic, suggestion};
use crate::eval::compare;
use crate::limits::PROMPT_BYTES;
use crate::syntax::ast::Ident;
use crate::value::{Type, Value, json};

pub(super) type NodeId = usize;
type Children = SmallVec<[NodeId; 3]>;

pub(super) enum Node {
    /// With the option chosen in each language.
    Piece { entry: usize, chosen: SmallVec<[u32; 4]>, children: Children },
    /// A step's own wording, in each language.
    Said(Vec<Rendered>),
    /// The steps of a branch: none, or several, or one that needs brackets.
    Group(Vec<(NodeId, bool)>),
}

/// One thread's wording of one scenario at a time.
pub struct Worder<'a> {
    pub(super) contract: &'a Contract,
    pub(super) wording: &'a Wording,
    cache: Cache,
    pub(super) nodes: Vec<Node>,
    /// The instruction so far, in each language.
    pub instructions: Vec<String>,
    scenario_hash: u64,
    steps_seen: u64,
    numbered: i64,
    /// Gives the choices among phrasings, piece by piece.
    pub(super) dice: u64,
    /// The languages in which the present `@name` was found.
    pinned_in: Vec<bool>,
}

/// Where a piece stands.
#[derive(Clone, Copy)]
pub(super) struct Spot<'s> {
    pub is_nested: bool,
    /// The state before the step and the initial one, where the step is sure to be reached.
    pub states: Option<(&'s [Value], &'s [Value])>,
    pub pin: Option<&'s Ident>,
}

impl Spot<'_> {
    pub fn inner(self) -> Self {
        Spot { is_nested: true, ..self }
    }

    pub fn situation(self) -> Situation {
        if self.is_nested { Situation::Nested } else { Situation::Plain }
    }
}

impl<'a> Worder<'a> {
    pub fn new(contract: &'a Contract, wording: &'a Wording) -> Self {
        let instructions = vec![String::new(); wording.languages.len()];
        let (cache, nodes, pinned_in) = (Cache::default(), Vec::new(), Vec::new());
        Worder {
            contract,
            wording,
            cache,
            nodes,
            instructions,
            scenario_hash: 0,
            steps_seen: 0,
            numbered: 0,
            dice: 0,
            pinned_in,
        }
    }

    /// Phrasings are chosen by `name`. A variant passes its base's, and so reads as its base does.
    pub fn begin(&mut self, scenario: &Scenario, name: &str) -> Result<(), Diagnostic> {
        (self.scenario_hash, self.steps_seen, self.numbered) =
            (xxh3_64_with_seed(name.as_bytes(), self.wording.seed), 0, 0);
        for (instruction, language) in self.instructions.iter_mut().zip(&self.wording.languages) {
            instruction.clear();
            if language.initial.is_some() {
                instruction.extend(language.initial_text(self.contract, &scenario.shown(self.contract))?);
            }
        }
        Ok(())
    }

    pub fn step(&mut self, step: &Step, state: &[Value], initial: &[Value]) -> Result<(), Diagnostic> {
        self.steps_seen += 1;
        self.numbered += i64::from(step.is_numbered());
        self.dice = xxh3_64_with_seed(&self.steps_seen.to_le_bytes(), self.scenario_hash);
        self.nodes.clear();
        self.cache.trim();
        let spot = Spot { is_nested: false, states: Some((state, initial)), pin: None };
        let root = self.build(step, spot).map_err(|problem| problem.or_at(step.span()))?;
        for (at, language) in self.wording.languages.iter().enumerate() {
            let mut out = std::mem::take(&mut self.instructions[at]);
            if !out.is_empty() {
                out.push_str(&language.joiners.between_steps);
            }
            if step.is_numbered() {
                language.joiners.line.write(&mut out, |out, hole| match hole {
                    0 => self.write_sentence(out, root, at),
                    _ => json::write_int(out, self.numbered),
                });
            } else {
                self.write_sentence(&mut out, root, at);
            }
            if out.len() > PROMPT_BYTES {
                let message = format!("the instruction passes the limit of {} MiB", PROMPT_BYTES >> 20);
                return Err(Diagnostic::new(message).hint("use fewer or shorter steps").or_at(step.span()));
            }
            self.instructions[at] = out;
        }
        Ok(())
    }

    pub(super) fn build(&mut self, step: &Step, spot: Spot) -> Result<NodeId, Diagnostic> {
        let Some(source) = &step.source else { return self.build_kind(&step.kind, spot) };
        if let Some(say) = &source.say {
            return self.build_said(step, say, spot);
        }
        let Some(pin) = &source.phrasing else { return self.build_kind(&step.kind, spot) };
        let outer = std::mem::replace(&mut self.pinned_in, vec![false; self.wording.languages.len()]);
        let node = self.build_kind(&step.kind, Spot { pin: Some(pin), ..spot })?;
        match std::mem::replace(&mut self.pinned_in, outer).iter().position(|found| !found) {
            Some(at) => Err(unusable_pin(&self.wording.languages[at], pin)),
            None => Ok(node),
        }
    }

    fn build_kind(&mut self, kind: &StepKind, spot: Spot) -> Result<NodeId, Diagnostic> {
        let frame = |slot| Piece { slot, path: None, operands: &[], situation: spot.situation() };
        match kind {
            StepKind::Edit { verb, path, values } => {
                let is_chain = values.len() > 1;
                let situation = if is_chain {
                    Situation::Nested
                } else {
                    self.situation(*verb, *path, values.first(), spot)
                };
                let first = Piece {
                    slot: Slot::Edit(*verb),
                    path: Some(*path),
                    operands: &values[..values.len().min(1)],
                    situation,
                };
                let mut node = self.piece(&first, Children::new(), spot)?;
                for (at, value) in values.iter().enumerate().skip(1) {
                    let situation = if at + 1 == values.len() { spot.situation() } else { Situation::Nested };
                    let next = Piece {
                        slot: Slot::Then,
                        path: Some(*path),
                        operands: std::slice::from_ref(value),
                        situation,
                    };
                    node = self.piece(&next, smallvec![node], Spot { states: None, ..spot })?;
                }
                Ok(node)
            }
            StepKind::Dont(inner) => {
                let inner = self.build(inner, spot.inner())?;
                self.piece(&frame(Slot::Dont), smallvec![inner], spot)
            }
            StepKind::If { path, test, value, then, otherwise } => {
                let mut children = smallvec![self.test(*path, *test, value, spot)?, self.branch(then)?];
                if !otherwise.is_empty() {
                    children.push(self.branch(otherwise)?);
                }
                self.piece(&frame(if otherwise.is_empty() { Slot::If } else { Slot::IfElse }), children, spot)
            }
            StepKind::Remark(name) => self.piece(&frame(Slot::Remark(name.clone())), Children::new(), spot),
            StepKind::Call { routine, args } | StepKind::Ask { routine, args } => {
                self.call(*routine, args, spot)
            }
        }
    }

    pub(super) fn test(
        &mut self,
        path: usize,
        test: Test,
        value: &Operand,
        spot: Spot,
    ) -> Result<NodeId, Diagnostic> {
        let piece = Piece {
            slot: Slot::Test(test),
            path: Some(path),
            operands: std::slice::from_ref(value),
            situation: Situation::Nested,
        };
        self.piece(&piece, Children::new(), spot)
    }

    fn situation(&self, verb: Verb, path: usize, operand: Option<&Operand>, spot: Spot) -> Situation {
        let (Some((state, initial)), Some(operand), false) = (spot.states, operand, spot.is_nested) else {
            return spot.situation();
        };
        let path = &self.contract.paths[path];
        let held = path.read(state);
        match verb {
            Verb::Add | Verb::Remove => {
                let kind = path.ty.list_kind();
                let key = if verb == Verb::Add { kind.key(&operand.value) } else { &operand.value };
                if compare(Test::Has, kind, held, key).unwrap_or(false) {
                    Situation::Present
                } else {
                    Situation::Absent
                }
            }
            _ if operand.value == *path.read(initial) && operand.value != *held => Situation::Restores,
            _ => Situation::Plain,
        }
    }

    pub(super) fn branch(&mut self, steps: &[Step]) -> Result<NodeId, Diagnostic> {
        let spot = Spot { is_nested: true, states: None, pin: None };
        let needs_brackets = |step: &Step| match &step.kind {
            StepKind::Edit { values, .. } => values.len() > 1,
            kind => matches!(kind, StepKind::If { .. }),
        };
        if let [only] = steps
            && !needs_brackets(only)
        {
            return self.build(only, spot);
        }
        let nodes = steps
            .iter()
            .map(|step| Ok((self.build(step, spot)?, needs_brackets(step))))
            .collect::<Result<_, Diagnostic>>()?;
        Ok(self.push(Node::Group(nodes)))
    }

    fn call(&mut self, routine: usize, args: &[Operand], spot: Spot) -> Result<NodeId, Diagnostic> {
        let (mut children, mut operands) = (Children::new(), SmallVec::<[Operand; 6]>::new());
        for (param, arg) in self.contract.routines[routine].params.fields.iter().zip(args) {
            let action = self.action(&param.ty, &arg.value, spot)?;
            // An action is worded apart, so the call's own text does not depend on it.
            operands.push(if action.is_some() { Value::Null.into() } else { arg.clone() });
            children.extend(action);
        }
        self.piece(
            &Piece {
                slot: Slot::Routine(routine),
                path: None,
                operands: &operands,
                situation: spot.situation(),
            },
            children,
            spot,
        )
    }

    pub(super) fn action(
        &mut self,
        ty: &Type,
        value: &Value,
        spot: Spot,
    ) -> Result<Option<NodeId>, Diagnostic> {
        let (Type::Action(actions), Value::Action(member, args)) = (ty, value) else { return Ok(None) };
        let args: SmallVec<[Operand; 6]> = args.iter().cloned().map(Operand::from).collect();
        let routine = self.contract.routine(&actions.members[*member].name);
        routine.map(|routine| self.call(routine, &args, spot.inner())).transpose()
    }

    pub(super) fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn piece(&mut self, piece: &Piece, children: Children, spot: Spot) -> Result<NodeId, Diagnostic> {
        let entry = self.cache.entry(self.contract, self.wording, piece)?;
        self.dice = self.dice.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
        let mut chosen = SmallVec::new();
        for (at, options) in self.cache.entries[entry].iter().enumerate() {
            let (option, is_pinned) = match spot.pin.is_none() && !options.reads_state && options.usual > 0 {
                true => (self.roll(options.usual), false),
                false => self.choose(&self.wording.languages[at], options, piece, spot)?,
            };
            if is_pinned {
                self.pinned_in[at] = true;
            }
            chosen.push(option as u32);
        }
        Ok(self.push(Node::Piece { entry, chosen, children }))
    }

    fn roll(&self, sides: usize) -> usize {
        (((self.dice >> 32) * sides as u64) >> 32) as usize
    }

    /// Also says whether the choice is the one that `@name` asked for.
    fn choose(
        &self,
        language: &Language,
        options: &Options,
        piece: &Piece,
        spot: Spot,
    ) -> Result<(usize, bool), Diagnostic> {
        let phrasings = language.phrasings_of(&piece.slot);
        let state = spot
            .states
            .filter(|_| options.reads_state)
            .map(|(state, _)| self.state_for_guards(state))
            .transpose()?;
        let (mut usual, mut pinned) = (Vec::new(), Vec::new());
        for (at, option) in options.all.iter().enumerate() {
            let phrasing = &phrasings[option.phrasing];
            if let Some(guard) = phrasing.guard.as_ref().filter(|_| phrasing.guard_reads_state)
                && (state.is_none()
                    || !language.engine.holds(guard, piece.guard_context(self.contract, state.as_ref())?)?)
            {
                continue;
            }
            usual.extend((at < options.usual).then_some(at));
            pinned.extend(spot.pin.filter(|pin| phrasing.name.as_ref() == Some(&pin.text)).map(|_| at));
        }
        let choices = if pinned.is_empty() { &usual } else { &pinned };
        let Some(&choice) = choices.get(self.roll(choices.len())) else {
            let message = format!(
                "no phrasing of `{}` in `{}` applies here",
                piece.slot.key(self.contract).1,
                language.name
            );
            return Err(Diagnostic::new(message)
                .hint(format!("in `{}`, add one with no `when`, or `- inherit: true`", language.path)));
        };
        Ok((choice, !pinned.is_empty()))
    }

    fn state_for_guards(&self, state: &[Value]) -> Result<Jinja, Diagnostic> {
        let fields = self.contract.state.iter().zip(state);
        let fields = fields
            .map(|(field, value)| Ok((&*field.name, Amounts::Numbers.convert(&field.ty, value, None)?)));
        Ok(Jinja::from_pairs(fields.collect::<Result<Vec<_>, Diagnostic>>()?))
    }

    fn rendered(&self, node: NodeId, language: usize) -> Option<(&Rendered, &[NodeId])> {
        match &self.nodes[node] {
            Node::Piece { entry, chosen, children } => {
                Some((&self.cache.entries[*entry][language].all[chosen[language] as usize], children))
            }
            Node::Said(texts) => Some((&texts[language], &[])),
            Node::Group(_) => None,
        }
    }

    fn write_sentence(&self, out: &mut String, root: NodeId, language: usize) {
        let start = out.len();
        self.write(out, root, language);
        let mut leading = self.rendered(root, language);
        let is_sentence = leading.is_some_and(|(rendered, _)| rendered.is_sentence);
        while let Some((rendered, children)) = leading
            && let Some((text, hole)) = rendered.frame.parts.first()
            && text.is_empty()
        {
            leading = self.rendered(children[*hole], language);
        }
        if leading.is_none_or(|(rendered, _)| !rendered.keeps_case) {
            capitalise(out, start);
        }
        if !is_sentence {
            out.push_str(&self.wording.languages[language].joiners.full_stop);
        }
    }

    pub(super) fn write(&self, out: &mut String, node: NodeId, language: usize) {
        // A frame may repeat a hole, and frames nest; the caller reports the size.
        if out.len() > PROMPT_BYTES {
            return;
        }
        let joiners = &self.wording.languages[language].joiners;
        let member = |out: &mut String, &(node, needs_brackets): &(NodeId, bool)| match needs_brackets {
            true => joiners.nested.write(out, |out, _| self.write(out, node, language)),
            false => self.write(out, node, language),
        };
        match (self.rendered(node, language), &self.nodes[node]) {
            (Some((rendered, children)), _) => {
                rendered.frame.write(out, |out, hole| self.write(out, children[hole], language))
            }
            (_, Node::Group(steps)) if steps.len() == 1 => member(out, &steps[0]),
            (_, Node::Group(steps)) if !steps.is_empty() => joiners.group.write(out, |out, _| {
                for (index, step) in steps.iter().enumerate() {
                    splice(out, if index == 0 { "" } else { &joiners.between_grouped });
                    member(out, step);
                }
            }),
            _ => splice(out, &joiners.nothing),
        }
    }
}

fn capitalise(out: &mut String, start: usize) {
    match out.get(start..).and_then(|sentence| sentence.chars().next()) {
        Some(first) if first.is_ascii() => out[start..=start].make_ascii_uppercase(),
        // Scripts from here up have no case.
        Some(first @ ..'\u{2000}') if first.is_lowercase() => {
            out.replace_range(start..start + first.len_utf8(), &first.to_uppercase().to_string());
        }
        _ => {}
    }
}

fn unusable_pin(language: &Language, pin: &Ident) -> Diagnostic {
    let phrasings = || language.phrasings.values().flatten();
    let Some(named) = phrasings().find(|phrasing| phrasing.name.as_ref() == Some(&pin.text)) else {
        let names: std::collections::BTreeSet<&str> =
            phrasings().filter_map(|phrasing| phrasing.name.as_deref()).collect();
        let message = format!("`{}` has no phrasing named `{}`", language.name, pin.text);
        return Diagnostic::at(&pin.span, message).hint(suggestion(&pin.text, names));
    };
    let hint = match &named.guard {
        Some(guard) => {
            format!("it words another kind of step, or its guard is false here: `{}`", guard.text.source)
        }
        None => "it words another kind of step".into(),
    };
    Diagnostic::at(
        &pin.span,
        format!("the phrasing `{}` of `{}` does not apply to this step", pin.text, language.name),
    )
    .hint(hint)
}
