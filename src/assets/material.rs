//! A model's own material, over which the scene's `material` is laid.

use serde::{Deserialize, Serialize};

/// The fields are those of `shaders/settings/material.wgsl`. `None` leaves that file's default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// sRGB.
    pub color: Option<[u8; 3]>,
    pub metallic: Option<f32>,
    pub roughness: Option<f32>,
    pub opacity: Option<f32>,
    pub alpha_cutoff: Option<f32>,
    /// sRGB.
    pub emissive: Option<[u8; 3]>,
    pub emissive_strength: Option<f32>,
    pub normal_scale: Option<f32>,
    pub unlit: bool,
    pub map: Option<ImageRef>,
    pub normal_map: Option<ImageRef>,
    pub metallic_roughness_map: Option<ImageRef>,
    pub opacity_map: Option<ImageRef>,
    pub emissive_map: Option<ImageRef>,
    pub occlusion_map: Option<ImageRef>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ImageRef {
    /// A built-in name, a URL, `asset:NAME` or `map:NAME`.
    Named(String),
    /// One of the images that came with the model.
    Own(usize),
}

/// How the material's maps are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sampling {
    /// Along u and v.
    pub wrap: [Wrap; 2],
    pub nearest: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}
