//! Checks a file's extensions: each is supported, ignored with a warning, or a reason to refuse the file.

use super::lenient::Maybe;
use super::schema::Root;
use crate::assets::import::failure::{Failure, Result, Warnings};

const SUPPORTED: [&str; 14] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// These only refine shading or add things other than meshes, so they are ignored even when a file requires them.
const IGNORABLE: [&str; 14] = [
    "EXT_lights_image_based",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_xmp_json_ld",
];

pub fn check(root: &Root, warnings: &mut Warnings) -> Result<()> {
    if let Some(name) = unsupported(&root.extensions_required).find(|name| !IGNORABLE.contains(name)) {
        return Err(Failure::UnsupportedExtension(name.into()));
    }
    let mut ignored: Vec<&str> =
        unsupported(&root.extensions_used).chain(unsupported(&root.extensions_required)).collect();
    ignored.sort_unstable();
    ignored.dedup();
    if !ignored.is_empty() {
        warnings.add(format!("It is shown without these extensions, so it may look plainer: {}.", ignored.join(", ")));
    }
    Ok(())
}

fn unsupported(names: &[Maybe<String>]) -> impl Iterator<Item = &str> {
    names.iter().filter_map(|name| name.0.as_deref()).filter(|name| !SUPPORTED.contains(name))
}
