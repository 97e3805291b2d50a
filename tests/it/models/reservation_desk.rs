//! `reservation-desk`, modelled from its English rules and tool descriptions, and wrong readings of it.

use serde_json::{Value, json};

use super::tables::{find, put, remove, rows};
use crate::support::text;

pub fn answer(initial: &Value, steps: &[Value]) -> Value {
    let mut state = initial.clone();
    let decisions: Vec<Value> = steps.iter().filter_map(|step| take(&mut state, step, "")).collect();
    json!({"bookings": state["bookings"], "decisions": decisions})
}

/// One step, as taken by a reader who makes the named mistake and no other.
pub fn take(state: &mut Value, step: &Value, mistake: &str) -> Option<Value> {
    let request = &step["args"]["request"];
    let change = &step["args"]["change"];
    let entry = |status| json!({"request": request, "change": change, "status": status});
    let decision = |status| Some(json!({"status": status, "cached": null}));
    let logged = find(&state["log"], "request", request).cloned();
    match (text(&step["op"]), logged.filter(|_| mistake != "never-reads-the-log")) {
        ("propose", logged) => {
            if mistake == "proposal-consumes-id" && logged.is_none() {
                put(&mut state["log"], "request", entry("PROPOSED"));
            }
            if mistake == "proposal-applies" {
                carry_out(&mut state["bookings"], change, mistake);
            }
            decision("PROPOSED")
        }
        ("submit", Some(logged)) if logged["change"] == *change || mistake == "ignores-payload" => {
            Some(json!({"status": "REPLAY", "cached": logged["status"]}))
        }
        ("submit", Some(_)) => decision("ID_REUSED"),
        ("submit", None) => {
            let status = carry_out(&mut state["bookings"], change, mistake);
            let is_rejected = !matches!(status, "CREATED" | "REPLACED" | "CANCELLED");
            if !(is_rejected && mistake == "forgets-rejections") {
                put(&mut state["log"], "request", entry(status));
            }
            if is_rejected && change["op"] == "replace" && mistake == "failed-replace-drops-booking" {
                remove(&mut state["bookings"], "id", &change["args"]["id"]);
            }
            decision(status)
        }
        (op, _) => panic!("unknown step {op}"),
    }
}

fn carry_out(bookings: &mut Value, change: &Value, mistake: &str) -> &'static str {
    let args = &change["args"];
    let revision = find(bookings, "id", &args["id"]).and_then(|booking| booking["revision"].as_i64());
    // Clock times have leading zeros, so they compare as texts.
    let before = |a: &Value, b: &Value| text(a) < text(b) || (a == b && mistake == "closed-intervals");
    let conflicts = |other: &Value| {
        (other["id"] != args["id"] || mistake == "conflicts-with-itself")
            && (other["room"] == args["room"] || mistake == "ignores-rooms")
            && before(&other["start"], &args["end"])
            && before(&args["start"], &other["end"])
            && mistake != "double-books"
    };
    let booking = |revision: i64| {
        let mut booking = args.clone();
        booking["revision"] = revision.into();
        booking
    };
    // The arms are in the order in which the rules list the statuses.
    match (text(&change["op"]), revision) {
        ("create" | "replace", _) if text(&args["start"]) >= text(&args["end"]) => "INVALID",
        ("create", Some(_)) => "EXISTS",
        ("replace" | "cancel", None) => "NOT_FOUND",
        (_, Some(current)) if args["revision"] != current && mistake != "ignores-revision" => {
            "STALE_REVISION"
        }
        ("create" | "replace", _) if rows(bookings).iter().any(conflicts) => "CONFLICT",
        ("create", None) => {
            put(bookings, "id", booking(1));
            "CREATED"
        }
        ("replace", Some(current)) => {
            put(bookings, "id", booking(current + i64::from(mistake != "keeps-revision")));
            "REPLACED"
        }
        ("cancel", Some(_)) => {
            remove(bookings, "id", &args["id"]);
            "CANCELLED"
        }
        (op, _) => panic!("unknown change {op}"),
    }
}

pub fn call(state: &mut Value, tool: &str, args: &Value) -> Value {
    match tool {
        "get_booking" => return json!(find(&state["bookings"], "id", &args["id"])),
        "get_log_entry" => return json!(find(&state["log"], "request", &args["request"])),
        "list_bookings" => {
            let is_listed = |booking: &&Value| args["room"].is_null() || booking["room"] == args["room"];
            return rows(&state["bookings"]).iter().filter(is_listed).cloned().collect();
        }
        "put_booking" => put(&mut state["bookings"], "id", args.clone()),
        "delete_booking" => remove(&mut state["bookings"], "id", &args["id"]),
        "put_log_entry" => put(&mut state["log"], "request", args.clone()),
        other => panic!("unknown tool {other}"),
    }
    Value::Null
}

/// Unlike the reference solution, these log first, and delete a booking before they write it again.
pub fn calls_between(before: &Value, after: &Value) -> Vec<(&'static str, Value)> {
    let only_in = |one: &Value, other: &Value| -> Vec<Value> {
        rows(one).iter().filter(|row| !rows(other).contains(row)).cloned().collect()
    };
    let logged = only_in(&after["log"], &before["log"]).into_iter().map(|entry| ("put_log_entry", entry));
    let deleted = only_in(&before["bookings"], &after["bookings"]).into_iter();
    let written = only_in(&after["bookings"], &before["bookings"]).into_iter();
    logged
        .chain(deleted.map(|booking| ("delete_booking", json!({"id": booking["id"]}))))
        .chain(written.map(|booking| ("put_booking", booking)))
        .collect()
}
