//! Draws frames. The only user of WebGPU; it knows no document, clock or canvas.

mod commands;
mod gpu;
mod grass;
mod images;
mod outline;
mod pass;
mod pipelines;
mod residents;
mod targets;

pub use gpu::Device;

use crate::frame::{Batches, DEBUG_WIREFRAME, Draw, Frame, Uniform, sky_shader};
use commands::RenderPass;
use glam::{Mat4, Vec4};
use gpu::{DEPTH, Gpu, Shape, Texture, extent, plain, slice};
use pass::{Attachments, Screen};
use pipelines::{Bound, State};
use residents::{Pass, Residents};
use std::rc::Rc;
use targets::{Camera, FRAME_SLOTS, Reads, SHADOW_DEPTH, Targets, view};
use web_sys::{
    GpuBuffer, GpuCommandEncoder, GpuTexelCopyBufferInfo, GpuTexelCopyTextureInfo, GpuTexture, GpuTextureView,
};
use web_sys::{GpuCompareFunction as CompareFunction, GpuTextureFormat as TextureFormat};
use web_sys::{gpu_buffer_usage as buffer_usage, gpu_texture_usage as texture_usage};

/// Of all passes.
#[derive(Default)]
pub struct Stats {
    pub draws: f64,
    pub triangles: f64,
    pub blades: f64,
    pub gpu_bytes: f64,
}

pub struct Renderer {
    gpu: Gpu,
    targets: Targets,
    residents: Residents,
    grass: grass::Grass,
    outliner: Option<outline::Outliner>,
    /// The view and the casters' revision that each cascade's map shows.
    cascades: [Option<(Mat4, u32)>; 2],
    /// One pixel each: two of colour, and depth.
    pick_targets: [Option<Texture>; 3],
}

impl Renderer {
    pub fn new(device: Rc<Device>) -> Renderer {
        let gpu = Gpu::new(device);
        let targets = Targets::new(&gpu);
        let (residents, grass, pick_targets) = Default::default();
        Renderer { gpu, targets, residents, grass, outliner: None, cascades: [None; 2], pick_targets }
    }

    /// The frame's passes, in order. Each is skipped where nothing needs it.
    pub fn draw(&mut self, mut frame: Frame, batches: &mut Batches, canvas: GpuTexture) -> Stats {
        let size = [frame.uniform.size.x as u32, frame.uniform.size.y as u32];
        let format = self.gpu.format;
        let is_transparent = frame.background == Some(Vec4::ZERO);
        let mut stats = Stats::default();
        let encoder = self.gpu.raw.create_command_encoder();
        self.residents.sync(&self.gpu, &encoder, batches);
        self.targets.resize(&self.gpu, size);
        if self.targets.grabs[0].is_some() && !batches.iter().any(|entry| entry.1.look.reads_depth()) {
            (self.targets.grabs, self.targets.grabbed_depth) = Default::default();
            self.targets.rebind();
        }
        self.targets.set_camera(&self.gpu, Camera::Main, &frame.uniform);
        self.targets.set_listed(&self.gpu, std::mem::take(&mut frame.listed));
        let picture = if is_transparent {
            self.gpu.ensure(&mut self.targets.unfinished, Shape::new(size, format));
            view(&self.targets.unfinished).clone()
        } else {
            slice(&canvas, format, 0, 0)
        };

        let fields = std::mem::take(&mut frame.grass);
        self.grass.grow(&self.gpu, &encoder, fields, &self.residents, &self.targets.uniforms);
        self.shadows(&encoder, &frame, &mut stats);
        self.surfaces(&encoder, &frame, &picture, &mut stats);
        if !frame.outlines.draws.is_empty() {
            self.outline(&encoder, &frame, &picture, &mut stats);
        }
        if is_transparent {
            let pass = Attachments::fresh(&slice(&canvas, plain(format), 0, 0)).begin(&encoder);
            Screen::Premultiply.draw(&self.gpu, &pass, &picture);
        }
        self.gpu.submit(&encoder);
        Stats { gpu_bytes: self.gpu.bytes(), ..stats }
    }

