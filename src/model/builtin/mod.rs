//! The generated models. Links name them, so their shapes are part of the scene format.

mod belt;
mod land;
mod piece;
mod plain;
mod props;
mod sheet;
mod units;

use super::{Model, Primitive};
use crate::json::Json;
use glam::Vec3;
use piece::{Piece, Shelf};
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

/// A material, and whether it is shaded in facets.
struct Finish {
    /// The material's `color`, `map` and `normalMap`, where not empty.
    texts: [&'static str; 3],
    /// In percent.
    metallic: u8,
    roughness: u8,
    faceted: bool,
}

const fn finish(color: &'static str, metallic: u8, roughness: u8, faceted: bool) -> Finish {
    Finish { texts: [color, "", ""], metallic, roughness, faceted }
}

const PAINTED: Finish = Finish { texts: ["", "palette", ""], ..finish("", 0, 50, false) };
const TRACK: Finish = Finish { texts: ["", "track", "trackNormal"], ..finish("", 20, 60, false) };
const MATT: Finish = finish("", 0, 85, false);
const GOLD: Finish = finish("#ffb733", 55, 35, false);
const STONE: Finish = finish("#9b9a98", 0, 90, true);
const WOOD: Finish = finish("", 0, 90, true);

/// Adds one primitive.
fn add(model: &mut Model, sheets: Sheets, part: &str, finish: &Finish) {
    let percent = |value: u8| Json::Number(f64::from(value) / 100.0);
    let mut material = Json::map([("metallic", percent(finish.metallic)), ("roughness", percent(finish.roughness))]);
    for (key, text) in ["color", "map", "normalMap"].iter().zip(&finish.texts) {
        if !text.is_empty() {
            material.merge(&Json::map([(key, (*text).into())]));
        }
    }
    let nodes = if part.is_empty() { Vec::new() } else { vec![part.into()] };
    model.primitives.push(Primitive { mesh: sheets.finish(finish.faceted), nodes, material, ..Primitive::default() });
}

/// The models built from pieces, a row a primitive: model, part, pieces, finish.
const KITS: &[(&str, &str, &[Piece], &Finish)] = &[
    ("tank", "hull", units::HULL, &PAINTED),
    ("tank", "turret", units::TURRET, &PAINTED),
    ("tank", "wheels", units::WHEELS, &PAINTED),
    ("worker", "", units::WORKER, &PAINTED),
    ("gem", "", props::GEM, &finish("#22c8e6", 30, 20, true)),
    ("coin", "", props::COIN, &GOLD),
    ("key", "", props::KEY, &GOLD),
    ("crate", "", props::CRATE, &MATT),
    ("potion", "flask", props::FLASK, &finish("#e62e62", 0, 15, false)),
    ("potion", "neck", props::NECK, &finish("", 0, 35, false)),
    ("rock", "", props::ROCK, &STONE),
    ("tree", "trunk", props::TREE_TRUNK, &WOOD),
    ("tree", "leaves", props::LEAVES, &finish("#6aa83c", 0, 90, true)),
    ("pine", "trunk", props::TREE_TRUNK, &WOOD),
    ("pine", "leaves", props::NEEDLES, &finish("#37845a", 0, 90, true)),
    ("logs", "logs", props::LOGS, &WOOD),
    ("logs", "stones", props::STONES, &STONE),
];

/// One of `NAMES`, or `arrows`, the marker's strips.
pub fn model(name: &str) -> Option<Model> {
    let (mut model, mut sheets) = (Model::default(), Sheets::default());
    let mut palette: [Shelf; 2] = Default::default();
    for &(kit, part, pieces, finish) in KITS {
        if kit == name {
            let mut sheets = Sheets::default();
            for piece in pieces {
                piece.build(&mut sheets, Some(&mut palette).filter(|_| !finish.texts[1].is_empty()));
            }
            add(&mut model, sheets, part, finish);
        }
    }
    let (mut part, mut surface) = ("", &const { finish("", 0, 60, false) });
    match name {
        "plane" => plain::square(&mut sheets, Vec3::Y, Vec3::X, 0.0),
        "quad" => plain::square(&mut sheets, Vec3::Z, Vec3::X, 0.0),
        "box" => plain::cube(&mut sheets),
        "sphere" => plain::round(&mut sheets, 48, 24, 0.0),
        "lowSphere" => plain::round(&mut sheets, 8, 7, 0.0),
        "torus" => plain::round(&mut sheets, 48, 20, 0.35),
        "arrows" => plain::arrows(&mut sheets),
        "terrain" => {
            land::build(&mut sheets, land::meadow);
            surface = &const { finish("#608a39", 0, 95, false) };
        }
        "valley" => {
            land::build(&mut sheets, land::valley);
            surface = &const { finish("", 0, 95, false) };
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
