//! Reads glTF and OBJ files into models. `gltf` and `obj` decode geometry, and `bake` moves it into the model's
//! own space.

mod bake;
mod budget;
mod color;
mod failure;
mod gltf;
mod input;
mod obj;
mod origin;
mod output;
mod run;

pub use budget::Limits;
pub use failure::{Damage, Failure, FailureKind, FilePart, Need};
pub use input::{Format, Input};
pub use output::{Image, Imported};
pub use run::import;
