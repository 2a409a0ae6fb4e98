//! Draws frames with wgpu. It knows no document, clock, canvas or JavaScript, and runs natively too.

mod attachments;
mod bindings;
mod capabilities;
mod context;
mod device;
mod error_scope;
mod geometry;
mod gpu_batches;
mod images;
mod passes;
mod pipelines;
mod readback;
mod renderer;
mod resources;
mod screen;
pub mod shaders;
mod targets;
mod trial;

pub use attachments::Attachments;
pub use bindings::{Binding, BindingResource, UNIFORM_STRIDE};
pub use capabilities::Capabilities;
pub use context::{DrawTarget, FeaturePasses, PassContext, Stats};
pub use device::Device;
pub use error_scope::{ErrorScope, GpuError};
pub use gpu_batches::{GpuBatch, GpuBatches, StackTemplate};
pub use images::read_image;
pub use passes::{copy_depth, depth_copy_pipeline};
pub use pipelines::{DEPTH_FORMAT, PipelineKey, SHADOW_FORMAT, Shader};
pub use readback::Readback;
pub use renderer::Renderer;
pub use resources::{Buffer, Gpu, Texture, TextureDesc};
pub use targets::{COMPUTE_FRAME_LAYOUT, CameraSlot, FRAME_LAYOUT, Reads};
pub use trial::{CompileFailure, CompilerMessage, try_compile};
