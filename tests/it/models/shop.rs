//! `shop`, modelled from its English rules and tool descriptions, and wrong readings of it.

use serde_json::{Value, json};

use super::tables::{find, put, row_mut, rows};
use crate::support::text;

pub fn answer(initial: &Value, steps: &[Value]) -> Value {
    let mut state = initial.clone();
    let decisions: Vec<Value> = steps.iter().filter_map(|step| take(&mut state, step, "")).collect();
    json!({"customers": state["customers"], "orders": state["orders"], "decisions": decisions})
}

/// One step, as taken by a reader who makes the named mistake and no other. An event has no result.
pub fn take(state: &mut Value, step: &Value, mistake: &str) -> Option<Value> {
    let args = &step["args"];
    let (status, refund) = match text(&step["op"]) {
        "redirect_all" => (redirect_all(state, args, mistake), 0),
        kind @ ("cancel" | "send_back" | "quote" | "redirect") => match refusal(state, kind, args, mistake) {
            Some(status) => (status, 0),
            None => grant(state, kind, args, mistake),
        },
        event => {
            happen(state, event, args);
            return None;
        }
    };
    Some(json!({"status": status, "refund": refund}))
}

fn happen(state: &mut Value, event: &str, args: &Value) {
    let today = state["today"].clone();
    match event {
        "pass_days" => state["today"] = (0..int(&args["days"])).fold(today, |day, _| day_after(&day)),
        "ship" => row_mut(&mut state["orders"], &args["order"])["stage"] = "shipped".into(),
        "arrive" => {
            let order = row_mut(&mut state["orders"], &args["order"]);
            order["stage"] = "delivered".into();
            order["delivered_on"] = today;
        }
        "place" => {
            let mut order =
                json!({"id": args["order"], "stage": "pending", "delivered_on": null, "card_refund": 0});
            for key in ["customer", "price", "shipping", "final_sale", "paid_with", "address"] {
                order[key] = args[key].clone();
            }
            put(&mut state["orders"], "id", order);
        }
        other => panic!("unknown step {other}"),
    }
}

/// The checks are in the order in which the rules list them.
fn refusal(state: &Value, kind: &str, args: &Value, mistake: &str) -> Option<&'static str> {
    let Some(order) = find(&state["orders"], "id", &args["order"]) else { return Some("NOT_FOUND") };
    let is_return = matches!(kind, "send_back" | "quote");
    let is_faulty = args["reason"] == "faulty" && mistake != "refuses-faulty-final-sale";
    match text(&order["stage"]) {
        _ if order["customer"] != args["customer"] && mistake != "serves-anyone" => Some("NOT_YOURS"),
        "cancelled" | "returned" if mistake != "refunds-twice" => Some("ALREADY_REFUNDED"),
        "shipped" if !is_return && mistake != "changes-shipped-orders" => Some("ALREADY_SHIPPED"),
        "delivered" if !is_return => Some("ALREADY_SHIPPED"),
        _ if !is_return => None,
        "pending" | "shipped" | "cancelled" => Some("NOT_DELIVERED"),
        _ if text(&state["today"]) > text(&last_day(state, order, mistake)) => Some("TOO_LATE"),
        _ if order["final_sale"] == true && !is_faulty && mistake != "ignores-final-sale" => {
            Some("FINAL_SALE")
        }
        _ => None,
    }
}

/// The last day on which a delivered order can be returned.
pub fn last_day(state: &Value, order: &Value, mistake: &str) -> Value {
    let is_gold = find(&state["customers"], "id", &order["customer"]).unwrap()["tier"] == "gold";
    let window = if is_gold && mistake != "ignores-gold" { 30 } else { 14 };
    let window =
        window + i64::from(mistake == "allows-a-day-more") - i64::from(mistake == "refuses-the-last-day");
    (0..window).fold(order["delivered_on"].clone(), |day, _| day_after(&day))
}

fn grant(state: &mut Value, kind: &str, args: &Value, mistake: &str) -> (&'static str, i64) {
    let order = row_mut(&mut state["orders"], &args["order"]);
    let refund = refund(order, &args["reason"], mistake);
    let (status, stage) = match kind {
        "redirect" => {
            order["address"] = args["address"].clone();
            return ("REDIRECTED", 0);
        }
        "quote" if mistake != "acts-on-a-question" => return ("QUOTED", refund),
        "quote" => ("QUOTED", "returned"),
        "send_back" => ("RETURNED", "returned"),
        _ => ("CANCELLED", "cancelled"),
    };
    order["stage"] = stage.into();
    let wants_credit = args["wish"] == "to_credit" && mistake != "ignores-the-wish";
    let was_a_gift = order["paid_with"] == "gift_card" && mistake != "cashes-out-gift-cards";
    if wants_credit || was_a_gift {
        let owner = order["customer"].clone();
        raise(&mut row_mut(&mut state["customers"], &owner)["credit"], refund);
    } else {
        raise(&mut order["card_refund"], refund);
    }
    (status, refund)
}

