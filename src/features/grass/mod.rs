//! Grass. The CPU chooses which blades a view needs and what presses them down, and the GPU grows and draws them.
//! See `docs/grass.md`.

mod feature;
mod lawn;
mod passes;
mod plan;
pub mod sampling;
mod trail;

pub use feature::Grass;
pub use lawn::{GrassSettings, Lawn};
pub use passes::{draw_shader, grow_shader};
pub use plan::{BLADES_PER_INSTANCE, Frustum, GpuPatch, Plan, Planner, Run, View};
pub use trail::{Press, Pusher, Trail};
