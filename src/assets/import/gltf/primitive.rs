//! Decodes one primitive's triangles and attributes, whether plain or compressed with Draco.

use super::accessor::{Accessor, ComponentType};
use super::document::Document;
use super::lenient::{Index, find, find_optional};
use super::schema::{Attributes, Draco, Primitive, Root};
use crate::assets::import::bake::{Geometry, MaterialDesc, MorphTarget, Shape};
use crate::assets::import::color;
use crate::assets::import::failure::{Damage, Result};
use crate::assets::{Bounds, each_index};
use bytemuck::Pod;
use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder, PointIndex};
use glam::Vec3;
use std::borrow::Cow;

const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

/// A vertex's four most heavily weighted joints, with weights that add up to 1.
pub type Influence = [(u16, f32); 4];

pub struct PrimitiveReader<'a> {
    document: &'a Document<'a>,
    primitive: &'a Primitive,
    draco: Option<draco_core::Mesh>,
    vertices: usize,
    /// The vertices that the triangles use, in ascending order. `None` if they use all.
    used: Option<Vec<u32>>,
}

fn mode(primitive: &Primitive) -> usize {
    primitive.mode.0.map_or(TRIANGLES, |mode| mode as usize)
}

pub fn has_triangles(primitive: &Primitive) -> bool {
    (TRIANGLES..=TRIANGLE_FAN).contains(&mode(primitive))
}

/// The triangle count according to the JSON, without decoding anything.
pub fn declared_triangles(root: &Root, primitive: &Primitive) -> Result<usize> {
    let corners = find_optional(&root.accessors, primitive.indices)?;
    let corners = corners.or(find_optional(&root.accessors, primitive.attributes.get("POSITION"))?);
    let corners = corners.map_or(0, |(_, accessor)| accessor.count);
    Ok(if mode(primitive) == TRIANGLES { corners / 3 } else { corners.saturating_sub(2) })
}

/// The bounds of the positions according to the JSON.
pub fn declared_bounds(root: &Root, primitive: &Primitive) -> Result<Bounds> {
    let Some((_, accessor)) = find_optional(&root.accessors, primitive.attributes.get("POSITION"))? else {
        return Ok(Bounds::EMPTY);
    };
    let divisor = ComponentType::from_code(accessor.component_type)?.divisor(accessor.normalized);
    let [min, max] = [&accessor.min, &accessor.max].map(|corner| Vec3::from(corner.or([0.0; 3])) / divisor);
    Ok(Bounds { min, max })
}

impl<'a> PrimitiveReader<'a> {
    /// `None` where there is nothing to draw.
    pub fn open(
        document: &'a Document,
        primitive: &'a Primitive,
        material: &MaterialDesc,
    ) -> Result<Option<(PrimitiveReader<'a>, Geometry<'a>)>> {
        let positions = primitive.attributes.get("POSITION");
        if positions.is_absent() {
            return Ok(None);
        }
        let mut reader = PrimitiveReader { document, primitive, draco: None, vertices: 0, used: None };
        let mut indices = if let Some(draco) = &primitive.extensions.draco {
            reader.draco_triangles(draco)?.into()
        } else {
            let positions = Accessor::open(document, positions)?;
            if positions.is_all_zeros() {
                return Ok(None);
            }
            reader.vertices = positions.count;
            reader.uncompressed_triangles()?
        };
        if indices.is_empty() {
            return Ok(None);
        }
        reader.used = compact(&mut indices, reader.vertices)?;
        let uv_set = |set: usize| match reader.attribute(&format!("TEXCOORD_{set}"))? {
            None => reader.attribute("TEXCOORD_0"),
            uvs => Ok(uvs),
        };
        let (uvs, normals) = (uv_set(material.uv_set)?, reader.attribute("NORMAL")?);
        let second_uvs = material.second_uv_set.filter(|_| uvs.is_some()).map(uv_set).transpose()?.flatten();
        // glTF has tangents ignored where there are no normals. Without a normal map they would only cost memory.
        let needs_tangents = material.material.normal_map.is_some() && normals.is_some() && uvs.is_some();
        let tangents = if needs_tangents { reader.attribute("TANGENT")? } else { None };
        let shape = Shape { positions: reader.attribute("POSITION")?.unwrap_or_default(), normals, tangents };
        let colors = reader.attribute("COLOR_0")?.map(|colors| color::vertex_colors_from_linear(&colors));
        Ok(Some((reader, Geometry { shape, uvs, second_uvs, colors, indices })))
    }

