//! Typed arrays: strided, quantized or sparse.

use super::document::Document;
use crate::budget::Budget;
use crate::failure::{Failure, Result};
use crate::values::whole;
use bytemuck::{Pod, pod_read_unaligned};
use shaderyard::json::Json;
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
}

impl Scalar {
    pub fn of(owner: &Json) -> Result<Scalar> {
        let all = [Scalar::I8, Scalar::U8, Scalar::I16, Scalar::U16, Scalar::I32, Scalar::U32, Scalar::F32];
        let scalar = all.get(whole(owner.get("componentType")).wrapping_sub(5120));
        scalar.copied().ok_or_else(|| Failure::damaged("an accessor has an unknown component type"))
    }

    fn size(self) -> usize {
        [1, 1, 2, 2, 4, 4, 4][self as usize]
    }

    /// The value that stands for 1 where the accessor is normalized.
    pub fn one(self, accessor: &Json) -> f32 {
        let ones = [127.0, 255.0, 32767.0, 65535.0, 2_147_483_647.0, 4_294_967_295.0, 1.0];
        if accessor.get("normalized").flag(false) { ones[self as usize] } else { 1.0 }
    }

    fn integer(self, bytes: &[u8]) -> u32 {
        match self {
            Scalar::I8 | Scalar::U8 => bytes[0].into(),
            Scalar::I16 | Scalar::U16 => pod_read_unaligned::<u16>(&bytes[..2]).into(),
            Scalar::I32 | Scalar::U32 => pod_read_unaligned(&bytes[..4]),
            Scalar::F32 => pod_read_unaligned::<f32>(&bytes[..4]) as u32,
        }
    }

    fn float(self, bytes: &[u8]) -> f32 {
        match self {
            Scalar::I8 => (bytes[0] as i8).into(),
            Scalar::I16 => pod_read_unaligned::<i16>(&bytes[..2]).into(),
            Scalar::I32 => pod_read_unaligned::<i32>(&bytes[..4]) as f32,
            Scalar::F32 => pod_read_unaligned(&bytes[..4]),
            unsigned => unsigned.integer(bytes) as f32,
        }
    }
}

pub struct Accessor<'a> {
    pub count: usize,
    scalar: Scalar,
    components: usize,
    one: f32,
    /// `None` is all zeros.
    bytes: Option<&'a [u8]>,
    stride: usize,
    /// Which elements are replaced, and their tightly packed values.
    sparse: Option<(Cow<'a, [u32]>, &'a [u8])>,
}

impl<'a> Accessor<'a> {
    pub fn open(document: &'a Document, reference: &Json) -> Result<Accessor<'a>> {
        let (index, json) = document.item("accessors", reference)?;
        let components = match json.get("type").text() {
            Some("SCALAR") => 1,
            Some("VEC2") => 2,
            Some("VEC3") => 3,
            Some("VEC4") => 4,
            Some("MAT4") => 16,
            _ => return Err(Failure::damaged(format!("accessor {index} has the wrong type"))),
        };
        let read = |owner: &Json, scalar: Scalar, components: usize, count: usize| {
            let (bytes, stride) = document.view(owner.get("bufferView"))?;
            let bytes = bytes.get(whole(owner.get("byteOffset"))..).unwrap_or_default();
            Accessor::over(bytes, stride, scalar, components, count, scalar.one(json))
                .ok_or_else(|| Failure::damaged(format!("accessor {index} runs past the end of its buffer view")))
        };
        let (scalar, count) = (Scalar::of(json)?, whole(json.get("count")));
        let mut accessor = match document.optional_item("bufferViews", json.get("bufferView"))? {
            Some(_) => read(json, scalar, components, count)?,
            None => Accessor { count, scalar, components, one: scalar.one(json), bytes: None, stride: 0, sparse: None },
        };
        let sparse = json.get("sparse");
        let replaced = whole(sparse.get("count"));
        if replaced > 0 {
            let places = sparse.get("indices");
            let places = read(places, Scalar::of(places)?, 1, replaced)?.integers(&document.budget)?;
            if places.iter().any(|&place| place as usize >= count) {
                return Err(Failure::damaged(format!("a sparse index of accessor {index} is out of range")));
            }
            let values = read(sparse.get("values"), scalar, components, replaced)?;
            accessor.sparse = Some((places, values.bytes.unwrap_or_default()));
        }
        Ok(accessor)
    }

    /// `None` where the bytes are too few.
    pub fn over(
        bytes: &'a [u8],
        stride: usize,
        scalar: Scalar,
        components: usize,
        count: usize,
        one: f32,
    ) -> Option<Accessor<'a>> {
        let size = scalar.size() * components;
        let stride = stride.max(size);
        let end = if count == 0 { 0 } else { (count - 1).checked_mul(stride)?.checked_add(size)? };
        Some(Accessor { count, scalar, components, one, bytes: Some(bytes.get(..end)?), stride, sparse: None })
    }

