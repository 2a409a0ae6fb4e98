//! An object in play: its live transform, and an instance for each primitive that shows.

use super::instance::Instance;
use super::library::{Asset, AssetId};
use super::placement::Placement;
use crate::assets::{Bounds, ModelAsset};
use crate::frame::{Batches, record};
use glam::{Affine3A, Mat3, Vec3, Vec4};
use std::ops::{Add, Sub};
use std::rc::Rc;

pub struct Object {
    /// Tells it from earlier objects in its slot.
    pub generation: u32,
    pub model: Rc<ModelAsset>,
    pub placement: Placement,
    pub transform: Affine3A,
    /// Takes the mesh to model space: `× w + xyz`.
    pub fit: Vec4,
    /// One for each primitive; `None` where it is hidden.
    pub instances: Vec<Option<Instance>>,
    pub is_selected: bool,
    pub(super) assets: Vec<AssetUse>,
    /// The ids of the custom effects that it uses.
    pub(super) custom_effects: Vec<Rc<str>>,
    /// Which of its model's clips it plays.
    pub(super) clip: Option<usize>,
    pub(super) travel: Travel,
    /// A phase is no longer what the document and the clock alone give.
    pub(super) has_shifted_phase: bool,
    pub(super) drive_speed: f32,
    /// Its model is a built-in landscape.
    pub(super) is_terrain: bool,
    pub(super) cost: Cost,
}

/// A model or an image that an object names, ready or not.
pub(super) struct AssetUse {
    pub slot: AssetSlot,
    pub id: AssetId,
    /// What the slot shows. It goes on showing that while the next thing loads.
    pub shown: Option<Asset>,
}

#[derive(PartialEq)]
pub(super) enum AssetSlot {
    Model,
    /// A built-in model that the object needs beside its own.
    BuiltInModel,
    Image {
        primitive: usize,
        effect: Rc<str>,
        param: Rc<str>,
    },
}

/// How far an object has come, for treads that follow.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Travel {
    metres: f64,
    radians: f64,
}

/// What an object counts toward the limits.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub triangles: f64,
    pub blades: f64,
    pub bytes: f64,
}

impl Add for Cost {
    type Output = Cost;

    fn add(self, other: Cost) -> Cost {
        let Cost { triangles, blades, bytes } = self;
        Cost { triangles: triangles + other.triangles, blades: blades + other.blades, bytes: bytes + other.bytes }
    }
}

impl Sub for Cost {
    type Output = Cost;

    fn sub(self, other: Cost) -> Cost {
        self + Cost { triangles: -other.triangles, blades: -other.blades, bytes: -other.bytes }
    }
}

impl Object {
    /// Its instances, each with its primitive's index.
    pub fn visible(&self) -> impl Iterator<Item = (usize, &Instance)> {
        self.instances.iter().enumerate().filter_map(|(index, instance)| Some((index, instance.as_ref()?)))
    }

    pub fn model_from_mesh(&self) -> Affine3A {
        Affine3A::from_mat3_translation(Mat3::from_diagonal(Vec3::splat(self.fit.w)), self.fit.truncate())
    }

    pub fn world_from_mesh(&self) -> Affine3A {
        self.transform * self.model_from_mesh()
    }

    /// In model space, at rest.
    pub fn bounds(&self) -> Bounds {
        self.model.bounds.transformed(&self.model_from_mesh())
    }

    /// Its longest side, in metres.
    pub(super) fn length(&self) -> f32 {
        (self.bounds().size() * self.placement.scale).abs().max_element()
    }

    /// Whether it looks different from the same object freshly loaded at this time.
    pub(super) fn has_history(&self) -> bool {
        self.has_shifted_phase || self.travel != Travel::default()
    }

    /// Moves it, and adds the way to its travel.
    pub(super) fn move_to(&mut self, placement: Placement) {
        let (before, after) = (self.transform, placement.transform());
        let [from, to] = [before, after].map(|transform| transform.z_axis.normalize_or_zero());
        self.travel.metres += f64::from((after.translation - before.translation).dot((from + to).normalize_or_zero()));
        if from != to {
            self.travel.radians += f64::from(from.cross(to).dot(after.y_axis.normalize_or_zero()).atan2(from.dot(to)));
        }
        (self.placement, self.transform) = (placement, after);
    }

    /// Brings its instances' transforms, bounds and travel up to date.
    pub(super) fn write_placement(&self, batches: &mut Batches) {
        for (primitive, instance) in self.visible() {
            let batch = &mut batches[instance.batch];
            let bounds = instance.state.bounds.transformed(&self.transform).grown(instance.state.reach);
            batch.place(instance.index, &self.transform, self.fit, bounds);
            if batch.key.stack.effects.iter().any(|effect| effect.code.reads_travel) {
                let half_gauge = self.model.half_gauge(primitive) * self.fit.w * self.placement.scale.x;
                let (forward, swing) = (self.travel.metres, self.travel.radians * f64::from(half_gauge));
                record::set_travel(batch.record_mut(instance.index), [forward - swing, forward + swing]);
            }
        }
    }
}
