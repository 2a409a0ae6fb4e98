//! Reads animation channels, and interpolates their keyframes.

use super::accessor::Accessor;
use super::document::Document;
use super::lenient::{find, find_optional};
use super::nodes::{Transform, Tree, rotation};
use super::schema;
use crate::assets::import::failure::{Damage, Failure, Result};
use glam::Vec3;
use std::borrow::Cow;
use std::collections::HashSet;

/// A clip with a single pose still needs a duration above zero, since time is divided by it.
const MIN_DURATION: f32 = 1.0 / 60.0;

pub struct Animation<'a> {
    pub name: String,
    pub duration: f32,
    /// Only the channels that ever differ from the rest pose.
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
    /// The number of components in a value.
    pub components: usize,
    /// The components that ever differ from the rest pose.
    pub changing: Vec<usize>,
    interpolation: Interpolation,
    times: Cow<'a, [[f32; 1]]>,
    values: Vec<f32>,
}

pub fn read_all<'a>(document: &'a Document, tree: &Tree) -> Result<Vec<Animation<'a>>> {
    let mut names = HashSet::new();
    let read = |(index, source): (usize, &schema::Animation)| {
        // Scenes choose a clip by name, so each needs its own.
        let mut name = source.name.get().map_or_else(|| format!("animation_{index}"), String::from);
        while !names.insert(name.clone()) {
            name = format!("{name}_{index}");
        }
        let mut animation = Animation { name, duration: MIN_DURATION, channels: Vec::new() };
        for channel in &source.channels {
            let within = |failure: Failure| failure.within(&source.name.describe("animation", index));
            animation.add(document, tree, channel, &source.samplers).map_err(within)?;
        }
        Ok(animation)
    };
    document.root.animations.iter().enumerate().map(read).collect()
}

impl<'a> Animation<'a> {
    fn add(
        &mut self,
        document: &'a Document,
        tree: &Tree,
        channel: &schema::Channel,
        samplers: &[schema::AnimationSampler],
    ) -> Result<()> {
        let (_, sampler) = find(samplers, channel.sampler)?;
        let budget = &document.budget;
        let times = Accessor::open(document, sampler.input)?.floats::<1>(None, budget)?;
        if !times.iter().all(|[time]| time.abs() < 1e9) {
            return Err(Damage::NotFinite("a keyframe's time").into());
        }
        let Some(&[last]) = times.last() else { return Ok(()) };
        self.duration = self.duration.max(last);

        let Some((node, _)) = find_optional(&document.root.nodes, channel.target.node)? else { return Ok(()) };
        let interpolation = match sampler.interpolation.as_str() {
            "STEP" => Interpolation::Step,
            "CUBICSPLINE" => Interpolation::Cubic,
            _ => Interpolation::Linear,
        };
        let elements = times.len() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let output = Accessor::open(document, sampler.output)?;
        let vectors = || output.floats::<3>(None, budget).map(|values| values.as_flattened().to_vec());
        let Transform { translation, rotation, scale } = tree.nodes[node].rest;
        let (path, values, rest): (_, _, Vec<f32>) = match channel.target.path.as_str() {
            "translation" => (Path::Translation, vectors()?, translation.as_vec3().to_array().into()),
            "scale" => (Path::Scale, vectors()?, scale.to_array().into()),
            "rotation" => {
                (Path::Rotation, output.floats::<4>(None, budget)?.as_flattened().to_vec(), rotation.to_array().into())
            }
            "weights" => {
                let values = output.floats::<1>(None, budget)?.as_flattened().to_vec();
                let rest =
                    (0..values.len() / elements).map(|target| tree.nodes[node].rest_weight(&document.root, target));
                (Path::Weights, values, rest.collect())
            }
            _ => return Ok(()),
        };
        let components = rest.len();
        if values.len() < elements * components {
            return Err(Damage::ShortChannel.into());
        }
        if !values.iter().all(|value| value.abs() < 1e15) {
            return Err(Damage::NotFinite("a keyframe's value").into());
        }
        let changes = |&component: &usize| {
            (0..elements).any(|element| {
                let tangent = interpolation == Interpolation::Cubic && element % 3 != 1;
                let at_rest = if tangent { 0.0 } else { rest[component] };
                (values[element * components + component] - at_rest).abs() > at_rest.abs() * 1e-6
            })
        };
        let changing: Vec<usize> = (0..components).filter(changes).collect();
        if !changing.is_empty() {
            self.channels.push(Channel { node, path, components, changing, interpolation, times, values });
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
        &self.values[index * self.components..][..self.components]
    }

    /// The key at or before the time, the next one, how far the time is between them, and the seconds between them.
    fn span(&self, time: f32) -> (usize, usize, f32, f32) {
        // The tolerance keeps a frame that falls on a keyframe from landing just before it.
        let after = self.times.partition_point(|&[key]| key <= time * (1.0 + 1e-6));
        let (from, to) = (after.saturating_sub(1), after.min(self.times.len() - 1));
        let seconds = self.times[to][0] - self.times[from][0];
        let moving = seconds > 0.0 && self.interpolation != Interpolation::Step;
        (from, to, if moving { ((time - self.times[from][0]) / seconds).clamp(0.0, 1.0) } else { 0.0 }, seconds)
    }

    /// The value at `time`, as a function from a component's index to that component.
    pub fn sample(&self, time: f32) -> impl Fn(usize) -> f32 {
        let (from, to, t, seconds) = self.span(time);
        move |component| {
            let (start, end) = (self.key(from)[component], self.key(to)[component]);
            if self.interpolation != Interpolation::Cubic {
                return start + (end - start) * t;
            }
            let (out_tangent, in_tangent) = (self.element(from * 3 + 2)[component], self.element(to * 3)[component]);
            let slopes = (out_tangent * (1.0 - t) - in_tangent * t) * t * (1.0 - t) * seconds;
            start + (end - start) * t * t * (3.0 - 2.0 * t) + slopes
        }
    }

    pub fn apply(&self, time: f32, transform: &mut Transform) {
        match self.path {
            Path::Translation => {
                transform.translation = Vec3::from_array(std::array::from_fn(self.sample(time))).into()
            }
            Path::Scale => transform.scale = Vec3::from_array(std::array::from_fn(self.sample(time))),
            Path::Rotation if self.interpolation == Interpolation::Linear => {
                let (from, to, t, _) = self.span(time);
                let [from, to] =
                    [from, to].map(|key| rotation(std::array::from_fn(|component| self.key(key)[component])));
                transform.rotation = from.slerp(to, t);
            }
            Path::Rotation => transform.rotation = rotation(std::array::from_fn(self.sample(time))),
            Path::Weights => {}
        }
    }
}
