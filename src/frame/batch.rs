//! A batch: instances that share a mesh, images and shader, and so are one draw.

use super::record;
use crate::assets::{Bounds, Image, Mesh, Poses, Sampling};
use crate::effect::{Kind, Layer, Stack};
use crate::ids::PrimitiveId;
use by_address::ByAddress;
use glam::Mat4;
use std::mem::take;
use std::ops::Range;
use std::rc::Rc;

/// Instances that are culled together. One box stands for many, so a frame's cost hardly grows with the scene.
const CHUNK_SIZE: usize = 256;
/// WebGPU's default limit on a storage binding, less room to round a batch up.
const MAX_WORDS: usize = 30 << 20;

/// What a batch's instances have in common.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct BatchKey {
    pub stack: Stack,
    /// The stack's images that are present.
    pub images: Vec<BatchImage>,
    pub mesh: ByAddress<Rc<Mesh>>,
    pub poses: ByAddress<Rc<Poses>>,
    pub sampling: Sampling,
    pub layer: Layer,
    pub two_sided: bool,
    /// The transform turns triangles inside out.
    pub mirrored: bool,
    pub casts_shadow: bool,
    /// Its instances come and go, so they are left out of the scene's bounds, where they would shift the shadow maps.
    pub transient: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct BatchImage {
    pub texture: TextureSource,
    /// Where it is not the batch's.
    pub sampling: Option<Sampling>,
}

/// An image, and how it is made into a texture.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TextureSource {
    pub image: ByAddress<Rc<Image>>,
    /// It holds colours, and not data.
    pub srgb: bool,
    pub premultiplied: bool,
    /// Its mip levels hold the share of texels whose opacity reaches this, so that a cut-out does not thin with distance.
    /// The opacity is alpha where it is `premultiplied`, and otherwise red.
    pub coverage_cutoff: Option<u8>,
}

impl BatchKey {
    /// Words in an instance's record.
    pub fn stride(&self) -> usize {
        self.first_word(self.stack.effects.len())
    }

    /// Where the stack's effect number `index` starts in a record.
    pub fn first_word(&self, index: usize) -> usize {
        (record::MATERIAL + self.stack.first_row(index)) * 4
    }

    pub fn reads_depth(&self) -> bool {
        self.stack.effects.iter().any(|effect| effect.code.reads_depth)
    }

    /// Its silhouette, and so its shadow, can change with time.
    pub fn changes_shape(&self) -> bool {
        let flags = self.stack.flags;
        flags.rigged || flags.cuts || flags.blends || self.stack.effects.iter().any(|effect| effect.code.moves_vertices)
    }
}

pub struct Batch {
    pub key: Rc<BatchKey>,
    pub stride: usize,
    /// Of all instances, as of the last frame.
    pub bounds: Bounds,
    /// How many instances change with time.
    pub animated: usize,
    /// The features that some instance has, or has had.
    pub features: Vec<Kind>,
    /// While above 0, it is kept even if it is empty.
    pub(super) pins: usize,
    /// The instances' records, end to end.
    records: Vec<u32>,
    instances: Vec<BatchInstance>,
    chunks: Vec<Chunk>,
    is_edited: bool,
    /// An instance has come, gone or moved since the last `refresh`.
    has_moved: bool,
}

struct BatchInstance {
    owner: PrimitiveId,
    /// In the world.
    bounds: Bounds,
}

#[derive(Default)]
struct Chunk {
    bounds: Bounds,
    /// The instances that were edited since the last `refresh`.
    edited: Option<Range<usize>>,
}

impl Batch {
    pub(super) fn new(key: Rc<BatchKey>) -> Batch {
        Batch {
            stride: key.stride(),
            key,
            bounds: Bounds::EMPTY,
            animated: 0,
            features: Vec::new(),
            pins: 0,
            records: Vec::new(),
            instances: Vec::new(),
            chunks: Vec::new(),
            is_edited: false,
            has_moved: false,
        }
    }

    pub fn count(&self) -> usize {
        self.instances.len()
    }

    pub fn is_full(&self) -> bool {
        self.records.len() + self.stride > MAX_WORDS
    }

