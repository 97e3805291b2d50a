//! Random contracts. State fields and functions are declared as expressions come to need them.

use std::ops::Range;

use super::types::{DECLARED, Ty};
use crate::support::Dice;

pub struct Program {
    pub source: String,
    /// The English phrasebook, where there are operations to word.
    pub book: Option<String>,
}

pub struct Writer {
    pub dice: Dice,
    pub records: Vec<Vec<Ty>>,
    /// The parameters of each action.
    pub actions: Vec<Vec<Ty>>,
    /// Each with whether it may be written.
    pub locals: Vec<(String, Ty, bool)>,
    pub declarations: Vec<String>,
    /// The header of each function, and a call of its original.
    pub overridable: Vec<(String, String)>,
    fields: Vec<Ty>,
    moves: String,
    names: usize,
    /// How many times a type was asked for, and at which of them a near one is given.
    asked: usize,
    slip_at: Option<usize>,
    slipped: Option<Ty>,
    /// The times of asking that fall in the operation `probe`.
    probe: Range<usize>,
}

impl Program {
    /// With a slip, one expression or place has a type that is near the right one.
    pub fn random(seed: u64, has_slip: bool) -> Program {
        let mut sound = Writer::new(seed, None);
        let program = sound.program();
        // Most slips go where they are sure to be run, since elsewhere they may lie in a dead branch.
        let places = if sound.probe.is_empty() || seed.is_multiple_of(4) {
            0..sound.asked.max(1)
        } else {
            sound.probe
        };
        let slip_at = places.start + sound.dice.below(places.len());
        if has_slip { Writer::new(seed, Some(slip_at)).program() } else { program }
    }
}

impl Writer {
    fn new(seed: u64, slip_at: Option<usize>) -> Writer {
        let (records, actions, locals, declarations, overridable, fields) = Default::default();
        Writer {
            dice: Dice(seed),
            records,
            actions,
            locals,
            declarations,
            overridable,
            fields,
            moves: String::new(),
            names: 0,
            asked: 0,
            slip_at,
            slipped: None,
            probe: 0..0,
        }
    }

    /// Where it is time for the slip, a type that is near this one.
    pub fn slip(&mut self, ty: &Ty) -> Option<Ty> {
        self.asked += 1;
        (self.slip_at == Some(self.asked - 1)).then(|| self.near(ty))
    }

    /// As [`Writer::slip`], giving a field of its own, which holds null wherever its type allows.
    pub fn slipped_field(&mut self, ty: &Ty) -> Option<String> {
        let near = self.slip(ty)?;
        self.slipped = Some(near);
        Some("slipped".into())
    }

    pub fn new_name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    pub fn field(&mut self, ty: &Ty) -> String {
        if !self.fields.contains(ty) {
            self.fields.push(ty.clone());
        }
        format!("field{}", self.fields.iter().position(|field| field == ty).unwrap())
    }

    pub fn variable(&mut self, ty: &Ty) -> String {
        match self.locals.iter().rfind(|(_, local, _)| local == ty) {
            Some((name, ..)) if self.dice.below(4) > 0 => name.clone(),
            _ => self.field(ty),
        }
    }

    fn types(&mut self, most: usize) -> Vec<Ty> {
        (0..=self.dice.below(most)).map(|_| self.ty(1)).collect()
    }

