//! JSON merge patches (RFC 7386).

use serde_json::{Map, Value};

/// In a map of up to this many entries, as an object's is, a scan is quicker than hashing the key.
const MAX_SCANNED: usize = 8;

pub fn lookup<'a>(entries: &'a Map<String, Value>, key: &str) -> Option<&'a Value> {
    match entries.len() {
        ..=MAX_SCANNED => entries.iter().find_map(|(own, value)| (own == key).then_some(value)),
        _ => entries.get(key),
    }
}

pub fn lookup_mut<'a>(entries: &'a mut Map<String, Value>, key: &str) -> Option<&'a mut Value> {
    match entries.len() {
        ..=MAX_SCANNED => entries.iter_mut().find_map(|(own, value)| (own == key).then_some(value)),
        _ => entries.get_mut(key),
    }
}

/// Applies a patch by trading values with it, which copies nothing and leaves the patch as its own inverse.
pub fn exchange(target: &mut Value, patch: &mut Value) {
    match (target, patch) {
        (Value::Object(entries), Value::Object(changes)) => exchange_entries(entries, changes),
        (target, patch) => {
            drop_removals(patch);
            std::mem::swap(target, patch);
        }
    }
}

pub fn exchange_entries(entries: &mut Map<String, Value>, changes: &mut Map<String, Value>) {
    let (mut has_removed, mut idle_removals) = (false, Vec::new());
    for (key, change) in changes.iter_mut() {
        match lookup_mut(entries, key) {
            Some(value) => {
                has_removed |= change.is_null();
                exchange(value, change);
            }
            None if change.is_null() => idle_removals.push(key.clone()),
            None => {
                drop_removals(change);
                entries.insert(key.clone(), change.take());
            }
        }
    }
    if has_removed {
        entries.retain(|_, value| !value.is_null());
    }
    for key in idle_removals {
        changes.swap_remove(&key);
    }
}

/// Turns a patch into what it makes of nothing.
pub fn drop_removals(patch: &mut Value) {
    if let Value::Object(entries) = patch {
        entries.values_mut().for_each(drop_removals);
        entries.retain(|_, value| !value.is_null());
    }
}

/// The result of a patch, leaving both as they are.
pub fn merged(target: &Value, patch: &Value) -> Value {
    let mut result = target.clone();
    exchange(&mut result, &mut patch.clone());
    result
}

/// A number as JavaScript writes it: without a fraction where it is whole.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}
