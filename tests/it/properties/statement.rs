//! Random statements of a routine, and built-in steps of a scenario.

use super::contract::Writer;
use super::types::Ty::{self, *};

const DEPTH: usize = 2;

impl Writer {
    /// The lines of a routine with this result.
    pub fn body(&mut self, result: Option<&Ty>, may_run: bool) -> String {
        let mut lines = self.block(result, may_run, 2);
        if let Some(result) = result {
            lines += &format!("return {}\n", self.expr(result, DEPTH));
        }
        lines
    }

    fn block(&mut self, result: Option<&Ty>, may_run: bool, depth: usize) -> String {
        let outer = self.locals.len();
        let lines =
            (0..=self.dice.below(depth + 2)).map(|_| self.statement(result, may_run, depth) + "\n").collect();
        self.locals.truncate(outer);
        lines
    }

    fn statement(&mut self, result: Option<&Ty>, may_run: bool, depth: usize) -> String {
        let (ty, collection) = (self.ty(2), self.collection());
        let block = |writer: &mut Self| format!("{{\n{}}}", writer.block(result, may_run, depth - 1));
        match self.dice.below(14) {
            0 | 1 => {
                let (name, is_declared) = (self.new_name("local"), self.dice.below(2) == 0);
                let line = match is_declared {
                    true => format!("let {name}: {ty} = {}", self.expr(&ty, DEPTH)),
                    false => format!("let {name} = {}", self.typed(&ty, DEPTH)),
                };
                self.locals.push((name, ty, true));
                line
            }
            2 if depth > 0 => format!("if {} {} else {}", self.typed(&Bool, DEPTH), block(self), block(self)),
            3 if depth > 0 && !matches!(ty, Optional(_)) => {
                let (name, (holder, key)) = (self.new_name("found"), self.holder_of(&ty));
                let value = match self.dice.below(2) {
                    0 => self.typed(&ty.optional(), DEPTH),
                    _ => format!("{}[{}]", self.typed(&holder, 1), self.expr(&key, 1)),
                };
                self.locals.push((name.clone(), ty, false));
                let line = format!("if let {name} = {value} {}", block(self));
                self.locals.pop();
                line
            }
            4 if depth > 0 => {
                let (binder, body) = self.bound(&collection, 1, block);
                format!("for {binder} {body}")
            }
            5 => {
                let value = result.map(|result| self.expr(result, DEPTH)).unwrap_or_default();
                format!("if {} {{ return {value} }}", self.typed(&Bool, DEPTH))
            }
            6 => format!("require {} or ticks != 7", self.typed(&Bool, DEPTH)),
            7 if may_run => format!("run one_of({})", self.expr(&Action, DEPTH)),
            8 => {
                let ty = self.dice.pick(&[Int, Mass, Digit, Text, ty.list()]);
                format!("set {} += {}", self.place(&ty, 1), self.typed(&ty, 1))
            }
            9 if !matches!(collection, Map(..)) => {
                format!(
                    "add {} {}",
                    self.place(&collection, 1),
                    self.expr(&collection.member().unwrap(), DEPTH)
                )
            }
            10 => {
                format!("remove {} {}", self.place(&collection, 1), self.expr(&self.key(&collection), DEPTH))
            }
            11 => {
                let ty = self.dice.pick(&[ty.optional(), collection]);
                format!("clear {}", self.place(&ty, 1))
            }
            _ => format!("set {} = {}", self.place(&ty, 2), self.expr(&ty, DEPTH)),
        }
    }

    fn place(&mut self, ty: &Ty, depth: usize) -> String {
        if let Some(field) = self.slipped_field(ty) {
            return field;
        }
        // The first field of a record may be the key of its table.
        let field =
            |(at, fields): (usize, &Vec<Ty>)| Some((at, 1 + fields[1..].iter().position(|one| one == ty)?));
        let local = self.locals.iter().rfind(|(_, local, is_writable)| *is_writable && local == ty);
        match (self.dice.below(4), self.records.iter().enumerate().find_map(field), local) {
            (0 | 1, _, Some((name, ..))) => name.clone(),
            (0 | 2, Some((at, field)), _) if depth > 0 => {
                format!("{}.r{at}f{field}", self.place(&Record(at), depth - 1))
            }
            (3, ..) if depth > 0 => {
                let (holder, key) = self.holder_of(ty);
                format!("{}[{}]", self.place(&holder, depth - 1), self.expr(&key, 0))
            }
            _ => self.field(ty),
        }
    }

    /// A step of a contract with no operations.
    pub fn step(&mut self, depth: usize) -> String {
        let (ty, collection) = (self.ty(2), self.collection());
        let operand = |writer: &mut Self, ty: &Ty| match writer.slip(ty) {
            Some(near) => writer.with_nulls(&near),
            None => writer.literal(ty),
        };
        match self.dice.below(8) {
            0 if depth > 0 => {
                let (ty, test, compared) = match self.dice.below(3) {
                    0 => (ty.clone(), "!=", ty),
                    1 => (Mass.optional(), "<", Mass),
                    _ => (collection.clone(), "has", self.key(&collection)),
                };
                let test = format!("{} {test} {}", self.field(&ty), operand(self, &compared));
                format!("if {test} {{ {} }} else {{ {} }}", self.step(depth - 1), self.step(depth - 1))
            }
            1 => format!("dont clear {}", self.field(&collection)),
            2 => format!("clear {}", self.field(&ty.optional())),
            3 => format!("add {} {}", self.field(&Set(ty.clone().into())), operand(self, &ty)),
            4 => format!("remove {} {}", self.field(&collection), operand(self, &self.key(&collection))),
            5 => format!("correct {} = {}", self.field(&ty), operand(self, &ty)),
            _ => format!("set {} = {} then {}", self.field(&ty), operand(self, &ty), operand(self, &ty)),
        }
    }
}
