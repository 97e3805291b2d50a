//! Tables as JSON arrays, for the models of the suites with tools.

use serde_json::Value;

pub fn rows(table: &Value) -> &[Value] {
    table.as_array().unwrap()
}

pub fn find<'a>(table: &'a Value, key: &str, wanted: &Value) -> Option<&'a Value> {
    rows(table).iter().find(|row| row[key] == *wanted)
}

pub fn row_mut<'a>(table: &'a mut Value, id: &Value) -> &'a mut Value {
    table.as_array_mut().unwrap().iter_mut().find(|row| row["id"] == *id).unwrap()
}

pub fn remove(table: &mut Value, key: &str, unwanted: &Value) {
    table.as_array_mut().unwrap().retain(|row| row[key] != *unwanted);
}

pub fn put(table: &mut Value, key: &str, row: Value) {
    remove(table, key, &row[key]);
    table.as_array_mut().unwrap().push(row);
}

/// No array of these suites' states or tool results has an order that matters.
pub fn in_one_order(value: &Value) -> Value {
    match value {
        Value::Array(items) => {
            let mut items = items.clone();
            items.sort_by_cached_key(|row| row.get("id").unwrap_or(&row["request"]).to_string());
            items.into()
        }
        Value::Object(fields) => fields.iter().map(|(key, part)| (key.clone(), in_one_order(part))).collect(),
        other => other.clone(),
    }
}
