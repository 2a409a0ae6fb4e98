//! Objects that drive over the ground as tracked vehicles do: they turn toward their goal, and roll once they face it.

use super::camera::{heading, rounded_list};
use super::{Stage, event};
use crate::effect::Layer;
use crate::error::Result;
use crate::json::Json;
use crate::model::Probe;
use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use std::f32::consts::TAU;

/// For an object without `driveSpeed` that a program sends somewhere.
const DEFAULT_SPEED: f32 = 3.0;
const RADIANS_PER_SECOND: f32 = 2.6;
/// Longer steps are cut up, so that the path does not depend on the frame rate.
const LONGEST_STEP: f32 = 1.0 / 30.0;
/// Models that are ground without being told so.
const LANDS: [&str; 3] = ["plane", "terrain", "valley"];

pub struct Drive {
    pub slot: usize,
    goal: Vec2,
    /// In radians.
    yaw: f32,
}

impl Stage {
    /// The pieces that can be driven on: land, and what has grass or a marker; failing those, all that cannot drive.
    fn find_grounds(&self) -> Vec<(usize, usize)> {
        let (mut grounds, mut others) = (Vec::new(), Vec::new());
        for (slot, object) in self.scene.objects.iter() {
            if self.speed(slot, 0.0) > 0.0 || self.is_driving(slot) {
                continue;
            }
            let is_land = LANDS.contains(&object.json.get("model").text().unwrap_or_default());
            for (index, piece) in self.actors[slot].pieces() {
                if self.batches[piece.batch].look.layer == Layer::Opaque {
                    let is_ground = is_land || piece.marker.is_some() || piece.area.is_some();
                    if is_ground { &mut grounds } else { &mut others }.push((slot, index));
                }
            }
        }
        if grounds.is_empty() { others } else { grounds }
    }

    pub fn height_at(&mut self, spot: Vec2) -> Option<f32> {
        let grounds = self.grounds.take().unwrap_or_else(|| self.find_grounds());
        let mut highest = f32::NEG_INFINITY;
        for &(slot, index) in &grounds {
            let actor = &self.actors[slot];
            let mesh = &actor.asset.model.primitives[index].mesh;
            let probe = actor.asset.facts[index].probe.get_or_init(|| Probe::new(mesh));
            highest = highest.max(probe.height(mesh, &actor.world_from_mesh(), spot));
        }
        self.grounds = Some(grounds);
        highest.is_finite().then_some(highest)
    }

    /// Sends an object to a point, or stops it.
    pub fn move_to(&mut self, object: &str, goal: Option<Vec3>) -> Result {
        let slot = self.scene.find(object)?;
        match goal {
            Some(goal) => self.send(slot, goal.xz()),
            None if self.is_driving(slot) => self.park(slot),
            None => {}
        }
        Ok(())
    }

    fn send(&mut self, slot: usize, goal: Vec2) {
        let front = self.actors[slot].placement.orientation().z_axis;
        let yaw = self.drives.iter().find(|drive| drive.slot == slot).map_or(front.x.atan2(front.z), |drive| drive.yaw);
        self.drives.retain(|drive| drive.slot != slot);
        self.drives.push(Drive { slot, goal, yaw });
        self.grounds = None;
    }

    fn is_driving(&self, slot: usize) -> bool {
        self.drives.iter().any(|drive| drive.slot == slot)
    }

    /// The first goes to the point, and the others to a sunflower spiral round it, so that they do not pile up.
    pub(super) fn send_selection(&mut self, point: Vec3) {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let (mut count, mut area) = (0.0, 0.0);
        for slot in self.selection.clone() {
            if self.speed(slot, 0.0) > 0.0 {
                let actor = &self.actors[slot];
                let width = (actor.bounds().size() * actor.placement.scale).xz().length();
                area += width * width * if count == 0.0 { 0.5 } else { 0.45 };
                let radius = if count == 0.0 { 0.0 } else { area.sqrt() };
                self.send(slot, point.xz() + Vec2::from_angle(count * GOLDEN_ANGLE) * radius);
                count += 1.0;
            }
        }
    }

    fn speed(&self, slot: usize, default: f32) -> f32 {
        let speed = self.scene.objects[slot].json.get("driveSpeed").float(0.0);
        if speed > 0.0 { speed } else { default }
    }

    pub(super) fn drive(&mut self, seconds: f32) {
        let steps = (seconds / LONGEST_STEP).ceil().clamp(1.0, 2000.0);
        let mut arrived = Vec::new();
        for index in 0..self.drives.len() {
            if (0..steps as u32).any(|_| self.roll(index, seconds / steps)) {
                arrived.push(self.drives[index].slot);
            }
            self.actors[self.drives[index].slot].write_placement(&mut self.batches);
        }
        for slot in arrived {
            self.park(slot);
            self.events.push(event("arrive", Json::map([("object", self.name(slot))])));
        }
    }

    /// One step of one drive. True on arrival.
    fn roll(&mut self, index: usize, seconds: f32) -> bool {
        let Drive { slot, goal, mut yaw } = self.drives[index];
        let mut placement = self.actors[slot].placement;
        let (way, stride) = (goal - placement.position.xz(), self.speed(slot, DEFAULT_SPEED) * seconds);
        let mut off = if way.length() > 1e-4 { way.x.atan2(way.y) - yaw } else { 0.0 };
        off -= (off / TAU).round() * TAU;
        let turn = off.min(RADIANS_PER_SECOND * seconds).max(-RADIANS_PER_SECOND * seconds);
        yaw += turn;
        self.drives[index].yaw = yaw;
        // It may start while still turning only where the goal is far enough to curve toward.
        let slack = (way.length() * RADIANS_PER_SECOND * seconds * 0.4 / stride.max(1e-9)).min(0.6);
        let pace = (1.0 - (off - turn).abs() / slack.max(1e-6)).max(0.0);
        let arrives = way.length() <= stride * pace || way.length() <= 1e-4;
        let level = heading(yaw.to_degrees(), 0.0);
        let spot = if arrives { goal } else { placement.position.xz() + level.z_axis.xz() * stride * pace };
        placement.position = Vec3::new(spot.x, placement.position.y, spot.y);

        // It rests on the ground at its middle, and leans as the ground does under its ends and sides.
        let bounds = self.actors[slot].bounds();
        let mut up = Vec3::Y;
        if let Some(height) = self.height_at(spot) {
            placement.position.y = height - bounds.min.y * placement.scale.y;
            let half = (bounds.size() * placement.scale).abs() * 0.4 + 1e-3;
            for (axis, span) in [(level.x_axis, half.x), (level.z_axis, half.z)] {
                let [ahead, behind] = [span, -span].map(|by| self.height_at(spot + axis.xz() * by).unwrap_or(height));
                up -= axis * ((ahead - behind) / (2.0 * span));
            }
        }
        let up = up.normalize();
        let side = up.cross(level.z_axis).normalize();
        placement.orient(Mat3::from_cols(side, up, side.cross(up)));
        self.actors[slot].place(placement);
        arrives
    }

    /// Ends a drive, and writes where it ended into the document.
    fn park(&mut self, slot: usize) {
        let placement = self.actors[slot].placement;
        let position = ("position", rounded_list(placement.position, 1000.0));
        let object = Json::map([position, ("rotation", rounded_list(placement.rotation, 100.0))]);
        let patch = Json::map([("objects", Json::map([(&self.scene.objects[slot].name, object)]))]);
        self.write(patch, "drive");
    }
}
