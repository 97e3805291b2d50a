//! The false-belief contract, modelled from its English prompt alone.
//!
//! The contract looks back through a log of moves. This model keeps no log: each person has a picture of the
//! world, with a picture of each other person's picture in it, and a step is told to those who see it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

/// The real world, and two levels of belief inside it.
const DEPTH: usize = 2;

struct Picture<'a> {
    places: BTreeMap<&'a str, &'a str>,
    minds: BTreeMap<&'a str, Picture<'a>>,
}

impl<'a> Picture<'a> {
    fn at_the_start(initial: &'a Value, depth: usize) -> Self {
        let places = initial["first_places"].as_object().unwrap().iter();
        Picture {
            places: places.map(|(thing, container)| (thing.as_str(), container.as_str().unwrap())).collect(),
            minds: people(initial)
                .filter(|_| depth > 0)
                .map(|who| (who, Picture::at_the_start(initial, depth - 1)))
                .collect(),
        }
    }

    /// The secret watcher is in no picture but the real one.
    fn see_move(&mut self, thing: &'a str, to: &'a str, room: &BTreeSet<&str>, watcher: Option<&str>) {
        self.places.insert(thing, to);
        for (&who, mind) in &mut self.minds {
            if room.contains(who) || watcher == Some(who) {
                mind.see_move(thing, to, room, None);
            }
        }
    }
}

fn people(initial: &Value) -> impl Iterator<Item = &str> {
    initial["people"].as_array().unwrap().iter().map(|who| who.as_str().unwrap())
}

pub fn answer(initial: &Value, steps: &[Value]) -> Value {
    let mut world = Picture::at_the_start(initial, DEPTH);
    let mut room: BTreeSet<&str> = people(initial).collect();
    for step in steps {
        let arg = |name: &str| step["args"][name].as_str().unwrap();
        match step["op"].as_str().unwrap() {
            "leave" => _ = room.remove(arg("who")),
            "enter" => _ = room.insert(arg("who")),
            "move" => world.see_move(arg("thing"), arg("to"), &room, None),
            "move_watched" => world.see_move(arg("thing"), arg("to"), &room, Some(arg("watcher"))),
            "ask" => {
                let picture = match step["fn"].as_str().unwrap() {
                    "where_is" => &world,
                    "thinks" => &world.minds[arg("who")],
                    "thinks_other_thinks" => &world.minds[arg("who")].minds[arg("other")],
                    question => panic!("unknown question {question}"),
                };
                return json!({"answer": picture.places[arg("thing")]});
            }
            "remark" => {}
            op => panic!("unknown step {op}"),
        }
    }
    panic!("no question was asked")
}
