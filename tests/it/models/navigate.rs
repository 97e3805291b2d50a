//! The navigate contract, modelled from its English prompt alone.

use serde_json::{Value, json};

pub fn answer(_initial: &Value, steps: &[Value]) -> Value {
    let (question, directions) = steps.split_last().unwrap();
    assert_eq!(question["fn"], "is_back");
    json!({"answer": end_of(directions) == (0, 0)})
}

/// The paces east and north of the start, for a walker who begins by facing north.
pub fn end_of(directions: &[Value]) -> (i64, i64) {
    let (mut east, mut north) = (0, 0);
    let mut bearing = 0;
    for step in directions {
        let args = &step["args"];
        let degrees = match args["way"].as_str().or(args["side"].as_str()) {
            Some("forward") => 0,
            Some("right") => 90,
            Some("backward") | None => 180,
            Some("left") => 270,
            Some(other) => panic!("unknown direction {other}"),
        };
        match step["op"].as_str().unwrap() {
            "turn" | "turn_around" => bearing += degrees,
            "walk" | "sidestep" => {
                let paces = args["paces"].as_i64().unwrap();
                match (bearing + degrees) % 360 {
                    0 => north += paces,
                    90 => east += paces,
                    180 => north -= paces,
                    _ => east -= paces,
                }
            }
            op => panic!("unknown step {op}"),
        }
    }
    (east, north)
}
