//! The move markers that are playing. Each is an instance in its style's batch, aged by the GPU.

use super::Stage;
use crate::effect::Phase;
use crate::error::{Error, Result};
use crate::frame::record;
use crate::model::Bounds;
use glam::{Affine3A, Mat3, Vec3, Vec4};

/// More at once is clutter; the oldest gives way.
const MOST_MARKERS: usize = 1024;

pub struct Marker {
    pub host: usize,
    primitive: usize,
    transform: Affine3A,
    born: f64,
    /// The document asks for it, so it outlives clicks and seeks.
    pub beacon: bool,
}

impl Stage {
    /// Plays a piece's marker and sends the selection to it. False where it has none.
    pub(super) fn mark(&mut self, host: usize, primitive: usize, point: Vec3, normal: Vec3) -> bool {
        let Some(style) = self.actors[host].pieces[primitive].as_ref().and_then(|piece| piece.marker.as_ref()) else {
            return false;
        };
        if style.duration.is_infinite() {
            self.markers.retain(|marker| marker.host != host || marker.beacon);
        } else if self.markers.len() >= MOST_MARKERS
            && let Some(oldest) = self.markers.iter().position(|marker| !marker.beacon)
        {
            self.markers.remove(oldest);
        }
        let across = normal.cross(Vec3::Z).normalize_or(Vec3::X);
        let transform = Affine3A::from_mat3_translation(Mat3::from_cols(across, normal, across.cross(normal)), point);
        self.markers.push(Marker { host, primitive, transform, born: self.time, beacon: false });
        self.markers_changed = true;
        self.send_selection(point);
        true
    }

    /// After an object changed: restyles its markers, and lights or puts out its beacon.
    pub(super) fn refresh_markers(&mut self, host: usize) {
        self.markers_changed |= self.markers.iter().any(|marker| marker.host == host);
        self.markers.retain(|marker| marker.host != host || !marker.beacon);
        let actor = &self.actors[host];
        let lit = actor.pieces().find(|entry| entry.1.marker.as_ref().is_some_and(|style| style.beacon));
        if let Some((primitive, _)) = lit.filter(|_| self.markers.len() < MOST_MARKERS) {
            self.markers.push(Marker { host, primitive, transform: Affine3A::IDENTITY, born: 0.0, beacon: true });
            self.markers_changed = true;
        }
    }

    pub fn spawn_marker(&mut self, object: &str, point: Vec3) -> Result {
        let slot = self.scene.find(object)?;
        let actor = &self.actors[slot];
        let mesh_from_world = actor.world_from_mesh().inverse();
        let mut best = None;
        for (index, _) in actor.pieces().filter(|entry| entry.1.marker.is_some()) {
            let mesh = &actor.asset.model.primitives[index].mesh;
            let (normal, misfit) = mesh.normal_near(mesh_from_world.transform_point3(point));
            if best.is_none_or(|(_, _, least)| misfit < least) {
                best = Some((index, Mat3::from(mesh_from_world.matrix3).transpose() * normal, misfit));
            }
        }
        let Some((primitive, normal, _)) = best else {
            return Err(Error::invalid(&["It shows no marker. Add the \"marker\" effect."])
                .under(object)
                .under("objects"));
        };
        self.mark(slot, primitive, point, normal.normalize_or(Vec3::Y));
        Ok(())
    }

    /// Ends the markers whose time is up, and after any change writes the rest into their batches anew.
    pub(super) fn place_markers(&mut self) {
        let actors = &self.actors;
        let style = |marker: &Marker| actors[marker.host].pieces.get(marker.primitive)?.as_ref()?.marker.as_deref();
        for marker in self.markers.iter_mut().filter(|marker| marker.beacon) {
            let position = actors[marker.host].placement.position.into();
            self.markers_changed |= std::mem::replace(&mut marker.transform.translation, position) != position;
        }
        let count = self.markers.len();
        let lasts = |marker: &Marker, duration: f64| marker.beacon || self.time - marker.born < duration;
        self.markers.retain(|marker| style(marker).is_some_and(|style| lasts(marker, style.duration)));
        if !std::mem::take(&mut self.markers_changed) && count == self.markers.len() {
            return;
        }
        for batch in self.marker_batches.drain(..) {
            let batch = &mut self.batches[batch];
            batch.remove(batch.count() - 1);
        }
        for marker in &self.markers {
            let Some(style) = style(marker) else { continue };
            let mut words = style.record.clone();
            record::set_placement(&mut words, &marker.transform, Vec4::W);
            record::row(&mut words, record::IDENTITY)[0] = marker.host as u32 + 1;
            Phase::new(1.0).continuing(Phase::default(), marker.born).write(record::row(&mut words, record::AGE));
            let bounds = Bounds::EMPTY.with(marker.transform.translation.into()).grown(style.radius);
            self.batches[style.batch].push(&words, bounds);
            self.marker_batches.push(style.batch);
        }
    }
}
