//! Works out how one primitive of an object looks: its batch's `Look`, and its instance's record.

use super::actor::{Actor, MarkerStyle, Piece, Trigger};
use super::custom::Custom;
use super::library::{Asset, Entry, Library, Medium, Resource};
use crate::effect::{Effect, ImageState, Kind, Layer, Values, decimal};
use crate::error::{Error, Result};
use crate::frame::{Image, Listed, Look, record};
use crate::json::Json;
use crate::model::Primitive;
use crate::scene::{Scene, When};
use crate::text::{concat, digits};
use std::rc::Rc;

/// The default limit of 16, less the shadow map and the grabbed colour and depth.
pub const MOST_IMAGES: usize = 13;

/// CSS pixels that a glow reaches beyond its line.
const GLOW_REACH: f32 = 24.0;

/// A look with an instance's record for it.
#[derive(Default)]
pub struct Outfit {
    pub look: Look,
    pub record: Vec<u32>,
    /// Image slots that name something, loaded or not.
    images_named: usize,
}

#[derive(Default)]
pub struct Plan {
    pub outfit: Outfit,
    pub piece: Piece,
    /// The look of the piece's markers.
    pub marker: Option<Look>,
    /// Blades of grass to a square metre.
    pub density: f32,
}

pub struct Dresser<'a> {
    pub scene: &'a Scene,
    pub library: &'a mut Library,
    pub custom: &'a [Custom],
    pub object: &'a Json,
    /// What the object's slots showed before.
    pub shown_before: &'a [(String, Resource)],
    pub shown: Vec<(String, Resource)>,
    pub entries: Vec<Rc<Entry>>,
    pub uses_custom: bool,
    /// The one being dressed.
    pub primitive: usize,
}

