//! A JSON value as a property, where its type is not given or does not fit it.

use serde_json::Value;

use crate::tilemap::Property;

pub(super) fn untyped(value: &Value) -> Property {
    match value {
        Value::Null => Property::Null,
        &Value::Bool(value) => Property::Bool(value),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => Property::Int(whole),
            None => number.as_f64().map_or(Property::Null, Property::Float),
        },
        Value::String(text) => Property::String(text.clone()),
        Value::Array(items) => Property::List(items.iter().map(untyped).collect()),
        Value::Object(raw) => Property::Class {
            name: String::new(),
            members: raw.iter().map(|(key, value)| (key.clone(), untyped(value))).collect(),
        },
    }
}
