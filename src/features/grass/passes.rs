//! Grows and draws blades of grass.
//!
//! 1. A compute pass places, bends and lights one blade in each thread, from the CPU's plan.
//! 2. The blades are drawn into the near shadow map and the picture, in runs that have the same number of rows.

use super::plan::{BLADES_PER_INSTANCE, GpuPatch, MAX_ROWS, Plan, PlanHeader, Run};
use super::trail::GpuPress;
use crate::effect::Stack;
use crate::ids::BatchId;
use crate::render::shaders::{constant, stack_shader};
use crate::render::{
    Binding, Buffer, COMPUTE_FRAME_LAYOUT, DrawTarget, FRAME_LAYOUT, FeaturePasses, Gpu, PassContext, PipelineKey,
    StackTemplate,
};
use bytemuck::cast_slice;
use std::rc::Rc;
use wgpu::BufferUsages;

/// A blade's bytes in the shaders' `shapes` and `colors`, which only the GPU reads.
const SHAPE_BYTES: usize = 48;
const COLOR_BYTES: usize = 16;
/// A pair for each row, then the tip.
const VERTICES_PER_BLADE: u32 = 2 * MAX_ROWS + 1;
const BLADE: &str = wgsl!("passes/grass/blade");

/// Growing needs all eight storage buffers.
const GROW: StackTemplate = StackTemplate {
    label: "grass/grow",
    source: grow_shader,
    frame_layout: COMPUTE_FRAME_LAYOUT,
    pass_layout: &[
        Binding::Storage,
        Binding::Storage,
        Binding::Storage,
        Binding::WritableStorage,
        Binding::WritableStorage,
    ],
};
const DRAW: StackTemplate = StackTemplate {
    label: "grass/draw",
    source: draw_shader,
    frame_layout: FRAME_LAYOUT,
    pass_layout: &[Binding::Storage, Binding::Storage],
};

fn constants() -> String {
    constant("BLADES_PER_INSTANCE", BLADES_PER_INSTANCE as usize)
        + &constant("VERTICES_PER_BLADE", VERTICES_PER_BLADE as usize)
}

pub fn grow_shader(stack: &Stack) -> String {
    let plan = [PlanHeader::LAYOUT, GpuPatch::LAYOUT, GpuPress::LAYOUT].map(|layout| layout.reader()).concat();
    let code = wgsl!("passes/grass/root", "passes/grass/light", "passes/grass/grow");
    stack_shader(stack, &[&constants(), &plan, BLADE, code].concat())
}

pub fn draw_shader(stack: &Stack) -> String {
    stack_shader(stack, &[&constants(), BLADE, wgsl!("passes/grass/draw")].concat())
}

/// One batch's grass in a frame.
#[derive(Clone)]
pub struct GrassDraw {
    pub batch: BatchId,
    /// The line through its mesh's triangles: see `MeshSampler`.
    pub line: Rc<[[u32; 2]]>,
    pub plan: Rc<Plan>,
    /// Its blades are cut from an image.
    pub has_blade_map: bool,
}

/// What one batch's grass has on the GPU.
struct GrassBuffers {
    /// As last uploaded.
    draw: GrassDraw,
    line: Buffer,
    plan: Buffer,
    shapes: Buffer,
    colors: Buffer,
    draw_group: wgpu::BindGroup,
}

#[derive(Default)]
pub struct GrassPasses {
    all: Vec<GrassBuffers>,
    /// One instance's triangles for blades of one row, then of two, and so on.
    indices: Option<Buffer>,
}

/// Where the indices of blades with more than `rows` rows start.
fn indices_end(rows: u32) -> u32 {
    rows * rows * 3 * BLADES_PER_INSTANCE
}

fn blade_indices() -> Vec<u16> {
    let mut indices = Vec::new();
    for rows in 1..=MAX_ROWS {
        for blade in 0..BLADES_PER_INSTANCE {
            for corner in 0..(2 * rows - 1) * 3 {
                let vertex = corner / 3 + corner % 3;
                let vertex = if vertex == 2 * rows { VERTICES_PER_BLADE - 1 } else { vertex };
                indices.push((blade * VERTICES_PER_BLADE + vertex) as u16);
            }
        }
    }
    indices
}

/// Keeps a buffer while it is neither too small nor far too large, so that a dragged slider seldom allocates.
fn resized(gpu: &Gpu, old: Option<Buffer>, label: &'static str, count: usize, item_bytes: usize) -> Buffer {
    let max_count = (gpu.capabilities.max_storage_bytes / SHAPE_BYTES).max(count);
    let roomy = (count + count / 4 + 1024).min(max_count) * item_bytes;
    let suits = |buffer: &Buffer| (count * item_bytes..=roomy * 3).contains(&buffer.size());
    old.filter(suits).unwrap_or_else(|| gpu.buffer(label, roomy, BufferUsages::STORAGE))
}

