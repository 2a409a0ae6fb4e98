//! The parts of a glTF 2.0 document that are read, named as in the specification and its extensions.
//! [`super::lenient`] fills them, so any field may be absent and nothing here is validated yet.

use super::lenient::{Float, Floats, Index, Item, Maybe};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Root {
    pub asset: Asset,
    pub extensions_used: Vec<Maybe<String>>,
    pub extensions_required: Vec<Maybe<String>>,
    pub scene: Index,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub animations: Vec<Animation>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<BufferView>,
    pub buffers: Vec<Buffer>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    pub images: Vec<Image>,
    pub samplers: Vec<Sampler>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asset {
    pub version: Maybe<String>,
}

#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Name(String);

impl Name {
    /// An empty name counts as none.
    pub fn get(&self) -> Option<&str> {
        Some(self.0.as_str()).filter(|name| !name.is_empty())
    }

    /// Such as `mesh "Hull"`, or `mesh 3` where there is no name.
    pub fn describe(&self, kind: &str, index: usize) -> String {
        self.get().map_or_else(|| format!("{kind} {index}"), |name| format!("{kind} \"{name}\""))
    }
}

// Scenes and nodes

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub nodes: Vec<Index>,
}

impl Item for Scene {
    const LIST: &str = "scenes";
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Name,
    pub children: Vec<Index>,
    pub mesh: Index,
    pub skin: Index,
    pub matrix: Floats,
    pub translation: Floats,
    pub rotation: Floats,
    pub scale: Floats,
    pub weights: Option<Floats>,
    pub extensions: NodeExtensions,
}

impl Item for Node {
    const LIST: &str = "nodes";
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Instancing,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Visibility,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Instancing {
    pub attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Visibility {
    pub visible: Maybe<bool>,
}

// Meshes and skins

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mesh {
    pub name: Name,
    pub primitives: Vec<Primitive>,
    pub weights: Floats,
}

impl Item for Mesh {
    const LIST: &str = "meshes";
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Index,
    pub material: Index,
    pub mode: Maybe<f64>,
    pub targets: Vec<Attributes>,
    pub extensions: PrimitiveExtensions,
}

/// Accessors by attribute name, such as `POSITION`.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Attributes(BTreeMap<String, Index>);

impl Attributes {
    pub fn get(&self, name: &str) -> Index {
        self.0.get(name).copied().unwrap_or_default()
    }

    pub fn first(&self) -> Option<Index> {
        self.0.values().next().copied()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Draco {
    pub buffer_view: Index,
    /// Each attribute's id within the Draco data.
    pub attributes: BTreeMap<String, usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Skin {
    pub inverse_bind_matrices: Index,
    pub joints: Vec<Index>,
}

impl Item for Skin {
    const LIST: &str = "skins";
}

// Animations

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub name: Name,
    pub channels: Vec<Channel>,
    pub samplers: Vec<AnimationSampler>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Channel {
    pub sampler: Index,
    pub target: ChannelTarget,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ChannelTarget {
    pub node: Index,
    pub path: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AnimationSampler {
    pub input: Index,
    pub output: Index,
    pub interpolation: String,
}

impl Item for AnimationSampler {
    const LIST: &str = "samplers";
}

// Accessors and buffers

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Index,
    pub byte_offset: usize,
    pub component_type: usize,
    pub normalized: bool,
    pub count: usize,
    pub r#type: String,
    pub min: Floats,
    pub max: Floats,
    pub sparse: Sparse,
}

impl Item for Accessor {
    const LIST: &str = "accessors";
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Sparse {
    pub count: usize,
    pub indices: SparseIndices,
    pub values: SparseValues,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SparseIndices {
    pub buffer_view: Index,
    pub byte_offset: usize,
    pub component_type: usize,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SparseValues {
    pub buffer_view: Index,
    pub byte_offset: usize,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: Index,
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub extensions: MeshoptExtensions<MeshoptView>,
}

impl Item for BufferView {
    const LIST: &str = "bufferViews";
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Buffer {
    pub uri: String,
    pub byte_length: usize,
    pub extensions: MeshoptExtensions<MeshoptBuffer>,
}

impl Item for Buffer {
    const LIST: &str = "buffers";
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MeshoptExtensions<T> {
    #[serde(rename = "KHR_meshopt_compression")]
    khr: Option<T>,
    #[serde(rename = "EXT_meshopt_compression")]
    ext: Option<T>,
}

impl<T> MeshoptExtensions<T> {
    pub fn meshopt(&self) -> Option<&T> {
        self.khr.as_ref().or(self.ext.as_ref())
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MeshoptView {
    pub buffer: Index,
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub count: usize,
    pub mode: String,
    pub filter: Maybe<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MeshoptBuffer {
    pub fallback: bool,
}

// Materials and textures

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Material {
    pub name: Name,
    pub pbr_metallic_roughness: PbrMetallicRoughness,
    pub normal_texture: TextureSlot,
    pub occlusion_texture: TextureSlot,
    pub emissive_texture: TextureSlot,
    pub emissive_factor: Floats,
    pub alpha_mode: String,
    pub alpha_cutoff: Float,
    pub double_sided: bool,
    pub extensions: MaterialExtensions,
}

impl Item for Material {
    const LIST: &str = "materials";
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PbrMetallicRoughness {
    pub base_color_factor: Floats,
    pub base_color_texture: TextureSlot,
    pub metallic_factor: Float,
    pub roughness_factor: Float,
    pub metallic_roughness_texture: TextureSlot,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MaterialExtensions {
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub specular_glossiness: Option<PbrSpecularGlossiness>,
    #[serde(rename = "KHR_materials_emissive_strength")]
    pub emissive_strength: EmissiveStrength,
    #[serde(rename = "KHR_materials_transmission")]
    pub transmission: Transmission,
    #[serde(rename = "KHR_materials_unlit")]
    pub unlit: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PbrSpecularGlossiness {
    pub diffuse_factor: Floats,
    pub diffuse_texture: TextureSlot,
    pub specular_factor: Floats,
    pub glossiness_factor: Float,
    pub specular_glossiness_texture: TextureSlot,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct EmissiveStrength {
    pub emissive_strength: Float,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Transmission {
    pub transmission_factor: Float,
    pub transmission_texture: Option<IgnoredAny>,
}

/// Boxed, since a material has many slots and most are empty.
pub type TextureSlot = Option<Box<TextureInfo>>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TextureInfo {
    pub index: Index,
    pub tex_coord: usize,
    /// Of a normal texture only.
    pub scale: Float,
    /// Of an occlusion texture only.
    pub strength: Float,
    pub extensions: TextureInfoExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TextureInfoExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub transform: TextureTransform,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TextureTransform {
    pub offset: Floats,
    pub rotation: Float,
    pub scale: Floats,
    pub tex_coord: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Texture {
    pub source: Index,
    pub sampler: Index,
    pub extensions: TextureExtensions,
}

impl Item for Texture {
    const LIST: &str = "textures";
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TextureExtensions {
    #[serde(rename = "KHR_texture_basisu")]
    pub basisu: TextureSource,
    #[serde(rename = "EXT_texture_webp")]
    pub webp: TextureSource,
    #[serde(rename = "EXT_texture_avif")]
    pub avif: TextureSource,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TextureSource {
    pub source: Index,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Image {
    pub name: Name,
    pub uri: String,
    pub buffer_view: Index,
}

impl Item for Image {
    const LIST: &str = "images";
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sampler {
    pub mag_filter: usize,
    pub min_filter: usize,
    pub wrap_s: usize,
    pub wrap_t: usize,
}

impl Item for Sampler {
    const LIST: &str = "samplers";
}
