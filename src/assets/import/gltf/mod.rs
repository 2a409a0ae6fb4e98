//! Reads glTF 2.0. From the JSON alone it finds what is drawn, checks the limits and asks for side files.
//! Then it decodes each primitive once, and bakes it for every node and instance that shows it.

mod accessor;
mod animation;
mod bounds;
mod document;
mod extensions;
mod images;
mod lenient;
mod material;
mod nodes;
mod poses;
mod primitive;
mod rigging;
mod schema;

use crate::assets::import::bake::{Baker, BatchKey, MaterialDesc, MorphTarget, Shape};
use crate::assets::import::failure::{Result, Warnings};
use crate::assets::import::input::Input;
use crate::assets::import::origin::FAR;
use crate::assets::import::output::Imported;
use crate::assets::{Bounds, Model};
use document::Document;
use glam::{DAffine3, DVec3, Vec3};
use lenient::find_optional;
use material::Materials;
use nodes::Tree;
use primitive::PrimitiveReader;
use rigging::{Rigging, Skin};
use std::collections::hash_map::{Entry, HashMap};
use std::rc::Rc;

/// The progress that is reported once every primitive is baked.
const PROGRESS_AFTER_BAKING: f32 = 0.8;

/// A primitive to draw.
struct DrawnPrimitive<'a> {
    mesh: usize,
    primitive: &'a schema::Primitive,
    material: usize,
    triangles: u64,
}

pub fn import(input: &Input, origin: DVec3) -> Result<Imported> {
    let mut warnings = Warnings::default();
    let document = &Document::open(input)?;
    let root = &document.root;
    extensions::check(root, &mut warnings)?;
    let tree = &Tree::read(root, origin, &mut warnings)?;
    let mut nodes_by_mesh = vec![Vec::new(); root.meshes.len()];
    for (index, node) in tree.nodes.iter().enumerate().filter(|(_, node)| node.drawn) {
        if let Some((mesh, _)) = find_optional(&root.meshes, node.source.mesh)? {
            nodes_by_mesh[mesh].push(index);
        }
    }

    let mut materials = Materials::default();
    let (mut drawn_primitives, mut total, mut point_and_line_bounds) = (Vec::new(), 0u64, Bounds::EMPTY);
    for (mesh, nodes) in nodes_by_mesh.iter().enumerate().filter(|(_, nodes)| !nodes.is_empty()) {
        let mut instances = 0u64;
        for &node in nodes {
            instances = instances.saturating_add(tree.nodes[node].instance_count(root)? as u64);
        }
        let mut local_bounds = Bounds::EMPTY;
        for primitive in &root.meshes[mesh].primitives {
            if primitive::has_triangles(primitive) {
                let triangles = instances.saturating_mul(primitive::declared_triangles(root, primitive)? as u64);
                total = total.saturating_add(triangles);
                drawn_primitives.push(DrawnPrimitive {
                    mesh,
                    primitive,
                    material: materials.add(root, primitive, &mut warnings)?,
                    triangles,
                });
            } else {
                warnings.points_and_lines();
                local_bounds = local_bounds.union(primitive::declared_bounds(root, primitive)?);
            }
        }
        point_and_line_bounds = nodes.iter().fold(point_and_line_bounds, |all, &node| {
            all.union(local_bounds.transformed(&tree.nodes[node].model_from_node.as_affine3a()))
        });
    }
    document.budget.check_triangles(total)?;
    document.require_side_files(&materials.images)?;
    let (images, missing_files) =
        images::collect(input, document, &materials.images, &mut materials.converted, &mut warnings)?;

    let animations = animation::read_all(document, tree)?;
    let baker = Baker::new(&document.budget, &materials.converted);
    let mut primitive_baker =
        PrimitiveBaker { document, tree, baker, rigging: Rigging::new(tree, &animations), skins: HashMap::new() };
    let mut done = 0;
    for drawn in &drawn_primitives {
        let place = || root.meshes[drawn.mesh].name.describe("mesh", drawn.mesh);
        let material = &materials.converted[drawn.material];
        primitive_baker
            .bake(drawn, material, &nodes_by_mesh[drawn.mesh])
            .map_err(|failure| failure.within(&place()))?;
        done += drawn.triangles;
        (input.progress)(PROGRESS_AFTER_BAKING * done as f32 / total.max(1) as f32);
    }

    let PrimitiveBaker { baker, rigging, .. } = primitive_baker;
    let primitives = baker.finish(rigging.joints.len() as u32 * 12)?;
    let (poses, clips) = poses::sample(document, tree, &rigging, &animations, &mut warnings)?;
    let (poses, bones) = (Rc::new(poses), nodes::bones(root));
    let mut model = Model { primitives, clips, poses, bones, missing_files, ..Model::default() };
    bounds::compute(&mut model, rigging.joints.len());
    Ok(Imported { model, images, bounds: point_and_line_bounds, warnings: warnings.0 })
}

