//! Typed indices of objects, their primitives and batches.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// An object's slot in the scene. A later object may reuse the slot of a removed one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId(pub usize);

/// One primitive of one object's model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PrimitiveId {
    pub object: ObjectId,
    pub index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BatchId(pub usize);

/// Objects in the order in which they were added.
pub type ObjectSet = IndexSet<ObjectId, FxBuildHasher>;
