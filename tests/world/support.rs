use glam::{Vec3, vec2};
use serde_json::{Value, json};
use shaderyard::error::{ErrorReport, Result};
use shaderyard::features::{self, outline::OutlinePlan};
use shaderyard::frame::record::{self, Identity};
use shaderyard::frame::{Batch, FIRST_SORTED, Frame, Viewport};
use shaderyard::scene::Mode;
use shaderyard::world::{Event, Inspection, World};
use std::collections::HashMap;

pub const VIEWPORT: Viewport = Viewport { size: vec2(320.0, 200.0), pixel_ratio: 1.0, transparent: false, detail: 1.0 };

pub fn try_load(document: Value, mode: Mode) -> Result<World> {
    World::load(document, mode, 0.0, features::all())
}

pub fn load(document: Value) -> World {
    let mut world = try_load(document, Mode::File).unwrap();
    world.frame(VIEWPORT);
    world
}

pub fn assert_near(actual: Vec3, expected: Vec3, tolerance: f32) {
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

/// What a page does with a world.
pub trait Page {
    /// Gives the inverse.
    fn patch(&mut self, patch: Value) -> Value;
    fn refuse(&mut self, patch: Value) -> ErrorReport;
    fn document(&self) -> Value;
    /// Unlike values, texts differ when their keys are in another order.
    fn document_text(&self) -> String;
    /// The names and details of the events since the last call, less the releases of files.
    fn events(&mut self) -> Vec<(String, Value)>;
    fn play(&mut self, seconds: f64);
    fn point_at(&mut self, object: &str, part: Option<&str>);
    fn click_on(&mut self, object: &str, adding: bool);
    fn choose(&mut self, names: &[&str]);
    fn live(&self, object: &str) -> Inspection;
    /// All that the next frame draws, in a form that does not depend on slots, batches or addresses.
    fn drawing(&mut self) -> Vec<String>;
}

impl Page for World {
    fn patch(&mut self, patch: Value) -> Value {
        self.update(patch).unwrap().into_json()
    }

    fn refuse(&mut self, patch: Value) -> ErrorReport {
        self.update(patch).err().expect("the patch was taken").report()
    }

    fn document(&self) -> Value {
        json!(self.scene())
    }

    fn document_text(&self) -> String {
        serde_json::to_string(self.scene()).unwrap()
    }

    fn events(&mut self) -> Vec<(String, Value)> {
        let events = self.take_events().into_iter().filter(|event| !matches!(event, Event::Release(_)));
        events
            .map(|event| json!(event))
            .map(|it| (it["type"].as_str().unwrap().to_owned(), it["detail"].clone()))
            .collect()
    }

    fn play(&mut self, seconds: f64) {
        for _ in 0..(seconds * 60.0).round() as usize {
            self.advance(1.0 / 60.0, 1.0 / 60.0, false).unwrap();
        }
    }

    fn point_at(&mut self, object: &str, part: Option<&str>) {
        self.hover(&self.pixel_on(object, part).unwrap());
    }

    fn click_on(&mut self, object: &str, adding: bool) {
        self.click(&self.pixel_on(object, None).unwrap(), adding);
    }

    fn choose(&mut self, names: &[&str]) {
        self.select(names).unwrap();
    }

    fn live(&self, object: &str) -> Inspection {
        Inspection::of(self.object(object).unwrap())
    }

    fn drawing(&mut self) -> Vec<String> {
        let scene = self.scene();
        let names: HashMap<_, _> = scene.names().map(|name| (scene.find(name).unwrap(), name.to_owned())).collect();
        // An instance's record, with its object's name in place of the slot and the generation.
        let describe = |batch: &Batch, instance: usize| {
            let mut words = batch.record(instance).to_vec();
            let identity = record::row(&mut words, record::IDENTITY);
            let Identity { primitive, .. } = Identity::unpack(glam::UVec2::from_slice(identity)).unwrap();
            (identity[0], identity[1]) = (0, primitive.index as u32);
            format!("{} {words:?}", names[&primitive.object])
        };
        let frame = self.frame(VIEWPORT);
        let mut lines = vec![format!("{:?} {:?}", bytemuck::bytes_of(&frame.uniform), frame.background)];
        for (_, batch) in frame.batches.iter() {
            let (key, stack) = (&batch.key, &batch.key.stack);
            let effects: Vec<_> = stack.effects.iter().map(|effect| &effect.title).collect();
            let shape = (effects, &stack.images, stack.flags, key.mesh.vertices.len(), key.layer, key.images.len());
            let switches = (key.mirrored, key.two_sided, key.casts_shadow, batch.animated > 0);
            for instance in 0..batch.count() {
                let bounds = batch.instance_bounds(instance);
                lines.push(format!("{} {shape:?} {switches:?} {bounds:?}", describe(batch, instance)));
            }
        }
        for (batch, instance, style) in outlines(&frame) {
            lines.push(format!("{} outlined {style:?}", describe(batch, instance)));
        }
        lines.sort();
        lines
    }
}

/// Each outlined instance, with its batch and its style.
pub fn outlines<'a>(frame: &'a Frame) -> Vec<(&'a Batch, usize, features::outline::OutlineStyle)> {
    let Some(plan) = frame.plan::<OutlinePlan>() else { return Vec::new() };
    let mut found = Vec::new();
    for draw in &plan.draws {
        for entry in draw.instances.clone().map(|number| frame.sorted.0[number - FIRST_SORTED]) {
            found.push((&frame.batches[draw.batch], entry.instance as usize, plan.styles[entry.tag as usize]));
        }
    }
    found
}

pub fn names(events: &[(String, Value)]) -> Vec<&str> {
    events.iter().map(|event| event.0.as_str()).collect()
}

/// `count` objects named "0", "1", ….
pub fn crowd(count: usize, object: impl Fn(usize) -> Value) -> Value {
    (0..count).map(|index| (index.to_string(), object(index))).collect()
}
