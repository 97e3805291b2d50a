//! The ledger contract, modelled from its English prompt alone.

use serde_json::{Value, json};

struct Ledger {
    accounts: Vec<Value>,
    holds: Vec<Value>,
}

pub fn answer(initial: &Value, steps: &[Value]) -> Value {
    let list = |name: &str| initial[name].as_array().unwrap().clone();
    let mut ledger = Ledger { accounts: list("accounts"), holds: list("holds") };
    let mut used_keys = Vec::new();
    let mut results = Vec::new();
    for step in steps {
        let args = &step["args"];
        match step["op"].as_str().unwrap() {
            "send" if used_keys.contains(&&args["key"]) => results.push("DUPLICATE"),
            "send" => {
                let status = ledger.handle(&args["request"]);
                if status == "OK" {
                    used_keys.push(&args["key"]);
                }
                results.push(status);
            }
            "advance" => {
                while let Some(index) =
                    ledger.holds.iter().position(|hold| int(&hold["expires"]) <= int(&args["to"]))
                {
                    ledger.close(index);
                }
            }
            "remark" | "ask" => {}
            op => panic!("unknown step {op}"),
        }
    }
    json!({"accounts": ledger.accounts, "holds": ledger.holds, "results": results})
}

impl Ledger {
    fn handle(&mut self, request: &Value) -> &'static str {
        let args = &request["args"];
        let (payer, payee) = (&args["payer"], &args["payee"]);
        let amount = || int(&args["amount"]);
        let open = self.holds.iter().position(|hold| hold["id"] == args["hold"]);
        match (request["op"].as_str().unwrap(), open) {
            ("transfer" | "authorise", _) if amount() > int(&self.balance(payer)["available"]) => {
                return "INSUFFICIENT_FUNDS";
            }
            ("transfer", _) => self.shift(amount(), (payer, "available"), (payee, "available")),
            ("authorise", None) => {
                self.shift(amount(), (payer, "available"), (payer, "held"));
                let (id, expires) = (&args["hold"], &args["expires"]);
                self.holds.push(json!({"id": id, "payer": payer, "payee": payee, "remaining": amount(), "expires": expires}));
            }
            ("capture" | "void", None) => return "NO_HOLD",
            ("capture", Some(index)) => {
                let hold = self.holds[index].clone();
                let remaining = int(&hold["remaining"]) - amount();
                if remaining < 0 {
                    return "EXCEEDS_HOLD";
                }
                self.shift(amount(), (&hold["payer"], "held"), (&hold["payee"], "available"));
                self.holds[index]["remaining"] = json!(remaining);
                if remaining == 0 {
                    self.close(index);
                }
            }
            ("void", Some(index)) => self.close(index),
            _ => panic!("the prompt has no rule for {request}"),
        }
        "OK"
    }

    fn close(&mut self, index: usize) {
        let hold = self.holds.remove(index);
        self.shift(int(&hold["remaining"]), (&hold["payer"], "held"), (&hold["payer"], "available"));
    }

    fn shift(&mut self, amount: i64, from: (&Value, &str), to: (&Value, &str)) {
        for ((id, part), change) in [(from, -amount), (to, amount)] {
            let balance = self.balance(id);
            balance[part] = json!(int(&balance[part]) + change);
        }
    }

    fn balance(&mut self, id: &Value) -> &mut Value {
        &mut self.accounts.iter_mut().find(|account| account["id"] == *id).unwrap()["balance"]
    }
}

fn int(value: &Value) -> i64 {
    value.as_i64().unwrap()
}
