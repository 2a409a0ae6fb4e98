//! Resolves a material and effects into a batch key and an instance's record, and finds the images that they name.

use super::library::{Asset, AssetKind, Library};
use super::object::{AssetSlot, AssetUse};
use crate::assets::{Image, ImageRef, Material, Mipmaps, ModelAsset, Primitive};
use crate::effect::{Catalogue, ImageState, ParamValue, Params, Values, linear_from_srgb};
use crate::error::{Result, check_limit};
use crate::frame::{BatchImage, BatchKey, TextureSource, record};
use crate::limits::{Limit, MAX_STACK_IMAGES};
use glam::{Affine2, Vec3};
use std::rc::Rc;

pub struct ResolvedInstance {
    pub key: BatchKey,
    pub record: Vec<u32>,
    /// Image slots that name something, loaded or not.
    pub(super) named_images: usize,
    /// The material names an occlusion map.
    has_occlusion_map: bool,
    /// The opacity below which a map's texel is a hole, or 0.
    map_cutoff: f32,
    /// The material's `opacity` is below 1.
    pub(super) is_faded: bool,
    /// An effect may show what lies under the map's zero alpha, as a team mask does.
    pub(super) reads_map_alpha: bool,
}

/// Whose image a slot of the material shows.
#[derive(Clone, Copy, PartialEq)]
enum MapOrigin {
    User,
    /// Or nobody's, where the model has none.
    Model,
    /// The model has one, which is missing or was taken away.
    Lost,
}

/// Works for one object, and collects the assets that it uses.
pub(super) struct MaterialResolver<'a> {
    pub catalogue: &'a Catalogue,
    pub library: &'a mut Library,
    /// What the object showed before.
    pub previous: &'a [AssetUse],
    pub assets: Vec<AssetUse>,
}

/// One primitive of one model.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub model: &'a ModelAsset,
    pub primitive: usize,
}

