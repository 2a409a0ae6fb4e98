//! The models and images that a scene names. Built-in ones are made here; the page is asked for the rest.

use crate::effect::IMAGES;
use crate::frame::{Image, Pixels};
use crate::json::Json;
use crate::model::{Bounds, Mesh, Model, Probe, builtin};
use crate::table::Table;
use crate::text::concat;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// A model with its images, and what has been worked out about it.
#[derive(Default)]
pub struct Asset {
    pub model: Model,
    /// Its materials name them "#0", "#1", ….
    pub images: Vec<Rc<Image>>,
    pub(super) bounds: Bounds,
    pub(super) footprint: Bounds,
    pub(super) triangles: usize,
    /// One for each primitive.
    pub(super) facts: Vec<Facts>,
}

#[derive(Default)]
pub(super) struct Facts {
    pub fine: OnceCell<Option<Rc<Mesh>>>,
    pub half_gauge: OnceCell<f32>,
    pub probe: OnceCell<Probe>,
}

impl Asset {
    pub fn new(model: Model, images: Vec<Rc<Image>>) -> Asset {
        let triangles = model.primitives.iter().map(|primitive| primitive.mesh.triangles()).sum();
        let facts = model.primitives.iter().map(|_| Facts::default()).collect();
        let bounds = model.bounds();
        Asset { bounds, footprint: crate::grass::footprint(&model, bounds), triangles, facts, model, images }
    }
}

#[derive(Clone)]
pub enum Resource {
    Model(Rc<Asset>),
    Image(Rc<Image>),
}

impl Resource {
    /// About what it takes on the GPU.
    fn bytes(&self) -> f64 {
        // With the mip levels.
        let image_bytes = |image: &Rc<Image>| f64::from(image.size[0]) * f64::from(image.size[1]) * 16.0 / 3.0;
        let mesh_bytes = |mesh: &Mesh| {
            size_of_val(&*mesh.vertices) + mesh.indices.len() * 4 + mesh.rig.as_ref().map_or(0, |r| r.rows.len() * 16)
        };
        match self {
            Resource::Image(image) => image_bytes(image),
            Resource::Model(asset) => {
                let meshes: usize = asset.model.primitives.iter().map(|primitive| mesh_bytes(&primitive.mesh)).sum();
                (meshes + asset.model.poses.rows.len() * 16) as f64 + asset.images.iter().map(image_bytes).sum::<f64>()
            }
        }
    }
}

#[derive(Clone, Copy)]
pub enum Medium {
    Model,
    Image,
}

/// It stays in the library while anything else holds it.
pub struct Entry {
    /// `model:` or `image:`, then the source.
    key: String,
    pub value: RefCell<Option<Resource>>,
}

#[derive(Default)]
pub struct Library {
    entries: Table<Rc<Entry>>,
    /// `want` and `release` events for the page.
    pub notices: Vec<Json>,
}

const BUILT_IN_IMAGE_SIDE: u32 = 512;

pub fn key(medium: Medium, source: &str) -> String {
    concat(&[["model:", "image:"][medium as usize], source])
}

impl Library {
    pub fn entry(&mut self, medium: Medium, source: &str) -> Rc<Entry> {
        let key = key(medium, source);
        if let Some(entry) = self.find(&key) {
            return entry;
        }
        let value = match medium {
            Medium::Model => {
                builtin::model(source).map(|model| Resource::Model(Rc::new(Asset::new(model, Vec::new()))))
            }
            Medium::Image => IMAGES.iter().find(|image| image.0 == source).map(|&(name, alpha_varies)| {
                let size = [BUILT_IN_IMAGE_SIDE; 2];
                Resource::Image(Rc::new(Image { pixels: Pixels::BuiltIn(name), size, alpha_varies }))
            }),
        };
        if value.is_none() {
            self.notices.push(super::event("want", key.as_str().into()));
        }
        let entry = Rc::new(Entry { key, value: RefCell::new(value) });
        self.entries.insert(entry.key.as_bytes(), entry.clone());
        entry
    }

    pub fn find(&self, key: &str) -> Option<Rc<Entry>> {
        self.entries.find(key.as_bytes()).map(|slot| self.entries[slot].clone())
    }

    pub fn bytes(&self) -> f64 {
        self.entries.iter().map(|(_, entry)| entry.value.borrow().as_ref().map_or(0.0, Resource::bytes)).sum()
    }

    /// Takes back the `want` events from this one on.
    pub fn withdraw_wants(&mut self, first: usize) {
        let later = self.notices.split_off(first);
        self.notices.extend(later.into_iter().filter(|notice| notice.at(0).text() != Some("want")));
    }

    /// Forgets what nothing names any more.
    pub fn sweep(&mut self) {
        for slot in 0..self.entries.slots().len() {
            if let Some(entry) = self.entries.get(slot).filter(|entry| Rc::strong_count(entry) == 1).cloned() {
                self.notices.push(super::event("release", entry.key.as_str().into()));
                self.entries.remove(entry.key.as_bytes());
            }
        }
    }
}
