//! Reads an OBJ's materials from its .mtl files. These are often left behind, so a missing file is only a warning.

use super::statements::statements;
use crate::assets::import::bake::MaterialDesc;
use crate::assets::import::color::srgb_bytes;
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
}

/// The statements that name a map, in lower case, and the slot that each fills.
const MAP_KEYWORDS: [(&str, Slot); 6] = [
    ("map_kd", Slot::Color),
    ("map_d", Slot::Opacity),
    ("map_ke", Slot::Emissive),
    ("norm", Slot::Normal),
    ("map_bump", Slot::Normal),
    ("bump", Slot::Normal),
];

#[derive(Default)]
struct MtlMaterial {
    numbers: HashMap<String, Vec<f32>>,
    maps: Vec<TextureMap>,
}

struct TextureMap {
    slot: Slot,
    uri: String,
    scale: Vec2,
    offset: Vec2,
    strength: f32,
    clamp: bool,
}

/// Gives a default material at index 0, and each material of `used` at the index that it has there.
pub fn read(
    input: &Input,
    libraries: &[&str],
    used: &HashMap<String, usize>,
    warnings: &mut Warnings,
) -> Result<(Vec<MaterialDesc>, Vec<Image>)> {
    let mut materials: Vec<MtlMaterial> = (0..=used.len()).map(|_| MtlMaterial::default()).collect();
    for &library in libraries {
        let Some(bytes) = input.side_file(library) else {
            warnings.add(format!("Its materials are in \"{library}\", which is missing. Add it beside the model."));
            continue;
        };
        let folder = &library[..library.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
        let mut current = None;
        for (keyword, rest) in statements(&String::from_utf8_lossy(bytes)) {
            if keyword == "newmtl" {
                current = used.get(rest);
            } else if let Some(&index) = current {
                materials[index].add(keyword.to_ascii_lowercase(), rest, folder);
            }
        }
    }

    let maps = || materials.iter().flat_map(|material| &material.maps);
    input.require(maps().map(|map| Need { uri: map.uri.clone(), image: true, optional: true }).collect())?;
    let (mut images, mut image_indices) = (Vec::new(), HashMap::new());
    for TextureMap { uri, .. } in maps() {
        if input.side_file(uri).is_none() {
            warnings
                .add(format!("Its map \"{uri}\" is missing or unreadable. Add it beside the model, as PNG or JPEG."));
        } else if !image_indices.contains_key(uri) {
            image_indices.insert(uri, images.len());
            images.push(Image::SideFile(uri.clone()));
        }
    }
    let mut converted: Vec<MaterialDesc> = materials.iter().map(|material| material.convert(&image_indices)).collect();
    used.iter().for_each(|(name, &index)| converted[index].name = Some(name.clone()));
    Ok((converted, images))
}

fn number(word: &str) -> Option<f32> {
    word.parse().ok().filter(|value: &f32| value.is_finite())
}

impl MtlMaterial {
    fn add(&mut self, keyword: String, rest: &str, folder: &str) {
        let Some(&(_, slot)) = MAP_KEYWORDS.iter().find(|(name, _)| *name == keyword) else {
            self.numbers.insert(keyword, rest.split_ascii_whitespace().map_while(number).collect());
            return;
        };
        let mut map =
            TextureMap { slot, uri: folder.into(), scale: Vec2::ONE, offset: Vec2::ZERO, strength: 1.0, clamp: false };
        // Options come first. What follows them is the file's name, spaces and all.
        let word = |text| str::split_once(text, [' ', '\t']).map(|(word, rest)| (word, rest.trim_ascii()));
        let mut rest = rest;
        while let Some((option, after)) = word(rest).filter(|(option, _)| option.starts_with('-')) {
            let Some((first, after)) = word(after) else { break };
            let mut values = vec![number(first).unwrap_or(0.0)];
            rest = after;
            while let Some((value, after)) = word(rest).and_then(|(word, after)| Some((number(word)?, after))) {
                values.push(value);
                rest = after;
            }
            let pair = |second: f32| Vec2::new(values[0], values.get(1).copied().unwrap_or(second));
            match option {
                "-s" => map.scale = pair(1.0),
                "-o" => map.offset = pair(0.0),
                "-bm" => map.strength = values[0],
                "-clamp" => map.clamp = first == "on",
                _ => {}
            }
        }
        map.uri += rest;
        // Blender writes normal maps as bump maps, and older tools mean heights by them. Guess from the file's name.
        let name = rest.to_ascii_lowercase();
        let heights = keyword.contains("bump") && !["nor", "nrm", "_n.", "_ddn"].iter().any(|hint| name.contains(hint));
        if !heights && self.maps.iter().all(|other| other.slot != slot) {
            self.maps.push(map);
        }
    }

    fn number(&self, keyword: &str) -> Option<f32> {
        self.numbers.get(keyword)?.first().copied()
    }

    fn color(&self, keyword: &str) -> Option<Vec3> {
        let values = self.numbers.get(keyword)?;
        if values.len() < 3 { values.first().copied().map(Vec3::splat) } else { Some(Vec3::from_slice(values)) }
    }

    fn convert(&self, images: &HashMap<&String, usize>) -> MaterialDesc {
        let map = |slot: Slot| self.maps.iter().find(|map| map.slot == slot && images.contains_key(&map.uri));
        let image = |map: Option<&TextureMap>| map.map(|map| ImageRef::Own(images[&map.uri]));
        // Exporters write black where a map replaces the colour.
        let tint = |keyword: &str, slot: Slot| match (self.color(keyword), map(slot)) {
            (None | Some(Vec3::ZERO), Some(_)) => Some(srgb_bytes(Vec3::ONE)),
            (color, _) => color.map(srgb_bytes),
        };
        let (base, cutout) = (map(Slot::Color), map(Slot::Opacity));
        // Naming the colour map as the opacity map means its alpha.
        let own_alpha = base.zip(cutout).is_some_and(|(base, cutout)| base.uri == cutout.uri);
        let opacity = self.number("d").or(self.number("tr").filter(|&clear| clear < 1.0).map(|clear| 1.0 - clear));
        // Blinn-Phong's exponent as a roughness (Walter et al., 2007).
        let roughness = self.number("pr").or(self.number("ns").map(|power| (2.0 / (power.max(0.0) + 2.0)).powf(0.25)));
        let factor = |value: Option<f32>| value.map(|value| value.clamp(0.0, 1.0));
        let material = Material {
            color: tint("kd", Slot::Color),
            map: image(base),
            opacity: factor(opacity),
            opacity_map: image(cutout.filter(|_| !own_alpha)),
            alpha_cutoff: own_alpha.then_some(0.5),
            metallic: factor(self.number("pm")),
            roughness: factor(roughness),
            emissive: tint("ke", Slot::Emissive),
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
