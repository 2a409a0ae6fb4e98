//! The `World`: it takes patches, time and the pointer, hands each to the types that own the state, and gives frames.

use super::camera::{Camera, camera_json};
use super::clock::Clock;
use super::custom_effects::CustomEffects;
use super::driving::Driving;
use super::events::{Change, ChangeSource, Event};
use super::feature::{Feature, FeatureView};
use super::inspect::{self, Projection};
use super::library::{Asset, Library};
use super::object::Object;
use super::object_resolver::{ObjectRequest, ObjectResolver};
use super::objects::{History, Objects, PendingObject};
use super::placement::Placement;
use super::pointer::{Hit, HitReport, Selection};
use super::pose::Playhead;
use super::transitions::{TRANSITION_SECONDS, ease};
use crate::assets::Bounds;
use crate::effect::{Effect, Kind, Values, parse_color};
use crate::error::{Error, ErrorReport, Fault, Result};
use crate::frame::{Background, Batches, DebugView, Frame, FrameSettings, Orbit, PickedPixel, Sun, Viewport};
use crate::ids::{ObjectId, ObjectSet, PrimitiveId};
use crate::render::FeaturePasses;
use crate::scene::{CheckedPatch, EditKind, Inverse, Mode, Scene};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde_json::{Value, json};
use std::rc::Rc;

/// Past this many different warnings about unknown parts and clips, no more are given.
const MAX_NAME_WARNINGS: usize = 100;

pub struct World {
    pub camera: Camera,
    pub debug: Option<DebugView>,
    scene: Scene,
    clock: Clock,
    objects: Objects,
    batches: Batches,
    library: Library,
    custom_effects: CustomEffects,
    features: Vec<Box<dyn Feature>>,
    hovered: Option<Hit>,
    selection: Selection,
    /// Objects whose transitions may be under way.
    easing: ObjectSet,
    driving: Driving,
    /// The faults in names that have been reported.
    warned: Vec<Fault>,
    events: Vec<Event>,
}

