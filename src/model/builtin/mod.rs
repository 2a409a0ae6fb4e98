//! The generated models.

use super::Model;

pub const NAMES: &[&str] = &[];

pub fn model(_name: &str) -> Option<Model> {
    None
}
