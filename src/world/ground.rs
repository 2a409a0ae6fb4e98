//! The height of the ground that objects drive on.

use super::objects::Objects;
use crate::effect::Layer;
use crate::frame::Batches;
use crate::ids::{ObjectId, PrimitiveId};
use glam::Vec2;

/// The opaque primitives that are terrain or that a feature marks as ground; failing those, all that cannot drive.
pub struct Ground(Vec<PrimitiveId>);

impl Ground {
    pub fn find(objects: &Objects, batches: &Batches, is_driving: impl Fn(ObjectId) -> bool) -> Ground {
        let (mut ground, mut others) = (Vec::new(), Vec::new());
        for (id, object) in objects.iter().filter(|(id, object)| object.drive_speed == 0.0 && !is_driving(*id)) {
            for (index, instance) in object.visible() {
                if batches[instance.batch].key.layer == Layer::Opaque {
                    let is_marked = instance.state.attachments.iter().any(|(_, attachment)| attachment.is_ground);
                    let list = if object.is_terrain || is_marked { &mut ground } else { &mut others };
                    list.push(PrimitiveId { object: id, index });
                }
            }
        }
        Ground(if ground.is_empty() { others } else { ground })
    }

    /// The highest ground over a spot in world XZ.
    pub fn height_at(&self, objects: &Objects, spot: Vec2) -> Option<f32> {
        let height = |id: &PrimitiveId| {
            let object = &objects[id.object];
            object.model.height_bvh(id.index).height(object.model.mesh(id.index), &object.world_from_mesh(), spot)
        };
        Some(self.0.iter().map(height).fold(f32::NEG_INFINITY, f32::max)).filter(|highest| highest.is_finite())
    }
}
