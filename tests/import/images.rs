//! Maps that are missing or unreadable, and the PNG decoder.

use crate::fixture::*;
use png::{BitDepth, ColorType};
use serde_json::json;
use shaderyard::assets::ImageRef;
use shaderyard::assets::import::{Format, Image, Input, Limits, import};
use shaderyard::assets::png::decode;

#[test]
fn a_missing_map_is_left_out() {
    let file = include_bytes!("../fixtures/faults/missing-map.gltf");
    let imported = run(Format::Gltf, file, Limits::default(), &|_| None).unwrap();
    let material = &imported.model.primitives[0].material;
    assert_eq!((material.color, &material.normal_map, imported.images.len()), (Some([255, 0, 0]), &None, 0));
    assert_eq!(imported.model.missing_files, ["not-there.png"]);
}

#[test]
fn an_unreadable_map_leaves_no_glow_or_metal_and_the_other_maps_stay() {
    let mut gltf = Gltf::with_material(json!({
        "pbrMetallicRoughness": { "metallicRoughnessTexture": { "index": 0 } },
        "normalTexture": { "index": 1 },
        "emissiveTexture": { "index": 0 },
        "emissiveFactor": [1, 1, 1],
    }));
    let (bytes, side_files) = (&gltf.glb(), &[("#/images/0".into(), None)].into());
    let undecodable =
        import(&Input { format: Format::Gltf, bytes, side_files, limits: Limits::default(), progress: &|_| {} });
    gltf.json["images"][0]["bufferView"] = 99.into();
    let dangling = gltf.load();
    assert!(dangling.warnings[0].contains("without image 0"));
    for imported in [undecodable.unwrap(), dangling] {
        let material = &imported.model.primitives[0].material;
        assert_eq!((&material.metallic_roughness_map, material.metallic), (&None, Some(0.0)));
        assert_eq!((&material.emissive_map, material.emissive), (&None, Some([0; 3])));
        assert_eq!(material.normal_map, Some(ImageRef::Own(0)));
        assert!(matches!(&imported.images[..], [Image::Embedded { bytes, .. }] if bytes == b"second"));
    }
}

/// A PNG of two pixels, side by side.
fn pair(color: ColorType, depth: BitDepth, data: &[u8], transparent: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(&[9, 9, 9, 255, 255, 255]);
    }
    if !transparent.is_empty() {
        encoder.set_trns(transparent);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

#[test]
fn every_kind_of_png_keeps_its_colour_under_zero_alpha() {
    use {BitDepth::*, ColorType::*};
    let deep = |bytes: &[u8]| bytes.iter().flat_map(|&byte| [byte; 2]).collect::<Vec<_>>();
    let rgba = [9, 9, 9, 0, 255, 255, 255, 255];
    for file in [
        pair(Rgba, Eight, &rgba, &[]),
        pair(Rgba, Sixteen, &deep(&rgba), &[]),
        pair(GrayscaleAlpha, Eight, &[9, 0, 255, 255], &[]),
        pair(GrayscaleAlpha, Sixteen, &deep(&[9, 0, 255, 255]), &[]),
        pair(Grayscale, Eight, &[9, 255], &[0, 9]),
        pair(Rgb, Eight, &[9, 9, 9, 255, 255, 255], &[0, 9, 0, 9, 0, 9]),
        pair(Rgb, Sixteen, &deep(&[9, 9, 9, 255, 255, 255]), &[9; 6]),
        pair(Indexed, One, &[0b0100_0000], &[0]),
        pair(Indexed, Four, &[0x01], &[0]),
    ] {
        assert_eq!(decode(&file, 2).unwrap().bytes, rgba);
        assert_eq!(decode(&file, 1).unwrap().bytes, [132, 132, 132, 128]);
        assert!(decode(&file[..file.len() - 24], 2).is_none());
    }
}