impl MaterialResolver<'_> {
    /// What `source` names; until that is ready, what the slot showed before.
    fn asset(&mut self, kind: AssetKind, source: &str, slot: AssetSlot) -> Option<Asset> {
        let id = self.library.entry(kind, source);
        let before = || self.previous.iter().filter(|old| old.slot == slot).find_map(|old| old.shown.clone());
        let shown = self.library.asset(id).cloned().or_else(before);
        self.assets.push(AssetUse { slot, id, shown: shown.clone() });
        shown
    }

    pub fn model(&mut self, source: &str, slot: AssetSlot) -> Option<Rc<ModelAsset>> {
        match self.asset(AssetKind::Model, source, slot)? {
            Asset::Model(model) => Some(model),
            Asset::Image(_) => None,
        }
    }

    pub fn built_in_model(&mut self, name: &str) -> Rc<ModelAsset> {
        self.model(name, AssetSlot::BuiltInModel).expect("a built-in model is always ready")
    }

    fn image(&mut self, image: &ImageRef, model: &ModelAsset, slot: AssetSlot) -> Option<Rc<Image>> {
        match image {
            ImageRef::Own(index) => model.images.get(*index).cloned(),
            ImageRef::Named(source) => match self.asset(AssetKind::Image, source, slot)? {
                Asset::Image(image) => Some(image),
                Asset::Model(_) => None,
            },
        }
    }

    fn map_origin(&mut self, subject: Subject, slot: &str, values: &Values, own: &Values, set: &Params) -> MapOrigin {
        let mut shows = |values: &Values| {
            let ParamValue::Image(Some(image)) = values.get(slot) else { return false };
            let slot = AssetSlot::Image { primitive: subject.primitive, effect: "material".into(), param: slot.into() };
            self.image(image, subject.model, slot).is_some()
        };
        if set.contains_key(slot) && shows(values) {
            MapOrigin::User
        } else if !own.has_image(slot) || values.has_image(slot) && shows(own) {
            MapOrigin::Model
        } else {
            MapOrigin::Lost
        }
    }

    /// Starts a stack with the primitive's material, and what the document `set`s of it.
    pub fn resolve_material(&mut self, subject: Subject, set: &Params) -> ResolvedInstance {
        let primitive = &subject.model.model.primitives[subject.primitive];
        let own = model_material(self.catalogue, &primitive.material);
        let mut values = own.clone().with(set);
        // With only one of the two layouts, every other slot of every built-in effect can be filled at once.
        if values.has_image("metallicSmoothnessMap") {
            values.set("metallicRoughnessMap", ParamValue::Image(None));
        }
        let [metal, smoothness, glow] = ["metallicRoughnessMap", "metallicSmoothnessMap", "emissiveMap"]
            .map(|slot| self.map_origin(subject, slot, &values, &own, set));
        let mut imply = |name: &str, value: ParamValue| {
            if !set.contains_key(name) {
                values.set(name, value);
            }
        };
        // The model's factors would cancel a map that the user gives, and would count in full without their own map.
        let has_users_metal = metal == MapOrigin::User || smoothness == MapOrigin::User;
        if has_users_metal {
            imply("metallic", ParamValue::Number(1.0));
            imply("roughness", ParamValue::Number(1.0));
        } else if metal == MapOrigin::Lost {
            imply("metallic", ParamValue::Number(0.0));
        }
        match glow {
            MapOrigin::User => imply("emissive", ParamValue::Color(Vec3::ONE)),
            MapOrigin::Lost => imply("emissive", ParamValue::Color(Vec3::ZERO)),
            MapOrigin::Model => {}
        }
        // Fading a model, or making it glass, must not bring all of it under its own cutoff.
        if !set.contains_key("alphaCutoff") {
            values.set(
                "alphaCutoff",
                ParamValue::Number((values.number("alphaCutoff") * values.number("opacity")).into()),
            );
        }

        let mut resolved = ResolvedInstance {
            key: primitive_key(subject.model, primitive),
            record: Vec::with_capacity(record::TYPICAL_BYTES / 4),
            named_images: 0,
            has_occlusion_map: values.has_image("occlusionMap"),
            map_cutoff: values.number("alphaCutoff") / values.number("opacity").max(1e-6),
            is_faded: values.number("opacity") < 1.0,
            reads_map_alpha: false,
        };
        resolved.key.stack.flags.specular =
            primitive.material.specular.filter(|_| !has_users_metal && metal != MapOrigin::Lost);
        resolved.record.resize(record::MATERIAL * 4, 0);
        self.push_effect(&mut resolved, subject, &"material".into(), &values, set, Some(&own));

        let has_opacity_map = set.contains_key("opacityMap") && values.has_image("opacityMap");
        let (is_faded, cuts) = (resolved.is_faded, values.number("alphaCutoff") > 0.0);
        let flags = &mut resolved.key.stack.flags;
        flags.cuts = cuts;
        flags.blends = primitive.blend || is_faded || has_opacity_map && !cuts;
        // With an opacity map, or on a model that is merely faded, the map's alpha stays free for a team mask.
        flags.map_is_opacity = !has_opacity_map && (primitive.blend || cuts || is_faded && set.contains_key("map"));
        resolved
    }

    /// Puts an effect on top of a stack. An image of `fallback` stands in for one that is missing or on its way.
    pub fn push_effect(
        &mut self,
        resolved: &mut ResolvedInstance,
        subject: Subject,
        id: &Rc<str>,
        values: &Values,
        set: &Params,
        fallback: Option<&Values>,
    ) {
        let BatchKey { stack, images, .. } = &mut resolved.key;
        let primitive = &subject.model.model.primitives[subject.primitive];
        for (param, value) in values.iter() {
            let ParamValue::Image(named) = value else { continue };
            let mut find = |image: &ImageRef| {
                let (effect, param) = (id.clone(), param.name.clone());
                self.image(image, subject.model, AssetSlot::Image { primitive: subject.primitive, effect, param })
            };
            let image = named.as_ref().and_then(|named| {
                find(named).or_else(|| match fallback?.get(&param.name) {
                    ParamValue::Image(Some(own)) => find(own),
                    _ => None,
                })
            });
            resolved.named_images += usize::from(named.is_some());
            let is_models_own = |image: &Rc<Image>| subject.model.images.iter().any(|own| Rc::ptr_eq(own, image));
            let lookups = primitive.material.lookups.iter().filter(|_| stack.effects.is_empty());
            let lookup =
                lookups.filter(|(slot, _)| *slot == *param.name).find(|_| image.as_ref().is_some_and(is_models_own));
            let lookup = lookup.map(|(_, lookup)| lookup);
            let sampling = lookup.map(|lookup| lookup.sampling).filter(|sampling| *sampling != primitive.sampling);
            let transform = lookup.map(|lookup| lookup.transform).filter(|transform| *transform != Affine2::IDENTITY);
            stack.images.push(ImageState {
                present: image.is_some(),
                chosen: set.keys().any(|key| **key == *param.name),
                alpha_varies: image.as_ref().is_some_and(|image| image.alpha_varies),
                premultiplied: false,
                has_sampler: sampling.is_some(),
                uses_second_uvs: lookup.is_some_and(|lookup| lookup.uses_second_uvs),
                uv_transform: transform.map(|transform| transform.to_cols_array().map(f32::to_bits)),
            });
            let is_specular =
                stack.effects.is_empty() && stack.flags.specular.is_some() && &*param.name == "metallicRoughnessMap";
            images.extend(image.map(|image| BatchImage {
                texture: TextureSource {
                    image: image.into(),
                    srgb: param.srgb || is_specular,
                    premultiplied: false,
                    coverage_cutoff: None,
                },
                sampling,
            }));
        }
        stack.effects.push(values.effect.clone());
        stack.flags.cuts |= values.effect.code.cuts_holes;
        stack.flags.refracts |= values.effect.code.reads_color;
        values.write(&mut resolved.record);
    }
}

