//! glTF's materials in the scene document's terms.

use super::document::Document;
use crate::bake::Look;
use crate::color::hex_from_linear;
use crate::failure::{Result, Warnings};
use crate::values::{self, describe, extension, finite, numbers, whole, without_nulls};
use glam::{Affine2, Vec3};
use shaderyard::json::Json;
use shaderyard::model::Sampling;
use std::collections::HashMap;

/// Where a texture may name its image, best first.
const IMAGE_EXTENSIONS: [&str; 3] = ["KHR_texture_basisu", "EXT_texture_webp", "EXT_texture_avif"];
/// How much of clear glass is shown, so that it keeps its shape and highlights.
const GLASS_OPACITY: f32 = 0.25;
/// What a surface that is no metal reflects head-on.
const DIELECTRIC: f32 = 0.04;

/// The materials and images that the drawn meshes use.
#[derive(Default)]
pub struct Materials {
    pub looks: Vec<Look>,
    /// The file's index of each image, in the order that the materials number them.
    pub images: Vec<usize>,
    known_looks: HashMap<Option<usize>, usize>,
    known_images: HashMap<usize, usize>,
}

impl Materials {
    /// The index of the primitive's look.
    pub fn add(&mut self, document: &Document, primitive: &Json, warnings: &mut Warnings) -> Result<usize> {
        let material = document.optional_item("materials", primitive.get("material"))?;
        let look = *self.known_looks.entry(material.map(|(index, _)| index)).or_insert(self.looks.len());
        if look == self.looks.len() {
            let converted = match material {
                // glTF's default is a rough metal, which no one chose and which hides most effects.
                None => Look { material: Json::map([]), ..Look::default() },
                Some((index, json)) => {
                    let place = describe("material", index, json);
                    let maps = Maps { document, materials: self, warnings, place: &place, lead: None };
                    convert(json, maps).map_err(|failure| failure.within(&place))?
                }
            };
            self.looks.push(converted);
        }
        Ok(look)
    }
}

/// Reads one material's maps. The first sets the UVs and sampling for all.
struct Maps<'a> {
    document: &'a Document<'a>,
    materials: &'a mut Materials,
    warnings: &'a mut Warnings,
    place: &'a str,
    lead: Option<(usize, Affine2, Sampling)>,
}

impl Maps<'_> {
    /// The image's name; `Null` where there is none, or where it cannot be placed.
    fn read(&mut self, slot: &Json, what: &str) -> Result<Json> {
        let Some((_, texture)) = self.document.optional_item("textures", slot.get("index"))? else {
            return Ok(Json::Null);
        };
        let sources = IMAGE_EXTENSIONS.iter().map(|name| extension(texture, name).get("source"));
        let source = sources.rev().fold(texture.get("source"), |fallback, source| source.or(fallback));
        let Some((image, _)) = self.document.optional_item("images", source)? else {
            self.warnings
                .add(format!("The {what} map of {} has no image. Export it with PNG or JPEG maps.", self.place));
            return Ok(Json::Null);
        };
        let moved = extension(slot, "KHR_texture_transform");
        let set = whole(moved.get("texCoord").or(slot.get("texCoord")));
        let transform = Affine2::from_scale_angle_translation(
            numbers(moved.get("scale"), [1.0; 2]).into(),
            -finite(moved.get("rotation"), 0.0),
            numbers(moved.get("offset"), [0.0; 2]).into(),
        );
        let sampler = self.document.optional_item("samplers", texture.get("sampler"))?;
        let sampling = sampling(sampler.map_or(&Json::Null, |(_, sampler)| sampler));
        let (lead_set, lead_transform, _) = *self.lead.get_or_insert((set, transform, sampling));
        if set != lead_set || !transform.abs_diff_eq(lead_transform, 1e-6) {
            // A detail map at another scale still looks right. A baked one in the wrong place does not.
            let kept = set == lead_set && what != "occlusion";
            let fate = if kept { "follows the other maps" } else { "is left out" };
            let place = self.place;
            self.warnings
                .add(format!("The {what} map of {place} has UVs of its own, and {fate}. Give all the same UVs."));
            if !kept {
                return Ok(Json::Null);
            }
        }
        let Materials { images, known_images, .. } = &mut *self.materials;
        let number = *known_images.entry(image).or_insert(images.len());
        if number == images.len() {
            images.push(image);
        }
        Ok(Json::Text(format!("#{number}")))
    }
}

fn sampling(sampler: &Json) -> Sampling {
    let wrap = |key: &str| match whole(sampler.get(key)) {
        33071 => 1,
        33648 => 2,
        _ => 0,
    };
    Sampling { wrap: [wrap("wrapS"), wrap("wrapT")], nearest: whole(sampler.get("magFilter")) == 9728 }
}

fn share(value: &Json, default: f32) -> f32 {
    finite(value, default).clamp(0.0, 1.0)
}

