//! A model that a scene uses, with its images and with what is worked out about it on first use.

use super::bounds::Bounds;
use super::height_bvh::HeightBvh;
use super::image::Image;
use super::mesh::Mesh;
use super::model::Model;
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

#[derive(Default)]
pub struct ModelAsset {
    pub model: Model,
    /// What `ImageRef::Own` counts in.
    pub images: Vec<Rc<Image>>,
    /// In the rest pose.
    pub bounds: Bounds,
    pub triangles: usize,
    footprint: OnceCell<Bounds>,
    part_names: OnceCell<FxHashSet<String>>,
    /// One for each primitive.
    caches: Vec<MeshCache>,
}

#[derive(Default)]
struct MeshCache {
    subdivided: OnceCell<Option<Rc<Mesh>>>,
    half_gauge: OnceCell<f32>,
    height_bvh: OnceCell<HeightBvh>,
    /// By frame.
    posed_bounds: RefCell<FxHashMap<u32, Bounds>>,
    /// The last scale that was asked for, and the area at it.
    area: Cell<Option<(Vec3, f32)>>,
}

impl ModelAsset {
    pub fn new(model: Model, images: Vec<Rc<Image>>) -> ModelAsset {
        let caches = model.primitives.iter().map(|_| MeshCache::default()).collect();
        ModelAsset { bounds: model.bounds(), triangles: model.triangles(), caches, model, images, ..Self::default() }
    }

    pub fn mesh(&self, primitive: usize) -> &Rc<Mesh> {
        &self.model.primitives[primitive].mesh
    }

    /// The mesh in triangles that are small enough for waves.
    pub fn subdivided_mesh(&self, primitive: usize) -> &Rc<Mesh> {
        let subdivide = || self.mesh(primitive).subdivided(self.caches.len()).map(Rc::new);
        self.caches[primitive].subdivided.get_or_init(subdivide).as_ref().unwrap_or(self.mesh(primitive))
    }

    pub fn half_gauge(&self, primitive: usize) -> f32 {
        *self.caches[primitive].half_gauge.get_or_init(|| self.mesh(primitive).half_gauge())
    }

    pub fn height_bvh(&self, primitive: usize) -> &HeightBvh {
        self.caches[primitive].height_bvh.get_or_init(|| HeightBvh::new(self.mesh(primitive)))
    }

    /// A primitive's box in a baked frame. It is kept, since a page may ask about each of a crowd in every frame.
    pub fn posed_bounds(&self, primitive: usize, frame: u32) -> Bounds {
        let mesh = self.mesh(primitive);
        if frame == 0 {
            return mesh.bounds;
        }
        let mut known = self.caches[primitive].posed_bounds.borrow_mut();
        *known.entry(frame).or_insert_with(|| mesh.posed_bounds(&self.model.poses, frame))
    }

    pub fn area(&self, primitive: usize, scale: Vec3) -> f32 {
        let cached = &self.caches[primitive].area;
        let known = cached.get().filter(|(cached_scale, _)| *cached_scale == scale);
        let area = known.map_or_else(|| self.mesh(primitive).area(scale), |(_, area)| area);
        cached.set(Some((scale, area)));
        area
    }

    pub fn has_part(&self, name: &str) -> bool {
        self.part_names.get_or_init(|| self.model.part_names().into_iter().map(String::from).collect()).contains(name)
    }

    /// Its box, narrowed to what stands on the ground: a tree's trunk, a tank's tracks.
    pub fn footprint(&self) -> Bounds {
        *self.footprint.get_or_init(|| {
            let ankle = self.bounds.min.y + self.bounds.size().y * 0.12;
            let vertices = self.model.primitives.iter().flat_map(|primitive| &primitive.mesh.vertices);
            let low = vertices.map(|vertex| vertex.position).filter(|position| position.y <= ankle);
            let mut feet = low.fold(Bounds::EMPTY, Bounds::with);
            feet.max.y = self.bounds.max.y;
            // What stands on a point still has some width.
            feet.grown(self.bounds.size().min_element() * 0.04)
        })
    }

    pub fn gpu_bytes(&self) -> u64 {
        let mesh_bytes = |mesh: &Mesh| {
            let rig = mesh.rig.as_ref().map_or(0, |rig| size_of_val(&*rig.rows));
            size_of_val(&*mesh.vertices) + size_of_val(&*mesh.indices) + size_of_val(&*mesh.extras) + rig
        };
        let meshes: usize = self.model.primitives.iter().map(|primitive| mesh_bytes(&primitive.mesh)).sum();
        let images: u64 = self.images.iter().map(|image| image.gpu_bytes()).sum();
        (meshes + size_of_val(&*self.model.poses.rows)) as u64 + images
    }
}
