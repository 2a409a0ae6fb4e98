//! Faults in a scene, a patch, an effect's source or an argument. Each becomes a `ShaderyardError` in JavaScript.

use crate::limits::{Limit, MAX_NUMBER, MAX_SECONDS};
use serde::Serialize;
use std::fmt;
use ts_rs::TS;

pub type Result<T = ()> = std::result::Result<T, Box<Error>>;

/// What is wrong. Its message also says what to do.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("This is past the limit of {}.", .limit.advice())]
    OverLimit { limit: Limit, found: u64 },
    #[error("Unknown {what} \"{name}\".{hint}")]
    UnknownName { what: &'static str, name: String, hint: Hint },
    #[error("Expected {0}.")]
    Expected(&'static str),
    #[error("Expected a number between -{MAX_NUMBER:e} and {MAX_NUMBER:e}.")]
    NotANumber,
    #[error("Expected {min} or more.")]
    TooSmall { min: f64 },
    #[error("Expected {max} or less.")]
    TooLarge { max: f64 },
    #[error("Expected a time in seconds, from 0 to {MAX_SECONDS:e}.")]
    BadTime { seconds: f64 },
    #[error("This is from a later version of Shaderyard. Update it.")]
    LaterVersion { version: f64, in_link: bool },
    #[error("An object needs a model, such as \"box\".{}", .misspelt.as_ref().map_or(String::new(), |f| format!(" {f}")))]
    MissingModel { misspelt: Option<Box<Fault>> },
    #[error("A map needs a kind: \"flow\" or \"mask\".")]
    MissingMapKind,
    #[error("It shows no {0}. Add the \"{0}\" effect.")]
    MissingEffect(&'static str),
    #[error("A built-in effect has this id. Choose another.")]
    BuiltInId,
    #[error("\"{object}\" still uses this effect. Remove it there too.")]
    EffectInUse { object: String },
    #[error(transparent)]
    Source(#[from] SourceFault),
}

/// What is wrong with an effect's source.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SourceFault {
    #[error("This {0} is never closed. Close it.")]
    NeverClosed(String),
    #[error("This {0} closes nothing. Remove it.")]
    ClosesNothing(String),
    #[error("This {0} was never opened.")]
    NeverOpened(String),
    #[error("An effect has no bindings or entry points. Add a field to Params.")]
    Binding,
    #[error("An effect is part of a larger shader. Remove `{0}`.")]
    Directive(String),
    #[error("\"{0}\" is the name of a hook. Choose another.")]
    HookName(String),
    #[error("An effect needs a function named vertex, uv, surface or finish.")]
    NoHook,
    #[error("An effect needs a `struct Params` with at least one field.")]
    NoParams,
    #[error("Only surface effects can be custom. Remove @kind.")]
    CustomKind,
    #[error("Write a field as `name: f32,`.")]
    BadField,
    #[error("Put a comma after this field.")]
    MissingComma,
    #[error("The name \"{0}\" is taken. Choose another.")]
    NameTaken(String),
    #[error("Give each choice its own name, of letters and digits.")]
    BadChoices,
    #[error("Bad @default. {0}")]
    BadDefault(Box<Fault>),
    #[error("{0} is out of place or has the wrong values. Write it as in `/// @default 0.5 @range 0 1` above a field.")]
    BadAnnotation(String),
}

/// What to write in place of an unknown name.
#[derive(Clone, Debug, PartialEq)]
pub enum Hint {
    Nearest(String),
    OneOf(Vec<String>),
}

/// A fault and where it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub fault: Fault,
    /// The place in the document, its keys joined by dots.
    pub path: String,
    /// The line in an effect's source, from 1.
    pub line: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "CoreErrorCode")]
pub enum Code {
    InvalidScene,
    InvalidLink,
    Shader,
    Limit,
}

/// An error as the page gets it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ErrorReport {
    pub code: Code,
    pub message: String,
    pub path: String,
    pub line: Option<usize>,
}

impl Fault {
    /// `name` is none of the `known` names of a `what`.
    pub fn unknown<'a>(what: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Fault {
        // Long names and long lists are cut short, so that a fault in a huge scene is still quick to report.
        let known: Vec<&str> = known.into_iter().take(2000).collect();
        let name: String = name.chars().take(60).collect();
        Fault::UnknownName { what, hint: Hint::new(&name, &known), name }
    }

    /// Puts it at a key of the document.
    pub fn at(self, key: &str) -> Box<Error> {
        Box::<Error>::from(self).under(key)
    }

    pub fn on_line(self, line: usize) -> Box<Error> {
        Box::new(Error { fault: self, path: String::new(), line: Some(line) })
    }
}

impl SourceFault {
    pub fn on_line(self, line: usize) -> Box<Error> {
        Fault::from(self).on_line(line)
    }
}

/// Fails unless `name` is one of the `known` names of a `what`.
pub fn check_name(what: &'static str, name: &str, known: &[&str]) -> std::result::Result<(), Fault> {
    if known.contains(&name) { Ok(()) } else { Err(Fault::unknown(what, name, known.iter().copied())) }
}

pub fn check_limit(limit: Limit, found: u64) -> std::result::Result<(), Fault> {
    if found <= limit.max() { Ok(()) } else { Err(Fault::OverLimit { limit, found }) }
}

impl Hint {
    fn new(name: &str, known: &[&str]) -> Hint {
        let folded = |text: &str| text.chars().take(80).collect::<String>().to_ascii_lowercase();
        let wanted = folded(name);
        let distances = known.iter().map(|candidate| (strsim::levenshtein(&wanted, &folded(candidate)), candidate));
        match distances.min_by_key(|(distance, _)| *distance) {
            Some((distance, nearest)) if distance <= wanted.len() / 2 => Hint::Nearest(nearest.to_string()),
            _ => Hint::OneOf(known.iter().take(40).map(|name| name.to_string()).collect()),
        }
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Hint::Nearest(name) => write!(out, " Did you mean \"{name}\"?"),
            Hint::OneOf(names) if names.is_empty() => Ok(()),
            Hint::OneOf(names) => write!(out, " Use one of: {}.", names.join(", ")),
        }
    }
}

impl Error {
    pub fn code(&self) -> Code {
        match self.fault {
            _ if self.line.is_some() => Code::Shader,
            Fault::OverLimit { .. } => Code::Limit,
            Fault::LaterVersion { in_link: true, .. } => Code::InvalidLink,
            _ => Code::InvalidScene,
        }
    }

    pub fn message(&self) -> String {
        self.fault.to_string()
    }

    /// Puts `key` at the front of the path.
    pub fn under(mut self: Box<Error>, key: &str) -> Box<Error> {
        self.path = if self.path.is_empty() { key.into() } else { format!("{key}.{}", self.path) };
        self
    }

    /// Puts the path inside the document's object of this name.
    pub fn in_object(self: Box<Error>, name: &str) -> Box<Error> {
        self.under(name).under("objects")
    }

    pub fn report(&self) -> ErrorReport {
        ErrorReport { code: self.code(), message: self.message(), path: self.path.clone(), line: self.line }
    }
}

impl From<Fault> for Box<Error> {
    fn from(fault: Fault) -> Box<Error> {
        Box::new(Error { fault, path: String::new(), line: None })
    }
}
