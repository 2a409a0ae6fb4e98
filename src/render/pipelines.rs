//! A shader module, and the pipelines that have been made from it.

use rustc_hash::FxHashMap;
use std::cell::RefCell;
use wgpu::{CompareFunction, TextureFormat};

pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub const SHADOW_FORMAT: TextureFormat = TextureFormat::Depth24Plus;

/// The entry points and the fixed state of a render pipeline.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub vertex: &'static str,
    pub fragment: Option<&'static str>,
    pub targets: [Option<TextureFormat>; 2],
    /// Premultiplied "over".
    pub blends: bool,
    pub depth: Option<(TextureFormat, CompareFunction)>,
    pub writes_depth: bool,
    /// The slope-scaled depth bias, in tenths.
    pub slope_bias_tenths: i8,
    pub samples: u32,
    pub culls_back_faces: bool,
    pub clockwise: bool,
    pub lines: bool,
}

impl PipelineKey {
    /// Draws into one target, with no depth.
    pub const fn plain(fragment: &'static str, format: TextureFormat) -> PipelineKey {
        PipelineKey {
            vertex: "vs",
            fragment: Some(fragment),
            targets: [Some(format), None],
            blends: false,
            depth: None,
            writes_depth: false,
            slope_bias_tenths: 0,
            samples: 1,
            culls_back_faces: false,
            clockwise: false,
            lines: false,
        }
    }

    /// Tests and writes the camera's reversed depth.
    pub const fn solid(fragment: &'static str, format: TextureFormat, samples: u32) -> PipelineKey {
        let depth = Some((DEPTH_FORMAT, CompareFunction::GreaterEqual));
        PipelineKey { depth, writes_depth: true, samples, ..PipelineKey::plain(fragment, format) }
    }

    /// Draws into a shadow map. It needs a fragment shader only to cut holes.
    pub const fn shadow(fragment: Option<&'static str>, slope_bias_tenths: i8) -> PipelineKey {
        let depth = Some((SHADOW_FORMAT, CompareFunction::Less));
        PipelineKey {
            fragment,
            targets: [None; 2],
            depth,
            slope_bias_tenths,
            ..PipelineKey::solid("", SHADOW_FORMAT, 1)
        }
    }
}

pub struct Shader {
    label: &'static str,
    device: wgpu::Device,
    pub(super) module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    render: RefCell<FxHashMap<PipelineKey, wgpu::RenderPipeline>>,
    compute: RefCell<FxHashMap<&'static str, wgpu::ComputePipeline>>,
}

impl Shader {
    pub(super) fn new(
        device: &wgpu::Device,
        label: &'static str,
        source: String,
        layout: wgpu::PipelineLayout,
    ) -> Shader {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source });
        Shader {
            label,
            device: device.clone(),
            module,
            layout,
            render: RefCell::default(),
            compute: RefCell::default(),
        }
    }

    pub fn render_pipeline(&self, key: PipelineKey) -> wgpu::RenderPipeline {
        self.render.borrow_mut().entry(key).or_insert_with(|| self.create_render_pipeline(key)).clone()
    }

    pub fn compute_pipeline(&self, entry_point: &'static str) -> wgpu::ComputePipeline {
        let create = || {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&format!("{}/{entry_point}", self.label)),
                layout: Some(&self.layout),
                module: &self.module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                cache: None,
            })
        };
        self.compute.borrow_mut().entry(entry_point).or_insert_with(create).clone()
    }

    fn create_render_pipeline(&self, key: PipelineKey) -> wgpu::RenderPipeline {
        let blend = key.blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let target = |format| Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL });
        let targets: Vec<_> = key.targets.into_iter().flatten().map(target).collect();
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&format!("{}/{}", self.label, key.fragment.unwrap_or("depth"))),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(key.vertex),
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: key.fragment.map(|entry_point| wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState {
                topology: if key.lines {
                    wgpu::PrimitiveTopology::LineList
                } else {
                    wgpu::PrimitiveTopology::TriangleList
                },
                front_face: if key.clockwise { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                cull_mode: key.culls_back_faces.then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: key.depth.map(|(format, compare)| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(key.writes_depth),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: wgpu::DepthBiasState {
                    slope_scale: f32::from(key.slope_bias_tenths) / 10.0,
                    ..Default::default()
                },
            }),
            multisample: wgpu::MultisampleState { count: key.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
