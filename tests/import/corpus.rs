//! Public models, against what other readers find in them. The folder holds them and an `expected.json`.

use crate::fixture::run;
use crate::pose::assert_sound;
use glam::Vec3;
use serde_json::Value;
use shaderyard::assets::import::{Format, Limits};
use std::path::PathBuf;

#[test]
#[ignore = "needs the folder of sample models that SHADERYARD_CORPUS names"]
fn every_model_has_the_expected_triangles_bounds_and_clips() {
    let corpus = PathBuf::from(std::env::var_os("SHADERYARD_CORPUS").expect("SHADERYARD_CORPUS is not set"));
    let expected: Value = serde_json::from_slice(&std::fs::read(corpus.join("expected.json")).unwrap()).unwrap();
    for wanted in expected["models"].as_array().unwrap() {
        let (name, entry) = (&wanted["name"], corpus.join(wanted["entry"].as_str().unwrap()));
        let side_file = |uri: &str| {
            let decoded = data_url::DataUrl::process(&format!("data:,{uri}")).ok()?.decode_to_vec().ok()?.0;
            std::fs::read(entry.with_file_name(String::from_utf8(decoded).ok()?)).ok()
        };
        let imported = run(Format::Gltf, &std::fs::read(&entry).unwrap(), Limits::default(), &side_file)
            .unwrap_or_else(|failure| panic!("{name}: {failure:?}"));
        let model = &imported.model;
        assert_sound(model);
        let triangles: usize = model.primitives.iter().map(|primitive| primitive.mesh.triangles()).sum();
        assert_eq!(wanted["triangles"], triangles, "{name}");
        assert_eq!(
            wanted["animations"],
            model.clips.iter().map(|clip| clip.name.as_str()).collect::<Value>(),
            "{name}"
        );
        let [min, max] = ["min", "max"]
            .map(|end| Vec3::from(serde_json::from_value::<[f32; 3]>(wanted["bounds"][end].clone()).unwrap()));
        let error = (imported.bounds.min - min).abs().max((imported.bounds.max - max).abs()).max_element();
        assert!(error < min.distance(max) * 1e-4, "{name}: {:?}", imported.bounds);
    }
}
