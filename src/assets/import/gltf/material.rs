//! Converts glTF materials, and collects the images that they use.

use super::lenient::{Float, find_optional};
use super::schema::{self, PbrMetallicRoughness, PbrSpecularGlossiness, Root, TextureSlot};
use crate::assets::import::bake::MaterialDesc;
use crate::assets::import::color::srgb_bytes_from_linear;
use crate::assets::import::failure::{Result, Warnings};
use crate::assets::{ImageRef, MapLookup, Material, Mipmaps, Sampling, Wrap};
use glam::{Affine2, Vec3};
use std::collections::HashMap;

/// The opacity of fully transmissive glass, so that it keeps its shape and highlights.
const GLASS_OPACITY: f32 = 0.25;

const NEAREST: usize = 9728;
const LINEAR: usize = 9729;
const NEAREST_MIPMAP_NEAREST: usize = 9984;
const LINEAR_MIPMAP_NEAREST: usize = 9985;
const NEAREST_MIPMAP_LINEAR: usize = 9986;
const CLAMP_TO_EDGE: usize = 33071;
const MIRRORED_REPEAT: usize = 33648;

/// The materials and images that the drawn meshes use.
#[derive(Default)]
pub struct Materials {
    pub converted: Vec<MaterialDesc>,
    /// The file's index of each image, in the order that [`ImageRef::Own`] counts them.
    pub images: Vec<usize>,
    /// From the file's indices to positions in the two lists above.
    material_positions: HashMap<Option<usize>, usize>,
    image_positions: HashMap<usize, usize>,
}

impl Materials {
    /// Converts the primitive's material if it is new, and gives its position in `converted`.
    pub fn add(&mut self, root: &Root, primitive: &schema::Primitive, warnings: &mut Warnings) -> Result<usize> {
        let material = find_optional(&root.materials, primitive.material)?;
        let position = *self.material_positions.entry(material.map(|(index, _)| index)).or_insert(self.converted.len());
        if position == self.converted.len() {
            let converted = match material {
                // glTF's default is a rough metal, which no one chose and which hides most effects.
                None => MaterialDesc::default(),
                Some((index, material)) => {
                    let place = material.name.describe("material", index);
                    let textures = TextureReader {
                        root,
                        materials: self,
                        warnings,
                        place: &place,
                        mapping: None,
                        second_set: None,
                        lookups: Vec::new(),
                    };
                    convert(material, textures).map_err(|failure| failure.within(&place))?
                }
            };
            self.converted.push(converted);
        }
        Ok(position)
    }
}

#[derive(Clone, Copy, Default)]
struct UvMapping {
    set: usize,
    transform: Affine2,
    sampling: Sampling,
}

/// Reads one material's textures.
struct TextureReader<'a> {
    root: &'a Root,
    materials: &'a mut Materials,
    warnings: &'a mut Warnings,
    place: &'a str,
    /// That of the first texture read. It is baked into the mesh's UVs.
    mapping: Option<UvMapping>,
    /// The set that the mesh keeps as its second UVs, untransformed.
    second_set: Option<usize>,
    lookups: Vec<(String, MapLookup)>,
}

