//! The boxes contract, modelled from its English prompt alone.

use std::collections::BTreeMap;

use serde_json::{Value, json};

pub fn answer(initial: &Value, steps: &[Value]) -> Value {
    // There is only one of each item, so an item has one place.
    let mut places = BTreeMap::new();
    for (name, items) in initial["boxes"].as_object().unwrap() {
        for item in items.as_array().unwrap() {
            places.insert(item.as_str().unwrap(), name.as_str());
        }
    }
    for step in steps {
        let arg = |name: &str| step["args"][name].as_str().unwrap();
        match step["op"].as_str().unwrap() {
            "put" => _ = places.insert(arg("item"), arg("box")),
            "move" => _ = places.insert(arg("item"), arg("to")),
            "remove" => _ = places.remove(arg("item")),
            "move_all" => {
                for place in places.values_mut().filter(|place| **place == arg("from")) {
                    *place = arg("to");
                }
            }
            "ask" => {
                places.retain(|_, place| *place == arg("box"));
                return match step["fn"].as_str().unwrap() {
                    "contents" => json!({"answer": places.keys().collect::<Vec<_>>()}),
                    "count" => json!({"answer": places.len()}),
                    question => panic!("unknown question {question}"),
                };
            }
            "remark" => {}
            op => panic!("unknown step {op}"),
        }
    }
    panic!("no question was asked")
}
