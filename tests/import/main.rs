//! The importer on generated files, on mutations of them, and on the corpus where `SHADERYARD_CORPUS` names it.

mod animation;
mod corpus;
mod errors;
mod fixture;
mod geometry;
mod images;
mod leniency;
mod materials;
mod mutations;
mod obj;
mod origin;
mod parts;
mod pose;