impl TextureReader<'_> {
    /// How a texture's coordinates follow from the mesh's. `None` if that would take a third set.
    fn lookup(&mut self, UvMapping { set, transform, sampling }: UvMapping) -> Option<MapLookup> {
        let baked = *self.mapping.get_or_insert(UvMapping { set, transform, sampling });
        let relative =
            if transform == baked.transform { Affine2::IDENTITY } else { transform * baked.transform.inverse() };
        if set == baked.set && relative.is_finite() {
            return Some(MapLookup { uses_second_uvs: false, transform: relative, sampling });
        }
        let lookup = MapLookup { uses_second_uvs: true, transform, sampling };
        (*self.second_set.get_or_insert(set) == set && transform.is_finite()).then_some(lookup)
    }

    /// `None` where the slot has no image, or where its UVs cannot be used. `name` is the slot's in our material.
    fn read(&mut self, slot: &TextureSlot, name: &str, what: &str) -> Result<Option<ImageRef>> {
        let (root, place) = (self.root, self.place);
        let Some(info) = slot else { return Ok(None) };
        let Some((_, texture)) = find_optional(&root.textures, info.index)? else { return Ok(None) };
        let schema::TextureExtensions { basisu, webp, avif } = &texture.extensions;
        let best_source = basisu.source.or(webp.source).or(avif.source).or(texture.source);
        let Some((image, _)) = find_optional(&root.images, best_source)? else {
            self.warnings.add(format!("The {what} map of {place} has no image. Export it with PNG or JPEG maps."));
            return Ok(None);
        };
        let transform = &info.extensions.transform;
        let own = UvMapping {
            set: transform.tex_coord.unwrap_or(info.tex_coord),
            transform: Affine2::from_scale_angle_translation(
                transform.scale.or([1.0; 2]).into(),
                -transform.rotation.or(0.0),
                transform.offset.or([0.0; 2]).into(),
            ),
            sampling: find_optional(&root.samplers, texture.sampler)?.map(|(_, it)| sampling(it)).unwrap_or_default(),
        };
        let Some(lookup) = self.lookup(own) else {
            self.warnings.add(format!("The {what} map of {place} is on a third set of UVs, and is left out. Use two."));
            return Ok(None);
        };
        self.lookups.push((name.into(), lookup));
        let Materials { images, image_positions, .. } = &mut *self.materials;
        let position = *image_positions.entry(image).or_insert(images.len());
        if position == images.len() {
            images.push(image);
        }
        Ok(Some(ImageRef::Own(position)))
    }
}

