//! An object's position, rotation and scale.

use crate::scene::{Pose, number};
use glam::{Affine3A, Mat3, Vec3};
use serde_json::{Value, json};

#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub position: Vec3,
    /// Euler XYZ, in degrees.
    pub rotation: Vec3,
    pub scale: Vec3,
}

impl Placement {
    pub fn new(Pose { position, rotation }: Pose, scale: Vec3) -> Placement {
        Placement { position, rotation, scale }
    }

    pub fn orientation(&self) -> Mat3 {
        if self.rotation == Vec3::ZERO {
            return Mat3::IDENTITY;
        }
        let angles = self.rotation * (std::f32::consts::PI / 180.0);
        Mat3::from_rotation_x(angles.x) * Mat3::from_rotation_y(angles.y) * Mat3::from_rotation_z(angles.z)
    }

    pub fn set_orientation(&mut self, m: Mat3) {
        // Of the two triples that give this turn, the one nearer to upright. A heading then reads as y alone.
        let side = if m.z_axis.z < 0.0 { -1.0 } else { 1.0 };
        let x = (-m.z_axis.y * side).atan2(m.z_axis.z * side);
        let rest = Mat3::from_rotation_x(-x) * m;
        let angles = Vec3::new(x, rest.z_axis.x.atan2(rest.z_axis.z), rest.x_axis.y.atan2(rest.y_axis.y));
        self.rotation = angles * (180.0 / std::f32::consts::PI);
    }

    pub fn transform(&self) -> Affine3A {
        Affine3A::from_mat3_translation(self.orientation() * Mat3::from_diagonal(self.scale), self.position)
    }

    /// The position and the rotation as the document writes them: to a millimetre, or a thousandth of a smaller `length`.
    pub fn pose_json(&self, length: f32) -> Value {
        let steps = decimal_steps(length.min(1.0), 1000.0);
        json!({ "position": rounded_list(self.position, steps), "rotation": rounded_list(self.rotation, 100.0) })
    }
}

/// The least power of ten of steps in a unit, from 10 on, that cuts `length` into so many `parts`.
pub fn decimal_steps(length: f32, parts: f64) -> f64 {
    let mut steps = 10.0;
    // Past 10²², powers of ten are not exact.
    while steps * f64::from(length) < parts && steps < 1e22 {
        steps *= 10.0;
    }
    steps
}

/// To the nearest of so many steps in a unit.
pub fn round_to(value: f32, steps: f64) -> f64 {
    (f64::from(value) * steps).round() / steps
}

pub fn rounded_list(values: Vec3, steps: f64) -> Value {
    values.to_array().into_iter().map(|value| number(round_to(value, steps))).collect()
}
