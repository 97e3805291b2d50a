//! A story is accepted just when it can have happened and tells its answer.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::copy_with;
use crate::models::{self, whereabouts::try_answer};
use crate::support::{Dice, Sandbox, text};

/// `check` shows no more errors than a hundred.
const REFUSED: usize = 90;
const ACCEPTED: usize = 400;

/// Names from outside the pools are tested in every language of a suite, which is slow.
fn english_copy_with(suite: &str, scenarios: &str) -> Sandbox {
    let sandbox = copy_with(suite, scenarios);
    sandbox.replace("copy/suite.yaml", "[en, zh, mixed, de, es, ja, ru]", "[en]");
    sandbox
}

/// People pick up and put down in turn, with no regard to where they are. Few of them ever say where they go.
fn random_story(dice: &mut Dice) -> Vec<Value> {
    let mut carriers = BTreeMap::new();
    let mut steps = Vec::new();
    for _ in 0..6 + dice.below(8) {
        let who = dice.pick(&["Ada", "Ben", "Cy", "Di"]);
        let thing = dice.pick(&["pen", "map", "jar"]);
        steps.push(if dice.below(5) == 0 {
            json!({"op": "go", "args": {"who": who, "place": dice.pick(&["shed", "loft", "porch"])}})
        } else if let Some(carrier) = carriers.remove(thing) {
            json!({"op": "put_down", "args": {"who": carrier, "thing": thing}})
        } else {
            carriers.insert(thing, who);
            json!({"op": "pick_up", "args": {"who": who, "thing": thing}})
        });
    }
    steps.push(json!({"op": "ask", "fn": "where_is", "args": {"thing": "pen"}}));
    steps
}

/// One line for each story that the model answers, or for each that it does not.
fn scenarios(are_answered: bool, count: usize) -> String {
    let step = |step: &Value| match (text(&step["op"]), &step["args"]) {
        ("ask", args) => format!("ask where_is({})", args["thing"]),
        ("go", args) => format!("go({}, {})", args["who"], args["place"]),
        (op, args) => format!("{op}({}, {})", args["who"], args["thing"]),
    };
    let line = |(number, story): (usize, Vec<Value>)| {
        let steps: Vec<String> = story.iter().map(step).collect();
        format!("scenario random-{number} {{ family random; {} }}\n", steps.join("; "))
    };
    let mut dice = Dice(14);
    let stories = std::iter::repeat_with(|| random_story(&mut dice));
    stories
        .filter(|story| try_answer(story).is_some() == are_answered)
        .take(count)
        .enumerate()
        .map(line)
        .collect()
}

#[test]
fn whatever_can_be_deduced_is() {
    let sandbox = english_copy_with("whereabouts", &scenarios(true, ACCEPTED));
    sandbox.ok("build copy --out release");
    assert!(models::agree(&sandbox, "release", "whereabouts") > ACCEPTED);
}

#[test]
fn an_open_question_or_a_contradiction_is_refused() {
    let output =
        english_copy_with("whereabouts", &scenarios(false, REFUSED)).run("check copy --json").with_status(1);
    assert_eq!(output.json()["diagnostics"].as_array().unwrap().len(), REFUSED);
    assert!(output.stdout.contains("story_tells_where") && output.stdout.contains("could_be_one_place"));
}

#[test]
fn a_thing_has_one_carrier() {
    for (steps, requirement) in [
        (r#"pick_up("Ada", "pen"); pick_up("Ben", "pen")"#, "not it.is_carried"),
        (r#"pick_up("Ada", "pen"); put_down("Ben", "pen")"#, "carried_by(who) has thing"),
    ] {
        let scenario = format!(r#"scenario bad {{ family bad; {steps}; ask carried_by("Ben") }}"#);
        english_copy_with("whereabouts", &scenario).refused("build copy --out release", &[requirement]);
    }
}

#[test]
fn a_belief_is_asked_only_of_people_in_a_possible_story() {
    let cases = [
        (r#"leave("Ada"); move("Ada", "pen", "tin"); ask where_is("pen")"#, "is_in_room(who)"),
        (r#"enter("Ada"); ask where_is("pen")"#, "outside has who"),
        (r#"move_watched("Ada", "pen", "tin", "Ben"); ask where_is("pen")"#, "outside has watcher"),
        (r#"move("Ada", "pen", "jar"); ask where_is("pen")"#, "where_is(thing) != to"),
        (r#"leave("Ada"); ask thinks("Cy", "pen")"#, "people has who"),
        (r#"leave("Ada"); ask thinks_other_thinks("Ada", "Ada", "pen")"#, "who != other"),
    ];
    let start = r#"initial { people: ["Ada", "Ben"], first_places: { "pen": "jar" } }"#;
    let scenario =
        |(number, (steps, _))| format!("scenario bad-{number} {{ family bad; {start}; {steps} }}\n");
    let scenarios: String = cases.into_iter().enumerate().map(scenario).collect();
    english_copy_with("false-belief", &scenarios)
        .refused("build copy --out release", &cases.map(|(_, requirement)| requirement));
}