    pub fn is_all_zeros(&self) -> bool {
        self.bytes.is_none() && self.sparse.is_none()
    }

    /// The chosen elements, or all. Components that the accessor lacks are 1, as a colour's alpha is.
    /// Where the accessor is sparse, `chosen` must ascend.
    pub fn floats<const N: usize>(&self, chosen: Option<&[u32]>, budget: &Budget) -> Result<Cow<'a, [[f32; N]]>>
    where
        [f32; N]: Pod,
    {
        let (scalar, one, components) = (self.scalar, self.one, self.components);
        let zero = std::array::from_fn(|index| if index < components { 0.0 } else { 1.0 });
        let as_stored = scalar == Scalar::F32 && components == N;
        self.read(chosen, budget, as_stored, zero, |bytes| {
            let mut element = zero;
            for (value, bytes) in element.iter_mut().zip(bytes.chunks_exact(scalar.size())) {
                *value = if one == 1.0 { scalar.float(bytes) } else { (scalar.float(bytes) / one).max(-1.0) };
            }
            element
        })
    }

    pub fn integers(&self, budget: &Budget) -> Result<Cow<'a, [u32]>> {
        let scalar = self.scalar;
        self.read(None, budget, scalar == Scalar::U32 && self.components == 1, 0, |bytes| scalar.integer(bytes))
    }

    fn read<T: Pod>(
        &self,
        chosen: Option<&[u32]>,
        budget: &Budget,
        as_stored: bool,
        zero: T,
        convert: impl Fn(&[u8]) -> T,
    ) -> Result<Cow<'a, [T]>> {
        let count = chosen.map_or(self.count, <[u32]>::len);
        budget.read(count, size_of::<T>())?;
        if chosen.is_some_and(|chosen| chosen.iter().any(|&index| index as usize >= self.count)) {
            return Err(Failure::damaged("an attribute has fewer values than there are vertices"));
        }
        let size = self.scalar.size() * self.components;
        let mut values = match (self.bytes, chosen) {
            (None, _) => vec![zero; count].into(),
            (Some(bytes), Some(chosen)) => {
                chosen.iter().map(|&index| convert(&bytes[index as usize * self.stride..][..size])).collect()
            }
            (Some(bytes), None) => match bytemuck::try_cast_slice(bytes) {
                Ok(values) if as_stored && self.stride == size => Cow::Borrowed(values),
                _ => bytes.chunks(self.stride).map(|element| convert(&element[..size])).collect(),
            },
        };
        if let Some((places, replacements)) = &self.sparse {
            for (place, bytes) in places.iter().zip(replacements.chunks_exact(size)) {
                if let Ok(index) = chosen.map_or(Ok(*place as usize), |chosen| chosen.binary_search(place)) {
                    values.to_mut()[index] = convert(bytes);
                }
            }
        }
        Ok(values)
    }
}
