//! One visible primitive of an object: its place in a batch, and the state of its effects.

use crate::assets::Bounds;
use crate::effect::Kind;
use crate::ids::BatchId;
use crate::scene::When;
use std::any::Any;
use std::rc::Rc;

pub struct Instance {
    pub batch: BatchId,
    /// Its place in the batch.
    pub index: usize,
    pub state: InstanceState,
}

#[derive(Default)]
pub struct InstanceState {
    /// In model space, throughout its clip.
    pub bounds: Bounds,
    /// Metres by which effects may grow that.
    pub reach: f32,
    pub is_animated: bool,
    pub transitions: Vec<Transition>,
    pub attachments: Vec<(Kind, Attachment)>,
}

/// An effect that waits for hover or selection, and eases in and out with them.
pub struct Transition {
    /// The effect's id, by which it keeps its progress through a patch.
    pub effect: Rc<str>,
    pub kind: Kind,
    pub when: When,
    /// The name that the hovered primitive must have for `hoverPart`. Without one, it must be in the same node.
    pub part: Option<String>,
    /// Where the effect's weights are in the record, if the surface's shader has the effect.
    pub word: Option<usize>,
    /// From 0 to 1 as it eases in.
    pub progress: f32,
}

/// What a feature has made of its effect's values for one instance.
pub struct Attachment {
    pub settings: Box<dyn Any>,
    /// The effect's hooks run in the surface's shader too.
    pub shades_surface: bool,
    /// Objects may drive on this instance.
    pub is_ground: bool,
    /// What it counts toward the limit on blades.
    pub blades: f64,
}

impl Attachment {
    pub fn new(settings: impl Any) -> Attachment {
        Attachment { settings: Box::new(settings), shades_surface: false, is_ground: false, blades: 0.0 }
    }
}

impl Transition {
    pub fn weight(&self) -> f32 {
        self.progress * self.progress * (3.0 - 2.0 * self.progress)
    }
}

impl Instance {
    /// A feature's settings, by their type.
    pub fn settings<T: Any>(&self) -> Option<&T> {
        self.state.attachments.iter().find_map(|(_, attachment)| attachment.settings.downcast_ref())
    }

    pub fn has_feature(&self, kind: Kind) -> bool {
        self.state.attachments.iter().any(|(own, _)| *own == kind)
    }

    /// How far a feature's effect has eased in.
    pub fn weight(&self, kind: Kind) -> f32 {
        self.state.transitions.iter().find(|transition| transition.kind == kind).map_or(1.0, Transition::weight)
    }
}