/// The document.
impl World {
    pub fn load(document: Value, mode: Mode, time: f64, features: Vec<Box<dyn Feature>>) -> Result<World> {
        let mut world = World {
            camera: Camera::default(),
            debug: None,
            scene: Scene::default(),
            clock: Clock::at(time)?,
            objects: Objects::default(),
            batches: Batches::default(),
            library: Library::default(),
            custom_effects: CustomEffects::default(),
            features,
            hovered: None,
            selection: Selection::default(),
            easing: ObjectSet::default(),
            driving: Driving::default(),
            warned: Vec::new(),
            events: Vec::new(),
        };
        world.apply(document, mode)?;
        world.camera.follow(&world.scene);
        Ok(world)
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn object(&self, name: &str) -> Result<&Object> {
        Ok(&self.objects[self.scene.find(name)?])
    }

    /// Applies a merge patch, whole or not at all.
    pub fn update(&mut self, patch: Value) -> Result<Inverse> {
        self.apply(patch, Mode::Patch)
    }

    /// The quick way for a patch that only moves objects. False, with nothing changed, for any other.
    pub fn try_move(&mut self, patch_json: &str) -> bool {
        let Some(ids) = self.scene.apply_moves(patch_json) else { return false };
        ids.into_iter().for_each(|id| self.follow_pose(id));
        true
    }

    /// Puts an object where the document has it, which ends any drive.
    fn follow_pose(&mut self, id: ObjectId) {
        self.driving.stop(id);
        let object = &mut self.objects[id];
        object.move_to(Placement::new(self.scene.pose(id), object.placement.scale));
        object.write_placement(&mut self.batches);
    }

    fn apply(&mut self, patch: Value, mode: Mode) -> Result<Inverse> {
        // All that can fail comes first, and changes nothing that is in play.
        let patch = CheckedPatch::new(&self.scene, patch, mode)?;
        let edits: Vec<(EditKind, bool)> = patch.edits.iter().map(|edit| (edit.kind, edit.sets_pose)).collect();
        let custom = patch.sets("customEffects").then(|| self.custom_effects.after(&patch));
        let affected = if custom.is_some() { self.affected_by_sources(&patch) } else { Vec::new() };
        let pending = self.resolve(Some(&patch), &affected, custom.as_ref().map(|(after, _)| after), self.time())?;

        self.events.extend(patch.warnings.iter().map(|warning| Event::Warning(left_out(warning))));
        let (sets_maps, sets_camera) = (patch.sets("maps"), patch.sets("camera"));
        let applied = patch.apply(&mut self.scene);
        if let Some((after, events)) = custom {
            self.custom_effects = after;
            self.events.extend(events);
        }
        self.reconcile(&edits, applied.added, affected, pending);
        if sets_maps {
            self.events.push(Event::Maps);
        }
        if sets_camera {
            self.camera.follow(&self.scene);
        }
        Ok(applied.inverse)
    }

    /// The objects that use a custom effect whose source a patch sets, apart from those that it rebuilds or removes.
    fn affected_by_sources(&self, patch: &CheckedPatch) -> Vec<ObjectId> {
        let rebuilt = patch.edits.iter().filter(|edit| !matches!(edit.kind, EditKind::Move(_)));
        let rebuilt: ObjectSet = rebuilt.filter_map(|edit| edit.id()).collect();
        let mut users = self.objects_where(|object| object.custom_effects.iter().any(|id| patch.sets_source_of(id)));
        users.retain(|id| !rebuilt.contains(id));
        users
    }

    /// Resolves the `unchanged` objects of the document, then those that `patch` adds or changes, and checks the limits.
    fn resolve(
        &mut self,
        patch: Option<&CheckedPatch>,
        unchanged: &[ObjectId],
        custom_effects: Option<&CustomEffects>,
        clip_start: f64,
    ) -> Result<Vec<PendingObject>> {
        let (scene, objects) = (&self.scene, &self.objects);
        let edits =
            || patch.iter().flat_map(|patch| &patch.edits).filter(|edit| !matches!(edit.kind, EditKind::Move(_)));
        let replaced = unchanged.iter().copied().chain(edits().filter_map(|edit| edit.id()));
        let cost_of_others = replaced.fold(objects.cost, |cost, id| cost - objects[id].cost);
        let kept = unchanged.iter().map(|&id| ObjectRequest {
            name: scene.name(id),
            settings: scene.object(id),
            previous: objects.get(id),
        });
        let edited = edits().filter(|edit| !matches!(edit.kind, EditKind::Remove(_))).map(|edit| ObjectRequest {
            name: &edit.name,
            settings: edit.preview(scene),
            previous: edit.id().map(|id| &objects[id]),
        });
        let mut resolver = ObjectResolver {
            catalogue: &scene.catalogue,
            custom_effects: custom_effects.unwrap_or(&self.custom_effects),
            features: &self.features,
            library: &mut self.library,
            batches: &mut self.batches,
            clip_start,
        };
        resolver.resolve_all(kept.chain(edited), cost_of_others)
    }

    /// Brings the objects in line with a patch that the document has taken. `pending` is in the order of `resolve`.
    fn reconcile(
        &mut self,
        edits: &[(EditKind, bool)],
        added: Vec<ObjectId>,
        affected: Vec<ObjectId>,
        pending: Vec<PendingObject>,
    ) {
        let mut loses_selected = false;
        for &(kind, _) in edits {
            if let EditKind::Remove(id) = kind {
                loses_selected |= self.objects[id].is_selected;
                self.remove_object(id);
            }
        }
        let (mut added, mut pending) = (added.into_iter(), pending.into_iter());
        let history = History::Keep { time: self.time() };
        for (id, object) in affected.into_iter().zip(&mut pending) {
            self.insert_object(id, object, history);
        }
        for &(kind, sets_pose) in edits {
            let id = match kind {
                EditKind::Remove(_) => continue,
                EditKind::Add => added.next().expect("each addition has an id"),
                EditKind::Move(id) | EditKind::Change(id) => id,
            };
            if sets_pose {
                self.driving.stop(id);
            }
            if kind != EditKind::Move(id) {
                self.insert_object(id, pending.next().expect("each addition and change was resolved"), history);
            } else if sets_pose {
                self.follow_pose(id);
            }
        }
        self.drop_lost_hover();
        if loses_selected {
            self.selection.drop_removed(&self.objects);
            self.events.push(Event::Select(self.selection()));
        }
    }

    fn insert_object(&mut self, id: ObjectId, mut pending: PendingObject, history: History) {
        if let Some(warning) = pending.warning.take().filter(|warning| !self.warned.contains(&warning.fault))
            && self.warned.len() < MAX_NAME_WARNINGS
        {
            self.events.push(Event::Warning(warning.report()));
            self.warned.push(warning.fault);
        }
        // An object that is driving keeps its live pose when it is rebuilt.
        if self.driving.is_driving(id) {
            let object = &mut pending.object;
            object.placement = Placement { scale: object.placement.scale, ..self.objects[id].placement };
            object.transform = object.placement.transform();
        }
        self.objects.insert(id, pending, history, &mut self.batches, &mut self.library);
        self.driving.forget_ground();
        self.ease(id, 0.0);
    }

    fn remove_object(&mut self, id: ObjectId) {
        self.objects.remove(id, &mut self.batches, &mut self.library);
        self.driving.stop(id);
        self.driving.forget_ground();
        for feature in &mut self.features {
            feature.object_changed(id, None, &mut self.batches);
        }
    }

    /// Rebuilds objects from the document, all or none.
    fn rebuild(&mut self, ids: &[ObjectId], custom_effects: Option<&CustomEffects>, history: History) -> Result {
        let clip_start = if let History::Keep { time } = history { time } else { 0.0 };
        for (&id, pending) in ids.iter().zip(self.resolve(None, ids, custom_effects, clip_start)?) {
            self.insert_object(id, pending, history);
        }
        self.drop_lost_hover();
        Ok(())
    }

    fn objects_where(&self, test: impl Fn(&Object) -> bool) -> Vec<ObjectId> {
        self.objects.iter().filter(|(_, object)| test(object)).map(|(id, _)| id).collect()
    }

    /// A change to the document that the world itself makes.
    fn apply_own_patch(&mut self, patch: Value, source: ChangeSource) {
        let text = patch.to_string();
        let event = match self.update(patch) {
            Ok(inverse) => Event::Change(Change { patch: text, inverse: inverse.into_json().to_string(), source }),
            Err(error) => Event::Error(error.report()),
        };
        self.events.push(event);
    }

    /// Supplies what an `Event::Want` asked for, or a new version of it.
    pub fn provide(&mut self, source: &str, asset: Asset) -> Result {
        let Some(id) = self.library.find(asset.kind(), source) else { return Ok(()) };
        let before = self.library.replace(id, Some(asset));
        let users: Vec<ObjectId> = self.library.users(id).iter().copied().collect();
        self.rebuild(&users, None, History::Keep { time: self.time() }).inspect_err(|_| {
            self.library.replace(id, before);
        })
    }

    /// The effect that an `Event::Compile` was about, unless its source has been replaced since.
    pub fn effect_to_compile(&self, revision: u32) -> Option<&Rc<Effect>> {
        self.custom_effects.awaiting(revision)
    }

    /// The page has found that this effect compiles.
    pub fn compiled(&mut self, revision: u32) -> Result {
        let Some((after, id)) = self.custom_effects.with_compiled(revision) else { return Ok(()) };
        let users = self.objects_where(|object| object.custom_effects.contains(&id));
        self.rebuild(&users, Some(&after), History::Keep { time: self.time() })?;
        self.custom_effects = after;
        Ok(())
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        self.events.extend(self.library.take_requests().into_iter().map(Event::Want));
        std::mem::take(&mut self.events)
    }
}

/// Time and driving.
impl World {
    pub fn time(&self) -> f64 {
        self.clock.now()
    }