impl GrassBuffers {
    /// `old` must be for the same mesh.
    fn new(gpu: &Gpu, draw: &GrassDraw, old: Option<GrassBuffers>) -> GrassBuffers {
        let [line, plan, shapes, colors] = match old {
            Some(old) if Rc::ptr_eq(&old.draw.plan, &draw.plan) => return GrassBuffers { draw: draw.clone(), ..old },
            Some(old) => [old.line, old.plan, old.shapes, old.colors].map(Some),
            None => Default::default(),
        };
        let (words, slots) = (draw.plan.words(), draw.plan.slots as usize);
        let line =
            line.unwrap_or_else(|| gpu.buffer_of("grass/line", &[cast_slice(&draw.line)], BufferUsages::STORAGE));
        let plan = resized(gpu, plan, "grass/plan", words.len() / 4, 16);
        gpu.write(&plan, 0, cast_slice(&words));
        let shapes = resized(gpu, shapes, "grass/shapes", slots, SHAPE_BYTES);
        let colors = resized(gpu, colors, "grass/colors", slots, COLOR_BYTES);
        let draw_group = gpu.bind_group(DRAW.label, DRAW.pass_layout, &[shapes.binding(), colors.binding()]);
        GrassBuffers { draw: draw.clone(), line, plan, shapes, colors, draw_group }
    }

    fn grow(&self, context: &mut PassContext) {
        let (gpu, batch) = (context.gpu, &context.batches[self.draw.batch]);
        let frame_group = context.targets.compute_group(gpu);
        let buffers =
            [&self.line, &batch.geometry.indices, &self.plan, &self.shapes, &self.colors].map(Buffer::binding);
        let descriptor = wgpu::ComputePassDescriptor { label: Some(GROW.label), ..Default::default() };
        let mut pass = context.encoder.begin_compute_pass(&descriptor);
        pass.set_pipeline(&batch.shader(gpu, &GROW).compute_pipeline("grow"));
        pass.set_bind_group(0, &frame_group, &[0]);
        pass.set_bind_group(1, &batch.bind_group, &[]);
        pass.set_bind_group(2, &gpu.bind_group(GROW.label, GROW.pass_layout, &buffers), &[]);
        pass.dispatch_workgroups(self.draw.plan.slots / BLADES_PER_INSTANCE, 1, 1);
    }
}

impl FeaturePasses for GrassPasses {
    fn prepare(&mut self, context: &mut PassContext) {
        let (gpu, mut before) = (context.gpu, std::mem::take(&mut self.all));
        for draw in context.frame.plan::<Vec<GrassDraw>>().into_iter().flatten() {
            let old = before.iter().position(|old| Rc::ptr_eq(&old.draw.line, &draw.line));
            let buffers = GrassBuffers::new(gpu, draw, old.map(|index| before.remove(index)));
            if draw.plan.slots > 0 {
                buffers.grow(context);
            }
            self.all.push(buffers);
            let create = || gpu.buffer_of("grass/indices", &[cast_slice(&blade_indices())], BufferUsages::INDEX);
            self.indices.get_or_insert_with(create);
        }
    }

    fn casts_shadow(&self) -> bool {
        self.all.iter().any(|buffers| buffers.draw.plan.casts_shadow())
    }

    fn draw(&self, context: &mut PassContext, pass: &mut wgpu::RenderPass, target: DrawTarget) {
        let (gpu, is_shadow) = (context.gpu, target == DrawTarget::ShadowMap);
        let Some(indices) = &self.indices else { return };
        for GrassBuffers { draw, draw_group, .. } in &self.all {
            let batch = &context.batches[draw.batch];
            let key = match is_shadow {
                true => PipelineKey {
                    vertex: "vs_shadow",
                    ..PipelineKey::shadow(draw.has_blade_map.then_some("fs_shadow"), 15)
                },
                false => PipelineKey::solid(
                    if draw.has_blade_map { "fs_cut" } else { "fs" },
                    gpu.format,
                    gpu.capabilities.samples,
                ),
            };
            pass.set_pipeline(&batch.shader(gpu, &DRAW).render_pipeline(key));
            pass.set_bind_group(1, &batch.bind_group, &[]);
            pass.set_bind_group(2, draw_group, &[]);
            pass.set_index_buffer(indices.raw.slice(..), wgpu::IndexFormat::Uint16);
            let is_drawn = |run: &&Run| run.instances > 0 && if is_shadow { run.casts } else { run.seen };
            for run in draw.plan.runs.iter().filter(is_drawn) {
                // A shadow makes do with a row less.
                let rows = (run.rows - u32::from(is_shadow)).max(1);
                let instances = run.first_instance..run.first_instance + run.instances;
                pass.draw_indexed(indices_end(rows - 1)..indices_end(rows), 0, instances);
                context.stats.draws += 1;
                context.stats.triangles += u64::from(run.instances * BLADES_PER_INSTANCE * (2 * rows - 1));
            }
            context.stats.blades += if is_shadow { 0 } else { draw.plan.blades };
        }
    }
}
