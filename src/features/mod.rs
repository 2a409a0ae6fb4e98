//! Effects with geometry or passes of their own. Each has one folder, and the rest of the core sees only `Feature`.

pub mod grass;
pub mod marker;
pub mod outline;

use crate::world::Feature;

pub fn all() -> Vec<Box<dyn Feature>> {
    vec![
        Box::new(grass::Grass::default()),
        Box::new(marker::Markers::default()),
        Box::new(outline::Outlines::default()),
    ]
}
