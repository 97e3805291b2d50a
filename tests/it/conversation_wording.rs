//! What a model reads in a conversation: the system message, the user messages and the tools.

mod messages;
mod system;
mod tools;
mod warnings;

use serde_json::Value;

use crate::support::{Sandbox, text};

/// A contract with tools, an event, an operation with no result, and a question.
const GARAGE: &str = r#"
contract garage {
  symbol Car
  enum Outcome { SOLD, TOO_LONG }
  instant Day as date
  quantity Time { minute/minutes = 1, hour/hours = 60 }
  quantity Price as money "EUR"
  record Ticket { car: Car, time: Time }
  state {
    tickets: table<Ticket, car> = []
    given refunded: Price = 0.00
  }
  trace outcomes: Outcome

  fn longest() -> Time = 3 hours
  fn time_left(car: Car) -> Time = if list_tickets() has car { list_tickets()[car].time } else { 0 }

  tool list_tickets() -> table<Ticket, car> = tickets
  tool put_ticket(ticket: Ticket) { set tickets[ticket.car] = ticket }
  tool pay_back(amount: Price, day: Day) { set refunded += amount }

  event night() { set tickets = [] }

  op buy(car: Car, time: Time) -> Outcome {
    let total = time_left(car) + time
    if total > longest() { return TOO_LONG }
    put_ticket({ car, time: total })
    return SOLD
  }
  op refund(amount: Price, day: Day) { pay_back(amount, day) }
}

scenario overnight {
  family limit
  initial { tickets: [{ car: "Z9", time: 2 hours }] }
  buy("K7", 2 hours)
  night()
  buy("K7", 1 hour)
  refund(1.50, 2027-03-01)
}

scenario asked { family limit; buy("K7", 2 hours); ask time_left("K7") }
"#;

const GARAGE_BOOK: &str = r#"
rules:
  buying: A purchase gets SOLD, unless the car would have more than {{ longest() }}, which gets TOO_LONG.
operations:
  buy: buy {{ time }} for car {{ car }}
  refund: refund {{ amount }} on {{ day }}
  night: it is midnight
questions:
  time_left: How long has {{ car }} got?
tools:
  list_tickets: Lists the tickets.
  put_ticket: Stores a ticket, even one above {{ longest() }}.
  pay_back:
    text: Pays money back.
    parameters: {amount: What is paid}
"#;

/// A suite in `suite/`, in which every language has this book.
fn suite(edition: u8, languages: &[&str], source: &str, book: &str) -> Sandbox {
    let sandbox = Sandbox::with_suite(source);
    let about = "name: test\nversion: 1.0.0\nlicence: Apache-2.0";
    sandbox.write(
        "suite/suite.yaml",
        format!("edition: {edition}\n{about}\nlanguages: [{}]\n", languages.join(", ")),
    );
    languages.iter().for_each(|language| sandbox.write(&format!("suite/templates/{language}.yaml"), book));
    sandbox
}

fn garage() -> Sandbox {
    suite(2, &["en"], GARAGE, GARAGE_BOOK)
}

fn add_to(sandbox: &Sandbox, name: &str, more: &str) {
    sandbox.write(name, sandbox.read(name) + more);
}

/// The rows of `suite/`, built into `release/` with these flags.
fn rows(sandbox: &Sandbox, flags: &str) -> Vec<Value> {
    sandbox.ok(&format!("build suite --out release {flags}"));
    sandbox.rows("release")
}

fn row<'a>(rows: &'a [Value], id: &str) -> &'a Value {
    rows.iter().find(|row| row["id"] == id).unwrap_or_else(|| panic!("there is no row {id}"))
}

fn system_message<'a>(rows: &'a [Value], id: &str) -> &'a str {
    text(&row(rows, id)["preamble"])
}

fn user_messages<'a>(rows: &'a [Value], id: &str) -> Vec<&'a str> {
    row(rows, id)["turns"].as_array().unwrap().iter().map(text).collect()
}

#[track_caller]
fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}