fn refund(order: &Value, reason: &Value, mistake: &str) -> i64 {
    let price = int(&order["price"]);
    if reason != "unwanted" {
        return if mistake == "keeps-shipping" { price } else { price + int(&order["shipping"]) };
    }
    let fee = if mistake == "rounds-fee-up" { price - price * 85 / 100 } else { price * 15 / 100 };
    price - if mistake == "ignores-highest-fee" { fee } else { fee.min(2000) }
}

fn redirect_all(state: &mut Value, args: &Value, mistake: &str) -> &'static str {
    let mut status = "NOTHING_PENDING";
    for order in state["orders"].as_array_mut().unwrap() {
        let is_open = match text(&order["stage"]) {
            "shipped" => mistake == "changes-shipped-orders",
            "cancelled" | "returned" => mistake == "refunds-twice",
            stage => stage == "pending",
        };
        if is_open && order["customer"] == args["customer"] {
            order["address"] = args["address"].clone();
            status = "REDIRECTED";
        }
    }
    status
}

pub fn call(state: &mut Value, tool: &str, args: &Value) -> Value {
    match tool {
        "get_today" => return state["today"].clone(),
        "get_customer" => return json!(find(&state["customers"], "id", &args["customer"])),
        "get_order" => return json!(find(&state["orders"], "id", &args["order"])),
        "list_orders" => {
            let is_theirs = |order: &&Value| order["customer"] == args["customer"];
            return rows(&state["orders"]).iter().filter(is_theirs).cloned().collect();
        }
        "set_stage" => row_mut(&mut state["orders"], &args["order"])["stage"] = args["stage"].clone(),
        "set_address" => row_mut(&mut state["orders"], &args["order"])["address"] = args["address"].clone(),
        "refund_to_card" => {
            raise(&mut row_mut(&mut state["orders"], &args["order"])["card_refund"], int(&args["amount"]))
        }
        "add_credit" => {
            raise(&mut row_mut(&mut state["customers"], &args["customer"])["credit"], int(&args["amount"]))
        }
        other => panic!("unknown tool {other}"),
    }
    Value::Null
}

/// Unlike the reference solution, these pay first, and in two parts.
pub fn calls_between(before: &Value, after: &Value) -> Vec<(&'static str, Value)> {
    let mut calls = Vec::new();
    for (tool, table, key, field) in [
        ("add_credit", "customers", "customer", "credit"),
        ("refund_to_card", "orders", "order", "card_refund"),
    ] {
        for (old, new) in rows(&before[table]).iter().zip(rows(&after[table])) {
            let paid = int(&new[field]) - int(&old[field]);
            let parts = [paid / 2, paid - paid / 2].into_iter().filter(|amount| *amount > 0);
            calls.extend(parts.map(|amount| (tool, json!({key: new["id"], "amount": amount}))));
        }
    }
    for (old, new) in rows(&before["orders"]).iter().zip(rows(&after["orders"])) {
        for (tool, field) in [("set_stage", "stage"), ("set_address", "address")] {
            if old[field] != new[field] {
                calls.push((tool, json!({"order": new["id"], field: new[field]})));
            }
        }
    }
    calls
}

/// Dates have leading zeros, so they compare as texts.
pub fn day_after(date: &Value) -> Value {
    let parts: Vec<u32> = text(date).split('-').map(|part| part.parse().unwrap()).collect();
    let [year, month, day] = parts[..] else { panic!("{date} is no date") };
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let length = match month {
        2 => 28 + u32::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    let (year, month, day) = match (month, day == length) {
        (12, true) => (year + 1, 1, 1),
        (_, true) => (year, month + 1, 1),
        _ => (year, month, day + 1),
    };
    format!("{year}-{month:02}-{day:02}").into()
}

fn raise(amount: &mut Value, by: i64) {
    *amount = (int(amount) + by).into();
}

fn int(value: &Value) -> i64 {
    value.as_i64().unwrap()
}
