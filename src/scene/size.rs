//! How long a document is as compact JSON, so that whatever a patch lets in can be saved and opened again.

use super::merge::lookup;
use serde_json::{Map, Number, Value};

/// The longest that JavaScript writes a number, as in `-0.0000012345678901234567`.
const MAX_NUMBER_BYTES: i64 = 25;

/// Writing numbers out is most of the cost of measuring, so that starts only once a document may be near its limit.
#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    UpperBound,
    Exact,
}

impl Measure {
    /// By how many bytes a map grows when a patch sets `key`, whose value was `before`. Each entry counts one comma.
    pub fn entry_growth(self, key: &str, before: Option<&Value>, change: &Value) -> i64 {
        let entry = |value_bytes: i64| text_bytes(key) + 2 + value_bytes;
        let removed = || before.map_or(0, |value| entry(self.bytes(value)));
        match (before, change) {
            (_, Value::Null) => -removed(),
            (Some(Value::Object(entries)), Value::Object(changes)) => self.map_growth(entries, changes),
            (_, Value::Object(changes)) => entry(2 + self.map_growth(&Map::new(), changes)) - removed(),
            _ => entry(self.bytes(change)) - removed(),
        }
    }

    pub fn map_growth(self, entries: &Map<String, Value>, changes: &Map<String, Value>) -> i64 {
        let (mut growth, mut count) = (0, entries.len());
        for (key, change) in changes {
            let before = lookup(entries, key);
            growth += self.entry_growth(key, before, change);
            count = count + usize::from(!change.is_null()) - usize::from(before.is_some());
        }
        // The last entry has no comma.
        growth + i64::from(count == 0) - i64::from(entries.is_empty())
    }

    fn bytes(self, value: &Value) -> i64 {
        let bracketed = |items: i64| (items + 1).max(2);
        match value {
            Value::Null | Value::Bool(true) => 4,
            Value::Bool(false) => 5,
            Value::Number(_) if self == Measure::UpperBound => MAX_NUMBER_BYTES,
            Value::Number(number) => number_bytes(number),
            Value::String(text) => text_bytes(text),
            Value::Array(items) => bracketed(items.iter().map(|item| self.bytes(item) + 1).sum()),
            Value::Object(entries) => {
                bracketed(entries.iter().map(|(key, value)| text_bytes(key) + 2 + self.bytes(value)).sum())
            }
        }
    }
}

fn number_bytes(number: &Number) -> i64 {
    // JavaScript turns to exponents at smaller numbers than serde_json does.
    let plain = number.as_f64().filter(|value| value.abs() >= 1e-6).map(|value| value.to_string());
    plain.unwrap_or_else(|| number.to_string()).len() as i64
}

fn text_bytes(text: &str) -> i64 {
    let escaped = |byte: u8| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 0x08 | 0x0c => 2,
        ..0x20 => 6,
        _ => 1,
    };
    2 + text.bytes().map(escaped).sum::<i64>()
}

/// How many levels of lists and maps a value has.
pub fn depth(value: &Value) -> u64 {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(entries) => 1 + entries.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