struct Surface {
    color: Vec3,
    alpha: f32,
    metallic: f32,
    roughness: f32,
    maps: Vec<(&'static str, Json)>,
}

fn metal_rough(json: &Json, maps: &mut Maps) -> Result<Surface> {
    let [r, g, b, alpha] = numbers(json.get("baseColorFactor"), [1.0; 4]);
    let map = maps.read(json.get("baseColorTexture"), "base colour")?;
    let slot = json.get("metallicRoughnessTexture");
    let packed = maps.read(slot, "metallic-roughness")?;
    // Without its map, the factor would make the whole surface metal.
    let metallic = if packed.is_null() && !slot.is_null() { 0.0 } else { share(json.get("metallicFactor"), 1.0) };
    let roughness = share(json.get("roughnessFactor"), 1.0);
    let maps = vec![("map", map), ("metallicRoughnessMap", packed)];
    Ok(Surface { color: Vec3::new(r, g, b), alpha, metallic, roughness, maps })
}

/// Solves for the metalness that gives the same brightness of diffuse and specular light, as Khronos's converter does.
fn spec_gloss(json: &Json, maps: &mut Maps) -> Result<Surface> {
    let [r, g, b, alpha] = numbers(json.get("diffuseFactor"), [1.0; 4]);
    let (diffuse, specular) = (Vec3::new(r, g, b), Vec3::from(numbers(json.get("specularFactor"), [1.0; 3])));
    let map = maps.read(json.get("diffuseTexture"), "diffuse")?;
    let glossiness = share(json.get("glossinessFactor"), 1.0);
    let mut surface = Surface { color: diffuse, alpha, metallic: 0.0, roughness: 1.0 - glossiness, maps: Vec::new() };
    if !json.get("specularGlossinessTexture").is_null() {
        // The factors only scale a map that is not shown: take a middling gloss.
        surface.roughness = 1.0 - glossiness * 0.5;
    } else if map.is_null() && specular.max_element() > DIELECTRIC {
        let brightness = |color: Vec3| (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt();
        let scattered = diffuse * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
        let linear = brightness(scattered) + brightness(specular) - 2.0 * DIELECTRIC;
        let root = (linear * linear - 4.0 * DIELECTRIC * (DIELECTRIC - brightness(specular))).max(0.0).sqrt();
        let metallic = share(&((root - linear) / (2.0 * DIELECTRIC)).into(), 0.0);
        let as_metal = (specular - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-4);
        surface.color = (scattered / (1.0 - metallic).max(1e-4)).lerp(as_metal, metallic * metallic);
        surface.metallic = metallic;
    }
    surface.maps.push(("map", map));
    Ok(surface)
}

fn convert(json: &Json, mut maps: Maps) -> Result<Look> {
    let surface = match extension(json, "KHR_materials_pbrSpecularGlossiness") {
        Json::Null => metal_rough(json.get("pbrMetallicRoughness"), &mut maps)?,
        older => spec_gloss(older, &mut maps)?,
    };
    let mode = json.get("alphaMode").text().unwrap_or("OPAQUE");
    let cutoff = share(json.get("alphaCutoff"), 0.5);
    let blend = mode == "BLEND";
    let mut opacity = if blend { surface.alpha.clamp(0.0, 1.0) } else { 1.0 };
    let transmission = extension(json, "KHR_materials_transmission");
    // Where a map says which parts are glass, the whole is taken to be half so.
    let glassy = if transmission.get("transmissionTexture").is_null() { 1.0 } else { 0.5 };
    opacity *= 1.0 - share(transmission.get("transmissionFactor"), 0.0) * glassy * (1.0 - GLASS_OPACITY);

    let mut entries = surface.maps;
    entries.extend([("color", hex_from_linear(surface.color)), ("opacity", opacity.into())]);
    if mode == "MASK" && cutoff > 0.0 {
        // The factor's alpha moves the threshold, and leaves what passes opaque.
        entries.push(("alphaCutoff", (cutoff / surface.alpha.max(1e-6)).into()));
    }
    if extension(json, "KHR_materials_unlit").is_null() {
        let normal_map = maps.read(json.get("normalTexture"), "normal")?;
        let normal_scale = (!normal_map.is_null()).then(|| finite(json.get("normalTexture").get("scale"), 1.0));
        let glow_map = maps.read(json.get("emissiveTexture"), "emissive")?;
        let lost = glow_map.is_null() && !json.get("emissiveTexture").is_null();
        let glow = if lost { Vec3::ZERO } else { numbers(json.get("emissiveFactor"), [0.0; 3]).into() };
        // Some exporters write a factor above 1 rather than a strength.
        let excess = glow.max_element().max(1.0);
        let strength = finite(extension(json, "KHR_materials_emissive_strength").get("emissiveStrength"), 1.0);
        entries.extend([
            ("metallic", surface.metallic.into()),
            ("roughness", surface.roughness.into()),
            ("normalMap", normal_map),
            ("normalScale", normal_scale.into()),
            ("emissive", hex_from_linear(glow / excess)),
            ("emissiveStrength", (strength * excess).clamp(0.0, 1e6).into()),
            ("emissiveMap", glow_map),
            ("occlusionMap", maps.read(json.get("occlusionTexture"), "occlusion")?),
        ]);
    } else {
        entries.push(("unlit", true.into()));
    }
    let (uv_set, uv_transform, sampling) = maps.lead.unwrap_or_default();
    Ok(Look {
        name: values::name(json).map(String::from),
        material: without_nulls(entries),
        two_sided: json.get("doubleSided").flag(false),
        blend,
        sampling,
        uv_set,
        uv_transform,
    })
}
