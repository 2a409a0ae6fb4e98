//! The world through its public methods, and the frame data that it gives. None of it needs a GPU.

mod driving;
mod focus;
mod frames;
mod limits;
mod patches;
mod properties;
mod strategies;
mod support;
