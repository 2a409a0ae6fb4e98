//! Layouts, shaders and pipelines, each made once for all views.

use super::gpu::Buffer;
use std::cell::RefCell;
use std::rc::Rc;
use wgpu::{BindingType, BufferBindingType, CompareFunction, SamplerBindingType, TextureFormat, TextureSampleType};

/// Live editing makes a shader for each keystroke. Past this many, those out of use are dropped.
const SHADERS_KEPT: usize = 96;

/// The bytes of a `Slot::Uniform` that one offset shows.
pub const UNIFORM_WINDOW: usize = 512;

/// What a binding holds. Its number is its place in the group.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    /// With a dynamic offset.
    Uniform,
    Storage,
    /// For compute shaders to write.
    StorageTarget,
    Texture,
    UnfilteredTexture,
    WordTexture,
    /// Pairs of words, for compute shaders to write.
    WordTarget,
    MultisampledTexture,
    MultisampledDepth,
    ShadowMap,
    Sampler,
    ExactSampler,
    ShadowSampler,
}

#[derive(Clone, Copy)]
pub enum Bound<'a> {
    Buffer(&'a Buffer),
    View(&'a wgpu::TextureView),
    Sampler(&'a wgpu::Sampler),
}

/// The fixed state of a render pipeline. Its vertex entry point is `vs` unless it names another.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct State {
    pub vertex: Option<&'static str>,
    pub fragment: Option<&'static str>,
    pub targets: [Option<TextureFormat>; 2],
    /// Premultiplied "over".
    pub blends: bool,
    pub depth: Option<(TextureFormat, CompareFunction)>,
    pub writes_depth: bool,
    pub slope_bias: f32,
    pub multisampled: bool,
    pub culls: bool,
    pub clockwise: bool,
    pub lines: bool,
}

pub struct Shader {
    key: Vec<u8>,
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    render: RefCell<Vec<(State, wgpu::RenderPipeline)>>,
    compute: RefCell<Vec<(&'static str, wgpu::ComputePipeline)>>,
}

pub struct Pipelines {
    device: wgpu::Device,
    layouts: RefCell<Vec<(Vec<Slot>, wgpu::BindGroupLayout)>>,
    shaders: RefCell<Vec<Rc<Shader>>>,
}

impl Slot {
    fn entry(self, binding: u32) -> wgpu::BindGroupLayoutEntry {
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: self == Slot::Uniform, min_binding_size: None };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: match self {
                Slot::ShadowMap => wgpu::TextureViewDimension::D2Array,
                _ => wgpu::TextureViewDimension::D2,
            },
            multisampled: matches!(self, Slot::MultisampledTexture | Slot::MultisampledDepth),
        };
        let ty = match self {
            Slot::Uniform => buffer(BufferBindingType::Uniform),
            Slot::Storage | Slot::StorageTarget => {
                buffer(BufferBindingType::Storage { read_only: self == Slot::Storage })
            }
            Slot::Texture | Slot::UnfilteredTexture | Slot::MultisampledTexture => {
                texture(TextureSampleType::Float { filterable: self == Slot::Texture })
            }
            Slot::WordTexture => texture(TextureSampleType::Uint),
            Slot::MultisampledDepth | Slot::ShadowMap => texture(TextureSampleType::Depth),
            Slot::WordTarget => BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: TextureFormat::Rg32Uint,
                view_dimension: wgpu::TextureViewDimension::D2,
            },
            Slot::Sampler => BindingType::Sampler(SamplerBindingType::Filtering),
            Slot::ExactSampler => BindingType::Sampler(SamplerBindingType::NonFiltering),
            Slot::ShadowSampler => BindingType::Sampler(SamplerBindingType::Comparison),
        };
        let drawing = if matches!(self, Slot::WordTarget | Slot::StorageTarget) {
            wgpu::ShaderStages::NONE
        } else {
            wgpu::ShaderStages::VERTEX_FRAGMENT
        };
        wgpu::BindGroupLayoutEntry { binding, visibility: drawing | wgpu::ShaderStages::COMPUTE, ty, count: None }
    }
}

