//! OBJ files and their material libraries.

use crate::fixture::run;
use crate::pose::*;
use shaderyard::assets::import::{Failure, FailureKind, Format, Image, Imported, Limits};
use shaderyard::assets::{ImageRef, Material};

pub const HOUSE: &str = "# A wall and a roof\r
mtllib my house.mtl
v 0 0 0
v 1 0 0 1
v 1 1 0 # top right
v 0 \\
  1 0
v 0.5 2 0
vt 0 0
vt 1 0.25 0
vn 0 0 1
 o Wall
usemtl Old brick
f 1/1/1 2/2/1 3/2/1 4/1/1
g Roof
usemtl Glass
f -2 -3 -1
l 1 2
";

pub const LIBRARY: &str = "newmtl Old brick
Kd 0 0 0
Ka spectral sun.rfl
map_Kd -s 2 2 1 -clamp on maps\\red brick.png
map_Bump -bm 0.5 brick_normal.png
newmtl Glass
Kd 0.5
d 0.25
Ns 30
bump heights.png
";

fn load(text: &str, files: &dyn Fn(&str) -> Option<Vec<u8>>) -> Result<Imported, Failure> {
    run(Format::Obj, text.as_bytes(), Limits::default(), files)
}

#[test]
fn objects_materials_and_maps_load() {
    let files = |uri: &str| match uri {
        "my house.mtl" => Some(LIBRARY.into()),
        "maps\\red brick.png" => Some(Vec::new()),
        _ => None,
    };
    let imported = load(HOUSE, &files).unwrap();
    assert_sound(&imported.model);
    assert_bounds(imported.bounds, [0.0; 3], [1.0, 2.0, 0.0]);
    assert_eq!(imported.model.part_names(), ["Old brick", "Wall", "Glass", "Roof"]);
    let [wall, roof] = &imported.model.primitives[..] else { panic!() };
    assert_eq!((wall.mesh.triangles(), wall.mesh.flat, roof.mesh.triangles(), roof.mesh.flat), (2, false, 1, true));
    assert_eq!(wall.mesh.vertices[1].uv.to_array(), [2.0, 0.5]);
    assert_eq!((wall.material.color, &wall.material.map), (Some([255; 3]), &Some(ImageRef::Own(0))));
    assert_eq!(roof.material.color, Some([128; 3]));
    assert_eq!([roof.material.opacity, roof.material.roughness], [0.25, 0.5].map(Some));
    assert!(matches!(&imported.images[..], [Image::SideFile(uri)] if uri == "maps\\red brick.png"));
    assert!(imported.warnings[0].contains("points and lines"));
    assert_eq!(imported.model.missing_files, ["brick_normal.png"]);
}

#[test]
fn a_missing_library_only_warns() {
    let imported = load(HOUSE, &|_| None).unwrap();
    assert_eq!(imported.model.primitives[1].material_name.as_deref(), Some("Glass"));
    assert!(imported.warnings[1].contains("\"my house.mtl\", which is missing"));
    assert_eq!(imported.model.missing_files, ["my house.mtl"]);
}

#[test]
fn concave_polygons_keep_their_shape_and_vertices_their_colour() {
    let corners = [(2, 1), (1, 1), (1, 2), (0, 2), (0, 0), (2, 0)];
    let vertices: String = corners.iter().map(|(x, z)| format!("v {x} 0 {z} 1 0.5 0 1\n")).collect();
    let mesh = &load(&(vertices + "f 1 2 3 4 5 6"), &|_| None).unwrap().model.primitives[0].mesh;
    assert_eq!((mesh.triangles(), mesh.vertices[0].color), (4, [255, 128, 0, 255]));
    (0..4).for_each(|triangle| assert_near(facing(mesh, triangle), [0.0, -1.0, 0.0]));
}