    /// Builds what the first hover would otherwise wait for.
    pub fn warm(&mut self, batches: &Batches) {
        if self.residents.warm(&self.gpu, batches, self.targets.shadows.is_some()) {
            outline::warm(&self.gpu);
        }
    }

    /// A cascade is drawn again only when its view or a caster has changed.
    fn shadows(&mut self, encoder: &GpuCommandEncoder, frame: &Frame, stats: &mut Stats) {
        let (gpu, shadows) = (&self.gpu, &frame.shadows);
        let shape =
            Shape { layers: Some(shadows.cascades.len() as u32), ..Shape::new([shadows.size; 2], SHADOW_DEPTH) };
        let is_new = match shadows.cascades.len() {
            0 => self.targets.shadows.take().is_some(),
            _ => gpu.ensure(&mut self.targets.shadows, shape),
        };
        if is_new {
            self.targets.rebind();
            self.cascades = [None; 2];
        }
        for (layer, cascade) in shadows.cascades.iter().enumerate() {
            // Blades never hold still.
            let has_blades = layer == 0 && self.grass.casts();
            let shown = (!has_blades).then_some((cascade.clip_from_world, shadows.revision));
            if std::mem::replace(&mut self.cascades[layer], shown) == shown && !has_blades {
                continue;
            }
            let camera = [Camera::NearShadow, Camera::FarShadow][layer];
            self.targets.set_camera(
                gpu,
                camera,
                &Uniform { clip_from_world: cascade.clip_from_world, ..frame.uniform },
            );
            let (group, offset) = self.targets.group(gpu, Reads::Nothing, camera);
            let map = self.targets.shadows.as_ref().map(|map| slice(&map.raw, SHADOW_DEPTH, 0, layer as u32));
            let attachments =
                Attachments { depth: map.as_ref(), clear: Some((Vec4::ZERO, 1.0)), ..Attachments::default() };
            let pass = attachments.begin(encoder);
            pass.set_bind_group(0, &group, &offset);
            self.residents.draw(gpu, &pass, &cascade.draws, Pass::Shadow, stats);
            if layer == 0 {
                self.grass.draw(gpu, &pass, &self.residents, true, stats);
            }
        }
    }

    /// The solid things and the sky, then what is see-through. One pass, cut wherever a draw needs the scene so far.
    fn surfaces(&mut self, encoder: &GpuCommandEncoder, frame: &Frame, picture: &GpuTextureView, stats: &mut Stats) {
        let overpaints = self.gpu.overpaints && frame.background != Some(Vec4::ZERO);
        let mut rest = &frame.see_through[..];
        for grabs in 0usize.. {
            let skipped = usize::from(grabs > 0);
            let draws;
            (draws, rest) = rest.split_at(skipped + rest[skipped..].iter().take_while(|draw| !draw.grab).count());
            let is_last = rest.is_empty();
            if grabs > 0 {
                self.grab_depth(encoder, &frame.uniform, frame.uniform.size.as_uvec2().into());
            }
            let (gpu, targets) = (&self.gpu, &mut self.targets);
            let shape = Shape::new([frame.uniform.size.x as u32, frame.uniform.size.y as u32], gpu.format);
            if !is_last && gpu.ensure(&mut targets.grabs[grabs % 2], shape) {
                targets.rebind();
            }
            let reads = grabs.checked_sub(1).map_or(Reads::Shadows, |last| Reads::Grab(last % 2));
            let (group, offset) = targets.group(gpu, reads, Camera::Main);
            let attachments = Attachments {
                resolve: Some(if is_last { picture } else { view(&targets.grabs[grabs % 2]) }),
                depth: Some(view(&targets.depth)),
                clear: (grabs == 0).then_some((frame.background.unwrap_or_default(), 0.0)),
                overpaints,
                drops_color: is_last && !overpaints,
                drops_depth: is_last && frame.outlines.draws.is_empty(),
                ..Attachments::over(view(&targets.color))
            };
            let pass = attachments.begin(encoder);
            pass.set_bind_group(0, &group, &offset);
            if grabs == 0 {
                self.grass.draw(&self.gpu, &pass, &self.residents, false, stats);
                self.paint(&pass, frame, &frame.opaque, stats);
                if frame.background.is_none() || overpaints {
                    self.sky(&pass, if frame.background.is_none() { "fs" } else { "fs_plain" });
                }
            }
            self.paint(&pass, frame, draws, stats);
            if is_last {
                break;
            }
        }
    }

