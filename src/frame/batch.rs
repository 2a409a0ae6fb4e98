//! Instances that share a mesh, images and shader, and so are one draw.

use super::{Uniform, record};
use crate::effect::{Layer, Stack};
use crate::model::{Bounds, Mesh, Poses, Sampling};
use glam::Mat4;
use std::any::Any;
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

/// Instances that are culled together. One box stands for many, so a frame's cost hardly grows with the scene.
const CHUNK: usize = 256;

const FEWEST_SPECKS: usize = 200;
/// The longest that a speck's triangles may be on screen.
const SPECK_PIXELS: f32 = 6.0;

/// The default limit on a storage binding, less room to round a batch up.
const MOST_WORDS: usize = 30 << 20;

pub struct Image {
    pub pixels: Pixels,
    pub size: [u32; 2],
    pub alpha_varies: bool,
}

pub enum Pixels {
    /// Drawn by `image_NAME` in `shaders/core/images.wgsl`.
    BuiltIn(&'static str),
    /// Decoded by the browser. Only the renderer looks inside.
    Decoded(Box<dyn Any>),
}

/// What a batch's instances have in common.
#[derive(Clone, Default)]
pub struct Look {
    pub stack: Stack,
    /// The stack's images that are present, and whether each holds sRGB colours.
    pub images: Vec<(Rc<Image>, bool)>,
    pub mesh: Rc<Mesh>,
    pub poses: Rc<Poses>,
    pub sampling: Sampling,
    pub layer: Layer,
    pub two_sided: bool,
    /// The transform turns triangles inside out.
    pub mirrored: bool,
    pub casts_shadow: bool,
}

impl Look {
    /// Equal for looks that can share a batch.
    pub fn key(&self) -> Vec<u8> {
        let mut key = self.stack.key();
        let switches = [self.two_sided, self.mirrored, self.casts_shadow, self.sampling.nearest];
        key.extend_from_slice(&switches.map(u8::from));
        key.extend_from_slice(&[self.layer as u8, self.sampling.wrap[0], self.sampling.wrap[1]]);
        key.extend_from_slice(&Rc::as_ptr(&self.mesh).addr().to_le_bytes());
        for (image, _) in &self.images {
            key.extend_from_slice(&Rc::as_ptr(image).addr().to_le_bytes());
        }
        key
    }

    /// Words in an instance's record.
    pub fn stride(&self) -> usize {
        self.first_word(self.stack.effects.len())
    }

    /// Where the stack's effect number `index` starts in a record.
    pub fn first_word(&self, index: usize) -> usize {
        (record::MATERIAL + self.stack.first_row(index)) * 4
    }

    pub fn reads_depth(&self) -> bool {
        self.stack.effects.iter().any(|effect| effect.reads_depth)
    }

    /// Its outline against the sun can change with time.
    pub fn changes_shape(&self) -> bool {
        let traits = self.stack.traits;
        traits.rigged || traits.cuts || traits.blends || self.stack.effects.iter().any(|effect| effect.moves)
    }
}

pub struct Batch {
    pub key: Vec<u8>,
    pub look: Rc<Look>,
    pub stride: usize,
    /// The instances' records, end to end.
    pub words: Vec<u32>,
    /// Each instance's, in the world.
    pub boxes: Vec<Bounds>,
    /// Of all instances, once `refresh` has run.
    pub bounds: Bounds,
    /// The instances that the GPU has yet to see, once `refresh` has run. The renderer empties it.
    pub uploads: Vec<Range<usize>>,
    /// The renderer has seen this batch, and not only an earlier one in its slot.
    pub uploaded: bool,
    /// How many instances change with time.
    pub animated: usize,
    /// Some instance has had an outline, showing or not.
    pub outlined: bool,
    /// For each chunk, its bounds and its largest instance's radius.
    chunks: Vec<(Bounds, f32)>,
    /// The mesh's longest edge over its radius.
    coarseness: OnceCell<f32>,
    /// For each chunk, the instances edited since the last `refresh`.
    edits: Vec<Range<usize>>,
    edited: bool,
    /// An instance has come, gone or moved since the last `refresh`.
    pub moved: bool,
}

impl Batch {
    pub fn new(key: Vec<u8>, look: Look) -> Batch {
        Batch {
            key,
            stride: look.stride(),
            look: Rc::new(look),
            words: Vec::new(),
            boxes: Vec::new(),
            bounds: Bounds::EMPTY,
            uploads: Vec::new(),
            uploaded: false,
            animated: 0,
            outlined: false,
            chunks: Vec::new(),
            coarseness: OnceCell::new(),
            edits: Vec::new(),
            edited: false,
            moved: false,
        }
    }

