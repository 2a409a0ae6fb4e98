//! Draws outlines by a jump flood (Rong and Tan, 2006), seeded at sub-pixel edge positions as Ben Golus describes.
//!
//! 1. Draw the outlined objects into a multisampled mask.
//! 2. `resolve`: find each pixel's front object and how many samples it covers.
//! 3. `seed_plain` or `seed_glowing`: mark the pixels on an object's edge.
//! 4. `flood`: spread the nearest seed in jumps that halve each time.
//! 5. Draw the line over the picture, from each pixel's distance to its seed.
//!
//! A pixel keeps one seed, yet a glow shows round other lines and under them. So where there are both plain and glowing
//! lines, steps 3 and 4 run for each.
//!
//! Every step covers only the rectangle that the outlines can touch.

use super::plan::{MASK_VISIBLE, OutlinePlan, OutlineStyle};
use crate::effect::{Kind, Stack};
use crate::frame::{Frame, FrameUniform};
use crate::render::shaders::{constant, surface_shader};
use crate::render::{
    Attachments, Binding, Buffer, CameraSlot, DEPTH_FORMAT, FRAME_LAYOUT, FeaturePasses, Gpu, GpuBatch, GpuBatches,
    PassContext, PipelineKey, Reads, Shader, StackTemplate, Texture, TextureDesc, UNIFORM_STRIDE, copy_depth,
    depth_copy_pipeline,
};
use crate::shared_struct::shared_struct;
use bytemuck::{bytes_of, cast_slice};
use glam::{IVec2, UVec2};
use std::rc::Rc;
use wgpu::{BufferUsages, TextureFormat};

const MASK_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
const SEED_FORMAT: TextureFormat = TextureFormat::Rg32Uint;
/// As `shaders/passes/outline/flood.wgsl` declares it.
const FLOOD_LAYOUT: &[Binding] = &[
    Binding::Uniform,
    Binding::Storage,
    Binding::MultisampledTexture,
    Binding::MultisampledDepth,
    Binding::UintTexture,
    Binding::UintTexture,
    Binding::StorageTexture(SEED_FORMAT),
    Binding::MultisampledDepth,
    Binding::Uniform,
    Binding::UintTexture,
];
const MASK: StackTemplate =
    StackTemplate { label: "outline/mask", source: mask_shader, frame_layout: FRAME_LAYOUT, pass_layout: &[] };
/// Jumps of 1 to 512 pixels, which cover the longest reach that the plan allows.
const MAX_JUMPS: usize = 10;
/// Targets grow by this many pixels at a time, so a moving object seldom needs new ones.
const SIZE_STEP: u32 = 128;

shared_struct! {
    pub struct FloodStep as FloodStep {
        pub origin: IVec2,
        pub size: IVec2,
        pub jump: i32,
        pub unused: i32,
    }
}

pub fn mask_shader(stack: &Stack) -> String {
    surface_shader(stack, &(constant("MASK_VISIBLE", MASK_VISIBLE) + wgsl!("passes/outline/mask")))
}

pub fn flood_shader() -> String {
    let structs = [FrameUniform::LAYOUT, OutlineStyle::LAYOUT, FloodStep::LAYOUT].map(|layout| layout.declaration());
    structs.concat() + &constant("MASK_VISIBLE", MASK_VISIBLE) + wgsl!("passes/outline/flood")
}

#[derive(Default)]
pub struct OutlinePasses {
    buffers: Option<OutlineBuffers>,
}

struct OutlineBuffers {
    /// A `FloodStep` for each length of jump, and the rectangle that they were written for.
    steps: Buffer,
    area: (UVec2, UVec2),
    styles: Buffer,
    uploaded_styles: Vec<OutlineStyle>,
    mask: Texture,
    mask_depth: Texture,
    coverage: Texture,
    /// A flood goes back and forth between these.
    seeds: [Texture; 2],
    /// Takes the place of the one that holds the first flood's result, once a second is needed.
    spare_seeds: Option<Texture>,
    /// What the last pass binds in place of a result.
    dummy_output: Texture,
}

fn flood(gpu: &Gpu) -> Rc<Shader> {
    gpu.shader("outline/flood", None, &[FLOOD_LAYOUT], &flood_shader)
}

fn line_pipeline(gpu: &Gpu) -> wgpu::RenderPipeline {
    flood(gpu).render_pipeline(PipelineKey { blends: true, ..PipelineKey::plain("fs", gpu.format) })
}

