//! What `www/lib` calls. Each Cargo feature is built on its own, into one wasm file.
#![cfg(target_arch = "wasm32")]

#[cfg(feature = "core")]
mod core;
#[cfg(feature = "import")]
mod import;
#[cfg(feature = "paint")]
mod paint;
mod panic;
#[cfg(feature = "png")]
mod png;
#[cfg(feature = "texture")]
mod texture;
#[cfg(any(feature = "core", feature = "import"))]
mod values;
