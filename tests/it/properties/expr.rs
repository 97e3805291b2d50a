//! Random expressions of a given type.

use super::contract::Writer;
use super::types::Ty::{self, *};

impl Writer {
    /// For a place whose type is known, so that `null`, `[]` and braces may stand there.
    pub fn expr(&mut self, ty: &Ty, depth: usize) -> String {
        if let Some(field) = self.slipped_field(ty) {
            return field;
        }
        let inner = depth.saturating_sub(1);
        match (ty, self.dice.below(8)) {
            (Optional(_), 0) => "null".into(),
            (List(_) | Set(_) | Table(_), 0) => "[]".into(),
            (Map(..), 0) => "{}".into(),
            (_, 1) if !self.is_opaque(ty) => self.literal(ty),
            (_, 2) if depth > 0 => {
                let test = self.typed(&Bool, inner);
                format!("(if {test} {{ {} }} else {{ {} }})", self.expr(ty, inner), self.expr(ty, inner))
            }
            (Map(key, _), _) if **key == Symbol => self.typed(ty, depth),
            (Optional(_) | List(_) | Set(_) | Table(_) | Map(..) | Record(_) | Action, 3..=5) => {
                self.built(ty, &mut |writer, part| writer.expr(part, inner))
            }
            _ => self.typed(ty, depth),
        }
    }

    /// An expression whose type shows in itself.
    pub fn typed(&mut self, ty: &Ty, depth: usize) -> String {
        if let Some(field) = self.slipped_field(ty) {
            return field;
        }
        let Some(depth) = depth.checked_sub(1) else { return self.variable(ty) };
        let text = match self.dice.below(16) {
            0 => self.function(ty, depth),
            1 if !matches!(ty, Optional(_)) => {
                format!("{} ?? {}", self.typed(&ty.optional(), depth), self.expr(ty, depth))
            }
            2 => {
                let test = self.typed(&Bool, depth);
                format!("if {test} {{ {} }} else {{ {} }}", self.typed(ty, depth), self.typed(ty, depth))
            }
            3 => format!("{}({})", self.dice.pick(&["first", "last"]), self.typed(&ty.list(), depth)),
            4 => {
                let (collection, key) = self.holder_of(ty);
                let found = format!("{}[{}]", self.typed(&collection, depth), self.expr(&key, depth));
                format!("{found} ?? {}", self.typed(ty, depth))
            }
            5 | 6 => self.member(ty, depth).unwrap_or_else(|| self.variable(ty)),
            _ => self.particular(ty, depth),
        };
        format!("({text})")
    }

    /// A collection in which `[key]` finds this type, and the type of the key.
    pub fn holder_of(&mut self, ty: &Ty) -> (Ty, Ty) {
        match (ty, self.dice.below(3)) {
            (Record(at), 0) => (Table(*at), self.key(&Table(*at))),
            (_, 1) => (ty.list(), Int),
            _ => {
                let key = self.dice.pick(&[Text, Colour, Symbol]);
                (Map(key.clone().into(), ty.clone().into()), key)
            }
        }
    }

    fn member(&mut self, ty: &Ty, depth: usize) -> Option<String> {
        let found =
            |(at, fields): (usize, &Vec<Ty>)| Some((at, fields.iter().position(|field| field == ty)?));
        let (at, field) = self.records.iter().enumerate().find_map(found)?;
        Some(format!("{}.r{at}f{field}", self.typed(&Record(at), depth)))
    }

    fn function(&mut self, result: &Ty, depth: usize) -> String {
        let (name, param) = (self.new_name("fn"), self.ty(1));
        let outer = std::mem::replace(&mut self.locals, vec![("p0".into(), param.clone(), false)]);
        let body = self.expr(result, depth);
        self.locals = outer;
        let header = format!("fn {name}(p0: {param}) -> {result}");
        self.declarations.push(format!("{header} = {body}"));
        self.overridable.push((header, "original(p0)".into()));
        format!("{name}({}{})", self.dice.pick(&["", "p0: "]), self.expr(&param, depth))
    }

    /// `NAME in …`, and `body` with that name bound.
    pub fn bound(
        &mut self,
        over: &Ty,
        depth: usize,
        body: impl FnOnce(&mut Self) -> String,
    ) -> (String, String) {
        let name = self.new_name("each");
        let binder = format!("{name} in {}", self.typed(over, depth));
        self.locals.push((name, over.member().unwrap(), false));
        let body = body(self);
        self.locals.pop();
        (binder, body)
    }