fn sampling(sampler: &schema::Sampler) -> Sampling {
    let wrap = |mode: usize| match mode {
        CLAMP_TO_EDGE => Wrap::Clamp,
        MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Sampling {
        wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
        nearest: sampler.mag_filter == NEAREST,
        nearest_when_minified: matches!(sampler.min_filter, NEAREST | NEAREST_MIPMAP_NEAREST | NEAREST_MIPMAP_LINEAR),
        mipmaps: match sampler.min_filter {
            NEAREST | LINEAR => Mipmaps::None,
            NEAREST_MIPMAP_NEAREST | LINEAR_MIPMAP_NEAREST => Mipmaps::Nearest,
            _ => Mipmaps::Linear,
        },
    }
}

/// A factor from 0 to 1.
fn factor(value: Float, default: f32) -> f32 {
    value.or(default).clamp(0.0, 1.0)
}

/// What both of glTF's PBR workflows are converted to.
struct Pbr {
    /// Linear.
    color: Vec3,
    alpha: f32,
    metallic: f32,
    roughness: f32,
    specular: Option<Vec3>,
    map: Option<ImageRef>,
    metallic_roughness_map: Option<ImageRef>,
}

fn metallic_roughness(source: &PbrMetallicRoughness, textures: &mut TextureReader) -> Result<Pbr> {
    let [r, g, b, alpha] = source.base_color_factor.or([1.0; 4]);
    let map = textures.read(&source.base_color_texture, "map", "base colour")?;
    let metallic_roughness_map =
        textures.read(&source.metallic_roughness_texture, "metallicRoughnessMap", "metallic-roughness")?;
    // Without its map, the factor would make the whole surface metal.
    let map_dropped = metallic_roughness_map.is_none() && source.metallic_roughness_texture.is_some();
    let metallic = if map_dropped { 0.0 } else { factor(source.metallic_factor, 1.0) };
    let roughness = factor(source.roughness_factor, 1.0);
    Ok(Pbr { color: Vec3::new(r, g, b), alpha, metallic, roughness, specular: None, map, metallic_roughness_map })
}

/// The shader turns these into metallic-roughness, texel by texel.
fn specular_glossiness(source: &PbrSpecularGlossiness, textures: &mut TextureReader) -> Result<Pbr> {
    let [r, g, b, alpha] = source.diffuse_factor.or([1.0; 4]);
    Ok(Pbr {
        color: Vec3::new(r, g, b),
        alpha,
        metallic: 1.0,
        roughness: 1.0 - factor(source.glossiness_factor, 1.0),
        specular: Some(source.specular_factor.or([1.0; 3]).into()),
        map: textures.read(&source.diffuse_texture, "map", "diffuse")?,
        metallic_roughness_map: textures.read(
            &source.specular_glossiness_texture,
            "metallicRoughnessMap",
            "specular-glossiness",
        )?,
    })
}

fn convert(source: &schema::Material, mut textures: TextureReader) -> Result<MaterialDesc> {
    let extensions = &source.extensions;
    let pbr = match &extensions.specular_glossiness {
        Some(source) => specular_glossiness(source, &mut textures)?,
        None => metallic_roughness(&source.pbr_metallic_roughness, &mut textures)?,
    };
    let blend = source.alpha_mode == "BLEND";
    let mut opacity = if blend { pbr.alpha.clamp(0.0, 1.0) } else { 1.0 };
    // A texture that says which parts are glass is not used. Assume that it is mid-grey.
    let coverage = if extensions.transmission.transmission_texture.is_some() { 0.5 } else { 1.0 };
    opacity *= 1.0 - factor(extensions.transmission.transmission_factor, 0.0) * coverage * (1.0 - GLASS_OPACITY);
    let cutoff = factor(source.alpha_cutoff, 0.5);

    let mut material = Material {
        color: Some(srgb_bytes_from_linear(pbr.color)),
        opacity: Some(opacity),
        // The factor's alpha is folded into the threshold, so that what passes the test stays opaque.
        alpha_cutoff: (source.alpha_mode == "MASK" && cutoff > 0.0).then(|| cutoff / pbr.alpha.max(1e-6)),
        unlit: extensions.unlit.is_some(),
        map: pbr.map,
        metallic_roughness_map: pbr.metallic_roughness_map,
        ..Material::default()
    };
    if !material.unlit {
        (material.metallic, material.roughness) = (Some(pbr.metallic), Some(pbr.roughness));
        material.specular = pbr.specular.map(srgb_bytes_from_linear);
        material.normal_map = textures.read(&source.normal_texture, "normalMap", "normal")?;
        if material.normal_map.is_some() {
            material.normal_scale = source.normal_texture.as_ref().map(|info| info.scale.or(1.0));
        }
        material.emissive_map = textures.read(&source.emissive_texture, "emissiveMap", "emissive")?;
        // Without its map, the factor would make the whole surface glow.
        let map_dropped = material.emissive_map.is_none() && source.emissive_texture.is_some();
        let emissive = if map_dropped { Vec3::ZERO } else { source.emissive_factor.or([0.0; 3]).into() };
        // Some exporters write a factor above 1 rather than a strength.
        let excess = emissive.max_element().max(1.0);
        let strength = extensions.emissive_strength.emissive_strength.or(1.0);
        material.emissive = Some(srgb_bytes_from_linear(emissive / excess));
        material.emissive_strength = Some((strength * excess).clamp(0.0, 1e6));
        material.occlusion_map = textures.read(&source.occlusion_texture, "occlusionMap", "occlusion")?;
        material.occlusion_strength = source.occlusion_texture.as_ref().map(|info| factor(info.strength, 1.0));
    }
    let mapping = textures.mapping.unwrap_or_default();
    material.lookups = textures.lookups;
    material.lookups.retain(|(_, lookup)| *lookup != MapLookup { sampling: mapping.sampling, ..MapLookup::default() });
    Ok(MaterialDesc {
        name: source.name.get().map(String::from),
        material,
        two_sided: source.double_sided,
        blend,
        sampling: mapping.sampling,
        uv_set: mapping.set,
        second_uv_set: textures.second_set,
        uv_transform: mapping.transform,
    })
}
