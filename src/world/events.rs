//! What the world tells the page. Rust calls no listener: events wait in a queue until the page takes them.

use super::library::AssetKey;
use super::pointer::HitReport;
use crate::error::ErrorReport;
use serde::Serialize;
use std::rc::Rc;
use ts_rs::TS;

#[derive(Debug, PartialEq, Serialize, TS)]
#[serde(tag = "type", content = "detail", rename_all = "camelCase")]
#[ts(rename = "CoreEvent")]
pub enum Event {
    Hover(Option<HitReport>),
    Select(Vec<Rc<str>>),
    Change(Change),
    Arrive {
        object: Rc<str>,
    },
    Warning(ErrorReport),
    Error(ErrorReport),
    /// The page should fetch this, and `provide` it.
    Want(AssetKey),
    /// Nothing names this any more.
    Release(AssetKey),
    /// The document's painted maps have changed.
    Maps,
    /// The page should try this version of a custom effect on the GPU.
    Compile {
        id: Rc<str>,
        revision: u32,
    },
}

/// A change to the document that the world itself has made. The patches are JSON text.
#[derive(Debug, PartialEq, Serialize, TS)]
pub struct Change {
    pub patch: String,
    pub inverse: String,
    pub source: ChangeSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ChangeSource {
    Camera,
    Drive,
}
