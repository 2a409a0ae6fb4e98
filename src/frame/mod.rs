//! Batching and culling. What comes out is a `Frame`: plain data that the renderer reads and never changes.

mod batch;
mod batches;
mod camera;
mod draws;
mod pick;
pub mod record;
mod shadows;
mod snapshot;
mod sun;
mod uniform;

pub use batch::{Batch, BatchImage, BatchKey, TextureSource};
pub use batches::{BatchChange, Batches};
pub use camera::{Orbit, Viewport, heading};
pub use draws::{Draw, FIRST_SORTED, SortedInstances};
pub use pick::PickedPixel;
pub use shadows::{Cascade, Shadows};
pub use snapshot::{Background, DebugView, Frame, FrameSettings};
pub use sun::Sun;
pub use uniform::{FrameUniform, SortedInstance};
