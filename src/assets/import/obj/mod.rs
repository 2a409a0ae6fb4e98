//! Reads Wavefront OBJ with `tobj`. Concave polygons are triangulated by `earcut`, so that they keep their shape.

mod mtl;
mod statements;
mod texture_map;

use crate::assets::import::bake::{Baker, BatchKey, Geometry, Shape};
use crate::assets::import::budget::Budget;
use crate::assets::import::color::byte;
use crate::assets::import::failure::{Damage, Failure, Need, Result, Warnings};
use crate::assets::import::input::Input;
use crate::assets::import::output::Imported;
use crate::assets::{Bounds, Model};
use glam::{Affine3A, DVec3, Vec3};
use statements::statements;
use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Write;

/// What `tobj` calls an object with no name.
const UNNAMED: &str = "unnamed_object";
/// Ear clipping can be quadratic, so a polygon with more corners is taken to be convex.
const MAX_EARCUT_CORNERS: usize = 4096;

/// The result of a first pass over the text, which counts and cleans up its statements.
#[derive(Default)]
struct Prescan<'a> {
    /// The statements that `tobj` needs, without the dialects that it refuses.
    statements: String,
    libraries: Vec<&'a str>,
    /// Each material's index, from 1. Index 0 is for faces without a material.
    materials: HashMap<String, usize>,
    triangles: u64,
    vertices: usize,
    points_or_lines: bool,
}

pub fn import(input: &Input, origin: DVec3) -> Result<Imported> {
    let (budget, mut warnings) = (&Budget::new(input.limits), Warnings::default());
    let mut text = String::from_utf8_lossy(input.bytes);
    if text.contains('\\') {
        text = text.replace("\\\r\n", " ").replace("\\\n", " ").into();
    }
    let scan = prescan(&text, origin);
    if scan.vertices == 0 {
        return Err(Failure::NotObj);
    }
    budget.check_triangles(scan.triangles)?;
    if scan.points_or_lines {
        warnings.points_and_lines();
    }
    input
        .require(scan.libraries.iter().map(|&uri| Need { uri: uri.into(), image: false, optional: true }).collect())?;
    let mtl::Library { materials, images, missing_files } =
        mtl::read(input, &scan.libraries, &scan.materials, &mut warnings)?;
    (input.progress)(0.2);

    let options = tobj::LoadOptions { single_index: true, ignore_points: true, ignore_lines: true, triangulate: false };
    let mut reader = std::io::Read::chain(&b"mtllib all\n"[..], scan.statements.as_bytes());
    let (objects, _) =
        tobj::load_obj_buf(&mut reader, &options, |_| Ok((Vec::new(), scan.materials.clone()))).map_err(Damage::Obj)?;
    (input.progress)(0.8);

    let mut baker = Baker::new(budget, &materials);
    for object in objects.iter().filter(|object| !object.mesh.indices.is_empty()) {
        let geometry = geometry(&object.mesh);
        let names = if object.name == UNNAMED { Vec::new() } else { vec![object.name.as_str()] };
        let batch = baker.batch(BatchKey::unrigged(names, object.mesh.material_id.unwrap_or(0), &geometry))?;
        batch.add(&geometry, &geometry.shape, &Affine3A::IDENTITY, budget)?;
    }
    let model = Model { primitives: baker.finish(0)?, missing_files, ..Model::default() };
    Ok(Imported { model, images, bounds: Bounds::EMPTY, warnings: warnings.0 })
}