#[test]
fn faults_are_named() {
    for (text, cause) in
        [("v 0 0 0\nf 1 2 3", "index out of range"), ("v 0 zero 0", "position"), ("hello", "no vertices")]
    {
        let failure = load(text, &|_| None).err().unwrap();
        assert!(failure.kind() == FailureKind::BadFile && failure.to_string().contains(cause), "{cause}");
    }
}

/// A triangle's material from this library, in which every map is there, and the images that it counts in.
fn material(library: &str) -> (Material, Vec<Image>) {
    let imported = load(include_str!("../fixtures/faults/blender.obj"), &|_| Some(library.into())).unwrap();
    (imported.model.primitives[0].material.clone(), imported.images)
}

fn file<'a>(images: &'a [Image], map: &Option<ImageRef>) -> &'a str {
    let Some(ImageRef::Own(index)) = map else { return "" };
    if let Image::SideFile(uri) = &images[*index] { uri } else { "packed" }
}

#[test]
fn blenders_materials_are_what_blender_shows() {
    let library = include_str!("../fixtures/faults/blender.mtl");
    let grey = run(Format::Gltf, include_bytes!("../fixtures/faults/grey.gltf"), Limits::default(), &|_| None).unwrap();
    let grey = &grey.model.primitives[0].material;
    let bare =
        load(include_str!("../fixtures/faults/blender.obj"), &|uri| uri.ends_with("mtl").then(|| library.into()));
    let bare = &bare.unwrap().model.primitives[0].material;
    assert_eq!((bare.color, bare.roughness), (Some([127; 3]), Some(0.5)));
    assert_eq!((bare.color, bare.roughness), (grey.color, grey.roughness));
    assert_eq!((bare.emissive, bare.emissive_strength), (Some([255, 170, 89]), Some(5.0)));

    let (mapped, images) = material(library);
    assert_eq!(file(&images, &mapped.normal_map), "bake.png");
    assert_eq!(file(&images, &mapped.metallic_roughness_map), "rough.png");
    assert_eq!((mapped.metallic, mapped.roughness), (Some(0.0), Some(1.0)));

    let (metal, images) =
        material("# Blender MTL File\nnewmtl m\nKa 0.75 0.75 0.75\nKd 0.8\nillum 3\nmap_Kd a.png\nmap_Ns r.png");
    assert_eq!((metal.color, metal.metallic), (Some([255; 3]), Some(0.75)));
    assert!(images.contains(&Image::MetallicRoughness { metallic: None, roughness: Some("r.png".into()) }));
}

#[test]
fn options_may_be_on_either_side_of_a_maps_name() {
    let (maya, images) = material(include_str!("../fixtures/faults/maya.mtl"));
    assert_eq!((file(&images, &maya.normal_map), maya.color), ("normal.png", Some([128; 3])));
    assert!((maya.opacity.unwrap() - 0.2).abs() < 1e-6);
    for (statement, name, strength) in [
        ("a.png -bm 2", "a.png", 2.0),
        ("-bm 2 a.png", "a.png", 2.0),
        ("-o -1 -1 -imfchan l 1 a.png\t-clamp on -bm -2 -mm 0 1", "1 a.png", -2.0),
        ("-s 1 1 1 2 - old -x.png -bm 2", "2 - old -x.png", 2.0),
        ("\"a b.png\" -bm 2", "a b.png", 2.0),
        ("-a.png", "-a.png", 1.0),
    ] {
        let (material, images) = material(&format!("newmtl m\nnorm {statement}"));
        assert_eq!((file(&images, &material.normal_map), material.normal_scale), (name, Some(strength)));
    }
    assert_eq!(material("newmtl m\nnorm -bm 2").0.normal_map, None);
}

#[test]
fn a_missing_emissive_map_leaves_no_glow() {
    let imported = load(HOUSE, &|uri| uri.ends_with("mtl").then(|| "newmtl Glass\nKe 1 1 1\nmap_Ke a.png".into()));
    assert_eq!(imported.unwrap().model.primitives[1].material.emissive, None);
}
