//! Where a playing clip has an object's primitives. `pose_vertex` in `shaders/passes/mesh.wgsl` does the same on the GPU.

use super::object::Object;
use crate::assets::Bounds;
use crate::effect::Phase;
use crate::frame::{Batches, record};

/// The baked frames on either side of a moment. The default is the rest pose.
#[derive(Clone, Copy, Default)]
pub struct Playhead {
    frames: [u32; 2],
    /// How far it is from the first to the second.
    blend: f32,
}

impl Playhead {
    /// Read from a record, since that alone knows of earlier changes of speed.
    pub fn of(object: &Object, batches: &Batches, time: f64) -> Playhead {
        let rigged = object.visible().find(|(index, _)| object.model.mesh(*index).rig.is_some());
        let Some((_, instance)) = rigged else { return Playhead::default() };
        let words = batches[instance.batch].record(instance.index);
        let [first, last, loops] = [0, 1, 2].map(|word| words[record::CLIP * 4 + word]);
        let age = Phase::read(&words[record::AGE * 4..]);
        let progress = match loops {
            0 => (age.at(time) + f64::from(age.runs_backward())).clamp(0.0, 1.0),
            _ => age.at(time).rem_euclid(1.0),
        };
        let at = progress * f64::from(last);
        Playhead { frames: [at as u32, at as u32 + 1].map(|frame| first + frame.min(last)), blend: at.fract() as f32 }
    }

    /// A primitive's box, in its mesh's space.
    pub fn bounds(self, object: &Object, primitive: usize) -> Bounds {
        let [from, to] = self.frames.map(|frame| object.model.posed_bounds(primitive, frame));
        if from == to {
            return from;
        }
        Bounds { min: from.min.lerp(to.min, self.blend), max: from.max.lerp(to.max, self.blend) }
    }
}
