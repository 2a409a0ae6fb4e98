//! The outline's passes: mask, seeds, jump flood and the line itself. See `shaders/core/outline.wgsl`.

use super::commands::ComputePass;
use super::gpu::{Buffer, DEPTH, Gpu, Shape, Texture};
use super::pass::Attachments;
use super::pipelines::{Bound, Shader, Slot, State, UNIFORM_WINDOW};
use super::residents::Pass;
use super::targets::{Camera, Reads, Targets, view};
use super::{Renderer, Stats};
use crate::frame::{Frame, Uniform, cropped, outline_shader};
use glam::Vec4;
use std::rc::Rc;
use web_sys::{GpuBindGroup, GpuCommandEncoder, GpuRenderPipeline, GpuTextureFormat as TextureFormat, GpuTextureView};
use web_sys::{gpu_buffer_usage as buffer_usage, gpu_texture_usage as texture_usage};

const SLOTS: &[Slot] = &[
    Slot::Uniform,
    Slot::Storage,
    Slot::MultisampledTexture,
    Slot::MultisampledDepth,
    Slot::WordTexture,
    Slot::WordTexture,
    Slot::WordTarget,
    Slot::MultisampledDepth,
    Slot::Uniform,
];
const STEPS: [&str; 3] = ["resolve", "seed", "flood"];
/// Jumps of 1 to 512 pixels.
const JUMPS: usize = 10;
/// Targets grow by this many pixels at a time, so a moving object seldom needs new ones.
const GRAIN: u32 = 128;

pub struct Outliner {
    steps: Buffer,
    /// The area that `steps` was written for.
    area: [u32; 4],
    mask: Texture,
    depth: Texture,
    /// The covers, then two of seeds to flood between.
    words: [Texture; 3],
    /// Never written: what the last pass binds in place of a target.
    spare: Texture,
}

fn shader(gpu: &Gpu) -> Rc<Shader> {
    gpu.pipelines.shader(b"outline", &[SLOTS], &outline_shader)
}

fn stroke(gpu: &Gpu) -> GpuRenderPipeline {
    shader(gpu).render(State {
        fragment: Some("fs"),
        targets: [Some(gpu.format), None],
        blends: true,
        ..State::default()
    })
}

pub fn warm(gpu: &Gpu) {
    super::pass::depth_pipeline(gpu);
    stroke(gpu);
    for step in STEPS {
        shader(gpu).compute(step);
    }
}

impl Outliner {
    fn new(gpu: &Gpu, size: [u32; 2]) -> Outliner {
        let usage = texture_usage::STORAGE_BINDING | texture_usage::TEXTURE_BINDING;
        let words = |size| gpu.texture(Shape { usage, ..Shape::new(size, TextureFormat::Rg32uint) });
        Outliner {
            steps: gpu.buffer(UNIFORM_WINDOW * JUMPS, buffer_usage::UNIFORM),
            area: [0; 4],
            mask: gpu.texture(Shape::multisampled(size, TextureFormat::Rgba8unorm)),
            depth: gpu.texture(Shape::multisampled(size, DEPTH)),
            words: [size; 3].map(words),
            spare: words([1, 1]),
        }
    }

    fn bind(&self, gpu: &Gpu, targets: &Targets, [covers, seeds, result]: [&Texture; 3]) -> GpuBindGroup {
        let [mask, depth, covers, seeds, result] =
            [&self.mask, &self.depth, covers, seeds, result].map(|t| Bound::View(&t.view));
        let [step, listed, frame] = [&self.steps, &targets.listed, &targets.uniforms].map(Bound::Buffer);
        let scene_depth = Bound::View(view(&targets.depth));
        gpu.pipelines.bind(SLOTS, &[step, listed, mask, depth, covers, seeds, result, scene_depth, frame])
    }
}

impl Renderer {
    pub(super) fn outline(
        &mut self,
        encoder: &GpuCommandEncoder,
        frame: &Frame,
        picture: &GpuTextureView,
        stats: &mut Stats,
    ) {
        let area @ [left, top, width, height] = frame.outlines.area;
        if frame.outlines.has_hulls {
            self.grab_depth(encoder, &frame.uniform, [left + width, top + height]);
        }
        let gpu = &self.gpu;
        let wanted = [width, height].map(|side| side.next_multiple_of(GRAIN));
        let suits = |[w, h]: [u32; 2]| w >= wanted[0] && h >= wanted[1] && w * h <= wanted[0] * wanted[1] * 4;
        self.outliner.take_if(|outliner| !suits(outliner.mask.shape.size));
        let outliner = self.outliner.get_or_insert_with(|| Outliner::new(gpu, wanted));
        if std::mem::replace(&mut outliner.area, area) != area {
            let mut steps = [[0; UNIFORM_WINDOW / 4]; JUMPS];
            for (power, step) in steps.iter_mut().enumerate() {
                step[..5].copy_from_slice(&[left, top, width, height, 1 << power]);
            }
            gpu.write(&outliner.steps, 0, bytemuck::cast_slice(steps.as_flattened()));
        }

        let window = Vec4::from(area.map(|pixels| pixels as f32));
        let origin = glam::vec2(window.x, window.y);
        let uniform = Uniform { clip_from_world: cropped(&frame.uniform, window), origin, ..frame.uniform };
        self.targets.set_camera(gpu, Camera::Cropped, &uniform);
        let (group, offset) = self.targets.group(gpu, Reads::Grab(0), Camera::Cropped);
        let pass =
            Attachments { depth: Some(&outliner.depth.view), ..Attachments::fresh(&outliner.mask.view) }.begin(encoder);
        pass.0.set_viewport(0.0, 0.0, window.z, window.w, 0.0, 1.0);
        pass.set_bind_group(0, &group, &offset);
        self.residents.draw(gpu, &pass, &frame.outlines.draws, Pass::Mask, stats);
        drop(pass);

        let [covers, a, b] = &outliner.words;
        let bind = |textures| outliner.bind(gpu, &self.targets, textures);
        let floods = [bind([covers, b, a]), bind([covers, a, b])];
        let shader = shader(gpu);
        let pass = ComputePass::begin(encoder);
        let run = |step: usize, group: &GpuBindGroup, power: u32| {
            pass.set_bind_group(0, group, &[power * UNIFORM_WINDOW as u32, 0]);
            pass.dispatch(&shader.compute(STEPS[step]), width.div_ceil(8), height.div_ceil(8));
        };
        run(0, &bind([a, b, covers]), 0);
        run(1, &floods[0], 0);
        // Together the jumps span one pixel more than the reach, for the line's soft edge.
        let jumps = (frame.outlines.reach.ceil() as u32 + 1).ilog2() + 1;
        for done in 0..jumps {
            run(2, &floods[1 - done as usize % 2], jumps - 1 - done);
        }
        drop(pass);

        let pass = Attachments::over(picture).begin(encoder);
        pass.set_scissor(area);
        pass.set_pipeline(&stroke(gpu));
        pass.set_bind_group(0, &bind([covers, [a, b][jumps as usize % 2], &outliner.spare]), &[0, 0]);
        pass.cover(0);
    }
}
