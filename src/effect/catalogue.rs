use super::Effect;
use std::rc::Rc;

macro_rules! effects {
    ($($id:literal),*) => { &[$(($id, shader!(concat!("effects/", $id)))),*] };
}

/// In the order in which they apply.
const EFFECTS: &[(&str, &str)] = effects![
    "scroll",
    "warp",
    "flow",
    "teamColor",
    "grass",
    "shimmer",
    "water",
    "refraction",
    "fire",
    "dissolve",
    "marker",
    "outline"
];

/// The built-in images, and whether each one's alpha varies.
pub const IMAGES: &[(&str, bool)] = include!(concat!(env!("OUT_DIR"), "/images.rs"));

/// The built-in schemas.
pub struct Catalogue {
    pub effects: Vec<(&'static str, Rc<Effect>)>,
    pub material: Rc<Effect>,
    pub sun: Rc<Effect>,
    pub camera: Rc<Effect>,
}

impl Default for Catalogue {
    fn default() -> Catalogue {
        let parse = |source| Rc::new(Effect::parse(source).ok().unwrap());
        Catalogue {
            effects: EFFECTS.iter().map(|&(id, source)| (id, parse(source))).collect(),
            material: parse(shader!("core/material")),
            sun: parse(shader!("settings/sun")),
            camera: parse(shader!("settings/camera")),
        }
    }
}

impl Catalogue {
    pub fn effect(&self, id: &str) -> Option<&Rc<Effect>> {
        self.effects.iter().find(|entry| entry.0 == id).map(|entry| &entry.1)
    }
}
