//! What a view's passes draw into, and what they read through group 0. Each target is made when a frame first needs it.

use super::bindings::{Binding, BindingResource, UNIFORM_STRIDE};
use super::device::SamplerKey;
use super::pipelines::{DEPTH_FORMAT, SHADOW_FORMAT};
use super::resources::{Buffer, Gpu, Texture, TextureDesc};
use crate::frame::{FrameUniform, SortedInstance};
use bytemuck::{bytes_of, cast_slice};
use wgpu::{BufferUsages, TextureFormat, TextureUsages, TextureView};

/// Group 0, as `shaders/passes/bindings.wgsl` declares it.
pub const FRAME_LAYOUT: &[Binding] = &[
    Binding::Uniform,
    Binding::Storage,
    Binding::ShadowMap,
    Binding::ComparisonSampler,
    Binding::Texture,
    Binding::UnfilterableTexture,
    Binding::FilteringSampler,
    Binding::NearestSampler,
];
/// The same for a compute pass that runs effects' hooks, and has no storage buffer to spare for the sorted instances.
pub const COMPUTE_FRAME_LAYOUT: &[Binding] = &{
    let mut layout: [Binding; FRAME_LAYOUT.len()] = *FRAME_LAYOUT.first_chunk().unwrap();
    // Not a texture, as a stack may need all of those.
    layout[1] = Binding::NearestSampler;
    layout
};
pub(super) const DEPTH_COPY_FORMAT: TextureFormat = TextureFormat::Rg32Float;

/// Each pass of a frame has its own copy of the uniform, as all buffer writes land before any pass runs.
#[derive(Clone, Copy)]
pub enum CameraSlot {
    Main,
    NearShadow,
    FarShadow,
    /// For a pass that covers a part of the picture.
    Cropped,
}

/// Which textures group 0 holds. A pass may not bind one that it draws into.
#[derive(Clone, Copy)]
pub enum Reads {
    Nothing,
    Shadows,
    /// Also the copy of depth, and the colour copy of this number.
    SceneCopy(usize),
}

pub struct Targets {
    pub uniforms: Buffer,
    sorted_instances: Buffer,
    /// What that buffer holds.
    uploaded_instances: Vec<SortedInstance>,
    /// Both are multisampled.
    color: Option<Texture>,
    depth: Option<Texture>,
    shadow_map: Option<Texture>,
    /// A pass reads one while it resolves into the other.
    color_copies: [Option<Texture>; 2],
    depth_copy: Option<Texture>,
    /// The picture before it is premultiplied for a transparent canvas.
    linear_picture: Option<Texture>,
    /// These stand in for the textures that a pass does not read.
    no_texture: Texture,
    no_shadow_map: Texture,
    /// One for each `Reads`. They are dropped whenever something that they hold is replaced.
    groups: [Option<wgpu::BindGroup>; 4],
}

impl Targets {
    pub(super) fn new(gpu: &Gpu) -> Targets {
        Targets {
            uniforms: gpu.buffer("frame/uniforms", UNIFORM_STRIDE * 4, BufferUsages::UNIFORM),
            sorted_instances: gpu.buffer("frame/sorted", size_of::<SortedInstance>() * 64, BufferUsages::STORAGE),
            uploaded_instances: Vec::new(),
            color: None,
            depth: None,
            shadow_map: None,
            color_copies: [None, None],
            depth_copy: None,
            linear_picture: None,
            no_texture: gpu.texture(TextureDesc::new("frame/none", [1, 1], TextureFormat::Rgba8Unorm)),
            no_shadow_map: gpu.texture(shadow_map_desc(1, 1)),
            groups: Default::default(),
        }
    }

    /// Makes the targets that every frame needs. A new size lets the others go.
    pub(super) fn resize(&mut self, gpu: &Gpu, size: [u32; 2]) {
        let samples = gpu.capabilities.samples;
        if gpu.ensure(&mut self.depth, TextureDesc { samples, ..TextureDesc::new("frame/depth", size, DEPTH_FORMAT) }) {
            self.release_scene_copies();
            self.linear_picture = None;
        }
        let usage = TextureUsages::RENDER_ATTACHMENT;
        gpu.ensure(
            &mut self.color,
            TextureDesc { usage, samples, ..TextureDesc::new("frame/color", size, gpu.format) },
        );
    }

    pub(super) fn color(&self) -> &Texture {
        self.color.as_ref().expect("`resize` comes first")
    }

    pub fn depth(&self) -> &Texture {
        self.depth.as_ref().expect("`resize` comes first")
    }

    pub(super) fn has_shadow_map(&self) -> bool {
        self.shadow_map.is_some()
    }

    /// The shadow map with this many cascades, and whether it is a new one.
    pub(super) fn shadow_map(&mut self, gpu: &Gpu, side: u32, cascades: u32) -> Option<(wgpu::Texture, bool)> {
        let is_new = match cascades {
            0 => self.shadow_map.take().is_some(),
            _ => gpu.ensure(&mut self.shadow_map, shadow_map_desc(side, cascades)),
        };
        self.drop_groups_if(is_new);
        Some((self.shadow_map.as_ref()?.raw.clone(), is_new))
    }

