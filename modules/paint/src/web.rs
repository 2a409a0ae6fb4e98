//! What `www/lib/maps` calls. Pixels are RGBA bytes.

use crate::brush::Recorder;
use crate::map::{self, Fault, Kind, Texel};
use crate::stroke::TOOLS;
use crate::surface::{self, Hit, Target};
use crate::{SIDE, export, obstacles};
use bytemuck::{cast_slice, cast_slice_mut, pod_collect_to_vec};
use glam::{Affine3A, Vec2, Vec3, vec2};
use shaderyard::stage::Orbit;
use wasm_bindgen::prelude::*;

/// A stroke looks at the surface this often along its way, in pixels.
const PIXELS_PER_LOOK: f32 = 3.0;
const RING_POINTS: usize = 40;

impl From<Fault> for JsValue {
    fn from(fault: Fault) -> JsValue {
        if fault == Fault::TooMuchWork { "limit" } else { "damaged" }.into()
    }
}

#[wasm_bindgen]
pub fn map_side() -> usize {
    SIDE
}

#[wasm_bindgen]
pub struct PaintedMap(map::Map);

#[wasm_bindgen]
impl PaintedMap {
    /// The base is `image`; without one, `value`; without that, nothing. Only a flow map has `noise`.
    #[wasm_bindgen(constructor)]
    pub fn new(image: &[u8], value: &[f32], noise: &[u8], flipped: bool) -> PaintedMap {
        let kind = if noise.is_empty() { Kind::Mask } else { Kind::Flow { flipped } };
        let mut base: Vec<Texel> = match *value {
            _ if !image.is_empty() => cast_slice(image).to_vec(),
            [x, y] => vec![kind.texel(vec2(x, y) / x.abs().max(y.abs()).max(1.0), 255); SIDE * SIDE],
            _ => vec![kind.texel(Vec2::ZERO, 0); SIDE * SIDE],
        };
        export::add_noise(&mut base, cast_slice(noise));
        PaintedMap(map::Map::new(kind, base))
    }

    /// False if the outlines are damaged.
    pub fn avoid(&mut self, obstacles: &str, aspect: f32) -> Result<bool, Fault> {
        match self.0.avoid(obstacles, aspect) {
            Err(Fault::DamagedObstacles) => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }

    pub fn draw(&mut self, strokes: Vec<String>) -> Result<Vec<u8>, Fault> {
        Ok(self.0.draw(strokes)?.into_flattened())
    }

    pub fn newly_damaged(&self) -> Option<usize> {
        self.0.newly_damaged
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Surface(surface::Surface);

#[wasm_bindgen]
impl Surface {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Surface {
        Surface::default()
    }

    pub fn add(&mut self, vertices: &[u8], indices: &[u32], world_from_mesh: &[f32]) {
        self.0.add(&pod_collect_to_vec(vertices), indices, &Affine3A::from_cols_slice(world_from_mesh));
    }
}

#[wasm_bindgen]
pub struct Brush {
    target: Target,
    orbit: Orbit,
    /// The canvas, in CSS pixels.
    size: Vec2,
    /// The stroke in progress, and the pixel that it has reached.
    stroke: Option<(Recorder, Vec2)>,
}

#[wasm_bindgen]
impl Brush {
    #[wasm_bindgen(constructor)]
    pub fn new(surface: Surface) -> Brush {
        Brush { target: Target::new(surface.0), orbit: Orbit::default(), size: Vec2::ONE, stroke: None }
    }

    pub fn uv_layers(&self) -> f32 {
        self.target.surface.uv_layers()
    }

    /// The camera's target, yaw, pitch, distance and field of view; then the canvas's size.
    pub fn look(&mut self, view: &[f32]) {
        let &[x, y, z, yaw, pitch, distance, fov, width, height] = view else { return };
        self.orbit = Orbit { target: Vec3::new(x, y, z), yaw, pitch, distance, fov };
        self.size = vec2(width, height);
    }

    /// Points in the world round the brush's edge; none off the surface.
    pub fn ring(&self, x: f32, y: f32, radius: f32) -> Vec<f32> {
        let Some(Hit { point, triangle, .. }) = self.hit(vec2(x, y)) else { return Vec::new() };
        let (across, up) = triangle.normal().normalize_or(Vec3::Y).any_orthonormal_pair();
        let around =
            |index: usize| Vec2::from_angle(index as f32 / RING_POINTS as f32 * std::f32::consts::TAU) * radius;
        (0..RING_POINTS).map(around).flat_map(|at| (point + across * at.x + up * at.y).to_array()).collect()
    }

    pub fn begin(&mut self, x: f32, y: f32, tool: usize, radius: f32, strength: f32) {
        let mut recorder = Recorder::new(TOOLS[tool], radius, strength);
        recorder.add(self.hit(vec2(x, y)));
        self.stroke = Some((recorder, vec2(x, y)));
    }

    pub fn extend(&mut self, x: f32, y: f32) {
        let Some((mut recorder, from)) = self.stroke.take() else { return };
        let to = vec2(x, y);
        // A tremor has no direction worth combing.
        let looks = ((from.distance(to) / PIXELS_PER_LOOK).round() as usize).min(2000);
        for look in 1..=looks {
            recorder.add(self.hit(from.lerp(to, look as f32 / looks as f32)));
        }
        self.stroke = Some((recorder, if looks > 0 { to } else { from }));
    }

    pub fn stroke(&self) -> Option<String> {
        Some(self.stroke.as_ref()?.0.stroke()?.encode())
    }

    fn hit(&self, pixel: Vec2) -> Option<Hit> {
        let axes = self.orbit.axes();
        let sideways = (pixel * 2.0 - self.size) / self.size.y * self.orbit.slope();
        let eye = self.orbit.target + axes.z_axis * self.orbit.distance;
        self.target.hit(eye, axes * Vec3::new(sideways.x, -sideways.y, -1.0))
    }
}

#[wasm_bindgen]
pub struct Survey(obstacles::Survey);

#[wasm_bindgen]
impl Survey {
    pub fn of(water: Surface) -> Option<Survey> {
        obstacles::Survey::new(&water.0).map(Survey)
    }

    pub fn add(&mut self, object: Surface) -> bool {
        self.0.add(&object.0)
    }

    pub fn aspect(&self) -> f32 {
        self.0.aspect()
    }

    pub fn direction(&self, x: f32, y: f32, z: f32) -> Vec<f32> {
        self.0.direction(Vec3::new(x, y, z)).to_array().into()
    }

    pub fn outlines(&self) -> String {
        self.0.outlines()
    }
}

#[wasm_bindgen]
pub fn image_shader(name: &str) -> String {
    export::image_shader(name)
}

#[wasm_bindgen]
pub fn add_noise(flow: &mut [u8], noise: &[u8]) {
    export::add_noise(cast_slice_mut(flow), cast_slice(noise));
}

#[wasm_bindgen]
pub fn add_team_mask(albedo: &mut [u8], start: &[u8], channel: usize, invert: bool, paint: &[u8]) {
    export::add_team_mask(cast_slice_mut(albedo), cast_slice(start), channel, invert, cast_slice(paint));
}

/// None if the source cannot be read.
#[wasm_bindgen]
pub fn with_defaults(source: &str, names: Vec<String>, words: Vec<String>) -> Option<String> {
    export::with_defaults(source, &names.into_iter().zip(words).collect::<Vec<_>>()).ok()
}
