//! The reservation contract, modelled from its English prompt alone, and wrong readings of it.

use std::collections::BTreeMap;

use serde_json::{Value, json};

pub fn answer(initial: &Value, steps: &[Value]) -> Value {
    mistaken(initial, steps, "")
}

/// The answer of a reader who makes the named mistake and no other.
pub fn mistaken(initial: &Value, steps: &[Value], mistake: &str) -> Value {
    let mut bookings = initial["bookings"].as_array().unwrap().clone();
    let mut remembered: BTreeMap<&str, (&Value, &str)> = BTreeMap::new();
    let mut decisions = Vec::new();
    for step in steps.iter().filter(|step| step["op"] != "remark" && step["op"] != "ask") {
        let request = step["args"]["request"].as_str().unwrap();
        let change = &step["args"]["change"];
        let (status, cached) = match (step["op"].as_str().unwrap(), remembered.get(request)) {
            ("propose", _) => {
                if mistake == "proposal-consumes-id" {
                    remembered.entry(request).or_insert((change, "PROPOSED"));
                }
                if mistake == "proposal-applies" {
                    carry_out(&mut bookings, change, mistake);
                }
                ("PROPOSED", None)
            }
            ("submit", Some(&(first, status))) if first == change || mistake == "ignores-payload" => {
                ("REPLAY", Some(status))
            }
            ("submit", Some(_)) => ("ID_REUSED", None),
            ("submit", None) => {
                let status = carry_out(&mut bookings, change, mistake);
                let rejected = !matches!(status, "CREATED" | "REPLACED" | "CANCELLED");
                if !(rejected && mistake == "forgets-rejections") {
                    remembered.insert(request, (change, status));
                }
                if rejected && change["op"] == "replace" && mistake == "failed-replace-drops-booking" {
                    bookings.retain(|booking| booking["id"] != change["args"]["id"]);
                }
                (status, None)
            }
            (op, _) => panic!("unknown step {op}"),
        };
        decisions.push(json!({"request": request, "status": status, "cached": cached}));
    }
    json!({"bookings": bookings, "decisions": decisions})
}

fn carry_out(bookings: &mut Vec<Value>, change: &Value, mistake: &str) -> &'static str {
    let args = &change["args"];
    let found = bookings.iter().position(|booking| booking["id"] == args["id"]);
    let stale = |booking: &Value| booking["revision"] != args["revision"] && mistake != "ignores-revision";
    let conflicts = |other: &Value| {
        let before = |a: &Value, b: &Value| int(a) < int(b) || (a == b && mistake == "closed-intervals");
        (other["id"] != args["id"] || mistake == "conflicts-with-itself")
            && (other["room"] == args["room"] || mistake == "ignores-rooms")
            && before(&other["start"], &args["end"])
            && before(&args["start"], &other["end"])
    };
    let booking = |revision: i64| {
        let (start, end) = (&args["start"], &args["end"]);
        json!({"id": args["id"], "room": args["room"], "start": start, "end": end, "revision": revision})
    };
    // The arms are in the order in which the prompt lists the statuses.
    match (change["op"].as_str().unwrap(), found) {
        ("create" | "replace", _) if int(&args["start"]) >= int(&args["end"]) => "INVALID",
        ("create", Some(_)) => "EXISTS",
        ("replace" | "cancel", None) => "NOT_FOUND",
        ("replace" | "cancel", Some(index)) if stale(&bookings[index]) => "STALE_REVISION",
        ("create" | "replace", _) if bookings.iter().any(conflicts) => "CONFLICT",
        ("create", None) => {
            bookings.push(booking(1));
            "CREATED"
        }
        ("replace", Some(index)) => {
            bookings[index] = booking(int(&bookings[index]["revision"]) + 1);
            "REPLACED"
        }
        ("cancel", Some(index)) => {
            bookings.remove(index);
            "CANCELLED"
        }
        (op, _) => panic!("unknown change {op}"),
    }
}

fn int(value: &Value) -> i64 {
    value.as_i64().unwrap()
}
