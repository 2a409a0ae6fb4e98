//! What all views on a page share: the wgpu device, and its layouts, samplers and shaders, each made once.

use super::bindings::{Binding, BindingResource};
use super::capabilities::Capabilities;
use super::pipelines::Shader;
use crate::assets::{Mipmaps, Sampling, Wrap};
use crate::effect::Stack;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

/// Live editing makes a shader for each keystroke. Only this many of the latest are kept while nothing uses them.
const RECENT_SHADERS: usize = 96;

/// A shader's label, and its stack of effects where it has one.
type ShaderKey = (&'static str, Option<Stack>);

pub struct Device {
    pub raw: wgpu::Device,
    pub queue: wgpu::Queue,
    pub capabilities: Capabilities,
    /// The sRGB view format of the textures that frames are drawn into.
    pub format: wgpu::TextureFormat,
    layouts: RefCell<FxHashMap<Vec<Binding>, wgpu::BindGroupLayout>>,
    samplers: RefCell<FxHashMap<SamplerKey, wgpu::Sampler>>,
    shaders: RefCell<FxHashMap<ShaderKey, Weak<Shader>>>,
    /// Keeps the renderer's own shaders for good.
    fixed_shaders: RefCell<Vec<Rc<Shader>>>,
    recent_shaders: RefCell<VecDeque<Rc<Shader>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum SamplerKey {
    Image(Sampling),
    Linear,
    Nearest,
    Shadow,
}

impl Device {
    /// `format` is that of the textures to draw into, which must allow its sRGB twin as a view format.
    pub fn new(raw: wgpu::Device, queue: wgpu::Queue, format: wgpu::TextureFormat) -> Device {
        Device {
            raw,
            queue,
            capabilities: Capabilities::WEBGPU,
            format: format.add_srgb_suffix(),
            layouts: RefCell::default(),
            samplers: RefCell::default(),
            shaders: RefCell::default(),
            fixed_shaders: RefCell::default(),
            recent_shaders: RefCell::default(),
        }
    }

    pub(super) fn encoder(&self, label: &'static str) -> wgpu::CommandEncoder {
        self.raw.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    fn layout(&self, bindings: &[Binding]) -> wgpu::BindGroupLayout {
        if let Some(layout) = self.layouts.borrow().get(bindings) {
            return layout.clone();
        }
        let entries: Vec<_> = bindings.iter().zip(0..).map(|(binding, number)| binding.layout_entry(number)).collect();
        let layout =
            self.raw.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        self.layouts.borrow_mut().insert(bindings.to_vec(), layout.clone());
        layout
    }

    pub fn bind_group(
        &self,
        label: &'static str,
        bindings: &[Binding],
        resources: &[BindingResource],
    ) -> wgpu::BindGroup {
        let numbered = bindings.iter().zip(resources).zip(0..);
        let entries: Vec<_> = numbered.map(|((binding, resource), number)| binding.entry(number, *resource)).collect();
        let layout = &self.layout(bindings);
        self.raw.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
    }

    /// Makes a shader that is not shared.
    pub(super) fn create_shader(&self, label: &'static str, groups: &[&[Binding]], source: String) -> Shader {
        let layouts: Vec<_> = groups.iter().map(|bindings| self.layout(bindings)).collect();
        let bind_group_layouts = &layouts.iter().map(Some).collect::<Vec<_>>();
        let descriptor = wgpu::PipelineLayoutDescriptor { label: Some(label), bind_group_layouts, immediate_size: 0 };
        Shader::new(&self.raw, label, source, self.raw.create_pipeline_layout(&descriptor))
    }

    /// `label` and `stack` stand for the groups and the source, which is made only when they are new.
    pub fn shader(
        &self,
        label: &'static str,
        stack: Option<&Stack>,
        groups: &[&[Binding]],
        source: &dyn Fn() -> String,
    ) -> Rc<Shader> {
        let (key, mut shaders) = ((label, stack.cloned()), self.shaders.borrow_mut());
        if let Some(shader) = shaders.get(&key).and_then(Weak::upgrade) {
            return shader;
        }
        let shader = Rc::new(self.create_shader(label, groups, source()));
        if stack.is_none() {
            self.fixed_shaders.borrow_mut().push(shader.clone());
        } else {
            let mut recent = self.recent_shaders.borrow_mut();
            recent.push_front(shader.clone());
            recent.truncate(RECENT_SHADERS);
            shaders.retain(|_, shader| shader.upgrade().is_some());
        }
        shaders.insert(key, Rc::downgrade(&shader));
        shader
    }

    pub(super) fn sampler(&self, key: SamplerKey) -> wgpu::Sampler {
        self.samplers.borrow_mut().entry(key).or_insert_with(|| self.raw.create_sampler(&key.descriptor())).clone()
    }
}

impl SamplerKey {
    fn descriptor(self) -> wgpu::SamplerDescriptor<'static> {
        use wgpu::FilterMode::{Linear, Nearest};
        use wgpu::MipmapFilterMode;
        let linear = wgpu::SamplerDescriptor { mag_filter: Linear, min_filter: Linear, ..Default::default() };
        let address_mode = |wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        };
        match self {
            SamplerKey::Linear => linear,
            SamplerKey::Nearest => wgpu::SamplerDescriptor::default(),
            SamplerKey::Shadow => wgpu::SamplerDescriptor { compare: Some(wgpu::CompareFunction::LessEqual), ..linear },
            SamplerKey::Image(Sampling { wrap: [u, v], nearest, nearest_when_minified, mipmaps }) => {
                wgpu::SamplerDescriptor {
                    address_mode_u: address_mode(u),
                    address_mode_v: address_mode(v),
                    mag_filter: if nearest { Nearest } else { Linear },
                    min_filter: if nearest_when_minified { Nearest } else { Linear },
                    mipmap_filter: if mipmaps == Mipmaps::Linear {
                        MipmapFilterMode::Linear
                    } else {
                        MipmapFilterMode::Nearest
                    },
                    // This rounds to the first level. At 0, the magnification filter would apply at every size.
                    lod_max_clamp: if mipmaps == Mipmaps::None { 0.25 } else { linear.lod_max_clamp },
                    anisotropy_clamp: if nearest || nearest_when_minified || mipmaps != Mipmaps::Linear {
                        1
                    } else {
                        8
                    },
                    ..linear
                }
            }
        }
    }
}
