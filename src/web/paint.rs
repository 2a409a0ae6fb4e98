//! What `www/lib/maps` calls. Pixels are RGBA bytes.

use bytemuck::{cast_slice, cast_slice_mut, pod_collect_to_vec};
use glam::{Affine3A, Vec2, Vec3, vec2};
use shaderyard::assets::paint::brush::Recorder;
use shaderyard::assets::paint::error::MapError;
use shaderyard::assets::paint::export::{self, TeamMask};
use shaderyard::assets::paint::map::{self, Kind, Texel};
use shaderyard::assets::paint::obstacles;
use shaderyard::assets::paint::stroke::TOOLS;
use shaderyard::assets::paint::surface::{self, Hit, RayCaster};
use shaderyard::assets::paint::units::MAP_SIZE;
use wasm_bindgen::prelude::*;

/// A stroke casts a ray at the surface this often along its way, in pixels.
const PIXELS_PER_RAY: f32 = 3.0;
const RING_POINTS: usize = 40;

#[wasm_bindgen]
pub fn map_side() -> usize {
    MAP_SIZE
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
            [x, y] => vec![kind.texel(vec2(x, y) / x.abs().max(y.abs()).max(1.0), 255); MAP_SIZE * MAP_SIZE],
            _ => vec![kind.texel(Vec2::ZERO, 0); MAP_SIZE * MAP_SIZE],
        };
        export::add_noise(&mut base, cast_slice(noise));
        PaintedMap(map::Map::new(kind, base))
    }

    /// Leads the current round obstacles. Gives why they were left out, if they were.
    #[wasm_bindgen(unchecked_return_type = "\"damaged\" | \"limit\" | undefined")]
    pub fn avoid(&mut self, obstacles: &str, aspect: f32) -> Option<String> {
        let error = self.0.avoid(obstacles, aspect).err()?;
        Some(if error == MapError::TooMuchWork { "limit" } else { "damaged" }.into())
    }

    pub fn draw(&mut self, strokes: Vec<String>) -> Vec<u8> {
        self.0.draw(strokes).into_flattened()
    }

    pub fn first_over_limit(&self) -> Option<usize> {
        self.0.first_over_limit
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
    target: RayCaster,
    /// Its matrix takes (x, y, 1) in CSS pixels to a ray's direction, and its translation is the eye.
    pixel_rays: Affine3A,
    /// The stroke in progress, and the pixel that it has reached.
    stroke: Option<(Recorder, Vec2)>,
}

#[wasm_bindgen]
impl Brush {
    #[wasm_bindgen(constructor)]
    pub fn new(surface: Surface) -> Brush {
        Brush { target: RayCaster::new(surface.0), pixel_rays: Affine3A::IDENTITY, stroke: None }
    }

    pub fn uv_layers(&self) -> f32 {
        self.target.surface.uv_layers()
    }

    /// Takes the camera, as the core's `pixel_rays` gives it.
    pub fn set_camera(&mut self, pixel_rays: &[f32]) {
        self.pixel_rays = Affine3A::from_cols_slice(pixel_rays);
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
        let rays = ((from.distance(to) / PIXELS_PER_RAY).round() as usize).min(2000);
        for ray in 1..=rays {
            recorder.add(self.hit(from.lerp(to, ray as f32 / rays as f32)));
        }
        self.stroke = Some((recorder, if rays > 0 { to } else { from }));
    }

    pub fn stroke(&self) -> Option<String> {
        Some(self.stroke.as_ref()?.0.stroke()?.encode())
    }

    fn hit(&self, pixel: Vec2) -> Option<Hit> {
        self.target.hit(self.pixel_rays.translation.into(), self.pixel_rays.transform_vector3(pixel.extend(1.0)))
    }
}

#[wasm_bindgen]
pub struct ObstacleFinder(obstacles::ObstacleMask);

#[wasm_bindgen]
impl ObstacleFinder {
    pub fn of(water: Surface) -> Option<ObstacleFinder> {
        obstacles::ObstacleMask::new(&water.0).map(ObstacleFinder)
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
pub fn add_noise(flow: &mut [u8], noise: &[u8]) {
    export::add_noise(cast_slice_mut(flow), cast_slice(noise));
}

#[wasm_bindgen]
pub fn add_team_mask(albedo: &mut [u8], source: &str, invert: bool, mask: &[u8], paint: &[u8]) {
    TeamMask { source, invert, mask: cast_slice(mask), paint: cast_slice(paint) }.write(cast_slice_mut(albedo));
}

#[wasm_bindgen]
pub fn exclude_from_team(albedo: &mut [u8], width: usize, plain: Surface, coloured: Surface) {
    export::exclude_from_team(cast_slice_mut(albedo), width, &plain.0, &coloured.0);
}
