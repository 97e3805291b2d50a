//! Random types, and literals of them.

use std::fmt;

use super::contract::Writer;

#[derive(Clone, PartialEq)]
pub enum Ty {
    Bool,
    Int,
    Digit,
    Text,
    Colour,
    Side,
    Symbol,
    Instant,
    Mass,
    Action,
    Record(usize),
    Optional(Box<Ty>),
    List(Box<Ty>),
    Set(Box<Ty>),
    /// Of a record, keyed by its first field.
    Table(usize),
    Map(Box<Ty>, Box<Ty>),
}

use Ty::*;

pub const DECLARED: &str = "enum Colour { red, green, blue }
enum Side { left, right } interchangeable
symbol Id
instant Time
quantity Mass { gram/grams = 1, kilo/kilos = 1000 }
";
const SCALARS: [Ty; 10] = [Bool, Int, Int, Digit, Text, Colour, Side, Symbol, Instant, Mass];
const KEYS: [Ty; 3] = [Text, Colour, Symbol];

impl Ty {
    pub fn list(&self) -> Ty {
        List(self.clone().into())
    }

    pub fn optional(&self) -> Ty {
        if let Optional(_) = self { self.clone() } else { Optional(self.clone().into()) }
    }

    /// What a loop over it binds.
    pub fn member(&self) -> Option<Ty> {
        match self {
            List(item) | Set(item) | Map(item, _) => Some((**item).clone()),
            Table(record) => Some(Record(*record)),
            _ => None,
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Bool => "bool".into(),
            Int => "int".into(),
            Digit => "int(0..9)".into(),
            Text => "text".into(),
            Colour => "Colour".into(),
            Side => "Side".into(),
            Symbol => "Id".into(),
            Instant => "Time".into(),
            Mass => "Mass".into(),
            Action => "Act".into(),
            Record(at) => format!("R{at}"),
            Optional(inner) => format!("{inner}?"),
            List(item) => format!("list<{item}>"),
            Set(item) if **item == Text => "set<text> unordered".into(),
            Set(item) => format!("set<{item}>"),
            Table(at) => format!("table<R{at}, r{at}f0>"),
            Map(key, value) => format!("map<{key}, {value}>"),
        })
    }
}

impl Writer {
    pub fn ty(&mut self, depth: usize) -> Ty {
        let records = self.records.len();
        match self.dice.below(if depth == 0 { 6 } else { 13 }) {
            5 | 6 if records > 0 => Record(self.dice.below(records)),
            7 if records > 0 => Table(self.dice.below(records)),
            8 => self.ty(depth - 1).optional(),
            9 => self.ty(depth - 1).list(),
            10 => Set(self.ty(depth - 1).into()),
            11 => Map(self.dice.pick(&KEYS).into(), self.ty(depth - 1).into()),
            12 if !self.actions.is_empty() => Action,
            _ => self.dice.pick(&SCALARS),
        }
    }

    pub fn collection_of(&mut self, item: &Ty) -> Ty {
        match (item, self.dice.below(3)) {
            (Record(at), 0) => Table(*at),
            (_, 1) => Set(item.clone().into()),
            _ => item.list(),
        }
    }

    pub fn collection(&mut self) -> Ty {
        let item = self.ty(1);
        match self.dice.below(4) {
            0 => Map(self.dice.pick(&KEYS).into(), item.into()),
            _ => self.collection_of(&item),
        }
    }

    /// What `has` and `remove` take.
    pub fn key(&self, collection: &Ty) -> Ty {
        match collection {
            Table(at) => self.records[*at][0].clone(),
            other => other.member().unwrap_or(Int),
        }
    }

    /// A type that is easily taken for this one.
    pub fn near(&mut self, ty: &Ty) -> Ty {
        match (ty, self.dice.below(4)) {
            (Optional(inner), 0) | (List(inner) | Set(inner), 0) => (**inner).clone(),
            (Optional(inner), _) => self.near(inner).optional(),
            (_, 1) => ty.optional(),
            (List(item) | Set(item), _) => {
                let item = self.near(item);
                self.collection_of(&item)
            }
            (Table(at), _) => Record(*at).optional().list(),
            (Map(_, value), 0) => Map(self.dice.pick(&KEYS).into(), value.clone()),
            (Map(key, value), _) => Map(key.clone(), self.near(value).into()),
            (Int | Digit | Mass | Instant, _) => self.dice.pick(&[Int, Digit, Mass, Instant, Text, Bool]),
            (Text | Symbol | Colour | Side, _) => self.dice.pick(&[Text, Symbol, Colour, Side]),
            _ => self.ty(1),
        }
    }

    /// Whether a literal of it would hold a symbol or an instant, which rules cannot write.
    pub fn is_opaque(&self, ty: &Ty) -> bool {
        match ty {
            Symbol | Instant => true,
            Optional(inner) | List(inner) | Set(inner) => self.is_opaque(inner),
            Map(key, value) => self.is_opaque(key) || self.is_opaque(value),
            Record(at) | Table(at) => self.records[*at].iter().any(|field| self.is_opaque(field)),
            Action => self.actions.iter().flatten().any(|param| self.is_opaque(param)),
            _ => false,
        }
    }

    pub fn literal(&mut self, ty: &Ty) -> String {
        let choices: &[&str] = match ty {
            Bool => &["true", "false"],
            Int => &["0", "0", "1", "1", "2", "3", "-1", "12"],
            Digit | Instant => &["0", "1", "4", "9"],
            Text => &["\"\"", "\"a\"", "\"red\"", "\"null\"", "\"路\\n\\\"\""],
            Colour => &["red", "green", "blue"],
            Side => &["left", "right"],
            Symbol => &["\"x\"", "\"X\"", "\"y\""],
            Mass => &["5", "2 grams", "1.5 kilos", "1 kilo 1 gram"],
            Optional(_) if self.dice.below(3) == 0 => &["null"],
            _ => return self.built(ty, &mut Self::literal),
        };
        self.dice.pick(choices).into()
    }

    pub fn with_nulls(&mut self, ty: &Ty) -> String {
        if let Optional(_) = ty { "null".into() } else { self.built(ty, &mut Self::with_nulls) }
    }

    /// A record, collection or action of parts. A set gets one member, since two might be the same.
    pub fn built(&mut self, ty: &Ty, part: &mut dyn FnMut(&mut Self, &Ty) -> String) -> String {
        match ty {
            Optional(inner) => part(self, inner),
            List(item) => format!("[{}, {}]", part(self, item), part(self, item)),
            Set(item) => format!("[{}]", part(self, item)),
            Table(at) => format!("[{}]", part(self, &Record(*at))),
            Map(key, value) => format!("{{ {}: {} }}", self.literal(key), part(self, value)),
            Record(at) => {
                let fields = self.records[*at].clone().into_iter().enumerate();
                let fields: Vec<_> =
                    fields.map(|(n, ty)| format!("r{at}f{n}: {}", part(self, &ty))).collect();
                format!("{{ {} }}", fields.join(", "))
            }
            Action => {
                let at = self.dice.below(self.actions.len());
                let args: Vec<_> = self.actions[at].clone().iter().map(|ty| part(self, ty)).collect();
                format!("act{at}({})", args.join(", "))
            }
            scalar => self.literal(scalar),
        }
    }
}
