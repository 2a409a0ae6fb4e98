//! Material
//!
//! Metallic-roughness, as in glTF. What is set here replaces the model's own value.

struct Params {
    /// The base colour.
    /// @default #ffffff
    color: Color,
    /// How much it is a metal. Where you give a metallic map and leave this out, it is 1.
    /// @default 0 @range 0 1 @min 0 @max 1
    metallic: f32,
    /// How often the maps repeat.
    /// @default 1 1 @range 0.1 20
    tiling: vec2f,
    /// Shifts the maps.
    /// @default 0 0 @range -1 1
    offset: vec2f,
    /// Light that it gives off. Where you give an emissive map and leave this out, it is white.
    /// @default #000000
    emissive: Color,
    /// Multiplies `emissive`.
    /// @default 1 @range 0 10 @min 0
    emissiveStrength: f32,
    /// 0 is a mirror, 1 is chalk. Where you give a metallic map and leave this out, it is 1.
    /// @default 0.6 @range 0 1 @min 0 @max 1
    roughness: f32,
    /// Below 1, what is behind shows through.
    /// @default 1 @range 0 1 @min 0 @max 1
    opacity: f32,
    /// Above 0, cuts holes where the opacity is lower than this.
    /// @default 0 @range 0 1 @min 0
    alphaCutoff: f32,
    /// Shows albedo plus emission exactly, with no light, haze or tone mapping.
    unlit: bool,
    /// How strongly the normal map tilts the surface.
    /// @default 1 @range 0 3
    normalScale: f32,
    /// How strongly the occlusion map darkens.
    /// @default 1 @range 0 1 @min 0 @max 1
    occlusionStrength: f32,
    /// Multiplies the base colour. Its alpha may hold a team mask.
    /// @color
    map: Image,
    /// Tangent-space normals, green up.
    normalMap: Image,
    /// glTF's layout: roughness in G, metallic in B.
    metallicRoughnessMap: Image,
    /// Unity's layout: metallic in R, smoothness in A. It replaces `metallicRoughnessMap`.
    metallicSmoothnessMap: Image,
    /// Opacity in R.
    opacityMap: Image,
    /// Multiplies `emissive`.
    /// @color
    emissiveMap: Image,
    /// Ambient occlusion in R. It is left out where a stack of effects has no room for it.
    occlusionMap: Image,
}
