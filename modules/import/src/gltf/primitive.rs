//! One primitive's triangles and attributes, plain or Draco-compressed.

use super::accessor::{Accessor, Scalar};
use super::document::Document;
use crate::bake::{Geometry, Shape, Target};
use crate::color;
use crate::failure::{Failure, Result};
use crate::values::{extension, numbers, whole};
use bytemuck::Pod;
use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder, PointIndex};
use glam::Vec3;
use shaderyard::json::Json;
use shaderyard::model::{Bounds, each_index};
use std::borrow::Cow;

const DRACO: &str = "KHR_draco_mesh_compression";
const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

/// A vertex's four strongest joints, with weights that add up to 1.
pub type Influence = [(u16, f32); 4];

pub struct Source<'a> {
    document: &'a Document<'a>,
    json: &'a Json,
    draco: Option<draco_core::Mesh>,
    vertices: usize,
    /// Where the triangles use only some of the vertices: those, ascending.
    used: Option<Vec<u32>>,
}

fn mode(primitive: &Json) -> usize {
    primitive.get("mode").number().map_or(TRIANGLES, |mode| mode as usize)
}

pub fn is_surface(primitive: &Json) -> bool {
    (TRIANGLES..=FAN).contains(&mode(primitive))
}

/// How many triangles it says that it has.
pub fn declared_triangles(document: &Document, primitive: &Json) -> Result<usize> {
    let corners = document.optional_item("accessors", primitive.get("indices"))?;
    let corners = corners.or(document.optional_item("accessors", primitive.get("attributes").get("POSITION"))?);
    let corners = corners.map_or(0, |(_, accessor)| whole(accessor.get("count")));
    Ok(if mode(primitive) == TRIANGLES { corners / 3 } else { corners.saturating_sub(2) })
}

/// The box that it says its positions lie in.
pub fn declared_bounds(document: &Document, primitive: &Json) -> Result<Bounds> {
    let Some((_, accessor)) = document.optional_item("accessors", primitive.get("attributes").get("POSITION"))? else {
        return Ok(Bounds::EMPTY);
    };
    let one = Scalar::of(accessor)?.one(accessor);
    let [min, max] = ["min", "max"].map(|key| Vec3::from(numbers(accessor.get(key), [0.0; 3])) / one);
    Ok(Bounds { min, max })
}

impl<'a> Source<'a> {
    /// `None` where there is nothing to draw.
    pub fn open(document: &'a Document, json: &'a Json, uv_set: usize) -> Result<Option<(Source<'a>, Geometry<'a>)>> {
        let positions = json.get("attributes").get("POSITION");
        if positions.is_null() {
            return Ok(None);
        }
        let mut source = Source { document, json, draco: None, vertices: 0, used: None };
        let mut indices = if extension(json, DRACO).is_null() {
            let positions = Accessor::open(document, positions)?;
            if positions.is_all_zeros() {
                return Ok(None);
            }
            source.vertices = positions.count;
            source.plain_triangles()?
        } else {
            source.draco_triangles()?.into()
        };
        if indices.is_empty() {
            return Ok(None);
        }
        source.used = compact(&mut indices, source.vertices)?;
        let shape = Shape {
            positions: source.attribute("POSITION")?.unwrap_or_default(),
            normals: source.attribute("NORMAL")?,
        };
        let uvs = match source.attribute(&format!("TEXCOORD_{uv_set}"))? {
            None => source.attribute("TEXCOORD_0")?,
            uvs => uvs,
        };
        let colors = source.attribute("COLOR_0")?.map(|colors| color::bytes_from_linear(&colors));
        Ok(Some((source, Geometry { shape, uvs, colors, indices })))
    }

    pub fn targets(&self) -> Result<Vec<Target<'a>>> {
        let read = |target: &Json| {
            Ok(Target { positions: self.plain(target.get("POSITION"))?, normals: self.plain(target.get("NORMAL"))? })
        };
        self.json.get("targets").items().iter().map(read).collect()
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
                    if let Some(place) = kept.iter().position(|other| weight > other.1 && weight < 1e9) {
                        kept[place..].rotate_right(1);
                        kept[place] = (joint as u16, weight);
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

    fn plain_triangles(&self) -> Result<Cow<'a, [u32]>> {
        let budget = &self.document.budget;
        let mut corners = if self.document.optional_item("accessors", self.json.get("indices"))?.is_some() {
            Accessor::open(self.document, self.json.get("indices"))?.integers(budget)?
        } else {
            budget.read(self.vertices, size_of::<u32>())?;
            (0..self.vertices as u32).collect()
        };
        let threes = corners.array_windows::<3>();
        Ok(match mode(self.json) {
            STRIP => threes
                .enumerate()
                .flat_map(|(index, &[a, b, c])| if index % 2 == 0 { [a, b, c] } else { [a, c, b] })
                .collect(),
            FAN => threes.flat_map(|&[_, b, c]| [b, c, corners[0]]).collect(),
            _ => {
                let length = corners.len() / 3 * 3;
                if length < corners.len() {
                    corners.to_mut().truncate(length);
                }
                corners
            }
        })
    }

