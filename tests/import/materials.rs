//! Converting glTF materials and their textures.

use crate::fixture::*;
use serde_json::{Value, json};
use shaderyard::assets::import::Image;
use shaderyard::assets::{ImageRef, Material, Wrap};

fn convert(material: Value) -> (Material, bool) {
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
    let material = &primitive.material;
    assert_eq!([material.color, material.emissive], [[255, 128, 0], [0, 0, 255]].map(Some));
    let maps = [&material.map, &material.normal_map, &material.occlusion_map].map(Clone::clone);
    assert_eq!(maps, [0, 1, 0].map(|number| Some(ImageRef::Own(number))));
    let numbers =
        [material.opacity, material.metallic, material.roughness, material.normal_scale, material.emissive_strength];
    assert_eq!(numbers, [1.0, 1.0, 0.25, 2.0, 6.0].map(Some));
    assert_eq!(primitive.material_name.as_deref(), Some("Paint"));
    assert!(primitive.two_sided && !primitive.blend && primitive.sampling.nearest);
    assert_eq!(primitive.sampling.wrap, [Wrap::Clamp, Wrap::Mirror]);
    assert!(matches!(&imported.images[..], [_, Image::Embedded { bytes, .. }] if bytes == b"second"));
}

#[test]
fn alpha_means_what_the_mode_says() {
    let surface = json!({ "baseColorFactor": [1, 1, 1, 0.5] });
    let (blended, blend) = convert(json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": surface }));
    assert!(blend && blended.opacity.unwrap() == 0.5 && blended.alpha_cutoff.is_none());
    let (masked, blend) = convert(json!({ "alphaMode": "MASK", "alphaCutoff": 0.25, "pbrMetallicRoughness": surface }));
    assert_eq!((blend, masked.opacity.unwrap(), masked.alpha_cutoff.unwrap()), (false, 1.0, 0.5));
    let (glass, _) = convert(json!({ "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1 } } }));
    assert_eq!(glass.opacity.unwrap(), 0.25);
}

#[test]
fn an_unlit_material_does_not_glow() {
    let (material, _) = convert(json!({ "emissiveFactor": [1, 1, 1], "extensions": { "KHR_materials_unlit": {} } }));
    assert!(material.unlit && material.emissive.is_none());
}

#[test]
fn specular_glossiness_keeps_its_factors_and_both_maps() {
    let (material, _) = convert(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": {
        "diffuseFactor": [0, 1, 0, 1], "specularFactor": [1, 0.2158, 0], "glossinessFactor": 0.75,
        "diffuseTexture": { "index": 0 }, "specularGlossinessTexture": { "index": 1 },
    } } }));
    assert_eq!(
        (material.color, material.specular, material.roughness),
        (Some([0, 255, 0]), Some([255, 128, 0]), Some(0.25))
    );
    assert_eq!([material.map, material.metallic_roughness_map], [0, 1].map(|number| Some(ImageRef::Own(number))));
}

#[test]
fn the_base_maps_uvs_are_baked_and_two_sets_are_kept() {
    let moved = json!({ "offset": [0.5, 0], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 3], "texCoord": 1 });
    let mut gltf = Gltf::with_material(json!({
        "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "extensions": { "KHR_texture_transform": moved } } },
        "normalTexture": { "index": 0, "texCoord": 1 },
        "emissiveTexture": { "index": 1 },
        "occlusionTexture": { "index": 1, "texCoord": 2 },
    }));
    gltf.attribute("TEXCOORD_0", &[[0.25, 0.75]; 4]);
    gltf.attribute("TEXCOORD_1", &[[1.0, 1.0]; 4]);
    let imported = gltf.load();
    let primitive = &imported.model.primitives[0];
    let uv = primitive.mesh.vertices[0].uv;
    assert!(uv.abs_diff_eq([3.5, -2.0].into(), 1e-5));
    assert_eq!(primitive.mesh.extras[0].second_uv.to_array(), [0.25, 0.75]);
    let [(_, normal), (_, emissive)] = primitive.material.lookups[..] else { panic!() };
    assert!(!normal.uses_second_uvs && normal.transform.transform_point2(uv).abs_diff_eq([1.0, 1.0].into(), 1e-5));
    assert!(emissive.uses_second_uvs && primitive.material.occlusion_map.is_none());
    assert!(imported.warnings[0].contains("occlusion map of material 0 is on a third set"));
}

#[test]
fn only_the_preferred_image_of_a_used_texture_is_needed() {
    let mut gltf = Gltf::with_material(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }));
    gltf.json["images"][0] = json!({ "uri": "absent-fallback.png" });
    gltf.json["textures"][0]["extensions"] = json!({ "EXT_texture_webp": { "source": 1 } });
    assert!(matches!(&gltf.load().images[..], [Image::Embedded { bytes, .. }] if bytes == b"second"));
}
