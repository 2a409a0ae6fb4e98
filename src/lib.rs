//! Shaderyard's core. Data flows one way: patch → scene → world → frame → render. See `docs/architecture.md`.

/// The text of `shaders/PATH.wgsl`.
#[cfg(feature = "core")]
macro_rules! wgsl {
    ($($path:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $path, ".wgsl"))),+)
    };
}

pub mod assets;
#[cfg(feature = "core")]
pub mod effect;
#[cfg(feature = "core")]
pub mod error;
#[cfg(feature = "core")]
pub mod features;
#[cfg(feature = "core")]
pub mod frame;
#[cfg(feature = "core")]
pub mod ids;
#[cfg(feature = "core")]
pub mod limits;
#[cfg(feature = "core")]
pub mod render;
#[cfg(feature = "core")]
pub mod scene;
pub mod shared_struct;
#[cfg(feature = "core")]
pub mod world;
