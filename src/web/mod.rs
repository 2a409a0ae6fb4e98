//! The facade for `www/lib`. Every method is synchronous and calls no listener: events wait in a queue.
//! Values come and go as tapes, and so does a thrown error.

mod heap;
mod math;
mod tape;

use crate::error::{self, Error};
use crate::frame::{DEBUG_VIEWS, Image, Pixels};
use crate::json::Json;
use crate::model::packed;
use crate::render::{Device, Renderer};
use crate::scene::Mode;
use crate::stage::{Asset, Gesture, Resource, Stage, Viewport};
use glam::{Vec2, vec2};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

type Result<T = ()> = std::result::Result<T, JsValue>;

impl From<Box<Error>> for JsValue {
    fn from(error: Box<Error>) -> JsValue {
        tape::write(&error.to_json())
    }
}

/// The device that a page's views share.
#[wasm_bindgen]
pub struct Gpu(Rc<Device>);

#[wasm_bindgen]
impl Gpu {
    #[wasm_bindgen(constructor)]
    pub fn new(device: web_sys::GpuDevice, bgra: bool, overpaints: bool) -> Gpu {
        Gpu(Rc::new(Device::new(device, bgra, overpaints)))
    }

    /// For trying out a surface shader with this many images.
    pub fn surface_layout(&self, images: usize) -> web_sys::GpuPipelineLayout {
        self.0.surface_layout(images)
    }
}

/// One loaded scene.
#[wasm_bindgen]
pub struct Core {
    stage: Stage,
    renderer: Option<Renderer>,
    /// The images of the model that is about to be provided.
    images: Vec<Rc<Image>>,
    /// The canvas in CSS pixels.
    viewport: Viewport,
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new(numbers: &[f64], text: &str, link: bool, time: f64) -> Result<Core> {
        let stage = Stage::load(tape::read(numbers, text), if link { Mode::Link } else { Mode::File }, time)?;
        let viewport = Viewport { size: Vec2::ONE, pixel_ratio: 1.0, transparent: false };
        Ok(Core { stage, renderer: None, images: Vec::new(), viewport })
    }

    /// Draws with this device from now on. All that was on another is uploaded again.
    pub fn attach(&mut self, gpu: &Gpu) {
        self.renderer = Some(Renderer::new(gpu.0.clone()));
    }

    pub fn resize(&mut self, width: f32, height: f32) {
        self.viewport.size = vec2(width, height);
    }

    /// Runs a command of the public API: `[name, ...arguments]`.
    pub fn call(&mut self, numbers: &[f64], text: &str) -> Result<JsValue> {
        Ok(tape::write(&self.command(tape::read(numbers, text))?))
    }

    /// `[name, detail]` for each event since the last call, if there are any.
    pub fn events(&mut self) -> JsValue {
        let events = self.stage.take_events();
        if events.items().is_empty() { JsValue::UNDEFINED } else { tape::write(&events) }
    }

    /// Hands over an image for the next `provide`. `upload(queue, texture)` writes its pixels.
    pub fn add_image(&mut self, upload: js_sys::Function, width: u32, height: u32, alpha_varies: bool) {
        let pixels = Pixels::Decoded(Box::new(upload));
        self.images.push(Rc::new(Image { pixels, size: [width, height], alpha_varies }));
    }

    /// Answers a `want` event with the image just added; or with a packed model and the images just added.
    pub fn provide(&mut self, key: &str, numbers: &[f64], text: &str, bytes: &js_sys::Uint8Array) -> Result {
        let read = |start: u32, into: &mut [u8]| bytes.subarray(start, start + into.len() as u32).copy_to(into);
        let (description, images) = (tape::read(numbers, text), std::mem::take(&mut self.images));
        let resource = match description {
            Json::Null => Resource::Image(images[0].clone()),
            _ => Resource::Model(Rc::new(Asset::new(packed::unpack(&description, &read), images))),
        };
        Ok(self.stage.provide(key, resource)?)
    }

    pub fn time(&self) -> f64 {
        self.stage.time()
    }

    pub fn advance(&mut self, seconds: f64, real_seconds: f32, paused: bool) -> Result {
        Ok(self.stage.advance(seconds, real_seconds, paused)?)
    }

    /// Whether another frame would differ from the last.
    pub fn is_moving(&self, paused: bool) -> bool {
        self.stage.camera.is_moving() || !paused && self.stage.is_animated()
    }