    /// Moves the clock on by `seconds`, and the camera by `real_seconds`. While `paused`, transitions end at once.
    pub fn advance(&mut self, seconds: f64, real_seconds: f32, paused: bool) -> Result {
        self.clock.advance(seconds)?;
        if seconds > 0.0 {
            for id in self.driving.advance(seconds as f32, &mut self.objects, &mut self.batches) {
                self.finish_drive(id);
                self.events.push(Event::Arrive { object: self.scene.name(id).clone() });
            }
        }
        self.ease_all(if paused { 1.0 } else { seconds as f32 / TRANSITION_SECONDS });
        if self.camera.advance(real_seconds) {
            self.apply_own_patch(json!({ "camera": camera_json(self.camera.orbit) }), ChangeSource::Camera);
        }
        Ok(())
    }

    /// After it, the picture depends on the document and the time alone.
    pub fn seek(&mut self, time: f64) -> Result {
        self.clock = Clock::at(time)?;
        self.driving = Driving::default();
        self.features.iter_mut().for_each(|feature| feature.rewind());
        let result = self.rebuild(&self.objects_where(Object::has_history), None, History::Forget);
        self.ease_all(1.0);
        result
    }

    /// Whether the picture changes as the clock runs.
    pub fn is_animated(&self) -> bool {
        let is_busy = !self.driving.is_idle() || !self.easing.is_empty();
        is_busy || self.features.iter().any(|feature| feature.is_animated()) || self.batches.is_animated()
    }

