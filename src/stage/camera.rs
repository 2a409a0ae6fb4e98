//! The orbiting camera: what the document says, moved by gestures until they come to rest.

use crate::effect::{Effect, Values};
use crate::frame::Uniform;
use crate::json::Json;
use crate::model::Bounds;
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

/// Motion falls to a third this many times a second.
const DAMPING: f32 = 9.0;
/// A drag across the view's height turns the camera this far.
const DEGREES_PER_HEIGHT: f32 = 220.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Orbit {
    pub target: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
    pub fov: f32,
}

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
    /// What framing chose, for the values that the document leaves out.
    framed: Json,
    /// Movement that is still to be played out. The camera trails the hand a little, and glides on after it.
    pending: Gesture,
    /// A pointer is down.
    pub held: bool,
    /// It has left the document's values.
    moved: bool,
}

impl Orbit {
    /// Right, up and back.
    pub fn axes(&self) -> Mat3 {
        heading(self.yaw, self.pitch)
    }

    pub fn slope(&self) -> f32 {
        let (sin, cos) = (self.fov.to_radians() / 2.0).sin_cos();
        sin / cos
    }

    /// Reversed depth with no far plane, which keeps a float's precision even at every distance.
    pub fn write(&self, uniform: &mut Uniform) {
        let axes = self.axes();
        (uniform.right, uniform.up, uniform.back) = (axes.x_axis, axes.y_axis, axes.z_axis);
        uniform.eye = self.target + axes.z_axis * self.distance;
        uniform.near = (self.distance * 0.01).min(0.05);
        uniform.focal = uniform.size.y / 2.0 / self.slope();
        let row = |axis: Vec3| axis.extend(-axis.dot(uniform.eye));
        let scale = 2.0 * uniform.focal / uniform.size;
        let [x, y, w] = [row(axes.x_axis) * scale.x, row(axes.y_axis) * scale.y, row(-axes.z_axis)];
        uniform.clip_from_world = Mat4::from_cols(x, y, Vec4::W * uniform.near, w).transpose();
    }

    /// Rounded, so that links stay short.
    pub fn to_json(self) -> Json {
        let mut steps = 10.0;
        while steps * f64::from(self.distance) < 2000.0 {
            steps *= 10.0;
        }
        Json::map([
            ("target", rounded_list(self.target, steps)),
            ("yaw", rounded(self.yaw - (self.yaw / 360.0).round() * 360.0, 100.0)),
            ("pitch", rounded(self.pitch, 100.0)),
            ("distance", rounded(self.distance, steps)),
            ("fov", rounded(self.fov, 1000.0)),
        ])
    }
}

/// Axes whose +Z is turned by `yaw` toward +X and raised by `pitch`, in degrees.
pub fn heading(yaw: f32, pitch: f32) -> Mat3 {
    Mat3::from_rotation_y(yaw.to_radians()) * Mat3::from_rotation_x(-pitch.to_radians())
}

pub fn rounded(value: f32, steps: f64) -> Json {
    Json::Number((f64::from(value) * steps).round() / steps + 0.0)
}

pub fn rounded_list(values: Vec3, steps: f64) -> Json {
    Json::List(values.to_array().map(|value| rounded(value, steps)).into())
}

impl Camera {
    /// Takes the document's values and stops moving.
    pub fn follow(&mut self, schema: &Effect, settings: &Json) {
        let values = Values { effect: schema, set: settings, inherited: &self.framed };
        let [yaw, pitch, distance, fov] = ["yaw", "pitch", "distance", "fov"].map(|name| values.number(name));
        self.orbit = Orbit { target: values.vector("target"), yaw, pitch, distance, fov };
        (self.pending, self.moved) = (Gesture::default(), false);
    }

    /// Chooses a target and a distance that show all of `bounds`. They count where the document has none.
    pub fn frame(&mut self, schema: &Effect, settings: &Json, bounds: Bounds, aspect: f32) {
        if bounds.is_empty() {
            return;
        }
        let target = if settings.has("target") { self.orbit.target } else { bounds.center() };
        let mut distance: f32 = 1e-5;
        for corner in 0..8 {
            let seen = self.orbit.axes().transpose() * (bounds.corner(corner) - target);
            distance = distance.max(seen.z + (seen.x.abs() / aspect).max(seen.y.abs()) * 1.1 / self.orbit.slope());
        }
        self.framed = Json::map([("target", target.into()), ("distance", distance.into())]);
        self.follow(schema, settings);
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
    pub fn advance(&mut self, seconds: f32) -> bool {
        let Gesture { orbit: turn, pan, zoom } = self.pending;
        let is_last = turn.length() + pan.length() + zoom.abs() < 3e-4;
        // Tight in the hand, loose when let go.
        let rate = if self.held { DAMPING * 2.5 } else { DAMPING };
        let share = if is_last { 1.0 } else { 1.0 - (-rate * seconds).exp() };
        let orbit = &mut self.orbit;
        let steepest = orbit.pitch.abs().max(89.0);
        orbit.yaw -= turn.x * share * DEGREES_PER_HEIGHT;
        orbit.pitch = (orbit.pitch + turn.y * share * DEGREES_PER_HEIGHT).min(steepest).max(-steepest);
        orbit.target += orbit.axes() * Vec3::new(-pan.x, pan.y, 0.0) * (share * 2.0 * orbit.distance * orbit.slope());
        orbit.distance = (orbit.distance * (zoom * share).exp()).clamp(1e-5, 1e7);
        let left = 1.0 - share;
        self.pending = Gesture { orbit: turn * left, pan: pan * left, zoom: zoom * left };
        is_last && self.moved && !self.held
    }
}
