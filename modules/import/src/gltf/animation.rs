//! Keyframes, and their value at a time.

use super::accessor::Accessor;
use super::document::{Document, find};
use super::nodes::{Transform, Tree, rotation};
use crate::failure::{Failure, Result};
use crate::values::{self, describe};
use glam::Vec3;
use shaderyard::json::Json;
use std::borrow::Cow;
use std::collections::HashSet;

/// A clip that holds one pose still needs a length to divide by.
const SHORTEST: f32 = 1.0 / 60.0;

pub struct Animation<'a> {
    pub name: String,
    pub duration: f32,
    /// Only those that ever leave the rest pose.
    pub channels: Vec<Channel<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Path {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, PartialEq)]
enum Interpolation {
    Step,
    Linear,
    Cubic,
}

pub struct Channel<'a> {
    pub node: usize,
    pub path: Path,
    /// How many numbers a value has.
    pub width: usize,
    /// Which of those numbers ever differ from the rest pose.
    pub changing: Vec<usize>,
    interpolation: Interpolation,
    times: Cow<'a, [[f32; 1]]>,
    values: Vec<f32>,
}

pub fn read_all<'a>(document: &'a Document, tree: &Tree) -> Result<Vec<Animation<'a>>> {
    let mut names = HashSet::new();
    let read = |(index, json): (usize, &Json)| {
        // Scenes choose a clip by name, so each needs its own.
        let mut name = values::name(json).map_or_else(|| format!("animation_{index}"), String::from);
        while !names.insert(name.clone()) {
            name = format!("{name}_{index}");
        }
        let mut animation = Animation { name, duration: SHORTEST, channels: Vec::new() };
        for channel in json.get("channels").items() {
            let within = |failure: Failure| failure.within(&describe("animation", index, json));
            animation.add(document, tree, channel, json.get("samplers").items()).map_err(within)?;
        }
        Ok(animation)
    };
    document.list("animations").iter().enumerate().map(read).collect()
}

impl<'a> Animation<'a> {
    fn add(&mut self, document: &'a Document, tree: &Tree, json: &Json, samplers: &[Json]) -> Result<()> {
        let (_, sampler) = find(samplers, "samplers", json.get("sampler"))?;
        let budget = &document.budget;
        let times = Accessor::open(document, sampler.get("input"))?.floats::<1>(None, budget)?;
        if !times.iter().all(|[time]| time.abs() < 1e9) {
            return Err(Failure::damaged("a keyframe's time is not a finite number"));
        }
        let Some(&[last]) = times.last() else { return Ok(()) };
        self.duration = self.duration.max(last);

        let Some((node, _)) = document.optional_item("nodes", json.get("target").get("node"))? else { return Ok(()) };
        let interpolation = match sampler.get("interpolation").text() {
            Some("STEP") => Interpolation::Step,
            Some("CUBICSPLINE") => Interpolation::Cubic,
            _ => Interpolation::Linear,
        };
        let elements = times.len() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let output = Accessor::open(document, sampler.get("output"))?;
        let three = || Ok(output.floats::<3>(None, budget)?.as_flattened().to_vec());
        let Transform { translation, rotation, scale } = tree.nodes[node].rest;
        let (path, values, rest): (_, _, Vec<f32>) = match json.get("target").get("path").text() {
            Some("translation") => (Path::Translation, three()?, translation.to_array().into()),
            Some("scale") => (Path::Scale, three()?, scale.to_array().into()),
            Some("rotation") => {
                (Path::Rotation, output.floats::<4>(None, budget)?.as_flattened().to_vec(), rotation.to_array().into())
            }
            Some("weights") => {
                let values = output.floats::<1>(None, budget)?.as_flattened().to_vec();
                let rest = (0..values.len() / elements).map(|target| tree.nodes[node].rest_weight(document, target));
                (Path::Weights, values, rest.collect())
            }
            _ => return Ok(()),
        };
        let width = rest.len();
        if values.len() < elements * width {
            return Err(Failure::damaged("a channel has fewer values than keyframes"));
        }
        if !values.iter().all(|value| value.abs() < 1e15) {
            return Err(Failure::damaged("a keyframe's value is not a finite number"));
        }
        let changes = |&part: &usize| {
            (0..elements).any(|element| {
                let tangent = interpolation == Interpolation::Cubic && element % 3 != 1;
                let still = if tangent { 0.0 } else { rest[part] };
                (values[element * width + part] - still).abs() > still.abs() * 1e-6
            })
        };
        let changing: Vec<usize> = (0..width).filter(changes).collect();
        if !changing.is_empty() {
            self.channels.push(Channel { node, path, width, changing, interpolation, times, values });
        }
        Ok(())
    }
}

impl Channel<'_> {
    pub fn key(&self, index: usize) -> &[f32] {
        self.element(if self.interpolation == Interpolation::Cubic { index * 3 + 1 } else { index })
    }

    pub fn keys(&self) -> impl Iterator<Item = &[f32]> {
        (0..self.times.len()).map(|index| self.key(index))
    }

    fn element(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    /// The key at or before the time, the next one, how far the time is between them, and the seconds between them.
    fn span(&self, time: f32) -> (usize, usize, f32, f32) {
        // A frame that falls on a key must not miss its step by a rounding error.
        let after = self.times.partition_point(|&[key]| key <= time * (1.0 + 1e-6));
        let (from, to) = (after.saturating_sub(1), after.min(self.times.len() - 1));
        let seconds = self.times[to][0] - self.times[from][0];
        let moving = seconds > 0.0 && self.interpolation != Interpolation::Step;
        (from, to, if moving { ((time - self.times[from][0]) / seconds).clamp(0.0, 1.0) } else { 0.0 }, seconds)
    }

    /// Gives each of the value's numbers by its index.
    pub fn at(&self, time: f32) -> impl Fn(usize) -> f32 {
        let (from, to, t, seconds) = self.span(time);
        move |part| {
            let (start, end) = (self.key(from)[part], self.key(to)[part]);
            if self.interpolation != Interpolation::Cubic {
                return start + (end - start) * t;
            }
            let (leaving, arriving) = (self.element(from * 3 + 2)[part], self.element(to * 3)[part]);
            let slopes = (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t) * seconds;
            start + (end - start) * t * t * (3.0 - 2.0 * t) + slopes
        }
    }

    pub fn apply(&self, time: f32, transform: &mut Transform) {
        match self.path {
            Path::Translation => transform.translation = Vec3::from_array(std::array::from_fn(self.at(time))),
            Path::Scale => transform.scale = Vec3::from_array(std::array::from_fn(self.at(time))),
            Path::Rotation if self.interpolation == Interpolation::Linear => {
                let (from, to, t, _) = self.span(time);
                let [from, to] = [from, to].map(|key| rotation(std::array::from_fn(|part| self.key(key)[part])));
                transform.rotation = from.slerp(to, t);
            }
            Path::Rotation => transform.rotation = rotation(std::array::from_fn(self.at(time))),
            Path::Weights => {}
        }
    }
}
