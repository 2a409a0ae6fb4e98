//! The tree of a model's parts.

use crate::fixture::*;
use serde_json::json;
use shaderyard::assets::PartKind::*;

#[test]
fn meshes_bones_and_materials_are_told_apart() {
    let mut gltf = Gltf::skinned();
    gltf.primitive()["material"] = gltf.push("materials", json!({ "name": "Steel" })).into();
    gltf.json["nodes"][0]["name"] = "Body".into();
    gltf.json["nodes"][2]["children"] = json!([gltf.push("nodes", json!({ "name": "Helmet", "mesh": 0 }))]);
    gltf.json["scenes"][0]["nodes"] = json!([gltf.push("nodes", json!({ "name": "Rig", "children": [0, 1] }))]);
    let tree = gltf.load().model.part_tree();
    assert_eq!(
        tree.iter().map(|part| (part.depth, part.name.as_str(), part.kind)).collect::<Vec<_>>(),
        [
            (0, "Rig", Group),
            (1, "Body", Mesh),
            (1, "Hip", Bone),
            (2, "Neck", Bone),
            (3, "Helmet", Mesh),
            (0, "Steel", Material)
        ]
    );
}