    pub fn targets(&self) -> Result<Vec<MorphTarget<'a>>> {
        let read = |target: &Attributes| {
            Ok(MorphTarget {
                positions: self.uncompressed_attribute(target.get("POSITION"))?,
                normals: self.uncompressed_attribute(target.get("NORMAL"))?,
            })
        };
        self.primitive.targets.iter().map(read).collect()
    }

    /// `None` where the primitive is not skinned.
    pub fn influences(&self) -> Result<Option<Vec<Influence>>> {
        let mut strongest: Option<Vec<Influence>> = None;
        for set in 0..8 {
            let joints = self.attribute::<4>(&format!("JOINTS_{set}"))?;
            let Some((joints, weights)) = joints.zip(self.attribute::<4>(&format!("WEIGHTS_{set}"))?) else { break };
            let strongest = strongest.get_or_insert_with(|| vec![[(0, 0.0); 4]; joints.len()]);
            for ((kept, joints), weights) in strongest.iter_mut().zip(joints.iter()).zip(weights.iter()) {
                for (&joint, &weight) in joints.iter().zip(weights) {
                    if let Some(slot) = kept.iter().position(|other| weight > other.1 && weight < 1e9) {
                        kept[slot..].rotate_right(1);
                        kept[slot] = (joint as u16, weight);
                    }
                }
            }
        }
        for influence in strongest.iter_mut().flatten() {
            let sum: f32 = influence.iter().map(|pair| pair.1).sum();
            if sum > 0.0 {
                influence.iter_mut().for_each(|pair| pair.1 /= sum);
            } else {
                influence[0].1 = 1.0;
            }
        }
        Ok(strongest)
    }

    fn uncompressed_triangles(&self) -> Result<Cow<'a, [u32]>> {
        let budget = &self.document.budget;
        let mut corners = if find_optional(&self.document.root.accessors, self.primitive.indices)?.is_some() {
            Accessor::open(self.document, self.primitive.indices)?.integers(budget)?
        } else {
            budget.reserve_scratch(self.vertices, size_of::<u32>())?;
            (0..self.vertices as u32).collect()
        };
        let windows = corners.array_windows::<3>();
        Ok(match mode(self.primitive) {
            TRIANGLE_STRIP => windows
                .enumerate()
                .flat_map(|(index, &[a, b, c])| if index % 2 == 0 { [a, b, c] } else { [a, c, b] })
                .collect(),
            TRIANGLE_FAN => windows.flat_map(|&[_, b, c]| [b, c, corners[0]]).collect(),
            _ => {
                let length = corners.len() / 3 * 3;
                if length < corners.len() {
                    corners.to_mut().truncate(length);
                }
                corners
            }
        })
    }

    fn draco_triangles(&mut self, draco: &Draco) -> Result<Vec<u32>> {
        let budget = &self.document.budget;
        let (bytes, _) = self.document.view(draco.buffer_view)?;
        // Limit the decoder to about the declared size, so that a damaged header cannot allocate the whole budget.
        let declared = declared_triangles(&self.document.root, self.primitive)?.max(bytes.len() * 16) as u64;
        let faces = (declared * 2).min(budget.limits.triangles);
        let limits = DecodeLimits::default().with_max_faces(faces).with_max_points(faces * 3);
        let mut buffer = DecoderBuffer::new(bytes).with_limits(limits.with_max_decoded_bytes(budget.limits.bytes));
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new().decode(&mut buffer, &mut mesh).map_err(|error| match error.kind() {
            ErrorKind::LimitExceeded if faces == budget.limits.triangles => budget.too_large(),
            _ => Damage::Draco(error.to_string()).into(),
        })?;
        budget.reserve_scratch(mesh.num_faces(), size_of::<[u32; 3]>())?;
        let indices = mesh.faces().as_flattened().iter().map(|corner| corner.0).collect();
        self.vertices = mesh.num_points();
        self.draco = Some(mesh);
        Ok(indices)
    }

    fn attribute<const N: usize>(&self, name: &str) -> Result<Option<Cow<'a, [[f32; N]]>>>
    where
        [f32; N]: Pod,
    {
        let reference = self.primitive.attributes.get(name);
        let id = self.primitive.extensions.draco.as_ref().and_then(|draco| draco.attributes.get(name));
        let Some((mesh, &id)) = self.draco.as_ref().zip(id).filter(|_| !reference.is_absent()) else {
            return self.uncompressed_attribute(reference);
        };
        let broken = || Damage::DracoAttribute(name.into());
        let attribute = mesh.attribute_by_unique_id(id as u32).ok_or_else(broken)?;
        let component_type = match attribute.data_type() {
            DataType::Int8 => ComponentType::I8,
            DataType::Uint8 => ComponentType::U8,
            DataType::Int16 => ComponentType::I16,
            DataType::Uint16 => ComponentType::U16,
            DataType::Int32 => ComponentType::I32,
            DataType::Uint32 => ComponentType::U32,
            DataType::Float32 => ComponentType::F32,
            _ => return Err(broken().into()),
        };
        let (_, declared) = find(&self.document.root.accessors, reference)?;
        let divisor = if component_type == ComponentType::F32 {
            1.0
        } else {
            ComponentType::from_code(declared.component_type)?.divisor(declared.normalized)
        };
        let (bytes, stride) = (attribute.buffer().data(), attribute.byte_stride() as usize);
        let accessor = Accessor::from_bytes(
            bytes,
            stride,
            component_type,
            attribute.num_components().into(),
            attribute.size(),
            divisor,
        );
        let value_of = |point: u32| attribute.mapped_index(PointIndex(point)).0;
        let chosen: Vec<u32> = match &self.used {
            Some(used) => used.iter().copied().map(value_of).collect(),
            None => (0..self.vertices as u32).map(value_of).collect(),
        };
        Ok(Some(accessor.ok_or_else(broken)?.floats(Some(&chosen), &self.document.budget)?.into_owned().into()))
    }

    fn uncompressed_attribute<const N: usize>(&self, reference: Index) -> Result<Option<Cow<'a, [[f32; N]]>>>
    where
        [f32; N]: Pod,
    {
        if reference.is_absent() {
            return Ok(None);
        }
        let accessor = Accessor::open(self.document, reference)?;
        // Reading by index trims an accessor that is too long, and reports one that is too short.
        let all: Option<Vec<u32>> =
            (self.used.is_none() && accessor.count != self.vertices).then(|| (0..self.vertices as u32).collect());
        accessor.floats(self.used.as_deref().or(all.as_deref()), &self.document.budget).map(Some)
    }
}

