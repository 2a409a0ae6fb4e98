//! The scene in play: its clock, camera, hover, selection and driving. It gives frames to draw and events to dispatch.

mod actor;
mod camera;
mod cast;
mod compose;
mod custom;
mod dress;
mod drive;
mod focus;
mod inspect;
mod lawns;
mod library;
mod markers;
mod outlines;
mod quality;
mod shadows;
mod sky;

pub use camera::{Gesture, Orbit};
pub use compose::Viewport;
pub use library::{Asset, Resource};

use crate::error::{Error, Result};
use crate::frame::Batches;
use crate::json::Json;
use crate::scene::{Applied, Mode, Scene};
use actor::{Actor, Cost, Placement};

/// The shaders' clock counts seconds in 32 bits.
const LATEST_TIME: f64 = 2e9;

#[derive(Default)]
pub struct Stage {
    pub scene: Scene,
    pub batches: Batches,
    pub camera: camera::Camera,
    pub hovered: Option<focus::Hit>,
    /// A debug view's number, or 0.
    pub debug: u32,
    /// 1 at full quality.
    pub detail: f32,
    pub quality: quality::Quality,
    fields: crate::grass::Fields,
    time: f64,
    drawn_time: f64,
    library: library::Library,
    custom: Vec<custom::Custom>,
    /// By the object's slot in the scene.
    actors: Vec<Actor>,
    cost: Cost,
    selection: Vec<usize>,
    /// Actors whose effects may be easing.
    easing: Vec<usize>,
    /// Actors that may have an outline showing.
    outlined: Vec<usize>,
    markers: Vec<markers::Marker>,
    /// The batch of each marker as last placed.
    marker_batches: Vec<usize>,
    markers_changed: bool,
    drives: Vec<drive::Drive>,
    /// Actors and primitives to drive on, found when first needed.
    grounds: Option<Vec<(usize, usize)>>,
    shadow_revision: u32,
    /// Something may have fallen out of use.
    untidy: bool,
    /// Objects are being rebuilt without their past.
    rewinding: bool,
    /// The messages already given about unknown parts and clips.
    warned: Vec<String>,
    events: Vec<Json>,
}

fn event(name: &str, detail: Json) -> Json {
    Json::List(vec![name.into(), detail])
}

impl Stage {
    pub fn load(mut document: Json, mode: Mode, time: f64) -> Result<Stage> {
        let mut stage = Stage { time, detail: 1.0, ..Stage::default() };
        stage.camera.follow(&stage.scene.catalogue.camera, &Json::Null);
        stage.update(&mut document, mode)?;
        Ok(stage)
    }

    /// Applies a merge patch, whole or not at all, and returns its inverse. It takes the objects out of the patch.
    pub fn update(&mut self, patch: &mut Json, mode: Mode) -> Result<Json> {
        let warnings = self.scene.check(patch, mode)?;
        let mut applied = self.scene.apply(patch);
        let earlier = (self.events.len(), self.warned.len(), self.library.notices.len());
        if let Err(error) = self.scene.check_size().and_then(|()| self.follow(patch, &applied)) {
            // The inverse gives each object its slot back.
            for slot in self.scene.apply(&mut applied.inverse).removed {
                if self.scene.objects.get(slot).is_none() {
                    self.dismiss(slot);
                }
            }
            for slot in applied.removed {
                self.actors[slot].leaving = false;
            }
            self.events.truncate(earlier.0);
            self.warned.truncate(earlier.1);
            // Nothing is fetched for it.
            self.tidy();
            self.library.withdraw_wants(earlier.2);
            return Err(error);
        }
        self.events.extend(warnings.iter().map(|warning| event("warning", warning.to_json())));
        if patch.has("maps") {
            self.events.push(event("maps", Json::Null));
        }
        if patch.has("camera") {
            self.camera.follow(&self.scene.catalogue.camera, self.scene.settings.get("camera"));
        }
        if !applied.removed.is_empty() || self.hovered.is_some() {
            self.drop_lost_focus();
        }
        Ok(applied.inverse)
    }

