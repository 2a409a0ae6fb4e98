//! One loaded scene: a world, and the renderer that draws it.

use super::canvas::CanvasTarget;
use super::convert::{Result, parse_json, parse_vec3};
use super::gpu::{Gpu, read_bytes};
use super::image::ImageHandle;
use crate::values::to_js;
use bytemuck::{bytes_of, cast_slice};
use glam::{Vec2, vec2};
use js_sys::{Promise, Uint8Array, Uint32Array};
use shaderyard::assets::{ModelAsset, packed};
use shaderyard::effect::Kind;
use shaderyard::error::Fault;
use shaderyard::features;
use shaderyard::frame::{DebugView, PickedPixel, Viewport};
use shaderyard::render::{Renderer, try_compile};
use shaderyard::scene::Mode;
use shaderyard::world::{Asset, Gesture, Inspection, PrimitiveInfo, Quality, World, camera_json};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Core {
    world: World,
    renderer: Option<Renderer>,
    quality: Quality,
    /// The canvas, in CSS pixels.
    size: Vec2,
}

/// The document. It, its parts and its patches are JSON text.
#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new(document: String, is_link: bool, time: f64) -> Result<Core> {
        let mode = if is_link { Mode::Link } else { Mode::File };
        // The text is dropped first, so that a large scene is not held twice while it is built.
        let parsed = parse_json(&{ document })?;
        let world = World::load(parsed, mode, time, features::all())?;
        Ok(Core { world, renderer: None, quality: Quality::default(), size: Vec2::ONE })
    }

    pub fn document(&self) -> String {
        serde_json::to_string(self.world.scene()).expect("a document is plain data")
    }

    pub fn setting(&self, key: &str) -> Option<String> {
        self.world.scene().setting_json(key).map(ToString::to_string)
    }

    pub fn object(&self, name: &str) -> Result<String> {
        Ok(self.world.scene().object_json(self.world.scene().find(name)?).to_string())
    }

    pub fn check_object(&self, name: &str) -> Result {
        Ok(self.world.scene().find(name).map(drop)?)
    }

    pub fn object_names(&self) -> String {
        serde_json::to_string(&self.world.scene().names().collect::<Vec<_>>()).expect("names are plain data")
    }

    /// Gives the patch's inverse, if that is wanted.
    pub fn update(&mut self, patch: &str, wants_inverse: bool) -> Result<Option<String>> {
        if !wants_inverse && self.world.try_move(patch) {
            return Ok(None);
        }
        let inverse = self.world.update(parse_json(patch)?)?;
        Ok(wants_inverse.then(|| inverse.into_json().to_string()))
    }

    #[wasm_bindgen(unchecked_return_type = "CoreEvent[]")]
    pub fn take_events(&mut self) -> JsValue {
        to_js(&self.world.take_events())
    }

    /// Answers a `want` event.
    pub fn provide_image(&mut self, source: &str, image: ImageHandle) -> Result {
        Ok(self.world.provide(source, Asset::Image(Rc::new(image.0)))?)
    }

    /// Answers a `want` event with a packed model and its images.
    pub fn provide_model(
        &mut self,
        source: &str,
        description: &[u8],
        bytes: &Uint8Array,
        images: Vec<ImageHandle>,
    ) -> Result {
        let mut position = 0;
        let model = packed::unpack(description, &mut |array| {
            bytes.subarray(position, position + array.len() as u32).copy_to(array);
            position += array.len() as u32;
        });
        let images = images.into_iter().map(|image| Rc::new(image.0)).collect();
        Ok(self.world.provide(source, Asset::Model(Rc::new(ModelAsset::new(model, images))))?)
    }

    /// Whether the source that a `compile` event was about is still the document's.
    pub fn awaits_compile(&self, revision: u32) -> bool {
        self.world.effect_to_compile(revision).is_some()
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<CompileFailure | null>")]
    pub fn try_compile(&self, gpu: &Gpu, revision: u32) -> Promise {
        let material = &self.world.scene().catalogue.material;
        let trial = self.world.effect_to_compile(revision).map(|effect| try_compile(&gpu.device, material, effect));
        wasm_bindgen_futures::future_to_promise(async move {
            Ok(if let Some(trial) = trial { to_js(&trial.await) } else { JsValue::NULL })
        })
    }

    pub fn compiled(&mut self, revision: u32) -> Result {
        Ok(self.world.compiled(revision)?)
    }
}

