//! The GPU's copy of the batches: their records, meshes, images and shaders.

use super::bindings::{Binding, BindingResource};
use super::device::SamplerKey;
use super::geometry::Geometry;
use super::images::upload_image;
use super::pipelines::{PipelineKey, Shader};
use super::resources::{Buffer, Gpu, Texture};
use crate::assets::{Mesh, Poses, Sampling};
use crate::effect::{ImageState, Kind, Stack};
use crate::frame::{Batch, BatchChange, BatchImage, BatchKey, Frame, TextureSource};
use crate::ids::BatchId;
use by_address::ByAddress;
use bytemuck::cast_slice;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::hash::Hash;
use std::ops::{Index, Range};
use std::rc::{Rc, Weak};
use wgpu::BufferUsages;

/// A way to make a shader of a batch's stack of effects.
pub struct StackTemplate {
    pub label: &'static str,
    pub source: fn(&Stack) -> String,
    /// Group 0. Group 1 is always the batch's.
    pub frame_layout: &'static [Binding],
    /// Group 2, or empty for none.
    pub pass_layout: &'static [Binding],
}

pub struct GpuBatch {
    pub key: Rc<BatchKey>,
    pub geometry: Rc<Geometry>,
    /// Group 1: the mesh, the records, the poses, two samplers and the images.
    pub bind_group: wgpu::BindGroup,
    pub features: Vec<Kind>,
    records: Buffer,
    /// The few that have been asked for, by their templates' labels.
    shaders: RefCell<Vec<(&'static str, Rc<Shader>)>>,
    _poses: Rc<Buffer>,
    _textures: Vec<Rc<Texture>>,
}

#[derive(Default)]
pub struct GpuBatches {
    /// By the batch's id.
    all: Vec<Option<GpuBatch>>,
    geometries: SharedUploads<ByAddress<Rc<Mesh>>, Geometry>,
    poses: SharedUploads<ByAddress<Rc<Poses>>, Buffer>,
    textures: SharedUploads<TextureSource, Texture>,
    /// Some pipeline that a hover or a click needs may be missing.
    pub(super) needs_warming: bool,
}

/// Uploads that batches own together, by what they were made from.
struct SharedUploads<Source, Upload>(FxHashMap<Source, Weak<Upload>>);

impl<Source, Upload> Default for SharedUploads<Source, Upload> {
    fn default() -> Self {
        SharedUploads(FxHashMap::default())
    }
}

impl<Source: Clone + Eq + Hash, Upload> SharedUploads<Source, Upload> {
    fn get_or_upload(&mut self, source: &Source, upload: impl FnOnce() -> Upload) -> Rc<Upload> {
        self.0.get(source).and_then(Weak::upgrade).unwrap_or_else(|| {
            let upload = Rc::new(upload());
            self.0.insert(source.clone(), Rc::downgrade(&upload));
            upload
        })
    }

    fn forget_dropped(&mut self) {
        self.0.retain(|_, upload| upload.upgrade().is_some());
    }
}

/// Group 1, as `shaders/passes/mesh.wgsl` declares it, with these images.
pub(super) fn batch_layout(images: &[ImageState]) -> Vec<Binding> {
    let fixed =
        [Binding::Storage, Binding::Storage, Binding::Storage, Binding::FilteringSampler, Binding::FilteringSampler];
    let bindings =
        |image: &ImageState| [Some(Binding::Texture), image.has_sampler.then_some(Binding::FilteringSampler)];
    fixed.into_iter().chain(images.iter().filter(|image| image.present).flat_map(bindings).flatten()).collect()
}

impl GpuBatch {
    pub fn shader(&self, gpu: &Gpu, template: &StackTemplate) -> Rc<Shader> {
        let mut shaders = self.shaders.borrow_mut();
        if let Some((_, shader)) = shaders.iter().find(|(label, _)| *label == template.label) {
            return shader.clone();
        }
        let mut stack = self.key.stack.clone();
        stack.flags.single_instance = stack.flags.always_on && self.capacity() == 1;
        let groups = [template.frame_layout, &batch_layout(&stack.images), template.pass_layout];
        let groups = &groups[..if template.pass_layout.is_empty() { 2 } else { 3 }];
        let shader = gpu.shader(template.label, Some(&stack), groups, &|| (template.source)(&stack));
        shaders.push((template.label, shader.clone()));
        shader
    }

    /// A pipeline's state with the batch's winding and culling.
    pub fn with_cull_state(&self, key: PipelineKey) -> PipelineKey {
        PipelineKey { culls_back_faces: !self.key.two_sided, clockwise: self.key.mirrored, ..key }
    }

    fn capacity(&self) -> usize {
        self.records.size() / 4 / self.key.stride()
    }

