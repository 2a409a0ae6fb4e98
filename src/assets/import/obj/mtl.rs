//! Reads an OBJ's materials from its .mtl files. These are often left behind, so a missing file is only a warning.

use super::statements::statements;
use super::texture_map::{TextureMap, number};
use crate::assets::import::bake::MaterialDesc;
use crate::assets::import::color::{split_strength, srgb_bytes, srgb_bytes_from_linear};
use crate::assets::import::failure::{Need, Result, Warnings};
use crate::assets::import::input::Input;
use crate::assets::import::output::Image;
use crate::assets::{ImageRef, Material};
use glam::{Affine2, Vec2, Vec3};
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Color,
    Opacity,
    Emissive,
    Normal,
    Roughness,
    Metallic,
}

#[derive(Default)]
struct MtlMaterial {
    /// The format names no colour space and no range for `Ns`, and Blender has meanings of its own for several maps.
    from_blender: bool,
    numbers: HashMap<String, Vec<f32>>,
    maps: Vec<(Slot, TextureMap)>,
}

pub struct Library {
    /// A default material at index 0, and each used material at the index that it was given.
    pub materials: Vec<MaterialDesc>,
    pub images: Vec<Image>,
    pub missing_files: Vec<String>,
}

pub fn read(
    input: &Input,
    libraries: &[&str],
    used: &HashMap<String, usize>,
    warnings: &mut Warnings,
) -> Result<Library> {
    let mut materials: Vec<MtlMaterial> = (0..=used.len()).map(|_| MtlMaterial::default()).collect();
    let mut missing_files = Vec::new();
    for &library in libraries {
        let Some(bytes) = input.side_file(library) else {
            warnings.add(format!("Its materials are in \"{library}\", which is missing. Add it beside the model."));
            missing_files.push(library.into());
            continue;
        };
        let folder = &library[..library.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
        let text = String::from_utf8_lossy(bytes);
        let from_blender = statements(&text)
            .take_while(|(keyword, _)| keyword.starts_with('#'))
            .any(|(_, comment)| comment.starts_with("Blender"));
        let mut current = None;
        for (keyword, rest) in statements(&text) {
            if keyword == "newmtl" {
                current = used.get(rest);
            } else if let Some(&index) = current {
                materials[index].from_blender = from_blender;
                materials[index].add(keyword.to_ascii_lowercase(), rest, folder);
            }
        }
    }

    let uris = || materials.iter().flat_map(|material| &material.maps).map(|(_, map)| &map.uri);
    input.require(uris().map(|uri| Need { uri: uri.clone(), image: true, optional: true }).collect())?;
    missing_files.extend(uris().filter(|uri| input.is_absent(uri)).cloned());
    missing_files.sort();
    missing_files.dedup();

    let (mut images, mut image_indices) = (Vec::new(), HashMap::new());
    let mut add_image = |image: Image| {
        let index = *image_indices.entry(image.clone()).or_insert(images.len());
        if index == images.len() {
            images.push(image);
        }
        ImageRef::Own(index)
    };
    let mut materials: Vec<_> = materials.iter().map(|material| material.convert(input, &mut add_image)).collect();
    used.iter().for_each(|(name, &index)| materials[index].name = Some(name.clone()));
    Ok(Library { materials, images, missing_files })
}

impl MtlMaterial {
    fn add(&mut self, keyword: String, rest: &str, folder: &str) {
        let slot = match keyword.as_str() {
            "map_kd" => Slot::Color,
            "map_d" => Slot::Opacity,
            "map_ke" => Slot::Emissive,
            "norm" | "map_bump" | "bump" => Slot::Normal,
            "map_pr" => Slot::Roughness,
            "map_pm" => Slot::Metallic,
            "map_ns" if self.from_blender => Slot::Roughness,
            "map_refl" | "refl" if self.from_blender => Slot::Metallic,
            _ => {
                self.numbers.insert(keyword, rest.split_ascii_whitespace().map_while(number).collect());
                return;
            }
        };
        let Some(map) = TextureMap::parse(rest, folder) else { return };
        // Blender's bump maps are normal maps. Other tools may mean heights, so guess from the file's name.
        let name = map.uri[folder.len()..].to_ascii_lowercase();
        let holds_normals = self.from_blender || ["nor", "nrm", "_n.", "_ddn"].iter().any(|hint| name.contains(hint));
        if (holds_normals || !keyword.contains("bump")) && self.maps.iter().all(|(other, _)| *other != slot) {
            self.maps.push((slot, map));
        }
    }

    fn number(&self, keyword: &str) -> Option<f32> {
        self.numbers.get(keyword)?.first().copied()
    }

    fn color(&self, keyword: &str) -> Option<Vec3> {
        let values = self.numbers.get(keyword)?;
        if values.len() < 3 { values.first().copied().map(Vec3::splat) } else { Some(Vec3::from_slice(values)) }
    }

    fn opacity(&self) -> Option<f32> {
        let from_transparency = self.number("tr").filter(|&clear| clear < 1.0).map(|clear| 1.0 - clear);
        // Maya writes neither of those, but `illum 4` and the opacity of each channel as `Tf`.
        let from_filter = self.color("tf").filter(|filter| self.number("illum") == Some(4.0) && *filter != Vec3::ZERO);
        self.number("d").or(from_transparency).or(from_filter.map(|filter| filter.element_sum() / 3.0))
    }

    fn roughness(&self) -> Option<f32> {
        let from_exponent = |exponent: f32| match self.from_blender {
            true => 1.0 - (exponent / 1000.0).sqrt(),
            // Blinn-Phong's exponent as a roughness (Walter et al., 2007).
            false => (2.0 / (exponent + 2.0)).powf(0.25),
        };
        self.number("pr").or(self.number("ns").map(|exponent| from_exponent(exponent.max(0.0))))
    }

    fn metallic(&self) -> Option<f32> {
        // Blender writes a metal as an illumination model with reflections, and its metalness as `Ka`.
        let reflects = self.from_blender && matches!(self.number("illum"), Some(3.0 | 6.0));
        self.number("pm").or(self.number("ka").filter(|_| reflects))
    }

    fn convert(&self, input: &Input, add_image: &mut impl FnMut(Image) -> ImageRef) -> MaterialDesc {
        let named = |slot: Slot| self.maps.iter().find(|(own, _)| *own == slot).map(|(_, map)| map);
        let map = |slot: Slot| named(slot).filter(|map| !input.is_absent(&map.uri));
        let uri = |slot: Slot| map(slot).map(|map| map.uri.clone());
        let metallic_roughness_map = match (uri(Slot::Metallic), uri(Slot::Roughness)) {
            (None, None) => None,
            // One file for both is packed already. A grey roughness map will do as it is where nothing is metal.
            (metallic, Some(roughness))
                if metallic.as_ref().map_or(self.metallic().unwrap_or(0.0) <= 0.0, |uri| *uri == roughness) =>
            {
                Some(add_image(Image::SideFile(roughness)))
            }
            (metallic, roughness) => Some(add_image(Image::MetallicRoughness { metallic, roughness })),
        };
        let mut image = |map: Option<&TextureMap>| map.map(|map| add_image(Image::SideFile(map.uri.clone())));

        // In Blender a map takes the place of its value. Other exporters write black where they mean that.
        let tint = |keyword: &str, slot: Slot| match (self.color(keyword), map(slot)) {
            (color, Some(_)) if self.from_blender || color.is_none_or(|color| color == Vec3::ZERO) => Some(Vec3::ONE),
            (color, _) => color,
        };
        let encode = if self.from_blender { srgb_bytes_from_linear } else { srgb_bytes };
        // Without its map, the colour would make the whole surface glow.
        let lacks_glow_map = named(Slot::Emissive).is_some() && map(Slot::Emissive).is_none();
        let emission = tint("ke", Slot::Emissive).filter(|_| !lacks_glow_map).map(split_strength);
        let factor = |value: Option<f32>, is_replaced: bool| {
            if is_replaced { Some(1.0) } else { value.map(|value| value.clamp(0.0, 1.0)) }
        };
        let (base, cutout) = (map(Slot::Color), map(Slot::Opacity));
        // Naming the colour map as the opacity map means its alpha.
        let own_alpha = base.zip(cutout).is_some_and(|(base, cutout)| base.uri == cutout.uri);
        // Beside a map, a factor that is left out would count as 1.
        let beside_map = |default: f32| metallic_roughness_map.is_some().then_some(default);
        let material = Material {
            color: tint("kd", Slot::Color).map(encode),
            map: image(base),
            opacity: factor(self.opacity(), self.from_blender && cutout.is_some()),
            opacity_map: image(cutout.filter(|_| !own_alpha)),
            alpha_cutoff: own_alpha.then_some(0.5),
            metallic: factor(self.metallic().or(beside_map(0.0)), map(Slot::Metallic).is_some()),
            roughness: factor(self.roughness().or(beside_map(0.5)), map(Slot::Roughness).is_some()),
            metallic_roughness_map,
            emissive: emission.map(|(color, _)| encode(color)),
            emissive_strength: emission.map(|(_, strength)| strength),
            emissive_map: image(map(Slot::Emissive)),
            normal_map: image(map(Slot::Normal)),
            normal_scale: map(Slot::Normal).map(|map| map.strength),
            ..Material::default()
        };
        // OBJ has no fixed winding order, and modelling tools show both sides.
        let mut desc = MaterialDesc { material, two_sided: true, ..MaterialDesc::default() };
        if let Some(&TextureMap { scale, offset, clamp, .. }) = base {
            // The options count v upward, and the vertices count it downward.
            let shift = Vec2::new(offset.x, 1.0 - scale.y - offset.y);
            desc.uv_transform = Affine2::from_scale_angle_translation(scale, 0.0, shift);
            desc.sampling.wrap = [if clamp { crate::assets::Wrap::Clamp } else { crate::assets::Wrap::Repeat }; 2];
        }
        desc
    }
}
