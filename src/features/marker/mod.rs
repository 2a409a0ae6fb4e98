//! Move markers: the arrows that play where the ground is clicked, or stand on an object as a beacon.
//!
//! A marker is an instance of the built-in `arrows` model with `shaders/effects/marker.wgsl` as an ordinary surface
//! effect. The GPU animates it from its age, so it needs no pass of its own.

use crate::assets::Bounds;
use crate::effect::{Kind, Phase};
use crate::frame::record::{self, Identity};
use crate::frame::{BatchKey, Batches};
use crate::ids::{BatchId, ObjectId, PrimitiveId};
use crate::scene::When;
use crate::world::{Attachment, Feature, FeatureTarget, Hit, Object, Objects};
use glam::{Affine3A, Mat3, Vec3, Vec4};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Past this, a click's marker replaces the oldest such, and no beacon is added.
const MAX_MARKERS: usize = 1024;

#[derive(Default)]
pub struct Markers {
    playing: Vec<Marker>,
    /// For each object that has the effect, the batch of each of its primitives' markers. They are pinned, so that the
    /// first click compiles nothing.
    pinned_batches: FxHashMap<ObjectId, Vec<BatchId>>,
    /// The batches that hold the markers as last written.
    written: Vec<BatchId>,
    /// The batches no longer match `playing`.
    is_stale: bool,
}

struct MarkerStyle {
    key: Rc<BatchKey>,
    record: Vec<u32>,
    /// Infinite where it loops.
    duration: f64,
    /// How far its arrows reach, in metres.
    radius: f32,
    is_beacon: bool,
    /// A click plays it only while its object is selected.
    needs_selection: bool,
}

struct Marker {
    host: PrimitiveId,
    transform: Affine3A,
    start_time: f64,
    /// The document asks for it, so it outlives clicks and seeks.
    is_beacon: bool,
}

fn style(object: &Object, primitive: usize) -> Option<&MarkerStyle> {
    object.instances.get(primitive)?.as_ref()?.settings()
}

impl Feature for Markers {
    fn kind(&self) -> Kind {
        Kind::Marker
    }

    fn resolve(&self, target: &mut FeatureTarget) -> Attachment {
        let (resolved, values) = (target.resolve_on("arrows"), target.values);
        let span: f32 = ["length", "height", "period"].iter().map(|name| values.number(name).abs()).sum();
        let style = MarkerStyle {
            key: Rc::new(BatchKey { transient: true, ..resolved.key }),
            record: resolved.record,
            duration: if values.is_on("loop") { f64::INFINITY } else { values.number("duration").into() },
            radius: values.number("size") * (span + 1.0),
            is_beacon: values.is_on("beacon"),
            needs_selection: target.settings.when == Some(When::Selected),
        };
        Attachment { is_ground: true, ..Attachment::new(style) }
    }

    fn object_changed(&mut self, id: ObjectId, object: Option<&Object>, batches: &mut Batches) {
        let instances = || object.into_iter().flat_map(Object::visible);
        let styles = || instances().filter_map(|(index, it)| Some((index, it.settings::<MarkerStyle>()?)));
        let pinned: Vec<_> = styles().map(|(_, style)| batches.pin(&style.key)).collect();
        let before =
            if pinned.is_empty() { self.pinned_batches.remove(&id) } else { self.pinned_batches.insert(id, pinned) };
        if before.is_none() && styles().next().is_none() {
            return;
        }
        before.into_iter().flatten().for_each(|batch| batches.unpin(batch));
        self.is_stale |= self.playing.iter().any(|marker| marker.host.object == id);
        let is_still_styled = |host: PrimitiveId| object.is_some_and(|object| style(object, host.index).is_some());
        self.playing.retain(|marker| marker.host.object != id || !marker.is_beacon && is_still_styled(marker.host));
        if let Some((index, _)) =
            styles().find(|(_, style)| style.is_beacon).filter(|_| self.playing.len() < MAX_MARKERS)
        {
            let host = PrimitiveId { object: id, index };
            self.playing.push(Marker { host, transform: Affine3A::IDENTITY, start_time: 0.0, is_beacon: true });
            self.is_stale = true;
        }
    }

    fn click(&mut self, hit: &Hit, object: &Object, time: f64) -> bool {
        let plays =
            style(object, hit.primitive.index).is_some_and(|style| object.is_selected || !style.needs_selection);
        if plays {
            self.spawn(hit.primitive, object, hit.point, hit.normal, time);
        }
        plays
    }

    fn spawn(&mut self, host: PrimitiveId, object: &Object, point: Vec3, normal: Vec3, time: f64) {
        if style(object, host.index).is_some_and(|style| style.duration.is_infinite()) {
            self.playing.retain(|marker| marker.host.object != host.object || marker.is_beacon);
        } else if self.playing.len() >= MAX_MARKERS
            && let Some(oldest) = self.playing.iter().position(|marker| !marker.is_beacon)
        {
            self.playing.remove(oldest);
        }
        let across = normal.cross(Vec3::Z).normalize_or(Vec3::X);
        let transform = Affine3A::from_mat3_translation(Mat3::from_cols(across, normal, across.cross(normal)), point);
        self.playing.push(Marker { host, transform, start_time: time, is_beacon: false });
        self.is_stale = true;
    }

    /// Ends the markers whose time is up, and after any change writes the rest into their batches anew.
    fn update(&mut self, objects: &Objects, batches: &mut Batches, time: f64) {
        let style_of =
            |host: PrimitiveId| style(&objects[host.object], host.index).expect("a playing marker has a style");
        self.playing.retain_mut(|marker| {
            if marker.is_beacon {
                let position = objects[marker.host.object].placement.position.into();
                self.is_stale |= std::mem::replace(&mut marker.transform.translation, position) != position;
            }
            let lasts = marker.is_beacon || time - marker.start_time < style_of(marker.host).duration;
            self.is_stale |= !lasts;
            lasts
        });
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        self.written.drain(..).for_each(|batch| batches[batch].clear());
        for Marker { host, transform, start_time, .. } in &self.playing {
            let style = style_of(*host);
            let mut words = style.record.clone();
            record::set_identity(&mut words, Identity { primitive: *host, generation: 0 });
            record::set_age(&mut words, Phase::starting_at(1.0, *start_time));
            let id = batches.with_room(&style.key);
            let index = batches[id].push(*host, &words);
            batches[id].place(
                index,
                transform,
                Vec4::W,
                Bounds::EMPTY.with(transform.translation.into()).grown(style.radius),
            );
            self.written.push(id);
        }
    }

    fn is_animated(&self) -> bool {
        !self.playing.is_empty()
    }

    fn rewind(&mut self) {
        self.playing.retain(|marker| marker.is_beacon);
        self.is_stale = true;
    }
}
