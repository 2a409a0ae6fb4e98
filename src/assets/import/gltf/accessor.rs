//! Reads accessors, which are typed arrays in a buffer: strided, quantized or sparse.

use super::document::Document;
use super::lenient::{Index, find, find_optional};
use super::schema::Sparse;
use crate::assets::import::budget::Budget;
use crate::assets::import::failure::{Damage, Result};
use bytemuck::{Pod, pod_read_unaligned};
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq)]
pub enum ComponentType {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
}

impl ComponentType {
    pub fn from_code(code: usize) -> Result<ComponentType> {
        Ok(match code {
            5120 => ComponentType::I8,
            5121 => ComponentType::U8,
            5122 => ComponentType::I16,
            5123 => ComponentType::U16,
            5124 => ComponentType::I32,
            5125 => ComponentType::U32,
            5126 => ComponentType::F32,
            _ => return Err(Damage::ComponentType.into()),
        })
    }

    fn size(self) -> usize {
        [1, 1, 2, 2, 4, 4, 4][self as usize]
    }

    /// What stored values are divided by: the type's largest value if the accessor is normalized, else 1.
    pub fn divisor(self, normalized: bool) -> f32 {
        let largest = [127.0, 255.0, 32767.0, 65535.0, 2_147_483_647.0, 4_294_967_295.0, 1.0];
        if normalized { largest[self as usize] } else { 1.0 }
    }

    fn integer(self, bytes: &[u8]) -> u32 {
        match self {
            ComponentType::I8 | ComponentType::U8 => bytes[0].into(),
            ComponentType::I16 | ComponentType::U16 => pod_read_unaligned::<u16>(&bytes[..2]).into(),
            ComponentType::I32 | ComponentType::U32 => pod_read_unaligned(&bytes[..4]),
            ComponentType::F32 => pod_read_unaligned::<f32>(&bytes[..4]) as u32,
        }
    }

    fn float(self, bytes: &[u8]) -> f32 {
        match self {
            ComponentType::I8 => (bytes[0] as i8).into(),
            ComponentType::I16 => pod_read_unaligned::<i16>(&bytes[..2]).into(),
            ComponentType::I32 => pod_read_unaligned::<i32>(&bytes[..4]) as f32,
            ComponentType::F32 => pod_read_unaligned(&bytes[..4]),
            unsigned => unsigned.integer(bytes) as f32,
        }
    }
}

pub struct Accessor<'a> {
    pub count: usize,
    component_type: ComponentType,
    components: usize,
    divisor: f32,
    /// `None` means that every element is zero.
    bytes: Option<&'a [u8]>,
    stride: usize,
    /// Which elements are replaced, and their tightly packed values.
    sparse: Option<(Cow<'a, [u32]>, &'a [u8])>,
}

impl<'a> Accessor<'a> {
    pub fn open(document: &'a Document, index: Index) -> Result<Accessor<'a>> {
        let (index, source) = find(&document.root.accessors, index)?;
        let components = match source.r#type.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            _ => return Err(Damage::AccessorType { accessor: index }.into()),
        };
        let read =
            |view: Index, offset: usize, component_type: ComponentType, components: usize, count: usize| -> Result<_> {
                let (bytes, stride) = document.view(view)?;
                let bytes = bytes.get(offset..).unwrap_or_default();
                let accessor = Accessor::from_bytes(
                    bytes,
                    stride,
                    component_type,
                    components,
                    count,
                    component_type.divisor(source.normalized),
                );
                Ok(accessor.ok_or(Damage::AccessorOverrun { accessor: index })?)
            };
        let (component_type, count) = (ComponentType::from_code(source.component_type)?, source.count);
        let divisor = component_type.divisor(source.normalized);
        let mut accessor = match find_optional(&document.root.buffer_views, source.buffer_view)? {
            Some(_) => read(source.buffer_view, source.byte_offset, component_type, components, count)?,
            None => Accessor { count, component_type, components, divisor, bytes: None, stride: 0, sparse: None },
        };
        let Sparse { count: replaced, indices, values } = &source.sparse;
        if *replaced > 0 {
            let index_type = ComponentType::from_code(indices.component_type)?;
            let indices = read(indices.buffer_view, indices.byte_offset, index_type, 1, *replaced)?;
            let indices = indices.integers(&document.budget)?;
            if indices.iter().any(|&element| element as usize >= count) {
                return Err(Damage::SparseIndexOutOfRange { accessor: index }.into());
            }
            let values = read(values.buffer_view, values.byte_offset, component_type, components, *replaced)?;
            accessor.sparse = Some((indices, values.bytes.unwrap_or_default()));
        }
        Ok(accessor)
    }