impl ResolvedInstance {
    /// Chooses how the maps that hold opacity are filtered. Call it once all effects are on.
    pub(super) fn filter_opacity(&mut self) {
        let BatchKey { stack, images, .. } = &mut self.key;
        if self.reads_map_alpha {
            return;
        }
        let has_coverage = self.map_cutoff > 0.0 && !stack.flags.exact_uvs;
        let cutoff = has_coverage.then(|| (self.map_cutoff * 255.0).ceil().max(1.0) as u8);
        let present = stack.effects[0].images().zip(&mut stack.images).filter(|(_, state)| state.present);
        for ((param, state), BatchImage { texture, .. }) in present.zip(images) {
            state.premultiplied = &*param.name == "map" && stack.flags.map_is_opacity && state.alpha_varies;
            if state.premultiplied || &*param.name == "opacityMap" {
                (texture.premultiplied, texture.coverage_cutoff) = (state.premultiplied, cutoff);
                stack.flags.coverage_mips = has_coverage;
            }
        }
    }

    /// The built-in slots are one more than a stack has room for. The occlusion map shows least, so it gives way.
    pub(super) fn fit_images(&mut self) -> Result {
        let BatchKey { stack, images, .. } = &mut self.key;
        if self.named_images > MAX_STACK_IMAGES && self.has_occlusion_map {
            self.named_images -= 1;
            let slot = stack.effects[0].images().take_while(|param| &*param.name != "occlusionMap").count();
            if std::mem::take(&mut stack.images[slot].present) {
                images.remove(stack.images[..slot].iter().filter(|image| image.present).count());
            }
        }
        let renderer_textures = Limit::Textures.max() - MAX_STACK_IMAGES as u64;
        Ok(check_limit(Limit::Textures, self.named_images as u64 + renderer_textures)?)
    }
}

/// The part of a batch key that comes from the model alone.
fn primitive_key(model: &ModelAsset, primitive: &Primitive) -> BatchKey {
    let mut stack = crate::effect::Stack::default();
    stack.flags.rigged = primitive.mesh.rig.is_some();
    stack.flags.flat = primitive.mesh.flat;
    stack.flags.has_extras = !primitive.mesh.extras.is_empty();
    stack.flags.exact_uvs = primitive.sampling.mipmaps == Mipmaps::None;
    BatchKey {
        stack,
        images: Vec::new(),
        mesh: primitive.mesh.clone().into(),
        poses: model.model.poses.clone().into(),
        sampling: primitive.sampling,
        layer: Default::default(),
        two_sided: primitive.two_sided,
        mirrored: false,
        casts_shadow: false,
        transient: false,
    }
}

/// A model's own material, over the defaults.
fn model_material(catalogue: &Catalogue, material: &Material) -> Values {
    let number = |value: Option<f32>| value.map(|value| ParamValue::Number(value.into()));
    let color = |srgb: Option<[u8; 3]>| srgb.map(|srgb| ParamValue::Color(linear_from_srgb(srgb)));
    let image = |image: &Option<ImageRef>| image.clone().map(|image| ParamValue::Image(Some(image)));
    let entries = [
        ("color", color(material.color)),
        ("metallic", number(material.metallic)),
        ("roughness", number(material.roughness)),
        ("opacity", number(material.opacity)),
        ("alphaCutoff", number(material.alpha_cutoff)),
        ("emissive", color(material.emissive)),
        ("emissiveStrength", number(material.emissive_strength)),
        ("normalScale", number(material.normal_scale)),
        ("occlusionStrength", number(material.occlusion_strength)),
        ("unlit", material.unlit.then_some(ParamValue::Boolean(true))),
        ("map", image(&material.map)),
        ("normalMap", image(&material.normal_map)),
        ("metallicRoughnessMap", image(&material.metallic_roughness_map)),
        ("opacityMap", image(&material.opacity_map)),
        ("emissiveMap", image(&material.emissive_map)),
        ("occlusionMap", image(&material.occlusion_map)),
    ];
    let mut values = Values::defaults(&catalogue.material);
    for (name, value) in entries {
        if let Some(value) = value {
            values.set(name, value);
        }
    }
    values
}