fn mask_state(gpu: &Gpu, batch: &GpuBatch) -> PipelineKey {
    PipelineKey {
        clockwise: batch.key.mirrored,
        ..PipelineKey::solid("fs_mask", MASK_FORMAT, gpu.capabilities.samples)
    }
}

/// The floods that a frame needs: each one's seeding step, and its longest reach.
fn layers(plan: &OutlinePlan) -> impl Iterator<Item = (&'static str, f32)> {
    [("seed_plain", false), ("seed_glowing", true)].into_iter().filter_map(|(step, glows)| {
        let styles = plan.styles.iter().filter(|style| (style.glow > 0.0) == glows);
        Some((step, styles.map(|style| style.reach).reduce(f32::max)?))
    })
}

impl FeaturePasses for OutlinePasses {
    fn reads_depth(&self, frame: &Frame) -> bool {
        frame.plan::<OutlinePlan>().is_some()
    }

    fn draw_overlay(&mut self, context: &mut PassContext, picture: &wgpu::TextureView) {
        let Some(plan) = context.frame.plan::<OutlinePlan>() else { return };
        let wanted = plan.size.to_array().map(|side| side.next_multiple_of(SIZE_STEP));
        let suits = |[w, h]: [u32; 2]| w >= wanted[0] && h >= wanted[1] && w * h <= wanted[0] * wanted[1] * 4;
        self.buffers.take_if(|buffers| !suits(buffers.mask.desc.size));
        let buffers = self.buffers.get_or_insert_with(|| OutlineBuffers::new(context.gpu, wanted));
        buffers.upload(context.gpu, plan);
        buffers.draw_mask(context, plan);
        if layers(plan).count() > 1 {
            let desc = buffers.seeds[0].desc;
            buffers.spare_seeds.get_or_insert_with(|| context.gpu.texture(desc));
        }
        let [plain, glowing] = buffers.flood(context, plan);

        let group = buffers.bind_group(context, [&buffers.coverage, plain, glowing, &buffers.dummy_output]);
        let mut pass = Attachments::loaded(picture).begin("outline/line", &mut context.encoder);
        pass.set_scissor_rect(plan.origin.x, plan.origin.y, plan.size.x, plan.size.y);
        pass.set_pipeline(&line_pipeline(context.gpu));
        pass.set_bind_group(0, &group, &[0, 0]);
        pass.draw(0..3, 0..1);
    }

    fn warm(&self, gpu: &Gpu, batches: &GpuBatches) {
        let mut outlined = batches.iter().filter(|batch| batch.features.contains(&Kind::Outline)).peekable();
        if outlined.peek().is_some() {
            depth_copy_pipeline(gpu);
            line_pipeline(gpu);
            for step in ["resolve", "seed_plain", "seed_glowing", "flood"] {
                flood(gpu).compute_pipeline(step);
            }
        }
        for batch in outlined {
            batch.shader(gpu, &MASK).render_pipeline(mask_state(gpu, batch));
        }
    }
}

impl OutlineBuffers {
    fn new(gpu: &Gpu, size: [u32; 2]) -> OutlineBuffers {
        let samples = gpu.capabilities.samples;
        let multisampled =
            |label, format| gpu.texture(TextureDesc { samples, ..TextureDesc::new(label, size, format) });
        let storage = |label, size| gpu.texture(TextureDesc::storage(label, size, SEED_FORMAT));
        OutlineBuffers {
            steps: gpu.buffer("outline/steps", UNIFORM_STRIDE * MAX_JUMPS, BufferUsages::UNIFORM),
            area: Default::default(),
            styles: gpu.buffer("outline/styles", size_of::<OutlineStyle>() * 16, BufferUsages::STORAGE),
            uploaded_styles: Vec::new(),
            mask: multisampled("outline/mask", MASK_FORMAT),
            mask_depth: multisampled("outline/mask depth", DEPTH_FORMAT),
            coverage: storage("outline/coverage", size),
            seeds: [size; 2].map(|size| storage("outline/seeds", size)),
            spare_seeds: None,
            dummy_output: storage("outline/none", [1, 1]),
        }
    }

