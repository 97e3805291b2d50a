//! Random sound phrasebooks are accepted, and each is refused once it is spoiled.
//!
//! `SCENC_PROGRAMS=FROM..TO` tries other seeds than those of the ordinary run.

use serde_json::json;

use super::suite;
use crate::support::{Dice, Sandbox, seeds};

/// A type, values of it, and ways to print the variable `$` that lose nothing.
struct Kind {
    ty: &'static str,
    values: &'static [&'static str],
    printers: &'static [&'static str],
}

const NUMBER: Kind = Kind {
    ty: "int(0..99)",
    values: &["17", "23", "48"],
    printers: &[
        "{{ $ }}",
        "{{ $ | string }}",
        "{{ 2 * $ }} halves",
        "{{ $ // 10 }}.{{ $ % 10 }}",
        "{{ 'a dozen' if $ == 12 else $ }}",
    ],
};
const COLOUR: Kind = Kind {
    ty: "Colour",
    values: &["red", "blue"],
    printers: &["{{ $ | bare }}", "{{ $ | bare | upper }}", "the {{ $ | bare }} one", "{{ $ }}"],
};
const NAME: Kind = Kind {
    ty: "Name",
    values: &["\"ann\"", "\"bob\""],
    printers: &["{{ $ | bare }}", "{{ 'dear ' ~ ($ | bare) }}", "{{ $ }}", "{{ $ | reverse }} backwards"],
};
const AMOUNT: Kind = Kind {
    ty: "Minutes",
    values: &["120", "5"],
    printers: &["{{ $ }}", "{{ $.spelled }}", "{{ $.number }} min"],
};
const LIST: Kind = Kind {
    ty: "list<int(0..99)>",
    values: &["[1, 23, 4]", "[56, 7, 8]"],
    printers: &[
        "{{ $ }}",
        "({{ $ | listed }})",
        "<{{ $ | join('/') }}>",
        "({% for x in $ %}{{ x + 1 }}; {% endfor %})",
    ],
};
const OTHERS: [Kind; 5] = [
    Kind { ty: "bool", values: &["true", "false"], printers: &["{{ $ }}", "{{ 'on' if $ else 'off' }}"] },
    Kind {
        ty: "text",
        values: &["\"a b\"", "\"\"", "\"x\\n\\\"y\""],
        printers: &["{{ $ }}", "{{ $ | bare }}", "{{ $ | string }}"],
    },
    Kind {
        ty: "int(0..9)?",
        values: &["null", "0", "5"],
        printers: &["{{ $ }}", "{{ 'none' if $ is none else $ }}"],
    },
    Kind {
        ty: "Point",
        values: &["{ x: 1, y: -2 }"],
        printers: &["{{ $ }}", "{{ $.x }} by {{ $.y }}", "{{ $.x + $.y }}:{{ $.y }}"],
    },
    Kind {
        ty: "map<Colour, bool>",
        values: &["{ red: true }", "{}"],
        printers: &[
            "{{ $ }}",
            "[{% for k, v in $ | items %}{{ k }} {{ 'in' if v else 'out' }}, {% endfor %}]",
        ],
    },
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Spoil {
    DropsHole,
    DropsHoleUnderGuard,
    DropsHoleUnderIf,
    MergesMembers,
    MergesNames,
    MergesUnits,
    JoinsNumbers,
    JoinsMembers,
    CutsList,
}

use Spoil::*;

const SPOILS: [Spoil; 9] = [
    DropsHole,
    DropsHoleUnderGuard,
    DropsHoleUnderIf,
    MergesMembers,
    MergesNames,
    MergesUnits,
    JoinsNumbers,
    JoinsMembers,
    CutsList,
];

/// What the template under test words.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Operation,
    Action,
    Question,
    Initial,
}

/// One template over `flag` and the variables `p0`, `p1` and so on. A spoil shows only where `flag` is `red`.
struct Case {
    place: Place,
    spoil: Spoil,
    /// For each variable: its type, its value in the written scenario, and its printer.
    variables: Vec<(&'static str, &'static str, String)>,
    separator: &'static str,
    joiners: &'static str,
}

