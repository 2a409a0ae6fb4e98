//! Objects that drive over the ground as tracked vehicles do: they turn toward their goal, and roll once they face it.

use super::ground::Ground;
use super::objects::Objects;
use super::placement::Placement;
use crate::frame::{Batches, heading};
use crate::ids::{ObjectId, ObjectSet};
use glam::{DVec2, Mat3, Vec2, Vec3, Vec3Swizzles};
use std::f32::consts::TAU;

/// In metres a second, for an object without `driveSpeed` that a program sends somewhere.
const DEFAULT_SPEED: f32 = 3.0;
const RADIANS_PER_SECOND: f32 = 2.6;
/// Longer steps are cut up, so that the path does not depend on the frame rate.
const MAX_STEP_SECONDS: f32 = 1.0 / 30.0;

#[derive(Default)]
pub struct Driving {
    drives: Vec<Drive>,
    /// Found when first needed.
    ground: Option<Ground>,
}

struct Drive {
    object: ObjectId,
    goal: Vec2,
    /// Where it is, in full. Far from the origin, a slow object's steps are too small for an `f32`.
    spot: DVec2,
    /// In radians.
    yaw: f32,
}

impl Driving {
    pub fn is_idle(&self) -> bool {
        self.drives.is_empty()
    }

    pub fn is_driving(&self, id: ObjectId) -> bool {
        self.drives.iter().any(|drive| drive.object == id)
    }

    /// Call it when an object has come, gone or changed.
    pub fn forget_ground(&mut self) {
        self.ground = None;
    }

    pub fn height_at(&mut self, objects: &Objects, batches: &Batches, spot: Vec2) -> Option<f32> {
        find_ground(&mut self.ground, &self.drives, objects, batches).height_at(objects, spot)
    }

    pub fn send(&mut self, id: ObjectId, goal: Vec2, objects: &Objects) {
        let placement = objects[id].placement;
        let front = placement.orientation().z_axis;
        let parked = (placement.position.xz().as_dvec2(), front.x.atan2(front.z));
        let under_way = self.drives.iter().find(|drive| drive.object == id);
        let (spot, yaw) = under_way.map_or(parked, |drive| (drive.spot, drive.yaw));
        self.stop(id);
        self.drives.push(Drive { object: id, goal, spot, yaw });
        self.forget_ground();
    }

    /// Sends those that have a `driveSpeed`: the first to the point, and the others to a sunflower spiral round it, so
    /// that they do not pile up.
    pub fn send_group(&mut self, ids: &ObjectSet, point: Vec3, objects: &Objects) {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let mut area = 0.0;
        for (count, &id) in ids.iter().filter(|&&id| objects[id].drive_speed > 0.0).enumerate() {
            let width = (objects[id].bounds().size() * objects[id].placement.scale).xz().length();
            area += width * width * if count == 0 { 0.5 } else { 0.45 };
            let radius = if count == 0 { 0.0 } else { area.sqrt() };
            self.send(id, point.xz() + Vec2::from_angle(count as f32 * GOLDEN_ANGLE) * radius, objects);
        }
    }

    pub fn stop(&mut self, id: ObjectId) {
        // What drives is no ground, and may be again once it stands.
        if self.drives.extract_if(.., |drive| drive.object == id).count() > 0 {
            self.forget_ground();
        }
    }

    /// Moves the objects on, and gives those that have arrived.
    pub fn advance(&mut self, seconds: f32, objects: &mut Objects, batches: &mut Batches) -> Vec<ObjectId> {
        if self.is_idle() {
            return Vec::new();
        }
        let ground = find_ground(&mut self.ground, &self.drives, objects, batches);
        let steps = (seconds / MAX_STEP_SECONDS).ceil().clamp(1.0, 2000.0);
        let mut arrived = Vec::new();
        for drive in &mut self.drives {
            if (0..steps as u32).any(|_| drive.step(seconds / steps, ground, objects)) {
                arrived.push(drive.object);
            }
            objects[drive.object].write_placement(batches);
        }
        arrived
    }
}

fn find_ground<'a>(
    cached: &'a mut Option<Ground>,
    drives: &[Drive],
    objects: &Objects,
    batches: &Batches,
) -> &'a Ground {
    cached.get_or_insert_with(|| {
        let driving: ObjectSet = drives.iter().map(|drive| drive.object).collect();
        Ground::find(objects, batches, |id| driving.contains(&id))
    })
}

impl Drive {
    /// True on arrival.
    fn step(&mut self, seconds: f32, ground: &Ground, objects: &mut Objects) -> bool {
        let object = &objects[self.object];
        let speed = if object.drive_speed > 0.0 { object.drive_speed } else { DEFAULT_SPEED };
        let way = (self.goal.as_dvec2() - self.spot).as_vec2();
        let (stride, max_turn) = (speed * seconds, RADIANS_PER_SECOND * seconds);
        let is_there = way.length() <= object.length().min(1.0) * 1e-4;
        let mut bearing = if is_there { 0.0 } else { way.x.atan2(way.y) - self.yaw };
        bearing -= (bearing / TAU).round() * TAU;
        let turn = bearing.clamp(-max_turn, max_turn);
        self.yaw += turn;
        // It may start while still turning only where the goal is far enough to curve toward.
        let tolerance = (way.length() * max_turn * 0.4 / stride.max(f32::MIN_POSITIVE)).min(0.6);
        let throttle = (1.0 - (bearing - turn).abs() / tolerance.max(1e-6)).max(0.0);
        let arrives = way.length() <= stride * throttle || is_there;
        let level = heading(self.yaw.to_degrees(), 0.0);
        self.spot += (level.z_axis.xz() * stride * throttle).as_dvec2();
        let spot = if arrives { self.goal } else { self.spot.as_vec2() };
        let placement = self.resting_at(spot, level, ground, objects);
        objects[self.object].move_to(placement);
        arrives
    }

    /// It rests on the ground at its middle, and leans as the ground does under its ends and sides.
    fn resting_at(&self, spot: Vec2, level: Mat3, ground: &Ground, objects: &Objects) -> Placement {
        let (mut placement, bounds) = (objects[self.object].placement, objects[self.object].bounds());
        placement.position = Vec3::new(spot.x, placement.position.y, spot.y);
        let mut up = Vec3::Y;
        if let Some(height) = ground.height_at(objects, spot) {
            placement.position.y = height - bounds.min.y * placement.scale.y;
            let least = objects[self.object].length().clamp(1e-9, 1.0) * 1e-3;
            let half = (bounds.size() * placement.scale).abs() * 0.4 + least;
            for (axis, span) in [(level.x_axis, half.x), (level.z_axis, half.z)] {
                let beside = |by: f32| ground.height_at(objects, spot + axis.xz() * by).unwrap_or(height);
                up -= axis * ((beside(span) - beside(-span)) / (2.0 * span));
            }
        }
        let up = up.normalize();
        let side = up.cross(level.z_axis).normalize();
        placement.set_orientation(Mat3::from_cols(side, up, side.cross(up)));
        placement
    }
}
