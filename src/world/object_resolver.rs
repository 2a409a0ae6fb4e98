//! Works out how an object of the document is drawn, without yet changing anything that is in play.

use super::custom_effects::{CustomEffectState, CustomEffects};
use super::feature::{Feature, FeatureTarget};
use super::instance::{InstanceState, Transition};
use super::library::Library;
use super::material_resolver::{MaterialResolver, ResolvedInstance, Subject};
use super::object::{AssetSlot, Cost, Object};
use super::objects::{PendingInstance, PendingObject};
use super::placement::Placement;
use crate::assets::{Bounds, Clip, ModelAsset};
use crate::effect::{Catalogue, Effect, Layer, Phase, Values};
use crate::error::{Error, Fault, Result, check_limit, check_name};
use crate::frame::{Batches, record};
use crate::limits::Limit;
use crate::scene::{ClipSettings, EffectSettings, SceneObject, When};
use glam::{Vec3, Vec4};
use std::rc::Rc;

/// Models that are ground without being told so.
const TERRAIN_MODELS: [&str; 3] = ["plane", "terrain", "valley"];

pub struct ObjectResolver<'a> {
    pub catalogue: &'a Catalogue,
    pub custom_effects: &'a CustomEffects,
    pub features: &'a [Box<dyn Feature>],
    pub library: &'a mut Library,
    pub batches: &'a mut Batches,
    /// When a clip that plays once begins.
    pub clip_start: f64,
}

/// An object of the document, and the one in play that it replaces.
pub struct ObjectRequest<'a> {
    pub name: &'a str,
    pub settings: SceneObject,
    pub previous: Option<&'a Object>,
}

impl ObjectResolver<'_> {
    /// Resolves all of the objects or none. `others` is the cost of those that stay as they are.
    pub fn resolve_all<'a>(
        &mut self,
        requests: impl Iterator<Item = ObjectRequest<'a>>,
        others: Cost,
    ) -> Result<Vec<PendingObject>> {
        let (mut total, mut pending) = (others, Vec::new());
        for request in requests {
            let resolved = self.resolve(&request).map_err(|error| error.in_object(request.name))?;
            total = total + resolved.object.cost;
            check_cost(total)?;
            pending.push(resolved);
        }
        if pending.is_empty() {
            return Ok(pending);
        }
        let assets = pending.iter().flat_map(|pending| &pending.object.assets).map(|used| used.id);
        check_cost(Cost { bytes: total.bytes + self.library.gpu_bytes(assets) as f64, ..total })?;
        Ok(pending)
    }

    fn resolve(&mut self, ObjectRequest { name, settings, previous }: &ObjectRequest) -> Result<PendingObject> {
        let previous = previous.map_or(&[][..], |object| &object.assets);
        let mut materials =
            MaterialResolver { catalogue: self.catalogue, library: self.library, previous, assets: Vec::new() };
        let loaded = materials.model(&settings.model, AssetSlot::Model);
        // The names depend on the model, which may arrive later, so a wrong one cannot refuse the patch.
        let warning = loaded.as_ref().and_then(|model| check_names(settings, model).err());
        let model = loaded.unwrap_or_else(|| materials.built_in_model("box"));
        let (clips, animation) = (&model.model.clips, settings.clip());
        let is_named = |clip: &Clip, wanted: &ClipSettings| wanted.clip.as_ref().is_none_or(|name| *name == clip.name);
        let placement = Placement::new(settings.pose, settings.scale());
        let mut object = Object {
            generation: 0,
            placement,
            transform: placement.transform(),
            fit: fit(model.bounds, settings.fit),
            instances: Vec::new(),
            is_selected: false,
            assets: Vec::new(),
            custom_effects: Vec::new(),
            clip: animation.as_ref().and_then(|wanted| clips.iter().position(|clip| is_named(clip, wanted))),
            travel: Default::default(),
            has_shifted_phase: false,
            drive_speed: settings.drive_speed.unwrap_or(0.0),
            is_terrain: TERRAIN_MODELS.contains(&settings.model.as_str()),
            cost: model_cost(&model, settings),
            model: model.clone(),
        };

        let mut instances = Vec::with_capacity(model.model.primitives.len());
        for (index, primitive) in model.model.primitives.iter().enumerate() {
            let clip = object.clip.map(|clip| &clips[clip]).filter(|_| primitive.mesh.rig.is_some());
            let bounds = clip.map_or(primitive.mesh.bounds, |clip| clip.bounds).transformed(&object.model_from_mesh());
            let resolver = PrimitiveResolver {
                materials: &mut materials,
                object: &mut object,
                settings,
                index,
                is_always_see_through: false,
            };
            let Some((mut resolved, mut state)) = resolver.resolve(bounds, self.custom_effects, self.features)? else {
                instances.push(None);
                continue;
            };
            if let (Some(clip), Some(animation)) = (clip, &animation) {
                let rate = animation.speed.unwrap_or(1.0) / f64::from(clip.duration.max(1e-3));
                let loops = animation.loops.unwrap_or(true);
                let age = if loops { Phase::new(rate) } else { Phase::starting_at(rate, self.clip_start) };
                record::set_age(&mut resolved.record, age);
                record::set_clip(&mut resolved.record, clip, loops);
                state.is_animated |= rate != 0.0;
                object.has_shifted_phase |= age.is_anchored();
            }
            object.cost.triangles += (resolved.key.mesh.triangles() - primitive.mesh.triangles()) as f64;
            object.cost.bytes += size_of_val(&*resolved.record).saturating_sub(record::TYPICAL_BYTES) as f64;
            object.cost.blades += state.attachments.iter().map(|(_, attachment)| attachment.blades).sum::<f64>();
            instances.push(Some(PendingInstance {
                key: self.batches.intern(resolved.key),
                record: resolved.record,
                state,
            }));
        }
        object.assets = materials.assets;
        object.assets.shrink_to_fit();
        Ok(PendingObject { object: Box::new(object), instances, warning: warning.map(|error| error.in_object(name)) })
    }
}

