//! Shaderyard's core. Data flows one way: patch → scene → stage → frame → render. See `docs/architecture.md`.

pub mod json;
pub mod model;
