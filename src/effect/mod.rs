//! Effects: each is one WGSL file, whose `Params` struct is its schema. See `docs/custom-effects.md` for the form.

mod annotate;
mod catalogue;
mod compose;
mod layer;
mod param;
mod parse;
mod phase;
mod schema;
mod tokens;
mod tune;
mod values;

pub use catalogue::Catalogue;
pub use compose::{ImageState, ShaderFlags, Stack};
pub use layer::Layer;
pub use param::{Param, ParamType, ParamValue, check_source, linear_from_srgb, parse_color, parse_point};
pub use phase::Phase;
pub use schema::{Effect, Kind};
pub use tokens::line_breaks;
pub use tune::tuned_source;
pub use values::{Params, Values};
