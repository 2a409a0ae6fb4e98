//! Layouts, shaders and pipelines, each made once for all views.

use super::gpu::Buffer;
use js_sys::JsNullable;
use std::cell::RefCell;
use std::rc::Rc;
use web_sys::{
    GpuBindGroup, GpuBindGroupEntry, GpuBindGroupLayout, GpuBindGroupLayoutEntry, GpuSampler, GpuTextureView,
};
use web_sys::{
    GpuCompareFunction as CompareFunction, GpuComputePipeline, GpuRenderPipeline, GpuTextureFormat as TextureFormat,
};

/// Live editing makes a shader for each keystroke. Past this many, those out of use are dropped.
const SHADERS_KEPT: usize = 96;
/// The renderer's own shaders, which nothing holds between frames, have names for keys. A stack's key is longer.
const LONGEST_NAME: usize = 16;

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
    /// Likewise, pairs of floats.
    FloatTarget,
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
    View(&'a GpuTextureView),
    Sampler(&'a GpuSampler),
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
    device: web_sys::GpuDevice,
    module: web_sys::GpuShaderModule,
    layout: web_sys::GpuPipelineLayout,
    render: RefCell<Vec<(State, GpuRenderPipeline)>>,
    compute: RefCell<Vec<(&'static str, GpuComputePipeline)>>,
}

pub struct Pipelines {
    device: web_sys::GpuDevice,
    layouts: RefCell<Vec<(Vec<Slot>, GpuBindGroupLayout)>>,
    shaders: RefCell<Vec<Rc<Shader>>>,
}

impl Slot {
    fn entry(self, binding: u32) -> GpuBindGroupLayoutEntry {
        use web_sys::gpu_shader_stage::{COMPUTE, FRAGMENT, VERTEX};
        use web_sys::{
            GpuBufferBindingType as Buffer, GpuSamplerBindingType as Sampler, GpuTextureSampleType as Sample,
        };
        let is_written = matches!(self, Slot::WordTarget | Slot::FloatTarget | Slot::StorageTarget);
        let entry =
            GpuBindGroupLayoutEntry::new(binding, if is_written { COMPUTE } else { COMPUTE | VERTEX | FRAGMENT });
        let buffer = |kind| {
            let layout = web_sys::GpuBufferBindingLayout::new();
            layout.set_type(kind);
            layout.set_has_dynamic_offset(self == Slot::Uniform);
            entry.set_buffer(&layout);
        };
        let texture = |kind| {
            let layout = web_sys::GpuTextureBindingLayout::new();
            layout.set_sample_type(kind);
            layout.set_multisampled(matches!(self, Slot::MultisampledTexture | Slot::MultisampledDepth));
            if self == Slot::ShadowMap {
                layout.set_view_dimension(web_sys::GpuTextureViewDimension::N2dArray);
            }
            entry.set_texture(&layout);
        };
        let sampler = |kind| {
            let layout = web_sys::GpuSamplerBindingLayout::new();
            layout.set_type(kind);
            entry.set_sampler(&layout);
        };
        match self {
            Slot::Uniform => buffer(Buffer::Uniform),
            Slot::Storage => buffer(Buffer::ReadOnlyStorage),
            Slot::StorageTarget => buffer(Buffer::Storage),
            Slot::Texture => texture(Sample::Float),
            Slot::UnfilteredTexture | Slot::MultisampledTexture => texture(Sample::UnfilterableFloat),
            Slot::WordTexture => texture(Sample::Uint),
            Slot::MultisampledDepth | Slot::ShadowMap => texture(Sample::Depth),
            Slot::WordTarget | Slot::FloatTarget => {
                let format = if self == Slot::WordTarget { TextureFormat::Rg32uint } else { TextureFormat::Rg32float };
                entry.set_storage_texture(&web_sys::GpuStorageTextureBindingLayout::new(format));
            }
            Slot::Sampler => sampler(Sampler::Filtering),
            Slot::ExactSampler => sampler(Sampler::NonFiltering),
            Slot::ShadowSampler => sampler(Sampler::Comparison),
        }
        entry
    }
}

impl Pipelines {
    pub fn new(device: web_sys::GpuDevice) -> Pipelines {
        Pipelines { device, layouts: RefCell::default(), shaders: RefCell::default() }
    }

    fn layout(&self, slots: &[Slot]) -> GpuBindGroupLayout {
        if let Some((_, layout)) = self.layouts.borrow().iter().find(|entry| entry.0 == slots) {
            return layout.clone();
        }
        let mut entries = Vec::new();
        for slot in slots {
            entries.push(slot.entry(entries.len() as u32));
        }
        let layout =
            self.device.create_bind_group_layout(&web_sys::GpuBindGroupLayoutDescriptor::new(&entries)).unwrap();
        self.layouts.borrow_mut().push((slots.to_vec(), layout.clone()));
        layout
    }

    pub fn bind(&self, slots: &[Slot], resources: &[Bound]) -> GpuBindGroup {
        let mut entries = Vec::new();
        for (slot, resource) in slots.iter().zip(resources) {
            let binding = entries.len() as u32;
            entries.push(match *resource {
                Bound::Buffer(buffer) => {
                    let window = web_sys::GpuBufferBinding::new(&buffer.raw);
                    if *slot == Slot::Uniform {
                        window.set_size(UNIFORM_WINDOW as u32);
                    }
                    GpuBindGroupEntry::new_with_gpu_buffer_binding(binding, &window)
                }
                Bound::View(view) => GpuBindGroupEntry::new_with_gpu_texture_view(binding, view),
                Bound::Sampler(sampler) => GpuBindGroupEntry::new(binding, sampler),
            });
        }
        self.device.create_bind_group(&web_sys::GpuBindGroupDescriptor::new(&entries, &self.layout(slots)))
    }

    pub fn pipeline_layout(&self, groups: &[&[Slot]]) -> web_sys::GpuPipelineLayout {
        let mut layouts = Vec::new();
        for slots in groups {
            layouts.push(JsNullable::wrap(self.layout(slots)));
        }
        self.device.create_pipeline_layout(&web_sys::GpuPipelineLayoutDescriptor::new(&layouts))
    }

    /// `key` stands for the source and the groups. The source is made only when the key is new.
    pub fn shader(&self, key: &[u8], groups: &[&[Slot]], source: &dyn Fn() -> String) -> Rc<Shader> {
        let mut shaders = self.shaders.borrow_mut();
        if let Some(shader) = shaders.iter().find(|shader| shader.key == key) {
            return shader.clone();
        }
        if shaders.len() > SHADERS_KEPT {
            shaders.retain(|shader| Rc::strong_count(shader) > 1 || shader.key.len() <= LONGEST_NAME);
        }
        let shader = Rc::new(Shader {
            key: key.into(),
            device: self.device.clone(),
            module: self.device.create_shader_module(&web_sys::GpuShaderModuleDescriptor::new(&source())),
            layout: self.pipeline_layout(groups),
            render: RefCell::default(),
            compute: RefCell::default(),
        });
        shaders.push(shader.clone());
        shader
    }
}

impl State {
    fn color_targets(&self) -> Vec<JsNullable<web_sys::GpuColorTargetState>> {
        let mut targets = Vec::new();
        for format in self.targets {
            let Some(format) = format else { break };
            let target = web_sys::GpuColorTargetState::new(format);
            if self.blends {
                let over = web_sys::GpuBlendComponent::new();
                over.set_dst_factor(web_sys::GpuBlendFactor::OneMinusSrcAlpha);
                target.set_blend(&web_sys::GpuBlendState::new(&over, &over));
            }
            targets.push(JsNullable::wrap(target));
        }
        targets
    }

    fn primitive(&self) -> web_sys::GpuPrimitiveState {
        let primitive = web_sys::GpuPrimitiveState::new();
        if self.lines {
            primitive.set_topology(web_sys::GpuPrimitiveTopology::LineList);
        }
        if self.clockwise {
            primitive.set_front_face(web_sys::GpuFrontFace::Cw);
        }
        if self.culls {
            primitive.set_cull_mode(web_sys::GpuCullMode::Back);
        }
        primitive
    }
}

impl Shader {
    pub fn render(&self, state: State) -> GpuRenderPipeline {
        if let Some((_, pipeline)) = self.render.borrow().iter().find(|entry| entry.0 == state) {
            return pipeline.clone();
        }
        let vertex = web_sys::GpuVertexState::new(&self.module);
        vertex.set_entry_point(state.vertex.unwrap_or("vs"));
        let descriptor = web_sys::GpuRenderPipelineDescriptor::new(&self.layout, &vertex);
        if let Some(entry_point) = state.fragment {
            let fragment = web_sys::GpuFragmentState::new(&self.module, &state.color_targets());
            fragment.set_entry_point(entry_point);
            descriptor.set_fragment(&fragment);
        }
        descriptor.set_primitive(&state.primitive());
        if let Some((format, compare)) = state.depth {
            let depth = web_sys::GpuDepthStencilState::new(format);
            depth.set_depth_write_enabled(state.writes_depth);
            depth.set_depth_compare(compare);
            depth.set_depth_bias_slope_scale(state.slope_bias);
            descriptor.set_depth_stencil(&depth);
        }
        if state.multisampled {
            let multisample = web_sys::GpuMultisampleState::new();
            multisample.set_count(super::gpu::SAMPLES);
            descriptor.set_multisample(&multisample);
        }
        let pipeline = self.device.create_render_pipeline(&descriptor).unwrap();
        self.render.borrow_mut().push((state, pipeline.clone()));
        pipeline
    }

    pub fn compute(&self, entry_point: &'static str) -> GpuComputePipeline {
        if let Some((_, pipeline)) = self.compute.borrow().iter().find(|entry| entry.0 == entry_point) {
            return pipeline.clone();
        }
        let stage = web_sys::GpuProgrammableStage::new(&self.module);
        stage.set_entry_point(entry_point);
        let pipeline =
            self.device.create_compute_pipeline(&web_sys::GpuComputePipelineDescriptor::new(&self.layout, &stage));
        self.compute.borrow_mut().push((entry_point, pipeline.clone()));
        pipeline
    }
}
