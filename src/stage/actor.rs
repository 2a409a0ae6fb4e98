//! An object as it is on stage: its live transform, and an instance in a batch for each primitive that shows.

use super::library::{Asset, Entry, Resource};
use crate::effect::Phase;
use crate::frame::{Batches, Listed, Look, record};
use crate::json::Json;
use crate::model::Bounds;
use crate::scene::When;
use glam::{Affine3A, Mat3, Vec3, Vec4};
use std::rc::Rc;

#[derive(Default)]
pub struct Actor {
    /// Tells it from earlier objects in its slot, to which a late pick may refer.
    pub serial: u32,
    pub asset: Rc<Asset>,
    pub placement: Placement,
    pub transform: Affine3A,
    /// Takes the mesh to model space: `× w + xyz`.
    pub fit: Vec4,
    /// One for each primitive.
    pub pieces: Vec<Option<Piece>>,
    /// What it names, ready or not.
    pub entries: Vec<Rc<Entry>>,
    /// What each of its slots last showed, to keep showing while the next thing loads.
    pub shown: Vec<(String, Resource)>,
    pub uses_custom: bool,
    pub clip: Option<usize>,
    /// Metres forward, and radians turned.
    pub travel: [f64; 2],
    /// A phase or the travel is no longer what the document and the clock alone give.
    pub drifted: bool,
    pub selected: bool,
    /// The patch in hand removes it.
    pub leaving: bool,
    /// Whether it is in the stage's lists of these names.
    pub easing: bool,
    pub outlined: bool,
    pub cost: Cost,
}

/// What an object counts toward the limits.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub triangles: f64,
    pub blades: f64,
    pub bytes: f64,
}

impl Cost {
    pub fn add(&mut self, other: Cost, times: f64) {
        self.triangles += other.triangles * times;
        self.blades += other.blades * times;
        self.bytes += other.bytes * times;
    }
}

#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub position: Vec3,
    /// Euler XYZ, in degrees.
    pub rotation: Vec3,
    pub scale: Vec3,
}

impl Placement {
    pub fn of(object: &Json) -> Placement {
        let (position, rotation) = (object.get("position").vec3(0.0), object.get("rotation").vec3(0.0));
        Placement { position, rotation, scale: object.get("scale").vec3(1.0) }
    }

    pub fn orientation(&self) -> Mat3 {
        if self.rotation == Vec3::ZERO {
            return Mat3::IDENTITY;
        }
        let angles = self.rotation * (std::f32::consts::PI / 180.0);
        Mat3::from_rotation_x(angles.x) * Mat3::from_rotation_y(angles.y) * Mat3::from_rotation_z(angles.z)
    }

    pub fn orient(&mut self, m: Mat3) {
        // Of the two triples that give this turn, the one nearer to upright. A heading then reads as y alone.
        let side = if m.z_axis.z < 0.0 { -1.0 } else { 1.0 };
        let x = (-m.z_axis.y * side).atan2(m.z_axis.z * side);
        let rest = Mat3::from_rotation_x(-x) * m;
        let angles = Vec3::new(x, rest.z_axis.x.atan2(rest.z_axis.z), rest.x_axis.y.atan2(rest.y_axis.y));
        self.rotation = angles * (180.0 / std::f32::consts::PI);
    }

    pub fn transform(&self) -> Affine3A {
        Affine3A::from_mat3_translation(self.orientation() * Mat3::from_diagonal(self.scale), self.position)
    }
}

#[derive(Default)]
pub struct Piece {
    pub batch: usize,
    pub instance: usize,
    /// In model space, throughout its clip.
    pub bounds: Bounds,
    /// Metres by which effects may grow that.
    pub reach: f32,
    pub animated: bool,
    /// The effects that depend on hover or selection, and the outline.
    pub triggers: Vec<Trigger>,
    pub outline: Option<Box<Listed>>,
    pub marker: Option<Box<MarkerStyle>>,
    /// Its area in the world, where it has grass.
    pub area: Option<f32>,
}

pub struct MarkerStyle {
    /// Holding the batch's own look keeps the batch, and so its pipelines, ready.
    pub _look: Option<Rc<Look>>,
    pub batch: usize,
    pub record: Vec<u32>,
    /// Infinite where it loops.
    pub duration: f64,
    pub radius: f32,
    pub beacon: bool,
    /// A click plays it only while its object is selected.
    pub needs_selection: bool,
}

