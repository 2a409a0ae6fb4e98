//! Collects the images that the materials use. A map whose image is missing or unreadable is left out.

use super::document::Document;
use crate::assets::import::bake::MaterialDesc;
use crate::assets::import::failure::{FailureKind, Result, Warnings};
use crate::assets::import::input::Input;
use crate::assets::import::output::Image;
use crate::assets::{ImageRef, Material};

/// `used` has the file's index of each image that `materials` refer to. Gives the images that they are left with, and
/// the side files that they go without.
pub fn collect(
    input: &Input,
    document: &Document,
    used: &[usize],
    materials: &mut [MaterialDesc],
    warnings: &mut Warnings,
) -> Result<(Vec<Image>, Vec<String>)> {
    let (mut images, mut positions, mut missing) = (Vec::new(), Vec::new(), Vec::new());
    for &index in used {
        let position = images.len();
        match document.image(index) {
            Ok(Image::SideFile(uri)) if input.is_absent(&uri) => missing.push(uri),
            Ok(Image::Embedded { uri, .. }) if input.is_absent(&uri) => {}
            Ok(image) => images.push(image),
            Err(failure) if failure.kind() == FailureKind::BadFile => {
                let name = document.root.images[index].name.describe("image", index);
                warnings.add(format!("It is shown without {name}. {failure}"));
            }
            Err(failure) => return Err(failure),
        }
        positions.push((images.len() > position).then_some(position));
    }
    materials.iter_mut().for_each(|desc| renumber(&mut desc.material, &positions));
    missing.sort();
    missing.dedup();
    Ok((images, missing))
}

fn renumber(material: &mut Material, positions: &[Option<usize>]) {
    let is_lost = |map: &mut Option<ImageRef>| {
        let Some(ImageRef::Own(index)) = *map else { return false };
        *map = positions[index].map(ImageRef::Own);
        map.is_none()
    };
    for map in [&mut material.map, &mut material.normal_map, &mut material.opacity_map, &mut material.occlusion_map] {
        is_lost(map);
    }
    // Without their maps, the factors would make the whole surface metal, or make it glow.
    if is_lost(&mut material.metallic_roughness_map) {
        material.metallic = Some(0.0);
        if material.specular.take().is_some() {
            material.roughness = None;
        }
    }
    if is_lost(&mut material.emissive_map) {
        material.emissive = Some([0; 3]);
    }
}
