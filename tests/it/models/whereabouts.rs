//! The whereabouts contract, modelled from its English prompt alone.
//!
//! The contract keeps what is known as the story goes. This model gathers the whole story's facts of the form
//! "these two are one place", and then searches them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Location<'a> {
    Named(&'a str),
    OfPerson(&'a str, Moment),
    OfThing(&'a str, Moment),
}

/// The number of steps that have been taken.
type Moment = usize;

pub fn answer(_initial: &Value, steps: &[Value]) -> Value {
    json!({"answer": try_answer(steps).expect("the story is impossible, or leaves the answer open")})
}

/// `None` where the story cannot have happened, or does not tell the answer.
pub fn try_answer(steps: &[Value]) -> Option<Value> {
    let (question, story) = steps.split_last().unwrap();
    let story = Story::read(story)?;
    let arg = |name: &str| question["args"][name].as_str().unwrap();
    match question["fn"].as_str().unwrap() {
        "where_is" => {
            story.names_of(Location::OfThing(arg("thing"), story.end)).first().map(|name| json!(name))
        }
        "carried_by" => {
            let carried = story.carriers.iter().filter(|(_, who)| **who == arg("who"));
            Some(carried.map(|(thing, _)| *thing).collect())
        }
        other => panic!("unknown question {other}"),
    }
}

#[derive(Default)]
struct Story<'a> {
    same_place: BTreeMap<Location<'a>, Vec<Location<'a>>>,
    carriers: BTreeMap<&'a str, &'a str>,
    end: Moment,
}

impl<'a> Story<'a> {
    fn read(steps: &'a [Value]) -> Option<Self> {
        let named =
            |key: &str| BTreeSet::from_iter(steps.iter().filter_map(|step| step["args"][key].as_str()));
        let (people, things) = (named("who"), named("thing"));
        let mut story = Story::default();
        for step in steps.iter().filter(|step| step["op"] != "remark") {
            story.take(step, &people, &things)?;
        }
        let is_consistent =
            named("place").iter().all(|place| story.names_of(Location::Named(place)).len() == 1);
        is_consistent.then_some(story)
    }

    fn take(
        &mut self,
        step: &'a Value,
        people: &BTreeSet<&'a str>,
        things: &BTreeSet<&'a str>,
    ) -> Option<()> {
        let arg = |name: &str| step["args"][name].as_str().unwrap();
        let (before, after) = (self.end, self.end + 1);
        self.end = after;
        for &who in people {
            let goes = step["op"] == "go" && arg("who") == who;
            let place = if goes { Location::Named(arg("place")) } else { Location::OfPerson(who, before) };
            self.equate(Location::OfPerson(who, after), place);
        }
        for &thing in things {
            let place = match self.carriers.get(thing) {
                Some(who) => Location::OfPerson(who, after),
                None => Location::OfThing(thing, before),
            };
            self.equate(Location::OfThing(thing, after), place);
        }
        let is_possible = match step["op"].as_str().unwrap() {
            "go" => true,
            "pick_up" => {
                self.equate(Location::OfThing(arg("thing"), after), Location::OfPerson(arg("who"), after));
                self.carriers.insert(arg("thing"), arg("who")).is_none()
            }
            "put_down" => self.carriers.remove(arg("thing")) == Some(arg("who")),
            other => panic!("unknown step {other}"),
        };
        is_possible.then_some(())
    }

    fn equate(&mut self, one: Location<'a>, other: Location<'a>) {
        self.same_place.entry(one).or_default().push(other);
        self.same_place.entry(other).or_default().push(one);
    }

    fn names_of(&self, location: Location<'a>) -> Vec<&'a str> {
        let mut reached = BTreeSet::new();
        let mut waiting = vec![location];
        while let Some(next) = waiting.pop() {
            if reached.insert(next) {
                waiting.extend(self.same_place.get(&next).into_iter().flatten());
            }
        }
        let name = |location| if let Location::Named(name) = location { Some(name) } else { None };
        reached.into_iter().filter_map(name).collect()
    }
}
