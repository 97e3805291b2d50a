//! Draws well-typed programs, leaning towards what is easy to get wrong.

use super::program::{Binder, Expr, Field, Place, Program, Routine, SMALL, Stmt, Ty};
use crate::support::Dice;

/// The compiler indexes a table of more than 64 rows.
const LONG_TABLE: usize = 68;
/// Every number of the initial state is less, and the invariants object only to larger ones.
const QUIET: usize = 8;

pub struct Author {
    dice: Dice,
    program: Program,
    /// The names in sight, each with whether it may be written.
    names: Vec<(String, Ty, bool)>,
    names_made: usize,
    keys: usize,
}

fn name(text: &str) -> Expr {
    Expr::Name(text.into())
}

fn binary(left: Expr, sign: &'static str, right: Expr) -> Expr {
    Expr::Binary(left.into(), sign, right.into())
}

fn member(record: Expr, field: &'static str) -> Expr {
    Expr::Member(record.into(), field)
}

fn all(each: &str, over: Expr, test: Expr) -> Expr {
    Expr::Quantified("all", Binder { name: each.into(), over, filter: None }.into(), test.into())
}

pub fn program(seed: u64) -> Program {
    let mut author =
        Author { dice: Dice(seed), program: Program::default(), names: Vec::new(), names_made: 0, keys: 0 };
    author.state(if seed.is_multiple_of(3) { LONG_TABLE } else { 5 });
    author.functions();
    for at in 0..6 {
        author.routine(true, format!("op{at}"), vec![("u", Ty::Int), ("v", Ty::Small)], Ty::Int);
    }
    author.invariants();
    author.program
}

impl Author {
    fn number(&mut self, bound: usize) -> Expr {
        Expr::Int(self.dice.below(bound) as i64)
    }

    fn one_in(&mut self, chances: usize) -> bool {
        self.dice.below(chances) == 0
    }

    fn new_name(&mut self) -> String {
        self.names_made += 1;
        format!("w{}", self.names_made)
    }

    fn state(&mut self, rows: usize) {
        self.keys = rows + 2;
        let key = |at: usize| Expr::Text(format!("k{at}"));
        let row = |at| Expr::Record(Ty::Row, vec![("id", key(at)), ("n", Expr::Int((at % QUIET) as i64))]);
        let numbers = |numbers: &[i64]| Expr::List(numbers.iter().copied().map(Expr::Int).collect());
        let fields = [
            ("a", Ty::Int, Expr::Int(0)),
            ("b", Ty::Int, Expr::Int(3)),
            ("c", Ty::Small, Expr::Int(5)),
            ("p", Ty::Pair, Expr::Record(Ty::Pair, vec![("x", Expr::Int(1)), ("y", Expr::Int(2))])),
            ("xs", Ty::List, numbers(&[3, 1, 3, 6])),
            ("s", Ty::Set, numbers(&[2, 4, 7])),
            ("rows", Ty::Table, Expr::List((0..rows).map(row).collect())),
            ("counts", Ty::Counts, Expr::EmptyMap),
            ("ids", Ty::Texts, Expr::List((0..self.keys).map(key).collect())),
        ];
        for (name, ty, default) in fields {
            self.names.push((name.into(), ty, ty != Ty::Texts));
            self.program.state.push(Field { name, ty, default });
        }
    }

    fn functions(&mut self) {
        // It changes much of what a neighbouring expression may read, so that any wrong order shows.
        let bump =
            |root: &str, field| Stmt::Set(Place { root: root.into(), key: None, field }, "+=", Expr::Int(1));
        let result = binary(name("a"), "%", Expr::Int(9));
        let body = vec![bump("a", None), bump("b", None), bump("p", Some("x")), Stmt::Return(result)];
        let name = "tick".into();
        self.program.routines.push(Routine {
            is_operation: false,
            name,
            params: vec![],
            result: Ty::Int,
            body,
        });
        // In these, nothing but the one declared type can stop the step.
        for (function, param, result) in [("taking", Ty::Small, Ty::Int), ("giving", Ty::Int, Ty::Small)] {
            let body = vec![Stmt::Return(binary(Expr::Name("u".into()), "+", Expr::Int(4)))];
            let params = vec![("u", param)];
            self.program.routines.push(Routine {
                is_operation: false,
                name: function.into(),
                params,
                result,
                body,
            });
        }
        for at in 0..4 {
            let types = [Ty::Int, Ty::Int, Ty::Small, Ty::Small, Ty::Set, Ty::Pair, Ty::Table];
            let params = vec![("u", self.dice.pick(&types[..4])), ("v", self.dice.pick(&types))];
            let result = self.dice.pick(&types);
            self.routine(false, format!("fn{at}"), params, result);
        }
    }

