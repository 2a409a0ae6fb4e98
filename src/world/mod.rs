//! The scene in play: its objects, clock, camera, hover, selection and driving. It gives frames to draw and events to
//! dispatch. `World` ties together the other types here, each of which owns its state.

mod camera;
mod clock;
mod custom_effects;
mod driving;
mod events;
mod feature;
mod ground;
mod inspect;
mod instance;
mod library;
mod material_resolver;
mod object;
mod object_resolver;
mod objects;
mod phases;
mod placement;
mod pointer;
mod pose;
mod quality;
mod state;
mod transitions;

pub use camera::{Camera, Gesture, camera_json};
pub use events::{Change, ChangeSource, Event};
pub use feature::{Feature, FeatureTarget, FeatureView};
pub use inspect::{Inspection, PrimitiveInfo, Projection};
pub use instance::{Attachment, Instance};
pub use library::{Asset, AssetKey, AssetKind};
pub use material_resolver::ResolvedInstance;
pub use object::Object;
pub use objects::Objects;
pub use pointer::{Hit, HitReport};
pub use quality::Quality;
pub use state::World;
