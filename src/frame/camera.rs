//! The orbiting camera's view and projection.

use super::uniform::FrameUniform;
use crate::assets::Bounds;
use glam::{Affine3A, Mat3, Mat4, Vec2, Vec3, Vec4};

/// The values of `shaders/settings/camera.wgsl`. Angles are in degrees.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Orbit {
    pub target: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
    pub fov: f32,
}

#[derive(Clone, Copy)]
pub struct Viewport {
    /// In pixels.
    pub size: Vec2,
    /// Pixels to a CSS pixel.
    pub pixel_ratio: f32,
    /// Leaves the background out, whatever it is.
    pub transparent: bool,
    /// 1 at full quality. Less asks for coarser levels of detail.
    pub detail: f32,
}

impl Viewport {
    pub const fn new(size: Vec2) -> Viewport {
        Viewport { size, pixel_ratio: 1.0, transparent: false, detail: 1.0 }
    }
}

/// Axes whose +Z is turned by `yaw` toward +X and raised by `pitch`, in degrees.
pub fn heading(yaw: f32, pitch: f32) -> Mat3 {
    Mat3::from_rotation_y(yaw.to_radians()) * Mat3::from_rotation_x(-pitch.to_radians())
}

impl Orbit {
    /// Right, up and back.
    pub fn axes(&self) -> Mat3 {
        heading(self.yaw, self.pitch)
    }

    pub fn tan_half_fov(&self) -> f32 {
        let (sin, cos) = (self.fov.to_radians() / 2.0).sin_cos();
        sin / cos
    }

    /// The distance from `target` at which all of `bounds` shows, with a margin.
    pub fn distance_to_show(&self, bounds: Bounds, target: Vec3, aspect: f32) -> f32 {
        let needed = |corner: u32| {
            let seen = self.axes().transpose() * (bounds.corner(corner) - target);
            seen.z + (seen.x.abs() / aspect).max(seen.y.abs()) * 1.1 / self.tan_half_fov()
        };
        (0..8).map(needed).fold(1e-5, f32::max)
    }

    /// Its matrix takes a pixel, as (x, y, 1), to the direction of its ray. Its translation is the eye.
    pub fn pixel_rays(&self, size: Vec2) -> Affine3A {
        let FrameUniform { eye, right, up, back, focal, .. } = self.uniform(Viewport::new(size));
        let (across, down) = (right / focal, -up / focal);
        let top_left = -back - (across * size.x + down * size.y) * 0.5;
        Affine3A::from_mat3_translation(Mat3::from_cols(across, down, top_left), eye)
    }

    /// The camera's part of the uniform. Depth is reversed with no far plane, which keeps a float's precision even at
    /// every distance.
    pub fn uniform(&self, viewport: Viewport) -> FrameUniform {
        let Mat3 { x_axis: right, y_axis: up, z_axis: back } = self.axes();
        let eye = self.target + back * self.distance;
        let near = (self.distance * 0.01).min(0.05);
        let focal = viewport.size.y / 2.0 / self.tan_half_fov();
        let row = |axis: Vec3| axis.extend(-axis.dot(eye));
        let scale = 2.0 * focal / viewport.size;
        let rows = Mat4::from_cols(row(right) * scale.x, row(up) * scale.y, Vec4::W * near, row(-back));
        FrameUniform {
            clip_from_world: rows.transpose(),
            eye,
            right,
            up,
            back,
            near,
            focal,
            // Detail grows more slowly than the picture: a small one stays fine, and a large one affordable.
            lod_focal: focal * (viewport.detail * 1080.0 / viewport.size.y).sqrt(),
            size: viewport.size,
            pixel_ratio: viewport.pixel_ratio,
            ..FrameUniform::default()
        }
    }
}
