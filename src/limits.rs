//! The limits on a scene. `docs/scene-format.md` lists them, and the build copies them to TypeScript.

/// The largest magnitude of a number. Its squares and sums still fit a float.
pub const MAX_NUMBER: f64 = 1e9;
/// The shaders' clock counts seconds in 32 bits.
pub const MAX_SECONDS: f64 = 2e9;
/// The shadow map, and the copies of the scene's colour and depth.
const RENDERER_TEXTURES: u64 = 3;
/// Images in one stack of effects.
pub const MAX_STACK_IMAGES: usize = (Limit::Textures.max() - RENDERER_TEXTURES) as usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    SceneBytes,
    SceneDepth,
    Objects,
    Triangles,
    Blades,
    GpuBytes,
    Textures,
    CustomEffects,
    EffectBytes,
    EffectFields,
    PaintedMaps,
}

impl Limit {
    pub const fn max(self) -> u64 {
        match self {
            Limit::SceneBytes => 32 << 20,
            Limit::SceneDepth => 32,
            Limit::Objects => 100_000,
            Limit::Triangles | Limit::Blades => 200_000_000,
            Limit::GpuBytes => 2 << 30,
            // WebGPU's default for one shader stage.
            Limit::Textures => 16,
            Limit::CustomEffects => 256,
            Limit::EffectBytes => 64 << 10,
            // WGSL allows a call 255 arguments, and an effect's loader passes one for each field.
            Limit::EffectFields => 250,
            Limit::PaintedMaps => 32,
        }
    }

    /// The limit in words, and what to do about it.
    pub fn advice(self) -> String {
        let max = self.max();
        let (thousands, millions) = (max / 1000, max / 1_000_000);
        match self {
            Limit::SceneBytes => format!("{} MB for a scene. Give large files as assets or URLs", max >> 20),
            Limit::SceneDepth => format!("{max} levels of nesting. Check that this is a scene"),
            Limit::Objects => format!("{thousands},000 objects. Use fewer"),
            Limit::Triangles => format!("{millions} million triangles in a frame. Use fewer or simpler models"),
            Limit::Blades => {
                format!("{millions} million blades of grass in a scene. Lower the density, or cover less ground")
            }
            Limit::GpuBytes => {
                format!("{} GB of GPU memory for a scene. Use fewer or smaller models and images", max >> 30)
            }
            Limit::Textures => format!(
                "{max} textures in a stack of effects, {RENDERER_TEXTURES} of them the renderer's. Use fewer images"
            ),
            Limit::CustomEffects => format!("{max} custom effects. Use fewer"),
            Limit::EffectBytes => format!("{} KB for a custom effect. Shorten its source", max >> 10),
            Limit::EffectFields => format!("{max} fields. Use fewer"),
            Limit::PaintedMaps => format!("{max} painted maps. Use fewer"),
        }
    }
}
