//! glTF 2.0. The JSON alone decides what is drawn, whether it is within the limits and which side files it needs.
//! Then each primitive is decoded once, and baked for every node and instance that shows it.

mod accessor;
mod animation;
mod document;
mod extensions;
mod material;
mod nodes;
mod poses;
mod primitive;
mod reach;
mod rigging;

use crate::bake::{Baker, Key, Target};
use crate::failure::{Result, Warnings};
use crate::values::describe;
use crate::{Imported, Input};
use document::Document;
use material::Materials;
use nodes::Tree;
use primitive::Source;
use rigging::{Rigging, Skin};
use shaderyard::json::Json;
use shaderyard::model::{Bounds, Model};
use std::collections::hash_map::{Entry, HashMap};
use std::rc::Rc;

/// The share of the work that is done once every primitive is placed.
const PLACED: f32 = 0.8;

/// A primitive to draw.
struct Job<'a> {
    mesh: usize,
    primitive: &'a Json,
    look: usize,
    triangles: u64,
}

pub fn import(input: &Input) -> Result<Imported> {
    let mut warnings = Warnings::default();
    let document = &Document::open(input)?;
    extensions::check(document, &mut warnings)?;
    let tree = &Tree::read(document, &mut warnings)?;
    let mut holders = vec![Vec::new(); document.list("meshes").len()];
    for (index, node) in tree.nodes.iter().enumerate().filter(|(_, node)| node.drawn) {
        if let Some((mesh, _)) = document.optional_item("meshes", node.json.get("mesh"))? {
            holders[mesh].push(index);
        }
    }

    let mut materials = Materials::default();
    let (mut jobs, mut total, mut undrawn) = (Vec::new(), 0u64, Bounds::EMPTY);
    for (mesh, nodes) in holders.iter().enumerate().filter(|(_, nodes)| !nodes.is_empty()) {
        let mut copies = 0u64;
        for &node in nodes {
            copies = copies.saturating_add(tree.nodes[node].copies(document)? as u64);
        }
        let mut loose = Bounds::EMPTY;
        for primitive in document.list("meshes")[mesh].get("primitives").items() {
            if primitive::is_surface(primitive) {
                let triangles = copies.saturating_mul(primitive::declared_triangles(document, primitive)? as u64);
                total = total.saturating_add(triangles);
                jobs.push(Job { mesh, primitive, look: materials.add(document, primitive, &mut warnings)?, triangles });
            } else {
                warnings.points_and_lines();
                loose = loose.union(primitive::declared_bounds(document, primitive)?);
            }
        }
        undrawn =
            nodes.iter().fold(undrawn, |all, &node| all.union(loose.transformed(&tree.nodes[node].model_from_node)));
    }
    document.budget.check_triangles(total)?;
    document.require_side_files(&materials.images)?;

    let animations = animation::read_all(document, tree)?;
    let baker = Baker::new(&document.budget, &materials.looks);
    let mut placer = Placer { document, tree, baker, rigging: Rigging::new(tree, &animations), skins: HashMap::new() };
    let mut done = 0;
    for job in &jobs {
        let place = || describe("mesh", job.mesh, &document.list("meshes")[job.mesh]);
        let uv_set = materials.looks[job.look].uv_set;
        placer.place(job, uv_set, &holders[job.mesh]).map_err(|failure| failure.within(&place()))?;
        done += job.triangles;
        (input.progress)(PLACED * done as f32 / total.max(1) as f32);
    }

    let Placer { baker, rigging, .. } = placer;
    let primitives = baker.finish(rigging.joints.len() as u32 * 12)?;
    let (poses, clips) = poses::sample(document, tree, &rigging, &animations, &mut warnings)?;
    let mut model = Model { primitives, clips, poses: Rc::new(poses) };
    reach::measure(&mut model, rigging.joints.len());
    let images = materials.images.iter().map(|&image| document.image(image)).collect::<Result<_>>()?;
    Ok(Imported { model, images, bounds: undrawn, warnings: warnings.0 })
}

struct Placer<'a> {
    document: &'a Document<'a>,
    tree: &'a Tree<'a>,
    baker: Baker<'a>,
    rigging: Rigging,
    skins: HashMap<usize, Skin>,
}

impl<'a> Placer<'a> {
    fn place(&mut self, job: &Job<'a>, uv_set: usize, nodes: &[usize]) -> Result<()> {
        let Placer { document, tree, baker, rigging, skins } = self;
        let budget = &document.budget;
        let Some((source, geometry)) = Source::open(document, job.primitive, uv_set)? else { return Ok(()) };
        let (targets, influences) = (source.targets()?, source.influences()?);
        let vertices = geometry.shape.positions.len();
        for &index in nodes {
            let node = &tree.nodes[index];
            let mut shape = geometry.shape.borrowed();
            budget.read(targets.len(), size_of::<Target>())?;
            for (number, target) in targets.iter().enumerate() {
                let weight = node.rest_weight(document, number);
                if weight != 0.0 {
                    budget.read(vertices, size_of::<[f32; 3]>())?;
                    shape.morph(target, weight);
                }
            }

            let morphs = rigging.morphs.get(&index).filter(|_| !targets.is_empty());
            let first_weight = morphs.map(|morphs| morphs.first_weight);
            let moving: Vec<_> = morphs.iter().flat_map(|morphs| &morphs.targets).map(|&n| targets.get(n)).collect();
            let skin = document.optional_item("skins", node.json.get("skin"))?.zip(influences.as_ref());
            let (rows, stored_from_node) = if let Some(((number, json), influences)) = skin {
                let skin = match skins.entry(number) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => entry.insert(rigging.skin(document, tree, json)?),
                };
                budget.read(vertices, size_of::<[u32; 4]>())?;
                skin.check(influences)?;
                if skin.moves || first_weight.is_some() {
                    (Some(rigging.skinned(skin, influences)?), skin.stored_from_mesh)
                } else {
                    shape.deform(influences.iter().map(|influence| skin.blend(influence)));
                    (None, skin.stored_from_mesh)
                }
            } else if rigging.anchors[index].is_some() || first_weight.is_some() {
                let (row, stored_from_node) = rigging.rigid(index)?;
                (Some(vec![row; vertices]), stored_from_node)
            } else {
                (None, node.model_from_node)
            };

            let instances = node.instances(document)?;
            if instances.is_empty() {
                continue;
            }
            let key =
                Key { rigged: rows.is_some(), first_weight, ..Key::still(tree.names(index), job.look, &geometry) };
            let batch = baker.batch(key)?;
            for instance in instances {
                let transform = stored_from_node * instance;
                batch.add(&geometry, &shape, &transform, budget)?;
                if let Some(rows) = &rows {
                    batch.add_rig(rows, &moving, &shape, &transform, budget)?;
                }
            }
        }
        Ok(())
    }
}
