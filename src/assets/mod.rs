//! Meshes and images on the CPU: built in, imported or painted.

mod bounds;
pub mod builtin;
mod height_bvh;
#[cfg(feature = "core")]
mod image;
#[cfg(feature = "import")]
pub mod import;
#[cfg(feature = "texture")]
pub mod ktx2;
mod material;
mod mesh;
mod model;
#[cfg(feature = "core")]
mod model_asset;
pub mod packed;
#[cfg(feature = "paint")]
pub mod paint;
#[cfg(feature = "png")]
pub mod png;
#[cfg(feature = "core")]
mod skinning;
mod subdivide;

pub use bounds::Bounds;
pub use height_bvh::HeightBvh;
#[cfg(feature = "core")]
pub use image::{BUILT_IN_IMAGES, BuiltInImage, IMAGES_SOURCE, Image, Pixels};
pub use material::{ImageRef, MapLookup, Material, Mipmaps, Sampling, Wrap};
pub use mesh::{Mesh, Rig, Vertex, VertexExtra, each_index};
pub use model::{Clip, Model, ModelInfo, PartInfo, PartKind, Poses, Primitive};
#[cfg(feature = "core")]
pub use model_asset::ModelAsset;