    fn upload(&mut self, gpu: &Gpu, plan: &OutlinePlan) {
        if std::mem::replace(&mut self.area, (plan.origin, plan.size)) != (plan.origin, plan.size) {
            let mut steps = [[0; UNIFORM_STRIDE]; MAX_JUMPS];
            for (power, bytes) in steps.iter_mut().enumerate() {
                let step = FloodStep {
                    origin: plan.origin.as_ivec2(),
                    size: plan.size.as_ivec2(),
                    jump: 1 << power,
                    unused: 0,
                };
                bytes[..size_of::<FloodStep>()].copy_from_slice(bytes_of(&step));
            }
            gpu.write(&self.steps, 0, steps.as_flattened());
        }
        if self.uploaded_styles != plan.styles {
            let bytes: &[u8] = cast_slice(&plan.styles);
            if bytes.len() > self.styles.size() {
                self.styles = gpu.buffer("outline/styles", bytes.len() * 2, BufferUsages::STORAGE);
            }
            gpu.write(&self.styles, 0, bytes);
            self.uploaded_styles.clone_from(&plan.styles);
        }
    }

    fn draw_mask(&self, context: &mut PassContext, plan: &OutlinePlan) {
        let (gpu, size) = (context.gpu, plan.size.as_vec2());
        // A hull's mask says whether the scene hides it.
        if plan.styles.iter().any(|style| style.hull > 0.0) {
            copy_depth(context, (plan.origin + plan.size).into());
        }
        context.targets.set_camera(
            gpu,
            CameraSlot::Cropped,
            &context.frame.uniform.cropped(plan.origin.as_vec2(), size),
        );
        let attachments = Attachments { depth: Some(&self.mask_depth.view), ..Attachments::cleared(&self.mask.view) };
        let mut pass = attachments.begin("outline/mask", &mut context.encoder);
        pass.set_viewport(0.0, 0.0, size.x, size.y, 0.0, 1.0);
        context.targets.bind(gpu, &mut pass, Reads::SceneCopy(0), CameraSlot::Cropped);
        context.draw_batches(&mut pass, &plan.draws, &MASK, &|batch| mask_state(gpu, batch));
    }

    /// Runs steps 2 to 4, and gives the seeds of the plain lines and of the glowing ones. One flood's serve as both.
    fn flood(&self, context: &mut PassContext, plan: &OutlinePlan) -> [&Texture; 2] {
        let (mut pair, coverage) = (self.seeds.each_ref(), &self.coverage);
        let into_coverage = self.bind_group(context, [pair[0], pair[0], pair[0], coverage]);
        let mut steps = vec![("resolve", into_coverage, 0)];
        let mut results = Vec::new();
        for (seed, reach) in layers(plan) {
            let into = [0, 1].map(|to| self.bind_group(context, [coverage, pair[1 - to], coverage, pair[to]]));
            // Together the jumps span one pixel more than the widest line, for its soft edge.
            let jumps = (reach.ceil() as usize + 1).ilog2() as usize + 1;
            steps.push((seed, into[0].clone(), 0));
            steps.extend((1..=jumps).map(|count| ("flood", into[count % 2].clone(), jumps - count)));
            results.push(pair[jumps % 2]);
            pair[jumps % 2] = self.spare_seeds.as_ref().unwrap_or(pair[jumps % 2]);
        }
        let shader = flood(context.gpu);
        let descriptor = wgpu::ComputePassDescriptor { label: Some("outline/flood"), ..Default::default() };
        let mut pass = context.encoder.begin_compute_pass(&descriptor);
        for (entry_point, group, jump_power) in steps {
            pass.set_pipeline(&shader.compute_pipeline(entry_point));
            pass.set_bind_group(0, &group, &[(jump_power * UNIFORM_STRIDE) as u32, 0]);
            pass.dispatch_workgroups(plan.size.x.div_ceil(8), plan.size.y.div_ceil(8), 1);
        }
        [results[0], results[results.len() - 1]]
    }

    fn bind_group(&self, context: &PassContext, [coverage, seeds, glowing, result]: [&Texture; 4]) -> wgpu::BindGroup {
        let resources = [
            self.steps.binding(),
            self.styles.binding(),
            self.mask.binding(),
            self.mask_depth.binding(),
            coverage.binding(),
            seeds.binding(),
            result.binding(),
            context.targets.depth().binding(),
            context.targets.uniforms.binding(),
            glowing.binding(),
        ];
        context.gpu.bind_group("outline/flood", FLOOD_LAYOUT, &resources)
    }
}