impl Case {
    fn random(seed: u64) -> Case {
        let mut dice = Dice(seed);
        let spoil = SPOILS[seed as usize % SPOILS.len()];
        let all: Vec<&Kind> = [&NUMBER, &COLOUR, &NAME, &AMOUNT, &LIST].into_iter().chain(&OTHERS).collect();
        // The spoil falls on the first variables, and needs a printer that uses what it breaks.
        let (mut kinds, usable_printers) = match spoil {
            MergesMembers => (vec![&COLOUR], 3),
            MergesNames => (vec![&NAME], 2),
            MergesUnits => (vec![&AMOUNT], 2),
            JoinsNumbers => (vec![&NUMBER, &NUMBER], 2),
            JoinsMembers | CutsList => (vec![&LIST], usize::MAX),
            _ => (vec![dice.pick(&all)], usize::MAX),
        };
        let spoiled = kinds.len();
        kinds.extend((0..dice.below(3)).map(|_| dice.pick(&all)));
        let variable = |(at, kind): (usize, &Kind)| {
            let usable =
                if at < spoiled { usable_printers.min(kind.printers.len()) } else { kind.printers.len() };
            (
                kind.ty,
                dice.pick(kind.values),
                dice.pick(&kind.printers[..usable]).replace('$', &format!("p{at}")),
            )
        };
        let mut variables: Vec<_> = kinds.into_iter().enumerate().map(variable).collect();
        if spoil == JoinsNumbers {
            // Four digits can be cut in only one way.
            variables[0].1 = "6";
        }
        let places = [Place::Operation, Place::Action, Place::Question, Place::Initial];
        Case {
            place: dice.pick(&places[..if spoil == DropsHoleUnderGuard { 3 } else { 4 }]),
            spoil,
            variables,
            separator: dice.pick(&[" with ", ", then ", " | "]),
            joiners: dice.pick(&[
                "{}",
                "{line: '{{ step }}', between_steps: ' '}",
                "{line: '({{ number }}) {{ step }}', full_stop: ''}",
            ]),
        }
    }

    /// The text of all the variables but `flag`.
    fn holes(&self, is_spoiled: bool) -> String {
        let mut holes: Vec<String> = self.variables.iter().map(|(.., printer)| printer.clone()).collect();
        match Some(self.spoil).filter(|_| is_spoiled) {
            Some(DropsHole | DropsHoleUnderGuard) => holes[0] = "it".into(),
            Some(DropsHoleUnderIf) => {
                holes[0] = format!("{{% if flag != 'red' %}}{}{{% else %}}it{{% endif %}}", holes[0])
            }
            Some(JoinsNumbers) => holes[0] = holes[0].clone() + &holes.remove(1),
            Some(JoinsMembers) => holes[0] = "<{{ p0 | join }}>".into(),
            Some(CutsList) => holes[0] = holes[0].replace("p0", "p0[:2]"),
            _ => {}
        }
        holes.join(self.separator)
    }

    fn book(&self, is_spoiled: bool) -> String {
        let text = |is_spoiled| format!("try {} for {{{{ flag }}}}", self.holes(is_spoiled));
        let phrasings = match self.spoil {
            DropsHoleUnderGuard => json!([
                {"when": "flag != 'red'", "text": text(false)},
                {"when": "flag == 'red'", "text": format!("test {} as usual", self.holes(is_spoiled))},
            ]),
            _ => json!(text(is_spoiled)),
        };
        let section = match self.place {
            Place::Operation => format!("operations: {{tick: tick, target: {phrasings}}}"),
            Place::Action => {
                format!("operations: {{tick: tick, order: 'please {{{{ job }}}}', target: {phrasings}}}")
            }
            Place::Question => format!("operations: {{tick: tick}}\nquestions: {{target: {phrasings}}}"),
            Place::Initial => format!(
                "operations: {{tick: tick}}\nlayout: '{{{{ preamble }}}} {{{{ instruction }}}}'\ninitial: {}",
                json!(text(is_spoiled) + " after {{ ticks }}.")
            ),
        };
        let word = |spoil: Spoil, sound: &'static str, merged: &'static str| {
            if is_spoiled && self.spoil == spoil { merged } else { sound }
        };
        format!(
            "{section}\njoiners: {}\nvalues: {{red: rouge, blue: {}, ann: Anna, bob: {}}}\nunits: {{minute: mins, hour: {}}}",
            self.joiners,
            word(MergesMembers, "bleu", "rouge"),
            word(MergesNames, "Bert", "Anna"),
            word(MergesUnits, "hrs", "mins"),
        )
    }