    fn binary(&mut self, left: &Ty, signs: &[&str], right: &Ty, depth: usize) -> String {
        format!("{} {} {}", self.typed(left, depth), self.dice.pick(signs), self.typed(right, depth))
    }

    fn call(&mut self, names: &[&str], args: &[&Ty], depth: usize) -> String {
        let args: Vec<String> = args.iter().map(|ty| self.typed(ty, depth)).collect();
        format!("{}({})", self.dice.pick(names), args.join(", "))
    }

    /// The operators and built-in functions that give this type.
    fn particular(&mut self, ty: &Ty, depth: usize) -> String {
        let (any, collection) = (self.ty(2), self.collection());
        let ordered = self.dice.pick(&[Int, Digit, Mass, Instant]);
        match (ty, self.dice.below(9)) {
            (Bool, 0) => format!("not {}", self.typed(&Bool, depth)),
            (Bool, 1) => self.binary(&Bool, &["and", "or"], &Bool, depth),
            (Bool, 2) => self.binary(&any, &["==", "!="], &any, depth),
            (Bool, 3) => self.binary(&ordered, &["<", "<=", ">", ">="], &ordered, depth),
            (Bool, 4) => self.binary(&ordered.optional(), &["<", ">=", "=="], &ordered, depth),
            (Bool, 5) => format!("{} == null", self.typed(&any.optional(), depth)),
            (Bool, 6) => self.binary(&collection, &["has", "lacks"], &self.key(&collection), depth),
            (Bool, _) => {
                let (binder, test) = self.bound(&collection, depth, |writer| writer.typed(&Bool, depth));
                format!("{} {binder}: {test}", self.dice.pick(&["any", "all"]))
            }
            (Int, 0) => self.binary(&Int, &["+", "-", "*"], &Digit, depth),
            (Int, 1) => format!("{} {} 3", self.typed(&Mass, depth), self.dice.pick(&["/", "%"])),
            (Int, 2) => self.binary(&Instant, &["-"], &Instant, depth),
            (Int, 3) => self.call(&["len"], &[&collection], depth),
            (Int, 4) => self.call(&["len"], &[&Text], depth),
            (Int, 5) => self.call(&["sum", "min", "max"], &[&Int.list()], depth),
            (Int, 6) => format!("-{}", self.call(&["abs"], &[&Int], depth)),
            (Int | Instant, 7) => self.call(&["min", "max"], &[ty, ty], depth),
            (Int, _) => self.binary(&Int, &["/", "%"], &Int, depth),
            (Instant, 0..=4) => self.binary(&Instant, &["+", "-"], &Int, depth),
            (Text | List(_), 0 | 1) => self.binary(ty, &["+"], ty, depth),
            (Text | List(_) | Set(_) | Table(_), 2) => self.call(&["take", "drop"], &[ty, &Int], depth),
            (Text | List(_) | Set(_) | Table(_), 3) => self.call(&["reverse"], &[ty], depth),
            (List(item), 4) if matches!(**item, Int | Instant | Text) => self.call(&["sorted"], &[ty], depth),
            (List(item), 5) if **item == Int => self.call(&["range"], &[&Digit, &Digit], depth),
            (List(item), 5) if matches!(**item, Text | Colour | Symbol) => {
                self.call(&["keys"], &[&Map(item.clone(), any.into())], depth)
            }
            (List(item), 6) => self.call(&["values"], &[&Map(Text.into(), item.clone())], depth),
            (List(item), 7) => format!("[{}, {}]", self.typed(item, depth), self.typed(item, depth)),
            (List(item), _) => {
                let (binder, body) = self.bound(&collection, depth, |writer| {
                    format!("{} for \0 where {}", writer.typed(item, depth), writer.typed(&Bool, depth))
                });
                format!("[{}]", body.replacen('\0', &binder, 1))
            }
            (Optional(inner), 0..=4) => {
                format!(
                    "if {} {{ {} }} else {{ {} }}",
                    self.typed(&Bool, depth),
                    self.typed(inner, depth),
                    self.variable(ty)
                )
            }
            _ => self.variable(ty),
        }
    }
}
