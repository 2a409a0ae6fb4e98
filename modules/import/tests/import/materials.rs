use crate::fixture::*;
use serde_json::{Value, json};
use shaderyard::json::Json;
use shaderyard_import::Image;

fn convert(material: Value) -> (Json, bool) {
    let primitive = Gltf::with_material(material).load().model.primitives.remove(0);
    (primitive.material, primitive.blend)
}

#[test]
fn factors_maps_and_samplers_carry_over() {
    let imported = Gltf::with_material(json!({
        "name": "Paint",
        "doubleSided": true,
        "pbrMetallicRoughness": {
            "baseColorFactor": [1, 0.2158, 0, 0.5], "baseColorTexture": { "index": 0 }, "roughnessFactor": 0.25,
        },
        "normalTexture": { "index": 1, "scale": 2 },
        "occlusionTexture": { "index": 0 },
        "emissiveFactor": [0, 0, 2],
        "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 3 } },
    }))
    .load();
    let primitive = &imported.model.primitives[0];
    let text = |key: &str| primitive.material.get(key).text().unwrap();
    assert_eq!(
        ["color", "map", "normalMap", "occlusionMap", "emissive"].map(text),
        ["#ff8000", "#0", "#1", "#0", "#0000ff"]
    );
    let numbers = ["opacity", "metallic", "roughness", "normalScale", "emissiveStrength"];
    assert_eq!(numbers.map(|key| primitive.material.get(key).float(-1.0)), [1.0, 1.0, 0.25, 2.0, 6.0]);
    assert_eq!(primitive.material_name.as_deref(), Some("Paint"));
    assert!(primitive.two_sided && !primitive.blend && primitive.sampling.nearest);
    assert_eq!(primitive.sampling.wrap, [1, 2]);
    assert!(matches!(&imported.images[..], [_, Image::Embedded { bytes, .. }] if bytes == b"second"));
}

#[test]
fn alpha_means_what_the_mode_says() {
    let surface = json!({ "baseColorFactor": [1, 1, 1, 0.5] });
    let (blended, blend) = convert(json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": surface }));
    assert!(blend && blended.get("opacity").float(0.0) == 0.5 && blended.get("alphaCutoff").is_null());
    let (masked, blend) = convert(json!({ "alphaMode": "MASK", "alphaCutoff": 0.25, "pbrMetallicRoughness": surface }));
    assert_eq!((blend, masked.get("opacity").float(0.0), masked.get("alphaCutoff").float(0.0)), (false, 1.0, 0.5));
    let (glass, _) = convert(json!({ "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1 } } }));
    assert_eq!(glass.get("opacity").float(0.0), 0.25);
}

#[test]
fn an_unlit_material_does_not_glow() {
    let (material, _) = convert(json!({ "emissiveFactor": [1, 1, 1], "extensions": { "KHR_materials_unlit": {} } }));
    assert!(material.get("unlit").flag(false) && material.get("emissive").is_null());
}

#[test]
fn specular_colour_becomes_metal() {
    let older = |diffuse: [f32; 4], specular: [f32; 3]| {
        let factors = json!({ "diffuseFactor": diffuse, "specularFactor": specular, "glossinessFactor": 0.75 });
        convert(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": factors } })).0
    };
    let gold = older([0.0, 0.0, 0.0, 1.0], [1.0, 0.2158, 0.0]);
    assert!(gold.get("metallic").float(0.0) > 0.99 && gold.get("roughness").float(0.0) == 0.25);
    assert_eq!(gold.get("color").text(), Some("#ff8000"));
    let plastic = older([0.0, 1.0, 0.0, 1.0], [0.04; 3]);
    assert_eq!((plastic.get("metallic").float(1.0), plastic.get("color").text()), (0.0, Some("#00ff00")));
}

#[test]
fn the_base_maps_uv_set_and_transform_are_baked() {
    let moved = json!({ "offset": [0.5, 0], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 3], "texCoord": 1 });
    let mut gltf = Gltf::with_material(json!({
        "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "extensions": { "KHR_texture_transform": moved } } },
        "emissiveFactor": [1, 1, 1],
        "emissiveTexture": { "index": 1 },
    }));
    gltf.attribute("TEXCOORD_1", &[[1.0, 1.0]; 4]);
    let imported = gltf.load();
    let primitive = &imported.model.primitives[0];
    assert!(primitive.mesh.vertices[0].uv.abs_diff_eq([3.5, -2.0].into(), 1e-5));
    assert!(imported.warnings[0].contains("emissive map of material 0 has UVs of its own"));
    assert_eq!((imported.images.len(), primitive.material.get("emissive").text()), (1, Some("#000000")));
}

#[test]
fn only_the_preferred_image_of_a_used_texture_is_needed() {
    let mut gltf = Gltf::with_material(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }));
    gltf.json["images"][0] = json!({ "uri": "absent-fallback.png" });
    gltf.json["textures"][0]["extensions"] = json!({ "EXT_texture_webp": { "source": 1 } });
    assert!(matches!(&gltf.load().images[..], [Image::Embedded { bytes, .. }] if bytes == b"second"));
}