    /// Without `is_written`, no scenario reaches the template and only `generate` can.
    fn suite(&self, is_spoiled: bool, is_written: bool) -> Sandbox {
        let each = |write: &dyn Fn(usize, &str, &str) -> String| -> String {
            self.variables
                .iter()
                .enumerate()
                .map(|(at, (ty, value, _))| format!(", {}", write(at, ty, value)))
                .collect()
        };
        let header = format!("target(flag: Colour{})", each(&|at, ty, _| format!("p{at}: {ty}")));
        let call = format!("target(red{})", each(&|_, _, value| value.into()));
        let drawn = format!("target(any{})", each(&|_, _, _| "any".into()));
        let (declaration, step, moves) = match self.place {
            Place::Operation => (format!("op {header} {{}}"), call, format!("3: {drawn}")),
            Place::Action => (
                format!("actions Job {{ {header} {{}} }}\nop order(job: Job) {{ run job }}"),
                format!("order({call})"),
                format!("3: order({drawn})"),
            ),
            Place::Question => {
                (format!("fn {header} -> int = ticks"), format!("ask {call}"), format!("1: ask {drawn}"))
            }
            Place::Initial => (
                format!(
                    "state {{ flag: Colour = red{} }}",
                    each(&|at, ty, value| format!("p{at}: {ty} = {value}"))
                ),
                "tick()".into(),
                format!("initial {{ flag: any{} }}", each(&|at, _, _| format!("p{at}: any"))),
            ),
        };
        let declarations = format!(
            "state {{ ticks: int = 0 }}\nop tick() {{ set ticks += 1 }}\n{declaration}\n\
             generate {{\npool Name = [\"ann\", \"bob\", \"cy\"]\n1: tick()\n{moves}\n}}"
        );
        let sandbox = suite(&declarations, &self.book(is_spoiled), &format!("tick()\n{step}"));
        if !is_written {
            let source = sandbox.read("suite/main.scn");
            sandbox.write("suite/main.scn", &source[..source.find("scenario s").unwrap()]);
        }
        sandbox
    }
}

#[test]
fn every_sound_book_is_accepted_and_every_spoiled_one_refused() {
    for seed in seeds(0..72) {
        let case = Case::random(seed);
        let expect = |sandbox: &Sandbox, command: &str, is_refused: bool| {
            let output = sandbox.run(&format!("{command} --out out"));
            let is_as_expected = match is_refused {
                true => {
                    output.status == Some(1)
                        && output.stderr.contains("read alike")
                        && !sandbox.path("out").exists()
                }
                false => output.status == Some(0),
            };
            let [source, book] = ["suite/main.scn", "suite/templates/en.yaml"].map(|name| sandbox.read(name));
            assert!(
                is_as_expected,
                "seed {seed}, {:?}, `{command}`:\n{}\n{source}\n{book}",
                case.spoil, output.stderr
            );
        };
        let generate = format!("generate suite --count 30 --steps 2..9 --jobs 1 --seed {seed}");
        expect(&case.suite(false, true), &generate, false);
        expect(&case.suite(true, true), "build suite", true);
        expect(&case.suite(true, false), &generate, true);
    }
}
