//! Decoded geometry, and the morphing and skinning that deform it on the CPU.

use glam::{Affine3A, Mat3A, Vec3, Vec4};
use std::borrow::Cow;

type Vectors<'a> = Cow<'a, [[f32; 3]]>;

/// A primitive as its file has it. Every list is as long as the positions, and every vertex is used.
pub struct Geometry<'a> {
    pub shape: Shape<'a>,
    pub uvs: Option<Cow<'a, [[f32; 2]]>>,
    pub second_uvs: Option<Cow<'a, [[f32; 2]]>>,
    pub colors: Option<Vec<[u8; 4]>>,
    pub indices: Cow<'a, [u32]>,
}

/// The attributes that deformation changes.
#[derive(Clone)]
pub struct Shape<'a> {
    pub positions: Vectors<'a>,
    pub normals: Option<Vectors<'a>>,
    /// With the bitangent's sign in w.
    pub tangents: Option<Cow<'a, [[f32; 4]]>>,
}

/// A morph target's displacements.
pub struct MorphTarget<'a> {
    pub positions: Option<Vectors<'a>>,
    pub normals: Option<Vectors<'a>>,
}

impl Geometry<'_> {
    pub fn has_extras(&self) -> bool {
        self.second_uvs.is_some() || self.shape.tangents.is_some()
    }
}

impl Shape<'_> {
    pub fn borrowed(&self) -> Shape<'_> {
        Shape {
            positions: Cow::Borrowed(&self.positions),
            normals: self.normals.as_deref().map(Cow::Borrowed),
            tangents: self.tangents.as_deref().map(Cow::Borrowed),
        }
    }

    pub fn morph(&mut self, target: &MorphTarget, weight: f32) {
        for (base, changes) in
            [(Some(&mut self.positions), &target.positions), (self.normals.as_mut(), &target.normals)]
        {
            let (Some(base), Some(changes)) = (base, changes) else { continue };
            for (value, change) in base.to_mut().iter_mut().zip(changes.iter()) {
                *value = (Vec3::from(*value) + Vec3::from(*change) * weight).into();
            }
        }
    }

    /// Moves each vertex by a matrix of its own.
    pub fn deform(&mut self, matrices: impl Iterator<Item = Affine3A>) {
        let mut normals = self.normals.as_mut().map(Cow::to_mut);
        let mut tangents = self.tangents.as_mut().map(Cow::to_mut);
        for (index, (position, matrix)) in self.positions.to_mut().iter_mut().zip(matrices).enumerate() {
            *position = matrix.transform_point3((*position).into()).into();
            if let Some(normals) = &mut normals {
                normals[index] = (normal_matrix(&matrix) * Vec3::from(normals[index])).into();
            }
            if let Some(tangents) = &mut tangents {
                tangents[index] = transform_tangent(&matrix, tangents[index].into()).into();
            }
        }
    }
}

/// The 3 × 3 part, scaled to about 1 so that products of its entries neither overflow nor underflow.
fn normalized_linear_part(transform: &Affine3A) -> Mat3A {
    let size = transform.matrix3.to_cols_array().iter().fold(f32::MIN_POSITIVE, |max, value| max.max(value.abs()));
    transform.matrix3 * size.recip()
}

pub fn transform_tangent(transform: &Affine3A, tangent: Vec4) -> Vec4 {
    (normalized_linear_part(transform) * tangent.truncate()).extend(if mirrors(transform) {
        -tangent.w
    } else {
        tangent.w
    })
}

pub fn mirrors(transform: &Affine3A) -> bool {
    normalized_linear_part(transform).determinant() < 0.0
}

/// The cofactor matrix. It is the inverse transpose up to scale, and exists for a singular matrix too.
pub fn normal_matrix(transform: &Affine3A) -> Mat3A {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = normalized_linear_part(transform);
    Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * if mirrors(transform) { -1.0 } else { 1.0 }
}
