//! The GPU's copy of the batches, and the draws over them.

use super::commands::RenderPass;
use super::gpu::{Buffer, DEPTH, Filter, Gpu, Texture};
use super::pipelines::{Bound, Shader, Slot, State};
use super::targets::{FRAME_SLOTS, SHADOW_DEPTH};
use super::{Stats, images};
use crate::effect::{Layer, Stack};
use crate::frame::{Batch, Batches, Draw, FIRST_LISTED, Look, surface_shader};
use crate::model::{Mesh, Sampling};
use bytemuck::cast_slice;
use std::any::Any;
use std::cell::OnceCell;
use std::rc::{Rc, Weak};
use web_sys::{GpuBindGroup, GpuCommandEncoder, GpuIndexFormat, GpuRenderPipeline, gpu_buffer_usage as buffer_usage};
use web_sys::{GpuCompareFunction as CompareFunction, GpuTextureFormat as TextureFormat};

/// A small mesh is repeated up to about this many triangles an instance, and this many times.
const TRIANGLES_PER_INSTANCE: usize = 2048;
const MOST_COPIES: usize = 64;
const LARGEST_BINDING: usize = 128 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    Color,
    /// The picture of a far crowd.
    Specks,
    Debug,
    Wire,
    Shadow,
    Pick,
    Mask,
}

pub struct Geometry {
    rows: Buffer,
    /// The mesh's own indices come first.
    pub indices: Buffer,
    edges: OnceCell<Buffer>,
    copies: usize,
    /// An index holds its copy's number from this bit up.
    shift: u32,
}

pub struct Resident {
    /// A copy: the stage takes a batch whose look others hold for one that is still in use.
    pub look: Look,
    pub geometry: Rc<Geometry>,
    /// Group 1: the mesh, the records, the poses, two samplers and the images.
    pub group: GpuBindGroup,
    records: Buffer,
    /// The usual one, then the one for specks.
    shaders: [OnceCell<Rc<Shader>>; 2],
    _shared: (Rc<Buffer>, Vec<Rc<Texture>>),
}

#[derive(Default)]
pub struct Residents {
    /// By the batch's slot.
    pub all: Vec<Option<Resident>>,
    /// Uploads that batches share, by the address of what they were made from. A resident keeps both alive.
    shared: Vec<(usize, Weak<dyn Any>)>,
    /// Some pipeline that a hover or a click needs may be missing.
    is_cold: bool,
    outlined: usize,
}

pub fn batch_slots(look: &Look) -> Vec<Slot> {
    slots_with(look.images.len())
}

fn slots_with(images: usize) -> Vec<Slot> {
    let mut slots = vec![Slot::Storage, Slot::Storage, Slot::Storage, Slot::Sampler, Slot::Sampler];
    slots.resize(slots.len() + images, Slot::Texture);
    slots
}

impl super::Device {
    pub fn surface_layout(&self, images: usize) -> web_sys::GpuPipelineLayout {
        self.pipelines.pipeline_layout(&[FRAME_SLOTS, &slots_with(images)])
    }
}

fn index_buffer(gpu: &Gpu, indices: &[u32], copies: usize, shift: u32) -> Buffer {
    let mut repeats = Vec::new();
    for copy in 1..copies as u32 {
        repeats.extend(indices.iter().map(|index| index | copy << shift));
    }
    gpu.buffer_of(&[cast_slice(indices), cast_slice(&repeats)], buffer_usage::INDEX | buffer_usage::STORAGE)
}

impl Geometry {
    fn new(gpu: &Gpu, look: &Look) -> Geometry {
        let mesh = &look.mesh;
        let copies = (TRIANGLES_PER_INSTANCE / mesh.triangles()).clamp(1, MOST_COPIES);
        let shift = mesh.vertices.len().next_power_of_two().ilog2();
        let (rig, morphs, first_weight) =
            mesh.rig.as_ref().map_or((&[][..], 0, 0), |rig| (&rig.rows[..], rig.morphs, rig.first_weight));
        let header = [mesh.vertices.len() as u32, shift, copies as u32, 0, look.poses.stride, morphs, first_weight, 0];
        let rows = [cast_slice(&header), cast_slice(&mesh.vertices), cast_slice(rig)];
        Geometry {
            rows: gpu.buffer_of(&rows, buffer_usage::STORAGE),
            indices: index_buffer(gpu, &mesh.indices, copies, shift),
            edges: OnceCell::new(),
            copies,
            shift,
        }
    }

