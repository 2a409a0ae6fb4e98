//! The models and images that a scene names, and which objects use each. Built-in ones are made here; the page is
//! asked for the rest.

use crate::assets::{Image, ModelAsset, builtin};
use crate::ids::{ObjectId, ObjectSet};
use rustc_hash::FxHashMap;
use serde::Serialize;
use slab::Slab;
use std::rc::Rc;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum AssetKind {
    Model,
    Image,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct AssetKey {
    pub kind: AssetKind,
    pub source: Rc<str>,
}

#[derive(Clone)]
pub enum Asset {
    Model(Rc<ModelAsset>),
    Image(Rc<Image>),
}

#[derive(Clone, Copy, PartialEq)]
pub struct AssetId(usize);

struct Entry {
    key: AssetKey,
    /// None until the page provides it.
    asset: Option<Asset>,
    users: ObjectSet,
    /// The page has been asked for it.
    is_requested: bool,
}

#[derive(Default)]
pub struct Library {
    entries: Slab<Entry>,
    /// For each kind, by source.
    ids: [FxHashMap<Rc<str>, AssetId>; 2],
    /// Entries that have got their first user, and that the page must be asked for.
    to_request: Vec<AssetId>,
    /// Some entry may have no users.
    needs_cleanup: bool,
}

impl Asset {
    pub fn kind(&self) -> AssetKind {
        match self {
            Asset::Model(_) => AssetKind::Model,
            Asset::Image(_) => AssetKind::Image,
        }
    }

    fn built_in(kind: AssetKind, name: &str) -> Option<Asset> {
        Some(match kind {
            AssetKind::Model => Asset::Model(Rc::new(ModelAsset::new(builtin::model(name)?, Vec::new()))),
            AssetKind::Image => Asset::Image(Rc::new(Image::built_in(name)?)),
        })
    }

    fn gpu_bytes(&self) -> u64 {
        match self {
            Asset::Model(model) => model.gpu_bytes(),
            Asset::Image(image) => image.gpu_bytes(),
        }
    }
}

impl Library {
    pub fn find(&self, kind: AssetKind, source: &str) -> Option<AssetId> {
        self.ids[kind as usize].get(source).copied()
    }

    /// Finds or adds an entry. Nothing is fetched for it until it has a user, so a refused patch fetches nothing.
    pub fn entry(&mut self, kind: AssetKind, source: &str) -> AssetId {
        self.find(kind, source).unwrap_or_else(|| {
            let (key, asset) = (AssetKey { kind, source: source.into() }, Asset::built_in(kind, source));
            let entry = Entry { key: key.clone(), asset, users: ObjectSet::default(), is_requested: false };
            let id = AssetId(self.entries.insert(entry));
            self.ids[kind as usize].insert(key.source, id);
            self.needs_cleanup = true;
            id
        })
    }

    pub fn asset(&self, id: AssetId) -> Option<&Asset> {
        self.entries[id.0].asset.as_ref()
    }

    /// Gives what was there before.
    pub fn replace(&mut self, id: AssetId, asset: Option<Asset>) -> Option<Asset> {
        std::mem::replace(&mut self.entries[id.0].asset, asset)
    }

    pub fn users(&self, id: AssetId) -> &ObjectSet {
        &self.entries[id.0].users
    }

    pub fn add_user(&mut self, id: AssetId, user: ObjectId) {
        let entry = &mut self.entries[id.0];
        entry.users.insert(user);
        if entry.asset.is_none() && !std::mem::replace(&mut entry.is_requested, true) {
            self.to_request.push(id);
        }
    }

    pub fn remove_user(&mut self, id: AssetId, user: ObjectId) {
        let users = &mut self.entries[id.0].users;
        users.swap_remove(&user);
        self.needs_cleanup |= users.is_empty();
    }

    /// The GPU memory of the assets that are in use, and of those `about_to_be_used`.
    pub fn gpu_bytes(&self, about_to_be_used: impl Iterator<Item = AssetId>) -> u64 {
        let mut is_wanted = vec![false; self.entries.capacity()];
        about_to_be_used.for_each(|id| is_wanted[id.0] = true);
        let counted = self.entries.iter().filter(|(index, entry)| is_wanted[*index] || !entry.users.is_empty());
        counted.filter_map(|(_, entry)| entry.asset.as_ref()).map(Asset::gpu_bytes).sum()
    }

    /// What the page has yet to be asked for.
    pub fn take_requests(&mut self) -> Vec<AssetKey> {
        self.to_request.drain(..).map(|id| self.entries[id.0].key.clone()).collect()
    }

    /// Forgets what has no users, and gives those of them that the page was asked for.
    pub fn remove_unused(&mut self) -> Vec<AssetKey> {
        let mut released = Vec::new();
        if std::mem::take(&mut self.needs_cleanup) {
            self.entries.retain(|_, entry| {
                if entry.users.is_empty() {
                    self.ids[entry.key.kind as usize].remove(&entry.key.source);
                    released.extend(entry.is_requested.then(|| entry.key.clone()));
                }
                !entry.users.is_empty()
            });
            self.to_request.retain(|id| self.entries.contains(id.0));
        }
        released
    }
}
