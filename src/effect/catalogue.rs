//! The built-in effects, and the schemas of the material, the sun and the camera.

use super::schema::Effect;
use std::rc::Rc;

macro_rules! effects {
    ($($id:literal),*) => {
        &[$(($id, include_str!(concat!("../../shaders/effects/", $id, ".wgsl")))),*]
    };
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

pub struct Catalogue {
    pub effects: Vec<(Rc<str>, Rc<Effect>)>,
    pub material: Rc<Effect>,
    pub sun: Rc<Effect>,
    pub camera: Rc<Effect>,
}

impl Catalogue {
    /// It is parsed once, for all scenes.
    pub fn shared() -> Rc<Catalogue> {
        thread_local!(static SHARED: Rc<Catalogue> = Rc::new(Catalogue::parse()));
        SHARED.with(Rc::clone)
    }

    fn parse() -> Catalogue {
        let parse = |source| Rc::new(Effect::parse(source).expect("a built-in effect parses"));
        Catalogue {
            effects: EFFECTS.iter().map(|&(id, source)| (id.into(), parse(source))).collect(),
            material: parse(wgsl!("settings/material")),
            sun: parse(wgsl!("settings/sun")),
            camera: parse(wgsl!("settings/camera")),
        }
    }

    pub fn effect(&self, id: &str) -> Option<&Rc<Effect>> {
        self.effects.iter().find(|(own, _)| &**own == id).map(|(_, effect)| effect)
    }
}