/// Time, the camera and drawing.
#[wasm_bindgen]
impl Core {
    pub fn time(&self) -> f64 {
        self.world.time()
    }

    pub fn advance(&mut self, seconds: f64, real_seconds: f32, paused: bool) -> Result {
        Ok(self.world.advance(seconds, real_seconds, paused)?)
    }

    pub fn seek(&mut self, seconds: f64) -> Result {
        Ok(self.world.seek(seconds)?)
    }

    /// Whether another frame would differ from the last.
    pub fn is_moving(&self, paused: bool) -> bool {
        self.world.camera.is_moving() || !paused && self.world.is_animated()
    }

    /// As JSON.
    pub fn camera(&self) -> String {
        camera_json(self.world.camera.orbit).to_string()
    }

    /// As JSON.
    pub fn camera_for(&self, object: &str) -> Result<String> {
        Ok(camera_json(self.world.camera_for(object, self.size.x / self.size.y)?).to_string())
    }

    pub fn frame_objects(&mut self) {
        self.world.frame_objects(self.size.x / self.size.y);
    }

    /// Movements are in heights of the view; `zoom` is the logarithm of the change in distance.
    pub fn gesture(&mut self, orbit_x: f32, orbit_y: f32, pan_x: f32, pan_y: f32, zoom: f32, held: bool) {
        self.world.camera.held = held;
        self.world.camera.push(Gesture { orbit: vec2(orbit_x, orbit_y), pan: vec2(pan_x, pan_y), zoom });
    }

    pub fn resize(&mut self, width: f32, height: f32) {
        self.size = vec2(width, height);
    }

    pub fn set_debug_view(&mut self, name: Option<String>) -> Result {
        let find = |name: String| {
            let found = DebugView::ALL.iter().find(|(_, own, _)| *own == name).map(|(view, ..)| *view);
            found.ok_or_else(|| Fault::unknown("debug view", &name, DebugView::ALL.map(|(_, name, _)| name)))
        };
        self.world.debug = name.map(find).transpose()?;
        Ok(())
    }

    /// The share of full resolution for the next frame, from the interval since the last and the GPU's time for it.
    pub fn next_scale(&mut self, interval_ms: f32, busy_ms: f32) -> f32 {
        self.quality.next_scale(interval_ms, busy_ms)
    }

    /// Draws with this device from now on. All that was on another is uploaded again.
    pub fn attach(&mut self, gpu: &Gpu) {
        self.renderer = Some(Renderer::new(gpu.device.clone(), self.world.feature_passes()));
    }

    #[wasm_bindgen(unchecked_return_type = "DrawStats | null")]
    pub fn draw(&mut self, target: &CanvasTarget, pixel_ratio: f32, transparent: bool, detail: f32) -> JsValue {
        let renderer = self.renderer.as_mut().expect("`attach` comes first");
        to_js(&target.draw(|texture| {
            let size = vec2(texture.width() as f32, texture.height() as f32);
            renderer.draw(&self.world.frame(Viewport { size, pixel_ratio, transparent, detail }), texture)
        }))
    }

    pub fn warm(&mut self) {
        self.renderer.iter_mut().for_each(Renderer::warm);
    }
}

/// The bytes that `pick` or `pixel_on` gave. None at all stand for the background.
fn picked_pixel(bytes: &[u8]) -> PickedPixel {
    bytemuck::try_pod_read_unaligned(bytes).unwrap_or_default()
}

