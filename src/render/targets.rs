//! What a view's passes draw into and read through group 0. Each target is made when a frame first needs it.

use super::gpu::{Buffer, DEPTH, Filter, Gpu, Shape, Texture};
use super::pipelines::{Bound, Slot, UNIFORM_WINDOW};
use crate::frame::{Listed, Uniform};
use bytemuck::{bytes_of, cast_slice};
use web_sys::{GpuBindGroup, GpuTextureFormat as TextureFormat, GpuTextureView};
use web_sys::{gpu_buffer_usage as buffer_usage, gpu_texture_usage as texture_usage};

pub const SHADOW_DEPTH: TextureFormat = TextureFormat::Depth24plus;

/// As `shaders/core/frame.wgsl` declares them.
pub const FRAME_SLOTS: &[Slot] = &[
    Slot::Uniform,
    Slot::Storage,
    Slot::ShadowMap,
    Slot::ShadowSampler,
    Slot::Texture,
    Slot::UnfilteredTexture,
    Slot::Sampler,
    Slot::ExactSampler,
];

/// Each pass of a frame has its own copy of the uniform, as all writes land before any pass runs.
#[derive(Clone, Copy)]
pub enum Camera {
    Main,
    NearShadow,
    FarShadow,
    /// For the outline's mask, or a pick.
    Cropped,
}

/// Which textures group 0 holds. A pass may not bind one that it draws into.
#[derive(Clone, Copy)]
pub enum Reads {
    Nothing,
    Shadows,
    /// Also the grabbed depth, and the grabbed colour of this number.
    Grab(usize),
}

pub struct Targets {
    pub uniforms: Buffer,
    pub listed: Buffer,
    /// As last uploaded.
    entries: Vec<Listed>,
    pub color: Option<Texture>,
    pub depth: Option<Texture>,
    pub shadows: Option<Texture>,
    /// A pass reads one while it resolves into the other.
    pub grabs: [Option<Texture>; 2],
    pub grabbed_depth: Option<Texture>,
    /// The picture before it is premultiplied for a transparent canvas.
    pub unfinished: Option<Texture>,
    blank: Texture,
    no_shadows: Texture,
    groups: [Option<GpuBindGroup>; 4],
}

impl Targets {
    pub fn new(gpu: &Gpu) -> Targets {
        Targets {
            uniforms: gpu.buffer(UNIFORM_WINDOW * 4, buffer_usage::UNIFORM),
            listed: gpu.buffer(size_of::<Listed>() * 16, buffer_usage::STORAGE),
            entries: Vec::new(),
            color: None,
            depth: None,
            shadows: None,
            grabs: [None, None],
            grabbed_depth: None,
            unfinished: None,
            blank: gpu.texture(Shape::new([1, 1], TextureFormat::Rgba8unorm)),
            no_shadows: gpu.texture(Shape { layers: Some(1), ..Shape::new([1, 1], SHADOW_DEPTH) }),
            groups: Default::default(),
        }
    }

    /// Makes the targets that every frame needs. A new size lets the others go.
    pub fn resize(&mut self, gpu: &Gpu, size: [u32; 2]) {
        if gpu.ensure(&mut self.depth, Shape::multisampled(size, DEPTH)) {
            (self.grabs, self.grabbed_depth, self.unfinished) = Default::default();
            self.rebind();
        }
        let usage = texture_usage::RENDER_ATTACHMENT;
        gpu.ensure(&mut self.color, Shape { usage, ..Shape::multisampled(size, gpu.format) });
    }

    /// Call it after replacing a texture that group 0 holds.
    pub fn rebind(&mut self) {
        self.groups = Default::default();
    }

    pub fn set_camera(&self, gpu: &Gpu, camera: Camera, uniform: &Uniform) {
        gpu.write(&self.uniforms, camera as usize * UNIFORM_WINDOW, bytes_of(uniform));
    }

    pub fn set_listed(&mut self, gpu: &Gpu, entries: Vec<Listed>) {
        let bytes: &[u8] = cast_slice(&entries);
        if bytes.len() > self.listed.size {
            self.listed = gpu.buffer(bytes.len().next_power_of_two(), buffer_usage::STORAGE);
            self.rebind();
        }
        if bytes != cast_slice::<_, u8>(&self.entries) {
            gpu.write(&self.listed, 0, bytes);
        }
        self.entries = entries;
    }

    /// Group 0, and its offset.
    pub fn group(&mut self, gpu: &Gpu, reads: Reads, camera: Camera) -> (GpuBindGroup, [u32; 1]) {
        let (index, shadows, color, depth) = match reads {
            Reads::Nothing => (0, &None, &None, &None),
            Reads::Shadows => (1, &self.shadows, &None, &None),
            Reads::Grab(number) => (2 + number, &self.shadows, &self.grabs[number], &self.grabbed_depth),
        };
        let group = self.groups[index].get_or_insert_with(|| {
            let [color, depth] =
                [color, depth].map(|texture| Bound::View(&texture.as_ref().unwrap_or(&self.blank).view));
            let samplers = [Filter::Shadow, Filter::Smooth, Filter::Exact].map(|filter| gpu.sampler(filter));
            let [shadow, smooth, exact] = samplers.each_ref().map(Bound::Sampler);
            let shadows = Bound::View(&shadows.as_ref().unwrap_or(&self.no_shadows).view);
            let [uniforms, listed] = [&self.uniforms, &self.listed].map(Bound::Buffer);
            gpu.pipelines.bind(FRAME_SLOTS, &[uniforms, listed, shadows, shadow, color, depth, smooth, exact])
        });
        (group.clone(), [(camera as usize * UNIFORM_WINDOW) as u32])
    }
}

/// Of a target that has been made.
pub fn view(texture: &Option<Texture>) -> &GpuTextureView {
    &texture.as_ref().unwrap().view
}