struct PrimitiveResolver<'a, 'b> {
    materials: &'a mut MaterialResolver<'b>,
    object: &'a mut Object,
    settings: &'a SceneObject,
    index: usize,
    /// An effect that waits for no trigger puts it in a see-through layer.
    is_always_see_through: bool,
}

impl PrimitiveResolver<'_, '_> {
    /// None where the primitive is hidden. `bounds` are in model space.
    fn resolve(
        mut self,
        bounds: Bounds,
        custom_effects: &CustomEffects,
        features: &[Box<dyn Feature>],
    ) -> Result<Option<(ResolvedInstance, InstanceState)>> {
        let model = self.object.model.clone();
        let (subject, primitive) =
            (Subject { model: &model, primitive: self.index }, &model.model.primitives[self.index]);
        let part = self.settings.part_for(primitive);
        if part.visible == Some(false) || primitive.mesh.indices.is_empty() {
            return Ok(None);
        }
        let mut resolved = self.materials.resolve_material(subject, &part.material);
        record::set_pickable(&mut resolved.record, part.pickable.unwrap_or(true));
        resolved.key.casts_shadow = true;
        resolved.key.mirrored = self.object.placement.scale.element_product() < 0.0;
        let mut state = InstanceState { bounds, ..InstanceState::default() };

        let applied = |id: &str| part.effects.get(id).filter(|settings| settings.applies_to(primitive));
        for (id, effect) in &self.materials.catalogue.effects {
            if let Some(settings) = applied(id) {
                self.apply(id, effect, settings, features, &mut resolved, &mut state);
            }
        }
        for custom in &custom_effects.all {
            let Some(settings) = applied(&custom.id) else { continue };
            if !self.object.custom_effects.contains(&custom.id) {
                self.object.custom_effects.push(custom.id.clone());
            }
            resolved.named_images += images_yet_to_compile(custom, settings);
            if let Some(effect) = &custom.compiled {
                self.apply(&custom.id, effect, settings, features, &mut resolved, &mut state);
            }
        }
        resolved.fit_images()?;
        resolved.filter_opacity();

        let key = &mut resolved.key;
        let can_be_solid = !resolved.is_faded && !self.is_always_see_through;
        if key.stack.flags.blends {
            key.layer = key.layer.max(Layer::Blend);
        }
        key.stack.flags.blends = key.layer != Layer::Opaque;
        key.stack.flags.has_solid_parts = key.stack.flags.blends && can_be_solid;
        // A shader of its own pays only where each pixel costs much.
        key.stack.flags.always_on = key.layer == Layer::Water && state.transitions.iter().all(|own| own.word.is_none());
        Ok(Some((resolved, state)))
    }

