//! Grows each field's blades in a compute pass, and draws them in runs of equal rows. See `docs/grass.md`.

use super::Stats;
use super::commands::{ComputePass, RenderPass};
use super::gpu::{Buffer, DEPTH, Gpu};
use super::pipelines::{Bound, Shader, Slot, State};
use super::residents::{Resident, Residents, batch_slots};
use super::targets::{FRAME_SLOTS, SHADOW_DEPTH};
use crate::grass::{BLADES_AN_INSTANCE, Field, MOST_ROWS, Run, draw_shader, grow_shader};
use bytemuck::cast_slice;
use std::rc::Rc;
use web_sys::gpu_buffer_usage as buffer_usage;
use web_sys::{
    GpuBindGroup, GpuCommandEncoder, GpuCompareFunction as CompareFunction, GpuIndexFormat, GpuRenderPipeline,
};

/// A blade's bytes in `shapes` and in `colors`.
const BLADE_BYTES: [usize; 2] = [48, 16];
/// Blades that one storage binding holds.
const MOST_SLOTS: usize = (128 << 20) / BLADE_BYTES[0];
const GROW_SLOTS: &[Slot] = &[Slot::Storage, Slot::Storage, Slot::Storage, Slot::StorageTarget, Slot::StorageTarget];
const DRAW_SLOTS: &[Slot] = &[Slot::Storage, Slot::Storage];

/// What a field has on the GPU.
struct Bed {
    /// As last uploaded.
    field: Field,
    line: Buffer,
    plan: Buffer,
    blades: [Buffer; 2],
}

struct Sown {
    bed: Bed,
    shader: Rc<Shader>,
    _grow: Rc<Shader>,
    group: GpuBindGroup,
}

#[derive(Default)]
pub struct Grass {
    fields: Vec<Sown>,
    /// One instance's triangles for blades of one row, then of two, and so on.
    indices: Option<Buffer>,
}

/// Where the triangles of blades with more than `rows` rows start.
fn indices_end(rows: u32) -> u32 {
    rows * rows * 3 * BLADES_AN_INSTANCE
}

fn blade_indices() -> Vec<u16> {
    let tip = 2 * MOST_ROWS;
    let mut indices = Vec::new();
    for rows in 1..=MOST_ROWS {
        for blade in 0..BLADES_AN_INSTANCE {
            for corner in 0..(2 * rows - 1) * 3 {
                let vertex = corner / 3 + corner % 3;
                indices.push((blade * (tip + 1) + if vertex == 2 * rows { tip } else { vertex }) as u16);
            }
        }
    }
    indices
}

/// Keeps a buffer while it is neither too small nor far too large, so that a dragged slider seldom allocates.
fn fitting(gpu: &Gpu, old: Option<Buffer>, count: usize, bytes: usize) -> Buffer {
    let room = (count + count / 4 + 1024).min(MOST_SLOTS.max(count)) * bytes;
    old.filter(|buffer| (count * bytes..=room * 3).contains(&buffer.size))
        .unwrap_or_else(|| gpu.buffer(room, buffer_usage::STORAGE))
}

impl Bed {
    fn new(gpu: &Gpu, field: Field, old: Option<Bed>) -> Bed {
        let (words, slots) = (&field.plan.words, field.plan.slots as usize);
        let is_uploaded = old.as_ref().is_some_and(|old| Rc::ptr_eq(&old.field.plan, &field.plan));
        let [line, plan, shapes, colors] = match old {
            Some(Bed { line, plan, blades: [shapes, colors], .. }) => [line, plan, shapes, colors].map(Some),
            None => Default::default(),
        };
        let line = line.unwrap_or_else(|| gpu.buffer_of(&[cast_slice(&field.line)], buffer_usage::STORAGE));
        let plan = fitting(gpu, plan, words.len() / 4, 16);
        if !is_uploaded {
            gpu.write(&plan, 0, cast_slice(words));
        }
        let blades = [fitting(gpu, shapes, slots, BLADE_BYTES[0]), fitting(gpu, colors, slots, BLADE_BYTES[1])];
        Bed { field, line, plan, blades }
    }
}