    fn edges(&self, gpu: &Gpu, mesh: &Mesh) -> &Buffer {
        self.edges.get_or_init(|| {
            let mut ends = Vec::new();
            for &[a, b, c] in mesh.indices.as_chunks().0 {
                ends.extend_from_slice(&[a, b, b, c, c, a]);
            }
            index_buffer(gpu, &ends, self.copies, self.shift)
        })
    }
}

impl Resident {
    fn state(&self, gpu: &Gpu, pass: Pass) -> State {
        let look = &self.look;
        let traits = look.stack.traits;
        let solid = State {
            depth: Some((DEPTH, CompareFunction::GreaterEqual)),
            writes_depth: true,
            culls: !look.two_sided,
            clockwise: look.mirrored,
            ..State::default()
        };
        let picture = State { targets: [Some(gpu.format), None], multisampled: true, ..solid };
        match pass {
            Pass::Color => State {
                fragment: Some("fs_color"),
                // What refracts has already mixed in the scene behind it.
                blends: look.layer != Layer::Opaque && !traits.refracts,
                writes_depth: look.layer.writes_depth(),
                ..picture
            },
            Pass::Specks => State { vertex: Some("vs_speck"), fragment: Some("fs_speck"), ..picture },
            // Pushed back a little, to let the wires show.
            Pass::Debug => State { fragment: Some("fs_debug"), slope_bias: -1.0, ..picture },
            Pass::Wire => {
                State { fragment: Some("fs_wire"), lines: true, culls: false, writes_depth: false, ..picture }
            }
            Pass::Shadow => State {
                fragment: (traits.cuts || traits.blends).then_some("fs_shadow"),
                depth: Some((SHADOW_DEPTH, CompareFunction::Less)),
                slope_bias: 2.0,
                ..solid
            },
            Pass::Pick => State { fragment: Some("fs_pick"), targets: [Some(TextureFormat::Rgba32uint); 2], ..solid },
            Pass::Mask => State {
                fragment: Some("fs_mask"),
                targets: [Some(TextureFormat::Rgba8unorm), None],
                culls: false,
                ..picture
            },
        }
    }

    fn pipeline(&self, gpu: &Gpu, pass: Pass) -> GpuRenderPipeline {
        let specks = pass == Pass::Specks;
        let shader = self.shaders[usize::from(specks)].get_or_init(|| {
            let mut stack = Stack { specks, ..self.look.stack.clone() };
            stack.traits.lone = stack.traits.steady && self.capacity() == 1;
            gpu.pipelines.shader(&stack.key(), &[FRAME_SLOTS, &batch_slots(&self.look)], &|| surface_shader(&stack))
        });
        shader.render(self.state(gpu, pass))
    }

    /// Records that a draw of all instances reads. Those past the last instance are zero, and draw nothing.
    fn records_read(&self, count: usize) -> usize {
        if count > self.geometry.copies { count.next_multiple_of(self.geometry.copies) } else { count }
    }

    fn capacity(&self) -> usize {
        self.records.size / 4 / self.look.stride()
    }
}

impl Residents {
    fn share<T: Any>(&mut self, address: usize, make: &mut dyn FnMut() -> T) -> Rc<T> {
        let found = self.shared.iter().filter(|entry| entry.0 == address).find_map(|entry| entry.1.upgrade());
        let value = found.unwrap_or_else(|| {
            let value: Rc<dyn Any> = Rc::new(make());
            self.shared.push((address, Rc::downgrade(&value)));
            value
        });
        value.downcast().ok().unwrap()
    }

    fn make(&mut self, gpu: &Gpu, encoder: &GpuCommandEncoder, batch: &Batch) -> Resident {
        let look = &batch.look;
        let geometry = self.share(Rc::as_ptr(&look.mesh).addr(), &mut || Geometry::new(gpu, look));
        let pose_rows = [cast_slice(&look.poses.rows)];
        let poses =
            self.share(Rc::as_ptr(&look.poses).addr(), &mut || gpu.buffer_of(&pose_rows, buffer_usage::STORAGE));
        let mut textures = Vec::new();
        for (image, srgb) in &look.images {
            let address = Rc::as_ptr(image).addr() + usize::from(*srgb);
            textures.push(self.share(address, &mut || images::upload(gpu, encoder, image, *srgb)));
        }
        let room =
            batch.count().next_power_of_two() + if batch.count() > geometry.copies { geometry.copies } else { 0 };
        let records = gpu.buffer((room * batch.stride * 4).min(LARGEST_BINDING), buffer_usage::STORAGE);
        gpu.write(&records, 0, cast_slice(&batch.words));

        let samplers = [look.sampling, Sampling::default()].map(|sampling| gpu.sampler(Filter::Image(sampling)));
        let mut resources = [&geometry.rows, &records, &poses].map(Bound::Buffer).to_vec();
        resources.extend_from_slice(&samplers.each_ref().map(Bound::Sampler));
        resources.extend(textures.iter().map(|texture| Bound::View(&texture.view)));
        let group = gpu.pipelines.bind(&batch_slots(look), &resources);
        Resident {
            look: Look::clone(look),
            geometry,
            group,
            records,
            shaders: Default::default(),
            _shared: (poses, textures),
        }
    }