    /// Sends an object to a point, or stops it.
    pub fn move_to(&mut self, object: &str, goal: Option<Vec3>) -> Result {
        let id = self.scene.find(object)?;
        match goal {
            Some(goal) => self.driving.send(id, goal.xz(), &self.objects),
            None if self.driving.is_driving(id) => self.finish_drive(id),
            None => {}
        }
        Ok(())
    }

    /// Ends a drive, and writes where it ended into the document.
    fn finish_drive(&mut self, id: ObjectId) {
        self.driving.stop(id);
        let (name, object) = (self.scene.name(id).to_string(), &self.objects[id]);
        let pose = object.placement.pose_json(object.length());
        self.apply_own_patch(json!({ "objects": { name: pose } }), ChangeSource::Drive);
    }

    pub fn height_at(&mut self, spot: Vec2) -> Option<f32> {
        self.driving.height_at(&self.objects, &self.batches, spot)
    }
}

/// Hover, clicks and selection.
impl World {
    /// What a pick would give in the middle of an object or a part.
    pub fn pixel_on(&self, object: &str, part: Option<&str>) -> Result<PickedPixel> {
        let id = self.scene.find(object)?;
        Ok(inspect::pixel_on(id, &self.objects[id], part, self.bounds_of(object, part)?.center()))
    }

    pub fn hit(&self, pixel: &PickedPixel) -> Option<HitReport> {
        self.report(Hit::new(pixel, &self.objects))
    }

    pub fn hovered(&self) -> Option<HitReport> {
        self.report(self.hovered)
    }

    fn report(&self, hit: Option<Hit>) -> Option<HitReport> {
        hit?.report(&self.scene, &self.objects)
    }

    /// True if the picture may change.
    pub fn hover(&mut self, pixel: &PickedPixel) -> bool {
        let hit = Hit::new(pixel, &self.objects);
        let before = std::mem::replace(&mut self.hovered, hit);
        if before.map(|hit| hit.identity()) == hit.map(|hit| hit.identity()) {
            let instance = hit.and_then(|hit| self.objects.instance(hit.primitive));
            let is_followed = instance.is_some_and(|it| self.features.iter().any(|f| f.follows_pointer(it)));
            return is_followed && before.map(|hit| hit.point) != hit.map(|hit| hit.point);
        }
        self.easing.extend([before, hit].iter().flatten().map(|hit| hit.primitive.object));
        let (old, new) = (self.report(before), self.report(hit));
        if !matches!((&old, &new), (Some(old), Some(new)) if old.object == new.object && old.part == new.part) {
            self.events.push(Event::Hover(new));
        }
        true
    }

    fn drop_lost_hover(&mut self) {
        if self.hovered.is_some_and(|hit| !hit.is_current(&self.objects)) {
            self.hover(&PickedPixel::default());
        }
    }

    /// A click selects, unless a feature takes it.
    pub fn click(&mut self, pixel: &PickedPixel, adding: bool) {
        let hit = Hit::new(pixel, &self.objects);
        if let Some(hit) = &hit {
            let (object, time) = (&self.objects[hit.primitive.object], self.time());
            if self.features.iter_mut().any(|feature| feature.click(hit, object, time)) {
                return self.driving.send_group(&self.selection.ids, hit.point, &self.objects);
            }
        }
        self.select_ids(self.selection.after_click(hit.map(|hit| hit.primitive.object), adding));
    }

    /// Plays an object's effect of this kind at a point, whatever its `when`, and orders the selection there.
    pub fn spawn(&mut self, kind: Kind, name: &str, point: Vec3) -> Result {
        let (id, time) = (self.scene.find(name)?, self.time());
        let object = &self.objects[id];
        let hosts = object.visible().filter(|(_, instance)| instance.has_feature(kind)).map(|(index, _)| index);
        let Some((index, normal)) = inspect::nearest_surface(object, hosts, point) else {
            return Err(Fault::MissingEffect(kind.name()).at(name).under("objects"));
        };
        for feature in self.features.iter_mut().filter(|feature| feature.kind() == kind) {
            feature.spawn(PrimitiveId { object: id, index }, object, point, normal, time);
        }
        self.driving.send_group(&self.selection.ids, point, &self.objects);
        Ok(())
    }

