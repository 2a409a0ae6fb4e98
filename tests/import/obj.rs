//! OBJ files and their material libraries.

use crate::fixture::run;
use crate::pose::*;
use shaderyard::assets::ImageRef;
use shaderyard::assets::import::{Failure, FailureKind, Format, Image, Imported, Limits};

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
    let [lines, map] = &imported.warnings[..] else { panic!() };
    assert!(lines.contains("points and lines") && map.contains("brick_normal.png"));
}

#[test]
fn a_missing_library_only_warns() {
    let imported = load(HOUSE, &|_| None).unwrap();
    assert_eq!(imported.model.primitives[1].material_name.as_deref(), Some("Glass"));
    assert!(imported.warnings[1].contains("\"my house.mtl\", which is missing"));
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
