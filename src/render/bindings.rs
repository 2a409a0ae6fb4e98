//! Bind group layouts as short lists. A binding's number is its place in the list.

use wgpu::{BindingType, BufferBindingType, SamplerBindingType, TextureSampleType, TextureViewDimension};

/// The bytes that a `Binding::Uniform` shows, and so the step between its dynamic offsets.
pub const UNIFORM_STRIDE: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Binding {
    /// With a dynamic offset.
    Uniform,
    Storage,
    /// For compute shaders to write.
    WritableStorage,
    Texture,
    UnfilterableTexture,
    UintTexture,
    /// For compute shaders to write.
    StorageTexture(wgpu::TextureFormat),
    MultisampledTexture,
    MultisampledDepth,
    ShadowMap,
    FilteringSampler,
    NearestSampler,
    ComparisonSampler,
}

#[derive(Clone, Copy)]
pub enum BindingResource<'a> {
    Buffer(&'a wgpu::Buffer),
    Texture(&'a wgpu::TextureView),
    Sampler(&'a wgpu::Sampler),
}

impl Binding {
    pub(super) fn layout_entry(self, binding: u32) -> wgpu::BindGroupLayoutEntry {
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: self == Binding::Uniform, min_binding_size: None };
        let view_dimension =
            if self == Binding::ShadowMap { TextureViewDimension::D2Array } else { TextureViewDimension::D2 };
        let multisampled = matches!(self, Binding::MultisampledTexture | Binding::MultisampledDepth);
        let texture = |sample_type| BindingType::Texture { sample_type, view_dimension, multisampled };
        let ty = match self {
            Binding::Uniform => buffer(BufferBindingType::Uniform),
            Binding::Storage => buffer(BufferBindingType::Storage { read_only: true }),
            Binding::WritableStorage => buffer(BufferBindingType::Storage { read_only: false }),
            Binding::Texture => texture(TextureSampleType::Float { filterable: true }),
            Binding::UnfilterableTexture | Binding::MultisampledTexture => {
                texture(TextureSampleType::Float { filterable: false })
            }
            Binding::UintTexture => texture(TextureSampleType::Uint),
            Binding::MultisampledDepth | Binding::ShadowMap => texture(TextureSampleType::Depth),
            Binding::StorageTexture(format) => {
                BindingType::StorageTexture { access: wgpu::StorageTextureAccess::WriteOnly, format, view_dimension }
            }
            Binding::FilteringSampler => BindingType::Sampler(SamplerBindingType::Filtering),
            Binding::NearestSampler => BindingType::Sampler(SamplerBindingType::NonFiltering),
            Binding::ComparisonSampler => BindingType::Sampler(SamplerBindingType::Comparison),
        };
        let visibility = match self {
            Binding::WritableStorage | Binding::StorageTexture(_) => wgpu::ShaderStages::COMPUTE,
            _ => wgpu::ShaderStages::COMPUTE | wgpu::ShaderStages::VERTEX_FRAGMENT,
        };
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    }

    pub(super) fn entry(self, binding: u32, resource: BindingResource<'_>) -> wgpu::BindGroupEntry<'_> {
        let size = wgpu::BufferSize::new(UNIFORM_STRIDE as u64).filter(|_| self == Binding::Uniform);
        let resource = match resource {
            BindingResource::Buffer(buffer) => {
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
            }
            BindingResource::Texture(view) => wgpu::BindingResource::TextureView(view),
            BindingResource::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        };
        wgpu::BindGroupEntry { binding, resource }
    }
}