impl Dresser<'_> {
    /// What `source` names; until that is ready, what the slot showed before.
    fn resolve(&mut self, medium: Medium, source: &str, slot: &[&str]) -> Option<Resource> {
        let entry = self.library.entry(medium, source);
        let slot = concat(slot);
        let before = || self.shown_before.iter().find(|shown| shown.0 == slot).map(|shown| shown.1.clone());
        let resource = entry.value.borrow().clone().or_else(before);
        if !self.entries.iter().any(|held| Rc::ptr_eq(held, &entry)) {
            self.entries.push(entry);
        }
        self.shown.extend(resource.clone().map(|resource| (slot, resource)));
        resource
    }

    pub fn model(&mut self, source: &str, slot: &str) -> Option<Rc<Asset>> {
        match self.resolve(Medium::Model, source, &[slot]) {
            Some(Resource::Model(asset)) => Some(asset),
            _ => None,
        }
    }

    fn image(&mut self, source: &str, asset: &Asset, id: &str, param: &str) -> Option<Rc<Image>> {
        if let Some(number) = source.strip_prefix('#') {
            return asset.images.get(decimal(number)? as usize).cloned();
        }
        match self.resolve(Medium::Image, source, &[&digits(self.primitive), id, ".", param]) {
            Some(Resource::Image(image)) => Some(image),
            _ => None,
        }
    }

    /// Puts an effect on top of an outfit's stack. True if it changes with time.
    fn wear(&mut self, outfit: &mut Outfit, id: &str, effect: &Rc<Effect>, values: Values, asset: &Asset) -> bool {
        if outfit.record.is_empty() {
            outfit.record.resize(record::MATERIAL * 4, 0);
        }
        for param in effect.images() {
            let source = values.value(param).text().filter(|source| *source != "none");
            // The model's own image stands in for one that is missing or on its way.
            let mut image = None;
            for source in source.into_iter().chain(source.and_then(|_| values.inherited.get(&param.name).text())) {
                image = image.or_else(|| self.image(source, asset, id, &param.name));
            }
            outfit.images_named += usize::from(source.is_some());
            outfit.look.stack.images.push(ImageState {
                present: image.is_some(),
                chosen: values.set.has(&param.name),
                alpha_varies: image.as_ref().is_some_and(|image| image.alpha_varies),
            });
            outfit.look.images.extend(image.map(|image| (image, param.srgb)));
        }
        outfit.look.stack.effects.push(effect.clone());
        outfit.look.stack.traits.cuts |= effect.cuts;
        outfit.look.stack.traits.refracts |= effect.reads_color;
        values.pack(&mut outfit.record)
    }

    fn wear_material(&mut self, outfit: &mut Outfit, set: &Json, primitive: &Primitive, asset: &Asset) {
        // The model's own factors would cancel a map that the user gives.
        let mut inherited = primitive.material.clone();
        if set.has("metallicRoughnessMap") || set.has("metallicSmoothnessMap") {
            let replaced = ("metallicRoughnessMap", Json::Null);
            inherited.merge(&Json::map([("metallic", 1.0.into()), ("roughness", 1.0.into()), replaced]));
        }
        if set.has("emissiveMap") {
            inherited.merge(&Json::map([("emissive", "fff".into())]));
        }
        // With one of the two layouts, every other slot of every built-in effect can be filled at once.
        let mut set = set.clone();
        if set.get("metallicSmoothnessMap").text().is_some_and(|source| source != "none") {
            set.merge(&Json::map([("metallicRoughnessMap", Json::Null)]));
        }
        let (effect, set) = (&self.scene.catalogue.material, &set);
        let values = Values { effect, set, inherited: &inherited };
        self.wear(outfit, "material", effect, values, asset);

        let opacity_map = set.get("opacityMap").text().is_some_and(|source| source != "none");
        let (faded, cut) = (values.number("opacity") < 1.0, values.number("alphaCutoff") > 0.0);
        let traits = &mut outfit.look.stack.traits;
        traits.cuts = cut;
        traits.blends = primitive.blend || faded || opacity_map && !cut;
        // With an opacity map, or on a model that is merely faded, the map's alpha stays free for a team mask.
        traits.map_is_opacity = !opacity_map && (primitive.blend || cut || faded && set.has("map"));
    }

    /// None where the primitive is hidden.
    pub fn plan(&mut self, actor: &Actor, index: usize, bounds: crate::model::Bounds) -> Result<Option<Plan>> {
        let (asset, object) = (&*actor.asset, self.object);
        let primitive = &asset.model.primitives[index];
        self.primitive = index;
        let (merged, overrides) = with_parts(object, primitive);
        let settings = merged.or(object);
        if !settings.get("visible").flag(true) || primitive.mesh.indices.is_empty() {
            return Ok(None);
        }

        let mut plan = Plan::default();
        let Plan { outfit, piece, marker, density } = &mut plan;
        self.wear_material(outfit, settings.get("material"), primitive, asset);
        record::row(&mut outfit.record, record::IDENTITY)[2] = settings.get("pickable").flag(true).into();
        outfit.look.casts_shadow = true;
        piece.bounds = bounds;
        let size = (bounds.with(glam::Vec3::ZERO).size() * actor.placement.scale).length();
        let mut subdivide = false;

        let built_in = self.scene.catalogue.effects.iter().map(|(id, effect)| (*id, Some(effect)));
        let custom = self.custom.iter().map(|custom| (custom.id.as_str(), custom.good.as_ref()));
        for (place, (id, effect)) in built_in.chain(custom).enumerate() {
            let set = settings.get("effects").get(id);
            let names = set.get("parts").items();
            let listed = primitive.names().filter(|own| names.iter().any(|name| name.text() == Some(own))).last();
            if set.is_null() || When::of(set) == When::Never || listed.is_none() && set.has("parts") {
                continue;
            }
            if let Some(custom) = self.scene.custom.iter().find(|custom| custom.id == id) {
                self.uses_custom = true;
                // The limit is for the source in the document, which may still be compiling.
                let count =
                    |effect: &Rc<Effect>| effect.images().filter(|p| set.has(&p.name) || !p.default.is_null()).count();
                let latest = custom.effect.as_ref().map_or(0, count);
                outfit.images_named += latest.saturating_sub(effect.map_or(0, count));
            }
            let Some(effect) = effect else { continue };
            let values = Values::new(effect, set);
            let overriding = overrides.iter().rev().find(|part| part.1.get("effects").has(id)).map(|part| &part.0);
            let part = listed.or(overriding).cloned();
            let mut trigger = Trigger { effect: place, when: When::of(set), part, word: None, level: 0.0 };
            match effect.kind {
                Kind::Marker => {
                    let (look, style) = self.marker(id, effect, values);
                    (*marker, piece.marker) = (Some(look), Some(Box::new(style)));
                    continue;
                }
                Kind::Outline => piece.outline = Some(Box::new(outline(values))),
                Kind::Surface | Kind::Grass => {
                    trigger.word = Some(outfit.record.len());
                    piece.animated |= self.wear(outfit, id, effect, values, asset);
                    let (reach, layer) = (values.reach(size).abs(), values.layer());
                    piece.reach += reach;
                    subdivide |= effect.subdivide && reach > 0.0;
                    outfit.look.casts_shadow &= values.casts_shadow();
                    if layer > outfit.look.layer {
                        outfit.look.layer = layer;
                    }
                    if effect.kind == Kind::Grass {
                        *density = values.number("density");
                    }
                }
            }
            if trigger.when != When::Always || trigger.word.is_none() {
                piece.triggers.push(trigger);
            }
        }
        // The built-in slots are one more than fit, and the material's last, its occlusion, shows least.
        let occlusion = self.scene.catalogue.material.images().count() - 1;
        let Look { stack, images, .. } = &mut outfit.look;
        let source = settings.get("material").get("occlusionMap").or(primitive.material.get("occlusionMap")).text();
        if outfit.images_named > MOST_IMAGES && source.is_some_and(|source| source != "none") {
            outfit.images_named -= 1;
            if std::mem::take(&mut stack.images[occlusion].present) {
                images.remove(stack.images[..occlusion].iter().filter(|image| image.present).count());
            }
        }
        if outfit.images_named > MOST_IMAGES {
            return Err(Error::limit(
                "16 textures in a stack of effects, 3 of them the renderer's",
                "Use fewer images",
            ));
        }

        let look = &mut outfit.look;
        let fine = subdivide
            .then(|| asset.facts[index].fine.get_or_init(|| primitive.mesh.subdivided(asset.facts.len()).map(Rc::new)));
        look.mesh = fine.and_then(Option::as_ref).unwrap_or(&primitive.mesh).clone();
        look.poses = asset.model.poses.clone();
        look.sampling = primitive.sampling;
        look.two_sided = primitive.two_sided;
        look.mirrored = actor.placement.scale.element_product() < 0.0;
        look.stack.traits.rigged = look.mesh.rig.is_some();
        look.stack.traits.flat = look.mesh.flat;
        if look.stack.traits.blends && look.layer == Layer::Opaque {
            look.layer = Layer::Blend;
        }
        look.stack.traits.blends = look.layer != Layer::Opaque;
        // A second shader pays only where pixels are dear.
        look.stack.traits.steady = look.layer == Layer::Water && piece.triggers.iter().all(|own| own.word.is_none());
        Ok(Some(plan))
    }

    /// A marker is an instance of the built-in strips, with the effect as an ordinary surface effect.
    fn marker(&mut self, id: &str, effect: &Rc<Effect>, values: Values) -> (Look, MarkerStyle) {
        let asset = self.model("arrows", id).unwrap_or_default();
        let primitive = &asset.model.primitives[0];
        let mut outfit = Outfit::default();
        self.wear_material(&mut outfit, &Json::Null, primitive, &asset);
        self.wear(&mut outfit, id, effect, values, &asset);
        outfit.look.mesh = primitive.mesh.clone();
        outfit.look.two_sided = true;
        let duration = if values.number("loop") != 0.0 { f32::INFINITY } else { values.number("duration") };
        let span: f32 = ["length", "height", "period"].iter().map(|name| values.number(name).abs()).sum();
        let style = MarkerStyle {
            _look: None,
            batch: 0,
            record: outfit.record,
            duration: duration.into(),
            radius: values.number("size") * (span + 1.0),
            beacon: values.number("beacon") != 0.0,
            needs_selection: When::of(values.set) == When::Selected,
        };
        (outfit.look, style)
    }
}