    fn draco_triangles(&mut self) -> Result<Vec<u32>> {
        let budget = &self.document.budget;
        let (bytes, _) = self.document.view(extension(self.json, DRACO).get("bufferView"))?;
        // Held near what the file declares, so that a damaged header cannot claim the whole limit.
        let declared = declared_triangles(self.document, self.json)?.max(bytes.len() * 16) as u64;
        let faces = (declared * 2).min(budget.limits.triangles);
        let limits = DecodeLimits::default().with_max_faces(faces).with_max_points(faces * 3);
        let mut buffer = DecoderBuffer::new(bytes).with_limits(limits.with_max_decoded_bytes(budget.limits.bytes));
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new().decode(&mut buffer, &mut mesh).map_err(|error| match error.kind() {
            ErrorKind::LimitExceeded if faces == budget.limits.triangles => budget.too_large(),
            _ => Failure::damaged(format!("its Draco data does not decode ({error})")),
        })?;
        budget.read(mesh.num_faces(), size_of::<[u32; 3]>())?;
        let indices = mesh.faces().as_flattened().iter().map(|corner| corner.0).collect();
        self.vertices = mesh.num_points();
        self.draco = Some(mesh);
        Ok(indices)
    }

    fn attribute<const N: usize>(&self, name: &str) -> Result<Option<Cow<'a, [[f32; N]]>>>
    where
        [f32; N]: Pod,
    {
        let reference = self.json.get("attributes").get(name);
        let id = extension(self.json, DRACO).get("attributes").get(name);
        let Some(mesh) = self.draco.as_ref().filter(|_| !id.is_null() && !reference.is_null()) else {
            return self.plain(reference);
        };
        let broken = || Failure::damaged(format!("its Draco data lacks the attribute {name}"));
        let attribute = mesh.attribute_by_unique_id(whole(id) as u32).ok_or_else(broken)?;
        let scalar = match attribute.data_type() {
            DataType::Int8 => Scalar::I8,
            DataType::Uint8 => Scalar::U8,
            DataType::Int16 => Scalar::I16,
            DataType::Uint16 => Scalar::U16,
            DataType::Int32 => Scalar::I32,
            DataType::Uint32 => Scalar::U32,
            DataType::Float32 => Scalar::F32,
            _ => return Err(broken()),
        };
        let (_, declared) = self.document.item("accessors", reference)?;
        let one = if scalar == Scalar::F32 { 1.0 } else { Scalar::of(declared)?.one(declared) };
        let (bytes, stride) = (attribute.buffer().data(), attribute.byte_stride() as usize);
        let accessor = Accessor::over(bytes, stride, scalar, attribute.num_components().into(), attribute.size(), one);
        let value_of = |point: u32| attribute.mapped_index(PointIndex(point)).0;
        let chosen: Vec<u32> = match &self.used {
            Some(used) => used.iter().copied().map(value_of).collect(),
            None => (0..self.vertices as u32).map(value_of).collect(),
        };
        Ok(Some(accessor.ok_or_else(broken)?.floats(Some(&chosen), &self.document.budget)?.into_owned().into()))
    }

    fn plain<const N: usize>(&self, reference: &Json) -> Result<Option<Cow<'a, [[f32; N]]>>>
    where
        [f32; N]: Pod,
    {
        if reference.is_null() {
            return Ok(None);
        }
        let accessor = Accessor::open(self.document, reference)?;
        // An accessor of another length is read by index, which trims it or finds it too short.
        let all: Option<Vec<u32>> =
            (self.used.is_none() && accessor.count != self.vertices).then(|| (0..self.vertices as u32).collect());
        accessor.floats(self.used.as_deref().or(all.as_deref()), &self.document.budget).map(Some)
    }
}

/// Checks the indices. Where they leave vertices out, renumbers them and gives the vertices that remain.
fn compact(indices: &mut Cow<[u32]>, vertices: usize) -> Result<Option<Vec<u32>>> {
    // Many small primitives may share one huge vertex buffer; each should cost only its own size.
    let few = vertices / 8 > indices.len();
    let (mut seen, mut highest) = (vec![false; if few { 0 } else { vertices }], 0);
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
        return Err(Failure::damaged(format!("vertex index {highest} is out of range, as there are {vertices}")));
    }
    let used: Vec<u32>;
    if few {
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
        let mut places = vec![0; vertices];
        used.iter().enumerate().for_each(|(place, &vertex)| places[vertex as usize] = place as u32);
        indices.to_mut().iter_mut().for_each(|index| *index = places[*index as usize]);
    }
    Ok(Some(used))
}