    pub(super) fn color_copy(&mut self, gpu: &Gpu, number: usize) -> TextureView {
        let desc = TextureDesc::new("frame/color copy", self.depth().desc.size, gpu.format);
        let (view, is_new) = ensured_view(gpu, &mut self.color_copies[number], desc);
        self.drop_groups_if(is_new);
        view
    }

    pub(super) fn depth_copy(&mut self, gpu: &Gpu) -> TextureView {
        let desc = TextureDesc::storage("frame/depth copy", self.depth().desc.size, DEPTH_COPY_FORMAT);
        let (view, is_new) = ensured_view(gpu, &mut self.depth_copy, desc);
        self.drop_groups_if(is_new);
        view
    }

    pub(super) fn linear_picture(&mut self, gpu: &Gpu) -> TextureView {
        let desc = TextureDesc::new("frame/linear picture", self.depth().desc.size, gpu.format);
        ensured_view(gpu, &mut self.linear_picture, desc).0
    }

    pub(super) fn has_color_copy(&self) -> bool {
        self.color_copies[0].is_some()
    }

    pub(super) fn release_scene_copies(&mut self) {
        (self.color_copies, self.depth_copy, self.groups) = Default::default();
    }

    fn drop_groups_if(&mut self, is_stale: bool) {
        if is_stale {
            self.groups = Default::default();
        }
    }

    pub fn set_camera(&self, gpu: &Gpu, slot: CameraSlot, uniform: &FrameUniform) {
        gpu.write(&self.uniforms, slot as usize * UNIFORM_STRIDE, bytes_of(uniform));
    }

    pub(super) fn set_sorted_instances(&mut self, gpu: &Gpu, instances: &[SortedInstance]) {
        if instances == self.uploaded_instances {
            return;
        }
        if size_of_val(instances) > self.sorted_instances.size() {
            let size = size_of_val(instances).next_power_of_two();
            self.sorted_instances = gpu.buffer("frame/sorted", size, BufferUsages::STORAGE);
            self.drop_groups_if(true);
        }
        gpu.write(&self.sorted_instances, 0, cast_slice(instances));
        self.uploaded_instances = instances.to_vec();
    }

    /// Group 0 in `COMPUTE_FRAME_LAYOUT`. Like the shadow pass's, it reads nothing of the scene.
    pub fn compute_group(&self, gpu: &Gpu) -> wgpu::BindGroup {
        let samplers = [SamplerKey::Shadow, SamplerKey::Linear, SamplerKey::Nearest].map(|key| gpu.sampler(key));
        let [comparison, linear, nearest] = samplers.each_ref().map(BindingResource::Sampler);
        let (none, no_shadows) = (self.no_texture.binding(), self.no_shadow_map.binding());
        let resources = [self.uniforms.binding(), nearest, no_shadows, comparison, none, none, linear, nearest];
        gpu.bind_group("frame/compute", COMPUTE_FRAME_LAYOUT, &resources)
    }

    /// Sets group 0.
    pub fn bind(&mut self, gpu: &Gpu, pass: &mut wgpu::RenderPass, reads: Reads, camera: CameraSlot) {
        let (index, shadow_map, color, depth) = match reads {
            Reads::Nothing => (0, &None, &None, &None),
            Reads::Shadows => (1, &self.shadow_map, &None, &None),
            Reads::SceneCopy(number) => (2 + number, &self.shadow_map, &self.color_copies[number], &self.depth_copy),
        };
        let group = self.groups[index].get_or_insert_with(|| {
            let samplers = [SamplerKey::Shadow, SamplerKey::Linear, SamplerKey::Nearest].map(|key| gpu.sampler(key));
            let [comparison, linear, nearest] = samplers.each_ref().map(BindingResource::Sampler);
            let resources = [
                self.uniforms.binding(),
                self.sorted_instances.binding(),
                shadow_map.as_ref().unwrap_or(&self.no_shadow_map).binding(),
                comparison,
                color.as_ref().unwrap_or(&self.no_texture).binding(),
                depth.as_ref().unwrap_or(&self.no_texture).binding(),
                linear,
                nearest,
            ];
            gpu.bind_group("frame", FRAME_LAYOUT, &resources)
        });
        pass.set_bind_group(0, &*group, &[(camera as usize * UNIFORM_STRIDE) as u32]);
    }
}

fn shadow_map_desc(side: u32, cascades: u32) -> TextureDesc {
    TextureDesc { layers: Some(cascades), ..TextureDesc::new("shadows/map", [side; 2], SHADOW_FORMAT) }
}

/// The view of `slot` once it matches `desc`, and whether that took a new texture.
fn ensured_view(gpu: &Gpu, slot: &mut Option<Texture>, desc: TextureDesc) -> (TextureView, bool) {
    let is_new = gpu.ensure(slot, desc);
    (slot.as_ref().expect("it was just made").view.clone(), is_new)
}
