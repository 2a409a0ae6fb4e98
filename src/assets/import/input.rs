//! What the caller hands the importer: the file, its side files and the limits.

use crate::assets::import::budget::Limits;
use crate::assets::import::failure::{Failure, Need, Result};
use std::collections::HashMap;

pub struct Input<'a> {
    pub format: Format,
    pub bytes: &'a [u8],
    /// The answers to earlier [`Failure::Needs`], by URI. `None` is an optional file that is not there,
    /// or an image, embedded or not, that turned out to be unreadable.
    /// An image's bytes may be left out, since the browser decodes it.
    pub side_files: &'a HashMap<String, Option<Vec<u8>>>,
    pub limits: Limits,
    /// Called with the fraction of the work that is done.
    pub progress: &'a dyn Fn(f32),
}

#[derive(Clone, Copy)]
pub enum Format {
    Gltf,
    Obj,
}

impl Input<'_> {
    /// Stops the import to ask for the files that have not been supplied yet.
    pub(crate) fn require(&self, mut needs: Vec<Need>) -> Result<()> {
        needs.retain(|need| !self.side_files.contains_key(&need.uri));
        needs.sort();
        needs.dedup();
        if needs.is_empty() { Ok(()) } else { Err(Failure::Needs(needs)) }
    }

    pub(crate) fn is_absent(&self, uri: &str) -> bool {
        matches!(self.side_files.get(uri), Some(None))
    }

    pub(crate) fn side_file(&self, uri: &str) -> Option<&[u8]> {
        self.side_files.get(uri)?.as_deref()
    }
}