pub struct Trigger {
    /// The effect's place among all of the scene's, by which it keeps its level through a patch.
    pub effect: usize,
    pub when: When,
    /// The name that the hovered primitive must have for `hoverPart`. Without one, it must be in the same node.
    pub part: Option<String>,
    /// Where the effect's weights are in the record. None for the outline.
    pub word: Option<usize>,
    /// From 0 to 1 as it eases in.
    pub level: f32,
}

impl Actor {
    pub fn pieces(&self) -> impl Iterator<Item = (usize, &Piece)> {
        self.pieces.iter().enumerate().filter_map(|(index, piece)| Some((index, piece.as_ref()?)))
    }

    pub fn fitted(&self, bounds: Bounds) -> Bounds {
        bounds.transformed(&self.model_from_mesh())
    }

    fn model_from_mesh(&self) -> Affine3A {
        Affine3A::from_mat3_translation(Mat3::from_diagonal(Vec3::splat(self.fit.w)), self.fit.truncate())
    }

    pub fn world_from_mesh(&self) -> Affine3A {
        self.transform * self.model_from_mesh()
    }

    /// In model space, at rest.
    pub fn bounds(&self) -> Bounds {
        self.fitted(self.asset.bounds)
    }

    /// Moves it, and counts the way for treads that follow.
    pub fn place(&mut self, placement: Placement) {
        let (before, after) = (self.transform, placement.transform());
        let [from, to] = [before, after].map(|transform| transform.z_axis.normalize_or_zero());
        let forward = (after.translation - before.translation).dot((from + to).normalize_or_zero());
        let turn =
            if from == to { 0.0 } else { from.cross(to).dot(after.y_axis.normalize_or_zero()).atan2(from.dot(to)) };
        self.travel = [self.travel[0] + f64::from(forward), self.travel[1] + f64::from(turn)];
        self.drifted |= self.travel != [0.0; 2];
        (self.placement, self.transform) = (placement, after);
    }

    /// Brings its instances' transforms, boxes and travel up to date.
    pub fn write_placement(&self, batches: &mut Batches) {
        for (index, piece) in self.pieces() {
            let batch = &mut batches[piece.batch];
            batch.boxes[piece.instance] = piece.bounds.transformed(&self.transform).grown(piece.reach);
            let follows = batch.look.stack.effects.iter().any(|effect| effect.reads_travel);
            batch.moved |= record::set_placement(batch.edit(piece.instance), &self.transform, self.fit);
            let words = batch.edit(piece.instance);
            if follows {
                let mesh = &self.asset.model.primitives[index].mesh;
                let half_gauge = self.asset.facts[index].half_gauge.get_or_init(|| mesh.half_gauge());
                let swing = self.travel[1] * f64::from(half_gauge * self.fit.w * self.placement.scale.x);
                record::set_travel(words, [self.travel[0] - swing, self.travel[0] + swing]);
            }
        }
    }
}

/// Lets each phase in a new record carry on from the old one's, so that a change of speed makes no jump.
/// True if any is then off its plain course.
pub fn carry_phases(new: (&Look, &mut [u32]), old: (&Look, &[u32]), same_clip: bool, time: f64) -> bool {
    let mut anchored = false;
    let mut carry = |to: usize, from: usize| {
        let phase = Phase::read(&new.1[to..]).continuing(Phase::read(&old.1[from..]), time);
        phase.write(&mut new.1[to..]);
        anchored |= phase.is_anchored();
    };
    if same_clip {
        carry(record::AGE * 4, record::AGE * 4);
    }
    let earlier = &old.0.stack.effects;
    for (index, effect) in new.0.stack.effects.iter().enumerate() {
        // An edited custom effect is a new one with the same title.
        let renewed = || earlier.iter().position(|old| !old.title.is_empty() && old.title == effect.title);
        // Its own place first: two custom effects may have one source.
        let in_place = earlier.get(index).filter(|old| old.hash == effect.hash).map(|_| index);
        let moved = || earlier.iter().position(|old| old.hash == effect.hash);
        let Some(before) = in_place.or_else(moved).or_else(renewed) else { continue };
        for param in effect.params.iter().filter(|param| param.rate) {
            let Some(old_param) = earlier[before].param(&param.name).filter(|old| old.rate) else { continue };
            for component in 0..param.components().min(old_param.components()) {
                let (to, from) = (new.0.first_word(index) + param.word, old.0.first_word(before) + old_param.word);
                carry(to + component * 4, from + component * 4);
            }
        }
    }
    anchored
}
