//! Shaderyard's core. Data flows one way: patch → scene → stage → frame → render. See `docs/architecture.md`.

/// The minified text of `shaders/PATH.wgsl`.
macro_rules! shader {
    ($path:expr) => {
        include_str!(concat!(env!("OUT_DIR"), "/shaders/", $path, ".wgsl"))
    };
}

pub mod effect;
pub mod error;
pub mod frame;
pub mod grass;
pub mod json;
pub mod model;
#[cfg(all(target_arch = "wasm32", feature = "web"))]
mod render;
pub mod scene;
pub mod stage;
mod table;
mod text;
#[cfg(all(target_arch = "wasm32", feature = "web"))]
mod web;
