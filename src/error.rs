//! What becomes a `ShaderyardError` in JavaScript.

use crate::json::Json;
use crate::text::concat;

pub type Result<T = ()> = std::result::Result<T, Box<Error>>;

#[derive(Clone, Debug)]
pub struct Error {
    pub code: &'static str,
    /// Says what is wrong and what to do.
    pub message: String,
    /// The place in the document, its keys joined by dots.
    pub path: String,
    /// The line in an effect's source, from 1; or 0.
    pub line: usize,
    /// The fault is a name that does not exist.
    pub misnamed: bool,
}

impl Error {
    /// The message is the pieces joined, which compiles to far less than `format!`.
    pub fn new(code: &'static str, message: &[&str]) -> Box<Error> {
        Box::new(Error { code, message: concat(message), path: String::new(), line: 0, misnamed: false })
    }

    pub fn invalid(message: &[&str]) -> Box<Error> {
        Error::new("invalid-scene", message)
    }

    pub fn limit(limit: &str, remedy: &str) -> Box<Error> {
        Error::new("limit", &["This is past the limit of ", limit, ". ", remedy, "."])
    }

    /// `name` is none of the `known` names of a `what`.
    pub fn unknown(what: &str, name: &str, known: &[&str]) -> Box<Error> {
        let name = &name[..name.floor_char_boundary(60)];
        let mut nearest = (name.len() / 2 + 1, "");
        let mut some = String::new();
        for (index, &candidate) in known.iter().take(2000).enumerate() {
            let distance = edit_distance(name, candidate);
            if distance < nearest.0 {
                nearest = (distance, candidate);
            }
            if index < 40 {
                some += if index == 0 { " Use one of: " } else { ", " };
                some += candidate;
            }
        }
        let advice = match nearest.1 {
            "" => [some.as_str(), if some.is_empty() { "" } else { "." }, ""],
            nearest => [" Did you mean \"", nearest, "\"?"],
        };
        let mut error = Error::invalid(&["Unknown ", what, " \"", name, "\".", &concat(&advice)]);
        error.misnamed = true;
        error
    }

    /// Puts `key` at the front of the path.
    pub fn under(mut self: Box<Error>, key: &str) -> Box<Error> {
        self.path = concat(&[key, if self.path.is_empty() { "" } else { "." }, &self.path]);
        self
    }

    pub fn to_json(&self) -> Json {
        let text = |text: &str| Json::from(text);
        Json::map([
            ("code", text(self.code)),
            ("message", text(&self.message)),
            ("path", text(&self.path)),
            ("line", self.line.into()),
        ])
    }
}

/// Levenshtein's, ignoring letter case.
fn edit_distance(a: &str, b: &str) -> usize {
    let mut row: Vec<usize> = (0..a.len() + 1).collect();
    for y in b.bytes().take(80) {
        let mut diagonal = row[0];
        row[0] += 1;
        for (i, x) in a.bytes().enumerate() {
            let replaced = diagonal + usize::from(!x.eq_ignore_ascii_case(&y));
            diagonal = row[i + 1];
            row[i + 1] = replaced.min(diagonal + 1).min(row[i] + 1);
        }
    }
    row[a.len()]
}