impl Pipelines {
    pub fn new(device: wgpu::Device) -> Pipelines {
        Pipelines { device, layouts: RefCell::default(), shaders: RefCell::default() }
    }

    fn layout(&self, slots: &[Slot]) -> wgpu::BindGroupLayout {
        if let Some((_, layout)) = self.layouts.borrow().iter().find(|entry| entry.0 == slots) {
            return layout.clone();
        }
        let entries: Vec<_> = slots.iter().zip(0..).map(|(slot, binding)| slot.entry(binding)).collect();
        let layout =
            self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        self.layouts.borrow_mut().push((slots.to_vec(), layout.clone()));
        layout
    }

    pub fn bind(&self, slots: &[Slot], resources: &[Bound]) -> wgpu::BindGroup {
        let mut entries = Vec::new();
        for (slot, resource) in slots.iter().zip(resources) {
            let resource = match *resource {
                Bound::Buffer(buffer) => {
                    let size = wgpu::BufferSize::new(if *slot == Slot::Uniform { UNIFORM_WINDOW as u64 } else { 0 });
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &buffer.raw, offset: 0, size })
                }
                Bound::View(view) => wgpu::BindingResource::TextureView(view),
                Bound::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
            };
            entries.push(wgpu::BindGroupEntry { binding: entries.len() as u32, resource });
        }
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &self.layout(slots), entries: &entries };
        self.device.create_bind_group(&descriptor)
    }

    /// `key` stands for the source and the groups. The source is made only when the key is new.
    pub fn shader(&self, key: &[u8], groups: &[&[Slot]], source: &dyn Fn() -> String) -> Rc<Shader> {
        let mut shaders = self.shaders.borrow_mut();
        if let Some(shader) = shaders.iter().find(|shader| shader.key == key) {
            return shader.clone();
        }
        if shaders.len() > SHADERS_KEPT {
            shaders.retain(|shader| Rc::strong_count(shader) > 1);
        }
        let layouts: Vec<_> = groups.iter().map(|slots| self.layout(slots)).collect();
        let layouts: Vec<_> = layouts.iter().map(Some).collect();
        let layout = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &layouts, immediate_size: 0 };
        let module = wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source().into()) };
        let shader = Rc::new(Shader {
            key: key.into(),
            device: self.device.clone(),
            module: self.device.create_shader_module(module),
            layout: self.device.create_pipeline_layout(&layout),
            render: RefCell::default(),
            compute: RefCell::default(),
        });
        shaders.push(shader.clone());
        shader
    }
}

impl Shader {
    pub fn render(&self, state: State) -> wgpu::RenderPipeline {
        if let Some((_, pipeline)) = self.render.borrow().iter().find(|entry| entry.0 == state) {
            return pipeline.clone();
        }
        let blend = state.blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let target = |format| wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL };
        let targets = state.targets.map(|format| format.map(target));
        let pipeline = self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: state.vertex.or(Some("vs")),
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: state.fragment.map(|entry_point| wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &targets[..targets.iter().flatten().count()],
            }),
            primitive: wgpu::PrimitiveState {
                topology: if state.lines { wgpu::PrimitiveTopology::LineList } else { Default::default() },
                front_face: if state.clockwise { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                cull_mode: state.culls.then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: state.depth.map(|(format, compare)| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(state.writes_depth),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: wgpu::DepthBiasState { slope_scale: state.slope_bias, ..Default::default() },
            }),
            multisample: wgpu::MultisampleState {
                count: if state.multisampled { super::gpu::SAMPLES } else { 1 },
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        });
        self.render.borrow_mut().push((state, pipeline.clone()));
        pipeline
    }

    pub fn compute(&self, entry_point: &'static str) -> wgpu::ComputePipeline {
        if let Some((_, pipeline)) = self.compute.borrow().iter().find(|entry| entry.0 == entry_point) {
            return pipeline.clone();
        }
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&self.layout),
            module: &self.module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            cache: None,
        });
        self.compute.borrow_mut().push((entry_point, pipeline.clone()));
        pipeline
    }
}
