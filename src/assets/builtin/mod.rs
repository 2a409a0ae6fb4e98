//! The generated models. Links name them, so their shapes are part of the scene format.

mod belt;
mod land;
mod piece;
mod plain;
mod props;
mod sheet;
mod units;

use super::material::{ImageRef, Material};
use super::model::{Model, Primitive};
use glam::Vec3;
use piece::{AtlasPacker, Piece};
use sheet::Sheets;

pub const NAMES: &[&str] = &[
    "plane",
    "quad",
    "box",
    "sphere",
    "lowSphere",
    "torus",
    "terrain",
    "valley",
    "tank",
    "worker",
    "gem",
    "coin",
    "crate",
    "potion",
    "key",
    "rock",
    "tree",
    "pine",
    "logs",
];

/// A built-in material, and whether it is shaded in facets.
struct Finish {
    /// sRGB, as 0xRRGGBB.
    color: u32,
    metallic: f32,
    roughness: f32,
    faceted: bool,
    map: Option<&'static str>,
    normal_map: Option<&'static str>,
}

const WHITE: u32 = 0xffffff;

const fn smooth(color: u32, metallic: f32, roughness: f32) -> Finish {
    Finish { color, metallic, roughness, faceted: false, map: None, normal_map: None }
}

const fn faceted(color: u32, metallic: f32, roughness: f32) -> Finish {
    Finish { faceted: true, ..smooth(color, metallic, roughness) }
}

const PAINTED: Finish = Finish { map: Some("palette"), ..smooth(WHITE, 0.0, 0.5) };
const TRACK: Finish = Finish { map: Some("track"), normal_map: Some("trackNormal"), ..smooth(WHITE, 0.2, 0.6) };
const MATT: Finish = smooth(WHITE, 0.0, 0.85);
const GOLD: Finish = smooth(0xffb733, 0.55, 0.35);
const STONE: Finish = faceted(0x9b9a98, 0.0, 0.9);
const WOOD: Finish = faceted(WHITE, 0.0, 0.9);

/// Adds one primitive.
fn add(model: &mut Model, sheets: Sheets, part: &str, finish: &Finish) {
    let [_, color @ ..] = finish.color.to_be_bytes();
    let image = |name: Option<&str>| name.map(|name| ImageRef::Named(name.into()));
    let material = Material {
        color: (finish.color != WHITE).then_some(color),
        metallic: Some(finish.metallic),
        roughness: Some(finish.roughness),
        map: image(finish.map),
        normal_map: image(finish.normal_map),
        ..Material::default()
    };
    let nodes = if part.is_empty() { Vec::new() } else { vec![part.into()] };
    model.primitives.push(Primitive { mesh: sheets.finish(finish.faceted), nodes, material, ..Primitive::default() });
}

/// The models built from pieces, a row a primitive: model, part, pieces, finish.
const KITS: &[(&str, &str, &[Piece], &Finish)] = &[
    ("tank", "hull", units::HULL, &PAINTED),
    ("tank", "turret", units::TURRET, &PAINTED),
    ("tank", "wheels", units::WHEELS, &PAINTED),
    ("worker", "", units::WORKER, &PAINTED),
    ("gem", "", props::GEM, &faceted(0x22c8e6, 0.3, 0.2)),
    ("coin", "", props::COIN, &GOLD),
    ("key", "", props::KEY, &GOLD),
    ("crate", "", props::CRATE, &MATT),
    ("potion", "flask", props::FLASK, &smooth(0xe62e62, 0.0, 0.15)),
    ("potion", "neck", props::NECK, &smooth(WHITE, 0.0, 0.35)),
    ("rock", "", props::ROCK, &STONE),
    ("tree", "trunk", props::TREE_TRUNK, &WOOD),
    ("tree", "leaves", props::LEAVES, &faceted(0x6aa83c, 0.0, 0.9)),
    ("pine", "trunk", props::TREE_TRUNK, &WOOD),
    ("pine", "leaves", props::NEEDLES, &faceted(0x37845a, 0.0, 0.9)),
    ("logs", "logs", props::LOGS, &WOOD),
    ("logs", "stones", props::STONES, &STONE),
];

/// One of `NAMES`, or `arrows`, the marker's strips.
pub fn model(name: &str) -> Option<Model> {
    let (mut model, mut sheets) = (Model::default(), Sheets::default());
    let mut palette: [AtlasPacker; 2] = Default::default();
    for &(kit, part, pieces, finish) in KITS {
        if kit == name {
            let mut sheets = Sheets::default();
            for piece in pieces {
                piece.build(&mut sheets, Some(&mut palette).filter(|_| finish.map.is_some()));
            }
            add(&mut model, sheets, part, finish);
        }
    }
    let (mut part, mut surface) = ("", &const { smooth(WHITE, 0.0, 0.6) });
    match name {
        "plane" => plain::square(&mut sheets, Vec3::Y, Vec3::X, 0.0),
        "quad" => plain::square(&mut sheets, Vec3::Z, Vec3::X, 0.0),
        "box" => plain::cube(&mut sheets),
        "sphere" => plain::sphere_or_torus(&mut sheets, 48, 24, 0.0),
        "lowSphere" => plain::sphere_or_torus(&mut sheets, 8, 7, 0.0),
        "torus" => plain::sphere_or_torus(&mut sheets, 48, 20, 0.35),
        "arrows" => plain::arrows(&mut sheets),
        "terrain" => {
            land::build(&mut sheets, land::meadow);
            surface = &const { smooth(0x608a39, 0.0, 0.95) };
        }
        "valley" => {
            land::build(&mut sheets, land::valley);
            surface = &const { smooth(WHITE, 0.0, 0.95) };
        }
        "tank" => {
            belt::belts(&mut sheets);
            (part, surface) = ("tracks", &TRACK);
        }
        _ => return (!model.primitives.is_empty()).then_some(model),
    }
    add(&mut model, sheets, part, surface);
    model.primitives[0].two_sided = matches!(name, "plane" | "quad" | "arrows");
    Some(model)
}
