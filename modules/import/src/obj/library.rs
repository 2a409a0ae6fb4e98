//! An OBJ's materials, from its .mtl files. OBJs often travel without them, so what is missing only warns.

use super::statements;
use crate::bake::Look;
use crate::color::hex_from_srgb;
use crate::failure::{Need, Result, Warnings};
use crate::values::without_nulls;
use crate::{Image, Input};
use glam::{Affine2, Vec2, Vec3};
use shaderyard::json::Json;
use std::collections::HashMap;

/// The statements that name a map, in lower case, and the slot that each fills.
const MAPS: [(&str, &str); 6] = [
    ("map_kd", "map"),
    ("map_d", "opacityMap"),
    ("map_ke", "emissiveMap"),
    ("norm", "normalMap"),
    ("map_bump", "normalMap"),
    ("bump", "normalMap"),
];

#[derive(Default)]
struct Material {
    numbers: HashMap<String, Vec<f32>>,
    maps: Vec<Map>,
}

struct Map {
    slot: &'static str,
    uri: String,
    scale: Vec2,
    offset: Vec2,
    strength: f32,
    clamp: bool,
}

/// One look for faces without a material, then one for each of `used`, at the index that it gives.
pub fn read(
    input: &Input,
    libraries: &[&str],
    used: &HashMap<String, usize>,
    warnings: &mut Warnings,
) -> Result<(Vec<Look>, Vec<Image>)> {
    let mut materials: Vec<Material> = (0..=used.len()).map(|_| Material::default()).collect();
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
            } else if let Some(&look) = current {
                materials[look].add(keyword.to_ascii_lowercase(), rest, folder);
            }
        }
    }

    let maps = || materials.iter().flat_map(|material| &material.maps);
    input.require(maps().map(|map| Need { uri: map.uri.clone(), image: true, optional: true }).collect())?;
    let (mut images, mut numbers) = (Vec::new(), HashMap::new());
    for Map { uri, .. } in maps() {
        if input.side_file(uri).is_none() {
            warnings
                .add(format!("Its map \"{uri}\" is missing or unreadable. Add it beside the model, as PNG or JPEG."));
        } else if !numbers.contains_key(uri) {
            numbers.insert(uri, images.len());
            images.push(Image::SideFile(uri.clone()));
        }
    }
    let mut looks: Vec<Look> = materials.iter().map(|material| material.look(&numbers)).collect();
    used.iter().for_each(|(name, &look)| looks[look].name = Some(name.clone()));
    Ok((looks, images))
}

fn number(word: &str) -> Option<f32> {
    word.parse().ok().filter(|value: &f32| value.is_finite())
}

impl Material {
    fn add(&mut self, keyword: String, rest: &str, folder: &str) {
        let Some(&(_, slot)) = MAPS.iter().find(|(name, _)| *name == keyword) else {
            self.numbers.insert(keyword, rest.split_ascii_whitespace().map_while(number).collect());
            return;
        };
        let mut map =
            Map { slot, uri: folder.into(), scale: Vec2::ONE, offset: Vec2::ZERO, strength: 1.0, clamp: false };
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
        // Blender writes normal maps as bump maps, and older tools mean heights by them. Only the name tells.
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

    fn look(&self, images: &HashMap<&String, usize>) -> Look {
        let map = |slot: &str| self.maps.iter().find(|map| map.slot == slot && images.contains_key(&map.uri));
        let image = |map: Option<&Map>| Json::from(map.map(|map| Json::Text(format!("#{}", images[&map.uri]))));
        // Exporters write black where a map replaces the colour.
        let tint = |keyword: &str, slot: &str| match (self.color(keyword), map(slot)) {
            (None | Some(Vec3::ZERO), Some(_)) => Some(hex_from_srgb(Vec3::ONE)),
            (color, _) => color.map(hex_from_srgb),
        };
        let (base, cutout) = (map("map"), map("opacityMap"));
        // Naming the colour map as the opacity map means its alpha.
        let own_alpha = base.zip(cutout).is_some_and(|(base, cutout)| base.uri == cutout.uri);
        let opacity = self.number("d").or(self.number("tr").filter(|&clear| clear < 1.0).map(|clear| 1.0 - clear));
        // Blinn-Phong's exponent as a roughness (Walter et al., 2007).
        let roughness = self.number("pr").or(self.number("ns").map(|power| (2.0 / (power.max(0.0) + 2.0)).powf(0.25)));
        let share = |value: Option<f32>| Json::from(value.map(|value| value.clamp(0.0, 1.0)));
        let material = without_nulls(vec![
            ("color", tint("kd", "map").into()),
            ("map", image(base)),
            ("opacity", share(opacity)),
            ("opacityMap", image(cutout.filter(|_| !own_alpha))),
            ("alphaCutoff", own_alpha.then_some(0.5f32).into()),
            ("metallic", share(self.number("pm"))),
            ("roughness", share(roughness)),
            ("emissive", tint("ke", "emissiveMap").into()),
            ("emissiveMap", image(map("emissiveMap"))),
            ("normalMap", image(map("normalMap"))),
            ("normalScale", map("normalMap").map(|map| map.strength).into()),
        ]);
        // The format promises no winding, and modelling tools show both sides.
        let mut look = Look { material, two_sided: true, ..Look::default() };
        if let Some(&Map { scale, offset, clamp, .. }) = base {
            // The options count v upward, and the vertices count it downward.
            let shift = Vec2::new(offset.x, 1.0 - scale.y - offset.y);
            look.uv_transform = Affine2::from_scale_angle_translation(scale, 0.0, shift);
            look.sampling.wrap = [clamp.into(); 2];
        }
        look
    }
}