impl Sown {
    fn pipeline(&self, gpu: &Gpu, shadow: bool) -> GpuRenderPipeline {
        let (cut, solid) = (self.bed.field.cut, State { writes_depth: true, ..State::default() });
        self.shader.render(if shadow {
            State {
                vertex: Some("vs_shadow"),
                fragment: cut.then_some("fs_shadow"),
                depth: Some((SHADOW_DEPTH, CompareFunction::Less)),
                slope_bias: 1.5,
                ..solid
            }
        } else {
            State {
                fragment: Some(if cut { "fs_cut" } else { "fs" }),
                targets: [Some(gpu.format), None],
                depth: Some((DEPTH, CompareFunction::GreaterEqual)),
                multisampled: true,
                ..solid
            }
        })
    }
}

fn shader(gpu: &Gpu, resident: &Resident, grows: bool) -> Rc<Shader> {
    let (stack, slots) = (&resident.look.stack, batch_slots(&resident.look));
    let key = [b"grass", &[u8::from(grows)][..], &stack.key()].concat();
    // Growing needs all eight storage buffers, so its group 0 is the frame's uniform alone.
    let groups = if grows { [&FRAME_SLOTS[..1], &slots, GROW_SLOTS] } else { [FRAME_SLOTS, &slots, DRAW_SLOTS] };
    gpu.pipelines.shader(&key, &groups, &|| if grows { grow_shader(stack) } else { draw_shader(stack) })
}

impl Grass {
    pub fn grow(
        &mut self,
        gpu: &Gpu,
        encoder: &GpuCommandEncoder,
        fields: Vec<Field>,
        residents: &Residents,
        uniforms: &Buffer,
    ) {
        let mut before = std::mem::take(&mut self.fields);
        for field in fields {
            let Some(resident) = &residents.all[field.batch] else { continue };
            let old = before.iter().position(|old| Rc::ptr_eq(&old.bed.field.line, &field.line));
            let bed = Bed::new(gpu, field, old.map(|index| before.remove(index).bed));
            self.indices.get_or_insert_with(|| gpu.buffer_of(&[cast_slice(&blade_indices())], buffer_usage::INDEX));
            let [shapes, colors] = &bed.blades;
            let buffers = [&bed.line, &resident.geometry.indices, &bed.plan, shapes, colors].map(Bound::Buffer);
            let grow = shader(gpu, resident, true);
            let pass = ComputePass::begin(encoder);
            pass.set_bind_group(0, &gpu.pipelines.bind(&FRAME_SLOTS[..1], &[Bound::Buffer(uniforms)]), &[0]);
            pass.set_bind_group(1, &resident.group, &[]);
            pass.set_bind_group(2, &gpu.pipelines.bind(GROW_SLOTS, &buffers), &[]);
            if bed.field.plan.slots > 0 {
                pass.dispatch(&grow.compute("grow"), bed.field.plan.slots / BLADES_AN_INSTANCE, 1);
            }
            let group = gpu.pipelines.bind(DRAW_SLOTS, &buffers[3..]);
            self.fields.push(Sown { bed, shader: shader(gpu, resident, false), _grow: grow, group });
        }
    }

    pub fn casts(&self) -> bool {
        self.fields.iter().any(|sown| sown.bed.field.plan.casts())
    }

    /// Into the near shadow map, or the picture.
    pub fn draw(&self, gpu: &Gpu, pass: &RenderPass, residents: &Residents, shadow: bool, stats: &mut Stats) {
        for sown in &self.fields {
            let field = &sown.bed.field;
            let (Some(resident), Some(indices)) = (&residents.all[field.batch], &self.indices) else { continue };
            pass.set_pipeline(&sown.pipeline(gpu, shadow));
            pass.set_bind_group(1, &resident.group, &[]);
            pass.set_bind_group(2, &sown.group, &[]);
            pass.set_index_buffer(indices, GpuIndexFormat::Uint16);
            for &Run { first_instance, instances, rows, seen, casts } in &field.plan.runs {
                if instances > 0 && if shadow { casts } else { seen } {
                    // A shadow makes do with a row less.
                    let rows = (rows - u32::from(shadow)).max(1);
                    let range = indices_end(rows - 1)..indices_end(rows);
                    pass.draw_indexed(range, first_instance..first_instance + instances);
                    stats.draws += 1.0;
                    stats.triangles += f64::from(instances * BLADES_AN_INSTANCE * (2 * rows - 1));
                }
            }
            stats.blades += if shadow { 0.0 } else { field.plan.blades.into() };
        }
    }
}
