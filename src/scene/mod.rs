//! The scene document: the only saved state. It changes by JSON merge patches, whole or not at all.
//!
//! The document is kept as JSON, exactly as it was set. Once a patch is checked, the rest of the core reads it through
//! the structs in `types`.

mod check;
mod document;
mod merge;
mod moves;
mod patch;
mod size;
mod types;

pub use check::Mode;
pub use document::{CustomEffect, Scene};
pub use merge::number;
pub use patch::{Applied, CheckedPatch, EditKind, Inverse, ObjectEdit};
pub use types::{
    Animation, ClipSettings, Document, EffectSettings, MapKind, PaintedMap, Part, Pose, Scale, SceneObject, Settings,
    When,
};
