use glam::{Vec3, vec2};
use serde_json::Value;
use shaderyard::error::{Error, Result};
use shaderyard::frame::{Frame, record};
use shaderyard::json::Json;
use shaderyard::scene::Mode;
use shaderyard::stage::{Stage, Viewport};

pub const VIEWPORT: Viewport = Viewport { size: vec2(320.0, 200.0), pixel_ratio: 1.0, transparent: false };

pub fn to_json(value: &Value) -> Json {
    match value {
        Value::Null => Json::Null,
        Value::Bool(flag) => Json::Bool(*flag),
        Value::Number(number) => Json::Number(number.as_f64().unwrap()),
        Value::String(text) => Json::Text(text.clone()),
        Value::Array(items) => Json::List(items.iter().map(to_json).collect()),
        Value::Object(entries) => Json::Map(entries.iter().map(|(key, value)| (key.clone(), to_json(value))).collect()),
    }
}

/// Whole numbers become integers, so that the result compares equal to a `json!` literal.
pub fn to_value(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) if number.fract() == 0.0 => (*number as i64).into(),
        Json::Number(number) => (*number).into(),
        Json::Text(text) => text.as_str().into(),
        Json::List(items) => items.iter().map(to_value).collect(),
        Json::Map(entries) => entries.iter().map(|(key, value)| (key.clone(), to_value(value))).collect(),
    }
}

pub fn try_load(document: &Value) -> Result<Stage> {
    Stage::load(to_json(document), Mode::File, 0.0)
}

pub fn load(document: Value) -> Stage {
    let mut stage = try_load(&document).unwrap();
    stage.frame(VIEWPORT);
    stage
}

pub fn assert_near(actual: Vec3, expected: Vec3, tolerance: f32) {
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

/// What a page does with a stage, in `serde_json`'s values.
pub trait Page {
    fn try_patch(&mut self, patch: &Value) -> Result<Value>;
    fn patch(&mut self, patch: Value) -> Value;
    fn refuse(&mut self, patch: Value) -> Error;
    fn document(&self) -> Value;
    /// The names and details of the events since the last call, less the requests for files.
    fn events(&mut self) -> Vec<(String, Value)>;
    fn play(&mut self, seconds: f64);
    fn point_at(&mut self, object: &str, part: Option<&str>);
    fn click_on(&mut self, object: &str, adding: bool);
    fn choose(&mut self, names: Value);
    fn live(&self, object: &str, key: &str) -> Vec3;
    /// All that the next frame draws, in a form that does not depend on slots, batches or addresses.
    fn drawing(&mut self) -> Vec<String>;
}

impl Page for Stage {
    fn try_patch(&mut self, patch: &Value) -> Result<Value> {
        self.update(&mut to_json(patch), Mode::Patch).map(|inverse| to_value(&inverse))
    }

    fn patch(&mut self, patch: Value) -> Value {
        self.try_patch(&patch).unwrap()
    }

    fn refuse(&mut self, patch: Value) -> Error {
        *self.try_patch(&patch).expect_err("the patch was taken")
    }

    fn document(&self) -> Value {
        to_value(&self.scene.to_json())
    }

    fn events(&mut self) -> Vec<(String, Value)> {
        let events = self.take_events();
        let named = events.items().iter().map(|event| (event.at(0).text().unwrap().to_owned(), to_value(event.at(1))));
        named.filter(|event| event.0 != "release").collect()
    }

    fn play(&mut self, seconds: f64) {
        for _ in 0..(seconds * 60.0).round() as usize {
            self.advance(1.0 / 60.0, 1.0 / 60.0, false).unwrap();
        }
    }

    fn point_at(&mut self, object: &str, part: Option<&str>) {
        self.hover(self.hit_on(object, part).unwrap());
    }

    fn click_on(&mut self, object: &str, adding: bool) {
        self.click(self.hit_on(object, None).unwrap(), adding);
    }

    fn choose(&mut self, names: Value) {
        self.select(&to_json(&names)).unwrap();
    }

    fn live(&self, object: &str, key: &str) -> Vec3 {
        self.inspect(object).unwrap().get(key).vec3(0.0)
    }

    fn drawing(&mut self) -> Vec<String> {
        let frame = self.frame(VIEWPORT);
        let mut lines = vec![format!("{:?} {:?}", bytemuck::bytes_of(&frame.uniform), frame.background)];
        for (slot, batch) in self.batches.iter() {
            for instance in 0..batch.count() {
                let look = &batch.look;
                let shape = (look.stack.key(), look.mesh.vertices.len(), look.layer as u8, look.images.len());
                let switches = (look.mirrored, look.two_sided, look.casts_shadow, batch.animated > 0);
                let bounds = batch.boxes[instance];
                lines.push(format!("{} {shape:?} {switches:?} {bounds:?}", describe(self, slot, instance)));
            }
        }
        lines.extend(outlines(self, &frame));
        lines.sort();
        lines
    }
}

/// An instance's record, with its object's name in place of the slot and the serial.
fn describe(stage: &Stage, batch: usize, instance: usize) -> String {
    let mut words = stage.batches[batch].record(instance).to_vec();
    let identity = record::row(&mut words, record::IDENTITY);
    let name = &stage.scene.objects[identity[0] as usize - 1].name;
    (identity[0], identity[1]) = (0, identity[1] & 0xfffff);
    format!("{name} {words:?}")
}

/// A line for each outlined piece, which starts with its object's name.
pub fn outlines(stage: &Stage, frame: &Frame) -> Vec<String> {
    let mut lines = Vec::new();
    for draw in &frame.outlines.draws {
        for place in draw.instances.clone() {
            let entry = frame.listed[place - shaderyard::frame::FIRST_LISTED];
            let style = (entry.color, entry.weight, entry.hull, entry.width, entry.glow, entry.hidden);
            lines.push(format!("{} outlined {style:?}", describe(stage, draw.batch, entry.instance as usize)));
        }
    }
    lines
}

pub fn names(events: &[(String, Value)]) -> Vec<&str> {
    events.iter().map(|event| event.0.as_str()).collect()
}

/// `count` objects named "0", "1", ….
pub fn crowd(count: usize, object: impl Fn(usize) -> Value) -> Value {
    (0..count).map(|index| (index.to_string(), object(index))).collect()
}