    /// Brings the stage in line with a patch that the document has taken. What can fail comes first.
    fn follow(&mut self, patch: &Json, applied: &Applied) -> Result {
        let (mut rebuilt, mut customs) = (Vec::new(), None);
        if patch.has("customEffects") {
            customs = Some(self.review_custom(patch.get("customEffects")));
            rebuilt = self.slots_where(&|actor| actor.uses_custom);
            rebuilt.retain(|&slot| self.scene.objects.get(slot).is_some());
        }
        for change in applied.changed.iter().filter(|change| !change.moved_only) {
            if customs.is_none() || !self.actors.get(change.slot).is_some_and(|actor| actor.uses_custom) {
                rebuilt.push(change.slot);
            }
        }
        let cast = if rebuilt.is_empty() { Ok(Vec::new()) } else { self.prepare(&rebuilt, &applied.removed) };
        if let (Err(_), Some(before)) = (&cast, customs) {
            self.custom = before;
        }
        let cast = cast?;
        for &slot in &applied.removed {
            self.dismiss(slot);
        }
        for change in applied.changed.iter().filter(|change| change.placed) {
            self.drives.retain(|drive| drive.slot != change.slot);
            if change.moved_only {
                let actor = &mut self.actors[change.slot];
                actor.place(Placement::of(&self.scene.objects[change.slot].json));
                actor.write_placement(&mut self.batches);
                if actor.pieces().any(|entry| entry.1.marker.is_some()) {
                    self.refresh_markers(change.slot);
                }
            }
        }
        self.swap_in(cast);
        Ok(())
    }

    /// A change to the document that the stage itself makes.
    fn write(&mut self, patch: Json, source: &str) {
        if let Ok(inverse) = self.update(&mut patch.clone(), Mode::Patch) {
            let detail = Json::map([("patch", patch), ("inverse", inverse), ("source", source.into())]);
            self.events.push(event("change", detail));
        }
    }

    fn slots_where(&self, test: &dyn Fn(&Actor) -> bool) -> Vec<usize> {
        (0..self.actors.len()).filter(|&slot| test(&self.actors[slot])).collect()
    }

    fn name(&self, slot: usize) -> Json {
        self.scene.objects[slot].name.as_str().into()
    }

    /// Supplies what a `want` event asked for, or a new version of it.
    pub fn provide(&mut self, key: &str, resource: Resource) -> Result {
        let Some(entry) = self.library.find(key) else { return Ok(()) };
        let before = entry.value.replace(Some(resource));
        let users = self.slots_where(&|actor| actor.entries.iter().any(|held| std::rc::Rc::ptr_eq(held, &entry)));
        let result = self.rebuild(&users);
        if result.is_err() {
            entry.value.replace(before);
        }
        self.drop_lost_focus();
        result
    }

    /// Frames the objects, for the camera's values that the document leaves out.
    pub fn frame_objects(&mut self, aspect: f32) {
        self.refresh();
        let mut bounds = crate::model::Bounds::EMPTY;
        for actor in &self.actors {
            for (_, piece) in actor.pieces() {
                // A billboard or an endless sea reaches far beyond what is worth framing.
                let own = piece.bounds.transformed(&actor.transform);
                bounds = bounds.union(own.grown(piece.reach.min(own.radius() * 0.5)));
            }
        }
        self.camera.frame(&self.scene.catalogue.camera, self.scene.settings.get("camera"), bounds, aspect);
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    /// Moves the clock on by `seconds`, and the camera by `real_seconds`. While `paused`, easing takes no time.
    pub fn advance(&mut self, seconds: f64, real_seconds: f32, paused: bool) -> Result {
        check_time(seconds)?;
        self.time = (self.time + seconds).min(LATEST_TIME);
        if seconds > 0.0 {
            self.drive(seconds as f32);
        }
        self.ease_all(if paused { 1.0 } else { seconds as f32 });
        if self.camera.advance(real_seconds) {
            self.write(Json::map([("camera", self.camera.orbit.to_json())]), "camera");
        }
        Ok(())
    }

    /// After it, the picture depends on the document and the time alone.
    pub fn seek(&mut self, time: f64) -> Result {
        check_time(time)?;
        self.time = time;
        self.fields.forget_trails();
        self.markers.retain(|marker| marker.beacon);
        self.drives.clear();
        (self.grounds, self.markers_changed, self.rewinding) = (None, true, true);
        let result = self.rebuild(&self.slots_where(&|actor| actor.drifted));
        self.rewinding = false;
        self.ease_all(1.0);
        result
    }

    /// Whether the picture changes as the clock runs.
    pub fn is_animated(&self) -> bool {
        let busy = self.markers.len() + self.drives.len() + self.easing.len() > 0;
        busy || self.fields.is_regrowing() || self.batches.iter().any(|(_, batch)| batch.animated > 0)
    }

    /// Each is `[name, detail]`.
    pub fn take_events(&mut self) -> Json {
        self.events.append(&mut self.library.notices);
        Json::List(std::mem::take(&mut self.events))
    }
}

fn check_time(seconds: f64) -> Result {
    let error = || Error::invalid(&["Expected a time in seconds, from 0 to 2e9."]);
    if (0.0..=LATEST_TIME).contains(&seconds) { Ok(()) } else { Err(error()) }
}