/// Validates the indices. If some vertices are unused, renumbers the indices and returns the used vertices.
fn compact(indices: &mut Cow<[u32]>, vertices: usize) -> Result<Option<Vec<u32>>> {
    // Many small primitives may share one huge vertex buffer; each should cost only its own size.
    let uses_few = vertices / 8 > indices.len();
    let (mut seen, mut highest) = (vec![false; if uses_few { 0 } else { vertices }], 0);
    let triangles = indices.as_chunks::<3>().0;
    each_index(triangles.len(), |triangle| {
        for index in triangles[triangle] {
            highest = highest.max(index);
            if let Some(seen) = seen.get_mut(index as usize) {
                *seen = true;
            }
        }
    });
    if highest as usize >= vertices {
        return Err(Damage::VertexOutOfRange { index: highest, count: vertices }.into());
    }
    let used: Vec<u32>;
    if uses_few {
        let mut sorted = indices.to_vec();
        sorted.sort_unstable();
        sorted.dedup();
        used = sorted;
        indices.to_mut().iter_mut().for_each(|index| *index = used.partition_point(|other| other < index) as u32);
    } else {
        if !seen.contains(&false) {
            return Ok(None);
        }
        used = (0..vertices as u32).filter(|&vertex| seen[vertex as usize]).collect();
        let mut remap = vec![0; vertices];
        used.iter().enumerate().for_each(|(slot, &vertex)| remap[vertex as usize] = slot as u32);
        indices.to_mut().iter_mut().for_each(|index| *index = remap[*index as usize]);
    }
    Ok(Some(used))
}
