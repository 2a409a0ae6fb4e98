//! JSON values cross to and from JavaScript as one array of numbers and one string; `www/lib/tape.ts` is the other end.
//! That takes two copies, where walking an object would take several calls a value, and it keeps NaN, which
//! `JSON.stringify` would turn into the `null` that deletes a key.
//!
//! A value is a tag, then: a number's value, a text's length in UTF-16 units, or a count of items or of keys and values.

use crate::json::Json;
use js_sys::{Array, Float64Array};
use wasm_bindgen::JsValue;

const NULL: u8 = 0;
const BOOL: u8 = 1;
const NUMBER: u8 = 2;
const TEXT: u8 = 3;
const LIST: u8 = 4;
const MAP: u8 = 5;

struct Reader<'a> {
    numbers: std::slice::Iter<'a, f64>,
    text: &'a str,
}

impl Reader<'_> {
    fn number(&mut self) -> f64 {
        self.numbers.next().copied().unwrap_or_default()
    }

    fn text(&mut self, units: usize) -> String {
        let plain = if self.text.as_bytes()[..units].is_ascii() { units } else { 0 };
        let (mut chars, mut read) = (self.text[plain..].chars(), plain);
        while read < units {
            read += chars.next().map_or(units, char::len_utf16);
        }
        let text = self.text[..self.text.len() - chars.as_str().len()].into();
        // Each text ends in a separator, so that half a surrogate pair cannot join the next text's.
        chars.next();
        self.text = chars.as_str();
        text
    }

    fn value(&mut self) -> Json {
        let (tag, number) = (self.number() as u8, self.number());
        match tag {
            BOOL => Json::Bool(number != 0.0),
            NUMBER => Json::Number(number),
            TEXT => Json::Text(self.text(number as usize)),
            LIST => Json::List((0..number as usize).map(|_| self.value()).collect()),
            MAP => {
                let mut entries = Vec::with_capacity(number as usize);
                for _ in 0..number as usize {
                    let units = self.number() as usize;
                    entries.push((self.text(units), self.value()));
                }
                Json::Map(entries)
            }
            _ => Json::Null,
        }
    }
}

pub fn read(numbers: &[f64], text: &str) -> Json {
    Reader { numbers: numbers.iter(), text }.value()
}

fn write_text(value: &str, text: &mut String) -> f64 {
    *text += value;
    text.push(' ');
    value.chars().map(char::len_utf16).sum::<usize>() as f64
}

fn write_value(value: &Json, numbers: &mut Vec<f64>, text: &mut String) {
    let (tag, number) = match value {
        Json::Null => (NULL, 0.0),
        Json::Bool(flag) => (BOOL, f64::from(*flag)),
        Json::Number(number) => (NUMBER, *number),
        Json::Text(value) => (TEXT, write_text(value, text)),
        Json::List(items) => (LIST, items.len() as f64),
        Json::Map(entries) => (MAP, entries.len() as f64),
    };
    numbers.extend_from_slice(&[tag.into(), number]);
    for item in value.items() {
        write_value(item, numbers, text);
    }
    for (key, value) in value.entries() {
        numbers.push(write_text(key, text));
        write_value(value, numbers, text);
    }
}

pub fn write(value: &Json) -> JsValue {
    // The text starts with a separator too: the decoder would drop a byte-order mark at its very start.
    let (mut numbers, mut text) = (Vec::new(), String::from(" "));
    write_value(value, &mut numbers, &mut text);
    Array::of2(&Float64Array::from(&numbers[..]), &text.as_str().into()).into()
}