/// Pointing and orders. A point is JSON, so that the scene's checker words its faults.
#[wasm_bindgen]
impl Core {
    /// What is at a point of the canvas, for `hit`, `hover` and `click`.
    #[wasm_bindgen(unchecked_return_type = "Promise<Uint8Array>")]
    pub fn pick(&mut self, x: f32, y: f32) -> Promise {
        let renderer = self.renderer.as_mut().expect("`attach` comes first");
        read_bytes(renderer.pick(&self.world.pick_frame(Viewport::new(self.size), vec2(x, y))))
    }

    /// The same for the middle of an object or a part.
    pub fn pixel_on(&self, object: &str, part: Option<String>) -> Result<Vec<u8>> {
        Ok(bytes_of(&self.world.pixel_on(object, part.as_deref())?).to_vec())
    }

    #[wasm_bindgen(unchecked_return_type = "Hit | null")]
    pub fn hit(&self, pixel: &[u8]) -> JsValue {
        to_js(&self.world.hit(&picked_pixel(pixel)))
    }

    #[wasm_bindgen(unchecked_return_type = "Hit | null")]
    pub fn hovered(&self) -> JsValue {
        to_js(&self.world.hovered())
    }

    /// True if the picture may change.
    pub fn hover(&mut self, pixel: &[u8]) -> bool {
        self.world.hover(&picked_pixel(pixel))
    }

    pub fn click(&mut self, pixel: &[u8], adding: bool) {
        self.world.click(&picked_pixel(pixel), adding);
    }

    #[wasm_bindgen(unchecked_return_type = "string[]")]
    pub fn selection(&self) -> JsValue {
        to_js(&self.world.selection())
    }

    pub fn select(&mut self, names: Vec<String>) -> Result {
        Ok(self.world.select(&names)?)
    }

    pub fn spawn_marker(&mut self, object: &str, point: &str) -> Result {
        Ok(self.world.spawn(Kind::Marker, object, parse_vec3(point)?)?)
    }

    pub fn move_to(&mut self, object: &str, point: Option<String>) -> Result {
        Ok(self.world.move_to(object, point.as_deref().map(parse_vec3).transpose()?)?)
    }

    pub fn height_at(&mut self, x: f32, z: f32) -> Option<f32> {
        self.world.height_at(vec2(x, z))
    }

    #[wasm_bindgen(unchecked_return_type = "Projection")]
    pub fn project_point(&self, point: &str) -> Result<JsValue> {
        Ok(to_js(&self.world.project(parse_vec3(point)?, Viewport::new(self.size))))
    }

    #[wasm_bindgen(unchecked_return_type = "Projection")]
    pub fn project_object(&self, object: &str, part: Option<String>) -> Result<JsValue> {
        let center = self.world.bounds_of(object, part.as_deref())?.center();
        Ok(to_js(&self.world.project(center, Viewport::new(self.size))))
    }
}

/// What an object is made of.
#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(unchecked_return_type = "Inspection")]
    pub fn inspect(&self, object: &str) -> Result<JsValue> {
        Ok(to_js(&Inspection::of(self.world.object(object)?)))
    }

    #[wasm_bindgen(unchecked_return_type = "PrimitiveInfo[]")]
    pub fn primitives(&self, object: &str) -> Result<JsValue> {
        let settings = self.world.scene().object(self.world.scene().find(object)?);
        Ok(to_js(&PrimitiveInfo::list(self.world.object(object)?, &settings)))
    }

    pub fn mesh_vertices(&self, object: &str, primitive: usize) -> Result<Uint8Array> {
        Ok(cast_slice::<_, u8>(&self.world.object(object)?.model.mesh(primitive).vertices).into())
    }

    pub fn mesh_indices(&self, object: &str, primitive: usize) -> Result<Uint32Array> {
        Ok(self.world.object(object)?.model.mesh(primitive).indices.as_slice().into())
    }

    /// Three axes and a translation.
    pub fn world_from_mesh(&self, object: &str) -> Result<Vec<f32>> {
        Ok(self.world.object(object)?.world_from_mesh().to_cols_array().into())
    }

    /// For the brush: see `Orbit::pixel_rays`.
    pub fn pixel_rays(&self) -> Vec<f32> {
        self.world.camera.orbit.pixel_rays(self.size).to_cols_array().into()
    }
}