    /// Movements are in heights of the view; `zoom` is the logarithm of the change in distance.
    pub fn gesture(&mut self, orbit_x: f32, orbit_y: f32, pan_x: f32, pan_y: f32, zoom: f32, held: bool) {
        self.stage.camera.held = held;
        self.stage.camera.push(Gesture { orbit: vec2(orbit_x, orbit_y), pan: vec2(pan_x, pan_y), zoom });
    }

    /// Gives the draws, triangles, blades and GPU bytes.
    pub fn draw(
        &mut self,
        texture: web_sys::GpuTexture,
        width: f32,
        height: f32,
        pixel_ratio: f32,
        transparent: bool,
        detail: f32,
    ) -> Vec<f64> {
        self.stage.detail = detail;
        let frame = self.stage.frame(Viewport { size: vec2(width, height), pixel_ratio, transparent });
        let stats = self.renderer.as_mut().unwrap().draw(frame, &mut self.stage.batches, texture);
        vec![stats.draws, stats.triangles, stats.blades, stats.gpu_bytes]
    }

    pub fn warm(&mut self) {
        self.renderer.as_mut().unwrap().warm(&self.stage.batches);
    }

    /// The buffer will hold the words for the `hit`, `hover` and `click` commands. Destroy it afterward.
    pub fn pick(&mut self, x: f32, y: f32) -> web_sys::GpuBuffer {
        let frame = self.stage.pick_frame(self.viewport, vec2(x, y));
        self.renderer.as_mut().unwrap().pick(&frame, &mut self.stage.batches)
    }
}

impl Core {
    fn command(&mut self, command: Json) -> error::Result<Json> {
        let Json::List(mut items) = command else { return Ok(Json::Null) };
        items.resize(3, Json::Null);
        let [name, first, second] = &mut items[..] else { return Ok(Json::Null) };
        let stage = &mut self.stage;
        let name = name.text().unwrap_or_default();
        if name == "update" {
            let inverse = stage.update(first, Mode::Patch)?;
            return Ok(if second.flag(false) { inverse } else { Json::Null });
        }
        let object = first.text().unwrap_or_default();
        let number = |value: &Json| value.number().unwrap_or(f64::NAN);
        // A pick's words; or the name of an object, with a part's.
        let hit = |stage: &Stage| match first.at(0).text() {
            Some(object) => stage.hit_on(object, first.at(1).text()),
            None => Ok(stage.hit(&first.items().iter().map(|word| number(word) as u32).collect::<Vec<_>>())),
        };
        match name {
            "scene" => return Ok(stage.scene.to_json()),
            "setting" => return Ok(stage.scene.settings.get(object).clone()),
            "object" => return Ok(stage.scene.objects[stage.scene.find(object)?].json.clone()),
            "objectNames" => {
                return Ok(Json::List(stage.scene.objects.iter().map(|o| o.1.name.as_str().into()).collect()));
            }
            "camera" => return Ok(stage.camera.orbit.to_json()),
            "inspect" => return stage.inspect(object),
            "meshes" => return stage.meshes(object),
            "onTrial" => return Ok(stage.on_trial(object, number(second) as u32).is_some().into()),
            "project" => return stage.project(first, self.viewport),
            "heightAt" => return Ok(stage.height_at(vec2(first.float(f32::NAN), second.float(f32::NAN))).into()),
            "hit" => return Ok(stage.describe_hit(hit(stage)?)),
            "hovered" => return Ok(stage.describe_hit(stage.hovered)),
            "selection" => return Ok(stage.selected_names()),
            "pace" => return Ok(stage.quality.pace(first.float(0.0), second.float(0.0)).into()),
            "hover" => return Ok(stage.hover(hit(stage)?).into()),
            "click" => stage.click(hit(stage)?, second.flag(false)),
            "select" => stage.select(first)?,
            "seek" => stage.seek(number(first))?,
            "spawnMarker" => stage.spawn_marker(object, second.point()?)?,
            "moveTo" => stage.move_to(object, if second.is_null() { None } else { Some(second.point()?) })?,
            "compiled" => stage.compiled(object, number(second) as u32)?,
            "frameObjects" => stage.frame_objects(self.viewport.size.x / self.viewport.size.y),
            "debug" => {
                if !first.is_null() {
                    first.check_choice("debug view", &DEBUG_VIEWS)?;
                }
                stage.debug = DEBUG_VIEWS.iter().position(|view| *view == object).map_or(0, |index| index as u32 + 1);
            }
            _ => {}
        }
        Ok(true.into())
    }
}