/// The object's settings with the entries of `parts` that name this primitive laid over them, and those entries.
/// `Null` where there are none.
fn with_parts<'a>(object: &'a Json, primitive: &Primitive) -> (Json, Vec<&'a (String, Json)>) {
    let parts = object.get("parts").entries();
    let named = |name: &String| parts.iter().find(|part| part.0 == *name);
    let overrides: Vec<_> = primitive.names().filter_map(named).collect();
    let mut merged = Json::Null;
    if !overrides.is_empty() {
        merged = Json::Map(object.entries().iter().filter(|entry| entry.0 != "parts").cloned().collect());
        for (_, part) in &overrides {
            merged.merge(part);
        }
        // An effect that a part sets for itself applies there, whatever list of parts the object gives it.
        for (_, part) in &overrides {
            for (id, set) in part.get("effects").entries() {
                let own_list = Json::map([("parts", set.get("parts").clone())]);
                merged.merge(&Json::map([("effects", Json::map([(id, own_list)]))]));
            }
        }
    }
    (merged, overrides)
}

/// In CSS pixels.
fn outline(values: Values) -> Listed {
    let is_hull = values.number("mode") != 0.0;
    let (width, glow) = (if is_hull { 0.0 } else { values.number("width") }, values.number("glow"));
    Listed {
        color: values.vector("color"),
        hull: if is_hull { values.number("thickness") } else { 0.0 },
        width,
        reach: width + if glow > 0.0 { GLOW_REACH } else { 0.0 },
        glow,
        hidden: [0.0, 0.3, 1.0][values.number("occluded") as usize],
        ..Listed::default()
    }
}