    /// A draw rounds up to a multiple of `geometry.copies`. The records past the last instance are zero, and draw nothing.
    fn can_hold(&self, count: usize) -> bool {
        let copies = self.geometry.copies;
        self.capacity() >= if count > copies { count.next_multiple_of(copies) } else { count }
    }

    fn upload(&self, gpu: &Gpu, batch: &Batch, instances: Range<usize>) {
        let (end, record_bytes) = (instances.end.min(self.capacity()), batch.stride * 4);
        let start = instances.start.min(end);
        let last_kept = batch.count().clamp(start, end);
        if start < last_kept {
            gpu.write(&self.records, start * record_bytes, cast_slice(batch.records(start..last_kept)));
        }
        gpu.write(&self.records, last_kept * record_bytes, &vec![0; (end - last_kept) * record_bytes]);
    }
}

impl GpuBatches {
    pub fn iter(&self) -> impl Iterator<Item = &GpuBatch> {
        self.all.iter().flatten()
    }

    /// Catches up with a frame's changes.
    pub(super) fn sync(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, frame: &Frame) {
        // Retired batches are dropped last, so that a mesh or an image that moves to another batch is not uploaded again.
        let mut retired = Vec::new();
        for change in &frame.changes {
            if let BatchChange::Removed(id) = change {
                retired.extend(self.all.get_mut(id.0).and_then(Option::take));
            }
        }
        for change in &frame.changes {
            if let BatchChange::Edited(id, instances) = change
                && let Some(slot @ Some(_)) = self.all.get_mut(id.0)
            {
                let batch = &frame.batches[*id];
                retired.extend(slot.take_if(|own| !own.can_hold(batch.count())));
                slot.iter().for_each(|own| own.upload(gpu, batch, instances.clone()));
            }
        }
        for (id, batch) in frame.batches.iter() {
            if self.all.len() <= id.0 {
                self.all.resize_with(id.0 + 1, || None);
            }
            match &mut self.all[id.0] {
                Some(own) if own.features == batch.features => continue,
                Some(own) => own.features.clone_from(&batch.features),
                None => self.all[id.0] = Some(self.create(gpu, encoder, batch)),
            }
            self.needs_warming = true;
        }
        if !retired.is_empty() {
            drop(retired);
            self.geometries.forget_dropped();
            self.poses.forget_dropped();
            self.textures.forget_dropped();
        }
    }

    fn create(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, batch: &Batch) -> GpuBatch {
        let (key, count) = (&batch.key, batch.count());
        let geometry = self.geometries.get_or_upload(&key.mesh, || Geometry::new(gpu, &key.mesh, &key.poses));
        let upload_poses = || gpu.buffer_of("mesh/poses", &[cast_slice(&key.poses.rows)], BufferUsages::STORAGE);
        let poses = self.poses.get_or_upload(&key.poses, upload_poses);
        let mut texture =
            |it: &BatchImage| self.textures.get_or_upload(&it.texture, || upload_image(gpu, encoder, &it.texture));
        let textures: Vec<_> = key.images.iter().map(&mut texture).collect();

        let capacity = count.next_power_of_two() + if count > geometry.copies { geometry.copies } else { 0 };
        let bytes = (capacity * batch.stride * 4).min(gpu.capabilities.max_storage_bytes);
        let records = gpu.buffer("batch/records", bytes, BufferUsages::STORAGE);
        gpu.write(&records, 0, cast_slice(batch.records(0..count)));

        let samplers = [key.sampling, Sampling::default()].map(|sampling| gpu.sampler(SamplerKey::Image(sampling)));
        let own_sampler = |it: &BatchImage| it.sampling.map(|sampling| gpu.sampler(SamplerKey::Image(sampling)));
        let own_samplers: Vec<_> = key.images.iter().map(own_sampler).collect();
        let mut resources = vec![geometry.rows.binding(), records.binding(), poses.binding()];
        resources.extend(samplers.iter().map(BindingResource::Sampler));
        for (texture, sampler) in textures.iter().zip(&own_samplers) {
            resources.push(texture.binding());
            resources.extend(sampler.iter().map(BindingResource::Sampler));
        }
        GpuBatch {
            key: key.clone(),
            bind_group: gpu.bind_group("batch", &batch_layout(&key.stack.images), &resources),
            geometry,
            features: batch.features.clone(),
            records,
            shaders: RefCell::default(),
            _poses: poses,
            _textures: textures,
        }
    }
}

impl Index<BatchId> for GpuBatches {
    type Output = GpuBatch;

    fn index(&self, id: BatchId) -> &GpuBatch {
        self.all[id.0].as_ref().expect("`sync` has made every batch of the frame")
    }
}
