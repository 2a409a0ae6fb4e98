//! Axis-aligned bounding boxes.

use glam::{Affine3A, Mat3A, Mat4, Vec3, Vec3A};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Bounds {
    #[ts(type = "Vec3")]
    pub min: Vec3,
    #[ts(type = "Vec3")]
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Bounds = Bounds { min: Vec3::MAX, max: Vec3::MIN };
    pub const ZERO: Bounds = Bounds { min: Vec3::ZERO, max: Vec3::ZERO };

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn union(self, other: Bounds) -> Bounds {
        Bounds { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn with(self, point: Vec3) -> Bounds {
        self.union(Bounds { min: point, max: point })
    }

    pub fn grown(self, margin: f32) -> Bounds {
        Bounds { min: self.min - margin, max: self.max + margin }
    }

    pub fn center(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    pub fn size(&self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    pub fn radius(&self) -> f32 {
        self.size().length() * 0.5
    }

    /// Corner 0 to 7.
    pub fn corner(&self, index: u32) -> Vec3 {
        Vec3::select(glam::bvec3(index & 1 > 0, index & 2 > 0, index & 4 > 0), self.max, self.min)
    }

    pub fn transformed(self, transform: &Affine3A) -> Bounds {
        if self.is_empty() {
            return self;
        }
        let center = transform.transform_point3(self.center());
        let half = Vec3::from(Mat3A::abs(&transform.matrix3) * Vec3A::from(self.size() * 0.5));
        Bounds { min: center - half, max: center + half }
    }

    /// False only where the box is wholly beyond one of the view's four sides.
    pub fn in_view(&self, clip_from_world: &Mat4) -> bool {
        let (center, half) = (self.center().extend(1.0), self.size() * 0.5);
        !self.is_empty()
            && (0..4).all(|side| {
                let plane = clip_from_world.row(3) + clip_from_world.row(side / 2) * [1.0, -1.0][side % 2];
                plane.dot(center) + plane.truncate().abs().dot(half) >= 0.0
            })
    }

    pub fn overlaps(&self, other: Bounds) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// 0 for a point inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        point.distance(point.max(self.min).min(self.max))
    }
}

impl Default for Bounds {
    fn default() -> Bounds {
        Bounds::EMPTY
    }
}