    pub fn selection(&self) -> Vec<Rc<str>> {
        self.selection.names(&self.scene)
    }

    pub fn select(&mut self, names: &[impl AsRef<str>]) -> Result {
        let ids = names.iter().map(|name| self.scene.find(name.as_ref())).collect::<Result<_>>()?;
        self.select_ids(ids);
        Ok(())
    }

    fn select_ids(&mut self, ids: ObjectSet) {
        if let Some(before) = self.selection.replace(ids, &mut self.objects) {
            self.easing.extend(before.iter().chain(&self.selection.ids).copied());
            self.events.push(Event::Select(self.selection()));
        }
    }

    fn ease_all(&mut self, step: f32) {
        for id in std::mem::take(&mut self.easing) {
            self.ease(id, step);
        }
    }

    /// Moves an object's transitions on by `step`, and tells the features.
    fn ease(&mut self, id: ObjectId, step: f32) {
        let hovered = self.hovered.filter(|hit| hit.primitive.object == id && hit.is_current(&self.objects));
        let Some(object) = self.objects.get_mut(id) else { return };
        if ease(object, hovered.map(|hit| hit.primitive.index), step, &mut self.batches) {
            self.easing.insert(id);
        }
        for feature in &mut self.features {
            feature.object_changed(id, Some(object), &mut self.batches);
        }
    }
}

/// The camera and frames.
impl World {
    /// Of an object or a part: in the world, in its present pose.
    pub fn bounds_of(&self, object: &str, part: Option<&str>) -> Result<Bounds> {
        let object = self.object(object)?;
        inspect::bounds_of(object, part, Playhead::of(object, &self.batches, self.time()))
    }

    pub fn project(&self, point: Vec3, viewport: Viewport) -> Projection {
        Projection::of(point, &self.camera.orbit.uniform(viewport))
    }

    /// Frames all objects, for the camera's values that the document leaves out.
    pub fn frame_objects(&mut self, aspect: f32) {
        self.camera.frame(&self.scene, self.objects.framing_bounds(), aspect);
    }

    /// The present camera, moved so that one object fills the picture.
    pub fn camera_for(&self, object: &str, aspect: f32) -> Result<Orbit> {
        let (bounds, orbit) = (self.bounds_of(object, None)?, self.camera.orbit);
        let target = bounds.center();
        Ok(if bounds.is_empty() {
            orbit
        } else {
            Orbit { target, distance: orbit.distance_to_show(bounds, target, aspect), ..orbit }
        })
    }

    /// Each feature's render passes, for a new renderer.
    pub fn feature_passes(&self) -> Vec<Box<dyn FeaturePasses>> {
        self.features.iter().filter_map(|feature| feature.passes()).collect()
    }

    pub fn frame(&mut self, viewport: Viewport) -> Frame<'_> {
        let settings = self.begin_frame(viewport);
        let mut frame = Frame::new(&mut self.batches, &settings);
        let view = FeatureView { objects: &self.objects, hovered: self.hovered, time: settings.time };
        for feature in &mut self.features {
            feature.plan(&view, &mut frame);
        }
        frame
    }

    /// A frame of the one pixel at `point`.
    pub fn pick_frame(&mut self, viewport: Viewport, point: Vec2) -> Frame<'_> {
        let settings = self.begin_frame(viewport);
        Frame::for_pick(&mut self.batches, &settings, point)
    }

    fn begin_frame(&mut self, viewport: Viewport) -> FrameSettings {
        let (time, settings) = (self.time(), self.scene.settings());
        for feature in &mut self.features {
            feature.update(&self.objects, &mut self.batches, time);
        }
        // Not at each patch, so that a file which one patch drops and the next names again is not fetched twice.
        self.events.extend(self.library.remove_unused().into_iter().map(Event::Release));
        let background = match settings.background.as_deref() {
            Some("transparent") => Background::Transparent,
            other => other.and_then(parse_color).map_or(Background::Sky, Background::Color),
        };
        let sun = Sun::new(&Values::defaults(&self.scene.catalogue.sun).with(&settings.sun));
        FrameSettings { viewport, orbit: self.camera.orbit, sun, background, time, debug: self.debug }
    }
}

fn left_out(error: &Error) -> ErrorReport {
    ErrorReport { message: format!("{} It was left out.", error.fault), ..error.report() }
}