    fn program(&mut self) -> Program {
        for at in 0..2 {
            let fields = self.types(3);
            let list: Vec<_> = fields.iter().enumerate().map(|(n, ty)| format!("r{at}f{n}: {ty}")).collect();
            self.declarations.push(format!("record R{at} {{ {} }}", list.join(", ")));
            self.records.push(fields);
        }
        let has_operations = self.dice.below(6) > 0;
        let mut book =
            String::from("rules: {misread: Read with care.}\noperations:\n  tick: tick {{ by }}\n");
        let steps = match has_operations {
            true => self.operations(&mut book),
            false => (0..5).map(|_| self.step(2) + "\n").collect(),
        };
        let (mut state, mut drawn) = (String::from("ticks: int = 0\n"), Vec::new());
        for (at, ty) in self.fields.clone().iter().enumerate() {
            let may_hide = has_operations && !self.is_opaque(ty);
            let role = self.dice.pick(&["", "", "", if may_hide { "hidden " } else { "" }]);
            drawn.extend(role.is_empty().then(|| format!("field{at}: any")));
            state += &format!("{role}field{at}: {ty} = {}\n", self.literal(ty));
        }
        if let Some(ty) = self.slipped.clone() {
            state += &format!("slipped: {ty} = {}\n", self.with_nulls(&ty));
        }
        if has_operations {
            self.declarations.push(format!(
                "generate {{\ninitial {{ {} }}\n{}}}",
                drawn.join(", "),
                self.moves
            ));
        }
        let source = format!(
            "contract random {{\n{DECLARED}state {{\n{state}}}\n{}\n}}\nscenario one {{\nfamily random\n{steps}}}\n",
            self.declarations.join("\n")
        );
        Program { source, book: has_operations.then_some(book) }
    }

    /// Binds the parameters and words the routine. Gives `name(parameters)`.
    fn begin_routine(&mut self, name: &str, params: &[Ty], book: &mut String) -> String {
        self.locals =
            params.iter().enumerate().map(|(at, ty)| (format!("p{at}"), ty.clone(), false)).collect();
        let shown: String = self.locals.iter().map(|(name, ..)| format!(" ({{{{ {name} }}}})")).collect();
        *book += &format!("  {name}: {name}{shown}\n");
        let list: Vec<_> = self.locals.iter().map(|(name, ty, _)| format!("{name}: {ty}")).collect();
        format!("{name}({})", list.join(", "))
    }

    /// `tick` always applies and changes the answer, so that the generator never starves.
    fn operations(&mut self, book: &mut String) -> String {
        let (outcome, actions) = (self.ty(1), vec![self.types(2), self.types(2)]);
        self.actions = actions.clone();
        let mut members = String::new();
        for (at, params) in actions.iter().enumerate() {
            let header = self.begin_routine(&format!("act{at}"), params, book);
            members += &format!("{header} {{\n{}}}\n", self.body(Some(&outcome), false));
        }
        let result = self.ty(2);
        let mut moves = String::from("2: tick(any)\n");
        let mut declared = format!(
            "actions Act -> {outcome} {{\n{members}}}\ntrace results: {result}\n\
             fn one_of(action: Act) -> Act = action\nop tick(by: int) {{ set ticks += by }}\n"
        );
        for at in 0..3 {
            let (name, params) = (format!("op{at}"), if at == 0 { vec![Ty::Action] } else { self.types(3) });
            let header = self.begin_routine(&name, &params, book);
            let first = if at == 0 { "let outcome = run p0\n" } else { "" };
            self.locals.extend((at == 0).then(|| ("outcome".into(), outcome.clone(), true)));
            declared += &format!("op {header} -> {result} {{\n{first}{}}}\n", self.body(Some(&result), true));
            self.locals.clear();
            moves += &format!("3: {name}({})\n", vec!["any"; params.len()].join(", "));
            let over = self.collection();
            let (binder, args) = self.bound(&over, 0, |writer| {
                params.iter().map(|ty| writer.expr(ty, 1)).collect::<Vec<_>>().join(", ")
            });
            moves += &format!("1: for {binder}: {name}({args})\n");
        }
        let (header, stored, start) = (self.begin_routine("probe", &[], book), self.ty(2), self.asked);
        let value = self.expr(&stored, 1);
        self.probe = start..self.asked;
        declared += &format!("op {header} {{ set {} = {value} }}\n", self.field(&stored));
        moves += "4: probe()\n";
        // Few runs reach 7 ticks, so that most programs get as far as `verify`.
        declared += &format!("invariant sound = ticks != 7 or {}\n", self.typed(&Ty::Bool, 2));
        if let Some((header, original)) = self.overridable.first() {
            declared += &format!("mistake slip breaks misread {{ {header} = {original} }}\n");
        }
        self.declarations.push(declared);
        self.moves = moves;
        "tick(1)\n".into()
    }
}