    fn routine(&mut self, is_operation: bool, name: String, params: Vec<(&'static str, Ty)>, result: Ty) {
        let outer = self.names.len();
        self.names.extend(params.iter().map(|(name, ty)| (name.to_string(), *ty, false)));
        let length = self.dice.below(3) + usize::from(is_operation) * 2;
        let mut body: Vec<Stmt> =
            (0..length).map(|_| self.statement(result, usize::from(is_operation))).collect();
        body.push(Stmt::Return(self.expr(result, 2)));
        self.names.truncate(outer);
        self.program.routines.push(Routine { is_operation, name, params, result, body });
    }

    /// False for about one in four of the numbers from [`QUIET`] up.
    fn is_harmless(&mut self, number: Expr) -> Expr {
        let is_quiet = binary(number.clone(), "<", Expr::Int(QUIET as i64));
        binary(is_quiet, "or", binary(binary(number, "%", Expr::Int(4)), "!=", self.number(4)))
    }

    fn invariants(&mut self) {
        let n = |row: &str| member(name(row), "n");
        for _ in 0..2 {
            let [first, second] = self.dice.pick(&[["one", "other"], ["other", "one"]]);
            let pairwise = |over: &str, test| all("one", name(over), all("other", name(over), test));
            let test = match self.dice.below(8) {
                0 => all("one", name("rows"), self.is_harmless(n("one"))),
                1 => all("one", name(self.dice.pick(&["xs", "s"])), self.is_harmless(name("one"))),
                2 | 3 => {
                    let is_other = binary(n(first), "!=", self.number(5));
                    pairwise("rows", binary(is_other, "or", self.is_harmless(n(second))))
                }
                4 => {
                    let is_other = binary(name(first), "!=", Expr::Int(3));
                    pairwise("xs", binary(is_other, "or", self.is_harmless(name(second))))
                }
                5 => {
                    let filter = Some(binary(n("other"), ">=", name("c")));
                    let binder = Binder { name: "other".into(), over: name("rows"), filter };
                    all("one", Expr::Collect(binder.into(), n("other").into()), self.is_harmless(name("one")))
                }
                // These two read more than the row, so a write elsewhere can break them.
                6 => all("one", name("rows"), binary(binary(n("one"), "+", Expr::Int(12)), "!=", name("b"))),
                _ => {
                    let limit = binary(Expr::Builtin("len", vec![name("xs")]), "+", Expr::Int(3));
                    all(
                        "one",
                        name("xs"),
                        binary(binary(name("one"), "%", Expr::Int(QUIET as i64)), "<", limit),
                    )
                }
            };
            self.program.invariants.push(test);
        }
    }

    /// A name of one of these types. The newest is the likeliest, so that locals get used.
    fn variable(&mut self, types: &[Ty], must_be_writable: bool) -> Option<(String, Ty)> {
        let suits = |(_, ty, is_writable): &&(String, Ty, bool)| {
            types.contains(ty) && (*is_writable || !must_be_writable)
        };
        let found: Vec<_> =
            self.names.iter().filter(suits).map(|(name, ty, _)| (name.clone(), *ty)).collect();
        let newest = found.last()?.clone();
        Some(if self.one_in(3) { newest } else { self.dice.pick(&found) })
    }

    fn read(&mut self, types: &[Ty]) -> Expr {
        Expr::Name(self.variable(types, false).unwrap().0)
    }

    fn parts(&mut self, declared: &[(&'static str, Ty)], depth: usize) -> Vec<(&'static str, Expr)> {
        let mut parts: Vec<_> = declared.iter().map(|(name, ty)| (*name, self.expr(*ty, depth))).collect();
        if self.one_in(2) {
            parts.reverse();
        }
        parts
    }

    fn call(&mut self, results: &[Ty], depth: usize) -> Option<Expr> {
        let functions =
            self.program.routines.iter().filter(|one| !one.is_operation && results.contains(&one.result));
        let found: Vec<_> = functions.map(|one| (one.name.clone(), one.params.clone())).collect();
        let (name, params) = (!found.is_empty()).then(|| self.dice.pick(&found))?;
        Some(Expr::Call(name, self.parts(&params, depth)))
    }

    /// Draws a binder, and then `body` with its name in sight.
    fn bound<T>(&mut self, has_filter: bool, depth: usize, body: impl FnOnce(&mut Self) -> T) -> (Binder, T) {
        let (over, ty) = match self.one_in(3) {
            true => (Expr::Builtin("take", vec![self.read(&[Ty::Table]), Expr::Int(4)]), Ty::Row),
            false => (self.read(&[Ty::List, Ty::Set]), Ty::Int),
        };
        let name = self.new_name();
        self.names.push((name.clone(), ty, false));
        let filter = has_filter.then(|| self.expr(Ty::Bool, depth));
        let body = body(self);
        self.names.pop();
        (Binder { name, over, filter }, body)
    }

    /// A value of the type's shape. It may well be out of range, or hold a repeat.
    fn expr(&mut self, ty: Ty, depth: usize) -> Expr {
        let inner = depth.saturating_sub(1);
        let choice = self.dice.below(if depth == 0 { 2 } else { 8 });
        match (ty, choice) {
            (Ty::Small, _) if !self.one_in(4) => {
                let number = binary(self.int(depth), "+", self.number(SMALL as usize));
                binary(number, "%", Expr::Int(SMALL + self.dice.pick(&[1, 1, 1, 9])))
            }
            (Ty::Int | Ty::Small, _) => self.int(depth),
            (Ty::Text, 0) => Expr::Text(format!("k{}", self.dice.below(self.keys))),
            (Ty::Text, _) => {
                let position = binary(self.int(inner), "%", Expr::Int(self.keys as i64));
                Expr::Index(name("ids").into(), position.into())
            }
            (Ty::Bool, 0 | 1) => {
                let parity =
                    binary(binary(name(self.dice.pick(&["a", "b"])), "+", self.int(0)), "%", Expr::Int(3));
                binary(parity, self.dice.pick(&["==", "!="]), Expr::Int(0))
            }
            (Ty::Bool, 2) => {
                binary(self.expr(ty, inner), self.dice.pick(&["and", "or"]), self.expr(ty, inner))
            }
            (Ty::Bool, 3) => binary(self.read(&[Ty::Table]), "has", self.expr(Ty::Text, inner)),
            (Ty::Bool, 4) => binary(self.read(&[Ty::List, Ty::Set]), "has", self.int(inner)),
            (Ty::Bool, 5) => {
                let (binder, test) = self.bound(false, inner, |author| author.expr(Ty::Bool, depth));
                Expr::Quantified(self.dice.pick(&["any", "all"]), binder.into(), test.into())
            }
            (Ty::Bool, _) => binary(self.int(depth), self.dice.pick(&["<", ">="]), self.int(inner)),
            (Ty::Pair | Ty::Set | Ty::Table, 7) => {
                self.call(&[ty], inner).unwrap_or_else(|| self.read(&[ty]))
            }
            (Ty::Pair, 0) | (Ty::Table, 0 | 1) | (Ty::Set, 0 | 2) | (Ty::Counts | Ty::Texts, _) => {
                self.read(&[ty])
            }
            (Ty::Pair | Ty::Row, _) => Expr::Record(ty, self.parts(ty.fields(), depth)),
            (Ty::Table, 2) => binary(self.read(&[ty]), "+", Expr::List(vec![self.expr(Ty::Row, inner)])),
            (Ty::Table, 3) => Expr::Builtin("drop", vec![self.read(&[ty]), Expr::Int(1)]),
            (Ty::Table, _) => Expr::Builtin("reverse", vec![self.read(&[ty])]),
            (_, 0) => self.read(&[Ty::List, Ty::Set]),
            (_, 1 | 3) => Expr::List(vec![self.int(inner), self.int(inner)]),
            (_, 4) => binary(self.read(&[Ty::List, Ty::Set]), "+", Expr::List(vec![self.int(inner)])),
            _ => self.collect(inner),
        }
    }

    fn collect(&mut self, depth: usize) -> Expr {
        let (binder, body) = self.bound(true, depth, |author| author.int(depth + 1));
        Expr::Collect(binder.into(), body.into())
    }

    fn int(&mut self, depth: usize) -> Expr {
        let inner = depth.saturating_sub(1);
        let tick = Expr::Call("tick".into(), Vec::new());
        match self.dice.below(if depth == 0 { 6 } else { 18 }) {
            0 => self.number(20),
            1 | 2 => self.read(&[Ty::Int, Ty::Small]),
            3 => match self.variable(&[Ty::Pair, Ty::Row], false).unwrap() {
                (pair, Ty::Pair) => member(name(&pair), self.dice.pick(&["x", "y"])),
                (row, _) => member(name(&row), "n"),
            },
            4 if depth > 0 => member(Expr::Record(Ty::Pair, self.parts(Ty::Pair.fields(), inner)), "x"),
            4 => name("a"),
            5..=7 => tick,
            8 | 9 => self.call(&[Ty::Int, Ty::Small], inner).unwrap_or(tick),
            10 | 11 => {
                binary(self.int(inner), self.dice.pick(&["+", "+", "-", "-", "*", "/", "%"]), self.int(inner))
            }
            12 => Expr::If([self.expr(Ty::Bool, inner), self.int(inner), self.int(inner)].into()),
            13 => Expr::Builtin(self.dice.pick(&["len", "sum", "last"]), vec![self.collect(inner)]),
            14 => Expr::Builtin("len", vec![self.read(&[Ty::Set, Ty::Table])]),
            15 => {
                let found = Expr::Index(self.read(&[Ty::Counts]).into(), self.expr(Ty::Text, inner).into());
                binary(found, "??", self.int(inner))
            }
            _ => member(Expr::Index(self.read(&[Ty::Table]).into(), self.expr(Ty::Text, inner).into()), "n"),
        }
    }

    fn block(&mut self, result: Ty, depth: usize) -> Vec<Stmt> {
        let outer = self.names.len();
        let body = (0..=self.dice.below(2)).map(|_| self.statement(result, depth)).collect();
        self.names.truncate(outer);
        body
    }

    fn statement(&mut self, result: Ty, depth: usize) -> Stmt {
        match self.dice.below(14) {
            0..=2 => self.local(),
            3 | 4 if depth > 0 => {
                let (binder, body) = self.bound(true, 1, |author| author.block(result, depth - 1));
                Stmt::For(binder, body)
            }
            5 if depth > 0 => {
                Stmt::If(self.expr(Ty::Bool, 1), self.block(result, depth - 1), self.block(result, depth - 1))
            }
            6 if self.one_in(3) => Stmt::Require(self.expr(Ty::Bool, 1)),
            6 => Stmt::If(self.expr(Ty::Bool, 0), vec![Stmt::Return(self.expr(result, 1))], Vec::new()),
            7 if depth > 0 => Stmt::If(self.expr(Ty::Bool, 0), self.write_and_move_up(), Vec::new()),
            _ => self.write(),
        }
    }

    /// Writes a member, and then removes the one before it, so that its position changes.
    fn write_and_move_up(&mut self) -> Vec<Stmt> {
        let value = self.expr(Ty::Small, 0);
        let (root, key, field, first) = match self.one_in(2) {
            true => ("xs", Expr::Int(1), None, Expr::Index(name("xs").into(), Expr::Int(0).into())),
            false => ("rows", Expr::Text("k4".into()), Some("n"), Expr::Text("k0".into())),
        };
        let place = Place { root: root.into(), key: Some(key), field };
        vec![Stmt::Set(place, "=", value), Stmt::Remove(root.into(), first)]
    }

    fn local(&mut self) -> Stmt {
        let ty = self.dice.pick(&[Ty::Small, Ty::Small, Ty::Pair, Ty::Set, Ty::Table, Ty::Counts]);
        let is_declared = !self.one_in(3);
        let value = if is_declared || ty == Ty::Pair { self.expr(ty, 1) } else { self.read(&[ty]) };
        let name = self.new_name();
        self.names.push((name.clone(), ty, true));
        Stmt::Let { name, ty, is_declared, value }
    }

    fn write(&mut self) -> Stmt {
        let types = [Ty::Int, Ty::Small, Ty::Pair, Ty::List, Ty::Set, Ty::Table, Ty::Counts];
        let wanted = if self.one_in(4) { &[Ty::Table][..] } else { &types };
        let (root, ty) = self.variable(wanted, true).unwrap();
        let sign = self.dice.pick(&["=", "=", "+=", "+=", "-="]);
        let place = |key, field| Place { root: root.clone(), key, field };
        match (ty, self.dice.below(6)) {
            (Ty::Int | Ty::Small, _) => Stmt::Set(place(None, None), sign, self.expr(ty, 1)),
            (Ty::Pair | Ty::List | Ty::Set | Ty::Table, 0) | (Ty::Pair, 1) => {
                Stmt::Set(place(None, None), "=", self.expr(ty, 1))
            }
            (Ty::Pair, _) => Stmt::Set(place(None, Some(self.dice.pick(&["x", "y"]))), sign, self.int(1)),
            (Ty::Table | Ty::Counts, 1) => Stmt::Remove(root, self.expr(Ty::Text, 1)),
            (Ty::Table, 2) if self.one_in(2) => Stmt::Add(root, self.expr(Ty::Row, 1)),
            (Ty::Table, 2) => {
                let key = self.expr(Ty::Text, 0);
                let row = Expr::Record(Ty::Row, vec![("id", key.clone()), ("n", self.expr(Ty::Small, 1))]);
                Stmt::Set(place(Some(key), None), "=", row)
            }
            (Ty::Table, _) => {
                Stmt::Set(place(Some(self.expr(Ty::Text, 1)), Some("n")), sign, self.expr(Ty::Small, 1))
            }
            (Ty::Counts, _) => {
                Stmt::Set(place(Some(self.expr(Ty::Text, 0)), None), sign, self.expr(Ty::Small, 1))
            }
            (_, 1) => Stmt::Remove(root, self.int(0)),
            (Ty::List, 2) => Stmt::Set(place(Some(self.number(4)), None), sign, self.int(1)),
            (_, 2) => Stmt::Set(place(None, None), "+=", Expr::List(vec![self.int(1)])),
            _ => Stmt::Add(root, self.int(1)),
        }
    }
}
