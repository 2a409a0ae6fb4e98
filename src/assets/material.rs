//! A model's own material, over which the scene's `material` is laid.

use glam::Affine2;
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
    pub occlusion_strength: Option<f32>,
    /// The sRGB specular colour of glTF's older specular-glossiness workflow. With it, `color` and `map` are the diffuse
    /// colour, and `metallic_roughness_map` holds the specular colour and the glossiness.
    pub specular: Option<[u8; 3]>,
    pub unlit: bool,
    pub map: Option<ImageRef>,
    pub normal_map: Option<ImageRef>,
    pub metallic_roughness_map: Option<ImageRef>,
    pub opacity_map: Option<ImageRef>,
    pub emissive_map: Option<ImageRef>,
    pub occlusion_map: Option<ImageRef>,
    /// By the slot's name. A map that is not listed is read at the mesh's UVs, with the primitive's sampling.
    pub lookups: Vec<(String, MapLookup)>,
}

/// Where and how one map is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MapLookup {
    pub uses_second_uvs: bool,
    /// From the mesh's UVs to the map's.
    pub transform: Affine2,
    pub sampling: Sampling,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ImageRef {
    /// A built-in name, a URL, `asset:NAME` or `map:NAME`.
    Named(String),
    /// One of the images that came with the model.
    Own(usize),
}

/// A map's sampler.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sampling {
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// When magnified.
    pub nearest: bool,
    pub nearest_when_minified: bool,
    pub mipmaps: Mipmaps,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mipmaps {
    #[default]
    Linear,
    Nearest,
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}