    pub fn count(&self) -> usize {
        self.boxes.len()
    }

    pub fn is_full(&self) -> bool {
        self.words.len() + self.stride > MOST_WORDS
    }

    pub fn record(&self, instance: usize) -> &[u32] {
        &self.words[instance * self.stride..][..self.stride]
    }

    pub fn edit(&mut self, instance: usize) -> &mut [u32] {
        if self.edits.len() <= instance / CHUNK {
            self.edits.push(0..0);
            self.chunks.push(Default::default());
        }
        let edit = &mut self.edits[instance / CHUNK];
        let start = if edit.end == 0 { instance } else { edit.start.min(instance) };
        *edit = start..edit.end.max(instance + 1);
        self.edited = true;
        &mut self.words[instance * self.stride..][..self.stride]
    }

    pub fn push(&mut self, record: &[u32], bounds: Bounds) -> usize {
        self.words.extend_from_slice(record);
        self.boxes.push(bounds);
        self.moved = true;
        self.edit(self.count() - 1);
        self.count() - 1
    }

    /// The last instance takes its place.
    pub fn remove(&mut self, instance: usize) {
        let last = self.count() - 1;
        self.words.copy_within(last * self.stride.., instance * self.stride);
        self.edit(instance);
        self.edit(last);
        self.words.truncate(last * self.stride);
        self.boxes.swap_remove(instance);
        self.moved = true;
    }

    /// Turns edits into bounds and uploads. True if they may have changed its shadow.
    pub fn refresh(&mut self) -> bool {
        if !std::mem::take(&mut self.edited) {
            return false;
        }
        self.bounds = Bounds::EMPTY;
        let reshaped = std::mem::take(&mut self.moved) || self.look.changes_shape();
        for (index, chunk) in self.chunks.iter_mut().enumerate() {
            let edit = std::mem::take(&mut self.edits[index]);
            if edit.end > 0 {
                *chunk = Default::default();
                for bounds in self.boxes.iter().skip(index * CHUNK).take(CHUNK) {
                    *chunk = (chunk.0.union(*bounds), chunk.1.max(bounds.radius()));
                }
                match self.uploads.last_mut() {
                    Some(last) if last.end == edit.start => last.end = edit.end,
                    _ => self.uploads.push(edit),
                }
            }
            self.bounds = self.bounds.union(chunk.0);
        }
        reshaped
    }

    /// It is a crowd, so worth a second shader, and nothing in its look needs pixels.
    pub fn can_be_specks(&self) -> bool {
        let Look { stack, layer, two_sided, .. } = &*self.look;
        let needs_pixels = stack.traits.cuts || *two_sided || stack.effects.iter().any(|effect| effect.needs_pixels);
        self.count() >= FEWEST_SPECKS && *layer == Layer::Opaque && !needs_pixels
    }

    /// No triangle of any instance is more than a few pixels long.
    pub fn is_specks(&self, uniform: &Uniform) -> bool {
        let mesh = &self.look.mesh;
        let is_far = |(bounds, radius): &(Bounds, f32)| {
            let edge = radius * self.coarseness.get_or_init(|| mesh.longest_edge() / mesh.bounds.radius());
            let distance = uniform.eye.distance(uniform.eye.max(bounds.min).min(bounds.max));
            edge * uniform.focal <= distance * SPECK_PIXELS
        };
        self.can_be_specks() && self.chunks.iter().all(is_far)
    }

    /// From the first instance in view to the last.
    pub fn in_view(&self, clip_from_world: &Mat4) -> Range<usize> {
        let seen = |bounds: &Bounds| bounds.in_view(clip_from_world);
        let shows = |chunk: &(Bounds, f32)| seen(&chunk.0);
        let (Some(first), Some(last)) = (self.chunks.iter().position(shows), self.chunks.iter().rposition(shows))
        else {
            return 0..0;
        };
        let boxes = &self.boxes[first * CHUNK..self.count().min((last + 1) * CHUNK)];
        let start = boxes.iter().take(CHUNK).take_while(|bounds| !seen(bounds)).count();
        let end = boxes.len() - boxes[start..].iter().rev().take(CHUNK).take_while(|bounds| !seen(bounds)).count();
        first * CHUNK + start..first * CHUNK + end
    }
}