    fn apply(
        &mut self,
        id: &Rc<str>,
        effect: &Rc<Effect>,
        settings: &EffectSettings,
        features: &[Box<dyn Feature>],
        resolved: &mut ResolvedInstance,
        state: &mut InstanceState,
    ) {
        let (object, primitive) = (&*self.object, self.index);
        let values = &Values::defaults(effect).with(&settings.params);
        let attachment = features.iter().find(|feature| feature.kind() == effect.kind).map(|feature| {
            let resolver = &mut *self.materials;
            feature.resolve(&mut FeatureTarget { object, primitive, values, settings, effect_id: id, resolver })
        });
        let word =
            attachment.as_ref().is_none_or(|attachment| attachment.shades_surface).then_some(resolved.record.len());
        state.attachments.extend(attachment.map(|attachment| (effect.kind, attachment)));
        if word.is_some() {
            let subject = Subject { model: &object.model, primitive };
            self.materials.push_effect(resolved, subject, id, values, &settings.params, None);
            let reach = values.reach((state.bounds.with(Vec3::ZERO).size() * object.placement.scale).length());
            state.reach += reach;
            state.is_animated |= values.is_animated();
            let (key, is_always_on) = (&mut resolved.key, settings.when.is_none_or(|when| when == When::Always));
            let (place, is_see_through) = (key.stack.effects.len() - 1, values.layer() != Layer::Opaque);
            if is_always_on {
                key.casts_shadow &= values.casts_shadow();
                self.is_always_see_through |= is_see_through;
            } else {
                key.stack.see_through_while_on.extend(is_see_through.then_some(place));
                key.stack.shadowless_while_on.extend((!values.casts_shadow()).then_some(place));
            }
            resolved.reads_map_alpha |= key.stack.flags.map_is_opacity
                && match self.materials.catalogue.effect(id) {
                    Some(_) => &**id == "teamColor" && values.choice("source") == "alpha",
                    None => effect.source.contains("map_alpha"),
                };
            resolved.key.layer = resolved.key.layer.max(values.layer());
            if effect.code.subdivide && reach > 0.0 {
                resolved.key.mesh = object.model.subdivided_mesh(primitive).clone().into();
            }
        }
        if let Some(when) = settings.when.filter(|when| *when != When::Always) {
            let primitive = &object.model.model.primitives[primitive];
            let overriding = || self.settings.overrides(primitive).rfind(|(_, part)| part.effects.contains_key(&**id));
            let part = settings.listed_name(primitive).or_else(|| Some(overriding()?.0)).map(String::from);
            state.transitions.push(Transition {
                effect: id.clone(),
                kind: effect.kind,
                when,
                part,
                word,
                progress: 0.0,
            });
        }
    }
}

/// The limit on images holds for the source in the document, which may name more than the version that has compiled.
fn images_yet_to_compile(custom: &CustomEffectState, settings: &EffectSettings) -> usize {
    let is_named =
        |param: &&crate::effect::Param| settings.params.contains_key(&*param.name) || !param.default.is_null();
    let count = |effect: &Option<Rc<Effect>>| effect.iter().flat_map(|effect| effect.images()).filter(is_named).count();
    count(&custom.latest).saturating_sub(count(&custom.compiled))
}

/// What an object costs before its effects.
fn model_cost(model: &ModelAsset, settings: &SceneObject) -> Cost {
    if settings.whole.visible == Some(false) && settings.parts.is_empty() {
        return Cost::default();
    }
    let bytes = model.model.primitives.len() * record::TYPICAL_BYTES;
    Cost { triangles: model.triangles as f64, blades: 0.0, bytes: bytes as f64 }
}

fn check_cost(cost: Cost) -> Result {
    check_limit(Limit::Triangles, cost.triangles as u64)?;
    check_limit(Limit::Blades, cost.blades as u64)?;
    Ok(check_limit(Limit::GpuBytes, cost.bytes as u64)?)
}

/// Fails on the first part or clip that an object names and its model lacks.
fn check_names(settings: &SceneObject, model: &ModelAsset) -> std::result::Result<(), Box<Error>> {
    if let Some(name) = settings.part_names().find(|name| !model.has_part(name)) {
        return Err(Fault::unknown("part", name, model.model.part_names()).into());
    }
    let Some(ClipSettings { clip: Some(name), .. }) = settings.clip() else { return Ok(()) };
    check_name("clip", &name, &model.model.clip_names()).map_err(|fault| fault.at("animation"))
}

/// The offset and the scale that centre a model on its base and make its longest side `length`.
fn fit(bounds: Bounds, length: Option<f32>) -> Vec4 {
    let Some(length) = length.filter(|_| !bounds.is_empty()) else { return Vec4::W };
    let scale = length / bounds.size().max_element().max(1e-20);
    (Vec3 { y: bounds.min.y, ..bounds.center() } * -scale).extend(scale)
}