fn prescan(text: &str, origin: DVec3) -> Prescan<'_> {
    let mut scan = Prescan { statements: String::with_capacity(text.len()), ..Prescan::default() };
    let mut words = Vec::new();
    for (keyword, rest) in statements(text) {
        words.clear();
        words.extend(rest.split_ascii_whitespace().take_while(|word| !word.starts_with('#')));
        match keyword {
            "v" => {
                scan.vertices += 1;
                // Three numbers after the position are its colour. Any other is a weight or an alpha.
                words.truncate(if words.len() < 6 { 3 } else { 6 });
            }
            "vt" => words.resize(2, "0"),
            "vn" => {}
            "f" if words.len() > 2 => scan.triangles += words.len() as u64 - 2,
            "o" | "g" | "usemtl" => {
                if keyword == "usemtl" {
                    let index = scan.materials.len() + 1;
                    scan.materials.entry(rest.into()).or_insert(index);
                }
                words = vec![rest];
            }
            other => {
                scan.points_or_lines |= matches!(other, "p" | "l");
                if other == "mtllib" {
                    // One name may hold spaces, and a line may hold several names.
                    let several = words.iter().all(|word| word.to_ascii_lowercase().ends_with(".mtl"));
                    scan.libraries.extend(if several { words.clone() } else { vec![rest] });
                }
                continue;
            }
        }
        scan.statements += keyword;
        let is_moved = keyword == "v" && origin != DVec3::ZERO;
        for (axis, word) in words.iter().enumerate() {
            // `tobj` would round a far coordinate to an `f32`.
            if is_moved
                && axis < 3
                && let Ok(coordinate) = word.parse::<f64>()
            {
                write!(scan.statements, " {}", (coordinate - origin[axis]) as f32).expect("a string takes any text");
            } else {
                scan.statements.extend([" ", word]);
            }
        }
        scan.statements.push('\n');
    }
    scan.libraries.sort_unstable();
    scan.libraries.dedup();
    scan
}

fn geometry(mesh: &tobj::Mesh) -> Geometry<'_> {
    let positions = mesh.positions.as_chunks::<3>().0;
    // An attribute that only some of the faces have cannot be matched to its vertices.
    fn complete<const N: usize>(values: &[f32], count: usize) -> Option<&[[f32; N]]> {
        (values.len() == count * N).then_some(values.as_chunks().0)
    }
    let count = positions.len();
    Geometry {
        shape: Shape {
            positions: positions.into(),
            normals: complete(&mesh.normals, count).map(Cow::Borrowed),
            tangents: None,
        },
        second_uvs: None,
        uvs: complete(&mesh.texcoords, count).map(|uvs| uvs.iter().map(|&[u, v]| [u, 1.0 - v]).collect()),
        colors: complete(&mesh.vertex_color, count).map(|colors| {
            let scale = if mesh.vertex_color.iter().any(|&value| value > 2.0) { 1.0 / 255.0 } else { 1.0 };
            colors.iter().map(|&[r, g, b]| [byte(r * scale), byte(g * scale), byte(b * scale), 255]).collect()
        }),
        indices: if mesh.face_arities.is_empty() {
            (&mesh.indices).into()
        } else {
            triangulate(mesh, positions).into()
        },
    }
}

fn triangulate(mesh: &tobj::Mesh, positions: &[[f32; 3]]) -> Vec<u32> {
    let (mut indices, mut ears, mut clipper) = (Vec::new(), Vec::<u32>::new(), earcut::Earcut::new());
    let mut rest = mesh.indices.as_slice();
    for &arity in &mesh.face_arities {
        let corners;
        (corners, rest) = rest.split_at(arity as usize);
        let offset =
            |corner: &u32| Vec3::from(positions[*corner as usize]) - Vec3::from(positions[corners[0] as usize]);
        let fan = || corners[1..].array_windows().map(|[b, c]| offset(b).cross(offset(c)));
        let normal = fan().sum::<Vec3>();
        ears.clear();
        if let Some(normal) = normal.try_normalize()
            && corners.len() <= MAX_EARCUT_CORNERS
            && fan().any(|side| side.dot(normal) < 0.0)
        {
            let across = normal.any_orthonormal_vector();
            let flattened =
                corners.iter().map(|corner| [across, normal.cross(across)].map(|axis| offset(corner).dot(axis)));
            clipper.earcut(flattened, &[], &mut ears);
        }
        if ears.is_empty() {
            indices.extend(corners[1..].array_windows().flat_map(|&[b, c]| [corners[0], b, c]));
        } else {
            indices.extend(ears.iter().map(|&ear| corners[ear as usize]));
        }
    }
    indices
}