/// Applies morph targets, skins and node transforms to primitives, and adds them to batches.
struct PrimitiveBaker<'a> {
    document: &'a Document<'a>,
    tree: &'a Tree<'a>,
    baker: Baker<'a>,
    rigging: Rigging,
    skins: HashMap<usize, Skin>,
}

impl<'a> PrimitiveBaker<'a> {
    fn bake(&mut self, drawn: &DrawnPrimitive<'a>, material: &MaterialDesc, nodes: &[usize]) -> Result<()> {
        let PrimitiveBaker { document, tree, baker, rigging, skins } = self;
        let budget = &document.budget;
        let Some((reader, geometry)) = PrimitiveReader::open(document, drawn.primitive, material)? else {
            return Ok(());
        };
        let (targets, influences) = (reader.targets()?, reader.influences()?);
        let vertices = geometry.shape.positions.len();
        for &index in nodes {
            let node = &tree.nodes[index];
            let mut shape = geometry.shape.borrowed();
            budget.reserve_scratch(targets.len(), size_of::<MorphTarget>())?;
            for (number, target) in targets.iter().enumerate() {
                let weight = node.rest_weight(&document.root, number);
                if weight != 0.0 {
                    budget.reserve_scratch(vertices, size_of::<[f32; 3]>())?;
                    shape.morph(target, weight);
                }
            }

            let morphs = rigging.morphs.get(&index).filter(|_| !targets.is_empty());
            let first_weight = morphs.map(|morphs| morphs.first_weight);
            let animated_targets: Vec<_> =
                morphs.iter().flat_map(|morphs| &morphs.targets).map(|&n| targets.get(n)).collect();
            let skin = find_optional(&document.root.skins, node.source.skin)?.zip(influences.as_ref());
            let (rows, stored_from_node) = if let Some(((number, source), influences)) = skin {
                let skin = match skins.entry(number) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => entry.insert(rigging.skin(document, tree, source)?),
                };
                budget.reserve_scratch(vertices, size_of::<[u32; 4]>())?;
                skin.check(influences)?;
                if skin.animated || first_weight.is_some() {
                    (Some(rigging.skinned(skin, influences)?), skin.stored_from_mesh)
                } else {
                    shape.deform(influences.iter().map(|influence| skin.blend(influence)));
                    (None, skin.stored_from_mesh)
                }
            } else if rigging.animated_ancestors[index].is_some() || first_weight.is_some() {
                let (row, stored_from_node) = rigging.rigid(index)?;
                (Some(vec![row; vertices]), stored_from_node)
            } else {
                (None, node.model_from_node)
            };

            let instances = node.instances(document)?;
            if instances.is_empty() {
                continue;
            }
            let key = BatchKey {
                rigged: rows.is_some(),
                first_weight,
                ..BatchKey::unrigged(tree.names(index), drawn.material, &geometry)
            };
            let batch = baker.batch(key)?;
            let mesh_from_shape = bring_near(&mut shape);
            for instance in instances {
                let transform = (stored_from_node * instance * mesh_from_shape).as_affine3a();
                batch.add(&geometry, &shape, &transform, budget)?;
                if let Some(rows) = &rows {
                    batch.add_rig(rows, &animated_targets, &shape, &transform, budget)?;
                }
            }
        }
        Ok(())
    }
}

/// Makes far vertices relative to the first, so that transforming them in `f32` loses nothing. Gives the way back.
fn bring_near(shape: &mut Shape) -> DAffine3 {
    let first = shape.positions.first().map(|&first| Vec3::from(first));
    let Some(pivot) = first.filter(|first| first.abs().max_element() >= FAR) else { return DAffine3::IDENTITY };
    shape.positions.to_mut().iter_mut().for_each(|position| *position = (Vec3::from(*position) - pivot).into());
    DAffine3::from_translation(pivot.into())
}