    pub fn owner(&self, instance: usize) -> PrimitiveId {
        self.instances[instance].owner
    }

    pub fn instance_bounds(&self, instance: usize) -> Bounds {
        self.instances[instance].bounds
    }

    pub fn records(&self, instances: Range<usize>) -> &[u32] {
        &self.records[instances.start * self.stride..instances.end * self.stride]
    }

    pub fn record(&self, instance: usize) -> &[u32] {
        self.records(instance..instance + 1)
    }

    pub fn record_mut(&mut self, instance: usize) -> &mut [u32] {
        let edited = &mut self.chunks[instance / CHUNK_SIZE].edited;
        let Range { start, end } = edited.take().unwrap_or(instance..instance);
        *edited = Some(start.min(instance)..end.max(instance + 1));
        self.is_edited = true;
        &mut self.records[instance * self.stride..][..self.stride]
    }

    /// `fit` is the offset and scale from the mesh to model space, and `bounds` are in the world.
    pub fn place(&mut self, instance: usize, transform: &glam::Affine3A, fit: glam::Vec4, bounds: Bounds) {
        self.instances[instance].bounds = bounds;
        self.has_moved |= record::set_placement(self.record_mut(instance), transform, fit);
    }

    /// Gives the new instance's place. It has no bounds until it is placed.
    pub fn push(&mut self, owner: PrimitiveId, record: &[u32]) -> usize {
        let instance = self.count();
        self.records.extend_from_slice(record);
        self.instances.push(BatchInstance { owner, bounds: Bounds::EMPTY });
        if self.chunks.len() <= instance / CHUNK_SIZE {
            self.chunks.push(Chunk::default());
        }
        self.has_moved = true;
        self.record_mut(instance);
        instance
    }

    /// The last instance takes its place. Gives that one's owner, unless it was the last itself.
    pub fn swap_remove(&mut self, instance: usize) -> Option<PrimitiveId> {
        let last = self.count() - 1;
        self.records.copy_within(last * self.stride.., instance * self.stride);
        self.record_mut(instance);
        self.record_mut(last);
        self.records.truncate(last * self.stride);
        self.instances.swap_remove(instance);
        self.has_moved = true;
        self.instances.get(instance).map(|moved| moved.owner)
    }

    pub fn clear(&mut self) {
        while let Some(last) = self.count().checked_sub(1) {
            self.swap_remove(last);
        }
    }

    /// Brings the bounds up to date, and tells `on_edit` each run of edited instances. True if the edits may have
    /// changed its shadow.
    pub(super) fn refresh(&mut self, mut on_edit: impl FnMut(Range<usize>)) -> bool {
        if !take(&mut self.is_edited) {
            return false;
        }
        self.bounds = Bounds::EMPTY;
        for (index, chunk) in self.chunks.iter_mut().enumerate() {
            if let Some(edited) = chunk.edited.take() {
                let members = self.instances.iter().skip(index * CHUNK_SIZE).take(CHUNK_SIZE);
                chunk.bounds = members.fold(Bounds::EMPTY, |all, instance| all.union(instance.bounds));
                on_edit(edited);
            }
            self.bounds = self.bounds.union(chunk.bounds);
        }
        take(&mut self.has_moved) || self.key.changes_shape()
    }

    /// From the first instance in view to the last.
    pub fn in_view(&self, clip_from_world: &Mat4) -> Range<usize> {
        let shows = |chunk: &Chunk| chunk.bounds.in_view(clip_from_world);
        let (Some(first), Some(last)) = (self.chunks.iter().position(shows), self.chunks.iter().rposition(shows))
        else {
            return 0..0;
        };
        let is_hidden = |instance: &&BatchInstance| !instance.bounds.in_view(clip_from_world);
        let members = &self.instances[first * CHUNK_SIZE..self.count().min((last + 1) * CHUNK_SIZE)];
        let start = members.iter().take(CHUNK_SIZE).take_while(is_hidden).count();
        let end = members.len() - members[start..].iter().rev().take(CHUNK_SIZE).take_while(is_hidden).count();
        first * CHUNK_SIZE + start..first * CHUNK_SIZE + end
    }
}