    /// Uploads what has changed.
    pub fn sync(&mut self, gpu: &Gpu, encoder: &GpuCommandEncoder, batches: &mut Batches) {
        self.all.resize_with(batches.slots().len(), || None);
        // They go last, so that a mesh or an image that moves to another batch is not uploaded again.
        let mut retired = Vec::new();
        let mut outlined = 0;
        for slot in 0..self.all.len() {
            if batches.get(slot).is_none() {
                retired.extend(self.all[slot].take());
                continue;
            }
            let batch = &mut batches[slot];
            outlined += usize::from(batch.outlined);
            let uploads = std::mem::take(&mut batch.uploads);
            let is_known = std::mem::replace(&mut batch.uploaded, true);
            match self.all[slot].as_ref().filter(|own| is_known && own.records_read(batch.count()) <= own.capacity()) {
                Some(resident) => {
                    for range in uploads {
                        let end = range.end.min(resident.capacity());
                        let [start, kept, end] =
                            [range.start.min(end), batch.count().min(end), end].map(|at| at * batch.stride);
                        let kept = kept.max(start);
                        gpu.write(
                            &resident.records,
                            start * 4,
                            cast_slice(batch.words.get(start..kept).unwrap_or_default()),
                        );
                        gpu.write(&resident.records, kept * 4, &vec![0; (end - kept) * 4]);
                    }
                }
                None => {
                    let resident = self.make(gpu, encoder, batch);
                    retired.extend(self.all[slot].replace(resident));
                    self.is_cold = true;
                }
            }
        }
        self.is_cold |= std::mem::replace(&mut self.outlined, outlined) != outlined;
        if !retired.is_empty() {
            drop(retired);
            self.shared.retain(|entry| entry.1.strong_count() > 0);
        }
    }

    /// Builds the pipelines that a hover, a click or a turn of the camera may need. True if outlines are among them.
    pub fn warm(&mut self, gpu: &Gpu, batches: &Batches, shadows: bool) -> bool {
        if !std::mem::take(&mut self.is_cold) {
            return false;
        }
        for (slot, resident) in self.all.iter().enumerate() {
            let (Some(resident), Some(batch)) = (resident, batches.get(slot)) else { continue };
            let casts = shadows && resident.look.casts_shadow;
            for (pass, wanted) in [
                (Pass::Color, true),
                (Pass::Specks, batch.can_be_specks()),
                (Pass::Pick, true),
                (Pass::Shadow, casts),
                (Pass::Mask, batch.outlined),
            ] {
                if wanted {
                    resident.pipeline(gpu, pass);
                }
            }
        }
        self.outlined > 0
    }

    pub fn draw(&self, gpu: &Gpu, encoder: &RenderPass, draws: &[Draw], pass: Pass, stats: &mut Stats) {
        for draw in draws {
            let Some(resident) = &self.all[draw.batch] else { continue };
            let (geometry, mesh) = (&resident.geometry, &resident.look.mesh);
            let (indices, count) = match pass {
                Pass::Wire => (geometry.edges(gpu, mesh), mesh.indices.len() * 2),
                _ => (&geometry.indices, mesh.indices.len()),
            };
            let copies = if draw.instances.start >= FIRST_LISTED { 1 } else { geometry.copies };
            let (start, end) = (draw.instances.start, draw.instances.end);
            let (first, last) = (start / copies, end.div_ceil(copies));
            let used = if last - first == 1 { start % copies..end - first * copies } else { 0..copies };
            let pass = if pass == Pass::Color && draw.specks { Pass::Specks } else { pass };
            encoder.set_pipeline(&resident.pipeline(gpu, pass));
            encoder.set_bind_group(1, &resident.group, &[]);
            encoder.set_index_buffer(indices, GpuIndexFormat::Uint32);
            encoder.draw_indexed((used.start * count) as u32..(used.end * count) as u32, first as u32..last as u32);
            stats.draws += 1.0;
            stats.triangles += (end - start) as f64 * mesh.triangles() as f64;
        }
    }
}