    /// `None` if `bytes` is too short.
    pub fn from_bytes(
        bytes: &'a [u8],
        stride: usize,
        component_type: ComponentType,
        components: usize,
        count: usize,
        divisor: f32,
    ) -> Option<Accessor<'a>> {
        let size = component_type.size() * components;
        let stride = stride.max(size);
        let end = if count == 0 { 0 } else { (count - 1).checked_mul(stride)?.checked_add(size)? };
        Some(Accessor {
            count,
            component_type,
            components,
            divisor,
            bytes: Some(bytes.get(..end)?),
            stride,
            sparse: None,
        })
    }

    pub fn is_all_zeros(&self) -> bool {
        self.bytes.is_none() && self.sparse.is_none()
    }

    /// The elements at the indices in `chosen`, or all. Components that the accessor lacks are 1, as a colour's
    /// alpha is. Where the accessor is sparse, `chosen` must ascend.
    pub fn floats<const N: usize>(&self, chosen: Option<&[u32]>, budget: &Budget) -> Result<Cow<'a, [[f32; N]]>>
    where
        [f32; N]: Pod,
    {
        let (component_type, divisor, components) = (self.component_type, self.divisor, self.components);
        let zero = std::array::from_fn(|index| if index < components { 0.0 } else { 1.0 });
        let zero_copy = component_type == ComponentType::F32 && components == N;
        self.read(chosen, budget, zero_copy, zero, |bytes| {
            let mut element = zero;
            for (value, bytes) in element.iter_mut().zip(bytes.chunks_exact(component_type.size())) {
                *value = if divisor == 1.0 {
                    component_type.float(bytes)
                } else {
                    (component_type.float(bytes) / divisor).max(-1.0)
                };
            }
            element
        })
    }

    pub fn integers(&self, budget: &Budget) -> Result<Cow<'a, [u32]>> {
        let component_type = self.component_type;
        self.read(None, budget, component_type == ComponentType::U32 && self.components == 1, 0, |bytes| {
            component_type.integer(bytes)
        })
    }

    fn read<T: Pod>(
        &self,
        chosen: Option<&[u32]>,
        budget: &Budget,
        zero_copy: bool,
        zero: T,
        convert: impl Fn(&[u8]) -> T,
    ) -> Result<Cow<'a, [T]>> {
        let count = chosen.map_or(self.count, <[u32]>::len);
        budget.reserve_scratch(count, size_of::<T>())?;
        if chosen.is_some_and(|chosen| chosen.iter().any(|&index| index as usize >= self.count)) {
            return Err(Damage::ShortAttribute.into());
        }
        let size = self.component_type.size() * self.components;
        let mut values = match (self.bytes, chosen) {
            (None, _) => vec![zero; count].into(),
            (Some(bytes), Some(chosen)) => {
                chosen.iter().map(|&index| convert(&bytes[index as usize * self.stride..][..size])).collect()
            }
            (Some(bytes), None) => match bytemuck::try_cast_slice(bytes) {
                Ok(values) if zero_copy && self.stride == size => Cow::Borrowed(values),
                _ => bytes.chunks(self.stride).map(|element| convert(&element[..size])).collect(),
            },
        };
        if let Some((sparse_indices, replacements)) = &self.sparse {
            for (sparse_index, bytes) in sparse_indices.iter().zip(replacements.chunks_exact(size)) {
                if let Ok(index) =
                    chosen.map_or(Ok(*sparse_index as usize), |chosen| chosen.binary_search(sparse_index))
                {
                    values.to_mut()[index] = convert(bytes);
                }
            }
        }
        Ok(values)
    }
}
