//! The camera's controls: it is where the document says, moved by gestures until they come to rest.

use super::placement::{decimal_steps, round_to, rounded_list};
use crate::assets::Bounds;
use crate::effect::{ParamValue, Values};
use crate::frame::Orbit;
use crate::scene::{Scene, number};
use glam::{DVec3, Vec2, Vec3};
use serde_json::{Value, json};

/// Motion falls to a third this many times a second.
const DAMPING: f32 = 9.0;
/// A drag across the view's height turns the camera this far.
const DEGREES_PER_HEIGHT: f32 = 220.0;

/// A movement of the pointer, in heights of the view.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Gesture {
    pub orbit: Vec2,
    pub pan: Vec2,
    /// The logarithm of the change in distance.
    pub zoom: f32,
}

#[derive(Default)]
pub struct Camera {
    pub orbit: Orbit,
    /// The orbit's target in full. Far from the origin, a slow pan's steps are too small for an `f32`.
    target: DVec3,
    /// The target and the distance that framing chose. They count where the document has none.
    framing: Option<(Vec3, f32)>,
    /// Movement that is still to be played out. The camera trails the hand a little, and glides on after it.
    pending: Gesture,
    /// A pointer is down.
    pub held: bool,
    /// It has left the document's values.
    moved: bool,
}

/// A camera as the document writes it. It is rounded, so that links stay short.
pub fn camera_json(orbit: Orbit) -> Value {
    let steps = decimal_steps(orbit.distance, 2000.0);
    let rounded = |value: f32, steps: f64| number(round_to(value, steps));
    json!({
        "target": rounded_list(orbit.target, steps),
        "yaw": rounded(orbit.yaw - (orbit.yaw / 360.0).round() * 360.0, 100.0),
        "pitch": rounded(orbit.pitch, 100.0),
        "distance": rounded(orbit.distance, steps),
        "fov": rounded(orbit.fov, 1000.0),
    })
}

impl Camera {
    /// Takes the document's values and stops moving.
    pub(super) fn follow(&mut self, scene: &Scene) {
        let mut values = Values::defaults(&scene.catalogue.camera);
        if let Some((target, distance)) = self.framing {
            values.set("target", ParamValue::Vector(target.as_dvec3()));
            values.set("distance", ParamValue::Number(distance.into()));
        }
        let values = values.with(&scene.settings().camera);
        let [yaw, pitch, distance, fov] = ["yaw", "pitch", "distance", "fov"].map(|name| values.number(name));
        self.orbit = Orbit { target: values.vector("target"), yaw, pitch, distance, fov };
        self.target = self.orbit.target.as_dvec3();
        (self.pending, self.moved) = (Gesture::default(), false);
    }

    /// Shows all of `bounds`, as far as the document leaves the target and the distance open.
    pub(super) fn frame(&mut self, scene: &Scene, bounds: Bounds, aspect: f32) {
        if !bounds.is_empty() {
            let has_target = scene.settings().camera.contains_key("target");
            let target = if has_target { self.orbit.target } else { bounds.center() };
            self.framing = Some((target, self.orbit.distance_to_show(bounds, target, aspect)));
            self.follow(scene);
        }
    }

    pub fn push(&mut self, gesture: Gesture) {
        self.pending.orbit += gesture.orbit;
        self.pending.pan += gesture.pan;
        self.pending.zoom += gesture.zoom;
        self.moved |= gesture != Gesture::default();
    }

    pub fn is_moving(&self) -> bool {
        self.moved && !(self.held && self.pending == Gesture::default())
    }

    /// Moves on by real time. True when it has just come to rest, and the document should be told.
    pub(super) fn advance(&mut self, seconds: f32) -> bool {
        let Gesture { orbit: turn, pan, zoom } = self.pending;
        let is_last = turn.length() + pan.length() + zoom.abs() < 3e-4;
        // It follows a held pointer closely, and glides when it is let go.
        let rate = if self.held { DAMPING * 2.5 } else { DAMPING };
        let share = if is_last { 1.0 } else { 1.0 - (-rate * seconds).exp() };
        let orbit = &mut self.orbit;
        let steepest = orbit.pitch.abs().max(89.0);
        orbit.yaw -= turn.x * share * DEGREES_PER_HEIGHT;
        orbit.pitch = (orbit.pitch + turn.y * share * DEGREES_PER_HEIGHT).min(steepest).max(-steepest);
        let metres = share * 2.0 * orbit.distance * orbit.tan_half_fov();
        self.target += (orbit.axes() * Vec3::new(-pan.x, pan.y, 0.0) * metres).as_dvec3();
        orbit.target = self.target.as_vec3();
        orbit.distance = (orbit.distance * (zoom * share).exp()).clamp(1e-5, 1e7);
        let left = 1.0 - share;
        self.pending = Gesture { orbit: turn * left, pan: pan * left, zoom: zoom * left };
        is_last && self.moved && !self.held
    }
}
