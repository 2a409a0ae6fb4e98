//! The renderer's own passes. Features bring the others.

mod depth_copy;
mod pick;
mod shadow;
mod states;
mod surface;

pub use depth_copy::{copy_depth, depth_copy_pipeline};
pub use pick::PickPass;
pub use shadow::ShadowPass;
pub use states::warm_surface_pipelines;
pub use surface::draw_surfaces;