    fn paint(&self, pass: &RenderPass, frame: &Frame, draws: &[Draw], stats: &mut Stats) {
        let passes: &[Pass] = match frame.uniform.debug {
            0 => &[Pass::Color],
            DEBUG_WIREFRAME => &[Pass::Debug, Pass::Wire],
            _ => &[Pass::Debug],
        };
        for &kind in passes {
            self.residents.draw(&self.gpu, pass, draws, kind, stats);
        }
    }

    fn sky(&self, pass: &RenderPass, fragment: &'static str) {
        pass.set_pipeline(&self.gpu.pipelines.shader(b"sky", &[FRAME_SLOTS], &sky_shader).render(State {
            fragment: Some(fragment),
            targets: [Some(self.gpu.format), None],
            depth: Some((DEPTH, CompareFunction::GreaterEqual)),
            multisampled: true,
            ..State::default()
        }));
        pass.cover(0);
    }

    /// Copies depth to where shaders can read it, as far as this corner.
    fn grab_depth(&mut self, encoder: &GpuCommandEncoder, uniform: &Uniform, [right, bottom]: [u32; 2]) {
        let (gpu, targets) = (&self.gpu, &mut self.targets);
        let usage = web_sys::gpu_texture_usage::STORAGE_BINDING | web_sys::gpu_texture_usage::TEXTURE_BINDING;
        let shape = Shape { usage, ..Shape::new(uniform.size.as_uvec2().into(), TextureFormat::Rg32float) };
        if gpu.ensure(&mut targets.grabbed_depth, shape) {
            targets.rebind();
        }
        let [source, copy] = [view(&targets.depth), view(&targets.grabbed_depth)];
        let resources = [Bound::Buffer(&targets.uniforms), Bound::View(source), Bound::View(copy)];
        let pass = commands::ComputePass::begin(encoder);
        pass.set_bind_group(0, &gpu.pipelines.bind(pass::DEPTH_SLOTS, &resources), &[0]);
        pass.dispatch(&pass::depth_pipeline(gpu), right.div_ceil(8), bottom.div_ceil(8));
    }

    /// Draws a frame of one pixel. The buffer will hold the eight words of `fs_pick`, and is the caller's to destroy.
    pub fn pick(&mut self, frame: &Frame, batches: &mut Batches) -> GpuBuffer {
        let gpu = &self.gpu;
        let encoder = gpu.raw.create_command_encoder();
        self.residents.sync(gpu, &encoder, batches);
        let words = TextureFormat::Rgba32uint;
        for (target, format) in self.pick_targets.iter_mut().zip([words, words, DEPTH]) {
            let usage = texture_usage::RENDER_ATTACHMENT | texture_usage::COPY_SRC;
            gpu.ensure(target, Shape { usage, ..Shape::new([1, 1], format) });
        }
        self.targets.set_camera(gpu, Camera::Cropped, &frame.uniform);
        let (group, offset) = self.targets.group(gpu, Reads::Nothing, Camera::Cropped);
        let [what, place, depth] = self.pick_targets.each_ref().map(view);
        let attachments =
            Attachments { colors: [Some(what), Some(place)], depth: Some(depth), ..Attachments::fresh(what) };
        let pass = attachments.begin(&encoder);
        pass.set_bind_group(0, &group, &offset);
        self.residents.draw(gpu, &pass, &frame.opaque, Pass::Pick, &mut Stats::default());
        drop(pass);

        let answer = gpu.raw_buffer(32, buffer_usage::MAP_READ);
        for (target, offset) in self.pick_targets.iter().flatten().zip([0, 16]) {
            let (source, destination) =
                (GpuTexelCopyTextureInfo::new(&target.raw), GpuTexelCopyBufferInfo::new(&answer));
            destination.set_offset(offset);
            encoder.copy_texture_to_buffer_with_u32_sequence(&source, &destination, &extent([1, 1], 1)).unwrap();
        }
        gpu.submit(&encoder);
        answer
    }
}
