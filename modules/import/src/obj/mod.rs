//! Wavefront OBJ, read by `tobj`, with its polygons cut up by `earcut` so that concave ones keep their shape.

mod library;

use crate::bake::{Baker, Geometry, Key, Shape};
use crate::budget::Budget;
use crate::color::byte;
use crate::failure::{Failure, Need, Result, Warnings};
use crate::{Imported, Input};
use glam::{Affine3A, Vec3};
use shaderyard::model::{Bounds, Model};
use std::borrow::Cow;
use std::collections::HashMap;

/// What `tobj` calls an object with no name.
const UNNAMED: &str = "unnamed_object";
/// Ear clipping can be quadratic, so a polygon with more corners is taken to be convex.
const MOST_CLIPPED: usize = 4096;

/// A first pass over the text.
#[derive(Default)]
struct Survey<'a> {
    /// The statements that `tobj` needs, without the dialects that it refuses.
    statements: String,
    libraries: Vec<&'a str>,
    /// Each material's look. The first look is for faces without one.
    materials: HashMap<String, usize>,
    triangles: u64,
    vertices: usize,
    points_or_lines: bool,
}

pub fn import(input: &Input) -> Result<Imported> {
    let (budget, mut warnings) = (&Budget::new(input.limits), Warnings::default());
    let mut text = String::from_utf8_lossy(input.bytes);
    if text.contains('\\') {
        text = text.replace("\\\r\n", " ").replace("\\\n", " ").into();
    }
    let survey = survey(&text);
    if survey.vertices == 0 {
        return Err(Failure::Bad("It has no vertices, so it is not an OBJ model. Export it as glTF or OBJ.".into()));
    }
    budget.check_triangles(survey.triangles)?;
    if survey.points_or_lines {
        warnings.points_and_lines();
    }
    input.require(
        survey.libraries.iter().map(|&uri| Need { uri: uri.into(), image: false, optional: true }).collect(),
    )?;
    let (looks, images) = library::read(input, &survey.libraries, &survey.materials, &mut warnings)?;
    (input.progress)(0.2);

    let options = tobj::LoadOptions { single_index: true, ignore_points: true, ignore_lines: true, triangulate: false };
    let mut reader = std::io::Read::chain(&b"mtllib all\n"[..], survey.statements.as_bytes());
    let (objects, _) = tobj::load_obj_buf(&mut reader, &options, |_| Ok((Vec::new(), survey.materials.clone())))
        .map_err(|error| Failure::damaged(error.to_string().replace("bounds", "range")))?;
    (input.progress)(0.8);

    let mut baker = Baker::new(budget, &looks);
    for object in objects.iter().filter(|object| !object.mesh.indices.is_empty()) {
        let geometry = geometry(&object.mesh);
        let names = if object.name == UNNAMED { Vec::new() } else { vec![object.name.as_str()] };
        let batch = baker.batch(Key::still(names, object.mesh.material_id.unwrap_or(0), &geometry))?;
        batch.add(&geometry, &geometry.shape, &Affine3A::IDENTITY, budget)?;
    }
    let model = Model { primitives: baker.finish(0)?, ..Model::default() };
    Ok(Imported { model, images, bounds: Bounds::EMPTY, warnings: warnings.0 })
}

/// Each line's keyword and the rest of it.
fn statements(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    lines
        .filter_map(|line| line.trim_ascii().split_once([' ', '\t']))
        .map(|(keyword, rest)| (keyword, rest.trim_ascii()))
}

fn survey(text: &str) -> Survey<'_> {
    let mut survey = Survey { statements: String::with_capacity(text.len()), ..Survey::default() };
    let mut words = Vec::new();
    for (keyword, rest) in statements(text) {
        words.clear();
        words.extend(rest.split_ascii_whitespace().take_while(|word| !word.starts_with('#')));
        match keyword {
            "v" => {
                survey.vertices += 1;
                // Three numbers after the position are its colour. Any other is a weight or an alpha.
                words.truncate(if words.len() < 6 { 3 } else { 6 });
            }
            "vt" => words.resize(2, "0"),
            "vn" => {}
            "f" if words.len() > 2 => survey.triangles += words.len() as u64 - 2,
            "o" | "g" | "usemtl" => {
                if keyword == "usemtl" {
                    let look = survey.materials.len() + 1;
                    survey.materials.entry(rest.into()).or_insert(look);
                }
                words = vec![rest];
            }
            other => {
                survey.points_or_lines |= matches!(other, "p" | "l");
                if other == "mtllib" {
                    // One name may hold spaces, and a line may hold several names.
                    let several = words.iter().all(|word| word.to_ascii_lowercase().ends_with(".mtl"));
                    survey.libraries.extend(if several { words.clone() } else { vec![rest] });
                }
                continue;
            }
        }
        survey.statements += keyword;
        words.iter().for_each(|word| survey.statements.extend([" ", word]));
        survey.statements.push('\n');
    }
    survey.libraries.sort_unstable();
    survey.libraries.dedup();
    survey
}

fn geometry(mesh: &tobj::Mesh) -> Geometry<'_> {
    let positions = mesh.positions.as_chunks::<3>().0;
    // An attribute that only some of the faces have cannot be matched to its vertices.
    fn complete<const N: usize>(values: &[f32], count: usize) -> Option<&[[f32; N]]> {
        (values.len() == count * N).then_some(values.as_chunks().0)
    }
    let count = positions.len();
    Geometry {
        shape: Shape { positions: positions.into(), normals: complete(&mesh.normals, count).map(Cow::Borrowed) },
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
            && corners.len() <= MOST_CLIPPED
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
