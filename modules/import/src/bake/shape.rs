//! Positions and normals, and what deforms them.

use glam::{Affine3A, Mat3A, Vec3};
use std::borrow::Cow;

type Vectors<'a> = Cow<'a, [[f32; 3]]>;

#[derive(Clone)]
pub struct Shape<'a> {
    pub positions: Vectors<'a>,
    pub normals: Option<Vectors<'a>>,
}

/// A morph target's changes.
pub struct Target<'a> {
    pub positions: Option<Vectors<'a>>,
    pub normals: Option<Vectors<'a>>,
}

impl Shape<'_> {
    pub fn borrowed(&self) -> Shape<'_> {
        Shape { positions: Cow::Borrowed(&self.positions), normals: self.normals.as_deref().map(Cow::Borrowed) }
    }

    pub fn morph(&mut self, target: &Target, weight: f32) {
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
        for (index, (position, matrix)) in self.positions.to_mut().iter_mut().zip(matrices).enumerate() {
            *position = matrix.transform_point3((*position).into()).into();
            if let Some(normals) = &mut normals {
                normals[index] = (normal_matrix(&matrix) * Vec3::from(normals[index])).into();
            }
        }
    }
}

/// The linear part at about unit size, so that products of its entries stay in range whatever the model's unit.
fn unit_sized(transform: &Affine3A) -> Mat3A {
    let size = transform.matrix3.to_cols_array().iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
    transform.matrix3 * size.recip()
}

pub fn mirrors(transform: &Affine3A) -> bool {
    unit_sized(transform).determinant() < 0.0
}

/// The inverse transpose up to its scale: the cofactors, which a flattened node has too.
pub fn normal_matrix(transform: &Affine3A) -> Mat3A {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = unit_sized(transform);
    Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * if mirrors(transform) { -1.0 } else { 1.0 }
}
