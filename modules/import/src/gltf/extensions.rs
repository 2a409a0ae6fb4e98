//! Which extensions are read, which can be done without, and which stop a file.

use super::document::Document;
use crate::failure::{Failure, Result, Warnings};
use shaderyard::json::Json;

const READ: [&str; 14] = [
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

/// Known to refine only the shading or to add what is no mesh, so the model is sound without them even where required.
const DISPENSABLE: [&str; 14] = [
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

pub fn check(document: &Document, warnings: &mut Warnings) -> Result<()> {
    let unread = |list: &str| document.list(list).iter().filter_map(Json::text).filter(|name| !READ.contains(name));
    if let Some(name) = unread("extensionsRequired").find(|name| !DISPENSABLE.contains(name)) {
        return Err(Failure::Bad(format!(
            "It requires the extension {name}, which is not supported. Export it without."
        )));
    }
    let mut ignored: Vec<&str> = unread("extensionsUsed").chain(unread("extensionsRequired")).collect();
    ignored.sort_unstable();
    ignored.dedup();
    if !ignored.is_empty() {
        warnings.add(format!("It is shown without these extensions, so it may look plainer: {}.", ignored.join(", ")));
    }
    Ok(())
}
